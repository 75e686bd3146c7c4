// The verbs by which agents act on each other and on cells, and the check that guards their order.
#define PLANE 8, 8, EVO_WALLED
#define PARAMS(PARAM, FIXED)                                  \
    FIXED(int, founders, 400, 0, 1e6, "Agents")               \
    FIXED(int, scene, 0, 0, 99, "Which rules run")            \
    FIXED(bool, heaped, false, 0, 1, "All start on one spot") \
    FIXED(float, stock, 2, 0, 1000, "Grass in each cell")
#define KINDS(KIND) KIND(ant, c->params.founders, 0, 0xffffff)
#define FIELDS(FIELD)                                      \
    FIELD(double, wealth, 0, -1e6, 1e6, "What it has got") \
    FIELD(int, prize, -1, -1, 1e9, "What it won")          \
    FIELD(int, taker, 0, 0, 1e9, "Who won it")             \
    FIELD(float, sum, 0, -1e9, 1e9, "Over its neighbours")
#define LAYERS(LAYER)                                                 \
    LAYER(double, grass, c->params.stock, 1000, 0x00ff00, "To share") \
    LAYER(uint8_t, flag, 200, 255, 0xff0000, "To set")
#define CAUSES(CAUSE) CAUSE(eaten)
#define ENCOUNTERS(ENCOUNTER) ENCOUNTER(kill)
#define LEDGERS(LEDGER) LEDGER(grazed, "Grass eaten")
#include <evosim/rules.h>

enum { HUNT, MOVE, GRAZE, GIVE, PUSH, MARK, FLOW, FLOAT_SUM, EXACT_SUM, GREEDY, STASH };

static void place(evo_ctx *c, agent *me)
{
    if (c->params.heaped)
        me->x = me->y = 4.5f;
}

static void hunt(evo_ctx *c, agent *me)
{
    (void)me;
    EVO_NEAR (c, other, 20)
        evo_claim_agent(c, &other);
}

static void feed(evo_ctx *c, agent *me)
{
    agent prey = evo_won(c);
    me->prize = (int)prey.id;
    me->taker = (int)evo_taken(c).id;
    if (prey.id)
        evo_tell(c, kill, &prey, 2);
    if (me->taker && c->time > 0)
        evo_die(c, eaten);
}

static void aim(evo_ctx *c, agent *me)
{
    (void)me;
    evo_claim_cell(c, evo_here(c));
}

static void settle(evo_ctx *c, agent *me)
{
    me->prize = evo_won_cell(c);
}

static void graze(evo_ctx *c, agent *me)
{
    evo_ask(c, grass, evo_here(c), (double)(1 + me->id % 3));
}

static void digest(evo_ctx *c, agent *me)
{
    me->wealth += evo_granted(c, grass);
    evo_tally(c, grazed, evo_granted(c, grass));
}

static void give(evo_ctx *c, agent *me)
{
    EVO_NEAR (c, other, 1) {
        evo_add(c, &other, wealth, me->x / 7);
        evo_add(c, me, wealth, -me->x / 7);
    }
}

static void push(evo_ctx *c, const agent *older, const agent *younger)
{
    float overlap = older->radius + younger->radius - younger->distance;
    float share = overlap / 2 / evo_max(younger->distance, 1e-6f);
    evo_add(c, younger, x, share * younger->dx);
    evo_add(c, younger, y, share * younger->dy);
    evo_add(c, older, x, -share * younger->dx);
    evo_add(c, older, y, -share * younger->dy);
    evo_add(c, older, taker, 1);
}

static void mark(evo_ctx *c, agent *me)
{
    evo_put(c, flag, evo_here(c), (double)(me->id % 100));
    evo_deposit(c, grass, evo_here(c), 0.25);
    evo_deposit(c, grass, evo_cell_at(c, -1, 0), 9);
    me->sum = (float)evo_layer(c, grass, evo_here(c));
}

static void add_up(evo_ctx *c, agent *me)
{
    evo_sum exact = {0};
    me->sum = 0;
    EVO_NEAR (c, other, 3) {
        me->sum += other.distance;
        evo_sum_add(&exact, other.distance);
    }
    me->sum = c->params.scene == EXACT_SUM ? evo_total(exact) : me->sum;
}

static void overreach(evo_ctx *c, agent *me)
{
    for (int i = 0; i < 7; i++)
        evo_deposit(c, grass, evo_here(c), me->x);
}

