// Putting things on the grid, and keeping the grid in step with the tables.
#include "critters.h"

#include <inttypes.h>

enum { LONGEST_STRAND = 40, STARTS_AT_A_TIME = 16 };

typedef struct place {
    int64_t x, y;
} place;

static const size_t *draw_empty_cells(evo_step *step, size_t wanted, evo_random *random,
                                      size_t *drawn)
{
    const world *w = evo_step_state(step);
    return evo_step_sample_cells(step, CELLS, w->contents, EMPTY, empty_cells(w), wanted, random,
                                 drawn);
}

// Sharing no row or column with the cell two back keeps a strand from running straight or doubling
// back. Returns false if it is stuck.
static bool grow_strand(const world *w, place two_back, place *tip, evo_random *random)
{
    place open[8];
    size_t count = 0;
    for (int64_t y = tip->y - 1; y <= tip->y + 1; y++)
        for (int64_t x = tip->x - 1; x <= tip->x + 1; x++)
            if (is_inside(w, x, y) && w->contents[cell_at(w, x, y)] == EMPTY && x != two_back.x
                && y != two_back.y)
                open[count++] = (place){x, y};
    if (count > 0)
        *tip = open[evo_random_below(random, count)];
    return count > 0;
}

static void lay_strand(world *w, size_t start, int64_t total, evo_random *random)
{
    int64_t length = 1 + (int64_t)evo_random_below(random, LONGEST_STRAND);
    int64_t last = clamp(w->walls + length, 0, total);
    place tip = {(int64_t)(start % w->cells.width), (int64_t)(start / w->cells.width)};
    for (place back = {-1, -1};;) {
        w->contents[cell_at(w, tip.x, tip.y)] = WALL;
        place laid = tip;
        if (++w->walls == last || !grow_strand(w, back, &tip, random))
            return;
        back = laid;
    }
}

// Starts are drawn many at a time, and those that a strand has since covered are passed over.
static void lay_walls(evo_step *step, int64_t count)
{
    world *w = evo_step_state(step);
    evo_random random = evo_step_random(step, DRAW_WALLS, 0);
    int64_t total = w->walls + count;
    for (size_t drawn = 1; w->walls < total && drawn > 0;) {
        size_t wanted = (size_t)(total - w->walls) / STARTS_AT_A_TIME + 1;
        bool crowded = empty_cells(w) < w->cells.width * w->cells.height / 8;
        const size_t *starts =
            draw_empty_cells(step, crowded ? empty_cells(w) : wanted, &random, &drawn);
        for (size_t i = 0; i < drawn && w->walls < total; i++)
            if (w->contents[starts[i]] == EMPTY)
                lay_strand(w, starts[i], total, &random);
    }
}

void evoi_critters_add_food(evo_step *step, size_t count, evo_random *random)
{
    world *w = evo_step_state(step);
    const size_t *cells = draw_empty_cells(step, count, random, &count);
    for (size_t i = 0; i < count; i++)
        w->contents[cells[i]] = FOOD;
    w->food += (int64_t)count;
}

static void found(evo_step *step, size_t row, size_t cell, bool has_genome)
{
    const world *w = evo_step_state(step);
    evo_random random = evo_step_random(step, DRAW_FOUNDER, w->critters.id[row]);
    w->x[row] = (int32_t)(cell % w->cells.width);
    w->y[row] = (int32_t)(cell / w->cells.width);
    w->energy[row] = (int32_t)w->rules.start_energy;
    w->heading[row] = (uint8_t)evo_random_below(&random, 4);
    w->contents[cell] = CRITTER;
    w->occupant[cell] = (uint32_t)row;
    if (has_genome)
        return;
    float weights[WEIGHTS];
    for (size_t i = 0; i < WEIGHTS; i++)
        weights[i] =
            (float)evo_random_uniform(&random, -w->rules.weight_limit, w->rules.weight_limit);
    evo_networks_write(w->brains, row, weights);
    w->green[row] = 75;
    w->blue[row] = 255;
}

