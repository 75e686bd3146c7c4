// One step: blobs size each other up, meet, feed, move and die.
#include "blobs.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

// What blobs make of each other, by looks, kinship and strength.

// How many pairs ahead a profile is fetched into the cache.
enum { LOOK_AHEAD = 12 };

// The reasons for an attitude. The first that holds counts.
typedef enum reason { HUNGER, BEARDS, FRIENDSHIP, KINSHIP, ENMITY, NO_THREAT, CAUTION } reason;

static const uint8_t attitude_for[] = {
    [HUNGER] = HOSTILE, [BEARDS] = FRIENDLY,   [FRIENDSHIP] = FRIENDLY, [KINSHIP] = NEUTRAL,
    [ENMITY] = HOSTILE, [NO_THREAT] = NEUTRAL, [CAUTION] = WARY,
};

typedef struct looks {
    float red, green, blue, culture, radius;
} looks;

enum { IS_CARNIVORE = 1, IS_HUNTING = 2, HAS_BEARD = 4, HONOURS_BEARDS = 8 };

// All that a meeting asks of one blob. Neighbours' rows lie far apart, and in a large world reading
// two dozen columns for each would cost more than all the rest of the step.
typedef struct profile {
    uint64_t line[LINE];
    double x, y;
    double old_x, old_y; // NaN for a newborn, which was not apart from anyone
    velocity velocity;
    looks looks;
    float old_radius, attack, defence, aggression, tolerance, affinity;
    uint16_t depth;     // the low bits: lines that are further apart share no mother
    uint8_t kin_depths; // the generations that it helps, and above those the ones that it spares
    uint8_t flags;
} profile;

_Static_assert(sizeof(profile) == 128, "a profile fills two lines of the cache");

typedef struct hearing {
    const turn *turn;
    profile *profiles;
} hearing;

static inline looks looks_of(const world *w, size_t row)
{
    return (looks){w->trait[RED][row], w->trait[GREEN][row], w->trait[BLUE][row],
                   w->trait[CULTURE][row], (float)w->radius[row]};
}

static inline uint8_t rounded(float depth)
{
    return (uint8_t)((int)(2 * depth + 1) >> 1);
}

static inline void describe(const world *restrict w, size_t row, profile *restrict profile)
{
    const float bites[] = {1, (float)w->rules.carnivore_bite};
    float grown = (1 + w->maturity[row]) / 2;
    memcpy(profile->line, &w->line[row * LINE], sizeof profile->line);
    profile->x = w->x[row];
    profile->y = w->y[row];
    profile->velocity = (velocity){w->vx[row], w->vy[row]};
    profile->old_x = w->age[row] > 0 ? w->old_x[row] : NAN;
    profile->old_y = w->old_y[row];
    profile->looks = looks_of(w, row);
    profile->old_radius = w->old_radius[row];
    profile->attack = w->trait[ATTACK][row] * grown * bites[w->has[CARNIVORE][row]];
    profile->defence = w->trait[DEFENCE][row] * grown;
    profile->aggression = w->trait[AGGRESSION][row];
    profile->tolerance = w->trait[TOLERANCE][row];
    profile->affinity = w->trait[AFFINITY][row];
    profile->depth = (uint16_t)w->depth[row];
    profile->kin_depths =
        (uint8_t)(rounded(w->trait[HELP_DEPTH][row]) | rounded(w->trait[KIN_DEPTH][row]) << 4);
    profile->flags = (uint8_t)(IS_CARNIVORE * w->has[CARNIVORE][row]
                               | IS_HUNTING * (w->has[CARNIVORE][row] & (w->reserve[row] == 0))
                               | HAS_BEARD * w->has[BEARD][row]
                               | HONOURS_BEARDS * (w->has[BEARD][row] > w->has[FALSE_BEARD][row]));
}

static inline int is(const profile *profile, int flag)
{
    return (profile->flags & flag) != 0;
}

static inline float square(float value)
{
    return value * value;
}

static inline float distance_between(const rules *r, const looks *a, const looks *b)
{
    float size_weight = (float)r->size_weight, culture_weight = (float)r->culture_weight;
    float sum = square(a->red - b->red) + square(a->green - b->green) + square(a->blue - b->blue)
                + size_weight * square((a->radius - b->radius) / MAX_RADIUS)
                + culture_weight * square(a->culture - b->culture);
    return sqrtf(sum / (3 + size_weight + culture_weight));
}

