// One step, and the ledger of energy. Whatever several lifelets add to is summed in id order.
#include "lifelets.h"

#include <inttypes.h>
#include <string.h>

// Totals over the world.
//
// A model is not told whom a user removes. So the energy of the living is noted after every step
// and command, and whatever of it is missing at the next has been removed.

static double sum_of(const double *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return sum;
}

static double energy_removed(const world *w)
{
    return w->removed_booked + (w->energy_booked - sum_of(w->energy, w->lifelets.count));
}

void evoi_lifelets_open_books(world *w)
{
    w->removed_booked = energy_removed(w);
}

void evoi_lifelets_close_books(world *w)
{
    w->energy_booked = sum_of(w->energy, w->lifelets.count);
}

static double mean(double sum, uint64_t count)
{
    return count > 0 ? sum / (double)count : NAN;
}

void evoi_lifelets_measure(evo_step *step)
{
    world *w = evo_step_state(step);
    uint64_t members[MAX_RACES] = {0};
    double energy[MAX_RACES] = {0}, generations[MAX_RACES] = {0}, all_generations = 0;
    for (size_t row = 0; row < w->lifelets.count; row++) {
        members[w->race[row]]++;
        energy[w->race[row]] += w->energy[row];
        generations[w->race[row]] += w->lifelets.generation[row];
    }
    totals totals = {
        .food = w->food.rows.count,
        .messages = w->messages.rows.count,
        .in_lifelets = sum_of(w->energy, w->lifelets.count),
        .in_food = sum_of(w->food.energy, w->food.rows.count),
    };
    for (size_t race = 0; race < w->races.rows.count; race++) {
        w->races.members[race] = members[race];
        w->races.energy_mean[race] = mean(energy[race], members[race]);
        w->races.generation_mean[race] = mean(generations[race], members[race]);
        all_generations += generations[race];
        totals.evolvers += w->lineup[race].breed == EVOLVER ? members[race] : 0;
        totals.children += w->races.children[race];
        totals.food_eaten += w->races.food_eaten[race];
        totals.calls += w->races.calls[race];
        totals.gifts += w->races.gifts[race];
        totals.blows += w->races.blows[race];
        totals.fouls += w->races.fouls[race];
    }
    totals.generation_mean = mean(all_generations, totals.evolvers);
    w->totals = totals;
    w->ledger.loss_removed = energy_removed(w);
}

// Paying for moves, blows, gifts and calls, and then delivering them. Targets were judged from the
// old places, and blows and gifts wait in their own columns, so it makes no difference who goes
// first.

// What the ledger needs to know of one lifelet.
typedef struct receipt {
    double old_energy, fare;
} receipt;

typedef struct till {
    const turn *turn;
    receipt *receipts;
    uint8_t *is_busy; // it has a blow, gift, call or foul to its name
} till;

static bool afford(double *energy, double price)
{
    bool can = price <= *energy;
    *energy -= can ? price : 0;
    return can;
}

// Returns the price paid.
static double move(const world *w, size_t row, double speed, double *energy)
{
    double vx = w->wanted_vx[row], vy = w->wanted_vy[row], price = w->rules.move_cost * speed;
    bool inside = is_inside(w, w->x[row] + vx, w->y[row] + vy);
    bool moves = inside && afford(energy, price);
    w->blocked[row] = !inside;
    w->x[row] += w->vx[row] = moves ? vx : 0;
    w->y[row] += w->vy[row] = moves ? vy : 0;
    return moves ? price : 0;
}

static double decay_of(const world *w, double energy)
{
    return clamp(w->rules.energy_decay, 0, energy);
}

