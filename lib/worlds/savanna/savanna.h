// Savanna: identical grazers with random brains, of which hunters, flight and herds evolve.
#ifndef SAVANNA_H
#define SAVANNA_H

// A brain has a left and a right half. The first senses change sign in a mirror, and the rest not.
// Each pair of neurons has a weight for each sense, and then three more. A variant may have more
// senses, or another number of pairs.
#ifndef HIDDEN
#define HIDDEN 7
#endif
#define SENSE_COUNT ((int)(sizeof(senses) / sizeof(float)))
#define TO_ITSELF SENSE_COUNT
#define TO_TURN (SENSE_COUNT + 1)
#define TO_PUSH (SENSE_COUNT + 2)
#define PAIR_WEIGHTS (SENSE_COUNT + 3)
enum { SIDED = 6, PAIRS = HIDDEN };

#define PLANE 224, 128, EVO_WRAPPED
#define PARAMS(PARAM, FIXED)                                                                      \
    FIXED(int, founders, 1800, 0, 1e8, "Animals at the start")                                    \
    PARAM(float, founder_sd, 0.5, 0, 8, "Deviation of founders' reflex weights")                  \
    PARAM(float, hidden_sd, 0.2, 0, 8, "Deviation of founders' other weights")                    \
    FIXED(float, patch, 24, 1, 32768, "Cells across a patch of fertile or bare ground")           \
    FIXED(float, barren, 0.2, 0, 1, "Share of bare ground")                                       \
    FIXED(float, biome, 56, 1, 32768, "Cells across a wood or a plain")                           \
    FIXED(float, woods, 0.4, 0, 1, "Share of woods")                                              \
    FIXED(float, edge, 0.4, 0.001, 1, "Share of the land that is between grass and woods")        \
    PARAM(float, low, 0.8, 0.01, 100, "Height of grass")                                          \
    PARAM(float, tall, 2, 0.01, 100, "Height of plants in the woods")                             \
    PARAM(float, climate, 0, 0, 100, "Height that grass gains at the peak of a climate's cycle")  \
    PARAM(float, climate_cycle, 20000, 1, 1e9, "Steps in that cycle")                             \
    PARAM(float, growth, 0.0035, 0, 0.1, "Rate at which plants grow")                             \
    PARAM(float, sprout, 0.5, 0, 8, "Growth from the root, where nothing is left above it")       \
    PARAM(float, rot, 0.03, 0, 1, "Share of carrion that is lost in a step")                      \
    PARAM(float, graze, 0.1, 0, 1, "Largest share of a cell's plants in one bite")                \
    PARAM(float, mouthful, 0.045, 0, 1, "Most energy in one bite of plants")                      \
    PARAM(float, haste, 0.85, 0, 100, "How much speed hinders feeding")                           \
    PARAM(float, crop, 0.5, 0, 100, "How much short plants hinder a large body")                  \
    PARAM(float, nose, 3.5, 0, 32, "How far ahead food is smelt")                                 \
    PARAM(float, meat_yield, 0.9, 0, 1, "Share of meat's energy that a pure meat eater gains")    \
    PARAM(float, meat_pow, 0.65, 0.01, 10, "That share falls with this power of the diet")        \
    PARAM(float, scavenge, 0.3, 0, 1, "Largest share of a cell's carrion in one bite")            \
    PARAM(float, gut, 2, 0.01, 100, "Meat that a gut holds, for each unit of mass")               \
    PARAM(float, digest, 0.045, 0, 10, "Meat that is digested in a step")                         \
    PARAM(float, upkeep, 0.004, 0, 0.1, "Cost of a step of life")                                 \
    PARAM(float, move_cost, 0.006, 0, 0.1, "Cost of a step at a speed of 1")                      \
    PARAM(float, leg_cost, 0.0004, 0, 0.1, "Cost of legs with a top speed of 1")                  \
    PARAM(float, eye_cost, 0.0001, 0, 0.1, "Cost of seeing 6 cells far, all around")              \
    PARAM(float, brain_cost, 0.00001, 0, 0.01, "Cost of each unit of weight in the brain")        \
    PARAM(float, quarrel, 0.003, 0, 0.1, "Cost of each rival")                                    \
    FIXED(float, body, 0.8, 0, 100, "Energy in a body, for each unit of mass")                    \
    PARAM(float, dowry, 0.3, 0, 100, "Energy given to a child, for each unit of its mass")        \
    PARAM(float, birth, 1.4, 0.01, 100, "Energy needed to breed, for each unit of mass")          \
    PARAM(float, lifespan, 300, 1, 1e6, "Longest life in steps, for each unit of length")         \
    PARAM(float, turn_rate, 0.38, 0, 10, "Largest turn at a length of 1, in radians")             \
    PARAM(float, accel, 0.3, 0, 1, "Share of a change of speed that is made in one step")         \
    PARAM(float, margin, 0.2, 0, 1, "Lead in diet that makes another animal prey")                \
    PARAM(float, gape, 2.5, 0, 10, "Longest prey, in the hunter's own lengths")                   \
    PARAM(float, lunge, 0, 0, 12, "Reach of a strike beyond touching")                            \
    PARAM(float, strike, 1.8, 0, 100, "Chance of a kill, before all that lowers it")              \
    PARAM(float, ratio, 1.25, 0.01, 100, "Best length of a hunter, in its prey's lengths")        \
    PARAM(int, recover, 12, 0, 1000, "Steps of rest after a strike")                              \
    PARAM(float, cover, 0.5, 0, 1, "Protection in full woods")                                    \
    PARAM(float, confusion, 1, 0, 100, "Protection from each companion")                          \
    PARAM(float, herd_radius, 2.5, 0, 32, "How near a companion is")                              \
    PARAM(float, rival, 0.1, 0, 100, "How much each rival hinders a strike")                      \
    PARAM(float, rival_radius, 6, 0, 32, "How near a rival is")                                   \
    PARAM(float, reflex_chance, 0.15, 0, 1, "Chance that each reflex weight mutates")             \
    PARAM(float, weight_chance, 0.015, 0, 1, "Chance that each other weight mutates")             \
    PARAM(float, weight_sd, 0.5, 0.001, 8, "Deviation of a weight's mutation")                    \
    PARAM(float, gene_chance, 0.4, 0, 1, "Chance that each body gene mutates")                    \
    PARAM(float, gene_sd, 0.06, 0, 1, "Deviation of a body gene's usual mutation")                \
    PARAM(float, leap_chance, 0.02, 0, 1, "Share of body genes' mutations that are leaps")        \
    PARAM(float, leap_sd, 0.25, 0, 1, "Deviation of a leap")                                      \
    PARAM(float, max_diet, 1, 0, 1, "Highest diet of a newborn; 0 gives a world without hunters") \
    PARAM(int, max_animals, 16000, 0, 1e8, "There are no births while this many live")
