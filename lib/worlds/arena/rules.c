// Makes a world of the declarations, with the commands by which a user plays in it.
#define EVO_ENTRY evoi_arena
#include "arena.h"

#include <evosim/rules.h>

// No run comes near these ends. They keep a file's numbers clear of overflow.
#define PLACE .min = -1e9, .max = 1e9
#define STEPS .max = 1e9
#define TALLY .max = 1e15
#define MEASURED .flags = (EVO_DERIVED | EVO_STATISTIC)
#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

// clang-format off
#define TYPE_OF(type) _Generic((type)0, uint8_t: EVO_U8, int32_t: EVO_I32, uint32_t: EVO_U32, \
    int64_t: EVO_I64, uint64_t: EVO_U64, double: EVO_F64, evo_genome *: EVO_GENOME, evo_brain *: EVO_BRAIN)
#define COLUMN(t, type, name, text, ...) {#name, TYPE_OF(type), offsetof(world, t.name), .help = text, __VA_ARGS__},
#define POOLED(type, name, least, most, chance, size, text) \
    COLUMN(flea_pool, type, name, text, .min = (least), .max = (most), .flags = EVO_STATISTIC)
#define HELD(type, name, initial, least, most, text) COLUMN(inputs, type, name, text, .min = (least), .max = (most))
#define LIST(...) EVO_ARRAY(((const evo_column[]){__VA_ARGS__}))
#define ROWS(name, help, ...) {#name, EVO_ROWS, offsetof(world, name.rows), LIST(__VA_ARGS__), help}

static const evo_table tables[] = {
    ROWS(shots, "Shots in flight", SHOT_COLUMNS(COLUMN, shots)),
    ROWS(flashes, "Kills and bites of the last quarter second", FLASH_COLUMNS(COLUMN, flashes)),
    ROWS(shooter_pool, "What shooters are bred from, oldest first",
         SHOOTER_POOL_COLUMNS(COLUMN, shooter_pool) DONOR_COLUMNS(COLUMN, shooter_pool.donors)),
    ROWS(flea_pool, "What fleas are bred from, oldest first",
         GENES(POOLED) FLEA_POOL_COLUMNS(COLUMN, flea_pool) DONOR_COLUMNS(COLUMN, flea_pool.donors)),
    ROWS(log, "The last 256 attempts to have ended", LOG_COLUMNS(COLUMN, log)),
    {"attempt", EVO_SINGLE, 0, LIST(ATTEMPT_COLUMNS(COLUMN, now)), "The attempt under way"},
    {"controls", EVO_SINGLE, 0, LIST(INPUTS(HELD)), "What a player holds"},
    {"totals", EVO_SINGLE, 0, LIST(TOTAL_COLUMNS(COLUMN, totals)), "The run as a whole"},
};
// clang-format on

// Places are those of the picture, whose y grows downward, so that a pointer can give them.
typedef struct arguments {
    double x, y, heading, walk, turn;
    genes genes;
    bool fire;
} arguments;

#define GIVEN(name) #name, EVO_REAL, offsetof(arguments, name)
#define GIVEN_GENE(name) #name, EVO_REAL, offsetof(arguments, genes.name)

static const evo_param keys[] = {
    {GIVEN(walk), 0, -1, 1, .help = "Share of the top speed; backward below 0"},
    {GIVEN(turn), 0, -1, 1, .help = "Share of the fastest turn; right below 0"},
    {"fire", EVO_FLAG, offsetof(arguments, fire), .help = "Whether the trigger is held"},
};

static const evo_param body[] = {
    {GIVEN(x), 0, -1e5, 1e5, .required = true, .help = "Right of the centre"},
    {GIVEN(y), 0, -1e5, 1e5, .required = true, .help = "Below the centre, as in the picture"},
    {GIVEN(heading), 0, -EVO_PI, EVO_PI, .help = "Radians anticlockwise from up"},
    {GIVEN_GENE(bearing_gain), 10, -MOST_GENE, MOST_GENE, .help = "Its first gene"},
    {GIVEN_GENE(distance_gain), 0, -MOST_GENE, MOST_GENE, .help = "Its second gene"},
    {GIVEN_GENE(turn_bias), 0, -MOST_GENE, MOST_GENE, .help = "Its third gene"},
};

static void steer(evo_step *step, const void *fields)
{
    evoi_inputs *held = &((world *)evo_step_state(step))->inputs;
    const arguments *given = fields;
    held->in_use = true;
    held->walk = given->walk;
    held->turn = given->turn;
    held->fire = given->fire;
}

static void aim(evo_step *step, const void *fields)
{
    world *w = evo_step_state(step);
    w->inputs.aim_x = ((const arguments *)fields)->x;
    w->inputs.aim_y = 0 - ((const arguments *)fields)->y;
}

static void release(evo_step *step, const void *fields)
{
    ((world *)evo_step_state(step))->inputs.in_use = false;
}

