// Judging what a lifelet asks for. No race is believed about anything.
#include "lifelets.h"

bool evoi_lifelets_is_symbol(uint64_t symbol)
{
    return (symbol - 'A' < 26) | (symbol - '0' < 10) | (symbol == '!') | (symbol == '?')
           | (symbol == '#');
}

void evoi_lifelets_judge_move(const turn *turn, size_t row, double vx, double vy)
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

void evoi_lifelets_judge(const turn *turn, size_t row, const evo_lifelet_request *ask,
                         const view *view)
{
    const world *w = turn->scene.w;
    const rules *r = &w->rules;
    uint64_t now = turn->scene.now;
    intent *intent = &turn->intents[row];
    evoi_lifelets_judge_move(turn, row, ask->vx, ask->vy);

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
