// Contests in a world whose outcomes are known. In each step a generation of seeds is replaced, and
// parents are picked in proportion to their vigour. Low ids may have a privilege.
#define PARAMS(PARAM, FIXED)                                        \
    FIXED(int, founders, 400, 0, 1e6, "Seeds")                      \
    FIXED(int, weeds, 0, 0, 1e6, "Weeds")                           \
    PARAM(int, period, 1, 1, 1e6, "Steps of a generation")          \
    PARAM(int, elders, 0, 0, 1e6, "Only ids up to this may breed")  \
    PARAM(bool, sires, false, 0, 1, "The vigorous only sire young") \
    PARAM(float, blight, 0, 0, 1, "Chance that all die in the first step")
#define KINDS(KIND)                             \
    KIND(seed, c->params.founders, 0, 0xffffff) \
    KIND(weed, c->params.weeds, 0, 0x00ff00) KIND(stone, 3, 0, 0x808080)
#define FIELDS(FIELD) FIELD(float, mass, 0, 0, 100, "It follows the size")
#define GENES(GENE)                                      \
    GENE(float, vigour, 1, 4, 0.5, 0.1, "Its fertility") \
    GENE(float, size, 1, 9, 0, 0, "It changes nothing")
#define CAUSES(CAUSE) CAUSE(blighted)
#include <evosim/rules.h>

static void sprout(evo_ctx *c, agent *me)
{
    me->vigour = evo_genes_given(c) ? me->vigour : 1;
    me->size = evo_genes_given(c) ? me->size : 1;
    me->mass = me->size;
}

static float merit(evo_ctx *c, const agent *me)
{
    return c->params.elders && me->id > (uint64_t)c->params.elders ? 0 : me->vigour;
}

static void bear(evo_ctx *c, agent *child, agent *parent)
{
    child->mass = child->size;
}

static void blight(evo_step *step)
{
    const world *w = evo_step_state(step);
    evo_random random = evo_step_random(step, 0, 0);
    uint8_t *fates = evo_step_scratch(step, w->agents.count, 1);
    if (fates && evo_step_time(step) == 0 && evo_random_chance(&random, w->params.blight))
        evo_step_remove(step, 0, memset(fates, 1, w->agents.count));
}

// Each seed gets a child by one of the most vigorous, and then the old die.
static void sire(evo_step *step)
{
    const world *w = evo_step_state(step);
    size_t old = w->agents.count, best = 0;
    for (size_t row = 0; row < old; row++)
        best = w->kind[row] == seed && (w->kind[best] != seed || w->vigour[row] > w->vigour[best])
                   ? row
                   : best;
    for (size_t row = 0; row < old; row++) {
        size_t child = w->kind[row] == seed ? evo_step_add_child(step, row, best) : EVO_NO_ROW;
        if (child != EVO_NO_ROW)
            w->mass[child] = w->size[child] = w->vigour[child] = 1;
    }
    uint8_t *fates = evo_step_scratch(step, w->agents.count, 1);
    if (fates)
        evo_step_remove(step, 0, memset(fates, 1, old));
}

EVO_WORLD(stage, "Seeds compete")
{
    EVO_MINDLESS(stone);
    EVO_FOUND(sprout);
    EVO_MERIT(merit);
    EVO_HOST(blight);
    if (c->params.sires)
        EVO_HOST(sire);
    else
        EVO_GENERATION(bear, c->params.period);
}

#include "../rules/stage.h"
#include "findings.h"

// Two samples of one genome each. They last as long as the test.
static const evo_contestant *pair(double vigour, double size, double rival_vigour)
{
    static evo_genome *genomes[2];
    static evo_contestant samples[2];
    const double loci[2][2] = {{vigour, size}, {rival_vigour, 1}};
    for (size_t i = 0; i < 2; i++) {
        evo_genome_destroy(genomes[i]);
        assert_ok(evo_genome_create_reals(loci[i], 2, &(evo_bounds){1, 9}, 1, &genomes[i], &error));
        samples[i] = (evo_contestant){.genomes = (const evo_genome **)&genomes[i], .count = 1};
    }
    return samples;
}

static evo_finding share(evo_world *made, const evo_contestant *samples, const evo_trial *trial)
{
    assert_ok(evo_world_contest(made, samples, samples ? 2 : 0, trial, anew(), &error));
    return found("seed", "share");
}

