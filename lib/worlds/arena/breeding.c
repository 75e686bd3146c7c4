// The two pools: what enters them, what is bred from them, and the genomes that a user brings.
#include "arena.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

// A shooter's genome: how it varies, and how it turns into a graph and back.

enum { FIRST_HIDDEN = INPUTS + OUTPUTS }; // among a graph's ids

// A founder's hidden neurons are barely connected, so it does next to nothing until it mutates.
#define FAINT_WEIGHT 0.001f

static size_t count_sources(const layers *genome, size_t neuron)
{
    return neuron < genome->hidden ? INPUTS : genome->hidden;
}

// Where a neuron's weights start. One past the last neuron gives their number.
static size_t first_weight(const layers *genome, size_t neuron)
{
    size_t hidden = genome->hidden;
    return neuron < hidden ? neuron * (INPUTS + 1)
                           : hidden * (INPUTS + 1) + (neuron - hidden) * (hidden + 1);
}

static void faint_founder(const rules *r, layers *founder)
{
    *founder = (layers){.hidden = (size_t)r->hidden_neurons};
    for (size_t i = 0; i < first_weight(founder, OUTPUTS); i++)
        founder->weights[i] = FAINT_WEIGHT;
    for (size_t i = 0; i < OUTPUTS; i++)
        founder->weights[first_weight(founder, founder->hidden + i) + i] = (float)r->founder_link;
}

// Links of weight 0 are listed too, so that all shooters' genomes have the same loci.
static evo_genome *pack(evo_step *step, const layers *from)
{
    evo_neuron neurons[MAX_HIDDEN + OUTPUTS];
    evo_link links[MAX_HIDDEN * (INPUTS + OUTPUTS)];
    size_t link_count = 0;
    const float *weight = from->weights;
    for (size_t i = 0; i < from->hidden + OUTPUTS; i++) {
        bool hidden = i < from->hidden;
        uint32_t id = (uint32_t)(hidden ? FIRST_HIDDEN + i : INPUTS + i - from->hidden);
        for (uint32_t source = 0; source < count_sources(from, i); source++)
            links[link_count++] = (evo_link){
                .from = hidden ? source : FIRST_HIDDEN + source, .to = id, .weight = *weight++};
        neurons[i] = (evo_neuron){.id = id, .activation = from->activations[i], .bias = *weight++};
    }
    // Made from the founder where there is one, so that it lies in the world's own memory.
    const world *w = evo_step_state(step);
    size_t count = from->hidden + OUTPUTS;
    evo_error *error = evo_step_error(step);
    evo_genome *genome;
    if (!w->founder)
        evo_genome_create_graph(INPUTS, OUTPUTS, neurons, count, links, link_count, &genome, error);
    else if (!evo_genome_clone(w->founder, &genome, error))
        evo_genome_set_graph(genome, neurons, count, links, link_count, error);
    return genome;
}

// The place among the layers of a neuron that is not an input. Hidden ids may have gaps.
static size_t neuron_with(const evo_neuron *neurons, uint32_t id, const layers *genome)
{
    if (id < FIRST_HIDDEN)
        return genome->hidden + id - INPUTS;
    size_t neuron = 0;
    while (neurons[FIRST_HIDDEN + neuron].id != id)
        neuron++;
    return neuron;
}

static void unpack_links(evo_step *step, const evo_genome *genome, evo_status refusal, layers *into)
{
    size_t neuron_count, count;
    const evo_neuron *neurons = evo_genome_neurons(genome, &neuron_count);
    const evo_link *links = evo_genome_links(genome, &count);
    for (const evo_link *link = links; link < links + count; link++) {
        bool inward = link->from < INPUTS && link->to >= FIRST_HIDDEN;
        bool outward = link->from >= FIRST_HIDDEN && link->to < FIRST_HIDDEN;
        if (link->recurrent || !(inward || outward)) {
            evo_step_fail(step, refusal,
                          "a shooter's genome has a %slink from %u to %u; each must lead forward "
                          "into or out of the one hidden layer",
                          link->recurrent ? "recurrent " : "", link->from, link->to);
            return;
        }
        size_t source = inward ? link->from : neuron_with(neurons, link->from, into);
        into->weights[first_weight(into, neuron_with(neurons, link->to, into)) + source] =
            link->weight;
    }
}

