// The selected agent: its name, brain, traits and ancestors.
#include "window.h"

enum { MOST_ANCESTORS = 5, FOLLOWING_ZOOM = 3 };

void free_selection(selection *selection)
{
    evo_buffer_free(&selection->facts);
    evo_buffer_free(&selection->ancestors);
    evo_brain_destroy(selection->brain);
    *selection = (struct selection){0};
}

static void add_ancestor(selection *selection, const evo_tree_node *node)
{
    add_word(&selection->ancestors,
             format("#%" PRIu64 ", generation %" PRIu64, node->id, node->generation));
    add_word(&selection->ancestors, format("born %s", number_text((double)node->born)));
}

// The nearest that the family tree holds, and the founder.
static void trace_ancestors(app *app, selection *selection)
{
    evo_tree *tree;
    if (evo_world_tree(world_of(app), &tree, NULL))
        return;
    const evo_tree_node *node = evo_tree_find(tree, selection->id);
    for (size_t count = 0; node && (node = evo_tree_find(tree, node->parent)); count++)
        if (count < MOST_ANCESTORS - 1 || node->parent == 0)
            add_ancestor(selection, node);
    evo_tree_destroy(tree);
}

void select_agent(app *app, uint64_t id)
{
    session *s = &app->session;
    free_selection(&s->selection);
    s->selection.id = id;
    s->selection.alive = id != 0;
    s->camera.follows &= id != 0;
    s->stale = true;
    if (id) {
        trace_ancestors(app, &s->selection);
        app->tab = AGENT_TAB;
    } else if (app->tab == AGENT_TAB) {
        app->tab = CHARTS_TAB;
    }
}

static void add_fact(selection *selection, const char *name, const char *value)
{
    const evo_buffer *facts = &selection->facts;
    name = spoken(name);
    for (size_t at = 0; at < facts->size; at += strlen(facts->data + at) + 1)
        if (strcmp(facts->data + at, name) == 0 && strcmp(name, "Has") != 0)
            return;
    add_word(&selection->facts, name);
    add_word(&selection->facts, value);
}

// A line's value begins at its first figure, or else at its second word.
static void add_line(selection *selection, char *line, const char *id)
{
    char *value = strchr(line, ' ');
    for (char *space = value; space; space = strchr(space + 1, ' ')) {
        if (space[1] == '-' || SDL_isdigit((unsigned char)space[1])) {
            value = space;
            break;
        }
    }
    if (value)
        *value++ = '\0';
    value = value ? value + strspn(value, " ") : "";
    char *end;
    double number = strtod(value, &end);
    if (strcmp(line, "name") == 0)
        SDL_utf8strlcpy(selection->name, value, sizeof selection->name);
    else if (strcmp(value, id) != 0 || selection->facts.size > 0)
        add_fact(selection, line, !*end && strchr(value, '.') ? number_text(number) : value);
}

static void read_portrait(app *app, selection *selection)
{
    const evo_control *control = find_control(app, EVO_GESTURE_INSPECT);
    if (!control)
        return;
    char id[24], *rest;
    snprintf(id, sizeof id, "%" PRIu64, selection->id);
    evo_buffer words = words_for(app, control, NULL), text = {0};
    add_word(&words, "id");
    add_word(&words, id);
    if (!perform_words(world_of(app), &words, evo_world_report, &text, NULL))
        for (char *line = strtok_r(text.data, "\n", &rest); line;
             line = strtok_r(NULL, "\n", &rest))
            add_line(selection, line, id);
    evo_buffer_free(&words);
    evo_buffer_free(&text);
}

static const char *value_text(const evo_column *column, double value)
{
    for (size_t i = 0; column->labels && column->labels[i]; i++)
        if ((double)i == value)
            return spoken(column->labels[i]);
    return number_text(value);
}

static void read_columns(app *app, selection *selection, size_t row)
{
    const evo_column *column;
    for (size_t i = 1; (column = evo_world_column(world_of(app), NULL, i)); i++) {
        if (column->flags & EVO_HIDDEN || column->length > 1)
            continue;
        const char *text = evo_world_read_text(world_of(app), NULL, column->name, row);
        double *values = column->type <= EVO_F64
                             ? copy_column(world_of(app), NULL, column->name, 1, NULL)
                             : NULL;
        if (text || values)
            add_fact(selection, column->name, text ? text : value_text(column, values[row]));
        free(values);
    }
}

