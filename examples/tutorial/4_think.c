// Snails steer by brains, which evolve to turn towards the algae that their feelers find.
#define PLANE 64, 48, EVO_WRAPPED
#define PARAMS(PARAM, FIXED) PARAM(float, growth, 0.01, 0, 1, "Algae that a cell gains in a step")
#define KINDS(KIND) KIND(snail, 100, 0, 0xf0c878)
#define FIELDS(FIELD)                                  \
    FIELD(float, energy, 5, 0, 100, "It starves at 0") \
    FIELD(bool, wise, 0, 0, 1, "Whether its last turn was to the greener side")
#define GENES(GENE) GENE(float, pace, 0, 2, 0.5, 0.05, "How far it crawls in a step")
#define LAYERS(LAYER) LAYER(float, algae, 1, 1, 0x2c6e3f, "Energy for snails")
#define CAUSES(CAUSE) CAUSE(starved)
#define SENSES(SENSE, ARRAY) ARRAY(feelers, 3)
#define ACTIONS(ACTION) ACTION(turn)
#include <evosim/rules.h>

static void feel(evo_ctx *c, const agent *me, senses *in)
{
    evo_rays(c, algae, 2, 2, in->feelers);
}

static void crawl(evo_ctx *c, agent *me, const actions *out)
{
    float left = evo_layer(c, algae, evo_cell_toward(c, 1, 1.5f));
    float right = evo_layer(c, algae, evo_cell_toward(c, 1, -1.5f));
    me->wise = (out->turn > 0) == (left > right);
    evo_turn(c, out->turn);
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

EVO_WORLD(snails, "Snails evolve to find food")
{
    EVO_BRAIN_WEIGHTS(8, 0.5, 0.2, 0.5);
    EVO_THINK(feel, crawl);
    EVO_EACH(digest);
    EVO_BIRTHS(hatch);
    EVO_GROW(algae, c->params.growth);
}
