// The tree of species as Newick. A species outlives the split that gives it a child, so its line is
// a ladder with one rung for each child, and its own name stands at the end.
#include <evosim/species.h>

#include "base/text.h"
#include "run/world.h"

#include <math.h>
#include <stdlib.h>

// By id, so 0 is none. Item 0 itself has the species of founders for children.
typedef struct branch {
    size_t parent, youngest_child, older_sibling;
    double arose, end;
} branch;

static void link_branches(const evo_step *step, branch *branches)
{
    const evoi_column *columns = step->records.species.columns;
    for (size_t id = 1; id <= step->records.species.count; id++) {
        size_t parent = (size_t)evoi_column_number(&columns[EVOI_SPECIES_PARENT], id - 1);
        double died = evoi_column_number(&columns[EVOI_SPECIES_DIED], id - 1);
        branches[id] = (branch){parent, 0, branches[parent].youngest_child,
                                evoi_column_number(&columns[EVOI_SPECIES_AROSE], id - 1),
                                isnan(died) ? (double)step->counters.time : died};
        branches[parent].youngest_child = id;
    }
}

// Where the rung of species `id` begins, or with no such child, where `parent`'s whole line does.
// Founders' lines all begin with the first.
static double rung_start(const branch *branches, size_t id, size_t parent)
{
    return branches[id ? id : branches[parent].parent ? parent : 1].arose;
}

static void write_tip(const evo_step *step, const branch *branches, size_t id, evo_buffer *output)
{
    size_t youngest = branches[id].youngest_child;
    for (size_t child = youngest; child; child = branches[child].older_sibling)
        evoi_buffer_text(output, "(");
    evo_buffer_print(output, "%s:%.0f", evoi_species_name(step, (double)id),
                     branches[id].end - rung_start(branches, youngest, id));
}

evo_status evo_world_write_species_newick(const evo_world *world, evo_buffer *output,
                                          evo_error *error)
{
    evo_status status = output ? evoi_world_ready(world, false, error) : EVOI_NULL_ARGUMENT(error);
    if (status || !evoi_find_table(&world->step, EVO_SPECIES_TABLE, error))
        return status ? status : EVO_INVALID;
    const evo_step *step = &world->step;
    if (step->records.species.count == 0)
        return EVOI_FAIL(error, EVO_INVALID,
                         "this world has no species; none of its agents has had a genome");
    branch *branches = calloc(step->records.species.count + 1, sizeof *branches);
    if (!branches)
        return EVOI_NO_MEMORY(error);
    link_branches(step, branches);
    size_t id = branches[0].youngest_child;
    bool several = branches[id].older_sibling;
    evoi_buffer_text(output, several ? "(" : "");
    while (id) {
        write_tip(step, branches, id, output);
        size_t next = branches[id].youngest_child;
        for (; id && !next; id = branches[id].parent) {
            next = branches[id].older_sibling;
            if (branches[id].parent)
                evo_buffer_print(output, "):%.0f",
                                 branches[id].arose
                                     - rung_start(branches, next, branches[id].parent));
        }
        evoi_buffer_text(output, (id = next) ? "," : "");
    }
    evoi_buffer_text(output, several ? ");\n" : ";\n");
    free(branches);
    return evoi_buffer_status(output, error);
}
