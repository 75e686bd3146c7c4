// Follows one agent through the phases of a step, in a copy of its world.
#include <evosim/snapshot.h>

#include "base/text.h"
#include "run/world.h"

evo_status evo_world_trace(const evo_world *world, uint64_t id, evo_buffer *output,
                           evo_error *error)
{
    evo_status status = evoi_world_ready(world, true, error);
    if (status)
        return status;
    if (!output)
        return EVOI_NULL_ARGUMENT(error);
    if (!world->step.model->rules)
        return EVOI_FAIL(error, EVO_INVALID, "%s has no rules for one agent, so none can be traced",
                         world->step.model->def.name);
    if (evoi_find_agent(&world->step, id, error) == SIZE_MAX)
        return EVO_INVALID;
    evo_world *copy;
    if (!(status = evo_world_clone(world, &copy, error))
        && !(status = evo_world_observe(copy, 0, NULL, NULL, error))) {
        copy->step.watch = (evoi_watch){id, output};
        status = evo_world_step(copy, 1, error);
    }
    evo_world_destroy(copy);
    return status ? status : evoi_buffer_status(output, error);
}