// What the graph lacks is left unconnected. One that does not fit fails the step with `refusal`.
static bool unpack(evo_step *step, const evo_genome *genome, evo_status refusal, layers *into)
{
    const world *w = evo_step_state(step);
    *into = (layers){.hidden = (size_t)w->rules.hidden_neurons};
    size_t count = 0;
    const evo_neuron *neurons = evo_genome_neurons(genome, &count);
    if (evo_genome_inputs(genome) != INPUTS || evo_genome_outputs(genome) != OUTPUTS)
        evo_step_fail(step, refusal,
                      "a shooter's genome has %zu inputs and %zu outputs; expected a graph with %d "
                      "and %d",
                      evo_genome_inputs(genome), evo_genome_outputs(genome), INPUTS, OUTPUTS);
    else if (count - FIRST_HIDDEN > into->hidden)
        evo_step_fail(step, refusal,
                      "a shooter's genome has %zu hidden neurons, but hidden_neurons is %zu",
                      count - FIRST_HIDDEN, into->hidden);
    for (size_t i = INPUTS; i < count && !evo_step_failed(step); i++) {
        size_t neuron = neuron_with(neurons, neurons[i].id, into);
        into->activations[neuron] = neurons[i].activation;
        into->weights[first_weight(into, neuron) + count_sources(into, neuron)] = neurons[i].bias;
    }
    if (!evo_step_failed(step))
        unpack_links(step, genome, refusal, into);
    return !evo_step_failed(step);
}

static float mutate_weight(const rules *r, double strength, float weight, evo_random *random)
{
    if (weight != 0 && evo_random_chance(random, strength * r->disconnect_rate))
        return 0;
    if (evo_random_chance(random, weight != 0 ? strength : strength * r->connect_rate))
        return weight + (float)(r->weight_sd * evo_random_normal(random));
    return weight;
}

// One round.
static void mutate(const rules *r, double strength, layers *genome, evo_random *random)
{
    size_t neurons = genome->hidden + OUTPUTS;
    for (size_t i = 0; i < first_weight(genome, neurons); i++)
        genome->weights[i] = mutate_weight(r, strength, genome->weights[i], random);
    for (size_t i = 0; i < neurons; i++)
        if (evo_random_chance(random, strength * r->activation_rate))
            genome->activations[i] = (evo_activation)evo_random_below(random, ACTIVATIONS);
}

static void cross(layers *child, const layers *mate, evo_random *random)
{
    size_t neurons = child->hidden + OUTPUTS;
    for (size_t i = 0; i < first_weight(child, neurons); i++)
        if (evo_random_chance(random, 0.5))
            child->weights[i] = mate->weights[i];
    for (size_t i = 0; i < neurons; i++)
        if (evo_random_chance(random, 0.5))
            child->activations[i] = mate->activations[i];
}

// A pool's entries as candidates. NULL on failure.
static size_t *every_row(evo_step *step, size_t count)
{
    size_t *rows = evo_step_scratch(step, count, sizeof *rows);
    for (size_t row = 0; rows && row < count; row++)
        rows[row] = row;
    return rows;
}

// Entries from the lowest value up, and equal ones from the oldest. NULL on failure.
static const size_t *lowest_first(evo_step *step, const double *values, size_t count)
{
    double *opposites = evo_step_scratch(step, count, sizeof *opposites);
    for (size_t entry = 0; opposites && entry < count; entry++)
        opposites[entry] = -values[entry];
    return evo_step_rank(step, opposites, count);
}

static void note_donor(const world *w, const donors *donors, size_t entry, size_t row)
{
    donors->agent[entry] = w->bodies.id[row];
    donors->founder[entry] = w->bodies.founder[row];
    donors->generation[entry] = w->bodies.generation[row];
}

