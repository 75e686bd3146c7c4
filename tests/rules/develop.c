// Fields that follow from genes, a brain of the world's own over named senses, and patchy land.
#define PLANE 60, 40, EVO_WRAPPED
#define PARAMS(PARAM, FIXED)                         \
    FIXED(int, founders, 20, 0, 1e6, "Agents")       \
    FIXED(float, patch, 10, 0, 1000, "Cells across") \
    PARAM(float, factor, 2, 0, 100, "Scales the trait")
#define KINDS(KIND) KIND(moth, c->params.founders, 0, 0x123456)
#define GENES(GENE) GENE(float, gene, 0, 1, 1, 0.2, "Changes always")
#define WEIGHTS(BLOCK) BLOCK(wiring, 2, 8, 0.5, 1, 0.25, "Changes always")
#define FIELDS(FIELD)                                            \
    FIELD(float, trait, 0, -1e6, 1e6, "Follows from the genome") \
    FIELD(int, growths, 0, 0, 1e6, "Times that it developed")    \
    FIELD(int, looks, 0, 0, 1e6, "Counted while it senses")      \
    FIELD(float, answer, 0, -1e6, 1e6, "Made of what it sensed") \
    FIELD(float, meal, 0, 0, 1e6, "What it asked for as it sensed")
#define LAYERS(LAYER)                       \
    LAYER(float, hills, 0, 1, 0, "One map") \
    LAYER(float, rain, 0, 1, 0, "Another")  \
    LAYER(float, food, 100, 100, 0, "Plenty")
#define SENSES(SENSE, ARRAY) SENSE(looks) SENSE(first_look) ARRAY(place, 2)
#include <evosim/rules.h>

static void develop(evo_ctx *c, agent *me)
{
    me->trait = c->params.factor * me->gene + evo_weight(c, wiring, 1);
    me->growths++;
}

static void look(evo_ctx *c, agent *me, senses *in)
{
    in->looks = (float)++me->looks;
    if (me->looks == 1)
        in->first_look = 1000;
    in->place[1] = floorf(me->y);
    evo_ask(c, food, evo_here(c), 0.25f);
}

static void act(evo_ctx *c, agent *me, const senses *in)
{
    me->answer = 100 * in->looks + in->first_look + in->place[0] + in->place[1];
    me->meal = evo_granted(c, food);
    evo_breed(c, c->time == 2);
}

static void bear(evo_ctx *c, agent *child, agent *parent)
{
}

static void shape(evo_step *step)
{
    const world *w = evo_step_state(step);
    const float *hills = evo_step_patches(step, 0, w->params.patch);
    const float *rain = evo_step_patches(step, 1, w->params.patch);
    for (size_t i = 0; hills && rain && i < w->cells.width * w->cells.height; i++) {
        w->hills[i] = hills[i];
        w->rain[i] = rain[i];
    }
}

EVO_WORLD(stage, "Moths")
{
    EVO_BEGIN(shape);
    EVO_DEVELOP(develop);
    EVO_SENSE(look, act);
    EVO_BIRTHS(bear);
}

#include "stage.h"

static void assert_developed(const evo_world *made, size_t population, float factor)
{
    static float wiring[64][2];
    ck_assert_uint_eq(evo_world_population(made), population);
    assert_ok(evo_world_read(made, NULL, "wiring", EVO_F32, wiring, 2 * population, &error));
    const double *gene = column_of(made, NULL, "gene"), *trait = column_of(made, NULL, "trait");
    for (size_t row = 0; row < population; row++)
        assert_quietly(trait[row] == factor * (float)gene[row] + wiring[row][1], "row %zu", row);
}

START_TEST(trait_follows_the_genome_in_founders_children_and_newcomers)
{
    evo_world *made = stage("", 0);
    assert_developed(made, 20, 2);
    assert_ok(evo_world_step(made, 3, &error));
    assert_developed(made, 40, 2);
    evo_genome *genome;
    assert_ok(evo_world_genome(made, 33, &genome, &error));
    assert_ok(evo_world_spawn(made, NULL, &(const evo_genome *){genome}, 1, &error));
    assert_developed(made, 41, 2);
    evo_genome_destroy(genome);
}
END_TEST

