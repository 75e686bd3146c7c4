// The loops around a world's rules. Each works through the items from `c->next` to `c->end`.
#ifndef EVOSIM_RULES_LOOPS_H
#define EVOSIM_RULES_LOOPS_H

#include <evosim/rules/verbs.h>

#define EVOI_IS_WHOLE(type) ((type)0.5 != 0.5)
#define EVOI_NEAREST(type, value, min, max)                               \
    (type)(EVOI_IS_WHOLE(type) ? floor(EVOI_CLAMP(value, min, max) + 0.5) \
                               : EVOI_CLAMP(value, min, max))
#define EVOI_KEEP(type, name, min, max) \
    to->name = (type)EVOI_CLAMP(from->name, (type)(min), (type)(max));
#define EVOI_KEEP_FIELD(type, name, initial, min, max, help) EVOI_KEEP(type, name, min, max)
#define EVOI_KEEP_GENE(type, name, min, max, ...) EVOI_KEEP(type, name, min, max)

// Whatever a rule left in its copy, the row is within its declarations.
EVOI_INLINE void evoi_store(const evo_ctx *c, const agent *from, EVOI_GLOBAL evoi_row *to)
{
    to->head.fate = (uint8_t)c->fate;
    to->head.kind = from->kind < EVOI_KIND_COUNT ? from->kind : (uint8_t)(EVOI_KIND_COUNT - 1);
#ifdef EVOI_SPACE
    to->head.x = (float)evoi_confine(from->x, c->params.width);
    to->head.y = (float)evoi_confine(from->y, c->params.height);
#endif
    EVOI_BODY(EVOI_KEEP_FIELD)
    FIELDS(EVOI_KEEP_FIELD)
    GENES(EVOI_KEEP_GENE)
#ifdef MEMORY
    for (int i = 0; i < MEMORY; i++)
        to->memory[i] = from->memory[i];
#endif
}

EVOI_INLINE void evoi_begin(evo_ctx *c, agent *me, uint64_t key)
{
    c->me = me;
    c->key = key;
    c->draws = 0;
    c->fate = c->side = 0;
    c->own_notes = c->frame.notes ? 0 : EVOI_MOST_NOTES;
    c->prey = EVOI_NOBODY;
    c->cell = 0;
    c->claims_cell = false;
}

// The dead claim nothing. A ticket goes by the claimant's home, or by its parent's.
EVOI_INLINE void evoi_send_claims(evo_ctx *c, uint32_t home)
{
    (void)c, (void)home;
#ifdef EVOI_SPACE
    if (c->claims_cell && c->me->evoi_row & EVOI_YOUNG && !evoi_is_cell(c, c->cell))
        evo_decline(c);
    if (c->prey != EVOI_NOBODY && !c->fate)
        evoi_request(c, EVOI_CLAIM_AGENT, (int)home, c->prey, 0);
    if (c->claims_cell && !c->fate)
        evoi_at_cell(c, EVOI_CLAIM_CELL, (int)home, c->cell, 0);
#endif
}

