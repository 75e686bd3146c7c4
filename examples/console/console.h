// The evosim command. It uses only public headers, and names no world.
#ifndef CONSOLE_H
#define CONSOLE_H

#include "runner.h"

// run.c

// All that comes before the first step, and all that comes after the last. `status` is the run's.
evo_status begin_run(runner *runner, evo_error *error);
evo_status end_run(runner *runner, evo_status status, evo_error *error);

// describe.c

void append_json_value(evo_buffer *text, const evo_param *param, const char *value);

// The verbs: run.c, watch.c, describe.c, inspect.c, check.c, evidence.c

evo_status run(runner *runner, evo_error *error);
evo_status watch(runner *runner, evo_error *error);
evo_status list(runner *runner, evo_error *error);
evo_status params(runner *runner, evo_error *error);
evo_status inspect(runner *runner, evo_error *error);
evo_status check(runner *runner, evo_error *error);
evo_status find_evidence(runner *runner, evo_error *error);

#endif
