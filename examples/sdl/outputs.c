#include "outputs.h"

#include <console.h>

#include <stdlib.h>
#include <string.h>

struct outputs {
    options options;
    session session; // it borrows the window's configuration and world
    uint64_t latest; // the last step that has been recorded
    bool is_open, has_told;
    evo_error failure;
};

bool is_for_evosim_run(const char *word)
{
    return strncmp(word, "--", 2) == 0 && run_takes(word + 2, strcspn(word + 2, "="));
}

static evo_status plan(session *session, evo_error *error)
{
    evo_status status;
    if ((status = check_combinations(session->options, error))
        || (status = check_lineage(session->options, session->config, error))
        || (status = check_results(session, error)) || (status = check_paths(session, error))
        || (status = reserve_statistics(session, error)) || (status = aim_camera(session, error)))
        return status;
    return plan_records(session, error);
}

evo_status plan_outputs(const evo_setting *flags, size_t count, evo_config *config,
                        evo_world *world, outputs **outputs, evo_error *error)
{
    struct outputs *made = *outputs = calloc(1, sizeof *made);
    if (!made)
        return evo_error_set(error, EVO_NO_MEMORY, "out of memory");
    made->latest = evo_world_time(world);
    made->session = (session){.options = &made->options,
                              .config = config,
                              .world = world,
                              .model = evo_config_model(config),
                              .start_time = made->latest,
                              .start_agent_steps = evo_world_agent_steps(world)};
    evo_status status = EVO_OK;
    for (size_t i = 0; i < count && !status; i++)
        status = set_option(&made->options, flags[i].key, flags[i].value, error);
    return status ? status : plan(&made->session, error);
}

evo_status open_outputs(outputs *outputs, evo_error *error)
{
    evo_status status = EVO_OK;
    if (!outputs || (status = open_records(&outputs->session, error))
        || (status = record_statistics(&outputs->session, error))
        || (status = start_video(&outputs->session, error)))
        return status;
    outputs->is_open = true;
    return EVO_OK;
}

uint32_t output_event_types(const outputs *outputs)
{
    return outputs ? outputs->session.event_types : 0;
}

static void note(outputs *outputs, evo_status status, const evo_error *problem)
{
    if (status && !outputs->failure.status)
        evo_error_set(&outputs->failure, EVO_IO, "%s", problem->message);
}

void output_change(outputs *outputs, evo_world *world)
{
    if (!outputs)
        return;
    evo_error problem;
    outputs->session.world = world;
    if (evo_world_time(world) < outputs->latest)
        note(outputs, drop_later_records(&outputs->session, &problem), &problem);
    outputs->latest = evo_world_time(world);
}

void output_events(outputs *outputs, evo_world *world, const evo_event *events, size_t count)
{
    if (!outputs)
        return;
    evo_error problem;
    output_change(outputs, world);
    note(outputs, record_events(world, events, count, &outputs->session, &problem), &problem);
}

void output_step(outputs *outputs, evo_world *world, double seconds)
{
    if (!outputs)
        return;
    evo_error problem;
    output_change(outputs, world);
    outputs->session.seconds += seconds;
    note(outputs, record_step(&outputs->session, false, &problem), &problem);
}

const char *take_output_failure(outputs *outputs)
{
    if (!outputs || outputs->has_told || !outputs->failure.status)
        return NULL;
    outputs->has_told = true;
    return outputs->failure.message;
}

evo_status close_outputs(outputs *outputs, evo_world *world, evo_error *error)
{
    if (!outputs)
        return EVO_OK;
    session *session = &outputs->session;
    evo_error problem;
    session->world = world;
    if (outputs->is_open && write_results(session, &problem)) {
        // It takes the place of an earlier failure, of which the user has been told.
        evo_error_set(&outputs->failure, EVO_IO, "%s", problem.message);
    } else if (outputs->is_open && outputs->options.json) {
        note(outputs, print_summary(session, &problem), &problem);
    }
    session->world = NULL;
    session->config = NULL;
    close_session(session);
    note(outputs, session->camera.failure.status, &session->camera.failure);
    evo_status status = outputs->failure.status;
    if (status)
        *error = outputs->failure;
    free(outputs);
    return status;
}
