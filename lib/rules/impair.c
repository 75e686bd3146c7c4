// Blinds or scrambles named senses, between the rule that fills them and whatever thinks.
#include "base/mix.h"
#include "base/text.h"
#include "rules/rules.h"

#include <string.h>

enum { INTACT, BLIND, MIRRORED, BORROWED };

// What is done to each sense of one kind, and which takes its place in a mirror.
typedef struct impairment {
    uint8_t ways[EVO_DENSE_MAX_UNITS], twins[EVO_DENSE_MAX_UNITS];
} impairment;

static bool covers(const char *name, const char *sense)
{
    size_t length = strlen(name);
    return strncmp(name, sense, length) == 0 && (!sense[length] || sense[length] == '_');
}

// The length of what comes before the last word of a sense's name, if that is `word`. Else -1.
static int stem_before(const char *sense, const char *word)
{
    const char *bar = strrchr(sense, '_'), *last = bar ? bar + 1 : sense;
    return strcmp(last, word) == 0 ? (int)(last - sense) : -1;
}

// A sense of the left that has a twin on the right swaps with it. One that has none changes sign.
static bool mirror(const char *const *senses, size_t left, impairment *harm)
{
    int stem = stem_before(senses[left], "left");
    if (stem < 0)
        return false;
    size_t twin = left;
    for (size_t i = 0; senses[i]; i++)
        if (stem_before(senses[i], "right") == stem
            && strncmp(senses[i], senses[left], (size_t)stem) == 0)
            twin = i;
    harm->twins[left] = (uint8_t)twin;
    harm->twins[twin] = (uint8_t)left;
    harm->ways[left] = harm->ways[twin] = MIRRORED;
    return true;
}

static void impair_name(evo_step *step, const char *name, bool blinds, impairment *harm)
{
    const char *const *senses = step->model->def.senses;
    if (evoi_name_index(senses, name) < 0) // EVO_DEFINE may have renamed those of an array
        senses = step->model->rules->sense_names;
    int exact = evoi_name_index(senses, name);
    bool covered[EVO_DENSE_MAX_UNITS] = {0}, any = false, sided = false;
    for (size_t i = 0; i < step->model->rules->sense_count; i++) {
        any |= covered[i] = exact < 0 ? covers(name, senses[i]) : (size_t)exact == i;
        sided |= covered[i] && !blinds && mirror(senses, i, harm);
    }
    if (!any)
        evo_step_fail(step, EVO_INVALID, "%s has no sense \"%s\"%s", step->model->def.name, name,
                      EVOI_HINT(name, senses));
    for (size_t i = 0; !sided && i < step->model->rules->sense_count; i++)
        if (covered[i])
            harm->ways[i] = blinds ? BLIND : BORROWED;
}

// Whether a name such as "grazer:threat" is meant for a kind. It loses what comes before the sense.
static bool is_for(evo_step *step, char **name, int kind)
{
    char *colon = strchr(*name, ':');
    if (!colon)
        return true;
    *colon = '\0';
    const char *const *kinds = step->model->rules->kind_names;
    int named = evoi_name_index(kinds, *name);
    if (named < 0)
        evo_step_fail(step, EVO_INVALID, "%s has no kind \"%s\"%s", step->model->def.name, *name,
                      EVOI_HINT(*name, kinds));
    *name = colon + 1;
    return kind < 0 || named == kind;
}

// Whether the lists name any sense of a kind, or of any kind if that is -1.
static bool read_lists(evo_step *step, const char *blind, const char *scramble, int kind,
                       impairment *harm)
{
    bool any = false;
    // Blindness comes last, so that it stands where both name a sense.
    for (int blinds = 0; blinds < 2; blinds++) {
        const char *list = blinds ? blind : scramble;
        while (list && *(list += strspn(list, ", "))) {
            char text[160], *name = text;
            size_t length = strcspn(list, ", ");
            evoi_format(text, sizeof text, "%.*s", (int)EVOI_CLAMP(length, 1, sizeof text), list);
            list += length;
            if (is_for(step, &name, kind)) {
                impair_name(step, name, blinds, harm);
                any = true;
            }
        }
    }
    return any;
}

