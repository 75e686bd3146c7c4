// What each lifelet sees and hears, and what the races that have no brain ask for.
#include "lifelets.h"

typedef struct scene {
    const evo_step *step;
    const world *w;
    const evo_neighbours *lifelets, *calls;
    double widest_call;
    senses *in;
} scene;

typedef struct listener {
    const world *w;
    const outlook *me;
} listener;

static bool is_audible(const evo_neighbour *call, void *context)
{
    const listener *l = context;
    double reach = l->w->params.message_speed * l->w->messages.age[call->index] + l->me->sight;
    return (call->squared_distance < reach * reach)
           & (l->w->messages.sender[call->index] != l->me->id);
}

static size_t see_others(const scene *s, size_t row, evo_neighbour *found, size_t most)
{
    const outlook *me = &s->w->outlooks[row];
    return evo_neighbours_nearest(s->lifelets, me->x, me->y, me->sight, (uint32_t)row, found, most);
}

static size_t see_food(const world *w, outlook *me, evo_neighbour *found, size_t most)
{
    size_t count =
        evo_neighbours_nearest(w->food_index, me->x, me->y, me->sight, EVO_NO_POINT, found, most);
    me->clearance = count ? found->squared_distance : me->sight * me->sight;
    return count;
}

// Scrambling is not keyed by the step, so a listener is misled in one way while a call lasts.
static size_t hear(const scene *s, const outlook *me, evo_neighbour *found, size_t most)
{
    size_t count = evo_neighbours_nearest_if(s->calls, me->x, me->y, s->widest_call + me->sight,
                                             is_audible, &(listener){s->w, me}, found, most);
    for (evo_neighbour *call = found; s->w->hearing == SCRAMBLED && call < found + count; call++) {
        evo_random own = evo_random_seed(s->w->messages.key[call->index]);
        evo_random random = evo_random_branch(&own, me->id);
        point astray = turned((point){call->dx, call->dy}, random_direction(&random));
        call->dx = astray.x;
        call->dy = astray.y;
    }
    return count;
}

static bool is_in_reach(const world *w, const evo_neighbour *other)
{
    return other->squared_distance < w->params.attack_range * w->params.attack_range;
}

// It notices no more than another race is told. With no stranger alive, the nearest will do.
static void survey_evolver(const scene *s, size_t row)
{
    static const evo_neighbour nothing = {.index = EVO_NO_POINT};
    const world *w = s->w;
    outlook *me = &w->outlooks[row];
    uint8_t race = w->race[row];
    evo_neighbour food = nothing, others[EVO_LIFELET_SEES], calls[EVO_LIFELET_HEARS];
    const evo_neighbour *kin = &nothing, *stranger = &nothing, *call = &nothing;
    see_food(w, me, &food, 1);
    bool alone = w->races.population[race] == w->agents.count;
    for (size_t i = see_others(s, row, others, alone ? 1 : EVO_LIFELET_SEES); i-- > 0;)
        *(alone || w->race[others[i].index] == race ? &kin : &stranger) = &others[i];
    size_t count = hear(s, me, calls, 1); // which is mostly the one
    if (count > 0 && w->messages.race[calls->index] != race)
        count = hear(s, me, calls, EVO_LIFELET_HEARS);
    while (count-- > 0)
        call = w->messages.race[calls[count].index] == race ? &calls[count] : call;

    s->in[row] = (senses){
        (float)food.dx,
        (float)food.dy,
        (float)kin->dx,
        (float)kin->dy,
        (float)stranger->dx,
        (float)stranger->dy,
        (float)call->dx,
        (float)call->dy,
        .symbol = call == &nothing ? 0 : (float)(2 * (w->messages.symbol[call->index] == 'A') - 1)};
    w->giftee[row] = kin->index + 1; // which makes 0 of nothing
    if (w->params.give_anywhere && kin == &nothing && call != &nothing)
        w->giftee[row] =
            (uint32_t)(evo_step_find(s->step, LIFELETS, w->messages.sender[call->index]) + 1);
    if (stranger != &nothing && is_in_reach(w, stranger))
        w->victim[row] = stranger->index + 1;
}

// Neighbours are taken together, so that each finds in the cache what the last one looked at.
static void survey_evolvers(evo_step *step, size_t begin, size_t end, void *context)
{
    const scene *s = context;
    (void)step;
    const uint32_t *order = evo_neighbours_order(s->lifelets);
    for (size_t i = begin; i < end; i++) {
        size_t soon = order[evo_min(i + 6, end - 1)];
        __builtin_prefetch(&s->w->outlooks[soon]);
        __builtin_prefetch(&s->w->outlooks[soon].clearance);
        __builtin_prefetch(&s->w->race[soon]);
        __builtin_prefetch(&s->w->giftee[soon]);
        __builtin_prefetch(&s->in[soon]);
        __builtin_prefetch(&s->in[soon].noise);
        if (s->w->breeds[s->w->race[order[i]]] == EVOLVER)
            survey_evolver(s, order[i]);
    }
}

