// The food web.
#include "fixtures.h"

// None of its members dies naturally, if the world's frailty is 0.
static void add_rank(evo_world *world, const char *name, const char *kingdom, int rank, int count,
                     const char *changes)
{
    add_species(world, name, kingdom, "species_age_fitness_on_death_ratio=0 half_saturation=1e-9");
    change(world, name, formatted("food_chain_rank=%d", rank));
    change(world, name, changes);
    spawn(world, name, count, 4, PLAIN("8", "m"));
}

static evo_world *web(const char *settings)
{
    return empty_world(formatted("food_web=on frailty=0 starvation=0 %s", settings));
}

// The chance that one of `prey` is caught at least once, if each try succeeds with `chance`.
// Catches on one target crowd out those on others, so a binomial's spread is on the safe side.
static double risk(double prey, double tries, double chance)
{
    return 1 - pow(1 - chance / prey, tries);
}

START_TEST(food_is_harder_to_find_when_it_is_scarce)
{
    static const char *const settings[] = {"", "abundance=0.25"};
    static const double chances[] = {0.2, 0.8};
    for (size_t i = 0; i < COUNT(settings); i++) {
        evo_world *world = web(settings[i]);
        add_rank(world, "moss", "plant", 0, 1000, "");
        add_rank(world, "fern", "plant", 0, 1000, "");
        add_rank(world, "snail", "animal", 1, 500, "meals=3 half_saturation=4000");
        pass_years(world, 1);
        assert_binomial(census_of(world, "plant,moss", "deaths_eaten"), 1000,
                        risk(2000, 1500, chances[i]));
        assert_binomial(census_of(world, "plant,fern", "deaths_eaten"), 1000,
                        risk(2000, 1500, chances[i]));
        evo_world_destroy(world);
    }
}
END_TEST

static bool is_eaten(evo_world *world, const char *species)
{
    return census_of(world, species, "deaths_eaten") > 0;
}

START_TEST(diet_stands_in_place_of_the_rank_below_until_it_is_emptied)
{
    evo_world *first = web("");
    add_rank(first, "moss", "plant", 0, 1000, "");
    add_rank(first, "fern", "plant", 0, 3000, "");
    add_rank(first, "snail", "animal", 1, 100, "");
    add_rank(first, "worm", "animal", 0, 1000, "");
    command(first, "diet", "species=snail prey=fern,animal/worm");
    evo_world *world = saved_and_loaded(first);
    pass_years(world, 1);
    ck_assert(!is_eaten(world, "plant,moss"));
    assert_binomial(census_of(world, "plant,fern", "deaths_eaten"), 3000, risk(4000, 100, 1));
    assert_binomial(census_of(world, "animal,worm", "deaths_eaten"), 1000, risk(4000, 100, 1));
    command(world, "diet", "species=snail prey=");
    command(world, "diet", "species=worm prey=snail");
    pass_years(world, 1);
    ck_assert(is_eaten(world, "plant,moss") && is_eaten(world, "animal,snail"));
    evo_world_destroy(world);
    evo_world_destroy(first);
}
END_TEST

START_TEST(cannibal_eats_others_but_not_itself)
{
    for (int count = 1; count <= 2; count++) {
        evo_world *world = web("");
        add_rank(world, "pike", "animal", 1, count, "meals=100");
        command(world, "diet", "species=pike prey=pike");
        pass_years(world, 1);
        ck_assert_double_eq(statistic_of(world, "deaths_eaten"), count == 1 ? 0 : 2);
        evo_world_destroy(world);
    }
}
END_TEST

START_TEST(slower_animal_catches_less_but_a_plant_never_misses)
{
    const char *slow = "species_theoretical_maximum_base_speed=2 "
                       "species_theoretical_maximum_speed_multiplier=1e-9";
    const char *fast = "species_theoretical_maximum_base_speed=6 "
                       "species_theoretical_maximum_speed_multiplier=1e-9";
    const struct {
        const char *kingdom, *eater, *prey;
        double chance;
    } cases[] = {{"animal", slow, fast, 0.5}, {"animal", fast, slow, 1}, {"plant", slow, fast, 1}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        evo_world *world = web("");
        add_rank(world, "fly", "animal", 0, 1500, cases[i].prey);
        add_rank(world, "eater", cases[i].kingdom, 1, 1000, cases[i].eater);
        pass_years(world, 1);
        assert_binomial(statistic_of(world, "deaths_eaten"), 1500,
                        risk(1500, 1000, cases[i].chance));
        evo_world_destroy(world);
    }
}
END_TEST

static evo_status note_events(evo_world *world, const evo_event *events, size_t count, void *user,
                              evo_error *problem)
{
    (void)world, (void)problem;
    for (const evo_event *e = events; e < events + count; e++)
        evo_buffer_print(user, "%s %d %d %s; ", e->name, (int)e->id, (int)e->other, e->text);
    return EVO_OK;
}

