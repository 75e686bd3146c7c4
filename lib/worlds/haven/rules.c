#define EVO_ENTRY evoi_haven
#include "haven.h"

#include <evosim/rules.h>

#define SENSE_COUNT ((int)(sizeof(senses) / sizeof(float)))
#define LAST_OWN_SENSE 20 // a variant may have more, for which `wired` has no bits
#define READS(name) (me->wired >> (int)((size_t) & ((senses *)0)->name / sizeof(float)) & 1)

// Of a patch of 5 by 8 cells, the 21 that are near. Each pulls with 10 over its distance.
// clang-format off
EVO_TABLE short around[] = {
    0,   0,   0,   1,   1,   1,   0,   0,
    0,   0,   1,   1,   1,   1,   1,   0,
    0,   0,   1,   1,   1,   1,   1,   0,
    0,   0,   1,   1,   1,   1,   1,   0,
    0,   0,   0,   1,   1,   1,   0,   0,
};
EVO_TABLE short pull_x[] = {
    0,   0,   0,  -2,   0,   2,   0,   0,
    0,   0,  -4,  -5,   0,   5,   4,   0,
    0,   0,  -5, -10,   0,  10,   5,   0,
    0,   0,  -4,  -5,   0,   5,   4,   0,
    0,   0,   0,  -2,   0,   2,   0,   0,
};
EVO_TABLE short pull_y[] = {
    0,   0,   0,  -4,  -5,  -4,   0,   0,
    0,   0,  -2,  -5, -10,  -5,  -2,   0,
    0,   0,   0,   0,   0,   0,   0,   0,
    0,   0,   2,   5,  10,   5,   2,   0,
    0,   0,   0,   4,   5,   4,   0,   0,
};
// clang-format on
EVO_TABLE float scales[] = {1 / 300.0f, 0.70710678f / 300}; // a diagonal is longer

// The means of the crowd and the scent, and how they lean ahead and to the right. A cell's scent is
// put above its agent, so that one sum serves both.
static void survey(evo_ctx *c, int heading, senses *in)
{
    short contents[5][8], scent[5][8];
    evo_patch(c, contents, contents);
    evo_patch(c, scent, scent);
    int sum = 0, x = 0, y = 0;
    for (int i = 0; i < 40; i++) {
        short trace = (short)(((short *)scent)[i] << 7 | (((short *)contents)[i] & AGENT));
        sum += trace * around[i];
        x += trace * pull_x[i];
        y += trace * pull_y[i];
    }
    // The crowd's part lies within 64 of 0.
    int ahead = 64 + x * step_x[heading] + y * step_y[heading];
    int aside = 64 + y * step_x[heading] - x * step_y[heading];
    float scale = scales[heading & 1];
    in->crowd = (float)(sum & 127) * (1.0f / 21);
    in->crowd_ahead = 0.5f + scale * (float)((ahead & 127) - 64);
    in->crowd_aside = 0.5f + scale * (float)((aside & 127) - 64);
    in->scent = (float)(sum >> 7) * (1.0f / 21 / 255);
    in->scent_ahead = 0.5f + scale * (1.0f / 255) * (float)(ahead >> 7);
    in->scent_aside = 0.5f + scale * (1.0f / 255) * (float)(aside >> 7);
}

