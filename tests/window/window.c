// evosim-sdl, as a person uses it. What it should show comes from the library, run without it.
#include "desktop.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static void see_hash(uint64_t hash)
{
    see(formatted("*hash %016" PRIx64, hash));
}

static uint64_t hash_after(const char *source, const char *settings, uint64_t seed, uint64_t steps)
{
    evo_world *world = run_world(source, settings, seed, steps);
    uint64_t hash = evo_world_hash(world);
    evo_world_destroy(world);
    return hash;
}

static void fill_in(const char *label, const char *text)
{
    sight field = see(label);
    xdotool("mousemove %d %d click 1", field.x + 200, field.y);
    enter(text);
}

START_TEST(start_screen_takes_a_world_a_scenario_a_parameter_and_a_seed)
{
    ck_assert_int_eq(symlink(source_path("scenarios"), "scenarios"), 0);
    open_window("--paused");
    click("Blobs");
    click("Calm");
    click("any");
    enter("7");
    click("Start");
    see_hash(hash_after("blobs", "preset=calm", 7, 0));

    click("* Worlds");
    click("Critters");
    click("Famine");
    sight founders = see_after("Founders", "*");
    xdotool("mousemove %d %d click 1", founders.x, founders.y);
    enter("33");
    click("any");
    xdotool("type 8");
    click("Start");
    see("33 alive");
    see_hash(hash_after("scenarios/critters/famine.json", "founders=33", 8, 0));
    close_window();
}
END_TEST

START_TEST(watched_run_ends_with_the_hash_of_a_headless_one)
{
    evo_registry *registry;
    assert_ok(evo_registry_create(&registry, &error));
    const evo_model *model;
    for (size_t i = 0; (model = evo_registry_model(registry, i)); i++) {
        const char *name = evo_model_name(model);
        open_window(formatted("%s --seed 3 --steps 16 --speed 30 --paused", name));
        xdotool("mousemove %d %d click 1 key c key f key space", MIDDLE_X, MIDDLE_Y);
        uint64_t hash = hash_after(name, "", 3, 16);
        see_hash(hash);
        assert_contains(close_window(), formatted("step 16, hash %016" PRIx64, hash));
    }
    evo_registry_destroy(registry);
}
END_TEST

START_TEST(click_selects_the_agent_under_the_pointer)
{
    evo_world *world =
        make_world("critters", "width=5 height=5 founders=12 start_food=0 start_walls=0", 1);
    open_window("critters --seed 1 --paused --set width=5 --set height=5 --set founders=12 "
                "--set start_food=0 --set start_walls=0");
    enum { CELL = 120 };
    for (size_t row = 0; row < 2; row++) {
        xdotool("mousemove %.0f %.0f click 1",
                MIDDLE_X + CELL * (column_of(world, NULL, "x")[row] - 2),
                MIDDLE_Y + CELL * (column_of(world, NULL, "y")[row] - 2));
        see(formatted("Critter %zu", row + 1));
        see(formatted("Critter %zu *age 0*", row + 1));
    }
    see("Brain");
    see_after("Energy", "40");

    // Following brings it to the middle.
    click("Follow");
    see("Keep the camera on it*");
    xdotool("mousemove %d %d", MIDDLE_X, MIDDLE_Y);
    see("Critter 2 *age 0*");
    click("Breed");
    see("22 alive");
    click("Remove it");
    see("21 alive");
    see("Died at step 0: removed");
    close_window();
    evo_world_destroy(world);
}
END_TEST

START_TEST(rewinding_and_going_forward_repeats_brush_strokes_and_sliders)
{
    open_window("critters --seed 5 --paused");
    uint64_t before = go_to(40);
    ck_assert_uint_eq(before, hash_after("critters", "", 5, 40));
    go_to(50);
    xdotool("key 3 mousemove 400 200 mousedown 1 mousemove 700 500 mouseup 1");
    go_to(90);
    click("Rules");
    sight food = see("Food per step");
    xdotool("mousemove %d %d click 1", food.x + 120, food.y + 19);
    xdotool("key 5 mousemove 300 500 mousedown 1 mousemove 800 200 mouseup 1");
    uint64_t end = go_to(200);

    ck_assert_uint_eq(go_to(40), before);
    ck_assert_uint_eq(go_to(200), end);
    xdotool("key BackSpace");
    see("* step 150 *hash *");
    xdotool("key Home");
    see_hash(hash_after("critters", "", 5, 0));
    xdotool("key End");
    see_hash(end);

    const char *scenario = export("Run as a scenario", "json");
    ck_assert_uint_eq(replay(scenario, 200), end);
    const char *const changes[] = {"\"wall\"", "\"kill\"", "\"set\""};
    for (size_t i = 0; i < COUNT(changes); i++)
        assert_contains(read_file(scenario), changes[i]);

    go_to(40);
    click("Add 10");
    see("A new future begins at step 40");
    ck_assert_uint_ne(go_to(200), end);
    close_window();
}
END_TEST

