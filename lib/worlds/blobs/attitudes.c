// What blobs make of each other, by looks, kinship and strength.
#include "blobs.h"

#include <stdlib.h>
#include <string.h>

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

void evoi_blobs_judge(evo_step *step, const turn *turn)
{
    const world *w = evo_step_state(step);
    hearing hearing = {turn, evo_step_scratch(step, w->blobs.count, sizeof(profile))};
    evo_step_parallel(step, w->blobs.count, describe_blobs, &hearing);
    evo_step_parallel(step, turn->pair_count, judge_pairs, &hearing);
}
