// Collects a model's shapes into batches for a renderer, and draws for a model that has no `draw`.
#include "render/renderer.h"

#include "base/error.h"
#include "base/mix.h"
#include "step/step.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { BATCH_SIZE = 256, LARGEST_SIDE = 16384 };

typedef struct evoi_drawing {
    evo_renderer *renderer;
    bool begun;
    evo_shape_type type;
    size_t count;
    evo_shape shapes[BATCH_SIZE];
} evoi_drawing;

evo_status evo_renderer_create(evo_begin_fn *begin, evo_paint_fn *paint, void *user,
                               evo_renderer **renderer, evo_error *error)
{
    if (!paint || !renderer)
        return EVOI_NULL_ARGUMENT(error);
    if (!(*renderer = malloc(sizeof **renderer)))
        return EVOI_NO_MEMORY(error);
    **renderer = (evo_renderer){.begin = begin, .paint = paint, .user = user};
    return EVO_OK;
}

evo_status evo_renderer_create_image(size_t width, size_t height, evo_renderer **renderer,
                                     evo_error *error)
{
    if (!renderer)
        return EVOI_NULL_ARGUMENT(error);
    *renderer = NULL;
    if (width < 1 || height < 1 || width > LARGEST_SIDE || height > LARGEST_SIDE)
        return EVOI_FAIL(error, EVO_INVALID,
                         "an image of %zu by %zu: each side must be 1 to %d pixels", width, height,
                         LARGEST_SIDE);
    uint8_t *pixels = calloc(width * height, 3);
    if (!pixels
        || evo_renderer_create(evoi_raster_begin, evoi_raster_paint, NULL, renderer, NULL)) {
        free(pixels);
        return EVOI_NO_MEMORY(error);
    }
    (*renderer)->image = (evoi_image){.pixels = pixels, .width = width, .height = height};
    (*renderer)->user = &(*renderer)->image;
    return EVO_OK;
}

const uint8_t *evo_renderer_pixels(const evo_renderer *renderer)
{
    return renderer->image.pixels;
}

void evo_renderer_destroy(evo_renderer *renderer)
{
    if (renderer)
        free(renderer->image.pixels);
    free(renderer);
}

evo_status evo_renderer_set_view(evo_renderer *renderer, const evo_view *view, evo_error *error)
{
    if (!renderer)
        return EVOI_NULL_ARGUMENT(error);
    if (!renderer->image.pixels)
        return EVOI_FAIL(error, EVO_INVALID, "only an image has a view");
    if (view && !(isfinite(view->x + view->y) && view->scale >= 1e-12 && view->scale <= 1e12))
        return EVOI_FAIL(error, EVO_INVALID,
                         "a view of (%g, %g) at scale %g: expected a finite place, and a scale "
                         "from 1e-12 to 1e12",
                         view->x, view->y, view->scale);
    renderer->image.wanted = view ? *view : (evo_view){0};
    return EVO_OK;
}

evo_view evo_renderer_view(const evo_renderer *renderer)
{
    const evoi_image *image = &renderer->image;
    if (image->scale == 0)
        return (evo_view){0};
    return (evo_view){((double)image->width / 2 - image->left) / image->scale,
                      ((double)image->height / 2 - image->top) / image->scale, image->scale};
}

static bool has_area(const evo_frame *frame)
{
    return frame->width > 0 && frame->height > 0
           && isfinite(frame->left + frame->top + frame->width + frame->height);
}

static bool is_finite(const evo_shape *shape)
{
    return isfinite((shape->x + shape->y) + (shape->x2 + shape->y2)
                    + (shape->radius + shape->width));
}

evo_status evo_renderer_begin(evo_renderer *renderer, const evo_frame *frame, double *scale,
                              evo_error *error)
{
    if (!renderer || !frame)
        return EVOI_NULL_ARGUMENT(error);
    if (!has_area(frame))
        return EVOI_FAIL(error, EVO_INVALID, "a frame of %g by %g at (%g, %g) has no finite area",
                         frame->width, frame->height, frame->left, frame->top);
    double given = INFINITY;
    evo_error reported = {0};
    evo_status status =
        renderer->begin ? renderer->begin(frame, &given, renderer->user, &reported) : EVO_OK;
    if (scale)
        *scale = given;
    return status ? evoi_callback_failed(error, status, &reported, "the renderer") : EVO_OK;
}

static evo_status paint(const evo_renderer *renderer, evo_shape_type type, const evo_shape *shapes,
                        size_t count, evo_error *error)
{
    // A model that alternates types makes many short batches, so the message is not cleared whole.
    evo_error reported;
    reported.status = EVO_OK;
    reported.message[0] = '\0';
    evo_status status =
        count > 0 ? renderer->paint(type, shapes, count, renderer->user, &reported) : EVO_OK;
    return status ? evoi_callback_failed(error, status, &reported, "the renderer") : EVO_OK;
}

evo_status evo_renderer_paint(evo_renderer *renderer, evo_shape_type type, const evo_shape *shapes,
                              size_t count, evo_error *error)
{
    if (!renderer || (!shapes && count > 0))
        return EVOI_NULL_ARGUMENT(error);
    if ((unsigned)type > EVO_SHAPE_LABEL)
        return EVOI_FAIL(error, EVO_INVALID, "%d is not a type of shape", (int)type);
    evo_status status = EVO_OK;
    for (size_t first = 0, end = 0; first < count && !status; first = ++end) {
        while (end < count && is_finite(&shapes[end]))
            end++;
        status = paint(renderer, type, shapes + first, end - first, error);
    }
    return status;
}

static void flush(evo_step *step, evoi_drawing *drawing)
{
    if (!step->error.status)
        paint(drawing->renderer, drawing->type, drawing->shapes, drawing->count, &step->error);
    drawing->count = 0;
}

double evo_step_frame(evo_step *step, const evo_frame *frame)
{
    evoi_drawing *drawing = step->drawing;
    double scale = INFINITY;
    if (!drawing || drawing->begun || !has_area(frame)) {
        evo_step_fail(step, EVO_CALLBACK, "%s must give one frame, with an area, in its `draw`",
                      step->model->def.name);
        return scale;
    }
    drawing->begun = true;
    if (evoi_step_serial(step, __func__))
        evo_renderer_begin(drawing->renderer, frame, &scale, &step->error);
    return scale;
}

void evo_step_shape(evo_step *step, evo_shape_type type, const evo_shape *shape)
{
    evoi_drawing *drawing = step->drawing;
    if (!drawing || !drawing->begun || step->parallel || (unsigned)type > EVO_SHAPE_LABEL) {
        evo_step_fail(
            step, EVO_CALLBACK,
            "%s must draw known shapes, in its `draw`, after its frame and in no parallel phase",
            step->model->def.name);
        return;
    }
    if (!is_finite(shape))
        return;
    if (type != drawing->type || drawing->count == BATCH_SIZE)
        flush(step, drawing);
    drawing->type = type;
    evo_shape *kept = &drawing->shapes[drawing->count++];
    *kept = *shape;
    kept->text[sizeof kept->text - 1] = '\0';
}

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

// What stands in for a model's `draw`. It fails unless the agents have places in a known area.
static void draw_plainly(evo_step *step)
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

void evoi_render(evo_step *step, evo_renderer *renderer)
{
    evoi_drawing drawing = {.renderer = renderer};
    step->drawing = &drawing;
    (step->model->def.draw ? step->model->def.draw : draw_plainly)(step);
    flush(step, &drawing);
    step->drawing = NULL;
}
