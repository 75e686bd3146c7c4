// Tables of columns, and a column's values as doubles, as text or as a digest.
#include "store/table.h"

#include "base/mix.h"
#include "base/text.h"
#include "brain/brain.h"
#include "genetics/genome.h"
#include "model/model.h"

#include <math.h>
#include <string.h>

double evoi_column_number(const evoi_column *column, size_t index)
{
    const void *data = column->data;
    switch (column->def.type) {
    case EVO_U8:
        return ((const uint8_t *)data)[index];
    case EVO_U16:
        return ((const uint16_t *)data)[index];
    case EVO_I32:
        return ((const int32_t *)data)[index];
    case EVO_U32:
        return ((const uint32_t *)data)[index];
    case EVO_I64:
        return (double)((const int64_t *)data)[index];
    case EVO_U64:
        return (double)((const uint64_t *)data)[index];
    case EVO_F32:
        return ((const float *)data)[index];
    default:
        return ((const double *)data)[index];
    }
}

const evoi_column *evoi_table_coordinate(const evoi_table *table, const char *name)
{
    const evoi_column *column = evoi_table_column(table, name);
    return column && evoi_type_is_number(column->def.type) && column->def.length == 1 ? column
                                                                                      : NULL;
}

void evoi_column_set_number(evoi_column *column, size_t index, double value)
{
    void *data = column->data;
    switch (column->def.type) {
    case EVO_U8:
        ((uint8_t *)data)[index] = (uint8_t)round(value);
        break;
    case EVO_U16:
        ((uint16_t *)data)[index] = (uint16_t)round(value);
        break;
    case EVO_I32:
        ((int32_t *)data)[index] = (int32_t)round(value);
        break;
    case EVO_U32:
        ((uint32_t *)data)[index] = (uint32_t)round(value);
        break;
    case EVO_I64:
        ((int64_t *)data)[index] = (int64_t)round(value);
        break;
    case EVO_U64:
        ((uint64_t *)data)[index] = (uint64_t)round(value);
        break;
    case EVO_F32:
        ((float *)data)[index] = (float)value;
        break;
    default:
        ((double *)data)[index] = value;
    }
}

bool evoi_column_range(const evo_column *column, double *min, double *max)
{
    size_t labels = 0;
    while (column->labels && column->labels[labels])
        labels++;
    *min = labels ? 0 : column->min;
    *max = labels ? (double)labels - 1 : column->max;
    // A bound such as 0.05 is not a float, and the nearest one may lie outside it.
    if (column->type == EVO_F32 || column->type == EVO_NETWORKS) {
        *min = fmin(*min, (float)*min);
        *max = fmax(*max, (float)*max);
    }
    return labels > 0 || *min != 0 || *max != 0;
}

const char *evoi_column_text(const evoi_column *column, size_t row)
{
    const char *text = ((const char *const *)column->data)[row];
    return text ? text : "";
}

enum { WEIGHTS_AT_A_TIME = 512 };

static uint64_t hash_networks(uint64_t hash, const evo_networks *networks, size_t rows)
{
    float weights[WEIGHTS_AT_A_TIME];
    for (size_t row = 0; row < rows; row++) {
        size_t total = evoi_networks_has(networks, row) ? networks->weight_count : 0;
        hash = evoi_hash_word(hash, total);
        for (size_t first = 0; first < total; first += WEIGHTS_AT_A_TIME) {
            size_t count = total - first < WEIGHTS_AT_A_TIME ? total - first : WEIGHTS_AT_A_TIME;
            evoi_networks_read_part(networks, row, first, count, weights);
            hash = evoi_hash_floats(hash, weights, count);
        }
    }
    return hash;
}

static uint64_t hash_objects(uint64_t hash, const evoi_column *column, size_t rows)
{
    for (size_t row = 0; row < rows; row++) {
        const void *object = ((void *const *)column->data)[row];
        hash = !object                          ? evoi_hash_word(hash, 0)
               : column->def.type == EVO_STRING ? evoi_hash_text(hash, object)
                                                : evoi_genome_hash(hash, object);
    }
    return hash;
}

