// The picture of a model that has no `draw`.
#include "base/mix.h"
#include "render/renderer.h"
#include "step/step.h"

#include <float.h>
#include <math.h>

static const evoi_table *first_grid(const evo_step *step)
{
    for (size_t i = 0; i < step->table_count; i++)
        if (step->tables[i].kind == EVO_GRID)
            return &step->tables[i];
    return NULL;
}

static bool is_real(const evoi_column *column)
{
    return column->def.type == EVO_F32 || column->def.type == EVO_F64;
}

// The declared range of a coordinate, with all of its last cell. A length of 0 if it has none.
static void span_of(const evoi_column *column, double *start, double *length)
{
    double max;
    bool known = evoi_column_range(&column->def, start, &max) && isfinite(max - *start);
    *length = known ? max - *start + !is_real(column) : 0;
}

// The first grid, or else the ranges of `x` and `y`. Empty if there is nothing to show.
static evo_frame frame_of(const evo_step *step)
{
    const evoi_column *x = evoi_table_coordinate(&step->tables[0], "x");
    const evoi_column *y = evoi_table_coordinate(&step->tables[0], "y");
    const evoi_table *grid = first_grid(step);
    evo_frame frame = {.background = 0x10141a};
    if (x && y && grid) {
        frame.width = (double)grid->grid.width;
        frame.height = (double)grid->grid.height;
    } else if (x && y) {
        span_of(x, &frame.left, &frame.width);
        span_of(y, &frame.top, &frame.height);
    }
    frame.top = step->model->def.y_up ? -frame.top - frame.height : frame.top;
    return frame;
}

// A whole number names a cell, and a real one a point.
static float place_of(const evoi_column *column, size_t row, double sign)
{
    return (float)(sign * (evoi_column_number(column, row) + (is_real(column) ? 0 : 0.5)));
}

void evoi_draw_plainly(evo_step *step)
{
    const evo_agents *agents = evoi_step_agents(step);
    const evoi_column *x = evoi_table_coordinate(&step->tables[0], "x");
    const evoi_column *y = evoi_table_coordinate(&step->tables[0], "y");
    bool y_up = step->model->def.y_up;
    evo_frame frame = frame_of(step);
    if (!(frame.width > 0 && frame.height > 0)) {
        evo_step_fail(step, EVO_INVALID, "%s has no picture", step->model->def.name);
        return;
    }
    evo_step_frame(step, &frame);
    bool in_cells = first_grid(step) || !is_real(x);
    float radius = in_cells ? 0.5f : (float)fmin(fmax(frame.width, frame.height) / 150, FLT_MAX);
    for (size_t row = 0; row < agents->count; row++) {
        evo_shape body = {place_of(x, row, 1), place_of(y, row, y_up ? -1 : 1), .radius = radius};
        body.colour = (uint32_t)(evoi_mix(agents->founder[row]) >> 40) | 0x606060;
        body.id = agents->id[row];
        evo_step_shape(step, EVO_SHAPE_DISC, &body);
    }
}