// The odds grow by the ratio of vigours in each generation. Drift adds a variance of at most
// 1 / (4 * 400) a generation, so the mean of 32 replicates of 4 has an error under 0.009. With
// mutation, the vigours would not stay 1.25 and 1.
START_TEST(share_follows_the_theory_of_selection)
{
    evo_world *made = stage("mutation=1000", 0);
    double odds = pow(1.25, 4);
    evo_finding fitter = share(made, pair(1.25, 1, 1), TRIAL(.steps = 4, .replicates = 32));
    ck_assert_double_eq_tol(fitter.value, odds / (1 + odds), 4 * 0.009);
    ck_assert(fitter.low > 0.5 && fitter.low < fitter.value && fitter.value < fitter.high);
    ck_assert(fitter.replicates == 32 && fitter.extinct == 0 && finding_count() == 1);
    ck_assert_double_eq_tol(fitter.own + fitter.other, 400, 1e-9);
    evo_finding weaker = share(made, pair(1, 1, 1.25), TRIAL(.steps = 4, .replicates = 32));
    ck_assert_double_eq_tol(weaker.value, 1 / (1 + odds), 4 * 0.009);
}
END_TEST

// The founders have the ids up to 23, so only the first one sown may breed. Its side wins outright,
// and 400 fair tosses have an error of 0.025.
START_TEST(neither_side_gains_by_the_order_of_ids)
{
    evo_world *made = stage("founders=20 elders=24", 0);
    evo_finding even = share(made, pair(1, 1, 1), TRIAL(.steps = 1, .replicates = 400));
    ck_assert_double_eq_tol(even.value, 0.5, 4 * 0.025);
    ck_assert_double_eq_tol(even.high - even.low, 2 * 1.966 * 0.025, 0.003);
}
END_TEST

// Of 400 intervals, 20 should miss, with a deviation of 4.4. None holds a share that is far off.
START_TEST(interval_holds_the_true_share_19_times_in_20)
{
    evo_world *made = stage("founders=40", 0);
    int misses = 0, far_misses = 0;
    for (uint64_t seed = 0; seed < 400; seed++) {
        evo_finding even = share(made, pair(1, 1, 1), TRIAL(.steps = 2, .seed = seed));
        misses += even.low > 0.5 || even.high < 0.5;
        far_misses += even.low > 0.75 || even.high < 0.75;
    }
    ck_assert_msg(misses >= 5 && misses <= 35 && far_misses > 380, "%d, %d", misses, far_misses);
}
END_TEST

// Four tosses of a coin all fall one way once in eight times.
START_TEST(few_outright_wins_prove_nothing_and_many_do)
{
    evo_world *made = stage("founders=40", 0);
    evo_finding few = share(made, pair(4, 1, 1), TRIAL(.steps = 30, .replicates = 4));
    evo_finding many = share(made, pair(4, 1, 1), TRIAL(.steps = 30, .replicates = 16));
    ck_assert(few.value == 1 && few.low < 0.5 && many.low > 0.75 && many.high == 1);
    ck_assert(isnan(share(made, pair(4, 1, 1), TRIAL(.steps = 1, .replicates = 1)).low));
}
END_TEST

START_TEST(sides_start_with_equal_mass_unless_heads_are_counted)
{
    evo_world *made = stage("period=1000", 0);
    evo_finding by_mass = share(made, pair(1, 8, 1), TRIAL(.steps = 1));
    ck_assert(by_mass.own == 200 && by_mass.other == 200 && by_mass.value == 0.5);
    evo_stock stock = {"seed", 1000};
    by_mass = share(made, pair(1, 7, 1), TRIAL(.steps = 1, .stock = &stock, .stock_count = 1));
    ck_assert(fabs(by_mass.own - 500) < 7 && by_mass.other == 500);

    // One generation on, 25 large parents among 225 have left 400 / 9 children of 8 times the mass.
    made = stage("", 0);
    ck_assert_double_eq_tol(share(made, pair(1, 8, 1), TRIAL(.steps = 1, .replicates = 64)).own,
                            8 * 400 / 9.0, 4 * 8 * sqrt(400 / 9.0 * 8 / 9 / 64));
    ck_assert_double_eq_tol(
        share(made, pair(1, 8, 1), TRIAL(.steps = 1, .replicates = 64, .weight = "")).own, 200,
        4 * sqrt(100 / 64.0));
}
END_TEST

START_TEST(child_of_two_parents_counts_half_for_each)
{
    evo_finding sired = share(stage("sires=true", 0), pair(2, 1, 1), TRIAL(.steps = 1));
    ck_assert_double_eq(sired.value, 0.75);
}
END_TEST