// Gives a newborn the pedigree of one entry, or of two. An entry that no agent brought is nobody's
// parent, so a child of such entries alone stays a founder.
static void descend(const world *w, size_t row, const donors *donors, size_t parent, size_t mate)
{
    const evo_agents *bodies = &w->bodies;
    const size_t entries[] = {parent, mate};
    for (size_t i = 0; i < 2; i++) {
        size_t entry = entries[i];
        if (entry == EVO_NO_ROW || !donors->agent[entry])
            continue;
        if (bodies->parent[row]) {
            bodies->mate[row] = donors->agent[entry];
        } else {
            bodies->parent[row] = donors->agent[entry];
            bodies->founder[row] = donors->founder[entry];
        }
        if (donors->generation[entry] >= bodies->generation[row])
            bodies->generation[row] = donors->generation[entry] + 1;
    }
}

enum { REFILL_SCORE = 40 };

// Appends an entry that counts as a founder. Returns its row, or EVO_NO_ROW.
static size_t pool_shooter(evo_step *step, const evo_genome *genome, double score)
{
    const world *w = evo_step_state(step);
    size_t entry = evo_step_add(step, SHOOTER_POOL, 1);
    if (entry != EVO_NO_ROW) {
        w->shooter_pool.score[entry] = score;
        evo_genome_clone(genome, &w->shooter_pool.genome[entry], evo_step_error(step));
    }
    return entry;
}

// On average one entry leaves for each that comes once the pool holds `pool_size`.
static void cull_pool(evo_step *step)
{
    const world *w = evo_step_state(step);
    size_t count = w->shooter_pool.rows.count, target = (size_t)w->rules.pool_size;
    if (count <= 2 * target / 3)
        return;
    evo_random random = evo_step_random(step, DRAW_CULL, 0);
    uint64_t leaving = evo_random_binomial(&random, count, 1 / (double)target);

    const size_t *order = w->rules.cull == CULL_WORST
                              ? lowest_first(step, w->shooter_pool.score, count)
                              : every_row(step, count);
    uint8_t *fates = evo_step_scratch(step, count, sizeof *fates);
    for (size_t i = 0; fates && i < leaving; i++)
        fates[order[i]] = true;
    evo_step_remove(step, SHOOTER_POOL, fates);

    while (w->shooter_pool.rows.count < target / 4 && !evo_step_failed(step))
        pool_shooter(step, w->founder, REFILL_SCORE);
}

static void store_shooter(evo_step *step)
{
    world *w = evo_step_state(step);
    const attempt *now = &w->attempt;
    size_t entry = pool_shooter(step, now->genome, (double)now->score);
    if (entry == EVO_NO_ROW)
        return;
    w->shooter_pool.number[entry] = ++w->stored;
    w->shooter_pool.mutations[entry] = now->mutations;
    note_donor(w, &w->shooter_pool.donors, entry, SHOOTER);
    w->last_score = now->score;
    w->best_score = now->score > w->best_score ? now->score : w->best_score;
    cull_pool(step);
}

// An attempt is one shooter's life. This takes all its memory, for begin_attempt() to take over.
static attempt prepare_attempt(evo_step *step, const layers *genome)
{
    const world *w = evo_step_state(step);
    attempt next = {
        .ordinal = w->attempt.ordinal + 1,
        .parent_number = NO_NUMBER,
        .mate_number = NO_NUMBER,
        .lives = (int32_t)w->rules.lives,
        .genome = pack(step, genome),
    };
    if (!evo_step_failed(step))
        evo_brain_create(next.genome, &next.brain, evo_step_error(step));
    return next;
}

// Puts a shooter with no parents into an empty arena. False on failure, when it drops `next`.
static bool begin_attempt(evo_step *step, attempt next)
{
    world *w = evo_step_state(step);
    bool begun = evo_step_add(step, BODIES, 1) != EVO_NO_ROW;
    evo_genome_destroy(begun ? w->attempt.genome : next.genome);
    evo_brain_destroy(begun ? w->attempt.brain : next.brain);
    if (begun) {
        w->attempt = next;
        w->attempt.shooter = w->bodies.id[SHOOTER];
    }
    return begun;
}

