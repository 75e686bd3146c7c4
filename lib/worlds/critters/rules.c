#define EVO_ENTRY evoi_critters
#include "critters.h"

#include <evosim/rules.h>

// By what is in a cell, and by action.
EVO_TABLE float looks[][3] = {
    {UNSEEN, UNSEEN, UNSEEN}, {40, 255, 40}, {40, 255, 40}, {200, 200, 200}};
EVO_TABLE float action_codes[] = {0, 2, 3, 4, 5, 10, 11, 15, 20};
EVO_TABLE int aheads[] = {0, 1, -1, 0, 0, 0, 0, 0, 1}, lefts[] = {0, 0, 0, 1, -1, 0, 0, 0, 0};
EVO_TABLE int turns[] = {0, 0, 0, 0, 0, 1, -1, 0, 0};

// In evolution-sim's numbers, so that its brains work here. Sight stops at the edge.
static void sense(evo_ctx *c, const agent *me, senses *in)
{
    const int to_edge[] = {me->y, c->params.width - 1 - me->x, c->params.height - 1 - me->y, me->x};
    int distance = evo_sight(c, contents, evo_min(to_edge[me->heading], c->params.view_distance));
    evo_cell place = evo_cell_toward(c, distance, 0);
    int seen = evo_layer(c, contents, place) * (distance > 0), look = seen % CRITTER;
    *in = (senses){(float)me->age,
                   (float)me->energy,
                   (float)(distance + UNSEEN * !distance),
                   {looks[look][0], looks[look][1], looks[look][2]},
                   (float)(-me->heading & 3),
                   action_codes[me->last_action]};
    if (seen == CRITTER)
        EVO_IN_CELL (c, other, place)
            in->colour[0] = other.red, in->colour[1] = other.green, in->colour[2] = other.blue;
}

static void sense_scaled(evo_ctx *c, const agent *me, senses *in)
{
    sense(c, me, in);
    bool sees = in->distance > 0;
    in->age /= (float)c->params.max_age;
    in->energy /= (float)c->params.max_energy;
    in->distance = sees ? 1 / in->distance : 0;
    for (int i = 0; i < 3; i++)
        in->colour[i] = sees ? in->colour[i] / 255 : 0;
    in->heading /= 3;
    in->last_action /= 20;
}

// One that can afford a litter rests, unless the selector lets it breed. One that cannot dies
// trying.
static void act(evo_ctx *c, agent *me, int choice)
{
    int move = c->params.move_cost, turn = c->params.turn_cost, litter = c->params.breed_cost;
    const int costs[] = {c->params.stay_cost, move, move, move, move, turn, turn, litter,
                         c->params.kill_cost};
    bool grown = me->age++ >= c->params.breed_age;
    choice = (unsigned)choice > EVO_ACTION(kill) ? EVO_ACTION(stay) : choice; // a variant's own
    choice = grown && me->energy >= c->params.breed_energy ? EVO_ACTION(breed) : choice;
    if (choice == EVO_ACTION(breed) && (!grown || me->energy > litter)) {
        evo_breed(c, grown ? evo_between(c, 1, c->params.max_litter) : 0);
        me->energy += grown ? evo_max(c->params.stay_cost - litter, 0) : 0;
        choice = EVO_ACTION(stay);
    }
    me->last_action = (uint8_t)choice;
    me->energy -= costs[choice];
    evo_cell target = evo_cell_toward(c, aheads[choice], lefts[choice]);
    if (me->energy <= 0 || me->age >= c->params.max_age) {
        evo_die(c, natural);
        evo_put(c, contents, evo_here(c), c->params.corpse_energy > 0 ? CORPSE : EMPTY);
    } else if (choice != EVO_ACTION(kill)) {
        evo_turn(c, turns[choice]);
        evo_claim_cell(c, evo_layer(c, contents, target) < WALL ? target : EVO_OUTSIDE);
    } else if (evo_layer(c, contents, target) == CRITTER) {
        EVO_IN_CELL (c, other, target)
            if ((float)(other.x - me->x) == other.dx && (float)(other.y - me->y) == other.dy)
                evo_claim_agent(c, &other); // not across an edge
    }
}

