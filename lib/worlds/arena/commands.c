// What a user can do in the arena: play the shooter, and set fleas on it.
//
// Places are those of the picture, whose y grows downward, so that a pointer can give them.
#include "arena.h"

typedef struct arguments {
    double x, y, heading, genes[GENES];
    double walk, turn;
    bool fire;
} arguments;

#define AT(field) offsetof(arguments, field)
#define FAR .min = -10 * MAX_SIDE, .max = 10 * MAX_SIDE, .required = true

static const evo_param keys[] = {
    {"walk", EVO_REAL, AT(walk), 0, -1, 1, .help = "Share of the top speed; backward below 0"},
    {"turn", EVO_REAL, AT(turn), 0, -1, 1, .help = "Share of the fastest turn; right below 0"},
    {"fire", EVO_FLAG, AT(fire), .help = "Whether the trigger is held"},
};

static const evo_param flea[] = {
    {"x", EVO_REAL, AT(x), FAR, .help = "Right of the centre"},
    {"y", EVO_REAL, AT(y), FAR, .help = "Below the centre, as in the picture"},
    {"heading", EVO_REAL, AT(heading), 0, -EVO_PI, EVO_PI, .help = "Radians anticlockwise from up"},
    {"bearing_gain", EVO_REAL, AT(genes[BEARING_GAIN]), 10, -MAX_GENE, MAX_GENE,
     .help = "Its first gene"},
    {"distance_gain", EVO_REAL, AT(genes[DISTANCE_GAIN]), 0, -MAX_GENE, MAX_GENE,
     .help = "Its second gene"},
    {"turn_bias", EVO_REAL, AT(genes[TURN_BIAS]), 0, -MAX_GENE, MAX_GENE, .help = "Its third gene"},
};

static void steer(evo_step *step, const void *fields)
{
    world *w = evo_step_state(step);
    const arguments *given = fields;
    w->controls.in_use = true;
    w->controls.walk = given->walk;
    w->controls.turn = given->turn;
    w->controls.fire = given->fire;
}

static void aim(evo_step *step, const void *fields)
{
    world *w = evo_step_state(step);
    const arguments *given = fields;
    w->controls.aim_x = given->x;
    w->controls.aim_y = 0 - given->y;
}

static void release(evo_step *step, const void *fields)
{
    (void)fields;
    world *w = evo_step_state(step);
    w->controls.in_use = false;
}

static void add_flea(evo_step *step, const void *fields)
{
    const world *w = evo_step_state(step);
    const arguments *given = fields;
    if (!evoi_arena_has_room(step, count_fleas(w) + 1))
        return;
    size_t row = evoi_arena_add_flea(step, (point){given->x, 0 - given->y}, given->genes);
    if (row != EVO_NO_ROW)
        w->heading[row] = given->heading;
}

const evo_command evoi_arena_commands[] = {
    {"steer", steer, EVO_ARRAY(keys), sizeof(arguments),
     "Takes the shooter over from its brain, and holds these controls until told otherwise"},
    {"aim",
     aim,
     {flea, 2, sizeof *flea},
     sizeof(arguments),
     "Sets the place at which the gun points while a player steers"},
    {"release", release, .help = "Hands the shooter back to its brain"},
    {"spawn", add_flea, EVO_ARRAY(flea), sizeof(arguments),
     "Adds one flea, a good chaser unless its genes are given"},
};
