// Runs a table's networks. They are taken in the order of their slots, since memory gives up
// weights twice as fast in sequence as at random.
#include "brain/networks.h"

#include <string.h>

enum { SLOTS_PER_STRETCH = 512, ROWS_PER_RANGE = 64 };
#define USUAL 0x80000000u

typedef struct pass {
    const evo_networks *networks;
    const evoi_thinking *thinking;
    size_t stretch, stretches;
    uint32_t *rows;   // of each slot, plus 1 and perhaps USUAL; or 0 if it is not to be run
    uint8_t *choices; // of each slot; by row, threads would fight over its cache lines
} pass;

// The networks of a stretch that are to be run. The last is repeated, for the kernel to look ahead.
typedef struct queue {
    size_t count;
    uint32_t slots[SLOTS_PER_STRETCH + EVOI_BATCH + EVOI_AHEAD];
    uint32_t rows[SLOTS_PER_STRETCH + EVOI_BATCH + EVOI_AHEAD];
    const float *weights[SLOTS_PER_STRETCH + EVOI_BATCH + EVOI_AHEAD];
} queue;

typedef float four __attribute__((vector_size(16), aligned(4)));
typedef uint64_t two_pairs __attribute__((vector_size(16)));

// The last four overlap those before them, if need be.
static inline bool is_usual(const float *inputs, const float *low, const float *high, size_t count)
{
#define WITHIN(i)                                                  \
    ((*(const four *)(inputs + (i)) >= *(const four *)(low + (i))) \
     & (*(const four *)(inputs + (i)) <= *(const four *)(high + (i))))
    two_pairs within = (two_pairs)(WITHIN(0) & WITHIN(count - 4));
    for (size_t i = 4; i + 4 < count; i += 4)
        within &= (two_pairs)WITHIN(i);
    return (within[0] & within[1]) == UINT64_MAX;
}

static void note_rows(void *context, size_t begin, size_t end)
{
    const pass *pass = context;
    const uint32_t *slots = pass->networks->slots;
    const evoi_thinking thinking = *pass->thinking;
    uint32_t *restrict rows = pass->rows;
    size_t count = pass->networks->input_count;
    bool skips = thinking.low && count >= 4; // a smaller network is as soon run
    for (size_t row = begin; !skips && row < end; row++)
        rows[slots[row]] = (uint32_t)(row + 1) * !(thinking.resting && thinking.resting[row]);
    for (size_t row = begin; skips && row < end; row++)
        rows[slots[row]] =
            (uint32_t)(row + 1)
            | is_usual(thinking.inputs + row * count, thinking.low, thinking.high, count) * USUAL;
}

static void line_up(const pass *pass, size_t begin, size_t end, queue *queue)
{
    const evo_networks *networks = pass->networks;
    const uint32_t *rows = pass->rows;
    const uint8_t *known = networks->known;
    uint8_t *choices = pass->choices;
    size_t count = 0, weight_count = networks->weight_count;
    for (size_t slot = begin; slot < end; slot++)
        choices[slot] = (uint8_t)(((rows[slot] >= USUAL) & (known[slot] >= EVOI_ALWAYS))
                                  * (known[slot] - EVOI_ALWAYS));
    for (size_t slot = begin; slot < end;) {
        size_t page_end = (slot / networks->slots_per_page + 1) * networks->slots_per_page;
        const float *weights = evoi_networks_slot(networks, slot);
        for (size_t stop = end < page_end ? end : page_end; slot < stop; slot++) {
            queue->slots[count] = (uint32_t)slot;
            queue->weights[count] = weights;
            queue->rows[count] = (rows[slot] & ~USUAL) - 1;
            weights += weight_count;
            count += (known[slot] != EVOI_UNWRITTEN) & (rows[slot] != 0)
                     & ((rows[slot] < USUAL) | (known[slot] < EVOI_ALWAYS));
        }
    }
    for (size_t i = count; count > 0 && i < count + EVOI_BATCH + EVOI_AHEAD; i++) {
        queue->slots[i] = queue->slots[count - 1];
        queue->rows[i] = queue->rows[count - 1];
        queue->weights[i] = queue->weights[count - 1];
    }
    queue->count = count;
}