// A host phase that keeps something outside the state.
static void stash(evo_step *step)
{
    world *w = evo_step_state(step);
    w->wealth[0] = (double)w->inputs.evoi_end++;
}

EVO_WORLD(stage, "One scene of conflict")
{
    EVO_FOUND(place);
    int scene = c->params.scene;
    if (scene == HUNT) {
        EVO_EACH(hunt);
        EVO_EACH(feed);
    } else if (scene == MOVE) {
        EVO_EACH(aim);
        EVO_GROW(grass, 1);
        EVO_EACH(settle);
    } else if (scene == GRAZE) {
        EVO_EACH(graze);
        EVO_EACH(digest);
    } else if (scene == GIVE) {
        EVO_EACH(give);
    } else if (scene == PUSH) {
        EVO_PAIRS(push);
    } else if (scene == MARK) {
        EVO_EACH(mark);
    } else if (scene == FLOW) {
        EVO_DIFFUSE(grass, 0.5);
        EVO_DECAY(flag, 0.5);
    } else if (scene == GREEDY) {
        EVO_EACH(overreach);
    } else if (scene == STASH) {
        EVO_HOST(stash);
    } else {
        EVO_EACH(add_up);
    }
}

#include "stage.h"

static evo_world *scene(int which, const char *settings, uint64_t steps)
{
    return stage(formatted("scene=%d %s", which, settings), steps);
}

START_TEST(each_claimed_agent_has_one_winner_who_knows_it)
{
    evo_world *made = scene(HUNT, "", 1);
    const double *prize = column_of(made, NULL, "prize"), *taker = column_of(made, NULL, "taker");
    size_t winners = 0;
    for (size_t row = 0; row < 400; row++) {
        winners += prize[row] > 0;
        ck_assert(prize[row] == 0 || taker[(size_t)prize[row] - 1] == (double)row + 1);
        ck_assert(taker[row] == 0 || prize[(size_t)taker[row] - 1] == (double)row + 1);
    }
    ck_assert(winners > 200 && winners < 400);
}
END_TEST

static evo_status note_kills(evo_world *made, const evo_event *events, size_t count, void *user,
                             evo_error *problem)
{
    (void)made, (void)problem;
    for (size_t i = 0; i < count; i++)
        evo_buffer_print(user, "%s %d>%d %s;", events[i].name, (int)events[i].id,
                         (int)events[i].other, events[i].text);
    return EVO_OK;
}

START_TEST(two_agents_can_kill_each_other)
{
    evo_buffer log = {0};
    evo_world *made = scene(HUNT, "founders=2", 0);
    assert_ok(evo_world_observe(made, EVO_EVENT_ENCOUNTER | EVO_EVENT_MILESTONE, note_kills, &log,
                                &error));
    assert_ok(evo_world_step(made, 2, &error));
    ck_assert_str_eq(
        log.data,
        "kill 1>2 ;first_kill 1>2 The first kill was by ant 1;kill 2>1 ;kill 1>2 ;kill 2>1 ;");
    ck_assert(statistic_of(made, "deaths_eaten") == 2);
    evo_buffer_free(&log);
}
END_TEST

// Four claimants of one cell. Each count of wins is binomial, with a deviation of 19.4.
START_TEST(lottery_for_a_cell_has_one_winner_and_favours_nobody)
{
    evo_world *made = scene(MOVE, "founders=4 heaped=true", 0);
    double wins[4] = {0};
    for (int step = 0; step < 2000; step++) {
        assert_quietly(!evo_world_step(made, 1, &error), "%s", error.message);
        assert_quietly(sum_of(made, NULL, "prize") == 4 * 8 + 4 - 3, "not one winner");
        for (size_t row = 0; row < 4; row++)
            wins[row] += column_of(made, NULL, "prize")[row] >= 0;
    }
    for (size_t row = 0; row < 4; row++)
        ck_assert_double_eq_tol(wins[row], 500, 4 * 19.4);
}
END_TEST

START_TEST(askers_get_the_same_fraction_and_the_ledger_balances)
{
    evo_world *made = scene(GRAZE, "founders=3 heaped=true stock=9", 2);
    const double *wealth = column_of(made, NULL, "wealth");
    ck_assert(wealth[0] == 2 + 1 && wealth[1] == 3 + 1.5 && wealth[2] == 1 + 0.5);
    made = scene(GRAZE, "stock=0.9", 3);
    double eaten = statistic_of(made, "grazed");
    ck_assert(eaten > 50 && eaten == sum_of(made, NULL, "wealth"));
    ck_assert(eaten + sum_of(made, "cells", "grass") == 64 * (double)0.9f);
}
END_TEST

