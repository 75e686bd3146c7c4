// How an animal of the savanna lives. savanna.h declares what it is made of.
#define EVO_ENTRY evoi_savanna
#include "savanna.h"

#include <evosim/rules.h>

static float soft(float x)
{
    return x / (1 + fabsf(x));
}

static float top_speed(const agent *me)
{
    return 0.2f + 0.8f * me->legs;
}

static float range(const agent *me)
{
    return 2 + 10 * me->sight;
}

static float room_in_gut(const evo_ctx *c, const agent *me)
{
    return evo_max(c->params.gut * me->mass - me->meal, 0);
}

static float remains(const evo_ctx *c, const agent *me)
{
    return c->params.body * me->mass + me->energy + me->meal;
}

static bool can_eat(const evo_ctx *c, const agent *eater, const agent *eaten)
{
    return eater->diet - eaten->diet > c->params.margin
           && eaten->length < c->params.gape * eater->length;
}

// In a changing climate, grass grows taller for half of each cycle, and shorter for the rest.
static float grass_height(const evo_ctx *c)
{
    float cycles = (float)(int64_t)c->time / c->params.climate_cycle;
    float nearest = (float)(int64_t)(cycles + 0.5f); // floorf() would be a call, and a slow one
    return c->params.low + c->params.climate * 2 * fabsf(cycles - nearest);
}

// A small body cannot reach tall plants, and a large one is slow to crop short ones.
static float fit(const evo_ctx *c, const agent *me, evo_cell place)
{
    float low = grass_height(c);
    float height = low + (c->params.tall - low) * evo_layer(c, woodland, place);
    float reach = evo_min(me->length, height), stoop = c->params.crop * (me->length - reach);
    return reach * reach * reach / (height * height * (height + stoop));
}

// ---- The brain

typedef struct urge {
    float turn, push;
} urge;

// The two halves share their weights, so a mirrored scene gives a mirrored move.
static urge think(const evo_ctx *c, const senses *sensed, float *neurons)
{
    const float *in = (const float *)sensed;
    float *left = neurons, *right = neurons + PAIRS, turn = 0, push = 0;
    for (int pair = 0; pair < PAIRS; pair++) {
        float sided = 0, plain = 0, echo = evo_weight(c, neurons, TO_ITSELF * PAIRS + pair);
        for (int i = 0; i < SIDED; i++)
            sided += in[i] * evo_weight(c, neurons, i * PAIRS + pair);
        for (int i = SIDED; i < SENSE_COUNT; i++)
            plain += in[i] * evo_weight(c, neurons, i * PAIRS + pair);
        left[pair] = soft(plain + sided + echo * left[pair]);
        right[pair] = soft(plain - sided + echo * right[pair]);
    }
    for (int i = 0; i < SIDED; i++)
        turn += in[i] * evo_weight(c, reflexes, i);
    for (int i = SIDED; i < SENSE_COUNT; i++)
        push += in[i] * evo_weight(c, reflexes, i);
    for (int pair = 0; pair < PAIRS; pair++) {
        turn += evo_weight(c, neurons, TO_TURN * PAIRS + pair) * (left[pair] - right[pair]);
        push += evo_weight(c, neurons, TO_PUSH * PAIRS + pair) * (left[pair] + right[pair]);
    }
    return (urge){soft(turn), 0.5f + 0.5f * soft(push)};
}

// The turn of a half-fed animal on thin grass, after three looks at one thing to its left.
static float bench(const evo_ctx *c, senses scene)
{
    float neurons[2 * PAIRS] = {0}, turn = 0;
    scene.plants_ahead = scene.plants_here = 0.3f;
    scene.energy = 0.5f;
    scene.bias = 1;
    for (int look = 0; look < 3; look++)
        turn = think(c, &scene, neurons).turn;
    return turn;
}

// ---- From genes to a body

static void grow_body(agent *me)
{
    me->length = 0.6f * (float)evo_pow(4, me->size);
    me->mass = me->length * me->length;
    me->metabolism = me->length * sqrtf(me->length);
    me->radius = 0.4f * me->length;
}

