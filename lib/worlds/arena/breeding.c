// The two pools: what enters them, what is bred from them, and the genomes that a user brings.
#include "arena.h"

#include <stdio.h>

// The purposes of random streams.
enum { DRAW_PLACES, DRAW_FLEA, DRAW_FLEA_PARENT, DRAW_SHOOTER, DRAW_SHOOTER_PARENTS, DRAW_CULL };
enum { ACTIVATIONS = EVO_ACTIVATION_GAUSSIAN + 1, REFILL_SCORE = 40 };

// A shooter's or a flea's network, with one hidden layer. Absent links are listed with weight 0, so
// that all of a kind have the same loci. A hidden neuron has a link for each input and output.
typedef struct network {
    int kind;
    uint32_t outputs, hidden, ends; // the last are the ids below the first hidden one
    evo_neuron neurons[OUTPUTS + MOST_HIDDEN];
    evo_link links[MOST_HIDDEN * (SENSED + OUTPUTS)];
} network;

// What a newborn gets: three genes, or else a network, which is the holder's to destroy.
typedef struct stock {
    genes genes;
    evo_genome *genome;
    evo_brain *brain;
} stock;

static void disconnect(const world *w, int kind, network *n)
{
    n->kind = kind;
    n->outputs = kind == flea ? 1 : OUTPUTS;
    n->hidden = (uint32_t)(kind == flea ? w->params.flea_hidden_neurons : w->params.hidden_neurons);
    n->ends = SENSED + n->outputs;
    evo_link *link = n->links;
    for (uint32_t id = SENSED; id < n->ends + n->hidden; id++) {
        n->neurons[id - SENSED] = (evo_neuron){.id = id};
        for (uint32_t end = 0; id >= n->ends && end < n->ends; end++)
            *link++ = (evo_link){.from = end < SENSED ? end : id, .to = end < SENSED ? id : end};
    }
}

// What the graph lacks stays unconnected. One that does not fit fails the step with `refusal`.
static bool unpack(evo_step *step, int kind, const evo_genome *genome, evo_status refusal,
                   network *n)
{
    disconnect(evo_step_state(step), kind, n);
    const char *whose = kind == flea ? "flea" : "shooter";
    size_t count, link_count;
    const evo_neuron *neurons = evo_genome_neurons(genome, &count);
    const evo_link *links = evo_genome_links(genome, &link_count);
    if (evo_genome_inputs(genome) != SENSED || evo_genome_outputs(genome) != n->outputs)
        evo_step_fail(step, refusal,
                      "a %s's genome has %zu inputs and %zu outputs; expected a graph with %d and "
                      "%u",
                      whose, evo_genome_inputs(genome), evo_genome_outputs(genome), SENSED,
                      n->outputs);
    else if (count > n->ends + n->hidden || n->hidden == 0)
        evo_step_fail(
            step, refusal,
            "a %s's genome is a graph with %zu hidden neurons, but %shidden_neurons is %u", whose,
            count - n->ends, kind == flea ? "flea_" : "", n->hidden);
    for (size_t i = SENSED; i < count && !evo_step_failed(step); i++)
        n->neurons[i - SENSED] =
            (evo_neuron){(uint32_t)i, neurons[i].activation, neurons[i].bias, 0};
    for (size_t i = 0; i < link_count && !evo_step_failed(step); i++) {
        evo_link link = links[i];
        uint32_t end = evo_min(link.from, link.to), id = evo_max(link.from, link.to), place = 0;
        while (neurons[place].id != id) // hidden ids may have gaps
            place++;
        if (!link.recurrent && end < n->ends && place >= n->ends)
            n->links[(place - n->ends) * n->ends + end].weight = link.weight;
        else
            evo_step_fail(step, refusal,
                          "a %s's genome has a %slink from %u to %u; each must lead forward into "
                          "or out of the one hidden layer",
                          whose, link.recurrent ? "recurrent " : "", link.from, link.to);
    }
    return !evo_step_failed(step);
}