double evoi_blobs_distance(const world *w, size_t a, size_t b)
{
    looks first = looks_of(w, a), second = looks_of(w, b);
    return distance_between(&w->rules, &first, &second);
}

// The fewest generations back that take in a common mother, or LINE. Only mothers of equal depth
// can be the same, and lines that have met stay together, so counting the unequal ones is enough.
static inline int link_between(const profile *a, const profile *b)
{
    int gap = (int16_t)(a->depth - b->depth);
    const profile *younger = gap > 0 ? a : b, *older = gap > 0 ? b : a;
    uint32_t lead = (uint32_t)abs(gap);
    if (younger->line[LINE - 1] != older->line[lead < LINE ? LINE - 1 - lead : 0] || lead >= LINE)
        return LINE;
    int link = (int)lead;
    for (uint32_t back = 0; back < LINE - 1; back++) {
        uint32_t at = back + lead < LINE ? back : LINE - 1 - lead;
        link += younger->line[at + lead] != older->line[at];
    }
    return link;
}

// Every reason is worked out, since a processor cannot guess which will hold.
static inline reason reason_of(const rules *r, const profile *self, const profile *other,
                               float distance, int link, float threat)
{
    bool confident = self->attack > (1 - self->aggression) * (self->attack + other->defence);
    int holds = (is(self, IS_HUNTING) & !is(other, IS_CARNIVORE) & confident) << HUNGER
                | (is(self, HONOURS_BEARDS) & (is(other, HAS_BEARD) | r->beard_blind)) << BEARDS
                | ((distance < self->affinity) | (link <= (self->kin_depths & 15))) << FRIENDSHIP
                | (link <= self->kin_depths >> 4) << KINSHIP
                | ((distance > self->tolerance) & confident) << ENMITY
                | (threat < (float)r->harmless) << NO_THREAT | 1 << CAUTION;
    return (reason)__builtin_ctz((unsigned)holds);
}

static inline bool were_apart(const profile *a, const profile *b)
{
    double dx = a->old_x - b->old_x, dy = a->old_y - b->old_y;
    double reach = (double)a->old_radius + b->old_radius;
    return dx * dx + dy * dy >= reach * reach;
}

// An elastic collision, with radius as mass. False unless the two are closing.
static inline bool collide(const profile *a, const profile *b, velocity push[2])
{
    double dx = b->x - a->x, dy = b->y - a->y, squared = dx * dx + dy * dy;
    double closing = (a->velocity.x - b->velocity.x) * dx + (a->velocity.y - b->velocity.y) * dy;
    if (closing <= 0 || squared == 0)
        return false;
    double mass_a = a->looks.radius, mass_b = b->looks.radius;
    double impulse = 2 * closing / (squared * (mass_a + mass_b));
    push[0] = (velocity){(float)(-impulse * mass_b * dx), (float)(-impulse * mass_b * dy)};
    push[1] = (velocity){(float)(impulse * mass_a * dx), (float)(impulse * mass_a * dy)};
    return true;
}

static outcome meet(const rules *r, const profile *a, const profile *b, meeting *restrict meeting)
{
    float distance = distance_between(r, &a->looks, &b->looks);
    int link = link_between(a, b);
    meeting->blow[0] = a->attack / b->defence;
    meeting->blow[1] = b->attack / a->defence;
    reason first = reason_of(r, a, b, distance, link, meeting->blow[1]);
    reason second = reason_of(r, b, a, distance, link, meeting->blow[0]);
    meeting->attitude[0] = attitude_for[first];
    meeting->attitude[1] = attitude_for[second];
    meeting->by_beard[0] = first == BEARDS;
    meeting->by_beard[1] = second == BEARDS;
    meeting->link = (uint8_t)link;
    int moods = 1 << meeting->attitude[0] | 1 << meeting->attitude[1];
    if (moods < 1 << WARY)
        return (outcome)(PASSING + were_apart(a, b));
    meeting->is_closing = collide(a, b, meeting->push);
    return moods >= 1 << HOSTILE ? FIGHT : meeting->is_closing ? BOUNCE : PASSING;
}

meeting evoi_blobs_meet(const world *w, size_t a, size_t b)
{
    profile first, second;
    describe(w, a, &first);
    describe(w, b, &second);
    meeting meeting = {0};
    meet(&w->rules, &first, &second, &meeting);
    return meeting;
}

