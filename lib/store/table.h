// The storage of one table: an array a column, with rows in id order.
#ifndef EVOI_TABLE_H
#define EVOI_TABLE_H

#include <evosim/model.h>

#include "brain/networks.h"

#define EVOI_MAX_ROWS ((size_t)2000000000)

// The largest id or counter that a file may hold. Up to here a double holds each exactly.
#define EVOI_MAX_COUNT (INT64_C(1) << 53)

typedef struct evoi_column {
    evo_column def; // with its true length; for networks, the number of weights
    size_t row_size;
    void *data; // for networks, each row's slot
    evo_networks networks;
} evoi_column;

typedef struct evoi_table {
    const char *name;
    evo_table_kind kind;
    evoi_heap *heap;
    char *state; // the model's, which is told of every move; NULL for a table of the engine's own
    size_t at;
    evoi_column *columns; // `id` comes first, where rows have ids
    size_t column_count;
    bool has_networks, has_objects; // objects are genomes, brains and strings
    size_t count, capacity;
    size_t step_start, step_peak; // its rows when the latest step began, and the most in that step
    evo_grid grid;
    uint64_t next_id;
    uint64_t first_new_id;        // `next_id` when the latest call to the model began
    uint64_t first_unconfined_id; // the same, or later if the engine has bred the rows between
} evoi_table;

// Leaves `*table` safe to free after a failure.
evo_status evoi_table_init(evoi_table *table, const evo_table *def, evoi_heap *heap, void *state,
                           evo_error *error);
void evoi_table_free(evoi_table *table);

bool evoi_table_has_ids(const evoi_table *table);

// NULL if there is none.
evoi_column *evoi_table_column(const evoi_table *table, const char *name);

// The same, if it holds one number a row.
const evoi_column *evoi_table_coordinate(const evoi_table *table, const char *name);

// The row that has an id, or SIZE_MAX.
size_t evoi_table_find(const evoi_table *table, uint64_t id);

// Where the rows with this id or a later one begin, in a table that has ids. Quick if they are few.
size_t evoi_table_first_from(const evoi_table *table, uint64_t id);

// These three only before any row is reserved. An added column has exactly its `length`, and the
// model's state is not told where it lies.
evo_status evoi_table_add_column(evoi_table *table, const evo_column *def, evo_error *error);
void evoi_column_set_length(evoi_column *column, size_t length);
void evoi_column_set_shape(evoi_column *column, const evo_dense *shape);

evo_status evoi_table_reserve(evoi_table *table, size_t rows, evo_error *error);

// Appends zeroed rows, with new ids if the table has them.
evo_status evoi_table_add(evoi_table *table, size_t count, evo_error *error);

// Removes the first `count` of `rows`, which ascend. The array has room for every row of the table,
// and the rest of it is overwritten.
void evoi_table_remove(evoi_table *table, size_t *rows, size_t count, evoi_threads *threads);

// Item `i` of `to` becomes item `rows[i]` of `from`. They may be one array, if no item moves up.
void evoi_gather_rows(void *to, const void *from, const uint32_t *rows, size_t count, size_t size);

// The first row that the latest call to the model added, or 0 if rows have no ids.
size_t evoi_table_first_new(const evoi_table *table);

// Drops all rows but the first `rows`.
void evoi_table_truncate(evoi_table *table, size_t rows);

// Gives back the room beyond `capacity`, which is above the count.
void evoi_table_shrink(evoi_table *table, size_t capacity);

// What one more row takes, apart from its objects.
double evoi_table_row_bytes(const evoi_table *table);

// Gives another table of the same layout these rows, with their state columns.
evo_status evoi_table_copy(evoi_table *copy, const evoi_table *table, evo_error *error);

// Moves genomes and brains that a model made from nothing into the table's heap, from row `first`
// on.
evo_status evoi_table_adopt(const evoi_table *table, size_t first, evo_error *error);

// Each takes the digest so far and returns the next.
uint64_t evoi_hash_column(uint64_t hash, const evoi_column *column, size_t rows);
uint64_t evoi_hash_tables(uint64_t hash, const evoi_table *tables, size_t count);

// One value of a column of numbers. `index` counts values, not rows.
double evoi_column_number(const evoi_column *column, size_t index);

// One value of a column of strings, with "" for none.
const char *evoi_column_text(const evoi_column *column, size_t row);

// Rounds, for a column of integers. The value must be in the type's range.
void evoi_column_set_number(evoi_column *column, size_t index, double value);

// The declared range, or that of the labels. False if it has neither.
bool evoi_column_range(const evo_column *column, double *min, double *max);

#endif
