// What the tests of examples/worlds share.
#ifndef EXAMPLES_H
#define EXAMPLES_H

#include "worlds.h"

// Adds that world to built_ins().
static inline void load_example(const char *name)
{
    const char *path = build_path(formatted("examples/worlds/%s.so", name));
    assert_ok(evo_registry_load_plugin(built_ins(), path, &error));
}

#endif
