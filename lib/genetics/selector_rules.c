// The built-in selection rules.
#include <evosim/maths.h>

#include "base/mix.h"
#include "base/sort.h"
#include "genetics/selector.h"

#include <math.h>
#include <string.h>

enum { RUNNERS_PER_RANGE = 512 };

typedef struct drawing {
    const evo_selection *selection;
    double strength;
    evoi_threads *threads;
    evoi_scratch *scratch;
    evo_error *error;
} drawing;

typedef double place_weight(const drawing *drawing, double first, double end);

static void *take(const drawing *drawing, size_t count, size_t size)
{
    return evoi_scratch_take(drawing->scratch, count, size, drawing->error);
}

static size_t *rank(const drawing *drawing, const double *keys, size_t count)
{
    return evoi_rank(drawing->threads, keys, count, drawing->scratch, drawing->error);
}

// Each pick is the best of `entrants` drawn evenly, so one entrant is a uniform draw.
static evo_status hold_tournaments(const drawing *drawing, size_t entrants, size_t *picks)
{
    const evo_selection *selection = drawing->selection;
    size_t left = selection->count;
    bool all = entrants == 1 && !selection->repeats && selection->wanted == left;
    size_t *remaining = all ? picks : take(drawing, left, sizeof *remaining);
    if (!remaining)
        return EVO_NO_MEMORY;
    for (size_t i = 0; i < left; i++)
        remaining[i] = i;
    // Even when all are picked their order is drawn, because callers pair neighbours. Picks then
    // fill the array from its end, as the remaining ones leave it.
    for (size_t pick = selection->wanted; pick-- > 0;) {
        size_t best = (size_t)evo_random_below(selection->random, left);
        for (size_t i = 1; i < entrants; i++) {
            size_t rival = (size_t)evo_random_below(selection->random, left);
            if (selection->scores[remaining[rival]] > selection->scores[remaining[best]])
                best = rival;
        }
        size_t winner = remaining[best];
        if (!selection->repeats)
            remaining[best] = remaining[--left];
        picks[pick] = winner;
    }
    return EVO_OK;
}

// The best weighs 1, so that no power or sum overflows.
static evo_status weigh_by_score(const drawing *drawing, double *weights)
{
    const double *scores = drawing->selection->scores;
    size_t count = drawing->selection->count;
    double best = -INFINITY, zero = 0;
    for (size_t i = 0; i < count; i++) {
        best = scores[i] > best ? scores[i] : best;
        zero = scores[i] < zero ? scores[i] : zero;
    }
    double unit = isfinite(best - zero) ? 1 : 0.5, span = unit * best - unit * zero;
    for (size_t i = 0; i < count; i++) {
        double share = span == 0 ? 1 : (unit * scores[i] - unit * zero) / span;
        weights[i] = drawing->strength == 1 ? share : evo_pow(share, drawing->strength);
    }
    return EVO_OK;
}

// The mean weight of the places from `first` up to `end`, where place 0 is the best.
static double rank_weight(const drawing *drawing, double first, double end)
{
    double last_place = fmax(1, (double)drawing->selection->count - 1);
    return drawing->strength - (drawing->strength - 1) * (first + end - 1) / last_place;
}

// The chance of winning a tournament from any of those places.
static double tournament_wins(const drawing *drawing, double first, double end)
{
    double count = (double)drawing->selection->count;
    return evo_pow(1 - first / count, drawing->strength)
           - evo_pow(1 - end / count, drawing->strength);
}

static double tournament_weight(const drawing *drawing, double first, double end)
{
    return tournament_wins(drawing, first, end) / (end - first);
}

static double truncation_weight(const drawing *drawing, double first, double end)
{
    const evo_selection *selection = drawing->selection;
    double least = selection->repeats ? 1 : (double)selection->wanted;
    double kept = fmax(least, round(drawing->strength * (double)selection->count));
    return fmax(0, fmin(end, kept) - first) / (end - first);
}

// Candidates with equal scores share the weights of their places.
static evo_status weigh_by_place(const drawing *drawing, place_weight *weight, double *weights)
{
    const double *scores = drawing->selection->scores;
    size_t count = drawing->selection->count;
    const size_t *order = rank(drawing, scores, count);
    if (!order)
        return EVO_NO_MEMORY;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && scores[order[end]] == scores[order[first]])
            end++;
        double shared = weight(drawing, (double)first, (double)end);
        for (size_t place = first; place < end; place++)
            weights[order[place]] = shared;
    }
    return EVO_OK;
}

// NULL for a rule that goes by scores.
static place_weight *place_weight_of(evoi_rule rule)
{
    return rule == EVOI_RANK         ? rank_weight
           : rule == EVOI_TOURNAMENT ? tournament_weight
           : rule == EVOI_TRUNCATION ? truncation_weight
                                     : NULL;
}

