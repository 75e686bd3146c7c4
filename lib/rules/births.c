// Decides who is born, has the world's rule see each child, and adds those that it keeps. Children
// are numbered by their parents' ids, so no order of rows or threads can matter. Here rows are
// in the order of the table.
#include "base/mix.h"
#include "rules/rules.h"

#include <inttypes.h>
#include <string.h>

typedef struct broods {
    evoi_brood *items;
    size_t count;
} broods;

// The scores of the living by table row, and the kind that is being judged.
typedef struct judging {
    const evoi_run *run;
    double *scores;
    uint8_t kind;
} judging;

static bool is_alive(const evoi_run *run, size_t home)
{
    return !evoi_fates(run, EVOI_FROM)[home];
}

static double *score_all(evoi_run *run)
{
    const double *merits = evoi_run_ask(run, EVOI_MERIT);
    double *scores = evoi_step_take(run->step, run->count, sizeof *scores);
    if (!scores)
        return NULL;
    evoi_items fields = run->rules->of[EVOI_A_FIELD];
    const evoi_column *first = fields.count ? evoi_rules_column(run, fields.items) : NULL;
    for (size_t home = 0; home < run->count; home++) {
        scores[home] =
            merits  ? merits[home]
            : first ? evoi_column_number(first, home)
                    : fmax((double)run->frame.time - (double)run->state->agents.born[home], 0);
        if (!isfinite(scores[home]))
            evo_step_fail(run->step, EVO_CALLBACK, "%s gave agent %" PRIu64 " a merit of %g",
                          run->rules->declared.name, run->state->agents.id[home], scores[home]);
    }
    return evo_step_failed(run->step) ? NULL : scores;
}

static double merit_in_kind(const evo_step *step, size_t home, const void *context)
{
    (void)step;
    const judging *j = context;
    return evoi_kind_at(j->run, home) == j->kind && is_alive(j->run, home) ? j->scores[home] : NAN;
}

// The living of one kind among `homes`, or among all if that is NULL.
static evo_candidates candidates_of(const judging *j, const size_t *homes, size_t count,
                                    uint32_t phase)
{
    evo_step *step = j->run->step;
    size_t *rows = evoi_step_take(step, count, sizeof *rows), listed = 0;
    double *scores = evoi_step_take(step, count, sizeof *scores);
    for (size_t i = 0; scores && i < count; i++) {
        rows[listed] = homes ? homes[i] : i;
        scores[listed] = merit_in_kind(step, rows[listed], j);
        listed += isnan(scores[listed]) ? 0 : 1;
    }
    return (evo_candidates){sizeof(evo_candidates),
                            EVOI_AGENTS_TABLE,
                            rows,
                            scores,
                            listed,
                            .group = j->run->rules->kind_names[j->kind],
                            .random = evo_step_random(step, EVOI_DRAW_LOTTERY + phase, j->kind)};
}

static void apply_selector(evoi_run *run, uint32_t phase, broods *list)
{
    judging j = {run, score_all(run), 0};
    size_t *homes = evoi_step_take(run->step, list->count, sizeof *homes);
    bool *allowed = evo_step_scratch(run->step, run->count, sizeof *allowed);
    if (!j.scores || !allowed)
        return;
    for (size_t i = 0; i < list->count; i++)
        homes[i] = list->items[i].parent;
    for (; j.kind < run->rules->of[EVOI_A_KIND].count; j.kind++) {
        evo_candidates candidates = candidates_of(&j, homes, list->count, phase);
        candidates.wanted = candidates.count;
        candidates.at_most = true;
        candidates.rule = "uniform";
        candidates.merit = merit_in_kind;
        candidates.context = &j;
        size_t picked = 0;
        const size_t *picks =
            candidates.count ? evo_step_select(run->step, &candidates, &picked) : NULL;
        for (size_t i = 0; i < picked; i++)
            allowed[picks[i]] = true;
    }
    for (size_t i = 0; i < list->count; i++)
        list->items[i].count *= allowed[homes[i]];
}

// Each child that was asked for draws a ticket, and there is room for the best.
static void apply_cap(evoi_run *run, uint32_t phase, const broods *list)
{
    size_t asked = 0, living = 0;
    for (size_t i = 0; i < list->count; i++)
        asked += list->items[i].count;
    if ((double)(run->count + asked) <= run->plan.cap)
        return;
    for (size_t row = 0; row < run->count; row++)
        living += !evoi_fates(run, EVOI_FROM)[row];
    size_t room = (size_t)EVOI_CLAMP(run->plan.cap - (double)living, 0, (double)asked);
    double *tickets = evoi_step_take(run->step, asked, sizeof *tickets);
    evoi_brood **owners = evoi_step_take(run->step, asked, sizeof *owners);
    if (!owners)
        return;
    size_t child = 0;
    for (evoi_brood *brood = list->items; brood < list->items + list->count; brood++) {
        evo_random random = evo_step_random(run->step, EVOI_DRAW_LOTTERY + EVOI_MOST_PHASES + phase,
                                            evoi_id_of(run, brood->parent));
        for (; brood->count > 0; brood->count--, child++) {
            tickets[child] = evoi_draw_unit(&random);
            owners[child] = brood;
        }
    }
    const size_t *order = evo_step_rank(run->step, tickets, asked);
    for (size_t i = 0; order && i < room; i++)
        owners[order[i]]->count++;
}

