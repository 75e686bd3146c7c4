// Snails inherit their pace, which evolves to where more speed would cost more than it finds.
#define PLANE 64, 48, EVO_WRAPPED
#define PARAMS(PARAM, FIXED) PARAM(float, growth, 0.01, 0, 1, "Algae that a cell gains in a step")
#define KINDS(KIND) KIND(snail, 100, 0, 0xf0c878)
#define FIELDS(FIELD) FIELD(float, energy, 5, 0, 100, "It starves at 0")
#define GENES(GENE) GENE(float, pace, 0, 2, 0.5, 0.05, "How far it crawls in a step")
#define LAYERS(LAYER) LAYER(float, algae, 1, 1, 0x2c6e3f, "Energy for snails")
#define CAUSES(CAUSE) CAUSE(starved)
#include <evosim/rules.h>

static void crawl(evo_ctx *c, agent *me)
{
    evo_turn(c, evo_uniform(c, -0.5f, 0.5f));
    evo_forward(c, me->pace);
    evo_ask(c, algae, evo_here(c), 1);
}

static void digest(evo_ctx *c, agent *me)
{
    me->energy += evo_granted(c, algae) - (0.1f + 0.2f * me->speed * me->speed);
    if (me->energy <= 0)
        evo_die(c, starved);
    else if (me->energy >= 10)
        evo_breed(c, 1);
}

static void hatch(evo_ctx *c, agent *child, agent *parent)
{
    child->energy = parent->energy /= 2;
}

EVO_WORLD(snails, "Snails evolve their pace")
{
    EVO_EACH(crawl);
    EVO_EACH(digest);
    EVO_BIRTHS(hatch);
    EVO_GROW(algae, c->params.growth);
}
