// Founders, births, heredity and deaths, and what users get for any world without writing it.
#define GRID 10, 10, EVO_WRAPPED
#define PARAMS(PARAM, FIXED)                             \
    FIXED(int, founders, 100, 0, 1e6, "Hens")            \
    FIXED(int, scene, 0, 0, 99, "Which rules run")       \
    PARAM(int, litter, 1, 0, 1000, "Children asked for") \
    PARAM(int, lifetime, 0, 0, 1000, "Of a hen")         \
    PARAM(int, cap, 1e6, 0, 1e6, "Most agents")          \
    PARAM(float, step, 0.1f, 0, 100, "Of a mutation")
#define INPUTS(INPUT) \
    INPUT(float, gift, 0, 0, 10, "For each hen") INPUT(int, day, 7, 0, 9, "Unused")
#define KINDS(KIND) \
    KIND(hen, c->params.founders, c->params.lifetime, 0xffffff) KIND(seed, 0, 0, 0xff00)
#define FIELDS(FIELD) FIELD(float, energy, 10, 0, 100, "To spend")
#define GENES(GENE)                                         \
    GENE(float, size, 0, 1, 1, c->params.step, "Its price") \
    GENE(uint8_t, spots, 0, 200, 0.5, 10, "Of no use")
#include <evosim/rules.h>

enum { DIVIDE, PAY, NEST, MATE, GENERATIONS, SOW, FORGET, HOSTED };

static void hatch(evo_ctx *c, agent *me)
{
    me->size = c->params.scene == DIVIDE ? 0.5f : me->size;
    me->energy = 10 + me->size;
}

static void wish(evo_ctx *c, agent *me)
{
    me->energy += c->inputs.gift;
    agent mate = c->params.scene == MATE ? evo_nearest(c, hen, 99) : evo_nobody();
    evo_breed_with(c, &mate, c->params.litter);
}

static void bear(evo_ctx *c, agent *child, agent *parent)
{
    if (c->params.scene == PAY && child->size > 0.5f)
        evo_decline(c);
    else if (c->params.scene == PAY)
        parent->energy -= child->size;
    if (c->params.scene == NEST) {
        evo_go(c, evo_between(c, 0, 9));
        evo_claim_cell(c, evo_here(c));
    }
}

static float merit(evo_ctx *c, const agent *me)
{
    (void)c;
    return me->size;
}

// Removes the first hen, so that every other moves up a row.
static void cull(evo_step *step)
{
    uint8_t *fates = evo_step_scratch(step, ((world *)evo_step_state(step))->agents.count, 1);
    fates[0] = 1;
    evo_step_remove(step, 0, fates);
    evo_step_found(step, seed, 1);
}

static bool has_brush;

EVO_WORLD(stage, "One scene of life")
{
    if (has_brush)
        EVO_BRUSH(sow, "grass=1");
    EVO_FOUND(hatch);
    EVO_MERIT(merit);
    EVO_CAP(c->params.cap);
    EVO_RULES_VERSION(3);
    if (c->params.scene == GENERATIONS) {
        EVO_SEXUAL();
        EVO_GENERATION(bear, 2);
    } else if (c->params.scene == SOW) {
        EVO_ARRIVE(seed, 1.25);
    } else {
        EVO_EACH(wish);
        if (c->params.scene == HOSTED)
            EVO_HOST(cull);
        if (c->params.scene != FORGET)
            EVO_BIRTHS(bear);
    }
}

#include "stage.h"

static evo_world *scene(int which, const char *settings, uint64_t steps)
{
    return stage(formatted("scene=%d %s", which, settings), steps);
}

START_TEST(children_are_numbered_by_their_parents_and_start_afresh)
{
    evo_world *made = scene(DIVIDE, "litter=2 mutation=0", 1);
    const double *parent = column_of(made, NULL, "parent"), *x = column_of(made, NULL, "x");
    const double *spots = column_of(made, NULL, "spots"), *energy = column_of(made, NULL, "energy");
    ck_assert_uint_eq(evo_world_population(made), 300);
    for (size_t row = 100, own = 0; row < 300; own += row++ % 2)
        ck_assert(parent[row] == (double)own + 1 && x[row] == x[own] && spots[row] == spots[own]
                  && energy[row] == 10);
    ck_assert_uint_eq(evo_model_rules_version(evo_world_model(made)), 3);
}
END_TEST

// The deviation of 10,000 normal steps has a relative error of 0.7%.
START_TEST(genes_mutate_as_declared_and_never_leave_their_range)
{
    evo_world *made = scene(DIVIDE, "litter=100", 1);
    const double *size = column_of(made, NULL, "size");
    sample steps = {0};
    for (size_t row = 100; row < 10100; row++)
        sample_add(&steps, size[row]);
    ck_assert_double_eq_tol(steps.mean, 0.5, 4 * 0.001);
    ck_assert_double_eq_tol(sample_deviation(&steps), 0.1, 4 * 0.0007);
    made = scene(DIVIDE, "litter=10 step=100", 1);
    size = column_of(made, NULL, "size");
    for (size_t row = 0; row < 1100; row++)
        assert_quietly(size[row] >= 0 && size[row] <= 1, "%g", size[row]);
    ck_assert(statistic_of(made, "size_sd") > 0.4);
}
END_TEST