static void describe_blobs(evo_step *step, size_t begin, size_t end, void *context)
{
    const world *w = evo_step_state(step);
    profile *profiles = ((const hearing *)context)->profiles;
    for (size_t row = begin; row < end; row++)
        describe(w, row, &profiles[row]);
}

static void judge_pairs(evo_step *step, size_t begin, size_t end, void *context)
{
    const world *w = evo_step_state(step);
    const profile *profiles = ((const hearing *)context)->profiles;
    const turn *turn = ((const hearing *)context)->turn;
    for (size_t i = begin; i < end; i++) {
        evo_pair soon = turn->pairs[i + LOOK_AHEAD < end ? i + LOOK_AHEAD : i];
        __builtin_prefetch(&profiles[soon.first].line);
        __builtin_prefetch(&profiles[soon.first].flags);
        __builtin_prefetch(&profiles[soon.second].line);
        __builtin_prefetch(&profiles[soon.second].flags);
        evo_pair pair = turn->pairs[i];
        turn->outcomes[i] = (uint8_t)(are_walled_off(w, pair.first, pair.second)
                                          ? WALLED_OFF
                                          : meet(&w->rules, &profiles[pair.first],
                                                 &profiles[pair.second], &turn->meetings[i]));
    }
}

static void judge_all(evo_step *step, const turn *turn)
{
    const world *w = evo_step_state(step);
    hearing hearing = {turn, evo_step_scratch(step, w->blobs.count, sizeof(profile))};
    evo_step_parallel(step, w->blobs.count, describe_blobs, &hearing);
    evo_step_parallel(step, turn->pair_count, judge_pairs, &hearing);
}

// What comes of each meeting. Pairs are taken in the order of their ids, and each changes only the
// tallies, so that every pair sees the state that the step began with.

// How many eventful meetings ahead their tallies are fetched into the cache.
enum { TALLIES_AHEAD = 8 };

typedef struct gift {
    uint32_t giver, receiver;
    double cost; // at first, as a share of the giver's power
} gift;

typedef struct gifts {
    gift *items;
    size_t count;
} gifts;

static void show(const world *w, size_t row, mark mark)
{
    w->mark[row] = (uint8_t)mark;
    w->mark_steps[row] = MARK_STEPS;
}

static void bounce(tally *tallies, const uint32_t rows[2], const meeting *meeting)
{
    for (int side = 0; side < 2; side++) {
        tally *tally = &tallies[rows[side]];
        tally->push_x += meeting->push[side].x;
        tally->push_y += meeting->push[side].y;
        tally->pushes++;
    }
}

static void avoid(evo_step *step, tally *tallies, const uint32_t rows[2], const meeting *meeting)
{
    world *w = evo_step_state(step);
    bounce(tallies, rows, meeting);
    int wary = meeting->attitude[0] != WARY;
    w->totals.bounces++;
    evo_step_encounter(step, ENCOUNTER_BOUNCE, rows[wary], rows[!wary], 0);
    evoi_blobs_announce(step, FIRST_BOUNCE, rows[wary], rows[!wary]);
}

static int attacker_of(const evo_step *step, const uint32_t rows[2], const meeting *meeting)
{
    const world *w = evo_step_state(step);
    if (meeting->attitude[0] != meeting->attitude[1])
        return meeting->attitude[1] == HOSTILE;
    evo_random first = evo_step_random(step, DRAW_ATTACKER, w->blobs.id[rows[0]]);
    evo_random both = evo_random_branch(&first, w->blobs.id[rows[1]]);
    return evo_random_chance(&both, 0.5);
}

static void fight(evo_step *step, tally *tallies, const uint32_t rows[2], const meeting *meeting)
{
    world *w = evo_step_state(step);
    bool clinging = false;
    for (int side = 0; side < 2; side++) {
        size_t row = rows[side];
        bool hostile = meeting->attitude[side] == HOSTILE, stalks = hostile & w->has[STALK][row];
        tallies[row].blows += meeting->blow[!side];
        tallies[row].is_stalking |= stalks;
        clinging |= stalks;
        w->blooded[row] |= hostile;
        show(w, row, FOUGHT);
    }
    if (meeting->is_closing && !clinging)
        bounce(tallies, rows, meeting);
    int attacker = attacker_of(step, rows, meeting);
    w->totals.battles++;
    evo_step_encounter(step, ENCOUNTER_ATTACK, rows[attacker], rows[!attacker],
                       meeting->blow[attacker]);
    evoi_blobs_announce(step, FIRST_ATTACK, rows[attacker], rows[!attacker]);
}

