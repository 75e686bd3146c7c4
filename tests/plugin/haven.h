#ifndef HAVEN_H
#define HAVEN_H

#include "worlds.h"

// Adds the example plug-in to built_ins(), where make_world() and the like find it.
static inline void load_haven(void)
{
    assert_ok(
        evo_registry_load_plugin(built_ins(), build_path("examples/plugin/haven.so"), &error));
}

#endif