// NULL on failure.
static const size_t *choose_parents(evo_step *step, size_t wanted)
{
    const world *w = evo_step_state(step);
    size_t count = w->shooter_pool.rows.count, picked;
    double *scores = evo_step_scratch(step, count, sizeof *scores);
    for (size_t entry = 0; scores && entry < count; entry++)
        scores[entry] = w->shooter_pool.score[entry] + w->rules.score_offset;
    // In units of the last digit, since a locale may spell the point as a comma.
    char rule[64];
    snprintf(rule, sizeof rule, "roulette:%.0fe-15", w->rules.selection_power * 1e15);
    evo_candidates candidates = {
        .size = sizeof candidates,
        .table = SHOOTER_POOL,
        .rows = every_row(step, count),
        .scores = scores,
        .count = count,
        .wanted = wanted,
        .repeats = true,
        .rule = rule,
        .group = "shooters",
        .random = evo_step_random(step, DRAW_SHOOTER_PARENTS, 0),
    };
    const size_t *parents = evo_step_select(step, &candidates, &picked);
    return picked == wanted ? parents : NULL;
}

void evoi_arena_breed_shooter(evo_step *step)
{
    world *w = evo_step_state(step);
    const rules *r = &w->rules;
    evo_random random = evo_step_random(step, DRAW_SHOOTER, 0);
    bool crossed = evo_random_chance(&random, r->crossover_chance);
    const size_t *parents = choose_parents(step, crossed ? 2 : 1);
    if (!parents)
        return;
    size_t parent = parents[0], mate = parents[crossed];

    layers child, other;
    unpack(step, w->shooter_pool.genome[parent], EVO_INVALID, &child);
    if (crossed && unpack(step, w->shooter_pool.genome[mate], EVO_INVALID, &other))
        cross(&child, &other, &random);
    // A small pool has little variety to offer, so its children stray further.
    int64_t rounds =
        (int64_t)ceil((double)r->pool_size / ((double)w->shooter_pool.rows.count + 0.1));
    for (int64_t round = 0; round < rounds; round++)
        mutate(r, r->mutation_strength * (crossed ? 0.5 : 1), &child, &random);

    if (!begin_attempt(step, prepare_attempt(step, &child)))
        return;
    const int64_t *mutations = w->shooter_pool.mutations;
    w->attempt.parent_number = w->shooter_pool.number[parent];
    w->attempt.mate_number = crossed ? w->shooter_pool.number[mate] : NO_NUMBER;
    w->attempt.rounds = rounds;
    w->attempt.mutations = rounds + mutations[mutations[mate] > mutations[parent] ? mate : parent];
    descend(w, SHOOTER, &w->shooter_pool.donors, parent, crossed ? mate : EVO_NO_ROW);
}

// One fate for the first of `count` rows, and another for the rest. NULL for no rows, or on
// failure.
static const uint8_t *fates_of(evo_step *step, size_t count, uint8_t first, uint8_t others)
{
    uint8_t *fates = count ? evo_step_scratch(step, count, sizeof *fates) : NULL;
    if (fates) {
        memset(fates, others, count);
        fates[0] = first;
    }
    return fates;
}

static void clear_arena(evo_step *step, fate of_shooter)
{
    const world *w = evo_step_state(step);
    size_t logged = w->log.rows.count;
    const uint8_t *const fates[] = {
        [BODIES] = fates_of(step, w->bodies.count, (uint8_t)of_shooter, IS_CLEARED),
        [SHOTS] = fates_of(step, w->shots.rows.count, true, true),
        [LOG] = fates_of(step, logged > LOG_LENGTH ? logged : 0, true, false),
    };
    for (size_t table = BODIES; table <= LOG; table++)
        if (fates[table])
            evo_step_remove(step, table, fates[table]);
}