START_TEST(saved_world_loads_and_a_bad_file_leaves_the_running_one)
{
    write_file("kept.evo", "precious");
    write_file("bad.json", "{\"world\": \"critters\", \"params\": {\"widht\": 9}}");
    open_window("blobs --seed 2 --paused");
    uint64_t saved = go_to(30);
    click("Save");
    enter("kept.evo");
    see("That file exists*");
    ck_assert_str_eq(read_file("kept.evo"), "precious");
    xdotool("key Return");
    see("Saved kept.evo");
    ck_assert_uint_eq(replay("kept.evo", 0), saved);

    uint64_t later = go_to(60);
    xdotool("key ctrl+o");
    enter("bad.json");
    see("bad.json*widht*");
    xdotool("key Escape");
    see_no("Open a file");
    drop("absent.evo");
    see("*absent.evo*");
    see_hash(later);

    click("Open");
    click("kept.evo");
    click("Open it");
    see_hash(saved);
    ck_assert_uint_eq(go_to(60), later);
    drop("kept.evo");
    see_hash(saved);
    close_window();
}
END_TEST

START_TEST(window_answers_while_the_world_runs_flat_out)
{
    open_window("critters --seed 1 --preset large --speed max");
    xdotool("key h");
    see("Keys");
    see_change("Step", "[0-9]*", see_after("Step", "[0-9]*"));
    xdotool("key Escape");
    see_no("Keys");
    click("Pause");
    see("*hash *");

    // So does a jump that would never end.
    xdotool("key g");
    enter("1e15");
    see("*going to step*");
    click("Pause");
    see("*hash *");
    close_window();
}
END_TEST

START_TEST(player_steers_through_commands_that_replay)
{
    open_window("arena --seed 1 --paused");
    click("Play");
    see("Stop playing");
    xdotool("mousemove %d %d keydown w keydown Left mousedown 1", MIDDLE_X + 100, MIDDLE_Y - 100);
    xdotool("mouseup 1 keyup Left keyup w key Escape key space");
    see_no("Stop playing");
    see("*hash *");
    uint64_t steps = strtoull(strstr(see("*hash *").text, "step") + strlen("step"), NULL, 10);
    const char *scenario = export("Run as a scenario", "json"), *text = read_file(scenario);
    const char *const words[] = {"\"walk\"", "\"turn\"", "\"fire\"", "\"aim\"", "\"release\""};
    for (size_t i = 0; i < COUNT(words); i++)
        assert_contains(text, words[i]);
    see_hash(replay(scenario, steps));
    close_window();
}
END_TEST

START_TEST(exports_go_to_new_files)
{
    write_file("critters-20.png", "precious");
    open_window("critters --seed 1 --paused");
    go_to(20);
    const char *picture = export("Picture as PNG", "png");
    ck_assert_mem_eq(read_file(picture), "\x89PNG", 4);
    ck_assert_str_eq(read_file("critters-20.png"), "precious");

    evo_world *world = run_world("critters", "", 1, 20);
    const char *csv = read_file(export("Charts as CSV", "csv"));
    assert_contains(csv, "step,population,");
    assert_contains(csv, formatted("\n20,%zu,", evo_world_population(world)));
    evo_world_destroy(world);

    xdotool("key v key period key period key v");
    see("Saved critters-20.gif");
    ck_assert_mem_eq(read_file("critters-20.gif"), "GIF89a", 6);
    close_window();
}
END_TEST

START_TEST(reports_and_commands_come_from_the_model)
{
    open_window("ecosystem --seed 1 --paused --set abundance=0.1");
    click("Actions");
    click("Show");
    see("species *clover *hare *fox");
    click("Close");
    click("Report: census");
    click("Command: cull");
    click("Do it");
    see("*cull*species*");
    sight species = see("Species");
    xdotool("mousemove %d %d click 1 type clover", species.x + 200, species.y);
    click("Do it");
    evo_world *world = make_world("ecosystem", "abundance=0.1", 1);
    assert_ok(try_command(world, "cull", "species=clover"));
    see_hash(evo_world_hash(world));
    evo_world_destroy(world);
    close_window();
}
END_TEST

START_TEST(clicks_land_in_a_window_that_is_magnified_and_resized)
{
    open_window("critters --seed 1 --paused --size 1000x600 --scale 1.2");
    sight before = see("Help");
    xdotool("search --name ^evosim windowmove 0 0 windowsize 1280 720");
    see_change(NULL, "Help", before);
    click("Help");
    see("Keys");
    close_window();
}
END_TEST

