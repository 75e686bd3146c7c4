// The world's tables, commands and parameters.
#include "arena.h"

#define AT(field) offsetof(world, field)

// No run comes near these ends. They keep a file's numbers clear of overflow.
#define PLACE .min = -1e9, .max = 1e9
#define STEPS .max = 1e9
#define TALLY .max = 1e15
#define NUMBER .min = NO_NUMBER, .max = 1e15

#define ANGLE .min = -EVO_PI, .max = EVO_PI
#define UNIT .min = -1, .max = 1
#define GENE .min = -MAX_GENE, .max = MAX_GENE

const char *const evoi_arena_kinds[] = {"shooter", "flea", NULL};
static const char *const endings[] = {"bitten", "timed_out", "cut_short", NULL};

static const evo_column body_columns[] = {
    {"kind", EVO_U8, AT(kind), .labels = evoi_arena_kinds, .help = "Which side it is on"},
    {"x", EVO_F64, AT(x), PLACE, .help = "Right of the centre"},
    {"y", EVO_F64, AT(y), PLACE, .help = "Above the centre"},
    {"heading", EVO_F64, AT(heading), ANGLE, .help = "Radians anticlockwise from up"},
    {"bearing_gain", EVO_F64, AT(genes[BEARING_GAIN]), GENE,
     .help = "A flea's gene: its turn rate with the shooter straight behind"},
    {"distance_gain", EVO_F64, AT(genes[DISTANCE_GAIN]), GENE,
     .help = "A flea's gene: what an arena's width of distance adds to its turn rate"},
    {"turn_bias", EVO_F64, AT(genes[TURN_BIAS]), GENE,
     .help = "A flea's gene: what is always added to its turn rate"},
};

static const evo_column shot_columns[] = {
    {"x", EVO_F64, AT(shots.x), PLACE, .help = "Right of the centre"},
    {"y", EVO_F64, AT(shots.y), PLACE, .help = "Above the centre"},
    {"along_x", EVO_F64, AT(shots.along_x), UNIT, .help = "Its direction's part to the right"},
    {"along_y", EVO_F64, AT(shots.along_y), UNIT, .help = "Its direction's part upward"},
    {"age", EVO_I32, AT(shots.age), STEPS, .help = "Steps flown"},
};

static const evo_column flash_columns[] = {
    {"kind", EVO_U8, AT(flashes.kind), .labels = (const char *const[]){"kill", "bite", NULL},
     .help = "What happened"},
    {"x", EVO_F64, AT(flashes.x), PLACE, .help = "Right of the centre"},
    {"y", EVO_F64, AT(flashes.y), PLACE, .help = "Above the centre"},
    {"age", EVO_I32, AT(flashes.age), STEPS, .help = "Steps since then"},
};

static const evo_column shooter_pool_columns[] = {
    {"number", EVO_I64, AT(shooter_pool.number), TALLY,
     .help = "From 1 as stored; 0 for a founder"},
    {"score", EVO_F64, AT(shooter_pool.score), EVO_STATISTIC, TALLY, .help = "What it scored"},
    {"mutations", EVO_I64, AT(shooter_pool.mutations), TALLY,
     .help = "Rounds of mutation since the founder"},
    {"genome", EVO_GENOME, AT(shooter_pool.genome), .help = "Its network"},
    {"agent", EVO_U64, AT(shooter_pool.donors.agent), EVO_ANCESTOR,
     .help = "The shooter that it was, or 0"},
    {"founder", EVO_U64, AT(shooter_pool.donors.founder), .help = "That shooter's founder"},
    {"generation", EVO_U32, AT(shooter_pool.donors.generation), .help = "And its generation"},
};

static const evo_column flea_pool_columns[] = {
    {"bearing_gain", EVO_F64, AT(flea_pool.genes[BEARING_GAIN]), EVO_STATISTIC, GENE,
     .help = "The first gene"},
    {"distance_gain", EVO_F64, AT(flea_pool.genes[DISTANCE_GAIN]), EVO_STATISTIC, GENE,
     .help = "The second gene"},
    {"turn_bias", EVO_F64, AT(flea_pool.genes[TURN_BIAS]), EVO_STATISTIC, GENE,
     .help = "The third gene"},
    {"weight", EVO_F64, AT(flea_pool.weight), .min = LEAST_WEIGHT, TALLY,
     .help = "A bite adds 1, and each child halves it"},
    {"agent", EVO_U64, AT(flea_pool.donors.agent), EVO_ANCESTOR,
     .help = "The flea that brought it, or 0"},
    {"founder", EVO_U64, AT(flea_pool.donors.founder), .help = "That flea's founder"},
    {"generation", EVO_U32, AT(flea_pool.donors.generation), .help = "And its generation"},
};

