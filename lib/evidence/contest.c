// Sows two samples in a fresh world, and follows their descendants.
#include "base/text.h"
#include "evidence/evidence.h"

#include <math.h>
#include <stdlib.h>

enum { USUAL_STEPS = 1000, SIDES = 2 };

// The parts of an agent's ancestry that come from each sample. A newcomer has none from either.
typedef struct descent {
    uint64_t id;
    float from[SIDES];
} descent;

// One replicate.
typedef struct match {
    evoi_field *field;
    evoi_trial *trial;
    evo_world *world;
    evo_random random;
    evo_buffer descents; // in id order: those that were sown, then later agents
    size_t sown;
} match;

// One sample's genomes of one group, and how much of them has been sown.
typedef struct lot {
    const evo_genome **genomes;
    size_t count;
    double sown, weight;
} lot;

static int by_id(const void *id, const void *item)
{
    uint64_t wanted = *(const uint64_t *)id, own = ((const descent *)item)->id;
    return (wanted > own) - (wanted < own);
}

static const descent *find_descent(const match *m, uint64_t id)
{
    size_t count = m->descents.size / sizeof(descent);
    return count ? bsearch(&id, m->descents.data, count, sizeof(descent), by_id) : NULL;
}

static void add_descent(match *m, descent added)
{
    evo_buffer_append(&m->descents, &added, sizeof added);
    if (m->descents.incomplete)
        evoi_trial_fail(m->trial, EVO_NO_MEMORY, "out of memory");
}

static lot lot_of(evoi_trial *t, const evoi_sample *sample, size_t group)
{
    lot made = {.genomes = evoi_trial_take(t, sample->count, sizeof *made.genomes)};
    for (size_t i = 0; made.genomes && i < sample->count; i++)
        if (sample->entrants[i].group == group)
            made.genomes[made.count++] = sample->entrants[i].genome;
    return made;
}

// The sides are shuffled together, since a model may favour low ids or early comers.
static void spawn_mixed(match *m, const char *group, lot lots[SIDES], const size_t wanted[SIDES])
{
    evoi_trial *t = m->trial;
    size_t count = wanted[0] + wanted[1], first = evo_world_population(m->world);
    const evo_genome **genomes = evoi_trial_take(t, count, sizeof *genomes);
    bool *sides = evoi_trial_take(t, count, sizeof *sides);
    if (!sides)
        return;
    for (size_t i = 0, rivals = wanted[1]; i < count; rivals -= sides[i++]) {
        sides[i] = evo_random_below(&m->random, count - i) < rivals;
        genomes[i] = lots[sides[i]].genomes[evo_random_below(&m->random, lots[sides[i]].count)];
    }
    const evo_model_def *def = &m->world->step.model->def;
    evo_error problem;
    if (evo_world_spawn(m->world, def->group ? group : NULL, genomes, count, &problem))
        evoi_trial_fail(t, problem.status, "the contest cannot be sown%s: %s",
                        t->asked.keep_ground ? "" : " in a new world", problem.message);
    else if (evo_world_population(m->world) != first + count)
        evoi_trial_fail(t, EVO_INVALID, "%s does not spawn one agent for each genome", def->name);
    const evoi_column *weights = evoi_trial_weights(t, m->world);
    const uint64_t *ids = evoi_step_agents(&m->world->step)->id;
    for (size_t i = 0; i < count && !t->error.status; i++) {
        lots[sides[i]].sown++;
        lots[sides[i]].weight += evoi_weight_of(weights, first + i);
        add_descent(m, (descent){ids[first + i], {(float)!sides[i], (float)sides[i]}});
    }
}

