// Blobs: discs that drift in a pond, live on light or on each other, and give, bounce or fight when
// they touch.
#ifndef BLOBS_H
#define BLOBS_H

enum { MAX_BLOBS = 10000000, MAX_POWER = 2000000, MAX_SPEED = 10000, MAX_RADIUS = 60 };
enum { MOTHERS = 4, UNRELATED = MOTHERS + 1 }; // a blob knows so many of its mothers
enum { MARK_STEPS = 10, SPLATTER_STEPS = 60 }; // how long the pictures of events last
enum { NO_MARK, GAVE, FOUGHT };
enum { BLOBS, PATCHES, TOTALS, SPLATTERS };

// clang-format off
// Each trait yields a gene, a start_ and a mutate_ parameter, and an argument of the commands. A
// number has a range, the span by which its mutations are scaled, and the founders' range.
#define NUMBERS(X, A) \
    X(A, red, 0, 1, 1, 0, 1, "The red in its colour") \
    X(A, green, 0, 1, 1, 0, 1, "The green in its colour") \
    X(A, blue, 0, 1, 1, 0, 1, "The blue in its colour") \
    X(A, culture, 0, 1, 1, 0, 1, "A custom, also learnt from others") \
    X(A, size, 10, 60, 50, 10, 60, "Radius when adult") \
    X(A, speed, 0, 4, 4, 0, 3, "The speed that it returns to") \
    X(A, growth, 0, 40, 40, 11, 19, "How much light it claims") \
    X(A, spawn_ratio, 0.05, 0.5, 0.45f, 0.5f, 0.5f, "Share of its power that a child costs") \
    X(A, mutation_rate, 0.05, 1, me->mutation_rate, 0.05f, 0.25f, \
      "How much its children differ from it") \
    X(A, attack, 0, 40, 40, me->size / 10, me->size / 10, "The force of its blows") \
    X(A, defence, 1, 40, 39, me->size / 10, me->size / 10, "What blows are divided by") \
    X(A, aggression, 0, 1, 1, 0, 1, "How poor the odds at which it fights") \
    X(A, tolerance, 0, 1, 1, 0.125f, 0.125f, "Any more unlike than this is a foe") \
    X(A, affinity, 0, 1, 1, 0.02f, 0.02f, "Any less unlike than this is a friend") \
    X(A, generosity, 0, 1, 1, 0, 0, "How much of gift_share it gives") \
    X(A, kin_depth, 0, 4, 4, 2, 2, "Generations of kin that it spares") \
    X(A, help_depth, 0, 4, 4, 0, 0, "Generations of kin that it gives to")
#define SWITCHES(X, A) \
    X(A, carnivore, "It eats those that it kills") \
    X(A, sexual, "It mixes a mate's genes into its children") \
    X(A, repair, "It heals faster") \
    X(A, beard, "It wears a green beard, and gives to others that do") \
    X(A, false_beard, "If it has a beard, that does not make it give") \
    X(A, shoot, "It shoots its young away") \
    X(A, stalk, "It clings to those that it attacks") \
    X(A, wander, "Its heading drifts") \
    X(A, larva, "It is slow until it is adult")
#define TRAITS(X, A) NUMBERS(X, A) SWITCHES(X, A) X(A, immunity, ) X(A, preference, )

