#include "base/hash.h"
#include "genetics/genome.h"
#include "model/model.h"
#include "store/table.h"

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
