// Whole runs, against controls and against figures from the original program or from this test at
// full size, which doc/ecosystem-results.md gives.
#include "fixtures.h"

#include <stdio.h>
#include <stdlib.h>

// A mean over runs, the deviation between them, their number, and the mean's last digit.
typedef struct figure {
    double mean, deviation, runs, digit;
} figure;

// Within 4 standard errors of the difference, beyond the figure's rounding.
static bool agrees(const sample *measured, figure expected)
{
    return fabs(measured->mean - expected.mean)
           <= 4 * expected.deviation * sqrt(1 / measured->count + 1 / expected.runs)
                  + expected.digit / 2;
}

static void expect(const char *name, const sample *measured, figure expected)
{
    printf("# %s: %.4g +- %.2g in %g runs; expected %g +- %g\n", name, measured->mean,
           measured->count > 1 ? sample_deviation(measured) : 0, measured->count, expected.mean,
           expected.deviation);
    fflush(stdout);
    ck_assert_msg(agrees(measured, expected), "%s is %g, not %g", name, measured->mean,
                  expected.mean);
}

static void load(evo_buffer *text, const char *relative)
{
    assert_ok(evo_buffer_load(text, outside_data(relative), &error));
}

START_TEST(traits_are_those_of_the_original)
{
    static const char *const columns[][2] = {{"female", "sex"},
                                             {"bv", "base_vitality"},
                                             {"vm", "vitality_multiplier"},
                                             {"bs", "base_stamina"},
                                             {"sm", "stamina_multiplier"},
                                             {"mh", "max_height"},
                                             {"mw", "max_weight"},
                                             {"bh", "base_height"},
                                             {"bw", "base_weight"},
                                             {"hm", "height_multiplier"},
                                             {"wm", "weight_multiplier"},
                                             {"bp", "base_speed"},
                                             {"pm", "speed_multiplier"},
                                             {"ba", "base_appetite"},
                                             {"im", "immunity"},
                                             {"height", "height"},
                                             {"weight", "weight"},
                                             {"vitality", "vitality"},
                                             {"stamina", "stamina"},
                                             {"speed", "speed"},
                                             {"appetite", "appetite"},
                                             {"fitness", "fitness"},
                                             {"death_factor", "death_factor"}};
    evo_buffer csv = {0};
    load(&csv, "ecosystem/traits.csv");
    evo_config *config;
    assert_ok(evo_config_open(NULL, outside_data("ecosystem"), NULL, &config, &error));
    // The tables of measurements lie beside the kingdoms.
    for (size_t i = 0; evo_config_warning(config, i); i++)
        assert_contains(evo_config_warning(config, i), "it belongs to no species");
    evo_config_destroy(config);
    evo_world *world = make_world(outside_data("ecosystem"), "founders=0", 1);
    size_t row = 0;
    double worst = 0;
    char species[16], bits[256], age[16], start[300];
    for (const char *line = strchr(csv.data, '\n');
         sscanf(line, " %15[^,],%255[^,],%15[^,]", species, bits, age) == 3;
         line = strchr(line + 1, '\n'), row++) {
        command(world, "spawn", formatted("species=%s chromosome=%s age=%s", species, bits, age));
        snprintf(start, sizeof start, "%s,%s,%s,", species, bits, age);
        for (size_t i = 0; i < COUNT(columns); i++) {
            double theirs = csv_number(csv.data, start, columns[i][0]);
            double ours = column_of(world, NULL, columns[i][1])[row];
            double gap = theirs > 0 ? fabs(ours / theirs - 1) : fabs(ours);
            assert_quietly(gap <= 1e-4, "%s of %s is %g, not %g", columns[i][0], start, ours,
                           theirs);
            worst = fmax(worst, gap);
        }
    }
    printf("# traits: %zu rows, within a relative %.2g\n", row, worst);
    ck_assert_uint_eq(row, 40);
    evo_world_destroy(world);
    evo_buffer_free(&csv);
}
END_TEST