// A body's weight is known only once it stands in the world. So both sides grow together, in rounds
// that each fall a little short, until less than a body is missing.
static void sow(match *m, const evo_stock *stock, lot lots[SIDES])
{
    evoi_trial *t = m->trial;
    for (size_t wanted[SIDES] = {1, 1}; wanted[0] + wanted[1] > 0 && !t->error.status;) {
        spawn_mixed(m, stock->group, lots, wanted);
        double goal = fmin(stock->amount / SIDES, 3 * fmax(lots[0].weight, lots[1].weight));
        for (size_t side = 0; side < SIDES && !t->error.status; side++) {
            const lot *own = &lots[side];
            if (own->weight == 0)
                evoi_trial_fail(t, EVO_INVALID, "%s cannot be the weight, since a founder has 0",
                                t->asked.weight);
            double missing = (goal - own->weight) / own->weight * own->sown;
            double bodies = stock->amount / own->weight * own->sown;
            if (!t->error.status && own->sown > 8)
                evoi_heap_afford(m->world->step.heap,
                                 bodies / 4 * evoi_table_row_bytes(&m->world->step.tables[0]),
                                 &t->error);
            wanted[side] = (size_t)fmax(fmin(0.6 * missing + 0.5, 2 * own->sown), 0);
        }
    }
}

// Follows the agents from the id `first` on back to their parents. A parent that was never seen
// alive is stood for by its founder.
static void follow_births(match *m, uint64_t first)
{
    const evo_agents *agents = evoi_step_agents(&m->world->step);
    for (size_t row = evoi_table_first_from(&m->world->step.tables[0], first); row < agents->count;
         row++) {
        const uint64_t parents[] = {agents->parent[row],
                                    agents->mate[row] ? agents->mate[row] : agents->parent[row]};
        descent child = {.id = agents->id[row]};
        for (size_t i = 0; i < 2; i++) {
            const descent *parent = find_descent(m, parents[i]);
            parent = parent ? parent : find_descent(m, agents->founder[row]);
            for (size_t side = 0; parent && side < SIDES; side++)
                child.from[side] += parent->from[side] / 2;
        }
        add_descent(m, child);
    }
}

static void forget_the_dead(match *m)
{
    descent *all = (descent *)m->descents.data;
    size_t count = m->descents.size / sizeof *all, kept = m->sown;
    if (count < m->sown + 2 * evo_world_population(m->world))
        return;
    for (size_t i = kept; i < count; i++)
        if (evoi_table_find(&m->world->step.tables[0], all[i].id) != SIZE_MAX)
            all[kept++] = all[i];
    m->descents.size = kept * sizeof *all;
}

// `outcomes` is this replicate's of the first group. Each group's follow those of the one before.
static void play(match *m, const evoi_sample *const pair[SIDES], size_t group_count,
                 evoi_outcome *outcomes)
{
    evoi_trial *t = m->trial;
    for (size_t group = 0; group < group_count; group++) {
        lot lots[SIDES] = {lot_of(t, pair[0], group), lot_of(t, pair[1], group)};
        lots[0] = lots[0].count ? lots[0] : lots[1];
        lots[1] = lots[1].count ? lots[1] : lots[0];
        if (lots[0].count > 0 && evoi_group_at(m->field, group)->amount > 0)
            sow(m, evoi_group_at(m->field, group), lots);
    }
    m->sown = m->descents.size / sizeof(descent);
    for (uint64_t step = 0; step < t->asked.steps && !t->error.status; step++) {
        uint64_t first = m->world->step.tables[0].next_id;
        if (evoi_trial_step(t, m->world))
            follow_births(m, first);
        forget_the_dead(m);
    }
    const evoi_column *weights = evoi_trial_weights(t, m->world);
    const size_t *groups = evoi_field_groups(m->field, m->world, false);
    const evo_agents *agents = evoi_step_agents(&m->world->step);
    for (size_t row = 0; groups && row < agents->count; row++) {
        const descent *own = find_descent(m, agents->id[row]);
        if (!own || groups[row] >= group_count)
            continue;
        evoi_outcome *outcome = &outcomes[groups[row] * t->asked.replicates];
        outcome->own += own->from[0] * evoi_weight_of(weights, row);
        outcome->other += own->from[1] * evoi_weight_of(weights, row);
    }
}

static bool has_group(const evoi_sample *sample, size_t group)
{
    for (size_t i = 0; i < sample->count; i++)
        if (sample->entrants[i].group == group)
            return true;
    return false;
}

