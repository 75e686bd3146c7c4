// What `evosim watch` does to the run, and to the terminal.
#include "watch_terminal.h"
#include "worlds.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define DOOMED "critters --seed 1 --set founders=1 --set max_age=2 --set breed_age=9 "

static const char *hash_after(const char *source, uint64_t seed, uint64_t steps)
{
    evo_world *world = run_world(source, "", seed, steps);
    const char *hash = formatted("hash %016" PRIx64, evo_world_hash(world));
    evo_world_destroy(world);
    return hash;
}

static uint64_t time_in(const char *snapshot)
{
    evo_world *world;
    assert_ok(evo_world_load(NULL, snapshot, &world, &error));
    uint64_t time = evo_world_time(world);
    evo_world_destroy(world);
    return time;
}

START_TEST(a_watched_run_ends_with_the_hash_of_a_headless_one)
{
    evo_registry *registry;
    assert_ok(evo_registry_create(&registry, &error));
    const evo_model *model;
    for (size_t i = 0; (model = evo_registry_model(registry, i)); i++) {
        start_watching(
            formatted("%s --seed 7 --steps 20 --speed 300 --paused", evo_model_name(model)));
        wait_for("step 0 ");
        type("nni\033[C");
        wait_for("step 2 ");
        type("rn");
        wait_for("step 3 ");
        type("?? ");
        ck_assert_int_eq(wait_for_end(), 0);
        assert_contains(screen_text(), hash_after(evo_model_name(model), 7, 20));
    }
    evo_registry_destroy(registry);
}

START_TEST(keys_pause_step_and_change_the_speed)
{
    start_watching("critters --seed 1 --paused --speed 50");
    wait_for("step 0  paused");
    type("nnn");
    wait_for("step 3  paused");
    type(" ");
    wait_for("  50 steps/s");
    type("-");
    wait_for("  30 steps/s");
    type("-----");
    wait_for("  1 step/s");
    type("++++++++++");
    wait_for("full speed");
    type(" ");
    wait_for("paused");
    type("q");
    ck_assert_int_eq(wait_for_end(), 0);
}

START_TEST(a_saved_world_resumes_and_no_file_is_overwritten)
{
    write_file("critters-5-2.evo", "mine");
    start_watching("critters --seed 5 --paused");
    wait_for("step 0 ");
    type("nns");
    wait_for("Saved critters-5-2-2.evo");
    type("q");
    ck_assert_int_eq(wait_for_end(), 0);
    ck_assert_str_eq(read_file("critters-5-2.evo"), "mine");

    start_watching("critters-5-2-2.evo --steps 8 --speed 1000");
    ck_assert_int_eq(wait_for_end(), 0);
    assert_contains(screen_text(), hash_after("critters", 5, 10));
}

START_TEST(a_save_that_fails_gives_a_message_and_keeps_the_world)
{
    ck_assert(mkdir("folder", 0700) == 0);
    start_watching("critters --seed 1 --paused --save folder/run.evo");
    wait_for("step 0 ");
    ck_assert(rename("folder", "gone") == 0);
    type("ns");
    wait_for("folder/run.evo: cannot");
    ck_assert(mkdir("folder", 0700) == 0);
    type("ns");
    wait_for("Saved folder/run.evo");
    ck_assert_uint_eq(time_in("folder/run.evo"), 2);
    type("q");
    ck_assert_int_eq(wait_for_end(), 0);
}

START_TEST(a_bad_file_gives_a_message_on_the_usual_screen)
{
    start_watching(write_file("bad.json", "{\"world\": "));
    ck_assert_int_eq(wait_for_end(), 1);
    assert_contains(screen_text(), "evosim: bad.json");
    ck_assert(is_restored());
}

START_TEST(a_missing_encoder_is_told_on_the_screen_and_again_at_the_end)
{
    setenv("PATH", ".", true);
    start_watching("critters --seed 1 --paused --video run.mp4 --save run.evo");
    wait_for_row(22, "cannot start ffmpeg");
    type("nq");
    ck_assert_int_eq(wait_for_end(), 1);
    assert_contains(screen_text(), "cannot start ffmpeg");
    ck_assert_uint_eq(time_in("run.evo"), 1);
}

START_TEST(a_new_world_follows_extinction_only_if_asked)
{
    start_watching(DOOMED "--paused --restart");
    wait_for("seed 1");
    type("nn");
    wait_for("step 0  paused  seed 2");
    assert_contains(screen_text(), "Seed 1 had died out by step 2");
    type("q");
    ck_assert_int_eq(wait_for_end(), 0);

    start_watching(DOOMED "--speed 1000 --steps 9");
    ck_assert_int_eq(wait_for_end(), 0);
    assert_contains(screen_text(), "seed 1, step 9,");
}

