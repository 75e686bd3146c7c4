// Snails wander over the glass of an aquarium.
#define PLANE 64, 48, EVO_WRAPPED
#define KINDS(KIND) KIND(snail, 100, 0, 0xf0c878)
#include <evosim/rules.h>

static void crawl(evo_ctx *c, agent *me)
{
    evo_turn(c, evo_uniform(c, -0.5f, 0.5f));
    evo_forward(c, 0.2f);
}

EVO_WORLD(snails, "Snails wander")
{
    EVO_EACH(crawl);
}
