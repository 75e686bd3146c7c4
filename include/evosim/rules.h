/// @file
/// A world as one file of rules for one agent. The engine owns the loops, so the same text runs on
/// any number of threads, and compiles as C11, C++17 and OpenCL C, with the same bits.
///
/// The file has three parts: declarations, then this header and the rules, then #EVO_WORLD. Only
/// KINDS must be declared. Each list is a macro that names its lines, such as
/// `#define FIELDS(FIELD) FIELD(float, energy, 30, 0, 300, "It starves at 0")`.
///
/// - `GRID` or `PLANE` is `width, height, EVO_WALLED` or `width, height, EVO_WRAPPED`. It gives
///   each agent a body, and the world the parameters `width` and `height`.
/// - `CONTINUUM`, in their place, is `width, height, cell_size`: a walled plane in doubles, whose
///   cells are equal and at most that large. Its bodies have a `radius`, and no heading.
/// - `DIAGONALS`, defined as nothing, gives a body on a grid eight headings in place of four.
/// - `KINDS(KIND)` lists `(name, founders, lifetime, colour)`: the values of `me->kind`. A lifetime
///   of 0 is endless.
/// - `PARAMS(PARAM, FIXED)` lists `(type, name, default, min, max, help)`, for `c->params.name`.
///   Only a PARAM may change in mid-run.
/// - `INPUTS(INPUT)` lists the same, for `c->inputs.name`, which evo_world_input() sets.
/// - `FIELDS(FIELD)` lists the same, for `me->name`, which every newborn starts afresh.
/// - `GENES(GENE)` lists `(type, name, min, max, chance, size, help)`, for `me->name`, which is
///   inherited, and with that chance moves by a normal step of that size, which may be #EVO_FLIP.
///   Both may use `parent`. A mutant stops at the end of its range, unless `REFLECTING` is defined.
/// - `RECOMBINATION` is the chance that a gene comes from the mate, if not a half.
/// - `MEMORY` is a number of floats, for evo_memory().
/// - `WEIGHTS(BLOCK)` lists `(name, count, limit, spread, chance, size, help)`, for evo_weight()
///   and a brain of your own. The numbers are those of #EVO_BRAIN_WEIGHTS.
/// - `LAYERS(LAYER)` lists `(type, name, initial, max, colour, help)`: a number from 0 to `max` in
///   every cell. The last ones may have the colour `EVO_DERIVED_LAYER`, for `rebuild` to fill.
/// - `SENSES(SENSE, ARRAY)` lists `(name)` or `(name, count)`: the members of `senses`.
/// - `ACTIONS(ACTION)` lists `(name)`: the members of `actions`.
/// - `BOARD` is the members of a struct, with no pointers, that host code writes for evo_board().
/// - `CAUSES(CAUSE)` and `ENCOUNTERS(ENCOUNTER)` list `(name)`, for evo_die() and evo_tell().
/// - `LEDGERS(LEDGER)` lists `(name, help)`, for evo_tally().
///
/// A type is `float`, `double`, `int` or `bool`; all but a parameter may also be `uint8_t`,
/// `uint16_t`, `uint32_t`, `int64_t` or `uint64_t`. Ranges, counts and colours are constants, and
/// the other numbers may use `c->params`. The engine keeps every field, gene and layer within its
/// range, after each rule. A world has at most 16 kinds, 8 layers, 4 blocks of weights and 32
/// phases, of which those with a `sense` and an `act` take two, and each setting that names a
/// rule takes one.
///
/// `USUAL(RANGE)` only saves time, where the senses of most agents are alike, as when they see
/// nothing. Its lines are `(sense, least, most)`, in constants, and a sense with no line is usually
/// 0. With #EVO_CHOOSE and dense brains of rectified or linear units, the engine tries to prove
/// what each brain chooses within those ranges, and then runs it only when a sense lies outside
/// them.
///
/// To change a world without copying it, see rules/variant.h.
///
/// A program that follows this text keeps working. Its compiled form lasts for one release.
#ifndef EVOSIM_RULES_H
#define EVOSIM_RULES_H

