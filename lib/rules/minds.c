// Brains of every form, and the weights of a world's own: their shapes, their heredity, their
// thought.
#include "base/mix.h"
#include "rules/rules.h"

#include <inttypes.h>
#include <string.h>

static uint32_t size_of(const evoi_run *run, size_t which)
{
    return (uint32_t)EVOI_CLAMP(run->plan.sizes[which], 0, 1e8);
}

static bool has_mind(const evoi_run *run, evoi_mind mind)
{
    return run->rules->of[EVOI_AN_ACTION].count > 0 && run->rules->mind == mind;
}

// The signals that a brain carries from one step to the next.
static uint32_t carried(const evoi_run *run)
{
    return has_mind(run, EVOI_RECURRENT) ? size_of(run, 1)
           : has_mind(run, EVOI_SPARSE)  ? size_of(run, 0)
                                         : 0;
}

static uint32_t action_count(const evoi_run *run)
{
    return (uint32_t)run->rules->of[EVOI_AN_ACTION].count;
}

static evo_activation output_of(const evoi_run *run)
{
    bool may = has_mind(run, EVOI_DENSE) || has_mind(run, EVOI_SPARSE);
    return may && run->plan.linear_outputs ? EVO_ACTIVATION_LINEAR : run->plan.activation;
}

static evo_sparse sparse_shape(const evoi_run *run)
{
    return (evo_sparse){(uint32_t)run->rules->sense_count,
                        size_of(run, 0),
                        action_count(run),
                        size_of(run, 1),
                        run->plan.activation,
                        output_of(run)};
}

static evo_dense dense_shape(const evoi_run *run)
{
    evo_dense shape = {
        {(uint32_t)run->rules->sense_count + carried(run)}, run->plan.activation, output_of(run)};
    size_t depth = 1;
    for (size_t i = 0; i < (has_mind(run, EVOI_DENSE) ? 2 : 1); i++)
        if (size_of(run, i) > 0)
            shape.units[depth++] = size_of(run, i);
    shape.units[depth] = action_count(run) + carried(run);
    return shape;
}

// The columns were made for one form and size of brain, and must not be read as another.
void evoi_run_check_brains(evoi_run *run)
{
    evoi_tail *tail = run->tail;
    if (run->step->call == EVOI_LAYOUT) {
        memcpy(tail->sizes, run->plan.sizes, sizeof tail->sizes);
        tail->activation = run->plan.activation;
    }
    if (run->plan.mind != run->rules->mind || run->plan.activation != tail->activation
        || run->plan.sizes[0] != tail->sizes[0] || run->plan.sizes[1] != tail->sizes[1])
        evo_step_fail(run->step, EVO_INVALID,
                      "%s changes its brains: their form may depend on no parameter, and their "
                      "sizes and neurons only on FIXED ones",
                      run->rules->declared.name);
}

const evoi_column *evoi_tail_column(const evoi_run *run, size_t member)
{
    const evoi_column *column = run->step->tables[EVOI_AGENTS_TABLE].columns;
    while (column->def.at != run->rules->tail_at + member)
        column++;
    return column;
}

void evoi_rules_layout(evo_step *step)
{
    evoi_run run;
    evoi_run_begin(&run, step);
    if (run.rules->of[EVOI_A_BODY].count > 0) {
        double size = EVOI_CLAMP(run.plan.cell_size, 1e-3, 1e6);
        evo_step_size_grid(step, EVOI_CELLS_TABLE, (size_t)ceil(evoi_side(&run, 0) / size),
                           (size_t)ceil(evoi_side(&run, 1) / size));
    }
    if (run.rules->layout)
        run.rules->layout(step);
    evo_dense shape = dense_shape(&run);
    if (has_mind(&run, EVOI_DENSE) || has_mind(&run, EVOI_RECURRENT))
        evo_step_size_networks(step, EVOI_AGENTS_TABLE, "brain", &shape);
    evo_sparse sparse = sparse_shape(&run);
    if (has_mind(&run, EVOI_SPARSE)
        && (sparse.inputs > EVO_SPARSE_MAX_UNITS || sparse.neurons > EVO_SPARSE_MAX_UNITS
            || sparse.outputs > EVO_SPARSE_MAX_UNITS))
        evo_step_fail(
            step, EVO_INVALID,
            "a sparse brain has %u senses, %u neurons and %u actions; the limit of each is %d",
            sparse.inputs, sparse.neurons, sparse.outputs, EVO_SPARSE_MAX_UNITS);
    if (has_mind(&run, EVOI_SPARSE))
        evo_step_size_column(step, EVOI_AGENTS_TABLE,
                             evoi_tail_column(&run, offsetof(evoi_tail, links))->def.name,
                             sparse.links);
    if (has_mind(&run, EVOI_SPARSE) || has_mind(&run, EVOI_RECURRENT))
        evo_step_size_column(step, EVOI_AGENTS_TABLE,
                             evoi_tail_column(&run, offsetof(evoi_tail, signals))->def.name,
                             carried(&run));
}

