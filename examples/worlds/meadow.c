// Animals steer by evolved brains. Grazers share the grass, and those that turn to meat hunt them.
#define PLANE 128, 96, EVO_WRAPPED
#define PARAMS(PARAM, FIXED)                                              \
    FIXED(int, founders, 500, 0, 1e8, "Animals at the start")             \
    PARAM(float, sight, 6, 0, 32, "How far an animal sees")               \
    PARAM(float, growth, 0.02, 0, 4, "Grass that a cell gains in a step") \
    PARAM(float, upkeep, 0.2, 0, 10, "Energy that a step of life costs")  \
    PARAM(float, breed_at, 60, 1, 300, "Energy at which an animal divides")
#define KINDS(KIND) KIND(grazer, c->params.founders, 0, 0xf0e6c8) KIND(hunter, 0, 0, 0xff5a3c)
#define FIELDS(FIELD) FIELD(float, energy, 30, 0, 300, "It starves at 0")
#define GENES(GENE)                                          \
    GENE(float, diet, 0, 1, 0.5, 0.05, "Above 0.9 it hunts") \
    GENE(float, legs, 0, 1, 0.5, 0.05, "Its longest stride")
#define LAYERS(LAYER) LAYER(float, grass, 2, 4, 0x2c6e3f, "Energy for grazers")
#define SENSES(SENSE, ARRAY) ARRAY(grazers, 4) ARRAY(hunters, 4) ARRAY(grass, 3) SENSE(energy)
#define ACTIONS(ACTION) ACTION(turn) ACTION(push)
#define CAUSES(CAUSE) CAUSE(starved) CAUSE(eaten)
#include <evosim/rules.h>

static void grow_up(evo_ctx *c, agent *me)
{
    me->kind = me->diet > 0.9f ? hunter : grazer;
    evo_turn(c, evo_uniform(c, -3, 3));
}

static void sense(evo_ctx *c, const agent *me, senses *in)
{
    evo_sectors(c, grazer, c->params.sight, in->grazers);
    evo_sectors(c, hunter, c->params.sight, in->hunters);
    evo_rays(c, grass, 2, 1.5f, in->grass);
    in->energy = me->energy / c->params.breed_at;
}

static void act(evo_ctx *c, agent *me, const actions *out)
{
    evo_turn(c, out->turn);
    evo_forward(c, me->legs * (1 + out->push) / 2);
    me->energy -= c->params.upkeep + 0.25f * me->speed * me->speed;
    if (me->kind == grazer) {
        evo_ask(c, grass, evo_here(c), 1); // if there is too little, all get the same fraction
    } else {
        agent prey = evo_nearest(c, grazer, 1);
        evo_claim_agent(c, &prey); // rivals draw lots
    }
}

static void digest(evo_ctx *c, agent *me)
{
    me->energy += evo_granted(c, grass) + 0.25f * evo_won(c).energy;
    if (evo_taken(c).id)
        evo_die(c, eaten);
    else if (me->energy <= 0)
        evo_die(c, starved);
    else if (me->energy >= c->params.breed_at)
        evo_breed(c, 1);
}

static void divide(evo_ctx *c, agent *child, agent *parent)
{
    child->energy = parent->energy /= 2;
    grow_up(c, child);
}

EVO_WORLD(meadow, "Grazers share the grass, and hunters eat grazers")
{
    EVO_DENSE(4, 0);
    EVO_FOUND(grow_up);
    EVO_THINK(sense, act);
    EVO_EACH(digest);
    EVO_BIRTHS(divide);
    EVO_GROW(grass, c->params.growth);
}
