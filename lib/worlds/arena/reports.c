// The log of attempts, and a shooter's brain in three forms.
#include "arena.h"

#include <inttypes.h>

typedef struct arguments {
    int64_t from, attempt;
    bool best, pool_best;
} arguments;

#define AT(field) offsetof(arguments, field)

static const evo_param since[] = {
    {"from", EVO_INTEGER, AT(from), .max = 1e15,
     .help = "The first attempt to show; 0 is the oldest that the log still holds"},
};

static const evo_param whose[] = {
    {"attempt", EVO_INTEGER, AT(attempt), .max = 1e15,
     .help = "An attempt that is in the log; 0 is the one under way"},
    {"best", EVO_FLAG, AT(best), .help = "Take the shooter that made best_score instead"},
    {"pool_best", EVO_FLAG, AT(pool_best), .help = "Take the pool's highest scorer instead"},
};

typedef struct specimen {
    const evo_genome *genome;
    int64_t mutations;
} specimen;

typedef evo_status writer(const evo_brain *brain, evo_buffer *text, evo_error *error);

static specimen best_in_pool(const world *w)
{
    size_t best = 0;
    for (size_t entry = 1; entry < w->shooter_pool.rows.count; entry++)
        best = w->shooter_pool.score[entry] > w->shooter_pool.score[best] ? entry : best;
    return (specimen){w->shooter_pool.genome[best], w->shooter_pool.mutations[best]};
}

// The founder's score is only nominal, so it is the best just until a shooter has been stored.
static specimen champion(evo_step *step)
{
    const world *w = evo_step_state(step);
    if (w->stored == 0)
        return best_in_pool(w);
    for (size_t entry = 0; entry < w->shooter_pool.rows.count; entry++)
        if (w->shooter_pool.number[entry] > 0
            && w->shooter_pool.score[entry] == (double)w->best_score)
            return (specimen){w->shooter_pool.genome[entry], w->shooter_pool.mutations[entry]};
    for (size_t row = 0; row < w->log.rows.count; row++)
        if (w->log.number[row] != NO_NUMBER && w->log.score[row] == w->best_score)
            return (specimen){w->log.genome[row], w->log.mutations[row]};
    evo_step_fail(step, EVO_INVALID,
                  "the shooter that scored %" PRId64
                  " has left the pool and the log of the last %d "
                  "attempts; pool_best=true takes the best that is left in the pool",
                  w->best_score, LOG_LENGTH);
    return (specimen){0};
}

static int64_t oldest_attempt(const world *w)
{
    return w->log.rows.count ? w->log.ordinal[0] : w->attempt.ordinal;
}

static specimen find_specimen(evo_step *step, const arguments *given)
{
    const world *w = evo_step_state(step);
    if (given->best + given->pool_best + (given->attempt > 0) > 1)
        evo_step_fail(step, EVO_INVALID, "give only one of attempt, best and pool_best");
    if (given->best)
        return champion(step);
    if (given->pool_best)
        return best_in_pool(w);
    if (given->attempt == 0 || given->attempt == w->attempt.ordinal)
        return (specimen){w->attempt.genome, w->attempt.mutations};
    for (size_t row = 0; row < w->log.rows.count; row++)
        if (w->log.ordinal[row] == given->attempt)
            return (specimen){w->log.genome[row], w->log.mutations[row]};
    evo_step_fail(step, EVO_INVALID, "attempt is %" PRId64 "; expected %" PRId64 " to %" PRId64,
                  given->attempt, oldest_attempt(w), w->attempt.ordinal);
    return (specimen){0};
}

static void write_brain(evo_step *step, specimen specimen, writer *write)
{
    evo_brain *brain;
    if (evo_step_failed(step) || evo_brain_create(specimen.genome, &brain, evo_step_error(step)))
        return;
    if (write == evo_brain_write_table)
        evo_buffer_print(evo_step_output(step), "Mut %" PRId64 "\n", specimen.mutations);
    write(brain, evo_step_output(step), evo_step_error(step));
    evo_brain_destroy(brain);
}

static void report_table(evo_step *step, const void *fields)
{
    write_brain(step, find_specimen(step, fields), evo_brain_write_table);
}

static void report_dot(evo_step *step, const void *fields)
{
    write_brain(step, find_specimen(step, fields), evo_brain_write_dot);
}

static void report_json(evo_step *step, const void *fields)
{
    write_brain(step, find_specimen(step, fields), evo_brain_write_json);
}

static void write_origin(evo_buffer *output, int64_t ordinal, int64_t parent, int64_t mate,
                         int64_t rounds)
{
    evo_buffer_print(output, "Attempt %" PRId64 ": ", ordinal);
    if (parent == NO_NUMBER)
        evo_buffer_print(output, "spawned");
    else if (mate == NO_NUMBER)
        evo_buffer_print(output, "parent %" PRId64, parent);
    else
        evo_buffer_print(output, "parents %" PRId64 " and %" PRId64, parent, mate);
    evo_buffer_print(output, ", %" PRId64 " round%s of mutation\n", rounds, rounds == 1 ? "" : "s");
}

static void write_outcome(evo_buffer *output, const world *w, size_t row)
{
    if (w->log.number[row] != NO_NUMBER)
        evo_buffer_print(output, "Stored as %" PRId64, w->log.number[row]);
    else
        evo_buffer_print(output, "%s, not stored", w->log.played[row] ? "Played" : "Cut short");
    evo_buffer_print(output, ": score %" PRId64 " in %.1f s, pool size %" PRId64 "\n\n",
                     w->log.score[row], w->log.seconds[row], w->log.pool_entries[row]);
}

static void report_log(evo_step *step, const void *fields)
{
    const world *w = evo_step_state(step);
    const attempt *now = &w->attempt;
    int64_t from = ((const arguments *)fields)->from;
    if (from > 0 && from < oldest_attempt(w)) {
        evo_step_fail(step, EVO_INVALID,
                      "from is %" PRId64 ", but the log holds the last %d attempts, from %" PRId64
                      "; the events of type encounter give every attempt's score",
                      from, LOG_LENGTH, oldest_attempt(w));
        return;
    }
    evo_buffer *output = evo_step_output(step);
    for (size_t row = 0; row < w->log.rows.count; row++) {
        if (w->log.ordinal[row] < from)
            continue;
        write_origin(output, w->log.ordinal[row], w->log.parent_number[row],
                     w->log.mate_number[row], w->log.rounds[row]);
        write_brain(step, (specimen){w->log.genome[row], w->log.mutations[row]},
                    evo_brain_write_table);
        write_outcome(output, w, row);
    }
    if (now->ordinal < from)
        return;
    write_origin(output, now->ordinal, now->parent_number, now->mate_number, now->rounds);
    write_brain(step, (specimen){now->genome, now->mutations}, evo_brain_write_table);
}

const evo_command evoi_arena_reports[] = {
    {"log", report_log, EVO_ARRAY(since), sizeof(arguments),
     "The parents, brain and score of the last 256 attempts and the one under way"},
    {"brain_table", report_table, EVO_ARRAY(whose), sizeof(arguments),
     "A shooter's activations and weights"},
    {"brain_dot", report_dot, EVO_ARRAY(whose), sizeof(arguments),
     "A shooter's brain for Graphviz"},
    {"brain_json", report_json, EVO_ARRAY(whose), sizeof(arguments),
     "A shooter's brain as JSON, which loads as a brain or as a founder's genome"},
};
