#include "runner.h"

#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef enum kind { FLAG, TEXT, TEXTS, COUNT, REAL, EXTENT } kind;

static const char *const verbs[] = {"list",    "params", "run",     "watch",
                                    "inspect", "check",  "contest", "knock-out"};
enum {
    RUNS = RUN | WATCH,
    FRONTS = RUNS | WINDOW,
    TRIALS = CONTEST | KNOCK_OUT,
    COMMAND = LIST | PARAMS | RUNS | INSPECT | CHECK | TRIALS,
    ALL = COMMAND | WINDOW | LED,
    STARTS = FRONTS | CHECK | TRIALS | LED, // all that start a world as they are told
};

// More about a flag, in the bits after its verbs.
enum {
    DEFINES = 1 << 10,   // another value makes another run
    PRESENCE = 1 << 11,  // so does leaving it out, though its file may have any name
    ONE_WORLD = 1 << 12, // it writes about one world
    OF_SOURCE = 1 << 13, // it means nothing without a source
    IS_KEY = 1 << 14,    // --set reaches it too
    SHAPES = DEFINES | OF_SOURCE,
    RESULT = ONE_WORLD | OF_SOURCE,
};

#define AT(field) offsetof(struct options, field)
#define MOST 0x1p53

// A heading has no name.
static const struct known {
    const char *name, *value;
    kind kind;
    size_t at;
    unsigned traits;
    const char *help, *needs;
    double least, most;
} known[] = {
    {.help = "The run"},
    {"steps", "N", COUNT, AT(steps), RUNS | CHECK | TRIALS | DEFINES,
     "steps from where SOURCE stands (its own, or 1000); 0 only loads", .most = MOST},
    {"steps", "N", COUNT, AT(steps), WINDOW | DEFINES, "pause after this many steps", .most = MOST},
    {"seed", "N", TEXT, AT(seed), STARTS | SHAPES | IS_KEY,
     .help = "default: SOURCE's own, else a fresh one; branches a snapshot"},
    {"set", "KEY=VALUE", TEXTS, AT(settings), STARTS | SHAPES, .help = "a parameter; repeatable"},
    {"preset", "NAME", TEXT, AT(preset), STARTS | SHAPES | IS_KEY,
     .help = "named settings, applied before any --set"},
    {"parts", "LIST", TEXT, AT(parts), STARTS | INSPECT | SHAPES,
     .help = "what to take from an imported file, as in walls,food"},
    {"founder-genomes", "FILE", TEXT, AT(founder_genomes), RUNS | CHECK | TRIALS | PRESENCE,
     .help = "genomes for the founders, as --genomes writes them"},
    {"command", "TEXT", TEXTS, AT(commands), RUNS | DEFINES,
     .help = "a command before the first step: 'NAME KEY=VALUE ...'"},
    {"plugin", "FILE", TEXTS, AT(plugins), ALL,
     .help = "more worlds, selectors or controllers; repeatable"},
    {"threads", "N", TEXT, AT(threads), FRONTS | TRIALS | LED | IS_KEY,
     .help = "default: one a core; never changes the result"},
    {"memory-limit", "BYTES", TEXT, AT(memory_limit), STARTS | INSPECT | IS_KEY,
     .help = "default: all that the machine has"},
    {.help = "Written as it goes (a resumed run continues these files)"},
    {"stats", "FILE", TEXT, AT(stats), FRONTS | PRESENCE | RESULT, .help = "CSV of the statistics"},
    {"every", "N", COUNT, AT(every), FRONTS | DEFINES,
     "one row at each step that is a multiple of N (1)", "stats", 1, MOST},
    {"events", "FILE", TEXT, AT(events), FRONTS | PRESENCE | RESULT,
     .help = "JSON Lines of milestones and extinction"},
    {"event-types", "LIST", TEXT, AT(event_types), RUNS | DEFINES,
     "from milestone,extinction,birth,death,encounter", .needs = "events"},
    {"life-histories", "FILE", TEXT, AT(life_histories), RUNS | PRESENCE | RESULT,
     .help = "CSV with a row for each agent that dies"},
    {"checkpoint-every", "N", COUNT, AT(checkpoint_every), FRONTS,
     "--save at each multiple of N; typed again, the command goes on", "save", 1, MOST},
    {.help = "Written at the end, and on Ctrl-C"},
    {"save", "FILE", TEXT, AT(save), FRONTS | RESULT,
     .help = "a snapshot; FILE may be the one that was resumed"},
    {"agents", "FILE", TEXT, AT(agents), FRONTS | RESULT, .help = "CSV of the living"},
    {"genomes", "FILE", TEXT, AT(genomes), RUNS | RESULT, .help = "JSON of their genomes"},
    {"fossil-date", "N", COUNT, AT(fossil_date), RUNS,
     "with --steps 0: take --genomes from the fossils of step N", "genomes", 0, MOST},
    {"phylogeny", "FILE", TEXT, AT(phylogeny), FRONTS | RESULT,
     .help = "their family tree: .csv (ALife standard) or .nwk"},
    {"lineage", "MODE", TEXT, AT(lineage), RUNS | DEFINES | IS_KEY,
     .help = "off, collapsed (default with --phylogeny or --save) or full"},
    {"lineage", "MODE", TEXT, AT(lineage), WINDOW | SHAPES | IS_KEY,
     .help = "the family tree: off, collapsed (the default) or full"},
    {"lineage-traits", "LIST", TEXT, AT(lineage_traits), FRONTS | SHAPES | IS_KEY,
     .help = "columns that the tree records"},
    {"first-parents", NULL, FLAG, AT(first_parents), RUNS,
     "leave second parents out of the tree's CSV", .needs = "phylogeny"},
    {"species", "FILE", TEXT, AT(species), FRONTS | RESULT,
     .help = "the species that have lived: .csv, or .nwk for their tree"},
    {"fossils", "FILE", TEXT, AT(fossils), FRONTS | RESULT,
     .help = "CSV of the agents that were sampled through the run"},
    {"scenario", "FILE", TEXT, AT(scenario), RUNS | RESULT,
     .help = "a scenario that replays this run and checks its hash"},
    {"report", "TEXT", TEXTS, AT(reports), RUNS | INSPECT | DEFINES,
     .help = "print a report, not the summary: 'NAME KEY=VALUE ...'"},
    {"report-every", "N", COUNT, AT(report_every), RUN | DEFINES,
     "print it at each step that is a multiple of N instead", "report", 1, MOST},
    {"json", NULL, FLAG, AT(json), COMMAND & ~CHECK, .help = "print JSON"},
    {"json", NULL, FLAG, AT(json), WINDOW | RESULT, .help = "print the summary of evosim run"},
    {.help = "Pictures"},
    {"image", "FILE", TEXT, AT(image), RUNS, .help = "PNG of the last step"},
    {"image", "FILE", TEXT, AT(image), WINDOW | RESULT, .help = "PNG of the latest step"},
    {"video", "FILE", TEXT, AT(video), RUNS | PRESENCE,
     .help = "the run as .gif, or as .mp4 through ffmpeg"},
    {"video", "FILE", TEXT, AT(video), WINDOW | PRESENCE | RESULT,
     .help = "each step as .gif, or as .mp4 through ffmpeg"},
    {"size", "WxH", EXTENT, AT(size), RUNS | DEFINES,
     "in pixels; default: the world's shape, within 960x720", NULL, 1, MEDIA_LONGEST_SIDE},
    {"frame-every", "N", COUNT, AT(frame_every), RUNS | DEFINES,
     "one frame at each step that is a multiple of N (1)", "video", 1, MOST},
    {"frame-rate", "N", COUNT, AT(frame_rate), RUNS | DEFINES, "frames a second, up to 50 (25)",
     "video", 1, MEDIA_HIGHEST_RATE},
    {.help = "For watching"},
    {"speed", "N", REAL, AT(speed), WATCH | WINDOW,
     "steps a second, or max; default: the world's own", NULL, 0.1, INFINITY},
    {"paused", NULL, FLAG, AT(paused), WATCH | WINDOW,
     .help = "wait for a key before the first step"},
    {"restart", NULL, FLAG, AT(restart), WATCH | WINDOW,
     .help = "start a new world after extinction"},
    {"restart-after", "N", COUNT, AT(restart_after), WATCH | WINDOW, "and also after N steps", NULL,
     1, MOST},
    {"rewind-memory", "BYTES", COUNT, AT(rewind_memory), WINDOW,
     "for the copies that make rewinding quick (256e6)", .most = MOST},
    {"size", "WxH", EXTENT, AT(window_size), WINDOW, "of the window, in points (1280x720)", NULL, 1,
     8192},
    {"scale", "N", REAL, AT(scale), WINDOW, "magnify everything in the window, by 0.5 to 4", NULL,
     0.5, 4},
    {"font", "FILE", TEXT, AT(font), WINDOW, .help = "a TrueType font; default: DejaVu Sans"},
    {"transcript", "FILE", TEXT, AT(transcript), WINDOW,
     .help = "keep the window's texts and their places in a file"},
    {.help = "For contest and knock-out, whose --steps are a replicate's (1000 and 600)"},
    {"after", "N", COUNT, AT(after), TRIALS,
     "steps to evolve first (SOURCE's own; 0 for a snapshot, else 1000)", .most = MOST},
    {"replicates", "N", COUNT, AT(replicates), TRIALS, "how many (8)", NULL, 1, 1e6},
    {"trial-seed", "N", COUNT, AT(trial_seed), TRIALS, "another gives other replicates (0)",
     .most = MOST},
    {"weight", "COLUMN", TEXT, AT(weight), TRIALS,
     .help = "what agents count by (mass, if they have one); '' counts heads"},
    {"sample", "WHICH", TEXTS, AT(samples), CONTEST,
     .help = "a step, a snapshot or genomes.json; one alone meets the living"},
    {"dates", "N", COUNT, AT(dates), CONTEST, "or N dates, from the living to the founders (2)",
     NULL, 2, 1000},
    {"stock", "GROUP[=N]", TEXTS, AT(stock), CONTEST,
     .help = "sow only these groups, and this weight of each; repeatable"},
    {"keep-ground", NULL, FLAG, AT(keep_ground), CONTEST,
     .help = "meet in a copy of the world, and not in a new one"},
    {"blind", "LIST", TEXT, AT(blind), KNOCK_OUT, .help = "senses that read 0 in half of a group"},
    {"scramble", "LIST", TEXT, AT(scramble), KNOCK_OUT, .help = "senses that mislead that half"},
    {"group", "NAME", TEXT, AT(group), KNOCK_OUT, .help = "default: each that has senses"},
    {.help = "The panel"},
    {"host", "HOST", TEXT, AT(host), LED, .help = "send each frame to a Flaschen Taschen server"},
    {"port", "N", COUNT, AT(port), LED, "its UDP port (1337)", NULL, 1, UINT16_MAX},
    {"raw", NULL, FLAG, AT(raw), LED, .help = "write each frame's RGB bytes to standard output"},
    {"width", "N", COUNT, AT(panel.width), LED, "in pixels (64)", NULL, 1, UINT16_MAX},
    {"height", "N", COUNT, AT(panel.height), LED, "in pixels (64)", NULL, 1, UINT16_MAX},
    {"frame-rate", "N", COUNT, AT(frame_rate), LED, "frames a second, or 0 for no waiting (10)",
     .most = 1000},
    {"frame-every", "N", COUNT, AT(frame_every), LED, "steps from one frame to the next (1)", NULL,
     1, UINT32_MAX},
    {"restart-after", "N", COUNT, AT(restart_after), LED,
     "steps until a new world, or 0 for only extinction (100000)", .most = MOST},
    {"frames", "N", COUNT, AT(frames), LED, "stop after so many, or 0 for never (0)", .most = MOST},
    {.help = "Other"},
    {"agent", "ID", COUNT, AT(agent), INSPECT, "for inspect: one agent and its brain", NULL, 1,
     MOST},
    {"version", NULL, FLAG, AT(version), ALL, .help = "print the version"},
    {"help", NULL, FLAG, AT(help), ALL, .help = "print this"},
};
enum { KNOWN = sizeof known / sizeof *known, FIRST_CODE = 256 };
_Static_assert((int)KNOWN <= MOST_FLAGS, "`given` has a place for each");