void evoi_run_check_genome(evoi_run *run, const evo_genome *genome)
{
    if (has_mind(run, EVOI_GRAPH) && genome
        && (evo_genome_inputs(genome) != run->rules->sense_count
            || evo_genome_outputs(genome) != action_count(run)))
        evo_step_fail(run->step, run->step->call < EVOI_START ? EVO_BAD_FILE : EVO_INVALID,
                      "a genome of %s must be a graph with %zu inputs and %u outputs",
                      run->rules->declared.name, run->rules->sense_count, action_count(run));
}

void evoi_rules_verify(evo_step *step)
{
    evoi_run run;
    evoi_run_begin(&run, step);
    for (size_t home = 0; has_mind(&run, EVOI_GRAPH) && home < run.state->agents.count; home++)
        evoi_run_check_genome(&run, run.tail->graphs[home]);
}

void evoi_rules_rebuild(evo_step *step)
{
    evoi_run run;
    evoi_run_begin(&run, step);
    const evoi_tail *tail = run.tail;
    for (size_t home = 0; has_mind(&run, EVOI_GRAPH) && home < run.state->agents.count; home++)
        if (tail->graphs[home] && !tail->brains[home] && !evo_step_failed(step))
            evo_brain_create(tail->graphs[home], &tail->brains[home], evo_step_error(step));
    evoi_rules_check_senses(step, tail->blind, tail->scramble);
    if (run.rules->rebuild && !evo_step_failed(step))
        run.rules->rebuild(step);
    bool stale = step->retuned; // or a world has marked a field as derived, which no file holds
    evoi_items fields = run.rules->of[EVOI_A_FIELD];
    for (size_t i = 0; i < fields.count; i++)
        stale |= (evoi_rules_column(&run, &fields.items[i])->def.flags & EVO_DERIVED) != 0;
    if (stale)
        evoi_run_develop(&run, 0, run.state->agents.count);
}

// One agent's parents, as table rows, and its stream.
typedef struct descent {
    size_t home, parent, mate;
    evo_random random;
} descent;

static float fresh_weight(const evoi_heredity *heredity, evo_random *random)
{
    return (
        float)(heredity->spread
               * (heredity->size > 0 ? evo_random_normal(random) : 2 * evoi_draw_unit(random) - 1));
}

static void cross(void *words, const void *mates, size_t count, evo_random *random)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < count; i++, bits >>= 1) {
        bits = i % 64 ? bits : evoi_draw(random);
        if (bits & 1)
            memcpy((char *)words + 4 * i, (const char *)mates + 4 * i, 4);
    }
}