static void greet(const world *w, tally *tallies, const uint32_t rows[2], const meeting *meeting,
                  gifts *gifts)
{
    for (int side = 0; side < 2; side++) {
        uint32_t row = rows[side], other = rows[!side];
        tallies[row].customs += w->trait[CULTURE][other];
        tallies[row].teachers++;
        double generosity =
            meeting->by_beard[side] ? w->rules.beard_gift : w->trait[GENEROSITY][row];
        double share = generosity * w->rules.gift_share;
        if (meeting->attitude[side] == FRIENDLY && share > 0) {
            tallies[row].giving += (float)share;
            gifts->items[gifts->count++] = (gift){row, other, share};
        }
    }
}

static void pay_gifts(evo_step *step, const tally *tallies, const gifts *gifts)
{
    world *w = evo_step_state(step);
    for (gift *gift = gifts->items; gift < gifts->items + gifts->count; gift++)
        gift->cost *= w->power[gift->giver] / evoi_max(1, 2 * tallies[gift->giver].giving);
    for (const gift *gift = gifts->items; gift < gifts->items + gifts->count; gift++) {
        double worth = gift->cost * w->rules.gift_gain;
        w->power[gift->giver] -= gift->cost;
        w->reserve[gift->receiver] += worth;
        w->totals.cost_gifts += gift->cost;
        w->totals.income_gifts += worth;
        w->totals.gifts++;
        show(w, gift->giver, GAVE);
        evo_step_encounter(step, ENCOUNTER_GIFT, gift->giver, gift->receiver, gift->cost);
        evoi_blobs_announce(step, FIRST_GIFT, gift->giver, gift->receiver);
    }
}

static void count_contacts(const turn *turn)
{
    for (size_t i = 0; i < turn->pair_count; i++) {
        uint32_t touch = turn->outcomes[i] != WALLED_OFF;
        turn->contacts[turn->pairs[i].first] += touch;
        turn->contacts[turn->pairs[i].second] += touch;
    }
}

static size_t count_from(const turn *turn, outcome least_outcome)
{
    size_t count = 0;
    for (size_t i = 0; i < turn->pair_count; i++)
        count += turn->outcomes[i] >= least_outcome;
    return count;
}

// The meetings that are more than a passing, and then TALLIES_AHEAD entries that are harmless to
// read.
static const uint32_t *list_eventful(evo_step *step, const turn *turn, size_t count)
{
    uint32_t *eventful = evo_step_scratch(step, count + TALLIES_AHEAD, sizeof *eventful);
    for (size_t i = 0, listed = 0; eventful && listed < count; i++) {
        eventful[listed] = (uint32_t)i;
        listed += turn->outcomes[i] > PASSING;
    }
    return eventful;
}

static void resolve(evo_step *step, const turn *turn)
{
    const world *w = evo_step_state(step);
    count_contacts(turn);
    size_t count = count_from(turn, GREETING), greetings = count - count_from(turn, BOUNCE);
    const uint32_t *eventful = list_eventful(step, turn, count);
    gifts gifts = {evo_step_scratch(step, 2 * greetings, sizeof(gift)), 0};
    if (!gifts.items)
        return;

    for (const uint32_t *next = eventful; next < eventful + count; next++) {
        evo_pair soon = turn->pairs[next[TALLIES_AHEAD]];
        __builtin_prefetch(&turn->meetings[next[TALLIES_AHEAD]]);
        __builtin_prefetch(&turn->tallies[soon.first]);
        __builtin_prefetch(&turn->tallies[soon.second]);
        const meeting *meeting = &turn->meetings[*next];
        const uint32_t rows[] = {turn->pairs[*next].first, turn->pairs[*next].second};
        if (turn->outcomes[*next] == FIGHT)
            fight(step, turn->tallies, rows, meeting);
        else if (turn->outcomes[*next] == BOUNCE)
            avoid(step, turn->tallies, rows, meeting);
        else
            greet(w, turn->tallies, rows, meeting, &gifts);
    }
    pay_gifts(step, turn->tallies, &gifts);
}

// Light, upkeep and digestion.

// Accounts are kept for fixed blocks of rows, so that their sums round alike on any threads.
enum { BLOCK = 64 };