uint64_t evoi_hash_column(uint64_t hash, const evoi_column *column, size_t rows)
{
    switch (column->def.type) {
    case EVO_F32:
        return evoi_hash_floats(hash, column->data, rows * column->def.length);
    case EVO_F64:
        return evoi_hash_doubles(hash, column->data, rows * column->def.length);
    case EVO_STRING:
    case EVO_GENOME:
        return hash_objects(hash, column, rows);
    case EVO_NETWORKS:
        return hash_networks(hash, &column->networks, rows);
    default:
        return evoi_hash_bytes(hash, column->data, rows * column->row_size);
    }
}

uint64_t evoi_hash_tables(uint64_t hash, const evoi_table *tables, size_t count)
{
    for (const evoi_table *table = tables; table < tables + count; table++) {
        hash = evoi_hash_word(hash, table->next_id);
        for (size_t i = 0; i < table->column_count; i++)
            if (evoi_column_is_state(&table->columns[i].def))
                hash = evoi_hash_column(hash, &table->columns[i], table->count);
    }
    return hash;
}

bool evoi_table_has_ids(const evoi_table *table)
{
    return table->kind == EVO_AGENTS || table->kind == EVO_ROWS;
}

static void publish_count(const evoi_table *table)
{
    if (table->state && evoi_table_has_ids(table))
        memcpy(table->state + table->at, &table->count, sizeof table->count);
    else if (table->state && table->kind == EVO_GRID)
        memcpy(table->state + table->at, &table->grid, sizeof table->grid);
}

static void publish_column(const evoi_table *table, evoi_column *column)
{
    column->networks.slots = column->data;
    void *field = column->def.type == EVO_NETWORKS ? &column->networks : column->data;
    if (table->state && column->def.at != SIZE_MAX)
        memcpy(table->state + column->def.at, &field, sizeof field);
}

void evoi_column_set_length(evoi_column *column, size_t length)
{
    column->def.length = length;
    column->row_size = length * evoi_type_size(column->def.type);
}

void evoi_column_set_shape(evoi_column *column, const evo_dense *shape)
{
    evoi_networks_shape(&column->networks, shape);
    column->def.network = *shape;
    column->def.length = column->networks.weight_count;
}

static void init_column(evoi_table *table, evoi_column *column, const evo_column *def,
                        size_t length)
{
    column->def = *def;
    evoi_column_set_length(column,
                           def->type == EVO_NETWORKS ? 1 : length); // a network has one slot
    if (def->type == EVO_NETWORKS)
        evoi_column_set_shape(column, &def->network);
    table->has_networks |= def->type == EVO_NETWORKS;
    table->has_objects |= !evoi_type_is_number(def->type) && def->type != EVO_NETWORKS;
}

evo_status evoi_table_init(evoi_table *table, const evo_table *def, evoi_heap *heap, void *state,
                           evo_error *error)
{
    *table = (evoi_table){def->name, def->kind, heap, state, def->at, .next_id = 1};
    table->columns = evoi_heap_take(heap, def->columns.count, sizeof *table->columns, error);
    if (!table->columns)
        return EVO_NO_MEMORY;
    table->column_count = def->columns.count;
    table->count = table->capacity = def->kind == EVO_SINGLE;
    for (size_t i = 0; i < table->column_count; i++) {
        evoi_column *column = &table->columns[i];
        const evo_column *declared = (const evo_column *)def->columns.items + i;
        init_column(table, column, declared, declared->length ? declared->length : 1);
        if (def->kind == EVO_SINGLE)
            column->data = table->state + column->def.at;
        else
            publish_column(table, column);
    }
    return EVO_OK;
}

evo_status evoi_table_add_column(evoi_table *table, const evo_column *def, evo_error *error)
{
    size_t count = table->column_count;
    if (evoi_heap_resize(table->heap, &table->columns, count, count + 1, sizeof(evoi_column),
                         error))
        return EVO_NO_MEMORY;
    init_column(table, &table->columns[table->column_count++], def, def->length);
    table->columns[count].def.at = SIZE_MAX;
    for (size_t i = 0; i < count; i++)
        publish_column(table, &table->columns[i]);
    return EVO_OK;
}

