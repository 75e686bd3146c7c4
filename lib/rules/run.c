// Takes a world through its plan: the start, a step, a spawn.
#include "base/text.h"
#include "rules/rules.h"

#include <string.h>

const float evoi_no_weights[EVO_DENSE_MAX_UNITS + 1] = {0};
static int64_t *const no_inboxes[EVOI_MOST_NUMBERS] = {0};

void evoi_rules_plan(const evoi_rules *rules, void *state, uint64_t time, evoi_plan *plan)
{
    const evoi_declarations *declared = &rules->declared;
    *plan = (evoi_plan){.cap = (double)EVOI_MAX_ROWS,
                        .cell_size = 1,
                        .crowd_most = INFINITY,
                        .rules_version = 1,
                        .selection = "roulette",
                        .activation = EVO_ACTIVATION_TANH,
                        .brain = {8, 0.5, 0.05, 0.3}};
    evoi_frame frame = {.time = time,
                        .phase = EVOI_DO_PLAN,
                        .plan = plan,
                        .params = (char *)state + declared->params_at,
                        .inputs = (char *)state + declared->inputs_at};
    declared->run(&frame, 0, 0);
}

void evoi_run_begin(evoi_run *run, evo_step *step)
{
    const evoi_rules *rules = step->model->rules;
    char *state = evo_step_state(step);
    memset(&run->frame, 0, sizeof *run - offsetof(evoi_run, frame));
    run->step = step;
    run->rules = rules;
    run->state = (evoi_state *)state;
    run->tail = (evoi_tail *)(state + rules->tail_at);
    run->frame.time = evo_step_time(step);
    run->frame.params = state + rules->declared.params_at;
    run->frame.inputs = state + rules->declared.inputs_at;
    run->frame.board = state + rules->declared.board_at;
    run->frame.state = state;
    run->frame.across = (uint32_t)run->state->cells.width;
    run->frame.down = (uint32_t)run->state->cells.height;
    run->frame.flags = &run->flags;
    run->frame.lend = evoi_run_lend;
    run->frame.no_weights = evoi_no_weights;
    run->frame.inboxes = no_inboxes;
    evoi_items layers = rules->of[EVOI_A_LAYER];
    for (size_t i = 0; i < layers.count; i++)
        memcpy(&run->frame.layers[i], state + layers.items[i].at, sizeof(void *));
    evoi_rules_plan(rules, state, run->frame.time, &run->plan);
    if (run->plan.count > EVOI_MOST_PHASES)
        evo_step_fail(step, EVO_CALLBACK, "%s lists %u phases; the limit is %d",
                      rules->declared.name, run->plan.count, EVOI_MOST_PHASES);
    evoi_run_check_brains(run);
    run->plan.count = evo_step_failed(step) ? 0 : run->plan.count;
}

void *evoi_run_take(evoi_run *run, void *kept, size_t count, size_t size)
{
    void *block;
    memcpy(&block, kept, sizeof block);
    block = block ? block : evoi_step_take(run->step, count, size);
    memcpy(kept, &block, sizeof block);
    return evo_step_failed(run->step) ? NULL : block;
}

uint32_t evoi_run_hook(const evoi_run *run, evoi_phase_type type)
{
    for (uint32_t phase = 0; phase < run->plan.count; phase++)
        if (run->plan.phases[phase].type == type)
            return phase;
    return EVOI_NOBODY;
}

uint32_t evoi_run_sensing(const evoi_run *run)
{
    uint32_t phase = evoi_run_hook(run, EVOI_SENSE);
    return phase == EVOI_NOBODY ? evoi_run_hook(run, EVOI_LOOK) : phase;
}

