// A table's worth of dense networks, each in a slot. Rows move whenever one is removed; slots stay,
// and the newborn reuse them.
#ifndef EVOI_NETWORKS_H
#define EVOI_NETWORKS_H

#include <evosim/step.h>

#include "base/heap.h"
#include "base/system.h"
#include "brain/kernel.h"

// What is known of a slot. EVOI_ALWAYS plus a choice is its habit: what it is sure to choose when
// its inputs are usual. Whatever changes the weights must make the slot EVOI_WRITTEN.
enum { EVOI_UNWRITTEN, EVOI_WRITTEN, EVOI_IT_DEPENDS, EVOI_ALWAYS };

// Start from zero, with the shape set by evoi_networks_shape().
struct evo_networks {
    evo_dense shape;
    size_t weight_count, input_count, output_count;
    uint32_t *slots; // of each row; the table owns it

    float **pages; // growing never copies more than the first
    size_t page_count, slots_per_page;
    size_t capacity, used; // in slots; those from `used` on are free
    uint32_t *holes;       // the free slots below `used`
    size_t hole_count;
    uint8_t *known; // of each slot
    bool backwards; // the way that the latest pass went
};
typedef struct evo_networks evo_networks;

void evoi_networks_shape(evo_networks *networks, const evo_dense *shape);
evo_status evoi_networks_reserve(evo_networks *networks, size_t rows, evoi_heap *heap,
                                 evo_error *error);
void evoi_networks_free(evo_networks *networks, evoi_heap *heap);

// Gives a new row a slot, for which there must be room; and takes it back.
void evoi_networks_add(evo_networks *networks, size_t row);
void evoi_networks_drop(evo_networks *networks, size_t row);

// Moves the networks in the last slots into the holes.
void evoi_networks_pack(evo_networks *networks);

// Puts the network of row `rows[i]` in slot `i`, for every row. `owners` has room for `used`.
void evoi_networks_arrange(evo_networks *networks, const uint32_t *rows, uint32_t *owners);

// Gives back the room that `rows` networks do not need.
void evoi_networks_shrink(evo_networks *networks, size_t rows, evoi_heap *heap);

void evoi_networks_copy(evo_networks *copy, const evo_networks *networks, size_t rows);

// Copies weights, or leaves them where they are, with each that lies outside a range at its end.
static inline void evoi_confine_weights(float *to, const float *from, size_t count, float min,
                                        float max)
{
    for (size_t i = 0; i < count; i++) {
        float raised = from[i] > min ? from[i] : min;
        to[i] = raised < max ? raised : max;
    }
}

// Moves each of a row's weights that lies outside a range to its nearer end.
void evoi_networks_confine(evo_networks *networks, size_t row, float min, float max);

static inline float *evoi_networks_slot(const evo_networks *networks, size_t slot)
{
    return networks->pages[slot / networks->slots_per_page]
           + slot % networks->slots_per_page * networks->weight_count;
}

// A row's slot, with all its lines asked for. A network that was not just run is seldom in the
// cache.
float *evoi_networks_fetch(const evo_networks *networks, size_t row);

bool evoi_networks_has(const evo_networks *networks, size_t row);

// Whether all of a row's weights, if it has any, lie from `min` to `max`.
bool evoi_networks_within(const evo_networks *networks, size_t row, double min, double max);

void evoi_networks_read_part(const evo_networks *networks, size_t row, size_t first, size_t count,
                             float *weights);

// See evo_step_think().
typedef struct evoi_thinking {
    const bool *resting;
    const float *inputs;
    float *outputs;
    uint8_t *choices;
    evoi_kernel *kernel;
    evoi_threads *threads;
    evoi_scratch *scratch;

    // For choices alone, and with none resting: the ranges of usual inputs, which must never
    // change. A network with a habit is not run while its inputs lie within them. May be NULL.
    const float *low, *high;
} evoi_thinking;

evo_status evoi_networks_think(evo_networks *networks, const evoi_thinking *thinking,
                               evo_error *error);

#endif
