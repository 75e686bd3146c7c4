// What the two pools have in common.
#include "arena.h"

// A pool's entries as candidates. NULL on failure.
size_t *evoi_arena_every_row(evo_step *step, size_t count)
{
    size_t *rows = evo_step_scratch(step, count, sizeof *rows);
    for (size_t row = 0; rows && row < count; row++)
        rows[row] = row;
    return rows;
}

// Entries from the lowest value up, and equal ones from the oldest. NULL on failure.
const size_t *evoi_arena_lowest_first(evo_step *step, const double *values, size_t count)
{
    double *opposites = evo_step_scratch(step, count, sizeof *opposites);
    for (size_t entry = 0; opposites && entry < count; entry++)
        opposites[entry] = -values[entry];
    return evo_step_rank(step, opposites, count);
}

void evoi_arena_note_donor(const world *w, const donors *donors, size_t entry, size_t row)
{
    donors->agent[entry] = w->bodies.id[row];
    donors->founder[entry] = w->bodies.founder[row];
    donors->generation[entry] = w->bodies.generation[row];
}

// Gives a newborn the pedigree of one entry, or of two. An entry that no agent brought is nobody's
// parent, so a child of such entries alone stays a founder.
void evoi_arena_descend(const world *w, size_t row, const donors *donors, size_t parent,
                        size_t mate)
{
    const evo_agents *bodies = &w->bodies;
    const size_t entries[] = {parent, mate};
    for (size_t i = 0; i < 2; i++) {
        size_t entry = entries[i];
        if (entry == EVO_NO_ROW || !donors->agent[entry])
            continue;
        if (bodies->parent[row]) {
            bodies->mate[row] = donors->agent[entry];
        } else {
            bodies->parent[row] = donors->agent[entry];
            bodies->founder[row] = donors->founder[entry];
        }
        if (donors->generation[entry] >= bodies->generation[row])
            bodies->generation[row] = donors->generation[entry] + 1;
    }
}
