// Copies of agents' genomes and brains, for a world's user.
#include <evosim/measure.h>

#include "base/error.h"
#include "base/text.h"
#include "brain/brain.h"
#include "run/world.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static evo_status find_agent(evo_world *world, uint64_t id, size_t *row, evo_error *error)
{
    evo_status status = evoi_world_ready(world, false, error);
    if (status)
        return status;
    *row = evoi_world_row(world, id, error);
    return *row == SIZE_MAX ? EVO_INVALID : EVO_OK;
}

evo_status evo_world_genome(evo_world *world, uint64_t id, evo_genome **genome, evo_error *error)
{
    if (!genome)
        return EVOI_NULL_ARGUMENT(error);
    *genome = NULL;
    size_t row;
    evo_status status = find_agent(world, id, &row, error);
    if (status)
        return status;
    evo_step *step = evoi_world_enter(world, EVOI_OBSERVE);
    evo_genome *made = evoi_step_genome(step, row);
    if (!made)
        evo_step_fail(step, EVO_INVALID, "agent %" PRIu64 " has no genome", id);
    if ((status = evoi_world_leave(world, error)))
        evo_genome_destroy(made);
    else
        *genome = made;
    return status;
}

evo_status evo_world_brain(evo_world *world, uint64_t id, evo_brain **brain, evo_error *error)
{
    if (!brain)
        return EVOI_NULL_ARGUMENT(error);
    *brain = NULL;
    size_t row;
    evo_status status = find_agent(world, id, &row, error);
    if (status)
        return status;
    evo_step *step = evoi_world_enter(world, EVOI_OBSERVE);
    evo_brain *made = world->model->def.brain ? world->model->def.brain(step, row) : NULL;
    if (!made)
        evo_step_fail(step, EVO_INVALID, "agent %" PRIu64 " has no brain", id);
    if (!(status = evoi_world_leave(world, error))
        && !(*brain = evoi_brain_copy(made, NULL, error)))
        status = EVO_NO_MEMORY;
    evo_brain_destroy(made);
    return status;
}

// The group of agents that a user has named.
typedef struct wanted {
    const evoi_column *column; // NULL for the model's own groups, or for all if `text` is too
    const char *text;
    double number;
} wanted;

// A label comes before a number, since a species may be called "2".
static double value_named(evo_step *step, const evo_column *column, const char *name)
{
    evoi_hint hint = {.wanted = name};
    const char *label;
    for (size_t i = 0; (label = evo_world_label(step->world, column, (double)i)); i++) {
        if (strcmp(label, name) == 0)
            return (double)i;
        evoi_hint_offer(&hint, label);
    }
    double number = 0;
    bool labelled = column->labels || column->labels_from;
    if (!evoi_parse_double(name, &number)
        || (labelled && !evo_world_label(step->world, column, number)))
        evo_step_fail(step, EVO_INVALID, "column \"%s\" has no value \"%s\"%s", column->name, name,
                      labelled ? evoi_hint_text(&hint) : "; expected a number");
    return number;
}

static wanted name_group(evo_step *step, const char *column, const char *value)
{
    if (column && step->world->model->def.group && strcmp(column, "group") == 0
        && !evoi_world_column(step->world, NULL, column, NULL))
        return (wanted){.text = value};
    wanted group = {column ? evoi_step_column(step, NULL, column, true) : NULL, value, 0};
    if (!group.column || group.column->def.type == EVO_STRING)
        return group;
    group.number = value_named(step, &group.column->def, value);
    // So that 0.1 finds the float that is written so.
    if (group.column->def.type == EVO_F32)
        group.number = (float)group.number;
    return group;
}

static bool belongs(evo_step *step, const wanted *group, size_t row)
{
    if (!group->text)
        return true;
    if (!group->column) {
        const char *name = step->world->model->def.group(step, row);
        return name && strcmp(name, group->text) == 0;
    }
    return group->column->def.type == EVO_STRING
               ? strcmp(evoi_column_text(group->column, row), group->text) == 0
               : evoi_column_number(group->column, row) == group->number;
}

static size_t copy_genomes(evo_step *step, const wanted *group, evo_genome **genomes, uint64_t *ids)
{
    evo_world *world = step->world;
    const evo_agents *agents = evoi_world_agents(world);
    size_t count = 0;
    for (size_t row = 0; row < agents->count && !evo_step_failed(step); row++) {
        evoi_scratch mark = world->scratch;
        genomes[count] = belongs(step, group, row) ? evoi_step_genome(step, row) : NULL;
        evoi_scratch_rewind(&world->scratch, &mark);
        if (genomes[count] && ids)
            ids[count] = agents->id[row];
        count += genomes[count] != NULL;
    }
    return count;
}

evo_status evo_world_genomes(evo_world *world, const char *column, const char *value,
                             evo_genome ***genomes, size_t *count, uint64_t *ids, evo_error *error)
{
    if (genomes)
        *genomes = NULL;
    if (count)
        *count = 0;
    if (!genomes || !count || !column != !value)
        return EVOI_NULL_ARGUMENT(error);
    evo_status status = evoi_world_ready(world, false, error);
    if (status)
        return status;
    evo_genome **copies = calloc(evo_world_population(world) + 1, sizeof *copies);
    if (!copies)
        return EVOI_NO_MEMORY(error);
    evo_step *step = evoi_world_enter(world, EVOI_OBSERVE);
    wanted group = name_group(step, column, value);
    size_t copied = copy_genomes(step, &group, copies, ids);
    if ((status = evoi_world_leave(world, error))) {
        evo_genomes_destroy(copies, copied);
        return status;
    }
    *genomes = copies;
    *count = copied;
    return EVO_OK;
}
