// What the pointer does in the picture, and the list of tools to choose from.
#include "window.h"

enum { PICKING_REACH = 14, DRAG_THRESHOLD = 4, LEAST_BRUSH = 2, MOST_BRUSH = 80 };

const evo_control *find_control(const app *app, evo_gesture gesture)
{
    const evo_control *control;
    for (size_t i = 0; (control = evo_model_control(app->session.model, i)); i++)
        if (control->gesture == gesture)
            return control;
    return NULL;
}

static const evo_command *command_of(const app *app, const evo_control *control)
{
    const evo_command *(*list)(const evo_model *, size_t) =
        control->gesture == EVO_GESTURE_HOVER ? evo_model_report : evo_model_command;
    const evo_command *command;
    for (size_t i = 0; (command = list(app->session.model, i)); i++)
        if (strcmp(command->name, control->command) == 0)
            break;
    return command;
}

static const evo_param *argument_of(const app *app, const evo_control *control, const char *name)
{
    const evo_command *command = command_of(app, control);
    const evo_param *argument;
    for (size_t i = 0; command && (argument = evo_command_argument(command, i)); i++)
        if (strcmp(argument->name, name) == 0)
            return argument;
    return NULL;
}

static bool settles(const evo_control *control, const char *name)
{
    return control->settings && strstr(format(" %s", control->settings), format(" %s=", name));
}

static bool takes_radius(const app *app, const evo_control *control)
{
    return control->gesture <= EVO_GESTURE_CLICK && argument_of(app, control, "radius")
           && !settles(control, "radius");
}

// The table of which the user picks a row for this tool, or NULL.
static const char *table_for(const app *app, const evo_control *control)
{
    const evo_command *command = command_of(app, control);
    const evo_param *argument;
    for (size_t i = 0;
         control->gesture <= EVO_GESTURE_CLICK && (argument = evo_command_argument(command, i));
         i++)
        if (argument->type == EVO_TEXT && argument->required && !settles(control, argument->name)
            && evo_world_read_text(world_of(app), argument->name, "name", 0))
            return argument->name;
    return NULL;
}

static const char *row_name(const void *user, size_t row)
{
    const app *app = user;
    return evo_world_read_text(world_of(app), table_for(app, app->session.control), "name", row);
}

// Going back in time can take away the row that was picked.
static const char *picked_name(const app *app)
{
    const char *name = row_name(app, app->session.row);
    return name ? name : row_name(app, 0);
}

static double brush_radius(const app *app)
{
    return app->brush * ui.scale / app->session.view.scale;
}

static void add_number(evo_buffer *words, const evo_param *argument, double number)
{
    if (!argument)
        return;
    add_word(words, argument->name);
    add_word(words, format("%.7g", argument->type == EVO_INTEGER ? floor(number) : number));
}

evo_buffer words_for(const app *app, const evo_control *control, const SDL_FPoint *point)
{
    evo_buffer words = {0};
    add_word(&words, control->command);
    add_settings(&words, control->settings);
    if (point) {
        double x, y;
        place_under(app, *point, &x, &y);
        add_number(&words, argument_of(app, control, "x"), x);
        add_number(&words, argument_of(app, control, "y"), y);
    }
    if (takes_radius(app, control))
        add_number(&words, argument_of(app, control, "radius"), brush_radius(app));
    if (table_for(app, control)) {
        add_word(&words, table_for(app, control));
        add_word(&words, picked_name(app));
    }
    return words;
}

static bool is_in_frame(const app *app, SDL_FPoint point)
{
    const evo_frame *frame = &app->session.frame;
    double x, y;
    place_under(app, point, &x, &y);
    return x >= frame->left && x < frame->left + frame->width && y >= frame->top
           && y < frame->top + frame->height;
}

static const body *bodies_of(const app *app, size_t *count)
{
    *count = app->session.bodies.size / sizeof(body);
    return (const void *)app->session.bodies.data;
}