static unsigned program_of(const options *options)
{
    return options->verb >= WINDOW ? options->verb : COMMAND;
}

void print_flags(FILE *file, const options *options)
{
    const char *heading = NULL;
    for (const struct known *flag = known; flag < known + KNOWN; flag++) {
        heading = flag->name ? heading : flag->help;
        if (!flag->name || !(flag->traits & program_of(options)))
            continue;
        if (heading)
            fprintf(file, "\n%s:\n", heading);
        heading = NULL;
        fprintf(file, "  --%s %-*s %s\n", flag->name, 20 - (int)strlen(flag->name),
                flag->value ? flag->value : "", flag->help);
    }
}

static const struct known *find(const char *name, unsigned programs)
{
    for (const struct known *flag = known; flag < known + KNOWN; flag++)
        if (flag->name && flag->traits & programs && strcmp(flag->name, name) == 0)
            return flag;
    return NULL;
}

static bool has(const options *options, const struct known *flag)
{
    return flag && options->given[flag - known];
}

bool is_given(const options *options, const char *flag)
{
    return has(options, find(flag, program_of(options)));
}

static const char *first_given(const options *options, unsigned trait)
{
    for (const struct known *flag = known; flag < known + KNOWN; flag++)
        if (flag->traits & trait && has(options, flag))
            return flag->name;
    return NULL;
}