#define RATE(name, scale) (c->params.mutate_##name * (scale) * parent->mutation_rate)
#define MAY_FLIP(name) \
    (evo_field_named_##name != evo_field_named_carnivore || parent->blooded || !c->params.carnivory_gate)
#define NUMBER_GENE(GENE, name, min, max, span, low, high, help) GENE(float, name, min, max, \
    c->params.mutate_##name > 0, RATE(name, c->params.mutation_scale) * (span), help)
#define SWITCH_GENE(GENE, name, help) \
    GENE(uint8_t, name, 0, 1, MAY_FLIP(name) ? RATE(name, c->params.switch_rate) : 0, EVO_FLIP, help)
#define GENES(GENE) NUMBERS(NUMBER_GENE, GENE) SWITCHES(SWITCH_GENE, GENE) \
    GENE(uint32_t, immunity, 0, 0xffffffffu, RATE(immunity, c->params.immunity_rate), EVO_FLIP, \
         "32 bits; a plague strikes those whose bits are alike") \
    GENE(float, preference, -1, 1, c->params.mutate_preference > 0, \
         RATE(preference, c->params.mutation_scale) * 2, "How much it likes red in a mate")
#define RECOMBINATION c->params.recombination
#define REFLECTING

#define START_NUMBER(FIXED, name, min, max, ...) \
    FIXED(double, start_##name, NAN, min, max, "Every founder's " #name)
#define START_SWITCH(FIXED, name, help) \
    FIXED(double, start_##name, NAN, 0, 1, "Share of founders with " #name)
#define MUTATE(PARAM, name, ...) \
    PARAM(float, mutate_##name, 1, 0, 10, "Scales the mutation of " #name "; 0 freezes it")
#define PARAMS(PARAM, FIXED) \
    FIXED(int, founders, 30, 0, MAX_BLOBS, "Blobs at the start") \
    PARAM(int, max_population, 5000, 1, MAX_BLOBS, "Births stop at this many blobs") \
    PARAM(int, barriers, 0, 0, 16, "Upright walls that cut the pond into rooms") \
    PARAM(double, barrier_gap, 0, 0, 1, "Share of each barrier that is open") \
    PARAM(double, light, 0.006, 0, 1, "Power that falls on a pixel in a step") \
    PARAM(double, light_gradient, 0.5, 0, 1, \
          "Share by which the top is brighter than the middle, and the bottom darker") \
    FIXED(double, patch_size, 85, 10, 100000, "Side of the squares that share light") \
    PARAM(float, half_speed, 4, 0.1, 1000, "At this speed a blob claims half the light") \
    PARAM(float, base_cost, 2, 0, 100, "Upkeep of being alive") \
    PARAM(float, move_cost, 0.07, 0, 100, "Upkeep of a unit of radius times speed") \
    PARAM(float, ability_cost, 0.1, 0, 100, "Upkeep of each of repair, shoot, stalk and beard") \
    PARAM(float, attack_cost, 0.03, 0, 100, "Upkeep of a unit of attack") \
    PARAM(float, defence_cost, 0.03, 0, 100, "Upkeep of a unit of defence") \
    PARAM(float, arms_clash, 0.3, 0, 1600, \
          "Upkeep of a unit of attack times defence, beyond arms_free") \
    PARAM(float, arms_free, 20, 0, 1600, "Attack times defence that is not taxed") \
    PARAM(double, digest_rate, 30, 1, 10000, "Most reserve turned to power in a step") \
    PARAM(double, lifespan, 2000, 0, 1e9, "Mean steps until old age; 0 is never") \
    PARAM(double, spawn_base, 2000, 1, 1e6, "Power needed to breed, whatever the size") \
    PARAM(double, spawn_per_size, 200, 0, 1e4, "More needed for each unit of size") \
    PARAM(double, spawn_efficiency, 0.5, 0.01, 1, \
          "Share of what a mother spends that reaches her child") \
    PARAM(int, spawn_max_overlaps, 0, 0, 1000, "Most others that a mother may be touching") \
    PARAM(double, shoot_range, 100, 0, 10000, "Pixels that shot young travel") \
    PARAM(float, mate_range, 100, 0, 10000, "A mate is nearer than this") \
    PARAM(float, mate_distance, 1, 0, 1, "A mate is at most this unlike") \
    PARAM(float, choosiness, 10, 0, 1000, \
          "By how many times mate_range the reddest mate seems nearer, at a preference of 1") \
    PARAM(float, recombination, 0.5, 0, 0.5, "Chance that a gene comes from the mate") \
    PARAM(double, sex_cost, 0.1, 0, 0.9, "Share of its power that a sexual mother's child loses") \
    PARAM(float, mutation_scale, 0.5, 0, 1, \
          "Deviation of a number's mutation, as a share of its range, at a mutation_rate of 1") \
    PARAM(float, switch_rate, 0.1, 0, 1, "Chance that a switch flips, at a mutation_rate of 1") \
    PARAM(float, immunity_rate, 0.02, 0, 1, \
          "Chance that a bit of immunity flips, at a mutation_rate of 1") \
    PARAM(float, speed_relax, 0.02, 0, 1, \
          "Share of the gap to its wanted speed that a blob closes in a step") \
    PARAM(float, wall_push, 0.1, 0, 4, "Speed that a wall adds, away from it") \
    PARAM(float, wall_jiggle, 1, 0, 4, "Most speed that a wall adds, along it") \
    PARAM(float, stalk_speed, 0.2, 0, 1, "Share of its speed at which a stalker attacks") \
    PARAM(float, larva_speed, 0.25, 0, 1, "Share of its adult speed that a larva has") \
    PARAM(float, wander_turn, 0.2, 0, 1, "Most radians that a wanderer turns in a step") \
    PARAM(float, size_weight, 1, 0, 100, "Weight of radius in likeness; a colour has 1") \
    PARAM(float, culture_weight, 1, 0, 100, "Weight of culture in likeness") \
    PARAM(float, culture_rate, 0.05, 0, 1, \
          "Share of the gap in culture that a peaceful meeting closes") \
    PARAM(bool, colour_from_traits, 0, 0, 1, \
          "Newborns are red for attack, blue for defence, and green unless carnivores") \
    PARAM(float, gift_share, 0.1, 0, 0.5, "Share of its power that the most generous gives") \
    PARAM(double, gift_gain, 0.5, 0, 8, "Power received for each unit given") \
    PARAM(float, beard_gift, 0.5, 0, 1, "The generosity of a beard to a beard") \
    PARAM(bool, beard_blind, 0, 0, 1, "Beards give to all, bearded or not") \
    PARAM(float, harmless, 0.1, 0, 100, "Blobs ignore those whose blows are weaker") \
    PARAM(double, toughness, 0.5, 0.01, 1000, "Damage survived for each pixel of radius") \
    PARAM(float, heal_rate, 0.01, 0, 1000, "Damage that heals in a step") \
    PARAM(float, repair_factor, 10, 0, 1000, "How many times faster repair heals") \
    PARAM(float, carnivore_bite, 4, 1, 100, "How many times harder a carnivore strikes") \
    PARAM(float, carnivore_light, 0, 0, 1, "Share of the usual light that a carnivore claims") \
    PARAM(bool, carnivory_gate, 1, 0, 1, "Diet mutates only in lines that have attacked") \
    PARAM(double, meal_per_radius, 200, 0, 1e4, \
          "Most power in a victim, for each pixel of radius") \
    PARAM(double, meal_efficiency, 0.6, 0, 1, "Share of that power that its killers get") \
    PARAM(double, disaster_rate, 0.0005, 0, 1, "Chance of a disaster in a step") \
    PARAM(double, disaster_radius, 100, 0, 10000, "A disaster kills all within this") \
    PARAM(double, plague_rate, 0, 0, 1, "Chance of a plague in a step") \
    PARAM(int, plague_width, 2, 0, 32, \
          "Most bits of immunity by which the infected differ from the first case") \
    PARAM(double, plague_kill, 0.5, 0, 1, "Chance that one infected dies") \
    NUMBERS(START_NUMBER, FIXED) SWITCHES(START_SWITCH, FIXED) \
    FIXED(double, start_immunity, NAN, 0, 0xffffffffu, \
          "Every founder's immunity, its bits as a number") \
    FIXED(double, start_preference, NAN, -1, 1, "Every founder's preference") \
    NUMBERS(MUTATE, PARAM) SWITCHES(MUTATE, PARAM) MUTATE(PARAM, immunity, ) \
    PARAM(float, mutate_preference, 0, 0, 10, "Scales the mutation of preference; 0 freezes it")

#define CONTINUUM 1350, 680, c->params.patch_size
#define LAYERS(LAYER) \
    LAYER(uint8_t, rock, 0, 1, 0, "1 makes the patch a barrier, and 0 clears it") \
    LAYER(double, light, 0, 1e11, EVO_DERIVED_LAYER, "What is left of this step's light")
#define KINDS(KIND) KIND(blob, 0, 0, 0)

// Users see the fields up to `mothered`. Those from `push_x` on are 0 between steps.
#define FIELDS(FIELD) \
    FIELD(float, vx, 0, -2 * MAX_SPEED, 2 * MAX_SPEED, "Speed to the right") \
    FIELD(float, vy, 0, -2 * MAX_SPEED, 2 * MAX_SPEED, "Speed downward") \
    FIELD(double, power, 0, 0, MAX_POWER, "It starves at 0") \
    FIELD(double, reserve, 0, 0, 1e15, "Food not yet digested") \
    FIELD(float, damage, 0, 0, 1000 * MAX_RADIUS, "Blows not yet healed") \
    FIELD(float, maturity, 0, 0, 1, "0 at birth, 1 when adult") \
    FIELD(uint32_t, age, 0, 0, 0xfffffffeu, "Steps lived") \
    FIELD(uint32_t, lifespan, 0, 0, 0xffffffffu, "The age at which it dies; 0 is none") \
    FIELD(uint8_t, blooded, 0, 0, 1, "It or one of its mothers has attacked") \
    FIELD(uint32_t, depth, 0, 0, 0xffffffffu, "Generations from its founder, through mothers only") \
    FIELD(uint32_t, birth_order, 0, 0, 0xffffffffu, "Children that its mother bore before it") \
    FIELD(uint32_t, mothered, 0, 0, 0xffffffffu, "Children that it is the mother of") \
    FIELD(uint64_t, line_1, 0, 0, 0x1p53, "Its mother's id; the founder stands in for any before it") \
    FIELD(uint64_t, line_2, 0, 0, 0x1p53, "Her mother's") \
    FIELD(uint64_t, line_3, 0, 0, 0x1p53, "The third mother's") \
    FIELD(uint64_t, line_4, 0, 0, 0x1p53, "The fourth's") \
    FIELD(uint32_t, mother_ranks_0, 0, 0, 0xffffffffu, "Its mother's birth order") \
    FIELD(uint32_t, mother_ranks_1, 0, 0, 0xffffffffu, "Her mother's") \
    FIELD(uint32_t, mother_ranks_2, 0, 0, 0xffffffffu, "The third mother's") \
    FIELD(uint32_t, mother_ranks_3, 0, 0, 0xffffffffu, "The fourth's") \
    FIELD(double, old_x, 0, 0, 1e6, "Its x a step ago") \
    FIELD(double, old_y, 0, 0, 1e6, "Its y a step ago") \
    FIELD(float, old_radius, 0, 0, MAX_RADIUS, "Its radius a step ago") \
    FIELD(uint8_t, mark, NO_MARK, 0, FOUGHT, "What it last did: 1 is a gift, and 2 a fight") \
    FIELD(uint8_t, mark_steps, 0, 0, MARK_STEPS, "Steps for which that still shows") \
    FIELD(float, upkeep, 0, 0, 1e9, "What a step costs it at rest") \
    FIELD(float, push_x, 0, -1e9, 1e9, "The sum of its bounces, to the right") \
    FIELD(float, push_y, 0, -1e9, 1e9, "And downward") \
    FIELD(float, pushes, 0, 0, 1e9, "How many those are") \
    FIELD(int, contacts, 0, 0, MAX_BLOBS, "Others that it touches, if it has the power to breed") \
    FIELD(uint8_t, attacked, 0, 0, 1, "It is attacking") \
    FIELD(uint8_t, greeted, 0, 0, 1, "It has just come to touch another in peace")

#define CAUSES(CAUSE) CAUSE(killed) CAUSE(starved) CAUSE(old_age) CAUSE(disaster) CAUSE(plague)
#define ENCOUNTERS(ENCOUNTER) \
    ENCOUNTER(gift) ENCOUNTER(bounce) ENCOUNTER(attack) ENCOUNTER(kill) ENCOUNTER(mating)

// The incomes, less the costs and losses, are the living blobs' power and reserve.
#define LEDGERS(LEDGER) \
    LEDGER(gifts, "Gifts above zero") \
    LEDGER(bounces, "Bounces of wary pairs") \
    LEDGER(battles, "Exchanges of blows") \
    LEDGER(matings, "Births with two parents") \
    LEDGER(income_added, "Power that came with founders and commands") \
    LEDGER(income_light, "Light gathered") \
    LEDGER(income_gifts, "Gifts received") \
    LEDGER(income_meals, "Meals eaten") \
    LEDGER(cost_upkeep, "Upkeep paid") \
    LEDGER(cost_gifts, "Gifts paid") \
    LEDGER(cost_births, "What mothers spent and their children did not get") \
    LEDGER(loss_overflow, "What blobs were too full to hold") \
    LEDGER(loss_deaths, "What the dead held")
// clang-format on

#define BOARD bool rocky;
#define STATE                                         \
    evo_rows splatters;                               \
    float *splatter_x, *splatter_y, *splatter_radius; \
    uint32_t *splatter_colour, generation_max;        \
    uint8_t *splatter_steps;                          \
    double stock;

#include <evosim/rules/portable.h>
#if EVO_ON_HOST
#include <evosim/rules/host.h>
#else
#include <evosim/rules/loops.h>
#endif

typedef enum attitude { FRIENDLY, NEUTRAL, WARY, HOSTILE, APART } attitude;

// What two blobs make of each other.
typedef struct meeting {
    attitude mine, theirs;
    int link; // generations back to a common mother, or UNRELATED
    float unlikeness, dealt, taken;
    bool fights, shies, greets;
} meeting;

// The power at which a blob is ready to have a child, and the most that it holds.
static inline double threshold_of(const evoi_params *params, float size)
{
    return params->spawn_base + params->spawn_per_size * size;
}

// A float, so that `old_radius` holds it exactly.
static inline float radius_of(float size, float maturity)
{
    return size * (2 + maturity) / 3;
}

#if EVO_ON_HOST
static inline uint32_t colour_of(const world *w, size_t row)
{
    return (uint32_t)(lrintf(255 * w->red[row]) << 16 | lrintf(255 * w->green[row]) << 8
                      | lrintf(255 * w->blue[row]));
}

size_t evoi_blobs_row(evo_step *step, int64_t id);
void evoi_blobs_announce(evo_step *step, size_t milestone, size_t row, size_t other);
meeting evoi_blobs_meet(const world *w, size_t row, size_t other);
void evoi_blobs_develop(const world *w, size_t row);
void evoi_blobs_stock(evo_step *step);
void evoi_blobs_bury(evo_step *step, size_t row);
void evoi_blobs_dawn(evo_step *step);
void evoi_blobs_befall(evo_step *step);
void evoi_blobs_define(evo_model_def *def);
void evoi_blobs_define_look(evo_model_def *def);
#endif
#endif
