// Makes a family tree from the living and the record of the dead, and answers questions about it.
// Ids rise from parent to child, so one sweep down the nodes and one sweep up do all the work.
#include "base/sort.h"
#include "base/text.h"
#include "observe/observe.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_WORTH_PRUNING = 1024 };

// The index of `id` among the first `count` nodes, or SIZE_MAX.
static size_t index_among(const evo_tree *tree, size_t count, uint64_t id)
{
    size_t index = 0;
    for (size_t span = count; span > 1; span -= span / 2)
        index += tree->nodes[index + span / 2].id <= id ? span / 2 : 0;
    return count > 0 && tree->nodes[index].id == id ? index : SIZE_MAX;
}

// The index of a node, or SIZE_MAX.
static size_t index_of(const evo_tree *tree, uint64_t id)
{
    return index_among(tree, tree->count, id);
}

static evo_status gather(evo_tree *tree, const evo_step *step, evoi_scratch *scratch,
                         evo_error *error)
{
    const evoi_lineage *dead = &step->lineage;
    const evo_agents *living = evoi_step_agents(step);
    double *keys = evoi_scratch_take(scratch, dead->count, sizeof *keys, error);
    for (size_t i = 0; keys && i < dead->count; i++)
        keys[i] = -(double)dead->nodes[i].id;
    const size_t *order = keys ? evoi_rank(NULL, keys, dead->count, scratch, error) : NULL;
    size_t total = dead->count + living->count, traits = tree->trait_count;
    if (!order || !(tree->nodes = evoi_heap_take(tree->heap, total, sizeof *tree->nodes, error))
        || !(tree->traits = evoi_heap_take(tree->heap, total, traits * sizeof(double), error))
        || !(tree->parents = evoi_heap_take(tree->heap, total, sizeof *tree->parents, error))
        || !(tree->is_tip = evoi_heap_take(tree->heap, total, sizeof *tree->is_tip, error)))
        return EVO_NO_MEMORY;

    for (size_t next = 0, row = 0; tree->count < total; tree->count++) {
        size_t i = tree->count;
        if (next == dead->count
            || (row < living->count && living->id[row] < dead->nodes[order[next]].id)) {
            evoi_lineage_describe(step, row++, &tree->nodes[i], tree->traits + i * traits);
            tree->is_tip[i] = true;
        } else {
            memcpy(tree->traits + i * traits, dead->traits + order[next] * traits,
                   traits * sizeof(double));
            tree->nodes[i] = dead->nodes[order[next++]];
        }
    }
    return EVO_OK;
}

static void mark_pool_entries(evo_tree *tree, const evo_step *step)
{
    for (const evoi_table *table = step->tables; table < step->tables + step->table_count;
         table++) {
        for (const evoi_column *column = table->columns;
             column < table->columns + table->column_count; column++) {
            size_t count = column->def.flags & EVO_ANCESTOR ? table->count * column->def.length : 0;
            for (size_t i = 0; i < count; i++) {
                size_t index = index_of(tree, ((const uint64_t *)column->data)[i]);
                if (index != SIZE_MAX)
                    tree->is_tip[index] = true;
            }
        }
    }
}

// Counts, up to 2, each node's children that lead to a tip. A living child counts double: its table
// names its parent by id, so that parent has to stay.
static void count_lines(evo_tree *tree, bool full, uint8_t *lines)
{
    memset(lines, 0, tree->count);
    for (size_t i = tree->count; i-- > 0;) {
        evo_tree_node *node = &tree->nodes[i];
        if (!tree->is_tip[i] && lines[i] == 0)
            continue;
        size_t parent = tree->parents[i] = index_among(tree, i, node->parent);
        size_t mate =
            full && node->mate != node->parent ? index_among(tree, i, node->mate) : SIZE_MAX;
        if (parent != SIZE_MAX)
            lines[parent] = lines[parent] || node->died == EVO_ALIVE ? 2 : 1;
        if (mate != SIZE_MAX)
            lines[mate] = 2;
        else
            node->mate = 0;
    }
}

// `moved` maps each old index to the new one of that node, or of its nearest ancestor that stays.
static void drop_unneeded(evo_tree *tree, bool full, const uint8_t *lines, size_t *moved)
{
    size_t kept = 0, traits = tree->trait_count;
    for (size_t i = 0; i < tree->count; i++) {
        if (!tree->is_tip[i] && lines[i] == 0)
            continue;
        size_t parent = tree->parents[i] == SIZE_MAX ? SIZE_MAX : moved[tree->parents[i]];
        bool stays = full || tree->is_tip[i] || lines[i] > 1 || parent == SIZE_MAX;
        moved[i] = stays ? kept : parent;
        if (!stays)
            continue;
        tree->nodes[kept] = tree->nodes[i];
        tree->nodes[kept].parent = parent == SIZE_MAX ? 0 : tree->nodes[parent].id;
        tree->parents[kept] = parent;
        tree->is_tip[kept] = tree->is_tip[i];
        memmove(tree->traits + kept++ * traits, tree->traits + i * traits, traits * sizeof(double));
    }
    tree->count = kept;
}