const char *single_world_flag(const options *options)
{
    return first_given(options, ONE_WORLD);
}

static uint64_t digest_of(const struct known *flag, const void *field)
{
    if (flag->traits & PRESENCE)
        return 1;
    if (flag->kind == COUNT || flag->kind == EXTENT)
        return digest_bytes(0, field, flag->kind == COUNT ? sizeof(uint64_t) : sizeof(extent));
    const texts *list = field;
    const char *const *items = flag->kind == TEXT ? field : list->items;
    uint64_t digest = 0;
    for (size_t i = 0; i < (flag->kind == TEXT ? 1 : list->count); i++)
        digest = digest_bytes(digest, items[i], strlen(items[i]) + 1);
    return digest;
}

// A flag that both programs have is listed once, so that either can go on with the other's run.
const char *defining_flag(const options *options, size_t index, uint64_t *digest)
{
    for (const struct known *flag = known; flag < known + KNOWN; flag++) {
        if (!(flag->traits & RUN && flag->traits & (DEFINES | PRESENCE)) || index-- > 0)
            continue;
        const struct known *own = find(flag->name, program_of(options));
        bool is_set = has(options, own) && own->at == flag->at;
        *digest = is_set ? digest_of(flag, (const char *)options + flag->at) : 0;
        return flag->name;
    }
    return NULL;
}