// What was last known of an agent stays on show after its death.
static void refresh(app *app, selection *selection)
{
    size_t row = row_of(app, selection->id);
    if (!(selection->alive = row != NO_ROW))
        return;
    const char *group;
    const evo_legend *kind = evo_model_legend(app->session.model, selection->body.legend);
    if (evo_world_group(world_of(app), selection->id, &group, NULL) || !group)
        group = kind ? kind->name : "agent";
    snprintf(selection->name, sizeof selection->name, "%s %" PRIu64, spoken(group), selection->id);
    selection->facts.size = 0;
    read_portrait(app, selection);
    read_columns(app, selection, row);
    evo_brain_destroy(selection->brain);
    evo_world_brain(world_of(app), selection->id, &selection->brain, NULL);
}

void toggle_following(app *app)
{
    session *s = &app->session;
    s->camera.follows = !s->camera.follows && s->selection.id;
    if (s->camera.follows && s->camera.zoom <= 1)
        s->camera.zoom = FOLLOWING_ZOOM;
    s->stale = true;
}

void breed_selected(app *app)
{
    const selection *selection = &app->session.selection;
    change change = {SPAWN, .count = BROOD};
    const char *group = NULL;
    evo_error error;
    if (!selection->id)
        return;
    if (evo_world_group(world_of(app), selection->id, &group, &error)
        || evo_world_genome(world_of(app), selection->id, &change.genome, &error)) {
        warn(app, error.message);
        return;
    }
    if (group)
        add_word(&change.words, group);
    if (change_world(app, change, false))
        inform(app, format("Bred from %s", selection->name));
}

static void show_pairs(box *rows, const char *heading, const evo_buffer *words, const char *if_none)
{
    ui_text(cut_top(rows, ROW, 0), BOLD, BRIGHT, heading);
    if (words->size == 0)
        ui_text(cut_top(rows, LINE, 0), PLAIN, DIM, if_none);
    for (const char *name = words->data;
         !words->incomplete && name && name < words->data + words->size;
         name = word_after(word_after(name))) {
        box line = cut_top(rows, LINE + 1, 0);
        ui_text(cut_left(&line, fminf(ui_width(PLAIN, name), 0.7f * line.width), GAP), PLAIN, DIM,
                name);
        ui_text(line, PLAIN | RIGHT, BRIGHT, word_after(name));
    }
    cut_top(rows, GAP, 0);
}

static void show_buttons(app *app, box row)
{
    const selection *selection = &app->session.selection;
    float width = floorf((row.width - 2 * GAP) / 3);
    if (ui_button(cut_left(&row, width, GAP), "Follow", app->session.camera.follows,
                  "Keep the camera on it (F)"))
        toggle_following(app);
    if (ui_button(cut_left(&row, width, GAP), "Breed", false,
                  format("Add up to %d founders with its genome (B)", BROOD)))
        breed_selected(app);
    if (ui_button(row, "Remove it", false, "Take it out of the world")) {
        change kill = {.kind = KILL};
        evo_buffer_append(&kill.words, &selection->id, sizeof selection->id);
        change_world(app, kill, false);
    }
}

void show_agent(app *app, box area)
{
    selection *selection = &app->session.selection;
    if (!selection->id) {
        ui_paragraph(inset(area, 2 * MARGIN, 4 * MARGIN), PLAIN | CENTRED, DIM,
                     "Click an agent in the picture to see its traits, ancestors and brain.");
        return;
    }
    double start = clock_seconds();
    if (selection->body.id && is_due(app, &selection->throttle)) {
        refresh(app, selection);
        rest(app, &selection->throttle, start);
    }
    box head = cut_top(&area, 2 * ROW + 2 * GAP, GAP);
    cut_right(&head, MARGIN, 0);
    box title = cut_top(&head, ROW + GAP, GAP);
    ui_round(middle_of(cut_left(&title, 18, 8), 18, 18), 9, selection->body.colour & 0xffffff);
    ui_text(title, TITLE, selection->alive ? BRIGHT : DIM, selection->name);
    if (selection->alive)
        show_buttons(app, head);
    else
        ui_text(head, PLAIN, WARNING,
                selection->fate[0] ? selection->fate : "Not alive at this step");

    float *scroll = &app->session.scrolls[AGENT_TAB];
    box rows = ui_scroll_begin(area, *scroll);
    if (selection->brain) {
        box heading = cut_top(&rows, ROW, 0);
        ui_text(heading, BOLD, BRIGHT, "Brain");
        ui_text(heading, SMALL | RIGHT, DIM, "yellow is positive, blue negative");
        show_brain(selection->brain, &rows);
    }
    show_pairs(&rows, "Ancestors", &selection->ancestors, "None on record");
    show_pairs(&rows, "Traits", &selection->facts, "");
    ui_scroll_end(area, rows, scroll);
}
