// The evolving race: what goes into its brain, and what it makes of the outputs. It has the same
// view as any other race, and its requests are judged alike.
#include "lifelets.h"

// An input that is a vector takes two places: ahead, then to the side that a positive turn faces.
enum {
    TO_FOOD = 0,
    TO_KIN = 2,
    TO_STRANGER = 4,
    TO_CALL = 6,
    SYMBOL = 8,
    ENERGY,
    HEALTH,
    TO_CENTRE,
    NOISE = TO_CENTRE + 2,
};
enum { TURN, SPEED, STRIKE, GIVE, CALL, CALL_A };
enum { GIFT = 5 };

static void point_out(point heading, point offset, double scale, float *inputs)
{
    inputs[0] = (float)((offset.x * heading.x + offset.y * heading.y) * scale);
    inputs[1] = (float)((offset.y * heading.x - offset.x * heading.y) * scale);
}

static void point_to(point heading, point offset, evo_neighbour thing, float *inputs)
{
    double distance = sqrt(thing.squared_distance);
    point_out(heading, offset, distance > 0 ? 1 / distance : 0, inputs);
}

static void point_to_seen(point heading, point from, const double *x, const double *y,
                          evo_neighbour thing, float *inputs)
{
    if (thing.index != EVO_NO_POINT)
        point_to(heading, (point){x[thing.index] - from.x, y[thing.index] - from.y}, thing, inputs);
}

static void listen_for_kin(const scene *scene, size_t row, const view *view, point heading,
                           float *inputs)
{
    for (size_t i = 0; i < view->call_count; i++) {
        size_t message = view->calls[i].index;
        if (scene->waves[message].race == scene->w->race[row]) {
            point_to(heading, evoi_lifelets_call_offset(scene, row, message), view->calls[i],
                     inputs + TO_CALL);
            inputs[SYMBOL] = scene->waves[message].symbol == 'A' ? 1 : -1;
            return;
        }
    }
}

// `inputs` start as zeros.
focus evoi_lifelets_sense(const scene *scene, size_t row, const view *view, float *inputs)
{
    const world *w = scene->w;
    evo_random random = evo_step_random(scene->step, DRAW_DECISION, w->lifelets.id[row]);
    const evo_neighbour none = {.index = EVO_NO_POINT};
    focus focus = {*(const point *)memory_of(w, row), none, none};
    if (w->age[row] == 0)
        focus.heading = random_direction(&random);
    for (size_t i = view->other_count; i-- > 0;)
        *(w->race[view->others[i].index] == w->race[row] ? &focus.kin : &focus.stranger) =
            view->others[i];

    point place = {w->x[row], w->y[row]};
    point_to_seen(focus.heading, place, w->food.x, w->food.y,
                  view->food_count ? view->food[0] : none, inputs + TO_FOOD);
    point_to_seen(focus.heading, place, w->x, w->y, focus.kin, inputs + TO_KIN);
    point_to_seen(focus.heading, place, w->x, w->y, focus.stranger, inputs + TO_STRANGER);
    listen_for_kin(scene, row, view, focus.heading, inputs);
    inputs[ENERGY] = (float)clamp(w->energy[row] / (4 * w->rules.initial_energy), 0, 1);
    inputs[HEALTH] = (float)(w->health[row] / w->rules.initial_health);

    // The eighth power of the way out is felt only near the edge. The offset supplies one factor.
    double radius = w->rules.world_radius;
    double out = sqrt(place.x * place.x + place.y * place.y) / radius, cube = out * out * out;
    point_out(focus.heading, place, -cube * cube * out / radius, inputs + TO_CENTRE);
    inputs[NOISE] = (float)evo_random_uniform(&random, -1, 1);
    return focus;
}

evo_lifelet_request evoi_lifelets_act(const world *w, size_t row, const focus *focus,
                                      const float *outputs)
{
    point heading = turned(focus->heading, direction_of(outputs[TURN]));
    *(point *)memory_of(w, row) = heading;
    double speed = w->rules.max_speed * ((double)outputs[SPEED] + 1) / 2;
    double blow = w->rules.attack_max * outputs[STRIKE];
    evo_lifelet_request ask = {.vx = speed * heading.x, .vy = speed * heading.y};
    if ((focus->stranger.index != EVO_NO_POINT) & (blow > 0)) {
        ask.attack_target = w->lifelets.id[focus->stranger.index];
        ask.attack = blow;
    }
    if ((focus->kin.index != EVO_NO_POINT) & (outputs[GIVE] > 0.5f)) {
        ask.gift_target = w->lifelets.id[focus->kin.index];
        ask.gift = GIFT;
    }
    ask.call = (uint64_t)(outputs[CALL] > 0) * (outputs[CALL_A] > 0 ? 'A' : 'B');
    return ask;
}

evo_brain *evoi_lifelets_brain(evo_step *step, size_t row)
{
    const world *w = evo_step_state(step);
    scene scene;
    if (!is_evolver(w, row) || !evoi_lifelets_survey(step, &scene))
        return NULL;
    view view;
    float inputs[INPUTS] = {0};
    evoi_lifelets_look(&scene, row, &view);
    evoi_lifelets_sense(&scene, row, &view, inputs);
    return evo_step_brain(step, w->brains, row, inputs);
}
