#include "study.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { EVERY = 500, SETTLED = 5000, BINS = 10, QUARTERS = 4, MOST_FOUNDERS = 300 };

#define MEASURE_NAME(index, name) name,
static const char *const names[] = {EACH_MEASURE(MEASURE_NAME)};

// What one run has shown so far.
typedef struct record {
    sample samples[MEASURES];
    double speeds[BINS], stances[BINS];
    int homes[MOST_FOUNDERS + 1]; // by id
} record;

const char *scenario_path(const char *name)
{
    return source_path(formatted("scenarios/blobs/%s.json", name));
}

static int bin_of(double share, int bins)
{
    return (int)fmin(share * bins, bins - 1);
}

static int quarter_of(const evo_world *world, double x)
{
    return bin_of(x / strtod(evo_world_get(world, "width"), NULL), QUARTERS);
}

static void sample_ways_of_life(const evo_world *world, record *record)
{
    const double *carnivore = column_of(world, NULL, "carnivore");
    const double *speed = column_of(world, NULL, "speed");
    const double *attack = column_of(world, NULL, "attack");
    const double *defence = column_of(world, NULL, "defence");
    const double *beard = column_of(world, NULL, "beard");
    const double *false_beard = column_of(world, NULL, "false_beard");
    for (size_t row = 0; row < evo_world_population(world); row++) {
        double stance = attack[row] / (attack[row] + defence[row]);
        bool hunts = carnivore[row] > 0;
        sample_add(&record->samples[hunts ? CARNIVORE_SPEED : GRAZER_SPEED], speed[row]);
        sample_add(&record->samples[hunts ? CARNIVORE_STANCE : GRAZER_STANCE], stance);
        sample_add(&record->samples[DOUBLY_ARMED], attack[row] > 10 && defence[row] > 10);
        sample_add(&record->samples[HONEST_BEARDS], beard[row] > false_beard[row]);
        record->speeds[bin_of(speed[row] / 4, BINS)]++;
        record->stances[bin_of(stance, BINS)]++;
    }
}

static void sample_places(const evo_world *world, record *record)
{
    const double *x = column_of(world, NULL, "x"), *founder = column_of(world, NULL, "founder");
    const double *channels[] = {column_of(world, NULL, "red"), column_of(world, NULL, "green"),
                                column_of(world, NULL, "blue")};
    sample all[COUNT(channels)] = {0}, local[COUNT(channels)][QUARTERS] = {0};
    for (size_t row = 0; row < evo_world_population(world); row++) {
        int quarter = quarter_of(world, x[row]);
        sample_add(&record->samples[STRAYS], quarter != record->homes[(size_t)founder[row]]);
        for (size_t i = 0; i < COUNT(channels); i++) {
            sample_add(&all[i], channels[i][row]);
            sample_add(&local[i][quarter], channels[i][row]);
        }
    }
    double total = 0, within = 0;
    for (size_t i = 0; i < COUNT(channels); i++) {
        total += all[i].squares;
        for (int quarter = 0; quarter < QUARTERS; quarter++)
            within += local[i][quarter].squares;
    }
    if (total > 0)
        sample_add(&record->samples[DIVERGENCE], 1 - within / total);
}

// A dip between two bins that are each a quarter higher and hold at least 2%.
static bool has_two_peaks(const double bins[BINS])
{
    double total = 0;
    for (int i = 0; i < BINS; i++)
        total += bins[i];
    for (int dip = 1; dip < BINS - 1; dip++) {
        double sides[2] = {0};
        for (int i = 0; i < BINS; i++)
            if (i != dip)
                sides[i > dip] = fmax(sides[i > dip], bins[i]);
        if (fmin(sides[0], sides[1]) >= fmax(1.25 * bins[dip], 0.02 * total))
            return true;
    }
    return false;
}

static evo_status note_milestones(evo_world *world, const evo_event *events, size_t count,
                                  void *user, evo_error *problem)
{
    (void)world, (void)problem;
    static const char *const milestones[] = {"first_birth", "first_bounce", "first_attack",
                                             "first_kill", "first_gift"};
    double *values = user;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < COUNT(milestones); j++)
            if (strcmp(events[i].name, milestones[j]) == 0)
                values[FIRST_BIRTH + j] = (double)events[i].step;
    return EVO_OK;
}

static void sum_up(evo_world *world, const record *record, double *values)
{
    for (int i = 0; i < MEASURES; i++)
        if (record->samples[i].count > 0)
            values[i] = record->samples[i].mean;
    // A few stray mutants are not a way of life.
    if (values[CARNIVORES] < 0.05)
        values[CARNIVORE_SPEED] = values[CARNIVORE_STANCE] = NAN;
    values[SPEED_RATIO] = values[CARNIVORE_SPEED] / values[GRAZER_SPEED];
    values[TWO_SPEEDS] = has_two_peaks(record->speeds);
    values[TWO_STANCES] = has_two_peaks(record->stances);
    values[KILLED] = statistic_of(world, "deaths_killed") / statistic_of(world, "deaths_total");
}