// NaN unless the text starts with a number in the flag's range.
static double read_number(const struct known *flag, const char *text, char **end)
{
    double number = strtod(text, end);
    bool fits = *end > text && number >= flag->least && number <= flag->most;
    return fits && (flag->kind == REAL || number == floor(number)) ? number : NAN;
}

static evo_status store_number(const struct known *flag, const char *text, void *field,
                               evo_error *error)
{
    char *end;
    bool is_max = isinf(flag->most) && strcmp(text, "max") == 0;
    double number = read_number(flag, is_max ? "inf" : text, &end), second = 0;
    if (flag->kind == EXTENT)
        second = *end == 'x' ? read_number(flag, end + 1, &end) : NAN;
    if (*end || isnan(number + second)) {
        char most[24] = "2^53";
        if (flag->most != MOST)
            snprintf(most, sizeof most, isinf(flag->most) ? "max" : "%g", flag->most);
        return evo_error_set(error, EVO_INVALID, "--%s is \"%s\"; expected %s from %g to %s%s",
                             flag->name, text,
                             flag->kind == REAL    ? "a number"
                             : flag->kind == COUNT ? "a whole number"
                                                   : "two numbers",
                             flag->least, most, flag->kind == EXTENT ? ", as in 1280x720" : "");
    }
    if (flag->kind == REAL)
        *(double *)field = number;
    else if (flag->kind == COUNT)
        *(uint64_t *)field = (uint64_t)number;
    else
        *(extent *)field = (extent){(uint64_t)number, (uint64_t)second};
    return EVO_OK;
}