typedef struct account {
    double light, upkeep, overflow;
} account;

typedef struct claim {
    uint32_t patch;
    float light, supply, upkeep;
} claim;

typedef struct budget {
    claim *claims;
    account *accounts;
} budget;

static inline float upkeep_of(const world *w, size_t row, float speed)
{
    const rules *r = &w->rules;
    double attack = w->trait[ATTACK][row], defence = w->trait[DEFENCE][row];
    int abilities =
        w->has[REPAIR][row] + w->has[SHOOT][row] + w->has[STALK][row] + w->has[BEARD][row];
    return (float)(r->base_cost + r->move_cost * w->radius[row] * speed + r->attack_cost * attack
                   + r->defence_cost * defence
                   + r->arms_clash * evoi_max(0, attack * defence - r->arms_free)
                   + r->ability_cost * abilities);
}

static void claim_light(evo_step *step, size_t begin, size_t end, void *context)
{
    const world *w = evo_step_state(step);
    const rules *r = &w->rules;
    claim *claims = ((const budget *)context)->claims;
    double columns = (double)w->patches.width, rows = (double)w->patches.height;
    double across = columns / r->width, down = rows / r->height;
    double mean_supply = r->light / (across * down);
    double top = mean_supply * (1 + r->light_gradient * (1 - 1 / rows));
    double dimming = mean_supply * r->light_gradient * 2 / rows;
    const float diets[] = {1, (float)r->carnivore_light};
    float drag = (float)(1 / (r->half_speed * r->half_speed));
    for (size_t row = begin; row < end; row++) {
        uint32_t column = (uint32_t)evoi_min(w->x[row] * across, columns - 1);
        uint32_t depth = (uint32_t)evoi_min(w->y[row] * down, rows - 1);
        float speed = wanted_speed(w, row);
        claims[row] = (claim){
            .patch = depth * (uint32_t)w->patches.width + column,
            .light = w->trait[GROWTH][row] * diets[w->has[CARNIVORE][row]]
                     * sqrtf((float)w->radius[row] * 0.05f) / (1 + speed * speed * drag),
            .supply = (float)(top - dimming * depth),
            .upkeep = upkeep_of(w, row, speed),
        };
    }
}

// Only occupied patches are touched, so an empty stretch of pond costs no time.
static void sum_claims(const world *w, const claim *claims)
{
    for (size_t row = 0; row < w->blobs.count; row++)
        w->claimed[claims[row].patch] = 0;
    for (size_t row = 0; row < w->blobs.count; row++)
        w->claimed[claims[row].patch] += claims[row].light;
}

static inline void settle(const world *w, size_t row, const claim *claim, account *account)
{
    // Never quite 0, since a dark patch that nobody claims would give 0 / 0.
    double wanted = evoi_max(w->claimed[claim->patch], DBL_MIN);
    double light = claim->light * evoi_min(1, claim->supply / wanted);
    double threshold = threshold_of(w, row), gained = w->power[row] + light - claim->upkeep;
    double power = evoi_min(gained, threshold), reserve = evoi_min(w->reserve[row], threshold);
    account->light += light;
    account->upkeep += claim->upkeep;
    account->overflow += (gained - power) + (w->reserve[row] - reserve);

    double digestible = evoi_min(reserve, w->rules.digest_rate);
    w->reserve[row] = reserve - evoi_min(digestible, threshold - power);
    w->power[row] = evoi_min(power + digestible, threshold);
}

// Takes each block that starts among its rows.
static void settle_blocks(evo_step *step, size_t begin, size_t end, void *context)
{
    const world *w = evo_step_state(step);
    const budget *budget = context;
    for (size_t block = (begin + BLOCK - 1) / BLOCK; block * BLOCK < end; block++) {
        size_t first = block * BLOCK, left = w->blobs.count - first;
        account account = {0};
        for (size_t row = first; row < first + (left < BLOCK ? left : BLOCK); row++)
            settle(w, row, &budget->claims[row], &account);
        budget->accounts[block] = account;
    }
}

static void feed_all(evo_step *step)
{
    world *w = evo_step_state(step);
    size_t count = w->blobs.count, blocks = (count + BLOCK - 1) / BLOCK;
    budget budget;
    budget.claims = evo_step_scratch(step, count, sizeof(claim));
    budget.accounts = evo_step_scratch(step, blocks, sizeof(account));
    if (!budget.accounts)
        return;
    evo_step_parallel(step, count, claim_light, &budget);
    sum_claims(w, budget.claims);
    evo_step_parallel(step, count, settle_blocks, &budget);
    for (size_t block = 0; block < blocks; block++) {
        w->totals.income_light += budget.accounts[block].light;
        w->totals.cost_upkeep += budget.accounts[block].upkeep;
        w->totals.loss_overflow += budget.accounts[block].overflow;
    }
}

