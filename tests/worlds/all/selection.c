// Who breeds under each rule, in each world. A parent's standing is the share of its group that
// scores lower, with half of those that score the same.
#include "worlds.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct parents {
    sample standing;
    size_t outside_top_tenth;
} parents;

// Scores that are NaN are outside the group.
static void note_parent(parents *parents, const double *scores, size_t count, size_t row)
{
    double members = 0, better = 0, equal = 0;
    for (size_t i = 0; i < count; i++) {
        members += !isnan(scores[i]);
        better += scores[i] > scores[row];
        equal += scores[i] == scores[row];
    }
    sample_add(&parents->standing, 1 - (better + equal / 2) / members);
    parents->outside_top_tenth += better >= fmax(1, round(members / 10));
}

static size_t index_of(const double *values, size_t count, double value)
{
    size_t index = 0;
    while (index < count && values[index] != value)
        index++;
    return index;
}

// Returns how many of the agents were there before, and flags those that have just had a child.
static size_t step_and_flag(evo_world *world, bool **flags)
{
    assert_quietly(!evo_world_step(world, 1, &error), "%s", error.message);
    size_t count = evo_world_population(world);
    const double *ids = column_of(world, NULL, "id"), *parent = column_of(world, NULL, "parent");
    const double *born = column_of(world, NULL, "born");
    size_t old = index_of(born, count, (double)evo_world_time(world));
    *flags = calloc(count + 1, sizeof **flags);
    for (size_t row = old; row < count; row++)
        (*flags)[index_of(ids, count, parent[row])] = true;
    return old;
}

// Critters, blobs and lifelets are judged as the step ends, just before they pay.
static void step_critters(evo_world *world, parents *parents)
{
    enum { BREED = 7 };
    bool *bred;
    size_t old = step_and_flag(world, &bred);
    const double *ids = column_of(world, NULL, "id"), *parent = column_of(world, NULL, "parent");
    const double *had = column_of(world, NULL, "children");
    const double *action = column_of(world, NULL, "last_action");
    double *scores = (double *)column_of(world, NULL, "energy");
    for (size_t row = 0; row < old; row++)
        scores[row] += 40 * (had[row] + (action[row] == BREED));
    for (size_t row = old; row < evo_world_population(world); row++)
        scores[index_of(ids, old, parent[row])] -= 40;
    for (size_t row = 0; row < old; row++)
        if (bred[row])
            note_parent(parents, scores, old, row);
    free(bred);
}

static void step_blobs(evo_world *world, parents *parents)
{
    bool *bred;
    size_t old = step_and_flag(world, &bred);
    double *scores = (double *)column_of(world, NULL, "power");
    const double *reserve = column_of(world, NULL, "reserve");
    const double *spent = column_of(world, NULL, "spawn_ratio");
    for (size_t row = 0; row < old; row++)
        scores[row] = scores[row] / (1 - spent[row] * bred[row]) + reserve[row];
    for (size_t row = 0; row < old; row++)
        if (bred[row])
            note_parent(parents, scores, old, row);
    free(bred);
}

static void step_lifelets(evo_world *world, parents *parents)
{
    bool *bred;
    size_t old = step_and_flag(world, &bred);
    double *scores = (double *)column_of(world, NULL, "energy");
    const double *race = column_of(world, NULL, "race");
    for (size_t row = 0; row < old; row++)
        scores[row] = race[row] == 1 ? scores[row] + 60 * bred[row] : NAN;
    for (size_t row = 0; row < old; row++)
        if (bred[row])
            note_parent(parents, scores, old, row);
    free(bred);
}

typedef struct census {
    size_t count;
    double ids[4096], scores[4096];
} census;

static evo_status count_clover(const evo_selection *selection, size_t *picks, size_t *picked,
                               void *user, evo_error *problem)
{
    (void)problem;
    census *census = user;
    memset(picks, 0, *picked * sizeof *picks);
    if (strcmp(selection->group, "clover") != 0)
        return EVO_OK;
    census->count = selection->count;
    ck_assert_uint_le(census->count, COUNT(census->ids));
    for (size_t i = 0; i < census->count; i++) {
        census->ids[i] = (double)selection->ids[i];
        census->scores[i] = selection->scores[i];
    }
    return EVO_OK;
}