// A member of a race that is being asked. What it saw is kept apart from what it is told.
typedef struct member {
    size_t row, count;
    evo_neighbour others[EVO_LIFELET_SEES];
} member;

typedef struct audience {
    const scene *scene;
    size_t race;
    member *members;
    evo_race_batch batch;
} audience;

#define WAY(found) (found).dx, (found).dy, sqrt((found).squared_distance)

// A script is spared the search for what it would ignore.
static void perceive(const scene *s, member *m, evo_lifelet *self)
{
    const world *w = s->w;
    const agent me = evo_agent_in(w, m->row);
    uint64_t time = evo_step_time(s->step);
    bool heeds_all = w->breeds[me.race] == CRIER || w->breeds[me.race] == USERS_OWN;
    evo_neighbour food[EVO_LIFELET_SEES], calls[EVO_LIFELET_HEARS];
    m->count = see_others(s, m->row, m->others, EVO_LIFELET_SEES);
    size_t pieces = see_food(w, &w->outlooks[m->row], food, heeds_all ? EVO_LIFELET_SEES : 1);
    size_t heard = hear(s, &w->outlooks[m->row], calls, heeds_all ? EVO_LIFELET_HEARS : 0);
    // clang-format off
    const evo_lifelet own = {
        me.id, me.race, me.age, me.x, me.y, me.vx, me.vy, me.health, me.energy, me.sight, me.damage,
        me.received, me.eaten, is_ready(me.called_at, w->params.talk_delay, time),
        is_ready(me.gave_at, w->params.give_delay, time),
        is_ready(me.struck_at, w->params.attack_delay, time), me.blocked, (uint32_t)m->count,
        (uint32_t)pieces, .call_count = (uint32_t)heard};
    // clang-format on
    memcpy(self, &own, offsetof(evo_lifelet, others));
    if (w->breeds[me.race] == USERS_OWN) // a script never looks past the end of a list
        memset((char *)self + offsetof(evo_lifelet, others), 0,
               sizeof own - offsetof(evo_lifelet, others));
    for (size_t i = 0; i < m->count; i++) {
        agent it = evo_agent_in(w, m->others[i].index);
        self->others[i] = (evo_seen_lifelet){WAY(m->others[i]), it.vx, it.vy,  it.health,
                                             it.energy,         it.id, it.race};
    }
    for (size_t i = 0; i < pieces; i++)
        self->food[i] = (evo_seen_food){WAY(food[i]), w->food.energy[food[i].index]};
    for (size_t i = 0; i < heard; i++) {
        size_t at = calls[i].index;
        self->calls[i] =
            (evo_heard_call){WAY(calls[i]), w->messages.sender[at], w->messages.race[at],
                             w->messages.symbol[at], w->messages.age[at]};
    }
}

static void brief(evo_step *step, size_t begin, size_t end, void *context)
{
    const audience *a = context;
    const world *w = a->scene->w;
    for (size_t i = begin, size = w->lineup[a->race].memory_size; i < end; i++) {
        size_t row = a->members[i].row;
        perceive(a->scene, &a->members[i], (evo_lifelet *)&a->batch.lifelets[i]);
        memcpy((char *)a->batch.memories + i * size, w->memories + row * w->memory_size, size);
        a->batch.requests[i] = (evo_lifelet_request){w->wanted_vx[row], .vy = w->wanted_vy[row]};
        a->batch.randoms[i] = evo_step_random(step, DRAW_DECISION, w->agents.id[row]);
    }
}

// The row plus 1 of whom a gift or blow can reach, or 0. Only the member's list shows who is alive.
static uint32_t judge_target(const scene *s, const member *m, uint64_t id, double amount, bool gift)
{
    const world *w = s->w;
    bool sound = amount > 0 && isfinite(amount) && id != 0 && id != w->agents.id[m->row];
    if (sound && gift && w->params.give_anywhere)
        return (uint32_t)(evo_step_find(s->step, LIFELETS, id) + 1);
    for (const evo_neighbour *other = m->others; sound && other < m->others + m->count; other++)
        if (w->agents.id[other->index] == id)
            return gift || is_in_reach(w, other) ? other->index + 1 : 0;
    w->races.fouls[w->race[m->row]] += id != 0 || amount != 0;
    return 0;
}

