// Shows any world on an LED panel, and starts another whenever one ends.
//
// A Flaschen Taschen server takes each frame as one UDP datagram that holds a binary PPM image:
// https://github.com/hzeller/flaschen-taschen/blob/master/doc/protocols.md
#include "mosaic.h"
#include "runner.h"
#include "sender.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

// A frame and its header must fit in one datagram, which over IPv4 holds 65,507 bytes.
enum { LONGEST_HEADER = 32, MOST_PIXELS = (65507 - LONGEST_HEADER) / 3 };

typedef struct panel {
    const options *options;
    struct addrinfo *server; // NULL without --host
    sender sender;
    bool warned;
    uint8_t datagram[LONGEST_HEADER + 3 * MOST_PIXELS];
    uint8_t *pixels; // in the datagram, after its header
    size_t size;     // of the pixels
} panel;

static evo_status open_panel(panel *panel, const options *options, evo_error *error)
{
    if (!options->source || !(options->host || options->raw))
        return evo_error_set(error, EVO_INVALID, "%s; see evosim-led --help",
                             options->source ? "say where the frames go, with --host or --raw"
                                             : "name a world or a file");
    if (options->panel.width * options->panel.height > MOST_PIXELS)
        return evo_error_set(error, EVO_INVALID,
                             "--width %d by --height %d is more than the %d pixels that fit in a "
                             "datagram",
                             (int)options->panel.width, (int)options->panel.height, MOST_PIXELS);
    panel->options = options;
    panel->size = 3 * options->panel.width * options->panel.height;
    panel->pixels = panel->datagram
                    + snprintf((char *)panel->datagram, LONGEST_HEADER, "P6\n%d %d\n255\n",
                               (int)options->panel.width, (int)options->panel.height);
    if (options->raw && isatty(STDOUT_FILENO))
        return evo_error_set(error, EVO_INVALID, "--raw needs a pipe or a file, not a terminal");
    if (!options->host)
        return EVO_OK;
    char port[8];
    snprintf(port, sizeof port, "%d", (int)options->port);
    const struct addrinfo wanted = {.ai_socktype = SOCK_DGRAM};
    int problem = getaddrinfo(options->host, port, &wanted, &panel->server);
    if (problem)
        return evo_error_set(error, EVO_IO, "%s: %s", options->host, gai_strerror(problem));
    panel->sender.addresses = panel->server;
    return EVO_OK;
}

// The picture goes in the middle, with black around it.
static void fill_panel(panel *panel, const mosaic *mosaic)
{
    int width = (int)panel->options->panel.width, height = (int)panel->options->panel.height;
    int left = (width - mosaic->width) / 2, top = (height - mosaic->height) / 2;
    memset(panel->pixels, 0, panel->size);
    for (int y = 0; y < mosaic->height; y++) {
        uint8_t *byte = &panel->pixels[3 * ((top + y) * width + left)];
        for (int x = 0; x < mosaic->width; x++)
            for (int shift = 16; shift >= 0; shift -= 8)
                *byte++ = (uint8_t)(mosaic->tiles[y * mosaic->width + x].colour >> shift);
    }
}

// A display outlasts a network that comes and goes, so a failure is told once and no more.
static void send_frame(panel *panel)
{
    size_t size = (size_t)(panel->pixels - panel->datagram) + panel->size;
    if (!sender_send(&panel->sender, panel->datagram, size) && !panel->warned) {
        perror("evosim-led: cannot send, but will keep trying");
        panel->warned = true;
    }
}

static evo_status show(panel *panel, evo_world *world, evo_error *error)
{
    const options *options = panel->options;
    mosaic mosaic = {0};
    evo_status status =
        mosaic_draw(&mosaic, world, (int)options->panel.width, (int)options->panel.height, error);
    if (!status)
        fill_panel(panel, &mosaic);
    mosaic_free(&mosaic);
    if (!status && panel->server)
        send_frame(panel);
    if (!status && options->raw
        && (fwrite(panel->pixels, 1, panel->size, stdout) != panel->size || fflush(stdout) != 0))
        return evo_error_set(error, EVO_IO, "cannot write a frame: %s", strerror(errno));
    return status;
}

// Sleeps until a frame's time after `*last`. A late frame does not hurry the next.
static void keep_pace(double *last, uint64_t rate)
{
    double now = clock_seconds(), wait = rate ? fmax(*last + 1 / (double)rate - now, 0) : 0;
    if (wait > 0)
        nanosleep(&(struct timespec){(time_t)wait, (long)(fmod(wait, 1) * 1e9)}, NULL);
    *last = now + wait;
}

static evo_status play(panel *panel, runner *runner, evo_error *error)
{
    const options *options = runner->options;
    evo_status status;
    if ((status = open_config(runner, error)) || (status = create_world(runner, error))
        || (status = prepare_world(runner, error)))
        return status;
    double last = 0;
    for (uint64_t frame = 0; !status && (frame < options->frames || !options->frames); frame++) {
        if (frame > 0)
            status = is_spent(runner) ? replace_world(runner, error)
                                      : advance(runner, options->frame_every, error);
        if (!status && evo_world_time(runner->world) == runner->start_time)
            tell("a new world, with seed %" PRIu64, evo_world_seed(runner->world));
        keep_pace(&last, options->frame_rate);
        status = status ? status : show(panel, runner->world, error);
    }
    return status;
}

int main(int argc, char **argv)
{
    static panel panel;
    static options options = {LED,
                              .panel = {64, 64},
                              .port = 1337,
                              .frame_rate = 10,
                              .frame_every = 1,
                              .restart = true,
                              .restart_after = 100000};
    runner runner = {&options, .steps = ENDLESS};
    program_name = "evosim-led";
    catch_signals();
    evo_error error;
    evo_status status = parse_options(argc, argv, &options, &error);
    if (!status && options.help) {
        puts("usage: evosim-led SOURCE [KEY=VALUE ...] (--host HOST | --raw) [options]\n\n"
             "SOURCE is a world's name, a scenario or a snapshot. KEY=VALUE is short for --set.");
        print_flags(stdout, &options);
    } else if (!status && options.version) {
        printf("evosim-led %s\n", evo_version());
    } else if (!status && !(status = open_panel(&panel, &options, &error))) {
        status = play(&panel, &runner, &error);
    }
    sender_close(&panel.sender);
    if (panel.server)
        freeaddrinfo(panel.server);
    close_runner(&runner);
    return status ? tell_failure(status, &error) : EXIT_SUCCESS;
}