// A twin shows who is of mating age, and how fit, in the middle of the year.
static void step_ecosystem(evo_world *world, parents *parents)
{
    census clover = {0};
    evo_world *twin;
    evo_selector *selector;
    assert_ok(evo_world_clone(world, &twin, &error));
    assert_ok(evo_selector_create_custom(count_clover, &clover, &selector, &error));
    assert_ok(evo_world_set_selector(twin, selector, &error));
    assert_ok(evo_world_step(twin, 1, &error));
    evo_selector_destroy(selector);
    evo_world_destroy(twin);
    bool *bred;
    size_t old = step_and_flag(world, &bred);
    const double *ids = column_of(world, NULL, "id");
    for (size_t row = 0; row < old; row++) {
        size_t place = bred[row] ? index_of(clover.ids, clover.count, ids[row]) : clover.count;
        if (place < clover.count)
            note_parent(parents, clover.scores, clover.count, place);
    }
    free(bred);
}

// Shooters are bred from the pool. Its founders share the number 0, and are passed over.
static void step_arena(evo_world *world, parents *parents)
{
    double shooter = *column_of(world, "attempt", "shooter");
    while (*column_of(world, "attempt", "shooter") == shooter)
        assert_ok(evo_world_step(world, 10, &error));
    double number = *column_of(world, "attempt", "parent_number");
    size_t count = evo_world_rows(world, "shooter_pool");
    if (number > 0)
        note_parent(parents, column_of(world, "shooter_pool", "score"), count,
                    index_of(column_of(world, "shooter_pool", "number"), count, number));
}

static const struct subject {
    const char *name, *settings;
    void (*step)(evo_world *world, parents *parents);
    int steps;
} subjects[] = {
    {"critters", "", step_critters, 400},
    {"blobs", "founders=100 spawn_base=200 spawn_per_size=20 spawn_max_overlaps=3", step_blobs,
     200},
    {"lifelets", "races=grazer,evolver birth_threshold=60 spawn_spread=600", step_lifelets, 400},
    {"ecosystem", "abundance=0.1", step_ecosystem, 3},
    {"arena", "max_attempt_time=4 steps_per_second=10 spawn_rate=9 pool_size=30", step_arena, 60},
};

// A value for each seed: the mean standing of its parents.
static parents parents_under(const struct subject *subject, const char *rule)
{
    parents all = {0};
    double count = 0;
    for (uint64_t seed = 1; seed <= (full_size() ? 60 : 8); seed++) {
        evo_world *world = make_world(
            subject->name, formatted("threads=1 selection=%s %s", rule, subject->settings), seed);
        parents run = {0};
        for (int step = 0; step < subject->steps; step++)
            subject->step(world, &run);
        evo_world_destroy(world);
        ck_assert_msg(run.standing.count > 0, "none bred in %s under %s", subject->name, rule);
        sample_add(&all.standing, run.standing.mean);
        all.outside_top_tenth += run.outside_top_tenth;
        count += run.standing.count;
    }
    printf("# %s, %s: %.0f parents stand at %.3f +- %.3f; %zu outside the top tenth\n",
           subject->name, rule, count, all.standing.mean, sample_error(&all.standing),
           all.outside_top_tenth);
    fflush(stdout);
    return all;
}

// Student's t with 7 degrees of freedom passes 3 one time in a hundred.
static bool stand_higher(const parents *a, const parents *b)
{
    return a->standing.mean - b->standing.mean
           > 3 * hypot(sample_error(&a->standing), sample_error(&b->standing));
}

START_TEST(every_rule_favours_the_best_and_truncation_admits_no_others)
{
    // Rank is mild where all who are ready stand high, so only the full size can show it.
    static const char *const rules[] = {"tournament", "roulette:2", "assortative:2", "rank"};
    for (const struct subject *subject = subjects; subject < subjects + COUNT(subjects);
         subject++) {
        parents control = parents_under(subject, "uniform");
        parents truncated = parents_under(subject, "truncation:0.1");
        ck_assert_msg(control.outside_top_tenth > 0, "%s", subject->name);
        ck_assert_msg(truncated.outside_top_tenth == 0, "%s", subject->name);
        for (size_t i = 0; i < (full_size() ? COUNT(rules) : 2); i++) {
            parents selected = parents_under(subject, rules[i]);
            ck_assert_msg(stand_higher(&selected, &control), "%s, %s", subject->name, rules[i]);
        }
    }
}
END_TEST

TESTS(every_rule_favours_the_best_and_truncation_admits_no_others)
