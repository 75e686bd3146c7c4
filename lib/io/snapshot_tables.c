// Reads a snapshot's columns by name. One that the file lacks, because the model has gained it
// since, stays zero. One that the model lacks is refused unless it is migrated, so that nothing is
// silently lost.
#include <evosim/species.h>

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
            evo_networks_write(networks, row, weights);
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

// False if the column is to be read as it stands.
static bool migrate(evo_step *step, evoi_reader *reader, const evoi_table *table, size_t rows,
                    evo_node saved)
{
    const evoi_column *column = evoi_table_column(table, saved.key);
    evo_type type = (evo_type)evo_node_choice(evo_node_get(saved, "type"), evoi_type_names);
    size_t length = (size_t)evo_node_integer(evo_node_get(saved, "length"), 0, INT32_MAX);
    bool fits = column && evoi_column_is_state(&column->def) && column->def.type == type
                && column->def.length == length;
    if (rows == table->count && (fits || !evoi_type_is_number(type)))
        return false;
    evo_stored stored = {table->name, saved.key, type, rows * length, NULL};
    evoi_scratch mark = step->scratch;
    void *values = evoi_type_is_number(type) && !evo_step_failed(step)
                       ? evoi_step_take(step, stored.count, evoi_type_size(type))
                       : NULL;
    stored.values = values;
    if (!values || !evoi_reader_take(reader, values, stored.count * evoi_type_size(type))
        || !step->model->def.migrate(step, &stored))
        evoi_reader_fail(reader, "%s.%s is not as any version of the world has had it", table->name,
                         saved.key);
    evoi_scratch_rewind(&step->scratch, &mark);
    return true;
}

// `migrant` is the step of a model that converts this file's columns, or NULL.
static void take_table(evoi_reader *reader, evoi_table *table, evo_node saved, evo_step *migrant)
{
    bool resized = migrant && table->kind == EVO_GRID;
    size_t most = evoi_table_has_ids(table) || resized ? EVOI_MAX_ROWS : table->count;
    size_t rows = (size_t)evo_node_integer(evo_node_get(saved, "rows"),
                                           resized ? 0 : (int64_t)table->count, (int64_t)most);
    if (reader->error->status
        || evoi_table_add(table, resized ? 0 : rows - table->count, reader->error))
        return;
    table->next_id = (uint64_t)evo_node_integer(evo_node_get(saved, "next_id"), 1, EVOI_MAX_COUNT);
    for (evo_node column = evo_node_first(evo_node_get(saved, "columns")); evo_node_type_of(column);
         column = evo_node_next(column))
        if (!migrant || !migrate(migrant, reader, table, rows, column))
            take_column(reader, table, column);
}

void evoi_snapshot_read_tables(evo_step *step, evo_node tables, bool older, evoi_reader *reader)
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
        take_table(reader, &step->tables[index], saved,
                   older && step->model->def.migrate ? step : NULL);
    }
}

// Puts the file's name before what a check has found.
static void blame(evo_step *step, const evoi_reader *reader)
{
    if (step->error.status)
        evo_error_set(&step->error, step->error.status, "%s: %s", reader->name,
                      step->error.message);
}

static void take_fossils(evo_step *step, evo_node saved, evoi_reader *reader)
{
    evoi_table dropped = {0};
    evoi_table *fossils = step->records.fossils.columns ? &step->records.fossils : &dropped;
    if (fossils->columns || !evoi_fossils_lay_out(step, fossils, &step->error))
        take_table(reader, fossils, saved, NULL);
    if (!step->error.status) {
        evoi_fossils_verify(step, fossils);
        blame(step, reader);
    }
    evoi_table_free(&dropped);
}

static void take_species(evo_step *step, evo_node saved, evoi_reader *reader)
{
    evoi_table dropped = {0};
    evoi_table *species = step->records.species.columns ? &step->records.species : &dropped;
    size_t population = step->tables[0].count;
    uint32_t *labels =
        species->columns ? evoi_species_of(step) : evoi_step_take(step, population, sizeof *labels);
    if (species->columns || !evoi_species_lay_out(step, species, &step->error))
        take_table(reader, species, saved, NULL);
    if (evoi_reader_take(reader, labels, population * sizeof *labels)) {
        evoi_species_verify(step, species, labels);
        blame(step, reader);
    }
    evoi_table_free(&dropped);
    if (!step->error.status)
        evoi_species_count(step);
}

void evoi_snapshot_read_records(evo_step *step, evo_node records, evoi_reader *reader)
{
    if (!evo_node_type_of(records) || step->error.status)
        return;
    evo_node fossils = evo_node_get(records, EVO_FOSSIL_TABLE);
    evo_node species = evo_node_get(records, EVO_SPECIES_TABLE);
    if (evo_node_type_of(fossils))
        take_fossils(step, fossils, reader);
    if (evo_node_type_of(species))
        take_species(step, species, reader);
    if (step->records.species.count == 0)
        return;
    step->records.census =
        (uint64_t)evo_node_integer(evo_node_get(records, "census"), 0, EVOI_MAX_COUNT);
    step->records.next_agent =
        (uint64_t)evo_node_integer(evo_node_get(records, "next_agent"), 0, EVOI_MAX_COUNT);
}
