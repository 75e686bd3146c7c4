// The two example programs, run as a user would run them.
#include "support.h"

#include <stdio.h>
#include <stdlib.h>

static int run(const char *example, const char *arguments)
{
    evo_buffer command = {0};
    setenv("EXAMPLES", build_path("examples/c"), 1);
    evo_buffer_print(&command, "\"$EXAMPLES\"/%s %s >output 2>&1", example, arguments);
    int status = system(command.data);
    evo_buffer_free(&command);
    return status;
}

static long catches_in(const char *wave)
{
    const char *line = strstr(read_file("output"), wave);
    ck_assert_ptr_nonnull(line);
    return strtol(line + strlen(wave), NULL, 10);
}

START_TEST(enemies_learn_and_another_program_runs_their_brain)
{
    ck_assert_int_eq(run("enemies", "brain.json"), 0);
    ck_assert_int_gt(catches_in("wave 10:"), 4 * catches_in("wave 1:"));
    ck_assert_int_eq(run("run_brain", "brain.json 2 0"), 0);
    ck_assert_double_gt(strtod(read_file("output"), NULL), 0); // towards the player
    ck_assert_int_eq(run("run_brain", "brain.json -2 0"), 0);
    ck_assert_double_lt(strtod(read_file("output"), NULL), 0);
    ck_assert_int_ne(run("run_brain", "brain.json 1"), 0);
    assert_contains(read_file("output"), "has 2 inputs, not 1");
}
END_TEST

TESTS(enemies_learn_and_another_program_runs_their_brain)