static void develop(evo_ctx *c, agent *me)
{
    grow_body(me);
    me->kind = me->diet < 1 / 3.0f ? grazer : me->diet > 2 / 3.0f ? hunter : omnivore;
    me->meat_gain = c->params.meat_yield * (float)evo_pow(me->diet, c->params.meat_pow);
    float view = (1 + 5 * me->view) / 6, wiring = 0;
    me->cone = (float)evo_cos(EVO_PI * view);
    for (int i = 0; i < SENSE_COUNT; i++)
        wiring += fabsf(evo_weight(c, reflexes, i));
    for (int i = 0; i < PAIR_WEIGHTS * PAIRS; i++)
        wiring += fabsf(evo_weight(c, neurons, i));
    me->rest_cost =
        me->metabolism * (c->params.upkeep + c->params.leg_cost * top_speed(me) * top_speed(me))
        + c->params.eye_cost * view * range(me) * range(me) / 36 + c->params.brain_cost * wiring;

    // These four only tell observers what has evolved.
    me->to_food = bench(c, (senses){.plants_left = 1});
    me->to_prey = bench(c, (senses){.prey_left = 1.06f, .prey_near = 1.5f, .prey_ahead = 1.06f});
    me->from_threat =
        -bench(c, (senses){.threat_left = 1.06f, .threat_near = 1.5f, .threat_ahead = 1.06f});
    me->with_herd =
        bench(c, (senses){.heading_left = 0.7f, .peers_near = 0.5f, .heading_ahead = 0.35f});
}

// ---- The senses

typedef struct scent {
    float plants, carrion;
} scent;

static scent sniff(const evo_ctx *c, const agent *me, float ahead, float left)
{
    evo_cell near = evo_cell_toward(c, 1.5f * ahead, 1.5f * left);
    evo_cell far = evo_cell_toward(c, c->params.nose * ahead, c->params.nose * left);
    return (scent){evo_layer(c, plants, near) * fit(c, me, near)
                       + evo_layer(c, plants, far) * fit(c, me, far),
                   evo_layer(c, carrion, near) + evo_layer(c, carrion, far)};
}

static float contrast(float left, float right)
{
    return 2 * (left - right) / (left + right + 0.1f);
}

static void smell_food(const evo_ctx *c, const agent *me, senses *in)
{
    const float slant = 0.70710678f;
    scent left = sniff(c, me, slant, slant), ahead = sniff(c, me, 1, 0);
    scent right = sniff(c, me, slant, -slant);
    evo_cell here = evo_here(c);
    in->plants_left = contrast(left.plants, right.plants);
    in->plants_ahead = soft(2 * ahead.plants);
    in->plants_here = soft(4 * evo_layer(c, plants, here) * fit(c, me, here));
    in->carrion_left = me->diet * contrast(left.carrion, right.carrion);
    in->carrion_ahead = me->diet * soft(2 * (ahead.carrion + evo_layer(c, carrion, here)));
}

static void notice(const agent *me, const agent *other, float *near, float *ahead, float *left)
{
    *near = other->id ? 2 - other->distance / range(me) : 0;
    *ahead = *near * other->ahead / (other->distance + 1e-6f);
    *left = *near * other->left / (other->distance + 1e-6f);
}

// Every other animal is prey, a threat or a peer. Returns the nearest prey in view.
static agent watch_others(evo_ctx *c, agent *me, senses *in)
{
    const float sight = range(me), dimming = 1 / (sight * sight),
                herd_radius = c->params.herd_radius;
    const float rival_radius = me->diet > c->params.margin ? c->params.rival_radius : 0;
    const float rival_diet = evo_max(c->params.margin, me->diet - c->params.margin);
    agent prey = evo_nobody(), threat = evo_nobody();
    evo_crowd_sum in_view = {0};
    me->crowd = me->rivals = 0;
    EVO_NEAR (c, other, evo_max(sight, evo_max(herd_radius, rival_radius))) {
        bool seen = (other.distance < sight) & (other.ahead >= me->cone * other.distance);
        if (rival_radius > 0)
            me->rivals += (other.distance < rival_radius) & (other.diet > rival_diet);
        if (can_eat(c, me, &other)) {
            if (seen)
                evo_keep_nearer(c, &prey, &other);
        } else if (can_eat(c, &other, me)) {
            if (seen)
                evo_keep_nearer(c, &threat, &other);
        } else {
            float weight = (float)seen * (1 - other.distance * other.distance * dimming);
            me->crowd += other.distance < herd_radius;
            evo_crowd_add(&in_view, &other, weight);
        }
    }
    notice(me, &prey, &in->prey_near, &in->prey_ahead, &in->prey_left);
    notice(me, &threat, &in->threat_near, &in->threat_ahead, &in->threat_left);
    evo_crowd peers = evo_crowd_total(c, in_view);
    in->peers_near = peers.weight / (1 + peers.weight);
    in->peers_ahead = in->peers_near * 4 * peers.ahead / sight;
    in->peers_left = in->peers_near * 4 * peers.left / sight;
    in->heading_ahead = in->peers_near * peers.heading_ahead;
    in->heading_left = in->peers_near * 2 * peers.heading_left;
    me->company = peers.weight;
    me->accord = peers.weight * peers.heading_ahead;
    return prey;
}

