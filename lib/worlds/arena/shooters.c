// The shooters' pool: who enters it, who leaves it, and who is bred from it.
#include "arena.h"

#include <stdio.h>

enum { REFILL_SCORE = 40 };

// Appends an entry that counts as a founder. Returns its row, or EVO_NO_ROW.
size_t evoi_arena_pool_shooter(evo_step *step, const evo_genome *genome, double score)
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
                              ? evoi_arena_lowest_first(step, w->shooter_pool.score, count)
                              : evoi_arena_every_row(step, count);
    uint8_t *fates = evo_step_scratch(step, count, sizeof *fates);
    for (size_t i = 0; fates && i < leaving; i++)
        fates[order[i]] = true;
    evo_step_remove(step, SHOOTER_POOL, fates);

    while (w->shooter_pool.rows.count < target / 4 && !evo_step_failed(step))
        evoi_arena_pool_shooter(step, w->founder, REFILL_SCORE);
}

void evoi_arena_store_shooter(evo_step *step)
{
    world *w = evo_step_state(step);
    const attempt *now = &w->attempt;
    size_t entry = evoi_arena_pool_shooter(step, now->genome, (double)now->score);
    if (entry == EVO_NO_ROW)
        return;
    w->shooter_pool.number[entry] = ++w->stored;
    w->shooter_pool.mutations[entry] = now->mutations;
    evoi_arena_note_donor(w, &w->shooter_pool.donors, entry, SHOOTER);
    w->last_score = now->score;
    w->best_score = now->score > w->best_score ? now->score : w->best_score;
    cull_pool(step);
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
        .rows = evoi_arena_every_row(step, count),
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
    evoi_arena_unpack(step, w->shooter_pool.genome[parent], EVO_INVALID, &child);
    if (crossed && evoi_arena_unpack(step, w->shooter_pool.genome[mate], EVO_INVALID, &other))
        evoi_arena_cross(&child, &other, &random);
    // A small pool has little variety to offer, so its children stray further.
    int64_t rounds =
        (int64_t)ceil((double)r->pool_size / ((double)w->shooter_pool.rows.count + 0.1));
    for (int64_t round = 0; round < rounds; round++)
        evoi_arena_mutate(r, r->mutation_strength * (crossed ? 0.5 : 1), &child, &random);

    if (!evoi_arena_begin_attempt(step, evoi_arena_prepare_attempt(step, &child)))
        return;
    const int64_t *mutations = w->shooter_pool.mutations;
    w->attempt.parent_number = w->shooter_pool.number[parent];
    w->attempt.mate_number = crossed ? w->shooter_pool.number[mate] : NO_NUMBER;
    w->attempt.rounds = rounds;
    w->attempt.mutations = rounds + mutations[mutations[mate] > mutations[parent] ? mate : parent];
    evoi_arena_descend(w, SHOOTER, &w->shooter_pool.donors, parent, crossed ? mate : EVO_NO_ROW);
}
