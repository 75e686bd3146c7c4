// Brains of each form, in a world with no space. Each agent is shown a number and should echo it.
#define PARAMS(PARAM, FIXED)                    \
    FIXED(int, founders, 300, 0, 1e6, "Agents") \
    FIXED(int, hidden, 3, 0, 1000, "Neurons")
#define KINDS(KIND) KIND(pupil, c->params.founders, 0, 0xffffff) KIND(stone, 2, 0, 0x808080)
#define FIELDS(FIELD)                               \
    FIELD(float, score, 0, 0, 100, "Right answers") \
    FIELD(float, shown, 1, -1, 1, "The number")     \
    FIELD(float, answer, 0, -100, 100, "Its latest")
#define SENSES(SENSE, ARRAY) SENSE(shown) ARRAY(steady, 2)
#define ACTIONS(ACTION) ACTION(no) ACTION(yes)
#include <evosim/rules.h>

enum { DENSE, RECURRENT, SPARSE, GRAPH, MINDS };
static int mind; // the test's choice, which stays the same while a world lives
static bool chooses;

static void sense(evo_ctx *c, const agent *me, senses *in)
{
    (void)c;
    in->shown = me->shown;
    in->steady[1] = 1;
}

static void mark(evo_ctx *c, agent *me, bool yes)
{
    me->score += yes == (me->shown > 0) ? 1.0f : 0.0f;
    me->shown = evo_chance(c, 0.5) ? 1 : -1;
}

static void act(evo_ctx *c, agent *me, const actions *out)
{
    me->answer = out->yes;
    mark(c, me, out->yes >= out->no);
}

static void pick(evo_ctx *c, agent *me, int choice)
{
    mark(c, me, choice == EVO_ACTION(yes));
}

static void bear(evo_ctx *c, agent *child, agent *parent)
{
    (void)c, (void)child, (void)parent;
}

EVO_WORLD(stage, "Pupils learn to echo")
{
    if (mind == DENSE)
        EVO_DENSE(c->params.hidden, 2);
    else if (mind == RECURRENT)
        EVO_RECURRENT(c->params.hidden, 2);
    else if (mind == SPARSE)
        EVO_SPARSE(c->params.hidden, 12);
    else
        EVO_GRAPH();
    EVO_MINDLESS(stone);
    EVO_SEXUAL();
    if (chooses)
        EVO_CHOOSE(sense, pick);
    else
        EVO_THINK(sense, act);
    EVO_GENERATION(bear, 20);
}

#include "stage.h"

// A coin scores 9.5 in 19. Founders and drifters stay near that, since as many err as are right.
START_TEST(every_form_of_brain_learns_under_selection_and_not_without)
{
    for (mind = DENSE; mind < MINDS; mind++) {
        double chosen = mean_of(stage("selection=truncation:0.2", 40 * 20 - 1), "score");
        double drifted = mean_of(stage("selection=uniform", 40 * 20 - 1), "score");
        ck_assert_msg(chosen > 16 && drifted < 13, "form %d: %g and %g", mind, chosen, drifted);
    }
}
END_TEST

START_TEST(choice_is_the_highest_action)
{
    for (mind = DENSE; mind < MINDS; mind++) {
        chooses = false;
        const double *thought = column_of(stage("", 15), NULL, "score");
        chooses = true;
        const double *chosen = column_of(stage("", 15), NULL, "score");
        ck_assert_mem_eq(chosen, thought, 300 * sizeof *chosen);
    }
}
END_TEST

START_TEST(brain_that_a_user_takes_gives_what_the_agent_then_does)
{
    for (mind = DENSE; mind < MINDS; mind++) {
        evo_world *made = stage("", 25);
        evo_brain *brain;
        uint64_t id = (uint64_t)column_of(made, NULL, "id")[7], hash = evo_world_hash(made);
        assert_ok(evo_world_brain(made, id, &brain, &error));
        ck_assert_uint_eq(evo_world_hash(made), hash);
        size_t count;
        double yes = evo_brain_signals(brain, &count)[evo_brain_inputs(brain) + 1];
        assert_ok(evo_world_step(made, 1, &error));
        ck_assert_double_eq_tol(column_of(made, NULL, "answer")[7], yes, 1e-5);
        evo_brain_destroy(brain);
        ck_assert(column_of(made, NULL, "answer")[301] == 0);
        assert_fails(evo_world_brain(made, id + 294, &brain, &error), EVO_INVALID, "has no brain");
    }
}
END_TEST

START_TEST(genome_founds_its_like_and_without_mutation_breeds_true)
{
    for (mind = DENSE; mind < MINDS; mind++) {
        evo_genome *genome, *later;
        evo_world *made;
        assert_ok(evo_world_genome(stage("", 0), 5, &genome, &error));
        for (int mutation = 0; mutation < 2; mutation++) {
            evo_config *config = configure_stage(mutation ? "mutation=20" : "mutation=0");
            assert_ok(
                evo_config_set_founder_genomes(config, (const evo_genome *[]){genome}, 1, &error));
            assert_ok(evo_world_create(config, 2, &made, &error));
            assert_ok(evo_world_step(made, 40, &error));
            assert_ok(
                evo_world_genome(made, (uint64_t)column_of(made, NULL, "id")[0], &later, &error));
            ck_assert((evo_genome_distance(genome, later) > 0) == mutation);
            evo_genome_destroy(later);
            evo_world_destroy(made);
            evo_config_destroy(config);
        }
        evo_genome_destroy(genome);
    }
}
END_TEST

START_TEST(genome_or_size_that_does_not_fit_is_refused)
{
    evo_genome *stranger;
    evo_world *made;
    assert_ok(evo_genome_create_minimal(9, 2, EVO_ACTIVATION_TANH, &stranger, &error));
    for (mind = DENSE; mind < MINDS; mind++) {
        made = stage("", 0);
        assert_fails(evo_world_spawn(made, NULL, (const evo_genome *[]){stranger}, 1, &error),
                     EVO_INVALID, "genome");
        assert_ok(evo_world_step(made, 1, &error));
        if (mind != GRAPH)
            assert_fails(try_stage("stage", "hidden=1000", &made), EVO_INVALID, "brain");
    }
    evo_genome_destroy(stranger);
}
END_TEST

START_TEST(every_form_has_one_history)
{
    for (mind = DENSE; mind < MINDS; mind++)
        assert_ok(check_stage("", 45));
}
END_TEST

TESTS(every_form_of_brain_learns_under_selection_and_not_without, choice_is_the_highest_action,
      brain_that_a_user_takes_gives_what_the_agent_then_does,
      genome_founds_its_like_and_without_mutation_breeds_true,
      genome_or_size_that_does_not_fit_is_refused, every_form_has_one_history)
