// The built-in races.
#include "stage.h"

#include <math.h>

static void assert_moves(evo_world *world, uint64_t id, double vx, double vy)
{
    advance(world, 1);
    assert_near(value_of(world, id, "vx"), vx);
    assert_near(value_of(world, id, "vy"), vy);
}

static void assert_roams(evo_world *world, uint64_t id, double speed)
{
    advance(world, 1);
    assert_near(hypot(value_of(world, id, "vx"), value_of(world, id, "vy")), speed);
}

START_TEST(grazer_flees_strangers_before_it_feeds)
{
    evo_world *world = open_stage("");
    place(world, "grazer", 0, 0, "");
    place(world, "red", 23, 0, "");
    feed(world, -3, 13);
    assert_moves(world, 1, -3, 0);
    assert_moves(world, 1, 0, 2);
    assert_moves(world, 1, 0, 2);
    assert_roams(world, 1, 1);
    evo_world_destroy(world);
}
END_TEST

START_TEST(raider_hunts_the_rich_unless_it_is_sated)
{
    evo_world *world = open_stage("");
    place(world, "raider", 0, 0, "");
    place(world, "red", 0, 5, "energy=40");
    place(world, "red", 11, 0, "");
    place(world, "raider", 500, 0, "energy=200");
    place(world, "red", 505, 0, "");
    feed(world, 500, 50);
    assert_moves(world, 1, 3, 0);
    assert_near(value_of(world, 4, "vy"), 2);
    assert_near(statistic_of(world, "blows"), 0);
    assert_moves(world, 1, 3, 0);
    assert_near(value_of(world, 3, "health"), 60);
    assert_near(value_of(world, 2, "health"), 100);
    place(world, "raider", -500, 0, "");
    assert_roams(world, 6, 1.5);
    evo_world_destroy(world);
}
END_TEST

START_TEST(thorn_stands_unless_it_sees_food_and_strikes_what_comes_near)
{
    evo_world *world = open_stage("");
    place(world, "thorn", 0, 0, "");
    assert_moves(world, 1, 0, 0);
    feed(world, 50, 0);
    assert_moves(world, 1, 1, 0);
    place(world, "red", 0, 9, "");
    assert_moves(world, 1, 0, 0);
    assert_near(value_of(world, 2, "health"), 60);
    evo_world_destroy(world);
}
END_TEST

START_TEST(criers_share_out_food_call_kin_to_plenty_and_feed_the_poor)
{
    evo_world *world = open_stage("");
    place(world, "crier", 0, 0, "energy=150");
    place(world, "crier", 30, 0, "energy=39");
    place(world, "crier", 0, -85, "");
    feed(world, 45, 0);
    for (int i = 0; i < 3; i++)
        feed(world, 0, 60);
    assert_moves(world, 1, 0, 2);
    assert_near(value_of(world, 2, "vx"), 2);
    assert_near(value_of(world, 2, "received"), 18);
    assert_near(value_of(world, 1, "symbol"), 'F');
    assert_near(value_of(world, 3, "called_at"), 0);
    advance(world, 2);
    ck_assert_double_gt(value_of(world, 3, "vy"), 2.99);
    evo_world_destroy(world);
}
END_TEST

START_TEST(roamer_veers_once_in_a_hundred_steps)
{
    enum { STEPS = 10000 };
    evo_world *world = open_stage("world_radius=100000 move_cost=0");
    place(world, "grazer", 0, 0, "");
    double turns = 0, before = 0;
    for (int step = 0; step < STEPS; step++) {
        assert_quietly(!evo_world_step(world, 1, &error), "%s", error.message);
        double vx;
        evo_world_read(world, NULL, "vx", EVO_F64, &vx, 1, &error);
        turns += vx != before;
        before = vx;
    }
    ck_assert_double_eq_tol(turns, STEPS * 0.01, 4 * sqrt(STEPS * 0.01));
    evo_world_destroy(world);
}
END_TEST

static void point_to(const double *heading, double dx, double dy, double scale, float *inputs)
{
    inputs[0] = (float)((dx * heading[0] + dy * heading[1]) * scale);
    inputs[1] = (float)((dy * heading[0] - dx * heading[1]) * scale);
}

static const evo_seen_lifelet *nearest(const evo_lifelet *self, bool kin, const double *heading,
                                       float *inputs)
{
    for (const evo_seen_lifelet *it = self->others; it < self->others + self->other_count; it++) {
        if ((it->race == self->race) == kin) {
            point_to(heading, it->dx, it->dy, 1 / it->distance, inputs);
            return it;
        }
    }
    return NULL;
}

