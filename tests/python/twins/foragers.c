// examples/python/foragers.py, as one would write it in C. The two must reach the same hash.
#define PLANE 100, 100, EVO_WRAPPED
#define KINDS(KIND) KIND(forager, 300, 0, 0xf0e6c8) KIND(food, 0, 0, 0x5fd068)
#define FIELDS(FIELD) FIELD(double, energy, 50, -1e9, 1e9, "") FIELD(double, aim, 0, -2, 2, "")
#define SENSES(SENSE, ARRAY) ARRAY(food, 3) ARRAY(rival, 3)
#define ACTIONS(ACTION) ACTION(turn) ACTION(go)
#define CAUSES(CAUSE) CAUSE(eaten) CAUSE(starved)
#include <evosim/rules.h>

static double per_distance(float length, agent other)
{
    return (double)length / (other.distance > 0 ? other.distance : 1);
}

static void notice(agent other, float *eye)
{
    eye[0] = (float)per_distance(other.ahead, other);
    eye[1] = (float)per_distance(other.left, other);
    eye[2] = other.id ? (float)(1 - other.distance / 8.0) : 0;
}

static void look(evo_ctx *c, const agent *me, senses *in)
{
    if (me->kind == forager) {
        notice(evo_nearest(c, food, 8), in->food);
        notice(evo_nearest(c, forager, 8), in->rival);
    }
}

static void seek(evo_ctx *c, agent *me, const actions *out)
{
    if (me->kind != forager)
        return;
    agent meal = evo_nearest(c, food, 8);
    me->aim = per_distance(meal.ahead, meal);
    if (meal.distance < 1)
        evo_claim_agent(c, &meal);
    evo_turn(c, out->turn);
    evo_forward(c, (float)((out->go + 1.0) / 2));
    me->energy -= 0.5 + 0.5 * me->speed;
}

static void digest(evo_ctx *c, agent *me)
{
    me->energy += evo_won(c).id ? 20 : 0;
    if (evo_taken(c).id) {
        evo_die(c, eaten);
    } else if (me->energy <= 0) {
        evo_die(c, starved);
    } else if (me->energy > 100) {
        me->energy /= 2;
        evo_breed(c, 1);
    }
}

static void divide(evo_ctx *c, agent *child, agent *parent)
{
    child->energy = parent->energy;
}

EVO_WORLD(foragers, "Foragers evolve to steer towards food")
{
    EVO_DENSE(6, 0);
    EVO_BRAIN_WEIGHTS(5, 1, 0.05, 0.5);
    EVO_MINDLESS(food);
    EVO_THINK(look, seek);
    EVO_EACH(digest);
    EVO_BIRTHS(divide);
    EVO_ARRIVE(food, 20);
}