static void run_range(evo_step *step, size_t begin, size_t end, void *context)
{
    enum { ROWS_IN_CACHE = 16 * EVOI_CHUNK }; // from being mirrored to being written
    (void)step;
    const evoi_run *run = context;
    uint32_t phase = run->frame.phase;
    bool fetches = run->packed && run->frame.layers[0] && !run->frame.broods
                   && phase < EVOI_MOST_PHASES && run->tail->lacks[phase] & EVOI_READS_LAYERS;
    size_t most = fetches && run->homes     ? 2 * EVOI_CHUNK
                  : run->packed && !fetches ? ROWS_IN_CACHE
                                            : SIZE_MAX;
    for (size_t stop; begin < end; begin = stop) {
        stop = end - begin > most ? begin + most : end;
        if (fetches)
            evoi_run_fetch_ground(run, begin, stop);
        if (!run->frame.broods)
            evoi_run_mirror(run, begin, stop);
        run->rules->declared.run(&run->frame, (uint32_t)begin, (uint32_t)stop);
    }
}

static void mirror_range(evo_step *step, size_t begin, size_t end, void *run)
{
    (void)step;
    evoi_run_mirror(run, begin, end);
}

// A bit for each encounter that an observer wants, or that has yet to pass its milestone.
static uint32_t heard(const evo_step *step)
{
    return step->observer.types & EVO_EVENT_ENCOUNTER ? UINT32_MAX
                                                      : ~(uint32_t)(step->counters.milestones >> 1);
}

static void enter(const evoi_rules *rules, evoi_tail *tail, size_t entry, int64_t units)
{
    int64_t *ledgers = evoi_ledgers(rules, tail);
    if (rules->of[EVOI_A_KIND].count == 1)
        tail->totals[entry] += evoi_unfixed(units);
    else
        ledgers[entry] = (int64_t)((uint64_t)ledgers[entry] + (uint64_t)units);
}

void evo_step_tally(evo_step *step, int kind, int ledger, double amount)
{
    const evoi_rules *rules = step->model->rules;
    if (!rules || (size_t)kind >= rules->of[EVOI_A_KIND].count
        || (size_t)ledger >= rules->of[EVOI_A_LEDGER].count) {
        evo_step_fail(step, EVO_CALLBACK, "%s has no ledger %d for a kind %d",
                      step->model->def.name, ledger, kind);
        return;
    }
    evoi_tail *tail = (evoi_tail *)((char *)evo_step_state(step) + rules->tail_at);
    if (evoi_step_may_change(step, __func__) && !isnan(amount))
        enter(rules, tail, (size_t)ledger * rules->of[EVOI_A_KIND].count + (size_t)kind,
              (int64_t)(EVOI_CLAMP(amount, -0x1p38, 0x1p38) * 0x1p24));
}

static void clear_inboxes(evo_step *step, size_t begin, size_t end, void *context)
{
    (void)step;
    const evoi_run *run = context;
    for (size_t i = 0; i < run->rules->numbers.count; i++)
        if (run->frame.inboxes[i])
            memset(run->frame.inboxes[i] + begin, 0, (end - begin) * sizeof(int64_t));
}

// Only the numbers that this phase has been seen to add to get one.
static void open_inboxes(evoi_run *run)
{
    size_t count = run->rules->numbers.count;
    int64_t **inboxes = evo_step_scratch(run->step, count, sizeof *inboxes);
    for (size_t i = 0; inboxes && i < count; i++)
        if (run->frame.added[i / 32] >> i % 32 & 1)
            inboxes[i] = evoi_run_take(run, &run->kept.inboxes[i], run->count, sizeof(int64_t));
    run->frame.inboxes = inboxes ? inboxes : no_inboxes;
    evo_step_parallel(run->step, run->count, clear_inboxes, run);
}

// Clears all that a phase writes, so that it can be run a second time.
static bool prepare(evoi_run *run, uint32_t lacks, size_t count, size_t requests)
{
    evoi_frame *frame = &run->frame;
    if (lacks & EVOI_LACKS_INDEX && !frame->starts)
        evoi_run_index(run);
    if (lacks & EVOI_LACKS_RADIUS && frame->starts && !frame->entry_radius)
        evoi_run_index_radii(run);
    frame->inboxes = no_inboxes;
    if (lacks & EVOI_LACKS_INBOX)
        open_inboxes(run);
    if (requests * frame->room > run->kept.note_room) {
        size_t room = run->kept.note_room = requests * frame->room;
        run->kept.notes = evoi_step_take(run->step, room, sizeof(evoi_note));
        run->kept.spans =
            evoi_step_take(run->step, room / EVOI_MOST_NOTES / EVOI_CHUNK + 1, sizeof(evoi_sheaf));
    }
    frame->notes = requests ? run->kept.notes : NULL;
    frame->spans = run->kept.spans;
    run->kept.span_count = requests ? count / EVOI_CHUNK + 1 : 0;
    if (evo_step_failed(run->step))
        return false;
    if (requests)
        memset(frame->spans, 0, run->kept.span_count * sizeof *frame->spans);
    run->flags = 0;
    return !evo_step_failed(run->step);
}