#define EVOI_FETCH_LAYER(type, name, ...) \
    EVOI_PREFETCH((EVOI_GLOBAL const type *)c->frame.layers[evo_layer_named_##name] + place);

// Rows are sorted by place, in strips from the top. So the cells that will soon be wanted, and have
// not been seen yet, lie a little further on and a little below.
EVOI_INLINE void evoi_fetch_ground(const evo_ctx *c)
{
#ifdef EVOI_SPACE
    EVOI_GLOBAL const evoi_head *soon = &evoi_row_at(c, evo_min(c->next + 40, c->end - 1))->head;
    int place = evo_min((int)soon->y + 4, c->params.height - 1) * c->params.width + (int)soon->x;
    LAYERS(EVOI_FETCH_LAYER)(void) place;
#endif
    (void)c;
}

// Loads the next living agent. With `carry`, the dead are copied on as they are.
EVOI_INLINE bool evoi_next_agent(evo_ctx *c, agent *me, bool carry)
{
    for (; c->next < c->end; c->next++) {
        EVOI_GLOBAL const evoi_row *row = evoi_row_at(c, c->next);
        if (row->head.fate == EVOI_ALIVE) {
            evoi_fetch_ground(c);
            evoi_load(c, c->next++, me);
            evoi_begin(c, me, evoi_key_branch(c->frame.key, me->id));
            c->side = row->head.side;
            return true;
        }
        if (carry)
            ((EVOI_GLOBAL evoi_row *)c->frame.to)[c->next] = *row;
    }
    return false;
}

EVOI_INLINE void evoi_keep_agent(evo_ctx *c, const agent *me, uint32_t row)
{
    evoi_head head = evoi_row_at(c, row)->head;
    EVOI_GLOBAL evoi_row *to = (EVOI_GLOBAL evoi_row *)c->frame.to + row;
    to->head = head;
    evoi_store(c, me, to);
    c->flags |= (uint32_t)((to->head.x != head.x) | (to->head.y != head.y)) * EVOI_MOVED;
}

EVOI_INLINE void evoi_finish_agent(evo_ctx *c, agent *me)
{
    me->evoi_row = c->next - 1; // in case the rule copied another agent over its own
    evoi_send_claims(c, evoi_row_at(c, c->next - 1)->head.home);
    evoi_keep_agent(c, me, c->next - 1);
}

// Nothing of an onlooker is kept, so a death or a claim would be lost.
EVOI_INLINE void evoi_finish_onlooker(evo_ctx *c)
{
    c->flags |= c->fate || c->prey != EVOI_NOBODY || c->claims_cell ? EVOI_TOO_MANY_NOTES : 0;
}

#define EVOI_FOR_AGENTS(me) \
    for (agent me = evo_nobody(); evoi_next_agent(c, &(me), true); evoi_finish_agent(c, &(me)))
#define EVOI_FOR_ONLOOKERS(me) \
    for (agent me = evo_nobody(); evoi_next_agent(c, &(me), false); evoi_finish_onlooker(c))

#define EVOI_RECEIVE(type, name, min, max)                                          \
    if (inbox[evo_field_named_##name]) {                                            \
        double sum = (double)me.name + evoi_unfixed(inbox[evo_field_named_##name]); \
        me.name = EVOI_NEAREST(type, sum, min, max);                                \
    }
#define EVOI_RECEIVE_FIELD(type, name, initial, min, max, help) EVOI_RECEIVE(type, name, min, max)
#define EVOI_RECEIVE_GENE(type, name, min, max, ...) EVOI_RECEIVE(type, name, min, max)

EVOI_INLINE void evoi_receive(evo_ctx *c)
{
    EVOI_FOR_AGENTS (me) {
        EVOI_GLOBAL const int64_t *inbox = c->frame.inbox + (size_t)me.evoi_row * EVOI_NUMBER_COUNT;
        (void)inbox;
#ifdef EVOI_SPACE
        EVOI_RECEIVE(evoi_length, x, -1e9, 1e9)
        EVOI_RECEIVE(evoi_length, y, -1e9, 1e9)
#endif
        EVOI_BODY(EVOI_RECEIVE_FIELD)
        FIELDS(EVOI_RECEIVE_FIELD)
        GENES(EVOI_RECEIVE_GENE)
    }
}

#define EVOI_INITIAL(type, name, initial, ...) me->name = (type)(initial);
#define EVOI_RANDOM_GENE(type, name, min, max, ...)                                      \
    me->name = EVOI_IS_WHOLE(type) && (double)(min) >= -0x1p31 && (double)(max) < 0x1p31 \
                   ? (type)evo_between(c, (int)(double)(min), (int)(double)(max))        \
                   : (type)evo_uniform(c, (float)(min), (float)(max));

EVOI_INLINE void evoi_start_founder(evo_ctx *c, agent *me)
{
    EVOI_BODY(EVOI_INITIAL)
    FIELDS(EVOI_INITIAL)
#ifdef GRID
    me->x = evo_between(c, 0, c->params.width - 1);
    me->y = evo_between(c, 0, c->params.height - 1);
    evo_turn(c, evo_between(c, 0, 3));
#elif defined PLANE
    me->x = evo_uniform(c, 0, (float)c->params.width);
    me->y = evo_uniform(c, 0, (float)c->params.height);
    evo_turn(c, evo_any_angle(c));
#endif
    (void)me;
    if (!c->frame.given) {
        GENES(EVOI_RANDOM_GENE)
    }
}

// A genome from the user stands, whatever the world's rule for founders says.
EVOI_INLINE void evoi_end_founder(evo_ctx *c, agent *to)
{
    EVOI_GLOBAL const evoi_row *from = evoi_row_at(c, c->next - 1);
    (void)from, (void)to;
    c->flags |= c->fate ? EVOI_TOO_MANY_NOTES : 0;
    c->fate = EVOI_ALIVE;
    if (c->frame.given) {
        GENES(EVOI_COPY)
    }
}

#define EVOI_FOR_FOUNDERS(statement)     \
    EVOI_FOR_AGENTS (evoi_me) {          \
        evoi_start_founder(c, &evoi_me); \
        statement;                       \
        evoi_end_founder(c, &evoi_me);   \
    }

#define EVOI_INHERIT(type, name, min, max, chance, size, help)   \
    if (mate && evo_bits(c) & 1)                                 \
        me->name = mate->name;                                   \
    if (evo_chance(c, (double)(chance)*c->params.mutation)) {    \
        double step = (double)(size); /* which may draw too */   \
        double mutant = (double)me->name + step * evo_normal(c); \
        me->name = EVOI_NEAREST(type, mutant, min, max);         \
    }

// A child has its parent's kind and body, mutated genes, and every field as it starts.
EVOI_INLINE void evoi_conceive(evo_ctx *c, evoi_brood brood, uint32_t nth, agent *me)
{
    EVOI_GLOBAL const evoi_row *mate = brood.mate == EVOI_NOBODY ? 0 : evoi_row_at(c, brood.mate);
    (void)mate;
    evoi_load(c, brood.parent, me);
    evoi_begin(c, me, evoi_key_branch(evoi_key_branch(c->frame.key, me->id), brood.nth + nth));
    c->side = evoi_row_at(c, brood.parent)->head.side;
    me->id = me->evoi_age = me->evoi_children = 0;
    me->evoi_row = EVOI_YOUNG | (brood.first + nth); // no living agent's
    FIELDS(EVOI_INITIAL)
    GENES(EVOI_INHERIT)
#ifdef MEMORY
    for (int i = 0; i < MEMORY; i++)
        me->memory[i] = 0;
#endif
}

#define EVOI_FOR_BROODS(rule, keep_parent)                                              \
    for (; c->next < c->end; c->next++) {                                               \
        evoi_brood evoi_b = c->frame.broods[c->next];                                   \
        agent evoi_parent = evo_nobody(), evoi_child = evo_nobody();                    \
        evoi_load(c, evoi_b.parent, &evoi_parent);                                      \
        for (uint32_t evoi_n = 0; evoi_n < evoi_b.count; evoi_n++) {                    \
            evoi_conceive(c, evoi_b, evoi_n, &evoi_child);                              \
            rule(c, &evoi_child, &evoi_parent);                                         \
            evoi_child.evoi_row = EVOI_YOUNG | (evoi_b.first + evoi_n);                 \
            evoi_send_claims(c, evoi_row_at(c, evoi_b.parent)->head.home);              \
            evoi_store(c, &evoi_child,                                                  \
                       (EVOI_GLOBAL evoi_row *)c->frame.young + evoi_b.first + evoi_n); \
            evoi_parent.evoi_children += c->fate == EVOI_ALIVE;                         \
        }                                                                               \
        c->fate = EVOI_ALIVE;                                                           \
        if (keep_parent)                                                                \
            evoi_keep_agent(c, &evoi_parent, evoi_b.parent);                            \
    }

#ifdef PLANE
// Each pair is taken once, from its older member, and has a stream of its own.
EVOI_INLINE bool evoi_next_touching(evo_ctx *c, agent *other)
{
    while (evoi_next_near(c, other)) {
        if (other->id > c->me->id && other->distance < c->me->radius + other->radius) {
            c->key = evoi_key_branch(evoi_key_branch(c->frame.key, c->me->id), other->id);
            c->draws = 0;
            return true;
        }
    }
    return false;
}
#endif

#ifdef SENSES
#define EVOI_FLOATS(type) ((int)(sizeof(type) / sizeof(float)))

EVOI_INLINE senses evoi_no_senses(void)
{
    senses none;
    for (int i = 0; i < EVOI_FLOATS(senses); i++)
        ((float *)&none)[i] = 0;
    return none;
}

#ifdef USUAL
#define EVOI_USUAL(name, least, most)                               \
    for (size_t i = 0; i < sizeof low->name / sizeof(float); i++) { \
        ((float *)&low->name)[i] = (float)(least);                  \
        ((float *)&high->name)[i] = (float)(most);                  \
    }

EVOI_INLINE void evoi_usual_senses(senses *low, senses *high)
{
    *low = *high = evoi_no_senses();
    USUAL(EVOI_USUAL)
}
#endif

EVOI_INLINE void evoi_keep_senses(const evo_ctx *c, senses sensed)
{
#ifdef USUAL
    senses low, high;
    evoi_usual_senses(&low, &high);
    int within = 0;
    while (within < EVOI_FLOATS(senses) && ((float *)&sensed)[within] >= ((float *)&low)[within]
           && ((float *)&sensed)[within] <= ((float *)&high)[within])
        within++;
    c->frame.usual[c->next - 1] = within == EVOI_FLOATS(senses);
#endif
    *(EVOI_GLOBAL senses *)(c->frame.senses + (size_t)(c->next - 1) * c->frame.sense_stride) =
        sensed;
}

EVOI_INLINE senses evoi_kept_senses(const evo_ctx *c)
{
    size_t at = (size_t)(c->next - 1) * c->frame.sense_stride;
    return *(EVOI_GLOBAL const senses *)(c->frame.senses + at);
}
#endif

#ifdef ACTIONS
EVOI_INLINE actions evoi_actions(const evo_ctx *c)
{
    size_t at = (size_t)(c->next - 1) * c->frame.action_stride;
    return *(EVOI_GLOBAL const actions *)(c->frame.actions + at);
}
#endif

#ifdef EVOI_SPACE
#define EVOI_LOAD_LAYER(type, name, ...) \
    here->name = ((EVOI_GLOBAL const type *)c->frame.layers[evo_layer_named_##name])[c->next];
#define EVOI_KEEP_LAYER(type, name, initial, max, ...)                           \
    ((EVOI_GLOBAL type *)c->frame.new_layers[evo_layer_named_##name])[c->next] = \
        (type)EVOI_CLAMP(here->name, (type)0, (type)(max));

EVOI_INLINE cell evoi_first_cell(const evo_ctx *c)
{
    cell here;
    here.x = (int)c->next % c->params.width;
    here.y = (int)c->next / c->params.width;
    return here;
}

// A rule for cells has no agent. What it calls that needs one finds `nobody`, standing in the cell.
EVOI_INLINE bool evoi_next_cell(evo_ctx *c, cell *here, agent *nobody)
{
    if (c->next == c->end)
        return false;
    LAYERS(EVOI_LOAD_LAYER)
    nobody->x = (evoi_length)here->x;
    nobody->y = (evoi_length)here->y;
    nobody->evoi_row = EVOI_NOBODY;
    evoi_begin(c, nobody, evoi_key_branch(c->frame.key, c->next));
    return true;
}

EVOI_INLINE void evoi_keep_cell(evo_ctx *c, cell *here, int x, int y)
{
    LAYERS(EVOI_KEEP_LAYER)
    c->next++;
    here->x = x + 1 == c->params.width ? 0 : x + 1;
    here->y = y + (here->x == 0);
}

#define EVOI_FOR_CELLS(statement)                         \
    agent evoi_nobody = evo_nobody();                     \
    cell evoi_here = evoi_first_cell(c);                  \
    while (evoi_next_cell(c, &evoi_here, &evoi_nobody)) { \
        int evoi_x = evoi_here.x, evoi_y = evoi_here.y;   \
        statement;                                        \
        evoi_keep_cell(c, &evoi_here, evoi_x, evoi_y);    \
    }

// What a cell gains if each gives `share` of itself to its four neighbours. Walls keep it in.
#define EVOI_FLOW(layer, dx, dy)                                                        \
    (evo_layer(c, layer,                                                                \
               evo_cell_at(c, (evoi_length)evoi_beside(evoi_x + (dx), c->params.width), \
                           (evoi_length)evoi_beside(evoi_y + (dy), c->params.height)))  \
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
LAYERS(EVOI_SETTER)
#endif

#endif
