// The races: the scripted ones, which know only what a user's race would, and finding one by name.
#include "lifelets.h"

#define CHANCE_TO_VEER 0.01

typedef struct mind {
    point heading;
    point goal;
    uint64_t has_goal;
} mind;

typedef void script(const evo_lifelet *self, mind *mind, const evoi_params *r,
                    evo_lifelet_request *ask);

static void go_to(double dx, double dy, double distance, double speed, evo_lifelet_request *ask)
{
    double share = distance > speed ? speed / distance : 1;
    ask->vx = share * dx;
    ask->vy = share * dy;
}

static void roam(const mind *mind, double speed, evo_lifelet_request *ask)
{
    ask->vx = speed * mind->heading.x;
    ask->vy = speed * mind->heading.y;
}

static void forage(const evo_lifelet *self, const mind *mind, double speed, double roaming_speed,
                   evo_lifelet_request *ask)
{
    if (self->food_count > 0)
        go_to(self->food->dx, self->food->dy, self->food->distance, speed, ask);
    else
        roam(mind, roaming_speed, ask);
}

static const evo_seen_lifelet *stranger_richer_than(const evo_lifelet *self, double energy)
{
    for (size_t i = 0; i < self->other_count; i++)
        if (self->others[i].race != self->race && self->others[i].energy > energy)
            return &self->others[i];
    return NULL;
}

static void strike(const evo_seen_lifelet *target, const evoi_params *r, evo_lifelet_request *ask)
{
    if (target->distance < r->attack_range && r->attack_max > 0) {
        ask->attack_target = target->id;
        ask->attack = r->attack_max;
    }
}

static void graze(const evo_lifelet *self, mind *mind, const evoi_params *r,
                  evo_lifelet_request *ask)
{
    (void)r;
    const evo_seen_lifelet *threat = stranger_richer_than(self, -1);
    if (!threat || threat->distance >= 25) {
        forage(self, mind, 2, 1, ask);
    } else if (threat->distance > 0) {
        ask->vx = -3 * threat->dx / threat->distance;
        ask->vy = -3 * threat->dy / threat->distance;
    } else {
        roam(mind, 3, ask);
    }
}

static void raid(const evo_lifelet *self, mind *mind, const evoi_params *r,
                 evo_lifelet_request *ask)
{
    const evo_seen_lifelet *prey = stranger_richer_than(self, 40);
    if (prey && self->energy > 30 && self->energy < 200) {
        go_to(prey->dx, prey->dy, prey->distance, 3, ask);
        strike(prey, r, ask);
    } else {
        forage(self, mind, 2, 1.5, ask);
    }
}

static void bristle(const evo_lifelet *self, mind *mind, const evoi_params *r,
                    evo_lifelet_request *ask)
{
    const evo_seen_lifelet *intruder = stranger_richer_than(self, -1);
    if (intruder && intruder->distance < r->attack_range) {
        ask->vx = ask->vy = 0;
        strike(intruder, r, ask);
    } else {
        forage(self, mind, 1, 0, ask);
    }
}

static bool kin_is_nearer(const evo_lifelet *self, const evo_seen_food *piece)
{
    double own = piece->dx * piece->dx + piece->dy * piece->dy;
    for (size_t i = 0; i < self->other_count; i++) {
        const evo_seen_lifelet *other = &self->others[i];
        double dx = piece->dx - other->dx, dy = piece->dy - other->dy, theirs = dx * dx + dy * dy;
        if (other->race == self->race && (theirs < own || (theirs == own && other->id < self->id)))
            return true;
    }
    return false;
}

static void answer_calls(const evo_lifelet *self, mind *mind, evo_lifelet_request *ask)
{
    const double near_enough = 40;
    for (size_t i = 0; i < self->call_count && !mind->has_goal; i++) {
        const evo_heard_call *call = &self->calls[i];
        if (call->race == self->race && call->symbol == 'F' && call->distance > near_enough) {
            mind->goal = (point){self->x + call->dx, self->y + call->dy};
            mind->has_goal = true;
        }
    }
    double dx = mind->goal.x - self->x, dy = mind->goal.y - self->y;
    double distance = sqrt(dx * dx + dy * dy);
    mind->has_goal = mind->has_goal && distance > near_enough && !self->blocked;
    if (mind->has_goal)
        go_to(dx, dy, distance, 3, ask);
    else
        roam(mind, 1, ask);
}

