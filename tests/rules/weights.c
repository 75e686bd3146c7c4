// A world's own brain over weights that the engine keeps, with a memory; and its picture.
#define PARAMS(PARAM, FIXED) FIXED(int, founders, 50, 0, 1e6, "Agents")
#define KINDS(KIND) KIND(dreamer, c->params.founders, 0, 0x123456)
#define FIELDS(FIELD) FIELD(float, y, 0, -1e6, 1e6, "Its output; with no space, the name is free")
#define MEMORY 2
#define WEIGHTS(BLOCK)                                  \
    BLOCK(reflex, 3, 8, 0.5, 1, 0.25, "Changes always") \
    BLOCK(habit, 200, 0.5, 1, 0, 0.25, "Changes never")
#include <evosim/rules.h>

static void think(evo_ctx *c, agent *me)
{
    me->y = evo_weight(c, reflex, 2) + evo_weight(c, habit, 199) + evo_weight(c, habit, 200)
            + evo_memory(c)[1];
    evo_memory(c)[1] += 1;
    evo_breed(c, c->time == 1);
}

static void bear(evo_ctx *c, agent *child, agent *parent)
{
    (void)c, (void)child, (void)parent;
}

static uint32_t colour(evo_ctx *c, const agent *me)
{
    (void)c;
    return (uint32_t)me->id;
}

static void define(evo_model_def *definition)
{
    static const evo_preset presets[] = {{"few", "founders=2", "A pair"}};
    definition->presets = (evo_array)EVO_ARRAY(presets);
}

EVO_WORLD(stage, "Dreamers")
{
    EVO_DEFINE(define);
    EVO_COLOUR(colour);
    EVO_EACH(think);
    EVO_BIRTHS(bear);
}

#include "stage.h"

START_TEST(rule_reads_its_own_weights_and_each_block_mutates_in_its_own_way)
{
    static float reflex[100][3], habit[100][200];
    evo_world *made = stage("", 3);
    assert_ok(evo_world_read(made, NULL, "reflex", EVO_F32, reflex, 300, &error));
    assert_ok(evo_world_read(made, NULL, "habit", EVO_F32, habit, 20000, &error));
    const double *output = column_of(made, NULL, "y");
    for (size_t row = 0; row < 100; row++) {
        ck_assert(output[row] == reflex[row][2] + habit[row][199] + (row < 50 ? 2.0f : 0.0f));
        ck_assert(fabsf(habit[row][7]) <= 0.5f && habit[row][7] == habit[row % 50][7]);
        ck_assert((reflex[row][0] == reflex[row % 50][0]) == (row < 50));
    }
    assert_ok(check_stage("founders=300", 4));
}
END_TEST

static evo_status add_bodies(evo_shape_type type, const evo_shape *shapes, size_t count, void *user,
                             evo_error *problem)
{
    (void)type, (void)problem;
    for (size_t i = 0; i < count; i++)
        evo_buffer_print(user, "%d:%d ", (int)shapes[i].id, (int)shapes[i].colour);
    return EVO_OK;
}

START_TEST(world_with_no_space_has_a_picture_in_its_own_colours)
{
    evo_buffer bodies = {0};
    evo_renderer *renderer;
    assert_ok(evo_renderer_create(NULL, add_bodies, &bodies, &renderer, &error));
    assert_ok(evo_world_draw(stage("preset=few", 2), renderer, &error));
    ck_assert_str_eq(bodies.data, "1:1 2:2 3:3 4:4 ");
    evo_renderer_destroy(renderer);
    evo_buffer_free(&bodies);
}
END_TEST

START_TEST(rules_from_another_release_are_refused)
{
    assert_fails(evo_registry_add_rules(built_ins(), &(evoi_declarations){0}, &error), EVO_INVALID,
                 "compile it again");
}
END_TEST

TESTS(rule_reads_its_own_weights_and_each_block_mutates_in_its_own_way,
      world_with_no_space_has_a_picture_in_its_own_colours, rules_from_another_release_are_refused)