// Strikes out of each intent what its lifelet cannot afford.
static void pay(evo_step *step, size_t begin, size_t end, void *context)
{
    const till *till = context;
    const world *w = evo_step_state(step);
    for (size_t row = begin; row < end; row++) {
        intent *intent = &till->turn->intents[row];
        double old = w->energy[row], energy = old - decay_of(w, old);
        if (!afford(&energy, intent->attack))
            intent->attack = 0;
        if (!afford(&energy, intent->gift))
            intent->gift = 0;
        if (!afford(&energy, w->rules.talk_cost * (intent->call != 0)))
            intent->call = 0;
        till->receipts[row] = (receipt){old, move(w, row, intent->speed, &energy)};
        till->is_busy[row] =
            (intent->attack > 0) | (intent->gift > 0) | (intent->call > 0) | (intent->fouls > 0);
        w->energy[row] = energy;
        w->damage[row] = w->received[row] = w->eaten[row] = 0;
    }
}

static void book(world *w, const receipt *receipts)
{
    double decayed = 0, travelled = 0;
    for (size_t row = 0; row < w->lifelets.count; row++) {
        decayed += decay_of(w, receipts[row].old_energy);
        travelled += receipts[row].fare;
    }
    w->ledger.cost_decay += decayed;
    w->ledger.cost_moves += travelled;
}

static void strike(evo_step *step, uint64_t now, size_t row, size_t target, double spent)
{
    world *w = evo_step_state(step);
    double force = spent * (1 - w->rules.attack_tax), damage = force * w->rules.attack_power;
    w->damage[target] += damage;
    w->struck_at[row] = now;
    w->attack_target[row] = w->lifelets.id[target];
    w->ledger.cost_blows += force;
    w->ledger.tax_blows += spent - force;
    w->races.blows[w->race[row]]++;
    evo_step_encounter(step, ENCOUNTER_BLOW, row, target, damage);
}

static void give(evo_step *step, uint64_t now, size_t row, size_t target, double spent)
{
    world *w = evo_step_state(step);
    double gift = spent * (1 - w->rules.give_tax);
    w->received[target] += gift;
    w->gave_at[row] = now;
    w->gift_target[row] = w->lifelets.id[target];
    w->ledger.tax_gifts += spent - gift;
    w->races.gifts[w->race[row]]++;
    evo_step_encounter(step, ENCOUNTER_GIFT, row, target, gift);
    evo_step_milestone(step, FIRST_GIFT, row, target, "Lifelet %" PRIu64 " (%s) made a gift",
                       w->lifelets.id[row], w->races.name[w->race[row]]);
}

// `place` and `energy` are those that the caller began the step with.
static void call(evo_step *step, uint64_t now, size_t row, uint8_t symbol, point place,
                 double energy)
{
    world *w = evo_step_state(step);
    const rules *r = &w->rules;
    size_t message = evo_step_add(step, MESSAGES, 1);
    if (message == EVO_NO_ROW)
        return;
    evo_random random = evo_step_random(step, DRAW_MESSAGE, w->lifelets.id[row]);
    double voice = clamp(energy / r->initial_energy, 0.25, 1);
    double life = evo_random_uniform(&random, (double)(r->message_life - r->message_life_jitter),
                                     (double)(r->message_life + r->message_life_jitter));
    w->messages.lifetime[message] = (uint16_t)clamp(round(voice * life), 1, UINT16_MAX);
    w->messages.key[message] = evo_random_bits(&random);
    w->messages.x[message] = place.x;
    w->messages.y[message] = place.y;
    w->messages.sender[message] = w->lifelets.id[row];
    w->messages.race[message] = w->race[row];
    w->messages.symbol[message] = w->symbol[row] = symbol;
    w->called_at[row] = now;
    w->ledger.cost_calls += r->talk_cost;
    w->races.calls[w->race[row]]++;
    evo_step_encounter(step, ENCOUNTER_CALL, row, EVO_NO_ROW, r->talk_cost);
    evo_step_milestone(step, FIRST_CALL, row, EVO_NO_ROW, "Lifelet %" PRIu64 " (%s) called %c",
                       w->lifelets.id[row], w->races.name[w->race[row]], symbol);
}

