// What the command does for the author of a world.
#include "shell.h"

static const char *check_order(int status, const char *arguments)
{
    return evosim(status, formatted("check order --plugin '%s' --seed 4 --steps 5 %s",
                                    build_path("tests/command/order.so"), arguments));
}

START_TEST(one_history_exits_0_and_says_what_was_tried)
{
    const char *said = check_order(0, "");
    assert_contains(said, "order has one history for seed 4, over 5 steps");
    assert_contains(said, "neighbours shuffled");
}
END_TEST

START_TEST(sum_that_depends_on_order_exits_1_and_is_named)
{
    const char *said = check_order(1, "--set careless=true");
    assert_contains(said, "in step 1, the phase look gives another \"seen\"");
    assert_contains(said, "(seed 4)");
}
END_TEST

START_TEST(source_gives_the_seed_and_the_steps)
{
    evosim(0, "run critters --seed 9 --steps 3 --save s.evo --genomes g.json --scenario s.json");
    assert_contains(evosim(0, "check s.json"), "for seed 9, over 3 steps");
    assert_contains(evosim(0, "check s.evo --steps 2"), "for seed 9, over 2 steps");
    evosim(0, "check critters --preset classic --founder-genomes g.json --steps 2");
    assert_contains(evosim(1, "check critters --founder-genomes g.json --memory-limit 1e4"),
                    "g.json");
    assert_contains(evosim(2, "check critters --json"), "check does not take --json");
    assert_contains(evosim(2, "check critters --threads 2"), "check does not take --threads");
}
END_TEST

START_TEST(inspect_names_a_brains_senses_and_actions)
{
    const char *line = formatted("inspect meadow --agent 1 --plugin '%s'",
                                 build_path("examples/worlds/meadow.so"));
    assert_contains(evosim(0, line), "Brain:\nIn\n    grazers_0 grazers_1 ");
    assert_contains(evosim(0, formatted("%s --json", line)), "\"energy\", \"turn\", \"push\"]}");
}
END_TEST

TESTS(inspect_names_a_brains_senses_and_actions, one_history_exits_0_and_says_what_was_tried,
      sum_that_depends_on_order_exits_1_and_is_named, source_gives_the_seed_and_the_steps)