// Runs the frame's phase once, ready for the columns that it has been seen to use, or at first for
// all. False if it wrote to others, and so must be run again.
static bool attempt(evoi_run *run, size_t count)
{
    evoi_use *known = &run->tail->uses[run->frame.phase];
    run->ready = !run->packed  ? (evoi_use){0}
                 : known->read ? *known
                               : (evoi_use){UINT64_MAX, UINT64_MAX};
    run->used = (evoi_use){EVOI_BIT_OF(EVOI_FATE), 0};
    evoi_run_gather(run, run->ready.read | run->ready.written);
    if (run->frame.broods) // whose parents lie anywhere
        evo_step_parallel(run->step, run->count, mirror_range, run);
    evo_step_parallel(run->step, count, run_range, run);
    known->read |= run->used.read;
    known->written |= run->used.written;
    return !run->packed || !(run->used.written & ~run->ready.written);
}

void evoi_run_phase(evoi_run *run, uint32_t phase, size_t count, size_t requests)
{
    evoi_frame *frame = &run->frame;
    bool own = phase < EVOI_MOST_PHASES;
    size_t ledgers = run->rules->of[EVOI_A_LEDGER].count * run->rules->of[EVOI_A_KIND].count;
    frame->phase = phase;
    frame->room = EVOI_MOST_NOTES;
    frame->heard = heard(run->step);
    frame->observed = run->step->observer.types & EVO_EVENT_ENCOUNTER;
    frame->added = run->tail->added[phase % EVOI_MOST_PHASES];
    frame->key = evo_step_random(run->step, EVOI_DRAW_PHASE + phase, 0).key;
    frame->ledgers = evoi_step_take(run->step, 2 * ledgers, sizeof *frame->ledgers);
    bool counts = run->step->call >= EVOI_START && !run->looking;
    // Another phase may have had this number in an earlier step, and needed more.
    bool receives = requests && own && run->plan.phases[phase].type != EVOI_FOUND;
    bool searches = run->packed && own && run->plan.phases[phase].type != EVOI_DEVELOP
                    && run->plan.phases[phase].type != EVOI_FOUND;
    uint32_t offered =
        (searches ? EVOI_LACKS_INDEX | EVOI_LACKS_RADIUS : 0) | (receives ? EVOI_LACKS_INBOX : 0);
    for (uint32_t lacks = own ? run->tail->lacks[phase] & offered : 0;
         prepare(run, lacks, count, requests);) {
        memset(frame->ledgers, 0, 2 * ledgers * sizeof *frame->ledgers);
        bool had_columns = attempt(run, count);
        if (run->plan.audit)
            run->plan.audit(run->step, own ? run->plan.phases[phase].name : "",
                            had_columns && !(run->flags & (EVOI_LACKS_ROOM | offered)));
        if (!had_columns)
            continue;
        if (run->flags & EVOI_LACKS_ROOM) {
            frame->room *= 2;
            continue;
        }
        uint32_t lacked = run->flags & offered;
        if (own)
            run->tail->lacks[phase] =
                (uint8_t)((lacks |= lacked) | (run->flags & EVOI_READS_LAYERS));
        if (!lacked || !own)
            break;
    }
    if (run->flags & (EVOI_TOO_MANY_NOTES | EVOI_LACKS_INBOX))
        evo_step_fail(run->step, EVO_CALLBACK,
                      "in the rule %s of %s, an agent made more than %d requests, or there was a "
                      "request, a death, a new memory or a look at a cell where none may be",
                      own ? run->plan.phases[phase].name : "", run->rules->declared.name,
                      EVOI_MOST_NOTES);
    for (size_t i = 0; i < ledgers && counts && !evo_step_failed(run->step); i++)
        enter(run->rules, run->tail, i, frame->ledgers[i]);
    const evoi_knock_out *knock_out =
        counts && !evo_step_failed(run->step) ? run->step->knock_out : NULL;
    for (size_t i = 0; knock_out && knock_out->ledgers && i < 2 * ledgers; i++)
        knock_out->ledgers[i] += evoi_unfixed(frame->ledgers[i]);
}

