// Settles the requests that a phase has left. They come in the order of the rows, which must make
// no difference: lotteries go by id, and sums are of whole numbers.
//
// Notes are dealt into stripes by their targets, and threads then settle the stripes apart.
#include "base/mix.h"
#include "rules/rules.h"

#include <string.h>

enum {
    AHEAD = 32,        // how many requests ahead a cell is asked for
    STRIPE_SHIFT = 8,  // so many targets in a row share a stripe, and their lines of the cache
    MOST_PARTS = 32,   // stripes; and hands, which are the stretches of rows that are dealt apart
    PART_SIZE = 4096,  // the rows that are worth a part
    SLOTS_PER_NOTE = 4 // in the table that finds those with one target
};

typedef struct settlement {
    evoi_run *run;
    uint32_t phase;
    size_t parts;     // a power of two
    uint32_t *places; // for each hand, where its next note of a pile goes
    uint32_t starts[EVOI_VERBS * MOST_PARTS + 1]; // of each pile: a verb's notes in one stripe
    evoi_note *notes;
    uint32_t *slots;
    int64_t *demands, *sums; // for each note
    uint32_t *won_agents, *takers, *won_cells;
    int64_t *granted[EVOI_MOST_LAYERS];
    evoi_column layers[EVOI_MOST_LAYERS];
    evo_claim *children; // in a phase of births, each one's parent, and which of its it is
} settlement;

// Requests for children and encounters keep their order, in the first stripe.
static inline size_t pile_of(const evoi_note *note, size_t parts)
{
    size_t stripes = note->verb - EVOI_BREED <= EVOI_TELL - EVOI_BREED ? 1 : parts;
    return note->verb * parts + (note->target >> STRIPE_SHIFT & (stripes - 1));
}

// Counts each hand's notes by pile, or once there is room for them, moves them there.
static void deal(void *context, size_t hand, size_t last_hand)
{
    const settlement *s = context;
    const evoi_sheaf *sheaves = s->run->kept.spans;
    const size_t parts = s->parts, count = s->run->kept.span_count;
    evoi_note *restrict sorted = s->notes;
    for (; hand < last_hand; hand++) {
        uint32_t *restrict places = s->places + hand * EVOI_VERBS * parts;
        for (size_t i = hand * count / parts, end = (hand + 1) * count / parts; i < end; i++) {
            const evoi_note *notes = s->run->kept.notes + sheaves[i].first;
            for (size_t n = 0, notes_left = sheaves[i].count; n < notes_left; n++) {
                uint32_t place = places[pile_of(&notes[n], parts)]++;
                if (sorted)
                    sorted[place] = notes[n];
            }
        }
    }
}

static void for_each_part(settlement *s, evoi_loop_fn *loop, size_t notes)
{
    enum { WORDS_PER_NOTE = 24 }; // what one costs
    if (!evo_step_failed(s->run->step))
        evoi_threads_share(&s->run->step->threads, s->parts, notes * WORDS_PER_NOTE, loop, s);
}

static size_t count_of(const settlement *s, size_t verb, size_t verbs)
{
    return s->starts[(verb + verbs) * s->parts] - s->starts[verb * s->parts];
}

static bool sort_notes(settlement *s)
{
    const evoi_run *run = s->run;
    size_t total = 0;
    for (size_t i = 0; i < run->kept.span_count; i++)
        total += run->kept.spans[i].count;
    if (total > EVOI_MAX_ROWS)
        evo_step_fail(run->step, EVO_NO_MEMORY, "%zu requests are more than the limit", total);
    for (s->parts = 1; s->parts < MOST_PARTS && s->parts * PART_SIZE < total;)
        s->parts *= 2;
    size_t piles = EVOI_VERBS * s->parts;
    s->places = total ? evo_step_scratch(run->step, piles * s->parts, sizeof *s->places) : NULL;
    if (!s->places)
        return false;
    for_each_part(s, deal, total);
    uint32_t place = 0;
    for (size_t pile = 0; pile < piles; pile++) {
        s->starts[pile] = place;
        for (uint32_t *own = s->places + pile; own < s->places + piles * s->parts; own += piles) {
            uint32_t count = *own;
            *own = place;
            place += count;
        }
    }
    s->starts[piles] = place;
    s->notes = evoi_step_take(run->step, total, sizeof *s->notes);
    for_each_part(s, deal, total);
    return s->notes;
}

// One pile, with its share of the working memory.
typedef struct requests {
    evoi_note *notes;
    size_t first, count;
    evoi_column layer; // a copy, which no write to a cell can change
} requests;

static requests pile(const settlement *s, size_t verb, size_t stripe)
{
    const uint32_t *start = &s->starts[verb * s->parts + stripe];
    return (requests){s->notes + start[0], start[0], .count = start[1] - start[0]};
}