// Weights are treated alike, so this may work in the order in which they are stored.
static void endow_weights(const evoi_run *run, evo_networks *networks,
                          const evoi_heredity *heredity, descent *d)
{
    if (evoi_networks_has(networks, d->home))
        return;
    size_t count = networks->weight_count;
    float *weights = evoi_networks_slot(networks, networks->slots[d->home]);
    networks->known[networks->slots[d->home]] = EVOI_WRITTEN;
    float limit = (float)heredity->limit;
    if (d->parent == EVO_NO_ROW || !evoi_networks_has(networks, d->parent)
        || isinf(heredity->chance)) {
        for (size_t i = 0; i < count; i++)
            weights[i] = fresh_weight(heredity, &d->random);
        evoi_confine_weights(weights, weights, count, -limit, limit);
        return;
    }
    evoi_confine_weights(weights, evoi_networks_slot(networks, networks->slots[d->parent]), count,
                         -limit, limit);
    if (d->mate != EVO_NO_ROW && evoi_networks_has(networks, d->mate)) {
        cross(weights, evoi_networks_slot(networks, networks->slots[d->mate]), count, &d->random);
        evoi_confine_weights(weights, weights, count, -limit, limit);
    }
    double rate = evoi_gap_rate(heredity->chance * run->plan.mutation);
    for (uint64_t i = evoi_draw_gap(&d->random, rate); i < count;
         i += 1 + evoi_draw_gap(&d->random, rate)) {
        float mutant = heredity->size > 0
                           ? (float)(weights[i] + heredity->size * evo_random_normal(&d->random))
                           : fresh_weight(heredity, &d->random);
        weights[i] = EVOI_CLAMP(mutant, -limit, limit);
    }
}

static void endow_links(const evoi_run *run, descent *d)
{
    size_t count = size_of(run, 1);
    uint32_t *all = run->tail->links, *links = all + d->home * count;
    if (d->parent == EVO_NO_ROW) {
        for (size_t i = 0; !run->frame.given && i < count; i++)
            links[i] = (uint32_t)evoi_draw(&d->random);
        return;
    }
    memcpy(links, all + d->parent * count, count * sizeof *links);
    if (d->mate != EVO_NO_ROW)
        cross(links, all + d->mate * count, count, &d->random);
    double rate = evoi_gap_rate(run->plan.brain.chance * run->plan.mutation);
    for (uint64_t i = evoi_draw_gap(&d->random, rate); i < count;
         i += 1 + evoi_draw_gap(&d->random, rate))
        links[i] ^= 1u << evo_random_below(&d->random, 32);
}

static evo_status breed_graph(const evoi_run *run, descent *d, evo_genome **graph, evo_error *error)
{
    evo_genome *const *graphs = run->tail->graphs;
    evo_status status;
    if (d->parent == EVO_NO_ROW || !graphs[d->parent]) {
        status = evo_genome_create_minimal(run->rules->sense_count, action_count(run),
                                           run->plan.activation, graph, error);
        return status ? status : evo_genome_randomize(*graph, &d->random, error);
    }
    status = d->mate != EVO_NO_ROW && graphs[d->mate]
                 ? evo_genome_cross(graphs[d->parent], graphs[d->mate], &d->random, graph, error)
                 : evo_genome_clone(graphs[d->parent], graph, error);
    if (status)
        return status;
    evo_mutation m;
    evo_mutation_init(&m, sizeof m, *graph);
    m.rate = run->plan.brain.chance;
    double *const chances[] = {&m.rate,       &m.add_link,      &m.remove_link,
                               &m.add_neuron, &m.remove_neuron, &m.change_activation};
    for (size_t i = 0; i < sizeof chances / sizeof *chances; i++)
        *chances[i] = EVOI_CLAMP(*chances[i] * run->plan.mutation, 0, 1);
    return evo_genome_mutate(*graph, &m, &d->random, error);
}

static void endow_graph(const evoi_run *run, descent *d)
{
    evo_genome **graph = &run->tail->graphs[d->home];
    evo_error problem;
    if ((!*graph && breed_graph(run, d, graph, &problem))
        || evo_brain_create(*graph, &run->tail->brains[d->home], &problem))
        evo_step_fail(run->step, problem.status, "%s", problem.message);
}

typedef struct endowing {
    const evoi_run *run;
    size_t first;
    const size_t *parents;
} endowing;