START_TEST(trait_follows_an_edit_and_a_change_of_parameter_at_once)
{
    evo_world *made = stage("", 1);
    assert_ok(try_command(made, "edit", "id=7 gene=0.125"));
    ck_assert(column_of(made, NULL, "gene")[6] == 0.125);
    assert_developed(made, 20, 2);
    assert_ok(evo_world_set(made, "factor", "5", &error));
    assert_developed(made, 20, 5);
    assert_ok(evo_world_step(made, 2, &error));
    assert_developed(made, 40, 5);
}
END_TEST

static evo_world *reopened(const evo_world *made, const char *settings)
{
    evo_world *loaded = NULL;
    assert_ok(evo_world_save(made, "moths.evo", &error));
    assert_ok(try_stage("moths.evo", settings, &loaded));
    return loaded;
}

START_TEST(only_a_new_agent_an_edit_or_a_new_parameter_develops)
{
    evo_world *made = stage("", 3), *copy;
    ck_assert(mean_of(made, "growths") == 1);
    assert_ok(evo_world_kill(made, &(uint64_t){2}, 1, &error));
    assert_ok(try_command(made, "edit", "id=7 gene=0.125"));
    ck_assert(sum_of(made, NULL, "growths") == 40);
    assert_ok(evo_world_clone(made, &copy, &error));
    ck_assert_uint_eq(evo_world_hash(copy), evo_world_hash(made));
    evo_world_destroy(copy);
    ck_assert_uint_eq(evo_world_hash(copy = reopened(made, "")), evo_world_hash(made));
    evo_world_destroy(copy);
    assert_developed(copy = reopened(made, "factor=5"), 39, 5);
    assert_ok(evo_world_set(made, "factor", "5", &error));
    ck_assert_uint_eq(evo_world_hash(copy), evo_world_hash(made));
    evo_world_destroy(copy);
}
END_TEST

START_TEST(act_gets_the_fresh_senses_the_changes_and_the_answers_of_its_own_look)
{
    for (uint64_t steps = 1; steps <= 2; steps++) {
        evo_world *made = stage("founders=600", steps);
        const double *answer = column_of(made, NULL, "answer"), *y = column_of(made, NULL, "y");
        for (size_t row = 0; row < 600; row++)
            assert_quietly(answer[row] == (steps == 1 ? 1100 : 200) + floor(y[row]), "row %zu",
                           row);
        ck_assert(sum_of(made, NULL, "looks") == 600 * (double)steps);
        ck_assert(sum_of(made, NULL, "meal") == 150);
    }
    assert_ok(check_stage("founders=300", 4));
}
END_TEST

// The mean gap between each cell and the one so far to its right, round the edge.
static double roughness(const double *map, int first, int end, int apart)
{
    double sum = 0;
    for (int y = 0; y < 40; y++)
        for (int x = first; x < end; x++)
            sum += fabs(map[y * 60 + x] - map[y * 60 + (x + apart) % 60]);
    return sum / (40 * (end - first));
}

// Two unrelated uniform numbers differ by a third on average.
START_TEST(patches_are_uniform_smooth_wrapped_and_unrelated)
{
    evo_world *made = stage("", 0);
    const double *hills = column_of(made, "cells", "hills"),
                 *rain = column_of(made, "cells", "rain");
    bool taken[2400] = {false};
    double gap = 0;
    for (size_t i = 0; i < COUNT(taken); i++) {
        assert_quietly(!taken[lround(2400 * hills[i])], "two cells have one rank");
        taken[lround(2400 * hills[i])] = true;
        gap += fabs(hills[i] - rain[i]) / 2400;
    }
    ck_assert(roughness(hills, 0, 59, 1) < 0.08 && roughness(hills, 59, 60, 1) < 0.08);
    ck_assert(roughness(hills, 0, 60, 20) > 0.2 && gap > 0.2);
    ck_assert(roughness(column_of(stage("patch=1", 0), "cells", "hills"), 0, 59, 1) > 0.2);
    assert_fails(try_stage("stage", "patch=0.5", &made), EVO_CALLBACK, "the least is 1");
}
END_TEST

TESTS(trait_follows_the_genome_in_founders_children_and_newcomers,
      trait_follows_an_edit_and_a_change_of_parameter_at_once,
      only_a_new_agent_an_edit_or_a_new_parameter_develops,
      act_gets_the_fresh_senses_the_changes_and_the_answers_of_its_own_look,
      patches_are_uniform_smooth_wrapped_and_unrelated)
