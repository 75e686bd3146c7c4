// Colouring agents by a column or by clade, and the key to the picture.
#include "window.h"

enum { UNRELATED = 0x6b7480, KEY_LINE = 20 };

// Okabe and Ito's colours, which people with any common colour blindness can tell apart. White
// stands in for their black.
const uint32_t palette[PALETTE] = {0x56b4e9, 0xe69f00, 0x009e73, 0xf0e442,
                                   0xcc79a7, 0xd55e00, 0x0072b2, 0xffffff};

// From blue to yellow, and ever lighter, so that it reads without any hue at all.
static uint32_t ramp(double share)
{
    static const uint32_t stops[] = {0x4653d8, 0xa35fc4, 0xee8a5e, 0xffef7a};
    const int last = COUNT(stops) - 1;
    double place = SDL_clamp(share, 0, 1) * last;
    int stop = SDL_min((int)place, last - 1);
    return mix(stops[stop], stops[stop + 1], place - stop);
}

static bool colour_by_column(app *app, colouring *c, size_t count)
{
    enum { SHADES = 64 };
    double *values = copy_column(world_of(app), NULL, c->column, 1, NULL);
    if (!values)
        return false;
    c->low = c->high = NAN;
    for (size_t row = 0; row < count; row++) {
        c->low = fmin(c->low, values[row]);
        c->high = fmax(c->high, values[row]);
    }
    uint32_t shades[SHADES + 1];
    for (int i = 0; i <= SHADES; i++)
        shades[i] = ramp((double)i / SHADES);
    for (size_t row = 0; row < count; row++) {
        double share = c->high > c->low ? (values[row] - c->low) / (c->high - c->low) : 0.5;
        if (c->labels && values[row] >= 0 && values[row] < PALETTE)
            c->colours[row] = palette[(int)values[row]];
        else
            c->colours[row] =
                isfinite(share) && !c->labels ? shades[(int)(share * SHADES)] : UNRELATED;
    }
    free(values);
    return true;
}

typedef struct branch {
    size_t parent, living;
    uint64_t clade;
    bool is_alive;
} branch;

// A clade starts at a founder, or on the smaller side of a fork, that has an eighth of the living.
static void find_clades(app *app, const evo_tree *tree, branch *branches)
{
    size_t count, population = evo_world_population(world_of(app)), row = 0;
    const evo_tree_node *nodes = evo_tree_nodes(tree, &count);
    const uint64_t *ids = living_ids(app);
    for (size_t i = 0; i < count; i++) {
        const evo_tree_node *parent = evo_tree_find(tree, nodes[i].parent);
        while (row < population && ids[row] < nodes[i].id)
            row++;
        bool is_alive = row < population && ids[row] == nodes[i].id;
        branches[i] = (branch){parent ? (size_t)(parent - nodes) : NO_ROW, is_alive, 0, is_alive};
    }
    for (size_t i = count; i-- > 0;)
        if (branches[i].parent != NO_ROW)
            branches[branches[i].parent].living += branches[i].living;
    for (size_t i = 0; i < count; i++) {
        const branch *parent = branches[i].parent == NO_ROW ? NULL : &branches[branches[i].parent];
        bool splits = parent && branches[i].living * PALETTE > population
                      && 2 * branches[i].living <= parent->living;
        branches[i].clade = !parent || splits ? nodes[i].id : parent->clade;
    }
}

static size_t slot_of(const colouring *c, uint64_t clade)
{
    size_t slot = 0;
    while (slot < PALETTE && c->clades[slot] != clade)
        slot++;
    return slot;
}

// A clade keeps its colour while it lasts. A free colour goes to the largest clade without one.
static void deal_colours(colouring *c, const evo_tree *tree, const branch *branches)
{
    size_t count;
    const evo_tree_node *nodes = evo_tree_nodes(tree, &count);
    for (size_t slot = 0; slot < PALETTE; slot++) {
        const evo_tree_node *first = evo_tree_find(tree, c->clades[slot]);
        if (!first || branches[first - nodes].clade != first->id || !branches[first - nodes].living)
            c->clades[slot] = 0;
    }
    for (size_t slot = 0; slot < PALETTE; slot++) {
        size_t most = 0, largest = NO_ROW;
        for (size_t i = 0; !c->clades[slot] && i < count; i++) {
            if (branches[i].clade == nodes[i].id && branches[i].living > most
                && slot_of(c, nodes[i].id) == PALETTE) {
                most = branches[i].living;
                largest = i;
            }
        }
        if (largest != NO_ROW)
            c->clades[slot] = nodes[largest].id;
    }
}

static bool colour_by_clade(app *app, colouring *c)
{
    evo_tree *tree;
    if (evo_world_tree(world_of(app), &tree, NULL))
        return false;
    size_t count, row = 0;
    evo_tree_nodes(tree, &count);
    branch *branches = calloc(count + 1, sizeof *branches);
    if (branches) {
        find_clades(app, tree, branches);
        deal_colours(c, tree, branches);
        memset(c->members, 0, sizeof c->members);
    }
    for (size_t i = 0; branches && i < count; i++) {
        size_t slot = slot_of(c, branches[i].clade);
        if (branches[i].is_alive)
            c->colours[row++] = slot < PALETTE ? palette[slot] : UNRELATED;
        if (slot < PALETTE)
            c->members[slot] += branches[i].is_alive;
    }
    free(branches);
    evo_tree_destroy(tree);
    return row == evo_world_population(world_of(app));
}