static void log_attempt(evo_step *step, ending ending, bool stored)
{
    const world *w = evo_step_state(step);
    const attempt *now = &w->attempt;
    size_t row = evo_step_add(step, LOG, 1);
    if (row == EVO_NO_ROW)
        return;
    w->log.ordinal[row] = now->ordinal;
    w->log.shooter[row] = now->shooter;
    w->log.parent_number[row] = now->parent_number;
    w->log.mate_number[row] = now->mate_number;
    w->log.rounds[row] = now->rounds;
    w->log.mutations[row] = now->mutations;
    w->log.kills[row] = now->kills;
    w->log.score[row] = now->score;
    w->log.seconds[row] = seconds_of(w, now->steps);
    w->log.ending[row] = (uint8_t)ending;
    w->log.played[row] = now->played;
    w->log.number[row] = stored ? w->stored : NO_NUMBER;
    w->log.pool_entries[row] = (int64_t)w->shooter_pool.rows.count;
    evo_genome_clone(now->genome, &w->log.genome[row], evo_step_error(step));
}

// Leaves the arena empty. Only a life that the shooter's brain led to its end says what its genome
// is worth, so no other is stored.
void evoi_arena_end_attempt(evo_step *step, ending ending)
{
    const world *w = evo_step_state(step);
    const attempt *now = &w->attempt;
    bool stored = ending != CUT_SHORT && !now->played;
    if (stored)
        store_shooter(step);
    log_attempt(step, ending, stored);
    if (ending != CUT_SHORT)
        evo_step_encounter(step, FINISH, SHOOTER, EVO_NO_ROW, (double)now->score);
    if (stored && ending == TIMED_OUT)
        evo_step_milestone(step, SURVIVOR, SHOOTER, EVO_NO_ROW,
                           "The shooter of attempt %" PRId64 " lasted all %g seconds", now->ordinal,
                           w->rules.max_attempt_time);

    static const fate fates[] = {
        [BITTEN] = IS_BITTEN, [TIMED_OUT] = IS_TIMED_OUT, [CUT_SHORT] = IS_CLEARED};
    clear_arena(step, fates[ending]);
}

// Past this many doublings any spawn rate worth the name fills the arena in one step.
enum { MOST_DOUBLINGS = 1000 };

#define LN_2 0.6931471805599453

// Refuses a genome that is not a flea's.
static bool read_genes(evo_step *step, const evo_genome *genome, double genes[GENES])
{
    if (evo_genome_kind_of(genome) != EVO_GENOME_REALS
        || evo_genome_loci(genome, genes, GENES) != GENES) {
        evo_step_fail(step, EVO_INVALID, "a flea's genome has %zu %s; expected %d reals",
                      evo_genome_length(genome),
                      evo_genome_kind_of(genome) == EVO_GENOME_REALS ? "reals"
                                                                     : "loci of another kind",
                      GENES);
        return false;
    }
    for (size_t gene = 0; gene < GENES; gene++)
        if (fabs(genes[gene]) > MAX_GENE)
            evo_step_fail(step, EVO_INVALID, "a flea's locus %zu is %g; expected %d to %d", gene,
                          genes[gene], -MAX_GENE, MAX_GENE);
    return !evo_step_failed(step);
}

static size_t find_entry(const world *w, const double genes[GENES])
{
    for (size_t entry = 0; entry < w->flea_pool.rows.count; entry++) {
        size_t same = 0;
        while (same < GENES && w->flea_pool.genes[same][entry] == genes[same])
            same++;
        if (same == GENES)
            return entry;
    }
    return EVO_NO_ROW;
}

// Marks the lightest entries, and of equal ones the oldest. That is more than one, and so worth a
// sort, only after `flea_pool_size` has been lowered.
static void mark_lightest(evo_step *step, size_t leaving, uint8_t *fates)
{
    const world *w = evo_step_state(step);
    size_t count = w->flea_pool.rows.count, lightest = 0;
    const double *weights = w->flea_pool.weight;
    if (leaving == 1) {
        for (size_t entry = 1; entry < count; entry++)
            lightest = weights[entry] < weights[lightest] ? entry : lightest;
        fates[lightest] = true;
        return;
    }
    const size_t *order = lowest_first(step, weights, count);
    for (size_t i = 0; order && i < leaving; i++)
        fates[order[i]] = true;
}

