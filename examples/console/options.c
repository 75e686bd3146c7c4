#include "console.h"
#include "words.h"

#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef enum kind { FLAG, TEXT, TEXTS, COUNT } kind;

static const char *const verbs[] = {"list", "params", "run", "watch", "inspect"};
enum { LIST = 1, PARAMS = 2, RUN = 4, WATCH = 8, INSPECT = 16, RUNS = RUN | WATCH, ALL = 31 };

#define AT(field) offsetof(struct options, field)

// A heading has no name.
static const struct known {
    const char *name, *value;
    kind kind;
    size_t at;
    unsigned verbs;
    const char *help;
} known[] = {
    {.help = "The run"},
    {"steps", "N", COUNT, AT(steps), RUNS,
     "steps from where SOURCE stands (its own, or 1000); 0 only loads"},
    {"seed", "N", TEXT, AT(seed), RUNS,
     "default: SOURCE's own, else a fresh one; branches a snapshot"},
    {"set", "KEY=VALUE", TEXTS, AT(settings), RUNS, "a parameter; repeatable"},
    {"preset", "NAME", TEXT, AT(preset), RUNS, "named settings, applied before any --set"},
    {"parts", "LIST", TEXT, AT(parts), RUNS | INSPECT,
     "what to take from an imported file, as in walls,food"},
    {"founder-genomes", "FILE", TEXT, AT(founder_genomes), RUNS,
     "genomes for the founders, as --genomes writes them"},
    {"command", "TEXT", TEXTS, AT(commands), RUNS,
     "a command before the first step: 'NAME KEY=VALUE ...'"},
    {"plugin", "FILE", TEXTS, AT(plugins), ALL,
     "more worlds, selectors or controllers; repeatable"},
    {"threads", "N", TEXT, AT(threads), RUNS, "default: one a core; never changes the result"},
    {"memory-limit", "BYTES", TEXT, AT(memory_limit), RUNS | INSPECT,
     "default: all that the machine has"},
    {.help = "Written as it goes (a resumed run continues these files)"},
    {"stats", "FILE", TEXT, AT(stats), RUNS, "CSV of the statistics"},
    {"every", "N", COUNT, AT(every), RUNS, "one row at each step that is a multiple of N (1)"},
    {"events", "FILE", TEXT, AT(events), RUNS, "JSON Lines of milestones and extinction"},
    {"event-types", "LIST", TEXT, AT(event_types), RUNS,
     "from milestone,extinction,birth,death,encounter"},
    {"life-histories", "FILE", TEXT, AT(life_histories), RUNS,
     "CSV with a row for each agent that dies"},
    {"checkpoint-every", "N", COUNT, AT(checkpoint_every), RUNS,
     "also --save at each step that is a multiple of N"},
    {.help = "Written at the end, and on Ctrl-C"},
    {"save", "FILE", TEXT, AT(save), RUNS, "a snapshot; FILE may be the one that was resumed"},
    {"agents", "FILE", TEXT, AT(agents), RUNS, "CSV of the living"},
    {"genomes", "FILE", TEXT, AT(genomes), RUNS, "JSON of their genomes"},
    {"phylogeny", "FILE", TEXT, AT(phylogeny), RUNS,
     "their family tree: .csv (ALife standard) or .nwk"},
    {"lineage", "MODE", TEXT, AT(lineage), RUNS,
     "off, collapsed (default with --phylogeny or --save) or full"},
    {"lineage-traits", "LIST", TEXT, AT(lineage_traits), RUNS, "columns that the tree records"},
    {"first-parents", NULL, FLAG, AT(first_parents), RUNS,
     "leave second parents out of the tree's CSV"},
    {"scenario", "FILE", TEXT, AT(scenario), RUNS,
     "a scenario that replays this run and checks its hash"},
    {"report", "TEXT", TEXTS, AT(reports), RUNS | INSPECT,
     "print a report, not the summary: 'NAME KEY=VALUE ...'"},
    {"report-every", "N", COUNT, AT(report_every), RUN,
     "print it at each step that is a multiple of N instead"},
    {"json", NULL, FLAG, AT(json), ALL, "print JSON"},
    {.help = "Pictures"},
    {"image", "FILE", TEXT, AT(image), RUNS, "PNG of the last step"},
    {"video", "FILE", TEXT, AT(video), RUNS, "the run as .gif, or as .mp4 through ffmpeg"},
    {"size", "WxH", TEXT, AT(size), RUNS, "in pixels; default: the world's shape, within 960x720"},
    {"frame-every", "N", COUNT, AT(frame_every), RUNS,
     "one frame at each step that is a multiple of N (1)"},
    {"frame-rate", "N", COUNT, AT(frame_rate), RUNS, "frames a second, up to 50 (25)"},
    {.help = "For watch"},
    {"speed", "N", COUNT, AT(speed), WATCH, "steps a second, or max; default: the world's own"},
    {"paused", NULL, FLAG, AT(paused), WATCH, "wait for a key before the first step"},
    {"restart", NULL, FLAG, AT(restart), WATCH, "start a new world after extinction"},
    {"restart-after", "N", COUNT, AT(restart_after), WATCH, "and also after N steps"},
    {.help = "Other"},
    {"agent", "ID", COUNT, AT(agent), INSPECT, "for inspect: one agent and its brain"},
    {"version", NULL, FLAG, AT(version), ALL, "print the version"},
    {"help", NULL, FLAG, AT(help), ALL, "print this"},
};
enum { KNOWN = sizeof known / sizeof *known, FIRST_CODE = 256 };

