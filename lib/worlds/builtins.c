// The one place that names the built-in worlds.
#include <evosim/model.h>

extern const evo_model_def evoi_critters;
extern const evo_model_def evoi_blobs;
extern const evo_model_def evoi_ecosystem;
extern const evo_model_def evoi_arena;
extern const evo_model_def evoi_lifelets;

const evo_model_def *const evoi_builtin_models[] = {
    &evoi_critters, &evoi_blobs, &evoi_ecosystem, &evoi_arena, &evoi_lifelets, NULL,
};
