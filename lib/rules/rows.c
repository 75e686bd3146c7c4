// Lends the table's columns to phases, or sorted copies of them, and takes back what has changed.
#include "rules/rules.h"

#include <inttypes.h>
#include <string.h>

static size_t column_count(const evoi_run *run)
{
    return EVOI_OWN + run->rules->numbers.count + run->rules->of[EVOI_A_MEMORY].count;
}

static const evoi_item *own_item(const evoi_run *run, size_t column)
{
    evoi_items numbers = run->rules->numbers;
    return column - EVOI_OWN < numbers.count ? &numbers.items[column - EVOI_OWN]
                                             : run->rules->of[EVOI_A_MEMORY].items;
}

size_t evoi_run_width(const evoi_run *run, size_t column)
{
    static const size_t widths[EVOI_OWN] = {4, 8, 8, 1, 1, 1};
    if (column < EVOI_OWN)
        return widths[column];
    return own_item(run, column)->length * evoi_type_size((evo_type)own_item(run, column)->type);
}

// From the row `first` on. NULL if the table has no such column.
static char *in_table(const evoi_run *run, size_t column, size_t first)
{
    const evo_agents *agents = &run->state->agents;
    const void *const engines[EVOI_OWN] = {agents->children, agents->born, agents->id,
                                           run->sides,       NULL,         run->state->kind};
    char *data;
    memcpy(&data,
           column < EVOI_OWN ? (const void *)&engines[column]
                             : (char *)run->state + own_item(run, column)->at,
           sizeof data);
    return data ? data + first * evoi_run_width(run, column) : NULL;
}

static void gather(const evoi_run *run, size_t column, void *to, const void *from,
                   const uint32_t *order, size_t count)
{
    if (to && from && to != from)
        evoi_step_gather(run->step, to, from, order, count, evoi_run_width(run, column));
}

static void confine_range(evo_step *step, size_t begin, size_t end, void *context)
{
    (void)step;
    const evoi_run *run = context;
    evoi_frame frame = {.phase = EVOI_DO_CONFINE, .state = run->state};
    run->rules->declared.run(&frame, (uint32_t)(run->first_home + begin),
                             (uint32_t)(run->first_home + end));
}

static void confine_cells(evo_step *step, size_t begin, size_t end, void *context)
{
    (void)step;
    const evoi_run *run = context;
    evoi_frame frame = {.phase = EVOI_DO_CONFINE_CELLS, .state = run->state};
    run->rules->declared.run(&frame, (uint32_t)begin, (uint32_t)end);
}

void evoi_run_confine(evoi_run *run)
{
    const evoi_state *state = run->state;
    if (!run->tidy_agents)
        evo_step_parallel(run->step, state->agents.count, confine_range, run);
    if (!run->tidy_cells && run->rules->of[EVOI_A_LAYER].count > 0)
        evo_step_parallel(run->step, state->cells.width * state->cells.height, confine_cells, run);
    run->tidy_agents = run->tidy_cells = true;
}

static void lend_table(evoi_run *run, uint8_t *fates)
{
    void **sets = run->columns;
    for (size_t column = 0; sets && column < column_count(run); column++, sets += EVOI_SETS) {
        char *own = column == EVOI_FATE ? (char *)fates : in_table(run, column, run->first_home);
        if (sets[EVOI_TO] == own) // as it is after an odd number of changes
            sets[EVOI_TO] = sets[EVOI_FROM];
        sets[EVOI_FROM] = own;
        if (column >= EVOI_FATE && own && !sets[EVOI_TO])
            sets[EVOI_TO] = evoi_step_take(run->step, run->count, evoi_run_width(run, column));
    }
    run->frame.homes = run->homes = run->ranks = NULL;
    run->frame.starts = NULL;
    run->sorted = false;
    run->gathered = run->unwritten = 0;
    evoi_run_forget_answers(run);
}

