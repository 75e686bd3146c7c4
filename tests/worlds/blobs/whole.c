// The pond as a whole, and what users see of it.
#include "pond.h"

#include <math.h>

// Short lives and cheap children, so that every rule acts within a few steps.
static const char busy[] =
    "founders=150 width=700 height=500 lifespan=150 light=0.01 spawn_base=300 spawn_per_size=5 "
    "start_size=14 start_carnivore=0.1 start_sexual=0.5 start_beard=0.4 start_generosity=1 "
    "start_help_depth=2 gift_share=0.5 plague_rate=0.05 disaster_rate=0.02";

static const char *const incomes[] = {"income_added", "income_light", "income_gifts",
                                      "income_meals"};
static const char *const outgoings[] = {"cost_upkeep", "cost_gifts", "cost_births", "loss_overflow",
                                        "loss_deaths"};

static double balance_of(evo_world *world)
{
    double balance = 0;
    for (size_t i = 0; i < COUNT(incomes); i++)
        balance += statistic_of(world, incomes[i]);
    for (size_t i = 0; i < COUNT(outgoings); i++)
        balance -= statistic_of(world, outgoings[i]);
    return balance;
}

static double stock_of(const evo_world *world)
{
    return (mean_of(world, "power") + mean_of(world, "reserve"))
           * (double)evo_world_population(world);
}

START_TEST(the_books_balance_in_every_step)
{
    evo_world *world = make_world("blobs", formatted("%s gift_gain=3", busy), 1);
    for (int step = 0; step < 200; step++) {
        if (step == 100) {
            edit(world, add(world, "power=77 reserve=5"), "power=900");
            assert_ok(try_command(world, "disaster", "x=300 y=300"));
            assert_ok(evo_world_spawn(world, NULL, NULL, 3, &error));
        }
        advance(world, 1);
        assert_quietly(fabs(balance_of(world) - stock_of(world)) < 1e-6, "step %d is %g out", step,
                       balance_of(world) - stock_of(world));
    }
    assert_near(statistic_of(world, "stock"), stock_of(world));
    for (size_t i = 0; i < COUNT(incomes); i++)
        ck_assert_double_gt(statistic_of(world, incomes[i]), 100);
    for (size_t i = 0; i < COUNT(outgoings); i++)
        ck_assert_double_gt(statistic_of(world, outgoings[i]), 100);
    evo_world_destroy(world);
}
END_TEST

static double greatest_gain(const char *settings)
{
    evo_world *world = make_world("blobs", formatted("%s %s", busy, settings), 1);
    double greatest = -INFINITY;
    for (int step = 0; step < 150; step++) {
        double before = stock_of(world);
        advance(world, 1);
        greatest = fmax(greatest, stock_of(world) - before);
    }
    evo_world_destroy(world);
    return greatest;
}

START_TEST(only_a_gain_above_one_makes_power)
{
    const double supply = 0.01 * 700 * 500;
    ck_assert_double_le(greatest_gain("gift_gain=1"), supply);
    const char *dark = "light=0 base_cost=0 move_cost=0 ability_cost=0";
    ck_assert_double_le(greatest_gain(formatted("%s gift_gain=1", dark)), 0);
    ck_assert_double_gt(greatest_gain(formatted("%s gift_gain=8", dark)), 0);
}
END_TEST

// Lets a blob breed with a chance that grows with one trait.
static evo_status favour(const evo_selection *selection, size_t *picks, size_t *picked, void *trait,
                         evo_error *problem)
{
    double values[5000];
    evo_status status = selection->read(selection, trait, values, problem);
    *picked = 0;
    for (size_t i = 0; !status && i < selection->count && *picked < selection->wanted; i++)
        if (evo_random_chance(selection->random, pow(values[i], 8)))
            picks[(*picked)++] = i;
    return status;
}

START_TEST(a_selector_of_ones_own_changes_what_evolves)
{
    char *const traits[] = {"red", "blue"};
    for (int i = 0; i < 2; i++) {
        evo_world *world = make_world("blobs",
                                      "preset=calm lifespan=150 spawn_base=150 "
                                      "spawn_per_size=0 light=0.001",
                                      1);
        evo_selector *selector;
        assert_ok(evo_selector_create_custom(favour, traits[i], &selector, &error));
        assert_ok(evo_world_set_selector(world, selector, &error));
        advance(world, 800);
        // Unselected, a channel stays near the founders' 0.5.
        ck_assert_double_gt(mean_of(world, traits[i]), 0.75);
        ck_assert_double_lt(mean_of(world, traits[!i]), 0.75);
        evo_selector_destroy(selector);
        evo_world_destroy(world);
    }
}
END_TEST