// Of those that the point lies in, the one on top. Otherwise the nearest within reach, or 0.
static uint64_t agent_at(const app *app, SDL_FPoint point)
{
    double x, y, least = PICKING_REACH * ui.scale / app->session.view.scale;
    place_under(app, point, &x, &y);
    size_t count;
    const body *bodies = bodies_of(app, &count);
    uint64_t found = 0;
    for (size_t i = 0; i < count; i++) {
        double gap = fmax(hypot(bodies[i].x - x, bodies[i].y - y) - bodies[i].radius, 0);
        found = gap <= least ? bodies[i].id : found;
        least = fmin(least, gap);
    }
    return found;
}

static void kill_around(app *app, SDL_FPoint point)
{
    double x, y, radius = brush_radius(app);
    place_under(app, point, &x, &y);
    size_t count;
    const body *bodies = bodies_of(app, &count);
    change kill = {.kind = KILL};
    for (const body *body = bodies; count > 0; body++, count--)
        if (fabs(body->x - x) <= radius + body->radius
            && hypot(body->x - x, body->y - y) <= radius + body->radius
            && row_of(app, body->id) != NO_ROW)
            evo_buffer_append(&kill.words, &body->id, sizeof body->id);
    if (kill.words.size > 0)
        change_world(app, kill, false);
}

static void dab(app *app, SDL_FPoint point)
{
    const session *s = &app->session;
    if (s->tool == KILLER)
        kill_around(app, point);
    else if (is_in_frame(app, point))
        change_world(app, (change){COMMAND, .words = words_for(app, s->control, &point)}, false);
}

// A quick hand leaves no gaps: the brush is put down all along the way.
static void stroke(app *app, SDL_FPoint to)
{
    SDL_FPoint from = app->pointer;
    float length = hypotf(to.x - from.x, to.y - from.y), spacing = (float)fmax(app->brush / 2, 2);
    int dabs = (int)(length / spacing);
    for (int i = 1; i <= dabs; i++) {
        float share = (float)i * spacing / length;
        app->pointer =
            (SDL_FPoint){from.x + share * (to.x - from.x), from.y + share * (to.y - from.y)};
        dab(app, app->pointer);
    }
}

static void drag_or_pick(app *app, SDL_FPoint point)
{
    app->dragged |= hypotf(point.x - app->press.x, point.y - app->press.y) > DRAG_THRESHOLD;
    if (app->dragged) {
        pan(app, point.x - app->pointer.x, point.y - app->pointer.y);
        app->pointer = point;
    }
}

static void describe_place(app *app, SDL_FPoint point)
{
    const evo_control *control = find_control(app, EVO_GESTURE_HOVER);
    if (!control || !is_in_frame(app, point))
        return;
    evo_buffer words = words_for(app, control, &point), text = {0};
    char *rest;
    if (!perform_words(world_of(app), &words, evo_world_report, &text, NULL))
        for (char *line = strtok_r(text.data, "\n", &rest); line;
             line = strtok_r(NULL, "\n", &rest))
            SDL_strlcat(ui.hint, ui.hint[0] ? format("  ·  %s", line) : spoken(line),
                        sizeof ui.hint);
    evo_buffer_free(&words);
    evo_buffer_free(&text);
}

static bool has_brush(const app *app)
{
    const session *s = &app->session;
    return s->tool == KILLER || (s->tool == MODELS_TOOL && takes_radius(app, s->control));
}

