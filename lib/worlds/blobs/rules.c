#define EVO_ENTRY evoi_blobs
#include "blobs.h"

#include <evosim/rules.h>

// ---- The pond

// The stretch of x between two upright walls.
typedef struct span {
    double left, right;
} span;

// Centres stay a little way from a barrier, so that rounding never puts one in the next room.
static span room_around(const evo_ctx *c, double x)
{
    double width = c->params.width / (c->params.barriers + 1);
    int room = (int)evo_min(x / width, c->params.barriers);
    return (span){room == 0 ? 0 : room * width + 0.001,
                  room == c->params.barriers ? c->params.width : (room + 1) * width - 0.001};
}

static bool walled_off(const evo_ctx *c, const agent *me, const agent *other)
{
    return c->params.barriers > 0 && c->params.barrier_gap == 0
           && room_around(c, me->x).left != room_around(c, other->x).left;
}

static void shine(evo_ctx *c, cell *here)
{
    double across = ceil(c->params.width / c->params.patch_size);
    double down = ceil(c->params.height / c->params.patch_size);
    here->light = !here->rock * c->params.light * (c->params.width / across)
                  * (c->params.height / down)
                  * (1 + c->params.light_gradient * (1 - (2 * here->y + 1) / down));
}

// ---- What blobs make of each other

static float square(float value)
{
    return value * value;
}

// Its square, which is quicker to come by.
static float unlikeness_of(const evo_ctx *c, const agent *a, const agent *b)
{
    float sum =
        square(a->red - b->red) + square(a->green - b->green) + square(a->blue - b->blue)
        + c->params.size_weight * square((float)(a->radius - b->radius) * (1.0f / MAX_RADIUS))
        + c->params.culture_weight * square(a->culture - b->culture);
    return sum * (1 / (3 + c->params.size_weight + c->params.culture_weight));
}

static int link_between(const agent *a, const agent *b)
{
    const uint64_t mine[] = {a->id, a->line_1, a->line_2, a->line_3, a->line_4};
    const uint64_t theirs[] = {b->id, b->line_1, b->line_2, b->line_3, b->line_4};
    int link = UNRELATED, related = 0;
    for (int back = 0; back <= MOTHERS; link -= related, back++)
        for (int other = 0; other <= back; other++)
            related |= (mine[back] == theirs[other]) | (theirs[back] == mine[other]);
    return link;
}

static float attack_of(const evo_ctx *c, const agent *me)
{
    return me->attack * (1 + me->maturity) / 2
           * (1 + (float)me->carnivore * (c->params.carnivore_bite - 1));
}

static float defence_of(const agent *me)
{
    return me->defence * (1 + me->maturity) / 2;
}

static bool honours_beard(const evo_ctx *c, const agent *me, const agent *other)
{
    return (me->beard > me->false_beard) & (other->beard | c->params.beard_blind);
}

// Every reason is worked out, since a processor cannot guess which will hold.
static attitude attitude_of(const evo_ctx *c, const agent *me, const agent *other, meeting m)
{
    float attack = attack_of(c, me), link = (float)m.link - 0.5f; // depths are rounded
    int confident = attack > (1 - me->aggression) * (attack + defence_of(other));
    int hungry = (me->carnivore > other->carnivore) & (me->reserve <= 0) & confident;
    int fond = (int)honours_beard(c, me, other) | (m.unlikeness < square(me->affinity))
               | (link <= me->help_depth);
    int stranger = !fond & (link > me->kin_depth);
    int hostile = hungry | (stranger & confident & (m.unlikeness > square(me->tolerance)));
    int wary = stranger & (attack_of(c, other) >= c->params.harmless * defence_of(me));
    return (attitude)(hostile * HOSTILE | (!fond + wary));
}

// A newborn was not apart from anyone.
static bool were_apart(const agent *a, const agent *b)
{
    double dx = a->old_x - b->old_x, dy = a->old_y - b->old_y;
    double reach = (double)a->old_radius + b->old_radius;
    return (dx * dx + dy * dy >= reach * reach) & (a->age > 0) & (b->age > 0);
}

// Positive while the two draw nearer.
static double closing(const agent *me, const agent *other)
{
    return (me->vx - other->vx) * (other->x - me->x) + (me->vy - other->vy) * (other->y - me->y);
}

