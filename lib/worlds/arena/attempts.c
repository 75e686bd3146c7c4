// An attempt is one shooter's life: how it begins, and what is kept when it ends.
#include "arena.h"

#include <inttypes.h>
#include <string.h>

// Puts a shooter with no parents into an empty arena. False on failure.
bool evoi_arena_begin_attempt(evo_step *step, const layers *genome)
{
    world *w = evo_step_state(step);
    if (evo_step_add(step, BODIES, 1) == EVO_NO_ROW)
        return false;
    evo_genome_destroy(w->attempt.genome);
    evo_brain_destroy(w->attempt.brain);
    w->attempt = (attempt){
        .ordinal = w->attempt.ordinal + 1,
        .shooter = w->bodies.id[SHOOTER],
        .parent_number = NO_NUMBER,
        .mate_number = NO_NUMBER,
        .lives = (int32_t)w->rules.lives,
        .genome = evoi_arena_pack(step, genome),
    };
    evoi_arena_rebuild(step);
    return !evo_step_failed(step);
}

// Gives the first of a table's `count` rows one fate, and all the others another.
static void remove_rows(evo_step *step, size_t table, size_t count, uint8_t first, uint8_t others)
{
    uint8_t *fates = count ? evo_step_scratch(step, count, sizeof *fates) : NULL;
    if (!fates)
        return;
    memset(fates, others, count);
    fates[0] = first;
    evo_step_remove(step, table, fates);
}

static void log_attempt(evo_step *step, ending ending, bool stored)
{
    const world *w = evo_step_state(step);
    const attempt *now = &w->attempt;
    if (w->log.rows.count >= LOG_LENGTH)
        remove_rows(step, LOG, w->log.rows.count, true, false);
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
        evoi_arena_store_shooter(step);
    log_attempt(step, ending, stored);
    if (ending != CUT_SHORT)
        evo_step_encounter(step, FINISH, SHOOTER, EVO_NO_ROW, (double)now->score);
    if (stored && ending == TIMED_OUT)
        evo_step_milestone(step, SURVIVOR, SHOOTER, EVO_NO_ROW,
                           "The shooter of attempt %" PRId64 " lasted all %g seconds", now->ordinal,
                           w->rules.max_attempt_time);

    static const uint8_t fates[] = {
        [BITTEN] = IS_BITTEN, [TIMED_OUT] = IS_TIMED_OUT, [CUT_SHORT] = IS_CLEARED};
    remove_rows(step, BODIES, w->bodies.count, fates[ending], IS_CLEARED);
    remove_rows(step, SHOTS, w->shots.rows.count, true, true);
}
