// A world's script: how it started, what has been done to it, and what is yet to be. All three are
// held as the JSON of a scenario, so that one reader serves a schedule and a replay.
#ifndef EVOI_SCRIPT_H
#define EVOI_SCRIPT_H

#include "model/values.h"

// Text in a world's heap. A zero byte follows it, unless it is empty.
typedef struct evoi_text {
    char *data;
    size_t size, capacity;
} evoi_text;

// Why no scenario can replay a world, whose record has then been dropped.
typedef enum evoi_loss {
    EVOI_NO_LOSS,
    EVOI_UNNAMED_SELECTOR,
    EVOI_TOO_LONG,
    EVOI_UNCOPIED_SOURCE,
} evoi_loss;
extern const char *const evoi_loss_names[]; // ends with NULL

typedef struct evoi_script {
    evoi_text opening; // a scenario's members, from "world" to "founder_genomes"
    evoi_text done;    // entries of a schedule, each followed by a comma and a line's end
    size_t settled;    // how much of `done` is certain to have happened
    uint64_t start_time;
    bool overflowing; // the change that is being tried did not fit
    evoi_loss loss;

    evoi_text due; // lines that each hold a step, a space and an entry, in the order of their steps
    size_t next;   // the first line that has not been played
    bool playing;

    bool has_hash; // while this is a replay that nobody has interfered with
    uint64_t hash, hash_time;
} evoi_script;

// For a world that has just been filled: writes the opening and plays what is due at once. A world
// from a snapshot has its opening already, and takes `seed` as a change.
evo_status evoi_script_start(evo_world *world, const evo_config *config, uint64_t seed,
                             evo_error *error);

// Adds to one of the script's texts.
evo_status evoi_script_append(evo_world *world, evoi_text *text, const char *more,
                              evo_error *error);

void evoi_script_empty(evo_world *world, evoi_text *text);
void evoi_script_drop_record(evo_world *world, evoi_loss loss);

evo_status evoi_script_copy(evo_world *copy, const evoi_script *script, evo_error *error);
void evoi_script_free(evo_world *world);

// A change is noted before it is tried, so that one which cannot be noted is not made. Then
// evoi_script_settle() keeps or drops the note, by the change's status, which it returns.
evo_status evoi_script_note_set(evo_world *world, const evo_setting *settings, size_t count,
                                evo_error *error);
evo_status evoi_script_note_seed(evo_world *world, uint64_t seed, evo_error *error);
evo_status evoi_script_note_command(evo_world *world, const char *name,
                                    const evo_setting *arguments, size_t count, evo_error *error);
evo_status evoi_script_note_input(evo_world *world, const char *name, double value,
                                  evo_error *error);
evo_status evoi_script_note_spawn(evo_world *world, const char *group,
                                  const evo_genome *const *genomes, size_t count, evo_error *error);
evo_status evoi_script_note_kill(evo_world *world, const uint64_t *ids, size_t count,
                                 evo_error *error);
evo_status evoi_script_settle(evo_world *world, evo_status status);

// Appends the JSON member "params", in which numbers and flags are not quoted.
void evoi_write_params(const evoi_values *values, evo_buffer *output);

// Checks a scenario's schedule against the model, and gives it to the configuration.
void evoi_schedule_read(evo_node schedule, evo_config *config);

// Appends what is still due as a JSON array's items.
void evoi_schedule_write(const evoi_script *script, evo_buffer *output);

// Does what is due at the world's time, and checks a replay's hash if that is due. A world
// that is starting gives its `config`, so that what the user chose there is not undone at once.
evo_status evoi_script_play(evo_world *world, const evo_config *config, evo_error *error);

#endif