#define KINDS(KIND)                               \
    KIND(grazer, c->params.founders, 0, 0xebf0e1) \
    KIND(omnivore, 0, 0, 0xf5c06a)                \
    KIND(hunter, 0, 0, 0xff4632)

#define BODY_GENE(GENE, name, help)                \
    GENE(float, name, 0, 1, c->params.gene_chance, \
         evo_chance(c, c->params.leap_chance) ? c->params.leap_sd : c->params.gene_sd, help)
#define GENES(GENE)                                               \
    BODY_GENE(GENE, size, "Its length, from 0.6 to 2.4")          \
    BODY_GENE(GENE, diet, "0 eats plants, and 1 eats meat")       \
    BODY_GENE(GENE, legs, "Its top speed, from 0.2 to 1")         \
    BODY_GENE(GENE, sight, "How far it sees, from 2 to 12 cells") \
    BODY_GENE(GENE, view, "How wide it sees, from 60 to 360 degrees")
#define WEIGHTS(BLOCK)                                                                   \
    BLOCK(reflexes, SENSE_COUNT, 8, c->params.founder_sd, c->params.reflex_chance,       \
          c->params.weight_sd, "Weights from its senses straight to its muscles")        \
    BLOCK(neurons, PAIR_WEIGHTS *PAIRS, 8, c->params.hidden_sd, c->params.weight_chance, \
          c->params.weight_sd, "Weights of its pairs of neurons")
