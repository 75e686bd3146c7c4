// Births, heredity, kinship and names.
#include "pond.h"

#include <math.h>

enum { MOTHERS = 2000 };

START_TEST(a_child_gets_part_of_what_its_mother_spends)
{
    evo_world *world = pond("");
    add(world, "x=500 y=500 spawn_ratio=0.25 speed=2 vx=0 vy=0 damage=3 reserve=50");
    int child = child_of(world, 1);
    assert_near(value_of(world, 1, "power"), 4500);
    assert_near(value_of(world, child, "power"), 750);
    const char *const blank[] = {"reserve", "damage", "maturity", "age"};
    for (size_t i = 0; i < COUNT(blank); i++)
        ck_assert_double_eq(value_of(world, child, blank[i]), 0);
    double dx = value_of(world, child, "x") - 500, dy = value_of(world, child, "y") - 500;
    ck_assert_double_lt(hypot(dx, dy), 20);
    assert_near(value_of(world, child, "vx"), 2 * dx / hypot(dx, dy));
    assert_near(value_of(world, child, "vy"), 2 * dy / hypot(dx, dy));
    evo_world_destroy(world);
}
END_TEST

START_TEST(births_need_full_power_and_room)
{
    evo_world *world = pond("spawn_max_overlaps=1");
    add(world, "x=100 y=100 power=5999");
    add(world, "x=800 y=100 damage=99"); // its death moves the others' rows
    add(world, "x=470 y=500 power=6000");
    add(world, "x=500 y=500 power=6000");
    add(world, "x=530 y=500");
    advance(world, 1);
    ck_assert_uint_eq(evo_world_population(world), 5);
    ck_assert_double_eq(value_of(world, 6, "parent"), 3);
    evo_world_destroy(world);
}
END_TEST

// Each founder has had one child, unless the settings prevent it.
static evo_world *one_generation(const char *settings)
{
    evo_world *world = pond(formatted("founders=%d spawn_base=1 spawn_per_size=0 light=1 "
                                      "spawn_max_overlaps=1000 %s",
                                      MOTHERS, settings));
    advance(world, 2); // one to fill up, and one to breed
    return world;
}

static sample of_children(const evo_world *world, const char *column)
{
    const double *values = column_of(world, NULL, column);
    sample sample = {0};
    for (size_t row = MOTHERS; row < evo_world_population(world); row++)
        sample_add(&sample, values[row]);
    return sample;
}

// Within four standard errors.
static void assert_share(double share, double chance, double trials)
{
    ck_assert_double_eq_tol(share, chance, 4 * sqrt(chance * (1 - chance) / trials));
}

START_TEST(at_the_limit_a_random_few_breed)
{
    evo_world *world = one_generation("max_population=2200");
    sample mothers = of_children(world, "parent");
    ck_assert_double_eq(mothers.count, 200);
    ck_assert_double_eq_tol(mothers.mean, 1000, 4 * MOTHERS / sqrt(12 * mothers.count));
    evo_world_destroy(world);
}
END_TEST

START_TEST(shot_young_fly_far_but_stay_in_the_room)
{
    evo_world *world = pond("barriers=1 spawn_max_overlaps=99");
    int child = child_of(world, add(world, "x=250 y=500 shoot=1"));
    assert_near(hypot(value_of(world, child, "x") - 250, value_of(world, child, "y") - 500), 100);
    edit(world, 1, "x=495");
    for (int i = 0; i < 20; i++)
        ck_assert_double_lt(value_of(world, child_of(world, 1), "x"), 500);
    evo_world_destroy(world);
}
END_TEST

START_TEST(numbers_mutate_by_their_span_and_reflect)
{
    evo_world *world = one_generation("mutation_scale=0.5 start_mutation_rate=0.2 start_growth=20 "
                                      "mutate_red=0.5 mutate_blue=0 start_generosity=0");
    const char *const traits[] = {"growth", "red", "mutation_rate"};
    const double deviations[] = {4, 0.05, 0.02};
    for (size_t i = 0; i < COUNT(traits); i++) {
        sample children = of_children(world, traits[i]);
        ck_assert_double_eq_tol(sample_deviation(&children) / deviations[i], 1,
                                4 / sqrt(2 * MOTHERS));
    }
    ck_assert_double_eq(statistic_of(world, "blue_sd"), 0);
    sample folded = of_children(world, "generosity");
    ck_assert_double_eq_tol(folded.mean, 0.1 * sqrt(2 / EVO_PI),
                            4 * 0.1 * sqrt((1 - 2 / EVO_PI) / MOTHERS));
    evo_world_destroy(world);
}
END_TEST

static double share_of_bits(const evo_world *world)
{
    const double *immunity = column_of(world, NULL, "immunity");
    double bits = 0;
    for (size_t row = MOTHERS; row < evo_world_population(world); row++)
        bits += __builtin_popcount((uint32_t)immunity[row]);
    return bits / (32 * MOTHERS);
}