static void cry(const evo_lifelet *self, mind *mind, const evoi_params *r, evo_lifelet_request *ask)
{
    (void)r;
    const evo_seen_food *piece = self->food, *end = self->food + self->food_count;
    while (piece < end && kin_is_nearer(self, piece))
        piece++;
    if (piece < end) {
        go_to(piece->dx, piece->dy, piece->distance, 2, ask);
        mind->has_goal = false;
    } else {
        answer_calls(self, mind, ask);
    }

    if (self->food_count >= 4)
        ask->call = 'F';
    for (size_t i = 0; i < self->other_count && self->energy > 100 && !ask->gift_target; i++) {
        if (self->others[i].race == self->race && self->others[i].energy < 40) {
            ask->gift_target = self->others[i].id;
            ask->gift = 20;
        }
    }
}

static evo_status follow_script(const evo_race_batch *batch, void *user, evo_error *error)
{
    (void)error;
    script *const follow = *(script **)user;
    for (size_t i = 0; i < batch->count; i++) {
        const evo_lifelet *self = &batch->lifelets[i];
        mind *own = (mind *)batch->memories + i;
        if (self->age == 0 || self->blocked
            || evo_random_chance(&batch->randoms[i], CHANCE_TO_VEER))
            own->heading = random_direction(&batch->randoms[i]);
        follow(self, own, batch->rules, &batch->requests[i]);
    }
    return EVO_OK;
}

static script *const scripts[] = {graze, raid, cry, bristle};
static const char *const names[] = {"grazer", "raider", "crier", "thorn", "evolver"};

static breed breed_named(const char *name)
{
    breed found = GRAZER;
    while (found < USERS_OWN && strcmp(names[found], name) != 0)
        found++;
    return found;
}

static evo_status check(const evo_race *race, const char *name, evo_error *error)
{
    if (!race->decide)
        return evo_error_set(error, EVO_INVALID, "race \"%s\" has no `decide`", name);
    if (race->memory_size > EVO_RACE_MAX_MEMORY)
        return evo_error_set(error, EVO_INVALID,
                             "race \"%s\" has a memory_size of %zu; the limit is %d", name,
                             race->memory_size, EVO_RACE_MAX_MEMORY);
    return EVO_OK;
}

evo_status evo_registry_add_race(evo_registry *registry, const evo_race *race, evo_error *error)
{
    if (!race || race->size < sizeof(evo_race) || !race->name)
        return evo_error_set(error, EVO_INVALID, "a race needs its `size` and `name`");
    if (breed_named(race->name) != USERS_OWN)
        return evo_error_set(error, EVO_INVALID, "there is already a race \"%s\"", race->name);
    if (check(race, race->name, error))
        return EVO_INVALID;
    return evo_registry_add_controller(registry, "lifelets", race->name, race->version, race,
                                       sizeof *race, error);
}

#define LOOK_UP(type, param, ...)                   \
    if (batch && name && strcmp(name, #param) == 0) \
        return ((const evoi_params *)batch->rules)->param;

double evo_race_param(const evo_race_batch *batch, const char *name)
{
    EVOI_PARAMS(LOOK_UP, LOOK_UP)
    return NAN;
}

// A controller may have reached the registry without evo_registry_add_race(), and so unchecked.
static evo_race registered(evo_step *step, const char *name)
{
    size_t size = 0;
    const evo_race *race = evo_step_controller(step, name, &size);
    if (!race)
        evo_step_fail(step, EVO_INVALID,
                      "races names \"%s\", which is not grazer, raider, crier, thorn, evolver or "
                      "a race in the registry",
                      name);
    else if (size < sizeof *race)
        evo_step_fail(step, EVO_INVALID, "the controller \"%s\" is not an evo_race", name);
    else if (!check(race, name, evo_step_error(step)))
        return *race;
    return (evo_race){0};
}

void evoi_lifelets_line_up(evo_step *step)
{
    world *w = evo_step_state(step);
    size_t most = 1;
    for (size_t i = 0; i < w->race_names.count; i++) {
        breed own = w->breeds[i] = breed_named(w->race_names.items[i]);
        if (own == USERS_OWN)
            w->lineup[i] = registered(step, w->race_names.items[i]);
        else if (own != EVOLVER)
            w->lineup[i] =
                (evo_race){0, 0, follow_script, sizeof(mind), .user = (void *)&scripts[own]};
        w->lineup[i].name = w->race_names.items[i];
        most = evo_max(w->lineup[i].memory_size, most);
    }
    evo_step_size_column(step, LIFELETS, "memory", w->memory_size = most);
}
