// Reads a snapshot's columns by name. One that the file lacks, because the model has gained it
// since, stays zero. One that the model lacks is refused, so that nothing is silently lost.
#include "base/error.h"
#include "genetics/genome.h"
#include "io/snapshot.h"

#include <stdlib.h>

static void take_networks(evoi_reader *reader, evo_networks *networks, size_t rows)
{
    float *weights = malloc(networks->weight_count * sizeof *weights);
    if (!weights)
        evo_error_set(reader->error, EVO_NO_MEMORY, "out of memory");
    uint8_t present;
    for (size_t row = 0;
         weights && row < rows && evoi_reader_take(reader, &present, sizeof present); row++)
        if (present && evoi_reader_take(reader, weights, networks->weight_count * sizeof *weights))
            evoi_networks_write(networks, row, weights);
    free(weights);
}

static void take_string(evoi_unpacker *from, char **string, evoi_heap *heap, evo_error *error)
{
    if (!evoi_unpack_whole(from, 1))
        return;
    size_t size = strnlen(from->next, from->left) + 1;
    if (!evoi_unpacker_has(from, size, 1))
        return;
    if ((*string = evoi_object_take(heap, size, error)))
        evoi_unpack(from, *string, size);
}

// Straight into the world's memory, so that its limit holds.
static void take_genome(evoi_unpacker *from, evo_genome **genome, evoi_heap *heap, evo_error *error)
{
    evo_genome *loose;
    if (!evoi_genome_decode(from, &loose, error) && loose)
        *genome = evoi_genome_copy(loose, heap, error);
    evo_genome_destroy(loose);
}

static void take_objects(evoi_reader *reader, evoi_column *column, const evoi_table *table)
{
    evo_buffer block = {0};
    evoi_reader_take_block(reader, table->heap->budget, &block);
    evoi_unpacker from = {block.data, block.size, false};
    evo_error problem = {0};
    for (size_t row = 0;
         row < table->count && !reader->error->status && !problem.status && !from.cut_off; row++) {
        if (column->def.type == EVO_GENOME)
            take_genome(&from, (evo_genome **)column->data + row, table->heap, &problem);
        else
            take_string(&from, (char **)column->data + row, table->heap, &problem);
    }
    if (problem.status == EVO_NO_MEMORY)
        *reader->error = problem;
    else if (problem.status || from.cut_off || from.left > 0)
        evoi_reader_fail(reader, "%s.%s: %s", table->name, column->def.name,
                         problem.status ? problem.message : "its size is wrong");
    evo_buffer_free(&block);
}

static void take_column(evoi_reader *reader, evoi_table *table, evo_node saved)
{
    evoi_column *column = evoi_table_column(table, saved.key);
    if (!column || !evoi_column_is_state(&column->def)) {
        evoi_reader_fail(reader, "this version of the world has no column %s.%s; upgrade it",
                         table->name, saved.key);
        return;
    }
    int type = evo_node_choice(evo_node_get(saved, "type"), evoi_type_names);
    int64_t length = evo_node_integer(evo_node_get(saved, "length"), 0, INT32_MAX);
    if (type != (int)column->def.type || (size_t)length != column->def.length)
        evoi_reader_fail(reader, "%s.%s holds %d of %s a row, but the world has %zu of %s",
                         table->name, saved.key, (int)length, evoi_type_names[type],
                         column->def.length, evoi_type_names[column->def.type]);
    if (reader->error->status)
        return;
    if (evoi_type_is_number(column->def.type))
        evoi_reader_take(reader, column->data, table->count * column->row_size);
    else if (column->def.type == EVO_NETWORKS)
        take_networks(reader, &column->networks, table->count);
    else
        take_objects(reader, column, table);
}

void evoi_snapshot_read_tables(evo_step *step, evo_node tables, evoi_reader *reader)
{
    for (evo_node saved = evo_node_first(tables); evo_node_type_of(saved);
         saved = evo_node_next(saved)) {
        size_t index =
            evoi_model_find(step->model, step->model->def.tables, "table", saved.key, NULL);
        if (index == SIZE_MAX) {
            evoi_reader_fail(reader, "this version of the world has no table %s; upgrade it",
                             saved.key);
            return;
        }
        evoi_table *table = &step->tables[index];
        size_t most = evoi_table_has_ids(table) ? EVOI_MAX_ROWS : table->count;
        size_t rows = (size_t)evo_node_integer(evo_node_get(saved, "rows"), (int64_t)table->count,
                                               (int64_t)most);
        if (reader->error->status || evoi_table_add(table, rows - table->count, reader->error))
            return;
        table->next_id =
            (uint64_t)evo_node_integer(evo_node_get(saved, "next_id"), 1, EVOI_MAX_COUNT);
        for (evo_node column = evo_node_first(evo_node_get(saved, "columns"));
             evo_node_type_of(column); column = evo_node_next(column))
            take_column(reader, table, column);
    }
}