START_TEST(gifts_add_up_to_exactly_nothing)
{
    evo_world *made = scene(GIVE, "", 3);
    ck_assert(column_of(made, NULL, "wealth")[0] != 0 && sum_of(made, NULL, "wealth") == 0);
}
END_TEST

START_TEST(each_touching_pair_is_met_once_and_pushed_apart)
{
    evo_world *made = scene(PUSH, "founders=3", 0);
    assert_ok(try_command(made, "edit", "id=1 x=3 y=3 radius=0.5"));
    assert_ok(try_command(made, "edit", "id=2 x=5 y=3 radius=2.5"));
    assert_ok(try_command(made, "edit", "id=3 x=0.5 y=7"));
    assert_ok(evo_world_step(made, 2, &error));
    const double *x = column_of(made, NULL, "x");
    ck_assert(x[0] == 2.5 && x[1] == 5.5 && x[2] == 0.5 && sum_of(made, NULL, "taker") == 1);
}
END_TEST

START_TEST(crowd_on_one_spot_needs_memory_in_proportion)
{
    size_t memory = evo_world_memory(scene(PUSH, "founders=500 heaped=true", 1));
    evo_world *made = scene(PUSH, "founders=2000 heaped=true", 1);
    ck_assert(sum_of(made, NULL, "taker") == 2000 * 1999 / 2.0);
    ck_assert_uint_lt(evo_world_memory(made), 4 * memory);
}
END_TEST

START_TEST(cells_change_only_once_the_phase_is_over)
{
    evo_world *made = scene(MARK, "founders=120 heaped=true", 1);
    ck_assert(mean_of(made, "sum") == 2 && sum_of(made, "cells", "grass") == 64 * 2 + 30);
    ck_assert(column_of(made, "cells", "flag")[4 * 8 + 4] == 99);
}
END_TEST

START_TEST(diffusion_keeps_what_the_walls_hold)
{
    evo_world *made = scene(FLOW, "stock=0", 0);
    assert_ok(try_command(made, "paint", "x=0 y=0 grass=64"));
    assert_ok(evo_world_step(made, 1, &error));
    const double *grass = column_of(made, "cells", "grass");
    ck_assert(grass[0] == 48 && grass[1] == 8 && grass[8] == 8 && grass[7] == 0);
    ck_assert(statistic_of(made, "flag_mean") == 100);
    assert_ok(evo_world_step(made, 9, &error));
    ck_assert_double_eq_tol(sum_of(made, "cells", "grass"), 64, 1e-12);
}
END_TEST

START_TEST(one_request_too_many_is_an_error_that_names_its_rule)
{
    assert_fails(evo_world_step(scene(GREEDY, "", 0), 1, &error), EVO_CALLBACK,
                 "in the rule overreach of stage, an agent made more than 6 requests");
}
END_TEST

START_TEST(check_passes_every_verb_and_catches_a_sum_that_depends_on_order)
{
    const int sound[] = {HUNT, MOVE, GRAZE, GIVE, PUSH, MARK, FLOW, EXACT_SUM};
    for (size_t i = 0; i < COUNT(sound); i++)
        assert_ok(check_stage(formatted("scene=%d", sound[i]), 4));
    assert_fails(check_stage(formatted("scene=%d", FLOAT_SUM), 4), EVO_CALLBACK,
                 "in step 1, the phase add_up gives another \"sum\" when rows and neighbours");
    assert_fails(check_stage(formatted("scene=%d", STASH), 4), EVO_CALLBACK,
                 "in step 2, the phase stash gives another \"wealth\" after a save and a load");
}
END_TEST

TESTS(each_claimed_agent_has_one_winner_who_knows_it, two_agents_can_kill_each_other,
      lottery_for_a_cell_has_one_winner_and_favours_nobody,
      askers_get_the_same_fraction_and_the_ledger_balances, gifts_add_up_to_exactly_nothing,
      each_touching_pair_is_met_once_and_pushed_apart, crowd_on_one_spot_needs_memory_in_proportion,
      cells_change_only_once_the_phase_is_over, diffusion_keeps_what_the_walls_hold,
      one_request_too_many_is_an_error_that_names_its_rule,
      check_passes_every_verb_and_catches_a_sum_that_depends_on_order)