// A victim's own strike still lands, so two critters can kill each other. A variant may have
// claimed a cell that holds anything.
static void eat(evo_ctx *c, agent *me)
{
    const int meals[CRITTER + 1] = {0, c->params.food_energy, c->params.corpse_energy};
    agent victim = evo_won(c);
    int gain = victim.id ? c->params.kill_energy : 0;
    if (victim.id)
        evo_tell(c, kill, &victim, gain);
    if (evo_taken(c).id) {
        evo_die(c, killed);
        evo_put(c, contents, evo_here(c), EMPTY);
    } else if (evo_won_cell(c) != EVO_OUTSIDE) {
        gain = meals[evo_layer(c, contents, evo_won_cell(c))];
        evo_put(c, contents, evo_here(c), EMPTY);
        evo_put(c, contents, evo_won_cell(c), CRITTER);
        evo_go(c, evo_won_cell(c));
    }
    me->energy = gain ? evo_min(me->energy + gain, c->params.max_energy) : me->energy;
}

static int vary(evo_ctx *c, int value, int reach, int most)
{
    value += evo_between(c, -reach, reach);
    return evo_clamp(value, 0, most);
}

static void bear(evo_ctx *c, agent *child, agent *parent)
{
    if (parent->last_action != EVO_ACTION(breed)) // it has paid for a rest
        parent->energy -= evo_max(c->params.breed_cost - c->params.stay_cost, 0);
    parent->last_action = EVO_ACTION(breed);
    for (int tries = 0; tries < 10 && evo_layer(c, contents, evo_here(c)) != EMPTY; tries++) {
        child->x = vary(c, parent->x, c->params.birth_radius, c->params.width - 1);
        child->y = vary(c, parent->y, c->params.birth_radius, c->params.height - 1);
    }
    if (evo_layer(c, contents, evo_here(c)) != EMPTY)
        evo_decline(c);
    evo_claim_cell(c, evo_here(c));
    evo_put(c, contents, evo_here(c), CRITTER);

    int colour[] = {child->red, child->green, child->blue};
    for (int i = 0; i < 3; i++)
        if (evo_chance(c, c->params.mutation_rate * c->params.mutation))
            colour[i] = vary(c, colour[i], c->params.colour_step, 255);
    int lift = evo_max(255 - colour[0] - colour[1] - colour[2], 0) / 3; // so that it can be seen
    child->red = (uint8_t)(colour[0] + lift);
    child->green = (uint8_t)(colour[1] + lift);
    child->blue = (uint8_t)(colour[2] + lift);
}

static void found(evo_ctx *c, agent *me)
{
    (void)c, me->red = 0, me->green = 75, me->blue = 255;
}

// Energy alone would not do: breeding spends it, so whoever is ready to breed is among the richest.
static double merit(evo_ctx *c, const agent *me)
{
    return me->energy + (double)c->params.start_energy * evo_children(me);
}

static uint32_t colour_of(evo_ctx *c, const agent *me)
{
    return (uint32_t)(me->red << 16 | me->green << 8 | me->blue);
}

#if EVO_ON_HOST
enum { DRAW_TERRAIN, DRAW_FOOD, DRAW_PLACES };

static bool is_empty(const uint8_t *cell)
{
    return cell && *cell == EMPTY;
}

// There must be an empty cell. Returns the one that was filled.
static int fill_a_cell(const world *w, uint8_t content, evo_random *random)
{
    uint64_t cell;
    do
        cell = evo_random_below(random, w->cells.width * w->cells.height);
    while (w->contents[cell] != EMPTY);
    w->contents[cell] = content;
    return (int)cell;
}

// Sharing no row or column with the cell two back keeps a strand from running straight or doubling
// back.
static int lay_strand(const world *w, int length, evo_random *random)
{
    int width = w->params.width, tip = fill_a_cell(w, WALL, random), laid = 1;
    for (int back = -1; laid < length; laid++) {
        int open[8], count = 0;
        for (int y = tip / width - 1; y <= tip / width + 1; y++)
            for (int x = tip % width - 1; x <= tip % width + 1; x++)
                if (is_empty(cell_at(w, x, y))
                    && (back < 0 || (x != back % width && y != back / width)))
                    open[count++] = y * width + x;
        if (count == 0)
            break;
        back = tip;
        tip = open[evo_random_below(random, (uint64_t)count)];
        w->contents[tip] = WALL;
    }
    return laid;
}

static void spawn(evo_step *step, size_t count, const char *group)
{
    const world *w = evo_step_state(step);
    size_t room = count_empty(w);
    if (group)
        evo_step_fail(step, EVO_INVALID, "critters has no group \"%s\"; all are of one kind",
                      group);
    if (count > room)
        evo_step_fail(step, EVO_INVALID, "%zu founders do not fit in the %zu empty cells", count,
                      room);
    evo_random random = evo_step_random(step, DRAW_PLACES, 0);
    for (size_t row = evo_step_found(step, critter, count); row < w->agents.count; row++) {
        int cell = fill_a_cell(w, CRITTER, &random);
        w->x[row] = cell % w->params.width;
        w->y[row] = cell / w->params.width;
    }
}

