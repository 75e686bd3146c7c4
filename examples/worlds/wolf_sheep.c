// Wolves eat sheep, and sheep eat grass. A vigilant sheep escapes more often, but takes smaller
// bites. Watch sheep_vigilance_mean: it stays up while there are wolves, and sinks with wolves=0.
#define GRID 96, 72, EVO_WRAPPED
#define PARAMS(PARAM, FIXED)                                               \
    FIXED(int, flock, 1000, 0, 1e8, "Sheep at the start")                  \
    FIXED(int, wolves, 60, 0, 1e8, "Wolves at the start")                  \
    PARAM(float, growth, 0.2, 0, 8, "Grass that a cell gains in a step")   \
    PARAM(float, meal, 15, 0, 100, "Energy that a wolf gets from a sheep") \
    PARAM(float, breed_at, 60, 1, 200, "Energy at which an animal breeds")
#define KINDS(KIND)                             \
    KIND(sheep, c->params.flock, 200, 0xf4f0e6) \
    KIND(wolf, c->params.wolves, 200, 0xff5a3c)
#define FIELDS(FIELD) FIELD(float, energy, 30, 0, 200, "It starves at 0")
#define GENES(GENE) \
    GENE(float, vigilance, 0, 1, 0.5, 0.05, "A sheep's chance to see a wolf in time")
#define LAYERS(LAYER) LAYER(float, grass, 4, 8, 0x2c6e3f, "Energy for sheep")
#define CAUSES(CAUSE) CAUSE(starved) CAUSE(eaten)
#include <evosim/rules.h>

static void roam(evo_ctx *c, agent *me)
{
    evo_turn(c, evo_between(c, -1, 1));
    evo_forward(c, 1);
    me->energy -= 1;
}

static void feed(evo_ctx *c, agent *me)
{
    if (me->kind == sheep) {
        evo_ask(c, grass, evo_here(c), 6 * (1 - me->vigilance));
    } else {
        agent prey = evo_nearest(c, sheep, 1);
        if (!evo_chance(c, prey.vigilance))
            evo_claim_agent(c, &prey);
    }
}

static void digest(evo_ctx *c, agent *me)
{
    me->energy += evo_won(c).id ? c->params.meal : evo_granted(c, grass);
    if (evo_taken(c).id)
        evo_die(c, eaten);
    else if (me->energy <= 0)
        evo_die(c, starved);
    else if (me->energy >= c->params.breed_at)
        evo_breed(c, 1);
}

static void wean(evo_ctx *c, agent *child, agent *parent)
{
    child->energy = parent->energy /= 2;
}

EVO_WORLD(wolf_sheep, "Sheep trade grazing against keeping watch for wolves")
{
    EVO_EACH(roam);
    EVO_EACH(feed);
    EVO_EACH(digest);
    EVO_BIRTHS(wean);
    EVO_GROW(grass, c->params.growth);
    EVO_HEADLINES("sheep_count", "wolf_count", "sheep_vigilance_mean");
}