// 1 for the same genes, and 0 where as many bits differ as between strangers.
static float kinship(evo_ctx *c, const agent *me, const agent *other)
{
    uint32_t unlike = 0;
    for (int i = 0; i < evo_link_count(c); i++) { // counts bits in pairs, then fours, then bytes
        uint32_t bits = evo_link_gene(c, me, i) ^ evo_link_gene(c, other, i);
        bits -= bits >> 1 & 0x55555555;
        bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
        unlike += ((bits + (bits >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
    }
    return evo_max(1 - (float)unlike / (float)(16 * c->params.links), 0);
}

static int open_before_wall(int64_t to_wall, int heading, int most)
{
    int open = (int)(to_wall >> 8 * (heading & 7) & 255);
    return evo_min(open, most);
}

static float wall_balance(int64_t to_wall, int heading)
{
    int lead = open_before_wall(to_wall, heading, 4) - open_before_wall(to_wall, heading + 4, 4);
    return 0.5f + (float)lead / 8;
}

static float agent_distance(evo_ctx *c, int range)
{
    for (int open = 0; open < range; open++) {
        evo_cell place = evo_cell_toward(c, open + 1, 0);
        if (place == EVO_OUTSIDE || evo_layer(c, contents, place) != EMPTY)
            return evo_layer(c, contents, place) == AGENT ? (float)open / (float)range : 1;
    }
    return 1;
}

// The powers of e^(16 / 18), and of e^(1 / 18).
EVO_TABLE float coarse[] = {1,         2.432425f, 5.916694f, 14.39192f,
                            35.00726f, 85.15256f, 207.1272f, 503.8216f};
EVO_TABLE float fine[] = {1,         1.057128f, 1.117519f, 1.18136f,  1.248849f, 1.320193f,
                          1.395612f, 1.475341f, 1.559623f, 1.648721f, 1.742909f, 1.842477f,
                          1.947734f, 2.059004f, 2.17663f,  2.300976f};

// A smooth wave, within 0.011 of a cosine's. Its period is 2.5 + e^(tempo / 18) steps, rounded
// down.
static float rhythm(int age, int tempo)
{
    float turns = (float)age / (float)(int)(2.5f + coarse[tempo / 16] * fine[tempo % 16]);
    float rise = 1 - fabsf(2 * (turns - (float)(int)turns) - 1);
    return rise * rise * (3 - 2 * rise);
}

// Every sense lies between 0 and 1. Two are costly, and stay 0 if no link reads them.
static void sense(evo_ctx *c, const agent *me, senses *in)
{
    int64_t to_wall = evo_layer(c, to_wall, evo_here(c));
    in->x = (float)me->x / (float)(c->params.width - 1);
    in->y = (float)me->y / (float)(c->params.height - 1);
    in->edge_x = 1 - fabsf(2 * in->x - 1);
    in->edge_y = 1 - fabsf(2 * in->y - 1);
    in->edge_nearest = evo_min(in->edge_x, in->edge_y);
    in->heading_x = (float)(step_x[me->heading] + 1) / 2;
    in->heading_y = (float)(step_y[me->heading] + 1) / 2;
    in->age = (float)(evo_age(me) + 1) / (float)c->params.lifespan;
    in->rhythm = rhythm(evo_age(me), me->tempo);
    in->noise = evo_uniform(c, 0, 1);
    survey(c, me->heading, in);

    int range = me->sight + 1;
    in->wall_distance = (float)open_before_wall(to_wall, me->heading, range) / (float)range;
    in->wall_ahead = wall_balance(to_wall, me->heading);
    in->wall_aside = wall_balance(to_wall, me->heading + 2);

    if (READS(agent_distance))
        in->agent_distance = agent_distance(c, range);
    evo_cell ahead = evo_cell_toward(c, 1, 0);
    if (READS(kin_ahead) & evo_layer(c, contents, ahead) & AGENT)
        EVO_IN_CELL (c, other, ahead)
            in->kin_ahead = kinship(c, me, &other);
}

static float squash(float urge)
{
    return urge / sqrtf(1 + urge * urge);
}

// A step of -1, 0 or 1, whose mean is `chance`.
static int stride(float chance, uint16_t luck)
{
    return (chance * 65536 > (float)luck) - (-chance * 65536 > (float)luck);
}

EVO_TABLE uint8_t headings[3][3] = {{5, 6, 7}, {4, STAY, 0}, {3, 2, 1}};

// Twelve of the actions are ways to move. One draw has bits enough for all that is left to chance.
static void act(evo_ctx *c, agent *me, const actions *out)
{
    uint64_t luck = evo_bits(c);
    float dx = (float)step_x[me->heading], dy = (float)step_y[me->heading];
    float ahead = out->go_ahead - out->go_back;
    float aside = out->go_aside + out->go_right - out->go_left;
    float east = out->go_x + out->go_east - out->go_west + ahead * dx - aside * dy;
    float south = out->go_y + out->go_south - out->go_north + ahead * dy + aside * dx;
    east += out->go_anywhere * (float)step_x[luck >> 61];
    south += out->go_anywhere * (float)step_y[luck >> 61];

    // Zeal scales the chance of every deed. It is a sixth unless the brain says otherwise.
    float calm = 1.5f - squash(out->set_zeal) / 2;
    float zeal = 1 / ((calm * calm) * (calm * calm)) - (calm - 1) / 16;
    float emit = zeal * (1 + squash(out->emit)) / 2;
    int x = stride(zeal * squash(east), (uint16_t)luck);
    int y = stride(zeal * squash(south), (uint16_t)(luck >> 16));
    me->move = headings[1 + y][1 + x];
    me->emits = (emit > 0.5f) & (emit * 65536 > (float)(uint16_t)(luck >> 32));
    me->tempo = (uint8_t)(63.5f + 63.5f * squash(out->set_tempo));
    me->sight = (uint8_t)(16 + 16 * squash(out->set_sight));

    evo_cell target = evo_cell_at(c, me->x + x, me->y + y);
    evo_claim_cell(c, evo_layer(c, contents, target) == EMPTY ? target : EVO_OUTSIDE);
    for (int way = 0; me->emits && way <= STAY; way += 2)
        evo_deposit(c, scent, evo_cell_at(c, me->x + step_x[way], me->y + step_y[way]),
                    way == STAY ? 3 : 1);
}

// Scent lands on nine cells, which is more than one phase may ask for. These are the corners.
static void move(evo_ctx *c, agent *me)
{
    for (int way = 1; me->emits && way < STAY; way += 2)
        evo_deposit(c, scent, evo_cell_at(c, me->x + step_x[way], me->y + step_y[way]), 1);
    if (evo_won_cell(c) == EVO_OUTSIDE)
        return;
    evo_put(c, contents, evo_here(c), evo_layer(c, ground, evo_here(c)) == BUILT ? WALL : EMPTY);
    evo_put(c, contents, evo_won_cell(c), AGENT);
    me->heading = me->move;
    evo_forward(c, 1);
}

static void fade(evo_ctx *c, cell *here)
{
    here->scent = (uint8_t)(here->scent - (here->scent > 0));
}

// One end of a link, from a byte of its gene: a hidden neuron, or else -1. See sparse.h.
static int neuron_of(evo_ctx *c, uint32_t byte)
{
    return byte & 128 ? (int)(byte & 127) * c->params.neurons / 128 : -1;
}

// A link works if it ends at an action, or at a neuron from which a working link starts.
static void develop(evo_ctx *c, agent *me)
{
    bool heard[128] = {false};
    me->brain_size = 0;
    for (int before = -1; before != me->brain_size;) {
        before = me->brain_size;
        me->brain_size = me->wired = 0;
        for (int i = 0; i < evo_link_count(c); i++) {
            uint32_t gene = evo_link_gene(c, me, i);
            int from = neuron_of(c, gene), to = neuron_of(c, gene >> 8);
            bool works = to < 0 || heard[to];
            me->brain_size += works;
            if (from < 0)
                me->wired |= 1 << evo_min((int)(gene & 127) * SENSE_COUNT / 128, LAST_OWN_SENSE);
            else
                heard[from] |= works;
        }
    }
    me->energy = (float)(1 - c->params.brain_cost * me->brain_size);
}

static double safety_of(evo_ctx *c, const agent *me)
{
    return safety(c->params, evo_layer(c, ground, evo_here(c)), me->x, me->y);
}

static double merit(evo_ctx *c, const agent *me)
{
    return safety_of(c, me) * me->energy;
}

static void retire(evo_ctx *c, agent *me)
{
    if (safety_of(c, me) > 0)
        evo_die(c, safe);
    else
        evo_die(c, stranded);
}

static void bear(evo_ctx *c, agent *child, agent *parent)
{
    evo_turn(c, evo_between(c, 0, 7));
}

static uint32_t colour_of(evo_ctx *c, const agent *me)
{
    return evo_link_gene(c, me, 0) >> 8 | 0x606060; // so that kin look alike
}

#define ROOM (c->params.width * c->params.height - evo_min(c->params.wall, c->params.height))
EVO_WORLD(haven, "Agents with evolved wiring breed if they end their lives in a safe zone")
{
    EVO_REQUIRE(c->params.founders <= ROOM, "founders (%d) do not fit in the %d open cells",
                c->params.founders, ROOM);
    EVO_RULES_VERSION(2);
    EVO_DEFINE(evoi_haven_define);
    EVO_SPARSE(c->params.neurons, c->params.links);
    EVO_LINEAR_OUTPUTS();
    EVO_BRAIN_WEIGHTS(4, 0, c->params.mutation_rate, 0);
    EVO_SEXUAL();
    EVO_SELECTION("roulette:0.5");
    EVO_DEVELOP(develop);
    EVO_MERIT(merit);
    EVO_RETIRE(retire);
    EVO_COLOUR(colour_of);

    EVO_THINK(sense, act);
    EVO_EACH(move);
    EVO_EACH_CELL(fade);
    if ((c->time + 1) % (uint64_t)c->params.lifespan == 0) {
        EVO_HOST(evoi_haven_take_census);
        EVO_GENERATION(bear, c->params.lifespan);
        EVO_HOST(evoi_haven_settle);
    }

    EVO_LABEL(ground, plain, 0, 0x10141a);
    EVO_LABEL(ground, safe, 0, 0x17402a);
    EVO_LABEL(ground, unsafe, 0, 0x24161a);
    EVO_LABEL(ground, wall, '#', 0x9098a0);
    EVO_DECORATE(evoi_haven_draw_zones, zone, 0, 0x17402a);
    EVO_BRUSH(safe, "with=safe");
    EVO_BRUSH(unsafe, "with=unsafe");
    EVO_BRUSH(wall, "with=wall");
    EVO_BRUSH(erase, "with=plain");
    EVO_HEADLINES("survival", "brain_size_mean", "scent_mean");
    EVO_PACE(100);
    EVO_PRESET(corners, "safe_corners=on", "The default: the four corners are safe");
    EVO_PRESET(side, "safe_corners=off safe_side=on", "The east side is safe");
    EVO_PRESET(centre, "safe_corners=off safe_centre=on", "The centre is safe");
    EVO_PRESET(behind_wall, "safe_corners=off safe_side=on wall=96",
               "The east side is safe, and a long wall stands in the way");
    EVO_PRESET(blank, "safe_corners=off", "Nothing is safe until you paint it");
    EVO_PRESET(costly_brains, "brain_cost=0.04",
               "Each working link costs a 25th of an agent's energy");
}
