// Critters: pixel creatures on a grid, each steered by a small network. Those that find food breed.
#ifndef CRITTERS_H
#define CRITTERS_H

#include <evosim/evosim.h>

enum { CRITTERS, CELLS, MARKS, COUNTS };
enum { INPUTS = 8, HIDDEN = 10, ACTIONS = 9, WEIGHTS = 299 };
enum { MAX_SIDE = 10000, MAX_ENERGY = 10000, MAX_AGE = 1000000, MAX_WEIGHT = 1000 };

// A critter can step into the first three. These are also the legend's indices.
typedef enum content { EMPTY, FOOD, CORPSE, WALL, CRITTER, MARK } content;

// Clockwise, so that a turn is an addition.
typedef enum heading { UP, RIGHT, DOWN, LEFT } heading;

// In the order of the brain's outputs.
typedef enum action {
    STAY,
    STEP_FORWARD,
    STEP_BACK,
    STEP_LEFT,
    STEP_RIGHT,
    TURN_LEFT,
    TURN_RIGHT,
    BREED,
    KILL,
} action;

// The inputs for the distance and colour of nothing.
#define UNSEEN (-1000000.0f)

// What a brain chooses when its critter sees nothing, and its age and energy are under HABIT_RANGE,
// a power of two. ALWAYS plus an action means that it is sure to choose that.
enum { NOT_YET_KNOWN, IT_DEPENDS, ALWAYS, HABIT_RANGE = 256 };

typedef enum fate { LIVES, DIES_NATURALLY, IS_KILLED } fate;
enum { ENCOUNTER_KILL };
enum { FIRST_BIRTH, FIRST_KILL };

// The purposes of random streams.
enum {
    DRAW_WALLS,
    DRAW_FOOD,
    DRAW_PLACES,
    DRAW_FOUNDER,
    DRAW_SELECTION,
    DRAW_TICKET,
    DRAW_LITTER,
    DRAW_MUTATION,
};

typedef struct rules {
    int64_t width, height, founders, start_food, start_walls;
    int64_t food_energy, kill_energy, corpse_energy, start_energy, max_energy, max_age;
    int64_t breed_energy, breed_age, breed_cost, move_cost, turn_cost, kill_cost, stay_cost;
    int64_t max_litter, birth_radius, colour_step, view_distance, mark_steps;
    double food_per_step, mutation_rate, weight_limit;
} rules;

typedef struct world {
    rules rules;

    evo_agents critters;
    int32_t *x, *y, *energy, *age;
    uint8_t *heading, *last_action, *red, *green, *blue;
    evo_networks *brains;
    uint8_t *habit;

    evo_grid cells;
    uint8_t *contents;
    uint32_t *occupant; // a row; stale unless the cell holds a critter

    evo_rows marks;
    int32_t *mark_x, *mark_y, *mark_steps_left;

    int64_t food, walls;
} world;

extern const evo_model_def evoi_critters;
extern const char *const evoi_critters_contents[], *const evoi_critters_headings[],
                                                       *const evoi_critters_actions[];

static const int8_t step_x[] = {[UP] = 0, [RIGHT] = 1, [DOWN] = 0, [LEFT] = -1};
static const int8_t step_y[] = {[UP] = -1, [RIGHT] = 0, [DOWN] = 1, [LEFT] = 0};

static inline size_t cell_at(const world *w, int64_t x, int64_t y)
{
    return (size_t)y * w->cells.width + (size_t)x;
}

static inline size_t cell_of(const world *w, size_t row)
{
    return cell_at(w, w->x[row], w->y[row]);
}

static inline bool is_inside(const world *w, int64_t x, int64_t y)
{
    return ((size_t)x < w->cells.width) & ((size_t)y < w->cells.height);
}

static inline bool is_food(uint8_t content)
{
    return content == FOOD || content == CORPSE;
}

static inline size_t empty_cells(const world *w)
{
    return w->cells.width * w->cells.height - (size_t)(w->food + w->walls) - w->critters.count;
}

static inline int64_t clamp(int64_t value, int64_t min, int64_t max)
{
    return value < min ? min : value > max ? max : value;
}

// senses.c
void evoi_critters_sense(const world *w, size_t row, float *inputs);
void evoi_critters_think(evo_step *step, uint8_t *choices);
evo_brain *evoi_critters_brain(evo_step *step, size_t row);

// habits.c
uint8_t evoi_critters_habit(const float *weights);
void evoi_critters_learn_habits(const world *w, size_t begin, size_t end);

// step.c, conflicts.c, births.c
typedef struct row_list {
    size_t *rows, count;
} row_list;
row_list evoi_critters_list(evo_step *step, const uint8_t *bytes, size_t count, uint8_t value);
void evoi_critters_step(evo_step *step);
void evoi_critters_resolve_kills(evo_step *step, uint8_t *actions, uint8_t *fates);
void evoi_critters_resolve_moves(evo_step *step, const uint8_t *actions);
void evoi_critters_breed(evo_step *step);

// stock.c
void evoi_critters_add_food(evo_step *step, size_t count, evo_random *random);
void evoi_critters_spawn(evo_step *step, size_t count, const char *group);
void evoi_critters_stock(evo_step *step, int64_t walls, int64_t food, int64_t founders);
void evoi_critters_add_mark(evo_step *step, int32_t x, int32_t y, int64_t steps);
void evoi_critters_seat(evo_step *step);
void evoi_critters_rebuild(evo_step *step);
void evoi_critters_verify(evo_step *step);

// commands.c, reports.c
bool evoi_critters_require_cell(evo_step *step, int64_t x, int64_t y);
extern const evo_command evoi_critters_commands[1], evoi_critters_reports[2];

// draw.c
extern const evo_legend evoi_critters_legend[MARK + 1];
void evoi_critters_draw(evo_step *step);

// import.c
extern const evo_importer evoi_critters_importers[1];

#endif
