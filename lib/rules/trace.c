// While a world is being checked, notes a digest of each thing that a phase may have changed.
// Digests are sums over agents, so that they do not depend on the order of the rows.
#include "base/mix.h"
#include "rules/rules.h"

static void note(const evoi_run *run, uint32_t phase, const char *field, uint64_t digest)
{
    evoi_mark mark = {run->plan.phases[phase].name, field, digest};
    evo_buffer_append(&run->step->probe->trace, &mark, sizeof mark);
}

// Of `size` bytes for each row, which lie `stride` apart.
static uint64_t digest_rows(const evoi_run *run, const void *first, size_t stride, size_t size)
{
    uint64_t sum = 0;
    for (size_t row = 0; row < run->count; row++)
        sum += evoi_hash_bytes(evoi_id_of(run, row), (const char *)first + row * stride, size);
    return sum;
}

// A column that no phase has needed is still in the table's order.
static void trace_rows(const evoi_run *run, uint32_t phase, const char *name, size_t column)
{
    evoi_run as_it_lies = *run;
    if (column != EVOI_FATE && !(run->gathered & EVOI_BIT_OF(column)))
        as_it_lies.homes = NULL;
    const void *values = run->columns[EVOI_COLUMN(EVOI_FROM, column)];
    size_t width = evoi_run_width(run, column);
    note(run, phase, name, values ? digest_rows(&as_it_lies, values, width, width) : 0);
}

static void trace_column(const evoi_run *run, uint32_t phase, const evoi_item *item)
{
    const evoi_column *column = evoi_rules_column(run, item);
    size_t rows = item->role == EVOI_A_LAYER ? run->state->cells.width * run->state->cells.height
                                             : run->state->agents.count;
    note(run, phase, item->name,
         rows ? evoi_hash_bytes(0, column->data, rows * column->row_size) : 0);
}

void evoi_run_trace(const evoi_run *run, uint32_t phase)
{
    if (!run->step->probe || evo_step_failed(run->step))
        return;
    const evoi_declarations *declared = &run->rules->declared;
    evoi_phase_type type = run->plan.phases[phase].type;
    size_t column = EVOI_OWN, sense = 0;
    for (const evoi_item *item = declared->items; item < declared->items + declared->item_count;
         item++) {
        bool in_rows = item->role >= EVOI_A_BODY && item->role <= EVOI_A_MEMORY;
        if ((in_rows || item->role == EVOI_A_LAYER)
            && evoi_rules_column(run, item)->def.flags & EVO_SCRATCH) {
            column += in_rows; // it may still hold anything
        } else if (in_rows && run->packed) {
            trace_rows(run, phase, item->name, column++);
        } else if (in_rows || item->role == EVOI_A_LAYER) {
            trace_column(run, phase, item);
        } else if (item->role == EVOI_A_SENSE && (type == EVOI_SENSE || type == EVOI_LOOK)) {
            note(run, phase, item->name,
                 digest_rows(run, run->frame.senses + sense,
                             run->frame.sense_stride * sizeof(float),
                             item->length * sizeof(float)));
            sense += item->length;
        }
    }
    if (!run->packed)
        return;
    trace_rows(run, phase, "kind", EVOI_KIND);
    trace_rows(run, phase, "death", EVOI_FATE);
}
