#include "window.h"

#include <words.h>

#include <getopt.h>

// clang-format off
enum {
    SEED = 256, PRESET, SET_OPTION, PARTS, PLUGIN, THREADS, LINEAGE, MEMORY_LIMIT, STEPS, SPEED,
    PAUSED, RESTART, RESTART_AFTER, REWIND_MEMORY, SIZE, SCALE, FONT, TRANSCRIPT, STATS, EVERY,
    EVENTS, VIDEO, CHECKPOINT_EVERY, SAVE_OPTION, AGENTS, PHYLOGENY, IMAGE, JSON, VERSION,
    HELP_OPTION,
};
// clang-format on

static const struct known {
    int code;
    const char *name, *value, *help;
} known[] = {
    {SEED, "seed", "N", "default: SOURCE's own, else a fresh one; branches a snapshot"},
    {PRESET, "preset", "NAME", "named settings, applied before any --set"},
    {SET_OPTION, "set", "KEY=VALUE", "a parameter; repeatable"},
    {PARTS, "parts", "LIST", "what to take from an imported file, as in walls,food"},
    {PLUGIN, "plugin", "FILE", "more worlds, selectors or controllers; repeatable"},
    {THREADS, "threads", "N", "default: one a core; never changes the result"},
    {LINEAGE, "lineage", "MODE", "off, collapsed (the default) or full"},
    {MEMORY_LIMIT, "memory-limit", "BYTES", "for the world; default: all that the machine has"},
    {STEPS, "steps", "N", "pause after this many steps"},
    {SPEED, "speed", "N", "steps a second, or max; default: the world's own"},
    {PAUSED, "paused", NULL, "start paused"},
    {RESTART, "restart", NULL, "start a new world after extinction"},
    {RESTART_AFTER, "restart-after", "N", "and also after N steps"},
    {REWIND_MEMORY, "rewind-memory", "BYTES", "for the copies that make rewinding quick (256e6)"},
    {SIZE, "size", "WxH", "of the window, in points (1280x720)"},
    {SCALE, "scale", "N", "magnify everything in the window, by 0.5 to 4"},
    {FONT, "font", "FILE", "a TrueType font; default: DejaVu Sans"},
    {TRANSCRIPT, "transcript", "FILE", "keep the window's texts and their places in a file"},
    {STATS, "stats", "FILE", "CSV of the statistics, as SOURCE's world runs"},
    {EVERY, "every", "N", "one row at each step that is a multiple of N (1)"},
    {EVENTS, "events", "FILE", "JSON Lines of milestones and extinction"},
    {VIDEO, "video", "FILE", "each new step as .gif, or as .mp4 through ffmpeg"},
    {CHECKPOINT_EVERY, "checkpoint-every", "N", "also --save at each step that is a multiple of N"},
    {SAVE_OPTION, "save", "FILE", "a snapshot, on leaving SOURCE's world"},
    {AGENTS, "agents", "FILE", "CSV of the living, on leaving"},
    {PHYLOGENY, "phylogeny", "FILE", "their family tree: .csv (ALife standard) or .nwk"},
    {IMAGE, "image", "FILE", "PNG of the whole world, on leaving"},
    {JSON, "json", NULL, "print the summary of evosim run as JSON, on leaving"},
    {VERSION, "version", NULL, "print the version"},
    {HELP_OPTION, "help", NULL, "print this"},
};

void print_help(void)
{
    puts("usage: evosim-sdl [SOURCE] [options]\n\n"
         "SOURCE is a world's name, a scenario, a snapshot, or a file or folder that a world "
         "imports.\nWithout one, the window offers a choice. Press H in it for the keys.\n");
    for (const struct known *option = known; option < known + COUNT(known); option++)
        printf("  --%s %-*s %s\n", option->name, 20 - (int)strlen(option->name),
               option->value ? option->value : "", option->help);
    puts("\nExit status: 0 done, 1 bad file or no display, 2 bad usage or parameter.");
}

static evo_status parse_number(const struct known *option, const char *text, double min, double max,
                               double *number, evo_error *error)
{
    char *end;
    *number = strtod(text, &end);
    if (end == text || *end || !(*number >= min && *number <= max))
        return evo_error_set(error, EVO_INVALID, "--%s is \"%s\"; expected a number from %g to %g",
                             option->name, text, min, max);
    return EVO_OK;
}

static evo_status parse_size(const char *text, options *options, evo_error *error)
{
    char *end;
    long width = strtol(text, &end, 10), height = *end == 'x' ? strtol(end + 1, &end, 10) : 0;
    if (*end || width < 1000 || height < 600 || width > 8192 || height > 8192)
        return evo_error_set(error, EVO_INVALID, "--size is \"%s\"; expected 1000x600 to 8192x8192",
                             text);
    options->width = (int)width;
    options->height = (int)height;
    return EVO_OK;
}

