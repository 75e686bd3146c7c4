#include "observe/observe.h"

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

void evoi_observe_statistics(evo_step *step, double *values)
{
    if (step->model->def.measure)
        step->model->def.measure(step);
    const evoi_counters *counters = &step->counters;
    const uint64_t counts[] = {
        counters->time,
        step->tables[0].count,
        counters->births - counters->births_before,
        evoi_step_deaths(step) - counters->deaths_before,
        counters->births,
        evoi_step_deaths(step),
    };
    size_t next = 0;
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
        values[next++] = (double)counts[i];
    for (size_t cause = 0; cause < step->model->cause_count; cause++)
        values[next++] = (double)counters->deaths[cause];
    for (; next < step->model->statistic_count; next++) {
        const evoi_statistic *statistic = &step->model->statistics[next];
        const evoi_table *table = &step->tables[statistic->table];
        values[next] = (statistic->spread ? deviation_of : mean_of)(
            &table->columns[statistic->column], table->count);
    }
}
