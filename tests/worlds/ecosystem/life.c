// Genes, growth, death and drift.
#include "fixtures.h"

#include <stdlib.h>

static double first(const evo_world *world, const char *column)
{
    return column_of(world, NULL, column)[0];
}

static void assert_near(const evo_world *world, const char *column, double expected)
{
    assert_quietly(fabs(first(world, column) - expected) <= 1e-12 * fabs(expected),
                   "%s is %.15g, not %.15g, at age %g", column, first(world, column), expected,
                   first(world, "age"));
}

START_TEST(gene_is_its_share_of_its_scale)
{
    evo_world *world = newt_world("", "");
    spawn(world, "newt", 1, 1, "123456789abcdff");
    static const char *const genes[] = {"base_vitality",     "vitality_multiplier", "base_height",
                                        "base_weight",       "max_height",          "max_weight",
                                        "height_multiplier", "weight_multiplier",   "immunity",
                                        "base_stamina",      "stamina_multiplier",  "base_speed",
                                        "speed_multiplier",  "base_appetite"};
    static const double values[] = {1,    0.2,    0.15, 0.8,   2, 18,   0.42,
                                    0.32, 0.5625, 15,   0.825, 6, 0.26, 67.5};
    for (size_t i = 0; i < COUNT(genes); i++)
        assert_near(world, genes[i], values[i]);
    assert_contains(report_of(world, "agent", "id=1"), "sex female");
    evo_world_destroy(world);
}
END_TEST

// The formulas once more, as plainly as they can be written, and with the C library's functions.
static void assert_body_follows_the_formulas(const evo_world *w, bool animal)
{
    double a = first(w, "age"), m = 20, bh = first(w, "base_height"), bw = first(w, "base_weight");
    double mh = first(w, "max_height"), mw = first(w, "max_weight");
    double hm = first(w, "height_multiplier"), wm = first(w, "weight_multiplier");
    double bv = first(w, "base_vitality"), bs = first(w, "base_stamina");
    double pm = first(w, "speed_multiplier"), middle = pow(a - m / 2, 2) / m;
    double height = fmin(mh, fmax(bh, bh + 0.5 * (1 + hm) * log(a + 1) - pow(a / m, 2)));
    double weight = fmin(mw, fmax(bw, bw + wm * m * log(a + 1) - pow(a, 2 * wm + 1.5) / (2 * m)));
    double vitality = bv * (1 + 0.5 * first(w, "vitality_multiplier") * sqrt(m) * exp(-middle / bv))
                      * (1 + 0.3 * height / mh - 0.2 * weight / mw);
    double stamina = 0, speed = 0, fitness = 0.01 * vitality;
    if (animal) {
        stamina = bs * (1 + 0.5 * first(w, "stamina_multiplier") * sqrt(m) * exp(-middle / bs))
                  * (1 + 0.15 * height / mh + 0.4 * weight / mw);
        speed = (first(w, "base_speed") + 100 * pm * exp(-pow(a - 0.4 * m, 2) / (pm * pow(m, 1.5))))
                * (1 + 0.6 * height / mh - 0.35 * weight / mw);
        fitness = (0.01 * vitality + 0.01 * stamina + speed) / 3;
    }
    fitness *= first(w, "immunity") / pow(a, 1.0 / 32);
    double t = pow(199, -a / m);
    assert_near(w, "height", height);
    assert_near(w, "weight", weight);
    assert_near(w, "vitality", vitality);
    assert_near(w, "stamina", stamina);
    assert_near(w, "speed", speed);
    assert_near(w, "appetite",
                first(w, "base_appetite") * (1 + exp(-pow(a - m / 3, 2) / (2 * pow(m, 1.25)))));
    assert_near(w, "fitness", fitness);
    assert_near(w, "death_factor", (3 * (1 - t) / (1 + t) + 1 / fitness) / 4);
}

START_TEST(body_follows_the_formulas_into_great_age)
{
    // The last has caps that lie below its base height and weight.
    static const char *const genes[] = {"123456789abcdff", "fedcba98765432m", "88ff1188888888m"};
    for (size_t i = 0; i < 2 * COUNT(genes); i++) {
        evo_world *world = empty_world("");
        add_species(world, "it", i % 2 ? "plant" : "animal", "");
        command(world, "suspend", "");
        spawn(world, "it", 1, 1, genes[i / 2]);
        for (int age = 1; age < 50; age += 4) {
            assert_near(world, "age", age);
            assert_body_follows_the_formulas(world, i % 2 == 0);
            pass_years(world, 4);
        }
        evo_world_destroy(world);
    }
}
END_TEST

