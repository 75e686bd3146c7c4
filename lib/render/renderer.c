// Collects a model's shapes into batches for a renderer.
#include "render/renderer.h"

#include "base/error.h"
#include "step/step.h"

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

void evoi_render(evo_step *step, evo_renderer *renderer)
{
    evoi_drawing drawing = {.renderer = renderer};
    step->drawing = &drawing;
    (step->model->def.draw ? step->model->def.draw : evoi_draw_plainly)(step);
    flush(step, &drawing);
    step->drawing = NULL;
}
