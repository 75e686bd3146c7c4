// What the world is made of.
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
const char *const evoi_arena_endings[] = {"bitten", "timed_out", "cut_short", NULL};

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
    {"ending", EVO_U8, AT(log.ending), .labels = evoi_arena_endings, .help = "How it ended"},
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

const evo_table evoi_arena_tables[] = {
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