static void endow_range(evo_step *step, size_t begin, size_t end, void *context)
{
    const endowing *job = context;
    const evoi_run *run = job->run;
    const evoi_state *state = run->state;
    for (size_t i = begin; i < end; i++) {
        size_t home = job->first + i;
        if (state->networks && job->parents && i + 1 < end) {
            evoi_networks_fetch(state->networks, job->parents[2 * i + 2]);
            evoi_networks_fetch(state->networks, home + 1);
        }
        descent d = {home, job->parents ? job->parents[2 * i] : EVO_NO_ROW,
                     job->parents ? job->parents[2 * i + 1] : EVO_NO_ROW,
                     evo_step_random(step, EVOI_DRAW_WEIGHTS, state->agents.id[home])};
        for (size_t block = 0; block < run->rules->of[EVOI_A_BLOCK].count; block++)
            endow_weights(run, state->weights[block], &run->plan.blocks[block], &d);
        if (run->plan.mindless >> evoi_kind_at(run, home) & 1)
            continue;
        if (state->networks)
            endow_weights(run, state->networks, &run->plan.brain, &d);
        else if (has_mind(run, EVOI_SPARSE))
            endow_links(run, &d);
        else if (has_mind(run, EVOI_GRAPH))
            endow_graph(run, &d);
    }
}

void evoi_run_endow(evoi_run *run, size_t first, const size_t *parents)
{
    if (run->rules->sense_count + run->rules->of[EVOI_A_BLOCK].count > 0)
        evo_step_parallel(run->step, run->state->agents.count - first, endow_range,
                          &(endowing){run, first, parents});
}

// Sorted rows drift away from the order of their weights, which then come from memory at half the
// speed. Returns each row's slot.
static const uint32_t *slots_by_row(evoi_run *run, evo_networks *weights)
{
    uint32_t *slots = run->homes ? evoi_step_take(run->step, weights->used, sizeof *slots) : NULL;
    if (!slots)
        return weights->slots + run->first_home;
    enum { SAMPLE = 64 };
    size_t jumps = 0;
    evoi_step_gather(run->step, slots, weights->slots, run->homes, run->count, sizeof *slots);
    for (size_t row = 1; !evo_step_failed(run->step) && row < run->count; row += SAMPLE)
        jumps += slots[row] - slots[row - 1] + 64 > 128 ? SAMPLE : 0;
    if (run->sorted && run->step->call == EVOI_STEP && jumps > run->count / 4 * 3) {
        evoi_networks_arrange(weights, run->homes, slots);
        for (uint32_t row = 0; row < run->count; row++)
            slots[row] = row;
    }
    return slots;
}

typedef struct lending {
    const evo_networks *weights;
    const uint32_t *slots;
    const float **lent;
    size_t blocks;
} lending;

static void lend_range(evo_step *step, size_t begin, size_t end, void *context)
{
    (void)step;
    const lending job = *(const lending *)context;
    for (size_t row = begin; row < end; row++)
        job.lent[row * job.blocks] = job.weights->known[job.slots[row]]
                                         ? evoi_networks_slot(job.weights, job.slots[row])
                                         : evoi_no_weights;
}

void evoi_run_lend_weights(evoi_run *run)
{
    size_t blocks = run->rules->of[EVOI_A_BLOCK].count;
    const float **lent =
        blocks ? evoi_step_take(run->step, run->count * blocks, sizeof *lent) : NULL;
    for (size_t block = 0; lent && run->count > 0 && block < blocks; block++) {
        evo_networks *weights = run->state->weights[block];
        evo_step_parallel(run->step, run->count, lend_range,
                          &(lending){weights, slots_by_row(run, weights), lent + block, blocks});
    }
    run->frame.weights = lent;
    run->frame.link_count = has_mind(run, EVOI_SPARSE) && run->count ? (int)size_of(run, 1) : 0;
    if (run->frame.link_count)
        run->frame.links = run->tail->links + run->first_home * size_of(run, 1);
}