START_TEST(founders_are_young_viable_and_spread_evenly)
{
    evo_world *world = newt_world("width=10 height=30", "");
    spawn(world, "newt", 3000, 0, NULL);
    const double *age = column_of(world, NULL, "age"),
                 *appetite = column_of(world, NULL, "appetite");
    const double *x = column_of(world, NULL, "x"), *y = column_of(world, NULL, "y");
    double oldest = 0, youngest = 0, in_corner = 0;
    for (size_t row = 0; row < 3000; row++) {
        assert_quietly(age[row] >= 1 && age[row] <= 10 && appetite[row] > 0, "row %zu", row);
        youngest += age[row] == 1;
        oldest += age[row] == 10;
        in_corner += x[row] > 5 && y[row] > 15;
    }
    assert_binomial(youngest, 3000, 0.1);
    assert_binomial(oldest, 3000, 0.1);
    assert_binomial(in_corner, 3000, 0.25);
    assert_binomial(mean_of(world, "sex") * 3000, 3000, 0.5);
    evo_world_destroy(world);
}
END_TEST

static double count_where(const evo_world *world, const char *column, double value)
{
    const double *values = column_of(world, NULL, column);
    double count = 0;
    for (size_t row = 0; row < evo_world_population(world); row++)
        count += values[row] == value;
    return count;
}

START_TEST(hazard_grows_exponentially_with_age)
{
    evo_world *world = newt_world("frailty=0", "");
    spawn(world, "newt", 2000, 14, PLAIN("8", "m"));
    spawn(world, "newt", 2000, 19, PLAIN("8", "m"));
    spawn(world, "newt", 50, 100000, PLAIN("8", "m"));
    pass_years(world, 1);
    assert_binomial(2000 - count_where(world, "age", 15), 2000, 0.75 * pow(199, -0.25));
    assert_binomial(2000 - count_where(world, "age", 20), 2000, 0.75);
    ck_assert_double_eq(count_where(world, "age", 100001), 0);
    evo_world_destroy(world);
}
END_TEST

START_TEST(hazard_weighs_fitness_against_the_mean_of_the_species)
{
    evo_world *world = newt_world("frailty=0.2", "species_age_fitness_on_death_ratio=0");
    add_species(world, "feeble", "plant", "species_age_fitness_on_death_ratio=0");
    spawn(world, "newt", 2000, 100000, PLAIN("4", "m"));
    spawn(world, "newt", 2000, 100000, PLAIN("c", "m"));
    spawn(world, "feeble", 2000, 1, PLAIN("1", "m"));
    pass_years(world, 1);
    assert_binomial(2000 - count_where(world, "immunity", 0.25), 2000, 0.2 * 2);
    assert_binomial(2000 - count_where(world, "immunity", 0.75), 2000, 0.2 * 2 / 3);
    assert_binomial(census_of(world, "plant,feeble", "deaths_natural"), 2000, 0.2);
    evo_world_destroy(world);
}
END_TEST

START_TEST(rank_takes_a_share_with_the_highest_death_factors)
{
    evo_world *world = newt_world("death_rule=rank cull_share=0.25", "");
    spawn(world, "newt", 1200, 5, PLAIN("8", "m"));
    spawn(world, "newt", 400, 15, PLAIN("8", "m"));
    pass_years(world, 1);
    // The edge is blurred over 10 places, so 10 ln 2 on either side of it swap fates.
    double spared = count_where(world, "age", 16), taken = 1200 - count_where(world, "age", 6);
    ck_assert(spared > 0 && taken > 0);
    assert_binomial(spared, 400, 10 * log(2) / 400);
    assert_binomial(taken, 1200, 10 * log(2) / 1200);
    evo_world_destroy(world);
}
END_TEST

START_TEST(organism_dies_once_its_fitness_is_gone)
{
    evo_world *world = empty_world("death_rule=rank cull_share=0.001");
    add_species(world, "moss", "plant", "");
    spawn(world, "moss", 50, 1, NULL);
    change(world, "moss", "species_height_on_vitality=-1000");
    pass_years(world, 1);
    ck_assert_double_eq(statistic_of(world, "deaths_natural"), 50);
    evo_world_destroy(world);
}
END_TEST

static evo_world *drifting_world(const char *settings)
{
    evo_world *world = newt_world(settings, "");
    command(world, "suspend", "");
    command(world, "change", "species=newt key=species_max_age drift=0.1");
    command(world, "change", "species=newt key=species_weight_on_speed drift=0.5");
    command(world, "change", "species=newt key=conceiving_probability drift=0.5");
    command(world, "change", "species=newt key=vision_radius drift=1");
    return world;
}

