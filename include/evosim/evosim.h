/// @file
/// libevosim: fast, reproducible evolution simulation. This header includes all the others.
#ifndef EVOSIM_H
#define EVOSIM_H

#include <evosim/allocator.h>
#include <evosim/brain.h>
#include <evosim/config.h>
#include <evosim/dense.h>
#include <evosim/events.h>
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
#include <evosim/status.h>
#include <evosim/step.h>
#include <evosim/world.h>

#endif