void print_usage(FILE *file)
{
    fputs("usage: evosim list                      the worlds\n"
          "       evosim params WORLD              its parameters, presets, commands and reports\n"
          "       evosim run SOURCE [options]      as fast as it goes\n"
          "       evosim watch SOURCE [options]    live, in the terminal\n"
          "       evosim inspect FILE [options]    what a snapshot holds\n\n"
          "SOURCE is a world's name, a scenario, a snapshot, or a file or folder that a world "
          "imports.\n",
          file);
    for (const struct known *option = known; option < known + KNOWN; option++) {
        if (option->name)
            fprintf(file, "  --%s %-*s %s\n", option->name, 20 - (int)strlen(option->name),
                    option->value ? option->value : "", option->help);
        else
            fprintf(file, "\n%s:\n", option->help);
    }
    fputs(
        "\nExit status: 0 done, 1 bad file or failed run, 2 bad usage or parameter, 130 Ctrl-C.\n",
        file);
}

static evo_status parse_count(const struct known *option, const char *text, uint64_t *count,
                              evo_error *error)
{
    double least = option->at == AT(steps) ? 0 : 1;
    if (option->at == AT(speed) && strcmp(text, "max") == 0) {
        *count = FULL_SPEED;
        return EVO_OK;
    }
    char *end;
    double number = strtod(text, &end);
    if (end == text || *end || !(number >= least && number <= 0x1p53) || number != floor(number))
        return evo_error_set(error, EVO_INVALID,
                             "--%s is \"%s\"; expected a whole number from %g to 2^53",
                             option->name, text, least);
    *count = (uint64_t)number;
    return EVO_OK;
}

static evo_status store(const struct known *option, const char *value, options *options,
                        evo_error *error)
{
    void *field = (char *)options + option->at;
    options->has_steps |= option->at == AT(steps);
    if (option->kind == COUNT)
        return parse_count(option, value, field, error);
    if (option->kind == FLAG) {
        *(bool *)field = true;
    } else if (option->kind == TEXT) {
        *(const char **)field = value;
    } else {
        texts *list = field;
        if (list->count == MOST_REPEATS)
            return evo_error_set(error, EVO_INVALID, "--%s is given more than %d times",
                                 option->name, MOST_REPEATS);
        list->items[list->count++] = value;
    }
    return EVO_OK;
}

static const struct known *find_for_run(const char *name, size_t length)
{
    for (const struct known *option = known; option < known + KNOWN; option++)
        if (option->verbs & RUN && strlen(option->name) == length
            && strncmp(option->name, name, length) == 0)
            return option;
    return NULL;
}

bool run_takes(const char *name, size_t length)
{
    return find_for_run(name, length) != NULL;
}

