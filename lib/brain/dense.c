#include "brain/kernel.h"

size_t evoi_dense_depth(const evo_dense *shape)
{
    size_t depth = 0;
    while (depth < EVO_DENSE_MAX_LAYERS && shape->units[depth] > 0)
        depth++;
    return depth;
}

size_t evo_dense_weight_count(const evo_dense *shape)
{
    if (!shape || (unsigned)shape->hidden > EVO_ACTIVATION_TANH
        || (unsigned)shape->output > EVO_ACTIVATION_TANH)
        return 0;
    size_t count = 0, depth = evoi_dense_depth(shape);
    for (size_t layer = 0; layer < depth; layer++) {
        if (shape->units[layer] > EVO_DENSE_MAX_UNITS)
            return 0;
        if (layer > 0)
            count += (size_t)(shape->units[layer - 1] + 1) * shape->units[layer];
    }
    return count;
}

enum { TILE = 4 };
typedef float tile_row __attribute__((vector_size(TILE * sizeof(float)), aligned(4), may_alias));

#ifdef __clang__
#define PICK(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
typedef int32_t tile_places __attribute__((vector_size(sizeof(tile_row))));
#define PICK(a, b, ...) __builtin_shuffle(a, b, (tile_places){__VA_ARGS__})
#endif

static inline void transpose_tile(const float *from, size_t rows, size_t columns, float *to)
{
    tile_row a = *(const tile_row *)from, b = *(const tile_row *)(from + columns);
    tile_row c = *(const tile_row *)(from + 2 * columns),
             d = *(const tile_row *)(from + 3 * columns);
    tile_row ab_left = PICK(a, b, 0, 4, 1, 5), ab_right = PICK(a, b, 2, 6, 3, 7);
    tile_row cd_left = PICK(c, d, 0, 4, 1, 5), cd_right = PICK(c, d, 2, 6, 3, 7);
    *(tile_row *)to = PICK(ab_left, cd_left, 0, 1, 4, 5);
    *(tile_row *)(to + rows) = PICK(ab_left, cd_left, 2, 3, 6, 7);
    *(tile_row *)(to + 2 * rows) = PICK(ab_right, cd_right, 0, 1, 4, 5);
    *(tile_row *)(to + 3 * rows) = PICK(ab_right, cd_right, 2, 3, 6, 7);
}

// The last tile of a row or column overlaps the one before it.
static void transpose(const float *from, size_t rows, size_t columns, float *to)
{
    if (rows < TILE || columns < TILE) {
        for (size_t i = 0; i < rows * columns; i++)
            to[i % columns * rows + i / columns] = from[i];
        return;
    }
    for (size_t top = 0; top < rows; top += TILE) {
        size_t row = top < rows - TILE ? top : rows - TILE;
        for (size_t left = 0; left < columns; left += TILE) {
            size_t column = left < columns - TILE ? left : columns - TILE;
            transpose_tile(from + row * columns + column, rows, columns, to + column * rows + row);
        }
    }
}

static void reorder(const evo_dense *shape, const float *from, bool listed, float *to)
{
    for (size_t layer = 1, depth = evoi_dense_depth(shape); layer < depth; layer++) {
        size_t units = shape->units[layer], terms = shape->units[layer - 1] + 1;
        transpose(from, listed ? units : terms, listed ? terms : units, to);
        from += units * terms;
        to += units * terms;
    }
}

void evoi_dense_store(const evo_dense *shape, const float *listed, float *stored)
{
    reorder(shape, listed, true, stored);
}

void evoi_dense_list(const evo_dense *shape, const float *stored, float *listed)
{
    reorder(shape, stored, false, listed);
}

size_t evoi_dense_stored_at(const evo_dense *shape, size_t index)
{
    for (size_t layer = 1, start = 0;; layer++) {
        size_t units = shape->units[layer], terms = shape->units[layer - 1] + 1;
        if (index - start < units * terms)
            return start + (index - start) % terms * units + (index - start) / terms;
        start += units * terms;
    }
}

evoi_kernel *evoi_kernel_for(evoi_simd simd)
{
    switch (simd) {
#if defined(__x86_64__)
    case EVOI_SSE2:
        return evoi_kernel_sse2;
    case EVOI_AVX2:
        return evoi_kernel_avx2;
#elif defined(__aarch64__)
    case EVOI_NEON:
        return evoi_kernel_neon;
#endif
    default:
        return evoi_kernel_scalar;
    }
}