START_TEST(a_genome_travels_to_another_pond)
{
    evo_world *home = make_world("blobs", "start_stalk=1", 1), *away = pond("");
    evo_genome *genome;
    assert_ok(evo_world_genome(home, 7, &genome, &error));
    assert_ok(evo_world_spawn(away, NULL, (const evo_genome *const[]){genome}, 1, &error));
    const evo_column *column;
    int traits = 0;
    for (size_t i = 0; (column = evo_world_column(home, NULL, i)); i++) {
        if (column->flags & EVO_HERITABLE) {
            ck_assert_double_eq(value_of(away, 1, column->name), value_of(home, 7, column->name));
            traits++;
        }
    }
    ck_assert_int_eq(traits, 28);
    assert_near(value_of(away, 1, "radius"), value_of(home, 7, "size"));
    evo_genome_destroy(genome);
    evo_world_destroy(home);
    evo_world_destroy(away);
}
END_TEST

START_TEST(a_genome_from_before_preferences_has_none)
{
    evo_world *home = make_world("blobs", "start_preference=1", 1), *away = pond("");
    evo_genome *genome;
    double loci[28];
    assert_ok(evo_world_genome(home, 7, &genome, &error));
    evo_genome_loci(genome, loci, COUNT(loci));
    for (size_t length = 26; length <= 28; length++) {
        evo_genome *cut;
        assert_ok(
            evo_genome_create_reals(loci, length, &(evo_bounds){-1, 0x1p32}, 1, &cut, &error));
        evo_status status = evo_world_spawn(away, NULL, (const evo_genome *[]){cut}, 1, &error);
        ck_assert_int_eq(status, length == 26 ? EVO_INVALID : EVO_OK);
        evo_genome_destroy(cut);
    }
    ck_assert(value_of(away, 1, "preference") == 0 && value_of(away, 2, "preference") == 1);
    ck_assert_double_eq(value_of(away, 1, "immunity"), value_of(home, 7, "immunity"));
    evo_genome_destroy(genome);
    evo_world_destroy(home);
    evo_world_destroy(away);
}
END_TEST

START_TEST(spawn_knows_the_two_diets)
{
    evo_world *world = pond("start_carnivore=1");
    assert_ok(evo_world_spawn(world, "grazer", NULL, 3, &error));
    assert_ok(evo_world_spawn(world, "carnivore", NULL, 1, &error));
    assert_near(statistic_of(world, "carnivore_mean"), 0.25);
    assert_fails(evo_world_spawn(world, "wolf", NULL, 1, &error), EVO_INVALID, "\"wolf\"");
    evo_world_destroy(world);
}
END_TEST

START_TEST(a_refused_command_changes_nothing)
{
    evo_world *world = pond("founders=2");
    uint64_t hash = evo_world_hash(world);
    assert_fails(try_command(world, "spawn", "x=1001"), EVO_INVALID, "x is 1001");
    assert_fails(try_command(world, "spawn", "beard=0.5"), EVO_INVALID, "beard is 0.5");
    assert_fails(try_command(world, "edit", "id=3 power=1"), EVO_INVALID, "id 3");
    assert_fails(try_command(world, "edit", "id=1 x=5 y=2000"), EVO_INVALID, "y is 2000");
    assert_fails(try_command(world, "edit", "id=1 size=61"), EVO_INVALID, "size");
    assert_fails(try_command(world, "plague", "id=9"), EVO_INVALID, "id 9");
    assert_fails(try_command(world, "disaster", "x=2000 y=1"), EVO_INVALID, "x is 2000");
    ck_assert_uint_eq(evo_world_hash(world), hash);
    evo_world_destroy(world);
    assert_fails(try_world(NULL, "blobs", "width=1e6 height=1e6", 1, &world), EVO_INVALID,
                 "patch_size");
}
END_TEST

static evo_status write_down(evo_world *world, const evo_event *events, size_t count, void *diary,
                             evo_error *problem)
{
    (void)world, (void)problem;
    for (const evo_event *event = events; event < events + count; event++)
        evo_buffer_print(diary, "%d %s %d %d %.0f %s\n", (int)event->step, event->name,
                         (int)event->id, (int)event->other, event->amount, event->text);
    return EVO_OK;
}