#ifdef __GNUC__
// A phase decides what its rule is handed, whether the rule needs it or not.
#pragma GCC diagnostic ignored "-Wunused-parameter"
// Compilers only warn of these, and each would run as nonsense.
#pragma GCC diagnostic error "-Wsizeof-pointer-div"
#ifndef __cplusplus
#pragma GCC diagnostic error "-Wimplicit-function-declaration"
#pragma GCC diagnostic error "-Wincompatible-pointer-types"
#pragma GCC diagnostic error "-Wint-conversion"
#ifndef __clang__
#pragma GCC diagnostic error "-Wdiscarded-qualifiers"
#endif
#endif
#endif

#include <evosim/rules/portable.h>
#if EVO_ON_HOST
#include <evosim/rules/host.h>
#else
#include <evosim/rules/loops.h>
#endif

// The body of EVO_WORLD is run once to list its phases, and again for each range of each phase.
#if EVO_ON_HOST
#define EVOI_PLAN(...)                                  \
    do {                                                \
        evoi_plan *evoi_p = (evoi_plan *)c->frame.plan; \
        if (c->frame.phase == EVOI_DO_PLAN) {           \
            __VA_ARGS__;                                \
        }                                               \
    } while (0)
#else
#define EVOI_PLAN(...) ((void)0)
#endif

#define EVOI_PHASE(type, name, host, kind, amount, ...)                     \
    do {                                                                    \
        EVOI_PLAN(evoi_plan_phase(evoi_p, type, name, host, kind, amount)); \
        if (c->phases_passed++ == c->frame.phase) {                         \
            __VA_ARGS__                                                     \
        }                                                                   \
    } while (0)
#define EVOI_RULE(type, name, ...) EVOI_PHASE(type, name, 0, 0, 0, __VA_ARGS__)

/// A phase: `void rule(evo_ctx *c, agent *me)` for each living agent.
#define EVO_EACH(rule) EVOI_RULE(EVOI_EACH, #rule, EVOI_FOR_AGENTS(EVOI_CHOSEN(rule)(c, &evoi_me)))

/// The same, only for those for which `bool test(const evo_ctx *c, const agent *me)` holds. Where
/// they are few and the rule is long, that is quicker than an `if` in the rule.
#define EVO_EACH_IF(test, rule) EVOI_RULE(EVOI_EACH, #rule, EVOI_FOR_SOME(test, rule))

#define EVOI_SENSING(type, loop, sense, me)                                                \
    EVOI_RULE(type, #sense,                                                                \
              loop(senses evoi_in = evoi_no_senses(); EVOI_CHOSEN(sense)(c, me, &evoi_in); \
                   evoi_keep_senses(c, evoi_in)))
#define EVOI_ACTING(type, act, ...) EVOI_RULE(type, #act, EVOI_FOR_AGENTS(__VA_ARGS__))

/// A phase: `void sense(evo_ctx *c, const agent *me, senses *in)`, then every brain, then
/// `void act(evo_ctx *c, agent *me, const actions *out)`.
#define EVO_THINK(sense, act)                                                         \
    do {                                                                              \
        EVOI_SENSING(EVOI_SENSE, EVOI_FOR_ONLOOKERS, sense, (const agent *)&evoi_me); \
        EVOI_ACTING(EVOI_ACT, act, const actions evoi_out = evoi_actions(c);          \
                    EVOI_CHOSEN(act)(c, &evoi_me, &evoi_out));                        \
    } while (0)

/// The same, for `void act(evo_ctx *c, agent *me, int choice)`. The choice is the EVO_ACTION() with
/// the highest output, and of equal ones the last.
#define EVO_CHOOSE(sense, act)                                                        \
    do {                                                                              \
        EVOI_SENSING(EVOI_SENSE, EVOI_FOR_ONLOOKERS, sense, (const agent *)&evoi_me); \
        EVOI_ACTING(EVOI_CHOOSE, act,                                                 \
                    EVOI_CHOSEN(act)(c, &evoi_me, (int)c->frame.choices[c->next]));   \
    } while (0)

/// The same, for a brain of your own over WEIGHTS, in place of one of the engine's. It is two
/// phases: `void sense(evo_ctx *c, agent *me, senses *in)`, which may change its agent and make
/// requests, and `void act(evo_ctx *c, agent *me, const senses *in)`, which has the answers. If the
/// world has ACTIONS too, the engine's brain runs between the two, and `act` can call
/// evo_actions().
#define EVO_SENSE(sense, act)                                      \
    do {                                                           \
        EVOI_SENSING(EVOI_LOOK, EVOI_FOR_AGENTS, sense, &evoi_me); \
        EVOI_ACTING(EVOI_EACH, act, evoi_fetch_weights(c);         \
                    const senses evoi_in = evoi_kept_senses(c);    \
                    EVOI_CHOSEN(act)(c, &evoi_me, &evoi_in));      \
    } while (0)