// Made from the founder where there is one, so that it lies in the world's own memory.
static stock pack(evo_step *step, const network *n)
{
    const world *w = evo_step_state(step);
    const evo_genome *founder = n->kind == flea ? w->totals.flea_founder : w->totals.founder;
    size_t neurons = n->outputs + n->hidden, links = (size_t)n->hidden * n->ends;
    stock made = {0};
    if (!founder)
        evo_genome_create_graph(SENSED, n->outputs, n->neurons, neurons, n->links, links,
                                &made.genome, evo_step_error(step));
    else if (!evo_genome_clone(founder, &made.genome, evo_step_error(step)))
        evo_genome_set_graph(made.genome, n->neurons, neurons, n->links, links,
                             evo_step_error(step));
    if (!evo_step_failed(step))
        evo_brain_create(made.genome, &made.brain, evo_step_error(step));
    return made;
}

static void discard(stock unused)
{
    evo_genome_destroy(unused.genome);
    evo_brain_destroy(unused.brain);
}

// One round.
static void mutate(const evoi_params *p, double strength, network *n, evo_random *random)
{
    double deviation = n->kind == flea ? p->flea_mutation_sd : p->weight_sd;
    uint32_t neurons = n->outputs + n->hidden;
    for (uint32_t i = 0; i < neurons + n->hidden * n->ends; i++) {
        float *weight = i < neurons ? &n->neurons[i].bias : &n->links[i - neurons].weight;
        if (*weight != 0 && evo_random_chance(random, strength * p->disconnect_rate))
            *weight = 0;
        else if (evo_random_chance(random, *weight != 0 ? strength : strength * p->connect_rate))
            *weight += (float)(deviation * evo_random_normal(random));
        if (i < neurons && evo_random_chance(random, strength * p->activation_rate))
            n->neurons[i].activation = (evo_activation)evo_random_below(random, ACTIVATIONS);
    }
}

// Where fleas have networks, the genes become the one hidden neuron that is connected.
static stock flea_of(evo_step *step, genes given)
{
    network n;
    disconnect(evo_step_state(step), flea, &n);
    if (n.hidden == 0)
        return (stock){.genes = given};
    n.links[0].weight = (float)given.bearing_gain;
    n.links[1].weight = (float)given.distance_gain;
    n.links[SENSED].weight = 1;
    n.neurons[1].bias = (float)given.turn_bias;
    return pack(step, &n);
}

#define DRAW(type, name, ...) drawn.name = evo_random_uniform(random, -1, 1);

static stock random_flea(evo_step *step, evo_random *random)
{
    genes drawn;
    GENES(DRAW)
    return flea_of(step, drawn);
}

// The first hidden neurons are barely connected, so it does next to nothing until it mutates.
static stock faint_shooter(evo_step *step, const world *w)
{
    network n;
    disconnect(w, shooter, &n);
    for (size_t i = 0; i < OUTPUTS; i++) {
        evo_link *links = n.links + i * n.ends;
        n.neurons[OUTPUTS + i].bias = links[0].weight = links[1].weight = 0.001f;
        links[SENSED + i].weight = (float)w->params.founder_link;
    }
    return pack(step, &n);
}

// Without a group, a genome's form tells whose it is.
static int kind_of(const char *group, const evo_genome *genome)
{
    bool aims = evo_genome_kind_of(genome) == EVO_GENOME_GRAPH && evo_genome_outputs(genome) != 1;
    return (group ? strcmp(group, "shooter") == 0 : aims) ? shooter : flea;
}

// Refuses a user's genome that does not suit its kind.
static stock adopt(evo_step *step, int kind, const evo_genome *genome)
{
    network n;
    if (kind == shooter || evo_genome_outputs(genome) == 1)
        return unpack(step, kind, genome, EVO_INVALID, &n) ? pack(step, &n) : (stock){0};
    double loci[3] = {0};
    bool reals = evo_genome_kind_of(genome) == EVO_GENOME_REALS;
    if (evo_genome_loci(genome, loci, 3) != 3 || !reals)
        evo_step_fail(step, EVO_INVALID, "a flea's genome has %zu %s; expected 3 reals",
                      evo_genome_length(genome), reals ? "reals" : "loci of another kind");
    for (int i = 0; i < 3; i++)
        if (fabs(loci[i]) > MOST_GENE)
            evo_step_fail(step, EVO_INVALID, "a flea's locus %d is %g; expected %d to %d", i,
                          loci[i], -MOST_GENE, MOST_GENE);
    return flea_of(step, (genes){loci[0], loci[1], loci[2]});
}

