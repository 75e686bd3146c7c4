// Penguins warm each other, and every tenth step the coldest of them all freezes. It shows a sum
// over neighbours that is the same in any order, and a phase of host code.
#define PLANE 32, 24, EVO_WALLED
#define KINDS(KIND) KIND(penguin, 200, 0, 0xdde6f0)
#define FIELDS(FIELD) FIELD(float, warmth, 0, 0, 1e6, "From its neighbours")
#define CAUSES(CAUSE) CAUSE(frozen)
#include <evosim/rules.h>

static void huddle(evo_ctx *c, agent *me)
{
    evo_sum heat = {0};
    EVO_NEAR (c, other, 3)
        evo_sum_add(&heat, 1 / (1 + other.distance));
    me->warmth = evo_total(heat);

    evo_turn(c, evo_normal(c));
    evo_forward(c, 1 / (1 + me->warmth));
}

#if EVO_ON_HOST
static void freeze(evo_step *step)
{
    const world *w = (const world *)evo_step_state(step);
    uint8_t *fates = (uint8_t *)evo_step_scratch(step, w->agents.count, 1);
    if (!fates || w->agents.count == 0)
        return;
    size_t coldest = 0;
    for (size_t row = 1; row < w->agents.count; row++)
        coldest = w->warmth[row] < w->warmth[coldest] ? row : coldest;
    fates[coldest] = EVO_CAUSE(frozen);
    evo_step_remove(step, 0, fates);
}
#endif

EVO_WORLD(huddle, "Penguins slow down where it is warm")
{
    EVO_EACH(huddle);
    if (c->time % 10 == 9)
        EVO_HOST(freeze);
}
