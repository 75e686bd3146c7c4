// What a lifelet sees and hears.
#include "lifelets.h"

typedef struct listener {
    const wave *waves;
    double x, y, sight, message_speed;
    uint64_t id;
} listener;

static void survey_messages(evo_step *step, scene *scene)
{
    const world *w = scene->w;
    size_t count = w->messages.rows.count;
    wave *waves = evo_step_scratch(step, count, sizeof *waves);
    uint16_t oldest = 0;
    for (size_t i = 0; waves && i < count; i++) {
        waves[i] = (wave){w->messages.x[i],   w->messages.y[i],    w->messages.sender[i],
                          w->messages.age[i], w->messages.race[i], w->messages.symbol[i]};
        oldest = waves[i].age > oldest ? waves[i].age : oldest;
    }
    scene->waves = waves;
    scene->widest_call = w->rules.message_speed * oldest;
    scene->messages = evo_step_neighbours(step, w->messages.x, w->messages.y, count,
                                          scene->widest_call + w->rules.sight_radius);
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

static bool hears(uint32_t message, void *context)
{
    const listener *listener = context;
    const wave *wave = &listener->waves[message];
    double dx = wave->x - listener->x, dy = wave->y - listener->y;
    double reach = listener->message_speed * wave->age + listener->sight;
    return (dx * dx + dy * dy < reach * reach) & (wave->sender != listener->id);
}

void evoi_lifelets_look(const scene *scene, size_t row, view *view)
{
    const world *w = scene->w;
    const race *race = &w->lineup[w->race[row]];
    double x = w->x[row], y = w->y[row], sight = w->sight[row];
    view->other_count = evo_neighbours_nearest(scene->lifelets, x, y, sight, (uint32_t)row,
                                               view->others, EVO_LIFELET_SEES);
    view->food_count = evo_neighbours_nearest(scene->food, x, y, sight, EVO_NO_POINT, view->food,
                                              race->pieces_heeded);
    listener listener = {scene->waves, x, y, sight, w->rules.message_speed, w->lifelets.id[row]};
    view->call_count = 0;
    if (scene->messages)
        view->call_count =
            evo_neighbours_nearest_if(scene->messages, x, y, scene->widest_call + sight, hears,
                                      &listener, view->calls, race->calls_heeded);
}

// Where a call seems to come from.
point evoi_lifelets_call_offset(const scene *scene, size_t row, size_t message)
{
    const world *w = scene->w;
    point offset = {scene->waves[message].x - w->x[row], scene->waves[message].y - w->y[row]};
    if (w->rules.hearing != SCRAMBLED)
        return offset;
    // Not keyed by the step, so that a listener is misled in the same way while the call lasts.
    evo_random own = evo_random_seed(w->messages.key[message]);
    evo_random random = evo_random_branch(&own, w->lifelets.id[row]);
    return turned(offset, random_direction(&random));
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
void evoi_lifelets_perceive(const scene *scene, size_t row, const view *view, evo_lifelet *self)
{
    const world *w = scene->w;
    perceive_self(scene, row, self);
    self->other_count = (uint32_t)view->other_count;
    self->food_count = (uint32_t)view->food_count;
    self->call_count = (uint32_t)view->call_count;
    for (size_t i = 0; i < view->other_count; i++) {
        size_t other = view->others[i].index;
        self->others[i] = (evo_seen_lifelet){
            .dx = w->x[other] - self->x,
            .dy = w->y[other] - self->y,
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
        size_t piece = view->food[i].index;
        self->food[i] = (evo_seen_food){
            .dx = w->food.x[piece] - self->x,
            .dy = w->food.y[piece] - self->y,
            .distance = sqrt(view->food[i].squared_distance),
            .energy = w->food.energy[piece],
        };
    }
    for (size_t i = 0; i < view->call_count; i++) {
        size_t message = view->calls[i].index;
        point offset = evoi_lifelets_call_offset(scene, row, message);
        self->calls[i] = (evo_heard_call){
            .dx = offset.x,
            .dy = offset.y,
            .distance = sqrt(view->calls[i].squared_distance),
            .sender = scene->waves[message].sender,
            .race = scene->waves[message].race,
            .symbol = scene->waves[message].symbol,
            .age = scene->waves[message].age,
        };
    }
}
