#include "brain/networks.h"

#include "base/system.h"

#include <string.h>

enum {
    PAGE_SIZE = 4 * EVOI_HUGE_PAGE - 64, // with the heap's header, a whole number of huge pages
    BLOCKS_PER_RANGE = 16,
    NO_ROW = INT32_MAX,
};

void evoi_networks_shape(evo_networks *networks, const evo_dense *shape)
{
    networks->shape = *shape;
    networks->weight_count = evo_dense_weight_count(shape);
    networks->input_count = shape->units[0];
    networks->output_count = shape->units[evoi_dense_depth(shape) - 1];
    size_t blocks = PAGE_SIZE / (networks->weight_count * EVOI_BLOCK * sizeof(float));
    networks->blocks_per_page = blocks ? blocks : 1;
}

static float *block_weights(const evo_networks *networks, size_t block)
{
    return networks->pages[block / networks->blocks_per_page]
           + block % networks->blocks_per_page * networks->weight_count * EVOI_BLOCK;
}

static float *slot_weights(const evo_networks *networks, size_t slot)
{
    return block_weights(networks, slot / EVOI_BLOCK) + slot % EVOI_BLOCK;
}

evo_status evoi_networks_reserve(evo_networks *networks, size_t rows, evoi_heap *heap,
                                 evo_error *error)
{
    if (rows <= networks->capacity)
        return EVO_OK;
    size_t slot_size = networks->weight_count * sizeof(float);
    size_t per_page = networks->blocks_per_page * EVOI_BLOCK, pages = (rows - 1) / per_page + 1;
    size_t roomy = (rows + rows / 4 + EVOI_BLOCK) / EVOI_BLOCK * EVOI_BLOCK;
    size_t capacity = roomy < per_page ? roomy : pages * per_page;
    size_t page_size = capacity < per_page ? capacity * slot_size : per_page * slot_size;
    page_size = capacity >= per_page && page_size < PAGE_SIZE ? PAGE_SIZE : page_size;

    if (evoi_heap_afford(heap, (double)(capacity - networks->capacity) * (double)slot_size, error)
        || evoi_heap_resize(heap, &networks->holes, networks->hole_count, capacity,
                            sizeof *networks->holes, error)
        || evoi_heap_resize(heap, &networks->written, networks->used, capacity,
                            sizeof *networks->written, error)
        || evoi_heap_resize(heap, &networks->pages, networks->page_count,
                            pages > networks->page_count ? pages : networks->page_count,
                            sizeof *networks->pages, error))
        return EVO_NO_MEMORY;
    for (size_t page = networks->capacity / per_page; page < pages; page++) {
        size_t kept = page == 0 ? networks->capacity * slot_size : 0;
        if (evoi_heap_resize(heap, &networks->pages[page], kept, page_size, 1, error))
            return EVO_NO_MEMORY;
        networks->page_count = page + 1;
        networks->capacity = page + 1 < pages ? (page + 1) * per_page : capacity;
    }
    return EVO_OK;
}

void evoi_networks_free(evo_networks *networks, evoi_heap *heap)
{
    for (size_t page = 0; page < networks->page_count; page++)
        evoi_heap_give(heap, networks->pages[page]);
    evoi_heap_give(heap, networks->pages);
    evoi_heap_give(heap, networks->holes);
    evoi_heap_give(heap, networks->written);
}

void evoi_networks_add(evo_networks *networks, size_t row)
{
    networks->slots[row] = networks->hole_count > 0 ? networks->holes[--networks->hole_count]
                                                    : (uint32_t)networks->used++;
}

void evoi_networks_drop(evo_networks *networks, size_t row)
{
    networks->written[networks->slots[row]] = false;
    networks->holes[networks->hole_count++] = networks->slots[row];
}

bool evoi_networks_has(const evo_networks *networks, size_t row)
{
    return networks->written[networks->slots[row]];
}

void evoi_networks_read_part(const evo_networks *networks, size_t row, size_t first, size_t count,
                             float *weights)
{
    if (!evoi_networks_has(networks, row)) {
        memset(weights, 0, count * sizeof *weights);
        return;
    }
    const float *stored = slot_weights(networks, networks->slots[row]);
    for (size_t i = 0; i < count; i++)
        weights[i] = stored[(first + i) * EVOI_BLOCK];
}

void evoi_networks_read(const evo_networks *networks, size_t row, float *weights)
{
    evoi_networks_read_part(networks, row, 0, networks->weight_count, weights);
}

