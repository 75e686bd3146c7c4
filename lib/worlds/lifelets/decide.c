// What each lifelet sees and hears, what it asks for, and how that is judged.
#include "lifelets.h"

#include <string.h>

typedef struct listener {
    const world *w;
    const outlook *outlook;
} listener;

static void survey_messages(evo_step *step, scene *scene)
{
    const world *w = scene->w;
    size_t count = w->messages.rows.count;
    uint16_t oldest = 0;
    for (size_t i = 0; i < count; i++)
        oldest = w->messages.age[i] > oldest ? w->messages.age[i] : oldest;
    scene->widest_call = w->rules.message_speed * oldest;
    // Few calls are as wide as that, so a search does best to try closer by first.
    scene->messages = evo_step_neighbours(step, w->messages.x, w->messages.y, count,
                                          0.75 * scene->widest_call + w->rules.sight_radius);
}

// Returns false on failure.
bool evoi_lifelets_survey(evo_step *step, scene *scene)
{
    const world *w = evo_step_state(step);
    double sight = w->rules.sight_radius;
    *scene = (struct scene){step, w, .now = evo_step_time(step) + 1};
    scene->food = evo_step_neighbours(step, w->food.x, w->food.y, w->food.rows.count, sight);
    scene->lifelets = evo_step_neighbours(step, w->x, w->y, w->lifelets.count, sight);
    if (w->rules.hearing != MUTED && w->messages.rows.count > 0)
        survey_messages(step, scene);
    return !evo_step_failed(step);
}

static size_t see_others(const scene *scene, size_t row, const outlook *outlook,
                         evo_neighbour *others, size_t most)
{
    return evo_neighbours_nearest(scene->lifelets, outlook->place.x, outlook->place.y,
                                  outlook->sight, (uint32_t)row, others, most);
}

// Also notes how far the nearest is.
static size_t see_food(const scene *scene, outlook *outlook, evo_neighbour *pieces, size_t most)
{
    size_t count = evo_neighbours_nearest(scene->food, outlook->place.x, outlook->place.y,
                                          outlook->sight, EVO_NO_POINT, pieces, most);
    outlook->food_distance = (float)(count ? sqrt(pieces->squared_distance) : outlook->sight);
    return count;
}

static bool hears(const evo_neighbour *call, void *context)
{
    const listener *listener = context;
    const world *w = listener->w;
    double reach = w->rules.message_speed * w->messages.age[call->index] + listener->outlook->sight;
    return (call->squared_distance < reach * reach)
           & (w->messages.sender[call->index] != listener->outlook->id);
}

static size_t hear(const scene *scene, const outlook *outlook, evo_neighbour *calls, size_t most)
{
    if (!scene->messages)
        return 0;
    return evo_neighbours_nearest_if(scene->messages, outlook->place.x, outlook->place.y,
                                     scene->widest_call + outlook->sight, hears,
                                     &(listener){scene->w, outlook}, calls, most);
}

// Where a call seems to come from.
static point call_offset(const scene *scene, const outlook *outlook, const evo_neighbour *call)
{
    point offset = {call->dx, call->dy};
    if (scene->w->rules.hearing != SCRAMBLED)
        return offset;
    // Not keyed by the step, so that a listener is misled in the same way while the call lasts.
    evo_random own = evo_random_seed(scene->w->messages.key[call->index]);
    evo_random random = evo_random_branch(&own, outlook->id);
    return turned(offset, random_direction(&random));
}

static void look(const scene *scene, size_t row, outlook *outlook, view *view)
{
    const race *race = &scene->w->lineup[scene->w->race[row]];
    view->other_count = see_others(scene, row, outlook, view->others, EVO_LIFELET_SEES);
    view->food_count = see_food(scene, outlook, view->food, race->pieces_heeded);
    view->call_count = hear(scene, outlook, view->calls, race->calls_heeded);
}

