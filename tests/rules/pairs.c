// Pairs of bodies on a wrapped plane, crushes, and phases for some of the agents.
#define PLANE 90, 60, EVO_WRAPPED
#define PARAMS(PARAM, FIXED)                                      \
    FIXED(int, founders, 400, 0, 1e6, "Agents")                   \
    FIXED(int, heaped, 0, 0, 1e6, "Those that stand on one spot") \
    FIXED(float, largest, 3, 0, 100, "Of the radii")              \
    FIXED(int, most, 1e6, 1, 1e6, "In a square of the crowd")
#define KINDS(KIND) KIND(disc, c->params.founders, 0, 0x123456)
#define FIELDS(FIELD)                                            \
    FIELD(int, partners, 0, 0, 1e9, "The sum of the ids it met") \
    FIELD(int, met, 0, 0, 1e6, "Pairs that it was in")           \
    FIELD(int, seen, 0, 0, 1e6, "Others that its search found")  \
    FIELD(int, chosen, 0, 0, 1e6, "Times that it passed the test")
#define CAUSES(CAUSE) CAUSE(culled)
#define ENCOUNTERS(ENCOUNTER) ENCOUNTER(nudge)
#include <evosim/rules.h>

enum { CULLED = 7 }; // those whose ids this divides

static void found(evo_ctx *c, agent *me)
{
    me->radius = evo_uniform(c, 0.1f, c->params.largest);
    if (me->id <= (uint64_t)c->params.heaped)
        me->x = me->y = 0.5f;
}

static void cull(evo_ctx *c, agent *me)
{
    if (me->id % CULLED == 0)
        evo_die(c, culled);
}

static void meet(evo_ctx *c, const agent *older, const agent *younger)
{
    evo_add(c, older, partners, (double)younger->id);
    evo_add(c, younger, partners, (double)older->id);
    evo_add(c, older, met, older->id < younger->id);
    evo_add(c, younger, met, 1);
    evo_tell_of(c, younger, nudge, older, 0);
}

static bool is_odd(const evo_ctx *c, const agent *me)
{
    return me->id % 2;
}

static void look(evo_ctx *c, agent *me)
{
    me->chosen++;
    me->seen = evo_count(c, disc, 0.001f);
}

EVO_WORLD(stage, "Discs")
{
    EVO_CROWD(2, c->params.most);
    EVO_FOUND(found);
    EVO_EACH(cull);
    EVO_PAIRS(meet);
    EVO_EACH_IF(is_odd, look);
}

#include "stage.h"

START_TEST(each_two_living_bodies_that_overlap_meet_once)
{
    const char *const crowds[] = {"", "largest=40", "heaped=300", "founders=3 largest=50"};
    for (size_t i = 0; i < COUNT(crowds); i++) {
        evo_world *made = stage(crowds[i], 1);
        const double *id = column_of(made, NULL, "id"), *met = column_of(made, NULL, "met");
        const double *x = column_of(made, NULL, "x"), *y = column_of(made, NULL, "y");
        const double *radius = column_of(made, NULL, "radius");
        const double *partners = column_of(made, NULL, "partners");
        for (size_t a = 0; a < evo_world_population(made); a++) {
            double count = 0, sum = 0;
            for (size_t b = 0; b < evo_world_population(made); b++)
                if (a != b
                    && hypot(remainder(x[a] - x[b], 90), remainder(y[a] - y[b], 60))
                           < radius[a] + radius[b])
                    count++, sum += id[b];
            assert_quietly(met[a] == count && partners[a] == sum, "%s: %g met %g, not %g",
                           crowds[i], id[a], met[a], count);
        }
        ck_assert_double_gt(mean_of(made, "met"), 1);
    }
}
END_TEST

// The tolerance is four standard deviations of the lottery.
START_TEST(crush_shows_only_some_of_its_agents_and_all_meet_those)
{
    evo_world *made = stage("founders=2100 heaped=2100 most=100", 1);
    double shown = column_of(made, NULL, "seen")[0], count = (double)evo_world_population(made);
    shown += column_of(made, NULL, "met")[0] == count - 1;
    ck_assert_double_eq_tol(shown, 100, 40);
    ck_assert_double_eq(sum_of(made, NULL, "met") / 2,
                        shown * (shown - 1) / 2 + shown * (count - shown));
    made = stage("founders=116 heaped=116 most=100", 1); // of which 100 live
    ck_assert_double_eq(mean_of(made, "met"), 99);
    assert_ok(check_stage("founders=900 heaped=300 most=20", 3));
}
END_TEST

START_TEST(rule_with_a_test_runs_only_for_the_living_that_pass)
{
    evo_world *made = stage("founders=1000", 2);
    const double *id = column_of(made, NULL, "id"), *chosen = column_of(made, NULL, "chosen");
    for (size_t row = 0; row < evo_world_population(made); row++)
        assert_quietly(chosen[row] == 2 * fmod(id[row], 2), "%g ran %g times", id[row],
                       chosen[row]);
}
END_TEST

static evo_status write_down(evo_world *made, const evo_event *events, size_t count, void *diary,
                             evo_error *problem)
{
    for (const evo_event *event = events; event < events + count; event++)
        evo_buffer_print(diary, "%s %d %d,", event->name, (int)event->id, (int)event->other);
    return EVO_OK;
}

START_TEST(younger_can_tell_and_the_milestone_does_not_need_an_observer_of_encounters)
{
    for (uint32_t heard = 0; heard <= 1; heard++) {
        evo_buffer diary = {0};
        evo_world *made = stage("founders=3 heaped=3", 0);
        uint32_t types = EVO_EVENT_MILESTONE | heard * EVO_EVENT_ENCOUNTER;
        assert_ok(evo_world_observe(made, types, write_down, &diary, &error));
        assert_ok(evo_world_step(made, 1, &error));
        assert_contains(diary.data, "first_nudge 2 1,");
        ck_assert(!heard || strstr(diary.data, "nudge 3 1,nudge 3 2,"));
        evo_buffer_free(&diary);
    }
}
END_TEST

TESTS(each_two_living_bodies_that_overlap_meet_once,
      crush_shows_only_some_of_its_agents_and_all_meet_those,
      rule_with_a_test_runs_only_for_the_living_that_pass,
      younger_can_tell_and_the_milestone_does_not_need_an_observer_of_encounters)
