/// @file
/// Races for the world `lifelets`: writing one, checking it, and entering it in a tournament.
///
/// A race is handed copies and no world, and the world alone applies costs and effects. That is no
/// sandbox, though: a race is trusted code.
///
/// The structs that come in arrays have no hidden padding, so another language can
/// view a batch as arrays of records.
#ifndef EVOSIM_LIFELETS_H
#define EVOSIM_LIFELETS_H

#include <evosim/registry.h>

/// The limits of a lifelet and of a race.
enum {
    EVO_LIFELET_SEES = 16,     ///< The most lifelets, and the most pieces of food, that one sees.
    EVO_LIFELET_HEARS = 8,     ///< The most calls that one hears.
    EVO_RACE_MAX_MEMORY = 256, ///< The most bytes that one remembers.
    EVO_RACE_MAX_BATCH = 4096  ///< A race with more members is asked several times a step.
};

/// Another lifelet. Here and below, (`dx`, `dy`) leads from the one that perceives to the thing.
typedef struct evo_seen_lifelet {
    double dx;       ///< How far to the right it is.
    double dy;       ///< How far below.
    double distance; ///< The length of (`dx`, `dy`).
    double vx;       ///< Its latest move in x.
    double vy;       ///< And in y.
    double health;   ///< It dies below 0.
    double energy;   ///< What it has to spend.
    uint64_t id;     ///< For a gift or an attack.
    uint64_t race;   ///< A place in the parameter `races`, from 0.
} evo_seen_lifelet;

/// A piece of food.
typedef struct evo_seen_food {
    double dx;       ///< How far to the right it is.
    double dy;       ///< How far below.
    double distance; ///< The length of (`dx`, `dy`).
    double energy;   ///< What its eaters share.
} evo_seen_food;

/// A call, which leads to where the caller stood.
typedef struct evo_heard_call {
    double dx;       ///< How far to the right it is.
    double dy;       ///< How far below.
    double distance; ///< The length of (`dx`, `dy`).
    uint64_t sender; ///< The caller's id.
    uint64_t race;   ///< The caller's race.
    uint32_t symbol; ///< What was called, in ASCII.
    uint32_t age;    ///< 1 in the step after the call.
} evo_heard_call;

/// All that one lifelet perceives. Lists run from the nearest, ties go to the lower id, and entries
/// past the count are zero.
typedef struct evo_lifelet {
    uint64_t id;                               ///< Never reused.
    uint64_t race;                             ///< A place in the parameter `races`, from 0.
    uint64_t age;                              ///< Steps lived.
    double x;                                  ///< How far it is to the right of the centre.
    double y;                                  ///< How far below the centre.
    double vx;                                 ///< Its latest move in x.
    double vy;                                 ///< And in y.
    double health;                             ///< It dies below 0.
    double energy;                             ///< What it has to spend.
    double sight;                              ///< How far it sees.
    double damage;                             ///< Health lost to blows in the latest step.
    double received;                           ///< Energy from gifts in that step.
    double eaten;                              ///< Energy from food in that step.
    bool can_call;                             ///< `talk_delay` is over.
    bool can_give;                             ///< `give_delay` is over.
    bool can_attack;                           ///< `attack_delay` is over.
    bool blocked;                              ///< The edge of the world refused its latest move.
    uint32_t other_count;                      ///< The length of `others`.
    uint32_t food_count;                       ///< The length of `food`.
    uint32_t call_count;                       ///< The length of `calls`.
    evo_seen_lifelet others[EVO_LIFELET_SEES]; ///< The lifelets that it sees.
    evo_seen_food food[EVO_LIFELET_SEES];      ///< The food that it sees.
    evo_heard_call calls[EVO_LIFELET_HEARS];   ///< The calls that it hears.
} evo_lifelet;