// A species that lives alone, and what becomes of it at the defaults, with heredity and without.
typedef struct loner {
    const char *name, *folder; // a built-in species has no folder
    figure population, gain, idle_gain, immunity, idle_immunity;
    size_t most; // the capacity is 2,000, which a year of many births can overshoot
} loner;

static const loner originals[] = {
    {"deer",
     "ecosystem/animal/deer",
     {1340, 200, 20, 1},
     {5.0, 0.4, 20, 0.1},
     {1.3, 0.1, 20, 0.1},
     {0.963, 0.004, 20, 0.001},
     {0.614, 0.010, 20, 0.001},
     2000},
    {"bamboo",
     "ecosystem/plant/bamboo",
     {1818, 46, 20, 1},
     {6.7, 0.75, 20, 0.1},
     {1.9, 0.2, 20, 0.1},
     {0.957, 0.007, 20, 0.001},
     {0.643, 0.008, 20, 0.001},
     2000},
};
static const loner oak = {"oak",
                          NULL,
                          {1947, 30, 20, 1},
                          {6.0, 0.8, 20, 0.1},
                          {1.7, 0.2, 20, 0.1},
                          {0.968, 0.004, 20, 0.001},
                          {0.629, 0.008, 20, 0.001},
                          2200};

// Flipping each bit with a chance of a half erases heredity.
static evo_world *start_alone(const loner *species, const char *settings, bool heredity,
                              uint64_t seed)
{
    evo_world *world =
        species->folder
            ? make_world(outside_data(species->folder), settings, seed)
            : make_world("ecosystem", formatted("species=%s %s", species->name, settings), seed);
    if (!heredity)
        command(world, "change",
                formatted("species=%s key=mutation_probability value=0.5 drift=0", species->name));
    return world;
}

static void add_newborn_immunity(const evo_world *world, sample *immunities)
{
    const double *age = column_of(world, NULL, "age"),
                 *immunity = column_of(world, NULL, "immunity");
    for (size_t row = 0; row < evo_world_population(world); row++)
        if (age[row] == 1)
            sample_add(immunities, immunity[row]);
}

typedef struct imitation {
    double early_gap, late_gap; // the widest, up to year 25 and after it
    sample immunity;            // of those born in the last 20 years
} imitation;

static imitation imitate(const loner *species, const char *settings, size_t years, uint64_t runs)
{
    imitation result = {0};
    sample populations[101] = {0};
    for (uint64_t seed = 1; seed <= runs; seed++) {
        evo_world *world = start_alone(
            species, formatted("preset=classic drift_limit=0 %s", settings), false, seed);
        sample immunities = {0};
        for (size_t year = 1; year <= years; year++) {
            pass_years(world, 1);
            sample_add(&populations[year], (double)evo_world_population(world));
            if (year + 20 > years)
                add_newborn_immunity(world, &immunities);
        }
        sample_add(&result.immunity, immunities.mean);
        evo_world_destroy(world);
    }
    evo_buffer csv = {0};
    load(&csv, "ecosystem/trajectories.csv");
    for (size_t year = 1; year <= years; year++) {
        double theirs = csv_number(
            csv.data, formatted("%s,off,1000,20,20,%zu,", species->name, year), "population_mean");
        double *gap = year <= 25 ? &result.early_gap : &result.late_gap;
        *gap = fmax(*gap, fabs(populations[year].mean / theirs - 1));
    }
    evo_buffer_free(&csv);
    return result;
}

START_TEST(classic_rules_give_the_populations_of_the_original_and_no_evolution)
{
    static const figure random_bits[] = {{0.499, 0.007, 20, 0.001}, {0.500, 0.004, 20, 0.001}};
    for (size_t i = 0; i < COUNT(originals); i++) {
        const loner *species = &originals[i];
        imitation ours = imitate(species, "", full_size() ? 100 : 25, 20);
        // The original's means have errors of their own, and bamboo's lie 4% off in one year. So
        // only many runs can be held to 5%. The mean of 20 has an error of up to 2% more.
        imitation early = full_size() ? imitate(species, "", 25, 300) : ours;
        imitation control = imitate(species, "death_rule=hazard", 10, 2);
        printf("# %s: within %.1f%% of the original to year 25, and %.1f%% after it; by hazard "
               "%.0f%%\n",
               species->name, 100 * early.early_gap, 100 * ours.late_gap, 100 * control.early_gap);
        ck_assert_double_le(early.early_gap, full_size() ? 0.05 : 0.09);
        ck_assert_double_le(ours.late_gap, 0.12);
        ck_assert_double_gt(control.early_gap, 0.12);
        expect("immunity of newborns", &ours.immunity, random_bits[i]);
    }
}
END_TEST

