// A column's values as doubles, whatever their type, or as text.
#include "model/model.h"
#include "store/table.h"

#include <math.h>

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