START_TEST(switches_and_bits_flip_at_their_rates)
{
    const char *settings = "switch_rate=0.4 immunity_rate=0.1 start_mutation_rate=0.5 "
                           "start_immunity=0 start_repair=1 mutate_shoot=2";
    evo_world *world = one_generation(settings);
    assert_share(of_children(world, "beard").mean, 0.2, MOTHERS);
    assert_share(of_children(world, "repair").mean, 0.8, MOTHERS);
    assert_share(of_children(world, "shoot").mean, 0.4, MOTHERS);
    assert_share(share_of_bits(world), 0.05, 32 * MOTHERS);
    ck_assert_double_eq(of_children(world, "carnivore").mean, 0);
    evo_world_destroy(world);
    world = one_generation(formatted("%s carnivory_gate=off", settings));
    assert_share(of_children(world, "carnivore").mean, 0.2, MOTHERS);
    evo_world_destroy(world);
}
END_TEST

START_TEST(a_line_that_has_attacked_may_turn_carnivore)
{
    evo_world *world = pond("switch_rate=1 start_mutation_rate=1");
    add(world, "x=500 y=500 attack=20 aggression=1 red=1");
    add(world, "x=510 y=500");
    advance(world, 1);
    int child = child_of(world, 1);
    ck_assert(value_of(world, child, "carnivore") == 1 && value_of(world, child, "blooded") == 1);
    evo_world_destroy(world);
}
END_TEST

START_TEST(the_mate_is_the_nearest_fit_adult)
{
    evo_world *world = pond("start_sexual=1 mate_distance=0.2 mate_range=200");
    add(world, "x=500 y=500");
    add(world, "x=550 y=500 sexual=0");
    add(world, "x=450 y=500 maturity=0.5 power=100");
    add(world, "x=500 y=450 red=1");
    int mate = add(world, "x=500 y=650");
    add(world, "x=650 y=500");
    int child = child_of(world, 1);
    ck_assert_double_eq(value_of(world, child, "mate"), mate);
    assert_near(value_of(world, mate, "power"), 3000);
    assert_near(value_of(world, child, "power"), 1350);

    int loner = add(world, "x=100 y=100"), clone = child_of(world, loner);
    ck_assert_double_eq(value_of(world, clone, "mate"), 0);
    assert_near(value_of(world, clone, "power"), 1350);
    evo_world_destroy(world);
}
END_TEST

START_TEST(a_preferred_mate_seems_nearer)
{
    const char *const settings[] = {"start_preference=1", "start_preference=-1", "",
                                    "start_preference=1 choosiness=0"};
    const double mates[] = {2, 3, 4, 4};
    for (size_t i = 0; i < COUNT(mates); i++) {
        evo_world *world = pond(formatted("start_sexual=1 %s", settings[i]));
        add(world, "x=500 y=500");
        add(world, "x=590 y=500 red=0.6");
        add(world, "x=410 y=500 red=0.4");
        add(world, "x=500 y=550");
        ck_assert_double_eq(value_of(world, child_of(world, 1), "mate"), mates[i]);
        evo_world_destroy(world);
    }
}
END_TEST

START_TEST(no_mate_is_taken_through_a_closed_barrier)
{
    evo_world *world = pond("start_sexual=1 barriers=1");
    add(world, "x=470 y=500");
    add(world, "x=530 y=500");
    ck_assert_double_eq(value_of(world, child_of(world, 1), "mate"), 0);
    evo_world_destroy(world);
}
END_TEST

START_TEST(each_gene_comes_from_the_mate_by_chance)
{
    evo_world *world = pond(formatted("founders=%d start_sexual=1 start_immunity=0 start_red=0 "
                                      "spawn_base=1 spawn_per_size=0 light=1 recombination=0.3 "
                                      "spawn_max_overlaps=1000 mate_range=10000 start_speed=0",
                                      MOTHERS));
    for (int id = 2; id <= MOTHERS; id += 2)
        edit(world, id, "red=1 repair=1 immunity=4294967295");
    advance(world, 2);
    const double *mother = column_of(world, NULL, "parent"), *mate = column_of(world, NULL, "mate");
    const double *red = column_of(world, NULL, "red"), *repair = column_of(world, NULL, "repair");
    const double *immunity = column_of(world, NULL, "immunity");
    sample number = {0}, both = {0}, bits = {0};
    for (size_t row = MOTHERS; row < evo_world_population(world); row++) {
        size_t from = (size_t)mate[row] - 1;
        if (red[from] == red[(size_t)mother[row] - 1])
            continue;
        sample_add(&number, red[row] == red[from]);
        sample_add(&both, red[row] == red[from] && repair[row] == repair[from]);
        sample_add(&bits, __builtin_popcount(~((uint32_t)immunity[row] ^ (uint32_t)immunity[from]))
                              / 32.0);
    }
    ck_assert_double_gt(number.count, MOTHERS / 4.0);
    assert_share(number.mean, 0.3, number.count);
    assert_share(both.mean, 0.09, number.count);
    assert_share(bits.mean, 0.3, 32 * number.count);
    evo_world_destroy(world);
}
END_TEST

