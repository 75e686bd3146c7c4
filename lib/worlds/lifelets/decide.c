// Asking every lifelet what it wants, and judging the answer. No race is believed about anything.
#include "lifelets.h"

#include <string.h>

enum { GROUP = 8 };

typedef struct poll {
    const scene *scene;
    intent *intents;
    bool thinking; // there are evolvers, so the next three have room for every row
    focus *focuses;
    float *inputs, *outputs;
} poll;

// Members of a user's race. It is lent `batch`, and only its requests and memories are read back.
typedef struct audience {
    const poll *poll;
    size_t memory_size;
    size_t *rows;
    view *views;
    evo_lifelet *lifelets;
    evo_race_batch batch;
} audience;

bool evoi_lifelets_is_symbol(uint64_t symbol)
{
    return (symbol - 'A' < 26) | (symbol - '0' < 10) | (symbol == '!') | (symbol == '?')
           | (symbol == '#');
}

static void judge_move(const world *w, size_t row, double vx, double vy, intent *intent)
{
    double speed = sqrt(vx * vx + vy * vy), limit = w->rules.max_speed;
    if (!isfinite(vx) || !isfinite(vy)) {
        intent->fouls++;
        vx = vy = speed = 0;
    } else if (speed > limit) {
        // First brought down to where squares cannot overflow.
        double longer = fabs(vx) > fabs(vy) ? fabs(vx) : fabs(vy);
        vx /= longer;
        vy /= longer;
        double scale = limit / sqrt(vx * vx + vy * vy);
        vx *= scale;
        vy *= scale;
        speed = limit;
    }
    w->wanted_vx[row] = vx;
    w->wanted_vy[row] = vy;
    intent->speed = speed;
}

// The target of a gift or blow. NULL if there is none, or if it is a foul.
static const evo_neighbour *judge_target(const world *w, uint64_t id, double amount,
                                         const evo_neighbour *seen, size_t count, intent *intent)
{
    if (id == 0 && amount == 0)
        return NULL;
    for (size_t i = 0; i < count && amount > 0 && isfinite(amount); i++)
        if (seen[i].index != EVO_NO_POINT && w->lifelets.id[seen[i].index] == id)
            return &seen[i];
    intent->fouls++;
    return NULL;
}

static void judge(const poll *poll, size_t row, const evo_lifelet_request *ask,
                  const evo_neighbour *seen, size_t count)
{
    const world *w = poll->scene->w;
    const rules *r = &w->rules;
    uint64_t now = poll->scene->now;
    intent *intent = &poll->intents[row];
    judge_move(w, row, ask->vx, ask->vy, intent);

    const evo_neighbour *target = judge_target(w, ask->gift_target, ask->gift, seen, count, intent);
    if (target && is_ready(w->gave_at[row], r->give_delay, now)) {
        intent->gift = ask->gift;
        intent->gift_row = target->index;
    }
    target = judge_target(w, ask->attack_target, ask->attack, seen, count, intent);
    if (target && target->squared_distance < r->attack_range * r->attack_range
        && is_ready(w->struck_at[row], r->attack_delay, now)) {
        intent->attack = clamp(ask->attack, 0, r->attack_max);
        intent->attack_row = target->index;
    }
    bool known = evoi_lifelets_is_symbol(ask->call);
    if (!known & (ask->call != 0))
        intent->fouls++;
    if (known & is_ready(w->called_at[row], r->talk_delay, now))
        intent->call = (uint8_t)ask->call;
}

static void look(const poll *poll, size_t row, view *view)
{
    evoi_lifelets_look(poll->scene, row, view);
    poll->intents[row].food_distance =
        view->food_count ? sqrt(view->food[0].squared_distance) : poll->scene->w->sight[row];
}

static evo_lifelet_request standing_request(const world *w, size_t row)
{
    return (evo_lifelet_request){.vx = w->wanted_vx[row], .vy = w->wanted_vy[row]};
}