static void make_room(evo_step *step)
{
    const world *w = evo_step_state(step);
    size_t count = w->flea_pool.rows.count, kept = (size_t)w->rules.flea_pool_size - 1;
    uint8_t *fates = count > kept ? evo_step_scratch(step, count, sizeof *fates) : NULL;
    if (!fates)
        return;
    mark_lightest(step, count - kept, fates);
    evo_step_remove(step, FLEA_POOL, fates);
}

// Adds 1 to the weight of a genome. Returns its entry if that is new, or else EVO_NO_ROW.
static size_t pool_flea(evo_step *step, const double genes[GENES])
{
    const world *w = evo_step_state(step);
    size_t entry = find_entry(w, genes);
    if (entry != EVO_NO_ROW) {
        w->flea_pool.weight[entry]++;
        return EVO_NO_ROW;
    }
    make_room(step);
    entry = evo_step_add(step, FLEA_POOL, 1);
    if (entry == EVO_NO_ROW)
        return entry;
    for (size_t gene = 0; gene < GENES; gene++)
        w->flea_pool.genes[gene][entry] = genes[gene];
    w->flea_pool.weight[entry] = 1;
    return entry;
}

void evoi_arena_credit_flea(evo_step *step, size_t row)
{
    const world *w = evo_step_state(step);
    double genes[GENES];
    for (size_t gene = 0; gene < GENES; gene++)
        genes[gene] = w->genes[gene][row];
    size_t entry = pool_flea(step, genes);
    if (entry != EVO_NO_ROW)
        note_donor(w, &w->flea_pool.donors, entry, row);
}

// A founder, with random genes if it is given none. Returns its row, or EVO_NO_ROW.
size_t evoi_arena_add_flea(evo_step *step, point place, const double *genes)
{
    const world *w = evo_step_state(step);
    size_t row = evo_step_add(step, BODIES, 1);
    if (row == EVO_NO_ROW)
        return row;
    w->kind[row] = FLEA;
    w->x[row] = place.x;
    w->y[row] = place.y;
    evo_random random = evo_step_random(step, DRAW_FLEA, w->bodies.id[row]);
    for (size_t gene = 0; gene < GENES; gene++)
        w->genes[gene][row] = genes ? genes[gene] : evo_random_uniform(&random, -1, 1);
    return row;
}

static void breed_flea(evo_step *step, point place, const size_t *entries, evo_random random)
{
    const world *w = evo_step_state(step);
    evo_candidates candidates = {
        .size = sizeof candidates,
        .table = FLEA_POOL,
        .rows = entries,
        .scores = w->flea_pool.weight,
        .count = w->flea_pool.rows.count,
        .wanted = 1,
        .rule = "roulette",
        .repeats = true,
        .group = "fleas",
        .random = evo_random_branch(&random, 0),
    };
    size_t picked;
    const size_t *picks = evo_step_select(step, &candidates, &picked);
    if (!picked)
        return;
    size_t parent = picks[0];
    w->flea_pool.weight[parent] = fmax(w->flea_pool.weight[parent] / 2, LEAST_WEIGHT);
    double genes[GENES];
    for (size_t gene = 0; gene < GENES; gene++) {
        double change = w->rules.flea_mutation_sd * evo_random_normal(&random);
        genes[gene] = evoi_clamp(w->flea_pool.genes[gene][parent] + change, -MAX_GENE, MAX_GENE);
    }
    size_t row = evoi_arena_add_flea(step, place, genes);
    if (row != EVO_NO_ROW)
        descend(w, row, &w->flea_pool.donors, parent, EVO_NO_ROW);
}

// Whether a try at a place succeeds. The middle quarter of the arena is spared.
static bool try_place(const rules *r, evo_random *random, point *place)
{
    double edge = r->arena_size / 2;
    place->x = evo_random_uniform(random, -edge, edge);
    place->y = evo_random_uniform(random, -edge, edge);
    return fabs(place->x) > edge / 2 || fabs(place->y) > edge / 2;
}

