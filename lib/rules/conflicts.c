// Settles the requests that a phase has left. They come in the order of the rows, which must make
// no difference: lotteries go by id, and sums are of whole numbers.
#include "rules/rules.h"

#include <string.h>

enum { AHEAD = 32 }; // how many requests ahead a cell is asked for

typedef struct settlement {
    evoi_run *run;
    uint32_t phase;
    const evoi_note *of[EVOI_VERBS];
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

// What a child asks of a cell counts only if it is born.
static bool counts_for(const settlement *s, const evoi_note *note, size_t layer)
{
    return note->which == layer
           && !(s->children && evoi_fates(s->run, EVOI_CHILD)[note->row & ~EVOI_YOUNG]);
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

// Leaves in each asker's note what is to be deposited: the negative of what it got.
static void grant(const settlement *s, size_t index, const evoi_column *layer, int64_t *sums)
{
    evoi_note *asks = (evoi_note *)s->of[EVOI_ASK], *end = asks + s->counts[EVOI_ASK];
    double grain = layer->def.type == EVO_F32 || layer->def.type == EVO_F64 ? 1 : 0x1p24;
    size_t layers = s->run->rules->of[EVOI_A_LAYER].count;
    for (evoi_note *ask = asks; ask < end; ask++)
        if (ask->which == index && ask->amount > 0)
            sums[ask->target] = saturated(sums[ask->target], evoi_fixed(ask->amount));
    for (evoi_note *ask = asks; ask < end; ask++) {
        if (ask->which != index)
            continue;
        double wanted = ask->amount > 0 ? (double)evoi_fixed(ask->amount) : 0;
        double stock = (double)evoi_fixed(cell_of(layer, ask->target));
        double demand = (double)sums[ask->target];
        double given = demand > stock ? wanted * stock / demand : wanted;
        ask->amount = -evoi_unfixed((int64_t)(given / grain) * (int64_t)grain);
        s->run->kept.granted[ask->row * layers + index] -= ask->amount;
    }
    for (const evoi_note *ask = asks; ask < end; ask++)
        sums[ask->target] = 0;
}

// The `sums` of these cells are zero before and after.
static void deposit(const settlement *s, evoi_verb verb, size_t index, evoi_column *layer,
                    int64_t *sums)
{
    const evoi_note *notes = s->of[verb], *end = notes + s->counts[verb];
    for (const evoi_note *note = notes; note < end; note++)
        if (counts_for(s, note, index))
            sums[note->target] =
                (int64_t)((uint64_t)sums[note->target] + (uint64_t)evoi_fixed(note->amount));
    for (const evoi_note *note = notes; note < end; note++) {
        if (sums[note->target])
            set_cell(layer, note->target,
                     cell_of(layer, note->target) + evoi_unfixed(sums[note->target]));
        sums[note->target] = 0;
    }
}

static double greater(double a, double b)
{
    return a > b ? a : b;
}

static void put(const settlement *s, size_t index, evoi_column *layer)
{
    const evoi_note *notes = s->of[EVOI_PUT], *end = notes + s->counts[EVOI_PUT];
    for (const evoi_note *note = notes; note < end; note++) {
        if (note + AHEAD < end)
            __builtin_prefetch((char *)layer->data + note[AHEAD].target * layer->row_size);
        if (counts_for(s, note, index))
            set_cell(layer, note->target, 0);
    }
    for (const evoi_note *note = notes; note < end; note++)
        if (counts_for(s, note, index))
            set_cell(layer, note->target, greater(note->amount, cell_of(layer, note->target)));
}

static void settle_layers(const settlement *s)
{
    evoi_run *run = s->run;
    evoi_items layers = run->rules->of[EVOI_A_LAYER];
    // Only the sums that will be used are cleared, since cells may far outnumber requests.
    for (evoi_verb verb = EVOI_ASK; verb <= EVOI_DEPOSIT; verb++) {
        size_t cells = run->state->cells.width * run->state->cells.height;
        int64_t *sums =
            s->counts[verb] ? evoi_run_take(run, &run->kept.cell_sums, cells, sizeof *sums) : NULL;
        for (size_t i = 0; sums && i < s->counts[verb]; i++)
            sums[s->of[verb][i].target] = 0;
    }
    size_t answers = run->count * layers.count;
    if (s->counts[EVOI_ASK] > 0 && evoi_run_take(run, &run->kept.granted, answers, sizeof(double)))
        run->frame.granted = memset(run->kept.granted, 0, answers * sizeof(double));
    for (size_t i = 0; i < layers.count && !evo_step_failed(run->step); i++) {
        evoi_column *layer = evoi_rules_column(run, &layers.items[i]);
        grant(s, i, layer, run->kept.cell_sums);
        deposit(s, EVOI_ASK, i, layer, run->kept.cell_sums);
        deposit(s, EVOI_DEPOSIT, i, layer, run->kept.cell_sums);
        put(s, i, layer);
    }
}

// Adds the notes of a verb to a list, in the order of their authors' ids.
static void remember(const settlement *s, evoi_verb verb, evoi_wishes *list)
{
    evoi_run *run = s->run;
    size_t count = s->counts[verb];
    double *earliness = count ? evoi_step_take(run->step, count, sizeof *earliness) : NULL;
    evoi_wish *items =
        earliness ? evoi_step_take(run->step, list->count + count, sizeof *items) : NULL;
    for (size_t i = 0; items && i < count; i++)
        earliness[i] = -(double)evoi_home_of(run, s->of[verb][i].row);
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
            s->children[brood->first + i] =
                (evo_claim){0, evoi_home_of(s->run, brood->parent), brood->nth + i};
    return s->children;
}

void evoi_run_settle(evoi_run *run, uint32_t phase, const evoi_brood *broods, size_t brood_count)
{
    run->frame.won_agents = run->frame.won_cells = run->frame.takers = NULL;
    run->frame.granted = NULL;
    settlement s = {.run = run, .phase = phase};
    if (evo_step_failed(run->step) || !sort_notes(&s))
        return;
    bool newborn = broods || phase >= EVOI_MOST_PHASES;
    size_t refused = s.counts[EVOI_CLAIM_AGENT] + s.counts[EVOI_ASK] + s.counts[EVOI_BREED]
                     + s.counts[EVOI_TELL];
    if (newborn && refused + (broods ? 0 : s.counts[EVOI_CLAIM_CELL]) > 0) {
        evo_step_fail(run->step, EVO_CALLBACK,
                      "in %s, a founder or a child made a request that it may not; each may only "
                      "deposit and put, and a child may claim a cell",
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
