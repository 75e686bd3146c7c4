#include "brain/networks.h"

#include "base/system.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    PAGE_SIZE = 4 * EVOI_HUGE_PAGE - 64, // with the heap's header, a whole number of huge pages
    CACHE_LINE = 64,
    SPARE = EVOI_OVERRUN * sizeof(float), // at the end of each page
};

void evoi_networks_shape(evo_networks *networks, const evo_dense *shape)
{
    networks->shape = *shape;
    networks->weight_count = evo_dense_weight_count(shape);
    networks->input_count = shape->units[0];
    networks->output_count = shape->units[evoi_dense_depth(shape) - 1];
    networks->slots_per_page = (PAGE_SIZE - SPARE) / (networks->weight_count * sizeof(float));
}

evo_status evoi_networks_reserve(evo_networks *networks, size_t rows, evoi_heap *heap,
                                 evo_error *error)
{
    if (rows <= networks->capacity)
        return EVO_OK;
    size_t slot_size = networks->weight_count * sizeof(float);
    size_t per_page = networks->slots_per_page, pages = (rows - 1) / per_page + 1;
    size_t roomy = rows + rows / 4 + 8;
    size_t capacity = roomy < per_page ? roomy : pages * per_page;
    size_t page_size = capacity < per_page ? capacity * slot_size + SPARE : PAGE_SIZE;

    if (evoi_heap_afford(heap, (double)(capacity - networks->capacity) * (double)slot_size, error)
        || evoi_heap_resize(heap, &networks->holes, networks->hole_count, capacity,
                            sizeof *networks->holes, error)
        || evoi_heap_resize(heap, &networks->known, networks->used, capacity,
                            sizeof *networks->known, error)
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
    evoi_heap_give(heap, networks->known);
}

void evoi_networks_add(evo_networks *networks, size_t row)
{
    networks->slots[row] = networks->hole_count > 0 ? networks->holes[--networks->hole_count]
                                                    : (uint32_t)networks->used++;
}

void evoi_networks_drop(evo_networks *networks, size_t row)
{
    networks->known[networks->slots[row]] = EVOI_UNWRITTEN;
    networks->holes[networks->hole_count++] = networks->slots[row];
}

bool evoi_networks_has(const evo_networks *networks, size_t row)
{
    return networks->known[networks->slots[row]];
}

bool evoi_networks_within(const evo_networks *networks, size_t row, double min, double max)
{
    const float *stored = evoi_networks_slot(networks, networks->slots[row]);
    // Rounded inward, so that floats can be compared.
    float low = (float)fmin(fmax(min, -FLT_MAX), FLT_MAX),
          high = (float)fmax(fmin(max, FLT_MAX), -FLT_MAX);
    low = low < min ? nextafterf(low, INFINITY) : low;
    high = high > max ? nextafterf(high, -INFINITY) : high;
    uint32_t within = 0;
    for (size_t i = 0; i < networks->weight_count; i++)
        within += (stored[i] >= low) & (stored[i] <= high);
    return within == networks->weight_count || !evoi_networks_has(networks, row);
}

float *evoi_networks_fetch(const evo_networks *networks, size_t row)
{
    float *stored = evoi_networks_slot(networks, networks->slots[row]);
    for (size_t at = 0; at < networks->weight_count * sizeof *stored; at += CACHE_LINE)
        __builtin_prefetch((const char *)stored + at);
    return stored;
}

void evoi_networks_read_part(const evo_networks *networks, size_t row, size_t first, size_t count,
                             float *weights)
{
    if (!evoi_networks_has(networks, row)) {
        memset(weights, 0, count * sizeof *weights);
    } else if (count == networks->weight_count) {
        evoi_dense_list(&networks->shape, evoi_networks_fetch(networks, row), weights);
    } else {
        const float *stored = evoi_networks_slot(networks, networks->slots[row]);
        for (size_t i = 0; i < count; i++)
            weights[i] = stored[evoi_dense_stored_at(&networks->shape, first + i)];
    }
}

void evo_networks_read(const evo_networks *networks, size_t row, float *weights)
{
    evoi_networks_read_part(networks, row, 0, networks->weight_count, weights);
}

void evo_networks_write(evo_networks *networks, size_t row, const float *weights)
{
    evoi_dense_store(&networks->shape, weights, evoi_networks_fetch(networks, row));
    networks->known[networks->slots[row]] = EVOI_WRITTEN;
}

void evoi_networks_pack(evo_networks *networks)
{
    size_t rows = networks->used - networks->hole_count;
    for (size_t row = 0; row < rows; row++) {
        uint32_t from = networks->slots[row], to = from;
        if (from < rows)
            continue;
        while (to >= rows)
            to = networks->holes[--networks->hole_count];
        if (networks->known[from])
            memcpy(evoi_networks_slot(networks, to), evoi_networks_slot(networks, from),
                   networks->weight_count * sizeof(float));
        networks->known[to] = networks->known[from];
        networks->known[from] = EVOI_UNWRITTEN;
        networks->slots[row] = to;
    }
    networks->used = rows;
    networks->hole_count = 0;
}

void evoi_networks_arrange(evo_networks *networks, const uint32_t *rows, uint32_t *owners)
{
    evoi_networks_pack(networks);
    uint32_t *slots = networks->slots;
    for (uint32_t row = 0; row < networks->used; row++)
        owners[slots[row]] = row;
    for (uint32_t to = 0; to < networks->used; to++) {
        if (to + 4 < networks->used)
            evoi_networks_fetch(networks, rows[to + 4]);
        uint32_t from = slots[rows[to]];
        float *wanted = evoi_networks_slot(networks, from),
              *held = evoi_networks_slot(networks, to);
        for (size_t i = 0; from != to && i < networks->weight_count; i++) {
            float weight = wanted[i];
            wanted[i] = held[i];
            held[i] = weight;
        }
        uint8_t known = networks->known[from];
        networks->known[from] = networks->known[to];
        networks->known[to] = known;
        slots[owners[from] = owners[to]] = from;
        slots[rows[to]] = to;
    }
}

void evoi_networks_shrink(evo_networks *networks, size_t rows, evoi_heap *heap)
{
    if (rows >= networks->capacity)
        return;
    evoi_networks_pack(networks);
    size_t slot_size = networks->weight_count * sizeof(float), per_page = networks->slots_per_page;
    while (networks->page_count > (rows - 1) / per_page + 1) {
        evoi_heap_give(heap, networks->pages[--networks->page_count]);
        networks->pages[networks->page_count] = NULL;
    }
    networks->capacity = rows < per_page ? rows : networks->page_count * per_page;
    if (rows < per_page)
        evoi_heap_resize(heap, networks->pages, networks->used * slot_size,
                         rows * slot_size + SPARE, 1, NULL);
    evoi_heap_resize(heap, &networks->holes, 0, networks->capacity, sizeof *networks->holes, NULL);
    evoi_heap_resize(heap, &networks->known, networks->used, networks->capacity,
                     sizeof *networks->known, NULL);
}

void evoi_networks_copy(evo_networks *copy, const evo_networks *networks, size_t rows)
{
    for (size_t row = 0; row < rows; row++)
        if ((copy->known[copy->slots[row]] = evoi_networks_has(networks, row)))
            memcpy(evoi_networks_slot(copy, copy->slots[row]),
                   evoi_networks_slot(networks, networks->slots[row]),
                   networks->weight_count * sizeof(float));
}

void evoi_networks_confine(evo_networks *networks, size_t row, float min, float max)
{
    if (evoi_networks_has(networks, row))
        networks->known[networks->slots[row]] = EVOI_WRITTEN;
    float *stored = evoi_networks_slot(networks, networks->slots[row]);
    evoi_confine_weights(stored, stored, networks->weight_count, min, max);
}
