// Settles the requests that a phase has left. They come in the order of the rows, which must make
// no difference: lotteries go by id, and sums are of whole numbers.
#include "rules/rules.h"

#include <string.h>

enum { AHEAD = 32 }; // how many requests ahead a cell is asked for

typedef struct settlement {
    evoi_run *run;
    uint32_t phase;
    evoi_note *of[EVOI_VERBS];
    size_t counts[EVOI_VERBS];
    evo_claim *children; // in a phase of births, each one's parent's home, and which of its it is
} settlement;

static bool sort_notes(settlement *s)
{
    const evoi_run *run = s->run;
    if (run->kept.span_count == 0)
        return false;
    const evoi_span *spans = run->kept.spans, *end = spans + run->kept.span_count;
    size_t total = 0;
    for (const evoi_span *span = spans; span < end; span++)
        for (size_t i = 0; i < span->count; i++, total++)
            s->counts[run->kept.notes[span->first + i].verb]++;
    evoi_note *sorted = total ? evoi_step_take(run->step, total, sizeof *sorted) : NULL,
              *next[EVOI_VERBS];
    if (!sorted)
        return false;
    for (size_t verb = 0; verb < EVOI_VERBS; sorted += s->counts[verb++])
        s->of[verb] = next[verb] = sorted;
    for (const evoi_span *span = spans; span < end; span++)
        for (const evoi_note *note = run->kept.notes + span->first, *last = note + span->count;
             note < last; note++)
            *next[note->verb]++ = *note;
    return true;
}

static uint32_t *blank_answers(evoi_run *run, uint32_t **kept)
{
    uint32_t *answers = evoi_run_take(run, kept, run->count, sizeof *answers);
    return answers ? memset(answers, 0, run->count * sizeof *answers) : NULL;
}

// Lists the notes whose claims win, in their order. Nobody wins the dead.
static size_t hold_lottery(const settlement *s, evoi_verb verb, uint32_t **winners)
{
    evoi_run *run = s->run;
    const evoi_note *notes = s->of[verb];
    evo_claim *claims = evoi_step_take(run->step, s->counts[verb], sizeof *claims);
    uint32_t *listed = *winners = evoi_step_take(run->step, s->counts[verb], sizeof *listed);
    size_t count = 0, won = 0;
    for (uint32_t i = 0; listed && i < s->counts[verb]; i++) {
        listed[count] = i;
        claims[count] = s->children ? s->children[notes[i].row & ~EVOI_YOUNG]
                                    : (evo_claim){.row = evoi_home_of(run, notes[i].row)};
        claims[count].prize = notes[i].target;
        count += verb != EVOI_CLAIM_AGENT || !evoi_fates(run, EVOI_FROM)[notes[i].target];
    }
    const bool *lost = evoi_step_losers(run->step, EVOI_DRAW_TICKET + s->phase, claims, count);
    for (size_t i = 0; lost && i < count; i++) {
        listed[won] = listed[i];
        won += !lost[i];
    }
    return won;
}

static void settle_agents(const settlement *s)
{
    evoi_run *run = s->run;
    uint32_t *winners, *won = blank_answers(run, &run->kept.won_agents);
    uint32_t *takers = blank_answers(run, &run->kept.takers);
    for (size_t i = takers ? hold_lottery(s, EVOI_CLAIM_AGENT, &winners) : 0; i-- > 0;) {
        const evoi_note *note = &s->of[EVOI_CLAIM_AGENT][winners[i]];
        won[note->row] = note->target + 1;
        takers[note->target] = note->row + 1;
    }
    run->frame.won_agents = won;
    run->frame.takers = takers;
}

static void settle_cells(const settlement *s)
{
    evoi_run *run = s->run;
    const evoi_note *notes = s->of[EVOI_CLAIM_CELL];
    uint32_t *winners, *won = s->children ? NULL : blank_answers(run, &run->kept.won_cells);
    size_t count = hold_lottery(s, EVOI_CLAIM_CELL, &winners);
    for (size_t i = 0; won && i < count; i++)
        won[notes[winners[i]].row] = notes[winners[i]].target + 1;
    for (size_t i = 0, next = 0; s->children && i < s->counts[EVOI_CLAIM_CELL]; i++) {
        if (next < count && winners[next] == i)
            next++;
        else
            evoi_fates(run, EVOI_CHILD)[notes[i].row & ~EVOI_YOUNG] = EVOI_NOT_BORN;
    }
    run->frame.won_cells = won;
}

// Most layers are of bytes or floats, and these two are called for each request.
static inline double cell_of(const evoi_column *layer, size_t cell)
{
    return layer->def.type == EVO_U8    ? ((const uint8_t *)layer->data)[cell]
           : layer->def.type == EVO_F32 ? ((const float *)layer->data)[cell]
                                        : evoi_column_number(layer, cell);
}

