#define EVO_ENTRY evoi_lifelets
#include "lifelets.h"

#include <evosim/rules.h>

static point heading_of(const agent *me)
{
    double speed = sqrt(me->wanted_vx * me->wanted_vx + me->wanted_vy * me->wanted_vy);
    return speed > 0 ? (point){me->wanted_vx / speed, me->wanted_vy / speed} : (point){1, 0};
}

// Turns a way across and down into a direction ahead and to the right. No way gives zeros.
static void face(point heading, float *ahead, float *right, float length)
{
    float x = *ahead, y = *right, scale = length / evo_max(sqrtf(x * x + y * y), 1e-20f);
    *ahead = (x * (float)heading.x + y * (float)heading.y) * scale;
    *right = (y * (float)heading.x - x * (float)heading.y) * scale;
}

// The survey has found the way to the nearest food, kin, stranger and call.
static void sense(evo_ctx *c, const agent *me, senses *in)
{
    if (!me->evolves)
        return;
    point heading = heading_of(me);
    face(heading, &in->food_ahead, &in->food_right, 1);
    face(heading, &in->kin_ahead, &in->kin_right, 1);
    face(heading, &in->stranger_ahead, &in->stranger_right, 1);
    face(heading, &in->call_ahead, &in->call_right, 1);
    in->energy = (float)evo_min(me->energy / (4 * c->params.initial_energy), 1);
    in->health = (float)(me->health / c->params.initial_health);
    in->noise = evo_uniform(c, -1, 1);

    // The eighth power of the way out is felt only near the edge.
    double radius = c->params.world_radius;
    float square = (float)((me->x * me->x + me->y * me->y) / (radius * radius));
    in->centre_ahead = (float)-me->x;
    in->centre_right = (float)-me->y;
    face(heading, &in->centre_ahead, &in->centre_right, square * square * square * square);
}

static void heed_brain(evo_ctx *c, agent *me, const actions *out)
{
    // A turn is at most a radian, so a short series will do, and the cosine is positive.
    double square = out->turn * out->turn;
    double sine =
        out->turn * (1 - square * (1.0 / 6 - square * (1.0 / 120 - square * (1.0 / 5040))));
    point heading = turned(heading_of(me), (point){sqrt(1 - sine * sine), sine});
    double speed = evo_max(c->params.max_speed * (out->speed + 1.0) / 2, CRAWL);
    me->wanted_vx = speed * heading.x;
    me->wanted_vy = speed * heading.y;
    me->blow = me->victim ? c->params.attack_max * evo_max(out->strike, 0) : 0;
    me->gift = 5 * ((me->giftee != 0) & (out->give > 0.5f));
    me->call = (uint8_t)((out->call > 0) * ('B' - (out->symbol > 0)));
}

// What cannot be paid for in full does not happen, and is free.
static bool pay(agent *me, bool wanted, double price)
{
    bool paid = wanted & (price <= me->energy);
    me->energy -= paid * price;
    return paid;
}

// Leaves the blow, gift and call that it has paid for, to be delivered.
static void act(evo_ctx *c, agent *me, const actions *out)
{
    const evoi_params *p = &c->params;
    if (me->evolves)
        heed_brain(c, me, out);
    double old_energy = me->energy, decay = evo_min(p->energy_decay, me->energy);
    me->energy -= decay;
    evo_tally(c, cost_decay, decay);
    me->blow *= pay(me, is_ready(me->struck_at, p->attack_delay, c->time), me->blow);
    me->gift *= pay(me, is_ready(me->gave_at, p->give_delay, c->time), me->gift);
    me->call_life = 0;
    if (pay(me, (me->call != 0) & is_ready(me->called_at, p->talk_delay, c->time), p->talk_cost)) {
        double voice = evo_clamp(old_energy / p->initial_energy, 0.25, 1);
        double life = p->message_life + (double)p->message_life_jitter * evo_uniform(c, -1, 1);
        me->call_life = (uint16_t)evo_max(voice * life + 0.5, 1);
        evo_tally(c, cost_calls, p->talk_cost);
    }

    double fare =
        p->move_cost * sqrt(me->wanted_vx * me->wanted_vx + me->wanted_vy * me->wanted_vy);
    me->blocked = !is_inside(p->world_radius, me->x + me->wanted_vx, me->y + me->wanted_vy);
    bool moves = pay(me, !me->blocked, fare);
    me->x += me->vx = moves ? me->wanted_vx : 0;
    me->y += me->vy = moves ? me->wanted_vy : 0;
    evo_tally(c, cost_moves, moves * fare);
}