START_TEST(observers_hear_of_each_encounter_and_first_by_name)
{
    evo_world *world = pond("");
    add(world, "x=100 y=100");
    add(world, "x=110 y=100 carnivore=1 attack=3 aggression=1");
    add(world, "x=100 y=300 attack=5 vx=1");
    add(world, "x=130 y=300");
    add(world, "x=100 y=500 vx=2");
    add(world, "x=141 y=500 affinity=1 generosity=1");
    add(world, "x=100 y=700 sexual=1 power=6000");
    add(world, "x=180 y=700 sexual=1");
    evo_buffer diary = {0};
    assert_ok(evo_world_observe(world, EVO_EVENT_MILESTONE | EVO_EVENT_ENCOUNTER, write_down,
                                &diary, &error));
    advance(world, 2);
    const char *const lines[] = {
        "1 attack 2 1 12 \n", "1 first_attack 2 1 0 A1 attacked A0\n",
        "1 kill 2 1 1800 \n", "1 first_kill 2 1 0 A1 killed A0\n",
        "1 bounce 4 3 0 \n",  "1 first_bounce 4 3 0 A3 shied away from A2\n",
        "2 gift 6 5 300 \n",  "2 first_gift 6 5 0 A5 gave power to A4\n",
        "1 mating 7 8 0 \n",  "1 first_birth 9 7 0 A6B0 was born to A6\n",
    };
    for (size_t i = 0; i < COUNT(lines); i++)
        assert_contains(diary.data, lines[i]);
    evo_buffer_free(&diary);
    evo_world_destroy(world);
}
END_TEST

typedef struct picture {
    size_t counts[8]; // by legend
    evo_shape body, outline;
} picture;

static evo_status sort_shapes(evo_shape_type type, const evo_shape *shapes, size_t count,
                              void *user, evo_error *problem)
{
    (void)problem;
    picture *picture = user;
    for (size_t i = 0; i < count; i++) {
        picture->counts[shapes[i].legend]++;
        if (shapes[i].id == 1)
            picture->body = shapes[i];
        if (type == EVO_SHAPE_RING && shapes[i].colour == 0 && shapes[i].x == picture->body.x)
            picture->outline = shapes[i];
    }
    return EVO_OK;
}

static picture picture_of(evo_world *world)
{
    picture picture = {0};
    evo_renderer *renderer;
    assert_ok(evo_renderer_create(NULL, sort_shapes, &picture, &renderer, &error));
    assert_ok(evo_world_draw(world, renderer, &error));
    evo_renderer_destroy(renderer);
    return picture;
}

START_TEST(the_picture_shows_all_in_the_legend_and_marks_fade)
{
    enum { GIFT = 4, BATTLE, SPLATTER };
    evo_world *world = pond("barriers=1");
    add(world, "x=300 y=300 red=1 green=0 blue=0.2 maturity=0.25 power=100 beard=1");
    add(world, "x=100 y=100");
    add(world, "x=110 y=100 carnivore=1 attack=3 aggression=1");
    add(world, "x=100 y=500 vx=2");
    add(world, "x=141 y=500 affinity=1 generosity=1");
    advance(world, 2);
    picture picture = picture_of(world);
    for (size_t i = 0; i < COUNT(picture.counts); i++)
        ck_assert_uint_gt(picture.counts[i], 0);
    ck_assert_uint_eq(picture.body.colour, 0x33ff0033);
    assert_near(picture.outline.width, 0.25 * 15 / 10);
    edit(world, 1, "power=5400");
    advance(world, 60);
    picture = picture_of(world);
    ck_assert_uint_eq(picture.counts[GIFT] + picture.counts[BATTLE] + picture.counts[SPLATTER], 0);
    ck_assert_uint_eq(picture.body.colour >> 24, 25);
    evo_world_destroy(world);
}
END_TEST

START_TEST(founder_keeps_the_colour_and_the_group_that_it_is_given)
{
    evo_world *world = make_world("blobs", "founders=1 colour_from_traits=on start_green=0.25", 1);
    ck_assert_double_eq(value_of(world, 1, "green"), 0.25);
    assert_near(value_of(world, 1, "red"), value_of(world, 1, "attack") / 40);
    evo_genome *grazer;
    assert_ok(evo_world_genome(world, 1, &grazer, &error));
    assert_ok(evo_world_spawn(world, "carnivore", (const evo_genome *[]){grazer}, 1, &error));
    ck_assert_double_eq(value_of(world, 2, "carnivore"), 1);
    assert_fails(try_command(world, "edit", "id=1 immunity=0.5"), EVO_INVALID, "whole number");
    evo_genome_destroy(grazer);
    evo_world_destroy(world);
}
END_TEST

TESTS(founder_keeps_the_colour_and_the_group_that_it_is_given, the_books_balance_in_every_step,
      only_a_gain_above_one_makes_power, a_selector_of_ones_own_changes_what_evolves,
      a_genome_travels_to_another_pond, spawn_knows_the_two_diets,
      a_genome_from_before_preferences_has_none, a_refused_command_changes_nothing,
      observers_hear_of_each_encounter_and_first_by_name,
      the_picture_shows_all_in_the_legend_and_marks_fade)