static inline void set_cell(evoi_column *layer, size_t cell, double value)
{
    value = EVOI_CLAMP(value, 0, layer->def.max);
    if (layer->def.type == EVO_U8)
        ((uint8_t *)layer->data)[cell] = (uint8_t)(value + 0.5);
    else if (layer->def.type == EVO_F32)
        ((float *)layer->data)[cell] = (float)value;
    else
        evoi_column_set_number(layer, cell, value);
}

static int64_t saturated(int64_t sum, int64_t more)
{
    return sum < INT64_MAX - more ? sum + more : INT64_MAX;
}

// The notes of one verb for one layer.
typedef struct requests {
    evoi_note *notes;
    size_t count;
    evoi_column layer; // a copy, which no write to a cell can change
} requests;

// What a child asks of a cell counts only if it is born.
static requests requests_of(const settlement *s, size_t verb, size_t layer)
{
    evoi_note *notes = s->of[verb + layer];
    size_t count = s->children ? 0 : s->counts[verb + layer];
    for (size_t i = 0; s->children && i < s->counts[verb + layer]; i++) {
        notes[count] = notes[i];
        count += !evoi_fates(s->run, EVOI_CHILD)[notes[i].row & ~EVOI_YOUNG];
    }
    return (requests){notes, count,
                      *evoi_rules_column(s->run, &s->run->rules->of[EVOI_A_LAYER].items[layer])};
}

static void fetch_cell(const requests *r, size_t note, const void *cells, size_t size)
{
    if (note + AHEAD < r->count)
        __builtin_prefetch((const char *)cells + r->notes[note + AHEAD].target * size);
}

// Gives all the notes for one cell the same `which`, an index into the zeroed sums that it returns.
// So the work follows the requests, however many cells there are.
static int64_t *group_by_cell(evoi_run *run, const requests *r)
{
    size_t cells = run->state->cells.width * run->state->cells.height;
    uint32_t *last =
        r->count ? evoi_run_take(run, &run->kept.cell_notes, cells, sizeof *last) : NULL;
    for (size_t i = 0; last && i < r->count; i++) {
        fetch_cell(r, i, last, sizeof *last);
        last[r->notes[i].target] = (uint32_t)i;
    }
    for (size_t i = 0; last && i < r->count; i++) {
        fetch_cell(r, i, last, sizeof *last);
        r->notes[i].which = last[r->notes[i].target];
    }
    return last ? evo_step_scratch(run->step, r->count, sizeof(int64_t)) : NULL;
}

static void add_sums(requests *r, const int64_t *sums)
{
    for (size_t i = 0; i < r->count; i++) {
        size_t cell = r->notes[i].target;
        fetch_cell(r, i, r->layer.data, r->layer.row_size);
        if (sums[i])
            set_cell(&r->layer, cell, cell_of(&r->layer, cell) + evoi_unfixed(sums[i]));
    }
}

static void grant(evoi_run *run, size_t layer, requests r)
{
    int64_t *demands = group_by_cell(run, &r);
    int64_t *sums = demands ? evo_step_scratch(run->step, r.count, sizeof *sums) : NULL;
    double *granted =
        sums ? evoi_run_take(run, &run->kept.granted[layer], run->count, sizeof *granted) : NULL;
    if (!granted)
        return;
    run->frame.granted[layer] = memset(granted, 0, run->count * sizeof *granted);
    int64_t whole = r.layer.def.type == EVO_F32 || r.layer.def.type == EVO_F64 ? -1 : -(1 << 24);
    for (const evoi_note *ask = r.notes; ask < r.notes + r.count; ask++)
        demands[ask->which] = saturated(demands[ask->which], evoi_fixed(ask->amount));
    for (size_t i = 0; i < r.count; i++) {
        const evoi_note *ask = &r.notes[i];
        fetch_cell(&r, i, r.layer.data, r.layer.row_size);
        double wanted = (double)evoi_fixed(ask->amount), demand = (double)demands[ask->which];
        double stock = (double)evoi_fixed(cell_of(&r.layer, ask->target));
        int64_t given = (int64_t)(demand > stock ? wanted * stock / demand : wanted) & whole;
        granted[ask->row] += evoi_unfixed(given);
        sums[ask->which] -= given;
    }
    add_sums(&r, sums);
}

static void deposit(evoi_run *run, requests r)
{
    int64_t *sums = group_by_cell(run, &r);
    if (!sums)
        return;
    for (const evoi_note *note = r.notes; note < r.notes + r.count; note++)
        sums[note->which] =
            (int64_t)((uint64_t)sums[note->which] + (uint64_t)evoi_fixed(note->amount));
    add_sums(&r, sums);
}