// Removes the `leaving` entries of a pool that have the lowest values, and of equal ones the
// oldest. Without values, all are equal. The newest `spared` stay.
static void drop(evo_step *step, size_t table, const double *values, size_t count, size_t spared,
                 size_t leaving)
{
    uint8_t *fates = evo_step_scratch(step, count, sizeof *fates);
    double *opposites = evo_step_scratch(step, count, sizeof *opposites);
    for (size_t entry = 0; values && opposites && entry < count; entry++)
        opposites[entry] = -values[entry];
    const size_t *order = evo_step_rank(step, opposites, count - spared);
    for (size_t i = 0; order && i < leaving; i++)
        fates[order[i]] = true;
    evo_step_remove(step, table, fates);
}

// All of a pool's entries, from which one is wanted.
static evo_candidates whole_pool(evo_step *step, size_t table, size_t count, const double *scores)
{
    size_t *rows = evo_step_scratch(step, count, sizeof *rows);
    for (size_t row = 0; rows && row < count; row++)
        rows[row] = row;
    return (evo_candidates){sizeof(evo_candidates),
                            table,
                            rows,
                            scores,
                            count,
                            1,
                            .repeats = true,
                            .rule = "roulette",
                            .group = table == FLEA_POOL ? "fleas" : "shooters"};
}

static void note_donor(const world *w, const donors *pool, size_t entry, size_t row)
{
    pool->agent[entry] = w->agents.id[row];
    pool->founder[entry] = w->agents.founder[row];
    pool->generation[entry] = w->agents.generation[row];
}

// Adds an entry's donor to the newest agent's parents. An entry that no agent brought has none.
static void descend(const evo_agents *bodies, const donors *pool, size_t entry)
{
    size_t row = bodies->count - 1;
    if (!pool->agent[entry])
        return;
    if (!bodies->parent[row])
        bodies->founder[row] = pool->founder[entry];
    (bodies->parent[row] ? bodies->mate : bodies->parent)[row] = pool->agent[entry];
    bodies->generation[row] = evo_max(bodies->generation[row], pool->generation[entry] + 1);
}

// Appends an entry that counts as a founder. Returns its row, or EVO_NO_ROW.
static size_t pool_shooter(evo_step *step, const world *w, const evo_genome *genome, double score)
{
    size_t entry = evo_step_add(step, SHOOTER_POOL, 1);
    if (entry != EVO_NO_ROW) {
        w->shooter_pool.score[entry] = score;
        evo_genome_clone(genome, &w->shooter_pool.genome[entry], evo_step_error(step));
    }
    return entry;
}

// On average one entry leaves for each that comes once the pool holds `pool_size`.
static void store_shooter(evo_step *step, world *w)
{
    size_t entry = pool_shooter(step, w, w->now.genome, (double)w->now.score);
    if (entry == EVO_NO_ROW)
        return;
    w->shooter_pool.number[entry] = ++w->totals.stored;
    w->shooter_pool.mutations[entry] = w->now.mutations;
    note_donor(w, &w->shooter_pool.donors, entry, shooter);
    w->totals.last_score = w->now.score;
    w->totals.best_score = evo_max(w->now.score, w->totals.best_score);

    size_t count = entry + 1, target = (size_t)w->params.pool_size;
    if (count <= 2 * target / 3)
        return;
    evo_random random = evo_step_random(step, DRAW_CULL, 0);
    drop(step, SHOOTER_POOL, w->params.cull == CULL_WORST ? w->shooter_pool.score : NULL, count, 0,
         (size_t)evo_random_binomial(&random, count, 1 / (double)target));
    while (w->shooter_pool.rows.count < target / 4 && !evo_step_failed(step))
        pool_shooter(step, w, w->totals.founder, REFILL_SCORE);
}

#define RECORD(t, type, name, ...) w->log.name[row] = w->now.name;