static void run_seed(const char *scenario, uint64_t seed, uint64_t steps, double *values)
{
    evo_world *world = make_world(scenario_path(scenario), "threads=1", seed);
    record record = {0};
    const double *x = column_of(world, NULL, "x");
    ck_assert_uint_le(evo_world_population(world), MOST_FOUNDERS);
    for (size_t row = 0; row < evo_world_population(world); row++)
        record.homes[row + 1] = quarter_of(world, x[row]);
    for (int i = 0; i < MEASURES; i++)
        values[i] = NAN;
    assert_ok(evo_world_observe(world, EVO_EVENT_MILESTONE, note_milestones, values, &error));

    for (uint64_t time = EVERY; time <= steps && evo_world_population(world) > 0; time += EVERY) {
        double births = statistic_of(world, "births_total");
        assert_ok(evo_world_step(world, EVERY, &error));
        double population = (double)evo_world_population(world);
        values[LATE_BIRTHS] = population > 0 ? statistic_of(world, "births_total") - births : 0;
        values[PEAK] = fmax(values[PEAK], population);
        if (time > SETTLED || population == 0)
            values[TROUGH] = fmin(values[TROUGH], population);
        if (time <= steps / 2 || population == 0)
            continue;
        for (int i = POPULATION; i <= LARVAE; i++)
            sample_add(&record.samples[i], statistic_of(world, names[i]));
        sample_ways_of_life(world, &record);
        sample_places(world, &record);
    }
    if (evo_world_population(world) > 0)
        sum_up(world, &record, values);
    evo_world_destroy(world);
}

study run_study(const char *scenario, size_t quick_seeds, uint64_t quick_steps)
{
    uint64_t steps = quick_steps;
    evo_config *config;
    assert_ok(evo_config_open(NULL, scenario_path(scenario), NULL, &config, &error));
    ck_assert(!full_size() || evo_config_steps(config, &steps));
    evo_config_destroy(config);

    study study = {.name = scenario, .seeds = full_size() ? FULL_SEEDS : quick_seeds};
    for (size_t i = 0; i < study.seeds; i++)
        run_seed(scenario, i + 1, steps, study.values[i]);
    printf("# %s: %zu of %zu runs are alive after %.0f steps\n", scenario,
           runs_within(&study, POPULATION, 0, INFINITY), study.seeds, (double)steps);
    fflush(stdout);
    return study;
}

size_t runs_within(const study *study, measure measure, double low, double high)
{
    size_t count = 0;
    for (size_t i = 0; i < study->seeds; i++)
        count += study->values[i][measure] >= low && study->values[i][measure] <= high;
    return count;
}

static sample sample_of(const study *study, measure measure)
{
    sample sample = {0};
    for (size_t i = 0; i < study->seeds; i++)
        if (!isnan(study->values[i][measure]))
            sample_add(&sample, study->values[i][measure]);
    return sample;
}

double show_measure(const study *study, measure measure)
{
    double low = NAN, high = NAN;
    for (size_t i = 0; i < study->seeds; i++) {
        low = fmin(low, study->values[i][measure]);
        high = fmax(high, study->values[i][measure]);
    }
    sample sample = sample_of(study, measure);
    printf("# %s, %s: mean %.4g, from %.4g to %.4g, n = %.0f\n", study->name, names[measure],
           sample.mean, low, high, sample.count);
    fflush(stdout);
    return sample.mean;
}

// Cohen's d is on the mean of the two variances.
estimate compare_samples(const char *title, const sample *treatment, const sample *control)
{
    estimate gap = estimate_difference(treatment, control);
    double spread = hypot(sample_deviation(treatment), sample_deviation(control)) / sqrt(2);
    printf("# %s: %.4g (n = %.0f) against %.4g (n = %.0f); difference %.4g, 95%% interval %.4g to "
           "%.4g, d = %.3g\n",
           title, treatment->mean, treatment->count, control->mean, control->count, gap.size,
           gap.low, gap.high, gap.size / spread);
    fflush(stdout);
    return gap;
}

estimate compare(const study *treatment, const study *control, measure measure)
{
    sample first = sample_of(treatment, measure), second = sample_of(control, measure);
    return compare_samples(
        formatted("%s against %s, %s", treatment->name, control->name, names[measure]), &first,
        &second);
}

estimate compare_measures(const study *study, measure one, measure other)
{
    sample first = sample_of(study, one), second = sample_of(study, other);
    return compare_samples(formatted("%s, %s against %s", study->name, names[one], names[other]),
                           &first, &second);
}