START_TEST(parent_sees_each_child_before_it_pays_or_declines)
{
    evo_world *made = scene(PAY, "litter=5", 1);
    const double *size = column_of(made, NULL, "size"), *energy = column_of(made, NULL, "energy");
    size_t count = evo_world_population(made);
    double paid = 0;
    for (size_t row = 0; row < count; row++) {
        ck_assert(row < 100 || size[row] <= 0.5);
        paid += row < 100 ? 10 + size[row] - energy[row] : -size[row];
    }
    ck_assert(count > 200 && count < 500 && fabs(paid) < 1e-3);
}
END_TEST

START_TEST(child_that_claims_a_cell_is_born_only_if_it_wins)
{
    evo_world *made = scene(NEST, "litter=3", 1);
    ck_assert_uint_eq(evo_world_population(made), 110);
    unsigned taken = 0;
    for (size_t row = 100; row < 110; row++)
        taken |= 1u << (unsigned)column_of(made, NULL, "x")[row];
    ck_assert_uint_eq(taken, 1023);
}
END_TEST

START_TEST(child_of_two_takes_each_gene_from_either)
{
    evo_world *made = scene(MATE, "founders=2 litter=200 mutation=0", 1);
    const double *size = column_of(made, NULL, "size"), *spots = column_of(made, NULL, "spots");
    double kinds[4] = {0};
    for (size_t row = 2; row < 402; row++)
        kinds[2 * (size[row] == size[0]) + (spots[row] == spots[0])]++;
    for (size_t i = 0; i < 4; i++)
        ck_assert_double_eq_tol(kinds[i], 100, 4 * 8.7);
    ck_assert(column_of(made, NULL, "mate")[2] == 2);
}
END_TEST

// The parents of 50 children of 100 have a mean id of 50.5, with a deviation of 2.9.
START_TEST(under_a_cap_a_lottery_decides_who_is_born)
{
    evo_world *made = scene(DIVIDE, "cap=150", 1);
    ck_assert_uint_eq(evo_world_population(made), 150);
    ck_assert_double_eq_tol(sum_of(made, NULL, "parent") / 50, 50.5, 4 * 2.9);
    assert_fails(evo_world_spawn(made, NULL, NULL, 1, &error), EVO_INVALID, "the 150 agents");
    assert_fails(try_stage("stage", "cap=99", &made), EVO_INVALID, "100 founders are more than");
}
END_TEST

START_TEST(lifetime_ends_after_the_last_step_of_it)
{
    evo_world *made = scene(DIVIDE, "lifetime=2", 2);
    ck_assert(evo_world_population(made) == 300 && statistic_of(made, "deaths_old_age") == 100);
}
END_TEST

START_TEST(selector_judges_by_merit_among_all_of_the_kind)
{
    evo_world *made = scene(MATE, "mutation=0 selection=truncation:0.1", 1);
    const double *size = column_of(made, NULL, "size"), *children = column_of(made, NULL, "parent");
    ck_assert_uint_eq(evo_world_population(made), 110);
    for (size_t row = 100; row < 110; row++) {
        size_t larger = 0;
        for (size_t other = 0; other < 100; other++)
            larger += size[other] > size[(size_t)children[row] - 1];
        ck_assert_uint_lt(larger, 10);
    }
}
END_TEST

// Roulette on a uniform trait takes its mean from 1/2 to 2/3, within 0.005 in 2,000.
START_TEST(generation_is_replaced_whole_by_the_children_of_the_chosen)
{
    ck_assert(statistic_of(scene(GENERATIONS, "", 1), "births_total") == 100);
    evo_world *made = scene(GENERATIONS, "founders=2000 mutation=0", 2);
    ck_assert(evo_world_population(made) == 2000 && mean_of(made, "generation") == 1);
    ck_assert_double_eq_tol(mean_of(made, "size"), 2.0 / 3, 4 * 0.008);
    made = scene(GENERATIONS, "founders=2000 mutation=0 selection=uniform", 2);
    ck_assert_double_eq_tol(mean_of(made, "size"), 0.5, 4 * 0.01);
}
END_TEST

START_TEST(arrivals_come_at_their_mean_rate_and_are_counted_by_kind)
{
    evo_world *made = scene(SOW, "", 400);
    ck_assert_double_eq_tol(statistic_of(made, "seed_count"), 500, 4 * 8.7);
    ck_assert(statistic_of(made, "hen_count") == 100);
    ck_assert(isnan(statistic_of(scene(SOW, "", 0), "seed_size_mean")));
    ck_assert(statistic_of(scene(DIVIDE, "", 0), "hen_size_mean") == 0.5);
}
END_TEST

START_TEST(request_for_children_outlasts_host_code_but_not_the_step)
{
    evo_world *made = scene(HOSTED, "founders=3", 1);
    const double *parent = column_of(made, NULL, "parent");
    ck_assert(evo_world_population(made) == 5 && parent[3] == 2 && parent[4] == 3);
    assert_fails(evo_world_step(scene(FORGET, "", 0), 1, &error), EVO_CALLBACK,
                 "lists no EVO_BIRTHS");
}
END_TEST