static void mimic_one(evo_brain *brain, const evo_lifelet *self, double *heading,
                      evo_lifelet_request *ask)
{
    float in[14] = {0}, out[6];
    if (self->food_count)
        point_to(heading, self->food->dx, self->food->dy, 1 / self->food->distance, in);
    const evo_seen_lifelet *kin = nearest(self, true, heading, in + 2);
    const evo_seen_lifelet *stranger = nearest(self, false, heading, in + 4);
    for (size_t i = self->call_count; i-- > 0;) {
        const evo_heard_call *call = &self->calls[i];
        if (call->race == self->race) {
            point_to(heading, call->dx, call->dy, 1 / call->distance, in + 6);
            in[8] = call->symbol == 'A' ? 1 : -1;
        }
    }
    in[9] = (float)fmin(self->energy / 400, 1);
    in[10] = (float)(self->health / 100);
    double distance = hypot(self->x, self->y);
    point_to(heading, -self->x, -self->y, pow(distance / 400, 8) / distance, in + 11);
    evo_brain_evaluate(brain, in, out);

    double turn = out[0], x = heading[0], y = heading[1], speed = 3 * ((double)out[1] + 1) / 2;
    heading[0] = x * evo_cos(turn) - y * evo_sin(turn);
    heading[1] = x * evo_sin(turn) + y * evo_cos(turn);
    *ask = (evo_lifelet_request){.vx = speed * heading[0], .vy = speed * heading[1]};
    if (stranger && out[2] > 0) {
        ask->attack_target = stranger->id;
        ask->attack = 10 * (double)out[2];
    }
    if (kin && out[3] > 0.5) {
        ask->gift_target = kin->id;
        ask->gift = 5;
    }
    ask->call = out[4] <= 0 ? 0 : out[5] > 0 ? 'A' : 'B';
}

typedef struct model {
    evo_brain *brain;
    double heading[2];
} model;

// The evolver as the manual describes it, without its noise, written on the public interface.
static evo_status mimic(const evo_race_batch *batch, void *models, evo_error *problem)
{
    (void)problem;
    for (size_t i = 0; i < batch->count; i++) {
        model *own = (model *)models + batch->lifelets[i].id - 1;
        mimic_one(own->brain, &batch->lifelets[i], own->heading, &batch->requests[i]);
    }
    return EVO_OK;
}

START_TEST(evolver_can_do_nothing_that_a_users_race_cannot)
{
    enum { SIDE = 30 };
    const char *settings = "world_radius=400 spawn_radius=150 spawn_spread=200 founders=30 "
                           "evolver_founders=30 birth_interval=0 newcomer_interval=0 blind=noise";
    evo_world *real = make_world("lifelets", formatted("races=evolver,crier %s", settings), 1);
    model models[SIDE];
    for (uint64_t id = 1; id <= SIDE; id++) {
        double vx = value_of(real, id, "wanted_vx"), vy = value_of(real, id, "wanted_vy");
        models[id - 1] = (model){NULL, {vx / hypot(vx, vy), vy / hypot(vx, vy)}};
        assert_ok(evo_world_brain(real, id, &models[id - 1].brain, &error));
    }
    evo_registry *registry;
    evo_world *copy;
    evo_race race = {sizeof race, "mimic", mimic, .user = models};
    assert_ok(evo_registry_create(&registry, &error));
    assert_ok(evo_registry_add_race(registry, &race, &error));
    assert_ok(
        try_world(registry, "lifelets", formatted("races=mimic,crier %s", settings), 1, &copy));
    advance(real, 20);
    advance(copy, 20);

    ck_assert_uint_eq(evo_world_population(real), evo_world_population(copy));
    const char *const columns[] = {"x", "y", "energy", "health", "symbol"};
    // The evolver works in floats, so the two drift apart. One wrong input would move it by units.
    for (size_t i = 0; i < COUNT(columns); i++) {
        const double *own = column_of(real, NULL, columns[i]),
                     *other = column_of(copy, NULL, columns[i]);
        for (size_t row = 0; row < evo_world_population(real); row++)
            ck_assert_double_eq_tol(own[row], other[row], 0.01);
    }
    const char *const deeds[] = {"calls", "gifts", "blows", "food_eaten"};
    for (size_t i = 0; i < COUNT(deeds); i++)
        ck_assert_double_gt(column_of(real, "races", deeds[i])[0], 0);
    for (size_t i = 0; i < SIDE; i++)
        evo_brain_destroy(models[i].brain);
    evo_world_destroy(real);
    evo_world_destroy(copy);
    evo_registry_destroy(registry);
}
END_TEST

// With every weight 0 but three biases, an evolver stands, gives and calls.
START_TEST(evolver_that_sees_no_kin_may_give_to_a_caller)
{
    enum { OUTPUTS = 15 * 8, BIAS = 8 };
    double weights[174] = {
        [OUTPUTS + 9 + BIAS] = -20, [OUTPUTS + 27 + BIAS] = 20, [OUTPUTS + 36 + BIAS] = 20};
    evo_genome *genome;
    assert_ok(evo_genome_create_reals(weights, 174, &(evo_bounds){-30, 30}, 1, &genome, &error));
    for (int anywhere = 0; anywhere < 2; anywhere++) {
        evo_world *world =
            open_stage(formatted("give_anywhere=%d sight_radius=0 message_speed=1000", anywhere));
        assert_ok(evo_world_spawn(world, NULL, (const evo_genome *[]){genome, genome}, 2, &error));
        advance(world, 3);
        assert_near(statistic_of(world, "gifts"), 2 * anywhere);
        assert_near(value_of(world, 1, "gift_target"), 2 * anywhere);
        evo_world_destroy(world);
    }
    evo_genome_destroy(genome);
}
END_TEST

TESTS(evolver_that_sees_no_kin_may_give_to_a_caller, grazer_flees_strangers_before_it_feeds,
      raider_hunts_the_rich_unless_it_is_sated,
      thorn_stands_unless_it_sees_food_and_strikes_what_comes_near,
      criers_share_out_food_call_kin_to_plenty_and_feed_the_poor,
      roamer_veers_once_in_a_hundred_steps, evolver_can_do_nothing_that_a_users_race_cannot)