START_TEST(a_new_world_follows_a_number_of_steps_with_the_next_seed)
{
    start_watching("critters --seed 1 --speed max --restart-after 10 --steps 25");
    ck_assert_int_eq(wait_for_end(), 0);
    assert_contains(screen_text(), hash_after("critters", 3, 5));
}

START_TEST(a_world_that_has_results_to_write_is_never_replaced)
{
    start_watching("critters --restart --stats run.csv");
    ck_assert_int_eq(wait_for_end(), 2);
    assert_contains(screen_text(), "--stats needs one");

    start_watching("critters --seed 1 --paused --save run.evo");
    wait_for("seed 1");
    type("w");
    wait_for("No new world: --save");
    type("q");
    ck_assert_int_eq(wait_for_end(), 0);

    start_watching("critters --seed 1 --paused");
    wait_for("seed 1");
    type("w");
    wait_for("seed 2");
    type("q");
    ck_assert_int_eq(wait_for_end(), 0);
}

START_TEST(the_terminal_is_restored_however_it_ends)
{
    static const struct {
        const char *keys;
        int signal;
        bool saves;
    } endings[] = {
        {"q", 0, true},         {"\003", SIGINT, true}, {"\034", SIGQUIT, false},
        {NULL, SIGTERM, true},  {NULL, SIGHUP, true},   {NULL, SIGSEGV, false},
        {NULL, SIGABRT, false}, {NULL, SIGXCPU, false}, {NULL, SIGUSR1, false},
    };
    for (size_t i = 0; i < COUNT(endings); i++) {
        pid_t program = start_watching(formatted("critters --seed 1 --save %zu.evo", i));
        wait_for("seed 1");
        ck_assert(!is_restored());
        if (endings[i].keys)
            type(endings[i].keys);
        else
            kill(program, endings[i].signal);
        ck_assert_int_eq(wait_for_end(), endings[i].signal ? 128 + endings[i].signal : 0);
        ck_assert_msg(is_restored(), "after signal %d", endings[i].signal);
        ck_assert_int_eq(access(formatted("%zu.evo", i), F_OK) == 0, endings[i].saves);
    }
}

// Its save waits for ever on a pipe that nobody reads.
START_TEST(a_second_ctrl_c_ends_it_with_the_terminal_restored)
{
    ck_assert(mkfifo("pipe", 0600) == 0);
    start_watching("critters --seed 1 --paused --save pipe");
    wait_for("seed 1");
    type("s");
    for (int press = 0; press < 2; press++) {
        usleep(300000);
        type("\003");
    }
    ck_assert_int_eq(wait_for_end(), 128 + SIGINT);
    ck_assert(is_restored());
}

START_TEST(a_suspended_viewer_gives_the_terminal_back_and_takes_it_again)
{
    pid_t program = start_watching_as_job("critters --seed 1 --paused");
    for (int round = 0; round < 2; round++) {
        wait_for("seed 1");
        ck_assert(!is_restored());
        kill(program, SIGTSTP);
        ck_assert_int_eq(wait_for_end(), 128 + SIGTSTP);
        ck_assert(is_restored());
        kill(program, SIGCONT);
    }
    wait_for("seed 1");
    type("q");
    ck_assert_int_eq(wait_for_end(), 0);
}

START_TEST(closing_the_terminal_still_saves_the_run)
{
    start_watching("critters --seed 1 --paused --save run.evo");
    wait_for("step 0 ");
    type("n");
    wait_for("step 1 ");
    hang_up();
    wait_for_end();
    ck_assert_uint_eq(time_in("run.evo"), 1);
}

START_TEST(without_a_terminal_it_prints_a_plain_table)
{
    start_watching("critters --seed 1 --steps 20 >table.txt");
    ck_assert_int_eq(wait_for_end(), 0);
    assert_contains(read_file("table.txt"), "step  population");
    assert_contains(read_file("table.txt"), hash_after("critters", 1, 20));
    ck_assert_ptr_null(strchr(read_file("table.txt"), '\033'));
}

TESTS(a_watched_run_ends_with_the_hash_of_a_headless_one, keys_pause_step_and_change_the_speed,
      a_saved_world_resumes_and_no_file_is_overwritten,
      a_save_that_fails_gives_a_message_and_keeps_the_world,
      a_bad_file_gives_a_message_on_the_usual_screen,
      a_missing_encoder_is_told_on_the_screen_and_again_at_the_end,
      a_new_world_follows_extinction_only_if_asked,
      a_new_world_follows_a_number_of_steps_with_the_next_seed,
      a_world_that_has_results_to_write_is_never_replaced, the_terminal_is_restored_however_it_ends,
      a_suspended_viewer_gives_the_terminal_back_and_takes_it_again,
      a_second_ctrl_c_ends_it_with_the_terminal_restored, closing_the_terminal_still_saves_the_run,
      without_a_terminal_it_prints_a_plain_table)
