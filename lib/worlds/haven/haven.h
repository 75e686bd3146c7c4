// Haven: agents with small evolved brains roam a grid for a lifetime, and those that end it in a
// safe zone are the parents of the next generation.
#ifndef HAVEN_H
#define HAVEN_H

enum {
    PLAIN,
    SAFE,
    UNSAFE,
    BUILT
};                           // the ground; where it is plain, the parameters say what is safe
enum { EMPTY, AGENT, WALL }; // the contents
enum { FAR = 33, STAY = 8, SCENT_COLOUR = 0xa070e0 };

// clang-format off
#define GRID 128, 128, EVO_WALLED
#define DIAGONALS
#define PARAMS(PARAM, FIXED)                                                                       \
    FIXED(int, founders, 3000, 0, 1e8, "Agents in a generation")                                   \
    FIXED(int, lifespan, 300, 1, 1e6, "Steps in a generation")                                     \
    FIXED(int, links, 24, 1, 1000, "Genes, each a link in the brain")                              \
    FIXED(int, neurons, 5, 1, 128, "Hidden neurons")                                               \
    FIXED(int, wall, 0, 0, 16384, "Length of a wall down the middle")                              \
    PARAM(double, safe_radius, 0.25, 0.01, 1, "How far a safe zone reaches, as a share of the width") \
    PARAM(bool, safe_corners, true, 0, 1, "There is a safe zone at each corner")                   \
    PARAM(bool, safe_side, false, 0, 1, "There is one along the east side")                        \
    PARAM(bool, safe_centre, false, 0, 1, "There is one at the centre")                            \
    PARAM(double, mutation_rate, 0.001, 0, 1, "Chance that each gene has one bit flipped")         \
    PARAM(double, brain_cost, 0, 0, 1, "The share of its energy that each working link costs")
#define KINDS(KIND) KIND(roamer, c->params.founders, 0, 0xe0e0e0)
#define FIELDS(FIELD)                                                                              \
    FIELD(uint8_t, tempo, 63, 0, 127, "How slow its rhythm is")                                    \
    FIELD(uint8_t, sight, 16, 0, FAR - 1, "How far it looks")                                      \
    FIELD(int, brain_size, 0, 0, 1000, "Its working links: those that lead to an action")          \
    FIELD(float, energy, 1, 0, 1, "What its brain leaves it for breeding")                         \
    FIELD(int, wired, 0, 0, 1 << 21, "A bit for each sense that a link reads")                     \
    FIELD(uint8_t, move, STAY, 0, STAY, "The heading that it wants to take")                       \
    FIELD(bool, emits, false, 0, 1, "Whether it leaves scent")
#define LAYERS(LAYER)                                                                              \
    LAYER(uint8_t, ground, PLAIN, BUILT, 0, "What has been painted or built")                      \
    LAYER(uint8_t, scent, 0, 255, SCENT_COLOUR, "Pheromone")                                           \
    LAYER(uint8_t, contents, EMPTY, WALL, EVO_DERIVED_LAYER, "0 empty, 1 agent, 2 wall")           \
    LAYER(int64_t, to_wall, 0, 0x1p62, EVO_DERIVED_LAYER, "Open cells before a wall, by heading")
#define SENSES(SENSE, ARRAY)                                                                       \
    SENSE(x) SENSE(y) SENSE(edge_x) SENSE(edge_y) SENSE(edge_nearest) SENSE(heading_x)             \
    SENSE(heading_y) SENSE(age) SENSE(rhythm) SENSE(noise) SENSE(kin_ahead)                        \
    SENSE(crowd) SENSE(crowd_ahead) SENSE(crowd_aside) SENSE(scent) SENSE(scent_ahead)             \
    SENSE(scent_aside) SENSE(agent_distance) SENSE(wall_distance) SENSE(wall_ahead)                \
    SENSE(wall_aside)
#define ACTIONS(ACTION)                                                                            \
    ACTION(go_x) ACTION(go_y) ACTION(emit) ACTION(set_zeal) ACTION(set_tempo) ACTION(set_sight)    \
    ACTION(go_east) ACTION(go_west) ACTION(go_north) ACTION(go_south) ACTION(go_ahead)             \
    ACTION(go_back) ACTION(go_left) ACTION(go_right) ACTION(go_aside) ACTION(go_anywhere)
// clang-format on
#define CAUSES(CAUSE) CAUSE(safe) CAUSE(stranded)
#define STATE double survival;
#include <evosim/rules/loops.h>

// By heading, and for STAY.
EVO_TABLE int step_x[] = {1, 1, 0, -1, -1, -1, 0, 1, 0};
EVO_TABLE int step_y[] = {0, 1, 1, 1, 0, -1, -1, -1, 0};

// Above 0 in a safe zone, and 1 at its heart.
static inline double safety(evoi_params p, int ground, int x, int y)
{
    double right = p.width - 1 - x, dx = evo_min(x, right), dy = evo_min(y, p.height - 1 - y);
    double inward_x = (p.width - 1) / 2.0 - dx, inward_y = (p.height - 1) / 2.0 - dy;
    double reach = p.safe_radius * p.width, distance = reach;
    if (p.safe_corners)
        distance = fmin(distance, sqrt(dx * dx + dy * dy));
    if (p.safe_side)
        distance = fmin(distance, right);
    if (p.safe_centre)
        distance = fmin(distance, sqrt(inward_x * inward_x + inward_y * inward_y));
    return ground == PLAIN ? 1 - distance / reach : ground == SAFE;
}

#if EVO_ON_HOST
#include <evosim/rules/host.h>

void evoi_haven_take_census(evo_step *step);
void evoi_haven_settle(evo_step *step);
void evoi_haven_draw_zones(evo_step *step, evo_shape zone);
void evoi_haven_define(evo_model_def *def);
#endif
#endif
