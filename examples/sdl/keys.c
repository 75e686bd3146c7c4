// The keys, and the help that lists them.
#include "window.h"

// In Unicode, Greek is the first alphabet after Latin.
enum { PAN_STEP = 80, FIRST_OTHER_LETTER = 0x370 };

static void press_with_control(app *app, SDL_Keycode key)
{
    bool has_world = !app->choosing;
    if (key == SDLK_q)
        app->quitting = true;
    else if (key == SDLK_o)
        open_dialog(app, OPEN);
    else if (key == SDLK_s && has_world)
        open_dialog(app, SAVE);
    else if (key == SDLK_n && has_world)
        restart(app);
}

static void press_for_time(app *app, SDL_Keycode key)
{
    session *s = &app->session;
    if (key == SDLK_SPACE) {
        toggle_running(app);
    } else if (key == SDLK_m) {
        s->speed = isinf(s->speed) ? evo_model_pace(s->model) : INFINITY;
    } else if (key == SDLK_BACKSPACE) {
        rewind_a_little(app);
    } else if (key == SDLK_HOME || key == SDLK_END) {
        go_to(app, key == SDLK_HOME ? s->timeline.start : s->timeline.end);
    } else if (key == SDLK_g) {
        ui_focus(&s->target, number_text((double)time_now(app)));
    }
}

static void press_for_view(app *app, SDL_Keycode key)
{
    if (key == SDLK_f) {
        toggle_following(app);
    } else if (key == SDLK_c) {
        toggle_clades(app);
    } else if (key == SDLK_e) {
        app->hides_effects = !app->hides_effects;
        app->session.stale = true;
        inform(app, app->hides_effects ? "Effects are off" : "Effects are on");
    } else if (key == SDLK_TAB) {
        app->tab = (app->tab + 1) % TABS;
    } else if (!app->session.playing) {
        pan(app, (float)(PAN_STEP * ((key == SDLK_LEFT) - (key == SDLK_RIGHT))),
            (float)(PAN_STEP * ((key == SDLK_UP) - (key == SDLK_DOWN))));
    }
}

static void press_for_action(app *app, SDL_Keycode key)
{
    const session *s = &app->session;
    if (key == SDLK_ESCAPE && (s->playing || s->tool != POINTER))
        pick_tool(app, 0);
    else if (key == SDLK_ESCAPE)
        select_agent(app, 0);
    else if (key == SDLK_RETURN)
        set_playing(app, !s->playing);
    else if (key == SDLK_b)
        breed_selected(app);
    else if (key == SDLK_p)
        save_picture(app);
    else if (key == SDLK_v && app->recording.video)
        stop_recording(app);
    else if (key == SDLK_v)
        start_recording(app, "gif");
    else if (key == SDLK_w && !s->playing)
        app->choosing = true;
}

// Signs and digits go by what is typed, since many layouts reach them only with Shift or AltGr.
void type_sign(app *app, const char *text)
{
    char sign = text[0];
    bool asks_for_help = sign == '?' || sign == '/';
    if (asks_for_help && (app->dialog.kind == HELP || app->dialog.kind == NO_DIALOG))
        open_dialog(app, app->dialog.kind == HELP ? NO_DIALOG : HELP);
    if (app->dialog.kind != NO_DIALOG || app->choosing)
        return;
    SDL_FPoint middle = {app->stage.x + app->stage.width / 2, app->stage.y + app->stage.height / 2};
    if (sign == '.' || sign == ',') {
        app->session.running = false;
        go_by(app, sign == '.' ? 1 : -1);
    } else if (sign == '[' || sign == ']') {
        change_speed(app, sign == ']' ? 1 : -1);
    } else if (sign == '+' || sign == '=' || sign == '-') {
        zoom(app, sign == '-' ? 1 / 1.5 : 1.5, middle);
    } else if (sign == '0') {
        show_all(app);
    } else if (sign >= '1' && sign <= '9') {
        pick_tool(app, (size_t)(sign - '1'));
    }
}

// A key of another alphabet stands for what a US keyboard has in its place. Otherwise 0.
static char latin_twin(SDL_Keysym key)
{
    static const char signs[SDL_NUM_SCANCODES] = {[SDL_SCANCODE_LEFTBRACKET] = '[',
                                                  [SDL_SCANCODE_RIGHTBRACKET] = ']',
                                                  [SDL_SCANCODE_COMMA] = ',',
                                                  [SDL_SCANCODE_PERIOD] = '.'};
    if (key.sym < FIRST_OTHER_LETTER || key.sym & SDLK_SCANCODE_MASK)
        return 0;
    if (key.scancode >= SDL_SCANCODE_A && key.scancode <= SDL_SCANCODE_Z)
        return (char)('a' + (key.scancode - SDL_SCANCODE_A));
    return signs[key.scancode];
}