static meeting meet(const evo_ctx *c, const agent *me, const agent *other)
{
    meeting m = {.link = link_between(me, other),
                 .unlikeness = unlikeness_of(c, me, other),
                 .dealt = attack_of(c, me) / defence_of(other),
                 .taken = attack_of(c, other) / defence_of(me)};
    m.mine = attitude_of(c, me, other, m);
    m.theirs = attitude_of(c, other, me, m);
    attitude worse = walled_off(c, me, other) ? APART : evo_max(m.mine, m.theirs);
    m.fights = worse == HOSTILE;
    m.shies = (worse == WARY) & (closing(me, other) > 0);
    m.greets = were_apart(me, other) & (worse < WARY);
    return m;
}

// ---- What comes of meeting

// An elastic collision, with radius as mass.
static void rebound(evo_ctx *c, const agent *me, const agent *other)
{
    double dx = other->x - me->x, dy = other->y - me->y;
    double push = -2 * closing(me, other) * other->radius
                  / ((dx * dx + dy * dy) * (me->radius + other->radius));
    evo_add(c, me, push_x, push * dx);
    evo_add(c, me, push_y, push * dy);
    evo_add(c, me, pushes, 1);
}

static void suffer(evo_ctx *c, const agent *me, const agent *other, attitude felt, float blow,
                   bool began)
{
    evo_add(c, me, damage, blow);
    evo_add(c, me, attacked, felt == HOSTILE);
    evo_add(c, me, mark, FOUGHT);
    evo_add(c, me, mark_steps, MARK_STEPS);
    if (!began)
        evo_tell_of(c, other, attack, me, blow);
}

static bool is_ripe(const evo_ctx *c, const agent *me)
{
    return me->power >= threshold_of(&c->params, me->size);
}

static void touch(evo_ctx *c, const agent *a, const agent *b)
{
    if (((int)is_ripe(c, a) | is_ripe(c, b)) && !walled_off(c, a, b)) {
        evo_add(c, a, contacts, 1);
        evo_add(c, b, contacts, 1);
    }
    meeting m = meet(c, a, b);
    if (!(m.fights | m.shies | m.greets))
        return;
    if (m.greets) {
        evo_add(c, a, greeted, 1);
        evo_add(c, b, greeted, 1);
        return;
    }
    if (m.fights) {
        bool began = m.mine == HOSTILE && (m.theirs != HOSTILE || evo_chance(c, 0.5));
        suffer(c, a, b, m.mine, m.taken, began);
        suffer(c, b, a, m.theirs, m.dealt, !began);
    } else if (m.mine == WARY) {
        evo_tell_of(c, a, bounce, b, 0);
    } else {
        evo_tell_of(c, b, bounce, a, 0);
    }
    evo_tally(c, battles, m.fights);
    evo_tally(c, bounces, m.shies);
    bool clinging = (m.mine == HOSTILE && a->stalk) || (m.theirs == HOSTILE && b->stalk);
    if (!clinging && closing(a, b) > 0) {
        rebound(c, a, b);
        rebound(c, b, a);
    }
}

static bool is_slain(const evo_ctx *c, const agent *me)
{
    return me->damage > c->params.toughness * me->radius;
}

static float share_for(const evo_ctx *c, const agent *me, const agent *other, meeting m)
{
    float generosity = honours_beard(c, me, other) ? c->params.beard_gift : me->generosity;
    return m.greets && m.mine == FRIENDLY ? generosity * c->params.gift_share : 0;
}

static void give(evo_ctx *c, agent *me, const agent *other, double cost)
{
    me->power -= evo_tally(c, cost_gifts, cost);
    me->mark = GAVE;
    me->mark_steps = MARK_STEPS;
    evo_add(c, other, reserve, evo_tally(c, income_gifts, c->params.gift_gain * cost));
    evo_tally(c, gifts, 1);
    evo_tell(c, gift, other, cost);
}

static void fall_to(evo_ctx *c, const agent *me, const agent *killer, double flesh)
{
    double meal = killer->carnivore && !is_slain(c, killer) ? c->params.meal_efficiency * flesh : 0;
    evo_add(c, killer, reserve, evo_tally(c, income_meals, meal));
    evo_tell_of(c, killer, kill, me, meal);
}

static bool is_moved(const evo_ctx *c, const agent *me)
{
    return me->greeted | is_slain(c, me);
}