void evoi_run_receive(evoi_run *run)
{
    evoi_run_commit(run);
    evoi_columns added = 0;
    for (size_t i = 0; run->frame.inboxes != no_inboxes && i < run->rules->numbers.count; i++)
        added |= run->frame.inboxes[i] ? EVOI_BIT_OF(EVOI_OWN + i) : 0;
    evoi_run_gather(run, added);
    run->frame.phase = EVOI_DO_RECEIVE;
    run->ready = (evoi_use){0};
    evo_step_parallel(run->step, added ? run->count : 0, run_range, run);
    evoi_run_changed(run, added);
    run->frame.inboxes = no_inboxes;
}

const double *evoi_run_ask(evoi_run *run, evoi_phase_type type)
{
    uint32_t phase = evoi_run_hook(run, type);
    if (phase == EVOI_NOBODY || !evoi_run_pack(run, 0))
        return NULL;
    run->frame.results = evo_step_scratch(run->step, run->count, sizeof(double));
    evoi_run_phase(run, phase, run->count, 0);
    return evo_step_failed(run->step) ? NULL : run->frame.results;
}

void evoi_run_agents(evoi_run *run, uint32_t phase)
{
    if (!evoi_run_pack_for(run, phase))
        return;
    if (run->plan.phases[phase].type == EVOI_LOOK)
        evoi_run_sense(run, phase);
    else
        evoi_run_phase(run, phase, run->count, run->count);
    if (evo_step_failed(run->step))
        return;
    evoi_run_receive(run);
    evoi_run_settle(run, phase, NULL, 0);
    run->frame.actions = NULL;
    if (run->plan.phases[phase].type == EVOI_LOOK && run->rules->of[EVOI_AN_ACTION].count > 0)
        evoi_run_think(run, false);
}

// Unless it is `alone`, a cell may read its neighbours, so it reads from a copy.
static void run_cells(evoi_run *run, uint32_t phase, bool alone)
{
    evoi_run_confine(run);
    evoi_run cells;
    evoi_run_begin(&cells, run->step);
    evoi_scratch mark = run->step->scratch;
    evoi_items layers = run->rules->of[EVOI_A_LAYER];
    size_t count = layers.count ? run->state->cells.width * run->state->cells.height : 0;
    for (size_t i = 0; i < layers.count; i++) {
        size_t size = evoi_type_size((evo_type)layers.items[i].type);
        void *copy = alone ? NULL : evoi_step_take(run->step, count, size);
        cells.frame.new_layers[i] = cells.frame.layers[i];
        if (copy)
            cells.frame.layers[i] = memcpy(copy, cells.frame.layers[i], count * size);
    }
    evoi_run_phase(&cells, phase, count, 0);
    evoi_scratch_rewind(&run->step->scratch, &mark);
}

void evoi_run_develop(const evoi_run *run, size_t first, size_t count)
{
    uint32_t phase = evoi_run_hook(run, EVOI_DEVELOP);
    if (phase == EVOI_NOBODY || count == 0)
        return;
    evoi_run young;
    evoi_run_begin(&young, run->step);
    young.left_out = run->state->agents.count - first - count;
    if (!evoi_run_pack(&young, first))
        return;
    evoi_run_phase(&young, phase, young.count, 0);
    evoi_run_commit(&young);
    const uint8_t *fates = evoi_run_write_back(&young, 0);
    bool died = false;
    for (size_t i = 0; fates && i < count; i++)
        died |= fates[i] != 0;
    if (died || young.flags & EVOI_LACKS_INDEX)
        evo_step_fail(run->step, EVO_CALLBACK,
                      "in the rule %s of %s, an agent died or looked for others while it developed",
                      run->plan.phases[phase].name, run->rules->declared.name);
}

