// The loops around a world's rules. Each works through the items from `c->next` to `c->end`.
#ifndef EVOSIM_RULES_LOOPS_H
#define EVOSIM_RULES_LOOPS_H

#include <evosim/rules/verbs.h>

#define EVOI_IS_WHOLE(type) ((type)0.5 != 0.5)
#define EVOI_NEAREST(type, value, min, max)                               \
    (type)(EVOI_IS_WHOLE(type) ? floor(EVOI_CLAMP(value, min, max) + 0.5) \
                               : EVOI_CLAMP(value, min, max))

#define EVOI_KEEP_AS(type, name, column, value)                       \
    if (set == EVOI_CHILD || !EVOI_UNTOUCHED(me->name, before->name)) \
        EVOI_IN(set, type, column)[row] = (type)(value);
#define EVOI_KEEP(type, name, min, max) \
    EVOI_KEEP_AS(type, name, EVOI_COLUMN_OF(name), EVOI_CLAMP(me->name, (type)(min), (type)(max)))
#define EVOI_KEEP_FIELD(type, name, initial, min, max, help) EVOI_KEEP(type, name, min, max)
#define EVOI_KEEP_GENE(type, name, min, max, ...) EVOI_KEEP(type, name, min, max)

// Whatever a rule left in its copy, the row is within its declarations.
EVOI_INLINE void evoi_store(evo_ctx *c, const agent *me, const agent *before, int set, size_t row)
{
    const uint32_t alive = EVOI_ALIVE;
    if (!EVOI_UNTOUCHED(c->fate, alive) || set == EVOI_CHILD) {
        EVOI_IN(set, uint8_t, EVOI_FATE)[row] = (uint8_t)c->fate;
        c->flags |= set != EVOI_CHILD && c->fate != alive ? EVOI_DEATHS : 0;
    }
    if (EVOI_KIND_COUNT > 1) {
        EVOI_KEEP_AS(uint8_t, kind, EVOI_KIND, evo_min(me->kind, EVOI_KIND_COUNT - 1))
    }
#ifdef EVOI_SPACE
    EVOI_KEEP_AS(evoi_length, x, EVOI_COLUMN_OF(x), evoi_confine(me->x, c->params.width))
    EVOI_KEEP_AS(evoi_length, y, EVOI_COLUMN_OF(y), evoi_confine(me->y, c->params.height))
#endif
    EVOI_BODY(EVOI_KEEP_FIELD)
    EVOI_FIELDS(EVOI_KEEP_FIELD)
    EVOI_GENES(EVOI_KEEP_GENE)
#ifdef MEMORY
    if (set == EVOI_CHILD || c->remembers) {
        EVOI_GLOBAL float *kept = EVOI_IN(set, float, EVOI_MEMORY_COLUMN) + (size_t)row * MEMORY;
        for (int i = 0; i < MEMORY; i++)
            kept[i] = c->remembers ? c->memory[i] : 0;
    }
    c->remembers = false;
#endif
}

EVOI_INLINE void evoi_begin(evo_ctx *c, agent *me, uint64_t key)
{
    c->me = me;
    c->key = key;
    c->draws = 0;
    c->fate = c->side = 0;
    c->own_notes = c->frame.notes ? 0 : EVOI_MOST_NOTES;
    c->prey = c->mate = EVOI_NOBODY;
    c->author = me->evoi_row;
    c->cell = 0;
    c->claims_cell = c->remembers = false;
    for (int block = 0; block < EVOI_BLOCK_COUNT; block++)
        c->weights[block] = c->frame.no_weights;
}

// The dead claim nothing.
EVOI_INLINE void evoi_send_claims(evo_ctx *c, bool young)
{
    (void)c, (void)young;
#ifdef EVOI_SPACE
    if (c->claims_cell && young && !evoi_is_cell(c, c->cell))
        evo_decline(c);
    if (c->prey != EVOI_NOBODY && !c->fate)
        evoi_request(c, EVOI_CLAIM_AGENT, 0, c->prey, 0);
    if (c->claims_cell && !c->fate)
        evoi_at_cell(c, EVOI_CLAIM_CELL, 0, c->cell, 0);
#endif
}

