#ifndef EVOI_RENDERER_H
#define EVOI_RENDERER_H

#include <evosim/render.h>

// Has the model draw its world.
void evoi_render(evo_step *step, evo_renderer *renderer);

#endif