#define MEMORY (2 * PAIRS)

#define FIELDS(FIELD)                                                                         \
    FIELD(float, energy, 0, -1e6, 1e6, "It starves at 0")                                     \
    FIELD(float, meal, 0, 0, 1e6, "Meat in its gut")                                          \
    FIELD(int, wait, 0, 0, 1001, "Steps until it can strike again")                           \
    FIELD(int, crowd, 0, 0, 1e8, "Companions that are near it")                               \
    FIELD(int, rivals, 0, 0, 1e8, "Other meat eaters that are near it")                       \
    FIELD(float, chase, 0, -1, 1, "Its turn towards the prey in view; 0 if there is none")    \
    FIELD(float, flee, 0, -1, 1, "Its turn away from the threat in view; 0 if there is none") \
    FIELD(float, company, 0, 0, 1e8, "The peers in view, the nearer counting for more")       \
    FIELD(float, accord, 0, -1e8, 1e8, "The same, each times the cosine between headings")    \
    FIELD(float, length, 1, 0.5, 2.5, "Of its body")                                          \
    FIELD(float, mass, 1, 0, 7, "Its length squared")                                         \
    FIELD(float, metabolism, 1, 0, 4, "Its length to the power 1.5, which scales its rates")  \
    FIELD(float, cone, 0, -1, 1, "The cosine of the edge of its view")                        \
    FIELD(float, rest_cost, 0, 0, 100, "The energy that it spends in a step at rest")         \
    FIELD(float, meat_gain, 0, 0, 1, "The share of meat's energy that it gains")              \
    FIELD(float, to_food, 0, -1, 1, "On the bench, its turn towards plants")                  \
    FIELD(float, to_prey, 0, -1, 1, "On the bench, its turn towards prey")                    \
    FIELD(float, from_threat, 0, -1, 1, "On the bench, its turn away from a threat")          \
    FIELD(float, with_herd, 0, -1, 1, "On the bench, its turn to head as its peers do")
#define LAYERS(LAYER)                                                    \
    LAYER(float, fertility, 0, 1, 0x2a2618, "How fast plants grow")      \
    LAYER(float, woodland, 0, 1, 0x14463c, "0 is grass, and 1 is woods") \
    LAYER(float, plants, 0, 1, 0x527a22, "Energy for grazers")           \
    LAYER(float, carrion, 0, 1e6, 0x822828, "Energy for meat eaters")
// clang-format off
#define SENSES(SENSE, ARRAY)                                                                  \
    SENSE(plants_left) SENSE(carrion_left) SENSE(prey_left) SENSE(threat_left)                \
    SENSE(peers_left) SENSE(heading_left)                                                     \
    SENSE(plants_ahead) SENSE(plants_here) SENSE(carrion_ahead) SENSE(prey_near)              \
    SENSE(prey_ahead) SENSE(threat_near) SENSE(threat_ahead) SENSE(peers_near)                \
    SENSE(peers_ahead) SENSE(heading_ahead) SENSE(energy) SENSE(gut) SENSE(bias)
// clang-format on
#define CAUSES(CAUSE) CAUSE(starved) CAUSE(killed) CAUSE(old_age)
#define ENCOUNTERS(ENCOUNTER) ENCOUNTER(kill)
#define LEDGERS(LEDGER)                                                    \
    LEDGER(intake, "Energy gained from food, for each unit of metabolism") \
    LEDGER(spent, "Energy lost to costs, and to waste in digestion")
#define STATE                                                                   \
    struct {                                                                    \
        double large_grazers, large_hunters, alignment, herd_size, chase, flee; \
        double bench_food, bench_prey, bench_threat, bench_herd;                \
    } scores;
#include <evosim/rules/portable.h>

#if EVO_ON_HOST
#include <evosim/rules/host.h>

void evoi_savanna_show(evo_model_def *def);
#endif
#endif