static const evo_column log_columns[] = {
    {"attempt", EVO_I64, AT(log.ordinal), TALLY, .help = "Counted from 1"},
    {"shooter", EVO_U64, AT(log.shooter), .help = "The shooter's id"},
    {"parent_number", EVO_I64, AT(log.parent_number), NUMBER, .help = "In the pool; -1 for none"},
    {"mate_number", EVO_I64, AT(log.mate_number), NUMBER, .help = "The second parent's, or -1"},
    {"rounds", EVO_I64, AT(log.rounds), TALLY, .help = "Rounds of mutation at its birth"},
    {"mutations", EVO_I64, AT(log.mutations), TALLY, .help = "Rounds since the founder"},
    {"genome", EVO_GENOME, AT(log.genome), .help = "Its network"},
    {"kills", EVO_I64, AT(log.kills), TALLY, .help = "Fleas shot"},
    {"score", EVO_I64, AT(log.score), TALLY, .help = "What they scored"},
    {"seconds", EVO_F64, AT(log.seconds), TALLY, .help = "How long it lived"},
    {"ending", EVO_U8, AT(log.ending), .labels = endings, .help = "How it ended"},
    {"played", EVO_U8, AT(log.played), .max = 1, .help = "1 if a player steered"},
    {"number", EVO_I64, AT(log.number), NUMBER, .help = "Its number in the pool; -1 if not stored"},
    {"pool_entries", EVO_I64, AT(log.pool_entries), TALLY, .help = "The pool's size afterwards"},
};

static const evo_column attempt_columns[] = {
    {"attempt", EVO_I64, AT(attempt.ordinal), EVO_STATISTIC, TALLY, .help = "Counted from 1"},
    {"shooter", EVO_U64, AT(attempt.shooter), .help = "The shooter's id"},
    {"parent_number", EVO_I64, AT(attempt.parent_number), NUMBER,
     .help = "In the pool; -1 for none"},
    {"mate_number", EVO_I64, AT(attempt.mate_number), NUMBER, .help = "The second parent's, or -1"},
    {"rounds", EVO_I64, AT(attempt.rounds), TALLY, .help = "Rounds of mutation at its birth"},
    {"mutations", EVO_I64, AT(attempt.mutations), TALLY, .help = "Rounds since the founder"},
    {"genome", EVO_GENOME, AT(attempt.genome), .help = "Its network"},
    {"brain", EVO_BRAIN, AT(attempt.brain), EVO_DERIVED, .help = "That network, compiled"},
    {"kills", EVO_I64, AT(attempt.kills), EVO_STATISTIC, TALLY, .help = "Fleas shot so far"},
    {"score", EVO_I64, AT(attempt.score), EVO_STATISTIC, TALLY, .help = "What they scored"},
    {"lives", EVO_I32, AT(attempt.lives), EVO_STATISTIC, .max = 100, .help = "A bite takes one"},
    {"steps", EVO_I32, AT(attempt.steps), STEPS, .help = "Steps lived"},
    {"steps_since_shot", EVO_I32, AT(attempt.steps_since_shot), STEPS, .help = "Or since birth"},
    {"gun_angle", EVO_F64, AT(attempt.gun_angle), ANGLE, .help = "Radians anticlockwise from up"},
    {"played", EVO_U8, AT(attempt.played), .max = 1, .help = "1 if a player has steered"},
};