static evo_status add_setting(int code, const char *key, char *value, options *options,
                              evo_error *error)
{
    char *equals = strchr(value, '=');
    if (code == SET_OPTION && !equals)
        return evo_error_set(error, EVO_INVALID, "--set is \"%s\"; expected KEY=VALUE", value);
    if (code == SET_OPTION) {
        *equals = '\0';
        key = value;
        value = equals + 1;
    }
    evo_setting *place = options->settings + (code == PRESET ? 0 : options->setting_count);
    if (code == PRESET)
        memmove(place + 1, place, options->setting_count * sizeof *place);
    *place = (evo_setting){code == MEMORY_LIMIT ? "memory_limit" : key, value};
    options->setting_count++;
    return EVO_OK;
}

static evo_status store(const struct known *option, char *value, options *options, evo_error *error)
{
    if (options->setting_count == MOST_REPEATS || options->flag_count == MOST_REPEATS)
        return evo_error_set(error, EVO_INVALID, "more than %d settings, or plug-ins and outputs",
                             MOST_REPEATS);
    bool is_output = option->code >= STATS && option->code <= JSON;
    if (is_output || option->code == PLUGIN)
        options->flags[options->flag_count++] = (evo_setting){option->name, value};
    if (is_output) {
        options->output = option->name;
        options->json |= option->code == JSON;
        return EVO_OK;
    }
    switch (option->code) {
    case STEPS:
        return parse_number(option, value, 0, 1e15, &options->steps, error);
    case RESTART_AFTER:
        options->restart = true;
        return parse_number(option, value, 1, 1e15, &options->restart_after, error);
    case SPEED:
        options->speed = INFINITY;
        return strcmp(value, "max") ? parse_number(option, value, 0.1, 1e9, &options->speed, error)
                                    : EVO_OK;
    case REWIND_MEMORY:
        return parse_number(option, value, 0, (double)(SIZE_MAX / 2), &options->rewind_memory,
                            error);
    case SCALE:
        return parse_number(option, value, 0.5, 4, &options->scale, error);
    case SIZE:
        return parse_size(value, options, error);
    case PLUGIN:
        options->plugins[options->plugin_count++] = value;
        return EVO_OK;
    case PARTS:
    case FONT:
    case TRANSCRIPT:
        *(option->code == PARTS  ? &options->parts
          : option->code == FONT ? &options->font
                                 : &options->transcript) = value;
        return EVO_OK;
    default:
        options->paused |= option->code == PAUSED;
        options->restart |= option->code == RESTART;
        options->version |= option->code == VERSION;
        options->help |= option->code == HELP_OPTION;
        return option->value ? add_setting(option->code, option->name, value, options, error)
                             : EVO_OK;
    }
}

static evo_status check_options(const options *options, evo_error *error)
{
    if (!options->source && (options->setting_count || options->parts))
        return evo_error_set(error, EVO_INVALID, "--%s needs a world or a file",
                             options->parts ? "parts" : "set, like --seed and other settings,");
    if (!options->source && options->output)
        return evo_error_set(error, EVO_INVALID, "--%s needs a world or a file", options->output);
    if (options->restart && options->output)
        return evo_error_set(error, EVO_INVALID,
                             "--restart%s goes through many worlds, but --%s needs one",
                             options->restart_after > 0 ? "-after" : "", options->output);
    return EVO_OK;
}

evo_status read_command_line(int argc, char **argv, options *options, evo_error *error)
{
    *options = (struct options){.steps = -1, .rewind_memory = 256e6, .width = 1280, .height = 720};
    struct option long_options[COUNT(known) + 1] = {{0}};
    for (size_t i = 0; i < COUNT(known); i++)
        long_options[i] =
            (struct option){known[i].name, known[i].value != NULL, NULL, known[i].code};
    opterr = 0;
    for (int code; (code = getopt_long(argc, argv, ":h", long_options, NULL)) != -1;) {
        options->help |= code == 'h';
        if (code == ':')
            return evo_error_set(error, EVO_INVALID, "%s needs a value", argv[optind - 1]);
        if (code == '?' && optopt == 0 && is_for_evosim_run(argv[optind - 1]))
            return evo_error_set(error, EVO_INVALID,
                                 "the window does not take %.*s; use `evosim run` for that",
                                 (int)strcspn(argv[optind - 1], "="), argv[optind - 1]);
        if (code == '?')
            return evo_error_set(error, EVO_INVALID, "unknown option %s; see evosim-sdl --help",
                                 optopt > 0 && optopt < SEED ? format("-%c", optopt)
                                                             : argv[optind - 1]);
        if (code >= SEED
            && !is_spelled_out(known[code - SEED].name, known[code - SEED].value, argv))
            return evo_error_set(error, EVO_INVALID, "unknown option; did you mean --%s?",
                                 known[code - SEED].name);
        if (code >= SEED && store(&known[code - SEED], optarg, options, error))
            return EVO_INVALID;
    }
    options->source = optind < argc ? argv[optind++] : NULL;
    if (optind < argc)
        return evo_error_set(error, EVO_INVALID, "unexpected argument \"%s\"%s", argv[optind],
                             strchr(argv[optind], '=') ? "; put --set before it" : "");
    return check_options(options, error);
}
