#include "step/step.h"

#include <string.h>

evo_status evoi_lineage_reserve(evo_step *step, size_t count, evo_error *error)
{
    evoi_lineage *lineage = &step->lineage;
    if (count <= lineage->capacity)
        return EVO_OK;
    size_t capacity = count + count / 4;
    if (evoi_heap_resize(step->heap, &lineage->nodes, lineage->count, capacity,
                         sizeof *lineage->nodes, error)
        || evoi_heap_resize(step->heap, &lineage->traits, lineage->count, capacity,
                            step->lineage.options.trait_count * sizeof(double), error))
        return EVO_NO_MEMORY;
    lineage->capacity = capacity;
    return EVO_OK;
}

void evoi_lineage_describe(const evo_step *step, size_t row, evo_tree_node *node, double *traits)
{
    const evo_agents *agents = evoi_step_agents(step);
    *node = (evo_tree_node){
        agents->id[row],         agents->parent[row], agents->mate[row], agents->founder[row],
        agents->generation[row], agents->born[row],   EVO_ALIVE};
    const evoi_lineage_options *options = &step->lineage.options;
    for (size_t i = 0; i < options->trait_count; i++) {
        const evoi_column *column = &step->tables[0].columns[options->traits[i]];
        traits[i] = column->def.length ? evoi_column_number(column, row * column->def.length) : 0;
    }
}

// With a gene pool, the dead can still have children.
static bool has_pool(const evo_step *step)
{
    for (const evoi_table *table = step->tables; table < step->tables + step->table_count; table++)
        for (size_t i = 0; i < table->column_count; i++)
            if (table->columns[i].def.flags & EVO_ANCESTOR)
                return true;
    return false;
}

void evoi_lineage_record(evo_step *step, const size_t *rows, size_t count)
{
    evoi_lineage *lineage = &step->lineage;
    if (step->lineage.options.mode == EVOI_OFF || count == 0 || step->error.status
        || evoi_lineage_reserve(step, lineage->count + count, &step->error))
        return;
    bool all = has_pool(step);
    for (size_t i = 0; i < count; i++) {
        if (!all && evoi_step_agents(step)->children[rows[i]] == 0)
            continue;
        evo_tree_node *node = &lineage->nodes[lineage->count];
        evoi_lineage_describe(step, rows[i], node,
                              lineage->traits
                                  + lineage->count++ * step->lineage.options.trait_count);
        node->died = evoi_step_now(step);
    }
}

evo_status evoi_lineage_copy(evo_step *copy, const evo_step *step, evo_error *error)
{
    const evoi_lineage *from = &step->lineage;
    if (from->count == 0)
        return EVO_OK;
    if (evoi_lineage_reserve(copy, from->count, error))
        return EVO_NO_MEMORY;
    memcpy(copy->lineage.nodes, from->nodes, from->count * sizeof *from->nodes);
    memcpy(copy->lineage.traits, from->traits,
           from->count * step->lineage.options.trait_count * sizeof(double));
    copy->lineage.count = from->count;
    copy->lineage.kept = from->kept;
    return EVO_OK;
}

void evoi_lineage_free(evo_step *step)
{
    evoi_heap_give(step->heap, step->lineage.nodes);
    evoi_heap_give(step->heap, step->lineage.traits);
}