// Key code 39 is S on a US keyboard, and 60 is its full stop.
START_TEST(keys_work_in_other_layouts)
{
    static const char *const layouts[][4] = {{"de", "bracketright", "period", "ctrl+s"},
                                             {"fr", "bracketright", "period", "ctrl+s"},
                                             {"ru", "35", "60", "ctrl+39"}};
    open_display();
    for (size_t i = 0; i < COUNT(layouts); i++) {
        use_layout(layouts[i][0]);
        open_window("critters --seed 1 --paused --speed 10");
        xdotool("key %s", layouts[i][1]);
        see("20 / s");
        xdotool("key %s", layouts[i][2]);
        see("* step 1 *hash *");
        xdotool("key %s", layouts[i][3]);
        see("Save it");
        ck_assert_int_eq(signal_window(SIGTERM), 0);
    }
}
END_TEST

START_TEST(restart_starts_a_new_world_after_extinction)
{
    open_window("critters --seed 1 --restart --speed max --set max_age=3 --set founders=2");
    see("*All life has died out");
    see("A new world begins, with another seed");
    see_no("seed 1 *");
    close_window();
    open_window("critters --seed 1 --restart-after 3 --speed 30");
    see("seed *");
    see_no("seed 1 *");
    close_window();
}
END_TEST

START_TEST(what_cannot_start_ends_with_a_message)
{
    unsetenv("DISPLAY");
    setenv("SDL_VIDEODRIVER", "x11", true);
    ck_assert_int_eq(run_window("critters"), 1);
    assert_contains(window_output(), "no display");
    ck_assert_int_eq(run_window(write_file("cut.json", "{\"world\":")), 1);
    assert_contains(window_output(), "cut.json");
    ck_assert_int_eq(run_window("critters --set widht=9"), 2);
    assert_contains(window_output(), "did you mean \"width\"");
    ck_assert_int_eq(run_window("critters --speed fast"), 2);
    assert_contains(window_output(), "--speed is \"fast\"");
    ck_assert_int_eq(run_window("critters --pause"), 2);
    assert_contains(window_output(), "did you mean --paused?");
    ck_assert_int_eq(run_window("critters --genomes=g.json"), 2);
    assert_contains(window_output(), "does not take --genomes; use `evosim run`");
    ck_assert_int_eq(run_window("critters --restart --stats s.csv"), 2);
    assert_contains(window_output(), "--restart goes through many worlds, but --stats needs one");
    ck_assert_int_eq(run_window("critters --every 5"), 2);
    assert_contains(window_output(), "--every needs --stats");
    ck_assert_int_eq(run_window("critters --preset large --preset classic"), 2);
    assert_contains(window_output(), "--preset is given twice");
    write_file("old.csv", "precious");
    ck_assert_int_eq(run_window("critters --save no/folder.evo"), 1);
    assert_contains(window_output(), "no/folder.evo: cannot write");
    ck_assert_int_eq(run_window("critters --stats old.csv --save cut.evo"), 1);
    ck_assert(strcmp(read_file("old.csv"), "precious") == 0 && access("cut.evo", F_OK) != 0);
    open_display();
    ck_assert_int_eq(run_window("critters --font cut.json"), 1);
    assert_contains(window_output(), "cannot use cut.json as a font");
}
END_TEST

START_TEST(tool_adds_whichever_species_is_picked)
{
    const char *settings = "species=clover,oak founders=0 abundance=0.1";
    evo_world *world = make_world("ecosystem", settings, 1);
    open_window("ecosystem --seed 1 --paused --set species=clover,oak --set founders=0 "
                "--set abundance=0.1");
    click("Organisms");
    click("Clover");
    click("Oak");
    see_no("Clover");
    xdotool("mousemove %d %d click 1", MIDDLE_X, MIDDLE_Y);
    see(formatted("%zu alive", evo_world_population(world) + 20));
    assert_contains(read_file(export("Run as a scenario", "json")), "\"species\": \"oak\"");
    close_window();
    evo_world_destroy(world);
}
END_TEST