static bool pack(evoi_run *run, size_t first, uint32_t phase)
{
    evo_step *step = run->step;
    if (run->packed)
        return !evo_step_failed(step);
    memset(&run->kept, 0, sizeof run->kept);
    run->count = run->state->agents.count - first - run->left_out;
    run->first_home = first;
    run->frame.bereaved = false;
    if (step->call >= EVOI_START && !run->tidy_agents)
        evo_step_parallel(step, run->count, confine_range, run);
    run->tidy_agents = true;
    run->sides = evoi_run_sides(run);
    run->frame.columns = run->columns =
        evo_step_scratch(step, column_count(run), EVOI_SETS * sizeof *run->columns);
    lend_table(run, evo_step_scratch(step, run->count, 1));
    if (phase != EVOI_NOBODY)
        evoi_run_sort(run, phase);
    run->frame.homes = run->homes;
    // The engine itself reads these.
    size_t body = run->rules->of[EVOI_A_BODY].count;
    evoi_run_gather(run, EVOI_BIT_OF(EVOI_OWN + body) - EVOI_BIT_OF(EVOI_KIND));
    evoi_run_lend_weights(run);
    return run->packed = !evo_step_failed(step);
}

bool evoi_run_pack(evoi_run *run, size_t first)
{
    return pack(run, first, EVOI_NOBODY);
}

bool evoi_run_pack_for(evoi_run *run, uint32_t phase)
{
    return pack(run, 0, phase);
}

bool evoi_run_pack_in_order(evoi_run *run)
{
    if (run->packed) {
        bool reordered = run->homes;
        lend_table(run, evoi_run_write_back(run, 0));
        if (reordered)
            evoi_run_lend_weights(run);
    }
    return evoi_run_pack(run, 0);
}

void evoi_run_gather(evoi_run *run, evoi_columns columns)
{
    columns &= run->homes ? ~run->gathered : 0;
    for (size_t column = EVOI_BORN; columns && column < column_count(run); column++) {
        void **from = &run->columns[EVOI_COLUMN(EVOI_FROM, column)], *own = *from;
        if (!(columns & EVOI_BIT_OF(column)) || !own || column == EVOI_FATE)
            continue;
        void *copy = evoi_step_take(run->step, run->count, evoi_run_width(run, column));
        gather(run, column, copy, own, run->homes, run->count);
        *from = copy ? copy : own;
    }
    __atomic_store_n(&run->gathered, run->gathered | columns, __ATOMIC_RELEASE);
}

// No rule may see the fields of two agents as one's, even in an attempt that does not stand. So the
// first thread that wants an unforeseen column sorts it, while any others wait.
void *evoi_run_lend(const evoi_frame *frame, int set, int column)
{
    evoi_run *run = (evoi_run *)((const char *)frame - offsetof(evoi_run, frame));
    evoi_columns bit = EVOI_BIT_OF(column);
    evoi_columns *used = set == EVOI_TO ? &run->used.written : &run->used.read;
    if (set != EVOI_CHILD && !(__atomic_load_n(used, __ATOMIC_RELAXED) & bit))
        __atomic_fetch_or(used, bit, __ATOMIC_RELAXED);
    if (run->homes && !(__atomic_load_n(&run->gathered, __ATOMIC_ACQUIRE) & bit)) {
        while (__atomic_test_and_set(&run->gathering, __ATOMIC_ACQUIRE))
            continue;
        evoi_run_gather(run, bit);
        __atomic_clear(&run->gathering, __ATOMIC_RELEASE);
    }
    return run->columns ? run->columns[EVOI_COLUMN(set, column)] : NULL;
}

void evoi_run_mirror(const evoi_run *run, size_t begin, size_t end)
{
    for (size_t column = EVOI_FATE; run->ready.written && column < column_count(run); column++) {
        char **sets = (char **)&run->columns[EVOI_COLUMN(0, column)];
        if (!(run->ready.written & EVOI_BIT_OF(column)) || !sets[EVOI_TO])
            continue;
        size_t width = evoi_run_width(run, column);
        memcpy(sets[EVOI_TO] + begin * width, sets[EVOI_FROM] + begin * width,
               (end - begin) * width);
    }
}

