// A family tree in the ALife community's standard for phylogenies.
#include "base/buffer.h"
#include "base/error.h"
#include "observe/observe.h"

#include <inttypes.h>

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
