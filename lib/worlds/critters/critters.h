// Critters: pixel creatures on a grid, each steered by a small network. Those that find food breed.
#ifndef CRITTERS_H
#define CRITTERS_H

enum { MAX_SIDE = 10000, MAX_ENERGY = 10000, MAX_AGE = 1000000, MAX_WEIGHT = 1000, HIDDEN = 10 };
enum { EMPTY, FOOD, CORPSE, WALL, CRITTER };
enum { CRITTERS, CELLS, MARKS };
enum { UNSEEN = -1000000 }; // the distance and colour of nothing

#define GRID 64, 64, EVO_WRAPPED
#define PARAMS(PARAM, FIXED)                                                                       \
    FIXED(int, founders, 150, 0, 1e8, "Critters at the start")                                     \
    FIXED(int, start_food, 200, 0, 1e8, "Pieces of food at the start")                             \
    FIXED(int, start_walls, 150, 0, 1e8, "Cells of wall at the start")                             \
    PARAM(double, food_per_step, 1, 0, 1e8, "Pieces of food that grow in a step, on average")      \
    PARAM(int, food_energy, 40, 0, MAX_ENERGY, "Energy in grown food")                             \
    PARAM(int, corpse_energy, 10, 0, MAX_ENERGY, "Energy left by a natural death; 0 leaves none")  \
    PARAM(int, kill_energy, 30, 0, MAX_ENERGY, "Energy won by a kill")                             \
    PARAM(int, start_energy, 40, 1, MAX_ENERGY, "Energy at birth")                                 \
    PARAM(int, max_energy, 200, 1, MAX_ENERGY, "Most energy that a critter holds")                 \
    PARAM(int, max_age, 200, 1, MAX_AGE, "Longest life, in steps")                                 \
    PARAM(int, breed_energy, 42, 1, MAX_ENERGY + 1, "Energy at which a critter must breed")        \
    PARAM(int, breed_age, 0, 0, MAX_AGE, "Youngest age for breeding")                              \
    PARAM(int, breed_cost, 40, 0, MAX_ENERGY, "Energy spent on a litter of any size")              \
    PARAM(int, move_cost, 1, 0, MAX_ENERGY, "Energy spent on a move")                              \
    PARAM(int, turn_cost, 1, 0, MAX_ENERGY, "Energy spent on a turn")                              \
    PARAM(int, kill_cost, 1, 0, MAX_ENERGY, "Energy spent on a strike")                            \
    PARAM(int, stay_cost, 0, 0, MAX_ENERGY, "Energy spent on resting")                             \
    PARAM(int, max_litter, 2, 1, 16, "Most children in a litter")                                  \
    PARAM(int, birth_radius, 3, 1, 16, "Most cells between parent and newborn, along each axis")   \
    PARAM(double, mutation_rate, 0.02, 0, 1, "Chance that each weight and colour channel changes") \
    PARAM(double, mutation_size, 0, 0, MAX_WEIGHT, "A mutant weight's step; 0 redraws the weight") \
    PARAM(double, weight_limit, 50, 0.001, MAX_WEIGHT, "New weights lie within this of 0")         \
    PARAM(int, colour_step, 100, 0, 255, "Most that a mutation moves a colour channel")            \
    PARAM(int, view_distance, 5, 1, 64, "How many cells a critter sees")                           \
    PARAM(bool, scaled_senses, false, 0, 1, "Senses run from 0 to 1, and nothing reads as 0")      \
    PARAM(int, mark_steps, 20, 0, 1000, "Steps for which a kill leaves a mark")
#define KINDS(KIND) KIND(critter, 0, 0, 0x004bff)
#define FIELDS(FIELD)                                                         \
    FIELD(int, energy, c->params.start_energy, 0, MAX_ENERGY, "It dies at 0") \
    FIELD(int, age, 0, 0, MAX_AGE, "Steps lived")                             \
    FIELD(uint8_t, last_action, 0, 0, 8, "What it did in the latest step")
#define GENES(GENE)                                          \
    GENE(uint8_t, red, 0, 255, 0, 0, "Its colour's red")     \
    GENE(uint8_t, green, 0, 255, 0, 0, "Its colour's green") \
    GENE(uint8_t, blue, 0, 255, 0, 0, "Its colour's blue")
#define LAYERS(LAYER) LAYER(uint8_t, contents, EMPTY, CRITTER, 0, "What is there")
#define SENSES(SENSE, ARRAY) \
    SENSE(age) SENSE(energy) SENSE(distance) ARRAY(colour, 3) SENSE(heading) SENSE(last_action)
// clang-format off
#define USUAL(RANGE) RANGE(age, 0, 255) RANGE(energy, 0, 255) RANGE(distance, UNSEEN, UNSEEN)      \
    RANGE(colour, UNSEEN, UNSEEN) RANGE(heading, 0, 3) RANGE(last_action, 0, 20)
#define ACTIONS(ACTION) ACTION(stay) ACTION(step_forward) ACTION(step_back) ACTION(step_left)      \
    ACTION(step_right) ACTION(turn_left) ACTION(turn_right) ACTION(breed) ACTION(kill)
// clang-format on
#define CAUSES(CAUSE) CAUSE(natural) CAUSE(killed)
#define ENCOUNTERS(ENCOUNTER) ENCOUNTER(kill)
#define STATE       \
    evo_rows marks; \
    int32_t *mark_x, *mark_y, *mark_steps_left;
#include <evosim/rules/portable.h>

#if EVO_ON_HOST
#include <evosim/rules/host.h>

static inline uint8_t *cell_at(const world *w, int64_t x, int64_t y)
{
    bool inside = (size_t)x < w->cells.width && (size_t)y < w->cells.height;
    return inside ? &w->contents[y * w->params.width + x] : NULL;
}

static inline size_t count_empty(const world *w)
{
    uint32_t count = 0;
    for (size_t cell = 0; cell < w->cells.width * w->cells.height; cell++)
        count += w->contents[cell] == EMPTY;
    return count;
}

// There must be room for all of them.
void evoi_critters_stock(evo_step *step, int walls, int food, int founders);
void evoi_critters_mark(evo_step *step, int x, int y, int steps);
extern const evo_importer evoi_critters_importers[1];
#endif
#endif