// Fills a tree from `heap`. Clear it even after a failure.
static evo_status build(const evo_step *step, evoi_heap *heap, evo_tree *tree, evo_error *error)
{
    const evoi_lineage_options *options = &step->lineage.options;
    *tree = (evo_tree){heap, .time = step->counters.time, .trait_count = options->trait_count};
    for (size_t i = 0; i < options->trait_count; i++)
        evoi_format(tree->trait_names[i], sizeof tree->trait_names[i], "%s",
                    step->tables[0].columns[options->traits[i]].def.name);

    evoi_scratch scratch = {.heap = heap};
    size_t *moved = gather(tree, step, &scratch, error)
                        ? NULL
                        : evoi_scratch_take(&scratch, tree->count, sizeof *moved + 1, error);
    if (moved) {
        uint8_t *lines = (uint8_t *)(moved + tree->count);
        mark_pool_entries(tree, step);
        count_lines(tree, options->mode == EVOI_FULL, lines);
        drop_unneeded(tree, options->mode == EVOI_FULL, lines, moved);
    }
    evoi_scratch_free(&scratch);
    return moved ? EVO_OK : EVO_NO_MEMORY;
}

static void clear(evo_tree *tree)
{
    evoi_heap_give(tree->heap, tree->nodes);
    evoi_heap_give(tree->heap, tree->traits);
    evoi_heap_give(tree->heap, tree->parents);
    evoi_heap_give(tree->heap, tree->is_tip);
    evoi_scratch_free(&tree->label_memory);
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

evo_status evoi_lineage_prune(evo_step *step, evo_error *error)
{
    evoi_lineage *lineage = &step->lineage;
    if (lineage->count < 2 * lineage->kept + step->tables[0].count + LEAST_WORTH_PRUNING)
        return EVO_OK;
    evo_tree tree;
    evo_status status = build(step, step->heap, &tree, error);
    if (!status)
        keep_the_dead(lineage, &tree);
    clear(&tree);
    return status;
}

// A caller's tree may outlive its world, so it has a heap of its own.
typedef struct own_tree {
    evo_tree tree;
    evoi_heap heap;
} own_tree;

static evo_status copy_labels(const evo_step *step, evo_tree *tree, evo_error *error)
{
    tree->label_memory.heap = tree->heap;
    for (size_t i = 0; i < tree->trait_count; i++) {
        const evo_column *trait = &step->tables[0].columns[step->lineage.options.traits[i]].def;
        if (!(tree->labels[i] = evoi_step_copy_labels(step, trait, &tree->label_memory, error)))
            return EVO_NO_MEMORY;
    }
    return EVO_OK;
}

evo_status evoi_observe_tree(const evo_step *step, evo_tree **tree, evo_error *error)
{
    own_tree *made = calloc(1, sizeof *made);
    if (!made)
        return EVOI_NO_MEMORY(error);
    // It counts against what is left of the world's budget.
    made->heap.budget = step->heap->budget;
    made->heap.used = step->heap->used - step->heap->reserve.free;
    evo_status status = build(step, &made->heap, &made->tree, error);
    if (!status)
        status = copy_labels(step, &made->tree, error);
    if (status)
        evo_tree_destroy(&made->tree);
    else
        *tree = &made->tree;
    return status;
}

void evo_tree_destroy(evo_tree *tree)
{
    if (tree)
        clear(tree);
    free(tree);
}

const evo_tree_node *evo_tree_nodes(const evo_tree *tree, size_t *count)
{
    *count = tree->count;
    return tree->nodes;
}

const evo_tree_node *evo_tree_find(const evo_tree *tree, uint64_t id)
{
    size_t index = index_of(tree, id);
    return index == SIZE_MAX ? NULL : &tree->nodes[index];
}

double evo_tree_trait(const evo_tree *tree, uint64_t id, const char *trait)
{
    size_t index = index_of(tree, id);
    for (size_t i = 0; index != SIZE_MAX && trait && i < tree->trait_count; i++)
        if (strcmp(tree->trait_names[i], trait) == 0)
            return tree->traits[index * tree->trait_count + i];
    return NAN;
}

evo_status evo_tree_ancestors(const evo_tree *tree, uint64_t id, uint64_t *ancestors,
                              size_t capacity, size_t *count, evo_error *error)
{
    if (!tree || !count || (!ancestors && capacity > 0))
        return EVOI_NULL_ARGUMENT(error);
    *count = 0;
    size_t start = index_of(tree, id);
    if (start == SIZE_MAX)
        return EVOI_FAIL(error, EVO_INVALID, "the family tree does not hold id %" PRIu64, id);
    bool *reached = calloc(start + 1, sizeof *reached);
    if (!reached)
        return EVOI_NO_MEMORY(error);
    for (size_t i = start + 1; i-- > 0;) {
        if (i < start && !reached[i])
            continue;
        if (i < start && (*count)++ < capacity)
            ancestors[*count - 1] = tree->nodes[i].id;
        const size_t parents[] = {tree->parents[i], index_among(tree, i, tree->nodes[i].mate)};
        for (size_t p = 0; p < 2; p++)
            if (parents[p] != SIZE_MAX)
                reached[parents[p]] = true;
    }
    free(reached);
    return EVO_OK;
}

uint64_t evo_tree_common_ancestor(const evo_tree *tree, const uint64_t *ids, size_t count)
{
    size_t common = count > 0 ? index_of(tree, ids[0]) : SIZE_MAX;
    for (size_t i = 1; i < count && common != SIZE_MAX; i++) {
        size_t other = index_of(tree, ids[i]);
        while (other != common && other != SIZE_MAX && common != SIZE_MAX) {
            size_t *younger = other > common ? &other : &common;
            *younger = tree->parents[*younger];
        }
        common = other == common ? common : SIZE_MAX;
    }
    return common == SIZE_MAX ? 0 : tree->nodes[common].id;
}