EVOI_INLINE uint32_t evoi_side_of(const evo_ctx *c, size_t row)
{
    return EVOI_IN(EVOI_FROM, uint8_t, EVOI_SIDE)
           && EVOI_IN(EVOI_FROM, uint8_t, EVOI_SIDE)[row] == 1;
}

EVOI_INLINE void evoi_start_agent(evo_ctx *c, size_t row, agent *me)
{
    evoi_load(c, row, me);
    evoi_begin(c, me, evoi_key_branch(c->frame.key, me->id));
    c->side = evoi_side_of(c, row);
    for (int block = 0; c->frame.weights && block < EVOI_BLOCK_COUNT; block++)
        c->weights[block] = c->frame.weights[(size_t)row * EVOI_BLOCK_COUNT + (size_t)block];
}

EVOI_INLINE void evoi_finish_agent(evo_ctx *c, agent *me, const agent *before)
{
    me->evoi_row = before->evoi_row; // in case the rule copied another agent over its own
    evoi_send_claims(c, false);
    evoi_store(c, me, before, EVOI_TO, c->next);
}

// Nothing of an onlooker is kept, so a death, a claim or a new memory would be lost.
EVOI_INLINE void evoi_finish_onlooker(evo_ctx *c, const agent *me, const agent *before)
{
    (void)me, (void)before;
    c->flags |= c->fate || c->prey != EVOI_NOBODY || c->claims_cell ? EVOI_TOO_MANY_NOTES : 0;
#ifdef MEMORY
    for (size_t i = 0; c->remembers && i < MEMORY; i++) {
        float was =
            EVOI_IN(EVOI_FROM, float, EVOI_MEMORY_COLUMN)[(size_t)me->evoi_row * MEMORY + i];
        c->flags |= c->memory[i] < was || c->memory[i] > was ? EVOI_TOO_MANY_NOTES : 0;
    }
#endif
}

// Passes over the dead, and returns the end of the run of living rows that follows them.
EVOI_INLINE size_t evoi_living_until(evo_ctx *c)
{
    if (!c->frame.bereaved)
        return c->end;
    while (c->next < c->end && !evoi_is_alive(c, c->next))
        c->next++;
    size_t stop = c->next;
    while (stop < c->end && evoi_is_alive(c, stop))
        stop++;
    return stop;
}

// The statements see the agent as `evoi_me`, and `evoi_before` tells what they have changed. The
// inner loop is a plain one, which a compiler can turn into vector instructions if they allow it.
#define EVOI_FOR_LIVING(finish, ...)                   \
    for (evoi_borrow_columns(c); c->next < c->end;) {  \
        const size_t evoi_stop = evoi_living_until(c); \
        EVOI_INDEPENDENT                               \
        for (; c->next < evoi_stop; c->next++) {       \
            agent evoi_me = evo_nobody();              \
            evoi_start_agent(c, c->next, &evoi_me);    \
            const agent evoi_before = evoi_me;         \
            __VA_ARGS__;                               \
            finish(c, &evoi_me, &evoi_before);         \
        }                                              \
    }
#define EVOI_FOR_AGENTS(...) EVOI_FOR_LIVING(evoi_finish_agent, __VA_ARGS__)
#define EVOI_FOR_ONLOOKERS(...) EVOI_FOR_LIVING(evoi_finish_onlooker, __VA_ARGS__)

// The few that pass a test are listed first, with no branch, so that no more of the others is read.
#define EVOI_FOR_SOME(test, rule)                                                        \
    evoi_borrow_columns(c);                                                              \
    for (size_t evoi_first = c->next; evoi_first < c->end; evoi_first += EVOI_SIFTED) {  \
        const size_t evoi_many = evo_min(c->end - evoi_first, (size_t)EVOI_SIFTED);      \
        uint32_t evoi_passes[EVOI_SIFTED], evoi_rows[EVOI_SIFTED], evoi_count = 0;       \
        for (size_t evoi_i = 0; evoi_i < evoi_many; evoi_i++) {                          \
            agent evoi_me = evo_nobody();                                                \
            evoi_load(c, evoi_first + evoi_i, &evoi_me);                                 \
            evoi_passes[evoi_i] =                                                        \
                (bool)EVOI_CHOSEN(test)((const evo_ctx *)c, (const agent *)&evoi_me);    \
        }                                                                                \
        for (size_t evoi_i = 0; evoi_i < evoi_many; evoi_count += evoi_passes[evoi_i++]) \
            evoi_rows[evoi_count] = (uint32_t)(evoi_first + evoi_i);                     \
        for (uint32_t evoi_i = 0; evoi_i < evoi_count; evoi_i++) {                       \
            if (!evoi_is_alive(c, c->next = evoi_rows[evoi_i]))                          \
                continue;                                                                \
            agent evoi_me = evo_nobody();                                                \
            evoi_start_agent(c, c->next, &evoi_me);                                      \
            const agent evoi_before = evoi_me;                                           \
            EVOI_CHOSEN(rule)(c, &evoi_me);                                              \
            evoi_finish_agent(c, &evoi_me, &evoi_before);                                \
        }                                                                                \
    }
