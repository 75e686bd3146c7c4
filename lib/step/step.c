// The calls of step.h that concern the callback itself: its state, streams, failure and memory.
#include "step/step.h"

#include "base/mix.h"
#include "base/sort.h"
#include "base/text.h"
#include "space/neighbours.h"

#include <string.h>

// Whole cache lines of a column of bytes, so that threads do not fight over them.
enum { ITEMS_PER_RANGE = 64, BYTES_PER_RANGE = 1 << 16 };

void *evo_step_state(const evo_step *step)
{
    return step->state;
}

void *evo_step_user(const evo_step *step)
{
    return step->model->def.user;
}

uint64_t evo_step_time(const evo_step *step)
{
    return step->counters.time;
}

uint64_t evoi_step_now(const evo_step *step)
{
    return evo_step_time(step) + (step->call == EVOI_STEP);
}

evo_random evo_step_random(const evo_step *step, uint32_t purpose, uint64_t id)
{
    return (evo_random){.key = evoi_key_branch(evoi_key_branch(step->key, purpose), id)};
}

void evo_step_fail(evo_step *step, evo_status status, const char *format, ...)
{
    if (step->parallel ? atomic_exchange(&step->phase_failed, true) : step->error.status != EVO_OK)
        return;
    va_list args;
    va_start(args, format);
    evoi_error_setv(step->parallel ? &step->phase_error : &step->error,
                    status ? status : EVO_CALLBACK, format, args);
    va_end(args);
}

bool evo_step_failed(const evo_step *step)
{
    return step->parallel ? atomic_load(&step->phase_failed) : step->error.status != EVO_OK;
}

evo_error *evo_step_error(evo_step *step)
{
    return evoi_step_serial(step, __func__) ? &step->error : NULL;
}

bool evoi_step_serial(evo_step *step, const char *function)
{
    if (step->parallel)
        evo_step_fail(step, EVO_CALLBACK, "%s called %s in a parallel phase", step->model->def.name,
                      function);
    return !evo_step_failed(step);
}

bool evoi_step_may_change(evo_step *step, const char *function)
{
    if (step->call < EVOI_START)
        evo_step_fail(step, EVO_CALLBACK, "%s called %s where it may not change the world",
                      step->model->def.name, function);
    return evoi_step_serial(step, function);
}

void *evoi_step_take(evo_step *step, size_t count, size_t size)
{
    return step->error.status ? NULL : evoi_scratch_take(&step->scratch, count, size, &step->error);
}

static void clear_bytes(void *block, size_t begin, size_t end)
{
    memset((char *)block + begin, 0, end - begin);
}

void *evo_step_scratch(evo_step *step, size_t count, size_t size)
{
    void *block = evoi_step_serial(step, __func__) ? evoi_step_take(step, count, size) : NULL;
    if (block)
        evoi_threads_run(&step->threads, count * size, BYTES_PER_RANGE, clear_bytes, block);
    return block;
}

evo_buffer *evo_step_output(evo_step *step)
{
    return step->output;
}

const void *evo_step_controller(evo_step *step, const char *name, size_t *size)
{
    const evoi_extension *found =
        evoi_registry_find_extension(step->registry, step->model->def.name, name);
    if (!found || !evoi_step_serial(step, __func__))
        return NULL;
    size_t index = 0;
    while (index < step->controller_count && step->controllers[index] != found)
        index++;
    if (index == EVOI_MAX_CONTROLLERS) {
        evo_step_fail(step, EVO_INVALID, "controller \"%s\" is one more than the limit of %d", name,
                      EVOI_MAX_CONTROLLERS);
        return NULL;
    }
    step->controllers[index] = found;
    step->controller_count += index == step->controller_count;
    *size = found->size;
    return found->definition;
}

typedef struct phase_call {
    evo_step *step;
    evo_phase_fn *phase;
    void *context;
} phase_call;

static void run_range(void *context, size_t begin, size_t end)
{
    const phase_call *call = context;
    call->phase(call->step, begin, end, call->context);
}

void evo_step_parallel(evo_step *step, size_t count, evo_phase_fn *phase, void *context)
{
    if (!evoi_step_serial(step, __func__) || count == 0)
        return;
    step->parallel = true;
    evoi_threads_run(&step->threads, count, ITEMS_PER_RANGE, run_range,
                     &(phase_call){step, phase, context});
    step->parallel = false;
    if (atomic_load(&step->phase_failed)) {
        step->error = step->phase_error;
        atomic_store(&step->phase_failed, false);
    }
}

typedef struct gathering {
    char *to;
    const char *from;
    const uint32_t *order;
    size_t width;
} gathering;