/// As #EVO_THINK, where host code must find what agents sense, as in tables of the world's own.
/// `void survey(evo_step *step, void *in, bool acting)` comes first. `in` is the zeroed `senses` of
/// every agent in id order, and the rule `sense` starts from what the survey leaves there. `acting`
/// is false when someone only asks what agents sense: it may then write only to scratch columns.
#define EVO_SURVEY(survey_, sense, act)                                                        \
    do {                                                                                       \
        EVOI_PLAN(evoi_p->survey = (survey_));                                                 \
        EVOI_RULE(EVOI_SENSE, #sense,                                                          \
                  EVOI_FOR_ONLOOKERS(senses evoi_in = evoi_surveyed(c);                        \
                                     EVOI_CHOSEN(sense)(c, (const agent *)&evoi_me, &evoi_in); \
                                     evoi_keep_senses(c, evoi_in)));                           \
        EVOI_ACTING(EVOI_ACT, act, const actions evoi_out = evoi_actions(c);                   \
                    EVOI_CHOSEN(act)(c, &evoi_me, &evoi_out));                                 \
    } while (0)

/// A phase off a grid: `void rule(evo_ctx *c, const agent *older, const agent *younger)` once for
/// each two bodies that overlap. It works through evo_add(), and may not die or claim. `younger` is
/// seen from `older`.
#define EVO_PAIRS(rule) EVOI_RULE(EVOI_PAIRS, #rule, EVOI_FOR_PAIRS(rule))

/// A phase: `void rule(evo_ctx *c, agent *child, agent *parent)` for each child that was asked for
/// with evo_breed(), that the selector allows and that fits under the cap. The child has its
/// parent's kind and body, and genes that have already mutated. The rule may make the parent pay
/// for it, or call evo_decline(). The dead are removed, and the young take part in any later phase.
#define EVO_BIRTHS(rule) EVOI_RULE(EVOI_BIRTHS, #rule, EVOI_FOR_BROODS(rule, true))