static void unpack(evoi_run *run)
{
    if (run->packed)
        evoi_run_unpack(run, evoi_run_write_back(run, 0));
}

static void run_listed(evoi_run *run, uint32_t phase)
{
    const evoi_phase *listed = &run->plan.phases[phase];
    switch (listed->type) {
    case EVOI_EACH:
    case EVOI_ACT:
    case EVOI_CHOOSE:
    case EVOI_LOOK:
    case EVOI_PAIRS:
        evoi_run_agents(run, phase);
        break;
    case EVOI_SENSE:
        evoi_run_sense(run, phase);
        evoi_run_think(run, listed[1].type == EVOI_CHOOSE);
        break;
    case EVOI_CELLS:
    case EVOI_CELLS_ALONE:
        run_cells(run, phase, listed->type == EVOI_CELLS_ALONE);
        break;
    case EVOI_BIRTHS:
        evoi_run_births(run, phase);
        break;
    case EVOI_GENERATION:
        evoi_run_generation(run, phase);
        break;
    case EVOI_ARRIVE:
        unpack(run);
        evoi_run_arrivals(run, phase);
        break;
    case EVOI_HOST:
        unpack(run);
        // The rows are gone, so the next phases may have their memory, unless broods still wait.
        if (run->births.count == 0)
            evoi_scratch_rewind(&run->step->scratch, &run->spent);
        if (!evo_step_failed(run->step))
            listed->host(run->step);
        run->spent = run->step->scratch;
        run->tidy_agents &= run->plan.trusts_host;
        run->tidy_cells &= run->plan.trusts_host;
        break;
    default:
        return;
    }
    evoi_run_trace(run, phase);
    evoi_run_watch(run, listed);
}

// At the very end, so that an agent takes part in every phase of its last step.
static void expire(evoi_run *run)
{
    bool mortal = false;
    for (size_t kind = 0; kind < run->rules->of[EVOI_A_KIND].count; kind++)
        mortal |= run->plan.lifetimes[kind] > 0;
    const evo_agents *agents = &run->state->agents;
    uint8_t *fates = run->packed ? evoi_run_write_back(run, 0)
                     : mortal    ? evo_step_scratch(run->step, agents->count, 1)
                                 : NULL;
    uint64_t now = evoi_step_now(run->step);
    for (size_t home = 0; mortal && fates && home < agents->count; home++) {
        double lifetime = run->plan.lifetimes[evoi_kind_at(run, home)];
        if (!fates[home] && lifetime > 0 && (double)(now - agents->born[home]) >= lifetime)
            fates[home] = run->rules->old_age;
    }
    evoi_run_unpack(run, fates);
}

void evoi_rules_step(evo_step *step)
{
    evoi_run run;
    evoi_run_begin(&run, step);
    run.tidy_agents = run.tidy_cells = run.tail->tidy_at == step->counters.commands + 1;
    evoi_run_watch(&run, NULL);
    run.spent = step->scratch;
    for (uint32_t phase = 0; phase < run.plan.count && !evo_step_failed(step); phase++)
        run_listed(&run, phase);
    if (run.births.count > 0)
        evo_step_fail(step, EVO_CALLBACK, "%s calls evo_breed(), but lists no EVO_BIRTHS after it",
                      run.rules->declared.name);
    expire(&run);
    evoi_run_confine(&run);
    run.tail->tidy_at = evo_step_failed(step) ? 0 : step->counters.commands + 1;
}

