// What a user does with the arena: playing, moving genomes, reports, events and pictures.
#include "scenes.h"

#include <fcntl.h>
#include <glob.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

START_TEST(player_walks_aims_and_fires)
{
    evo_world *world = make_scene("", make_shooter(0, 0, 1, 1));
    assert_ok(try_command(world, "steer", "walk=-0.5"));
    run_steps(world, 10);
    ck_assert(first_of(world, NULL, "y") == -15 && evo_world_rows(world, "shots") == 0);
    assert_ok(try_command(world, "aim", "x=30 y=55"));
    assert_ok(try_command(world, "steer", "turn=-1 fire=true"));
    run_steps(world, 5);
    ck_assert_uint_eq(evo_world_rows(world, "shots"), 1);
    assert_near(first_of(world, "shots", "x"), 60);
    assert_near(first_of(world, "shots", "y"), -95);
    assert_near(fabs(first_of(world, NULL, "heading")), M_PI);
    assert_ok(try_command(world, "release", ""));
    run_steps(world, 1);
    assert_near(first_of(world, NULL, "y"), -18);
    evo_world_destroy(world);
}
END_TEST

START_TEST(game_sets_the_controls_as_inputs)
{
    evo_world *world = make_scene("", make_shooter(0, 0, 0, 1));
    assert_ok(evo_world_input(world, "in_use", 1, &error));
    assert_ok(evo_world_input(world, "walk", -0.5, &error));
    run_steps(world, 10);
    ck_assert(first_of(world, NULL, "y") == -15 && first_of(world, "controls", "walk") == -0.5);
    evo_world_destroy(world);
}
END_TEST

START_TEST(attempt_that_was_played_at_all_stays_out_of_the_pool)
{
    evo_world *world = make_scene("max_attempt_time=1", make_shooter(0, 0, 0, 0));
    assert_ok(try_command(world, "steer", ""));
    run_steps(world, 11);
    assert_ok(try_command(world, "release", ""));
    run_attempts(world, 1);
    ck_assert(evo_world_rows(world, "shooter_pool") == 1 && last_of(world, "log", "number") == -1);
    assert_contains(report_of(world, "log", "from=3"), "Played, not stored: score 0 in 1.0 s");
    run_attempts(world, 1);
    ck_assert_double_eq(last_of(world, "shooter_pool", "number"), 1);
    evo_world_destroy(world);
}
END_TEST

START_TEST(log_tells_each_attempt_in_turn)
{
    evo_world *world = make_scene("max_attempt_time=1 mutation_strength=0 flea_speed=0 pool_size=4 "
                                  "founder_score=0 score_offset=0.001 crossover_chance=1",
                                  make_shooter(1, 0, 0, 0));
    add_flea(world, 50, 0, "");
    run_attempts(world, 1);
    const char *brain = "Hidden\n"
                        "    Linear: 1.000 0.000 0.000\n"
                        "    Linear: 0.000 0.000 0.000\n"
                        "    Linear: 0.000 0.000 0.000\n"
                        "Out\n"
                        "    Linear: 1.000 0.000 0.000 0.000\n"
                        "    Linear: 0.000 0.000 0.000 0.000\n"
                        "    Linear: 0.000 0.000 0.000 0.000\n";
    ck_assert_str_eq(report_of(world, "log", "from=2"),
                     formatted("Attempt 2: spawned, 0 rounds of mutation\nMut 0\n%s"
                               "Stored as 1: score 40 in 1.0 s, pool size 2\n\n"
                               "Attempt 3: parents 1 and 1, 2 rounds of mutation\nMut 2\n%s",
                               brain, brain));
    assert_contains(report_of(world, "log", ""), "Cut short, not stored");
    ck_assert_str_eq(report_of(world, "log", "from=4"), "");
    ck_assert_str_eq(report_of(world, "brain_table", "attempt=2"), formatted("Mut 0\n%s", brain));
    ck_assert_str_eq(report_of(world, "brain_table", "best=true"), formatted("Mut 0\n%s", brain));

    evo_buffer text = {0};
    const evo_setting both[] = {{"attempt", "9"}, {"best", "true"}};
    assert_fails(evo_world_report(world, "brain_dot", both, 1, &text, &error), EVO_INVALID,
                 "attempt is 9; expected 1 to 3");
    assert_fails(evo_world_report(world, "brain_dot", both, 2, &text, &error), EVO_INVALID,
                 "only one of");
    evo_buffer_free(&text);
    evo_world_destroy(world);
}
END_TEST

