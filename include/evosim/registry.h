/// @file
/// Models, selectors and controllers by name: the built-in ones, the caller's own, and plug-ins.
#ifndef EVOSIM_REGISTRY_H
#define EVOSIM_REGISTRY_H

#include <evosim/model.h>
#include <evosim/select.h>

/// Models, selectors and controllers by name.
///
/// Threads may share a registry once nothing more is being added. Configurations and worlds keep
/// theirs alive, so it may be destroyed before them.
typedef struct evo_registry evo_registry;

/// Creates a registry that holds the built-in models.
EVO_API evo_status evo_registry_create(evo_registry **registry, evo_error *error);

/// Gives up the caller's share. Plug-ins are unloaded with the last world that uses the registry.
EVO_API void evo_registry_destroy(evo_registry *registry);

/// Checks a model's declarations and adds it. It hides a built-in model of the same name. A name
/// that another added model has is refused.
EVO_API evo_status evo_registry_add_model(evo_registry *registry, const evo_model_def *definition,
                                          evo_error *error);

/// Adds a copy of a selector, which the `selection` parameter of any world can then name.
/// Snapshots record its version.
EVO_API evo_status evo_registry_add_selector(evo_registry *registry, const char *name,
                                             uint32_t version, const evo_selector *selector,
                                             evo_error *error);

/// Adds behaviour that one model lets users supply. That model says what struct `definition` is.
/// Its `size` bytes are copied. Snapshots record its version.
EVO_API evo_status evo_registry_add_controller(evo_registry *registry, const char *model,
                                               const char *name, uint32_t version,
                                               const void *definition, size_t size,
                                               evo_error *error);

/// Loads a shared object and calls its evo_plugin_v1(). This runs its code, so trust it first.
/// If that fails, nothing is added.
EVO_API evo_status evo_registry_load_plugin(evo_registry *registry, const char *path,
                                            evo_error *error);

/// Lists the models, which the registry owns. NULL past the last.
EVO_API const evo_model *evo_registry_model(const evo_registry *registry, size_t index);

/// What a plug-in defines. The library does not.
EVO_API evo_status evo_plugin_v1(evo_registry *registry, evo_error *error);

#endif
