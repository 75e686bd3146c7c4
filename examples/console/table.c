// `evosim watch` without a terminal: a few rows of the chief statistics.
#include "viewer.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

enum { TABLE_ROWS = 10, TABLE_COLUMNS = 6 };

static evo_status print_row(runner *runner, bool header, evo_error *error)
{
    evo_buffer text = {0};
    for (size_t column = 0; column < TABLE_COLUMNS && column < runner->statistic_count; column++) {
        size_t index = column ? statistic_in_place(runner, column - 1) : 0;
        const char *name = evo_model_statistic(runner->model, index);
        double value = runner->statistics[index];
        int width = strlen(name) > 9 ? (int)strlen(name) + 2 : 11;
        if (header || isnan(value))
            evo_buffer_print(&text, "%*s", width, header ? name : "-");
        else
            evo_buffer_print(&text, "%*.*g", width, value == floor(value) ? 10 : 4, value);
    }
    evo_buffer_print(&text, "\n");
    return print_buffer(&text, error);
}

static evo_status advance_at_speed(runner *runner, uint64_t steps, evo_error *error)
{
    double speed = runner->options->speed, start = clock_seconds();
    if (speed == 0 || isinf(speed))
        return advance(runner, steps, error);
    evo_status status = EVO_OK;
    for (uint64_t done = 1; done <= steps && !status && !interruption(); done++) {
        while (clock_seconds() < start + (double)done / speed && !interruption())
            usleep(1000);
        status = advance(runner, 1, error);
    }
    return status;
}

evo_status print_table(runner *runner, bool shows_rows, evo_error *error)
{
    if (!shows_rows)
        return advance_at_speed(runner, runner->steps, error);
    uint64_t stride = (runner->steps + TABLE_ROWS - 1) / TABLE_ROWS;
    evo_status status = print_row(runner, true, error);
    while (!status && !(status = measure(runner, error))
           && !(status = print_row(runner, false, error)) && steps_left(runner) > 0
           && !interruption())
        status = advance_at_speed(runner, stride < steps_left(runner) ? stride : steps_left(runner),
                                  error);
    return status;
}