typedef struct outcome {
    sample population, gain, immunity, newborn_immunity;
    size_t least, most;
} outcome;

static outcome evolve_alone(const loner *species, bool heredity)
{
    outcome result = {.least = SIZE_MAX};
    for (uint64_t seed = 1; seed <= (full_size() ? 20 : 2); seed++) {
        evo_world *world = start_alone(species, "", heredity, seed);
        double fitness = mean_of(world, "fitness");
        sample immunities = {0};
        for (int year = 1; year <= 200; year++) {
            pass_years(world, 1);
            size_t population = evo_world_population(world);
            result.least = population < result.least ? population : result.least;
            result.most = population > result.most ? population : result.most;
            if (year > 80 && year <= 100)
                add_newborn_immunity(world, &immunities);
        }
        sample_add(&result.population, (double)evo_world_population(world));
        sample_add(&result.gain, mean_of(world, "fitness") / fitness);
        sample_add(&result.immunity, mean_of(world, "immunity"));
        sample_add(&result.newborn_immunity, immunities.mean);
        evo_world_destroy(world);
    }
    return result;
}

static void assert_persists_and_evolves(const loner *species)
{
    outcome ours = evolve_alone(species, true), control = evolve_alone(species, false);
    printf("# %s: always %zu to %zu; newborns of years 81 to 100 have immunity %.3f +- %.3f\n",
           species->name, ours.least, ours.most, ours.newborn_immunity.mean,
           sample_deviation(&ours.newborn_immunity));
    ck_assert(ours.least > 0 && ours.most <= species->most);
    ck_assert_double_gt(ours.newborn_immunity.mean, 0.75);
    expect("population", &ours.population, species->population);
    expect("gain in fitness", &ours.gain, species->gain);
    expect("the same without heredity", &control.gain, species->idle_gain);
    expect("immunity", &ours.immunity, species->immunity);
    expect("the same without heredity", &control.immunity, species->idle_immunity);
    ck_assert(!agrees(&control.gain, species->gain)
              && !agrees(&control.immunity, species->immunity));
}

START_TEST(the_originals_species_persist_and_evolve_at_the_defaults)
{
    for (size_t i = 0; i < COUNT(originals); i++)
        assert_persists_and_evolves(&originals[i]);
}
END_TEST

START_TEST(a_built_in_species_persists_and_evolves_alone)
{
    assert_persists_and_evolves(&oak);
}
END_TEST

enum { CLOVER, HARES, FOXES, SETTLED = 100, LONGEST = 500 };

// Each species' numbers from year SETTLED on.
typedef struct record {
    size_t years;
    double counts[3][LONGEST - SETTLED + 1];
    sample summary[3];
    double fewest[3];
} record;

static record watch(const char *settings, uint64_t seed, size_t last_year)
{
    record r = {.fewest = {INFINITY, INFINITY, INFINITY}};
    evo_world *world = run_world("ecosystem", settings, seed, SETTLED);
    for (; r.years <= last_year - SETTLED; r.years++, pass_years(world, 1)) {
        const double *counts = column_of(world, "species", "population");
        for (size_t s = 0; s < evo_world_rows(world, "species"); s++) {
            r.counts[s][r.years] = counts[s];
            sample_add(&r.summary[s], counts[s]);
            r.fewest[s] = fmin(r.fewest[s], counts[s]);
        }
    }
    evo_world_destroy(world);
    return r;
}

static double correlation(const record *r, size_t leader, size_t follower, size_t lag)
{
    double sum = 0;
    for (size_t year = 0; year + lag < r->years; year++)
        sum += (r->counts[leader][year] - r->summary[leader].mean)
               * (r->counts[follower][year + lag] - r->summary[follower].mean);
    return sum / sqrt(r->summary[leader].squares * r->summary[follower].squares);
}

