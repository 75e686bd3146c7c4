// While one agent is watched, writes a line of CSV about it after each phase.
#include "rules/rules.h"

#include <string.h>

static void add_number(evo_buffer *output, double number)
{
    evo_buffer_append(output, ",", 1);
    evo_buffer_number(output, number);
}

static void add_text(evo_buffer *output, const char *text)
{
    evo_buffer_append(output, ",", 1);
    evo_buffer_quote(output, text, EVO_SYNTAX_CSV);
}

// With EVO_NO_ROW, their names.
static void add_columns(const evoi_run *run, size_t home)
{
    evo_buffer *output = run->step->watch.output;
    const evoi_table *agents = &run->step->tables[EVOI_AGENTS_TABLE];
    for (size_t i = 0; i < agents->column_count; i++) {
        const evoi_column *column = &agents->columns[i];
        const evo_column *def = &column->def;
        if (!evoi_type_is_number(def->type) || def->flags & (EVO_SCRATCH | EVO_DERIVED)
            || (def->flags & EVOI_ENGINE_COLUMN && strcmp(def->name, "children") != 0)
            || (def->flags & EVO_HERITABLE && def->length > 1))
            continue;
        for (size_t part = 0; part < def->length; part++) {
            double number =
                home == EVO_NO_ROW ? NAN : evoi_column_number(column, home * def->length + part);
            const char *label = evoi_step_label(run->step, def, number);
            if (home == EVO_NO_ROW)
                evo_buffer_print(output, def->length > 1 ? ",%s_%zu" : ",%s", def->name, part);
            else if (label)
                add_text(output, label);
            else
                add_number(output, number);
        }
    }
}

// Names if there is a `prefix`, and otherwise the `signals`, or blanks.
static void add_signals(evo_buffer *output, const char *const *names, const char *prefix,
                        const float *signals)
{
    for (size_t i = 0; names && names[i]; i++) {
        if (prefix)
            evo_buffer_print(output, ",%s%s", prefix, names[i]);
        else
            add_number(output, signals ? signals[i] : NAN);
    }
}

void evoi_run_watch(evoi_run *run, const evoi_phase *phase)
{
    evo_step *step = run->step;
    evo_buffer *output = step->watch.output;
    if (!output || evo_step_failed(step))
        return;
    const evo_model_def *def = &step->model->def;
    if (!phase) {
        evo_buffer_print(output, "phase,death");
        add_columns(run, EVO_NO_ROW);
        add_signals(output, def->senses, "sense_", NULL);
        add_signals(output, def->actions, "action_", NULL);
        evo_buffer_print(output, "\n");
    }
    const uint8_t *fates = run->packed ? evoi_run_write_back(run, 0) : NULL;
    size_t home = evo_step_find(step, EVOI_AGENTS_TABLE, step->watch.id);
    if (home == EVO_NO_ROW)
        return;
    bool sensed = phase && (phase->type == EVOI_SENSE || phase->type == EVOI_LOOK);
    size_t row = sensed ? evoi_row_of(run, home) : 0;
    const evoi_frame *frame = &run->frame;
    evo_buffer_quote(output, phase ? phase->name : "(before)", EVO_SYNTAX_CSV);
    evo_buffer_print(output, ",%s", fates && fates[home] ? def->causes[fates[home] - 1] : "");
    add_columns(run, home);
    add_signals(output, def->senses, NULL,
                sensed ? frame->senses + row * frame->sense_stride : NULL);
    add_signals(output, def->actions, NULL,
                sensed && frame->actions ? frame->actions + row * frame->action_stride : NULL);
    evo_buffer_print(output, "\n");
}