// What depends on all of a blob's meetings together. Its gifts shrink to fit in half of its power,
// its killers share it by their blows, and its culture nears the mean of those that it greets.
static void reckon(evo_ctx *c, agent *me)
{
    evo_sum giving = {0}, blows = {0}, customs = {0};
    int teachers = 0;
    EVO_TOUCHING (c, other) {
        meeting m = meet(c, me, &other);
        evo_sum_add(&giving, share_for(c, me, &other, m));
        evo_sum_add(&blows, m.fights ? m.taken : 0);
        evo_sum_add(&customs, m.greets ? other.culture - me->culture : 0);
        teachers += m.greets;
    }
    double purse = me->power / evo_max(1, 2 * evo_total(giving));
    double flesh = evo_min(me->power, c->params.meal_per_radius * me->radius);
    if (evo_total(giving) > 0 || is_slain(c, me)) {
        EVO_TOUCHING (c, other) {
            meeting m = meet(c, me, &other);
            if (purse * share_for(c, me, &other, m) > 0)
                give(c, me, &other, purse * share_for(c, me, &other, m));
            if (m.fights && m.taken > 0 && is_slain(c, me))
                fall_to(c, me, &other, flesh * m.taken / evo_max(evo_total(blows), m.taken));
        }
    }
    me->culture += c->params.culture_rate * evo_total(customs) / (float)evo_max(teachers, 1);
}

// ---- A blob's own life

static float wanted_speed(const evo_ctx *c, const agent *me)
{
    return me->speed * ((me->larva & (me->maturity < 1)) ? c->params.larva_speed : 1);
}

static void feed(evo_ctx *c, agent *me, double threshold)
{
    me->power += evo_tally(c, income_light, evo_granted(c, light));
    me->power -= evo_tally(
        c, cost_upkeep, me->upkeep + c->params.move_cost * (float)me->radius * wanted_speed(c, me));
    if (me->power > threshold)
        me->power -= evo_tally(c, loss_overflow, me->power - threshold);
    if (me->reserve > threshold)
        me->reserve -= evo_tally(c, loss_overflow, me->reserve - threshold);
    double digestible = evo_min(me->reserve, c->params.digest_rate);
    me->reserve -= evo_clamp(threshold - me->power, 0, digestible);
    me->power = evo_clamp(threshold, me->power, me->power + digestible);
    if (me->power < 0) // the last upkeep goes unpaid
        evo_tally(c, cost_upkeep, me->power);
}

static bool has_room(const evo_ctx *c, const agent *me)
{
    return is_ripe(c, me) & (me->contacts <= c->params.spawn_max_overlaps);
}

// A sexual mother takes the nearest sexual adult that is alike enough, or else clones. One that she
// prefers seems nearer. She looks no further once she has a few hundred in sight.
static void court(evo_ctx *c, const agent *me)
{
    agent mate = evo_nobody();
    float range = evo_min(c->params.mate_range, 100);
    while (me->sexual && range < c->params.mate_range && evo_count(c, blob, range) < 256)
        range = evo_min(2 * range, c->params.mate_range);
    EVO_NEAR (c, other, me->sexual ? range : -1) {
        other.distance -= c->params.choosiness * me->preference * other.red * c->params.mate_range;
        if (other.sexual && other.maturity >= 1 && !walled_off(c, me, &other)
            && unlikeness_of(c, me, &other) <= square(c->params.mate_distance))
            evo_keep_nearer(c, &mate, &other);
    }
    evo_breed_with(c, &mate, 1);
}

static void set_out(agent *me, float heading, float speed)
{
    me->vx = speed * (float)evo_cos(heading);
    me->vy = speed * (float)evo_sin(heading);
}

static void steer(evo_ctx *c, agent *me)
{
    if (me->pushes > 0) {
        me->vx += me->push_x / me->pushes;
        me->vy += me->push_y / me->pushes;
    }
    float speed = sqrtf(square(me->vx) + square(me->vy));
    float next = evo_min(speed + c->params.speed_relax * (wanted_speed(c, me) - speed), MAX_SPEED);
    if (speed > 0) {
        me->vx *= next / speed;
        me->vy *= next / speed;
    } else if (next > 0) {
        set_out(me, evo_any_angle(c), next);
    }
    if (me->wander) {
        float sine = (float)evo_sin(c->params.wander_turn * evo_uniform(c, -1, 1)), vx = me->vx;
        float cosine = sqrtf(1 - sine * sine); // the turn is less than a right angle
        me->vx = vx * cosine - me->vy * sine;
        me->vy = vx * sine + me->vy * cosine;
    }
}

// Serves for either axis. `across` is the speed towards `walls.right`.
static void turn_at(evo_ctx *c, span walls, double place, float *across, float *along)
{
    if (evo_min(place - walls.left, walls.right - place) >= c->me->radius || *across == 0
        || (*across < 0 ? place - walls.left : walls.right - place) >= c->me->radius)
        return;
    *across = (*across < 0 ? c->params.wall_push : -c->params.wall_push) - *across;
    *along += c->params.wall_jiggle * evo_uniform(c, -1, 1);
}