// The flag that stands for the key of KEY=VALUE, if there is one.
static const struct known *flag_for_key(const options *options, const char *setting)
{
    char name[32];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(setting, "="), setting);
    for (char *bar = name; (bar = strchr(bar, '_'));)
        *bar = '-';
    const struct known *flag = find(name, program_of(options));
    return flag && flag->traits & IS_KEY ? flag : NULL;
}

static evo_status check_setting(const texts *earlier, const char *setting, evo_error *error)
{
    size_t length = strcspn(setting, "=");
    if (!setting[length])
        return evo_error_set(error, EVO_INVALID, "--set is \"%s\"; expected KEY=VALUE", setting);
    for (size_t i = 0; i < earlier->count; i++)
        if (strncmp(earlier->items[i], setting, length + 1) == 0)
            return evo_error_set(error, EVO_INVALID, "--set gives %.*s twice", (int)length,
                                 setting);
    return EVO_OK;
}

static evo_status store(const struct known *flag, const char *value, options *options,
                        evo_error *error)
{
    if (flag->at == AT(settings) && check_setting(&options->settings, value, error))
        return EVO_INVALID;
    if (flag->at == AT(settings) && flag_for_key(options, value)) {
        flag = flag_for_key(options, value);
        value = strchr(value, '=') + 1;
    }
    if (has(options, flag) && flag->kind != TEXTS && flag->kind != FLAG)
        return evo_error_set(error, EVO_INVALID, "--%s is given twice, but takes one value",
                             flag->name);
    options->given[flag - known] = true;
    void *field = (char *)options + flag->at;
    texts *list = field;
    if (flag->kind == FLAG)
        *(bool *)field = true;
    else if (flag->kind == TEXT)
        *(const char **)field = value;
    else if (flag->kind != TEXTS)
        return store_number(flag, value, field, error);
    else if (list->count < MOST_REPEATS)
        list->items[list->count++] = value;
    else
        return evo_error_set(error, EVO_INVALID, "--%s is given more than %d times", flag->name,
                             MOST_REPEATS);
    return EVO_OK;
}

static const char *find_clash(const options *options)
{
    bool has_table = options->phylogeny && !is_newick(options->phylogeny);
    // Whoever watches can save at any time.
    bool may_save = options->save || options->verb != RUN;
    if (options->size.width && !options->image && !options->video)
        return "--size needs --image FILE or --video FILE";
    if (options->json && options->reports.count)
        return "--json and --report both want standard output";
    if (options->agent && options->reports.count)
        return "--agent and --report both want standard output";
    if (options->dates && options->samples.count)
        return "--dates and --sample both say who meets; give one of them";
    if (options->first_parents && !has_table)
        return "--first-parents needs --phylogeny FILE.csv";
    if (options->lineage_traits && !has_table && !may_save)
        return "--lineage-traits needs --phylogeny FILE.csv or --save FILE";
    // After more steps the date might be gone, and the run would have been for nothing.
    if (is_given(options, "fossil-date") && (!is_given(options, "steps") || options->steps > 0))
        return "--fossil-date needs --steps 0";
    if (options->lineage && strcmp(options->lineage, "off") != 0 && !options->phylogeny
        && !may_save)
        return "--lineage needs --phylogeny FILE or --save FILE";
    if (options->verb == WINDOW && options->restart_after
        && options->steps >= options->restart_after)
        return "--steps would never pause, since --restart-after starts a new world first";
    return NULL;
}

static evo_status check_combinations(const options *options, evo_error *error)
{
    for (const struct known *flag = known; flag < known + KNOWN; flag++)
        if (has(options, flag) && flag->needs && !is_given(options, flag->needs))
            return evo_error_set(error, EVO_INVALID, "--%s needs --%s %s", flag->name, flag->needs,
                                 find(flag->needs, ALL)->value);
    if (!options->source && first_given(options, OF_SOURCE))
        return evo_error_set(error, EVO_INVALID, "--%s needs a world or a file",
                             first_given(options, OF_SOURCE));
    if ((options->restart || options->restart_after) && single_world_flag(options))
        return evo_error_set(error, EVO_INVALID,
                             "--restart%s goes through many worlds, but --%s needs one",
                             options->restart_after ? "-after" : "", single_world_flag(options));
    return find_clash(options) ? evo_error_set(error, EVO_INVALID, "%s", find_clash(options))
                               : EVO_OK;
}

