// What evosim-sdl keeps of a run, however the user moves in it or leaves it.
#include "desktop.h"
#include "playback.h"

#include <signal.h>
#include <unistd.h>

START_TEST(files_are_of_the_latest_step_whichever_is_on_show)
{
    open_window("critters --seed 1 --paused --save r.evo --stats s.csv --rewind-memory 0");
    uint64_t latest = go_to(200);
    xdotool("key Home");
    see("* step 0 *hash *");
    assert_contains(close_window(), "step 200,");
    ck_assert_uint_eq(replay("r.evo", 0), latest);
    run_command("run r.evo --steps 1 --stats s.csv");
}
END_TEST

START_TEST(hangup_or_a_lost_display_costs_no_output)
{
    open_window("critters --seed 1 --paused --save r.evo --stats s.csv");
    uint64_t latest = go_to(20);
    ck_assert_int_eq(signal_window(SIGHUP), 0);
    ck_assert_uint_eq(replay("r.evo", 0), latest);

    open_window("r.evo --paused --save r.evo --stats s.csv");
    latest = go_to(30);
    ck_assert_int_eq(lose_display(), 1);
    ck_assert_uint_eq(replay("r.evo", 0), latest);
    assert_contains(read_file("s.csv"), "\n30,");
}
END_TEST

START_TEST(transcript_overwrites_no_input)
{
    const char *const scenario = "{\"world\": \"critters\"}";
    ck_assert_int_eq(run_window(write_file(".transcript", scenario)), 2);
    assert_contains(window_output(), "--transcript would overwrite");
    ck_assert_str_eq(read_file(".transcript"), scenario);
}
END_TEST

START_TEST(film_has_no_frame_of_a_future_that_was_given_up)
{
    open_window("critters --seed 1 --paused --video window.gif");
    go_to(5);
    go_to(2);
    click("Add 10");
    see("A new future begins*");
    go_to(3);
    const char *scenario = export("Run as a scenario", "json");
    close_window();
    ck_assert_uint_eq(read_gif("window.gif")->frames, 4);
    run_command(formatted("run %s --video command.gif", scenario));
    ck_assert_int_eq(shell("cmp window.gif command.gif"), 0);
}
END_TEST

START_TEST(change_in_the_past_drops_no_line_of_an_earlier_run)
{
    run_command("run critters --seed 1 --steps 10 --stats s.csv --save early.evo");
    run_command("run early.evo --steps 10 --stats s.csv");
    ck_assert_int_eq(shell("cp s.csv kept.csv"), 0);
    open_window("early.evo --paused --stats s.csv --save branch.evo");
    go_to(30);
    go_to(15);
    click("Add 10");
    see("s.csv goes on past the snapshot*");
    uint64_t latest = go_to(25);
    ck_assert_int_eq(signal_window(SIGTERM), 1);
    ck_assert_int_eq(shell("cmp s.csv kept.csv"), 0);
    ck_assert_uint_eq(replay("branch.evo", 0), latest);
}
END_TEST

START_TEST(start_screen_keeps_the_schedule_of_the_running_scenario)
{
    write_file("plan.json", "{\"world\": \"critters\", \"seed\": 3, \"schedule\": [{\"step\": 5, "
                            "\"set\": {\"food_per_step\": 40}}]}");
    open_window("plan.json --paused");
    uint64_t first = go_to(20);
    xdotool("key w");
    see("Plan");
    xdotool("key Return");
    see("* step 0 *hash *");
    ck_assert_uint_eq(go_to(20), first);
    close_window();
}
END_TEST

TESTS(files_are_of_the_latest_step_whichever_is_on_show, hangup_or_a_lost_display_costs_no_output,
      transcript_overwrites_no_input, film_has_no_frame_of_a_future_that_was_given_up,
      change_in_the_past_drops_no_line_of_an_earlier_run,
      start_screen_keeps_the_schedule_of_the_running_scenario)