static void gather_range(evo_step *step, size_t begin, size_t end, void *context)
{
    (void)step;
    const gathering *job = context;
    char *to = job->to + begin * job->width;
    if (job->order)
        evoi_gather_rows(to, job->from, job->order + begin, end - begin, job->width);
    else
        memcpy(to, job->from + begin * job->width, (end - begin) * job->width);
}

void evoi_step_gather(evo_step *step, void *to, const void *from, const uint32_t *order,
                      size_t count, size_t width)
{
    gathering job = {to, from, order, width};
    if (step->parallel)
        gather_range(step, 0, count, &job);
    else
        evo_step_parallel(step, count, gather_range, &job);
}

const size_t *evo_step_rank(evo_step *step, const double *scores, size_t count)
{
    return evoi_step_serial(step, __func__)
               ? evoi_rank(&step->threads, scores, count, &step->scratch, &step->error)
               : NULL;
}

// The calls of step.h that search space.

// Throws darts, which costs nothing in proportion to the grid while most of them hit.
static size_t draw_by_trial(uint8_t *cells, size_t count, uint8_t value, size_t wanted,
                            evo_random *random, size_t *drawn)
{
    size_t found = 0;
    for (size_t tries = 0; found < wanted && tries < count; tries++) {
        size_t cell = (size_t)evo_random_below(random, count);
        if (cells[cell] == value) {
            cells[cell] = (uint8_t)~value;
            drawn[found++] = cell;
        }
    }
    for (size_t i = 0; i < found; i++)
        cells[drawn[i]] = value;
    return found;
}

// Keeps a uniform sample, in uniform order, of the cells seen so far.
static size_t draw_by_scan(const uint8_t *cells, size_t count, uint8_t value, size_t wanted,
                           evo_random *random, size_t *drawn)
{
    size_t seen = 0;
    for (size_t cell = 0; cell < count; cell++) {
        if (cells[cell] != value)
            continue;
        size_t place = (size_t)evo_random_below(random, seen + 1);
        if (place < seen && seen < wanted)
            drawn[seen] = drawn[place];
        if (place < wanted)
            drawn[place] = cell;
        seen++;
    }
    return seen < wanted ? seen : wanted;
}

const size_t *evo_step_sample_cells(evo_step *step, size_t table, const uint8_t *column,
                                    uint8_t value, size_t available, size_t wanted,
                                    evo_random *random, size_t *drawn)
{
    *drawn = 0;
    wanted = wanted < available ? wanted : available;
    const evoi_table *grid = evoi_step_table(step, table, true, __func__);
    size_t *cells = grid ? evoi_step_take(step, wanted, sizeof *cells) : NULL;
    if (cells && wanted <= available / 4)
        *drawn = draw_by_trial((uint8_t *)column, grid->count, value, wanted, random, cells);
    if (cells && *drawn < wanted)
        *drawn = draw_by_scan(column, grid->count, value, wanted, random, cells);
    return cells;
}

const evo_neighbours *evo_step_neighbours(evo_step *step, const double *x, const double *y,
                                          size_t count, double reach)
{
    if (!evoi_step_serial(step, __func__))
        return NULL;
    return evoi_neighbours_build(x, y, count, reach, &step->threads, &step->scratch, &step->error);
}

const evo_pair *evo_step_contacts(evo_step *step, const double *x, const double *y,
                                  const double *radius, size_t count, size_t *pair_count)
{
    *pair_count = 0;
    if (!evoi_step_serial(step, __func__))
        return NULL;
    return evoi_neighbours_pairs(x, y, radius, count, SIZE_MAX, pair_count, &step->threads,
                                 &step->scratch, &step->error);
}

const evo_pair *evo_step_nearest_contacts(evo_step *step, const double *x, const double *y,
                                          const double *radius, size_t count, size_t most,
                                          size_t *pair_count)
{
    *pair_count = 0;
    if (most < 1 || most > EVO_MAX_CONTACTS)
        evo_step_fail(step, EVO_CALLBACK, "%s asked for %zu contacts a disc; expected 1 to %d",
                      step->model->def.name, most, EVO_MAX_CONTACTS);
    if (!evoi_step_serial(step, __func__))
        return NULL;
    return evoi_neighbours_pairs(x, y, radius, count, most, pair_count, &step->threads,
                                 &step->scratch, &step->error);
}

const double *evo_step_sum_within(evo_step *step, const evo_points *points, const double *weights,
                                  const evo_points *places, double radius)
{
    if (!evoi_step_serial(step, __func__))
        return NULL;
    return evoi_neighbours_sums(points, weights, places, radius, &step->threads, &step->scratch,
                                &step->error);
}
