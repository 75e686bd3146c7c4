// A space in doubles with large cells, bodies that touch, and the options of heredity.
#define CONTINUUM 100, 50, c->params.patch
#define PARAMS(PARAM, FIXED)                      \
    FIXED(int, founders, 60, 0, 1e6, "Agents")    \
    FIXED(double, patch, 30, 1, 1e6, "Its cells") \
    FIXED(bool, breeds, 0, 0, 1, "Has young")
#define KINDS(KIND) KIND(disc, c->params.founders, 0, 0x123456)
#define GENES(GENE)                                                      \
    GENE(float, rate, 0, 1, 1, 0.5, "Would often pass its ends")         \
    GENE(float, drift, -100, 100, 1, parent->rate, "Follows its parent") \
    GENE(uint32_t, bits, 0, 0xffffffffu, 0, EVO_FLIP, "Only cross")      \
    GENE(uint8_t, flag, 0, 1, 0.25, EVO_FLIP, "Flips")
#define RECOMBINATION 0.125
#define REFLECTING
#define FIELDS(FIELD)                                       \
    FIELD(int, contacts, 0, 0, 1e6, "Others it touches")    \
    FIELD(int, pairs, 0, 0, 1e6, "Pairs that it was in")    \
    FIELD(int, wins, 0, 0, 1e6, "Tosses won against those") \
    FIELD(uint64_t, father, 0, 0, 0x1p53, "The mate's id")
#define LAYERS(LAYER) LAYER(float, visits, 0, 1e6, 0xffffff, "Agents that were here")
#define ENCOUNTERS(ENCOUNTER) ENCOUNTER(touch) ENCOUNTER(mating)
#define LEDGERS(LEDGER) LEDGER(thirds, "A third for each agent and step")
#include <evosim/rules.h>

static void found(evo_ctx *c, agent *me)
{
    me->radius = evo_uniform(c, 1, 20);
    me->rate = 0.125f;
    me->drift = me->flag = 0;
    me->bits = me->id == 1 ? 0xffffffffu : 0;
}

static void touch(evo_ctx *c, agent *me)
{
    me->contacts = me->wins = 0;
    EVO_TOUCHING (c, other) {
        me->contacts++;
        me->wins += (evo_shared_bits(c, &other) & 1) == (me->id < other.id);
        evo_tell(c, touch, &other, 0);
    }
    evo_deposit(c, visits, evo_here(c), evo_tally(c, thirds, 1.0 / 3) == 1.0 / 3 ? 0 : 1);
}

static void pair(evo_ctx *c, const agent *older, const agent *younger)
{
    evo_add(c, older, pairs, 1);
    evo_add(c, younger, pairs, 1);
}

static void court(evo_ctx *c, agent *me)
{
    EVO_NEAR (c, other, 200)
        if (other.id == 1)
            evo_breed_with(c, &other, 40);
}

static void bear(evo_ctx *c, agent *child, agent *parent)
{
    agent mate = evo_mate(c);
    child->father = mate.id;
    evo_tell(c, mating, &mate, 0);
}

static void herald(evo_step *step, size_t milestone, size_t row, size_t other)
{
    agent first = evo_agent_in(evo_step_state(step), row);
    evo_step_milestone(step, milestone, row, other, "Hail %d", (int)first.id);
}

static void endow(evo_step *step)
{
    evo_step_tally(step, disc, EVO_LEDGER(thirds), 1e11);
}

EVO_WORLD(stage, "Discs")
{
    EVO_BEGIN(endow);
    EVO_FOUND(found);
    EVO_HERALD(herald);
    EVO_GROW(visits, 0);
    EVO_EACH(touch);
    if (c->params.breeds)
        EVO_EACH(court);
    EVO_BIRTHS(bear);
    if (!c->params.breeds)
        EVO_PAIRS(pair);
}

#include "stage.h"

static evo_status write_down(evo_world *made, const evo_event *events, size_t count, void *diary,
                             evo_error *problem)
{
    for (const evo_event *event = events; event < events + count; event++)
        evo_buffer_print(diary, "%s %d %d %s\n", event->name, (int)event->id, (int)event->other,
                         event->text);
    return EVO_OK;
}

static const char *events_of(evo_world *made, uint32_t types)
{
    static evo_buffer diary;
    evo_buffer_free(&diary);
    assert_ok(evo_world_observe(made, types, write_down, &diary, &error));
    assert_ok(evo_world_step(made, 1, &error));
    return diary.data;
}

START_TEST(each_body_finds_and_tells_of_all_that_it_overlaps)
{
    evo_world *made = stage("", 0);
    const char *heard = events_of(made, EVO_EVENT_ENCOUNTER);
    const double *x = column_of(made, NULL, "x"), *y = column_of(made, NULL, "y");
    const double *radius = column_of(made, NULL, "radius");
    evo_buffer expected = {0};
    for (int a = 0; a < 60; a++)
        for (int b = 0; b < 60; b++)
            if (a != b && hypot(x[a] - x[b], y[a] - y[b]) < radius[a] + radius[b])
                evo_buffer_print(&expected, "touch %d %d \n", a + 1, b + 1);
    ck_assert(strcmp(heard, expected.data) == 0);
    ck_assert_double_gt(mean_of(made, "contacts"), 12); // twice the room that requests start with
    ck_assert_double_eq(2 * sum_of(made, NULL, "wins"), sum_of(made, NULL, "contacts"));
    ck_assert_mem_eq(column_of(made, NULL, "pairs"), column_of(made, NULL, "contacts"),
                     60 * sizeof(double));
    evo_buffer_free(&expected);
    assert_ok(check_stage("founders=200", 3));
}
END_TEST

