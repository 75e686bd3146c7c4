#ifndef EVOI_REGISTRY_H
#define EVOI_REGISTRY_H

#include <evosim/registry.h>

#include "genetics/selector.h"

// A selector or a controller.
typedef struct evoi_extension {
    const char *model; // NULL for a selector
    const char *name;
    uint32_t version;
    const void *definition;
    size_t size;
} evoi_extension;

// Defined in worlds/. Adds the built-in world of that name, if there is one, or for NULL them all.
evo_status evoi_add_builtins(evo_registry *registry, const char *only, evo_error *error);

// A registry that no user will see. Checking a model takes time, so if `name` is that of a built-in
// one, it holds no other. Otherwise, or for NULL, it holds them all.
evo_status evoi_registry_create_for(const char *name, evo_registry **registry, evo_error *error);

// evo_registry_add_model(), which also gives the model.
evo_status evoi_registry_add(evo_registry *registry, const evo_model_def *definition,
                             evo_model **added, evo_error *error);

// Takes a share, which evo_registry_destroy() gives up.
evo_registry *evoi_registry_share(evo_registry *registry);

// NULL if there is none.
const evo_model *evoi_registry_find_model(const evo_registry *registry, const char *name);
const evoi_extension *evoi_registry_find_extension(const evo_registry *registry, const char *model,
                                                   const char *name);

// Fails with `what`, the name and a suggestion among the models.
evo_status evoi_registry_no_model(const evo_registry *registry, const char *what, const char *name,
                                  evo_error *error);

// Reads a value of the `selection` parameter. For "natural", `*natural` is set instead.
evo_status evoi_registry_selector(const evo_registry *registry, const char *text,
                                  evo_selector *selector, bool *natural, evo_error *error);

#endif
