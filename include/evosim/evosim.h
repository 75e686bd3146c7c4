/// @file
/// libevosim: fast, reproducible evolution simulation. This header includes all the others.
///
/// These hold throughout, unless a declaration says otherwise.
///
/// - A call that makes a handle leaves NULL on failure, and the caller destroys the handle.
///   Destroying NULL does nothing. Any other handle given to a call must not be NULL.
/// - Arguments are copied or only read during the call. Text and paths are UTF-8.
/// - A handle that never changes may be shared by threads. Any other takes one thread at a time.
/// - `load` and `save` take a path. `parse` reads memory, `write` appends to an evo_buffer, and
///   `read` copies numbers out. A `capacity` counts items.
/// - A struct may gain fields, where zero will mean what their absence does now. So start it from
///   `{0}` or an initialiser, and set its `size` if it has one.
/// - An enum may gain values.
#ifndef EVOSIM_H
#define EVOSIM_H

#include <evosim/allocator.h>
#include <evosim/brain.h>
#include <evosim/config.h>
#include <evosim/dense.h>
#include <evosim/events.h>
#include <evosim/evidence.h>
#include <evosim/fossils.h>
#include <evosim/genome.h>
#include <evosim/json.h>
#include <evosim/lifelets.h>
#include <evosim/lineage.h>
#include <evosim/maths.h>
#include <evosim/measure.h>
#include <evosim/model.h>
#include <evosim/pool.h>
#include <evosim/random.h>
#include <evosim/registry.h>
#include <evosim/render.h>
#include <evosim/select.h>
#include <evosim/snapshot.h>
#include <evosim/space.h>
#include <evosim/sparse.h>
#include <evosim/species.h>
#include <evosim/status.h>
#include <evosim/step.h>
#include <evosim/world.h>

#endif
