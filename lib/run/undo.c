// Takes back a step or command that failed, so that the world keeps all that it had finished.
//
// New rows and counters can always be taken back. Anything else needs a copy of the state. That
// costs a good part of a step, so it is made only where a user's callback might fail.
#include "run/world.h"

bool evoi_undo_copies(const evo_world *world)
{
    if (world->options.rollback != EVOI_ROLLBACK_AUTO)
        return world->options.rollback == EVOI_ROLLBACK_ON;
    return world->step.model->def.rollback || world->step.controller_count > 0
           || (!world->step.natural && world->step.selector.custom);
}

void evoi_undo_free(evo_world *world)
{
    evoi_undo *undo = &world->undo;
    for (size_t i = 0; undo->tables && i < world->step.table_count; i++)
        if (undo->tables[i].heap)
            evoi_table_free(&undo->tables[i]);
    evoi_heap_give(world->step.heap, undo->tables);
    evoi_heap_give(world->step.heap, undo->state);
    undo->tables = undo->state = NULL;
    undo->copied = false;
}

static evo_status lay_out_copy(evo_world *world, evo_error *error)
{
    evoi_undo *undo = &world->undo;
    if (!(undo->state =
              evoi_heap_take(world->step.heap, 1, world->step.model->def.state_size, error))
        || !(undo->tables = evoi_heap_take(world->step.heap, world->step.table_count,
                                           sizeof *undo->tables, error)))
        return EVO_NO_MEMORY;
    for (size_t i = 0; i < world->step.table_count; i++) {
        evoi_table *table = &undo->tables[i];
        if (evoi_table_init(table, evo_model_table(world->step.model, i), world->step.heap,
                            undo->state, error))
            return EVO_NO_MEMORY;
        for (size_t j = 0; j < world->step.tables[i].column_count; j++) {
            const evo_column *column = &world->step.tables[i].columns[j].def;
            if (j == table->column_count && evoi_table_add_column(table, column, error))
                return EVO_NO_MEMORY;
            if (column->type == EVO_NETWORKS)
                evoi_column_set_shape(&table->columns[j], &column->network);
            else if (evoi_type_is_number(column->type))
                evoi_column_set_length(&table->columns[j],
                                       evoi_column_is_copied(column) ? column->length : 0);
        }
    }
    return EVO_OK;
}

evo_status evoi_undo_prepare(evo_world *world, evo_error *error)
{
    evoi_undo *undo = &world->undo;
    undo->counters = world->step.counters;
    undo->events = world->step.observer.count;
    undo->life_histories = world->step.observer.dead.count;
    undo->ancestors = world->step.lineage.count;
    undo->copied = evoi_undo_copies(world);
    evo_status status = undo->copied && !undo->tables ? lay_out_copy(world, error) : EVO_OK;
    for (size_t i = 0; undo->copied && i < world->step.table_count && !status; i++)
        status = evoi_table_copy(&undo->tables[i], &world->step.tables[i], error);
    if (status || !undo->copied)
        evoi_undo_free(world);
    return status;
}

void evoi_undo_apply(evo_world *world)
{
    const evoi_undo *undo = &world->undo;
    world->step.counters = undo->counters;
    world->step.observer.count = undo->events;
    world->step.observer.dead.count = undo->life_histories;
    world->step.lineage.count = undo->ancestors;
    evoi_scratch_free(&world->step.scratch);
    world->failed = false;
    for (size_t i = 0; i < world->step.table_count; i++) {
        evoi_table *table = &world->step.tables[i];
        if (evoi_table_has_ids(table)) {
            evoi_table_truncate(table, undo->copied ? 0 : evoi_table_first_new(table));
            table->next_id = table->first_new_id;
        }
        if (undo->copied && evoi_table_copy(table, &undo->tables[i], NULL))
            world->failed = true;
    }
    world->step.observer.next_birth = world->step.tables[0].next_id;
    if (world->failed)
        return;
    evoi_species_count(&world->step);
    evoi_world_rebuild(world, NULL);
}