static bool is_rock(const evo_ctx *c, double x, double y)
{
    return evo_layer(c, rock, evo_cell_at(c, x, y));
}

// One that stands on rock, as when that is painted over it, is free to leave.
static void advance(evo_ctx *c, agent *me, float pace)
{
    double height = c->params.height, gap = c->params.barrier_gap;
    me->old_x = me->x;
    me->old_y = me->y;
    evo_move(c, pace * me->vx, pace * me->vy);
    bool open = c->params.barriers == 0 || (gap > 0 && fabs(2 * me->y - height) <= gap * height);
    span sides = open ? (span){0, c->params.width} : room_around(c, me->old_x);
    turn_at(c, sides, me->x, &me->vx, &me->vy);
    turn_at(c, (span){0, height}, me->y, &me->vy, &me->vx);
    me->x = evo_clamp(me->x, sides.left, sides.right);
    if (!evo_board(c)->rocky || is_rock(c, me->old_x, me->old_y))
        return;
    if (is_rock(c, me->x, me->old_y))
        me->x = me->old_x, me->vx = -me->vx;
    if (is_rock(c, me->x, me->y))
        me->y = me->old_y, me->vy = -me->vy;
}

static void swim(evo_ctx *c, agent *me)
{
    steer(c, me);
    advance(c, me, (me->attacked & me->stalk) ? c->params.stalk_speed : 1);
    me->push_x = me->push_y = me->pushes = 0;
    evo_ask(c, light, evo_here(c),
            me->growth * (1 + (float)me->carnivore * (c->params.carnivore_light - 1))
                * sqrtf((float)me->radius * 0.05f)
                / (1 + square(wanted_speed(c, me) * (1 / c->params.half_speed))));
}

static void live(evo_ctx *c, agent *me)
{
    double threshold = threshold_of(&c->params, me->size);
    if (is_slain(c, me))
        evo_die(c, killed);
    me->damage -= c->params.heal_rate * (1 + (float)me->repair * (c->params.repair_factor - 1));
    feed(c, me, threshold);
    me->old_radius = (float)me->radius;
    if (me->maturity < 1) {
        me->maturity = evo_clamp((float)(4 * me->power / threshold - 1), me->maturity, 1);
        me->radius = radius_of(me->size, me->maturity);
    }
    me->blooded |= me->attacked;
    me->mark_steps = (uint8_t)evo_max(me->mark_steps - 1, 0);
    me->contacts = me->attacked = me->greeted = 0;
    me->age++;
    if (me->power <= 0)
        evo_die(c, starved);
    if (me->lifespan > 0 && me->age >= me->lifespan)
        evo_die(c, old_age);
}

// ---- Beginnings

static void develop(evo_ctx *c, agent *me)
{
    me->radius = radius_of(me->size, me->maturity);
    me->upkeep = c->params.base_cost + c->params.attack_cost * me->attack
                 + c->params.defence_cost * me->defence
                 + c->params.arms_clash * evo_max(me->attack * me->defence - c->params.arms_free, 0)
                 + c->params.ability_cost * (float)(me->repair + me->shoot + me->stalk + me->beard);
}

static void begin_life(evo_ctx *c, agent *me, float heading)
{
    me->lifespan = (uint32_t)ceil(c->params.lifespan * evo_uniform(c, 0.5f, 1.5f));
    set_out(me, heading, me->speed);
}

static void continue_line(agent *child, agent *mother)
{
    child->line_1 = mother->id;
    child->line_2 = mother->line_1;
    child->line_3 = mother->line_2;
    child->line_4 = mother->line_3;
    child->mother_ranks_0 = mother->birth_order;
    child->mother_ranks_1 = mother->mother_ranks_0;
    child->mother_ranks_2 = mother->mother_ranks_1;
    child->mother_ranks_3 = mother->mother_ranks_2;
    child->birth_order = mother->mothered++;
    child->depth = mother->depth + 1;
    child->blooded = mother->blooded;
}

static void bear(evo_ctx *c, agent *child, agent *mother)
{
    double spent = mother->power * mother->spawn_ratio;
    child->power =
        (float)(spent * c->params.spawn_efficiency * (1 - c->params.sex_cost * mother->sexual));
    mother->power -= child->power + evo_tally(c, cost_births, spent - child->power);
    agent mate = evo_mate(c);
    if (evo_tally(c, matings, mate.id > 0) > 0)
        evo_tell(c, mating, &mate, 0);
    continue_line(child, mother);

    float heading = evo_any_angle(c);
    double away = mother->shoot ? c->params.shoot_range : mother->radius * evo_uniform(c, 0, 1);
    span room = room_around(c, mother->x);
    evo_move(c, away * evo_cos(heading), away * evo_sin(heading));
    child->x = evo_clamp(child->x, room.left, room.right);
    if (evo_layer(c, rock, evo_here(c)))
        child->x = mother->x, child->y = mother->y;
    begin_life(c, child, heading);
    if (c->params.colour_from_traits) {
        child->red = child->attack / 40;
        child->green = (float)!child->carnivore;
        child->blue = child->defence / 40;
    }
}