// The row of an agent that is still alive, or EVOI_NOBODY.
static uint32_t living_row(const evoi_run *run, uint64_t id, size_t home)
{
    if (home >= run->count || run->state->agents.id[home] != id)
        home = evo_step_find(run->step, EVOI_AGENTS_TABLE, id);
    return home == EVO_NO_ROW || !is_alive(run, home) ? EVOI_NOBODY : (uint32_t)home;
}

// One brood for each living parent, in id order. Its last request counts.
static broods list_requests(evoi_run *run)
{
    evoi_wishes wishes = run->births;
    broods list = {evoi_step_take(run->step, wishes.count, sizeof *list.items), 0};
    double *earliness = evoi_step_take(run->step, wishes.count, sizeof *earliness);
    for (size_t i = 0; earliness && i < wishes.count; i++)
        earliness[i] = -(double)wishes.items[i].id;
    const size_t *order = earliness ? evo_step_rank(run->step, earliness, wishes.count) : NULL;
    for (size_t i = 0; order && i < wishes.count; i++) {
        const evoi_wish *wish = &wishes.items[order[i]];
        if (i + 1 < wishes.count && wishes.items[order[i + 1]].id == wish->id)
            continue;
        uint32_t parent = living_row(run, wish->id, wish->home);
        uint32_t mate =
            wish->other_id ? living_row(run, wish->other_id, wish->other_home) : EVOI_NOBODY;
        if (parent != EVOI_NOBODY && (mate != EVOI_NOBODY || !wish->other_id))
            list.items[list.count++] = (evoi_brood){parent, mate, .count = wish->which};
    }
    run->births.count = 0;
    return list;
}

// Drops the empty broods, and returns the number of young.
static size_t number_young(broods *list)
{
    size_t young = 0, kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        list->items[kept] = list->items[i];
        list->items[kept].first = (uint32_t)young;
        young += list->items[kept].count;
        kept += list->items[kept].count > 0;
    }
    list->count = kept;
    return young;
}

static void add_young(evoi_run *run, broods list, size_t count)
{
    uint32_t *children = evoi_step_take(run->step, count, sizeof *children);
    size_t first = run->count, born = 0;
    size_t *parents = evoi_step_take(run->step, 2 * count, sizeof *parents);
    for (const evoi_brood *brood = list.items; parents && brood < list.items + list.count;
         brood++) {
        for (uint32_t child = brood->first; child < brood->first + brood->count; child++) {
            if (evoi_fates(run, EVOI_CHILD)[child])
                continue;
            parents[2 * born] = brood->parent;
            parents[2 * born + 1] = brood->mate == EVOI_NOBODY ? EVO_NO_ROW : brood->mate;
            children[born++] = child;
        }
    }
    if (born == 0 || evo_step_add(run->step, EVOI_AGENTS_TABLE, born) == EVO_NO_ROW)
        return;
    for (size_t i = 0; i < born; i++)
        evoi_step_set_parents(run->step, first + i, parents[2 * i], parents[2 * i + 1]);
    evoi_run_deliver(run, children, born);
    evoi_run_endow(run, first, parents);
    evoi_table *table = &run->step->tables[EVOI_AGENTS_TABLE];
    if (table->first_unconfined_id == run->state->agents.id[first])
        table->first_unconfined_id = table->next_id;
    evoi_run_develop(run, first, born);
    if (evo_step_reached(run->step, 0))
        return;
    if (run->plan.herald)
        run->plan.herald(run->step, 0, first, parents[0]);
    else
        evo_step_milestone(run->step, 0, first, parents[0],
                           "The first child was born to %s %" PRIu64,
                           run->rules->kind_names[evoi_kind_at(run, parents[0])],
                           run->state->agents.id[parents[0]]);
}

static void bear(evoi_run *run, uint32_t phase, broods list, bool replaces)
{
    size_t count = number_young(&list);
    if (count > EVOI_MAX_ROWS - run->count)
        evo_step_fail(run->step, EVO_NO_MEMORY, "%zu children are more than the limit", count);
    if (count > 0 && evoi_run_expect(run, count)) {
        const float *const *weights = run->frame.weights;
        run->frame.broods = list.items;
        run->frame.weights = NULL;
        evoi_run_forget_answers(run);
        evoi_run_phase(run, phase, list.count, count);
        run->frame.broods = NULL;
        run->frame.weights = weights;
        evoi_run_receive(run);
        evoi_run_settle(run, phase, list.items, list.count);
    }
    uint8_t *fates = evoi_run_write_back(run, count);
    for (size_t home = 0; replaces && fates && home < run->count; home++)
        fates[home] = fates[home] ? fates[home] : run->rules->old_age;
    add_young(run, list, count);
    evoi_run_unpack(run, fates);
}