static void perceive_self(const scene *scene, size_t row, evo_lifelet *self)
{
    const world *w = scene->w;
    self->id = w->lifelets.id[row];
    self->race = w->race[row];
    self->age = w->age[row];
    self->x = w->x[row];
    self->y = w->y[row];
    self->vx = w->vx[row];
    self->vy = w->vy[row];
    self->health = w->health[row];
    self->energy = w->energy[row];
    self->sight = w->sight[row];
    self->damage = w->damage[row];
    self->received = w->received[row];
    self->eaten = w->eaten[row];
    self->can_call = is_ready(w->called_at[row], w->rules.talk_delay, scene->now);
    self->can_give = is_ready(w->gave_at[row], w->rules.give_delay, scene->now);
    self->can_attack = is_ready(w->struck_at[row], w->rules.attack_delay, scene->now);
    self->blocked = w->blocked[row];
}

// Entries past the end of each list are left as they are.
static void perceive(const scene *scene, size_t row, outlook *outlook, view *view,
                     evo_lifelet *self)
{
    const world *w = scene->w;
    look(scene, row, outlook, view);
    perceive_self(scene, row, self);
    self->other_count = (uint32_t)view->other_count;
    self->food_count = (uint32_t)view->food_count;
    self->call_count = (uint32_t)view->call_count;
    for (size_t i = 0; i < view->other_count; i++) {
        size_t other = view->others[i].index;
        self->others[i] = (evo_seen_lifelet){
            .dx = view->others[i].dx,
            .dy = view->others[i].dy,
            .distance = sqrt(view->others[i].squared_distance),
            .vx = w->vx[other],
            .vy = w->vy[other],
            .health = w->health[other],
            .energy = w->energy[other],
            .id = w->lifelets.id[other],
            .race = w->race[other],
        };
    }
    for (size_t i = 0; i < view->food_count; i++) {
        self->food[i] = (evo_seen_food){
            .dx = view->food[i].dx,
            .dy = view->food[i].dy,
            .distance = sqrt(view->food[i].squared_distance),
            .energy = w->food.energy[view->food[i].index],
        };
    }
    for (size_t i = 0; i < view->call_count; i++) {
        size_t message = view->calls[i].index;
        point offset = call_offset(scene, outlook, &view->calls[i]);
        self->calls[i] = (evo_heard_call){
            .dx = offset.x,
            .dy = offset.y,
            .distance = sqrt(view->calls[i].squared_distance),
            .sender = w->messages.sender[message],
            .race = w->messages.race[message],
            .symbol = w->messages.symbol[message],
            .age = w->messages.age[message],
        };
    }
}

// Judging what a lifelet asks for. No race is believed about anything.

bool evoi_lifelets_is_symbol(uint64_t symbol)
{
    return (symbol - 'A' < 26) | (symbol - '0' < 10) | (symbol == '!') | (symbol == '?')
           | (symbol == '#');
}

static void judge_move(const turn *turn, size_t row, double vx, double vy)
{
    const world *w = turn->scene.w;
    intent *intent = &turn->intents[row];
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
                                         const view *view, intent *intent)
{
    if (id == 0 && amount == 0)
        return NULL;
    for (size_t i = 0; i < view->other_count && amount > 0 && isfinite(amount); i++)
        if (w->lifelets.id[view->others[i].index] == id)
            return &view->others[i];
    intent->fouls++;
    return NULL;
}

static void judge(const turn *turn, size_t row, const evo_lifelet_request *ask, const view *view)
{
    const world *w = turn->scene.w;
    const rules *r = &w->rules;
    uint64_t now = turn->scene.now;
    intent *intent = &turn->intents[row];
    judge_move(turn, row, ask->vx, ask->vy);

    const evo_neighbour *target = judge_target(w, ask->gift_target, ask->gift, view, intent);
    if (target && is_ready(w->gave_at[row], r->give_delay, now)) {
        intent->gift = ask->gift;
        intent->gift_row = target->index;
    }
    target = judge_target(w, ask->attack_target, ask->attack, view, intent);
    if (target && is_in_reach(w, target) && is_ready(w->struck_at[row], r->attack_delay, now)) {
        intent->attack = clamp(ask->attack, 0, r->attack_max);
        intent->attack_row = target->index;
    }
    bool known = evoi_lifelets_is_symbol(ask->call);
    if (!known & (ask->call != 0))
        intent->fouls++;
    if (known & is_ready(w->called_at[row], r->talk_delay, now))
        intent->call = (uint8_t)ask->call;
}

