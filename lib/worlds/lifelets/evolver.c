// The evolving race: what goes into its brain, and what it makes of the outputs. It has the same
// senses as any other race, and the same limits.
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

static void point_to(point heading, point offset, double squared_distance, float *inputs)
{
    double distance = sqrt(squared_distance);
    point_out(heading, offset, distance > 0 ? 1 / distance : 0, inputs);
}

static void point_to_seen(point heading, const evo_neighbour *thing, float *inputs)
{
    point_to(heading, (point){thing->dx, thing->dy}, thing->squared_distance, inputs);
}

// The inputs that need nothing but its own row. Sets its heading.
void evoi_lifelets_sense_self(const scene *scene, size_t row, outlook *outlook, float *inputs)
{
    const world *w = scene->w;
    evo_random random = evo_step_random(scene->step, DRAW_DECISION, outlook->id);
    outlook->heading = w->age[row] > 0 ? *(point *)memory_of(w, row) : random_direction(&random);
    inputs[ENERGY] = (float)clamp(w->energy[row] / (4 * w->rules.initial_energy), 0, 1);
    inputs[HEALTH] = (float)(w->health[row] / w->rules.initial_health);

    // The eighth power of the way out is felt only near the edge. The offset supplies one factor.
    point place = outlook->place;
    double radius = w->rules.world_radius;
    double out = sqrt(place.x * place.x + place.y * place.y) / radius, cube = out * out * out;
    point_out(outlook->heading, place, -cube * cube * out / radius, inputs + TO_CENTRE);
    inputs[NOISE] = (float)evo_random_uniform(&random, -1, 1);
}

static void look_for_others(const scene *scene, size_t row, outlook *outlook, float *inputs)
{
    const world *w = scene->w;
    evo_neighbour others[EVO_LIFELET_SEES];
    const evo_neighbour *kin = NULL, *stranger = NULL;
    if (w->races.members[w->race[row]] == w->lifelets.count) {
        // With no stranger in the world, all but the nearest would be ignored.
        kin = evoi_lifelets_see_others(scene, row, outlook, others, 1) ? others : NULL;
    } else {
        size_t count = evoi_lifelets_see_others(scene, row, outlook, others, EVO_LIFELET_SEES);
        while (count-- > 0)
            *(w->race[others[count].index] == w->race[row] ? &kin : &stranger) = &others[count];
    }
    outlook->kin = outlook->victim = EVO_NO_POINT;
    if (kin) {
        point_to_seen(outlook->heading, kin, inputs + TO_KIN);
        outlook->kin = kin->index;
    }
    if (stranger) {
        point_to_seen(outlook->heading, stranger, inputs + TO_STRANGER);
        if (is_in_reach(w, stranger))
            outlook->victim = stranger->index;
    }
}

static void listen_for_kin(const scene *scene, size_t row, const outlook *outlook, float *inputs)
{
    const world *w = scene->w;
    evo_neighbour calls[EVO_LIFELET_HEARS];
    // The nearest call is far quicker to find than a list, and is mostly the one.
    size_t count = evoi_lifelets_hear(scene, outlook, calls, 1);
    if (count > 0 && w->messages.race[calls->index] != w->race[row])
        count = evoi_lifelets_hear(scene, outlook, calls, EVO_LIFELET_HEARS);
    for (const evo_neighbour *call = calls; call < calls + count; call++) {
        if (w->messages.race[call->index] == w->race[row]) {
            point_to(outlook->heading, evoi_lifelets_call_offset(scene, outlook, call),
                     call->squared_distance, inputs + TO_CALL);
            inputs[SYMBOL] = (float)(2 * (w->messages.symbol[call->index] == 'A') - 1);
            return;
        }
    }
}

// The rest of the inputs, which start as zeros.
void evoi_lifelets_sense_around(const scene *scene, size_t row, outlook *outlook, float *inputs)
{
    evo_neighbour piece;
    if (evoi_lifelets_see_food(scene, outlook, &piece, 1))
        point_to_seen(outlook->heading, &piece, inputs + TO_FOOD);
    look_for_others(scene, row, outlook, inputs);
    listen_for_kin(scene, row, outlook, inputs);
}

// It names only what it sees, and asks for no impossible amount, so only the delays can stop it.
void evoi_lifelets_act(const turn *turn, size_t row, const float *outputs)
{
    const world *w = turn->scene.w;
    const rules *r = &w->rules;
    const outlook *outlook = &turn->outlooks[row];
    uint64_t now = turn->scene.now;
    double blow = r->attack_max * outputs[STRIKE];
    bool strikes = (outlook->victim != EVO_NO_POINT) & (blow > 0)
                   & is_ready(w->struck_at[row], r->attack_delay, now);
    bool gives = (outlook->kin != EVO_NO_POINT) & (outputs[GIVE] > 0.5f)
                 & is_ready(w->gave_at[row], r->give_delay, now);
    bool calls = (outputs[CALL] > 0) & is_ready(w->called_at[row], r->talk_delay, now);
    turn->intents[row] = (intent){
        .gift = GIFT * gives,
        .gift_row = outlook->kin,
        .attack = strikes ? clamp(blow, 0, r->attack_max) : 0,
        .attack_row = outlook->victim,
        .call = (uint8_t)(calls * ('B' - (outputs[CALL_A] > 0))),
    };

    point heading = turned(outlook->heading, direction_of(outputs[TURN]));
    *(point *)memory_of(w, row) = heading;
    double speed = r->max_speed * ((double)outputs[SPEED] + 1) / 2;
    evoi_lifelets_judge_move(turn, row, speed * heading.x, speed * heading.y);
}

evo_brain *evoi_lifelets_brain(evo_step *step, size_t row)
{
    const world *w = evo_step_state(step);
    scene scene;
    if (!is_evolver(w, row) || !evoi_lifelets_survey(step, &scene))
        return NULL;
    outlook outlook = outlook_of(w, row);
    float inputs[INPUTS] = {0};
    evoi_lifelets_sense_self(&scene, row, &outlook, inputs);
    evoi_lifelets_sense_around(&scene, row, &outlook, inputs);
    return evo_step_brain(step, w->brains, row, inputs);
}
