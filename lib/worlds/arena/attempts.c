// An attempt is one shooter's life: how it begins, and what is kept when it ends.
#include "arena.h"

#include <inttypes.h>
#include <string.h>

// All the memory of an attempt, for evoi_arena_begin_attempt() to take over.
attempt evoi_arena_prepare_attempt(evo_step *step, const layers *genome)
{
    const world *w = evo_step_state(step);
    attempt next = {
        .ordinal = w->attempt.ordinal + 1,
        .parent_number = NO_NUMBER,
        .mate_number = NO_NUMBER,
        .lives = (int32_t)w->rules.lives,
        .genome = evoi_arena_pack(step, genome),
    };
    if (!evo_step_failed(step))
        evo_brain_create(next.genome, &next.brain, evo_step_error(step));
    return next;
}

// Puts a shooter with no parents into an empty arena. False on failure, when it drops `next`.
bool evoi_arena_begin_attempt(evo_step *step, attempt next)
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
        evoi_arena_store_shooter(step);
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
