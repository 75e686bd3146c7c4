// The screen of a running world: its layout, and the bars above and below the picture.
#include "window.h"

enum { TOOLS_WIDTH = 132, PANEL_WIDTH = 320, BAR_HEIGHT = 44, STATUS_HEIGHT = 24 };

static void show_transport(app *app, box *bar)
{
    session *s = &app->session;
    if (ui_button(cut_left(bar, 68, GAP), "Rewind", false, "Go back five seconds (Backspace)"))
        rewind_a_little(app);
    if (ui_button(cut_left(bar, 68, GAP), is_moving(app) ? "Pause" : "Run", !is_moving(app),
                  "Run or pause (Space)"))
        toggle_running(app);
    if (ui_button(cut_left(bar, 52, 2 * GAP), "Step", false, "One step on (.) or back (,)")) {
        s->running = false;
        go_by(app, 1);
    }
    if (ui_button(cut_left(bar, ROW, 0), "−", false, "Slower ([)"))
        change_speed(app, -1);
    ui_text(cut_left(bar, 76, 0), PLAIN | CENTRED, BRIGHT,
            isinf(s->speed) ? "Flat out" : format("%s / s", number_text(s->speed)));
    if (ui_button(cut_left(bar, ROW, 0), "+", false, "Faster (]), up to as fast as it goes (M)"))
        change_speed(app, 1);
}

static void show_exports(app *app, box button)
{
    static const char *const exports[] = {"picture as PNG", "film as GIF",       "film as MP4",
                                          "charts as CSV",  "run as a scenario", NULL};
    if (app->recording.video) {
        if (ui_button(button, "● Stop", true, "Finish the film (V)"))
            stop_recording(app);
        return;
    }
    ui_clicked(button, "Write a picture, a film, the charts or a scenario to the current folder");
    int picked = ui_menu_button(exports, button, "Export", listed_name, exports);
    if (picked == 0)
        save_picture(app);
    else if (picked == 1 || picked == 2)
        start_recording(app, picked == 1 ? "gif" : "mp4");
    else if (picked == 3)
        save_charts(app);
    else if (picked == 4)
        save_scenario(app);
}

static void show_top_bar(app *app, box bar)
{
    ui_fill(bar, PANEL);
    bar = inset(bar, 8, 8);
    if (ui_button(cut_left(&bar, TOOLS_WIDTH - 16, 8 + MARGIN), "‹ Worlds", false,
                  "Choose another world, or start this one with other parameters (W)"))
        app->choosing = true;
    if (ui_button(cut_right(&bar, 52, GAP), "Help", false, "The keys (H)"))
        open_dialog(app, HELP);
    show_exports(app, cut_right(&bar, 80, GAP));
    if (ui_button(cut_right(&bar, 52, GAP), "Save", false, "Save a snapshot (Ctrl+S)"))
        open_dialog(app, SAVE);
    if (ui_button(cut_right(&bar, 52, GAP), "Open", false,
                  "Open a file (Ctrl+O), or drop one here"))
        open_dialog(app, OPEN);
    bool restarts =
        ui_button(cut_right(&bar, 50, GAP), "New", false, "Start again with a fresh seed (Ctrl+N)");
    ui_text(cut_left(&bar, fmaxf(bar.width - 360 - fmaxf(bar.width - 560, 0) / 2, 0), GAP), TITLE,
            BRIGHT, spoken(evo_model_name(app->session.model)));
    show_transport(app, &bar);
    if (restarts)
        restart(app);
}

static void jump(app *app, const char *typed)
{
    char digits[LONGEST_TEXT], *end = digits;
    for (const char *letter = typed; *letter; letter++)
        if (*letter != ',')
            *end++ = *letter;
    *end = '\0';
    double step = strtod(digits, &end);
    if (end == digits || *end || !(step >= 0 && step <= 0x1p53)) {
        warn(app, format("\"%s\" is not a step", typed));
    } else if (step != (double)time_now(app)) {
        app->session.running = false;
        go_to(app, (uint64_t)step);
    }
}