const uint32_t *choose_colours(app *app)
{
    colouring *c = &app->session.colouring;
    size_t count = evo_world_population(world_of(app));
    free(c->colours);
    c->colours = c->mode == NATURAL ? NULL : calloc(count + 1, sizeof *c->colours);
    if (c->colours
        && (c->mode == BY_CLADE ? colour_by_clade(app, c) : colour_by_column(app, c, count)))
        return c->colours;
    if (c->mode != NATURAL)
        warn(app, c->mode == BY_CLADE ? "Clades need a lineage that is not off" : "Out of memory");
    c->mode = NATURAL;
    return NULL;
}

void toggle_clades(app *app)
{
    colouring *c = &app->session.colouring;
    c->mode = c->mode == BY_CLADE ? NATURAL : BY_CLADE;
    app->session.stale = true;
}

static const evo_column *colouring_column(const evo_world *world, size_t index)
{
    const evo_column *column;
    for (size_t i = 0; (column = evo_world_column(world, NULL, i)); i++)
        if (column->type <= EVO_F64 && column->length <= 1 && !(column->flags & EVO_HIDDEN)
            && index-- == 0)
            return column;
    return NULL;
}

static const char *colouring_name(const void *world, size_t index)
{
    if (index < BY_COLUMN)
        return index == NATURAL ? "natural" : "clade";
    const evo_column *column = colouring_column(world, index - BY_COLUMN);
    return column ? column->name : NULL;
}

static void show_entry(box *area, uint32_t colour, const char *name, const char *figure)
{
    if (area->height < KEY_LINE)
        return;
    box line = cut_top(area, KEY_LINE, 0);
    box swatch = middle_of(cut_left(&line, 14, GAP), 12, 12);
    ui_round(swatch, 6, FAINT);
    ui_round(inset(swatch, 1, 1), 5, colour & 0xffffff);
    ui_text(cut_right(&line, ui_width(SMALL, figure), 2), SMALL | RIGHT, DIM, figure);
    ui_text(line, SMALL, DIM, name);
}

static void show_ramp(const colouring *c, box area)
{
    box bar = cut_top(&area, 10, 2), figures = cut_top(&area, KEY_LINE, 0);
    for (int x = 0; x < (int)bar.width; x += 2)
        ui_fill((box){bar.x + (float)x, bar.y, 3, bar.height}, ramp((float)x / bar.width));
    ui_text(cut_left(&figures, figures.width / 2, 0), SMALL, DIM, number_text(c->low));
    ui_text(figures, SMALL | RIGHT, DIM, number_text(c->high));
}

static void show_legend(const evo_model *model, box area)
{
    const evo_legend *entry, *before = NULL;
    for (size_t i = 0; (entry = evo_model_legend(model, i)); i++, before = entry)
        if (!before || before->colour != entry->colour)
            show_entry(&area, entry->colour, spoken(entry->name), "");
}

static void show_key(const app *app, box area)
{
    const colouring *c = &app->session.colouring;
    double population = (double)evo_world_population(world_of(app));
    if (c->mode == NATURAL)
        show_legend(app->session.model, area);
    for (size_t slot = 0; c->mode == BY_CLADE && slot < PALETTE; slot++)
        if (c->members[slot] > 0)
            show_entry(&area, palette[slot], format("#%" PRIu64, c->clades[slot]),
                       format("%.0f%%", 100 * (double)c->members[slot] / population));
    if (c->mode == BY_CLADE)
        show_entry(&area, UNRELATED, "Others", "");
    for (size_t i = 0; c->mode == BY_COLUMN && c->labels && c->labels[i]; i++)
        show_entry(&area, i < PALETTE ? palette[i] : UNRELATED, spoken(c->labels[i]), "");
    if (c->mode == BY_COLUMN && !c->labels)
        show_ramp(c, area);
}

void show_colour_key(app *app, box area)
{
    colouring *c = &app->session.colouring;
    ui_text(cut_top(&area, LINE, 2), SMALL, DIM, "Colour by");
    box button = cut_top(&area, ROW, GAP);
    ui_clicked(button, "Colour the agents by clade (C), or by any of their columns");
    const char *name = c->mode == BY_COLUMN ? c->column : colouring_name(NULL, c->mode);
    int picked = ui_menu_button(c, button, name, colouring_name, world_of(app));
    if (picked >= BY_COLUMN) {
        const evo_column *column = colouring_column(world_of(app), (size_t)picked - BY_COLUMN);
        SDL_strlcpy(c->column, column->name, sizeof c->column);
        c->labels = column->labels;
    }
    if (picked >= 0) {
        c->mode = picked == NATURAL ? NATURAL : picked == BY_CLADE ? BY_CLADE : BY_COLUMN;
        app->session.stale = true;
    }
    show_key(app, area);
}
