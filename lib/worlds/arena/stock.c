// Genomes that come into the arena or leave it, and state that comes from a file.
#include "arena.h"

#include <string.h>

static const double good_chaser[GENES] = {10, 0, 0};

static void found_shooters(evo_step *step, const layers *founder)
{
    world *w = evo_step_state(step);
    evo_genome *genome = evoi_arena_pack(step, founder);
    evoi_arena_pool_shooter(step, genome, w->rules.founder_score);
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
            if (evoi_arena_unpack(step, genome, EVO_INVALID, &founder))
                found_shooters(step, &founder);
        } else if (evoi_arena_read_genes(step, genome, genes)) {
            evoi_arena_pool_flea(step, genes);
        }
    }
    if (w->shooter_pool.rows.count == 0) {
        evoi_arena_founder(&w->rules, &founder);
        found_shooters(step, &founder);
    }
    if (w->flea_pool.rows.count == 0)
        evoi_arena_pool_flea(step, good_chaser);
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
    evoi_arena_unpack(step, w->founder, EVO_INVALID, shooter);
    for (size_t i = 0; i < evo_step_founder_genome_count(step); i++) {
        const evo_genome *genome = evo_step_founder_genome(step, i);
        double genes[GENES];
        if (is_for_shooter(group, genome))
            shooters += evoi_arena_unpack(step, genome, EVO_INVALID, shooter);
        else
            evoi_arena_read_genes(step, genome, genes);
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
        attempt next = evoi_arena_prepare_attempt(step, &shooter);
        evo_step_reserve(step, BODIES, count);
        evoi_arena_end_attempt(step, CUT_SHORT);
        evoi_arena_begin_attempt(step, next);
    }
    evo_random random = evo_step_random(step, DRAW_PLACES, 0);
    for (size_t i = 0; i < count && !evo_step_failed(step); i++) {
        const evo_genome *genome = evo_step_founder_genome(step, i);
        double genes[GENES];
        evo_genome_loci(genome, genes, GENES);
        if (!is_for_shooter(group, genome))
            evoi_arena_add_flea(step, evoi_arena_flea_place(&w->rules, &random),
                                genome ? genes : NULL);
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
        evoi_arena_unpack(step, genomes[i], EVO_BAD_FILE, &unpacked);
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