static void digest(evo_ctx *c, agent *me)
{
    const evoi_params *p = &c->params;
    me->energy = me->energy + me->received + me->eaten;
    if (p->energy_max > 0 && me->energy > p->energy_max) {
        evo_tally(c, loss_overflow, me->energy - p->energy_max);
        me->energy = p->energy_max;
    }
    bool hungry = me->energy < p->hunger_level * p->initial_energy;
    me->health -= me->damage + p->health_decay + p->hunger_damage * hungry;
    me->sight = sight_at(p, me->health);
    me->age++;
    if (me->health < 0 && me->damage > 0)
        evo_die(c, killed);
    else if (me->health < 0 && hungry)
        evo_die(c, starved);
    else if (me->health < 0)
        evo_die(c, decay);
    else if (me->lifespan > 0 && me->age >= me->lifespan)
        evo_die(c, old_age);
}

static void bear(evo_ctx *c, agent *child, agent *parent)
{
    child->race = parent->race;
    child->x = parent->x;
    child->y = parent->y;
    child->energy = c->params.birth_energy;
}

#if EVO_ON_HOST
#define MOURN(cause)                                      \
    static void mourn_##cause(evo_step *step, size_t row) \
    {                                                     \
        const world *w = evo_step_state(step);            \
        w->races.deaths_##cause[w->race[row]]++;          \
        evoi_lifelets_bury(step, row);                    \
    }
CAUSES(MOURN)
#endif

#define ON_DEATH(cause) EVO_ON_DEATH(cause, mourn_##cause);
#define ORDER(unless, lesser, sign, words, greater)                              \
    EVO_REQUIRE((unless) || c->params.lesser sign c->params.greater,             \
                #lesser " is %.10g, but must be " words " " #greater " (%.10g)", \
                (double)c->params.lesser, (double)c->params.greater)

EVO_WORLD(lifelets, "Scripted and evolving races eat, call, give and fight in a round world")
{
    ORDER(false, spawn_radius, <=, "at most", world_radius);
    ORDER(false, spawn_spread, <=, "at most", world_radius);
    ORDER(false, patch_radius, <=, "at most", world_radius);
    ORDER(false, food_energy_jitter, <=, "at most", food_energy);
    ORDER(false, birth_energy, <=, "at most", birth_threshold);
    ORDER(false, food_life_jitter, <, "below", food_life);
    ORDER(false, message_life_jitter, <, "below", message_life);
    ORDER(c->params.max_age == 0, max_age_jitter, <, "below", max_age);
    ORDER(c->params.energy_max == 0, initial_energy, <=, "at most", energy_max);
    EVO_RULES_VERSION(3);
    EVO_DEFINE(evoi_lifelets_define);
    EVO_TRUST_HOST();
    EVO_DENSE(8, 0);
    // A size of 0 would draw weights afresh.
    EVO_BRAIN_WEIGHTS(30, 0.5,
                      c->params.heredity ? c->params.mutation_rate * (c->params.mutation_size > 0)
                                         : INFINITY,
                      c->params.mutation_size > 0 ? c->params.mutation_size : 1);

    EVO_SURVEY(evoi_lifelets_survey, sense, act);
    EVO_HOST(evoi_lifelets_deliver);
    EVO_EACH(digest);
    EVO_HOST(evoi_lifelets_renew);

    EVO_BEGIN(evoi_lifelets_settle);
    EVO_CONCEIVE(bear);
    CAUSES(ON_DEATH)
    EVO_HEADLINES("population", "evolvers", "energy_mean", "generation_mean", "food");
    EVO_PRESET(
        classic,
        "races=grazer,raider,crier,thorn food_initial=100 food_rate=0 patch_pieces=1 "
        "patch_radius=0 max_age=0 max_age_jitter=0 energy_max=0 newcomer_interval=0",
        "The settings of The Life Simulation Challenge: no births or new food, so life ends");
    EVO_PRESET(oases,
               "founders=50 food_rate=6 food_max=5000 patch_pieces=400 patch_radius=120 "
               "food_life=200 food_life_jitter=60",
               "Rich patches that rot before their finder can eat them, so that calling may pay");
    EVO_PRESET(large,
               "world_radius=7000 spawn_radius=0 spawn_spread=4900 founders=490 "
               "evolver_founders=4900 food_initial=29400 food_rate=98 food_max=98000 "
               "births_per_interval=49 newcomer_interval=1",
               "49 times the usual area, at the usual densities: about 10,000 lifelets");
    EVO_PRESET(no_mutation, "mutation_rate=0", "Nothing mutates, as in a contest");
}