void evoi_critters_stock(evo_step *step, int walls, int food, int founders)
{
    const world *w = evo_step_state(step);
    if (!evo_step_reserve(step, CRITTERS, w->agents.count + (size_t)founders))
        return;
    evo_random random = evo_step_random(step, DRAW_TERRAIN, 0);
    while (walls > 0) {
        int length = 1 + (int)evo_random_below(&random, 40);
        walls -= lay_strand(w, evo_min(length, walls), &random);
    }
    while (food-- > 0)
        fill_a_cell(w, FOOD, &random);
    spawn(step, (size_t)founders, NULL);
}

static void stock(evo_step *step)
{
    const world *w = evo_step_state(step);
    evoi_critters_stock(step, w->params.start_walls, w->params.start_food, w->params.founders);
}

// The empty cells are counted only once the misses have cost as much as counting does.
static void grow_food(evo_step *step)
{
    const world *w = evo_step_state(step);
    evo_random random = evo_step_random(step, DRAW_FOOD, 0);
    double mean = w->params.food_per_step, cells = (double)w->params.width * w->params.height;
    double pieces = mean < 1 ? evo_random_chance(&random, mean)
                             : round(evo_random_uniform(&random, 0, 2 * mean));
    for (int patience = (int)cells / 64; pieces > 0;) {
        uint8_t *cell = &w->contents[evo_random_below(&random, (uint64_t)cells)];
        if (*cell == EMPTY)
            *cell = FOOD, pieces--;
        else if (patience >= 0 && patience-- == 0)
            pieces = fmin(pieces, (double)count_empty(w));
    }
}

void evoi_critters_mark(evo_step *step, int x, int y, int steps)
{
    const world *w = evo_step_state(step);
    size_t mark = evo_step_add(step, MARKS, 1);
    if (mark != EVO_NO_ROW)
        w->mark_x[mark] = x, w->mark_y[mark] = y, w->mark_steps_left[mark] = steps;
}

static void leave_mark(evo_step *step, size_t row)
{
    const world *w = evo_step_state(step);
    evoi_critters_mark(step, w->x[row], w->y[row], w->params.mark_steps + 1); // it fades at once
}

static void fade_marks(evo_step *step)
{
    const world *w = evo_step_state(step);
    uint8_t *gone = evo_step_scratch(step, w->marks.count, sizeof *gone);
    for (size_t i = 0; gone && i < w->marks.count; i++)
        gone[i] = --w->mark_steps_left[i] == 0 || !is_empty(cell_at(w, w->mark_x[i], w->mark_y[i]));
    evo_step_remove(step, MARKS, gone);
}

static void draw_marks(evo_step *step, evo_shape mark)
{
    const world *w = evo_step_state(step);
    for (size_t i = 0; i < w->marks.count; i++) {
        mark.x2 = (mark.x = (float)w->mark_x[i]) + 1;
        mark.y2 = (mark.y = (float)w->mark_y[i]) + 1;
        if (is_empty(cell_at(w, w->mark_x[i], w->mark_y[i])))
            evo_step_shape(step, EVO_SHAPE_CELL, &mark);
    }
}

// The table says where the critters are, since a user may have killed some.
static void rebuild(evo_step *step)
{
    const world w = *(const world *)evo_step_state(step);
    for (size_t cell = 0; cell < w.cells.width * w.cells.height; cell++)
        w.contents[cell] = w.contents[cell] == CRITTER ? EMPTY : w.contents[cell];
    for (size_t row = 0; row < w.agents.count; row++)
        w.contents[w.y[row] * w.params.width + w.x[row]] = CRITTER;
}

static void verify(evo_step *step)
{
    const world *w = evo_step_state(step);
    uint8_t *seen = evo_step_scratch(step, w->cells.width, w->cells.height);
    for (size_t row = 0; seen && row < w->agents.count; row++) {
        const uint8_t *cell = cell_at(w, w->x[row], w->y[row]);
        if (!cell || *cell != CRITTER || seen[cell - w->contents]++)
            evo_step_fail(step, EVO_BAD_FILE, "critter %llu is not alone in its cell (%d, %d)",
                          (unsigned long long)w->agents.id[row], w->x[row], w->y[row]);
    }
}

