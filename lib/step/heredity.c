// An agent's heritable columns as one genome, and back. Columns of numbers and networks give the
// loci of a genome of reals, in the order of their declaration.
#include "base/text.h"
#include "genetics/genome.h"
#include "step/step.h"

evoi_column *evoi_next_heritable(const evoi_table *table, const evoi_column *column)
{
    for (size_t i = column ? (size_t)(column - table->columns) + 1 : 0; i < table->column_count;
         i++)
        if (table->columns[i].def.flags & EVO_HERITABLE)
            return &table->columns[i];
    return NULL;
}

static evoi_column *genome_column(const evoi_table *table)
{
    evoi_column *column = evoi_next_heritable(table, NULL);
    while (column && column->def.type != EVO_GENOME)
        column = evoi_next_heritable(table, column);
    return column;
}

bool evoi_step_has_whole_genomes(const evo_step *step)
{
    return step->model->def.genome || genome_column(step->tables);
}

bool evoi_has_genome(const evoi_table *table, size_t row)
{
    size_t loci = 0;
    bool complete = true;
    for (const evoi_column *column = NULL; (column = evoi_next_heritable(table, column));) {
        if (column->def.type == EVO_GENOME)
            return ((evo_genome **)column->data)[row];
        complete &= column->def.type != EVO_NETWORKS || evoi_networks_has(&column->networks, row);
        loci += column->def.length;
    }
    return complete && loci > 0;
}

static size_t count_loci(const evo_step *step)
{
    size_t count = 0;
    for (const evoi_column *column = NULL; (column = evoi_next_heritable(step->tables, column));)
        count += column->def.length;
    return count;
}

// Working memory for one genome. It is given back at once, since a million may follow.
typedef struct loci {
    size_t count;
    double *values;
    evo_bounds *bounds;
    float *weights;
} loci;

static bool take_loci(evo_step *step, loci *loci, evo_error *error)
{
    loci->count = count_loci(step);
    loci->values = evoi_object_take(
        step->heap, loci->count * (sizeof(double) + sizeof(evo_bounds) + sizeof(float)), error);
    if (!loci->values)
        return false;
    loci->bounds = (evo_bounds *)(loci->values + loci->count);
    loci->weights = (float *)(loci->bounds + loci->count);
    return true;
}

static evo_status read_loci(const evo_step *step, const evo_genome *genome, const loci *loci,
                            evo_error *error)
{
    static const char *const kinds[] = {"nothing", "bits", "reals", "graph loci"};
    size_t length = evo_genome_length(genome), before = 0;
    bool fits = length == loci->count;
    for (const evoi_column *column = NULL; (column = evoi_next_heritable(step->tables, column));
         before += column->def.length)
        fits |= column->def.flags & EVO_ADDED && length == before;
    if (evo_genome_kind_of(genome) != EVO_GENOME_REALS || !fits)
        return EVOI_FAIL(error, EVO_INVALID, "a genome has %zu %s, but one of %s has %zu reals",
                         evo_genome_length(genome), kinds[evo_genome_kind_of(genome)],
                         step->model->def.name, loci->count);
    for (size_t i = length; i < loci->count; i++)
        loci->values[i] = 0;
    evo_genome_loci(genome, loci->values, length);
    const double *value = loci->values;
    for (const evoi_column *column = NULL; (column = evoi_next_heritable(step->tables, column));) {
        double min, max;
        evoi_column_range(&column->def, &min, &max);
        for (size_t i = 0; i < column->def.length; i++, value++) {
            char texts[3][EVOI_NUMBER_MAX];
            if (*value < min || *value > max)
                return EVOI_FAIL(
                    error, EVO_INVALID, "a genome's locus %td, %s, is %s; expected %s to %s",
                    value - loci->values, column->def.name, evoi_format_double(texts[0], *value),
                    evoi_format_double(texts[1], min), evoi_format_double(texts[2], max));
        }
    }
    return EVO_OK;
}

evo_status evoi_step_check_genomes(evo_step *step, const evo_genome *const *genomes, size_t count,
                                   evo_error *error)
{
    for (size_t i = 0; i < count; i++)
        if (!genomes[i])
            return EVOI_FAIL(error, EVO_INVALID, "genome %zu is NULL", i);
    if (count == 0 || evoi_step_has_whole_genomes(step))
        return EVO_OK;
    loci loci;
    evo_status status = take_loci(step, &loci, error) ? EVO_OK : EVO_NO_MEMORY;
    for (size_t i = 0; i < count && !status; i++)
        status = read_loci(step, genomes[i], &loci, error);
    evoi_object_give(loci.values);
    return status;
}