// What each blob does by itself in a step: it heals, learns, grows, moves and ages.

// Centres stay this far from a barrier, so that rounding never puts one in the next room.
static const double clearance = 0.001;

span evoi_blobs_room(const rules *r, double x)
{
    int64_t room = room_at(r, x);
    double width = r->width / (double)(r->barriers + 1);
    return (span){room == 0 ? 0 : (double)room * width + clearance,
                  room == r->barriers ? r->width : (double)(room + 1) * width - clearance};
}

static span walls_beside(const rules *r, double x, double y)
{
    bool open = r->barriers == 0
                || (r->barrier_gap > 0 && fabs(2 * y - r->height) <= r->barrier_gap * r->height);
    return open ? (span){0, r->width} : evoi_blobs_room(r, x);
}

static inline void grow(const world *w, size_t row, const tally *tally)
{
    const rules *r = &w->rules;
    const double healing[] = {r->heal_rate, r->heal_rate * r->repair_factor};
    w->damage[row] =
        (float)evoi_max(0, w->damage[row] - healing[w->has[REPAIR][row]]) + tally->blows;
    if (tally->teachers > 0) {
        double own = w->trait[CULTURE][row], met = tally->customs / (double)tally->teachers;
        w->trait[CULTURE][row] = (float)evoi_clamp(own + r->culture_rate * (met - own), 0, 1);
    }
    w->old_x[row] = w->x[row];
    w->old_y[row] = w->y[row];
    w->old_radius[row] = (float)w->radius[row];
    double earned = 4 * w->power[row] / threshold_of(w, row) - 1;
    w->maturity[row] = (float)evoi_clamp(earned, w->maturity[row], 1);
    w->radius[row] = radius_of(w, row);
}

static inline velocity relax(const evo_step *step, const world *w, size_t row, velocity v)
{
    double speed = sqrt((double)v.x * v.x + (double)v.y * v.y);
    double next =
        evoi_min(speed + w->rules.speed_relax * (wanted_speed(w, row) - speed), MAX_SPEED);
    if (speed > 0)
        return (velocity){(float)(v.x * (next / speed)), (float)(v.y * (next / speed))};
    if (next == 0)
        return v;
    evo_random random = evo_step_random(step, DRAW_HEADING, w->blobs.id[row]);
    double heading = evo_random_uniform(&random, -EVO_PI, EVO_PI);
    return (velocity){(float)(next * evo_cos(heading)), (float)(next * evo_sin(heading))};
}

static inline velocity wander(const evo_step *step, const world *w, size_t row, velocity v)
{
    evo_random random = evo_step_random(step, DRAW_WANDER, w->blobs.id[row]);
    double sine = evo_sin(w->rules.wander_turn * evo_random_uniform(&random, -1, 1));
    double cosine = sqrt(1 - sine * sine); // the turn is less than a right angle
    return (velocity){(float)(v.x * cosine - v.y * sine), (float)(v.x * sine + v.y * cosine)};
}

// Serves for either axis. `across` is the speed towards `walls.right`.
static void turn_at(const rules *r, span walls, double place, double radius, float *across,
                    float *along, evo_random *random)
{
    if (place - radius < walls.left && *across < 0)
        *across = (float)(r->wall_push - *across);
    else if (place + radius > walls.right && *across > 0)
        *across = (float)(-r->wall_push - *across);
    else
        return;
    *along += (float)(r->wall_jiggle * evo_random_uniform(random, -1, 1));
}

static inline void advance(const evo_step *step, const world *w, size_t row, velocity v,
                           double pace)
{
    const rules *r = &w->rules;
    double x = w->x[row] + pace * v.x, y = evoi_clamp(w->y[row] + pace * v.y, 0, r->height);
    span sides = walls_beside(r, w->x[row], y);
    double radius = w->radius[row];
    if (evoi_min(evoi_min(x - sides.left, sides.right - x), evoi_min(y, r->height - y)) < radius) {
        evo_random random = evo_step_random(step, DRAW_WALL, w->blobs.id[row]);
        turn_at(r, sides, x, radius, &v.x, &v.y, &random);
        turn_at(r, (span){0, r->height}, y, radius, &v.y, &v.x, &random);
        x = evoi_clamp(x, sides.left, sides.right);
    }
    w->x[row] = x;
    w->y[row] = y;
    w->vx[row] = v.x;
    w->vy[row] = v.y;
}

