// The one place that names the built-in worlds.
#include <evosim/registry.h>

#include <string.h>

evo_status evoi_critters(evo_registry *registry, evo_error *error);
evo_status evoi_blobs(evo_registry *registry, evo_error *error);
evo_status evoi_savanna(evo_registry *registry, evo_error *error);
evo_status evoi_haven(evo_registry *registry, evo_error *error);
evo_status evoi_ecosystem(evo_registry *registry, evo_error *error);
evo_status evoi_arena(evo_registry *registry, evo_error *error);
extern const evo_model_def evoi_lifelets;
evo_status evoi_add_builtins(evo_registry *registry, const char *only, evo_error *error);

// A world of rules has the function that EVO_ENTRY names, and any other has a definition.
static const struct {
    const char *name;
    evo_status (*add)(evo_registry *registry, evo_error *error);
    const evo_model_def *definition;
} worlds[] = {
    {"critters", .add = evoi_critters},
    {"blobs", .add = evoi_blobs},
    {"ecosystem", .add = evoi_ecosystem},
    {"arena", .add = evoi_arena},
    {"lifelets", .definition = &evoi_lifelets},
    {"savanna", .add = evoi_savanna},
    {"haven", .add = evoi_haven},
};

evo_status evoi_add_builtins(evo_registry *registry, const char *only, evo_error *error)
{
    evo_status status = EVO_OK;
    for (size_t i = 0; i < sizeof worlds / sizeof *worlds && !status; i++)
        if (!only || strcmp(worlds[i].name, only) == 0)
            status = worlds[i].add ? worlds[i].add(registry, error)
                                   : evo_registry_add_model(registry, worlds[i].definition, error);
    return status;
}
