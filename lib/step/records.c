#include <evosim/fossils.h>
#include <evosim/species.h>

#include "step/step.h"

#include <math.h>
#include <string.h>

evo_status evoi_fossils_lay_out(const evo_step *step, evoi_table *fossils, evo_error *error)
{
    static const char *const other_names[] = {NULL, "fossil_step", "fossil_group", "fossil_living"};
    evo_column own[] = {
        {"id", EVO_U64, .help = "The agent that had this genome"},
        {"step", EVO_U64, .help = "When it was sampled"},
        {"group", EVO_STRING, .help = "Its group then"},
        {"living", EVO_U32, .help = "How many members that group had"},
    };
    const evoi_table *agents = &step->tables[0];
    for (size_t i = EVOI_FOSSIL_STEP; i < EVOI_FOSSIL_GENES; i++) {
        const evoi_column *namesake = evoi_table_column(agents, own[i].name);
        if (namesake && namesake->def.flags & EVO_HERITABLE)
            own[i].name = other_names[i];
    }
    evo_table def = {EVO_FOSSIL_TABLE, EVO_ROWS, .columns = EVO_ARRAY(own)};
    if (evoi_table_init(fossils, &def, step->heap, NULL, error))
        return EVO_NO_MEMORY;
    if (evoi_step_has_whole_genomes(step))
        return evoi_table_add_column(
            fossils,
            &(evo_column){"genome", EVO_GENOME, 0, EVO_HERITABLE, 1, .help = "What it passed on"},
            error);
    // In their own types, which take a sixth of the room of a genome of reals with its bounds.
    for (const evoi_column *gene = NULL; (gene = evoi_next_heritable(agents, gene));) {
        evo_column copy = gene->def;
        copy.flags &= EVO_HERITABLE | EVO_HIDDEN;
        if (evoi_table_add_column(fossils, &copy, error))
            return EVO_NO_MEMORY;
    }
    return EVO_OK;
}

evo_status evoi_species_lay_out(const evo_step *step, evoi_table *species, evo_error *error)
{
    static const evo_column columns[] = {
        {"id", EVO_U64, .help = "From 1, in the order in which they arose"},
        {"name", EVO_STRING, .help = "What it is called"},
        {"parent", EVO_U32, .help = "The species that it split from, or 0"},
        {"group", EVO_STRING, .help = "The group of its oldest member when it arose"},
        {"arose", EVO_U64, .help = "The step after which it was first seen"},
        {"died", EVO_F64, .help = "The first step after which it had no members"},
        {"members", EVO_U32, .help = "How many are alive"},
    };
    static const evo_table def = {EVO_SPECIES_TABLE, EVO_ROWS, .columns = EVO_ARRAY(columns)};
    return evoi_table_init(species, &def, step->heap, NULL, error);
}

evo_status evoi_records_lay_out(evo_step *step, evo_error *error)
{
    evoi_records *records = &step->records;
    if (records->options.of[EVOI_FOSSILS] > 0
        && evoi_fossils_lay_out(step, &records->fossils, error))
        return EVO_NO_MEMORY;
    if (records->options.of[EVOI_SPECIES_GAP] == 0)
        return EVO_OK;
    evo_column column = {evoi_table_column(step->tables, "species") ? "subspecies" : "species",
                         EVO_U32,
                         .flags = EVO_DERIVED | EVOI_SPECIES_COLUMN,
                         .length = 1,
                         .help = "Its cluster of genomes",
                         .labels_from = EVO_SPECIES_TABLE ".name"};
    evo_status status = evoi_species_lay_out(step, &records->species, error);
    return status ? status : evoi_table_add_column(step->tables, &column, error);
}

evo_status evoi_records_copy(evo_step *copy, const evo_step *step, evo_error *error)
{
    const evoi_records *records = &step->records;
    copy->records.census = records->census;
    copy->records.next_agent = records->next_agent;
    evo_status status = evoi_table_copy(&copy->records.fossils, &records->fossils, error);
    return status ? status : evoi_table_copy(&copy->records.species, &records->species, error);
}

uint32_t *evoi_species_of(const evo_step *step)
{
    const evoi_table *agents = &step->tables[0];
    return step->records.species.columns ? agents->columns[agents->column_count - 1].data : NULL;
}

const char *evoi_species_name(const evo_step *step, double id)
{
    const evoi_table *species = &step->records.species;
    if (!(id >= 0 && id <= (double)species->count) || id != floor(id))
        return NULL;
    return id > 0 ? evoi_column_text(&species->columns[EVOI_SPECIES_NAME], (size_t)id - 1) : "none";
}

uint32_t evo_step_species(const evo_step *step, size_t row)
{
    const uint32_t *species = evoi_species_of(step);
    return species && step->call == EVOI_OBSERVE && row < step->tables[0].count ? species[row] : 0;
}

void evoi_species_join(evo_step *step, size_t row, uint32_t id)
{
    const evoi_column *columns = step->records.species.columns;
    if (id == 0)
        return;
    evoi_species_of(step)[row] = id;
    ((uint32_t *)columns[EVOI_SPECIES_MEMBERS].data)[id - 1]++;
    ((double *)columns[EVOI_SPECIES_DIED].data)[id - 1] = NAN;
}

void evoi_species_inherit(evo_step *step)
{
    const evoi_table *agents = &step->tables[0];
    const uint32_t *species = evoi_species_of(step);
    const uint64_t *parents = evoi_step_agents(step)->parent;
    for (size_t row = evoi_table_first_from(agents, step->records.next_agent); row < agents->count;
         row++) {
        size_t parent = !species[row] && parents[row] ? evoi_table_find(agents, parents[row]) : row;
        if (parent < row)
            evoi_species_join(step, row, species[parent]);
    }
}

void evoi_species_leave(evo_step *step, const size_t *rows, size_t count)
{
    const evoi_column *columns = step->records.species.columns;
    const uint32_t *species = evoi_species_of(step);
    if (!species || count == 0)
        return;
    evoi_species_inherit(step);
    for (size_t i = 0; i < count; i++) {
        uint32_t id = species[rows[i]];
        if (id > 0 && --((uint32_t *)columns[EVOI_SPECIES_MEMBERS].data)[id - 1] == 0)
            ((double *)columns[EVOI_SPECIES_DIED].data)[id - 1] = (double)evoi_step_now(step);
    }
}

void evoi_species_count(evo_step *step)
{
    const evoi_table *table = &step->records.species;
    if (table->count == 0)
        return;
    memset(table->columns[EVOI_SPECIES_MEMBERS].data, 0, table->count * sizeof(uint32_t));
    const uint32_t *species = evoi_species_of(step);
    for (size_t row = 0; row < step->tables[0].count; row++)
        evoi_species_join(step, row, species[row]);
}