void evoi_run_commit(evoi_run *run)
{
    evoi_columns written = evo_step_failed(run->step) ? 0 : run->used.written;
    for (size_t column = EVOI_FATE; written && column < column_count(run); column++) {
        void **sets = &run->columns[EVOI_COLUMN(0, column)], *old = sets[EVOI_FROM];
        if (written & EVOI_BIT_OF(column)) {
            sets[EVOI_FROM] = sets[EVOI_TO];
            sets[EVOI_TO] = old;
        }
    }
    if (run->flags & EVOI_DEATHS)
        run->frame.starts = NULL;
    run->frame.bereaved |= run->flags & EVOI_DEATHS;
    evoi_run_changed(run, written);
    run->used.written = 0;
}

void evoi_run_changed(evoi_run *run, evoi_columns columns)
{
    if (columns & (EVOI_BIT_OF(EVOI_OWN) | EVOI_BIT_OF(EVOI_OWN + 1))) {
        run->frame.starts = NULL;
        run->sorted = false;
    }
    if (columns & EVOI_BIT_OF(EVOI_OWN + run->rules->of[EVOI_A_BODY].count - 1))
        run->frame.entry_radius = NULL;
    run->unwritten |= columns;
}

uint8_t *evoi_run_write_back(evoi_run *run, size_t more)
{
    uint8_t *fates = evo_step_scratch(run->step, run->count + more, sizeof *fates);
    for (size_t column = EVOI_FATE; fates && column < column_count(run); column++)
        if (column == EVOI_FATE ? run->frame.bereaved : run->unwritten & EVOI_BIT_OF(column))
            gather(run, column,
                   column == EVOI_FATE ? (char *)fates : in_table(run, column, run->first_home),
                   run->columns[EVOI_COLUMN(EVOI_FROM, column)], run->ranks, run->count);
    run->unwritten = 0;
    return fates;
}

bool evoi_run_expect(evoi_run *run, size_t count)
{
    for (size_t column = EVOI_FATE; column < column_count(run); column++)
        run->columns[EVOI_COLUMN(EVOI_CHILD, column)] =
            evoi_step_take(run->step, count, evoi_run_width(run, column));
    return !evo_step_failed(run->step);
}

void evoi_run_deliver(evoi_run *run, const uint32_t *children, size_t count)
{
    for (size_t column = EVOI_KIND; column < column_count(run); column++)
        gather(run, column, in_table(run, column, run->state->agents.count - count),
               run->columns[EVOI_COLUMN(EVOI_CHILD, column)], children, count);
}

static void tell(evoi_run *run, const evoi_wish *event)
{
    const char *const *kinds = run->rules->kind_names;
    size_t other = event->other_id ? event->other_home : EVO_NO_ROW;
    evo_step_encounter(run->step, event->which, event->home, other, event->amount);
    if (evo_step_reached(run->step, event->which + 1))
        return;
    if (run->plan.herald)
        run->plan.herald(run->step, event->which + 1, event->home, other);
    else
        evo_step_milestone(run->step, event->which + 1, event->home, other,
                           "The first %s was by %s %" PRIu64,
                           run->rules->of[EVOI_AN_ENCOUNTER].items[event->which].name,
                           kinds[evoi_kind_at(run, event->home)], event->id);
}

void evoi_run_unpack(evoi_run *run, uint8_t *fates)
{
    for (size_t i = 0; i < run->encounters.count && !evo_step_failed(run->step); i++)
        tell(run, &run->encounters.items[i]);
    run->encounters.count = 0;
    run->packed = false;
    for (uint8_t fate = 1; fates && fate <= run->rules->of[EVOI_A_CAUSE].count; fate++) {
        const uint8_t *dead = fates, *end = fates + run->state->agents.count;
        while (run->plan.undertakers[fate] && (dead = memchr(dead, fate, (size_t)(end - dead)))) {
            run->plan.undertakers[fate](run->step, (size_t)(dead++ - fates));
            run->tidy_agents &= run->plan.trusts_host;
            run->tidy_cells &= run->plan.trusts_host;
        }
    }
    if (fates)
        evo_step_remove(run->step, EVOI_AGENTS_TABLE, fates);
}