void press_key(app *app, const SDL_KeyboardEvent *event)
{
    SDL_Keycode key = event->keysym.sym == SDLK_KP_ENTER ? SDLK_RETURN : event->keysym.sym;
    const char twin[2] = {latin_twin(event->keysym)};
    key = twin[0] ? twin[0] : key;
    bool asks_for_help = key == SDLK_h || key == SDLK_F1;
    bool may_repeat = key != SDLK_SPACE && key != SDLK_RETURN && key != SDLK_ESCAPE
                      && !(key >= SDLK_a && key <= SDLK_z);
    if (event->repeat && !may_repeat)
        return;
    if (event->keysym.mod & (KMOD_CTRL | KMOD_GUI)) {
        press_with_control(app, key);
    } else if (twin[0] && (key < SDLK_a || key > SDLK_z)) {
        type_sign(app, twin);
    } else if (key == SDLK_F11) {
        Uint32 full = SDL_WINDOW_FULLSCREEN_DESKTOP;
        SDL_SetWindowFullscreen(ui.window, SDL_GetWindowFlags(ui.window) & full ? 0 : full);
    } else if (app->dialog.kind != NO_DIALOG) {
        app->dialog.accepted = key == SDLK_RETURN;
        if (key == SDLK_ESCAPE || (asks_for_help && app->dialog.kind == HELP))
            open_dialog(app, NO_DIALOG);
    } else if (asks_for_help) {
        open_dialog(app, HELP);
    } else if (app->choosing && key == SDLK_RETURN) {
        start_chosen(app);
    } else if (app->choosing) {
        app->choosing = key != SDLK_ESCAPE || !world_of(app);
    } else {
        press_for_time(app, key);
        press_for_view(app, key);
        press_for_action(app, key);
    }
}

static void show_caps(box area, const char *keys)
{
    for (size_t size; (size = strcspn(keys, " ")) > 0; keys += size + (keys[size] == ' ')) {
        const char *name = format("%.*s", (int)size, keys);
        box cap = inset(cut_left(&area, fmaxf(ui_width(SMALL, name) + 12, 20), 4), 0, 2);
        ui_round(cap, 4, HOVERED);
        ui_text(cap, SMALL | CENTRED, BRIGHT, name);
    }
}

void show_keys(box area)
{
    // A heading has no keys, and an empty line starts the second column.
    static const char *const lines[][2] = {
        {NULL, "Time"},
        {"Space", "Run or pause"},
        {", .", "One step back, or on"},
        {"[ ]", "Slower, or faster"},
        {"M", "As fast as it goes, or not"},
        {"Backspace", "Rewind five seconds"},
        {"Home End", "Go to the start, or the latest step"},
        {"G", "Go to a step"},
        {NULL, "View"},
        {"Wheel + −", "Zoom"},
        {"Drag Arrows", "Pan; with any tool, drag the right button"},
        {"0", "Show the whole world"},
        {"F", "Follow the selected agent"},
        {"C", "Colour by clade"},
        {"E", "Effects on or off"},
        {"Tab", "The next panel"},
        {"F11", "Full screen"},
        {NULL, NULL},
        {NULL, "Taking part"},
        {"Click", "Select an agent, or use a tool"},
        {"1–9", "Choose a tool"},
        {"B", "Breed from the selected agent"},
        {"Enter", "Play, in a world that can be played"},
        {"WASD Arrows", "Steer, while playing"},
        {"Escape", "Put down the tool, or deselect"},
        {NULL, "Files"},
        {"W", "Choose a world"},
        {"Ctrl+N", "Start again with a fresh seed"},
        {"Ctrl+S", "Save a snapshot"},
        {"Ctrl+O", "Open a file, or drop it on the window"},
        {"P", "Save the picture as PNG"},
        {"V", "Start or finish a GIF"},
        {"Ctrl+Q", "Quit"},
    };
    box column = cut_left(&area, floorf(area.width / 2), MARGIN);
    for (size_t i = 0; i < COUNT(lines); i++) {
        box line = cut_top(&column, lines[i][0] ? 23 : 36, 0);
        if (!lines[i][1]) {
            column = area;
        } else if (!lines[i][0]) {
            ui_text(cut_bottom(&line, ROW, 0), BOLD, BRIGHT, lines[i][1]);
        } else {
            show_caps(cut_left(&line, 128, 0), lines[i][0]);
            ui_text(line, PLAIN, DIM, lines[i][1]);
        }
    }
}