START_TEST(users_genome_stands_and_is_seen_by_the_rule_for_founders)
{
    evo_world *made = scene(DIVIDE, "founders=1", 0);
    evo_genome *genome;
    const char *group;
    assert_ok(try_command(made, "edit", "id=1 size=0.25 spots=7"));
    assert_ok(evo_world_genome(made, 1, &genome, &error));
    assert_ok(evo_world_spawn(made, "seed", (const evo_genome *[]){genome}, 1, &error));
    assert_ok(evo_world_group(made, 2, &group, &error));
    ck_assert(mean_of(made, "size") == 0.25 && mean_of(made, "spots") == 7
              && strcmp(group, "seed") == 0);
    assert_fails(evo_world_spawn(made, "sead", NULL, 1, &error), EVO_INVALID,
                 "did you mean \"seed\"");

    evo_config *config = configure_stage("scene=1");
    assert_ok(evo_config_set_founder_genomes(config, (const evo_genome *[]){genome}, 1, &error));
    assert_ok(evo_world_create(config, 1, &made, &error));
    ck_assert(mean_of(made, "energy") == 10.25);
    evo_world_destroy(made);
    evo_config_destroy(config);
    evo_genome_destroy(genome);
}
END_TEST

START_TEST(edit_that_is_wrong_or_empty_is_refused)
{
    evo_world *made = scene(DIVIDE, "", 0);
    uint64_t hash = evo_world_hash(made);
    assert_fails(try_command(made, "edit", "id=1"), EVO_INVALID, "no value is given");
    assert_fails(try_command(made, "edit", "id=1 size=2"), EVO_INVALID, "size");
    assert_fails(try_command(made, "edit", "id=1 size=0 spots=1.5"), EVO_INVALID, "whole number");
    assert_fails(try_command(made, "edit", "id=1 x=10"), EVO_INVALID, "outside");
    assert_fails(try_command(made, "edit", "id=999 x=1"), EVO_INVALID, "no living agent");
    ck_assert_uint_eq(evo_world_hash(made), hash);
}
END_TEST

START_TEST(input_reaches_the_rules_and_is_replayed)
{
    evo_world *made = scene(DIVIDE, "litter=0", 1), *replay = NULL;
    ck_assert(column_of(made, "totals", "day")[0] == 7);
    assert_ok(evo_world_input(made, "gift", 0.1, &error));
    assert_fails(evo_world_input(made, "gift", 11, &error), EVO_INVALID,
                 "gift is 11; expected a number from 0 to 10");
    assert_fails(evo_world_input(made, "day", 1.5, &error), EVO_INVALID, "whole number");
    assert_fails(evo_world_input(made, "gifts", 1, &error), EVO_INVALID, "did you mean \"gift\"");
    assert_ok(evo_world_step(made, 2, &error));
    ck_assert_double_eq_tol(mean_of(made, "energy"), 10.7, 1e-5);
    evo_buffer text = {0};
    assert_ok(evo_world_write_scenario(made, &text, &error));
    assert_ok(try_stage(write_file("replay.json", text.data), "", &replay));
    assert_ok(evo_world_step(replay, 3, &error));
    ck_assert_uint_eq(evo_world_hash(replay), evo_world_hash(made));
    evo_world_destroy(replay);
    evo_buffer_free(&text);
}
END_TEST

START_TEST(every_scene_has_one_history)
{
    for (int which = DIVIDE; which <= HOSTED; which++)
        if (which != FORGET)
            assert_ok(check_stage(
                formatted("scene=%d cap=600 lifetime=3 litter=2 selection=%s lineage=full", which,
                          which % 2 ? "natural" : "rank"),
                8));
}
END_TEST

START_TEST(brush_with_no_layer_to_paint_is_refused)
{
    evo_world *made;
    has_brush = true;
    assert_fails(try_stage("stage", "", &made), EVO_INVALID, "EVO_BRUSH needs LAYERS");
    has_brush = false;
}
END_TEST

TESTS(brush_with_no_layer_to_paint_is_refused,
      children_are_numbered_by_their_parents_and_start_afresh,
      genes_mutate_as_declared_and_never_leave_their_range,
      parent_sees_each_child_before_it_pays_or_declines,
      child_that_claims_a_cell_is_born_only_if_it_wins, child_of_two_takes_each_gene_from_either,
      under_a_cap_a_lottery_decides_who_is_born, lifetime_ends_after_the_last_step_of_it,
      selector_judges_by_merit_among_all_of_the_kind,
      generation_is_replaced_whole_by_the_children_of_the_chosen,
      arrivals_come_at_their_mean_rate_and_are_counted_by_kind,
      request_for_children_outlasts_host_code_but_not_the_step,
      users_genome_stands_and_is_seen_by_the_rule_for_founders,
      edit_that_is_wrong_or_empty_is_refused, input_reaches_the_rules_and_is_replayed,
      every_scene_has_one_history)