static void define(evo_model_def *def)
{
    static const evo_column marks[] = {
        {"x", EVO_I32, offsetof(world, mark_x), .max = MAX_SIDE, .help = "Cells from the left"},
        {"y", EVO_I32, offsetof(world, mark_y), .max = MAX_SIDE, .help = "Cells from the top"},
        {"steps_left", EVO_I32, offsetof(world, mark_steps_left), .min = 1, .max = 1000,
         .help = "Until it is gone"},
    };
    static const char *const inputs[] = {"age",  "energy",  "distance",    "red", "green",
                                         "blue", "heading", "last_action", NULL};
    evo_param *sides = (evo_param *)def->params.items;
    sides[0].min = sides[1].min = 4;
    sides[0].max = sides[1].max = MAX_SIDE;
    evo_table *tables = (evo_table *)def->tables.items;
    tables[CRITTERS].name = "critters";
    tables[def->tables.count++] = tables[MARKS]; // the totals stay last
    tables[MARKS] = (evo_table){"marks", EVO_ROWS, offsetof(world, marks), EVO_ARRAY(marks),
                                "Where kills took place"};
    evo_define_column(def, "last_action", 0, def->actions);
    ((evo_legend *)def->legend.items)[critter].glyph = 'o';
    def->commands.count = 1; // only paint, since edit could put two critters in one cell
    def->senses = inputs;
    def->spawn = spawn;
    def->rebuild = rebuild;
    def->verify = verify;
    def->importers = (evo_array)EVO_ARRAY(evoi_critters_importers);
}
#endif

#define AREA (c->params.width * c->params.height)
EVO_WORLD(critters, "Creatures with small neural networks forage, fight and breed on a grid")
{
    EVO_REQUIRE(c->params.founders + c->params.start_food + c->params.start_walls <= AREA,
                "founders (%d), start_food (%d) and start_walls (%d) do not fit in the %d cells",
                c->params.founders, c->params.start_food, c->params.start_walls, AREA);
    EVO_REQUIRE(c->params.food_per_step <= AREA, "food_per_step is %g, but there are %d cells",
                c->params.food_per_step, AREA);
    EVO_REQUIRE(c->params.start_energy <= c->params.max_energy,
                "start_energy is %d, which is above max_energy (%d)", c->params.start_energy,
                c->params.max_energy);
    EVO_RULES_VERSION(2);
    EVO_DEFINE(define);
    EVO_DENSE(HIDDEN, HIDDEN);
    EVO_NEURONS(EVO_ACTIVATION_RELU);
    EVO_BRAIN_WEIGHTS(MAX_WEIGHT, c->params.weight_limit, c->params.mutation_rate,
                      c->params.mutation_size);
    EVO_TRUST_HOST();
    EVO_BEGIN(stock);
    EVO_FOUND(found);
    EVO_MERIT(merit);
    EVO_ON_DEATH(killed, leave_mark);

    if (c->params.scaled_senses)
        EVO_CHOOSE(sense_scaled, act);
    else
        EVO_CHOOSE(sense, act);
    EVO_EACH(eat);
    EVO_BIRTHS(bear);
    EVO_HOST(grow_food);
    EVO_HOST(fade_marks);

    EVO_COLOUR(colour_of);
    EVO_LABEL(contents, empty, 0, 0x10141a);
    EVO_LABEL(contents, food, '*', 0x2fb344);
    EVO_LABEL(contents, corpse, '*', 0x2fb344);
    EVO_LABEL(contents, wall, '#', 0xd8dce0);
    EVO_LABEL(contents, critter, 0, 0);
    EVO_DECORATE(draw_marks, kill, 'x', 0x7a1f24);
    EVO_COUNT(food, contents, FOOD, CORPSE, "Pieces, corpses included");
    EVO_COUNT(walls, contents, WALL, WALL, "Cells of wall");
    EVO_HEADLINES("population", "food", "energy_mean", "age_mean", "deaths_killed");
    EVO_PACE(10);
    EVO_BRUSH(food, "with=food");
    EVO_BRUSH(wall, "with=wall");
    EVO_BRUSH(erase, "with=empty");
    EVO_PRESET(learning, "scaled_senses=on weight_limit=0.5 mutation_size=0.2 mutation_rate=0.05",
               "Scaled senses and small mutations, with which brains go on improving");
    EVO_PRESET(classic, "corpse_energy=0 start_walls=350",
               "As evolution-sim runs: no food from corpses, and more walls. Most runs die out");
    EVO_PRESET(
        large,
        "width=512 height=512 founders=9600 start_food=12800 start_walls=9600 food_per_step=64",
        "The default densities on 512 by 512 cells: about 10,000 critters");
}
