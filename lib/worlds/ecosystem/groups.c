// Counting and sorting organisms by group, on every thread. Each block of rows has its own tally,
// and blocks do not depend on the threads, so neither does any result.
#include "ecosystem.h"

enum { LEAST_BLOCK = 1024 };

typedef struct sorting {
    classify_fn *classify;
    const void *context;
    size_t groups, block;
    uint16_t *group_of;
    uint32_t *tallies; // by block, then by group
    size_t *rows;
} sorting;

// A block belongs to the range that it starts in.
static size_t first_block_from(size_t row, size_t block)
{
    return (row + block - 1) / block;
}

static size_t end_of_block(const world *w, size_t index, size_t block)
{
    return w->organisms.count / block > index ? (index + 1) * block : w->organisms.count;
}

// Large enough that the tallies take less room than the rows.
static size_t block_for(size_t groups)
{
    return LEAST_BLOCK + 4 * groups;
}

// Whole cache lines, so that threads do not fight over them.
static size_t padded(size_t groups)
{
    return (groups + 15) / 16 * 16;
}

static void count_blocks(evo_step *step, size_t begin, size_t end, void *context)
{
    const world *w = evo_step_state(step);
    const sorting s = *(const sorting *)context;
    for (size_t i = first_block_from(begin, s.block); i * s.block < end; i++) {
        size_t last = end_of_block(w, i, s.block);
        uint32_t *tally = s.tallies + i * padded(s.groups);
        s.classify(w, i * s.block, last, s.context, s.group_of);
        for (size_t row = i * s.block; row < last; row++)
            tally[s.group_of[row]]++;
    }
}

static void place_blocks(evo_step *step, size_t begin, size_t end, void *context)
{
    const world *w = evo_step_state(step);
    const sorting s = *(const sorting *)context;
    for (size_t i = first_block_from(begin, s.block); i * s.block < end; i++) {
        uint32_t *places = s.tallies + i * padded(s.groups);
        for (size_t row = i * s.block, last = end_of_block(w, i, s.block); row < last; row++)
            s.rows[places[s.group_of[row]]++] = row;
    }
}

// Turns each tally into the place of the first row that it counts. Returns the groups' starts.
static size_t *find_starts(evo_step *step, sorting *s)
{
    size_t count = ((const world *)evo_step_state(step))->organisms.count;
    size_t blocks = first_block_from(count, s->block);
    s->group_of = evo_step_scratch(step, count, sizeof *s->group_of);
    s->tallies = evo_step_scratch(step, blocks * padded(s->groups), sizeof *s->tallies);
    size_t *starts = evo_step_scratch(step, s->groups + 1, sizeof *starts);
    evo_step_parallel(step, count, count_blocks, s);
    for (size_t group = 0, place = 0; starts && group < s->groups; starts[++group] = place) {
        for (size_t i = 0; i < blocks; i++) {
            uint32_t *tally = &s->tallies[i * padded(s->groups) + group], members = *tally;
            *tally = (uint32_t)place;
            place += members;
        }
    }
    return starts;
}

// A roster without its rows. On failure `starts` is NULL.
roster evoi_ecosystem_count(evo_step *step, size_t groups, classify_fn *classify,
                            const void *context)
{
    sorting s = {classify, context, groups, .block = block_for(groups)};
    return (roster){.starts = find_starts(step, &s)};
}

// On failure `rows` is NULL.
roster evoi_ecosystem_roster(evo_step *step, size_t groups, classify_fn *classify,
                             const void *context)
{
    size_t count = ((const world *)evo_step_state(step))->organisms.count;
    sorting s = {classify, context, groups, .block = block_for(groups)};
    size_t *starts = find_starts(step, &s);
    s.rows = evo_step_scratch(step, count, sizeof *s.rows);
    evo_step_parallel(step, count, place_blocks, &s);
    return (roster){s.rows, starts};
}

typedef struct summing {
    const double *values;
    size_t block;
    double *sums; // by block, then by species
} summing;

static void sum_blocks(evo_step *step, size_t begin, size_t end, void *context)
{
    const world *w = evo_step_state(step);
    const summing s = *(const summing *)context;
    for (size_t i = first_block_from(begin, s.block); i * s.block < end; i++) {
        double *sums = s.sums + i * padded(w->species.count);
        for (size_t row = i * s.block, last = end_of_block(w, i, s.block); row < last; row++)
            sums[w->species_of[row]] += s.values[row];
    }
}

// Each species' sum of a column, or NULL on failure.
double *evoi_ecosystem_sums(evo_step *step, const double *values)
{
    const world *w = evo_step_state(step);
    size_t block = block_for(w->species.count), width = padded(w->species.count);
    size_t blocks = first_block_from(w->organisms.count, block);
    double *sums = evo_step_scratch(step, (blocks + 1) * width, sizeof *sums);
    evo_step_parallel(step, w->organisms.count, sum_blocks, &(summing){values, block, sums});
    for (size_t i = 1; sums && i < blocks; i++)
        for (size_t species = 0; species < w->species.count; species++)
            sums[species] += sums[i * width + species];
    return sums;
}
