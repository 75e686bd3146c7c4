// What a user can put into the world.
#include "lifelets.h"

typedef struct arguments {
    double x, y, radius, energy, health;
    int64_t pieces;
    const char *race;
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
    size_t row = evo_step_add(step, LIFELETS, 1);
    if (row == EVO_NO_ROW)
        return;
    evoi_lifelets_open_books(w);
    evoi_lifelets_found(step, row, race, evoi_lifelets_confine(w, (point){given->x, given->y}));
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

const evo_command evoi_lifelets_commands[] = {
    {"feed", feed, EVO_ARRAY(feed_arguments), sizeof(arguments), "Drops a patch of food"},
    {"spawn", place, EVO_ARRAY(place_arguments), sizeof(arguments), "Adds one founder at a place"},
};