// The evolving race: what goes into its brain, and what it makes of the outputs. It has the same
// senses as any other race, and the same limits.

// An input that is a vector takes two places: ahead, then to the side that a positive turn faces.
enum {
    TO_FOOD = 0,
    TO_KIN = 2,
    TO_STRANGER = 4,
    TO_CALL = 6,
    SYMBOL = 8,
    ENERGY,
    HEALTH,
    TO_CENTRE,
    NOISE = TO_CENTRE + 2,
};
enum { TURN, SPEED, STRIKE, GIVE, CALL, CALL_A };
enum { GIFT = 5 };

static void point_out(point heading, point offset, double scale, float *inputs)
{
    inputs[0] = (float)((offset.x * heading.x + offset.y * heading.y) * scale);
    inputs[1] = (float)((offset.y * heading.x - offset.x * heading.y) * scale);
}

static void point_to(point heading, point offset, double squared_distance, float *inputs)
{
    double distance = sqrt(squared_distance);
    point_out(heading, offset, distance > 0 ? 1 / distance : 0, inputs);
}

static void point_to_seen(point heading, const evo_neighbour *thing, float *inputs)
{
    point_to(heading, (point){thing->dx, thing->dy}, thing->squared_distance, inputs);
}

// The inputs that need nothing but its own row. Sets its heading.
static void sense_self(const scene *scene, size_t row, outlook *outlook, float *inputs)
{
    const world *w = scene->w;
    evo_random random = evo_step_random(scene->step, DRAW_DECISION, outlook->id);
    outlook->heading = w->age[row] > 0 ? *(point *)memory_of(w, row) : random_direction(&random);
    inputs[ENERGY] = (float)clamp(w->energy[row] / (4 * w->rules.initial_energy), 0, 1);
    inputs[HEALTH] = (float)(w->health[row] / w->rules.initial_health);

    // The eighth power of the way out is felt only near the edge. The offset supplies one factor.
    point place = outlook->place;
    double radius = w->rules.world_radius;
    double out = sqrt(place.x * place.x + place.y * place.y) / radius, cube = out * out * out;
    point_out(outlook->heading, place, -cube * cube * out / radius, inputs + TO_CENTRE);
    inputs[NOISE] = (float)evo_random_uniform(&random, -1, 1);
}

static void look_for_others(const scene *scene, size_t row, outlook *outlook, float *inputs)
{
    const world *w = scene->w;
    evo_neighbour others[EVO_LIFELET_SEES];
    const evo_neighbour *kin = NULL, *stranger = NULL;
    if (w->races.members[w->race[row]] == w->lifelets.count) {
        // With no stranger in the world, all but the nearest would be ignored.
        kin = see_others(scene, row, outlook, others, 1) ? others : NULL;
    } else {
        size_t count = see_others(scene, row, outlook, others, EVO_LIFELET_SEES);
        while (count-- > 0)
            *(w->race[others[count].index] == w->race[row] ? &kin : &stranger) = &others[count];
    }
    outlook->kin = outlook->victim = EVO_NO_POINT;
    if (kin) {
        point_to_seen(outlook->heading, kin, inputs + TO_KIN);
        outlook->kin = kin->index;
    }
    if (stranger) {
        point_to_seen(outlook->heading, stranger, inputs + TO_STRANGER);
        if (is_in_reach(w, stranger))
            outlook->victim = stranger->index;
    }
}

static void listen_for_kin(const scene *scene, size_t row, const outlook *outlook, float *inputs)
{
    const world *w = scene->w;
    evo_neighbour calls[EVO_LIFELET_HEARS];
    // The nearest call is far quicker to find than a list, and is mostly the one.
    size_t count = hear(scene, outlook, calls, 1);
    if (count > 0 && w->messages.race[calls->index] != w->race[row])
        count = hear(scene, outlook, calls, EVO_LIFELET_HEARS);
    for (const evo_neighbour *call = calls; call < calls + count; call++) {
        if (w->messages.race[call->index] == w->race[row]) {
            point_to(outlook->heading, call_offset(scene, outlook, call), call->squared_distance,
                     inputs + TO_CALL);
            inputs[SYMBOL] = (float)(2 * (w->messages.symbol[call->index] == 'A') - 1);
            return;
        }
    }
}

