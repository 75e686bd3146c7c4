// What every built-in world must do, without being named here.
#include "worlds.h"

#include <math.h>

enum { STEPS = 600 };

// A world whose steps are years, and that has thousands of agents, needs fewer.
static uint64_t steps_for(const char *name)
{
    evo_world *world = make_world(name, modest(name), 1);
    size_t population = evo_world_population(world);
    evo_world_destroy(world);
    return population > 1000 ? STEPS / 50 : population > 1 ? STEPS : 10 * STEPS;
}

static void append_account(evo_world *world, evo_buffer *account)
{
    const char *name;
    for (size_t i = 0; (name = evo_model_statistic(evo_world_model(world), i)); i++)
        evo_buffer_print(account, "%s %a\n", name, statistic_of(world, name));
    evo_tree *tree;
    assert_ok(evo_world_tree(world, &tree, &error));
    assert_ok(evo_tree_write_csv(tree, false, account, &error));
    evo_tree_destroy(tree);
    assert_ok(evo_world_write_csv(world, NULL, true, account, &error));
    evo_world_destroy(world);
}

START_TEST(resumed_run_has_the_hash_statistics_and_tree_of_an_unbroken_one)
{
    const char *name;
    for (size_t i = 0; (name = world_name(i)); i++) {
        const char *settings = formatted("%s threads=1 %s", modest(name),
                                         i % 2 ? "lineage=collapsed lineage_traits=x"
                                               : "lineage=full lineage_traits=x,y");
        uint64_t steps = steps_for(name);
        evo_world *unbroken = run_world(name, settings, 3, steps),
                  *world = make_world(name, settings, 3);
        for (int leg = 0; leg < 3; leg++) {
            assert_ok(evo_world_save(world, "leg.evo", &error));
            evo_world_destroy(world);
            world = run_world("leg.evo", "threads=3", 3, steps / 3);
        }
        ck_assert_msg(evo_world_hash(world) == evo_world_hash(unbroken), "%s", name);
        evo_buffer expected = {0}, found = {0};
        append_account(unbroken, &expected);
        append_account(world, &found);
        ck_assert_msg(strcmp(found.data, expected.data) == 0, "%s", name);
        evo_buffer_free(&expected);
        evo_buffer_free(&found);
    }
}
END_TEST

typedef struct tally {
    double births, deaths, lives;
} tally;

static evo_status count_events(evo_world *world, const evo_event *events, size_t count, void *user,
                               evo_error *problem)
{
    (void)problem;
    tally *tally = user;
    for (size_t i = 0; i < count; i++) {
        tally->births += events[i].type == EVO_EVENT_BIRTH;
        tally->deaths += events[i].type == EVO_EVENT_DEATH;
        assert_quietly(events[i].type < EVO_EVENT_BIRTH || (events[i].id && !isnan(events[i].x)),
                       "no id or place");
    }
    tally->lives += (double)evo_world_rows(world, "dead");
    return EVO_OK;
}

START_TEST(observers_see_every_birth_and_death_and_change_nothing)
{
    evo_renderer *renderer;
    assert_ok(evo_renderer_create_image(64, 64, &renderer, &error));
    const char *name;
    for (size_t i = 0; (name = world_name(i)); i++) {
        uint64_t steps = steps_for(name);
        evo_world *alone = run_world(name, modest(name), 4, steps),
                  *world = make_world(name, formatted("lineage=full %s", modest(name)), 4);
        tally tally = {.births = (double)evo_world_population(world)};
        assert_ok(evo_world_observe(world, 63, count_events, &tally, &error));
        for (int leg = 0; leg < 6; leg++) {
            evo_buffer snapshot = {0};
            assert_ok(evo_world_step(world, steps / 6, &error));
            assert_ok(evo_world_draw(world, renderer, &error));
            assert_ok(evo_world_write_snapshot(world, &snapshot, &error));
            evo_buffer_free(&snapshot);
            ck_assert(statistic_of(world, "births_total") == tally.births
                      && statistic_of(world, "deaths_total") == tally.deaths);
        }
        ck_assert_msg(tally.deaths > 0 && tally.lives == tally.deaths, "%s", name);
        ck_assert_msg(evo_world_hash(world) == evo_world_hash(alone), "%s", name);
        evo_world_destroy(alone);
        evo_world_destroy(world);
    }
    evo_renderer_destroy(renderer);
}
END_TEST

// A model's spawn and start must agree with its `genome`, whichever agents have one.
START_TEST(genomes_travel_to_a_fresh_world)
{
    const char *name;
    for (size_t i = 0; (name = world_name(i)); i++) {
        evo_world *donor = run_world(name, modest(name), 5, steps_for(name) / 3),
                  *host = make_world(name, modest(name), 6);
        evo_genome *genome = NULL, *arrived;
        const double *ids = column_of(donor, NULL, "id");
        const char *group = NULL;
        for (size_t row = evo_world_population(donor); row-- > 0 && !genome;) {
            evo_world_genome(donor, (uint64_t)ids[row], &genome, NULL);
            assert_ok(evo_world_group(donor, (uint64_t)ids[row], &group, &error));
        }
        assert_ok(evo_world_spawn(host, group, (const evo_genome *[]){genome}, 1, &error));
        uint64_t newest = (uint64_t)column_of(host, NULL, "id")[evo_world_population(host) - 1];
        assert_ok(evo_world_genome(host, newest, &arrived, &error));
        ck_assert_msg(evo_genome_equal(arrived, genome), "%s", name);
        evo_genome_destroy(genome);
        evo_genome_destroy(arrived);

        uint64_t hash = evo_world_hash(host);
        assert_ok(evo_genome_create_reals(NULL, 7, &(evo_bounds){0, 1}, 1, &genome, &error));
        assert_fails(evo_world_spawn(host, NULL, (const evo_genome *[]){genome}, 1, &error),
                     EVO_INVALID, "");
        assert_ok(evo_world_step(host, 0, &error));
        ck_assert_uint_eq(evo_world_hash(host), hash);
        evo_genome_destroy(genome);
        evo_world_destroy(donor);
        evo_world_destroy(host);
    }
}
END_TEST

TESTS(resumed_run_has_the_hash_statistics_and_tree_of_an_unbroken_one,
      observers_see_every_birth_and_death_and_change_nothing, genomes_travel_to_a_fresh_world)