// ---- A step of life

// Companions confuse a hunter, which is why herds pay. Rivals hinder it, which keeps hunters few.
static void strike(evo_ctx *c, agent *me, const agent *prey)
{
    float match = me->length / (c->params.ratio * prey->length);
    float cover = c->params.cover * evo_layer(c, woodland, evo_cell_at(c, prey->x, prey->y));
    float hindrance =
        (1 + c->params.confusion * (float)prey->crowd) * (1 + c->params.rival * (float)me->rivals);
    if (evo_chance(c, c->params.strike * evo_min(match, 1 / match) * (1 - cover) / hindrance))
        evo_claim_agent(c, prey);
    me->wait = c->params.recover + 1; // this step, and then its rest
}

static void look(evo_ctx *c, agent *me, senses *in)
{
    smell_food(c, me, in);
    agent prey = watch_others(c, me, in);
    in->energy = evo_min(me->energy / (c->params.birth * me->mass), 1);
    in->gut = me->meal / (c->params.gut * me->mass);
    in->bias = 1;
    if (prey.id && me->wait == 0 && in->gut < 0.5f && prey.ahead > 0.5f * prey.distance
        && prey.distance < me->radius + prey.radius + c->params.lunge)
        strike(c, me, &prey);
}

// The victim leaves its whole body as carrion, and its killer takes from that what fits.
static void devour(evo_ctx *c, agent *me, const agent *victim)
{
    float bite = evo_min(remains(c, victim), room_in_gut(c, me));
    me->meal += bite;
    evo_deposit(c, carrion, evo_cell_at(c, victim->x, victim->y), -bite);
    evo_tell(c, kill, victim, bite);
}

static float toward(float left, float turn)
{
    return left > 0 ? turn : left < 0 ? -turn : 0;
}

static void move(evo_ctx *c, agent *me, const senses *in)
{
    urge wish = think(c, in, evo_memory(c));
    bool resting = me->wait > 0 && me->wait <= c->params.recover;
    me->wait -= me->wait > 0;
    float tangent = c->params.turn_rate * wish.turn / (2 * sqrtf(me->length)); // of half the turn
    evo_face(c, 1 - tangent * tangent, 2 * tangent);
    float pace = resting ? 0 : wish.push * top_speed(me);
    evo_forward(c, me->speed + c->params.accel * (pace - me->speed));
    me->chase = toward(in->prey_left, wish.turn);
    me->flee = -toward(in->threat_left, wish.turn);
}

static void gain(evo_ctx *c, agent *me, float food, float yield)
{
    me->energy += yield * food;
    evo_tally(c, intake, yield * food / me->metabolism);
    evo_tally(c, spent, food - yield * food);
}

static void digest_and_pay(evo_ctx *c, agent *me)
{
    float digested = evo_min(me->meal, c->params.digest * me->metabolism);
    me->meal -= digested;
    gain(c, me, digested, me->meat_gain);
    float effort = c->params.move_cost * me->speed * me->speed
                   + c->params.quarrel * me->diet * (float)me->rivals;
    float cost = me->rest_cost + me->metabolism * effort;
    me->energy -= cost;
    evo_tally(c, spent, cost);
}

static void bite(evo_ctx *c, const agent *me)
{
    evo_cell here = evo_here(c);
    float calm = evo_max(1 - c->params.haste * me->speed, 0), crop = evo_layer(c, plants, here);
    float mouthful = evo_min(c->params.graze * crop, c->params.mouthful) * me->metabolism
                     * fit(c, me, here) * calm;
    float scraps = c->params.scavenge * me->diet * calm * evo_layer(c, carrion, here);
    evo_ask(c, plants, here, evo_min(mouthful, crop));
    evo_ask(c, carrion, here, evo_min(scraps, room_in_gut(c, me)));
}