// The rest of the inputs, which start as zeros.
static void sense_around(const scene *scene, size_t row, outlook *outlook, float *inputs)
{
    evo_neighbour piece;
    if (see_food(scene, outlook, &piece, 1))
        point_to_seen(outlook->heading, &piece, inputs + TO_FOOD);
    look_for_others(scene, row, outlook, inputs);
    listen_for_kin(scene, row, outlook, inputs);
}

// It names only what it sees, and asks for no impossible amount, so only the delays can stop it.
static void act(const turn *turn, size_t row, const float *outputs)
{
    const world *w = turn->scene.w;
    const rules *r = &w->rules;
    const outlook *outlook = &turn->outlooks[row];
    uint64_t now = turn->scene.now;
    double blow = r->attack_max * outputs[STRIKE];
    bool strikes = (outlook->victim != EVO_NO_POINT) & (blow > 0)
                   & is_ready(w->struck_at[row], r->attack_delay, now);
    bool gives = (outlook->kin != EVO_NO_POINT) & (outputs[GIVE] > 0.5f)
                 & is_ready(w->gave_at[row], r->give_delay, now);
    bool calls = (outputs[CALL] > 0) & is_ready(w->called_at[row], r->talk_delay, now);
    turn->intents[row] = (intent){
        .gift = GIFT * gives,
        .gift_row = outlook->kin,
        .attack = strikes ? clamp(blow, 0, r->attack_max) : 0,
        .attack_row = outlook->victim,
        .call = (uint8_t)(calls * ('B' - (outputs[CALL_A] > 0))),
    };

    point heading = turned(outlook->heading, direction_of(outputs[TURN]));
    *(point *)memory_of(w, row) = heading;
    double speed = r->max_speed * ((double)outputs[SPEED] + 1) / 2;
    judge_move(turn, row, speed * heading.x, speed * heading.y);
}

evo_brain *evoi_lifelets_brain(evo_step *step, size_t row)
{
    const world *w = evo_step_state(step);
    scene scene;
    if (!is_evolver(w, row) || !evoi_lifelets_survey(step, &scene))
        return NULL;
    outlook outlook = outlook_of(w, row);
    float inputs[INPUTS] = {0};
    sense_self(&scene, row, &outlook, inputs);
    sense_around(&scene, row, &outlook, inputs);
    return evo_step_brain(step, w->brains, row, inputs);
}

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
    perceive(&turn->scene, row, &turn->outlooks[row], &view, &self);
    evo_lifelet_request ask = standing_request(w, row);
    evo_random random = evo_step_random(step, DRAW_DECISION, self.id);
    evo_race_batch batch = {sizeof batch, 1, &self, &ask, memory_of(w, row), &random, &w->rules};
    race->decide(&batch, race->user, NULL);
    judge(turn, row, &ask, &view);
}

static void take_stock(evo_step *step, size_t begin, size_t end, void *context)
{
    const poll *poll = context;
    const world *w = evo_step_state(step);
    for (size_t row = begin; row < end; row++) {
        outlook *outlook = &poll->turn->outlooks[row];
        *outlook = outlook_of(w, row);
        if (is_evolver(w, row))
            sense_self(&poll->turn->scene, row, outlook, poll->inputs + row * INPUTS);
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
        if (poll->inputs && is_evolver(w, row))
            sense_around(&turn->scene, row, &turn->outlooks[row], poll->inputs + row * INPUTS);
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
            act(poll->turn, row, poll->outputs + row * OUTPUTS);
}

static void brief_members(evo_step *step, size_t begin, size_t end, void *context)
{
    const audience *a = context;
    const world *w = evo_step_state(step);
    for (size_t i = begin; i < end; i++) {
        size_t row = a->rows[i];
        memset(&a->lifelets[i], 0, sizeof a->lifelets[i]);
        perceive(&a->turn->scene, row, &a->turn->outlooks[row], &a->views[i], &a->lifelets[i]);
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
        judge(a->turn, row, &a->batch.requests[i], &a->views[i]);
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
