// The shape of a world's picture.
#include "media.h"

#include <math.h>

// It ends the drawing, so that no shape is painted in vain.
static evo_status note_frame(const evo_frame *frame, double *scale, void *user, evo_error *error)
{
    (void)error;
    *(evo_frame *)user = *frame;
    *scale = 1 / frame->width;
    return EVO_STOPPED;
}

static evo_status ignore_shapes(evo_shape_type type, const evo_shape *shapes, size_t count,
                                void *user, evo_error *error)
{
    (void)type, (void)shapes, (void)count, (void)user, (void)error;
    return EVO_OK;
}

evo_status media_frame(evo_world *world, evo_frame *frame, evo_error *error)
{
    *frame = (evo_frame){0};
    evo_renderer *renderer;
    evo_error problem;
    evo_status status = evo_renderer_create(note_frame, ignore_shapes, frame, &renderer, &problem);
    if (!status)
        status = evo_world_draw(world, renderer, &problem);
    evo_renderer_destroy(renderer);
    if (frame->width > 0)
        return EVO_OK;
    return status ? evo_error_set(error, status, "%s", problem.message)
                  : evo_error_set(error, EVO_INVALID, "%s draws no picture",
                                  evo_model_name(evo_world_model(world)));
}

void media_fit(const evo_frame *frame, size_t *width, size_t *height)
{
    double scale = fmin((double)*width / frame->width, (double)*height / frame->height);
    scale = scale >= 2 ? floor(scale) : scale;
    *width = (size_t)fmax(1, round(frame->width * scale));
    *height = (size_t)fmax(1, round(frame->height * scale));
}