static void act(evo_ctx *c, agent *me, const senses *in)
{
    if (evo_taken(c).id) {
        evo_die(c, killed);
        evo_deposit(c, carrion, evo_here(c), remains(c, me));
        return;
    }
    agent victim = evo_won(c);
    if (victim.id)
        devour(c, me, &victim);
    move(c, me, in);
    digest_and_pay(c, me);
    bite(c, me);
}

static void feed(evo_ctx *c, agent *me)
{
    gain(c, me, evo_granted(c, plants), 1 - me->diet);
    me->meal += evo_granted(c, carrion);
    bool old = (float)(evo_age(me) + 1) >= c->params.lifespan * me->length;
    if (me->energy <= 0 || old) {
        if (me->energy <= 0)
            evo_die(c, starved);
        evo_die(c, old_age);
        evo_deposit(c, carrion, evo_here(c), remains(c, me));
    } else if (me->energy >= c->params.birth * me->mass) {
        evo_breed(c, 1);
    }
}

// A parent that cannot pay for the body that its child has drawn tries again in the next step.
static void bear(evo_ctx *c, agent *child, agent *parent)
{
    grow_body(child);
    child->diet = evo_min(child->diet, c->params.max_diet);
    child->energy = c->params.dowry * child->mass;
    child->crowd = parent->crowd;
    evo_forward(c, -0.8f * parent->length);
    child->speed = 0;
    if (parent->energy > remains(c, child))
        parent->energy -= remains(c, child);
    else
        evo_decline(c);
}

static void grow(evo_ctx *c, cell *here)
{
    float crop = here->plants;
    here->plants += c->params.growth * here->fertility * (crop + c->params.sprout) * (1 - crop);
    here->carrion *= (float)(here->carrion > 1e-6f) * (1 - c->params.rot);
}

// ---- The start

// Animals that bring their genes are set down where plants grow, if such a place is soon found.
static void found(evo_ctx *c, agent *me)
{
    if (!evo_genes_given(c)) {
        me->size = me->legs = 0.35f;
        me->diet = (float)me->kind / hunter;
        me->sight = 0.4f;
        me->view = 0.5f;
    }
    for (int tries = evo_genes_given(c) ? 32 : 0;
         tries > 0 && evo_layer(c, fertility, evo_here(c)) < 0.5f; tries--)
        evo_go(c, evo_between(c, 0, c->params.width * c->params.height - 1));
    grow_body(me);
    me->energy = c->params.dowry * me->mass;
}

#if EVO_ON_HOST
static void shape_land(evo_step *step)
{
    const world *w = evo_step_state(step);
    const float *soil = evo_step_patches(step, 0, w->params.patch);
    const float *trees = evo_step_patches(step, 1, w->params.biome);
    for (size_t i = 0; soil && trees && i < w->cells.width * w->cells.height; i++) {
        w->fertility[i] = evo_clamp((soil[i] - w->params.barren) / 0.2f, 0, 1);
        w->woodland[i] =
            evo_clamp((trees[i] - (1 - w->params.woods)) / w->params.edge + 0.5f, 0, 1);
        w->plants[i] = w->fertility[i] > 0 ? 0.5f : 0;
    }
}
#endif

EVO_WORLD(savanna, "Hunters, flight and herds evolve from identical grazers with random brains")
{
    EVO_BEGIN(shape_land);
    EVO_FOUND(found);
    EVO_DEVELOP(develop);
    EVO_CAP(c->params.max_animals);

    EVO_SENSE(look, act);
    EVO_EACH(feed);
    EVO_BIRTHS(bear);
    EVO_EACH_CELL(grow);

    EVO_PRESET(calm, "rival=0.25 quarrel=0.0015 strike=1.6 lunge=0.2",
               "Steadier numbers and herds, for a run that is left alone");
    EVO_PRESET(large, "width=896 height=512 founders=28800 max_animals=256000",
               "Sixteen times the land, with about 30,000 animals");
    EVO_PRESET(changing, "climate=0.6",
               "Grass rises and falls over the ages, and bodies follow it");
    EVO_HEADLINES("grazer_count", "hunter_count", "bench_food", "bench_threat", "alignment");
    EVO_PACE(240);
    EVO_DEFINE(evoi_savanna_show);
}
