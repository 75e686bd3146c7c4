// Stepping a world, and starting the next when it is spent.
#include "runner.h"

evo_status replace_world(runner *runner, evo_error *error)
{
    evo_world *next;
    evo_status status =
        evo_world_create(runner->config, evo_world_seed(runner->world) + 1, &next, error);
    if (status)
        return status;
    runner->steps = steps_left(runner);
    runner->seconds = 0;
    stop_on_signal(next);
    evo_world_destroy(runner->world);
    runner->world = next;
    status = prepare_world(runner, error);
    return status ? status : observe_world(runner, error);
}

// `steps`, or fewer if a multiple of `period` comes first.
static uint64_t until_multiple(uint64_t time, uint64_t period, uint64_t steps)
{
    return period && period - time % period < steps ? period - time % period : steps;
}

evo_status advance(runner *runner, uint64_t steps, evo_error *error)
{
    const options *options = runner->options;
    uint64_t every = !options->stats ? 0 : options->every ? options->every : 1;
    uint64_t frame_every = !options->video ? 0 : options->frame_every ? options->frame_every : 1;
    uint64_t time = evo_world_time(runner->world), end = time + steps;
    evo_status status = EVO_OK;
    while (time < end && !status && !interruption()) {
        steps = until_multiple(time, options->checkpoint_every,
                               until_multiple(time, every, end - time));
        steps =
            until_multiple(time, options->report_every, until_multiple(time, frame_every, steps));
        double start = clock_seconds();
        status = evo_world_step(runner->world, steps, error);
        runner->seconds += clock_seconds() - start;
        uint64_t due = time + steps;
        time = evo_world_time(runner->world);
        // A step counts even if its entry in the schedule was refused.
        runner->has_skipped |= time == due && status && status != EVO_IO;
        evo_error later;
        evo_status recorded = time == due ? record_step(runner, status ? &later : error) : EVO_OK;
        status = status ? status : recorded;
    }
    return status == EVO_STOPPED ? EVO_OK : status;
}

bool is_spent(const runner *runner)
{
    uint64_t limit = runner->options->restart_after;
    return ((runner->options->restart || limit) && evo_world_population(runner->world) == 0)
           || (limit && evo_world_time(runner->world) - runner->start_time >= limit);
}
