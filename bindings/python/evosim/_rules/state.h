// What a translated world keeps in its state, besides all that rules.h does.
#ifndef EVOPY_STATE_H
#define EVOPY_STATE_H

#include <evosim/rules/portable.h>
#if EVO_ON_HOST
#include <evosim/model.h>
#endif

// The rules' own types come later, and formulas in declarations need their names.
struct agent;
struct evo_ctx;

// What the present attempt at a phase has printed, and its failure for the lowest id.
typedef struct evopy_log {
    bool lock, failed, lacks_memory;
    int check;
    uint64_t who;
    double number;
    int64_t (*records)[2]; // who printed, and one word of it
    size_t count, room;
} evopy_log;

// A list parameter, as rules read it.
#define EVOPY_NUMBERS(most) \
    struct {                \
        int64_t count;      \
        double items[most]; \
    }

#endif