// Graphviz's exit status. It warns of some mistakes without failing, so that counts as 1.
static int run_dot(const char *path)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, write_file("drawn", ""), O_WRONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, write_file("warnings", ""), O_WRONLY,
                                     0);
    char *arguments[] = {"dot", "-Tplain", (char *)path, NULL};
    pid_t child;
    int missing = posix_spawnp(&child, "dot", &actions, NULL, arguments, environ), status;
    posix_spawn_file_actions_destroy(&actions);
    if (missing)
        skip_test("Graphviz is not installed");
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    return status || read_file("warnings")[0];
}

START_TEST(graphviz_accepts_every_brain_of_a_run)
{
    ck_assert_int_ne(run_dot(write_file("broken.dot", "digraph { I0 -> }")), 0);
    static const char *const runs[] = {"", "preset=classic hidden_neurons=6"};
    enum { ATTEMPTS = 100 };
    for (size_t run = 0; run < COUNT(runs); run++) {
        evo_world *world = make_world("arena", formatted("%s steps_per_second=10", runs[run]), 1);
        evo_buffer text = {0};
        for (int i = 0; i < ATTEMPTS; i++) {
            assert_ok(evo_world_report(world, "brain_dot", NULL, 0, &text, &error));
            run_attempts(world, 1);
        }
        ck_assert_int_eq(run_dot(write_file("brains.dot", text.data)), 0);
        int drawn = 0;
        for (const char *at = read_file("drawn"); (at = strstr(at, "\nstop\n")); at++)
            drawn++;
        ck_assert_int_eq(drawn, ATTEMPTS);
        ck_assert(!strstr(text.data, "O3") && strstr(text.data, "H2 -> O2"));
        evo_buffer_free(&text);
        evo_world_destroy(world);
    }
}
END_TEST

START_TEST(saved_champion_founds_the_pool_of_a_new_world)
{
    evo_world *world = make_world("arena", "steps_per_second=10", 1), *garden;
    run_attempts(world, 20);
    const char *saved = write_file("champion.json", report_of(world, "brain_json", "best=true"));
    evo_genome *founders[] = {NULL, make_flea(4, 5, 6), make_flea(4, 5, 6)};
    assert_ok(evo_genome_load(saved, &founders[0], &error));
    assert_ok(try_founders("mutation_strength=0", founders, 3, 2, &garden));
    evo_genome *first = shooter_of(garden);
    ck_assert(evo_genome_equal(first, founders[0]));
    ck_assert(evo_world_rows(garden, "shooter_pool") == 1 && statistic_of(world, "best_score") > 0);
    ck_assert(statistic_of(garden, "turn_bias_mean") == 6);
    ck_assert_double_eq(first_of(garden, "flea_pool", "weight"), 2);
    evo_genome_destroy(first);
    for (size_t i = 0; i < COUNT(founders); i++)
        evo_genome_destroy(founders[i]);
    evo_world_destroy(garden);
    evo_world_destroy(world);
}
END_TEST

static void move_all_the_living(const char *settings)
{
    evo_world *world = run_world("arena", settings, 1, 300);
    evo_world *other = run_world("arena", settings, 2, 300);
    evo_genome **sent, **found;
    size_t count, found_count;
    assert_ok(evo_world_genomes(world, NULL, NULL, &sent, &count, NULL, &error));
    assert_ok(evo_world_spawn(other, NULL, (const evo_genome *const *)sent, count, &error));
    assert_ok(evo_world_genomes(other, NULL, NULL, &found, &found_count, NULL, &error));
    ck_assert(count > 5 && found_count == count);
    for (size_t i = 0; i < count; i++)
        ck_assert(evo_genome_equal(sent[i], found[i]));
    assert_ok(evo_world_spawn(other, "flea", NULL, 4, &error));
    ck_assert_uint_eq(evo_world_population(other), count + 4);
    assert_ok(evo_world_spawn(other, "shooter", NULL, 1, &error));
    assert_contains(report_of(other, "brain_table", ""), "Linear: 0.001 0.001 0.001");
    evo_genomes_destroy(sent, count);
    evo_genomes_destroy(found, found_count);
    evo_world_destroy(world);
    evo_world_destroy(other);
}