static void deliver(evo_step *step, const till *till, size_t row)
{
    const world *w = evo_step_state(step);
    const turn *turn = till->turn;
    const intent *intent = &turn->intents[row];
    uint64_t now = turn->scene.now;
    if (intent->attack > 0)
        strike(step, now, row, intent->attack_row, intent->attack);
    if (intent->gift > 0)
        give(step, now, row, intent->gift_row, intent->gift);
    if (intent->call)
        call(step, now, row, intent->call, turn->outlooks[row].place,
             till->receipts[row].old_energy);
    w->races.fouls[w->race[row]] += intent->fouls;
}

// Lists the busy a batch at a time, so that their targets are in the cache when their turn comes.
static void deliver_all(evo_step *step, const till *till)
{
    enum { BATCH = 32 };
    const world *w = evo_step_state(step);
    for (size_t row = 0, count = w->lifelets.count; row < count;) {
        size_t busy[BATCH] = {0}, listed = 0;
        for (; row < count && listed < BATCH; row++) {
            busy[listed] = row;
            listed += till->is_busy[row];
        }
        for (size_t i = 0; i < listed; i++) {
            const intent *intent = &till->turn->intents[busy[i]];
            size_t target = intent->gift_row < count ? intent->gift_row : 0;
            __builtin_prefetch(&w->received[target]);
            __builtin_prefetch(&w->lifelets.id[target]);
        }
        for (size_t i = 0; i < listed; i++)
            deliver(step, till, busy[i]);
    }
}

static void carry_out(evo_step *step, const turn *turn)
{
    world *w = evo_step_state(step);
    till till = {.turn = turn};
    till.receipts = evo_step_scratch(step, w->lifelets.count, sizeof *till.receipts);
    till.is_busy = evo_step_scratch(step, w->lifelets.count, sizeof *till.is_busy);
    evo_step_parallel(step, w->lifelets.count, pay, &till);
    if (evo_step_failed(step))
        return;
    book(w, till.receipts);
    deliver_all(step, &till);
}

// Food: where it grows, who eats it, and when it rots.

// More than rounding can add to a distance that is within a meal's reach, even as a float.
#define SLACK 0.01

// With more shares than this for each lifelet and piece, it is quicker to add them up by area.
enum { MOST_SHARES = 8 };

enum { KEEPS, IS_EATEN, ROTS };

typedef struct meal {
    const turn *turn;
    uint8_t *dines;   // for each lifelet
    uint32_t *eaters; // for each piece
    uint8_t *ends;    // for each piece
    uint32_t *pieces; // those in one lifelet's reach
    size_t room, shares;
} meal;

// Advances `*at` to the next of `count` marks that is `mark`. Quick where those are rare.
static bool seek(const uint8_t *marks, uint8_t mark, size_t *at, size_t count)
{
    const uint8_t *found = memchr(marks + *at, mark, count - *at);
    if (found)
        *at = (size_t)(found - marks);
    return found;
}

// The nearest place inside the world.
point evoi_lifelets_confine(const world *w, point place)
{
    if (is_inside(w, place.x, place.y))
        return place;
    double scale = w->rules.world_radius / sqrt(place.x * place.x + place.y * place.y);
    while (!is_inside(w, place.x * scale, place.y * scale))
        scale *= 1 - 0x1p-52;
    return (point){place.x * scale, place.y * scale};
}

// Uniform over a disc, and then confined.
point evoi_lifelets_scatter(const world *w, point centre, double radius, evo_random *random)
{
    double distance = radius * sqrt(evo_random_uniform(random, 0, 1));
    point way = random_direction(random);
    return evoi_lifelets_confine(w,
                                 (point){centre.x + distance * way.x, centre.y + distance * way.y});
}

static void find_diners(evo_step *step, size_t begin, size_t end, void *context)
{
    const meal *meal = context;
    const turn *turn = meal->turn;
    const world *w = evo_step_state(step);
    double reach = w->rules.eat_radius;
    for (size_t row = begin; row < end; row++) {
        // Most have seen that no piece can be in reach, which spares them the search.
        if (turn->outlooks[row].food_distance - turn->intents[row].speed > reach + SLACK)
            continue;
        meal->dines[row] =
            evo_neighbours_find(turn->scene.food, w->x[row], w->y[row], reach, NULL, NULL)
            != EVO_NO_POINT;
    }
}

