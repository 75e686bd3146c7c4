// What observers and renderers are shown.
#include "stage.h"

static evo_status note(evo_world *world, const evo_event *events, size_t count, void *log,
                       evo_error *problem)
{
    (void)world, (void)problem;
    for (const evo_event *event = events; event < events + count; event++)
        evo_buffer_print(log, "%s %d %d at %g: %g %s\n", event->name, (int)event->id,
                         (int)event->other, event->x, event->amount, event->text);
    return EVO_OK;
}

START_TEST(encounters_deaths_and_milestones_are_told)
{
    evo_world *world = open_stage("");
    place(world, "red", 1, 0, "");
    place(world, "blue", 5, 0, "health=30");
    evo_buffer log = {0};
    assert_ok(evo_world_observe(world, EVO_EVENT_ENCOUNTER | EVO_EVENT_DEATH | EVO_EVENT_MILESTONE,
                                note, &log, &error));
    orders[1] = (evo_lifelet_request){0, 0, 2, .gift = 10, 2, .attack = 10, '!'};
    advance(world, 1);
    assert_contains(log.data, "blow 1 2 at 1: 40");
    assert_contains(log.data, "gift 1 2 at 1: 9");
    assert_contains(log.data, "call 1 0 at 1: 0");
    assert_contains(log.data, "killed 2 0 at 5");
    assert_contains(log.data, "Lifelet 1 (red) killed lifelet 2 (blue)");
    assert_contains(log.data, "Lifelet 1 (red) called !");
    assert_contains(log.data, "The last blue died");
    evo_buffer_free(&log);
    evo_world_destroy(world);
}
END_TEST

typedef struct picture {
    const evo_model *model;
    double scale;
    evo_buffer shapes;
} picture;

static evo_status begin(const evo_frame *frame, double *scale, void *user, evo_error *problem)
{
    (void)frame, (void)problem;
    *scale = ((picture *)user)->scale;
    return EVO_OK;
}

static evo_status paint(evo_shape_type type, const evo_shape *shapes, size_t count, void *user,
                        evo_error *problem)
{
    (void)problem;
    static const char *const types[] = {"cell", "disc", "ring", "line", "label"};
    picture *p = user;
    for (const evo_shape *shape = shapes; shape < shapes + count; shape++)
        evo_buffer_print(&p->shapes, "%s %s%s %g\n",
                         evo_model_legend(p->model, shape->legend)->name, types[type], shape->text,
                         type == EVO_SHAPE_LINE ? shape->x2 : shape->radius);
    return EVO_OK;
}

static const char *drawn(evo_world *world, double scale)
{
    picture p = {evo_world_model(world), .scale = scale};
    evo_renderer *renderer;
    assert_ok(evo_renderer_create(begin, paint, &p, &renderer, &error));
    assert_ok(evo_world_draw(world, renderer, &error));
    evo_renderer_destroy(renderer);
    const char *shapes = formatted("%s", p.shapes.data);
    evo_buffer_free(&p.shapes);
    return shapes;
}

START_TEST(picture_shows_calls_and_blows_and_up_close_sight)
{
    evo_world *world = open_stage("");
    place(world, "red", 0, 0, "");
    place(world, "thorn", 5, 0, "");
    feed(world, 500, 0);
    orders[1].call = 'Q';
    advance(world, 2);
    ck_assert_str_eq(drawn(world, 1), "ground disc 1000\nfood disc 2.5\ncall ring 12\n"
                                      "call labelQ 5\nother race disc 6\nthorn disc 6\n"
                                      "blow line 0\n");
    assert_contains(drawn(world, 4), "other race ring 16\nthorn ring 80\n");
    evo_world_destroy(world);
}
END_TEST

TESTS(encounters_deaths_and_milestones_are_told, picture_shows_calls_and_blows_and_up_close_sight)
