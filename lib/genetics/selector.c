// Selectors: the built-in rules, and the checks of what goes into one and what comes out.
#include "genetics/selector.h"

#include <evosim/maths.h>

#include "base/mix.h"
#include "base/sized.h"
#include "base/sort.h"
#include "base/system.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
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
    evoi_threads_run(drawing->threads, selection->count, RUNNERS_PER_RANGE, run_race, &race);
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

// Fills `picks` with exactly `wanted` indices by a built-in rule. The selection must be valid.
static evo_status draw_by_rule(const evo_selector *selector, const evo_selection *selection,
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

const char *const evoi_rule_names[] = {"uniform",    "roulette",    "rank", "tournament",
                                       "truncation", "assortative", NULL};

static const struct {
    double initial, min, max;
} strengths[] = {
    [EVOI_UNIFORM] = {0, 0, 0},      [EVOI_ROULETTE] = {1, 0, 100},
    [EVOI_RANK] = {2, 1, 2},         [EVOI_TOURNAMENT] = {3, 1, 1000},
    [EVOI_TRUNCATION] = {0.5, 0, 1}, [EVOI_ASSORTATIVE] = {1, 0, 100},
};

evo_status evoi_selector_parse(const char *text, evo_selector *selector, evo_error *error)
{
    char name[64] = "";
    size_t length = strcspn(text, ":");
    memcpy(name, text, length < sizeof name ? length : sizeof name - 1);
    int rule = evoi_name_index(evoi_rule_names, name);
    if (rule < 0)
        return EVOI_FAIL(error, EVO_INVALID, "unknown selector \"%s\"%s", text,
                         EVOI_HINT(name, evoi_rule_names));
    double strength = strengths[rule].initial;
    if (text[length] && rule == EVOI_UNIFORM)
        return EVOI_FAIL(error, EVO_INVALID, "selector \"%s\": uniform has no strength", text);
    bool whole = rule == EVOI_TOURNAMENT;
    if (text[length]
        && (!evoi_parse_double(text + length + 1, &strength) || strength < strengths[rule].min
            || strength > strengths[rule].max || (whole && strength != floor(strength))))
        return EVOI_FAIL(error, EVO_INVALID,
                         "selector \"%s\": its strength must be a %snumber from %g to %g", text,
                         whole ? "whole " : "", strengths[rule].min, strengths[rule].max);
    *selector = (evo_selector){.rule = (evoi_rule)rule, .strength = strength};
    return EVO_OK;
}

static evo_status box(evo_selector value, evo_selector **selector, evo_error *error)
{
    *selector = malloc(sizeof value);
    if (!*selector)
        return EVOI_NO_MEMORY(error);
    **selector = value;
    return EVO_OK;
}

evo_status evo_selector_create(const char *rule, evo_selector **selector, evo_error *error)
{
    if (!rule || !selector)
        return EVOI_NULL_ARGUMENT(error);
    *selector = NULL;
    evo_selector value;
    evo_status status = evoi_selector_parse(rule, &value, error);
    return status ? status : box(value, selector, error);
}

evo_status evo_selector_create_custom(evo_select_fn *select, void *user, evo_selector **selector,
                                      evo_error *error)
{
    if (!select || !selector)
        return EVOI_NULL_ARGUMENT(error);
    return box((evo_selector){.custom = select, .user = user}, selector, error);
}

void evo_selector_destroy(evo_selector *selector)
{
    free(selector);
}

static evo_status check_selection(const evo_selection *selection, evo_error *error)
{
    if (selection->wanted > 0 && !selection->at_most
        && selection->count < (selection->repeats ? 1 : selection->wanted))
        return EVOI_FAIL(error, EVO_INVALID, "cannot pick %zu of %zu candidates%s",
                         selection->wanted, selection->count,
                         selection->repeats ? "" : " without repeats");
    for (size_t i = 0; i < selection->count; i++)
        if (!isfinite(selection->scores[i]))
            return EVOI_FAIL(error, EVO_INVALID, "candidate %zu has score %s; it must be finite", i,
                             isnan(selection->scores[i]) ? "NaN" : "infinity");
    return EVO_OK;
}

// Keeps the first of each repeated pick. `*repeated` is one of those dropped, if any were.
static evo_status drop_repeats(size_t candidates, evoi_scratch *scratch, size_t *picks,
                               size_t *picked, size_t *repeated, evo_error *error)
{
    bool *taken = evoi_scratch_take(scratch, candidates, sizeof *taken, error);
    if (!taken)
        return EVO_NO_MEMORY;
    memset(taken, 0, candidates * sizeof *taken);
    size_t kept = 0;
    for (size_t i = 0; i < *picked; i++) {
        size_t pick = picks[i];
        if (taken[pick])
            *repeated = pick;
        else
            picks[kept++] = pick;
        taken[pick] = true;
    }
    *picked = kept;
    return EVO_OK;
}

static evo_status ask_custom(const evo_selector *selector, const evo_selection *selection,
                             evoi_scratch *scratch, size_t *picks, size_t *picked, evo_error *error)
{
    // A pick that the callback leaves unwritten is then caught as out of range.
    memset(picks, 0xff, selection->wanted * sizeof *picks);
    evo_error reported = {0};
    evo_status status = selector->custom(selection, picks, picked, selector->user, &reported);
    evoi_float_enter();
    if (status)
        return evoi_callback_failed(error, status, &reported, "the selector");
    if (*picked > selection->wanted || (*picked < selection->wanted && !selection->at_most))
        return EVOI_FAIL(error, EVO_CALLBACK, "the selector picked %zu when asked for %s %zu",
                         *picked, selection->at_most ? "at most" : "exactly", selection->wanted);
    for (size_t i = 0; i < *picked; i++)
        if (picks[i] >= selection->count)
            return EVOI_FAIL(error, EVO_CALLBACK,
                             "the selector's pick %zu is index %zu, but there are %zu candidates",
                             i, picks[i], selection->count);
    size_t repeated = SIZE_MAX;
    if (!selection->repeats)
        status = drop_repeats(selection->count, scratch, picks, picked, &repeated, error);
    if (repeated != SIZE_MAX)
        return EVOI_FAIL(error, EVO_CALLBACK,
                         "the selector picked index %zu twice, where repeats are not allowed",
                         repeated);
    return status;
}

static evo_status ask_rule(const evo_selector *selector, const evo_selection *selection,
                           evoi_scratch *scratch, size_t *picks, size_t *picked, evo_error *error)
{
    evo_selection exact = *selection;
    bool thinned = selection->at_most && !selection->repeats && selector->rule != EVOI_UNIFORM;
    exact.repeats |= thinned;
    if (!exact.repeats && exact.wanted > exact.count)
        *picked = exact.wanted = exact.count;
    size_t repeated;
    evo_status status = draw_by_rule(selector, &exact, scratch, picks, error);
    if (!status && thinned)
        status = drop_repeats(exact.count, scratch, picks, picked, &repeated, error);
    return status;
}

evo_status evoi_selector_pick(const evo_selector *selector, const evo_selection *selection,
                              evoi_scratch *scratch, size_t *picks, size_t *picked,
                              evo_error *error)
{
    *picked = 0;
    evo_status status = check_selection(selection, error);
    if (status || selection->count == 0 || selection->wanted == 0)
        return status;
    *picked = selection->wanted;
    status = (selector->custom ? ask_custom : ask_rule)(selector, selection, scratch, picks, picked,
                                                        error);
    if (status)
        *picked = 0;
    return status;
}

evo_status evo_selector_pick(const evo_selector *selector, const evo_selection *selection,
                             size_t *picks, size_t *picked, evo_error *error)
{
    if (!selector || !selection)
        return EVOI_NULL_ARGUMENT(error);
    evo_selection own;
    if (!EVOI_ADOPT(evo_selection, context, &own, selection))
        return EVOI_FAIL(error, EVO_INVALID,
                         "selection.size is %zu; set it to sizeof(evo_selection)", selection->size);
    if (!selection->random || (!selection->scores && selection->count > 0)
        || (!picks && selection->wanted > 0))
        return EVOI_NULL_ARGUMENT(error);

    size_t unwanted;
    evoi_heap heap = {.budget = SIZE_MAX / 2};
    evoi_scratch scratch = {.heap = &heap};
    evoi_float_mode mode = evoi_float_enter();
    evo_status status =
        evoi_selector_pick(selector, &own, &scratch, picks, picked ? picked : &unwanted, error);
    evoi_float_leave(mode);
    evoi_scratch_free(&scratch);
    return status;
}