START_TEST(bodies_touch_to_the_precision_of_doubles)
{
    evo_world *made = stage("founders=3 width=1e6 patch=1e5", 0);
    assert_ok(try_command(made, "edit", "id=1 x=999998 y=9 radius=1"));
    assert_ok(try_command(made, "edit", "id=2 x=999999.999 y=9 radius=1"));
    assert_ok(try_command(made, "edit", "id=3 x=999995.999 y=9 radius=1"));
    assert_ok(evo_world_step(made, 1, &error));
    const double *contacts = column_of(made, NULL, "contacts");
    ck_assert(contacts[0] == 1 && contacts[1] == 1 && contacts[2] == 0);
    ck_assert_double_eq(sum_of(made, NULL, "pairs"), 2);
}
END_TEST

START_TEST(cells_divide_the_space_evenly_up_to_its_walls)
{
    evo_world *made = stage("founders=2", 0);
    assert_ok(try_command(made, "edit", "id=1 x=100 y=50"));
    assert_ok(try_command(made, "edit", "id=2 x=25 y=24.9"));
    assert_fails(try_command(made, "edit", "id=2 x=100.5"), EVO_INVALID, "outside");
    assert_ok(try_command(made, "paint", "x=60 y=30 visits=7"));
    assert_ok(evo_world_step(made, 1, &error));
    const double expected[] = {0, 1, 0, 0, 0, 0, 7, 1};
    ck_assert_uint_eq(evo_world_rows(made, "cells"), COUNT(expected));
    for (size_t i = 0; i < COUNT(expected); i++)
        ck_assert_double_eq(column_of(made, "cells", "visits")[i], expected[i]);
    assert_contains(report_of(made, "cell", "x=74 y=49"), "visits 7");
}
END_TEST

START_TEST(ledger_of_one_kind_takes_entries_from_rules_and_host)
{
    ck_assert_double_eq_tol(statistic_of(stage("", 2), "thirds"), 1e11 + 40, 1e-3);
}
END_TEST

// The tolerances are four standard errors.
START_TEST(genes_reflect_flip_and_cross_as_declared)
{
    enum { FOUNDERS = 60, YOUNG = 40 * (FOUNDERS - 1) };
    evo_world *made = stage("breeds=on", 1);
    ck_assert_uint_eq(evo_world_population(made), FOUNDERS + YOUNG);
    const double *rate = column_of(made, NULL, "rate"), *drift = column_of(made, NULL, "drift");
    const double *bits = column_of(made, NULL, "bits");
    double crossed = 0, squares = 0;
    for (size_t row = FOUNDERS; row < FOUNDERS + YOUNG; row++) {
        assert_quietly(rate[row] > 0 && rate[row] < 1, "a rate stopped at %g", rate[row]);
        assert_quietly(bits[row] < 0xffffffffu, "the bits crossed together");
        crossed += __builtin_popcount((uint32_t)bits[row]);
        squares += drift[row] * drift[row];
    }
    ck_assert_double_eq_tol(crossed / (32 * YOUNG), 0.125, 4 * sqrt(0.125 * 0.875 / (32 * YOUNG)));
    ck_assert_double_eq_tol(sqrt(squares / YOUNG) / 0.125, 1, 4 / sqrt(2 * YOUNG));
    ck_assert_double_eq_tol(sum_of(made, NULL, "flag") / YOUNG, 0.25, 4 * sqrt(0.1875 / YOUNG));
    ck_assert_double_eq(sum_of(made, NULL, "father"), YOUNG);
}
END_TEST

START_TEST(parent_tells_of_a_birth_and_the_world_words_its_milestones)
{
    const char *heard =
        events_of(stage("breeds=on founders=2", 0), EVO_EVENT_ENCOUNTER | EVO_EVENT_MILESTONE);
    assert_contains(heard, "\nmating 2 1 \n");
    assert_contains(heard, "first_mating 2 1 Hail 2\n");
    assert_contains(heard, "first_birth 3 2 Hail 3\n");
}
END_TEST

START_TEST(step_that_starts_with_cells_keeps_its_memory_level)
{
    ck_assert_uint_lt(evo_world_memory(stage("", 50)), 1000000);
}
END_TEST

TESTS(each_body_finds_and_tells_of_all_that_it_overlaps, bodies_touch_to_the_precision_of_doubles,
      cells_divide_the_space_evenly_up_to_its_walls,
      ledger_of_one_kind_takes_entries_from_rules_and_host,
      genes_reflect_flip_and_cross_as_declared,
      parent_tells_of_a_birth_and_the_world_words_its_milestones,
      step_that_starts_with_cells_keeps_its_memory_level)