// No race is believed about anything. The rules see to delays and prices.
static void judge(const scene *s, const member *m, const evo_lifelet_request *ask)
{
    const world *w = s->w;
    size_t row = m->row;
    bool moves = isfinite(ask->vx) && isfinite(ask->vy), calls = is_symbol(ask->call);
    w->races.fouls[w->race[row]] += !moves + (uint64_t)(ask->call && !calls);
    point way = moves ? (point){ask->vx, ask->vy} : (point){0, 0};
    if (!is_inside(w->params.max_speed, way.x, way.y)) {
        double longer = fmax(fabs(way.x), fabs(way.y)); // so that squares cannot overflow
        way = (point){way.x / longer, way.y / longer};
        way = turned(way, (point){w->params.max_speed / sqrt(way.x * way.x + way.y * way.y), 0});
    }
    w->wanted_vx[row] = way.x;
    w->wanted_vy[row] = way.y;
    w->giftee[row] = judge_target(s, m, ask->gift_target, ask->gift, true);
    w->victim[row] = judge_target(s, m, ask->attack_target, ask->attack, false);
    w->gift[row] = w->giftee[row] ? ask->gift : 0;
    w->blow[row] = w->victim[row] ? evo_min(ask->attack, w->params.attack_max) : 0;
    w->call[row] = calls ? (uint8_t)ask->call : 0;
}

// The race is lent copies, and only its requests and memories are read back.
static void ask(evo_step *step, audience *a)
{
    const world *w = a->scene->w;
    const evo_race *race = &w->lineup[a->race];
    evoi_params rules = w->params;
    rules.races = (int)w->race_names.count;
    rules.hearing = w->hearing;
    evo_race_batch lent = a->batch;
    lent.rules = &rules;
    evo_error error = {0};
    evo_step_parallel(step, lent.count, brief, a);
    if (race->decide(&lent, race->user, &error))
        evo_step_fail(step, EVO_CALLBACK, "race \"%s\" failed%s%.*s", race->name,
                      error.message[0] ? ": " : "", (int)sizeof error.message, error.message);
    for (size_t i = 0, size = race->memory_size; i < a->batch.count; i++) {
        memcpy(w->memories + a->members[i].row * w->memory_size,
               (char *)a->batch.memories + i * size, size);
        judge(a->scene, &a->members[i], &a->batch.requests[i]);
    }
}

static void ask_races(evo_step *step, const scene *s)
{
    const world *w = s->w;
    size_t room = 0;
    for (size_t race = 0; race < w->races.rows.count; race++) {
        w->races.agent_steps[race] += w->races.population[race];
        if (w->breeds[race] != EVOLVER)
            room = evo_clamp(w->races.population[race], room, EVO_RACE_MAX_BATCH);
    }
    audience a = {s, 0, evo_step_scratch(step, room, sizeof *a.members), {.size = sizeof a.batch}};
    a.batch.lifelets = evo_step_scratch(step, room, sizeof *a.batch.lifelets);
    a.batch.requests = evo_step_scratch(step, room, sizeof *a.batch.requests);
    a.batch.memories = evo_step_scratch(step, room, w->memory_size);
    a.batch.randoms = evo_step_scratch(step, room, sizeof *a.batch.randoms);
    for (; a.race < w->races.rows.count; a.race++) {
        size_t left = w->breeds[a.race] == EVOLVER ? 0 : w->races.population[a.race];
        for (size_t row = 0; left > 0 && !evo_step_failed(step); left -= a.batch.count) {
            for (a.batch.count = 0; a.batch.count < evo_min(room, left); row++)
                if (w->race[row] == a.race)
                    a.members[a.batch.count++].row = row;
            ask(step, &a);
        }
    }
}

void evoi_lifelets_survey(evo_step *step, void *in, bool acting)
{
    world *w = evo_step_state(step);
    size_t calls = w->hearing == MUTED ? 0 : w->messages.rows.count, count = w->agents.count;
    double sight = w->params.sight_radius;
    // The first call is the oldest. Few are as wide, so a search does best to try closer by first.
    scene s = {step, w, .widest_call = calls ? w->params.message_speed * w->messages.age[0] : 0,
               .in = in};
    s.calls = evo_step_neighbours(step, w->messages.x, w->messages.y, calls,
                                  0.75 * s.widest_call + sight);
    s.lifelets = evo_step_neighbours(step, w->x, w->y, count, sight);
    w->food_index = evo_step_neighbours(step, w->food.x, w->food.y, w->food.rows.count, sight);
    w->outlooks = evo_step_scratch(step, count, sizeof *w->outlooks);
    // Counted afresh, since a variant may have further causes of death, or set `race`.
    memset(w->races.population, 0, w->races.rows.count * sizeof *w->races.population);
    for (size_t row = 0; w->outlooks && row < count; row++) {
        if (w->race[row] >= w->races.rows.count) {
            evo_step_fail(step, EVO_CALLBACK, "a rule gave a lifelet race %d, but there are %zu",
                          w->race[row], w->races.rows.count);
            return;
        }
        w->races.population[w->race[row]]++;
        w->outlooks[row] = (outlook){w->x[row], w->y[row], w->sight[row], w->agents.id[row], 0};
        w->evolves[row] = w->breeds[w->race[row]] == EVOLVER;
        w->victim[row] = 0;
    }
    evo_step_parallel(step, count, survey_evolvers, &s);
    if (!acting || evo_step_failed(step))
        return;
    w->totals.removed_booked = energy_removed(w);
    ask_races(step, &s);
}