static size_t list_pieces_in_reach(const meal *meal, size_t row)
{
    const world *w = meal->turn->scene.w;
    return evo_neighbours_within(meal->turn->scene.food, w->x[row], w->y[row], w->rules.eat_radius,
                                 meal->pieces, meal->room);
}

// Returns false if there are too many shares to go on, or on failure.
static bool count_eaters(evo_step *step, meal *meal, size_t row)
{
    const world *w = evo_step_state(step);
    size_t count = list_pieces_in_reach(meal, row);
    if ((meal->shares += count) > MOST_SHARES * (w->lifelets.count + w->food.rows.count))
        return false;
    if (count > meal->room) {
        meal->room = 2 * count;
        meal->pieces = evo_step_scratch(step, meal->room, sizeof *meal->pieces);
        if (!meal->pieces)
            return false;
        list_pieces_in_reach(meal, row);
    }
    for (size_t i = 0; i < count; i++)
        meal->eaters[meal->pieces[i]]++;
    return true;
}

static void take_shares(const meal *meal, size_t row)
{
    const world *w = meal->turn->scene.w;
    for (size_t i = 0, count = list_pieces_in_reach(meal, row); i < count; i++) {
        size_t piece = meal->pieces[i];
        double share = w->food.energy[piece] / meal->eaters[piece];
        double *tally = w->food.remains[piece] ? w->races.remains_eaten : w->races.food_eaten;
        w->eaten[row] += share;
        tally[w->race[row]] += share;
    }
}

// The same shares, for a crowd in which many reach many pieces.
static void share_by_area(evo_step *step, const meal *meal)
{
    const world *w = evo_step_state(step);
    const evo_points diners = {w->x, w->y, w->lifelets.count};
    const evo_points food = {w->food.x, w->food.y, w->food.rows.count};
    const double *eaters = evo_step_sum_within(step, &diners, NULL, &food, w->rules.eat_radius);
    double *shares = evo_step_scratch(step, food.count, sizeof *shares);
    for (int remains = 0; shares && remains < 2; remains++) {
        for (size_t piece = 0; piece < food.count; piece++) {
            meal->eaters[piece] = (uint32_t)eaters[piece];
            bool counts = eaters[piece] > 0 && w->food.remains[piece] == remains;
            shares[piece] = counts ? w->food.energy[piece] / eaters[piece] : 0;
        }
        const double *eaten =
            evo_step_sum_within(step, &food, shares, &diners, w->rules.eat_radius);
        double *tally = remains ? w->races.remains_eaten : w->races.food_eaten;
        for (size_t row = 0; eaten && row < diners.count; row++) {
            w->eaten[row] += eaten[row];
            tally[w->race[row]] += eaten[row];
        }
    }
}

static void age_pieces(evo_step *step, size_t begin, size_t end, void *context)
{
    const world *w = evo_step_state(step);
    const meal *meal = context;
    uint32_t *restrict steps_left = w->food.steps_left;
    const uint32_t *restrict eaters = meal->eaters;
    uint8_t *restrict ends = meal->ends;
    for (size_t i = begin; i < end; i++) {
        steps_left[i]--;
        ends[i] = eaters[i] > 0 ? IS_EATEN : steps_left[i] == 0 ? ROTS : KEEPS;
    }
}