// An attempt is one shooter's life. Only one that its brain led to the end says what its genome is
// worth, so no other is stored. This leaves the arena empty.
static void end_attempt(evo_step *step, world *w, ending ending)
{
    bool stored = ending != CUT_SHORT && !w->now.played;
    if (stored)
        store_shooter(step, w);
    size_t row = evo_step_add(step, LOG, 1);
    if (row == EVO_NO_ROW)
        return;
    RECORD_COLUMNS(RECORD, , )
    evo_genome_clone(w->now.genome, &w->log.genome[row], evo_step_error(step));
    w->log.seconds[row] = seconds_of(w, w->now.steps);
    w->log.ending[row] = (uint8_t)ending;
    w->log.number[row] = stored ? w->totals.stored : NO_NUMBER;
    w->log.pool_entries[row] = (int64_t)w->shooter_pool.rows.count;
    if (ending != CUT_SHORT)
        evo_step_encounter(step, FINISH, shooter, EVO_NO_ROW, (double)w->now.score);
    if (stored && ending == TIMED_OUT)
        evo_step_milestone(step, SURVIVOR, shooter, EVO_NO_ROW,
                           "The shooter of attempt %" PRId64 " lasted all %g seconds",
                           w->now.attempt, w->params.max_attempt_time);

    size_t most = w->agents.count + w->shots.rows.count + w->log.rows.count;
    uint8_t *fates = evo_step_scratch(step, most, sizeof *fates);
    if (!fates)
        return;
    memset(fates, EVO_CAUSE(cleared), most);
    fates[shooter] = (uint8_t)(EVO_CAUSE(bitten) + (int)ending);
    evo_step_remove(step, BODIES, fates);
    evo_step_remove(step, SHOTS, fates);
    memset(fates + 1, 0, most - 1);
    if (row >= LOG_LENGTH)
        evo_step_remove(step, LOG, fates);
}

// Puts a shooter with no parents into an empty arena, and takes over its stock.
static bool begin_attempt(evo_step *step, world *w, stock next)
{
    bool begun = evo_step_add(step, BODIES, 1) != EVO_NO_ROW;
    discard(begun ? (stock){.genome = w->now.genome, w->now.brain} : next);
    if (begun)
        w->now = (attempt){w->now.attempt + 1,
                           w->agents.id[shooter],
                           NO_NUMBER,
                           NO_NUMBER,
                           .genome = next.genome,
                           .brain = next.brain,
                           .lives = w->params.lives};
    return begun;
}

static void breed_shooter(evo_step *step, world *w)
{
    const evoi_params *p = &w->params;
    evo_random random = evo_step_random(step, DRAW_SHOOTER, 0);
    bool crossed = evo_random_chance(&random, p->crossover_chance);
    size_t count = w->shooter_pool.rows.count, picked;
    double *scores = evo_step_scratch(step, count, sizeof *scores);
    for (size_t entry = 0; scores && entry < count; entry++)
        scores[entry] = w->shooter_pool.score[entry] + p->score_offset;
    char rule[64]; // in units of the last digit, since a locale may spell the point as a comma
    snprintf(rule, sizeof rule, "roulette:%.0fe-15", p->selection_power * 1e15);
    evo_candidates pool = whole_pool(step, SHOOTER_POOL, count, scores);
    pool.wanted += crossed;
    pool.rule = rule;
    pool.random = evo_step_random(step, DRAW_SHOOTER_PARENTS, 0);
    const size_t *parents = evo_step_select(step, &pool, &picked);
    if (picked < pool.wanted)
        return;

    size_t parent = parents[0], mate = parents[crossed];
    evo_genome *const *genomes = w->shooter_pool.genome, *blend;
    network child;
    evo_genome_cross(genomes[parent], genomes[mate], &random, &blend, evo_step_error(step));
    unpack(step, shooter, blend, EVO_INVALID, &child);
    evo_genome_destroy(blend);
    // A small pool has little variety to offer, so its children stray further.
    int64_t rounds = (int64_t)ceil(p->pool_size / ((double)count + 0.1));
    for (int64_t round = 0; round < rounds; round++)
        mutate(p, p->mutation_strength * (crossed ? 0.5 : 1), &child, &random);
    if (!begin_attempt(step, w, pack(step, &child)))
        return;
    const int64_t *mutations = w->shooter_pool.mutations;
    w->now.parent_number = w->shooter_pool.number[parent];
    w->now.mate_number = crossed ? w->shooter_pool.number[mate] : NO_NUMBER;
    w->now.rounds = rounds;
    w->now.mutations = rounds + evo_max(mutations[parent], mutations[mate]);
    for (size_t i = 0; i < picked; i++)
        descend(&w->agents, &w->shooter_pool.donors, parents[i]);
}