void evoi_rules_check_senses(evo_step *step, const char *blind, const char *scramble)
{
    read_lists(step, blind, scramble, -1, &(impairment){0});
}

uint32_t evoi_rules_mindless(evo_step *step)
{
    evoi_plan plan = {0};
    if (step->model->rules)
        evoi_rules_plan(step->model->rules, step->state, evo_step_time(step), &plan);
    return plan.mindless;
}

const uint8_t *evoi_run_sides(const evoi_run *run)
{
    const evoi_knock_out *knock_out = run->step->knock_out;
    const evo_agents *agents = &run->state->agents;
    uint8_t *sides = knock_out ? evoi_step_take(run->step, agents->count, sizeof *sides) : NULL;
    for (size_t home = run->first_home; sides && home < agents->count; home++)
        sides[home] = evoi_is_impaired(knock_out, agents->founder[home]);
    return sides;
}

static void impair_row(const evoi_run *run, const impairment *harm, uint32_t row,
                       const float *truth, uint32_t donor, bool flips)
{
    size_t stride = run->frame.sense_stride;
    float *senses = run->frame.senses + row * stride;
    for (size_t i = 0; i < run->rules->sense_count; i++) {
        size_t twin = harm->twins[i];
        if (harm->ways[i] == BLIND)
            senses[i] = 0;
        else if (harm->ways[i] == BORROWED)
            senses[i] = truth[donor * stride + i];
        else if (harm->ways[i] == MIRRORED && flips)
            senses[i] = twin == i ? -senses[i] : truth[row * stride + twin];
    }
}

// Impairs all of a kind, or one half if there is a `knock_out`. Rows are listed in id order, so
// that neither their order nor threads can matter.
static void impair_kind(evoi_run *run, uint32_t phase, int kind, const evoi_knock_out *knock_out)
{
    impairment harm = {0};
    if (!read_lists(run->step, knock_out ? knock_out->blind : run->tail->blind,
                    knock_out ? knock_out->scramble : run->tail->scramble, kind, &harm))
        return;
    evoi_scratch mark = run->step->scratch;
    size_t size = run->frame.sense_stride * sizeof(float), count = 0;
    uint32_t *rows = evoi_step_take(run->step, run->count, sizeof *rows);
    float *truth = evoi_step_take(run->step, run->count, size);
    if (!truth)
        return;
    memcpy(truth, run->frame.senses, run->count * size);
    for (size_t home = 0; home < run->count; home++) {
        uint32_t row = rows[count] = evoi_row_of(run, home);
        count += evoi_kind_of(run, row) == kind && !evoi_fates(run, EVOI_FROM)[row];
    }
    evo_random stream = evo_step_random(run->step, EVOI_DRAW_SCRAMBLE + phase, knock_out != NULL);
    for (size_t i = 0; i < count; i++) {
        if (knock_out && !run->sides[evoi_home_of(run, rows[i])])
            continue;
        evo_random random = evo_random_branch(&stream, evoi_id_of(run, rows[i]));
        bool flips = evoi_draw(&random) & 1;
        impair_row(run, &harm, rows[i], truth, rows[evo_random_below(&random, count)], flips);
    }
    evoi_scratch_rewind(&run->step->scratch, &mark);
}

void evoi_run_impair(evoi_run *run, uint32_t phase)
{
    const evoi_knock_out *knock_out = run->step->knock_out;
    if (!knock_out && !run->tail->blind[0] && !run->tail->scramble[0])
        return;
    for (int kind = 0; run->rules->kind_names[kind]; kind++) {
        impair_kind(run, phase, kind, NULL);
        if (knock_out && knock_out->kinds >> kind & 1)
            impair_kind(run, phase, kind, knock_out);
    }
}