// Fills the column `eaten`, and removes what is eaten or rotten.
static void eat(evo_step *step, const turn *turn)
{
    world *w = evo_step_state(step);
    size_t lifelets = w->lifelets.count, pieces = w->food.rows.count;
    meal meal = {.turn = turn};
    meal.dines = evo_step_scratch(step, lifelets, sizeof *meal.dines);
    meal.eaters = evo_step_scratch(step, pieces, sizeof *meal.eaters);
    meal.ends = evo_step_scratch(step, pieces, sizeof *meal.ends);
    evo_step_parallel(step, lifelets, find_diners, &meal);
    if (evo_step_failed(step))
        return;
    bool few = true;
    for (size_t row = 0; few && seek(meal.dines, true, &row, lifelets); row++)
        few = count_eaters(step, &meal, row);
    for (size_t row = 0; few && seek(meal.dines, true, &row, lifelets); row++)
        take_shares(&meal, row);
    if (!few)
        share_by_area(step, &meal);
    evo_step_parallel(step, pieces, age_pieces, &meal);
    for (size_t piece = 0; seek(meal.ends, ROTS, &piece, pieces); piece++)
        w->ledger.loss_rot += w->food.energy[piece];
    evo_step_remove(step, FOOD, meal.ends);
}

// Returns the rest of the piece's stream.
static evo_random lay(const evo_step *step, size_t piece)
{
    const world *w = evo_step_state(step);
    evo_random random = evo_step_random(step, DRAW_PIECE, w->food.rows.id[piece]);
    w->food.steps_left[piece] =
        (uint32_t)jittered(&random, w->rules.food_life, w->rules.food_life_jitter);
    return random;
}

static void leave_remains(evo_step *step, size_t row)
{
    const world *w = evo_step_state(step);
    size_t piece = w->energy[row] > 0 ? evo_step_add(step, FOOD, 1) : EVO_NO_ROW;
    if (piece == EVO_NO_ROW)
        return;
    lay(step, piece);
    w->food.x[piece] = w->x[row];
    w->food.y[piece] = w->y[row];
    w->food.energy[piece] = w->energy[row];
    w->food.remains[piece] = true;
}

static void fill_patch(const evo_step *step, size_t first, size_t end, point centre, double radius)
{
    world *w = evo_step_state(step);
    double mean = w->rules.food_energy, jitter = w->rules.food_energy_jitter;
    for (size_t piece = first; piece < end; piece++) {
        evo_random random = lay(step, piece);
        point place = evoi_lifelets_scatter(w, centre, radius, &random);
        w->food.x[piece] = place.x;
        w->food.y[piece] = place.y;
        w->food.energy[piece] = evo_random_uniform(&random, mean - jitter, mean + jitter);
        w->ledger.income_food += w->food.energy[piece];
    }
}

void evoi_lifelets_drop_patch(evo_step *step, point centre, double radius, size_t pieces)
{
    size_t first = evo_step_add(step, FOOD, pieces);
    if (first != EVO_NO_ROW)
        fill_patch(step, first, first + pieces, centre, radius);
}

void evoi_lifelets_drop_patches(evo_step *step, size_t count)
{
    const world *w = evo_step_state(step);
    size_t pieces = (size_t)w->rules.patch_pieces;
    for (size_t first = evo_step_add(step, FOOD, count * pieces); first < w->food.rows.count;
         first += pieces) {
        evo_random random = evo_step_random(step, DRAW_PATCH, w->food.rows.id[first]);
        point centre = evoi_lifelets_scatter(w, (point){0, 0}, w->rules.world_radius, &random);
        fill_patch(step, first, first + pieces, centre, w->rules.patch_radius);
    }
}

static void grow_food(evo_step *step)
{
    world *w = evo_step_state(step);
    double pieces = (double)w->rules.patch_pieces;
    w->patches_due += w->rules.food_rate / pieces;
    double due = floor(w->patches_due);
    w->patches_due -= due;
    double room = ceil(((double)w->rules.food_max - (double)w->food.rows.count) / pieces);
    if (due > 0 && room > 0)
        evoi_lifelets_drop_patches(step, (size_t)clamp(due, 0, room));
}

static void take_in(world *w)
{
    double most = w->rules.energy_max > 0 ? w->rules.energy_max : INFINITY, lost = 0;
    for (size_t row = 0; row < w->lifelets.count; row++) {
        double energy = w->energy[row] + w->received[row] + w->eaten[row];
        w->energy[row] = energy < most ? energy : most;
        lost += energy - w->energy[row];
    }
    w->ledger.loss_overflow += lost;
}