#define GIVEN_OR(name, drawn) (isnan(c->params.start_##name) ? (drawn) : c->params.start_##name)
#define DRAW_NUMBER(me, name, min, max, span, low, high, help) \
    me->name = (float)GIVEN_OR(name, evo_uniform(c, low, high));

// Switches are dealt out afterwards, among all the founders.
static void found(evo_ctx *c, agent *me)
{
    if (!evo_genes_given(c)) {
        NUMBERS(DRAW_NUMBER, me)
        me->immunity = (uint32_t)GIVEN_OR(immunity, (uint32_t)evo_bits(c));
        me->preference = (float)GIVEN_OR(preference, 0);
    }
    me->maturity = 1;
    me->power = threshold_of(&c->params, me->size) / 2;
    me->line_1 = me->line_2 = me->line_3 = me->line_4 = me->id;
    begin_life(c, me, evo_any_angle(c));
}

static double merit(evo_ctx *c, const agent *me)
{
    return me->power + me->reserve;
}

#if EVO_ON_HOST
meeting evoi_blobs_meet(const world *w, size_t row, size_t other)
{
    agent first = evo_agent_in(w, row), second = evo_agent_in(w, other);
    return meet(&(evo_ctx){.params = w->params}, &first, &second);
}

void evoi_blobs_develop(const world *w, size_t row)
{
    agent me = evo_agent_in(w, row);
    develop(&(evo_ctx){.params = w->params}, &me);
    w->radius[row] = me.radius;
    w->upkeep[row] = me.upkeep;
}
#endif

#define PATCHES_ALONG(side) ceil(c->params.side / c->params.patch_size)
#define FROZEN(unused, name, ...) " mutate_" #name "=0"

EVO_WORLD(blobs,
          "Discs in a pond live on light or on each other, and give or fight by looks and kinship")
{
    EVO_REQUIRE(PATCHES_ALONG(width) * PATCHES_ALONG(height) <= 5e7,
                "patch_size is %g, which cuts width and height into %.0f by %.0f patches; the "
                "limit is 50000000 in all",
                c->params.patch_size, PATCHES_ALONG(width), PATCHES_ALONG(height));
    EVO_RULES_VERSION(3);
    EVO_DEFINE(evoi_blobs_define);
    EVO_BEGIN(evoi_blobs_stock);
    EVO_FOUND(found);
    EVO_DEVELOP(develop);
    EVO_MERIT(merit);
    EVO_CAP(c->params.max_population);
    EVO_CROWD(80, 128 + 32 * c->params.spawn_max_overlaps);
    EVO_TRUST_HOST();
    EVO_ON_DEATH(killed, evoi_blobs_bury);
    EVO_ON_DEATH(starved, evoi_blobs_bury);
    EVO_ON_DEATH(old_age, evoi_blobs_bury);

    EVO_HOST(evoi_blobs_dawn);
    EVO_EACH_CELL(shine);
    EVO_PAIRS(touch);
    EVO_EACH_IF(is_moved, reckon);
    EVO_EACH_IF(has_room, court);
    EVO_EACH(swim);
    EVO_EACH(live);
    EVO_BIRTHS(bear);
    EVO_HOST(evoi_blobs_befall);

    EVO_HERALD(evoi_blobs_announce);
    EVO_HEADLINES("population", "size_mean", "speed_mean", "aggression_mean", "carnivore_mean");
    EVO_PACE(33);
    EVO_PRESET(
        calm,
        "founders=200 light=0.002 start_size=15 start_speed=1 start_growth=30 start_attack=0 "
        "start_defence=1 start_aggression=0 start_affinity=0 start_mutation_rate=0.1" TRAITS(
            FROZEN, ),
        "About 300 peaceful blobs in which nothing mutates: a base for experiments on one trait");
    EVO_PRESET(no_mutation, "mutation=0", "Nothing mutates, as in a contest");
    EVO_PRESET(rooms, "barriers=3 founders=120", "Four closed rooms, which evolve apart");
    EVO_PRESET(large,
               "width=6750 height=3400 founders=750 max_population=125000 disaster_rate=0.0125",
               "The default densities in 25 times the area: about 15,000 blobs");
}