// Gives up whatever one value of a column owns.
static void release(evoi_column *column, size_t row)
{
    if (column->def.type == EVO_STRING)
        evoi_object_give(((char **)column->data)[row]);
    else if (column->def.type == EVO_GENOME)
        evo_genome_destroy(((evo_genome **)column->data)[row]);
    else if (column->def.type == EVO_BRAIN)
        evo_brain_destroy(((evo_brain **)column->data)[row]);
    else
        evoi_networks_drop(&column->networks, row);
}

void evoi_table_free(evoi_table *table)
{
    for (size_t i = 0; i < table->column_count; i++) {
        evoi_column *column = &table->columns[i];
        for (size_t row = 0; !evoi_type_is_number(column->def.type) && row < table->count; row++)
            release(column, row);
        evoi_networks_free(&column->networks, table->heap);
        if (table->kind != EVO_SINGLE)
            evoi_heap_give(table->heap, column->data);
    }
    evoi_heap_give(table->heap, table->columns);
    *table = (evoi_table){0};
}

evoi_column *evoi_table_column(const evoi_table *table, const char *name)
{
    for (size_t i = 0; name && i < table->column_count; i++)
        if (strcmp(table->columns[i].def.name, name) == 0)
            return &table->columns[i];
    return NULL;
}

size_t evoi_table_find(const evoi_table *table, uint64_t id)
{
    if (!evoi_table_has_ids(table) || table->count == 0)
        return SIZE_MAX;
    const uint64_t *ids = table->columns[0].data;
    size_t row = 0;
    for (size_t span = table->count; span > 1; span -= span / 2)
        row += ids[row + span / 2] <= id ? span / 2 : 0;
    return ids[row] == id ? row : SIZE_MAX;
}

double evoi_table_row_bytes(const evoi_table *table)
{
    double bytes = 0;
    for (size_t i = 0; i < table->column_count; i++)
        bytes += (double)(table->columns[i].row_size
                          + table->columns[i].networks.weight_count * sizeof(float));
    return bytes;
}

static evo_status grow(evoi_table *table, size_t rows, evo_error *error)
{
    size_t capacity = table->capacity + table->capacity / 4 + 16;
    capacity = capacity < rows || table->kind == EVO_GRID ? rows : capacity;
    double bytes = evoi_table_row_bytes(table) * (double)(rows - table->capacity);
    if (evoi_heap_afford(table->heap, bytes, error))
        return EVO_NO_MEMORY;
    if (rows > EVOI_MAX_ROWS)
        return EVOI_FAIL(error, EVO_NO_MEMORY, "%zu %s are more than the limit of %zu", rows,
                         table->name, EVOI_MAX_ROWS);
    for (size_t i = 0; i < table->column_count; i++) {
        evoi_column *column = &table->columns[i];
        if (evoi_heap_resize(table->heap, &column->data, table->count, capacity, column->row_size,
                             error))
            return EVO_NO_MEMORY;
        publish_column(table, column);
    }
    table->capacity = capacity;
    return EVO_OK;
}

evo_status evoi_table_reserve(evoi_table *table, size_t rows, evo_error *error)
{
    evo_status status = rows > table->capacity ? grow(table, rows, error) : EVO_OK;
    for (size_t i = 0; table->has_networks && i < table->column_count && !status; i++)
        if (table->columns[i].def.type == EVO_NETWORKS)
            status = evoi_networks_reserve(&table->columns[i].networks, rows, table->heap, error);
    return status;
}

// Rows past the count are always zero, so a new one needs no clearing.
evo_status evoi_table_add(evoi_table *table, size_t count, evo_error *error)
{
    size_t first = table->count, end = count > SIZE_MAX - first ? SIZE_MAX : first + count;
    evo_status status = evoi_table_reserve(table, end, error);
    if (status)
        return status;
    for (size_t i = 0; table->has_networks && i < table->column_count; i++)
        for (size_t row = first; table->columns[i].def.type == EVO_NETWORKS && row < end; row++)
            evoi_networks_add(&table->columns[i].networks, row);
    for (size_t row = first; evoi_table_has_ids(table) && row < end; row++)
        ((uint64_t *)table->columns[0].data)[row] = table->next_id++;
    table->count = end;
    publish_count(table);
    return EVO_OK;
}