void evoi_run_births(evoi_run *run, uint32_t phase)
{
    evo_step *step = run->step;
    step->has_selected = true;
    if ((!run->packed && run->births.count == 0) || !evoi_run_pack_in_order(run))
        return;
    broods list = list_requests(run);
    if (!step->natural && list.count > 0)
        apply_selector(run, phase, &list);
    apply_cap(run, phase, &list);
    bear(run, phase, list, false);
}

void evo_step_breed(evo_step *step, const size_t *parents, const size_t *mates, size_t count)
{
    evoi_run run;
    if (step->model->rules)
        evoi_run_begin(&run, step);
    uint32_t phase = step->model->rules ? evoi_run_hook(&run, EVOI_CONCEIVE) : EVOI_NOBODY;
    if (phase == EVOI_NOBODY)
        evo_step_fail(step, EVO_CALLBACK, "%s called %s, but lists no EVO_CONCEIVE",
                      step->model->def.name, __func__);
    if (phase == EVOI_NOBODY || !evoi_step_may_change(step, __func__) || !evoi_run_pack(&run, 0))
        return;
    broods list = {evoi_step_take(step, count, sizeof *list.items), 0};
    uint32_t *earlier = evo_step_scratch(step, run.count, sizeof *earlier);
    for (; list.items && earlier && list.count < count; list.count++) {
        size_t parent = parents[list.count], mate = mates ? mates[list.count] : parent;
        if (parent >= run.count || mate >= run.count) {
            evo_step_fail(step, EVO_CALLBACK, "%s called %s with a row that no agent has",
                          step->model->def.name, __func__);
            return;
        }
        // Counting earlier children keeps two calls in one step from drawing the same mutations.
        list.items[list.count] =
            (evoi_brood){(uint32_t)parent, mates ? (uint32_t)mate : EVOI_NOBODY, .count = 1,
                         .nth = run.state->agents.children[parent] + earlier[parent]++};
    }
    bear(&run, phase, list, false);
}

// Adds a brood of one for each child of a kind. Some selectors put the best first, so mates are the
// picks that stand side by side.
static void pick_generation(judging *j, uint32_t phase, broods *list, uint32_t *earlier)
{
    const evoi_run *run = j->run;
    size_t stride = run->plan.sexual ? 2 : 1, picked = 0;
    evo_candidates candidates = candidates_of(j, NULL, run->count, phase);
    candidates.wanted = stride * (size_t)run->plan.founders[j->kind];
    candidates.repeats = true;
    candidates.rule = run->plan.selection;
    const size_t *picks =
        candidates.count ? evo_step_select(run->step, &candidates, &picked) : NULL;
    for (size_t i = 0; i + stride <= picked; i += stride)
        list->items[list->count++] =
            (evoi_brood){(uint32_t)picks[i], stride > 1 ? (uint32_t)picks[i + 1] : EVOI_NOBODY,
                         .count = 1, .nth = earlier[picks[i]]++};
}

void evoi_run_generation(evoi_run *run, uint32_t phase)
{
    uint64_t period = (uint64_t)EVOI_CLAMP(run->plan.phases[phase].amount, 1, 0x1p53);
    if (evoi_step_now(run->step) % period != 0 || !evoi_run_pack_in_order(run))
        return;
    double total = 0;
    size_t kinds = run->rules->of[EVOI_A_KIND].count;
    for (size_t kind = 0; kind < kinds; kind++)
        total += run->plan.founders[kind] = floor(EVOI_CLAMP(run->plan.founders[kind], 0, 1e9));
    judging j = {run, score_all(run), 0};
    broods list = {evoi_step_take(run->step, (size_t)total, sizeof *list.items), 0};
    uint32_t *earlier = evo_step_scratch(run->step, run->count, sizeof *earlier);
    for (; j.scores && earlier && j.kind < kinds; j.kind++)
        pick_generation(&j, phase, &list, earlier);
    uint32_t retire = evoi_run_hook(run, EVOI_RETIRE);
    if (retire != EVOI_NOBODY)
        evoi_run_agents(run, retire);
    bear(run, phase, list, true);
}

void evoi_run_arrivals(evoi_run *run, uint32_t phase)
{
    const evoi_phase *listed = &run->plan.phases[phase];
    evo_random random = evo_step_random(run->step, EVOI_DRAW_LOTTERY + phase, 0);
    double room = fmax(run->plan.cap - (double)run->state->agents.count, 0);
    double count = floor(EVOI_CLAMP(listed->amount, 0, 1e15) + evoi_draw_unit(&random));
    evo_step_found(run->step, listed->kind, (size_t)fmin(count, fmin(room, 1e15)));
}
