/// @file
/// What an agent does to others, to cells and to its own life.
///
/// A rule changes only its own copy. For anything else it makes a request, and all the requests of
/// a phase are settled together once it is over. The answers can be read in the next phase of
/// agents, unless a phase of births, of arrivals or of the host comes between. An agent may make
/// six requests in a phase, not counting evo_add(), evo_tally() and evo_tell().
#ifndef EVOSIM_RULES_VERBS_H
#define EVOSIM_RULES_VERBS_H

#include <evosim/rules/chance.h>
#ifdef EVOI_SPACE
#include <evosim/rules/senses.h>
#endif

// A request for nobody or nowhere is written and then overwritten. Whether it is one often depends
// on a cell that is far away in memory, and a branch would have to wait for that.
EVOI_INLINE void evoi_request_if(evo_ctx *c, bool meant, int verb, int which, uint32_t target,
                                 double amount)
{
    if (EVOI_SELDOM(c->own_notes >= EVOI_MOST_NOTES || c->notes == c->notes_end)) {
        c->flags |= !meant                           ? 0
                    : c->own_notes < EVOI_MOST_NOTES ? EVOI_LACKS_ROOM
                                                     : EVOI_TOO_MANY_NOTES;
        return;
    }
    evoi_note note = {c->me->evoi_row, target, (uint32_t)verb, (uint32_t)which, amount};
    c->frame.notes[c->notes] = note;
    c->notes += meant;
    c->own_notes += meant;
}
#define evoi_request(c, ...) evoi_request_if(c, true, __VA_ARGS__)

/// The fate that stands for one of CAUSES, where host code calls evo_step_remove().
#define EVO_CAUSE(name) evo_cause_named_##name