static void ask_scripted(const evo_step *step, const poll *poll, size_t row, const view *view)
{
    const world *w = poll->scene->w;
    const evo_race *race = &w->lineup[w->race[row]].definition;
    evo_lifelet self;
    evoi_lifelets_perceive(poll->scene, row, view, &self);
    evo_lifelet_request ask = standing_request(w, row);
    evo_random random = evo_step_random(step, DRAW_DECISION, self.id);
    evo_race_batch batch = {sizeof batch, 1, &self, &ask, memory_of(w, row), &random, &w->rules};
    race->decide(&batch, race->user, NULL);
    judge(poll, row, &ask, view->others, view->other_count);
}

// gcc sees no effect in a function that only prefetches, and drops calls to it.
#define PREFETCHER __attribute__((always_inline)) static inline void

PREFETCHER prefetch_self(const poll *poll, size_t row)
{
    const world *w = poll->scene->w;
    const void *const needs[] = {
        w->race + row,   w->x + row,           w->y + row,        w->sight + row,
        w->age + row,    w->lifelets.id + row, memory_of(w, row), w->energy + row,
        w->health + row, poll->intents + row,
    };
    for (size_t i = 0; i < sizeof needs / sizeof *needs; i++)
        __builtin_prefetch(needs[i]);
    if (poll->thinking) {
        __builtin_prefetch(poll->inputs + row * INPUTS);
        __builtin_prefetch(poll->inputs + row * INPUTS + INPUTS - 1);
        __builtin_prefetch(&poll->focuses[row].heading);
        __builtin_prefetch(&poll->focuses[row].stranger.index);
    }
}

PREFETCHER prefetch_food(const world *w, const view *view)
{
    if (view->food_count > 0) {
        __builtin_prefetch(w->food.x + view->food[0].index);
        __builtin_prefetch(w->food.y + view->food[0].index);
    }
}

// Neighbours are taken together, so that each finds in the cache what the last one looked at. Their
// rows are then far apart, so each is fetched well before it is read.
static void ask_built_in(evo_step *step, size_t begin, size_t end, void *context)
{
    const poll *poll = context;
    const world *w = poll->scene->w;
    const uint32_t *order = evo_neighbours_order(poll->scene->lifelets);
    for (size_t first = begin; first < end; first += GROUP) {
        size_t count = end - first < GROUP ? end - first : GROUP;
        view views[GROUP];
        breed breeds[GROUP];
        for (size_t i = 0; i < count; i++) {
            if (first + i + GROUP < end)
                prefetch_self(poll, order[first + i + GROUP]);
            breeds[i] = breed_of(w, order[first + i]);
            if (breeds[i] != USERS_OWN) {
                look(poll, order[first + i], &views[i]);
                prefetch_food(w, &views[i]);
            }
        }
        for (size_t i = 0; i < count; i++) {
            size_t row = order[first + i];
            if (breeds[i] == EVOLVER)
                poll->focuses[row] =
                    evoi_lifelets_sense(poll->scene, row, &views[i], poll->inputs + row * INPUTS);
            else if (breeds[i] != USERS_OWN)
                ask_scripted(step, poll, row, &views[i]);
        }
    }
}

static void heed_brains(evo_step *step, size_t begin, size_t end, void *context)
{
    const poll *poll = context;
    const world *w = evo_step_state(step);
    for (size_t row = begin; row < end; row++) {
        if (!is_evolver(w, row))
            continue;
        const focus *focus = &poll->focuses[row];
        evo_lifelet_request ask = evoi_lifelets_act(w, row, focus, poll->outputs + row * OUTPUTS);
        judge(poll, row, &ask, (evo_neighbour[]){focus->kin, focus->stranger}, 2);
    }
}