// Makes each note's `which` the index of the first with the same target. So the work follows the
// requests, however many cells there are.
static void group_by_target(const settlement *s, const requests *r)
{
    size_t size = r->count * SLOTS_PER_NOTE;
    uint32_t *slots = memset(s->slots + r->first * SLOTS_PER_NOTE, 0, size * sizeof *slots);
    for (uint32_t i = 0; i < r->count; i++) {
        uint32_t target = r->notes[i].target;
        size_t slot = (size_t)((target * EVOI_GOLDEN >> 34) * size >> 30);
        while (slots[slot] && r->notes[slots[slot] - 1].target != target)
            slot = slot + 1 < size ? slot + 1 : 0;
        slots[slot] = slots[slot] ? slots[slot] : i + 1;
        r->notes[i].which = slots[slot] - 1;
    }
}

static uint64_t ticket(const settlement *s, const evoi_note *note)
{
    evo_claim claim = s->children ? s->children[note->row & ~EVOI_YOUNG]
                                  : (evo_claim){.row = evoi_home_of(s->run, note->row)};
    return evoi_step_ticket(s->run->step, EVOI_DRAW_TICKET + s->phase, &claim);
}

// Leaves in each note's `which` whether it has won.
static void hold_lottery(const settlement *s, const requests *r)
{
    group_by_target(s, r);
    for (uint32_t i = 0; i < r->count; i++) {
        uint32_t *leader = &r->notes[r->notes[i].which].which; // kept by the first of its group
        if (*leader != i && ticket(s, &r->notes[i]) < ticket(s, &r->notes[*leader]))
            *leader = i;
    }
    for (uint32_t i = (uint32_t)r->count; i-- > 0;) {
        uint32_t first = r->notes[i].which < i ? r->notes[i].which : i;
        r->notes[i].which = r->notes[first].which == i;
    }
}