static void show_track(app *app, box area)
{
    session *s = &app->session;
    double start = (double)s->timeline.start, steps = (double)s->timeline.end - start;
    uint64_t now = s->target <= s->timeline.end ? s->target : time_now(app);
    double share = steps > 0 ? ((double)now - start) / steps : 0;
    ui_clicked(area, "Drag to any step so far. What you painted and changed happens again");
    box track = inset(area, GAP, 0);
    for (size_t i = 0; steps > 0 && i < s->milestone_count; i++) {
        const struct milestone *m = &s->milestones[i];
        box mark = {track.x + track.width * (float)(((double)m->time - start) / steps) - 1,
                    area.y + 1, 2, 8};
        ui_fill(mark, WARNING);
        ui_clicked(inset(mark, -3, -3),
                   format("Step %s: %s", number_text((double)m->time), m->text));
    }
    if (ui_slider(&s->timeline, area, &share) && (uint64_t)round(start + share * steps) != now)
        go_to(app, (uint64_t)round(start + share * steps));
}

static void show_timeline(app *app, box bar)
{
    session *s = &app->session;
    ui_fill(bar, PANEL);
    bar = inset(bar, MARGIN, 4);
    ui_text(cut_left(&bar, 34, GAP), PLAIN, DIM, "Step");
    box field = inset(cut_left(&bar, 92, MARGIN), 0, 2);
    ui_clicked(field, "Type a step to jump to (G)");
    const char *typed =
        ui_field(&s->target, field, number_text((double)time_now(app)), BOLD | RIGHT, BRIGHT);
    if (typed)
        jump(app, typed);
    ui_text(cut_right(&bar, 112, GAP), BOLD | RIGHT, BRIGHT,
            format("%s alive", number_text((double)evo_world_population(world_of(app)))));
    show_track(app, bar);
}

// The hash is worked out only at rest, since it reads the whole world.
static const char *state_of(app *app)
{
    session *s = &app->session;
    if (s->target != NO_TARGET)
        return format("going to step %s", number_text((double)s->target));
    if (s->running)
        return s->rate >= 1 ? format("%s steps a second", number_text(round(s->rate))) : "running";
    if (s->hash_version != s->version)
        s->hash = evo_world_hash(world_of(app));
    s->hash_version = s->version;
    return format("step %" PRIu64 "  ·  hash %016" PRIx64, time_now(app), s->hash);
}

void show_status(app *app, box area)
{
    ui_fill(area, PANEL);
    ui_fill((box){area.x, area.y, area.width, 1}, RAISED);
    area = inset(area, MARGIN, 0);
    if (!app->choosing) {
        const char *state =
            format("seed %" PRIu64 "  ·  %s", evo_world_seed(world_of(app)), state_of(app));
        ui_text(cut_right(&area, ui_width(SMALL, state), MARGIN), SMALL | RIGHT, DIM, state);
    }
    ui_text(area, SMALL, ui.hint[0] ? BRIGHT : DIM, ui.hint[0] ? ui.hint : "Press H for help");
}

void show_world(app *app)
{
    box area = ui.screen, top = cut_top(&area, BAR_HEIGHT, 1);
    box status = cut_bottom(&area, STATUS_HEIGHT, 0), panel = cut_right(&area, PANEL_WIDTH, 1);
    box tools = cut_left(&area, TOOLS_WIDTH, 1), timeline = cut_bottom(&area, 35, 1);
    app->stage = area;

    ui_clip(app->stage);
    show_picture(app);
    show_effects(app);
    use_pointer(app);
    show_messages(app, app->stage);
    ui_clip(ui.screen);
    ui_fill(tools, PANEL);
    show_tools(app, inset(tools, 8, 8));
    show_panel(app, panel);
    show_timeline(app, timeline);
    show_top_bar(app, top);
    show_status(app, status);
}