// Once for each network, while its first run has it in the cache.
static uint8_t learn_habit(const pass *pass, const float *weights)
{
    int habit = evoi_dense_habit(&pass->networks->shape, weights, pass->thinking->low,
                                 pass->thinking->high);
    return (uint8_t)(habit < 0 || habit > UINT8_MAX - EVOI_ALWAYS ? EVOI_IT_DEPENDS
                                                                  : EVOI_ALWAYS + habit);
}

static void run_queue(const pass *pass, const queue *queue)
{
    const evo_networks *networks = pass->networks;
    const float *inputs = pass->thinking->inputs;
    float *outputs = pass->thinking->outputs;
    size_t input_count = networks->input_count, output_count = networks->output_count;
    evoi_batch batch;
    for (size_t first = 0; first < queue->count; first += EVOI_BATCH) {
        const uint32_t *slots = queue->slots + first, *rows = queue->rows + first;
        batch.weights = queue->weights + first;
        for (size_t n = 0; n < EVOI_BATCH; n++) {
            __builtin_prefetch(inputs + rows[EVOI_AHEAD + n] * input_count);
            batch.inputs[n] = inputs + rows[n] * input_count;
        }
        pass->thinking->kernel(&networks->shape, &batch);
        for (size_t n = 0; n < EVOI_BATCH; n++)
            pass->choices[slots[n]] = batch.choices[n];
        for (size_t n = 0; pass->thinking->low && n < EVOI_BATCH; n++)
            if (networks->known[slots[n]] == EVOI_WRITTEN)
                networks->known[slots[n]] = learn_habit(pass, batch.weights[n]);
        for (size_t n = 0; outputs && n < EVOI_BATCH; n++)
            memcpy(outputs + rows[n] * output_count, batch.outputs[n],
                   output_count * sizeof *outputs);
    }
}

static void run_stretches(void *context, size_t begin, size_t end)
{
    const pass *pass = context;
    size_t used = pass->networks->used;
    queue queue = {0};
    for (size_t i = begin; i < end; i++) {
        size_t first = (pass->networks->backwards ? pass->stretches - 1 - i : i) * pass->stretch;
        line_up(pass, first, first + pass->stretch < used ? first + pass->stretch : used, &queue);
        run_queue(pass, &queue);
    }
}

static void hand_out(void *context, size_t begin, size_t end)
{
    const pass *pass = context;
    const evo_networks *networks = pass->networks;
    const uint32_t *slots = networks->slots;
    const uint8_t *by_slot = pass->choices;
    const bool *resting = pass->thinking->resting;
    uint8_t *choices = pass->thinking->choices;
    // The slot of a row that rests holds 0.
    for (size_t row = begin; choices && row < end; row++)
        choices[row] = (uint8_t)(by_slot[slots[row]] + choices[row] * (resting && resting[row]));
    float *outputs = pass->thinking->outputs;
    for (size_t row = begin; outputs && row < end; row++)
        if (!networks->known[slots[row]] && !(resting && resting[row]))
            memset(outputs + row * networks->output_count, 0,
                   networks->output_count * sizeof *outputs);
}

evo_status evoi_networks_think(evo_networks *networks, const evoi_thinking *thinking,
                               evo_error *error)
{
    if (networks->hole_count > networks->used / 2)
        evoi_networks_pack(networks);
    size_t slots = networks->used, rows = slots - networks->hole_count;
    // Large networks come in short stretches, so that even a few can be shared among threads.
    size_t stretch = SLOTS_PER_STRETCH >> (networks->weight_count > 1000 ? 4 : 0);
    pass pass = {networks, thinking, stretch, .stretches = slots / stretch + 1};
    pass.rows = evoi_scratch_take(thinking->scratch, slots, sizeof *pass.rows, error);
    pass.choices = pass.rows ? evoi_scratch_take(thinking->scratch, slots, 1, error) : NULL;
    if (!pass.choices)
        return EVO_NO_MEMORY;
    memset(pass.rows, 0, slots * sizeof *pass.rows);

    // Each pass starts where the last one ended, with what the cache still holds.
    networks->backwards = !networks->backwards;
    evoi_threads_run(thinking->threads, rows, ROWS_PER_RANGE, note_rows, &pass);
    evoi_threads_run(thinking->threads, pass.stretches, 1, run_stretches, &pass);
    evoi_threads_run(thinking->threads, rows, ROWS_PER_RANGE, hand_out, &pass);
    return EVO_OK;
}
