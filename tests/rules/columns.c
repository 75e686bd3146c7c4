// What must not depend on how the engine lays agents out, or on which writes a compiler can drop.
// The world has more columns than the engine's sets of them have bits.
#define GRID 300, 300, EVO_WRAPPED
#define PARAMS(PARAM, FIXED)                       \
    FIXED(int, founders, 200, 0, 1e6, "Ants")      \
    FIXED(int, scene, 0, 0, 99, "Which rules run") \
    PARAM(float, radius, 2, 0, 1000, "Of searches")
#define KINDS(KIND) KIND(ant, c->params.founders, 0, 0xffffff) KIND(beetle, 0, 0, 0x808080)
// clang-format off
#define SEVEN(FIELD, n) \
    FIELD(uint8_t, n##0, 1, 0, 9, "Idle") FIELD(int, n##1, 1, 0, 9, "Idle") \
    FIELD(float, n##2, 1, 0, 9, "Idle") FIELD(double, n##3, 1, 0, 9, "Idle") \
    FIELD(uint16_t, n##4, 1, 0, 9, "Idle") FIELD(int64_t, n##5, 1, 0, 9, "Idle") \
    FIELD(bool, n##6, 1, 0, 1, "Idle")
#define FIELDS(FIELD) \
    FIELD(float, store, 1, 0, 100, "Gifts") \
    SEVEN(FIELD, a) SEVEN(FIELD, b) SEVEN(FIELD, d) SEVEN(FIELD, e) SEVEN(FIELD, f) \
    SEVEN(FIELD, g) SEVEN(FIELD, h) SEVEN(FIELD, i) SEVEN(FIELD, j) \
    FIELD(float, twin, 0, 0, 1, "A copy of its gene") \
    FIELD(int, steps, 0, 0, 1e6, "Counted in its memory") \
    FIELD(int, seen, 0, 0, 1e9, "Its neighbours, or how far it sees crumbs")
// clang-format on
#define GENES(GENE) GENE(float, gene, 0, 1, 1, 0.1, "Changes always")
#define WEIGHTS(BLOCK) BLOCK(wiring, 2, 8, 0.5, 1, 0.25, "Changes always")
#define MEMORY 3
#define LAYERS(LAYER) LAYER(float, grass, 1, 4, 0, "Grows") LAYER(float, crumbs, 0, 4, 0, "Left")
#define SENSES(SENSE, ARRAY) SENSE(crowd)
#define CAUSES(CAUSE) CAUSE(eaten)
#define LEDGERS(LEDGER) LEDGER(looks, "Once an agent and step")
#include <evosim/rules.h>

#include <stdlib.h>

enum {
    LIFE,
    COUNT_ALL,
    SPILL,
    BURY,
    NEGATE,
    PEEK,
    NOBODY_NEAR,
    GAZE,
    GAZE_ALONE,
    MUSE,
    LETHAL,
    CURIOUS,
    FICKLE
};

static void look(evo_ctx *c, agent *me, senses *in)
{
    me->steps = (int)++evo_memory(c)[2];
    evo_tally(c, looks, 1);
    evo_ask(c, grass, evo_here(c), 1);
    EVO_NEAR (c, other, c->params.radius) {
        EVO_NEAR (c, third, 1) {
            in->crowd++;
            break;
        }
        evo_add(c, &other, store, 0.125);
        evo_claim_agent(c, &other);
    }
}

static void act(evo_ctx *c, agent *me, const senses *in)
{
    me->store += evo_granted(c, grass) + in->crowd + evo_weight(c, wiring, 1);
    if (evo_taken(c).id && evo_chance(c, 0.2))
        evo_die(c, eaten);
    agent mate = evo_won(c);
    evo_breed_with(c, &mate, evo_chance(c, 0.2));
}

static void count(evo_ctx *c, agent *me)
{
    me->seen = evo_count(c, EVO_ANY, c->params.radius);
}

static void walk(evo_ctx *c, agent *me)
{
    evo_forward(c, 1 + (me->twin > 1));
}

static void express(evo_ctx *c, agent *me)
{
    me->store = me->gene;
    if (me->gene != me->twin)
        abort(); // even in an attempt that would not stand
}

static void bear(evo_ctx *c, agent *child, agent *parent)
{
    child->kind = parent->seen % 2 ? ant : beetle;
    child->steps = (int)(evo_memory(c)[2] += 100);
}

// A founder finds no others, though all that are not yet placed stand in one cell.
static void hatch(evo_ctx *c, agent *me)
{
    evo_memory(c)[2] += (float)(10 + evo_count(c, EVO_ANY, 0));
}

static void compare(evo_ctx *c, agent *me)
{
    agent best = evo_nearest(c, ant, 1000), none = evo_nearest(c, beetle, 1000);
    uint64_t nearest = best.id;
    evo_keep_nearer(c, &best, &none);
    evo_keep_nearer(c, &none, &none);
    me->seen = best.id == nearest && !none.id;
}

static void gaze(evo_ctx *c, agent *me)
{
    me->x = me->y = 5;
    me->heading = EVO_LEFT;
    me->seen = evo_sight(c, crumbs, INT32_MAX) + evo_sight(c, crumbs, INT32_MIN);
}

static void peer(evo_ctx *c, cell *here)
{
    here->grass = (float)evo_sight(c, grass, c->params.scene == GAZE_ALONE && here->y == 9);
}

static float muse(evo_ctx *c, const agent *me)
{
    return evo_memory(c)[2] += c->params.scene == MUSE ? 1.0f : 0.0f;
}

static void develop(evo_ctx *c, agent *me)
{
    me->twin = me->gene;
    if (c->params.scene == LETHAL)
        evo_die(c, eaten);
    if (c->params.scene == CURIOUS)
        count(c, me);
}

static void bury(evo_step *step, size_t row)
{
    ((const world *)evo_step_state(step))->crumbs[0] += 3;
}

static void meddle(evo_step *step)
{
    const world *w = evo_step_state(step);
    if (w->params.scene == SPILL) {
        w->crumbs[0] = w->store[0] = 1000;
        w->x[0] = 301;
        w->kind[0] = 7;
    }
    if (w->params.scene == NEGATE)
        w->a2[0] = -0.0f;
    if (w->params.scene == PEEK)
        evo_step_senses(step);
    if (w->params.scene == GAZE)
        w->crumbs[5 * 300 + 6] = 1;
}

EVO_WORLD(stage, "Ants")
{
    int scene = c->params.scene;
    EVO_FOUND(hatch);
    EVO_DEVELOP(develop);
    EVO_MERIT(muse);
    if (scene == MUSE || scene == COUNT_ALL)
        EVO_GENERATION(bear, 2);
    if (scene == LIFE || scene == BURY || scene == PEEK)
        EVO_SENSE(look, act);
    EVO_EACH(count);
    if (scene == FICKLE && c->time == 2)
        EVO_EACH(express);
    else
        EVO_EACH(walk);
    EVO_EACH(count);
    EVO_BIRTHS(bear);
    EVO_GROW(grass, 0.25);
    if (scene == BURY)
        EVO_ON_DEATH(eaten, bury);
    else
        EVO_HOST(meddle);
    if (scene == NOBODY_NEAR)
        EVO_EACH(compare);
    if (scene == GAZE)
        EVO_EACH(gaze);
    if (scene == GAZE_ALONE)
        EVO_EACH_CELL(peer);
}

#include "stage.h"

static evo_world *scene(int which, const char *settings, uint64_t steps)
{
    return stage(formatted("scene=%d %s", which, settings), steps);
}

// A check compares the plain run, which sorts more than 32,768 agents by place, with shuffled ones.
START_TEST(world_has_one_history_at_every_size)
{
    assert_ok(check_stage("founders=0 width=9", 2));
    assert_ok(check_stage("founders=150 width=6 height=6 radius=5", 2));
    assert_ok(check_stage("founders=33000 width=200 radius=0", 1));
}
END_TEST

START_TEST(columns_that_share_a_bit_of_the_mask_keep_their_own_values)
{
    evo_world *made = scene(LIFE, "founders=33000 radius=0", 2);
    const double *born = column_of(made, NULL, "born"), *steps = column_of(made, NULL, "steps");
    size_t count = evo_world_population(made);
    ck_assert(statistic_of(made, "beetle_count") > 0);
    for (size_t row = 0; row < count; row++)
        assert_quietly(steps[row] == (born[row] > 0 ? 102 - born[row] : 12), "row %zu", row);
    for (int i = 0; i < 63; i++)
        ck_assert(mean_of(made, formatted("%c%d", "abdefghij"[i / 7], i % 7)) == 1);
}
END_TEST

START_TEST(phase_gets_columns_that_it_did_not_use_before)
{
    evo_world *made = scene(FICKLE, "founders=33000 radius=0 threads=2", 3);
    const double *gene = column_of(made, NULL, "gene"), *store = column_of(made, NULL, "store");
    ck_assert(gene[0] != gene[1]);
    for (size_t row = 0; row < 33000; row++)
        assert_quietly(store[row] == gene[row], "row %zu", row);
}
END_TEST

START_TEST(radius_beyond_the_world_finds_each_other_once)
{
    evo_world *made = scene(COUNT_ALL, "founders=400 radius=1000", 1);
    ck_assert(mean_of(made, "seen") == 399);
}
END_TEST

START_TEST(what_host_code_leaves_is_within_range_after_the_step)
{
    evo_world *made = scene(SPILL, "", 1);
    ck_assert(column_of(made, "cells", "crumbs")[0] == 4);
    ck_assert(column_of(made, NULL, "store")[0] == 100 && column_of(made, NULL, "x")[0] == 1);
    ck_assert(column_of(made, NULL, "kind")[0] == beetle);
}
END_TEST

START_TEST(what_an_undertaker_leaves_is_within_range_after_the_step)
{
    ck_assert(column_of(scene(BURY, "width=20 height=20", 1), "cells", "crumbs")[0] == 4);
}
END_TEST

// Or the hash would depend on whether a later rule is seen to leave that field alone.
START_TEST(negative_zero_becomes_the_zero_that_a_rule_would_leave)
{
    ck_assert(!signbit(column_of(scene(NEGATE, "", 1), NULL, "a2")[0]));
}
END_TEST

START_TEST(look_at_the_senses_changes_nothing)
{
    const char *settings = "width=20 height=20";
    double store = mean_of(scene(LIFE, settings, 1), "store");
    evo_world *made = scene(PEEK, settings, 1);
    ck_assert(statistic_of(made, "looks") == 200 && mean_of(made, "store") == store);
    uint64_t hash = evo_world_hash(made);
    const char *place =
        formatted("x=%g y=%g", *column_of(made, NULL, "x"), *column_of(made, NULL, "y"));
    ck_assert_ptr_nonnull(strstr(report_of(made, "cell", place), "senses crowd"));
    ck_assert_uint_eq(evo_world_hash(made), hash);
}
END_TEST

START_TEST(nobody_is_never_kept_as_the_nearer)
{
    ck_assert(mean_of(scene(NOBODY_NEAR, "", 1), "seen") == 1);
}
END_TEST

START_TEST(sight_without_a_limit_goes_once_round_the_world)
{
    ck_assert(mean_of(scene(GAZE, "founders=2", 1), "seen") == 299);
}
END_TEST

START_TEST(cell_that_is_alone_may_not_look_ahead)
{
    assert_fails(evo_world_step(scene(GAZE_ALONE, "", 0), 1, &error), EVO_CALLBACK, "rule peer");
}
END_TEST

START_TEST(onlooker_may_read_its_memory_but_not_write_it)
{
    ck_assert(mean_of(scene(COUNT_ALL, "", 2), "generation") == 1);
    assert_fails(evo_world_step(scene(MUSE, "", 1), 1, &error), EVO_CALLBACK, "rule muse");
}
END_TEST

// It would die in vain, or find only those that develop with it.
START_TEST(developing_agent_may_not_die_or_look_for_others)
{
    evo_world *made;
    for (int which = LETHAL; which <= CURIOUS; which++)
        assert_fails(try_stage("stage", formatted("scene=%d", which), &made), EVO_CALLBACK,
                     "while it developed");
}
END_TEST

TESTS(onlooker_may_read_its_memory_but_not_write_it,
      developing_agent_may_not_die_or_look_for_others, world_has_one_history_at_every_size,
      columns_that_share_a_bit_of_the_mask_keep_their_own_values,
      phase_gets_columns_that_it_did_not_use_before, radius_beyond_the_world_finds_each_other_once,
      what_host_code_leaves_is_within_range_after_the_step,
      what_an_undertaker_leaves_is_within_range_after_the_step,
      negative_zero_becomes_the_zero_that_a_rule_would_leave, look_at_the_senses_changes_nothing,
      nobody_is_never_kept_as_the_nearer, sight_without_a_limit_goes_once_round_the_world,
      cell_that_is_alone_may_not_look_ahead)
