#include <evosim/rules/frame.h>

#include "loops.h"

#include <time.h>

static double clock_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

evo_status evopy_advance(evo_world *world, evopy_run *run, double seconds, evo_error *error)
{
    size_t width = evo_model_statistic_count(evo_world_model(world));
    double deadline = clock_seconds() + seconds;
    run->count = 0;
    while (run->steps > 0 && !__atomic_load_n(&run->stop, __ATOMIC_RELAXED)) {
        evo_status status = evo_world_step(world, 1, error);
        if (status)
            return status;
        run->steps--;
        if (run->every && evo_world_time(world) % run->every == 0) {
            status = evo_world_statistics(world, run->rows + run->count * width, width, error);
            if (status || ++run->count == run->capacity)
                return status;
        }
        if (clock_seconds() > deadline)
            break;
    }
    return EVO_OK;
}

void evopy_add_children(evo_step *step, const size_t *parents, const size_t *mates, size_t count)
{
    for (size_t i = 0; i < count; i++)
        evo_step_add_child(step, parents[i], mates ? mates[i] : EVO_NO_ROW);
}

void evopy_add_shapes(evo_step *step, evo_shape_type type, const evo_shape *shapes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        evo_step_shape(step, type, &shapes[i]);
}

void evopy_evaluate(evo_brain *const *brains, size_t count, const float *inputs, bool shared,
                    float *outputs, size_t rows)
{
    for (size_t i = 0; i < count; i++) {
        evo_brain_evaluate_batch(brains[i], inputs, outputs, rows);
        inputs += shared ? 0 : rows * evo_brain_inputs(brains[i]);
        outputs += rows * evo_brain_outputs(brains[i]);
    }
}

double evopy_merit(const evo_step *step, size_t row, const void *scores)
{
    (void)step;
    return ((const double *)scores)[row];
}

void evopy_draw_uniform(evo_random *streams, double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        values[i] = evo_random_uniform(&streams[i], 0, 1);
}

void evopy_draw_normal(evo_random *streams, double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        values[i] = evo_random_normal(&streams[i]);
}

bool evopy_read_item(const evo_model *model, size_t index, evopy_item *item)
{
    static const char *const roles[EVOI_ROLES] = {
        [EVOI_A_PARAM] = "param",   [EVOI_A_FIXED] = "param",
        [EVOI_AN_INPUT] = "input",  [EVOI_A_KIND] = "kind",
        [EVOI_A_BODY] = "body",     [EVOI_A_FIELD] = "field",
        [EVOI_A_GENE] = "gene",     [EVOI_A_MEMORY] = "memory",
        [EVOI_A_BLOCK] = "weights", [EVOI_A_LAYER] = "layer",
        [EVOI_A_SENSE] = "sense",   [EVOI_AN_ACTION] = "action",
        [EVOI_A_CAUSE] = "cause",   [EVOI_AN_ENCOUNTER] = "encounter",
        [EVOI_A_LEDGER] = "ledger",
    };
    const evoi_declarations *declared = evo_model_rules(model);
    if (!declared || index >= declared->item_count)
        return false;
    const evoi_item *line = &declared->items[index];
    *item =
        (evopy_item){roles[line->role], line->name, line->type, line->min, line->max, line->length};
    return true;
}

// CFFI generates it.
void evopy_on_command(evo_step *step, const void *arguments, size_t index);

// These apply a macro to every index, written in octal.
#define EACH_8(f, n) f(n##0) f(n##1) f(n##2) f(n##3) f(n##4) f(n##5) f(n##6) f(n##7)
#define EACH_32(f, n, a, b, c, d) EACH_8(f, n##a) EACH_8(f, n##b) EACH_8(f, n##c) EACH_8(f, n##d)
#define EACH_64(f, n) EACH_32(f, n, 0, 1, 2, 3) EACH_32(f, n, 4, 5, 6, 7)
#define EACH_256(f, a, b, c, d) EACH_64(f, a) EACH_64(f, b) EACH_64(f, c) EACH_64(f, d)
#define EACH_COMMAND(f) EACH_256(f, 00, 01, 02, 03) EACH_256(f, 04, 05, 06, 07)

#define DEFINE(index)                                              \
    static void run_##index(evo_step *step, const void *arguments) \
    {                                                              \
        evopy_on_command(step, arguments, index);                  \
    }
#define LIST(index) run_##index,

EACH_COMMAND(DEFINE)

evopy_command_fn *evopy_command(size_t index)
{
    static evopy_command_fn *const commands[EVOPY_MOST_COMMANDS] = {EACH_COMMAND(LIST)};
    return commands[index];
}
