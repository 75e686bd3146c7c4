// Shows any world on an LED panel, and starts another whenever one ends.
//
// A Flaschen Taschen server takes each frame as one UDP datagram that holds a binary PPM image:
// https://github.com/hzeller/flaschen-taschen/blob/master/doc/protocols.md
#include "clock.h"
#include "mosaic.h"
#include "options.h"
#include "sender.h"

#include <errno.h>
#include <inttypes.h>
#include <netdb.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { NANOSECONDS = 1000000000 };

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
    panel->options = options;
    panel->size = 3 * options->width * options->height;
    panel->pixels = panel->datagram
                    + snprintf((char *)panel->datagram, LONGEST_HEADER, "P6\n%d %d\n255\n",
                               (int)options->width, (int)options->height);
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
    int width = (int)panel->options->width, height = (int)panel->options->height;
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
        mosaic_draw(&mosaic, world, (int)options->width, (int)options->height, error);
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
static void keep_pace(int64_t *last, uint64_t rate)
{
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    int64_t now = (int64_t)clock.tv_sec * NANOSECONDS + clock.tv_nsec;
    int64_t wait = rate ? *last + NANOSECONDS / (int64_t)rate - now : 0;
    if (wait > 0)
        nanosleep(&(struct timespec){wait / NANOSECONDS, wait % NANOSECONDS}, NULL);
    *last = wait > 0 ? now + wait : now;
}

static evo_status play(panel *panel, evo_error *error)
{
    const options *options = panel->options;
    uint64_t seed = fresh_seed(), steps = 0;
    evo_config_seed(options->config, &seed);
    evo_world *world = NULL;
    evo_status status = EVO_OK;
    int64_t last = 0;
    for (uint64_t frame = 0; !status && (frame < options->frames || !options->frames); frame++) {
        if (world && evo_world_population(world) > 0
            && (steps < options->restart_after || !options->restart_after)) {
            status = evo_world_step(world, options->frame_every, error);
            steps += options->frame_every;
        } else {
            fprintf(stderr, "evosim-led: a new world, with seed %" PRIu64 "\n", seed);
            evo_world_destroy(world);
            status = evo_world_create(options->config, seed++, &world, error);
            steps = 0;
        }
        keep_pace(&last, options->rate);
        status = status ? status : show(panel, world, error);
    }
    evo_world_destroy(world);
    return status;
}

int main(int argc, char **argv)
{
    signal(SIGPIPE, SIG_IGN);
    static panel panel;
    static options options;
    evo_error error;
    evo_status status = parse_options(argc, argv, &options, &error);
    if (!status && options.help)
        fputs(usage, stdout);
    else if (!status && !(status = open_panel(&panel, &options, &error)))
        status = play(&panel, &error);
    if (status)
        fprintf(stderr, "evosim-led: %s\n", error.message);
    sender_close(&panel.sender);
    if (panel.server)
        freeaddrinfo(panel.server);
    evo_config_destroy(options.config);
    return status == EVO_INVALID ? 2 : status != EVO_OK;
}
