// The scripted races. They know only what a user's race would, and follow the first rule that fits.
#include "lifelets.h"

#define CHANCE_TO_VEER 0.01

typedef struct mind {
    point heading;
    point goal;
    uint64_t has_goal;
} mind;

typedef void script(const evo_lifelet *self, mind *mind, const rules *r, evo_lifelet_request *ask);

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

static void strike(const evo_seen_lifelet *target, const rules *r, evo_lifelet_request *ask)
{
    if (target->distance < r->attack_range && r->attack_max > 0) {
        ask->attack_target = target->id;
        ask->attack = r->attack_max;
    }
}

static void graze(const evo_lifelet *self, mind *mind, const rules *r, evo_lifelet_request *ask)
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

static void raid(const evo_lifelet *self, mind *mind, const rules *r, evo_lifelet_request *ask)
{
    const evo_seen_lifelet *prey = stranger_richer_than(self, 40);
    if (prey && self->energy > 30 && self->energy < 200) {
        go_to(prey->dx, prey->dy, prey->distance, 3, ask);
        strike(prey, r, ask);
    } else {
        forage(self, mind, 2, 1.5, ask);
    }
}

static void bristle(const evo_lifelet *self, mind *mind, const rules *r, evo_lifelet_request *ask)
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

static void cry(const evo_lifelet *self, mind *mind, const rules *r, evo_lifelet_request *ask)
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

#define SCRIPTED(name, breed) \
    {sizeof(evo_race), name, follow_script, sizeof(mind), .user = (void *)&scripts[breed]}, breed

const race evoi_lifelets_breeds[] = {
    {SCRIPTED("grazer", GRAZER), .pieces_heeded = 1},
    {SCRIPTED("raider", RAIDER), .pieces_heeded = 1},
    {SCRIPTED("crier", CRIER), EVO_LIFELET_SEES, EVO_LIFELET_HEARS},
    {SCRIPTED("thorn", THORN), .pieces_heeded = 1},
    {{sizeof(evo_race), "evolver", .memory_size = sizeof(point)}, .breed = EVOLVER},
};