static size_t best_lag(const record *r, size_t leader, size_t follower, size_t from, size_t to)
{
    size_t best = from;
    for (size_t lag = from; lag <= to; lag++)
        if (correlation(r, leader, follower, lag) > correlation(r, leader, follower, best))
            best = lag;
    return best;
}

static double swing(const record *r, size_t species)
{
    return sample_deviation(&r->summary[species]) / r->summary[species].mean;
}

START_TEST(food_chain_lasts_and_cycles)
{
    sample means[3] = {0}, period = {0}, lag = {0}, swings = {0};
    double fewest = INFINITY;
    for (uint64_t seed = 1; seed <= (full_size() ? 20 : 1); seed++) {
        record r = watch("", seed, LONGEST);
        for (size_t s = 0; s < 3; s++) {
            sample_add(&means[s], r.summary[s].mean);
            fewest = fmin(fewest, r.fewest[s]);
        }
        sample_add(&period, (double)best_lag(&r, HARES, HARES, 6, 40));
        sample_add(&lag, (double)best_lag(&r, HARES, FOXES, 0, 12));
        sample_add(&swings, swing(&r, HARES));
    }
    record control = watch("food_web=off", 1, 150);
    printf("# fewest of any species: %g; hares swing by %.0f%%, and without the web by %.1f%%\n",
           fewest, 100 * swings.mean, 100 * swing(&control, HARES));
    ck_assert_double_gt(fewest, 0);
    expect("clover", &means[CLOVER], (figure){6285, 330, 20, 1});
    expect("hares", &means[HARES], (figure){1427, 33, 20, 1});
    expect("foxes", &means[FOXES], (figure){214, 19, 20, 1});
    expect("years in a cycle", &period, (figure){15.3, 0.5, 20, 0.1});
    expect("years by which foxes follow hares", &lag, (figure){4, 0, 20, 1});
    ck_assert_double_lt(swing(&control, HARES), swings.mean / 4);
}
END_TEST

START_TEST(without_foxes_hares_rise_and_clover_falls)
{
    sample clover = {0}, hares = {0}, swings = {0};
    for (uint64_t seed = 1; seed <= (full_size() ? 5 : 1); seed++) {
        record r = watch("species=clover,hare", seed, 300);
        sample_add(&clover, r.summary[CLOVER].mean);
        sample_add(&hares, r.summary[HARES].mean);
        sample_add(&swings, fmin(swing(&r, CLOVER), swing(&r, HARES)));
    }
    printf("# without foxes both swing by at least %.0f%%\n", 100 * swings.mean);
    expect("hares", &hares, (figure){1810, 8, 5, 1});
    expect("clover", &clover, (figure){3735, 17, 5, 1});
    ck_assert_double_gt(swings.mean, 0.1);
}
END_TEST

START_TEST(without_clover_all_are_gone_in_ten_years)
{
    uint64_t longest = 0;
    for (uint64_t seed = 1; seed <= 10; seed++) {
        evo_world *world = make_world("ecosystem", "species=hare,fox", seed);
        while (evo_world_population(world) > 0 && evo_world_time(world) < 30)
            pass_years(world, 1);
        longest = evo_world_time(world) > longest ? evo_world_time(world) : longest;
        evo_world_destroy(world);
    }
    printf("# without clover the last dies in year %d\n", (int)longest);
    ck_assert_uint_le(longest, 10);
    evo_world *control = run_world("ecosystem", "species=hare,fox food_web=off", 1, 10);
    ck_assert_double_eq(statistic_of(control, "species_alive"), 2);
    evo_world_destroy(control);
}
END_TEST

TESTS(traits_are_those_of_the_original,
      classic_rules_give_the_populations_of_the_original_and_no_evolution,
      the_originals_species_persist_and_evolve_at_the_defaults,
      a_built_in_species_persists_and_evolves_alone, food_chain_lasts_and_cycles,
      without_foxes_hares_rise_and_clover_falls, without_clover_all_are_gone_in_ten_years)
