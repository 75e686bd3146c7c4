// Creates selectors, and checks what goes into one and what comes out.
#include "genetics/selector.h"

#include "base/cpu.h"
#include "base/error.h"
#include "base/sized.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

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
    if (rule < 0) {
        evoi_hint hint = {.wanted = name};
        for (int i = 0; evoi_rule_names[i]; i++)
            evoi_hint_offer(&hint, evoi_rule_names[i]);
        return EVOI_FAIL(error, EVO_INVALID, "unknown selector \"%s\"%s", text,
                         evoi_hint_text(&hint));
    }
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
    evo_status status = evoi_rule_draw(selector, &exact, scratch, picks, error);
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
