// What a user can ask about the world.
#include "lifelets.h"

#include <inttypes.h>

typedef struct arguments {
    int64_t id;
    bool header;
} arguments;

#define AT(field) offsetof(arguments, field)

static const evo_param lifelet_arguments[] = {
    {"id", EVO_INTEGER, AT(id), 1, 1, 0x1p53, .required = true, .help = "Which lifelet"},
};

static const evo_param table_arguments[] = {
    {"header", EVO_FLAG, AT(header), true, .help = "False suits appending to earlier steps"},
};

static void list_races(evo_step *step, const void *fields)
{
    const world *w = evo_step_state(step);
    evoi_lifelets_measure(step);
    (void)fields;
    evo_step_report_columns(step, EVO_I64, "step");
    evo_step_report_columns(step, EVO_STRING, "race");
    evo_step_report_columns(step, EVO_I64, "population");
    evo_step_report_columns(step, EVO_F64, "energy_mean generation_mean food_eaten remains_eaten");
    evo_step_report_columns(step, EVO_I64,
                            "calls gifts blows fouls children newcomers deaths_starved "
                            "deaths_killed deaths_old_age deaths_decay");
    const double *const amounts[] = {w->races.energy_mean, w->races.generation_mean,
                                     w->races.food_eaten, w->races.remains_eaten};
    const uint64_t *const counts[] = {w->races.calls, w->races.gifts,    w->races.blows,
                                      w->races.fouls, w->races.children, w->races.newcomers};
    for (size_t race = 0; race < w->races.rows.count; race++) {
        evo_step_report_number(step, (double)evo_step_time(step));
        evo_step_report_text(step, w->races.name[race]);
        evo_step_report_number(step, (double)w->races.members[race]);
        for (size_t i = 0; i < sizeof amounts / sizeof *amounts; i++)
            evo_step_report_number(step, round(100 * amounts[i][race]) / 100);
        for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
            evo_step_report_number(step, (double)counts[i][race]);
        for (size_t fate = LIVES + 1; fate < FATES; fate++)
            evo_step_report_number(step, (double)w->races.deaths[fate][race]);
    }
}

static void describe_lifelet(evo_step *step, const void *fields)
{
    const world *w = evo_step_state(step);
    uint64_t id = (uint64_t)((const arguments *)fields)->id;
    size_t row = evo_step_find(step, LIFELETS, id);
    if (row == EVO_NO_ROW) {
        evo_step_fail(step, EVO_INVALID, "no living lifelet has id %" PRIu64, id);
        return;
    }
    evo_buffer *output = evo_step_output(step);
    evo_buffer_print(output, "lifelet %" PRIu64 "\nrace ", id);
    evo_buffer_quote(output, w->races.name[w->race[row]], EVO_SYNTAX_TERMINAL);
    evo_buffer_print(output,
                     "\nage %" PRIu64 "\nplace %.1f %.1f\nhealth %.1f\nenergy %.1f\nsight %.1f\n"
                     "asked to move %.2f %.2f%s\n",
                     w->age[row], w->x[row], w->y[row], w->health[row], w->energy[row],
                     w->sight[row], w->wanted_vx[row], w->wanted_vy[row],
                     w->blocked[row] ? ", which the edge refused" : "");
    if (w->symbol[row])
        evo_buffer_print(output, "called %c in step %" PRIu64 "\n", w->symbol[row],
                         w->called_at[row]);
    if (w->gave_at[row])
        evo_buffer_print(output, "gave to %" PRIu64 " in step %" PRIu64 "\n", w->gift_target[row],
                         w->gave_at[row]);
    if (w->struck_at[row])
        evo_buffer_print(output, "struck %" PRIu64 " in step %" PRIu64 "\n", w->attack_target[row],
                         w->struck_at[row]);
}

const evo_command evoi_lifelets_reports[] = {
    {"races", list_races, EVO_ARRAY(table_arguments), sizeof(arguments),
     "CSV of each race's figures since the start"},
    {"agent", describe_lifelet, EVO_ARRAY(lifelet_arguments), sizeof(arguments),
     "A lifelet's state, and what it last did"},
};
