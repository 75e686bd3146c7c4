// What a user can put into the world, and ask about it.
#include "lifelets.h"

#include <inttypes.h>

typedef struct arguments {
    double x, y, radius, energy, health;
    int64_t pieces, id;
    const char *race;
    bool header;
} arguments;

#define AT(field) offsetof(arguments, field)
#define COORDINATE(name, words)                                                         \
#name, EVO_REAL, AT(name), .min = -MAX_RADIUS, .max = MAX_RADIUS, .required = true, \
                               .help = words

static const evo_param feed_arguments[] = {
    {COORDINATE(x, "Distance to the right of the centre")},
    {COORDINATE(y, "Distance below the centre")},
    {"pieces", EVO_INTEGER, AT(pieces), 1, 1, 1e6, .help = "How many"},
    {"radius", EVO_REAL, AT(radius), .max = MAX_RADIUS, .help = "How widely they are spread"},
};

static const evo_param place_arguments[] = {
    {COORDINATE(x, "Distance to the right of the centre")},
    {COORDINATE(y, "Distance below the centre")},
    {"race", EVO_TEXT, AT(race), .help = "By default evolver, or else the first race"},
    {"energy", EVO_REAL, AT(energy), NAN, 0, 1e9, .help = "By default initial_energy"},
    {"health", EVO_REAL, AT(health), NAN, 0, 1e6, .help = "By default initial_health"},
};

static const evo_param lifelet_arguments[] = {
    {"id", EVO_INTEGER, AT(id), 1, 1, 0x1p53, .required = true, .help = "Which lifelet"},
};

static const evo_param table_arguments[] = {
    {"header", EVO_FLAG, AT(header), true, .help = "False suits appending to earlier steps"},
};

static void feed(evo_step *step, const void *fields)
{
    const arguments *given = fields;
    evoi_lifelets_drop_patch(step, (point){given->x, given->y}, given->radius,
                             (size_t)given->pieces);
}

static void place(evo_step *step, const void *fields)
{
    world *w = evo_step_state(step);
    const arguments *given = fields;
    size_t race = evoi_lifelets_find_race(step, given->race);
    if (race == EVO_NO_ROW)
        return;
    evoi_lifelets_open_books(w);
    size_t row = evo_step_add(step, LIFELETS, 1);
    if (row == EVO_NO_ROW)
        return;
    evoi_lifelets_found(step, row, race, evoi_lifelets_confine(w, (point){given->x, given->y}),
                        NULL);
    if (!isnan(given->energy)) {
        w->ledger.income_founders += given->energy - w->energy[row];
        w->energy[row] = given->energy;
    }
    if (!isnan(given->health)) {
        w->health[row] = given->health;
        w->sight[row] = sight_of(w, row);
    }
    evoi_lifelets_close_books(w);
}

static void list_races(evo_step *step, const void *fields)
{
    const world *w = evo_step_state(step);
    evoi_lifelets_measure(step);
    evo_buffer *output = evo_step_output(step);
    if (((const arguments *)fields)->header)
        evo_buffer_print(
            output, "step,race,population,energy_mean,generation_mean,food_eaten,remains_eaten,"
                    "calls,gifts,blows,fouls,children,newcomers,deaths_starved,"
                    "deaths_killed,deaths_old_age,deaths_decay\n");
    const double *const amounts[] = {w->races.energy_mean, w->races.generation_mean,
                                     w->races.food_eaten, w->races.remains_eaten};
    const uint64_t *const counts[] = {w->races.calls, w->races.gifts,    w->races.blows,
                                      w->races.fouls, w->races.children, w->races.newcomers};
    for (size_t race = 0; race < w->races.rows.count; race++) {
        evo_buffer_print(output, "%" PRIu64 ",", evo_step_time(step));
        evo_buffer_quote(output, w->races.name[race], EVO_SYNTAX_CSV);
        evo_buffer_print(output, ",%" PRIu64, w->races.members[race]);
        for (size_t i = 0; i < sizeof amounts / sizeof *amounts; i++) {
            evo_buffer_print(output, ",");
            evo_buffer_number(output, round(100 * amounts[i][race]) / 100);
        }
        for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
            evo_buffer_print(output, ",%" PRIu64, counts[i][race]);
        for (size_t fate = LIVES + 1; fate < FATES; fate++)
            evo_buffer_print(output, ",%" PRIu64, w->races.deaths[fate][race]);
        evo_buffer_print(output, "\n");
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

const evo_command evoi_lifelets_commands[] = {
    {"feed", feed, EVO_ARRAY(feed_arguments), sizeof(arguments), "Drops a patch of food"},
    {"spawn", place, EVO_ARRAY(place_arguments), sizeof(arguments), "Adds one founder at a place"},
};

const evo_command evoi_lifelets_reports[] = {
    {"races", list_races, EVO_ARRAY(table_arguments), sizeof(arguments),
     "CSV of each race's figures since the start"},
    {"agent", describe_lifelet, EVO_ARRAY(lifelet_arguments), sizeof(arguments),
     "A lifelet's state, and what it last did"},
};
