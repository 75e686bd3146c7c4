// What blobs make of each other, by looks, kinship and strength.
#include "blobs.h"

// The reasons for an attitude. The first that holds counts.
typedef enum reason { HUNGER, BEARDS, FRIENDSHIP, KINSHIP, ENMITY, NO_THREAT, CAUTION } reason;

static const uint8_t attitude_for[] = {
    [HUNGER] = HOSTILE, [BEARDS] = FRIENDLY,   [FRIENDSHIP] = FRIENDLY, [KINSHIP] = NEUTRAL,
    [ENMITY] = HOSTILE, [NO_THREAT] = NEUTRAL, [CAUTION] = WARY,
};

typedef struct fighter {
    size_t row;
    float attack, defence;
} fighter;

static inline float square(float value)
{
    return value * value;
}

static inline float squared_gap(const float *column, size_t a, size_t b)
{
    return square(column[a] - column[b]);
}

static inline float squared_distance(const world *w, size_t a, size_t b)
{
    float size_weight = (float)w->rules.size_weight,
          culture_weight = (float)w->rules.culture_weight;
    float sum = squared_gap(w->trait[RED], a, b) + squared_gap(w->trait[GREEN], a, b)
                + squared_gap(w->trait[BLUE], a, b)
                + size_weight * square((float)(w->radius[a] - w->radius[b]) / MAX_RADIUS)
                + culture_weight * squared_gap(w->trait[CULTURE], a, b);
    return sum / (3 + size_weight + culture_weight);
}

double evoi_blobs_distance(const world *w, size_t a, size_t b)
{
    return sqrtf(squared_distance(w, a, b));
}

// Lines that have met stay together. So it is enough to compare the oldest mother that counts in
// the deeper line with the other's mother of the same depth.
static inline bool are_kin(const world *w, size_t a, size_t b, int generations)
{
    int64_t lead = (int64_t)w->depth[a] - w->depth[b];
    int64_t in_a = generations + (lead < 0 ? lead : 0), in_b = generations - (lead > 0 ? lead : 0);
    bool in_reach = (in_a >= 0) & (in_b >= 0);
    return in_reach
           & (w->line[a * LINE + (size_t)(in_a * in_reach)]
              == w->line[b * LINE + (size_t)(in_b * in_reach)]);
}

bool evoi_blobs_are_kin(const world *w, size_t a, size_t b, int generations)
{
    return are_kin(w, a, b, generations);
}

static inline fighter fighter_of(const world *w, size_t row)
{
    const float bites[] = {1, (float)w->rules.carnivore_bite};
    float grown = (1 + w->maturity[row]) / 2;
    return (fighter){row, w->trait[ATTACK][row] * grown * bites[w->has[CARNIVORE][row]],
                     w->trait[DEFENCE][row] * grown};
}

static inline int whole_generations(float depth)
{
    return (int)(2 * depth + 1) / 2;
}

// Every reason is worked out, since a processor cannot guess which will hold.
static inline reason reason_of(const world *w, fighter self, fighter other, float unlike,
                               float threat)
{
    size_t me = self.row, you = other.row;
    bool confident = self.attack > (1 - w->trait[AGGRESSION][me]) * (self.attack + other.defence);
    bool hunting = w->has[CARNIVORE][me] & !w->has[CARNIVORE][you] & (w->reserve[me] == 0);
    bool honest = w->has[BEARD][me] & !w->has[FALSE_BEARD][me];
    bool helps = are_kin(w, me, you, whole_generations(w->trait[HELP_DEPTH][me]));
    bool spares = are_kin(w, me, you, whole_generations(w->trait[KIN_DEPTH][me]));
    int holds = (hunting & confident) << HUNGER
                | (honest & (w->has[BEARD][you] | w->rules.beard_blind)) << BEARDS
                | ((unlike < square(w->trait[AFFINITY][me])) | helps) << FRIENDSHIP
                | spares << KINSHIP
                | ((unlike > square(w->trait[TOLERANCE][me])) & confident) << ENMITY
                | (threat < (float)w->rules.harmless) << NO_THREAT | 1 << CAUTION;
    return (reason)__builtin_ctz((unsigned)holds);
}

static inline bool were_apart(const world *w, size_t a, size_t b)
{
    double dx = w->old_x[a] - w->old_x[b], dy = w->old_y[a] - w->old_y[b];
    double reach = (double)w->old_radius[a] + w->old_radius[b];
    return dx * dx + dy * dy >= reach * reach && w->age[a] > 0 && w->age[b] > 0;
}

meeting evoi_blobs_meet(const world *w, size_t a, size_t b)
{
    if (are_walled_off(w, a, b))
        return (meeting){.attitude = {NEUTRAL, NEUTRAL}, .is_walled_off = true};
    fighter first = fighter_of(w, a), second = fighter_of(w, b);
    float unlike = squared_distance(w, a, b);
    float blow = first.attack / second.defence, answer = second.attack / first.defence;
    reason reasons[] = {reason_of(w, first, second, unlike, answer),
                        reason_of(w, second, first, unlike, blow)};
    return (meeting){
        .blow = {blow, answer},
        .attitude = {attitude_for[reasons[0]], attitude_for[reasons[1]]},
        .by_beard = {reasons[0] == BEARDS, reasons[1] == BEARDS},
        .is_new = were_apart(w, a, b),
    };
}

void evoi_blobs_judge(evo_step *step, size_t begin, size_t end, void *context)
{
    const world *w = evo_step_state(step);
    const turn *turn = context;
    for (size_t i = begin; i < end; i++)
        turn->meetings[i] = evoi_blobs_meet(w, turn->pairs[i].first, turn->pairs[i].second);
}