static void put(requests r)
{
    for (size_t i = 0; i < r.count; i++) {
        fetch_cell(&r, i, r.layer.data, r.layer.row_size);
        set_cell(&r.layer, r.notes[i].target, 0);
    }
    for (size_t i = 0; i < r.count; i++) {
        fetch_cell(&r, i, r.layer.data, r.layer.row_size);
        double held = cell_of(&r.layer, r.notes[i].target);
        set_cell(&r.layer, r.notes[i].target, r.notes[i].amount > held ? r.notes[i].amount : held);
    }
}

static void settle_layers(const settlement *s)
{
    evoi_run *run = s->run;
    for (size_t layer = 0; layer < run->rules->of[EVOI_A_LAYER].count; layer++) {
        grant(run, layer, requests_of(s, EVOI_ASK, layer));
        deposit(run, requests_of(s, EVOI_DEPOSIT, layer));
        put(requests_of(s, EVOI_PUT, layer));
    }
}

// Adds the notes of a verb to a list, in the order of their authors' ids. What one author tells
// goes by the others' ids, since it may have met them in any order.
static void remember(const settlement *s, evoi_verb verb, evoi_wishes *list)
{
    evoi_run *run = s->run;
    size_t count = s->counts[verb];
    double *earliness = count ? evoi_step_take(run->step, count, sizeof *earliness) : NULL;
    evoi_wish *items =
        earliness ? evoi_step_take(run->step, list->count + count, sizeof *items) : NULL;
    for (size_t i = 0; items && i < count; i++) {
        const evoi_note *note = &s->of[verb][i];
        bool told = verb == EVOI_TELL && note->target != EVOI_NOBODY;
        earliness[i] = -(double)evoi_home_of(run, note->row) * (double)(run->count + 1)
                       - (told ? evoi_home_of(run, note->target) + 1 : 0);
    }
    const size_t *order = items ? evo_step_rank(run->step, earliness, count) : NULL;
    if (!order)
        return;
    if (list->count > 0)
        memcpy(items, list->items, list->count * sizeof *items);
    list->items = items;
    for (size_t i = 0; i < count; i++) {
        const evoi_note *note = &s->of[verb][order[i]];
        bool alone = note->target == EVOI_NOBODY;
        items[list->count++] = (evoi_wish){evoi_id_of(run, note->row),
                                           alone ? 0 : evoi_id_of(run, note->target),
                                           evoi_home_of(run, note->row),
                                           alone ? 0 : evoi_home_of(run, note->target),
                                           note->which,
                                           note->amount};
    }
}

static bool list_children(settlement *s, const evoi_brood *broods, size_t count)
{
    size_t young = broods[count - 1].first + broods[count - 1].count;
    s->children = evoi_step_take(s->run->step, young, sizeof *s->children);
    for (const evoi_brood *brood = broods; s->children && brood < broods + count; brood++)
        for (uint32_t i = 0; i < brood->count; i++)
            s->children[brood->first + i] = (evo_claim){0, brood->parent, brood->nth + i};
    return s->children;
}

void evoi_run_forget_answers(evoi_run *run)
{
    run->frame.won_agents = run->frame.won_cells = run->frame.takers = NULL;
    memset(run->frame.granted, 0, sizeof run->frame.granted);
}

void evoi_run_settle(evoi_run *run, uint32_t phase, const evoi_brood *broods, size_t brood_count)
{
    evoi_run_forget_answers(run);
    settlement s = {.run = run, .phase = phase};
    if (evo_step_failed(run->step) || !sort_notes(&s))
        return;
    bool newborn = broods || phase >= EVOI_MOST_PHASES;
    size_t refused = s.counts[EVOI_CLAIM_AGENT] + (size_t)(s.of[EVOI_DEPOSIT] - s.of[EVOI_BREED])
                     - (broods ? s.counts[EVOI_TELL] : 0);
    if (newborn && refused + (broods ? 0 : s.counts[EVOI_CLAIM_CELL]) > 0) {
        evo_step_fail(run->step, EVO_CALLBACK,
                      "in %s, a founder or a child made a request that it may not; each may only "
                      "deposit and put, and a child may claim a cell or tell",
                      run->rules->declared.name);
        return;
    }
    if (broods && !list_children(&s, broods, brood_count))
        return;
    if (s.counts[EVOI_CLAIM_AGENT])
        settle_agents(&s);
    if (s.counts[EVOI_CLAIM_CELL])
        settle_cells(&s);
    settle_layers(&s);
    remember(&s, EVOI_BREED, &run->births);
    remember(&s, EVOI_TELL, &run->encounters);
}