static inline void gather_sized(char *to, const char *from, const uint32_t *rows, size_t count,
                                size_t size)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        memmove(to + i * size, from + rows[i] * size, size);
}

void evoi_gather_rows(void *to, const void *from, const uint32_t *rows, size_t count, size_t size)
{
    enum { AHEAD = 16 };
    if (size == 1)
        gather_sized(to, from, rows, count, 1);
    else if (size == 2)
        gather_sized(to, from, rows, count, 2);
    else if (size == 4)
        gather_sized(to, from, rows, count, 4);
    else if (size == 8)
        gather_sized(to, from, rows, count, 8);
    else
        for (size_t i = 0; i < count; i++) {
            const char *soon = (const char *)from + rows[i + AHEAD < count ? i + AHEAD : i] * size;
            __builtin_prefetch(soon);
            __builtin_prefetch(soon + size - 1);
            gather_sized((char *)to + i * size, from, rows + i, 1, size);
        }
}

static void close_gaps(evoi_column *column, size_t total, const size_t *rows, size_t count)
{
    char *data = column->data;
    size_t size = column->row_size;
    for (size_t i = 0; i < count; i++) {
        size_t from = rows[i] + 1, end = i + 1 < count ? rows[i + 1] : total;
        if (from < end)
            memmove(data + (from - i - 1) * size, data + from * size, (end - from) * size);
    }
}

// Lists the rows that stay and follow a gap.
static void list_moving(const size_t *rows, size_t count, uint32_t *listed, size_t moving)
{
    for (size_t row = rows[0], gone = 0; row - gone < rows[0] + moving; row++) {
        listed[row - gone - rows[0]] = (uint32_t)row;
        gone += rows[gone < count ? gone : 0] == row;
    }
}

static void release_rows(evoi_column *column, const size_t *rows, size_t count)
{
    // Genomes lie all over the heap, so each is asked for some time before it is freed.
    enum { AHEAD = 12 };
    for (size_t i = 0; i < count; i++) {
        if (column->def.type == EVO_GENOME && i + AHEAD < count)
            __builtin_prefetch(((evo_genome **)column->data)[rows[i + AHEAD]]);
        release(column, rows[i]);
    }
}

typedef struct removal {
    const evoi_table *table;
    const size_t *rows;
    size_t count;
    const uint32_t *moving; // NULL if the gaps are few
} removal;

static void shorten_columns(void *context, size_t begin, size_t end)
{
    const removal *r = context;
    size_t total = r->table->count;
    for (evoi_column *column = r->table->columns + begin; begin++ < end; column++) {
        if (r->moving && column->row_size <= 8)
            evoi_gather_rows((char *)column->data + r->rows[0] * column->row_size, column->data,
                             r->moving, total - r->count - r->rows[0], column->row_size);
        else
            close_gaps(column, total, r->rows, r->count);
        memset((char *)column->data + (total - r->count) * column->row_size, 0,
               r->count * column->row_size);
    }
}

void evoi_table_remove(evoi_table *table, size_t *rows, size_t count, evoi_threads *threads)
{
    // A call of memmove for each gap costs about as much as moving this many rows one by one.
    enum { ROWS_PER_GAP = 12 };
    if (count == 0)
        return;
    for (size_t i = 0; i < table->column_count; i++)
        if (!evoi_type_is_number(table->columns[i].def.type))
            release_rows(&table->columns[i], rows, count);
    uint32_t *moving =
        count * ROWS_PER_GAP > table->count - rows[0] ? (uint32_t *)(rows + count) : NULL;
    if (moving)
        list_moving(rows, count, moving, table->count - count - rows[0]);
    removal removal = {table, rows, count, moving};
    evoi_threads_share(threads, table->column_count, (table->count - rows[0]) * table->column_count,
                       shorten_columns, &removal);
    table->count -= count;
    publish_count(table);
}

