// What concerns the whole grid of haven: who stands where, the view of walls, and files.
#include "haven.h"

enum { AGENTS, CELLS, TOTALS };

// The engine's own cause follows those that a variant adds.
#define PASS_OVER(cause) passed_##cause,
enum { LAST_OWN_CAUSE = EVO_CAUSE(stranded), MORE_CAUSES(PASS_OVER) REMOVED };

static size_t cell_of(const world *w, size_t row)
{
    return (size_t)w->y[row] * w->cells.width + (size_t)w->x[row];
}

// Counts the agents up to row `end` in, and returns how many cells stay empty.
static size_t fill_contents(const world *w, size_t end)
{
    size_t empty = 0, cells = w->cells.width * w->cells.height;
    for (size_t cell = 0; cell < cells; cell++)
        w->contents[cell] = w->ground[cell] == BUILT ? WALL : EMPTY;
    for (size_t row = 0; row < end; row++)
        w->contents[cell_of(w, row)] = AGENT;
    for (size_t cell = 0; cell < cells; cell++)
        empty += w->contents[cell] == EMPTY;
    return empty;
}

// Walls seldom change, so the view of them is worked out beforehand, each cell's from the next
// one's.
static void rebuild(evo_step *step)
{
    const world *w = evo_step_state(step);
    uint8_t(*to_wall)[8] = (uint8_t(*)[8])w->to_wall;
    int width = w->params.width, height = w->params.height;
    fill_contents(w, w->agents.count);
    for (int way = 0; way < 8; way++) {
        int ahead = step_y[way] * width + step_x[way];
        for (int i = 0; i < width * height; i++) {
            int cell = ahead < 0 ? i : width * height - 1 - i;
            int x = cell % width + step_x[way], y = cell / width + step_y[way];
            int open = x < 0 || x >= width || y < 0 || y >= height ? FAR
                       : w->ground[cell + ahead] == BUILT          ? 0
                                                                   : to_wall[cell + ahead][way] + 1;
            to_wall[cell][way] = (uint8_t)evo_min(open, FAR);
        }
    }
}

// Puts the agents from row `first` on into random empty cells, of which there must be enough.
static void scatter(evo_step *step, const world *w, size_t first, size_t empty)
{
    evo_random random = evo_step_random(step, 0, 0);
    size_t drawn;
    const size_t *cells = evo_step_sample_cells(step, CELLS, w->contents, EMPTY, empty,
                                                w->agents.count - first, &random, &drawn);
    for (size_t i = 0; i < drawn; i++) {
        w->x[first + i] = (int)(cells[i] % w->cells.width);
        w->y[first + i] = (int)(cells[i] / w->cells.width);
        w->contents[cells[i]] = AGENT;
    }
}

static void spawn(evo_step *step, size_t count, const char *group)
{
    const world *w = evo_step_state(step);
    size_t first = w->agents.count, empty = fill_contents(w, first);
    if (group)
        evo_step_fail(step, EVO_INVALID, "haven has no group \"%s\"; all are of one kind", group);
    if (count > empty)
        evo_step_fail(step, EVO_INVALID, "%zu agents do not fit in %zu cells", first + count,
                      first + empty);
    if (evo_step_found(step, roamer, count) != EVO_NO_ROW)
        scatter(step, w, first, empty);
}

static void build_wall(const world *w)
{
    const evoi_params *p = &w->params;
    for (int y = 0; y < p->height; y++)
        if (2 * y >= p->height - p->wall && 2 * y < p->height + p->wall)
            w->ground[y * p->width + p->width / 2] = BUILT;
}

static void start(evo_step *step)
{
    const world *w = evo_step_state(step);
    build_wall(w);
    spawn(step, (size_t)w->params.founders, NULL);
}

void evoi_haven_take_census(evo_step *step)
{
    world *w = evo_step_state(step);
    double safe = 0;
    for (size_t row = 0; row < w->agents.count; row++)
        safe += safety(w->params, w->ground[cell_of(w, row)], w->x[row], w->y[row]) > 0;
    w->survival = safe / (double)evo_max(w->agents.count, 1);
}