static point flea_place(const rules *r, evo_random *random)
{
    point place;
    while (!try_place(r, random, &place))
        continue;
    return place;
}

void evoi_arena_spawn_fleas(evo_step *step)
{
    const world *w = evo_step_state(step);
    const rules *r = &w->rules;
    double doublings = seconds_of(w, w->attempt.steps) / r->spawn_doubling_time;
    double growth = evo_exp(LN_2 * evoi_clamp(doublings, 0, MOST_DOUBLINGS));
    evo_random random = evo_step_random(step, DRAW_PLACES, 0);
    uint64_t tries = evo_random_poisson(&random, seconds_of(w, 1) * r->spawn_rate * growth);
    const size_t *entries = tries ? every_row(step, w->flea_pool.rows.count) : NULL;
    for (; tries > 0 && count_fleas(w) < (size_t)r->max_fleas && !evo_step_failed(step); tries--) {
        point place;
        if (!try_place(r, &random, &place))
            continue;
        if (evo_random_chance(&random, r->flea_random_chance))
            evoi_arena_add_flea(step, place, NULL);
        else
            breed_flea(step, place, entries, evo_step_random(step, DRAW_FLEA_PARENT, tries));
    }
}

static const double good_chaser[GENES] = {10, 0, 0};

static void found_shooters(evo_step *step, const layers *founder)
{
    world *w = evo_step_state(step);
    evo_genome *genome = pack(step, founder);
    pool_shooter(step, genome, w->rules.founder_score);
    if (w->founder)
        evo_genome_destroy(genome);
    else
        w->founder = genome;
}

// The user's graphs found the shooters' pool, and their other genomes the fleas'.
void evoi_arena_start(evo_step *step)
{
    const world *w = evo_step_state(step);
    layers founder;
    double genes[GENES];
    for (size_t i = 0; i < evo_step_founder_genome_count(step) && !evo_step_failed(step); i++) {
        const evo_genome *genome = evo_step_founder_genome(step, i);
        if (evo_genome_kind_of(genome) == EVO_GENOME_GRAPH) {
            if (unpack(step, genome, EVO_INVALID, &founder))
                found_shooters(step, &founder);
        } else if (read_genes(step, genome, genes)) {
            pool_flea(step, genes);
        }
    }
    if (w->shooter_pool.rows.count == 0) {
        faint_founder(&w->rules, &founder);
        found_shooters(step, &founder);
    }
    if (w->flea_pool.rows.count == 0)
        pool_flea(step, good_chaser);
    evoi_arena_breed_shooter(step);
}

// Refuses more fleas than `max_fleas` leaves room for.
bool evoi_arena_has_room(evo_step *step, size_t fleas)
{
    const world *w = evo_step_state(step);
    if (fleas > (size_t)w->rules.max_fleas)
        evo_step_fail(step, EVO_INVALID, "there would be %zu fleas, but max_fleas is %d", fleas,
                      (int)w->rules.max_fleas);
    return !evo_step_failed(step);
}

// Without a group, a genome's kind tells whose it is.
static bool is_for_shooter(const char *group, const evo_genome *genome)
{
    return group ? strcmp(group, evoi_arena_kinds[SHOOTER]) == 0
                 : evo_genome_kind_of(genome) == EVO_GENOME_GRAPH;
}

// Checks all that is to be spawned, and returns how many are shooters.
static size_t admit(evo_step *step, size_t count, const char *group, layers *shooter)
{
    const world *w = evo_step_state(step);
    if (group && !is_for_shooter(group, NULL) && strcmp(group, evoi_arena_kinds[FLEA]) != 0)
        evo_step_fail(step, EVO_INVALID, "the arena has no group \"%s\"; expected shooter or flea",
                      group);
    size_t shooters =
        evo_step_founder_genome_count(step) == 0 && is_for_shooter(group, NULL) ? count : 0;
    unpack(step, w->founder, EVO_INVALID, shooter);
    for (size_t i = 0; i < evo_step_founder_genome_count(step); i++) {
        const evo_genome *genome = evo_step_founder_genome(step, i);
        double genes[GENES];
        if (is_for_shooter(group, genome))
            shooters += unpack(step, genome, EVO_INVALID, shooter);
        else
            read_genes(step, genome, genes);
    }
    if (shooters > 1)
        evo_step_fail(step, EVO_INVALID,
                      "cannot spawn %zu shooters; the arena holds one, but a new world's founders "
                      "may be many",
                      shooters);
    evoi_arena_has_room(step, count - shooters + (shooters ? 0 : count_fleas(w)));
    return shooters;
}