void use_pointer(app *app)
{
    session *s = &app->session;
    SDL_FPoint point = {ui.x, ui.y};
    if (s->view.scale == 0)
        return;
    bool is_over = ui_over(app->stage), begins = ui_clicked(app->stage, NULL);
    if (is_over && ui.wheel != 0)
        zoom(app, pow(1.25, ui.wheel), point);
    if (begins) {
        ui.held = &app->stage;
        app->press = app->pointer = point;
        app->dragged = false;
    }
    bool is_held = ui.held == &app->stage;
    if (s->playing) {
        play(app);
    } else if (is_held && s->tool == POINTER) {
        // The agent is found as the button goes down, since it may have moved on by the release.
        app->pressed_agent = begins ? agent_at(app, point) : app->pressed_agent;
        drag_or_pick(app, point);
        if (!ui.down && !app->dragged)
            select_agent(app, app->pressed_agent);
    } else if (begins) {
        dab(app, point);
    } else if (is_held && (s->tool == KILLER || s->control->gesture == EVO_GESTURE_DRAG)) {
        stroke(app, point);
    }
    if (is_over)
        describe_place(app, point);
    float radius = (float)app->brush;
    if ((is_over || is_held) && !s->playing && has_brush(app))
        ui_round((box){ui.x - radius, ui.y - radius, 2 * radius, 2 * radius}, radius,
                 0xc0000000 | (s->tool == KILLER ? WARNING : BRIGHT));
}

// The list is the pointer, the model's own tools, and then the killer.
static bool tool_at(const app *app, size_t index, tool *tool, const evo_control **control)
{
    *tool = index == 0 ? POINTER : MODELS_TOOL;
    *control = NULL;
    for (size_t i = 0; index > 0 && (*control = evo_model_control(app->session.model, i)); i++)
        index -= (*control)->gesture <= EVO_GESTURE_CLICK;
    *tool = index == 1 ? KILLER : *tool;
    return index <= 1;
}

void pick_tool(app *app, size_t index)
{
    tool tool;
    const evo_control *control;
    if (!tool_at(app, index, &tool, &control))
        return;
    set_playing(app, false);
    app->session.tool = tool;
    app->session.control = control;
}

static const char *hint_for(const app *app, tool tool, const evo_control *control)
{
    if (!control)
        return tool == POINTER ? "Click an agent to inspect it. Drag to pan, and scroll to zoom"
                               : "Drag to remove the agents under the brush";
    const evo_command *command = command_of(app, control);
    return format("%s in the picture. %s", control->gesture == EVO_GESTURE_DRAG ? "Drag" : "Click",
                  command->help ? command->help : "");
}

static void show_rows(app *app, box area)
{
    int row = ui_menu_button(&app->session.row, area, picked_name(app), row_name, app);
    if (row >= 0)
        app->session.row = (size_t)row;
}

void show_tools(app *app, box area)
{
    session *s = &app->session;
    tool tool;
    const evo_control *control;
    for (size_t i = 0; tool_at(app, i, &tool, &control); i++) {
        box row = cut_top(&area, ROW - 2, 2);
        const char *name = control ? spoken(control->name) : tool == POINTER ? "Select" : "Remove";
        if (ui_choice(row, name, !s->playing && s->tool == tool && s->control == control,
                      hint_for(app, tool, control)))
            pick_tool(app, i);
        ui_text(inset(row, 8, 0), SMALL | RIGHT, mix(FAINT, DIM, 0.5),
                i < 9 ? format("%zu", i + 1) : "");
        if (control && control == s->control && table_for(app, control))
            show_rows(app, cut_top(&area, ROW - 2, 2));
    }
    box slider = cut_top(&area, 22, 4);
    double share = sqrt((app->brush - LEAST_BRUSH) / (MOST_BRUSH - LEAST_BRUSH));
    if (has_brush(app)) {
        ui_text(cut_left(&slider, 38, 0), SMALL | RIGHT, DIM, "Size ");
        if (ui_slider(&app->brush, slider, &share))
            app->brush = LEAST_BRUSH + share * share * (MOST_BRUSH - LEAST_BRUSH);
    }
    if (ui_button(cut_top(&area, ROW, GAP), format("Add %d", BROOD), false,
                  "Add founders with random genomes, if this world can spawn"))
        change_world(app, (change){SPAWN, .count = BROOD}, false);
    if (can_play(app)
        && ui_button(cut_top(&area, ROW, GAP), s->playing ? "Stop playing" : "Play", s->playing,
                     "Take the controls yourself (Enter)"))
        set_playing(app, !s->playing);
    cut_top(&area, GAP, 0);
    show_colour_key(app, area);
}
