// Where a world keeps its fossils and species, and how species follow births and deaths. Each is a
// table, so it is copied, saved and read like any other. observe/ fills them.
#ifndef EVOI_RECORDS_H
#define EVOI_RECORDS_H

#include "model/config.h"
#include "store/table.h"

// The columns of the fossils. The heritable ones follow.
enum { EVOI_FOSSIL_ID, EVOI_FOSSIL_STEP, EVOI_FOSSIL_GROUP, EVOI_FOSSIL_LIVING, EVOI_FOSSIL_GENES };

// The columns of the species. A species' id is its row plus 1.
enum {
    EVOI_SPECIES_ID,
    EVOI_SPECIES_NAME,
    EVOI_SPECIES_PARENT,
    EVOI_SPECIES_GROUP,
    EVOI_SPECIES_AROSE,
    EVOI_SPECIES_DIED,
    EVOI_SPECIES_MEMBERS,
};

typedef struct evoi_records {
    evoi_record_options options;
    evoi_table fossils, species; // one that is off has no columns
    uint64_t census;             // the step of the latest
    uint64_t next_agent;         // those with lower ids have been given their species
} evoi_records;

// Each lays out an empty table. The agents must have no rows yet.
evo_status evoi_records_lay_out(evo_step *step, evo_error *error);
evo_status evoi_fossils_lay_out(const evo_step *step, evoi_table *fossils, evo_error *error);
evo_status evoi_species_lay_out(const evo_step *step, evoi_table *species, evo_error *error);

evo_status evoi_records_copy(evo_step *copy, const evo_step *step, evo_error *error);

// Each agent's species, which is their last column. NULL if there is none.
uint32_t *evoi_species_of(const evo_step *step);

// A species' name. 0 is "none", and any other value that is no id gives NULL.
const char *evoi_species_name(const evo_step *step, double id);

// Puts the agent in `row`, which has no species, into one.
void evoi_species_join(evo_step *step, size_t row, uint32_t id);

// evo_step_add_child() passes a species on. This does so for those whose model wrote their pedigree
// by hand, if the parent is still alive.
void evoi_species_inherit(evo_step *step);

// Before `rows` are removed from the agents' table.
void evoi_species_leave(evo_step *step, const size_t *rows, size_t count);

// Counts the members of each afresh.
void evoi_species_count(evo_step *step);

#endif