static void hold(evoi_field *field, const evo_world *ground, size_t sample, size_t rival)
{
    evoi_trial *t = field->trial;
    const evoi_sample *const pair[SIDES] = {&field->samples[sample], &field->samples[rival]};
    size_t group_count = evoi_group_count(field), replicates = t->asked.replicates;
    evoi_outcome *outcomes = evoi_trial_take(t, group_count * replicates, sizeof *outcomes);
    bool *contested = evoi_trial_take(t, group_count, sizeof *contested), any = false;
    for (size_t group = 0; contested && group < group_count; group++)
        any |= contested[group] = evoi_group_at(field, group)->amount > 0
                                  && has_group(pair[0], group) && has_group(pair[1], group);
    if (!any)
        t->steps_done += (double)replicates * (double)t->asked.steps;
    for (size_t replicate = 0; any && replicate < replicates && !t->error.status; replicate++) {
        evoi_scratch mark = t->memory;
        match m = {.field = field, .trial = t};
        if ((m.world = evoi_trial_replicate(t, ground, replicate, &m.random)))
            play(&m, pair, group_count, outcomes + replicate);
        evo_world_destroy(m.world);
        evo_buffer_free(&m.descents);
        evoi_scratch_rewind(&t->memory, &mark);
    }
    for (size_t group = 0; any && group < group_count; group++)
        if (contested[group])
            evoi_find_share(t,
                            (evo_finding){evoi_group_at(field, group)->group, NULL, sample, rival,
                                          pair[0]->step, .rival_step = pair[1]->step},
                            outcomes + group * replicates);
}

// The world that each replicate copies, without those who have genomes. The caller destroys it.
static evo_world *lay_ground(evoi_field *field, const evo_contestant *samples, size_t count)
{
    evoi_trial *t = field->trial;
    const evo_step *own = &t->world->step;
    evo_config config = {own->registry, own->model, own->values, .options = t->world->options};
    config.options.records.of[EVOI_SPECIES_GAP] = 0;
    evo_world *ground;
    if (evo_world_create(&config, t->world->script.first_seed, &ground, &t->error))
        return NULL;
    evoi_trial_prepare(t, ground);
    evoi_field_gather(field, ground, samples, count);
    if (t->asked.keep_ground && !t->error.status) {
        evo_world_destroy(ground);
        if (evo_world_clone(t->world, &ground, &t->error))
            return NULL;
        evoi_trial_prepare(t, ground);
    }
    const size_t *groups = evoi_field_groups(field, ground, false);
    uint64_t *ids = evoi_trial_take(t, evo_world_population(ground), sizeof *ids);
    size_t leaving = 0;
    for (size_t row = 0; ids && row < evo_world_population(ground); row++)
        if (groups[row] != SIZE_MAX)
            ids[leaving++] = evoi_step_agents(&ground->step)->id[row];
    if (ids)
        evo_world_kill(ground, ids, leaving, &t->error);
    return ground;
}

evo_status evo_world_contest(evo_world *world, const evo_contestant *samples, size_t count,
                             const evo_trial *trial, evo_evidence **evidence, evo_error *error)
{
    if (!evidence)
        return EVOI_NULL_ARGUMENT(error);
    evoi_trial t;
    evoi_trial_begin(&t, world, trial, USUAL_STEPS);
    if (t.error.status)
        return evoi_trial_end(&t, evidence, error);
    evoi_field field = {.trial = &t};
    evo_world *ground = lay_ground(&field, samples, count);
    double pairs = (double)field.sample_count * ((double)field.sample_count - 1) / 2;
    t.steps_in_all = pairs * (double)t.asked.replicates * (double)t.asked.steps;
    for (size_t sample = 0; sample < field.sample_count; sample++)
        for (size_t rival = sample + 1; rival < field.sample_count && !t.error.status; rival++)
            hold(&field, ground, sample, rival);
    if (!t.evidence)
        evoi_trial_fail(&t, EVO_INVALID, "there is nothing to contest in this %s: %s",
                        world->step.model->def.name,
                        evoi_group_count(&field) == 0
                            ? "none of its agents has a genome"
                            : "no two samples share a group that is to be sown");
    evoi_field_free(&field);
    evo_world_destroy(ground);
    return evoi_trial_end(&t, evidence, error);
}
