// The one place that names the built-in worlds.
#include <evosim/registry.h>

#include <string.h>

evo_status evoi_critters(evo_registry *registry, evo_error *error);
evo_status evoi_blobs(evo_registry *registry, evo_error *error);
evo_status evoi_savanna(evo_registry *registry, evo_error *error);
evo_status evoi_haven(evo_registry *registry, evo_error *error);
evo_status evoi_ecosystem(evo_registry *registry, evo_error *error);
evo_status evoi_arena(evo_registry *registry, evo_error *error);
evo_status evoi_lifelets(evo_registry *registry, evo_error *error);
evo_status evoi_add_builtins(evo_registry *registry, const char *only, evo_error *error);

// Each has the function that its EVO_ENTRY names.
static const struct {
    const char *name;
    evo_status (*add)(evo_registry *registry, evo_error *error);
} worlds[] = {
    {"critters", .add = evoi_critters},   {"blobs", .add = evoi_blobs},
    {"ecosystem", .add = evoi_ecosystem}, {"arena", .add = evoi_arena},
    {"lifelets", .add = evoi_lifelets},   {"savanna", .add = evoi_savanna},
    {"haven", .add = evoi_haven},
};

evo_status evoi_add_builtins(evo_registry *registry, const char *only, evo_error *error)
{
    evo_status status = EVO_OK;
    for (size_t i = 0; i < sizeof worlds / sizeof *worlds && !status; i++)
        if (!only || strcmp(worlds[i].name, only) == 0)
            status = worlds[i].add(registry, error);
    return status;
}
