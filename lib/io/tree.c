// A family tree as CSV, in the ALife community's standard for phylogenies, or as Newick.
#include "base/text.h"
#include "observe/observe.h"

#include <inttypes.h>
#include <stdlib.h>

static void write_ancestors(evo_buffer *output, uint64_t parent, uint64_t mate)
{
    if (parent && mate)
        evo_buffer_print(output, "\"[%" PRIu64 ",%" PRIu64 "]\"", parent, mate);
    else if (parent || mate)
        evo_buffer_print(output, "[%" PRIu64 "]", parent + mate);
    else
        evoi_buffer_text(output, "[none]");
}

evo_status evo_tree_write_csv(const evo_tree *tree, bool first_parents, evo_buffer *output,
                              evo_error *error)
{
    if (!tree || !output)
        return EVOI_NULL_ARGUMENT(error);
    bool renumber = first_parents && tree->count > 0 && tree->nodes[tree->count - 1].id > INT32_MAX;
    evoi_buffer_text(output, "id,ancestor_list,origin_time,destruction_time,generation");
    for (size_t t = 0; t < tree->trait_count; t++)
        evo_buffer_print(output, ",%s", tree->trait_names[t]);
    evoi_buffer_text(output, renumber ? ",agent\n" : "\n");

    for (size_t i = 0; i < tree->count; i++) {
        const evo_tree_node *node = &tree->nodes[i];
        evo_buffer_print(output, "%" PRIu64 ",", renumber ? i + 1 : node->id);
        write_ancestors(output, renumber ? tree->parents[i] + 1 : node->parent,
                        first_parents ? 0 : node->mate);
        evo_buffer_print(output, ",%" PRIu64 ",", node->born);
        if (node->died == EVO_ALIVE)
            evoi_buffer_text(output, "inf");
        else
            evo_buffer_print(output, "%" PRIu64, node->died);
        evo_buffer_print(output, ",%" PRIu64, node->generation);
        for (size_t t = 0; t < tree->trait_count; t++) {
            double value = tree->traits[i * tree->trait_count + t];
            const char *label = evoi_label_in(tree->labels[t], value);
            evoi_buffer_text(output, ",");
            if (label)
                evo_buffer_quote(output, label, EVO_SYNTAX_CSV);
            else
                evo_buffer_number(output, value);
        }
        if (renumber)
            evo_buffer_print(output, ",%" PRIu64, node->id);
        evoi_buffer_text(output, "\n");
    }
    return evoi_buffer_status(output, error);
}

// Newick. Chains of only children are written as one branch, because readers recurse; this writer
// does not.
#define NONE SIZE_MAX

// The tree as it is written. One more than the nodes: the last is a root above all founders.
typedef struct branch {
    size_t first_child, next_sibling, parent;
    uint64_t born;
} branch;

static void link_branches(const evo_tree *tree, branch *branches)
{
    size_t root = tree->count;
    for (size_t i = 0; i <= root; i++)
        branches[i] = (branch){NONE, NONE, NONE, i < root ? tree->nodes[i].born : UINT64_MAX};
    for (size_t i = root; i-- > 0;) {
        size_t only = branches[i].first_child;
        if (!tree->is_tip[i] && only == NONE)
            continue;
        size_t child = !tree->is_tip[i] && branches[only].next_sibling == NONE ? only : i;
        size_t parent = tree->parents[i] == NONE ? root : tree->parents[i];
        branches[child].parent = parent;
        branches[child].next_sibling = branches[parent].first_child;
        branches[parent].first_child = child;
        if (parent == root && branches[i].born < branches[root].born)
            branches[root].born = branches[i].born;
    }
}

static void write_length(evo_buffer *output, uint64_t from, uint64_t to)
{
    evo_buffer_print(output, ":%" PRIu64, to > from ? to - from : 0);
}

// What follows a node's children. A fork stands at its agent's birth, and a tip runs on to its
// death or to the present. A tip that has children is written as one more of them.
static void close_branch(const evo_tree *tree, const branch *branches, size_t i, evo_buffer *output)
{
    const evo_tree_node *node = &tree->nodes[i];
    uint64_t since = branches[branches[i].parent].born;
    uint64_t end = node->died == EVO_ALIVE ? tree->time : node->died;
    bool forks = branches[i].first_child != NONE;
    evo_buffer_print(output, "%sn%" PRIu64, !forks ? "" : tree->is_tip[i] ? "," : ")", node->id);
    if (forks && tree->is_tip[i]) {
        write_length(output, node->born, end);
        evoi_buffer_text(output, ")");
    }
    write_length(output, since, forks ? node->born : end);
}

evo_status evo_tree_write_newick(const evo_tree *tree, evo_buffer *output, evo_error *error)
{
    if (!tree || !output)
        return EVOI_NULL_ARGUMENT(error);
    branch *branches = calloc(tree->count + 1, sizeof *branches);
    if (!branches)
        return EVOI_NO_MEMORY(error);
    link_branches(tree, branches);
    size_t root = tree->count, i = branches[root].first_child;
    bool several = i != NONE && branches[i].next_sibling != NONE;
    // Newick has no way to write a tree with no node.
    evoi_buffer_text(output, several ? "(" : i == NONE ? "extinct:0" : "");
    while (i != NONE) {
        for (; branches[i].first_child != NONE; i = branches[i].first_child)
            evoi_buffer_text(output, "(");
        for (;; i = branches[i].parent) {
            close_branch(tree, branches, i, output);
            if (branches[i].next_sibling != NONE || branches[i].parent == root)
                break;
        }
        i = branches[i].next_sibling;
        evoi_buffer_text(output, i != NONE ? "," : "");
    }
    evoi_buffer_text(output, several ? ");\n" : ";\n");
    free(branches);
    return evoi_buffer_status(output, error);
}
