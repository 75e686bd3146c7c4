// `evosim watch` without a terminal: a few rows of the chief statistics.
#include "viewer.h"

#include <math.h>
#include <string.h>

enum { TABLE_ROWS = 10, TABLE_COLUMNS = 6 };

static evo_status print_row(session *session, bool header, evo_error *error)
{
    evo_buffer text = {0};
    for (size_t column = 0; column < TABLE_COLUMNS && column < session->statistic_count; column++) {
        size_t index = column ? statistic_in_place(session, column - 1) : 0;
        const char *name = evo_model_statistic(session->model, index);
        double value = session->statistics[index];
        int width = strlen(name) > 9 ? (int)strlen(name) + 2 : 11;
        if (header || isnan(value))
            evo_buffer_print(&text, "%*s", width, header ? name : "-");
        else
            evo_buffer_print(&text, "%*.*g", width, value == floor(value) ? 10 : 4, value);
    }
    evo_buffer_print(&text, "\n");
    return print_buffer(&text, error);
}

evo_status print_table(session *session, evo_error *error)
{
    uint64_t stride = (session->steps + TABLE_ROWS - 1) / TABLE_ROWS;
    evo_status status = print_row(session, true, error);
    while (!status && !(status = measure(session, error))
           && !(status = print_row(session, false, error)) && steps_left(session) > 0
           && !interruption())
        status =
            advance(session, stride < steps_left(session) ? stride : steps_left(session), error);
    return status;
}
