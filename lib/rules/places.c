// Sorts rows by place, and indexes them for searches.
#include "base/mix.h"
#include "rules/rules.h"
#include "space/piles.h"

#include <string.h>

// Fewer agents than this lie in the cache in any order.
enum { WORTH_SORTING = 32768 };

// About two agents a bin. A search scans whole lines of bins, so narrow ones waste less, and tall
// ones mean fewer lines. A check takes other sizes, so that neighbours come in another order.
static evoi_bins bins_for(const evoi_run *run)
{
    double width = evoi_side(run, 0), height = evoi_side(run, 1);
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

typedef struct card {
    uint32_t bin, place;
} card;

typedef struct binning {
    const evoi_run *run;
    const void *x, *y;
    uint32_t *order, *ranks; // the latter holds each place's bin until it is dealt
    card *cards;
    evoi_piles piles;
} binning;

static void find_bins(const binning *job, evoi_span places)
{
    const evoi_bins bins = job->run->frame.bins;
    const int32_t *column = job->x, *line = job->y;
    const float *x = job->x, *y = job->y;
    const double *fine_x = job->x, *fine_y = job->y;
    if (job->run->rules->declared.on_grid)
        for (size_t i = places.begin; i < places.end; i++)
            job->ranks[i] = evoi_bin_of(bins, (float)column[i], (float)line[i]);
    else if (job->run->rules->declared.on_continuum)
        for (size_t i = places.begin; i < places.end; i++)
            job->ranks[i] = evoi_bin_of(bins, (float)fine_x[i], (float)fine_y[i]);
    else
        for (size_t i = places.begin; i < places.end; i++)
            job->ranks[i] = evoi_bin_of(bins, x[i], y[i]);
}

static inline uint32_t bin_of_place(const void *job, size_t place)
{
    return ((const binning *)job)->ranks[place];
}

static inline void write_card(const void *job, size_t place, size_t to)
{
    ((const binning *)job)->cards[to] = (card){bin_of_place(job, place), (uint32_t)place};
}

static void deal_places(void *context, size_t hand, size_t end)
{
    for (const binning job = *(const binning *)context; hand < end; hand++) {
        find_bins(&job, evoi_piles_cards(&job.piles, hand));
        evoi_piles_deal(&job.piles, hand, bin_of_place, write_card, &job);
    }
}

static inline uint32_t bin_of_card(const void *job, size_t nth)
{
    return ((const binning *)job)->cards[nth].bin;
}

static inline void list_card(const void *context, size_t nth, size_t rank)
{
    const binning *job = context;
    job->ranks[job->order[rank] = job->cards[nth].place] = (uint32_t)rank;
}

static void sort_places(void *context, size_t pile, size_t end)
{
    for (const binning job = *(const binning *)context; pile < end; pile++)
        evoi_piles_sort(&job.piles, pile, bin_of_card, list_card, &job);
}

// Lists some places bin after bin in `order`, and gives where each is in that list. `kept.starts`
// then holds where each bin begins.
static uint32_t *sort_by_bin(evoi_run *run, const void *x, const void *y, uint32_t *order)
{
    enum { WORDS_PER_PLACE = 12 }; // what one costs in each round
    evo_step *step = run->step;
    evoi_bins bins = run->frame.bins = bins_for(run);
    size_t bin_count = (size_t)bins.across * bins.down, words = WORDS_PER_PLACE * run->count;
    uint32_t *starts = evoi_run_take(run, &run->kept.starts, bin_count + 1, sizeof *starts);
    binning job = {run, x, y, order, .ranks = evoi_step_take(step, run->count, sizeof *job.ranks)};
    evoi_scratch mark = step->scratch;
    job.cards = evoi_step_take(step, run->count, sizeof *job.cards);
    if (!job.cards
        || !evoi_piles_plan(&job.piles, run->count, bin_count, starts, &step->scratch,
                            &step->error))
        return NULL;
    evoi_threads_share(&step->threads, job.piles.hand_count, words, deal_places, &job);
    evoi_threads_share(&step->threads, job.piles.pile_count, words, sort_places, &job);
    evoi_scratch_rewind(&step->scratch, &mark);
    return job.ranks;
}

static void shuffle(evoi_run *run, uint64_t seed)
{
    run->ranks = evoi_step_take(run->step, run->count, sizeof *run->ranks);
    evo_random random = {evoi_key_branch(seed, run->frame.time), 0};
    for (uint32_t i = 0; run->ranks && i < run->count; i++) {
        size_t other = (size_t)evo_random_below(&random, i + 1);
        run->homes[i] = other < i ? run->homes[other] : i;
        run->homes[other] = i;
    }
    for (uint32_t row = 0; run->ranks && row < run->count; row++)
        run->ranks[run->homes[row]] = row;
}

// Whether a phase that will use these rows looks at what is around its agents, or has yet to be
// run.
static bool place_matters(const evoi_run *run, uint32_t phase)
{
    for (; phase < run->plan.count; phase++) {
        evoi_phase_type type = run->plan.phases[phase].type;
        if (type >= EVOI_BIRTHS && type <= EVOI_HOST)
            break;
        if (type < EVOI_CELLS
            && (run->tail->lacks[phase] & (EVOI_LACKS_INDEX | EVOI_READS_LAYERS)
                || !run->tail->uses[phase].read))
            return true;
    }
    return false;
}

void evoi_run_sort(evoi_run *run, uint32_t phase)
{
    const evoi_items body = run->rules->of[EVOI_A_BODY];
    uint64_t seed = run->step->probe ? run->step->probe->shuffle : 0;
    run->sorted = !seed && body.count && run->count > WORTH_SORTING && place_matters(run, phase);
    run->homes =
        seed || run->sorted ? evoi_step_take(run->step, run->count, sizeof *run->homes) : NULL;
    if (seed)
        shuffle(run, seed);
    else if (run->sorted)
        run->ranks = sort_by_bin(run, evoi_rules_column(run, &body.items[0])->data,
                                 evoi_rules_column(run, &body.items[1])->data, run->homes);
}

static void enter_range(evo_step *step, size_t begin, size_t end, void *context)
{
    (void)step;
    const evoi_run *run = context;
    uint32_t *rows = run->kept.entries;
    for (size_t i = begin; run->sorted && i < end; i++)
        rows[i] = (uint32_t)i;
    for (size_t axis = 0; axis < 2; axis++) {
        const void *places = run->columns[EVOI_COLUMN(EVOI_FROM, EVOI_OWN + axis)];
        float *entries = axis ? run->kept.entry_y : run->kept.entry_x;
        if (run->rules->declared.on_grid)
            for (size_t i = begin; i < end; i++)
                entries[i] = (float)((const int32_t *)places)[rows[i]];
        else if (run->rules->declared.on_continuum)
            for (size_t i = begin; i < end; i++)
                entries[i] = (float)((const double *)places)[rows[i]];
        else
            for (size_t i = begin; i < end; i++)
                entries[i] = ((const float *)places)[rows[i]];
    }
    const uint8_t *fates = evoi_fates(run, EVOI_FROM);
    for (size_t i = begin; run->frame.bereaved && i < end; i++)
        if (fates[rows[i]])
            run->kept.entry_x[i] = NAN;
}

void evoi_run_index(evoi_run *run)
{
    size_t room = run->count + EVOI_WIDE;
    run->frame.entry_radius = NULL;
    run->frame.entries = evoi_run_take(run, &run->kept.entries, room, sizeof(uint32_t));
    run->frame.entry_x = evoi_run_take(run, &run->kept.entry_x, room, sizeof(float));
    run->frame.entry_y = evoi_run_take(run, &run->kept.entry_y, room, sizeof(float));
    if (!run->sorted)
        sort_by_bin(run, run->columns[EVOI_COLUMN(EVOI_FROM, EVOI_OWN)],
                    run->columns[EVOI_COLUMN(EVOI_FROM, EVOI_OWN + 1)], run->kept.entries);
    for (size_t i = run->count; i < room && !evo_step_failed(run->step); i++)
        run->kept.entry_x[i] = run->kept.entry_y[i] = (float)(run->kept.entries[i] = 0);
    evo_step_parallel(run->step, run->count, enter_range, run);
    if (evoi_run_thin(run)) {
        run->sorted = false;
        evo_step_parallel(run->step, run->count, enter_range, run);
    }
    run->frame.starts = run->kept.starts;
}

static void enter_radii(evo_step *step, size_t begin, size_t end, void *context)
{
    (void)step;
    evoi_run *run = context;
    size_t last = EVOI_OWN + run->rules->of[EVOI_A_BODY].count - 1;
    const void *radii = run->columns[EVOI_COLUMN(EVOI_FROM, last)];
    const uint32_t *rows = run->kept.entries;
    float *entries = run->kept.entry_radius, largest = 0, known;
    for (size_t i = begin; i < end; i++) {
        entries[i] = run->rules->declared.on_continuum ? (float)((const double *)radii)[rows[i]]
                                                       : ((const float *)radii)[rows[i]];
        largest = entries[i] > largest ? entries[i] : largest;
    }
    __atomic_load(&run->frame.largest_radius, &known, __ATOMIC_RELAXED);
    while (known < largest
           && !__atomic_compare_exchange(&run->frame.largest_radius, &known, &largest, true,
                                         __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        continue;
}

void evoi_run_index_radii(evoi_run *run)
{
    float *radii =
        evoi_run_take(run, &run->kept.entry_radius, run->count + EVOI_WIDE, sizeof *radii);
    if (!radii)
        return;
    memset(radii + run->count, 0, EVOI_WIDE * sizeof *radii);
    run->frame.largest_radius = 0;
    evo_step_parallel(run->step, run->count, enter_radii, run);
    run->frame.entry_radius = radii;
}

// The cells from `*first` up to the result hold some rows along one axis, with a margin.
static size_t extent(const evoi_run *run, size_t axis, size_t begin, size_t end, size_t side,
                     size_t *first)
{
    enum { MARGIN = 4 };
    const void *places = run->columns[EVOI_COLUMN(EVOI_FROM, EVOI_OWN + axis)];
    int least = run->homes ? INT32_MAX : 0, most = run->homes ? 0 : (int)side;
    for (size_t row = begin; run->homes && row < end; row++) {
        int place = run->rules->declared.on_grid ? ((const int32_t *)places)[row]
                                                 : (int)((const float *)places)[row];
        least = place < least ? place : least;
        most = place > most ? place : most;
    }
    *first = least > MARGIN ? (size_t)least - MARGIN : 0;
    return (size_t)most + MARGIN < side ? (size_t)most + MARGIN + 1 : side;
}

// Sorted rows lie along a strip, and others all over the map. Its cells reach the cache far sooner
// in order than as rules want them. They are read, since a processor drops prefetches in such
// numbers.
void evoi_run_fetch_ground(const evoi_run *run, size_t begin, size_t end)
{
    enum { CACHE_LINE = 64, CELLS_PER_ROW = 64 };
    evo_grid cells = run->state->cells;
    if (run->rules->declared.on_continuum)
        return; // its places are not counted in cells
    size_t left, right = extent(run, 0, begin, end, cells.width, &left);
    size_t top, bottom = extent(run, 1, begin, end, cells.height, &top);
    if ((right - left) * (bottom - top) > CELLS_PER_ROW * (end - begin))
        return; // most of it would never be read
    evoi_items layers = run->rules->of[EVOI_A_LAYER];
    for (size_t i = 0; i < layers.count; i++) {
        size_t size = evoi_type_size((evo_type)layers.items[i].type);
        for (size_t y = top; y < bottom; y++)
            for (size_t at = (y * cells.width + left) * size; at < (y * cells.width + right) * size;
                 at += CACHE_LINE)
                (void)((const volatile char *)run->frame.layers[i])[at];
    }
}
