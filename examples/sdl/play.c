// A person at the controls. Keys and the pointer become the model's commands, so a game can be
// rewound and replayed like any run.
#include "window.h"

static const evo_control *first_held_control(const app *app)
{
    const evo_control *control = NULL;
    for (evo_gesture gesture = EVO_GESTURE_HOLD_UP; !control && gesture <= EVO_GESTURE_HOLD_BUTTON;
         gesture++)
        control = find_control(app, gesture);
    return control;
}

bool can_play(const app *app)
{
    return first_held_control(app) != NULL;
}

// Opposite keys cancel, which also keeps an argument from being given twice.
static unsigned held_gestures(const app *app)
{
    const bool *keys = app->keys;
    int ahead = (keys[SDL_SCANCODE_UP] || keys[SDL_SCANCODE_W])
                - (keys[SDL_SCANCODE_DOWN] || keys[SDL_SCANCODE_S]);
    int left = (keys[SDL_SCANCODE_LEFT] || keys[SDL_SCANCODE_A])
               - (keys[SDL_SCANCODE_RIGHT] || keys[SDL_SCANCODE_D]);
    if (ui.focus || ui.covered)
        return 0;
    return (ahead > 0 ? 1u << EVO_GESTURE_HOLD_UP : 0)
           | (ahead < 0 ? 1u << EVO_GESTURE_HOLD_DOWN : 0)
           | (left > 0 ? 1u << EVO_GESTURE_HOLD_LEFT : 0)
           | (left < 0 ? 1u << EVO_GESTURE_HOLD_RIGHT : 0)
           | (ui.down && ui.held == &app->stage ? 1u << EVO_GESTURE_HOLD_BUTTON : 0);
}

static bool steer(app *app, unsigned held)
{
    change change = {.kind = COMMAND};
    add_word(&change.words, first_held_control(app)->command);
    for (evo_gesture gesture = EVO_GESTURE_HOLD_UP; gesture <= EVO_GESTURE_HOLD_BUTTON; gesture++) {
        const evo_control *control = find_control(app, gesture);
        if (control && held & 1u << gesture)
            add_settings(&change.words, control->settings);
    }
    app->session.held = held;
    return change_world(app, change, false);
}

void set_playing(app *app, bool playing)
{
    session *s = &app->session;
    if (playing == s->playing || !can_play(app))
        return;
    const evo_control *leave = find_control(app, EVO_GESTURE_LEAVE);
    s->playing = steer(app, 0) && playing;
    if (s->playing) {
        s->speed = evo_model_pace(s->model);
        s->target = NO_TARGET;
        s->running = true;
        inform(app,
               "Steer with the arrows or W A S D, aim with the pointer, and hold its button to "
               "act. Escape ends the game.");
    } else if (leave) {
        change_world(app, (change){COMMAND, .words = words_for(app, leave, NULL)}, false);
    }
}

void play(app *app)
{
    session *s = &app->session;
    const evo_control *aim = find_control(app, EVO_GESTURE_AIM);
    SDL_FPoint point = {ui.x, ui.y};
    bool points = ui_over(app->stage) || ui.held == &app->stage;
    if (aim && s->running && points && (point.x != s->aim.x || point.y != s->aim.y)) {
        s->aim = point;
        change_world(app, (change){COMMAND, .words = words_for(app, aim, &point)}, true);
    }
    if (held_gestures(app) != s->held)
        steer(app, held_gestures(app));
}