evo_status set_option(options *options, const char *name, const char *value, evo_error *error)
{
    const struct known *option = find_for_run(name, strlen(name));
    return option ? store(option, value, options, error)
                  : evo_error_set(error, EVO_INVALID, "unknown option --%s", name);
}

static evo_status check_verb(const options *options, const bool *given, evo_error *error)
{
    unsigned verb = 0;
    for (size_t i = 0; i < sizeof verbs / sizeof *verbs; i++)
        verb |= strcmp(verbs[i], options->verb) == 0 ? 1u << i : 0;
    if (!verb)
        return evo_error_set(
            error, EVO_INVALID,
            "unknown command \"%s\"; choose from list, params, run, watch, inspect", options->verb);
    if ((verb == LIST) != !options->source)
        return evo_error_set(error, EVO_INVALID, "%s %s", options->verb,
                             verb == LIST
                                 ? "takes no argument"
                                 : "needs a world or a file; `evosim list` has the worlds");
    for (size_t i = 0; i < KNOWN; i++)
        if (given[i] && !(known[i].verbs & verb))
            return evo_error_set(error, EVO_INVALID, "%s does not take --%s", options->verb,
                                 known[i].name);
    return check_combinations(options, error);
}

evo_status check_combinations(const options *options, evo_error *error)
{
    if (options->checkpoint_every && !options->save)
        return evo_error_set(error, EVO_INVALID, "--checkpoint-every needs --save FILE");
    if (options->report_every && !options->reports.count)
        return evo_error_set(error, EVO_INVALID, "--report-every needs --report TEXT");
    if (options->event_types && !options->events)
        return evo_error_set(error, EVO_INVALID, "--event-types needs --events FILE");
    if ((options->frame_every || options->frame_rate) && !options->video)
        return evo_error_set(error, EVO_INVALID, "--frame-%s needs --video FILE",
                             options->frame_every ? "every" : "rate");
    if (options->size && !options->image && !options->video)
        return evo_error_set(error, EVO_INVALID, "--size needs --image FILE or --video FILE");
    if (options->json && options->reports.count)
        return evo_error_set(error, EVO_INVALID, "--json and --report both want standard output");
    return EVO_OK;
}

evo_status parse_options(int argc, char **argv, options *options, evo_error *error)
{
    struct option long_options[KNOWN + 1] = {{0}};
    for (int i = 0, count = 0; i < KNOWN; i++)
        if (known[i].name)
            long_options[count++] =
                (struct option){known[i].name, known[i].value != NULL, NULL, FIRST_CODE + i};

    bool given[KNOWN] = {0};
    opterr = 0;
    for (int code; (code = getopt_long(argc, argv, ":h", long_options, NULL)) != -1;) {
        const struct known *option = code >= FIRST_CODE ? &known[code - FIRST_CODE] : NULL;
        options->help |= code == 'h';
        if (code == ':')
            return evo_error_set(error, EVO_INVALID, "%s needs a value", argv[optind - 1]);
        if (option && !is_spelled_out(option->name, option->value, argv))
            return evo_error_set(error, EVO_INVALID, "unknown option; did you mean --%s?",
                                 option->name);
        if (code == '?' && optopt > 0 && optopt < FIRST_CODE)
            return evo_error_set(error, EVO_INVALID, "unknown option -%c; see evosim --help",
                                 optopt);
        if (code == '?')
            return evo_error_set(error, EVO_INVALID, "unknown option %s; see evosim --help",
                                 argv[optind - 1]);
        if (option && store(option, optarg, options, error))
            return EVO_INVALID;
        if (option)
            given[option - known] = true;
    }
    options->verb = optind < argc ? argv[optind++] : NULL;
    options->source = optind < argc ? argv[optind++] : NULL;
    options->help |= options->verb && strcmp(options->verb, "help") == 0;
    if (optind < argc)
        return evo_error_set(error, EVO_INVALID, "unexpected argument \"%s\"%s", argv[optind],
                             strchr(argv[optind], '=') ? "; put --set before it" : "");
    return options->verb && !options->help && !options->version ? check_verb(options, given, error)
                                                                : EVO_OK;
}