const evo_genome *evo_step_founder_genome(const evo_step *step, size_t index)
{
    size_t count = evo_step_founder_genome_count(step);
    return count ? step->founders[index % count] : NULL;
}

size_t evo_step_founder_genome_count(const evo_step *step)
{
    atomic_store_explicit(&((evo_step *)step)->founders_used, true, memory_order_relaxed);
    return step->founder_count;
}

void evoi_step_require_founders_used(evo_step *step)
{
    if (step->founder_count > 0 && !step->founders_used)
        evo_step_fail(step, EVO_INVALID,
                      "the genomes can have no effect: %s gave them to no founder",
                      step->model->def.name);
}

void evoi_step_confine_genes(evo_step *step)
{
    size_t first = evoi_table_first_from(step->tables, step->tables->first_unconfined_id),
           end = step->tables[0].count;
    for (evoi_column *column = NULL;
         first < end && (column = evoi_next_heritable(step->tables, column));) {
        double min, max;
        if (!evoi_column_range(&column->def, &min, &max))
            continue;
        for (size_t row = first; column->def.type == EVO_NETWORKS && row < end; row++)
            evoi_networks_confine(&column->networks, row, (float)min, (float)max);
        size_t length = evoi_type_is_number(column->def.type) ? column->def.length : 0;
        for (size_t i = first * length; i < end * length; i++) {
            double value = evoi_column_number(column, i);
            if (value < min || value > max)
                evoi_column_set_number(column, i, value < min ? min : max);
        }
    }
}

static void write_loci(const evo_step *step, size_t row, const loci *loci)
{
    const double *value = loci->values;
    for (evoi_column *column = NULL; (column = evoi_next_heritable(step->tables, column));) {
        size_t length = column->def.length;
        for (size_t i = 0; i < length; i++, value++) {
            if (column->def.type == EVO_NETWORKS)
                loci->weights[i] = (float)*value;
            else
                evoi_column_set_number(column, row * length + i, *value);
        }
        if (column->def.type == EVO_NETWORKS)
            evo_networks_write(&column->networks, row, loci->weights);
    }
}

void evo_step_set_genome(evo_step *step, size_t row, const evo_genome *genome)
{
    if (row >= step->tables[0].count || !genome)
        evo_step_fail(step, EVO_CALLBACK, "%s called %s without an agent or a genome",
                      step->model->def.name, __func__);
    if (!evoi_step_may_change(step, __func__))
        return;
    evoi_column *column = genome_column(step->tables);
    loci loci;
    if (column) {
        evo_genome **place = (evo_genome **)column->data + row, *old = *place;
        *place = evoi_genome_copy(genome, step->heap, &step->error);
        evo_genome_destroy(old);
    } else if (take_loci(step, &loci, &step->error)) {
        if (!read_loci(step, genome, &loci, &step->error))
            write_loci(step, row, &loci);
        evoi_object_give(loci.values);
    }
}

evo_genome *evoi_gather_genome(evo_step *step, const evoi_table *table, size_t row)
{
    if (!evoi_has_genome(table, row))
        return NULL;
    const evoi_column *column = genome_column(table);
    if (column)
        return evoi_genome_copy(((evo_genome **)column->data)[row], NULL, &step->error);
    loci loci;
    if (!take_loci(step, &loci, &step->error))
        return NULL;

    size_t locus = 0;
    while ((column = evoi_next_heritable(table, column))) {
        size_t length = column->def.length;
        bool networks = column->def.type == EVO_NETWORKS;
        if (networks)
            evo_networks_read(&column->networks, row, loci.weights);
        evo_bounds bounds;
        evoi_column_range(&column->def, &bounds.low, &bounds.high);
        for (size_t i = 0; i < length; i++, locus++) {
            loci.values[locus] =
                networks ? loci.weights[i] : evoi_column_number(column, row * length + i);
            loci.bounds[locus] = bounds;
        }
    }
    evo_genome *genome;
    evo_genome_create_reals(loci.values, loci.count, loci.bounds, loci.count, &genome,
                            &step->error);
    evoi_object_give(loci.values);
    return genome;
}

evo_genome *evoi_step_genome(evo_step *step, size_t row)
{
    const evo_model_def *def = &step->model->def;
    evo_genome *made =
        def->genome ? def->genome(step, row) : evoi_gather_genome(step, step->tables, row);
    if (!made || !evoi_object_heap(made))
        return made;
    evo_genome *copy = evoi_genome_copy(made, NULL, evo_step_error(step));
    evo_genome_destroy(made);
    return copy;
}
