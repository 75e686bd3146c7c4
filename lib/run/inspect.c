// What a user asks of a world that its model may have to answer.
#include "base/error.h"
#include "brain/brain.h"
#include "observe/observe.h"
#include "render/renderer.h"
#include "run/world.h"

#include <inttypes.h>
#include <stdlib.h>

evo_status evo_world_statistics(evo_world *world, double *values, size_t capacity, evo_error *error)
{
    evo_status status = evoi_world_ready(world, false, error);
    if (status)
        return status;
    if (!values || capacity < world->step.model->statistic_count)
        return EVOI_FAIL(error, EVO_INVALID, "%s has %zu statistics, but there is room for %zu",
                         world->step.model->def.name, world->step.model->statistic_count,
                         values ? capacity : 0);
    evoi_observe_statistics(evoi_world_enter(world, EVOI_OBSERVE), values);
    return evoi_world_leave(world, error);
}

evo_status evo_world_summary(evo_world *world, const char *table, const char *column,
                             const char *by, evo_summary *summaries, size_t capacity,
                             size_t *groups, evo_error *error)
{
    if (groups)
        *groups = 0;
    evo_status status = column ? evoi_world_ready(world, false, error) : EVOI_NULL_ARGUMENT(error);
    if (status)
        return status;
    evo_step *step = evoi_world_enter(world, EVOI_OBSERVE);
    size_t count = evoi_observe_summary(step, table, column, by, summaries, capacity);
    if (groups)
        *groups = count;
    return evoi_world_leave(world, error);
}

evo_status evo_world_histogram(evo_world *world, const char *table, const char *column,
                               const char *by, double low, double high, size_t bins, size_t *counts,
                               size_t capacity, evo_error *error)
{
    evo_status status =
        column && counts ? evoi_world_ready(world, false, error) : EVOI_NULL_ARGUMENT(error);
    if (status)
        return status;
    evo_step *step = evoi_world_enter(world, EVOI_OBSERVE);
    evoi_observe_histogram(step, table, column, by, low, high, bins, counts, capacity);
    return evoi_world_leave(world, error);
}

static evo_status find_agent(evo_world *world, uint64_t id, size_t *row, evo_error *error)
{
    evo_status status = evoi_world_ready(world, false, error);
    if (status)
        return status;
    *row = evoi_find_agent(&world->step, id, error);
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

// The names last for this call. Any further inputs and outputs, such as a memory, have none.
static void lend_names(evo_step *step, evo_brain *brain)
{
    const evo_model *model = step->model;
    size_t inputs = brain->graph.inputs, count = inputs + brain->graph.outputs;
    bool has_names = model->sense_count + model->action_count > 0;
    brain->names = has_names ? evo_step_scratch(step, count, sizeof *brain->names) : NULL;
    for (size_t i = 0; brain->names && i < count; i++)
        brain->names[i] =
            i < inputs ? evo_model_sense(model, i) : evo_model_action(model, i - inputs);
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
    evo_brain *made = world->step.model->def.brain ? world->step.model->def.brain(step, row) : NULL;
    if (!made)
        evo_step_fail(step, EVO_INVALID, "agent %" PRIu64 " has no brain", id);
    else
        lend_names(step, made);
    if (!evo_step_failed(step))
        *brain = evoi_brain_copy(made, NULL, &step->error);
    evo_brain_destroy(made);
    return evoi_world_leave(world, error);
}

evo_status evo_world_group(evo_world *world, uint64_t id, const char **group, evo_error *error)
{
    if (!group)
        return EVOI_NULL_ARGUMENT(error);
    *group = NULL;
    size_t row;
    evo_status status = find_agent(world, id, &row, error);
    if (status || !world->step.model->def.group)
        return status;
    *group = world->step.model->def.group(evoi_world_enter(world, EVOI_OBSERVE), row);
    return evoi_world_leave(world, error);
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
    size_t copied = evoi_observe_genomes(step, column, value, copies, ids);
    if ((status = evoi_world_leave(world, error))) {
        evo_genomes_destroy(copies, copied);
        return status;
    }
    *genomes = copies;
    *count = copied;
    return EVO_OK;
}

size_t evo_world_samples(const evo_world *world, evo_sample *samples, size_t capacity)
{
    return evoi_observe_samples(&world->step, samples, capacity);
}

evo_status evo_world_fossils(evo_world *world, uint64_t step, const char *group,
                             evo_genome ***genomes, size_t *count, evo_error *error)
{
    if (!genomes || !count)
        return EVOI_NULL_ARGUMENT(error);
    *genomes = NULL;
    *count = 0;
    evo_status status = evoi_world_ready(world, false, error);
    if (status)
        return status;
    *genomes = evoi_observe_fossils(evoi_world_enter(world, EVOI_OBSERVE), step, group, count);
    if ((status = evoi_world_leave(world, error))) {
        evo_genomes_destroy(*genomes, *count);
        *genomes = NULL;
        *count = 0;
    }
    return status;
}

evo_status evo_world_tree(const evo_world *world, evo_tree **tree, evo_error *error)
{
    if (!tree)
        return EVOI_NULL_ARGUMENT(error);
    *tree = NULL;
    evo_status status = evoi_world_ready(world, false, error);
    if (!status && world->options.lineage.mode == EVOI_OFF)
        return EVOI_FAIL(
            error, EVO_INVALID,
            "this world keeps no family tree; set lineage to collapsed or full before it starts");
    return status ? status : evoi_observe_tree(&world->step, tree, error);
}

evo_status evo_world_draw(evo_world *world, evo_renderer *renderer, evo_error *error)
{
    evo_status status =
        renderer ? evoi_world_ready(world, false, error) : EVOI_NULL_ARGUMENT(error);
    if (status)
        return status;
    evoi_render(evoi_world_enter(world, EVOI_OBSERVE), renderer);
    return evoi_world_leave(world, error);
}
