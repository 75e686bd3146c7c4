// Asking every lifelet what it wants.
#include "lifelets.h"

#include <string.h>

// How many lifelets ahead an outlook is fetched into the cache.
enum { LOOK_AHEAD = 6 };

typedef struct poll {
    const turn *turn;
    float *inputs, *outputs; // for every row, if there are any evolvers
} poll;

// Members of a user's race. It is lent `batch`, and only its requests and memories are read back.
typedef struct audience {
    const turn *turn;
    size_t memory_size;
    size_t *rows;
    view *views;
    evo_lifelet *lifelets;
    evo_race_batch batch;
} audience;

static evo_lifelet_request standing_request(const world *w, size_t row)
{
    return (evo_lifelet_request){.vx = w->wanted_vx[row], .vy = w->wanted_vy[row]};
}

static void ask_scripted(const evo_step *step, const turn *turn, size_t row)
{
    const world *w = turn->scene.w;
    const evo_race *race = &w->lineup[w->race[row]].definition;
    view view;
    evo_lifelet self;
    evoi_lifelets_perceive(&turn->scene, row, &turn->outlooks[row], &view, &self);
    evo_lifelet_request ask = standing_request(w, row);
    evo_random random = evo_step_random(step, DRAW_DECISION, self.id);
    evo_race_batch batch = {sizeof batch, 1, &self, &ask, memory_of(w, row), &random, &w->rules};
    race->decide(&batch, race->user, NULL);
    evoi_lifelets_judge(turn, row, &ask, &view);
}

static void take_stock(evo_step *step, size_t begin, size_t end, void *context)
{
    const poll *poll = context;
    const world *w = evo_step_state(step);
    for (size_t row = begin; row < end; row++) {
        outlook *outlook = &poll->turn->outlooks[row];
        *outlook = outlook_of(w, row);
        if (is_evolver(w, row))
            evoi_lifelets_sense_self(&poll->turn->scene, row, outlook, poll->inputs + row * INPUTS);
    }
}

// Neighbours are taken together, so that each finds in the cache what the last one looked at. Their
// rows are then far apart, so each is fetched well before it is read.
static void look_around(evo_step *step, size_t begin, size_t end, void *context)
{
    const poll *poll = context;
    const turn *turn = poll->turn;
    const world *w = turn->scene.w;
    const uint32_t *order = evo_neighbours_order(turn->scene.lifelets);
    for (size_t i = begin; i < end; i++) {
        size_t row = order[i], soon = order[i + LOOK_AHEAD < end ? i + LOOK_AHEAD : i];
        __builtin_prefetch(&turn->outlooks[soon]);
        __builtin_prefetch(&w->race[soon]);
        if (poll->inputs) {
            __builtin_prefetch(poll->inputs + soon * INPUTS);
            __builtin_prefetch(poll->inputs + soon * INPUTS + INPUTS - 1);
        }
        if (is_evolver(w, row))
            evoi_lifelets_sense_around(&turn->scene, row, &turn->outlooks[row],
                                       poll->inputs + row * INPUTS);
        else if (breed_of(w, row) != USERS_OWN)
            ask_scripted(step, turn, row);
    }
}

static void heed_brains(evo_step *step, size_t begin, size_t end, void *context)
{
    const poll *poll = context;
    const world *w = evo_step_state(step);
    for (size_t row = begin; row < end; row++)
        if (is_evolver(w, row))
            evoi_lifelets_act(poll->turn, row, poll->outputs + row * OUTPUTS);
}

static void brief_members(evo_step *step, size_t begin, size_t end, void *context)
{
    const audience *a = context;
    const world *w = evo_step_state(step);
    for (size_t i = begin; i < end; i++) {
        size_t row = a->rows[i];
        memset(&a->lifelets[i], 0, sizeof a->lifelets[i]);
        evoi_lifelets_perceive(&a->turn->scene, row, &a->turn->outlooks[row], &a->views[i],
                               &a->lifelets[i]);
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
        evoi_lifelets_judge(a->turn, row, &a->batch.requests[i], &a->views[i]);
    }
}

static void ask_users_race(evo_step *step, const turn *turn, size_t race)
{
    const world *w = evo_step_state(step);
    const evo_race *definition = &w->lineup[race].definition;
    size_t left = (size_t)w->races.members[race];
    size_t room = left < EVO_RACE_MAX_BATCH ? left : EVO_RACE_MAX_BATCH;
    audience a = {turn, definition->memory_size, .batch = {.size = sizeof a.batch}};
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

static bool has_evolvers(const world *w)
{
    for (size_t race = 0; race < w->races.rows.count; race++)
        if (w->lineup[race].breed == EVOLVER && w->races.members[race] > 0)
            return true;
    return false;
}

// Fills in the outlooks and the intents.
void evoi_lifelets_decide(evo_step *step, const turn *turn)
{
    const world *w = turn->scene.w;
    size_t count = w->lifelets.count;
    poll poll = {.turn = turn};
    if (has_evolvers(w)) {
        poll.inputs = evo_step_scratch(step, count, INPUTS * sizeof *poll.inputs);
        poll.outputs = evo_step_scratch(step, count, OUTPUTS * sizeof *poll.outputs);
    }
    evo_step_parallel(step, count, take_stock, &poll);
    evo_step_parallel(step, count, look_around, &poll);
    if (poll.outputs) {
        evo_step_think(step, w->brains, NULL, poll.inputs, poll.outputs, NULL);
        evo_step_parallel(step, count, heed_brains, &poll);
    }
    for (size_t race = 0; race < w->races.rows.count; race++)
        if (w->lineup[race].breed == USERS_OWN)
            ask_users_race(step, turn, race);
}
