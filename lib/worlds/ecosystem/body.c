#include "body.h"

#include <math.h>

stage evoi_ecosystem_stage(double age, double life_span)
{
    double root_span = sqrt(life_span), log_age = evo_log(age), spent = age / life_span;
    double youth = evo_exp(-LOG_OF_AGEING * spent), from_third = age - life_span / 3;
    return (stage){
        age,
        life_span,
        root_span,
        log_age,
        .log_next_age = evo_log(age + 1),
        .stoop = spent * spent,
        .freshness = evo_exp(-log_age / 32),
        .hunger = 1 + evo_exp(-from_third * from_third / (2 * life_span * sqrt(root_span))),
        .senility = (1 - youth) / (1 + youth),
    };
}

// The cap wins over the floor.
static double bounded(double growth, double floor, double cap)
{
    double size = floor + growth;
    size = size > floor ? size : floor;
    return size < cap ? size : cap;
}

static void grow_frame(const stage *s, double *t)
{
    double wasting = evo_exp((2 * t[WEIGHT_MULTIPLIER] + 1.5) * s->log_age) / (2 * s->life_span);
    t[HEIGHT] = bounded(0.5 * (1 + t[HEIGHT_MULTIPLIER]) * s->log_next_age - s->stoop,
                        t[BASE_HEIGHT], t[MAX_HEIGHT]);
    t[WEIGHT] = bounded(t[WEIGHT_MULTIPLIER] * s->life_span * s->log_next_age - wasting,
                        t[BASE_WEIGHT], t[MAX_WEIGHT]);
}

// Vitality and stamina rise from their base to a peak in the middle of life.
static double with_prime(const stage *s, double base, double multiplier)
{
    double from_middle = s->age - s->life_span / 2;
    double nearness = evo_exp(-from_middle * from_middle / (s->life_span * base));
    return base * (1 + 0.5 * multiplier * s->root_span * nearness);
}

static double with_sprint(const stage *s, double base, double multiplier)
{
    double from_peak = s->age - 0.4 * s->life_span;
    double nearness = evo_exp(-from_peak * from_peak / (multiplier * s->life_span * s->root_span));
    return base + 100 * multiplier * nearness;
}

static void grow_powers(const stage *s, kingdom kingdom, double *t)
{
    t[VITALITY] = with_prime(s, t[BASE_VITALITY], t[VITALITY_MULTIPLIER]);
    if (kingdom == PLANT)
        return;
    t[STAMINA] = with_prime(s, t[BASE_STAMINA], t[STAMINA_MULTIPLIER]);
    t[SPEED] = with_sprint(s, t[BASE_SPEED], t[SPEED_MULTIPLIER]);
    t[APPETITE] = t[BASE_APPETITE] * s->hunger;
}

// `factors` points to a species' factor for height, which that for weight follows.
static double build(const double *factors, double tallness, double heaviness)
{
    return 1 + factors[0] * tallness + factors[1] * heaviness;
}

// Height and weight are at most their caps, which bounds each build factor from below.
bool evoi_ecosystem_is_sturdy(const double *values)
{
    bool sturdy = true;
    for (size_t key = HEIGHT_ON_VITALITY; key <= HEIGHT_ON_SPEED; key += 2)
        sturdy &= build(&values[key], values[key] < 0, values[key + 1] < 0) > 0;
    return sturdy;
}

static void apply_build(const body *b, double *t)
{
    double tallness = t[HEIGHT] / t[MAX_HEIGHT], heaviness = t[WEIGHT] / t[MAX_WEIGHT];
    t[VITALITY] *= build(&b->values[HEIGHT_ON_VITALITY], tallness, heaviness);
    double vigour = 0.01 * t[VITALITY];
    if (b->kingdom == ANIMAL) {
        t[STAMINA] *= build(&b->values[HEIGHT_ON_STAMINA], tallness, heaviness);
        t[SPEED] *= build(&b->values[HEIGHT_ON_SPEED], tallness, heaviness);
        vigour = (vigour + 0.01 * t[STAMINA] + t[SPEED]) / 3;
    }
    t[FITNESS] = t[IMMUNITY] * vigour * b->stage->freshness;
}

static double death_factor(const body *b)
{
    double ratio = b->values[AGE_ON_DEATH_RATIO], fitness = b->traits[FITNESS];
    return fitness > 2 / LARGEST_TRAIT ? (ratio * b->stage->senility + 1 / fitness) / (ratio + 1)
                                       : LARGEST_TRAIT;
}

// One body is a long chain of exponentials and divisions, each waiting for the last. In short
// loops the processor works on several bodies at once.
void evoi_ecosystem_grow(body *bodies, size_t count)
{
    for (body *b = bodies; b < bodies + count; b++)
        grow_frame(b->stage, b->traits);
    for (body *b = bodies; b < bodies + count; b++)
        grow_powers(b->stage, b->kingdom, b->traits);
    for (body *b = bodies; b < bodies + count; b++)
        apply_build(b, b->traits);
    for (body *b = bodies; b < bodies + count; b++)
        b->traits[DEATH_FACTOR] = death_factor(b);
}