static void put_flea(evo_step *step, const void *fields)
{
    const arguments *given = fields;
    evoi_arena_put_flea(step, (point){given->x, 0 - given->y}, given->heading, given->genes);
}

// clang-format off
static const evo_command commands[] = {
    {"steer", steer, EVO_ARRAY(keys), sizeof(arguments),
     "Takes the shooter over from its brain, and holds these controls until told otherwise"},
    {"aim", aim, {body, 2, sizeof *body}, sizeof(arguments),
     "Sets the place at which the gun points while a player steers"},
    {"release", release, .help = "Hands the shooter back to its brain"},
    {"spawn", put_flea, EVO_ARRAY(body), sizeof(arguments),
     "Adds one flea, a good chaser unless its genes are given"},
};
// clang-format on

static const evo_control controls[] = {
    {"flea", EVO_GESTURE_CLICK, "spawn", NULL},
    {"walk", EVO_GESTURE_HOLD_UP, "steer", "walk=1"},
    {"back", EVO_GESTURE_HOLD_DOWN, "steer", "walk=-1"},
    {"left", EVO_GESTURE_HOLD_LEFT, "steer", "turn=1"},
    {"right", EVO_GESTURE_HOLD_RIGHT, "steer", "turn=-1"},
    {"fire", EVO_GESTURE_HOLD_BUTTON, "steer", "fire=true"},
    {"aim", EVO_GESTURE_AIM, "aim", NULL},
    {"release", EVO_GESTURE_LEAVE, "release", NULL},
};

static void measure(evo_step *step)
{
    world *w = evo_step_state(step);
    w->totals.seconds = seconds_of(w, w->now.steps);
    w->totals.fleas = (int64_t)w->agents.count - has_shooter(w);
    w->totals.shots = (int64_t)w->shots.rows.count;
    w->totals.pool_entries = (int64_t)w->shooter_pool.rows.count;
    w->totals.flea_pool_entries = (int64_t)w->flea_pool.rows.count;
}

static void define(evo_model_def *def)
{
    static const char *const culls[] = {"worst", "oldest", NULL};
    static const char *const milestones[] = {"first_kill", "good_attempt", "survivor", NULL};
    // Without `mutation`, which is last, contests are refused. They need parents that are alive.
    evo_param *params = (evo_param *)def->params.items, *cull = params + --def->params.count;
    while (strcmp(cull->name, "cull") != 0)
        cull--;
    cull->type = EVO_CHOICE;
    cull->choices = culls;

    evo_table *bodies = (evo_table *)def->tables.items;
    evo_column *columns = (evo_column *)bodies->columns.items;
    bodies->name = "bodies";
    bodies->help = "The shooter, then the fleas";
    for (size_t i = 0; i < bodies->columns.count; i++)
        columns[i].flags = 0; // the genes' means are those of the pool
    columns[bodies->columns.count++] = (evo_column){"genome", EVO_GENOME, offsetof(world, genome),
                                                    .help = "A flea's network, if it has one"};
    columns[bodies->columns.count++] = (evo_column){"brain", EVO_BRAIN, offsetof(world, brain),
                                                    EVO_DERIVED, .help = "That network, compiled"};
    memcpy(bodies + 1, tables, sizeof tables);
    def->tables.count = 1 + sizeof tables / sizeof *tables;

    // `input` takes the place of `edit`, which would set genes that a network does not read.
    evo_command *own = (evo_command *)def->commands.items;
    own[0] = own[1];
    memcpy(own + 1, commands, sizeof commands);
    def->commands.count = 1 + sizeof commands / sizeof *commands;
    def->controls = (evo_array)EVO_ARRAY(controls);
    def->milestones = milestones;
    def->step = evoi_arena_step; // as a phase, it would take a third as long again
    def->measure = measure;
    def->brain = evoi_arena_brain;
    evoi_arena_define_breeding(def);
    evoi_arena_define_look(def);
}

EVO_WORLD(arena, "A shooter's network evolves, life by life, against a swarm of evolving fleas")
{
    EVO_DEFINE(define);
    EVO_RULES_VERSION(2);
    EVO_HEADLINES("last_score", "score_mean", "fleas", "bearing_gain_mean");
    EVO_PACE(60);
    EVO_PRESET(classic,
               "time_input_scale=1 founder_link=0.001 selection_power=1 cull=oldest "
               "connect_rate=0.15 activation_rate=0.4 flea_mutation_sd=0",
               "As breedmatic runs: good aim is harder to find and easier to lose");
    EVO_PRESET(drift, "selection_power=0 cull=oldest",
               "The control: a shooter's score has no bearing on what is bred");
    EVO_PRESET(swarm,
               "arena_size=4000 spawn_rate=100 spawn_doubling_time=5 max_fleas=20000 "
               "flea_speed=120 flea_radius=8 reload_time=0.01 shot_speed=600 lives=100",
               "A wide arena, a shot every step, and fleas by the thousand");
}
