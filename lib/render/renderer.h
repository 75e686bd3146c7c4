#ifndef EVOI_RENDERER_H
#define EVOI_RENDERER_H

#include <evosim/render.h>

// Pixels, and where the world lies among them.
typedef struct evoi_image {
    uint8_t *pixels;
    size_t width, height;
    evo_view wanted;         // all zeros to fit the frame
    double scale, left, top; // a point is at pixel `point * scale + left`
} evoi_image;

struct evo_renderer {
    evo_begin_fn *begin;
    evo_paint_fn *paint;
    void *user;
    evoi_image image; // only for the built-in one
};

// The rasteriser's callbacks. `user` is an evoi_image.
evo_begin_fn evoi_raster_begin;
evo_paint_fn evoi_raster_paint;

// Has the model draw its world.
void evoi_render(evo_step *step, evo_renderer *renderer);

#endif