/// A phase that replaces every agent, after each `steps` steps. Each kind gets as many children as
/// it had founders. Their parents are picked by #EVO_MERIT, in proportion unless `selection` says
/// otherwise. The rule is as for #EVO_BIRTHS. #EVO_CAP does not limit their number.
#define EVO_GENERATION(rule, steps) \
    EVOI_PHASE(EVOI_GENERATION, #rule, 0, 0, (double)(steps), EVOI_FOR_BROODS(rule, false))

/// `void rule(evo_ctx *c, agent *me)` runs for each agent that #EVO_GENERATION is about to replace,
/// once the parents have been picked. It may name a cause of death with evo_die(). Those that get
/// none count as removed, unless some kind has a lifetime.
#define EVO_RETIRE(rule) \
    EVOI_RULE(EVOI_RETIRE, #rule, EVOI_FOR_AGENTS(EVOI_CHOSEN(rule)(c, &evoi_me)))

/// The rule, as for #EVO_BIRTHS, sees each child that host code asks for with evo_step_breed().
/// What it does to the parent is not kept, and neither the selector nor #EVO_CAP has a say.
#define EVO_CONCEIVE(rule) EVOI_RULE(EVOI_CONCEIVE, #rule, EVOI_FOR_BROODS(rule, false))

/// The natural rule of #EVO_GENERATION, in place of "roulette", as evo_selector_create() takes it.
#define EVO_SELECTION(rule) EVOI_PLAN(evoi_p->selection = (rule))

/// Each child of #EVO_GENERATION has two parents.
#define EVO_SEXUAL() EVOI_PLAN(evoi_p->sexual = true)

/// A phase in which `count` founders of a kind appear, such as food. A fraction is a chance of one
/// more.
#define EVO_ARRIVE(kind, count) EVOI_PHASE(EVOI_ARRIVE, #kind, 0, kind, (double)(count), (void)c;)

/// A phase: `void rule(evo_ctx *c, cell *here)` for each cell. It may read layers, but finds no
/// agents and makes no requests.
#define EVO_CELLS(rule) \
    EVOI_RULE(EVOI_CELLS, #rule, EVOI_FOR_CELLS(EVOI_CHOSEN(rule)(c, &evoi_here)))

#define EVOI_ALONE(name, statement) \
    EVOI_RULE(EVOI_CELLS_ALONE, name, c->alone = true; EVOI_FOR_CELLS(statement))

/// The same and quicker, for a rule that reads only `here`. It may not call evo_layer().
#define EVO_EACH_CELL(rule) EVOI_ALONE(#rule, EVOI_CHOSEN(rule)(c, &evoi_here))

/// A phase in which every cell of a layer gains `amount`.
#define EVO_GROW(layer, amount) \
    EVOI_ALONE("grow " #layer,  \
               evo_set_layer_named_##layer(&evoi_here, evoi_here.layer + (double)(amount)))

/// A phase in which every cell of a layer loses a `share` of what it holds.
#define EVO_DECAY(layer, share) \
    EVOI_ALONE("decay " #layer, \
               evo_set_layer_named_##layer(&evoi_here, evoi_here.layer *(1.0 - (share))))

/// A phase in which every cell of a layer gives a `share` of what it holds to its four neighbours.
#define EVO_DIFFUSE(layer, share)                                                           \
    EVOI_RULE(EVOI_CELLS, "diffuse " #layer,                                                \
              EVOI_FOR_CELLS(evo_set_layer_named_##layer(                                   \
                  &evoi_here, evoi_here.layer                                               \
                                  + (share) / 4.0                                           \
                                        * (EVOI_FLOW(layer, -1, 0) + EVOI_FLOW(layer, 1, 0) \
                                           + EVOI_FLOW(layer, 0, -1) + EVOI_FLOW(layer, 0, 1)))))

/// A phase for what is truly global: `void function(evo_step *step)`, with the calls of step.h, on
/// one thread and with the agents in id order. Define it under `#if EVO_ON_HOST`.
#define EVO_HOST(function) EVOI_PHASE(EVOI_HOST, #function, function, 0, 0, (void)c;)

/// A promise that the host code of a step leaves every field, gene and layer within its range. The
/// engine then spares the pass over all the columns that would follow each host phase.
#define EVO_TRUST_HOST() EVOI_PLAN(evoi_p->trusts_host = true)

/// A function like that of #EVO_HOST runs once at the start, after the layers are laid and before
/// the founders come.
#define EVO_BEGIN(function) EVOI_PHASE(EVOI_BEGIN, #function, function, 0, 0, (void)c;)

/// Host code: `void function(evo_step *step, size_t row)` sees each agent that has died of a cause,
/// in id order, just before its row is removed. It may not add or remove agents.
#define EVO_ON_DEATH(cause, function) \
    EVOI_PLAN(evoi_p->undertakers[evo_cause_named_##cause] = (function))

/// Host code: `void function(evo_step *step, size_t milestone, size_t row, size_t other)` passes a
/// milestone in the world's own words, with evo_step_milestone(). Milestone 0 is the first birth,
/// of `row` to `other`, and those of ENCOUNTERS follow in their order.
#define EVO_HERALD(function) EVOI_PLAN(evoi_p->herald = (function))

/// `void rule(evo_ctx *c, cell *here)` gives each cell its first values.
#define EVO_LAY(rule) EVOI_RULE(EVOI_LAY, #rule, EVOI_FOR_CELLS(EVOI_CHOSEN(rule)(c, &evoi_here)))

/// `void rule(evo_ctx *c, agent *me)` finishes each founder, which comes with a random place,
/// heading and genes. Genes that the user gave stand, whatever it sets. It cannot sense other
/// agents, but may read layers, and call evo_deposit() and evo_put().
#define EVO_FOUND(rule) \
    EVOI_RULE(EVOI_FOUND, #rule, EVOI_FOR_FOUNDERS(EVOI_CHOSEN(rule)(c, &evoi_me)))

/// `void rule(evo_ctx *c, agent *me)` works out the fields that follow from an agent's genes, its
/// WEIGHTS and the parameters alone, so that no other rule has to. It runs for each founder and
/// newborn, for an agent that is edited, and for all when a parameter changes. A rule that changes
/// a gene must call it itself. It makes no requests, may not die, and may not look at others.
#define EVO_DEVELOP(rule) \
    EVOI_RULE(EVOI_DEVELOP, #rule, EVOI_FOR_AGENTS(EVOI_CHOSEN(rule)(c, &evoi_me)))

#define EVOI_ASKING(type, rule)                              \
    EVOI_RULE(type, #rule,                                   \
              EVOI_FOR_ONLOOKERS(c->frame.results[c->next] = \
                                     (double)EVOI_CHOSEN(rule)(c, (const agent *)&evoi_me)))

/// `float rule(evo_ctx *c, const agent *me)` scores an agent for selectors. Without it, the score
/// is the first of FIELDS, or else the agent's age.
#define EVO_MERIT(rule) EVOI_ASKING(EVOI_MERIT, rule)

/// `uint32_t rule(evo_ctx *c, const agent *me)` gives an agent's colour, as 0xRRGGBB.
#define EVO_COLOUR(rule) EVOI_ASKING(EVOI_COLOUR, rule)

/// No birth or arrival takes the population above `most`. A lottery decides who is born.
#define EVO_CAP(most) EVOI_PLAN(evoi_p->cap = (double)(most))

/// Bounds the time that a heap of agents takes. Space is cut into squares of this `side`. Where
/// more than `most` agents stand in one, only about `most` can be found by others, and a lottery
/// picks them afresh in each step. #EVO_PAIRS leaves out two that are both hidden.
#define EVO_CROWD(side, most) EVOI_PLAN(evoi_p->crowd_side = (side); evoi_p->crowd_most = (most))

/// Brains are dense networks with up to two hidden layers, of which 0 leaves one out. This is the
/// default, with none. Sizes may come from FIXED parameters. No parameter may choose between this
/// and the three forms below.
#define EVO_DENSE(first, second) EVOI_PLAN(evoi_plan_mind(evoi_p, EVOI_DENSE, first, second))

/// Brains have one hidden layer, and `memory` more outputs that they sense in the next step.
#define EVO_RECURRENT(hidden, memory) \
    EVOI_PLAN(evoi_plan_mind(evoi_p, EVOI_RECURRENT, hidden, memory))

/// Brains have a fixed number of links, whose ends evolve too. See sparse.h.
#define EVO_SPARSE(neurons, links) EVOI_PLAN(evoi_plan_mind(evoi_p, EVOI_SPARSE, neurons, links))

/// Brains are graphs that gain and lose neurons and links. The graph is then the whole genome, so
/// the world can have no GENES or WEIGHTS.
#define EVO_GRAPH() EVOI_PLAN(evoi_plan_mind(evoi_p, EVOI_GRAPH, 0, 0))

/// What every neuron applies, in place of tanh: an evo_activation.
#define EVO_NEURONS(function) EVOI_PLAN(evoi_p->activation = (function))

/// The outputs of a dense or sparse brain are plain sums, whatever its hidden neurons apply.
#define EVO_LINEAR_OUTPUTS() EVOI_PLAN(evoi_p->linear_outputs = true)

/// A brain's weights stay within `limit` of 0. Founders' are normal with deviation `spread`. Each
/// of a child's mutates with that `chance`, by a normal step of that `size`. With a `size` of 0,
/// founders' and mutants' are uniform within `spread`. The defaults are 8, 0.5, 0.05 and 0.3.
/// With a `chance` of INFINITY, a child inherits no weights and gets a founder's, as a control.
/// Sparse and graph brains use only `chance`, for each link.
#define EVO_BRAIN_WEIGHTS(limit, spread, chance, size) \
    EVOI_PLAN(evoi_plan_heredity(&evoi_p->brain, limit, spread, chance, size))

/// Agents of this kind get no brain and none of the user's genomes. Their actions and their choice
/// are 0.
#define EVO_MINDLESS(kind) EVOI_PLAN(evoi_p->mindless |= 1u << (kind))

/// The version of these rules, if not 1. Raise it when a change alters results.
#define EVO_RULES_VERSION(version) EVOI_PLAN(evoi_p->rules_version = (version))

/// Parameters for which `holds` is false are refused, with a message that is formed as by printf().
#define EVO_REQUIRE(holds, ...) \
    EVOI_PLAN(if (!(holds)) evo_error_set(&evoi_p->refusal, EVO_INVALID, __VA_ARGS__))

/// The steps a second at which the world is good to watch, if not 30.
#define EVO_PACE(steps) EVOI_PLAN(evoi_p->pace = (steps))

/// The statistics that are shown first, each as a string.
#define EVO_HEADLINES(...)                                                 \
    EVOI_PLAN(static const char *const evoi_names[] = {__VA_ARGS__, NULL}; \
              evoi_p->headlines = evoi_names)

#define EVOI_EXTRA(...)                                       \
    EVOI_PLAN(static const evoi_extra evoi_e = {__VA_ARGS__}; \
              evoi_p->extras[evoi_p->extra_count++ % EVOI_MOST_EXTRAS] = &evoi_e)

/// A value of `preset`, which stands for settings such as `"width=512 height=512"`. This and the
/// next four statements take constants, are read once, and may appear 64 times between them.
#define EVO_PRESET(name, settings, help) \
    EVOI_EXTRA(EVOI_PRESET, #name, settings, help, 0, 0, 0, 0, 0, 0)

/// A brush for front ends, which gives the command `paint` settings such as `"grass=1 trees=0"`.
/// These replace the brushes that each layer has by default.
#define EVO_BRUSH(name, settings) EVOI_EXTRA(EVOI_BRUSH, #name, settings, 0, 0, 0, 0, 0, 0, 0)

/// Names a layer's next value, from 0 to its `max`, and says how such a cell is drawn. One layer of
/// `uint8_t` or `bool` may have labels, and `paint` then takes one as `with`. The last values may
/// have a colour of 0, as for "an agent is here". They are never drawn, painted or painted over.
#define EVO_LABEL(layer, name, glyph, colour) \
    EVOI_EXTRA(EVOI_LABEL, #name, 0, 0, evo_layer_named_##layer, 0, 0, glyph, colour, 0)

/// A statistic: how many cells hold from `least` to `most`, in a layer of `uint8_t` or `bool`.
#define EVO_COUNT(name, layer, least, most, help) \
    EVOI_EXTRA(EVOI_COUNT, #name, 0, help, evo_layer_named_##layer, least, most, 0, 0, 0)

/// Host code: `void function(evo_step *step, evo_shape style)` draws over the layers and under the
/// agents. `style` has the `colour`, and the `legend` of a new entry in the picture's key.
#define EVO_DECORATE(function, name, glyph, colour) \
    EVOI_EXTRA(EVOI_DECORATION, #name, 0, 0, 0, 0, 0, glyph, colour, function)

/// `void function(evo_model_def *definition)` may add to the model before it is registered:
/// commands, reports, importers, a picture of its own. What it points to must last. It may
/// write to the descriptors that it finds, and `tables`, their `columns` and `commands` have room
/// for 16 more. A `layout`, `measure` or `rebuild` that it sets runs as well as the engine's.
#define EVO_DEFINE(function) EVOI_PLAN(evoi_p->define = (function))

// clang flattens only one call deep, so every function from here to EVO_WORLD is flattened too.
#if EVO_ON_HOST && defined __clang__ && defined __GNUC__
#pragma clang attribute push(__attribute__((flatten)), apply_to = function)
#define EVOI_END_OF_RULES _Pragma("clang attribute pop")
#else
#define EVOI_END_OF_RULES
#endif

// With EVOI_INLINE, gcc may flatten evoi_run before it has read the rules, and leave them out.
static inline void evoi_list_phases(evo_ctx *c);

EVOI_FLATTEN static void evoi_run(const evoi_frame *frame, uint32_t begin, uint32_t end)
{
#if EVO_ON_HOST
    if (frame->phase == EVOI_DO_CONFINE) {
        evoi_confine_table((const world *)frame->state, begin, end);
        return;
    }
    if (frame->phase == EVOI_DO_CONFINE_CELLS) {
        evoi_confine_cells((const world *)frame->state, begin, end);
        return;
    }
#endif
    evo_ctx context, *c = &context;
    agent nobody = evo_nobody();
    c->frame = *frame;
#if EVO_ON_HOST
    c->lender = frame;
#endif
    c->params = *(EVOI_GLOBAL const evoi_params *)frame->params;
    c->inputs = *(EVOI_GLOBAL const evoi_inputs *)frame->inputs;
    c->time = frame->time;
    c->phases_passed = c->flags = 0;
    c->alone = false;
    const uint32_t chunk = begin / EVOI_CHUNK;
    c->next = begin;
    c->end = end;
    if (frame->broods) {
        begin = frame->broods[c->next].first;
        end = frame->broods[c->end - 1].first + frame->broods[c->end - 1].count;
    }
    c->first_note = c->notes = (uint64_t)begin * frame->room;
    c->notes_end = (uint64_t)end * frame->room;
    c->prey_distance = 0;
    c->prey_id = 0;
    evoi_begin(c, &nobody, frame->key);
    int64_t ledgers[2 * EVOI_TALLIES + 1] = {0};
    c->ledgers = ledgers;
    uint64_t tellers[EVOI_ENCOUNTER_COUNT + 1] = {0};
    c->tellers = tellers;
#ifdef MEMORY
    float memory[MEMORY];
    c->memory = memory;
#endif

    EVOI_PLAN(evoi_plan_declarations(c, evoi_p));
    if (frame->phase == EVOI_DO_RECEIVE) {
        evoi_receive(c);
    } else if (frame->phase == EVOI_DO_FOUND) {
        EVOI_FOR_FOUNDERS((void)c)
#ifdef EVOI_SPACE
    } else if (frame->phase == EVOI_DO_LAY) {
        EVOI_FOR_CELLS(EVOI_LAYERS(EVOI_LAY_LAYER)(void) c)
#endif
    } else {
        evoi_list_phases(c);
    }

    if (c->notes > c->first_note) {
        evoi_sheaf span = {c->first_note, c->notes - c->first_note};
        frame->spans[chunk] = span;
    }
    if (c->flags)
        EVOI_ATOMIC_OR(frame->flags, c->flags);
    for (int i = 0; i < 2 * EVOI_TALLIES; i++) {
        int64_t sum = c->ledgers[i] + (i < EVOI_TALLIES ? c->ledgers[EVOI_TALLIES + i] : 0);
        if (sum)
            EVOI_ATOMIC_ADD(frame->ledgers + i, sum);
    }
}

#if EVO_ON_HOST

/// The function that #EVO_WORLD defines, which adds the world to a registry. By default the file is
/// a plug-in. Define this as another name first, to link several worlds into one program.
#ifndef EVO_ENTRY
#define EVO_ENTRY evo_plugin_v1
#endif

#ifdef GRID
#define EVOI_SPACE_FLAGS true, false, false
#elif defined PLANE
#define EVOI_SPACE_FLAGS false, true, false
#elif defined CONTINUUM
#define EVOI_SPACE_FLAGS false, false, true
#else
#define EVOI_SPACE_FLAGS false, false, false
#endif

#define EVOI_WORLD(entry, name, help)                                                          \
    EVOI_END_OF_RULES                                                                          \
    evo_status entry(evo_registry *registry, evo_error *error);                                \
    evo_status entry(evo_registry *registry, evo_error *error)                                 \
    {                                                                                          \
        static const evoi_declarations declarations = {EVOI_LAYOUT_VERSION,                    \
                                                       name,                                   \
                                                       help,                                   \
                                                       evoi_items,                             \
                                                       sizeof evoi_items / sizeof *evoi_items, \
                                                       sizeof(world),                          \
                                                       offsetof(world, params),                \
                                                       offsetof(world, inputs),                \
                                                       offsetof(world, board),                 \
                                                       EVOI_SPACE_FLAGS,                       \
                                                       evoi_usual,                             \
                                                       evoi_bind,                              \
                                                       evoi_run};                              \
        return evo_registry_add_rules(registry, &declarations, error);                         \
    }                                                                                          \
    static inline void evoi_list_phases(evo_ctx *c)

#else

// A work-item takes one chunk.
#define EVOI_WORLD(entry, name, help)                                         \
    __kernel void evo_phase(__global const evoi_frame *given, uint32_t count) \
    {                                                                         \
        evoi_frame frame = *given;                                            \
        uint32_t begin = (uint32_t)get_global_id(0) * EVOI_CHUNK;             \
        evoi_run(&frame, begin, evo_min(begin + EVOI_CHUNK, count));          \
    }                                                                         \
    static inline void evoi_list_phases(evo_ctx *c)

#endif

#ifndef EVO_VARIANT
/// Ends the file, with a body in braces that lists the phases of a step in order, and the other
/// statements above. It may use `if` and `for` on `c->params` and `c->time`, and do nothing else.
#define EVO_WORLD(name, help) EVOI_WORLD(EVO_ENTRY, #name, help)
#else
#define EVO_WORLD(name, help) static inline void evoi_list_inherited(evo_ctx *c)
#endif

#endif
