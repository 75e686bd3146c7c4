// A graph compiled to a flat program, in one object, which is also that of its graph.
#ifndef EVOI_BRAIN_H
#define EVOI_BRAIN_H

#include <evosim/brain.h>

#include "genetics/genome.h"

// Works out one neuron, from the links that are `first` up to `end` in the graph.
typedef struct evoi_instruction {
    uint32_t neuron, first, end;
} evoi_instruction;

struct evo_brain {
    evoi_graph graph;          // its ids are indices, and its lists are the brain's
    evoi_instruction *program; // one for each neuron but the inputs, by layer and then by id
    float *signals;            // of each neuron, and then again for the evaluation before
    const char **names;        // of each input and output, or NULL for one; NULL if none has any
    bool recurrent;
};

// A clone in another heap, which may be NULL. On failure returns NULL with EVO_NO_MEMORY.
evo_brain *evoi_brain_copy(const evo_brain *brain, evoi_heap *heap, evo_error *error);

#endif