static const evo_column control_columns[] = {
    {"in_use", EVO_U8, AT(controls.in_use), .max = 1, .help = "1 while a player steers"},
    {"walk", EVO_F64, AT(controls.walk), UNIT, .help = "Share of the top speed"},
    {"turn", EVO_F64, AT(controls.turn), UNIT, .help = "Share of the fastest turn to the left"},
    {"fire", EVO_U8, AT(controls.fire), .max = 1, .help = "1 while the trigger is held"},
    {"aim_x", EVO_F64, AT(controls.aim_x), PLACE, .help = "The target, right of the centre"},
    {"aim_y", EVO_F64, AT(controls.aim_y), PLACE, .help = "The target, above the centre"},
};

enum { MEASURED = EVO_DERIVED | EVO_STATISTIC };

static const evo_column count_columns[] = {
    {"seconds", EVO_F64, AT(seconds), MEASURED, .help = "How long the shooter has lived"},
    {"fleas", EVO_I64, AT(fleas), MEASURED, .help = "Fleas alive"},
    {"shots", EVO_I64, AT(shots_in_flight), MEASURED, .help = "Shots in flight"},
    {"pool_entries", EVO_I64, AT(pool_entries), MEASURED, .help = "Size of the shooters' pool"},
    {"flea_pool_entries", EVO_I64, AT(flea_pool_entries), MEASURED, .help = "And of the fleas'"},
    {"last_score", EVO_I64, AT(last_score), EVO_STATISTIC, TALLY,
     .help = "Score of the latest shooter to be stored"},
    {"best_score", EVO_I64, AT(best_score), EVO_STATISTIC, TALLY,
     .help = "Highest score ever stored"},
    {"stored", EVO_I64, AT(stored), TALLY, .help = "Shooters that have entered the pool"},
    {"founder", EVO_GENOME, AT(founder), .help = "The network that refills a depleted pool"},
};

static const evo_table tables[] = {
    [BODIES] = {"bodies", EVO_AGENTS, AT(bodies), EVO_ARRAY(body_columns),
                "The shooter, then the fleas"},
    [SHOTS] = {"shots", EVO_ROWS, AT(shots.rows), EVO_ARRAY(shot_columns), "Shots in flight"},
    [FLASHES] = {"flashes", EVO_ROWS, AT(flashes.rows), EVO_ARRAY(flash_columns),
                 "Kills and bites of the last quarter second"},
    [SHOOTER_POOL] = {"shooter_pool", EVO_ROWS, AT(shooter_pool.rows),
                      EVO_ARRAY(shooter_pool_columns), "What shooters are bred from, oldest first"},
    [FLEA_POOL] = {"flea_pool", EVO_ROWS, AT(flea_pool.rows), EVO_ARRAY(flea_pool_columns),
                   "What fleas are bred from, oldest first"},
    [LOG] = {"log", EVO_ROWS, AT(log.rows), EVO_ARRAY(log_columns),
             "The last 256 attempts to have ended"},
    [ATTEMPT] = {"attempt", EVO_SINGLE, 0, EVO_ARRAY(attempt_columns), "The attempt under way"},
    [CONTROLS] = {"controls", EVO_SINGLE, 0, EVO_ARRAY(control_columns), "What a player holds"},
    [COUNTS] = {"totals", EVO_SINGLE, 0, EVO_ARRAY(count_columns), "The run as a whole"},
};

// What a user can do in the arena: play the shooter, and set fleas on it.
//
// Places are those of the picture, whose y grows downward, so that a pointer can give them.

typedef struct arguments {
    double x, y, heading, genes[GENES];
    double walk, turn;
    bool fire;
} arguments;

#define GIVEN(field) offsetof(arguments, field)
#define FAR .min = -10 * MAX_SIDE, .max = 10 * MAX_SIDE, .required = true

static const evo_param keys[] = {
    {"walk", EVO_REAL, GIVEN(walk), 0, -1, 1, .help = "Share of the top speed; backward below 0"},
    {"turn", EVO_REAL, GIVEN(turn), 0, -1, 1, .help = "Share of the fastest turn; right below 0"},
    {"fire", EVO_FLAG, GIVEN(fire), .help = "Whether the trigger is held"},
};

