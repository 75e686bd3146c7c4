// The world's parameters, and its definition.
#include "arena.h"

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
    .tables = EVO_ARRAY(evoi_arena_tables),
    .commands = EVO_ARRAY(evoi_arena_commands),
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