START_TEST(values_drift_within_their_limit_and_range)
{
    evo_world *world = drifting_world("drift_limit=0.25");
    spawn(world, "newt", 1, 1, NULL);
    double span = 20, least = 0, most = -1, likeliest = 0, widest_move = 0;
    for (int year = 0; year < 60; year++) {
        pass_years(world, 1);
        double next = current_value(world, "animal,newt", "species_max_age");
        double factor = current_value(world, "animal,newt", "species_weight_on_speed");
        assert_quietly(next >= 16 && next <= 25, "the span is %g", next);
        widest_move = fmax(widest_move, fabs(next / span - 1));
        span = next;
        least = fmin(least, factor);
        most = fmax(most, factor);
        likeliest = fmax(likeliest, current_value(world, "animal,newt", "conceiving_probability"));
    }
    ck_assert(widest_move > 0.08 && widest_move <= 0.1);
    ck_assert_double_eq(least, -0.35 * 1.25);
    ck_assert_double_eq(most, -0.35 / 1.25);
    ck_assert_double_eq(likeliest, 1);
    ck_assert_double_eq(current_value(world, "animal,newt", "vision_radius"), 0);
    ck_assert_double_eq(current_value(world, "animal,newt", "mating_age_end"), 10);
    ck_assert_double_eq(first(world, "lifespan"), 20);
    evo_world_destroy(world);
}
END_TEST

START_TEST(nothing_drifts_without_members_or_with_a_limit_of_0)
{
    evo_world *world = drifting_world("");
    pass_years(world, 3);
    spawn(world, "newt", 1, 1, NULL);
    assert_ok(evo_world_set(world, "drift_limit", "0", &error));
    pass_years(world, 3);
    ck_assert_double_eq(current_value(world, "animal,newt", "species_max_age"), 20);
    evo_world_destroy(world);
}
END_TEST

START_TEST(life_span_is_rounded_and_at_least_1)
{
    evo_world *world = newt_world("", "species_max_age=9.99");
    spawn(world, "newt", 1, 0, NULL);
    change(world, "newt", "species_max_age=0");
    spawn(world, "newt", 1, 0, NULL);
    ck_assert_double_eq(first(world, "lifespan"), 10);
    ck_assert_double_eq(column_of(world, NULL, "lifespan")[1], 1);
    evo_world_destroy(world);
}
END_TEST

// Loading checks every column's range, and every species' values.
START_TEST(extreme_species_stay_sound)
{
    static const char *const values[] = {"0",   "5e-324", "1e-30", "1",    "2",
                                         "100", "1e9",    "1e30",  "-1e30"};
    evo_random random = evo_random_seed(1);
    size_t lived = 0;
    for (int trial = 0; trial < 60; trial++) {
        evo_world *world = newt_world("food_web=on capacity=60", "mating_probability=1");
        const evo_param *key =
            evo_command_argument(evo_model_command(evo_world_model(world), 2), 1);
        command(world, "suspend", trial % 2 ? "deaths=on" : "deaths=off");
        spawn(world, "newt", 10, 0, NULL);
        for (size_t i = 0; key->choices[i]; i++) {
            const char *value = values[evo_random_below(&random, COUNT(values))];
            bool zeroes_a_scale = i < 13 && strtod(value, NULL) == 0;
            if (!zeroes_a_scale && !strstr("capacity offsprings_factor", key->choices[i]))
                try_command(world, "change",
                            formatted("species=newt key=%s value=%s", key->choices[i], value));
        }
        try_command(world, "spawn", "species=newt count=10");
        pass_years(world, 4);
        lived += evo_world_population(world) > 10;
        evo_world_destroy(saved_and_loaded(world));
        evo_world_destroy(world);
    }
    ck_assert_uint_gt(lived, 5);
}
END_TEST

TESTS(gene_is_its_share_of_its_scale, body_follows_the_formulas_into_great_age,
      founders_are_young_viable_and_spread_evenly, hazard_grows_exponentially_with_age,
      hazard_weighs_fitness_against_the_mean_of_the_species,
      rank_takes_a_share_with_the_highest_death_factors, organism_dies_once_its_fitness_is_gone,
      values_drift_within_their_limit_and_range,
      nothing_drifts_without_members_or_with_a_limit_of_0, life_span_is_rounded_and_at_least_1,
      extreme_species_stay_sound)