void evoi_arena_next_shooter(evo_step *step, ending ending)
{
    end_attempt(step, evo_step_state(step), ending);
    breed_shooter(step, evo_step_state(step));
}

// The newest entry stays, however light.
static void trim_flea_pool(evo_step *step, const world *w, size_t slack)
{
    size_t count = w->flea_pool.rows.count, size = (size_t)w->params.flea_pool_size;
    if (count > size + slack)
        drop(step, FLEA_POOL, w->flea_pool.weight, count, 1, count - size);
}

#define IS_POOLED(type, name, ...) &&w->flea_pool.name[entry] == own.genes.name
#define POOL(type, name, ...) w->flea_pool.name[entry] = own.genes.name;

// Adds 1 to the weight of a genome, which the agent in `row` brings unless that is EVO_NO_ROW.
static void pool_flea(evo_step *step, const world *w, stock own, size_t row)
{
    for (size_t entry = 0; entry < w->flea_pool.rows.count; entry++) {
        if (own.genome ? evo_genome_equal(own.genome, w->flea_pool.genome[entry])
                       : true GENES(IS_POOLED)) {
            w->flea_pool.weight[entry]++;
            return;
        }
    }
    size_t entry = evo_step_add(step, FLEA_POOL, 1);
    if (entry == EVO_NO_ROW)
        return;
    GENES(POOL)
    w->flea_pool.weight[entry] = 1;
    if (own.genome)
        evo_genome_clone(own.genome, &w->flea_pool.genome[entry], evo_step_error(step));
    if (row != EVO_NO_ROW)
        note_donor(w, &w->flea_pool.donors, entry, row);
    trim_flea_pool(step, w, (size_t)w->params.flea_pool_size); // a crowd shares each sort
}

#define OF_BODY(type, name, ...) w->name[row],

void evoi_arena_credit_fleas(evo_step *step, const uint8_t *fates)
{
    const world *w = evo_step_state(step);
    for (size_t row = flea; row < w->agents.count; row++)
        if (fates[row] == EVO_CAUSE(fed))
            pool_flea(step, w, (stock){{GENES(OF_BODY)}, w->genome[row], NULL}, row);
    trim_flea_pool(step, w, 0);
}

#define EMBODY(type, name, ...) w->name[row] = own.genes.name;

// A founder, which takes over its stock. False on failure.
static bool add_flea(evo_step *step, const world *w, point place, stock own)
{
    size_t row = evo_step_add(step, BODIES, 1);
    if (row == EVO_NO_ROW) {
        discard(own);
        return false;
    }
    GENES(EMBODY)
    w->kind[row] = flea;
    w->x[row] = place.x;
    w->y[row] = place.y;
    w->genome[row] = own.genome;
    w->brain[row] = own.brain;
    return true;
}

#define INHERIT(type, name, min, max, chance, size, help) \
    child.genes.name =                                    \
        evoi_clamp(c->flea_pool.name[entry] + (size)*evo_random_normal(&random), min, max);

static void breed_flea(evo_step *step, const world *c, point place, evo_candidates pool,
                       evo_random random)
{
    size_t picked;
    pool.random = evo_random_branch(&random, 0);
    const size_t *picks = evo_step_select(step, &pool, &picked);
    if (!picked)
        return;
    size_t entry = picks[0];
    c->flea_pool.weight[entry] = fmax(c->flea_pool.weight[entry] / 2, LEAST_WEIGHT);
    stock child = {0};
    network n;
    if (c->params.flea_hidden_neurons == 0) {
        GENES(INHERIT)
    } else if (unpack(step, flea, c->flea_pool.genome[entry], EVO_INVALID, &n)) {
        mutate(&c->params, c->params.flea_mutation_strength, &n, &random);
        child = pack(step, &n);
    }
    if (add_flea(step, c, place, child))
        descend(&c->agents, &c->flea_pool.donors, entry);
}