void evoi_networks_write(evo_networks *networks, size_t row, const float *weights)
{
    size_t count = networks->weight_count;
    float *stored = slot_weights(networks, networks->slots[row]);
    for (size_t i = 0; i < count; i++)
        stored[i * EVOI_BLOCK] = weights[i];
    networks->written[networks->slots[row]] = true;
}

// Moves the networks in the last slots into the holes, so that no empty lane is evaluated.
static void pack(evo_networks *networks, size_t rows)
{
    for (size_t row = 0; row < rows; row++) {
        uint32_t from = networks->slots[row], to = from;
        if (from < rows)
            continue;
        while (to >= rows)
            to = networks->holes[--networks->hole_count];
        const float *source = slot_weights(networks, from);
        float *target = slot_weights(networks, to);
        for (size_t i = 0; networks->written[from] && i < networks->weight_count; i++)
            target[i * EVOI_BLOCK] = source[i * EVOI_BLOCK];
        networks->written[to] = networks->written[from];
        networks->written[from] = false;
        networks->slots[row] = to;
    }
    networks->used = rows;
    networks->hole_count = 0;
}

typedef struct pass {
    const evo_networks *networks;
    const evoi_thinking *thinking;
    uint32_t *rows;   // of each slot, with a block of NO_ROW after the last
    uint8_t *choices; // of each slot; by row, threads would fight over its cache lines
} pass;

static void think_blocks(void *context, size_t begin, size_t end)
{
    static const float no_inputs[EVO_DENSE_MAX_UNITS];
    const pass *pass = context;
    const evo_networks *networks = pass->networks;
    const evoi_thinking *thinking = pass->thinking;
    evoi_block block;
    for (size_t index = begin; index < end; index++) {
        const uint32_t *rows = pass->rows + index * EVOI_BLOCK;
        const bool *written = networks->written + index * EVOI_BLOCK;
        bool any = false;
        for (size_t lane = 0; lane < EVOI_BLOCK; lane++) {
            block.inputs[lane] =
                written[lane] ? thinking->inputs + rows[lane] * networks->input_count : no_inputs;
            any |= written[lane];
            if (rows[EVOI_BLOCK + lane] != NO_ROW)
                __builtin_prefetch(thinking->inputs
                                   + rows[EVOI_BLOCK + lane] * networks->input_count);
        }
        if (any) {
            block.weights = block_weights(networks, index);
            thinking->kernel(&networks->shape, &block);
        }
        for (size_t lane = 0; lane < EVOI_BLOCK; lane++) {
            pass->choices[index * EVOI_BLOCK + lane] = written[lane] ? block.choices[lane] : 0;
            if (!thinking->outputs || rows[lane] == NO_ROW)
                continue;
            float *outputs = thinking->outputs + rows[lane] * networks->output_count;
            for (size_t unit = 0; unit < networks->output_count; unit++)
                outputs[unit] = written[lane] ? block.outputs[unit][lane] : 0;
        }
    }
}

evo_status evoi_networks_think(evo_networks *networks, const evoi_thinking *thinking,
                               evo_error *error)
{
    size_t rows = networks->used - networks->hole_count;
    if (networks->hole_count > EVOI_BLOCK + networks->used / 32)
        pack(networks, rows);
    size_t blocks = (networks->used + EVOI_BLOCK - 1) / EVOI_BLOCK;
    size_t slots = (blocks + 1) * EVOI_BLOCK;
    pass pass = {networks, thinking, NULL, NULL};
    pass.rows = evoi_scratch_take(thinking->scratch, slots, sizeof *pass.rows, error);
    pass.choices = pass.rows ? evoi_scratch_take(thinking->scratch, slots, 1, error) : NULL;
    if (!pass.choices)
        return EVO_NO_MEMORY;

    const uint32_t *slot_of = networks->slots;
    for (size_t i = 0; i < networks->hole_count; i++)
        pass.rows[networks->holes[i]] = NO_ROW;
    for (size_t slot = networks->used; slot < slots; slot++)
        pass.rows[slot] = NO_ROW;
    for (size_t row = 0; row < rows; row++)
        pass.rows[slot_of[row]] = (uint32_t)row;

    evoi_threads_run(thinking->threads, blocks, BLOCKS_PER_RANGE, think_blocks, &pass);

    uint8_t *choices = thinking->choices;
    const uint8_t *by_slot = pass.choices;
    for (size_t row = 0; choices && row < rows; row++)
        choices[row] = by_slot[slot_of[row]];
    return EVO_OK;
}
