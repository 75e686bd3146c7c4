// Fish swim in schools, see a shark in four sectors, and evolve brains that flee it.
// The shark swims to the inputs x and y, or hunts by itself while x is negative.
// Watch the schools learn to part around the shark, as its catch slows.
#define PLANE 96, 64, EVO_WRAPPED
#define PARAMS(PARAM, FIXED)                                      \
    FIXED(int, founders, 200, 0, 1e8, "Fish that the tank holds") \
    FIXED(int, sharks, 1, 0, 1e6, "Sharks")                       \
    PARAM(float, sight, 16, 0, 32, "How far a fish sees a shark") \
    PARAM(float, schooling, 0.15, 0, 1, "How sharply it steers with its neighbours")
#define INPUTS(INPUT)                                                        \
    INPUT(float, x, -1, -1, 32768, "Where the shark is sent, from the left") \
    INPUT(float, y, -1, -1, 32768, "Likewise, from the top")
#define KINDS(KIND)                             \
    KIND(fish, c->params.founders, 0, 0x7fd4ff) \
    KIND(shark, c->params.sharks, 0, 0xff5a3c)
#define FIELDS(FIELD) FIELD(int, company, 0, 0, 1e9, "Fish that are close by")
#define SENSES(SENSE, ARRAY) ARRAY(danger, 4)
#define ACTIONS(ACTION) ACTION(turn) ACTION(dart)
#define CAUSES(CAUSE) CAUSE(eaten)
#include <evosim/rules.h>

static void grow(evo_ctx *c, agent *me)
{
    me->radius = me->kind == shark ? 2 : 0.5f;
}

static void look(evo_ctx *c, const agent *me, senses *in)
{
    evo_sectors(c, shark, c->params.sight, in->danger);
}

static void hunt(evo_ctx *c, agent *me)
{
    agent goal = c->inputs.x < 0 ? evo_nearest(c, fish, 20) : evo_spot(c, c->inputs.x, c->inputs.y);
    evo_steer(c, goal.ahead, goal.left, 0.1f);
    evo_forward(c, 0.6f);
}

static void swim(evo_ctx *c, agent *me, const actions *out)
{
    if (me->kind == shark) {
        hunt(c, me);
        return;
    }
    evo_crowd school = evo_crowd_around(c, fish, 3);
    me->company = school.count;
    float ahead = school.heading_ahead + 0.2f * school.ahead;
    float left = school.heading_left + 0.2f * school.left;
    evo_steer(c, ahead, left, c->params.schooling);
    evo_turn(c, 0.4f * out->turn);
    evo_forward(c, 0.55f + 0.35f * out->dart);
}

static void jostle(evo_ctx *c, const agent *one, const agent *other)
{
    if (one->kind == other->kind) {
        evo_add(c, other, x, 0.3f * other->dx);
        evo_add(c, other, y, 0.3f * other->dy);
        evo_add(c, one, x, -0.3f * other->dx);
        evo_add(c, one, y, -0.3f * other->dy);
    }
}

static void live(evo_ctx *c, agent *me)
{
    if (me->kind == shark)
        return;
    if (evo_count(c, shark, 3) > 0)
        evo_die(c, eaten);
    else if (evo_chance(c, 0.02))
        evo_breed(c, 1);
}

static void hatch(evo_ctx *c, agent *child, agent *parent)
{
    evo_turn(c, evo_normal(c));
}

EVO_WORLD(tank, "Schools of fish evolve to flee a shark")
{
    EVO_BRAIN_WEIGHTS(8, 1, 0.1, 1);
    EVO_MINDLESS(shark);
    EVO_CAP(c->params.founders + c->params.sharks);
    EVO_FOUND(grow);
    EVO_THINK(look, swim);
    EVO_PAIRS(jostle);
    EVO_EACH(live);
    EVO_BIRTHS(hatch);
}
