#include "space/grid.h"

// Throws darts, which costs nothing in proportion to the grid while most of them hit.
static size_t draw_by_trial(uint8_t *cells, size_t count, uint8_t value, size_t wanted,
                            evo_random *random, size_t *drawn)
{
    size_t found = 0;
    for (size_t tries = 0; found < wanted && tries < count; tries++) {
        size_t cell = (size_t)evo_random_below(random, count);
        if (cells[cell] == value) {
            cells[cell] = (uint8_t)~value;
            drawn[found++] = cell;
        }
    }
    for (size_t i = 0; i < found; i++)
        cells[drawn[i]] = value;
    return found;
}

// Keeps a uniform sample, in uniform order, of the cells seen so far.
static size_t draw_by_scan(const uint8_t *cells, size_t count, uint8_t value, size_t wanted,
                           evo_random *random, size_t *drawn)
{
    size_t seen = 0;
    for (size_t cell = 0; cell < count; cell++) {
        if (cells[cell] != value)
            continue;
        size_t place = (size_t)evo_random_below(random, seen + 1);
        if (place < seen && seen < wanted)
            drawn[seen] = drawn[place];
        if (place < wanted)
            drawn[place] = cell;
        seen++;
    }
    return seen < wanted ? seen : wanted;
}

size_t evoi_grid_draw(uint8_t *cells, size_t count, uint8_t value, size_t available, size_t wanted,
                      evo_random *random, size_t *drawn)
{
    if (wanted <= available / 4
        && draw_by_trial(cells, count, value, wanted, random, drawn) == wanted)
        return wanted;
    return draw_by_scan(cells, count, value, wanted, random, drawn);
}
