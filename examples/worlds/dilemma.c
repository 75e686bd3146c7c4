// Nowak and May's spatial prisoner's dilemma. Each player meets its eight neighbours and itself,
// and then copies whichever of them did best. Watch clusters of cooperators grow and shatter
// without end: for any b between 1.8 and 2, they hold about 0.318 of the grid.
#define GRID 100, 100, EVO_WRAPPED
#define PARAMS(PARAM, FIXED)                                                            \
    FIXED(float, defectors, 0.1, 0, 1, "The share of players that defect at the start") \
    PARAM(float, b, 1.85, 0, 10, "What a defector gets from a cooperator, who gives others 1")
#define KINDS(KIND)                                                   \
    KIND(cooperator, c->params.width * c->params.height, 0, 0x4f9dff) \
    KIND(defector, 0, 0, 0xff5a3c)
#define FIELDS(FIELD) FIELD(float, payoff, 0, 0, 1e6, "From the latest round")
#include <evosim/rules.h>

static void take_a_seat(evo_ctx *c, agent *me)
{
    evo_go(c, (evo_cell)me->id - 1); // ids count from 1, and cells from 0
    if (evo_chance(c, c->params.defectors))
        me->kind = defector;
}

static void play(evo_ctx *c, agent *me)
{
    float cooperators = (float)evo_count(c, cooperator, 1.5f);
    me->payoff = me->kind == cooperator ? cooperators + 1 : cooperators * c->params.b;
}

// A tie between the two strategies changes nobody's mind.
static void imitate(evo_ctx *c, agent *me)
{
    float best_alike = me->payoff, best_unlike = 0;
    EVO_NEAR (c, other, 1.5f) {
        if (other.kind == me->kind)
            best_alike = evo_max(best_alike, other.payoff);
        else
            best_unlike = evo_max(best_unlike, other.payoff);
    }
    if (best_unlike > best_alike)
        me->kind = me->kind == cooperator ? defector : cooperator;
}

EVO_WORLD(dilemma, "Cooperators survive among defectors by keeping together")
{
    EVO_FOUND(take_a_seat);
    EVO_EACH(play);
    EVO_EACH(imitate);
}