static evo_status weigh(const drawing *drawing, evoi_rule rule, double *weights)
{
    place_weight *weight = place_weight_of(rule);
    return weight ? weigh_by_place(drawing, weight, weights) : weigh_by_score(drawing, weights);
}

const double *evoi_rule_chances(const evo_selector *selector, const double *scores, size_t count,
                                evoi_scratch *scratch, evo_error *error)
{
    const evo_selection group = {.count = count, .scores = scores, .repeats = true};
    const drawing drawing = {&group, selector->strength, selector->threads, scratch, error};
    double *chances = take(&drawing, count, sizeof *chances);
    if (!chances || weigh(&drawing, selector->rule, chances))
        return NULL;
    place_weight *weight = place_weight_of(selector->rule);
    double best = weight ? weight(&drawing, 0, 1) : 1;
    for (size_t i = 0; i < count; i++)
        chances[i] /= best;
    return chances;
}

// Turns `weights` into running totals.
static evo_status draw_with_repeats(const drawing *drawing, double *weights, size_t *picks)
{
    const evo_selection *selection = drawing->selection;
    size_t count = selection->count, last = 0;
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        last = weights[i] > 0 ? i : last;
        weights[i] = total += weights[i];
    }
    // Where each equal slice of the total begins, so that a pick takes a step or two.
    size_t *starts = take(drawing, count + 1, sizeof *starts);
    if (!starts)
        return EVO_NO_MEMORY;
    double slices_per_unit = (double)count / total;
    for (size_t slice = 0, i = 0; slice <= count; slice++) {
        while (i < last && weights[i] * slices_per_unit < (double)slice)
            i++;
        starts[slice] = i;
    }
    for (size_t pick = 0; pick < selection->wanted; pick++) {
        double point = evoi_draw_unit(selection->random) * total;
        size_t i = starts[(size_t)(point * slices_per_unit)];
        while (i < last && weights[i] <= point)
            i++;
        picks[pick] = i;
    }
    return EVO_OK;
}

typedef struct race {
    evo_random random;
    double *weights;
} race;

// Turns weights into speeds. Each takes one draw, so a range can start in mid-stream.
static void run_race(void *context, size_t begin, size_t end)
{
    const race *race = context;
    evo_random random = {race->random.key, race->random.draws + begin};
    for (double *weight = race->weights + begin; weight < race->weights + end; weight++) {
        double time = evo_random_exponential(&random);
        *weight = *weight > 0 ? *weight / time : -time;
    }
}

// A race in which each finishes after an exponential time, at a rate of its weight, ends in the
// same order as drawing one by one from those left. Those without weight follow in random order.
static evo_status draw_without_repeats(const drawing *drawing, double *weights, size_t *picks)
{
    const evo_selection *selection = drawing->selection;
    race race = {*selection->random, weights};
    if (drawing->threads)
        evoi_threads_run(drawing->threads, selection->count, RUNNERS_PER_RANGE, run_race, &race);
    else
        run_race(&race, 0, selection->count);
    selection->random->draws += selection->count;
    const size_t *order = rank(drawing, weights, selection->count);
    if (!order)
        return EVO_NO_MEMORY;
    memcpy(picks, order, selection->wanted * sizeof *picks);
    return EVO_OK;
}

static evo_status put_best_first(const drawing *drawing, size_t *picks)
{
    size_t count = drawing->selection->wanted;
    double *scores = take(drawing, count, sizeof *scores);
    if (!scores)
        return EVO_NO_MEMORY;
    for (size_t i = 0; i < count; i++)
        scores[i] = drawing->selection->scores[picks[i]];
    size_t *order = rank(drawing, scores, count);
    if (!order)
        return EVO_NO_MEMORY;
    for (size_t i = 0; i < count; i++)
        order[i] = picks[order[i]];
    memcpy(picks, order, count * sizeof *picks);
    return EVO_OK;
}

evo_status evoi_rule_draw(const evo_selector *selector, const evo_selection *selection,
                          evoi_scratch *scratch, size_t *picks, evo_error *error)
{
    const drawing drawing = {selection, selector->strength, selector->threads, scratch, error};
    evoi_rule rule = selector->rule;
    if (rule == EVOI_UNIFORM || rule == EVOI_TOURNAMENT)
        return hold_tournaments(&drawing, rule == EVOI_UNIFORM ? 1 : (size_t)selector->strength,
                                picks);

    double *weights = take(&drawing, selection->count, sizeof *weights);
    if (!weights)
        return EVO_NO_MEMORY;
    evo_status status = weigh(&drawing, rule, weights);
    if (!status)
        status = (selection->repeats ? draw_with_repeats : draw_without_repeats)(&drawing, weights,
                                                                                 picks);
    if (!status && rule == EVOI_ASSORTATIVE)
        status = put_best_first(&drawing, picks);
    return status;
}
