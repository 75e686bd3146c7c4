#include "options.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char usage[] =
    "usage: evosim-led SOURCE [KEY=VALUE ...] (--host HOST | --raw) [options]\n\n"
    "SOURCE is a world's name, a scenario or a snapshot. KEY is a parameter, seed or preset.\n\n"
    "  --host HOST          send each frame to a Flaschen Taschen server\n"
    "  --port N             its UDP port (1337)\n"
    "  --raw                write each frame's red, green and blue bytes to standard output\n"
    "  --width N            of the panel (64)\n"
    "  --height N           likewise (64); a panel has at most 21825 pixels\n"
    "  --frame-rate N       frames a second, or 0 for no waiting (10)\n"
    "  --frame-every N      steps from one frame to the next (1)\n"
    "  --restart-after N    steps until a new world starts, or 0 for only extinction (100000)\n"
    "  --frames N           stop after so many, or 0 for never (0)\n";

static evo_status parse_number(const char *name, const char *text, uint64_t min, uint64_t max,
                               uint64_t *number, evo_error *error)
{
    char *end;
    *number = strtoull(text, &end, 10);
    if (end == text || *end || *number < min || *number > max)
        return evo_error_set(error, EVO_INVALID,
                             "--%s is \"%s\"; expected a whole number from %" PRIu64 " to %" PRIu64,
                             name, text, min, max);
    return EVO_OK;
}

static evo_status parse_flags(int argc, char **argv, options *options, evo_error *error)
{
    // The numbers come first, each with its place in `numbers` as its code.
    static const struct option known[] = {
        {"port", true, NULL, 0},
        {"width", true, NULL, 1},
        {"height", true, NULL, 2},
        {"frame-rate", true, NULL, 3},
        {"frame-every", true, NULL, 4},
        {"restart-after", true, NULL, 5},
        {"frames", true, NULL, 6},
        {"host", true, NULL, 'o'},
        {"raw", false, NULL, 'r'},
        {"help", false, NULL, 'h'},
        {0},
    };
    const struct {
        uint64_t *value, min, max;
    } numbers[] = {
        {&options->port, 1, UINT16_MAX},        {&options->width, 1, MOST_PIXELS},
        {&options->height, 1, MOST_PIXELS},     {&options->rate, 0, 1000},
        {&options->frame_every, 1, UINT32_MAX}, {&options->restart_after, 0, INT64_MAX},
        {&options->frames, 0, INT64_MAX},
    };
    opterr = 0;
    for (int code; (code = getopt_long(argc, argv, ":h", known, NULL)) != -1;) {
        if (code == '?' || code == ':')
            return evo_error_set(error, EVO_INVALID, "%s; see evosim-led --help",
                                 code == ':' ? "the last option needs a value" : "unknown option");
        options->host = code == 'o' ? optarg : options->host;
        options->raw |= code == 'r';
        options->help |= code == 'h';
        if ((size_t)code < sizeof numbers / sizeof *numbers
            && parse_number(known[code].name, optarg, numbers[code].min, numbers[code].max,
                            numbers[code].value, error))
            return EVO_INVALID;
    }
    return EVO_OK;
}

static evo_status apply_setting(evo_config *config, char *setting, evo_error *error)
{
    char *equals = strchr(setting, '=');
    if (!equals)
        return evo_error_set(error, EVO_INVALID, "\"%s\" is not KEY=VALUE", setting);
    *equals = '\0';
    return evo_config_set(config, setting, equals + 1, error);
}

evo_status parse_options(int argc, char **argv, options *options, evo_error *error)
{
    *options = (struct options){.port = 1337,
                                .width = 64,
                                .height = 64,
                                .rate = 10,
                                .frame_every = 1,
                                .restart_after = 100000};
    evo_status status = parse_flags(argc, argv, options, error);
    if (status || options->help)
        return status;
    if (optind == argc || !(options->host || options->raw))
        return evo_error_set(error, EVO_INVALID, "%s; see evosim-led --help",
                             optind == argc ? "name a world or a file"
                                            : "say where the frames go, with --host or --raw");
    if (options->width * options->height > MOST_PIXELS)
        return evo_error_set(error, EVO_INVALID,
                             "--width %d by --height %d is more than the %d pixels that fit in a "
                             "datagram",
                             (int)options->width, (int)options->height, MOST_PIXELS);
    status = evo_config_open(NULL, argv[optind], NULL, &options->config, error);
    for (int i = optind + 1; i < argc && !status; i++)
        status = apply_setting(options->config, argv[i], error);
    return status;
}