START_TEST(colour_can_show_the_way_of_life)
{
    evo_world *world = pond("colour_from_traits=on");
    int child = child_of(world, add(world, "x=500 y=500 attack=10 defence=30 carnivore=1"));
    assert_near(value_of(world, child, "red"), 0.25);
    assert_near(value_of(world, child, "green"), 0);
    assert_near(value_of(world, child, "blue"), 0.75);
    evo_world_destroy(world);
}
END_TEST

// By the definition: list each blob with its last mothers, until the lists share one.
static int link_by_lists(const int *mother_of, int a, int b)
{
    for (int link = 0; link <= 4; link++)
        for (int i = 0, one = a; i <= link && one; i++, one = mother_of[one])
            for (int j = 0, other = b; j <= link && other; j++, other = mother_of[other])
                if (one == other)
                    return link;
    return -1;
}

START_TEST(links_agree_with_the_family_tree)
{
    enum { FAMILY = 60 };
    evo_world *world = pond("founders=2 spawn_max_overlaps=999 start_sexual=1");
    int mother_of[FAMILY + 1] = {0};
    evo_random random = evo_random_seed(1);
    for (int id = 3; id <= FAMILY; id++) {
        mother_of[id] = id - 1 - (int)evo_random_below(&random, id < 9 ? (uint64_t)id - 1 : 7);
        child_of(world, mother_of[id]);
    }
    int seen = 0;
    for (int a = 1; a <= FAMILY; a++) {
        for (int b = 1; b <= FAMILY; b++) {
            int link = link_by_lists(mother_of, a, b);
            const char *report = report_of(world, "meeting", formatted("id=%d other=%d", a, b));
            assert_quietly(strstr(report, link < 0 ? "link none" : formatted("link %d", link)),
                           "%d and %d: %s", a, b, report);
            seen |= 1 << (link + 1);
        }
    }
    ck_assert_int_eq(seen, 63);
    evo_world_destroy(world);
}
END_TEST

static void assert_name(evo_world *world, int id, const char *name)
{
    assert_contains(report_of(world, "agent", formatted("id=%d", id)),
                    formatted("name %s\n", name));
    assert_contains(report_of(world, "names", ""),
                    formatted("\n%d,%d,%s\n", (int)evo_world_time(world), id, name));
}

START_TEST(names_follow_descent_at_any_depth)
{
    evo_world *world = pond("founders=3 spawn_max_overlaps=999");
    assert_name(world, 3, "A2");
    int id = 0;
    for (int i = 0; i < 11; i++)
        id = child_of(world, 3);
    assert_name(world, id, "A2B10");
    const char *const names[705] = {
        [5] = "A2B10C0D0E0F0",
        [6] = "A2..C0D0E0F0G0",
        [28] = "A2..Y0Z0AA0AB0AC0",
        [704] = "A2..ZY0ZZ0AAA0AAB0AAC0",
    };
    for (size_t depth = 2; depth < COUNT(names); depth++) {
        uint64_t mother = (uint64_t)id;
        id = child_of(world, id);
        assert_ok(evo_world_kill(world, &mother, 1, &error));
        if (names[depth])
            assert_name(world, id, names[depth]);
    }
    evo_world_destroy(world);
}
END_TEST

START_TEST(a_full_family_tree_holds_every_part_of_a_name)
{
    enum { DEPTH = 8 };
    evo_world *world =
        pond("founders=1 spawn_max_overlaps=999 lineage=full lineage_traits=birth_order");
    uint64_t id = 1;
    for (int depth = 1; depth <= DEPTH; depth++) {
        uint64_t mother = id;
        for (int rank = 0; rank <= depth; rank++)
            id = (uint64_t)child_of(world, (int)mother);
        assert_ok(evo_world_kill(world, &mother, 1, &error));
    }
    assert_name(world, (int)id, "A0..E4F5G6H7I8");
    evo_tree *tree;
    assert_ok(evo_world_tree(world, &tree, &error));
    for (int depth = DEPTH; depth > 0; depth--, id = evo_tree_find(tree, id)->parent)
        ck_assert_double_eq(evo_tree_trait(tree, id, "birth_order"), depth);
    ck_assert_uint_eq(id, 1);
    evo_tree_destroy(tree);
    evo_world_destroy(world);
}
END_TEST

TESTS(a_child_gets_part_of_what_its_mother_spends, births_need_full_power_and_room,
      at_the_limit_a_random_few_breed, shot_young_fly_far_but_stay_in_the_room,
      numbers_mutate_by_their_span_and_reflect, switches_and_bits_flip_at_their_rates,
      a_line_that_has_attacked_may_turn_carnivore, the_mate_is_the_nearest_fit_adult,
      a_preferred_mate_seems_nearer, no_mate_is_taken_through_a_closed_barrier,
      each_gene_comes_from_the_mate_by_chance, colour_can_show_the_way_of_life,
      links_agree_with_the_family_tree, names_follow_descent_at_any_depth,
      a_full_family_tree_holds_every_part_of_a_name)