START_TEST(one_may_eat_and_be_eaten_in_one_year)
{
    evo_world *world = web("starvation=1");
    add_rank(world, "moss", "plant", 0, 1, "");
    add_rank(world, "snail", "animal", 1, 1, "");
    add_rank(world, "newt", "animal", 2, 1, "");
    add_rank(world, "heron", "animal", 4, 1, "");
    evo_buffer events = {0};
    assert_ok(evo_world_observe(world, EVO_EVENT_ENCOUNTER | EVO_EVENT_DEATH | EVO_EVENT_MILESTONE,
                                note_events, &events, &error));
    pass_years(world, 1);
    ck_assert_str_eq(events.data, "meal 2 1 ; first_meal 2 1 snail 2 ate moss 1; meal 3 2 ; "
                                  "first_species_lost 0 0 The last moss died; "
                                  "eaten 1 0 ; eaten 2 0 ; starved 4 0 ; ");
    evo_buffer_free(&events);
    evo_world_destroy(world);
}
END_TEST

START_TEST(target_feeds_only_one_of_its_catchers)
{
    evo_world *world = web("");
    command(world, "suspend", "");
    add_rank(world, "snail", "animal", 1, 2, "meals=4");
    add_rank(world, "slug", "animal", 1, 1, "meals=2");
    add_rank(world, "moss", "plant", 0, 1, "");
    double slug_meals = 0;
    for (int year = 0; year < 300; year++) {
        pass_years(world, 1);
        const double *fed = column_of(world, NULL, "fed");
        assert_quietly(4 * fed[0] + 4 * fed[1] + 2 * fed[2] == 1 && fed[3] == 1, "year %d", year);
        slug_meals += 2 * fed[2];
    }
    assert_binomial(slug_meals, 300, 0.2);
    evo_world_destroy(world);
}
END_TEST

// The number of organisms of the first species that won `share` of their meals.
static double count_fed(const evo_world *world, double share)
{
    const double *fed = column_of(world, NULL, "fed"), *species = column_of(world, NULL, "species");
    double count = 0;
    for (size_t row = 0; row < evo_world_population(world); row++)
        count += species[row] == 0 && fed[row] == share;
    return count;
}

START_TEST(risk_of_starving_is_the_square_of_what_is_missing)
{
    evo_world *world = web("starvation=0.8"), *spared;
    add_rank(world, "snail", "animal", 1, 2000, "meals=2");
    add_rank(world, "moss", "plant", 0, 2500, "");
    assert_ok(evo_world_clone(world, &spared, &error));
    assert_ok(evo_world_set(spared, "starvation", "0", &error));
    pass_years(world, 1);
    pass_years(spared, 1);
    for (int meals = 0; meals <= 2; meals++) {
        double fed = meals / 2.0, before = count_fed(spared, fed);
        ck_assert_double_gt(before, 300);
        assert_binomial(before - count_fed(world, fed), before, 0.8 * (1 - fed) * (1 - fed));
    }
    evo_world_destroy(spared);
    evo_world_destroy(world);
}
END_TEST

START_TEST(causes_count_as_eaten_then_starved_then_natural)
{
    evo_world *world = web("starvation=1 frailty=1");
    add_rank(world, "snail", "animal", 1, 10, "");
    add_rank(world, "sundew", "plant", 2, 1, "");
    pass_years(world, 1);
    assert_contains(report_of(world, "census", ""), "1,animal,snail,0,10,1,9,0,0,");
    assert_contains(report_of(world, "census", ""), "1,plant,sundew,0,1,0,0,1,0,");
    evo_world_destroy(world);
}
END_TEST

static double births_with(const char *settings, int moss)
{
    evo_world *world = web(settings);
    add_rank(world, "snail", "animal", 1, 1000, "sexuality=1 mating_probability=1");
    add_rank(world, "moss", "plant", 0, moss, "");
    pass_years(world, 1);
    double births = census_of(world, "animal,snail", "births") - 1000;
    evo_world_destroy(world);
    return births;
}

// A fed pair has 6 children on average. The mean of their squares is 60.
START_TEST(hunger_lowers_the_chance_to_conceive)
{
    ck_assert_double_eq(births_with("", 0), 0);
    ck_assert_double_eq_tol(births_with("", 300), 6 * 300 * risk(300, 1000, 1),
                            4.5 * sqrt(300 * 60));
    ck_assert_double_eq_tol(births_with("food_web=off", 0), 6000, 4.5 * sqrt(1000 * 24));
}
END_TEST

TESTS(diet_stands_in_place_of_the_rank_below_until_it_is_emptied,
      cannibal_eats_others_but_not_itself, food_is_harder_to_find_when_it_is_scarce,
      slower_animal_catches_less_but_a_plant_never_misses, one_may_eat_and_be_eaten_in_one_year,
      target_feeds_only_one_of_its_catchers, risk_of_starving_is_the_square_of_what_is_missing,
      causes_count_as_eaten_then_starved_then_natural, hunger_lowers_the_chance_to_conceive)