void evoi_critters_spawn(evo_step *step, size_t count, const char *group)
{
    const world *w = evo_step_state(step);
    if (group)
        evo_step_fail(step, EVO_INVALID, "critters has no group \"%s\"; all are of one kind",
                      group);
    if (count > empty_cells(w))
        evo_step_fail(step, EVO_INVALID, "%zu founders do not fit in the %zu empty cells", count,
                      empty_cells(w));
    evo_random random = evo_step_random(step, DRAW_PLACES, 0);
    const size_t *cells = draw_empty_cells(step, count, &random, &count);
    size_t first = evo_step_add(step, CRITTERS, count);
    bool given = count > 0 && evo_step_founder_genome(step, 0);
    for (size_t i = 0; given && i < count && !evo_step_failed(step); i++)
        evo_step_set_genome(step, first + i, evo_step_founder_genome(step, i));
    for (size_t i = 0; i < count && !evo_step_failed(step); i++)
        found(step, first + i, cells[i], given);
}

void evoi_critters_stock(evo_step *step, int64_t walls, int64_t food, int64_t founders)
{
    const world *w = evo_step_state(step);
    if ((size_t)(walls + food + founders) > empty_cells(w))
        evo_step_fail(step, EVO_INVALID,
                      "founders (%" PRId64 "), start_food (%" PRId64 ") and start_walls (%" PRId64
                      ") do not fit in the %zu empty cells",
                      founders, food, walls, empty_cells(w));
    // First, so that a world too big for memory is refused before any work is done on it.
    if (!evo_step_reserve(step, CRITTERS, w->critters.count + (size_t)founders))
        return;
    lay_walls(step, walls);
    evo_random random = evo_step_random(step, DRAW_FOOD, 0);
    evoi_critters_add_food(step, (size_t)food, &random);
    evoi_critters_spawn(step, (size_t)founders, NULL);
}

void evoi_critters_add_mark(evo_step *step, int32_t x, int32_t y, int64_t steps)
{
    const world *w = evo_step_state(step);
    size_t mark = evo_step_add(step, MARKS, 1);
    if (mark == EVO_NO_ROW)
        return;
    w->mark_x[mark] = x;
    w->mark_y[mark] = y;
    w->mark_steps_left[mark] = (int32_t)steps;
}

static void note_rows(evo_step *step, size_t begin, size_t end, void *context)
{
    (void)context;
    const world *w = evo_step_state(step);
    for (size_t row = begin; row < end; row++)
        w->occupant[cell_of(w, row)] = (uint32_t)row;
}

void evoi_critters_seat(evo_step *step)
{
    const world *w = evo_step_state(step);
    evo_step_parallel(step, w->critters.count, note_rows, NULL);
}

// The table says where the critters are, since a user may have killed some.
void evoi_critters_rebuild(evo_step *step)
{
    world *w = evo_step_state(step);
    uint8_t *contents = w->contents;
    int64_t food = 0, walls = 0;
    for (size_t cell = 0, cells = w->cells.width * w->cells.height; cell < cells; cell++) {
        food += is_food(contents[cell]);
        walls += contents[cell] == WALL;
        contents[cell] = contents[cell] == CRITTER ? EMPTY : contents[cell];
    }
    w->food = food;
    w->walls = walls;
    for (size_t row = 0; row < w->critters.count; row++)
        contents[cell_of(w, row)] = CRITTER;
    evoi_critters_seat(step);
}

void evoi_critters_verify(evo_step *step)
{
    const world *w = evo_step_state(step);
    for (size_t row = 0; row < w->critters.count; row++) {
        if (!is_inside(w, w->x[row], w->y[row]) || w->contents[cell_of(w, row)] != CRITTER) {
            evo_step_fail(step, EVO_BAD_FILE, "critter %" PRIu64 " is not in its cell (%d, %d)",
                          w->critters.id[row], w->x[row], w->y[row]);
            return;
        }
        w->occupant[cell_of(w, row)] = (uint32_t)row;
    }
    for (size_t row = 0; row < w->critters.count; row++)
        if (w->occupant[cell_of(w, row)] != row)
            evo_step_fail(step, EVO_BAD_FILE, "two critters are in cell (%d, %d)", w->x[row],
                          w->y[row]);
    for (size_t i = 0; i < w->marks.count; i++)
        if (!is_inside(w, w->mark_x[i], w->mark_y[i]))
            evo_step_fail(step, EVO_BAD_FILE, "a mark is outside the grid, at (%d, %d)",
                          w->mark_x[i], w->mark_y[i]);
}