// Genomes go in turn to the founders that have a use for them, from the `*given`th.
static size_t found(evo_step *step, int kind, size_t count, size_t *given)
{
    evoi_run run;
    evoi_run_begin(&run, step);
    if (kind < 0 || (size_t)kind >= run.rules->of[EVOI_A_KIND].count) {
        evo_step_fail(step, EVO_CALLBACK, "%s has no kind %d", run.rules->declared.name, kind);
        return EVO_NO_ROW;
    }
    size_t genomes =
        count > 0 && !(run.plan.mindless >> kind & 1) ? evo_step_founder_genome_count(step) : 0;
    for (size_t i = 0; i < genomes; i++)
        evoi_run_check_genome(&run, evo_step_founder_genome(step, i));
    size_t first = evo_step_add(step, EVOI_AGENTS_TABLE, count);
    if (first == EVO_NO_ROW || count == 0)
        return first;
    if (run.state->kind)
        memset(run.state->kind + first, kind, count);
    for (size_t i = 0; genomes && i < count; i++)
        evo_step_set_genome(step, first + i, evo_step_founder_genome(step, (*given)++));

    uint32_t phase = evoi_run_hook(&run, EVOI_FOUND);
    run.frame.given = genomes > 0;
    if (!evoi_run_pack(&run, first))
        return EVO_NO_ROW;
    run.frame.weights = NULL;
    run.frame.link_count = 0;
    evoi_run_phase(&run, phase == EVOI_NOBODY ? EVOI_DO_FOUND : phase, count, count);
    evoi_run_commit(&run);
    evoi_run_write_back(&run, 0);
    evoi_run_endow(&run, first, NULL);
    evoi_run_settle(&run, EVOI_DO_FOUND, NULL, 0);
    evoi_run_develop(&run, first, count);
    return evo_step_failed(step) ? EVO_NO_ROW : first;
}

size_t evo_step_found(evo_step *step, int kind, size_t count)
{
    if (step->model->rules)
        return found(step, kind, count, &(size_t){0});
    evo_step_fail(step, EVO_CALLBACK, "%s called %s, but is not made with rules.h",
                  step->model->def.name, __func__);
    return EVO_NO_ROW;
}

void evoi_rules_start(evo_step *step)
{
    evoi_run run;
    evoi_run_begin(&run, step);
    const evoi_rules *rules = run.rules;
    evoi_items inputs = rules->of[EVOI_AN_INPUT];
    for (const evoi_item *input = inputs.items; input < inputs.items + inputs.count; input++)
        evoi_set_input(run.state, input, input->initial);
    double total = 0;
    for (size_t kind = 0; kind < rules->of[EVOI_A_KIND].count; kind++)
        total += run.plan.founders[kind] = floor(EVOI_CLAMP(run.plan.founders[kind], 0, 1e15));
    if (total > run.plan.cap)
        evo_step_fail(step, EVO_INVALID,
                      "%.0f founders are more than the %.0f agents that %s allows", total,
                      run.plan.cap, rules->declared.name);
    // First, so that a world too large for memory is refused before any work is done on it.
    if (evo_step_failed(step) || !evo_step_reserve(step, EVOI_AGENTS_TABLE, (size_t)total))
        return;

    uint32_t lay = evoi_run_hook(&run, EVOI_LAY), begin = evoi_run_hook(&run, EVOI_BEGIN);
    run.tidy_cells = true;
    run_cells(&run, EVOI_DO_LAY, true);
    if (lay != EVOI_NOBODY)
        run_cells(&run, lay, false);
    if (begin != EVOI_NOBODY && !evo_step_failed(step))
        run.plan.phases[begin].host(step);
    run.tidy_agents = run.tidy_cells = begin == EVOI_NOBODY;
    evoi_run_confine(&run);
    for (size_t kind = 0, given = 0; kind < rules->of[EVOI_A_KIND].count; kind++)
        found(step, (int)kind, (size_t)run.plan.founders[kind], &given);
}

void evoi_rules_spawn(evo_step *step, size_t count, const char *group)
{
    evoi_run run;
    evoi_run_begin(&run, step);
    const char *const *names = run.rules->kind_names;
    int kind = group ? evoi_name_index(names, group) : 0;
    if (kind < 0) {
        evo_step_fail(step, EVO_INVALID, "%s has no kind \"%s\"%s", run.rules->declared.name, group,
                      EVOI_HINT(group, names));
    } else if ((double)(run.state->agents.count + count) > run.plan.cap) {
        evo_step_fail(step, EVO_INVALID, "%zu more would pass the %.0f agents that %s allows",
                      count, run.plan.cap, run.rules->declared.name);
    } else {
        evo_step_found(step, kind, count);
    }
}