// Whether a try at a place succeeds. The middle quarter of the arena is spared.
static bool try_place(const world *w, evo_random *random, point *place)
{
    double edge = w->params.arena_size / 2;
    place->x = evo_random_uniform(random, -edge, edge);
    place->y = evo_random_uniform(random, -edge, edge);
    return fabs(place->x) > edge / 2 || fabs(place->y) > edge / 2;
}

void evoi_arena_spawn_fleas(evo_step *step)
{
    const world *w = evo_step_state(step);
    const evoi_params *p = &w->params;
    // After 1,000 doublings, any spawn rate worth the name fills the arena in one step.
    double doublings = evo_min(seconds_of(w, w->now.steps) / p->spawn_doubling_time, 1000);
    double growth = evo_exp(0.6931471805599453 * doublings);
    evo_random random = evo_step_random(step, DRAW_PLACES, 0);
    uint64_t tries = evo_random_poisson(&random, seconds_of(w, 1) * p->spawn_rate * growth);
    if (tries == 0)
        return;
    evo_candidates pool = whole_pool(step, FLEA_POOL, w->flea_pool.rows.count, w->flea_pool.weight);
    for (; tries > 0 && w->agents.count <= (size_t)p->max_fleas && !evo_step_failed(step);
         tries--) {
        point place;
        if (!try_place(w, &random, &place))
            continue;
        if (evo_random_chance(&random, p->flea_random_chance))
            add_flea(step, w, place, random_flea(step, &random));
        else
            breed_flea(step, w, place, pool, evo_step_random(step, DRAW_FLEA_PARENT, tries));
    }
}

// Each of the user's genomes enters the pool of its kind.
static void start(evo_step *step)
{
    world *w = evo_step_state(step);
    stock chaser = flea_of(step, (genes){10, 0, 0});
    w->totals.flea_founder = chaser.genome;
    evo_brain_destroy(chaser.brain);
    size_t given = evo_step_founder_genome_count(step);
    for (size_t i = 0; (i < given || !w->totals.founder) && !evo_step_failed(step); i++) {
        const evo_genome *genome = evo_step_founder_genome(step, i);
        int kind = i < given ? kind_of(NULL, genome) : shooter;
        stock own = i < given ? adopt(step, kind, genome) : faint_shooter(step, w);
        if (kind == flea)
            pool_flea(step, w, own, EVO_NO_ROW);
        else if (pool_shooter(step, w, own.genome, w->params.founder_score) == 0)
            evo_genome_clone(own.genome, &w->totals.founder, evo_step_error(step));
        discard(own);
    }
    if (w->flea_pool.rows.count == 0)
        pool_flea(step, w, chaser, EVO_NO_ROW);
    trim_flea_pool(step, w, 0);
    breed_shooter(step, w);
}

static void require_room(evo_step *step, const world *w, size_t fleas)
{
    if (fleas > (size_t)w->params.max_fleas)
        evo_step_fail(step, EVO_INVALID, "there would be %zu fleas, but max_fleas is %d", fleas,
                      w->params.max_fleas);
}

void evoi_arena_put_flea(evo_step *step, point place, double heading, genes given)
{
    const world *w = evo_step_state(step);
    require_room(step, w, w->agents.count - has_shooter(w) + 1);
    if (add_flea(step, w, place, flea_of(step, given)))
        w->heading[w->agents.count - 1] = heading;
}