START_TEST(all_the_living_can_be_spawned_in_another_arena)
{
    move_all_the_living("spawn_rate=5");
    move_all_the_living("spawn_rate=5 flea_hidden_neurons=4 flea_mutation_strength=1");
}
END_TEST

static evo_genome *minimal(size_t inputs)
{
    evo_genome *genome;
    assert_ok(evo_genome_create_minimal(inputs, 3, EVO_ACTIVATION_LINEAR, &genome, &error));
    return genome;
}

START_TEST(what_does_not_fit_is_refused_and_changes_nothing)
{
    evo_world *world = run_world("arena", "max_fleas=2 spawn_rate=100", 1, 30), *unmade;
    uint64_t hash = evo_world_hash(world);
    const struct {
        evo_genome *genome;
        const char *group, *reason;
    } cases[] = {
        {minimal(4), NULL, "has 4 inputs and 3 outputs"},
        {minimal(2), NULL, "link from 0 to 2"},
        {make_even_shooter(4, 1, EVO_ACTIVATION_RELU), NULL,
         "4 hidden neurons, but hidden_neurons is 3"},
        {make_flea(0, 5000, 0), NULL, "locus 1 is 5000; expected -1000 to 1000"},
        {make_left_turner(1), NULL, "1 hidden neurons, but flea_hidden_neurons is 0"},
        {minimal(2), "flea", "expected 3 reals"},
        {make_flea(0, 0, 0), "shooter", "expected a graph"},
        {make_flea(0, 0, 0), "ants", "no group \"ants\"; expected shooter or flea"},
        {make_flea(0, 0, 0), "flea", "3 fleas, but max_fleas is 2"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        if (!cases[i].group)
            assert_fails(try_founders("", &cases[i].genome, 1, 1, &unmade), EVO_INVALID,
                         cases[i].reason);
        assert_fails(try_spawn(world, cases[i].group, cases[i].genome), EVO_INVALID,
                     cases[i].reason);
    }
    assert_fails(evo_world_spawn(world, "shooter", NULL, 2, &error), EVO_INVALID, "2 shooters");
    assert_fails(try_command(world, "spawn", "x=0 y=0"), EVO_INVALID, "max_fleas");
    assert_fails(evo_world_spawn(world, "flea", NULL, 2000000000, &error), EVO_INVALID,
                 "max_fleas");
    ck_assert_uint_eq(evo_world_hash(world), hash);
    run_steps(world, 1);
    evo_world_destroy(world);
}
END_TEST

static evo_status list_events(evo_world *world, const evo_event *events, size_t count, void *user,
                              evo_error *problem)
{
    (void)world, (void)problem;
    for (const evo_event *event = events; event < events + count; event++)
        evo_buffer_print(user, "%s %d %d %g; ", event->name, (int)event->id, (int)event->other,
                         event->amount);
    return EVO_OK;
}

START_TEST(observer_hears_of_kills_bites_and_milestones)
{
    evo_world *world = make_scene("max_attempt_time=1 flea_speed=0", make_shooter(0, 0, 0, 0));
    evo_buffer heard = {0};
    assert_ok(evo_world_observe(world,
                                EVO_EVENT_ENCOUNTER | EVO_EVENT_MILESTONE | EVO_EVENT_EXTINCTION,
                                list_events, &heard, &error));
    add_flea(world, 0, 50, "");
    add_flea(world, 0, -5, "");
    run_steps(world, 12);
    ck_assert_str_eq(heard.data,
                     "bite 4 2 1; kill 2 3 40; first_kill 2 3 0; finish 2 0 40; survivor 2 0 0; ");
    assert_ok(evo_world_set(world, "max_attempt_time", "60", &error));
    assert_ok(try_spawn(world, NULL, make_shooter(0, 0, 0, 0)));
    for (int kill = 1; kill <= 30; kill++) {
        ck_assert(!strstr(heard.data, "good_attempt"));
        add_flea(world, 0, 20, "");
        run_steps(world, kill == 1 ? 6 : 5);
    }
    assert_contains(heard.data, "good_attempt");
    evo_buffer_free(&heard);
    evo_world_destroy(world);
}
END_TEST

typedef struct picture {
    size_t bodies, links, neurons;
    evo_shape last_body, first_neuron;
} picture;

static evo_status take_in(evo_shape_type type, const evo_shape *shapes, size_t count, void *user,
                          evo_error *problem)
{
    (void)problem;
    enum { PANEL = 7 };
    picture *seen = user;
    for (const evo_shape *shape = shapes; shape < shapes + count; shape++) {
        if (shape->id && seen->bodies++ == 0)
            seen->last_body = *shape;
        seen->links += shape->legend == PANEL && type == EVO_SHAPE_LINE;
        if (shape->legend == PANEL && type == EVO_SHAPE_DISC && seen->neurons++ == 0)
            seen->first_neuron = *shape;
    }
    return EVO_OK;
}

static picture picture_of(evo_world *world)
{
    picture seen = {0};
    evo_renderer *renderer;
    assert_ok(evo_renderer_create(NULL, take_in, &seen, &renderer, &error));
    assert_ok(evo_world_draw(world, renderer, &error));
    evo_renderer_destroy(renderer);
    return seen;
}

START_TEST(picture_has_up_at_the_top_and_the_live_brain_in_the_corner)
{
    evo_world *world = make_scene("", make_shooter(1, 0, 0, 0.5f));
    ck_assert_uint_eq(picture_of(world).first_neuron.colour, 0x6b6b6b);
    add_flea(world, 0, -200, "");
    picture seen = picture_of(world);
    ck_assert(seen.bodies == 2 && seen.last_body.y == 200 && seen.links == 3 && seen.neurons == 8);
    ck_assert(seen.first_neuron.x < -200 && seen.first_neuron.y > 150);
    ck_assert_uint_eq(seen.first_neuron.colour, 0xb5a636); // half way to yellow
    add_flea(world, 100, 0, "");
    ck_assert_uint_eq(picture_of(world).first_neuron.colour, 0x52669c); // a third of it to blue
    evo_world_destroy(world);
}
END_TEST

START_TEST(arena_without_its_shooter_is_sound_until_the_next_is_bred)
{
    evo_world *world = run_world("arena", "spawn_rate=20", 1, 100), *copy;
    assert_ok(evo_world_kill(world, &(uint64_t){1}, 1, &error));
    size_t fleas = evo_world_population(world);
    ck_assert(fleas > 0 && statistic_of(world, "fleas") == (double)fleas);
    ck_assert_uint_eq(picture_of(world).bodies, fleas);
    evo_brain *brain;
    assert_ok(evo_world_brain(world, (uint64_t)first_of(world, NULL, "id"), &brain, &error));
    ck_assert_uint_eq(evo_brain_outputs(brain), 1);
    evo_brain_destroy(brain);
    assert_ok(evo_world_clone(world, &copy, &error));
    run_steps(copy, 1);
    ck_assert(evo_world_population(copy) == 1 && statistic_of(copy, "attempt") == 2);
    ck_assert(evo_world_rows(copy, "shooter_pool") == 1 && last_of(copy, "log", "shooter") == 1);
    evo_world_destroy(copy);
    evo_world_destroy(world);
}
END_TEST

START_TEST(every_scenario_runs)
{
    glob_t found;
    ck_assert_int_eq(glob(source_path("scenarios/arena/*.json"), 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        evo_world *world = run_world(found.gl_pathv[i], "", 1, 600);
        ck_assert_double_gt(statistic_of(world, "births_total"), 1);
        evo_world_destroy(world);
    }
    globfree(&found);
}
END_TEST

static evo_status try_report(evo_world *world, const char *name, const char *key, const char *value)
{
    evo_buffer text = {0};
    evo_status status = evo_world_report(world, name, &(evo_setting){key, value}, 1, &text, &error);
    evo_buffer_free(&text);
    return status;
}

START_TEST(best_is_the_shooter_that_made_the_best_score_or_is_refused)
{
    evo_world *world = make_scene("max_attempt_time=1 reload_time=0.1 pool_size=4 cull=oldest",
                                  make_shooter(1, 0, 0, 0));
    add_flea(world, 50, 0, "");
    run_attempts(world, 1);
    ck_assert_double_eq(statistic_of(world, "best_score"), 40);
    char champion[512];
    snprintf(champion, sizeof champion, "%s", report_of(world, "brain_table", "attempt=2"));
    // At first the pool holds it beside the founder's nominal 800, and later only the log does.
    for (int i = 0; i < 2; i++) {
        ck_assert_str_eq(report_of(world, "brain_table", "best=true"), champion);
        ck_assert_str_ne(report_of(world, "brain_table", "pool_best=true"), champion);
        run_attempts(world, 130);
    }
    assert_fails(try_report(world, "brain_json", "best", "true"), EVO_INVALID,
                 "the shooter that scored 40 has left the pool and the log");
    evo_world_destroy(world);
}
END_TEST

START_TEST(log_refuses_attempts_that_it_no_longer_holds)
{
    evo_world *world = make_scene("max_attempt_time=1", make_shooter(1, 0, 0, 0));
    assert_ok(try_report(world, "log", "from", "1"));
    run_attempts(world, 260);
    assert_fails(try_report(world, "log", "from", "5"), EVO_INVALID,
                 "from is 5, but the log holds the last 256 attempts, from 6");
    assert_ok(try_report(world, "log", "from", "6"));
    assert_ok(try_report(world, "log", "from", "0"));
    evo_world_destroy(world);
}
END_TEST

// A limit just above what the world holds leaves room for ever more of the spawn.
START_TEST(shooter_that_does_not_fit_in_memory_leaves_the_attempt_under_way)
{
    evo_world *world = run_world(
        "arena", "hidden_neurons=64 spawn_rate=0 reload_time=0.01 shot_lifetime=60", 1, 2000);
    evo_buffer snapshot = {0};
    assert_ok(evo_world_write_snapshot(world, &snapshot, &error));
    evo_config *config;
    assert_ok(evo_config_parse(NULL, snapshot.data, snapshot.size, "s", NULL, &config, &error));
    evo_genome *genomes[201] = {shooter_of(world)};
    for (size_t i = 1; i < COUNT(genomes); i++)
        genomes[i] = make_flea(1, 0, 0);
    size_t refusals = 0;
    for (size_t limit = 20000, done = false; !done; limit += 1024) {
        evo_world *tight;
        assert_ok(evo_config_set_number(config, "memory_limit", (double)limit, &error));
        if (evo_world_create(config, 1, &tight, &error))
            continue;
        done = !evo_world_spawn(tight, NULL, (const evo_genome **)genomes, COUNT(genomes), &error);
        if (!done) {
            refusals += error.status == EVO_NO_MEMORY;
            ck_assert_uint_eq(evo_world_hash(tight), evo_world_hash(world));
            ck_assert_double_eq(statistic_of(tight, "attempt"), 1);
        }
        evo_world_destroy(tight);
    }
    ck_assert_uint_gt(refusals, 10);
    for (size_t i = 0; i < COUNT(genomes); i++)
        evo_genome_destroy(genomes[i]);
    evo_config_destroy(config);
    evo_buffer_free(&snapshot);
    evo_world_destroy(world);
}
END_TEST

TESTS(game_sets_the_controls_as_inputs, best_is_the_shooter_that_made_the_best_score_or_is_refused,
      log_refuses_attempts_that_it_no_longer_holds,
      shooter_that_does_not_fit_in_memory_leaves_the_attempt_under_way, player_walks_aims_and_fires,
      attempt_that_was_played_at_all_stays_out_of_the_pool, log_tells_each_attempt_in_turn,
      graphviz_accepts_every_brain_of_a_run, saved_champion_founds_the_pool_of_a_new_world,
      all_the_living_can_be_spawned_in_another_arena,
      what_does_not_fit_is_refused_and_changes_nothing,
      observer_hears_of_kills_bites_and_milestones,
      picture_has_up_at_the_top_and_the_live_brain_in_the_corner,
      arena_without_its_shooter_is_sound_until_the_next_is_bred, every_scenario_runs)
