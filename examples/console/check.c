// `evosim check`: whether a world has one history, however it is run.
#include "console.h"

#include <inttypes.h>

evo_status check(runner *runner, evo_error *error)
{
    uint64_t seed = seed_for(runner->config);
    uint64_t steps = steps_for(runner->options, runner->config, USUAL_STEPS);
    evo_status status = evo_config_check(runner->config, seed, steps, error);
    if (status)
        return evo_error_set(error, status, "%s (seed %" PRIu64 ")", error->message, seed);
    evo_buffer text = {0};
    evo_buffer_print(&text,
                     "%s has one history for seed %" PRIu64 ", over %" PRIu64 " steps. It was run\n"
                     "  plainly, on one thread\n"
                     "  with rows and neighbours shuffled, if it is made with rules.h\n"
                     "  on several threads\n"
                     "  without vector instructions\n"
                     "  saved and loaded as it went\n",
                     evo_model_name(runner->model), seed, steps);
    return print_buffer(&text, error);
}
