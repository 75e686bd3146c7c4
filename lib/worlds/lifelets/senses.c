// What a lifelet sees and hears.
#include "lifelets.h"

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

size_t evoi_lifelets_see_others(const scene *scene, size_t row, const outlook *outlook,
                                evo_neighbour *others, size_t most)
{
    return evo_neighbours_nearest(scene->lifelets, outlook->place.x, outlook->place.y,
                                  outlook->sight, (uint32_t)row, others, most);
}

// Also notes how far the nearest is.
size_t evoi_lifelets_see_food(const scene *scene, outlook *outlook, evo_neighbour *pieces,
                              size_t most)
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

size_t evoi_lifelets_hear(const scene *scene, const outlook *outlook, evo_neighbour *calls,
                          size_t most)
{
    if (!scene->messages)
        return 0;
    return evo_neighbours_nearest_if(scene->messages, outlook->place.x, outlook->place.y,
                                     scene->widest_call + outlook->sight, hears,
                                     &(listener){scene->w, outlook}, calls, most);
}

// Where a call seems to come from.
point evoi_lifelets_call_offset(const scene *scene, const outlook *outlook,
                                const evo_neighbour *call)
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
    view->other_count =
        evoi_lifelets_see_others(scene, row, outlook, view->others, EVO_LIFELET_SEES);
    view->food_count = evoi_lifelets_see_food(scene, outlook, view->food, race->pieces_heeded);
    view->call_count = evoi_lifelets_hear(scene, outlook, view->calls, race->calls_heeded);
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
void evoi_lifelets_perceive(const scene *scene, size_t row, outlook *outlook, view *view,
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
        point offset = evoi_lifelets_call_offset(scene, outlook, &view->calls[i]);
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