static void wear_down(evo_step *step, size_t begin, size_t end, void *context)
{
    uint8_t *fates = context;
    const world *w = evo_step_state(step);
    const rules *r = &w->rules;
    double hunger = r->hunger_level * r->initial_energy;
    for (size_t row = begin; row < end; row++) {
        bool hungry = w->energy[row] < hunger;
        w->health[row] -= w->damage[row] + r->health_decay + r->hunger_damage * hungry;
        w->sight[row] = sight_of(w, row);
        w->age[row]++;
        if (w->health[row] < 0)
            fates[row] = w->damage[row] > 0 ? IS_KILLED : hungry ? STARVES : WASTES_AWAY;
        else if (w->lifespan[row] > 0 && w->age[row] >= w->lifespan[row])
            fates[row] = GROWS_OLD;
    }
}

static void note_first_kill(evo_step *step, uint64_t now, size_t victim)
{
    const world *w = evo_step_state(step);
    uint64_t id = w->lifelets.id[victim];
    for (size_t row = 0; row < w->lifelets.count && !evo_step_reached(step, FIRST_KILL); row++)
        if (w->struck_at[row] == now && w->attack_target[row] == id)
            evo_step_milestone(step, FIRST_KILL, row, victim,
                               "Lifelet %" PRIu64 " (%s) killed lifelet %" PRIu64 " (%s)",
                               w->lifelets.id[row], w->races.name[w->race[row]], id,
                               w->races.name[w->race[victim]]);
}

static void bury_the_dead(evo_step *step, const turn *turn)
{
    const uint8_t *fates = turn->fates;
    const world *w = evo_step_state(step);
    for (size_t row = 0; row < w->lifelets.count; row++) {
        if (fates[row] == LIVES)
            continue;
        size_t race = w->race[row];
        w->races.deaths[fates[row]][race]++;
        if (fates[row] == IS_KILLED)
            note_first_kill(step, turn->scene.now, row);
        if (--w->races.members[race] == 0)
            evo_step_milestone(step, RACE_DIED_OUT, row, EVO_NO_ROW, "The last %s died",
                               w->races.name[race]);
        leave_remains(step, row);
    }
    evo_step_remove(step, LIFELETS, fates);
}

// This step's calls come to age 1.
static void spread_messages(evo_step *step)
{
    const world *w = evo_step_state(step);
    uint8_t *gone = evo_step_scratch(step, w->messages.rows.count, sizeof *gone);
    for (size_t i = 0; gone && i < w->messages.rows.count; i++)
        gone[i] = ++w->messages.age[i] > w->messages.lifetime[i];
    evo_step_remove(step, MESSAGES, gone);
}

static bool begin_turn(evo_step *step, turn *turn)
{
    const world *w = evo_step_state(step);
    evoi_lifelets_survey(step, &turn->scene);
    turn->outlooks = evo_step_scratch(step, w->lifelets.count, sizeof *turn->outlooks);
    turn->intents = evo_step_scratch(step, w->lifelets.count, sizeof *turn->intents);
    turn->fates = evo_step_scratch(step, w->lifelets.count, sizeof *turn->fates);
    return !evo_step_failed(step);
}

void evoi_lifelets_step(evo_step *step)
{
    world *w = evo_step_state(step);
    turn turn;
    if (!begin_turn(step, &turn))
        return;
    evoi_lifelets_decide(step, &turn);
    for (size_t race = 0; race < w->races.rows.count; race++)
        w->races.lifelet_steps[race] += w->races.members[race];

    evoi_lifelets_open_books(w);
    carry_out(step, &turn);
    eat(step, &turn);
    take_in(w);
    evo_step_parallel(step, w->lifelets.count, wear_down, turn.fates);
    bury_the_dead(step, &turn);
    spread_messages(step);
    grow_food(step);
    evoi_lifelets_breed(step);
    evoi_lifelets_admit_newcomers(step);
    evoi_lifelets_close_books(w);
}