size_t evoi_table_first_from(const evoi_table *table, uint64_t id)
{
    const uint64_t *ids = table->columns[0].data;
    size_t row = table->count;
    while (row > 0 && ids[row - 1] >= id)
        row--;
    return row;
}

size_t evoi_table_first_new(const evoi_table *table)
{
    return evoi_table_has_ids(table) ? evoi_table_first_from(table, table->first_new_id) : 0;
}

static void clear_rows(evoi_column *column, size_t first, size_t end)
{
    for (size_t row = first; !evoi_type_is_number(column->def.type) && row < end; row++)
        release(column, row);
    memset((char *)column->data + first * column->row_size, 0, (end - first) * column->row_size);
}

void evoi_table_truncate(evoi_table *table, size_t rows)
{
    if (rows >= table->count)
        return;
    for (size_t i = 0; i < table->column_count; i++)
        clear_rows(&table->columns[i], rows, table->count);
    table->count = rows;
    publish_count(table);
}

// A column that cannot move stays as large as it was, which does no harm.
void evoi_table_shrink(evoi_table *table, size_t capacity)
{
    for (size_t i = 0; i < table->column_count; i++) {
        evoi_column *column = &table->columns[i];
        evoi_heap_resize(table->heap, &column->data, table->count, capacity, column->row_size,
                         NULL);
        publish_column(table, column);
        if (column->def.type == EVO_NETWORKS)
            evoi_networks_shrink(&column->networks, capacity, table->heap);
    }
    table->capacity = capacity;
}

static evo_status copy_objects(evoi_column *copy, const evoi_column *column, size_t rows,
                               evoi_heap *heap, evo_error *error)
{
    clear_rows(copy, 0, rows);
    void *const *objects = column->data, **copies = copy->data;
    for (size_t row = 0; row < rows; row++) {
        if (!objects[row])
            continue;
        copies[row] = column->def.type == EVO_GENOME
                          ? evoi_genome_copy(objects[row], heap, error)
                          : evoi_object_copy(heap, objects[row], strlen(objects[row]) + 1, error);
        if (!copies[row])
            return EVO_NO_MEMORY;
    }
    return EVO_OK;
}

evo_status evoi_table_copy(evoi_table *copy, const evoi_table *table, evo_error *error)
{
    evoi_table_truncate(copy, table->count);
    evo_status status = evoi_table_add(copy, table->count - copy->count, error);
    copy->next_id = table->next_id;
    for (size_t i = 0; i < table->column_count && table->count > 0 && !status; i++) {
        const evoi_column *column = &table->columns[i];
        if (!evoi_column_is_copied(&column->def))
            continue;
        if (evoi_type_is_number(column->def.type))
            memcpy(copy->columns[i].data, column->data, table->count * column->row_size);
        else if (column->def.type == EVO_NETWORKS)
            evoi_networks_copy(&copy->columns[i].networks, &column->networks, table->count);
        else
            status = copy_objects(&copy->columns[i], column, table->count, copy->heap, error);
    }
    return status;
}

static evo_status adopt(evoi_heap *heap, evo_type type, void **place, evo_error *error)
{
    if (!*place || evoi_object_heap(*place) == heap)
        return EVO_OK;
    void *copy = type == EVO_GENOME ? (void *)evoi_genome_copy(*place, heap, error)
                                    : (void *)evoi_brain_copy(*place, heap, error);
    if (!copy)
        return EVO_NO_MEMORY;
    if (type == EVO_GENOME)
        evo_genome_destroy(*place);
    else
        evo_brain_destroy(*place);
    *place = copy;
    return EVO_OK;
}

evo_status evoi_table_adopt(const evoi_table *table, size_t first, evo_error *error)
{
    evo_status status = EVO_OK;
    for (size_t i = 0; i < table->column_count; i++) {
        const evoi_column *column = &table->columns[i];
        if (column->def.type != EVO_GENOME && column->def.type != EVO_BRAIN)
            continue;
        for (size_t row = first; row < table->count && !status; row++)
            status = adopt(table->heap, column->def.type, (void **)column->data + row, error);
    }
    return status;
}
