#include "base/error.h"
#include "base/text.h"
#include "run/world.h"

#include <string.h>

enum { LEAST_WORTH_PRUNING = 1024 };

const char *const evoi_lineage_modes[] = {"off", "collapsed", "full", NULL};

evo_status evoi_lineage_set_traits(evoi_lineage_options *options, const evo_model *model,
                                   const char *text, evo_error *error)
{
    evo_array columns = evo_model_table(model, 0)->columns;
    evoi_lineage_options chosen = {.mode = options->mode};
    evoi_value value;
    evo_status status = evoi_value_parse(
        &(evo_param){"lineage_traits", EVO_LIST, .max = EVOI_MAX_TRAITS}, text, &value, error);
    for (size_t i = 0; i < value.list.count && !status; i++) {
        const char *name = value.list.items[i];
        size_t index = evoi_model_find(model, columns, "column", name, error);
        const evo_column *column =
            index == SIZE_MAX ? NULL : (const evo_column *)columns.items + index;
        bool repeated = false;
        for (size_t j = 0; j < i; j++)
            repeated |= chosen.traits[j] == index;
        if (!column)
            status = EVO_INVALID;
        else if (!evoi_type_is_number(column->type) || column->length > 1
                 || column->flags & EVO_SCRATCH)
            status = EVOI_FAIL(error, EVO_INVALID, "lineage_traits: %s is not one number an agent",
                               name);
        else if (repeated || strcmp(name, "id") == 0 || strcmp(name, "generation") == 0)
            status = EVOI_FAIL(error, EVO_INVALID, "lineage_traits: the tree has %s already", name);
        chosen.traits[chosen.trait_count++] = (uint16_t)index;
    }
    if (!status)
        *options = chosen;
    evoi_value_free(&value);
    return status;
}

evo_status evoi_lineage_reserve(evo_world *world, size_t count, evo_error *error)
{
    evoi_lineage *lineage = &world->lineage;
    if (count <= lineage->capacity)
        return EVO_OK;
    size_t capacity = count + count / 4;
    if (evoi_heap_resize(world->heap, &lineage->nodes, lineage->count, capacity,
                         sizeof *lineage->nodes, error)
        || evoi_heap_resize(world->heap, &lineage->traits, lineage->count, capacity,
                            world->options.lineage.trait_count * sizeof(double), error))
        return EVO_NO_MEMORY;
    lineage->capacity = capacity;
    return EVO_OK;
}

void evoi_lineage_describe(const evo_world *world, size_t row, evo_tree_node *node, double *traits)
{
    const evo_agents *agents = evoi_world_agents(world);
    *node = (evo_tree_node){
        agents->id[row],         agents->parent[row], agents->mate[row], agents->founder[row],
        agents->generation[row], agents->born[row],   EVO_ALIVE};
    const evoi_lineage_options *options = &world->options.lineage;
    for (size_t i = 0; i < options->trait_count; i++) {
        const evoi_column *column = &world->tables[0].columns[options->traits[i]];
        traits[i] = column->def.length ? evoi_column_number(column, row * column->def.length) : 0;
    }
}

// With a gene pool, the dead can still have children.
static bool has_pool(const evo_world *world)
{
    for (const evoi_table *table = world->tables; table < world->tables + world->table_count;
         table++)
        for (size_t i = 0; i < table->column_count; i++)
            if (table->columns[i].def.flags & EVO_ANCESTOR)
                return true;
    return false;
}

void evoi_lineage_record(evo_step *step, const size_t *rows, size_t count)
{
    evo_world *world = step->world;
    evoi_lineage *lineage = &world->lineage;
    if (world->options.lineage.mode == EVOI_OFF || count == 0 || step->error.status
        || evoi_lineage_reserve(world, lineage->count + count, &step->error))
        return;
    bool all = has_pool(world);
    for (size_t i = 0; i < count; i++) {
        if (!all && evoi_world_agents(world)->children[rows[i]] == 0)
            continue;
        evo_tree_node *node = &lineage->nodes[lineage->count];
        evoi_lineage_describe(world, rows[i], node,
                              lineage->traits
                                  + lineage->count++ * world->options.lineage.trait_count);
        node->died = evoi_step_now(step);
    }
}

static void keep_the_dead(evoi_lineage *lineage, const evo_tree *tree)
{
    size_t traits = tree->trait_count;
    lineage->count = 0;
    for (size_t i = 0; i < tree->count; i++) {
        if (tree->nodes[i].died == EVO_ALIVE)
            continue;
        memcpy(lineage->traits + lineage->count * traits, tree->traits + i * traits,
               traits * sizeof(double));
        lineage->nodes[lineage->count++] = tree->nodes[i];
    }
    lineage->kept = lineage->count;
}

evo_status evoi_lineage_prune(evo_world *world, evo_error *error)
{
    evoi_lineage *lineage = &world->lineage;
    if (lineage->count < 2 * lineage->kept + evo_world_population(world) + LEAST_WORTH_PRUNING)
        return EVO_OK;
    evo_tree tree;
    evo_status status = evoi_tree_build(world, world->heap, &tree, error);
    if (!status)
        keep_the_dead(lineage, &tree);
    evoi_tree_clear(&tree);
    return status;
}

evo_status evoi_lineage_copy(evo_world *copy, const evo_world *world, evo_error *error)
{
    const evoi_lineage *from = &world->lineage;
    if (from->count == 0)
        return EVO_OK;
    if (evoi_lineage_reserve(copy, from->count, error))
        return EVO_NO_MEMORY;
    memcpy(copy->lineage.nodes, from->nodes, from->count * sizeof *from->nodes);
    memcpy(copy->lineage.traits, from->traits,
           from->count * world->options.lineage.trait_count * sizeof(double));
    copy->lineage.count = from->count;
    copy->lineage.kept = from->kept;
    return EVO_OK;
}

void evoi_lineage_free(evo_world *world)
{
    evoi_heap_give(world->heap, world->lineage.nodes);
    evoi_heap_give(world->heap, world->lineage.traits);
}
