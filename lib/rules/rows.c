// Copies agents between the table and the rows, and sorts them by place.
#include "base/mix.h"
#include "rules/rules.h"

#include <inttypes.h>
#include <string.h>

// Fewer rows than this lie in the cache in any order.
enum { WORTH_SORTING = 2048 };

// About two agents a bin. A search scans whole lines of bins, so narrow ones waste less, and tall
// ones mean fewer lines. A check takes other sizes, so that neighbours come in another order.
static evoi_bins bins_for(const evoi_run *run)
{
    double width = (double)run->state->cells.width, height = (double)run->state->cells.height;
    double tall = sqrt(6 * width * height / (double)(run->count + 1));
    const evoi_probe *probe = run->step->probe;
    tall *= probe && probe->shuffle ? 2 + (double)(probe->shuffle % 3) : 1;
    double most_across = run->rules->declared.on_grid ? width : 32768;
    double most_down = run->rules->declared.on_grid ? height : 32768;
    evoi_bins bins = {
        .down = (uint32_t)EVOI_CLAMP(height / tall, 1, fmin(most_down, (double)run->count))};
    bins.down += !bins.down;
    double across = fmin(3 * width / tall, (double)run->count / bins.down);
    bins.across = (uint32_t)EVOI_CLAMP(across, 1, most_across);
    bins.per_x = (float)bins.across / (float)width;
    bins.per_y = (float)bins.down / (float)height;
    return bins;
}

// Turns each item's bin into its place in the sorted order. `starts` has room for two more than the
// bins, and then holds where each begins.
static void rank_by_bin(uint32_t *ranks, size_t count, uint32_t *starts, size_t bin_count)
{
    memset(starts, 0, (bin_count + 2) * sizeof *starts);
    for (size_t i = 0; i < count; i++)
        starts[ranks[i] + 2]++;
    for (size_t bin = 2; bin < bin_count + 2; bin++)
        starts[bin] += starts[bin - 1];
    for (size_t i = 0; i < count; i++)
        ranks[i] = starts[ranks[i] + 1]++;
}

static uint32_t *rank_by_place(evoi_run *run)
{
    evoi_bins bins = bins_for(run);
    size_t bin_count = (size_t)bins.across * bins.down, count = run->count;
    uint32_t *ranks = evoi_step_take(run->step, count, sizeof *ranks);
    if (!evoi_run_take(run, &run->kept.starts, bin_count + 2, sizeof(uint32_t)))
        return NULL;
    const evoi_item *body = run->rules->of[EVOI_A_BODY].items;
    const void *x = evoi_rules_column(run, &body[0])->data,
               *y = evoi_rules_column(run, &body[1])->data;
    if (run->rules->declared.on_grid)
        for (size_t i = 0; i < count; i++)
            ranks[i] =
                evoi_bin_of(bins, (float)((const int32_t *)x)[i], (float)((const int32_t *)y)[i]);
    else
        for (size_t i = 0; i < count; i++)
            ranks[i] = evoi_bin_of(bins, ((const float *)x)[i], ((const float *)y)[i]);
    rank_by_bin(ranks, count, run->kept.starts, bin_count);
    return ranks;
}

static uint32_t *rank_by_chance(evoi_run *run, uint64_t seed)
{
    uint32_t *ranks = evo_step_scratch(run->step, run->count, sizeof *ranks);
    evo_random random = {evoi_key_branch(seed, run->frame.time), 0};
    for (size_t i = 0; ranks && i < run->count; i++) {
        size_t other = (size_t)evo_random_below(&random, i + 1);
        ranks[i] = ranks[other];
        ranks[other] = (uint32_t)i;
    }
    return ranks;
}

typedef struct indexing {
    const evoi_run *run;
    const uint32_t *places; // of each row's entry; NULL if the rows are in that order
} indexing;

static void enter_range(evo_step *step, size_t begin, size_t end, void *context)
{
    (void)step;
    const indexing job = *(const indexing *)context;
    evoi_entry *entries = job.run->kept.entries;
    for (size_t row = begin; row < end; row++) {
        const evoi_head *head = evoi_head_of(job.run, row);
        entries[job.places ? job.places[row] : row] = (evoi_entry){head->x, head->y, (uint32_t)row};
    }
}