// A shooter cuts the present attempt short and begins its own, unmutated.
void evoi_arena_spawn(evo_step *step, size_t count, const char *group)
{
    const world *w = evo_step_state(step);
    layers shooter;
    if (admit(step, count, group, &shooter) > 0) {
        // The old attempt cannot be brought back, so first the new one gets its memory.
        attempt next = prepare_attempt(step, &shooter);
        evo_step_reserve(step, BODIES, count);
        evoi_arena_end_attempt(step, CUT_SHORT);
        begin_attempt(step, next);
    }
    evo_random random = evo_step_random(step, DRAW_PLACES, 0);
    for (size_t i = 0; i < count && !evo_step_failed(step); i++) {
        const evo_genome *genome = evo_step_founder_genome(step, i);
        double genes[GENES];
        evo_genome_loci(genome, genes, GENES);
        if (!is_for_shooter(group, genome))
            evoi_arena_add_flea(step, flea_place(&w->rules, &random), genome ? genes : NULL);
    }
}

evo_genome *evoi_arena_genome(evo_step *step, size_t row)
{
    const world *w = evo_step_state(step);
    evo_genome *genome;
    double genes[GENES];
    for (size_t gene = 0; gene < GENES; gene++)
        genes[gene] = w->genes[gene][row];
    if (w->kind[row] == SHOOTER)
        evo_genome_clone(w->attempt.genome, &genome, evo_step_error(step));
    else
        evo_genome_create_reals(genes, GENES, &(evo_bounds){-MAX_GENE, MAX_GENE}, 1, &genome,
                                evo_step_error(step));
    return genome;
}

void evoi_arena_rebuild(evo_step *step)
{
    world *w = evo_step_state(step);
    if (!w->attempt.brain)
        evo_brain_create(w->attempt.genome, &w->attempt.brain, evo_step_error(step));
}

static void verify_genomes(evo_step *step, evo_genome *const *genomes, size_t count)
{
    layers unpacked;
    for (size_t i = 0; i < count; i++)
        unpack(step, genomes[i], EVO_BAD_FILE, &unpacked);
}

static void verify_ages(evo_step *step, const char *table, const int32_t *ages, size_t count)
{
    for (size_t row = 1; row < count; row++)
        if (ages[row] > ages[row - 1])
            evo_step_fail(step, EVO_BAD_FILE, "%s.age in row %zu is %d, above the one before it",
                          table, row, ages[row]);
}

void evoi_arena_verify(evo_step *step)
{
    const world *w = evo_step_state(step);
    for (size_t row = FLEA; row < w->bodies.count; row++)
        if (w->kind[row] == SHOOTER)
            evo_step_fail(step, EVO_BAD_FILE,
                          "bodies.kind in row %zu is shooter, which only row 0 may be", row);
    if (w->shooter_pool.rows.count == 0 || w->flea_pool.rows.count == 0)
        evo_step_fail(step, EVO_BAD_FILE, "%s is empty",
                      w->flea_pool.rows.count ? "shooter_pool" : "flea_pool");
    verify_ages(step, "shots", w->shots.age, w->shots.rows.count);
    verify_ages(step, "flashes", w->flashes.age, w->flashes.rows.count);
    verify_genomes(step, &w->attempt.genome, 1);
    verify_genomes(step, &w->founder, 1);
    verify_genomes(step, w->shooter_pool.genome, w->shooter_pool.rows.count);
    verify_genomes(step, w->log.genome, w->log.rows.count);
}