static const evo_param flea[] = {
    {"x", EVO_REAL, GIVEN(x), FAR, .help = "Right of the centre"},
    {"y", EVO_REAL, GIVEN(y), FAR, .help = "Below the centre, as in the picture"},
    {"heading", EVO_REAL, GIVEN(heading), 0, -EVO_PI, EVO_PI,
     .help = "Radians anticlockwise from up"},
    {"bearing_gain", EVO_REAL, GIVEN(genes[BEARING_GAIN]), 10, -MAX_GENE, MAX_GENE,
     .help = "Its first gene"},
    {"distance_gain", EVO_REAL, GIVEN(genes[DISTANCE_GAIN]), 0, -MAX_GENE, MAX_GENE,
     .help = "Its second gene"},
    {"turn_bias", EVO_REAL, GIVEN(genes[TURN_BIAS]), 0, -MAX_GENE, MAX_GENE,
     .help = "Its third gene"},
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

static const evo_command commands[] = {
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

#define RULE(name, type) #name, type, offsetof(world, rules.name)

// clang-format off
static const evo_param params[] = {
    // name and type                       default, min, max, live
    {RULE(arena_size, EVO_REAL),           640, 100, MAX_SIDE, true, .help = "Side of the square"},
    {RULE(steps_per_second, EVO_INTEGER),  60, 10, 240, true, .help = "Steps in one of its seconds"},
    {RULE(max_attempt_time, EVO_REAL),     600, 1, 3600, true,
     .help = "Longest that a shooter lives, in seconds"},
    {RULE(lives, EVO_INTEGER),             3, 1, 100, true, .help = "Lives of a new shooter"},
    {RULE(shooter_radius, EVO_REAL),       5, 0.1, 50, true, .help = "Radius of the shooter"},
    {RULE(flea_radius, EVO_REAL),          6, 0.1, 50, true, .help = "Radius of a flea"},
    {RULE(shooter_speed, EVO_REAL),        30, 0, 1000, true,
     .help = "The shooter's top speed, in units a second"},
    {RULE(flea_speed, EVO_REAL),           30, 0, 1000, true,
     .help = "A flea's speed, in units a second"},
    {RULE(shooter_turn_rate, EVO_REAL),    2 * EVO_PI, 0, 100, true,
     .help = "The shooter's fastest turn, in radians a second"},
    {RULE(flea_turn_rate, EVO_REAL),       EVO_PI / 2, 0, 100, true,
     .help = "A flea's fastest turn, in radians a second"},
    {RULE(reload_time, EVO_REAL),          0.5, 0.01, 60, true, .help = "Seconds from shot to shot"},
    {RULE(shot_speed, EVO_REAL),           200, 1, 10000, true,
     .help = "A shot's speed, in units a second"},
    {RULE(shot_radius, EVO_REAL),          0.25, 0, 50, true, .help = "Radius of a shot"},
    {RULE(shot_lifetime, EVO_REAL),        5, 0.1, 60, true, .help = "Seconds that a shot flies"},
    {RULE(kill_score, EVO_INTEGER),        40, 1, 1000, true, .help = "What a kill scores"},
    {RULE(spawn_rate, EVO_REAL),           0.5, 0, 100, true,
     .help = "Tries a second to spawn a flea, as an attempt begins; three in four succeed"},
    {RULE(spawn_doubling_time, EVO_REAL),  30, 1, 3600, true,
     .help = "Seconds in which the spawn rate doubles"},
    {RULE(max_fleas, EVO_INTEGER),         4096, 1, 1000000, true, .help = "Most fleas at one time"},
    {RULE(flea_random_chance, EVO_REAL),   0.1, 0, 1, true,
     .help = "Share of new fleas whose genes are random, not bred"},
    {RULE(flea_mutation_sd, EVO_REAL),     0.05, 0, 10, true,
     .help = "Deviation of the change to each gene of a bred flea"},
    {RULE(flea_pool_size, EVO_INTEGER),    256, 1, 65536, true,
     .help = "Most genomes that the fleas' pool keeps"},
    {RULE(hidden_neurons, EVO_INTEGER),    3, OUTPUTS, MAX_HIDDEN,
     .help = "Neurons between a shooter's inputs and outputs"},
    {RULE(time_input_scale, EVO_REAL),     0.005, 0, 1000, true,
     .help = "What each second of its life adds to a shooter's second input"},
    {RULE(pool_size, EVO_INTEGER),         20, 4, 10000, true,
     .help = "Size about which the shooters' pool settles"},
    {RULE(founder_score, EVO_REAL),        800, 0, 1000000,
     .help = "Score with which the pool's first entries start"},
    {RULE(founder_link, EVO_REAL),         1, -10, 10,
     .help = "Weight of the links into the founder's outputs"},
    {RULE(score_offset, EVO_REAL),         40, 0.001, 1000000, true,
     .help = "Raises every score that the selector is given, so that 0 has a chance"},
    {RULE(selection_power, EVO_REAL),      2, 0, 8, true,
     .help = "A parent's chance goes as this power of its raised score"},
    {RULE(cull, EVO_CHOICE),               CULL_WORST, .live = true,
     .choices = (const char *const[]){"worst", "oldest", NULL},
     .help = "Who is dropped from the shooters' pool"},
    {RULE(mutation_strength, EVO_REAL),    0.12, 0, 1, true,
     .help = "Chance that a round of mutation changes a weight; it multiplies the three rates"},
    {RULE(connect_rate, EVO_REAL),         0.02, 0, 1, true, .help = "How readily a link appears"},
    {RULE(disconnect_rate, EVO_REAL),      0.25, 0, 1, true, .help = "How readily a link is lost"},
    {RULE(activation_rate, EVO_REAL),      0.05, 0, 1, true,
     .help = "How readily a neuron draws its activation anew"},
    {RULE(weight_sd, EVO_REAL),            0.5, 0, 10, true,
     .help = "Deviation of a new weight, and of the change to an old one"},
    {RULE(crossover_chance, EVO_REAL),     0, 0, 1, true,
     .help = "Share of shooters that are bred from two parents"},
};
// clang-format on

static const evo_preset presets[] = {
    {"classic",
     "time_input_scale=1 founder_link=0.001 selection_power=1 cull=oldest connect_rate=0.15 "
     "activation_rate=0.4 flea_mutation_sd=0",
     "As breedmatic runs: good aim is harder to find and easier to lose"},
    {"drift", "selection_power=0 cull=oldest",
     "The control: a shooter's score has no bearing on what is bred"},
    {"swarm",
     "arena_size=4000 spawn_rate=100 spawn_doubling_time=5 max_fleas=20000 flea_speed=120 "
     "flea_radius=8 reload_time=0.01 shot_speed=600 lives=100",
     "A wide arena, a shot every step, and fleas by the thousand"},
};

static void measure(evo_step *step)
{
    world *w = evo_step_state(step);
    w->seconds = seconds_of(w, w->attempt.steps);
    w->fleas = (int64_t)count_fleas(w);
    w->shots_in_flight = (int64_t)w->shots.rows.count;
    w->pool_entries = (int64_t)w->shooter_pool.rows.count;
    w->flea_pool_entries = (int64_t)w->flea_pool.rows.count;
}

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

const evo_model_def evoi_arena = {
    .size = sizeof(evo_model_def),
    .name = "arena",
    .help = "A shooter's network evolves, life by life, against a swarm of evolving fleas",
    .rules_version = 1,
    .state_size = sizeof(world),
    .params = EVO_ARRAY(params),
    .presets = EVO_ARRAY(presets),
    .tables = EVO_ARRAY(tables),
    .commands = EVO_ARRAY(commands),
    .reports = EVO_ARRAY(evoi_arena_reports),
    .legend = EVO_ARRAY(evoi_arena_legend),
    .causes = (const char *const[]){"shot", "fed", "bitten", "timed_out", "cleared", NULL},
    .encounters = (const char *const[]){"kill", "bite", "finish", NULL},
    .milestones = (const char *const[]){"first_kill", "good_attempt", "survivor", NULL},
    .start = evoi_arena_start,
    .step = evoi_arena_step,
    .verify = evoi_arena_verify,
    .rebuild = evoi_arena_rebuild,
    .measure = measure,
    .draw = evoi_arena_draw,
    .spawn = evoi_arena_spawn,
    .genome = evoi_arena_genome,
    .brain = evoi_arena_brain,
    .controls = EVO_ARRAY(controls),
    .headlines =
        (const char *const[]){"last_score", "score_mean", "fleas", "bearing_gain_mean", NULL},
    .pace = 60,
    .y_up = true,
};
