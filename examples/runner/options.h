// The command lines of evosim, evosim-sdl and evosim-led.
#ifndef OPTIONS_H
#define OPTIONS_H

#include <evosim/evosim.h>

#include <stdio.h>

enum { MOST_REPEATS = 1024, MOST_FLAGS = 96, EXIT_USAGE = 2 };

// What was asked for: one of the command's verbs, the window, or an LED panel.
typedef enum verb {
    LIST = 1,
    PARAMS = 2,
    RUN = 4,
    WATCH = 8,
    INSPECT = 16,
    CHECK = 32,
    CONTEST = 64,
    KNOCK_OUT = 128,
    WINDOW = 256,
    LED = 512,
} verb;

typedef struct texts {
    const char *items[MOST_REPEATS];
    size_t count;
} texts;

typedef struct extent {
    uint64_t width, height;
} extent;

// A text is NULL, and a number 0, where the user gave none.
typedef struct options {
    verb verb;
    const char *source, *parts, *seed, *threads, *preset, *founder_genomes;
    const char *lineage, *lineage_traits, *memory_limit, *event_types;
    const char *stats, *events, *life_histories;
    const char *agents, *genomes, *save, *phylogeny, *species, *fossils, *scenario;
    const char *image, *video, *font, *transcript, *host;
    const char *weight, *group, *blind, *scramble;
    texts settings, plugins, commands, reports, samples, stock;
    extent size, window_size, panel;
    uint64_t steps, every, checkpoint_every, report_every, frame_every;
    uint64_t agent, fossil_date, frame_rate, restart_after, rewind_memory, port, frames;
    uint64_t after, replicates, trial_seed, dates;
    double speed, scale;
    bool json, first_parents, paused, restart, keep_ground, raw, help, version;
    bool given[MOST_FLAGS];
} options;

// `options` starts as zeros, but for defaults and the `verb` of the window or the panel. It is left
// without a verb if the command was given none.
evo_status parse_options(int argc, char **argv, options *options, evo_error *error);
bool is_given(const options *options, const char *flag);

// Lists the flags of the program that `options` are for.
void print_flags(FILE *file, const options *options);

// A flag that writes about one world, so that no other may take its place; or NULL.
const char *single_world_flag(const options *options);

// Lists the flags that make one run differ from another, each with a digest of its value.
// NULL past the last.
const char *defining_flag(const options *options, size_t index, uint64_t *digest);

#endif