// What host code finds for each agent to sense, in id order. NULL if the world has no survey.
static float *survey(evoi_run *run)
{
    if (!run->plan.survey)
        return NULL;
    if (run->packed)
        evoi_run_unpack(run, evoi_run_write_back(run, 0));
    float *found = evo_step_scratch(run->step, run->state->agents.count,
                                    run->rules->sense_count * sizeof *found);
    if (found)
        run->plan.survey(run->step, found, run->step->call == EVOI_STEP && !run->looking);
    run->spent = run->step->scratch;
    run->tidy_agents &= run->plan.trusts_host;
    run->tidy_cells &= run->plan.trusts_host;
    return found;
}

void evoi_run_sense(evoi_run *run, uint32_t phase)
{
    run->frame.surveyed = survey(run);
    bool all_live = !run->packed; // the dead sense nothing, and what they are given must be sound
    if (!evoi_run_pack_for(run, phase))
        return;
    size_t sensed = run->rules->sense_count,
           memory = has_mind(run, EVOI_RECURRENT) ? carried(run) : 0;
    size_t stride = run->frame.sense_stride = (uint32_t)(sensed + memory);
    float *senses = run->frame.senses = (all_live ? evoi_step_take : evo_step_scratch)(
        run->step, run->count, stride * sizeof *senses);
    evoi_run_phase(run, phase, run->count,
                   run->plan.phases[phase].type == EVOI_LOOK ? run->count : 0);
    evoi_run_impair(run, phase);
    for (size_t home = 0; memory && senses && home < run->count; home++)
        memcpy(senses + evoi_row_of(run, home) * stride + sensed,
               run->tail->signals + home * memory, memory * sizeof *senses);
}

// The networks are run in the order in which they lie in memory, on the rows' senses.
static void think_dense(evoi_run *run, float *actions, uint8_t *choices)
{
    evo_networks *networks = run->state->networks;
    if (networks->hole_count > networks->used / 2)
        evoi_networks_pack(networks);
    evo_networks by_row = *networks;
    if (run->ranks && (by_row.slots = evoi_step_take(run->step, run->count, sizeof *by_row.slots)))
        evoi_step_gather(run->step, by_row.slots, networks->slots, run->homes, run->count,
                         sizeof *by_row.slots);
    evo_step *step = run->step;
    evoi_signals low, high;
    evoi_thinking thinking = {
        NULL,           run->frame.senses, actions, choices, evoi_kernel_for(step->simd),
        &step->threads, &step->scratch,    NULL,    NULL};
    if (choices && run->rules->declared.usual) {
        run->rules->declared.usual(low, high);
        thinking.low = low;
        thinking.high = high;
    }
    if (!evo_step_failed(step))
        evoi_networks_think(&by_row, &thinking, &step->error);
    networks->backwards = by_row.backwards;
}

// Sparse brains and graphs lie in the table, so if rows are sorted, senses are gathered a few at a
// time.
static void think_range(evo_step *step, size_t begin, size_t end, void *context)
{
    enum { BATCH = 16 };
    const evoi_run *run = context;
    size_t inputs = run->rules->sense_count, outputs = action_count(run);
    evo_sparse shape = sparse_shape(run);
    if (has_mind(run, EVOI_SPARSE) && !run->ranks) {
        evo_step_think_sparse(step, &shape, run->tail->links + begin * shape.links,
                              run->tail->signals + begin * shape.neurons,
                              run->frame.senses + begin * inputs,
                              (float *)run->frame.actions + begin * outputs, end - begin);
        return;
    }
    float in[BATCH * EVO_DENSE_MAX_UNITS], out[BATCH * EVO_DENSE_MAX_UNITS];
    for (size_t first = begin; first < end; first += BATCH) {
        size_t count = end - first < BATCH ? end - first : BATCH;
        memset(out, 0, count * outputs * sizeof *out);
        for (size_t i = 0; i < count; i++) {
            memcpy(in + i * inputs, run->frame.senses + evoi_row_of(run, first + i) * inputs,
                   inputs * sizeof *in);
            if (has_mind(run, EVOI_GRAPH) && run->tail->brains[first + i]) {
                evo_brain_reset(run->tail->brains[first + i]); // no snapshot holds its signals
                evo_brain_evaluate(run->tail->brains[first + i], in + i * inputs,
                                   out + i * outputs);
            }
        }
        if (has_mind(run, EVOI_SPARSE))
            evo_step_think_sparse(step, &shape, run->tail->links + first * shape.links,
                                  run->tail->signals + first * shape.neurons, in, out, count);
        for (size_t i = 0; i < count; i++)
            memcpy((float *)run->frame.actions + evoi_row_of(run, first + i) * outputs,
                   out + i * outputs, outputs * sizeof *out);
    }
}