enum { EVOI_SIFTED = 4 * EVOI_CHUNK };

#define EVOI_FETCH_BLOCK(name, length, ...) \
    for (int i = 0; i < (length); i += 16)  \
        EVOI_PREFETCH(soon[evo_weights_named_##name] + i);

// Weights are too many to stay in the nearest caches, so those of a later agent are asked for.
EVOI_INLINE void evoi_fetch_weights(const evo_ctx *c)
{
    if (!c->frame.weights || c->next + 4 >= c->end)
        return;
    EVOI_GLOBAL const float *EVOI_GLOBAL const *soon =
        c->frame.weights + (c->next + 4) * EVOI_BLOCK_COUNT;
    EVOI_WEIGHTS(EVOI_FETCH_BLOCK)(void) soon;
}

// In place, since no rule is running.
#define EVOI_RECEIVE_AS(type, name, value)                                                     \
    inbox = c->frame.inboxes[evo_field_named_##name];                                          \
    for (size_t row = c->next; inbox && (row = evoi_next_letter(inbox, row, c->end)) < c->end; \
         row++) {                                                                              \
        EVOI_GLOBAL type *number =                                                             \
            (EVOI_GLOBAL type *)c->frame.columns[EVOI_COLUMN(EVOI_FROM, EVOI_COLUMN_OF(name))] \
            + row;                                                                             \
        double sum = (double)*number + evoi_unfixed(inbox[row]);                               \
        *number = (type)(fates[row] ? *number : (value));                                      \
    }
#define EVOI_RECEIVE(type, name, min, max) \
    EVOI_RECEIVE_AS(type, name, EVOI_NEAREST(type, sum, min, max))
#define EVOI_RECEIVE_FIELD(type, name, initial, min, max, help) EVOI_RECEIVE(type, name, min, max)
#define EVOI_RECEIVE_GENE(type, name, min, max, ...) EVOI_RECEIVE(type, name, min, max)
#define EVOI_RECEIVE_PLACE(name, side) \
    EVOI_RECEIVE_AS(evoi_length, name, \
                    evoi_confine(EVOI_NEAREST(evoi_length, sum, -1e9, 1e9), c->params.side))

// The next row to which something was added, or `end`. Most have nothing.
EVOI_INLINE size_t evoi_next_letter(EVOI_GLOBAL const int64_t *inbox, size_t row, size_t end)
{
    while (row + 4 <= end && !(inbox[row] | inbox[row + 1] | inbox[row + 2] | inbox[row + 3]))
        row += 4;
    if (row + 4 <= end)
        return row
               + (size_t)(!inbox[row] + !(inbox[row] | inbox[row + 1])
                          + !(inbox[row] | inbox[row + 1] | inbox[row + 2]));
    while (row < end && !inbox[row])
        row++;
    return row;
}

EVOI_INLINE void evoi_receive(evo_ctx *c)
{
    EVOI_GLOBAL const int64_t *inbox = 0;
    EVOI_GLOBAL const uint8_t *fates =
        (EVOI_GLOBAL const uint8_t *)c->frame.columns[EVOI_COLUMN(EVOI_FROM, EVOI_FATE)];
    (void)inbox, (void)fates;
#ifdef EVOI_SPACE
    EVOI_RECEIVE_PLACE(x, width)
    EVOI_RECEIVE_PLACE(y, height)
#endif
    EVOI_BODY(EVOI_RECEIVE_FIELD)
    EVOI_FIELDS(EVOI_RECEIVE_FIELD)
    EVOI_GENES(EVOI_RECEIVE_GENE)
}

#define EVOI_INITIAL(type, name, initial, ...) me->name = (type)(initial);
#define EVOI_RANDOM_GENE(type, name, min, max, ...)                                      \
    me->name = EVOI_IS_WHOLE(type) && (double)(min) >= -0x1p31 && (double)(max) < 0x1p31 \
                   ? (type)evo_between(c, (int)(double)(min), (int)(double)(max))        \
                   : (type)evo_uniform(c, (float)(min), (float)(max));

EVOI_INLINE void evoi_start_founder(evo_ctx *c, agent *me)
{
    EVOI_BODY(EVOI_INITIAL)
    EVOI_FIELDS(EVOI_INITIAL)
#ifdef GRID
    me->x = evo_between(c, 0, c->params.width - 1);
    me->y = evo_between(c, 0, c->params.height - 1);
    evo_turn(c, evo_between(c, 0, EVOI_LAST_HEADING));
#elif defined EVOI_SPACE
    me->x = evoi_confine(evo_uniform(c, 0, (float)c->params.width), c->params.width);
    me->y = evoi_confine(evo_uniform(c, 0, (float)c->params.height), c->params.height);
#endif
#ifdef PLANE
    evo_turn(c, evo_any_angle(c));
#endif
    (void)me;
    if (!c->frame.given) {
        EVOI_GENES(EVOI_RANDOM_GENE)
    }
}

#define EVOI_COPY(type, name, ...) to->name = from->name;

// A genome from the user stands, whatever the world's rule for founders says.
EVOI_INLINE void evoi_end_founder(evo_ctx *c, agent *to, const agent *from)
{
    (void)from, (void)to;
    c->flags |= c->fate ? EVOI_TOO_MANY_NOTES : 0;
    c->fate = EVOI_ALIVE;
    if (c->frame.given) {
        EVOI_GENES(EVOI_COPY)
    }
}

#define EVOI_FOR_FOUNDERS(statement)                            \
    EVOI_FOR_AGENTS(evoi_start_founder(c, &evoi_me); statement; \
                    evoi_end_founder(c, &evoi_me, &evoi_before))

#ifdef RECOMBINATION
#define EVOI_FROM_MATE evo_chance(c, RECOMBINATION)
#else
#define EVOI_FROM_MATE (evo_bits(c) & 1)
#endif

EVOI_INLINE double evoi_rebound(double value, double min, double max)
{
#ifdef REFLECTING
    if ((value < min || value > max) && max > min) {
        double period = 2 * (max - min), past = value - min;
        past -= period * floor(past / period);
        return min + evoi_min(past, period - past);
    }
#endif
    return (void)min, (void)max, value;
}

EVOI_INLINE uint64_t evoi_inherit_bits(evo_ctx *c, uint64_t bits, uint64_t mates, double max,
                                       double chance)
{
    for (uint64_t bit = 1; bit && (double)bit <= max; bit <<= 1) {
        if (c->mate != EVOI_NOBODY && EVOI_FROM_MATE)
            bits ^= (bits ^ mates) & bit;
        bits ^= chance > 0 && evo_chance(c, chance) ? bit : 0;
    }
    return bits;
}

#define EVOI_MATES(type, name) \
    (c->mate == EVOI_NOBODY ? me->name : EVOI_IN(EVOI_FROM, type, EVOI_COLUMN_OF(name))[c->mate])

// EVO_FLIP is known by its type, since a `size` may draw and must be worked out only once.
#define EVOI_INHERIT(type, name, min, max, chance, size, help)                               \
    if (sizeof(size) == 1 && (double)(size) < 0) {                                           \
        me->name =                                                                           \
            (type)evoi_inherit_bits(c, (uint64_t)me->name, (uint64_t)EVOI_MATES(type, name), \
                                    (double)(max), (double)(chance)*c->params.mutation);     \
    } else {                                                                                 \
        if (c->mate != EVOI_NOBODY && EVOI_FROM_MATE)                                        \
            me->name = EVOI_MATES(type, name);                                               \
        if (evo_chance(c, (double)(chance)*c->params.mutation)) {                            \
            double step = (double)(size); /* which may draw too */                           \
            double mutant = evoi_rebound((double)me->name + step * evo_normal(c), min, max); \
            me->name = EVOI_NEAREST(type, mutant, min, max);                                 \
        }                                                                                    \
    }

// A child has its parent's kind and body, mutated genes, and every field as it starts.
EVOI_INLINE void evoi_conceive(evo_ctx *c, evoi_brood brood, uint32_t nth, agent *me,
                               const agent *parent)
{
    evoi_load(c, brood.parent, me);
    evoi_begin(c, me, evoi_key_branch(evoi_key_branch(c->frame.key, me->id), brood.nth + nth));
    c->side = evoi_side_of(c, brood.parent);
    c->mate = brood.mate;
    (void)parent;
    me->id = me->evoi_age = me->evoi_children = 0;
    me->evoi_row = EVOI_YOUNG | (brood.first + nth); // no living agent's
    EVOI_FIELDS(EVOI_INITIAL)
    EVOI_GENES(EVOI_INHERIT)
}

#define EVOI_FOR_BROODS(rule, keep_parent)                                                       \
    for (evoi_borrow_columns(c); c->next < c->end; c->next++) {                                  \
        evoi_brood evoi_b = c->frame.broods[c->next];                                            \
        agent evoi_parent = evo_nobody(), evoi_before = evo_nobody(), evoi_child = evo_nobody(); \
        evoi_load(c, evoi_b.parent, &evoi_parent);                                               \
        evoi_before = evoi_parent;                                                               \
        for (uint32_t evoi_n = 0; evoi_n < evoi_b.count; evoi_n++) {                             \
            evoi_conceive(c, evoi_b, evoi_n, &evoi_child, &evoi_before);                         \
            EVOI_CHOSEN(rule)(c, &evoi_child, &evoi_parent);                                     \
            evoi_child.evoi_row = EVOI_YOUNG | (evoi_b.first + evoi_n);                          \
            evoi_send_claims(c, true);                                                           \
            evoi_store(c, &evoi_child, &evoi_child, EVOI_CHILD, evoi_b.first + evoi_n);          \
            evoi_parent.evoi_children += c->fate == EVOI_ALIVE;                                  \
        }                                                                                        \
        c->fate = EVOI_ALIVE;                                                                    \
        if (keep_parent)                                                                         \
            evoi_store(c, &evoi_parent, &evoi_before, EVOI_TO, evoi_b.parent);                   \
    }

#include <evosim/rules/pairs.h>

#ifdef SENSES
#define EVOI_FLOATS(type) ((int)(sizeof(type) / sizeof(float)))

EVOI_INLINE senses evoi_no_senses(void)
{
    senses none;
    for (int i = 0; i < EVOI_FLOATS(senses); i++)
        ((float *)&none)[i] = 0;
    return none;
}

EVOI_INLINE void evoi_keep_senses(const evo_ctx *c, senses sensed)
{
    *(EVOI_GLOBAL senses *)(c->frame.senses + c->next * c->frame.sense_stride) = sensed;
}

EVOI_INLINE senses evoi_surveyed(const evo_ctx *c)
{
    size_t home = c->frame.homes ? c->frame.homes[c->next] : c->next;
    return ((EVOI_GLOBAL const senses *)c->frame.surveyed)[home];
}

EVOI_INLINE senses evoi_kept_senses(const evo_ctx *c)
{
    size_t at = c->next * c->frame.sense_stride;
    return *(EVOI_GLOBAL const senses *)(c->frame.senses + at);
}
#endif

#ifdef ACTIONS
EVOI_INLINE actions evoi_actions(const evo_ctx *c)
{
    size_t at = c->next * c->frame.action_stride;
    return *(EVOI_GLOBAL const actions *)(c->frame.actions + at);
}

/// What the agent's brain has just said, in the rule that acts on its senses. Elsewhere, all are 0.
EVOI_INLINE actions evo_actions(const evo_ctx *c)
{
    actions none;
    for (int i = 0; i < EVOI_FLOATS(actions); i++)
        ((float *)&none)[i] = 0;
    return c->frame.actions ? evoi_actions(c) : none;
}
#endif

#ifdef EVOI_SPACE
#define EVOI_LOAD_LAYER(type, name, ...) \
    here->name = ((EVOI_GLOBAL const type *)c->frame.layers[evo_layer_named_##name])[place];
#define EVOI_KEEP_LAYER(type, name, initial, max, ...)                             \
    if (!EVOI_UNTOUCHED(here->name, before->name)) {                               \
        ((EVOI_GLOBAL type *)c->frame.new_layers[evo_layer_named_##name])[place] = \
            (type)EVOI_CLAMP(here->name, (type)0, (type)(max));                    \
    }

EVOI_INLINE void evoi_load_cell(const evo_ctx *c, size_t place, int x, int y, cell *here)
{
    here->x = x;
    here->y = y;
    EVOI_LAYERS(EVOI_LOAD_LAYER)
}

// A rule for cells has no agent. What it calls that needs one finds `nobody`, standing in the cell.
EVOI_INLINE void evoi_begin_cell(evo_ctx *c, size_t place, const cell *here, agent *nobody)
{
    nobody->x = EVOI_PLACE_OF(here->x, 0, c->params.width, EVOI_ACROSS);
    nobody->y = EVOI_PLACE_OF(here->y, 0, c->params.height, EVOI_DOWN);
    nobody->evoi_row = EVOI_NOBODY;
    evoi_begin(c, nobody, evoi_key_branch(c->frame.key, place));
}

EVOI_INLINE void evoi_keep_cell(evo_ctx *c, size_t place, const cell *here, const cell *before)
{
    EVOI_LAYERS(EVOI_KEEP_LAYER)
}

// Line by line, in a plain loop that a compiler can turn into vector instructions.
#define EVOI_FOR_CELLS(statement)                                                              \
    for (evoi_borrow_columns(c); c->next < c->end;) {                                          \
        const int evoi_y = (int)c->next / EVOI_ACROSS, evoi_from = (int)c->next % EVOI_ACROSS; \
        const int evoi_to = evo_min(evoi_from + (int)(c->end - c->next), EVOI_ACROSS);         \
        EVOI_INDEPENDENT                                                                       \
        for (int evoi_x = evoi_from; evoi_x < evoi_to; evoi_x++) {                             \
            size_t evoi_place = (size_t)evoi_y * (size_t)EVOI_ACROSS + (size_t)evoi_x;         \
            agent evoi_nobody = evo_nobody();                                                  \
            cell evoi_here, evoi_before;                                                       \
            evoi_load_cell(c, evoi_place, evoi_x, evoi_y, &evoi_here);                         \
            evoi_load_cell(c, evoi_place, evoi_x, evoi_y, &evoi_before);                       \
            evoi_begin_cell(c, evoi_place, &evoi_here, &evoi_nobody);                          \
            statement;                                                                         \
            evoi_keep_cell(c, evoi_place, &evoi_here, &evoi_before);                           \
        }                                                                                      \
        c->next += (size_t)(evoi_to - evoi_from);                                              \
    }

// What a cell gains if each gives `share` of itself to its four neighbours. Walls keep it in.
#define EVOI_FLOW(layer, dx, dy)                                                     \
    (evo_layer(c, layer,                                                             \
               evo_cell_at(c,                                                        \
                           EVOI_PLACE_OF(evoi_beside(evoi_x + (dx), EVOI_ACROSS), 0, \
                                         c->params.width, EVOI_ACROSS),              \
                           EVOI_PLACE_OF(evoi_beside(evoi_y + (dy), EVOI_DOWN), 0,   \
                                         c->params.height, EVOI_DOWN)))              \
     - (double)evoi_here.layer)

EVOI_INLINE int evoi_beside(int place, int side)
{
    return EVOI_WRAPS ? place : EVOI_CLAMP(place, 0, side - 1);
}

#define EVOI_LAY_LAYER(type, name, initial, ...) evoi_here.name = (type)(initial);
#define EVOI_SETTER(type, name, initial, max, ...)                        \
    EVOI_INLINE void evo_set_layer_named_##name(cell *here, double value) \
    {                                                                     \
        here->name = EVOI_NEAREST(type, value, 0, max);                   \
    }
EVOI_LAYERS(EVOI_SETTER)
#endif

#endif