static inline void move(const evo_step *step, const world *w, size_t row, const tally *tally)
{
    velocity v = {w->vx[row], w->vy[row]};
    if (tally->pushes > 0) {
        v.x += tally->push_x / (float)tally->pushes;
        v.y += tally->push_y / (float)tally->pushes;
    }
    v = relax(step, w, row, v);
    if (w->has[WANDER][row])
        v = wander(step, w, row, v);
    advance(step, w, row, v, tally->is_stalking ? w->rules.stalk_speed : 1);
}

static inline fate fate_of(const world *w, size_t row)
{
    if (w->damage[row] > w->rules.toughness * w->radius[row])
        return WOUNDS;
    if (w->power[row] <= 0)
        return STARVATION;
    return w->age[row] >= w->life_length[row] && w->life_length[row] > 0 ? OLD_AGE : LIVES;
}

// Without `restrict`, every store to a column would make the compiler read `w` again.
static void live(const evo_step *step, const world *restrict w, const turn *restrict turn,
                 size_t begin, size_t end)
{
    for (size_t row = begin; row < end; row++)
        grow(w, row, &turn->tallies[row]);
    for (size_t row = begin; row < end; row++)
        move(step, w, row, &turn->tallies[row]);
    for (size_t row = begin; row < end; row++) {
        w->age[row] += w->age[row] < UINT32_MAX;
        w->mark_steps[row] = (uint8_t)(w->mark_steps[row] - (w->mark_steps[row] > 0));
        fate fate = fate_of(w, row);
        turn->fates[row] = (uint8_t)fate;
        turn->is_ready[row] = (w->power[row] >= threshold_of(w, row))
                              & (turn->contacts[row] <= w->rules.spawn_max_overlaps);
    }
}

// A stretch at a time, so that each loop finds in the cache what the last one wrote.
static void live_all(evo_step *step, size_t begin, size_t end, void *context)
{
    enum { STRETCH = 256 };
    for (size_t first = begin; first < end; first += STRETCH)
        live(step, evo_step_state(step), context, first,
             end - first < STRETCH ? end : first + STRETCH);
}

// Disasters, plagues, meals, and what the dead leave.

void evoi_blobs_doom_around(const world *w, double x, double y, double radius, uint8_t *fates)
{
    for (size_t row = 0; row < w->blobs.count; row++) {
        double dx = w->x[row] - x, dy = w->y[row] - y;
        if (fates[row] == LIVES && dx * dx + dy * dy < radius * radius)
            fates[row] = DISASTER;
    }
}

void evoi_blobs_doom_alike(const evo_step *step, size_t first_case, uint8_t *fates)
{
    const world *w = evo_step_state(step);
    for (size_t row = 0; row < w->blobs.count; row++) {
        int differences = __builtin_popcount(w->immunity[row] ^ w->immunity[first_case]);
        if (fates[row] != LIVES || differences > w->rules.plague_width)
            continue;
        evo_random random = evo_step_random(step, DRAW_INFECTION, w->blobs.id[row]);
        if (evo_random_chance(&random, w->rules.plague_kill))
            fates[row] = PLAGUE;
    }
}

static void strike_at_random(evo_step *step, uint8_t *fates)
{
    const world *w = evo_step_state(step);
    const rules *r = &w->rules;
    evo_random random = evo_step_random(step, DRAW_DISASTER, 0);
    if (evo_random_chance(&random, r->disaster_rate)) {
        double x = evo_random_uniform(&random, 0, r->width);
        double y = evo_random_uniform(&random, 0, r->height);
        evoi_blobs_doom_around(w, x, y, r->disaster_radius, fates);
    }
    random = evo_step_random(step, DRAW_PLAGUE, 0);
    if (evo_random_chance(&random, r->plague_rate))
        evoi_blobs_doom_alike(step, (size_t)evo_random_below(&random, w->blobs.count), fates);
}