/// Dies of one of CAUSES once this phase is over. The first cause stands.
#define evo_die(c, cause) \
    ((void)((c)->fate = (c)->fate ? (c)->fate : (uint32_t)evo_cause_named_##cause))

/// In the rule of EVO_BIRTHS: this child is not born after all.
EVOI_INLINE void evo_decline(evo_ctx *c)
{
    c->fate = EVOI_NOT_BORN;
}

/// Asks for up to 255 children at the next EVO_BIRTHS, each with genes from this agent or its
/// `mate` at random. The mate has no say. Where it may have only one partner, claim it first.
/// None are born if either has died by then. If `mate` is nobody, they have one parent.
EVOI_INLINE void evo_breed_with(evo_ctx *c, const agent *mate, int children)
{
    if (children > 0)
        evoi_request(c, EVOI_BREED, evo_min(children, (int)EVOI_MOST_LITTER),
                     mate->id ? mate->evoi_row : EVOI_NOBODY, 0);
}

/// The same, with no mate.
EVOI_INLINE void evo_breed(evo_ctx *c, int children)
{
    agent nobody = evo_nobody();
    evo_breed_with(c, &nobody, children);
}

/// In place of a gene's `size`: the gene is a switch, or a set of as many bits as its `max` has.
/// Each bit comes from either parent by itself, and flips with the gene's `chance`.
#define EVO_FLIP ((signed char)-1)

/// In the rule of EVO_BIRTHS: the child's second parent, or nobody.
EVOI_INLINE agent evo_mate(const evo_ctx *c)
{
    agent mate = evo_nobody();
    if (c->mate != EVOI_NOBODY)
        evoi_load(c, c->mate, &mate);
    return mate;
}

/// In the rule of EVO_FOUND: whether the user gave this founder its genes.
EVOI_INLINE bool evo_genes_given(const evo_ctx *c)
{
    return c->frame.given;
}

/// The steps that an agent has lived through.
EVOI_INLINE int evo_age(const agent *anyone)
{
    return (int)anyone->evoi_age;
}

/// The children that it has had.
EVOI_INLINE int evo_children(const agent *anyone)
{
    return (int)anyone->evoi_children;
}

EVOI_INLINE void evoi_add(evo_ctx *c, const agent *other, int field, double amount)
{
    EVOI_GLOBAL int64_t *inbox = c->frame.inboxes[field];
    if (EVOI_SELDOM(!inbox)) {
        c->flags |= EVOI_LACKS_INBOX;
        EVOI_ATOMIC_OR(c->frame.added + field / 32, 1u << field % 32);
    } else if (other->id) {
        EVOI_ATOMIC_ADD(inbox + other->evoi_row, evoi_fixed(amount));
    }
}

/// Adds to a field of any agent once the phase is over, as for a blow, a gift or a push on `x`.
/// Amounts are cut to whole numbers of 2^-24, so what one gives is exactly what another takes.
#define evo_add(c, other, field, amount) evoi_add(c, other, evo_field_named_##field, amount)

EVOI_INLINE double evoi_tally(evo_ctx *c, int ledger, double amount)
{
    int kind = c->me->kind < EVOI_KIND_COUNT ? c->me->kind : EVOI_KIND_COUNT - 1;
    int entry = (int)c->side * EVOI_TALLIES + ledger * EVOI_KIND_COUNT + kind;
    EVOI_FORGET(entry); // agents share it, so their loop must not become vector instructions
    c->ledgers[entry] += evoi_fixed(amount);
    return evoi_unfixed(evoi_fixed(amount));
}

/// Adds to one of LEDGERS, under this agent's kind. A ledger is a statistic that runs from the
/// start. Returns the amount as it was entered, cut to a whole number of 2^-24, so books balance
/// exactly if that is what changes hands.
#define evo_tally(c, ledger, amount) evoi_tally(c, evo_ledger_named_##ledger, amount)

/// The number by which host code names one of LEDGERS.
#define EVO_LEDGER(name) evo_ledger_named_##name

EVOI_INLINE void evoi_tell(evo_ctx *c, const agent *teller, int encounter, const agent *other,
                           double amount)
{
    c->flags |= c->frame.notes ? 0 : EVOI_TOO_MANY_NOTES;
    if (!c->frame.notes || !(c->frame.heard >> encounter & 1))
        return;
    if (!c->frame.observed && ~teller->id < c->tellers[encounter])
        return; // a milestone goes to the oldest
    c->tellers[encounter] = ~teller->id;
    evoi_note note = {teller->id ? teller->evoi_row : c->author,
                      other->id ? other->evoi_row : EVOI_NOBODY, EVOI_TELL, (uint32_t)encounter,
                      amount};
    if (c->notes < c->notes_end)
        c->frame.notes[c->notes++] = note;
    else
        c->flags |= EVOI_LACKS_ROOM;
}

/// Tells observers that this agent did one of ENCOUNTERS to `other`, which may be nobody. In the
/// rule of EVO_BIRTHS it is the parent that did.
#define evo_tell(c, encounter, other, amount) evo_tell_of(c, (c)->me, encounter, other, amount)

/// The same, where it was `doer` that did, as either of the two in a rule of EVO_PAIRS may.
#define evo_tell_of(c, doer, encounter, other, amount) \
    evoi_tell(c, doer, evo_encounter_named_##encounter, other, amount)

#ifdef MEMORY
/// The MEMORY floats that this agent keeps from step to step, to read and write. They start as 0.
/// A rule whose agent is `const` may only read them.
EVOI_INLINE float *evo_memory(evo_ctx *c)
{
    bool born = c->me->evoi_row < EVOI_YOUNG;
    for (size_t i = 0; !c->remembers && i < MEMORY; i++)
        c->memory[i] = born ? EVOI_IN(EVOI_FROM, float,
                                      EVOI_MEMORY_COLUMN)[(size_t)c->me->evoi_row * MEMORY + i]
                            : 0;
    c->remembers = true;
    return c->memory;
}
#endif

EVOI_INLINE float evoi_weight(const evo_ctx *c, int block, int index, int length)
{
    return (unsigned)index < (unsigned)length ? c->weights[block][index] : 0;
}

/// One of this agent's own WEIGHTS. It is 0 past the end, and in the rule for a founder or a child.
#define evo_weight(c, block, index) \
    evoi_weight(c, evo_weights_named_##block, index, evoi_length_of_##block)

/// How many links a sparse brain has.
EVOI_INLINE int evo_link_count(const evo_ctx *c)
{
    return c->frame.link_count;
}

/// One of the genes of any living agent's sparse brain, in the form that sparse.h describes. It is
/// 0 past the end, and in the rule for a founder or a child.
EVOI_INLINE uint32_t evo_link_gene(const evo_ctx *c, const agent *anyone, int index)
{
    if (!anyone->id || index < 0 || index >= c->frame.link_count)
        return 0;
    size_t home = c->frame.homes ? c->frame.homes[anyone->evoi_row] : anyone->evoi_row;
    return c->frame.links[home * (size_t)c->frame.link_count + (size_t)index];
}

#ifdef EVOI_SPACE

/// Claims another agent, as its prey or its mate. Of one agent's claims the nearest counts, and of
/// several agents' claims on one other a lottery picks one. Two agents can win each other.
EVOI_INLINE void evo_claim_agent(evo_ctx *c, const agent *other)
{
    bool nearer = other->distance < c->prey_distance
                  || (other->distance == c->prey_distance && other->id < c->prey_id);
    if (other->id && (c->prey == EVOI_NOBODY || nearer)) {
        c->prey = other->evoi_row;
        c->prey_distance = other->distance;
        c->prey_id = other->id;
    }
}

EVOI_INLINE agent evoi_answer(const evo_ctx *c, EVOI_GLOBAL const uint32_t *rows)
{
    agent other = evo_nobody();
    if (rows && rows[c->me->evoi_row]) {
        evoi_load(c, rows[c->me->evoi_row] - 1, &other);
        evoi_relate(c, &other);
    }
    return other;
}

/// The agent that this one won by its claim, or nobody. One that died in that phase cannot be won.
EVOI_INLINE agent evo_won(const evo_ctx *c)
{
    return evoi_answer(c, c->frame.won_agents);
}

/// The agent that won this one, or nobody.
EVOI_INLINE agent evo_taken(const evo_ctx *c)
{
    return evoi_answer(c, c->frame.takers);
}

/// Claims a cell; an agent's last claim counts. A lottery gives each cell to one of its claimants.
/// A child that claims a cell is born only if it wins.
EVOI_INLINE void evo_claim_cell(evo_ctx *c, evo_cell place)
{
    c->cell = place;
    c->claims_cell = true;
}

/// The cell that this agent won, or EVO_OUTSIDE.
EVOI_INLINE evo_cell evo_won_cell(const evo_ctx *c)
{
    return c->frame.won_cells ? (int)c->frame.won_cells[c->me->evoi_row] - 1 : EVO_OUTSIDE;
}

EVOI_INLINE void evoi_at_cell(evo_ctx *c, evoi_verb verb, int layer, evo_cell place, double amount)
{
    evoi_request_if(c, evoi_is_cell(c, place) & (verb != EVOI_ASK || amount > 0), (int)verb + layer,
                    0, (uint32_t)place, amount);
}

/// Asks for an amount of a layer in a cell. If there is too little, all who ask get the same
/// fraction.
#define evo_ask(c, layer, place, amount) \
    evoi_at_cell(c, EVOI_ASK, evo_layer_named_##layer, place, amount)

EVOI_INLINE float evoi_granted(const evo_ctx *c, int layer)
{
    return c->frame.granted[layer] ? (float)evoi_unfixed(c->frame.granted[layer][c->me->evoi_row])
                                   : 0;
}

/// How much of a layer this agent was granted.
#define evo_granted(c, layer) evoi_granted(c, evo_layer_named_##layer)

/// Adds to a layer in a cell, after what was asked of it has been taken.
#define evo_deposit(c, layer, place, amount) \
    evoi_at_cell(c, EVOI_DEPOSIT, evo_layer_named_##layer, place, amount)

/// Sets a layer in a cell, after any deposits. Of several values the greatest stands.
#define evo_put(c, layer, place, value) \
    evoi_at_cell(c, EVOI_PUT, evo_layer_named_##layer, place, value)

#endif
#endif