static void brief_members(evo_step *step, size_t begin, size_t end, void *context)
{
    const audience *a = context;
    const world *w = evo_step_state(step);
    for (size_t i = begin; i < end; i++) {
        size_t row = a->rows[i];
        look(a->poll, row, &a->views[i]);
        memset(&a->lifelets[i], 0, sizeof a->lifelets[i]);
        evoi_lifelets_perceive(a->poll->scene, row, &a->views[i], &a->lifelets[i]);
        memcpy((char *)a->batch.memories + i * a->memory_size, memory_of(w, row), a->memory_size);
        a->batch.requests[i] = standing_request(w, row);
        a->batch.randoms[i] = evo_step_random(step, DRAW_DECISION, w->lifelets.id[row]);
    }
}

static void ask_batch(evo_step *step, const evo_race *race, audience *a)
{
    const world *w = evo_step_state(step);
    evo_step_parallel(step, a->batch.count, brief_members, a);
    rules lent_rules = w->rules;
    evo_race_batch lent = a->batch;
    lent.rules = &lent_rules;
    evo_error error = {0};
    if (race->decide(&lent, race->user, &error)) {
        error.message[sizeof error.message - 1] = '\0';
        evo_step_fail(step, EVO_CALLBACK, "race \"%s\" failed%s%s", race->name,
                      error.message[0] ? ": " : "", error.message);
        return;
    }
    for (size_t i = 0; i < a->batch.count; i++) {
        size_t row = a->rows[i];
        memcpy(memory_of(w, row), (char *)a->batch.memories + i * a->memory_size, a->memory_size);
        judge(a->poll, row, &a->batch.requests[i], a->views[i].others, a->views[i].other_count);
    }
}

static void ask_users_race(evo_step *step, const poll *poll, size_t race)
{
    const world *w = evo_step_state(step);
    const evo_race *definition = &w->lineup[race].definition;
    size_t left = (size_t)w->races.members[race];
    size_t room = left < EVO_RACE_MAX_BATCH ? left : EVO_RACE_MAX_BATCH;
    audience a = {poll, definition->memory_size, .batch = {.size = sizeof a.batch}};
    a.rows = evo_step_scratch(step, room, sizeof *a.rows);
    a.views = evo_step_scratch(step, room, sizeof *a.views);
    a.batch.lifelets = a.lifelets = evo_step_scratch(step, room, sizeof *a.lifelets);
    a.batch.requests = evo_step_scratch(step, room, sizeof *a.batch.requests);
    a.batch.memories = evo_step_scratch(step, room, a.memory_size);
    a.batch.randoms = evo_step_scratch(step, room, sizeof *a.batch.randoms);
    for (size_t row = 0; left > 0 && !evo_step_failed(step); left -= a.batch.count) {
        for (a.batch.count = 0; a.batch.count < room && a.batch.count < left; row++)
            if (w->race[row] == race)
                a.rows[a.batch.count++] = row;
        ask_batch(step, definition, &a);
    }
}

// An intent for every row, as scratch memory. NULL on failure.
intent *evoi_lifelets_decide(evo_step *step, const scene *scene)
{
    const world *w = scene->w;
    size_t count = w->lifelets.count;
    poll poll = {scene, .intents = evo_step_scratch(step, count, sizeof *poll.intents)};
    for (size_t race = 0; race < w->races.rows.count; race++)
        poll.thinking |= w->lineup[race].breed == EVOLVER && w->races.members[race] > 0;
    size_t brains = poll.thinking ? count : 0;
    poll.focuses = evo_step_scratch(step, brains, sizeof *poll.focuses);
    poll.inputs = evo_step_scratch(step, brains, INPUTS * sizeof *poll.inputs);
    poll.outputs = evo_step_scratch(step, brains, OUTPUTS * sizeof *poll.outputs);

    evo_step_parallel(step, count, ask_built_in, &poll);
    if (poll.thinking)
        evo_step_think(step, w->brains, NULL, poll.inputs, poll.outputs, NULL);
    evo_step_parallel(step, brains, heed_brains, &poll);
    for (size_t race = 0; race < w->races.rows.count; race++)
        if (w->lineup[race].breed == USERS_OWN)
            ask_users_race(step, &poll, race);
    return evo_step_failed(step) ? NULL : poll.intents;
}