static void claim_kill(evo_step *step, const turn *turn, size_t killer, size_t victim, float blow)
{
    world *w = evo_step_state(step);
    const rules *r = &w->rules;
    double meal = 0;
    if (w->has[CARNIVORE][killer] && turn->fates[killer] == LIVES) {
        double flesh = evoi_clamp(w->power[victim], 0, r->meal_per_radius * w->radius[victim]);
        meal = r->meal_efficiency * flesh * blow / turn->tallies[victim].blows;
    }
    w->reserve[killer] += meal;
    w->totals.income_meals += meal;
    evo_step_encounter(step, ENCOUNTER_KILL, killer, victim, meal);
    evoi_blobs_announce(step, FIRST_KILL, killer, victim);
}

static void share_meals(evo_step *step, const turn *turn)
{
    const world *w = evo_step_state(step);
    if (evo_step_failed(step) || !memchr(turn->fates, WOUNDS, w->blobs.count))
        return;
    for (size_t i = 0; i < turn->pair_count; i++) {
        if (turn->outcomes[i] != FIGHT)
            continue;
        const meeting *meeting = &turn->meetings[i];
        const uint32_t rows[] = {turn->pairs[i].first, turn->pairs[i].second};
        for (int side = 0; side < 2; side++)
            if (turn->fates[rows[!side]] == WOUNDS && meeting->blow[side] > 0)
                claim_kill(step, turn, rows[side], rows[!side], meeting->blow[side]);
    }
}

static void splatter(evo_step *step, size_t row)
{
    const world *w = evo_step_state(step);
    size_t added = evo_step_add(step, SPLATTERS, 1);
    if (added == EVO_NO_ROW)
        return;
    w->splatter_x[added] = (float)w->x[row];
    w->splatter_y[added] = (float)w->y[row];
    w->splatter_radius[added] = (float)w->radius[row];
    w->splatter_colour[added] = colour_of(w, row);
    w->splatter_steps[added] = SPLATTER_STEPS;
}

void evoi_blobs_bury(evo_step *step, const uint8_t *fates)
{
    world *w = evo_step_state(step);
    double lost = w->totals.loss_deaths;
    for (size_t row = 0, count = w->blobs.count; row < count; row++) {
        if (fates[row] != LIVES) {
            lost += w->power[row] + w->reserve[row];
            splatter(step, row);
        }
    }
    evo_step_remove(step, BLOBS, fates);
    if (!evo_step_failed(step))
        w->totals.loss_deaths = lost;
}

static void fade_splatters(evo_step *step)
{
    const world *w = evo_step_state(step);
    uint8_t *faded = evo_step_scratch(step, w->splatters.count, sizeof *faded);
    if (!faded)
        return;
    for (size_t row = 0; row < w->splatters.count; row++)
        faded[row] = --w->splatter_steps[row] == 0;
    evo_step_remove(step, SPLATTERS, faded);
}

static bool begin_turn(evo_step *step, turn *turn)
{
    const world *w = evo_step_state(step);
    // A mother that touches too many must still be seen to.
    double met = evoi_max(MOST_MET, (double)w->rules.spawn_max_overlaps + 1);
    turn->pairs = evo_step_nearest_contacts(step, w->x, w->y, w->radius, w->blobs.count,
                                            (size_t)met, &turn->pair_count);
    turn->meetings = evo_step_scratch(step, turn->pair_count, sizeof *turn->meetings);
    turn->outcomes = evo_step_scratch(step, turn->pair_count, sizeof *turn->outcomes);
    turn->contacts = evo_step_scratch(step, w->blobs.count, sizeof *turn->contacts);
    turn->is_ready = evo_step_scratch(step, w->blobs.count, sizeof *turn->is_ready);
    turn->tallies = evo_step_scratch(step, w->blobs.count, sizeof *turn->tallies);
    turn->fates = evo_step_scratch(step, w->blobs.count, sizeof *turn->fates);
    return !evo_step_failed(step);
}

void evoi_blobs_step(evo_step *step)
{
    const world *w = evo_step_state(step);
    size_t count = w->blobs.count;
    turn turn;
    fade_splatters(step);
    if (count == 0 || !begin_turn(step, &turn))
        return;
    judge_all(step, &turn);
    resolve(step, &turn);
    feed_all(step);
    evo_step_parallel(step, count, live_all, &turn);
    strike_at_random(step, turn.fates);
    share_meals(step, &turn);
    evoi_blobs_bury(step, turn.fates);
    evoi_blobs_breed(step, &turn, count);
}
