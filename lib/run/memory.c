// Sets memory aside for a world's steps.
#include "base/error.h"
#include "run/world.h"

#include <math.h>

// Room for a step's working memory, and for other tables to fill.
enum { ALLOWANCE = 8 << 20, ALLOWANCE_PER_AGENT = 1024 };

// The record of the dead grows to some five nodes an agent, and pruning makes a tree of them all.
enum { NODES_PER_AGENT = 24, EVENTS_PER_AGENT = 12 };

// Every date of the fossils, for four groups.
enum { FOSSIL_SAMPLES = 4 * 26 };

// A table keeps its room until it is this many times too large, so that one which swings does not
// keep moving.
enum { SPARSENESS = 4, LEAST_WORTH_SHRINKING = 256 };

double evoi_world_state_bytes(const evo_world *world)
{
    double bytes = 0;
    for (size_t i = 0; i < world->step.table_count; i++)
        bytes += (double)world->step.tables[i].count * evoi_table_row_bytes(&world->step.tables[i]);
    return bytes;
}

// Memory that runs out inside a step costs the run, and before one costs nothing. So a table gets
// ahead of time as many more rows as the last step needed, and some more.
evo_status evoi_world_fit(evo_world *world, evo_error *error)
{
    if (world->step.heap->reserve.regions)
        return EVO_OK;
    bool shrunk = false;
    evo_status status = EVO_OK;
    for (size_t i = 0; i < world->step.table_count && !status; i++) {
        evoi_table *table = &world->step.tables[i];
        size_t rise = table->step_peak - table->step_start, rows = table->count;
        if (evoi_table_has_ids(table) && table->step_peak > 0)
            rows += rise + rise / 2 + rows / 32 + 16;
        if (table->capacity > SPARSENESS * rows + LEAST_WORTH_SHRINKING) {
            evoi_table_shrink(table, rows + rows / 4 + 16);
            shrunk = true;
        }
        status = evoi_table_reserve(table, rows, error);
    }
    // Working memory grows with the population.
    const evoi_table *agents = &world->step.tables[0];
    if (!status && agents->step_peak > agents->step_start)
        status =
            evoi_heap_afford(world->step.heap, evoi_scratch_appetite(&world->step.scratch), error);
    if (!shrunk)
        return status;
    evoi_scratch_free(&world->step.scratch);
    evoi_undo_free(world);
    evo_status rebuilt = evoi_world_rebuild(world, status ? NULL : error);
    return status ? status : rebuilt;
}

static double observing_bytes(const evo_world *world)
{
    double bytes = 0;
    if (world->options.lineage.mode != EVOI_OFF)
        bytes +=
            NODES_PER_AGENT
            * (double)(sizeof(evo_tree_node) + world->options.lineage.trait_count * sizeof(double));
    if (world->step.observer.types)
        bytes += EVENTS_PER_AGENT * sizeof(evo_event);
    return bytes + 3 * evoi_table_row_bytes(&world->step.observer.dead);
}

// What the world holds now is the best guide to what it will. Twice as much lets a generation
// stand beside its parents, or a table move as it grows.
static double allowance(const evo_world *world, size_t agents)
{
    double held = (double)world->step.heap->object_bytes;
    for (size_t i = 1; i < world->step.table_count; i++)
        if (world->step.tables[i].kind == EVO_ROWS)
            held +=
                (double)world->step.tables[i].count * evoi_table_row_bytes(&world->step.tables[i]);
    double sample = fmin(world->options.records.of[EVOI_FOSSILS], (double)agents);
    double fossils = FOSSIL_SAMPLES * sample * evoi_table_row_bytes(&world->step.records.fossils);
    double population = (double)evo_world_population(world), growth = 1;
    if (world->step.tables[0].has_objects && population > 0 && (double)agents > population)
        growth = (double)agents / population;
    return ALLOWANCE + fossils + 2 * held * growth
           + (double)agents * (ALLOWANCE_PER_AGENT + observing_bytes(world));
}

evo_status evo_world_reserve(evo_world *world, size_t agents, size_t extra, evo_error *error)
{
    evo_status status = evoi_world_ready(world, true, error);
    if (status)
        return status;
    evoi_table *table = &world->step.tables[0];
    agents = agents > table->count ? agents : table->count;
    double spare = allowance(world, agents) + (double)extra;
    if (evoi_undo_copies(world))
        spare += 2 * (evoi_world_state_bytes(world) + (double)agents * evoi_table_row_bytes(table));
    double rows = agents > table->capacity ? (double)(agents - table->capacity) : 0;
    if ((status =
             evoi_heap_afford(world->step.heap, rows * evoi_table_row_bytes(table) + spare, error))
        || (status = evoi_table_reserve(table, agents, error))
        || (status = evoi_heap_reserve(world->step.heap, spare, error)))
        return status;
    evoi_threads_start(&world->step.threads);
    return EVO_OK;
}
