// A world that can be told to depend on the order of neighbours, for `evosim check` to find.
#define PLANE 16, 16, EVO_WRAPPED
#define PARAMS(PARAM, FIXED) PARAM(bool, careless, 0, 0, 1, "Whether order matters")
#define INPUTS(INPUT) INPUT(float, weight, 1, 0, 10, "What each neighbour counts for")
#define KINDS(KIND) KIND(mote, 200, 0, 0xffffff)
#define FIELDS(FIELD) FIELD(float, seen, 0, 0, 1e9, "What it made of its neighbours")
#include <evosim/rules.h>

static void look(evo_ctx *c, agent *me)
{
    me->seen = 0;
    EVO_NEAR (c, other, 3)
        me->seen += c->params.careless ? other.x * other.y : c->inputs.weight;
}

EVO_WORLD(order, "Motes add up their neighbours")
{
    EVO_EACH(look);
}