void evoi_run_index(evoi_run *run)
{
    evoi_bins bins = run->frame.bins = bins_for(run);
    size_t bin_count = (size_t)bins.across * bins.down, count = run->count;
    run->frame.entries = evoi_run_take(run, &run->kept.entries, count, sizeof(evoi_entry));
    run->frame.starts = evoi_run_take(run, &run->kept.starts, bin_count + 2, sizeof(uint32_t));
    evoi_scratch mark = run->step->scratch;
    uint32_t *places = run->sorted ? NULL : evoi_step_take(run->step, count, sizeof *places);
    for (size_t row = 0; places && row < count; row++)
        places[row] = evoi_bin_of(bins, evoi_head_of(run, row)->x, evoi_head_of(run, row)->y);
    if (places)
        rank_by_bin(places, count, run->kept.starts, bin_count);
    evo_step_parallel(run->step, count, enter_range, &(indexing){run, places});
    evoi_scratch_rewind(&run->step->scratch, &mark);
}

typedef struct copying {
    const evoi_run *run;
    evoi_frame frame;
} copying;

static void copy_range(evo_step *step, size_t begin, size_t end, void *context)
{
    (void)step;
    const copying *job = context;
    job->run->rules->declared.run(&job->frame, (uint32_t)begin, (uint32_t)end);
}

bool evoi_run_pack(evoi_run *run, size_t first)
{
    if (run->packed)
        return !evo_step_failed(run->step);
    const evoi_declarations *declared = &run->rules->declared;
    const evoi_probe *probe = run->step->probe;
    memset(&run->kept, 0, sizeof run->kept);
    run->frame.starts = run->frame.won_agents = run->frame.won_cells = run->frame.takers = NULL;
    run->frame.granted = NULL;
    run->count = run->state->agents.count - first;
    run->first_home = first;
    run->rows = evoi_step_take(run->step, run->count, declared->row_size);
    run->spare = evoi_step_take(run->step, run->count, declared->row_size);
    bool sorts =
        (declared->on_grid || declared->on_plane) && first == 0 && run->count > WORTH_SORTING;
    uint32_t flags = 0;
    run->ranks = probe && probe->shuffle ? rank_by_chance(run, probe->shuffle)
                 : sorts                 ? rank_by_place(run)
                                         : NULL;
    copying job = {run,
                   {.time = run->frame.time,
                    .phase = EVOI_DO_PACK,
                    .to = run->rows,
                    .flags = &flags,
                    .state = run->state,
                    .ranks = run->ranks,
                    .sides = evoi_run_sides(run),
                    .first_home = (uint32_t)first}};
    evo_step_parallel(run->step, run->count, copy_range, &job);
    run->sorted = sorts && !(probe && probe->shuffle) && !(flags & EVOI_MOVED);
    evoi_run_lend_weights(run);
    return run->packed = !evo_step_failed(run->step);
}

void evoi_run_write(evoi_run *run, void *rows, const uint32_t *ranks, size_t first, size_t count,
                    uint8_t *fates)
{
    copying job = {run,
                   {.phase = EVOI_DO_UNPACK,
                    .to = rows,
                    .young = fates,
                    .state = run->state,
                    .ranks = ranks,
                    .first_home = (uint32_t)first}};
    evo_step_parallel(run->step, count, copy_range, &job);
}

uint8_t *evoi_run_write_back(evoi_run *run, size_t more)
{
    uint8_t *fates = evo_step_scratch(run->step, run->count + more, sizeof *fates);
    evoi_run_write(run, run->rows, run->ranks, 0, run->count, fates);
    return fates;
}

static void tell(evoi_run *run, const evoi_wish *event)
{
    const char *const *kinds = run->rules->kind_names;
    size_t other = event->other_id ? event->other_home : EVO_NO_ROW;
    evo_step_encounter(run->step, event->which, event->home, other, event->amount);
    if (!evo_step_reached(run->step, event->which + 1))
        evo_step_milestone(run->step, event->which + 1, event->home, other,
                           "The first %s was by %s %" PRIu64,
                           run->rules->of[EVOI_AN_ENCOUNTER].items[event->which].name,
                           kinds[evoi_kind_at(run, event->home)], event->id);
}

void evoi_run_unpack(evoi_run *run, uint8_t *fates)
{
    for (size_t i = 0; i < run->encounters.count && !evo_step_failed(run->step); i++)
        tell(run, &run->encounters.items[i]);
    run->encounters.count = 0;
    run->packed = false;
    for (uint8_t fate = 1; fates && fate <= run->rules->of[EVOI_A_CAUSE].count; fate++) {
        const uint8_t *dead = fates, *end = fates + run->state->agents.count;
        while (run->plan.undertakers[fate] && (dead = memchr(dead, fate, (size_t)(end - dead))))
            run->plan.undertakers[fate](run->step, (size_t)(dead++ - fates));
    }
    if (fates)
        evo_step_remove(run->step, EVOI_AGENTS_TABLE, fates);
}
