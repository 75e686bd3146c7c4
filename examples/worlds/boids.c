// Reynolds's boids. Each bird keeps clear of its nearest neighbour, and steers with and towards
// the rest. Watch flocks form and merge, as agreement_mean climbs from 0 to nearly 1.
#define PLANE 128, 96, EVO_WRAPPED
#define PARAMS(PARAM, FIXED)                                                  \
    FIXED(int, founders, 600, 0, 1e8, "Birds")                                \
    PARAM(float, sight, 5, 0, 32, "How far a bird sees")                      \
    PARAM(float, room, 1.5, 0, 32, "The distance that it keeps from others")  \
    PARAM(float, alignment, 1, 0, 10, "Its urge to fly as its neighbours do") \
    PARAM(float, cohesion, 0.1, 0, 10, "Its urge to fly to their centre")     \
    PARAM(float, noise, 0.05, 0, 3, "Its error in steering, in radians")
#define KINDS(KIND) KIND(bird, c->params.founders, 0, 0x8fd0ff)
#define FIELDS(FIELD) FIELD(float, agreement, 0, -1, 1, "1 if its neighbours all fly its way")
#include <evosim/rules.h>

static void fly(evo_ctx *c, agent *me)
{
    evo_crowd flock = evo_crowd_around(c, bird, c->params.sight);
    agent too_near = evo_nearest(c, bird, c->params.room);
    me->agreement = flock.heading_ahead;

    float align = c->params.alignment, cohere = c->params.cohesion;
    if (too_near.id)
        evo_steer(c, -too_near.ahead, -too_near.left, 0.05f);
    else
        evo_steer(c, align * flock.heading_ahead + cohere * flock.ahead,
                  align * flock.heading_left + cohere * flock.left, 0.2f);
    evo_turn(c, c->params.noise * evo_normal(c));
    evo_forward(c, 0.5f);
}

EVO_WORLD(boids, "Birds flock, with no leader")
{
    EVO_EACH(fly);
}
