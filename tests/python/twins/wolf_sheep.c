// examples/python/wolf_sheep.py, as one would write it in C. The two must reach the same hash.
#define GRID 150, 150, EVO_WRAPPED
#define DIAGONALS
#define PARAMS(PARAM, FIXED) FIXED(int, flock, 3600, 0, 1e9, "") FIXED(int, pack, 900, 0, 1e9, "")
#define KINDS(KIND) \
    KIND(sheep, c->params.flock, 0, 0xf0e6c8) KIND(wolf, c->params.pack, 0, 0xff5a3c)
#define FIELDS(FIELD) FIELD(double, energy, 0, -1e9, 1e9, "")
#define GENES(GENE) GENE(double, fecundity, 0, 1, 1, 0.005, "")
#define LAYERS(LAYER) LAYER(uint8_t, grass, 0, 30, 0x2c6e3f, "")
#define CAUSES(CAUSE) CAUSE(eaten) CAUSE(starved)
#include <evosim/rules.h>

static void sow(evo_ctx *c, cell *here)
{
    here->grass = (uint8_t)evo_between(c, 1, 60);
}

static void endow(evo_ctx *c, agent *me)
{
    me->energy = (me->kind == sheep ? 8 : 40) * ((double)(evo_bits(c) >> 11) * 0x1p-53);
    me->fecundity = me->kind == sheep ? 0.04 : 0.05;
}

static void roam(evo_ctx *c, agent *me)
{
    evo_turn(c, evo_between(c, 0, 7));
    evo_forward(c, 1);
    me->energy -= 1;
}

static void reach(evo_ctx *c, agent *me)
{
    if (me->kind == sheep) {
        if (evo_layer(c, grass, evo_here(c)) == 30)
            evo_claim_cell(c, evo_here(c));
        return;
    }
    agent prey = evo_nobody();
    uint64_t best = 0;
    EVO_IN_CELL (c, other, evo_here(c)) {
        if (other.kind == sheep && evo_shared_bits(c, &other) >= best) {
            best = evo_shared_bits(c, &other);
            prey = other;
        }
    }
    evo_claim_agent(c, &prey);
}

static void live(evo_ctx *c, agent *me)
{
    bool grazed = evo_won_cell(c) != EVO_OUTSIDE;
    me->energy += evo_won(c).id ? 20 : grazed ? 4 : 0;
    if (grazed)
        evo_put(c, grass, evo_here(c), 0);
    if (evo_taken(c).id) {
        evo_die(c, eaten);
    } else if (me->energy < 0) {
        evo_die(c, starved);
    } else if (evo_chance(c, me->fecundity)) {
        me->energy /= 2;
        evo_breed(c, 1);
    }
}

static void wean(evo_ctx *c, agent *child, agent *parent)
{
    child->energy = parent->energy;
}

static void grow(evo_ctx *c, cell *here)
{
    here->grass++;
}

EVO_WORLD(wolf_sheep, "Wolves, sheep and grass")
{
    EVO_LAY(sow);
    EVO_FOUND(endow);
    EVO_EACH(roam);
    EVO_EACH(reach);
    EVO_EACH(live);
    EVO_BIRTHS(wean);
    EVO_EACH_CELL(grow);
}