START_TEST(replicates_that_die_out_are_counted_apart)
{
    evo_finding none = share(stage("blight=1", 0), pair(2, 1, 1), TRIAL(.steps = 3));
    ck_assert(isnan(none.value) && isnan(none.low) && none.extinct == 8 && none.replicates == 0);
    evo_finding some =
        share(stage("blight=0.5", 0), pair(4, 1, 1), TRIAL(.steps = 20, .replicates = 64));
    ck_assert(some.value == 1 && some.extinct + some.replicates == 64);
    ck_assert_double_eq_tol((double)some.extinct, 32, 4 * 4);
}
END_TEST

START_TEST(living_beat_their_founders_only_if_they_have_mutated)
{
    for (int fossils = 0; fossils < 2; fossils++) {
        evo_world *made = stage(formatted("fossils=%d", 50 * fossils), 60);
        evo_finding late = share(made, NULL, TRIAL(.steps = 5));
        ck_assert(late.low > 0.9 && late.step == 60 && late.rival_step == 0);
    }
    // As above, 5 generations of drift give 8 replicates an error of 0.02.
    ck_assert_double_eq_tol(share(stage("mutation=0", 60), NULL, TRIAL(.steps = 5)).value, 0.5,
                            4 * 0.02);
}
END_TEST

START_TEST(every_date_meets_every_earlier_one)
{
    evo_world *made = stage("fossils=on", 44);
    assert_ok(evo_world_contest(made, NULL, 3, TRIAL(.steps = 4), anew(), &error));
    const uint64_t dates[][2] = {{44, 20}, {44, 0}, {20, 0}};
    ck_assert_uint_eq(finding_count(), 3);
    for (size_t i = 0; i < 3; i++) {
        const evo_finding *each = evo_evidence_finding(evidence, i);
        ck_assert(each->step == dates[i][0] && each->rival_step == dates[i][1] && each->low > 0.5);
        ck_assert(each->sample == i / 2 && each->rival == 1 + (i > 0));
    }
    // There are only six dates.
    assert_ok(evo_world_contest(made, NULL, 50, TRIAL(.steps = 1), anew(), &error));
    ck_assert_uint_eq(finding_count(), 15);
}
END_TEST

START_TEST(groups_are_reported_apart_and_may_be_left_out)
{
    evo_world *made = stage("weeds=50 period=1000", 0), *other = NULL;
    share(made, NULL, TRIAL(.steps = 1));
    ck_assert(finding_count() == 2 && found("weed", "share").own == 25);
    evo_stock seeds = {.group = "seed"};
    share(made, NULL, TRIAL(.steps = 1, .stock = &seeds, .stock_count = 1));
    ck_assert_uint_eq(finding_count(), 1);
    assert_ok(try_stage("stage", "", &other));
    share(made, (evo_contestant[]){{0}, {.world = other}}, TRIAL(.steps = 1));
    ck_assert_uint_eq(finding_count(), 1);
    evo_world_destroy(other);
    assert_fails(evo_world_contest(made, pair(1, 1, 1), 2, NULL, anew(), &error), EVO_INVALID,
                 "could be of seed or of weed");
}
END_TEST

static evo_status give_up(double done, void *made, evo_error *problem)
{
    ck_assert_int_eq(evo_world_step(made, 1, NULL), EVO_BUSY);
    return done < 0.5 ? EVO_OK : evo_error_set(problem, EVO_CALLBACK, "enough at %g", done);
}

START_TEST(contest_can_be_stopped)
{
    evo_world *made = stage("", 0);
    assert_fails(evo_world_contest(made, NULL, 0,
                                   TRIAL(.steps = 3, .progress = give_up, .user = made), anew(),
                                   &error),
                 EVO_CALLBACK, "enough at 0.5");
    evo_world_stop(made);
    assert_fails(evo_world_contest(made, NULL, 0, NULL, anew(), &error), EVO_STOPPED, "on request");
    ck_assert_ptr_null(evidence);
    assert_ok(evo_world_step(made, 1, &error));
}
END_TEST