// Where painted walls leave too little room for a new generation, some of it is removed.
void evoi_haven_settle(evo_step *step)
{
    const world *w = evo_step_state(step);
    size_t count = w->agents.count, empty = fill_contents(w, 0);
    uint8_t *fates = evo_step_scratch(step, count, sizeof *fates);
    for (size_t row = 0; fates && empty < count && row < count; row++) // evenly among the families
        fates[row] = (row + 1) * empty / count > row * empty / count ? 0 : REMOVED;
    evo_step_remove(step, AGENTS, fates);
    memset(w->scent, 0, w->cells.width * w->cells.height);
    scatter(step, w, 0, empty);
}

void evoi_haven_draw_zones(evo_step *step, evo_shape zone)
{
    const world *w = evo_step_state(step);
    uint32_t colour = zone.colour;
    for (int y = 0, cell = 0; y < w->params.height; y++) {
        for (int x = 0; x < w->params.width; x++, cell++) {
            zone.x2 = (zone.x = (float)x) + 1;
            zone.y2 = (zone.y = (float)y) + 1;
            zone.colour = evo_blend(colour, SCENT_COLOUR, w->scent[cell] / 255.0);
            if (w->ground[cell] == PLAIN && safety(w->params, PLAIN, x, y) > 0)
                evo_step_shape(step, EVO_SHAPE_CELL, &zone);
        }
    }
}

static void verify(evo_step *step)
{
    const world *w = evo_step_state(step);
    uint8_t *seen = evo_step_scratch(step, w->cells.width, w->cells.height);
    for (size_t row = 0; seen && row < w->agents.count; row++)
        if (w->x[row] >= w->params.width || w->y[row] >= w->params.height
            || seen[cell_of(w, row)]++)
            evo_step_fail(step, EVO_BAD_FILE, "agent %llu is not alone in a cell at (%d, %d)",
                          (unsigned long long)w->agents.id[row], w->x[row], w->y[row]);
}

// Under version 1 of the rules, the grid has a border of three blank cells, and no `ground`.
static bool migrate(evo_step *step, const evo_stored *old)
{
    const world *w = evo_step_state(step);
    size_t width = w->cells.width, height = w->cells.height;
    if (strcmp(old->name, "scent") != 0 || old->type != EVO_U8
        || old->count != (width + 6) * (height + 6))
        return false;
    for (size_t y = 0; y < height; y++)
        memcpy(w->scent + y * width, (const uint8_t *)old->values + (y + 3) * (width + 6) + 3,
               width);
    build_wall(w);
    return true;
}

void evoi_haven_define(evo_model_def *def)
{
    static const evo_column totals[] = {
        {"survival", EVO_F64, offsetof(world, survival), EVO_STATISTIC, .max = 1,
         .help = "Safe share of the last generation"},
    };
    evo_param *sides = (evo_param *)def->params.items;
    sides[0].min = sides[1].min = 4;
    sides[0].max = sides[1].max = 16384;
    evo_table *tables = (evo_table *)def->tables.items;
    if (def->tables.count > TOTALS) // a variant has ledgers or inputs
        ((evo_column *)tables[TOTALS].columns.items)[tables[TOTALS].columns.count++] = totals[0];
    else
        tables[def->tables.count++] =
            (evo_table){"totals", EVO_SINGLE, 0, EVO_ARRAY(totals), "How the population fares"};
    evo_define_column(def, "brain", EVO_HERITABLE | EVO_HIDDEN, NULL)->name = "genes";
    evo_define_column(def, "signals", EVO_HIDDEN, NULL)->name = "memory";
    evo_define_column(def, "brain_size", EVO_DERIVED | EVO_STATISTIC, NULL);
    evo_define_column(def, "energy", EVO_DERIVED | EVO_STATISTIC, NULL);
    evo_define_column(def, "wired", EVO_DERIVED | EVO_HIDDEN, NULL);
    evo_define_column(def, "move", EVO_HIDDEN, NULL);
    evo_define_column(def, "emits", EVO_HIDDEN, NULL);
    evo_column *to_wall = evo_define_column(def, "to_wall", EVO_DERIVED, NULL);
    to_wall->type = EVO_U8; // to users, its eight bytes are eight numbers
    to_wall->length = 8;
    to_wall->max = FAR;
    ((evo_legend *)def->legend.items)[roamer].glyph = 'o';
    def->commands.count = 1; // only paint, since edit could put two agents in one cell
    def->start = start;
    def->spawn = spawn;
    def->rebuild = rebuild;
    def->verify = verify;
    def->migrate = migrate;
}