START_TEST(new_parameters_keep_the_import_even_after_a_save)
{
    evo_world *world = make_world("ecosystem", "preset=grove", 1);
    ck_assert(mkdir("wood", 0777) == 0 && mkdir("wood/plant", 0777) == 0
              && mkdir("wood/plant/elm", 0777) == 0);
    write_file("wood/plant/elm/base.json",
               report_of(world, "species_file", "species=oak file=base"));
    evo_world_destroy(world);
    world = run_world("wood", "founder_age=3", 1, 2);
    assert_ok(evo_world_save(world, "wood.evo", &error));
    evo_world_destroy(world);

    const char *const sources[] = {"wood --set founder_age=3", "wood.evo"};
    for (size_t i = 0; i < COUNT(sources); i++) {
        open_window(formatted("%s --paused", sources[i]));
        click("* Worlds");
        see("Wood");
        sight founders = see_after("Founders", "*");
        xdotool("mousemove %d %d click 1", founders.x, founders.y);
        enter("33");
        click("any");
        enter("8");
        click("Start");
        see("33 alive");
        see_hash(hash_after("wood", "founder_age=3 founders=33", 8, 0));
        close_window();
    }
}
END_TEST

START_TEST(long_argument_comes_from_a_file)
{
    evo_world *world = make_world("ecosystem", "", 1);
    write_file("base.json", report_of(world, "species_file", "species=clover file=base"));
    evo_world_destroy(world);
    ck_assert_uint_gt(strlen(read_file("base.json")), 1024);
    open_window("ecosystem --seed 1 --paused --set abundance=0.1");
    click("Actions");
    click("Report: census");
    click("Command: add species");
    fill_in("Name", "vetch");
    sight kingdom = see("Kingdom");
    xdotool("mousemove %d %d click 1", kingdom.x + 200, kingdom.y);
    see("Animal"); // or the click could go to "Plant" in the key
    click("Plant");
    fill_in("Base", "@absent.json");
    click("Do it");
    see("absent.json: cannot read*");
    fill_in("Base", "@base.json");
    click("Do it");
    see("Add species: done");
    click("Organisms");
    click("Clover");
    see("Vetch");
    close_window();
}
END_TEST

START_TEST(files_are_those_of_a_headless_run_despite_rewinds)
{
    const char *flags =
        "--every 5 --stats s.csv --events e.jsonl --agents a.csv --phylogeny t.nwk --json";
    open_window(formatted("critters --seed 5 --paused --checkpoint-every 50 --save w.evo "
                          "--image i.png --video v.gif --set width=32 %s",
                          flags));
    uint64_t checkpoint = go_to(50);
    go_to(60);
    ck_assert_uint_eq(replay("w.evo", 0), checkpoint);
    go_to(2);
    click("Add 10");
    go_to(30);
    go_to(1);
    uint64_t end = go_to(40);
    const char *scenario = export("Run as a scenario", "json");
    assert_contains(close_window(), formatted("\"hash\": \"%016" PRIx64 "\"", end));
    ck_assert_uint_eq(replay("w.evo", 0), end);
    ck_assert_mem_eq(read_file("i.png"), "\x89PNG", 4);
    ck_assert_mem_eq(read_file("v.gif"), "GIF89a", 6);

    const char *const files[] = {"s.csv", "e.jsonl", "a.csv", "t.nwk"};
    for (size_t i = 0; i < COUNT(files); i++)
        ck_assert_int_eq(rename(files[i], formatted("window-%s", files[i])), 0);
    run_command(formatted("run %s %s", scenario, flags));
    for (size_t i = 0; i < COUNT(files); i++)
        ck_assert_msg(strcmp(read_file(formatted("window-%s", files[i])), read_file(files[i])) == 0
                          && read_file(files[i])[0],
                      "%s differs", files[i]);
}
END_TEST

START_TEST(files_are_finished_when_another_world_starts)
{
    open_window("critters --seed 1 --paused --save first.evo --stats s.csv");
    uint64_t left = go_to(10);
    xdotool("key ctrl+n");
    see("The files of the command line are finished*");
    go_to(20);
    close_window();
    ck_assert_uint_eq(replay("first.evo", 0), left);
    ck_assert(strstr(read_file("s.csv"), "\n10,") && !strstr(read_file("s.csv"), "\n11,"));
}
END_TEST

TESTS(start_screen_takes_a_world_a_scenario_a_parameter_and_a_seed,
      watched_run_ends_with_the_hash_of_a_headless_one, click_selects_the_agent_under_the_pointer,
      rewinding_and_going_forward_repeats_brush_strokes_and_sliders,
      saved_world_loads_and_a_bad_file_leaves_the_running_one,
      window_answers_while_the_world_runs_flat_out, player_steers_through_commands_that_replay,
      exports_go_to_new_files, reports_and_commands_come_from_the_model,
      clicks_land_in_a_window_that_is_magnified_and_resized, keys_work_in_other_layouts,
      restart_starts_a_new_world_after_extinction, what_cannot_start_ends_with_a_message,
      tool_adds_whichever_species_is_picked, new_parameters_keep_the_import_even_after_a_save,
      long_argument_comes_from_a_file, files_are_those_of_a_headless_run_despite_rewinds,
      files_are_finished_when_another_world_starts)