/// What one lifelet asks for. It arrives with the velocity last asked for, and all else zero.
///
/// A number that is not finite, an amount that is not above 0, an unknown symbol or a target that
/// is not among `others` is a *foul*: it is counted, and that action is dropped. One that is early,
/// out of reach or too dear is only dropped. With `give_anywhere`, a gift may name any other id.
typedef struct evo_lifelet_request {
    double vx;              ///< Its move in x. A move is cut down to `max_speed`.
    double vy;              ///< Its move in y.
    uint64_t gift_target;   ///< An id, or 0.
    double gift;            ///< Energy.
    uint64_t attack_target; ///< An id, or 0.
    double attack;          ///< Energy, cut down to `attack_max`.
    uint64_t call;          ///< In ASCII: A to Z, 0 to 9, `!`, `?` or `#`.
} evo_lifelet_request;

/// Members of one race. Each array has an entry for each, and is valid during the call.
typedef struct evo_race_batch {
    size_t size;  ///< `sizeof(evo_race_batch)`. Later versions add fields at the end.
    size_t count; ///< How many members there are.
    const evo_lifelet *lifelets;   ///< What each perceives.
    evo_lifelet_request *requests; ///< What each asks for.
    void *memories;      ///< Blocks of the race's `memory_size`: zero at birth, then kept.
    evo_random *randoms; ///< Streams keyed by the seed, the step and the id.
    const void *rules;   ///< For evo_race_param().
} evo_race_batch;

/// Fills in the requests, on the thread that steps the world. A member's request and memory must
/// follow from that member's own entries alone. A failure ends the run.
typedef evo_status evo_decide_fn(const evo_race_batch *batch, void *user, evo_error *error);

/// A way to behave, for lifelets.
typedef struct evo_race {
    size_t size;           ///< `sizeof(evo_race)`
    const char *name;      ///< What the parameter `races` calls it.
    evo_decide_fn *decide; ///< Its behaviour.
    size_t memory_size;    ///< The bytes that each member remembers.
    uint32_t colour;       ///< 0xRRGGBB. 0 gives white.
    uint32_t version;      ///< Snapshots record it.
    void *user;            ///< It must outlive every world that the race is in.
} evo_race;

/// The value of one of the world's parameters, or NaN if it has none of that name. A flag gives 0
/// or 1, a choice its index, and `races` their number.
EVO_API double evo_race_param(const evo_race_batch *batch, const char *name);

/// Adds a copy of a race, which the parameter `races` can then name.
EVO_API evo_status evo_registry_add_race(evo_registry *registry, const evo_race *race,
                                         evo_error *error);

/// Looks for state that a race hides or shares. It plays a match against the built-in races, then
/// again from a copy made on the way, and again with members asked one by one in reverse order.
/// Fails with EVO_CALLBACK if they end differently.
EVO_API evo_status evo_race_check(const evo_race *race, evo_error *error);

/// A side in a tournament.
typedef struct evo_entrant {
    const char *race;                 ///< Its name.
    const evo_genome *const *genomes; ///< For `evolver` only: its founders take these in turn.
    size_t genome_count;              ///< How many there are.
} evo_entrant;

/// Every pair of entrants plays every seed from both seats, with 20 founders a side. There are no
/// births or newcomers, and no limit to age or energy.
typedef struct evo_tournament {
    size_t size;                 ///< `sizeof(evo_tournament)`
    evo_registry *registry;      ///< NULL if all the races are built in.
    const evo_entrant *entrants; ///< The sides.
    size_t count;                ///< At least 2.
    uint32_t seeds;              ///< Seeds 1 to this are played. 0 means 10.
    uint32_t steps;              ///< In a match. 0 means 3,000.
} evo_tournament;

/// One line of a tournament's table.
typedef struct evo_standing {
    uint64_t entrant; ///< An index into `entrants`.
    uint64_t matches; ///< How many it played.
    uint64_t fouls;   ///< In all its matches.
    double points;    ///< 1 for each match with the higher score, and a half for a tie.
    double score;     ///< The survivors' energy over the founders': the mean of its matches.
    double margin;    ///< Half the width of the score's 95% interval.
    double survivors; ///< The mean of its matches.
} evo_standing;

/// Plays a tournament, and writes a line for each entrant: by points, then score, then entry.
EVO_API evo_status evo_tournament_play(const evo_tournament *tournament, evo_standing *table,
                                       evo_error *error);

#endif
