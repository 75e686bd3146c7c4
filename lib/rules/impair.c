// Blinds or scrambles named senses, between the rule that fills them and whatever thinks.
#include "base/mix.h"
#include "base/text.h"
#include "rules/rules.h"

#include <string.h>

enum { INTACT, BLIND, MIRRORED, BORROWED };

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
static bool mirror(const char *const *senses, size_t left, evoi_impairment *impairment)
{
    int stem = stem_before(senses[left], "left");
    if (stem < 0)
        return false;
    size_t twin = left;
    for (size_t i = 0; senses[i]; i++)
        if (stem_before(senses[i], "right") == stem
            && strncmp(senses[i], senses[left], (size_t)stem) == 0)
            twin = i;
    impairment->twins[left] = (uint8_t)twin;
    impairment->twins[twin] = (uint8_t)left;
    impairment->ways[left] = impairment->ways[twin] = MIRRORED;
    return true;
}

static void impair_name(evo_step *step, const char *name, bool blinds, evoi_impairment *impairment)
{
    const char *const *senses = step->model->def.senses;
    if (evoi_name_index(senses, name) < 0) // EVO_DEFINE may have renamed those of an array
        senses = step->model->rules->sense_names;
    int exact = evoi_name_index(senses, name);
    bool covered[EVO_DENSE_MAX_UNITS] = {0}, any = false, sided = false;
    for (size_t i = 0; i < step->model->rules->sense_count; i++) {
        any |= covered[i] = exact < 0 ? covers(name, senses[i]) : (size_t)exact == i;
        sided |= covered[i] && !blinds && mirror(senses, i, impairment);
    }
    if (!any)
        evo_step_fail(step, EVO_INVALID, "%s has no sense \"%s\"%s", step->model->def.name, name,
                      EVOI_HINT(name, senses));
    for (size_t i = 0; !sided && i < step->model->rules->sense_count; i++)
        if (covered[i])
            impairment->ways[i] = blinds ? BLIND : BORROWED;
}

void evoi_impairment_read(evo_step *step, const char *blind, const char *scramble,
                          evoi_impairment *impairment)
{
    // Blindness comes last, so that it stands where both name a sense.
    for (int blinds = 0; blinds < 2; blinds++) {
        const char *list = blinds ? blind : scramble;
        while (list && *(list += strspn(list, ", "))) {
            char name[80];
            int length = (int)strcspn(list, ", ");
            evoi_format(name, sizeof name, "%.*s", length, list);
            impair_name(step, name, blinds, impairment);
            list += length;
        }
    }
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

static void impair_row(const evoi_run *run, const evoi_impairment *impairment, uint32_t row,
                       const float *truth, uint32_t donor, bool flips)
{
    size_t stride = run->frame.sense_stride;
    float *senses = run->frame.senses + row * stride;
    for (size_t i = 0; i < run->rules->sense_count; i++) {
        size_t twin = impairment->twins[i];
        if (impairment->ways[i] == BLIND)
            senses[i] = 0;
        else if (impairment->ways[i] == BORROWED)
            senses[i] = truth[donor * stride + i];
        else if (impairment->ways[i] == MIRRORED && flips)
            senses[i] = twin == i ? -senses[i] : truth[row * stride + twin];
    }
}

// Rows are listed in id order, so that neither their order nor threads can matter.
static void impair_kind(evoi_run *run, uint32_t phase, uint8_t kind, const float *truth)
{
    const evoi_knock_out *knock_out = run->step->knock_out;
    uint32_t *rows = evoi_step_take(run->step, run->count, sizeof *rows), count = 0;
    for (size_t home = 0; rows && home < run->count; home++) {
        uint32_t row = rows[count] = evoi_row_of(run, home);
        count += evoi_kind_of(run, row) == kind && !evoi_fates(run, EVOI_FROM)[row];
    }
    evo_random stream = evo_step_random(run->step, EVOI_DRAW_SCRAMBLE + phase, 0);
    for (uint32_t i = 0; i < count; i++) {
        if (!run->sides[evoi_home_of(run, rows[i])])
            continue;
        evo_random random = evo_random_branch(&stream, evoi_id_of(run, rows[i]));
        bool flips = evoi_draw(&random) & 1;
        impair_row(run, &knock_out->impairment, rows[i], truth,
                   rows[evo_random_below(&random, count)], flips);
    }
}

void evoi_run_impair(evoi_run *run, uint32_t phase)
{
    const evoi_knock_out *knock_out = run->step->knock_out;
    size_t size = run->frame.sense_stride * sizeof(float);
    float *truth = knock_out ? evoi_step_take(run->step, run->count, size) : NULL;
    if (!truth)
        return;
    memcpy(truth, run->frame.senses, run->count * size);
    for (size_t kind = 0; kind < run->rules->of[EVOI_A_KIND].count; kind++)
        if (knock_out->kinds >> kind & 1)
            impair_kind(run, phase, (uint8_t)kind, truth);
}