START_TEST(what_cannot_be_contested_is_refused)
{
    evo_world *made = stage("", 20);
    const struct {
        evo_trial *trial;
        const char *words;
    } wrong[] = {
        {&(evo_trial){0}, "set it to sizeof(evo_trial)"},
        {TRIAL(.replicates = SIZE_MAX), "the limit is 1000000"},
        {TRIAL(.weight = "mas"), "did you mean \"mass\""},
        {TRIAL(.weight = "children"), "nothing to contest"},
        {TRIAL(.weight = "generation"), "since a founder has 0"},
        {TRIAL(.stock = &(evo_stock){"sed", 0}, .stock_count = 1), "did you mean \"seed\""},
        {TRIAL(.stock = &(evo_stock){"seed", -1}, .stock_count = 1), "amount of seed is -1"},
    };
    for (size_t i = 0; i < COUNT(wrong); i++)
        assert_fails(evo_world_contest(made, NULL, 0, wrong[i].trial, anew(), &error), EVO_INVALID,
                     wrong[i].words);
    evo_trial *vast = TRIAL(.stock = &(evo_stock){"seed", 1e18}, .stock_count = 1);
    assert_fails(evo_world_contest(made, NULL, 0, vast, anew(), &error), EVO_NO_MEMORY, "");
    assert_fails(evo_world_contest(made, NULL, 1, NULL, anew(), &error), EVO_INVALID, "needs 2");
    assert_fails(evo_world_contest(made, NULL, 3, NULL, anew(), &error), EVO_INVALID,
                 "no genomes of step 10; set fossils");
    assert_fails(
        evo_world_contest(made, (evo_contestant[]){{0}, {.step = 21}}, 2, NULL, anew(), &error),
        EVO_INVALID, "stands at step 20");
}
END_TEST

// New founders, whose vigour is 1, would be the wrong rivals. The record of the start has no
// room for 4,000 genomes.
START_TEST(run_from_given_genomes_meets_its_own_founders_or_none)
{
    static const evo_genome *genomes[4000];
    const evo_genome *vigorous = pair(4, 1, 1)->genomes[0];
    for (size_t i = 0; i < COUNT(genomes); i++)
        genomes[i] = vigorous;
    for (int way = 0; way < 4; way++) {
        bool fossils = way % 2, recorded = way / 2;
        evo_config *config = configure_stage(formatted("mutation=0 fossils=%d", fossils));
        evo_world *made;
        assert_ok(
            evo_config_set_founder_genomes(config, genomes, recorded ? 1 : COUNT(genomes), &error));
        assert_ok(evo_world_create(config, 1, &made, &error));
        assert_ok(evo_world_step(made, 1, &error));
        if (fossils || recorded)
            ck_assert_double_eq_tol(share(made, NULL, TRIAL(.steps = 5)).value, 0.5, 4 * 0.02);
        else
            assert_fails(evo_world_contest(made, NULL, 0, NULL, anew(), &error), EVO_INVALID,
                         "no genomes of step 0");
        evo_world_destroy(made);
        evo_config_destroy(config);
    }
}
END_TEST

START_TEST(new_seed_changes_neither_the_ground_nor_the_founders)
{
    evo_world *made = make_world("critters", "", 1), *loaded;
    assert_ok(evo_world_step(made, 5, &error));
    assert_ok(evo_world_contest(made, NULL, 0, TRIAL(.steps = 100), anew(), &error));
    evo_finding before = found("all", "share");
    assert_ok(evo_world_reseed(made, UINT64_MAX, &error));
    assert_ok(evo_world_save(made, "run.evo", &error));
    loaded = make_world("run.evo", "", 3);
    for (evo_world **each = (evo_world *[]){made, loaded, NULL}; *each; each++) {
        assert_ok(evo_world_contest(*each, NULL, 0, TRIAL(.steps = 100), anew(), &error));
        evo_finding after = found("all", "share");
        ck_assert(after.own == before.own && after.other == before.other);
        evo_world_destroy(*each);
    }
}
END_TEST

TESTS(new_seed_changes_neither_the_ground_nor_the_founders, share_follows_the_theory_of_selection,
      neither_side_gains_by_the_order_of_ids, interval_holds_the_true_share_19_times_in_20,
      few_outright_wins_prove_nothing_and_many_do,
      sides_start_with_equal_mass_unless_heads_are_counted,
      child_of_two_parents_counts_half_for_each, replicates_that_die_out_are_counted_apart,
      living_beat_their_founders_only_if_they_have_mutated, every_date_meets_every_earlier_one,
      groups_are_reported_apart_and_may_be_left_out, contest_can_be_stopped,
      what_cannot_be_contested_is_refused, run_from_given_genomes_meets_its_own_founders_or_none)
