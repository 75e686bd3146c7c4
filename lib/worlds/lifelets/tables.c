// The tables that rules.h does not make: food, calls and races. Also the figures over them all.
#include "lifelets.h"

#define PLACE .min = -FAR, .max = FAR
// NOLINTNEXTLINE(bugprone-macro-parentheses): offsetof takes none
#define OF(table, name, type) #name, type, offsetof(world, table.name)

static const evo_column food_columns[] = {
    {OF(food, x, EVO_F64), PLACE, .help = "Distance to the right of the centre"},
    {OF(food, y, EVO_F64), PLACE, .help = "Distance below the centre"},
    {OF(food, energy, EVO_F64), .max = PLENTY, .help = "What its eaters share"},
    {OF(food, steps_left, EVO_U32), .min = 1, .max = 2e9, .help = "Until it rots"},
    {OF(food, remains, EVO_U8), .max = 1, .help = "1 if it was a lifelet"},
};

static const evo_column message_columns[] = {
    {OF(messages, x, EVO_F64), PLACE, .help = "The caller's x at the time"},
    {OF(messages, y, EVO_F64), PLACE, .help = "The caller's y at the time"},
    {OF(messages, symbol, EVO_U8), .min = '!', .max = 'Z', .help = "In ASCII"},
    {OF(messages, sender, EVO_U64), .help = "The caller's id"},
    {OF(messages, race, EVO_U8), .labels_from = "races.name", .help = "The caller's race"},
    {OF(messages, age, EVO_U16), .min = 1, .max = 2000, .help = "1 when it is first heard"},
    {OF(messages, lifetime, EVO_U16), .min = 1, .max = 2000, .help = "Its last age"},
    {OF(messages, key, EVO_U64), EVO_HIDDEN, .help = "Fixes how it is scrambled"},
};

static const evo_column race_columns[] = {
    {OF(races, name, EVO_STRING), .help = "A repeated name gains #2, #3 and so on"},
    {OF(races, population, EVO_U64), EVO_DERIVED, .help = "The living"},
    {OF(races, energy_mean, EVO_F64), EVO_DERIVED, .help = "Of the living"},
    {OF(races, generation_mean, EVO_F64), EVO_DERIVED, .help = "Of the living"},
    {OF(races, agent_steps, EVO_U64), .help = "Steps lived by all its members"},
    {OF(races, food_eaten, EVO_F64), .max = PLENTY, .help = "Energy from grown food"},
    {OF(races, remains_eaten, EVO_F64), .max = PLENTY, .help = "Energy from the dead"},
    {OF(races, calls, EVO_U64), .help = "Calls made"},
    {OF(races, gifts, EVO_U64), .help = "Gifts made"},
    {OF(races, blows, EVO_U64), .help = "Blows struck"},
    {OF(races, fouls, EVO_U64), .help = "Requests that broke the rules"},
    {OF(races, children, EVO_U64), .help = "Members born to a parent"},
    {OF(races, newcomers, EVO_U64), .help = "Members sent to refill it"},
    {OF(races, deaths_starved, EVO_U64), .help = "Members that starved"},
    {OF(races, deaths_killed, EVO_U64), .help = "Members killed by blows"},
    {OF(races, deaths_old_age, EVO_U64), .help = "Members that died of age"},
    {OF(races, deaths_decay, EVO_U64), .help = "Members that wasted away"},
};

#define MEASURED(name, type) OF(totals, name, type), EVO_DERIVED | EVO_STATISTIC
#define KEPT(name, most) OF(totals, name, EVO_F64), EVO_HIDDEN, .max = most

static const evo_column total_columns[] = {
    {MEASURED(loss_removed, EVO_F64), .help = "Energy in lifelets that a user has removed"},
    {MEASURED(stored_lifelets, EVO_F64), .help = "Energy in the living"},
    {MEASURED(stored_food, EVO_F64), .help = "Energy in food"},
    {MEASURED(evolvers, EVO_U64), .help = "Living evolvers"},
    {MEASURED(generation_mean, EVO_F64), .help = "Their mean generation"},
    {MEASURED(food, EVO_U64), .help = "Pieces, remains included"},
    {MEASURED(messages, EVO_U64), .help = "Calls in the air"},
    {MEASURED(children, EVO_U64), .help = "Evolvers born to a parent so far"},
    {MEASURED(food_eaten, EVO_F64), .help = "Energy from grown food so far"},
    {MEASURED(calls, EVO_U64), .help = "Calls so far"},
    {MEASURED(gifts, EVO_U64), .help = "Gifts so far"},
    {MEASURED(blows, EVO_U64), .help = "Blows so far"},
    {MEASURED(fouls, EVO_U64), .help = "Fouls so far"},
    {KEPT(energy_booked, PLENTY), .help = "stored_lifelets after the latest step or command"},
    {KEPT(removed_booked, PLENTY), .help = "loss_removed at that time"},
    {KEPT(patches_due, 1), .help = "How much of the next patch has grown"},
};