static evo_status take_verb(const char *word, options *options, evo_error *error)
{
    for (size_t i = 0; i < sizeof verbs / sizeof *verbs; i++)
        options->verb |= strcmp(verbs[i], word) == 0 ? 1u << i : 0;
    if (!options->verb)
        return evo_error_set(error, EVO_INVALID,
                             "unknown command \"%s\"; choose from list, params, run, watch, "
                             "inspect, check, contest, knock-out",
                             word);
    if ((options->verb == LIST) != !options->source)
        return evo_error_set(error, EVO_INVALID, "%s %s", word,
                             options->verb == LIST
                                 ? "takes no argument"
                                 : "needs a world or a file; `evosim list` has the worlds");
    for (const struct known *flag = known; flag < known + KNOWN; flag++)
        if (has(options, flag) && !(flag->traits & options->verb))
            return evo_error_set(error, EVO_INVALID, "%s does not take --%s", word, flag->name);
    return EVO_OK;
}

// getopt_long takes any unambiguous prefix. Those are refused, or a new flag could break a script.
static bool is_spelled_out(const struct known *flag, char **argv)
{
    const char *word = argv[optind - 1 - (flag->value && optarg == argv[optind - 1])];
    return strcspn(word + 2, "=") == strlen(flag->name);
}

static evo_status take_flag(int code, char **argv, options *options, evo_error *error)
{
    if (code == ':')
        return evo_error_set(error, EVO_INVALID, "%s needs a value", argv[optind - 1]);
    if (code == '?' && optopt > 0 && optopt < FIRST_CODE)
        return evo_error_set(error, EVO_INVALID, "unknown option -%c; see %s --help", optopt,
                             program_name);
    if (code == '?')
        return evo_error_set(error, EVO_INVALID, "unknown option %s; see %s --help",
                             argv[optind - 1], program_name);
    const struct known *flag = code == 'h' ? find("help", ALL) : &known[code - FIRST_CODE];
    if (code != 'h' && !is_spelled_out(flag, argv))
        return evo_error_set(error, EVO_INVALID, "unknown option; did you mean --%s?", flag->name);
    if (!(flag->traits & program_of(options)))
        return evo_error_set(error, EVO_INVALID, "%s does not take --%s; use `evosim run` for that",
                             options->verb == LED ? "the panel" : "the window", flag->name);
    return store(flag, optarg, options, error);
}

evo_status parse_options(int argc, char **argv, options *options, evo_error *error)
{
    // The window and the panel know the flags of `run` too, so as to refuse them by name.
    struct option long_options[KNOWN + 1] = {{0}};
    for (int i = 0, count = 0; i < KNOWN; i++) {
        const struct known *own = known[i].name ? find(known[i].name, program_of(options)) : NULL;
        if (own ? own == &known[i] : known[i].traits & RUN)
            long_options[count++] =
                (struct option){known[i].name, known[i].value != NULL, NULL, FIRST_CODE + i};
    }
    opterr = 0;
    for (int code; (code = getopt_long(argc, argv, ":h", long_options, NULL)) != -1;)
        if (take_flag(code, argv, options, error))
            return EVO_INVALID;
    const char *word = options->verb < WINDOW && optind < argc ? argv[optind++] : NULL;
    options->source = optind < argc ? argv[optind++] : NULL;
    options->help |= word && strcmp(word, "help") == 0;
    while (options->verb == LED && optind < argc && strchr(argv[optind], '='))
        if (store(find("set", LED), argv[optind++], options, error))
            return EVO_INVALID;
    if (optind < argc)
        return evo_error_set(error, EVO_INVALID, "unexpected argument \"%s\"%s", argv[optind],
                             strchr(argv[optind], '=') ? "; put --set before it"
                             : options->verb == LED    ? ", which is not KEY=VALUE"
                                                       : "");
    if (options->help || options->version || (!word && !options->verb))
        return EVO_OK;
    return word && take_verb(word, options, error) ? EVO_INVALID
                                                   : check_combinations(options, error);
}
