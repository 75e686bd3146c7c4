#include "base/error.h"
#include "run/world.h"

#include <math.h>

static double mean_of(const evoi_column *column, size_t rows)
{
    double sum = 0;
    for (size_t row = 0; row < rows; row++)
        sum += evoi_column_number(column, row);
    return rows ? sum / (double)rows : NAN;
}

static double deviation_of(const evoi_column *column, size_t rows)
{
    double mean = mean_of(column, rows), squares = 0;
    for (size_t row = 0; row < rows; row++) {
        double gap = evoi_column_number(column, row) - mean;
        squares += gap * gap;
    }
    return rows ? sqrt(squares / (double)rows) : NAN;
}

static void summarise(const evo_world *world, double *values)
{
    const evoi_counters *counters = &world->counters;
    const uint64_t counts[] = {
        counters->time,
        evo_world_population(world),
        counters->births - counters->births_before,
        evoi_world_deaths(world) - counters->deaths_before,
        counters->births,
        evoi_world_deaths(world),
    };
    size_t next = 0;
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
        values[next++] = (double)counts[i];
    for (size_t cause = 0; cause < world->model->cause_count; cause++)
        values[next++] = (double)counters->deaths[cause];
    for (; next < world->model->statistic_count; next++) {
        const evoi_statistic *statistic = &world->model->statistics[next];
        const evoi_table *table = &world->tables[statistic->table];
        values[next] = (statistic->spread ? deviation_of : mean_of)(
            &table->columns[statistic->column], table->count);
    }
}

evo_status evo_world_statistics(evo_world *world, double *values, size_t capacity, evo_error *error)
{
    evo_status status = evoi_world_ready(world, false, error);
    if (status)
        return status;
    if (!values || capacity < world->model->statistic_count)
        return EVOI_FAIL(error, EVO_INVALID, "%s has %zu statistics, but there is room for %zu",
                         world->model->def.name, world->model->statistic_count,
                         values ? capacity : 0);
    evo_step *step = evoi_world_enter(world, EVOI_OBSERVE);
    if (world->model->def.measure)
        world->model->def.measure(step);
    summarise(world, values);
    return evoi_world_leave(world, error);
}