void evoi_lifelets_measure(evo_step *step)
{
    world *w = evo_step_state(step);
    uint64_t members[MAX_RACES] = {0};
    double energy[MAX_RACES] = {0}, generations[MAX_RACES] = {0}, all_generations = 0;
    for (size_t row = 0; row < w->agents.count; row++) {
        members[w->race[row]]++;
        energy[w->race[row]] += w->energy[row];
        generations[w->race[row]] += w->agents.generation[row];
    }
    totals t = {w->totals.energy_booked,
                w->totals.removed_booked,
                w->totals.patches_due,
                energy_removed(w),
                sum_of(w->energy, w->agents.count),
                sum_of(w->food.energy, w->food.rows.count),
                .food = w->food.rows.count,
                .messages = w->messages.rows.count};
    for (size_t race = 0; race < w->races.rows.count; race++) {
        w->races.population[race] = members[race];
        w->races.energy_mean[race] = members[race] ? energy[race] / (double)members[race] : NAN;
        w->races.generation_mean[race] =
            members[race] ? generations[race] / (double)members[race] : NAN;
        all_generations += generations[race];
        t.evolvers += w->breeds[race] == EVOLVER ? members[race] : 0;
        t.children += w->races.children[race];
        t.food_eaten += w->races.food_eaten[race];
        t.calls += w->races.calls[race];
        t.gifts += w->races.gifts[race];
        t.blows += w->races.blows[race];
        t.fouls += w->races.fouls[race];
    }
    t.generation_mean = t.evolvers ? all_generations / (double)t.evolvers : NAN;
    w->totals = t;
}

static void rebuild(evo_step *step)
{
    const world *w = evo_step_state(step);
    for (size_t row = 0; row < w->agents.count; row++)
        w->sight[row] = sight_at(&w->params, w->health[row]);
    evoi_lifelets_measure(step);
}

static void verify(evo_step *step)
{
    const world *w = evo_step_state(step);
    size_t races = w->race_names.count;
    bool sound = w->races.rows.count == races;
    for (size_t race = 0; race < w->races.rows.count; race++)
        sound &= w->races.name[race] != NULL;
    for (size_t row = 0; row < w->agents.count; row++)
        sound &= w->race[row] < races;
    for (size_t i = 0; i < w->messages.rows.count; i++)
        sound &= w->messages.race[i] < races && w->messages.age[i] <= w->messages.lifetime[i];
    if (!sound)
        evo_step_fail(step, EVO_BAD_FILE,
                      "a race's figures, a lifelet or a call is not of one of the %zu races, or a "
                      "call has outlived its time",
                      races);
}

// Under version 2 of the rules, memories were padded, and an evolver's held its heading.
static bool migrate(evo_step *step, const evo_stored *column)
{
    const world *w = evo_step_state(step);
    size_t size = column->count / evo_max(w->agents.count, 1);
    bool fits = strcmp(column->name, "memory") == 0 && column->type == EVO_U8
                && (size >= w->memory_size || !w->agents.count);
    for (size_t row = 0; fits && row < w->agents.count; row++)
        memcpy(w->memories + row * w->memory_size, (const char *)column->values + row * size,
               w->memory_size);
    return fits;
}

static const char *group_of(evo_step *step, size_t row)
{
    const world *w = evo_step_state(step);
    return w->races.name[w->race[row]];
}

static void add_columns(evo_table *table, const evo_column *columns, size_t count)
{
    memcpy((evo_column *)table->columns.items + table->columns.count, columns,
           count * sizeof *columns);
    table->columns.count += count;
}

void evoi_lifelets_define(evo_model_def *def)
{
    static const char *const hearings[] = {"on", "muted", "scrambled", NULL};
    static const char *const encounters[] = {"blow", "gift", "call", NULL};
    static const char *const milestones[] = {"first_birth", "first_call",       "first_gift",
                                             "first_kill",  "tenth_generation", "first_race_lost",
                                             NULL};
    static const evo_column memory = {"memory", EVO_U8, offsetof(world, memories), EVO_HIDDEN,
                                      .help = "What it remembers"};
    for (size_t i = 0; i < def->params.count; i++) {
        evo_param *p = (evo_param *)def->params.items + i;
        if (strcmp(p->name, "races") == 0) {
            p->type = EVO_LIST, p->at = offsetof(world, race_names), p->initial = 0;
            p->text = "grazer,raider,crier,thorn,evolver";
        } else if (strcmp(p->name, "hearing") == 0) {
            p->type = EVO_CHOICE, p->at = offsetof(world, hearing), p->choices = hearings;
        }
    }

    evo_table *tables = (evo_table *)def->tables.items;
    evo_column *column = (evo_column *)tables[LIFELETS].columns.items;
    column->labels_from = "races.name";
    for (int i = 0; i <= evo_field_named_call_life; i++)
        column[i].flags = i >= evo_field_named_evolves ? EVO_SCRATCH : 0;
    evo_define_column(def, "health", EVO_STATISTIC, NULL);
    evo_define_column(def, "energy", EVO_STATISTIC, NULL);
    evo_define_column(def, "age", EVO_STATISTIC, NULL);
    evo_define_column(def, "sight", EVO_DERIVED, NULL);
    add_columns(&tables[LIFELETS], &memory, 1);
    tables[LIFELETS].name = "lifelets";
    tables[TOTALS] = tables[1];
    add_columns(&tables[TOTALS], total_columns, sizeof total_columns / sizeof *total_columns);
    tables[FOOD] = (evo_table){"food", EVO_ROWS, offsetof(world, food), EVO_ARRAY(food_columns),
                               "Pieces of food"};
    tables[MESSAGES] = (evo_table){"messages", EVO_ROWS, offsetof(world, messages),
                                   EVO_ARRAY(message_columns), "Calls in the air"};
    tables[RACES] = (evo_table){"races", EVO_ROWS, offsetof(world, races), EVO_ARRAY(race_columns),
                                "Each race's figures since the start"};
    def->tables.count = TOTALS + 1;

    def->commands = (evo_array)EVO_ARRAY(evoi_lifelets_commands); // `edit` would upset the books
    def->encounters = encounters;
    def->milestones = milestones;
    def->layout = evoi_lifelets_line_up;
    def->spawn = evoi_lifelets_spawn;
    def->measure = evoi_lifelets_measure;
    def->rebuild = rebuild;
    def->verify = verify;
    def->migrate = migrate;
    def->group = group_of;
    evoi_lifelets_show(def);
}