void evoi_run_think(evoi_run *run, bool choosing)
{
    size_t outputs = action_count(run), memory = has_mind(run, EVOI_RECURRENT) ? carried(run) : 0;
    size_t stride = run->frame.action_stride = (uint32_t)(outputs + memory);
    bool only_choices = choosing && has_mind(run, EVOI_DENSE);
    float *actions =
        only_choices ? NULL : evoi_step_take(run->step, run->count, stride * sizeof *actions);
    uint8_t *choices = choosing ? evoi_step_take(run->step, run->count, sizeof *choices) : NULL;
    run->frame.actions = actions;
    run->frame.choices = choices;
    if (evo_step_failed(run->step))
        return;
    if (run->state->networks)
        think_dense(run, actions, only_choices ? choices : NULL);
    else
        evo_step_parallel(run->step, run->count, think_range, run);
    if (evo_step_failed(run->step))
        return;
    for (size_t home = 0; memory && home < run->count; home++)
        memcpy(run->tail->signals + home * memory,
               actions + evoi_row_of(run, home) * stride + outputs, memory * sizeof *actions);
    for (size_t row = 0; choices && actions && row < run->count; row++) {
        const float *own = actions + row * stride;
        choices[row] = 0;
        for (size_t i = 1; i < outputs; i++)
            choices[row] = own[i] >= own[choices[row]] ? (uint8_t)i : choices[row];
    }
    for (size_t row = 0; run->plan.mindless && row < run->count; row++) {
        if (!(run->plan.mindless >> evoi_kind_of(run, row) & 1))
            continue;
        if (choices)
            choices[row] = 0;
        else
            memset(actions + row * stride, 0, outputs * sizeof *actions);
    }
}

const void *evo_step_senses(evo_step *step)
{
    evoi_run run;
    if (!step->model->rules || !evoi_step_serial(step, __func__))
        return NULL;
    evoi_run_begin(&run, step);
    uint32_t phase = evoi_run_sensing(&run);
    if (phase == EVOI_NOBODY)
        return NULL;
    run.looking = true;
    evoi_run_sense(&run, phase);
    size_t size = run.rules->sense_count * sizeof(float);
    char *senses = evoi_step_take(step, run.count, size);
    for (size_t home = 0; senses && home < run.count; home++)
        memcpy(senses + home * size,
               run.frame.senses + evoi_row_of(&run, home) * (size_t)run.frame.sense_stride, size);
    return senses;
}

evo_brain *evoi_rules_brain(evo_step *step, size_t row)
{
    evoi_run run;
    evoi_run_begin(&run, step);
    uint32_t phase = action_count(&run) ? evoi_run_sensing(&run) : EVOI_NOBODY;
    if (phase == EVOI_NOBODY || run.plan.mindless >> evoi_kind_at(&run, row) & 1)
        return NULL;
    evoi_run_sense(&run, phase);
    if (evo_step_failed(step))
        return NULL;
    const float *senses =
        run.frame.senses + evoi_row_of(&run, row) * (size_t)run.frame.sense_stride;
    evo_sparse shape = sparse_shape(&run);
    if (run.state->networks)
        return evo_step_brain(step, run.state->networks, row, senses);
    if (has_mind(&run, EVOI_SPARSE))
        return evo_step_sparse_brain(step, &shape, run.tail->links + row * shape.links,
                                     run.tail->signals + row * shape.neurons, senses);
    evo_brain *brain = NULL;
    float actions[EVO_DENSE_MAX_UNITS];
    if (run.tail->graphs[row] && !evo_brain_create(run.tail->graphs[row], &brain, &step->error))
        evo_brain_evaluate(brain, senses, actions);
    return brain;
}
