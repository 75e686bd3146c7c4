// A world that can go back in time. It keeps some clones and all that the user has changed. Since a
// run is the same to the bit, stepping on from a clone and repeating the changes is exact.
#ifndef TIMELINE_H
#define TIMELINE_H

#include "clock.h"

#include "words.h"

enum { MOST_KEYFRAMES = 64 };

typedef enum change_kind { SET, COMMAND, SPAWN, KILL } change_kind;

// `words` are strings, each with its zero: for SET a key and a value; for COMMAND a name, then keys
// and values; for SPAWN a group, if any. For KILL they are the bytes of the ids.
typedef struct change {
    change_kind kind;
    evo_buffer words;
    size_t count;       // to spawn
    evo_genome *genome; // for each of them, or NULL
    uint64_t time;
} change;

typedef struct keyframe {
    evo_world *world; // as a step left it, before any change
    size_t changes;   // how many came before
} keyframe;

typedef struct timeline {
    evo_world *world; // going back replaces it
    uint64_t start, end;
    evo_buffer log; // of `change`
    size_t done;    // how many of those `world` has had

    keyframe keyframes[MOST_KEYFRAMES + 1];
    size_t keyframe_count;
    size_t budget;   // bytes for all keyframes but the first
    double work;     // seconds of stepping since the last keyframe
    double interval; // and how many there should be between two
} timeline;

// Takes `world`, even on failure.
evo_status timeline_open(timeline *timeline, evo_world *world, size_t budget, evo_error *error);
void timeline_close(timeline *timeline);

// One step, and then the changes that were made there before.
evo_status timeline_step(timeline *timeline, evo_error *error);

// Goes as near to `time` as it can without stepping or passing it.
evo_status timeline_approach(timeline *timeline, uint64_t time, evo_error *error);

// Makes a change, which it takes even on failure. If that works, the former future is forgotten.
evo_status timeline_change(timeline *timeline, change change, evo_error *error);

#endif