// Nobody wins the dead.
static void settle_claims(void *context, size_t stripe, size_t last_stripe)
{
    const settlement *s = context;
    for (; stripe < last_stripe; stripe++) {
        requests r = pile(s, EVOI_CLAIM_AGENT, stripe);
        hold_lottery(s, &r);
        for (const evoi_note *note = r.notes; note < r.notes + r.count; note++) {
            if (note->which && !evoi_fates(s->run, EVOI_FROM)[note->target]) {
                s->won_agents[note->row] = note->target + 1;
                s->takers[note->target] = note->row + 1;
            }
        }
        r = pile(s, EVOI_CLAIM_CELL, stripe);
        hold_lottery(s, &r);
        for (const evoi_note *note = r.notes; note < r.notes + r.count; note++) {
            if (!s->children)
                s->won_cells[note->row] = note->which * (note->target + 1);
            else if (!note->which)
                evoi_fates(s->run, EVOI_CHILD)[note->row & ~EVOI_YOUNG] = EVOI_NOT_BORN;
        }
    }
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

// What a child asks of a cell counts only if it is born.
static requests requests_of(const settlement *s, size_t verb, size_t layer, size_t stripe)
{
    requests r = pile(s, verb + layer, stripe);
    size_t kept = s->children ? 0 : r.count;
    for (size_t i = 0; s->children && i < r.count; i++) {
        r.notes[kept] = r.notes[i];
        kept += !evoi_fates(s->run, EVOI_CHILD)[r.notes[i].row & ~EVOI_YOUNG];
    }
    return (requests){r.notes, r.first, kept, s->layers[layer]};
}

static void fetch_cell(const requests *r, size_t note)
{
    if (note + AHEAD < r->count)
        __builtin_prefetch((char *)r->layer.data
                           + r->notes[note + AHEAD].target * r->layer.row_size);
}

static void add_sums(requests *r, const int64_t *sums)
{
    for (size_t i = 0; i < r->count; i++) {
        size_t cell = r->notes[i].target;
        fetch_cell(r, i);
        if (sums[i])
            set_cell(&r->layer, cell, cell_of(&r->layer, cell) + evoi_unfixed(sums[i]));
    }
}

static void grant(const settlement *s, size_t layer, requests r)
{
    group_by_target(s, &r);
    int64_t *demands = memset(s->demands + r.first, 0, r.count * sizeof *demands);
    int64_t *sums = memset(s->sums + r.first, 0, r.count * sizeof *sums);
    int64_t whole = r.layer.def.type == EVO_F32 || r.layer.def.type == EVO_F64 ? -1 : -(1 << 24);
    for (const evoi_note *ask = r.notes; ask < r.notes + r.count; ask++)
        demands[ask->which] = saturated(demands[ask->which], evoi_fixed(ask->amount));
    for (size_t i = 0; i < r.count; i++) {
        const evoi_note *ask = &r.notes[i];
        fetch_cell(&r, i);
        double wanted = (double)evoi_fixed(ask->amount), demand = (double)demands[ask->which];
        double stock = (double)evoi_fixed(cell_of(&r.layer, ask->target));
        int64_t given = (int64_t)(demand > stock ? wanted * stock / demand : wanted) & whole;
        if (s->parts > 1) // an agent may have asked in another stripe too
            EVOI_ATOMIC_ADD(&s->granted[layer][ask->row], given);
        else
            s->granted[layer][ask->row] += given;
        sums[ask->which] -= given;
    }
    add_sums(&r, sums);
}

static void deposit(const settlement *s, requests r)
{
    group_by_target(s, &r);
    int64_t *sums = memset(s->sums + r.first, 0, r.count * sizeof *sums);
    for (const evoi_note *note = r.notes; note < r.notes + r.count; note++)
        sums[note->which] =
            (int64_t)((uint64_t)sums[note->which] + (uint64_t)evoi_fixed(note->amount));
    add_sums(&r, sums);
}

static void put(requests r)
{
    for (size_t i = 0; i < r.count; i++) {
        fetch_cell(&r, i);
        set_cell(&r.layer, r.notes[i].target, 0);
    }
    for (size_t i = 0; i < r.count; i++) {
        double held = cell_of(&r.layer, r.notes[i].target);
        set_cell(&r.layer, r.notes[i].target, r.notes[i].amount > held ? r.notes[i].amount : held);
    }
}

static void settle_layers(void *context, size_t stripe, size_t last_stripe)
{
    const settlement *s = context;
    for (; stripe < last_stripe; stripe++) {
        for (size_t layer = 0; layer < s->run->rules->of[EVOI_A_LAYER].count; layer++) {
            if (count_of(s, EVOI_ASK + layer, 1))
                grant(s, layer, requests_of(s, EVOI_ASK, layer, stripe));
            if (count_of(s, EVOI_DEPOSIT + layer, 1))
                deposit(s, requests_of(s, EVOI_DEPOSIT, layer, stripe));
            if (count_of(s, EVOI_PUT + layer, 1))
                put(requests_of(s, EVOI_PUT, layer, stripe));
        }
    }
}

// Adds the notes of a verb to a list, in the order of their authors' ids. What one author tells
// goes by the others' ids, since it may have met them in any order.
static void remember(const settlement *s, evoi_verb verb, evoi_wishes *list)
{
    evoi_run *run = s->run;
    size_t count = count_of(s, verb, 1);
    const evoi_note *notes = pile(s, verb, 0).notes;
    double *earliness = count ? evoi_step_take(run->step, count, sizeof *earliness) : NULL;
    evoi_wish *items =
        earliness ? evoi_step_take(run->step, list->count + count, sizeof *items) : NULL;
    for (size_t i = 0; items && i < count; i++) {
        const evoi_note *note = &notes[i];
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
        const evoi_note *note = &notes[order[i]];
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

// A zero for each row, if any note has this verb.
static void *blank_answers(const settlement *s, size_t verb, size_t size)
{
    return count_of(s, verb, 1) ? evo_step_scratch(s->run->step, s->run->count, size) : NULL;
}

static void take_memory(settlement *s)
{
    evoi_run *run = s->run;
    run->frame.won_agents = s->won_agents = blank_answers(s, EVOI_CLAIM_AGENT, sizeof *s->takers);
    run->frame.takers = s->takers = blank_answers(s, EVOI_CLAIM_AGENT, sizeof *s->takers);
    if (!s->children)
        run->frame.won_cells = s->won_cells = blank_answers(s, EVOI_CLAIM_CELL, sizeof *s->takers);
    evoi_items layers = run->rules->of[EVOI_A_LAYER];
    for (size_t i = 0; i < layers.count; i++) {
        run->frame.granted[i] = s->granted[i] = blank_answers(s, EVOI_ASK + i, sizeof(int64_t));
        s->layers[i] = *evoi_rules_column(run, &layers.items[i]);
    }
}

void evoi_run_settle(evoi_run *run, uint32_t phase, const evoi_brood *broods, size_t brood_count)
{
    evoi_run_forget_answers(run);
    settlement s;
    s.run = run, s.phase = phase, s.notes = NULL, s.children = NULL;
    if (evo_step_failed(run->step) || !sort_notes(&s))
        return;
    size_t claims = count_of(&s, EVOI_CLAIM_AGENT, 2), grouped = count_of(&s, 0, EVOI_PUT);
    size_t refused = count_of(&s, 0, EVOI_DEPOSIT)
                     - (broods ? count_of(&s, EVOI_TELL, 1) + count_of(&s, EVOI_CLAIM_CELL, 1) : 0);
    if ((broods || phase >= EVOI_MOST_PHASES) && refused > 0) {
        evo_step_fail(run->step, EVO_CALLBACK,
                      "in %s, a founder or a child made a request that it may not; each may only "
                      "deposit and put, and a child may claim a cell or tell",
                      run->rules->declared.name);
        return;
    }
    if (broods && !list_children(&s, broods, brood_count))
        return;
    take_memory(&s);
    evoi_scratch mark = run->step->scratch;
    s.slots = evoi_step_take(run->step, grouped, SLOTS_PER_NOTE * sizeof *s.slots);
    s.demands = evoi_step_take(run->step, grouped, sizeof *s.demands);
    s.sums = evoi_step_take(run->step, grouped, sizeof *s.sums);
    for_each_part(&s, settle_claims, claims);
    for_each_part(&s, settle_layers, count_of(&s, EVOI_ASK, EVOI_VERBS - EVOI_ASK));
    evoi_scratch_rewind(&run->step->scratch, &mark);
    remember(&s, EVOI_BREED, &run->births);
    remember(&s, EVOI_TELL, &run->encounters);
}