// A shooter cuts the present attempt short and begins its own, unmutated. That cannot be taken
// back, so first all the newcomers get their memory.
static void spawn(evo_step *step, size_t count, const char *group)
{
    world *w = evo_step_state(step);
    size_t given = evo_step_founder_genome_count(step);
    size_t shooters = !given && kind_of(group, NULL) == shooter ? count : 0;
    for (size_t i = 0; i < given; i++)
        shooters += kind_of(group, evo_step_founder_genome(step, i)) == shooter;
    if (group && strcmp(group, "shooter") != 0 && strcmp(group, "flea") != 0)
        evo_step_fail(step, EVO_INVALID, "the arena has no group \"%s\"; expected shooter or flea",
                      group);
    if (shooters > 1)
        evo_step_fail(step, EVO_INVALID,
                      "cannot spawn %zu shooters; the arena holds one, but a new world's founders "
                      "may be many",
                      shooters);
    size_t fleas = count - shooters, made = 0;
    require_room(step, w, fleas);
    stock next = {0}, *stocks = evo_step_scratch(step, fleas, sizeof *stocks);
    evo_random random = evo_step_random(step, DRAW_PLACES, 0);
    for (size_t i = 0; i < count && !evo_step_failed(step); i++) {
        const evo_genome *genome = evo_step_founder_genome(step, i);
        if (kind_of(group, genome) == shooter)
            next = adopt(step, shooter, genome ? genome : w->totals.founder);
        else
            stocks[made++] = genome ? adopt(step, flea, genome) : random_flea(step, &random);
    }
    require_room(step, w, fleas + (shooters ? 0 : w->agents.count - has_shooter(w)));
    if (shooters) {
        evo_step_reserve(step, BODIES, count);
        end_attempt(step, w, CUT_SHORT);
        begin_attempt(step, w, next);
    }
    for (size_t i = 0; i < made; i++) {
        point place;
        while (!try_place(w, &random, &place))
            continue;
        add_flea(step, w, place, stocks[i]);
    }
}

static evo_genome *genome_of(evo_step *step, size_t row)
{
    const world *w = evo_step_state(step);
    evo_genome *own = w->kind[row] == shooter ? w->now.genome : w->genome[row], *copy;
    if (own)
        evo_genome_clone(own, &copy, evo_step_error(step));
    else
        evo_genome_create_reals((const double[]){GENES(OF_BODY)}, 3,
                                &(evo_bounds){-MOST_GENE, MOST_GENE}, 1, &copy,
                                evo_step_error(step));
    return copy;
}

static void rebuild(evo_step *step)
{
    world *w = evo_step_state(step);
    if (!w->now.brain)
        evo_brain_create(w->now.genome, &w->now.brain, evo_step_error(step));
    for (size_t row = 0; row < w->agents.count && !evo_step_failed(step); row++)
        if (w->genome[row] && !w->brain[row])
            evo_brain_create(w->genome[row], &w->brain[row], evo_step_error(step));
}

static void verify_genomes(evo_step *step, int kind, evo_genome *const *genomes, size_t count)
{
    const world *w = evo_step_state(step);
    network n;
    for (size_t i = 0; i < count; i++)
        if (kind == shooter || genomes[i] || w->params.flea_hidden_neurons > 0)
            unpack(step, kind, genomes[i], EVO_BAD_FILE, &n);
}

static void verify(evo_step *step)
{
    const world *w = evo_step_state(step);
    for (size_t row = flea; row < w->agents.count; row++)
        if (w->kind[row] == shooter)
            evo_step_fail(step, EVO_BAD_FILE,
                          "bodies.kind in row %zu is shooter, which only row 0 may be", row);
    if (w->shooter_pool.rows.count == 0 || w->flea_pool.rows.count == 0)
        evo_step_fail(step, EVO_BAD_FILE, "%s is empty",
                      w->flea_pool.rows.count ? "shooter_pool" : "flea_pool");
    verify_genomes(step, shooter, &w->now.genome, 1);
    verify_genomes(step, shooter, &w->totals.founder, 1);
    verify_genomes(step, shooter, w->shooter_pool.genome, w->shooter_pool.rows.count);
    verify_genomes(step, shooter, w->log.genome, w->log.rows.count);
    verify_genomes(step, flea, &w->totals.flea_founder, 1);
    verify_genomes(step, flea, w->flea_pool.genome, w->flea_pool.rows.count);
    if (w->agents.count > 0)
        verify_genomes(step, flea, w->genome + has_shooter(w), w->agents.count - has_shooter(w));
}

void evoi_arena_define_breeding(evo_model_def *def)
{
    def->start = start;
    def->spawn = spawn;
    def->genome = genome_of;
    def->rebuild = rebuild;
    def->verify = verify;
}
