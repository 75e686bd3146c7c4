// Collects a model's shapes into batches for a renderer.
#include "render/renderer.h"

#include "base/error.h"
#include "engine/world.h"

#include <math.h>
#include <stdlib.h>

enum { BATCH_SIZE = 256, LARGEST_SIDE = 16384 };

typedef struct evoi_drawing {
    const evo_renderer *renderer;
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

static void flush(evo_step *step, evoi_drawing *drawing)
{
    const evo_renderer *renderer = drawing->renderer;
    if (drawing->count > 0 && !step->error.status) {
        evo_error reported = {0};
        evo_status status = renderer->paint(drawing->type, drawing->shapes, drawing->count,
                                            renderer->user, &reported);
        if (status)
            evoi_callback_failed(&step->error, status, &reported, "the renderer");
    }
    drawing->count = 0;
}

double evo_step_frame(evo_step *step, const evo_frame *frame)
{
    evoi_drawing *drawing = step->drawing;
    double scale = INFINITY;
    if (!drawing || drawing->begun || !(frame->width > 0 && frame->height > 0)
        || !isfinite(frame->left + frame->top + frame->width + frame->height)) {
        evo_step_fail(step, EVO_CALLBACK, "%s must give one frame, with an area, in its `draw`",
                      step->world->model->def.name);
        return scale;
    }
    drawing->begun = true;
    const evo_renderer *renderer = drawing->renderer;
    evo_error reported = {0};
    if (renderer->begin && evoi_step_serial(step, __func__)) {
        evo_status status = renderer->begin(frame, &scale, renderer->user, &reported);
        if (status)
            evoi_callback_failed(&step->error, status, &reported, "the renderer");
    }
    return scale;
}

void evo_step_shape(evo_step *step, evo_shape_type type, const evo_shape *shape)
{
    evoi_drawing *drawing = step->drawing;
    if (!drawing || !drawing->begun || step->parallel || (unsigned)type > EVO_LABEL) {
        evo_step_fail(
            step, EVO_CALLBACK,
            "%s must draw known shapes, in its `draw`, after its frame and in no parallel phase",
            step->world->model->def.name);
        return;
    }
    if (!isfinite(shape->x + shape->y + shape->x2 + shape->y2 + shape->radius + shape->width))
        return;
    if (type != drawing->type || drawing->count == BATCH_SIZE)
        flush(step, drawing);
    drawing->type = type;
    evo_shape *kept = &drawing->shapes[drawing->count++];
    *kept = *shape;
    kept->text[sizeof kept->text - 1] = '\0';
}

evo_status evo_world_draw(evo_world *world, evo_renderer *renderer, evo_error *error)
{
    if (!renderer)
        return EVOI_NULL_ARGUMENT(error);
    evo_status status = evoi_world_ready(world, false, error);
    if (status)
        return status;
    if (!world->model->def.draw)
        return EVOI_FAIL(error, EVO_INVALID, "%s has no picture", world->model->def.name);
    evoi_drawing drawing = {.renderer = renderer};
    evo_step *step = evoi_world_enter(world, EVOI_OBSERVE);
    step->drawing = &drawing;
    world->model->def.draw(step);
    flush(step, &drawing);
    step->drawing = NULL;
    return evoi_world_leave(world, error);
}
