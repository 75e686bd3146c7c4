// What the world's events become: messages, marks on the timeline, and effects in the picture.
#include "window.h"

enum { MESSAGE_WIDTH = 520, EFFECTS_A_STEP = 8, EFFECTS_PACES = 8 };

#define MESSAGE_SECONDS 6.0
#define EFFECT_SECONDS 0.8

static void post(app *app, const char *text, bool is_warning)
{
    struct message *messages = app->messages;
    if (strcmp(messages[0].text, text) != 0)
        memmove(messages + 1, messages, (MOST_MESSAGES - 1) * sizeof *messages);
    SDL_utf8strlcpy(messages[0].text, text, sizeof messages[0].text);
    messages[0].until = clock_seconds() + (is_warning ? 3 : 1) * MESSAGE_SECONDS;
    messages[0].is_warning = is_warning;
}

void inform(app *app, const char *text)
{
    post(app, text, false);
}

void warn(app *app, const char *text)
{
    fprintf(stderr, "evosim-sdl: %s\n", text);
    post(app, text, true);
}

void show_messages(app *app, box area)
{
    // They keep clear of the edges, where a model may draw its own figures.
    area = inset(area, MARGIN, 3 * MARGIN + GAP);
    for (struct message *m = app->messages; m < app->messages + MOST_MESSAGES; m++) {
        if (clock_seconds() >= m->until)
            continue;
        float width = fminf(ui_width(PLAIN, m->text), fminf(MESSAGE_WIDTH, area.width - 36));
        float height = ui_paragraph((box){.width = width}, PLAIN, BRIGHT, m->text);
        box row = cut_top(&area, height + 12, GAP), card = cut_right(&row, width + 36, 0);
        ui_round(inset(card, -1, -1), 7, HOVERED);
        ui_round(card, 6, RAISED);
        ui_round((box){card.x + 10, card.y + 12, 8, 8}, 4, m->is_warning ? WARNING : ACCENT);
        ui_paragraph((box){card.x + 26, card.y + 6, width, height}, PLAIN, BRIGHT, m->text);
    }
}

// A milestone that is passed again after a rewind is no news.
static void note_milestone(app *app, const evo_event *event)
{
    session *s = &app->session;
    const char *sentence = event->type == EVO_EVENT_EXTINCTION ? "All life has died out"
                           : event->text[0]                    ? event->text
                                                               : spoken(event->name);
    struct milestone milestone = {.time = event->step};
    SDL_utf8strlcpy(milestone.text, sentence, sizeof milestone.text);
    for (size_t i = 0; i < s->milestone_count; i++)
        if (s->milestones[i].time == event->step && !strcmp(s->milestones[i].text, milestone.text))
            return;
    if (s->milestone_count < MOST_MILESTONES)
        s->milestones[s->milestone_count++] = milestone;
    inform(app, format("Step %s: %s", number_text((double)event->step), sentence));
}

void forget_news_after(app *app, uint64_t time)
{
    session *s = &app->session;
    while (s->milestone_count > 0 && s->milestones[s->milestone_count - 1].time > time)
        s->milestone_count--;
}

// From 0 when it happens to 1 when it has faded.
static double age_of(const app *app, const effect *effect)
{
    double steps = (double)time_now(app) - (double)effect->time;
    return steps < 0 ? 1 : (steps + 0.5) / fmax(EFFECT_SECONDS * app->session.speed, 2);
}

static size_t effects_kept(const session *s)
{
    return SDL_min(s->effect_count, MOST_EFFECTS);
}

// Each kind of encounter is named in one place at a time, or words would bury the picture.
static void add_effect(app *app, const evo_event *event, bool is_selected)
{
    session *s = &app->session;
    effect effect = {event->type == EVO_EVENT_DEATH ? NULL : event->name, event->x, event->y,
                     event->step};
    for (size_t i = 0; effect.word && i < effects_kept(s); i++)
        if (s->effects[i].word == effect.word
            && age_of(app, &s->effects[i]) < (is_selected ? 0.4 : 1))
            return;
    to_picture(app, &effect.x, &effect.y);
    SDL_FPoint point = point_of(app, effect.x, effect.y);
    box in_sight = inset(app->stage, MARGIN, MARGIN);
    if (SDL_PointInFRect(&point,
                         &(SDL_FRect){in_sight.x, in_sight.y, in_sight.width, in_sight.height}))
        s->effects[s->effect_count++ % MOST_EFFECTS] = effect;
}

static bool shows_effects(const app *app)
{
    const session *s = &app->session;
    bool hurries = s->target != NO_TARGET && s->target > time_now(app) + 1;
    return !app->hides_effects && !hurries && s->speed <= EFFECTS_PACES * evo_model_pace(s->model);
}

static evo_status hear(evo_world *world, const evo_event *events, size_t count, void *user,
                       evo_error *error)
{
    (void)error;
    app *app = user;
    if (app->session.is_news)
        output_events(app, world, events, count);
    selection *selection = &app->session.selection;
    // Where hundreds die in a step, marks for a few would only mislead.
    size_t deaths = 0;
    for (const evo_event *event = events; event < events + count; event++)
        deaths += event->type == EVO_EVENT_DEATH;
    bool shown = shows_effects(app);
    for (const evo_event *event = events; event < events + count; event++) {
        bool is_selected =
            selection->id && (event->id == selection->id || event->other == selection->id);
        if (event->type == EVO_EVENT_MILESTONE || event->type == EVO_EVENT_EXTINCTION)
            note_milestone(app, event);
        else if (shown && (is_selected || deaths <= EFFECTS_A_STEP))
            add_effect(app, event, is_selected);
        if (event->type == EVO_EVENT_DEATH && event->id == selection->id)
            snprintf(selection->fate, sizeof selection->fate, "Died at step %s: %s",
                     number_text((double)event->step), event->name);
    }
    return EVO_OK;
}

void listen_to_world(app *app)
{
    uint32_t types = EVO_EVENT_MILESTONE | EVO_EVENT_EXTINCTION | app->runner.event_types;
    if (shows_effects(app))
        types |= EVO_EVENT_DEATH | EVO_EVENT_ENCOUNTER;
    if (app->session.selection.alive)
        types |= EVO_EVENT_DEATH;
    evo_world_observe(world_of(app), types, hear, app, NULL);
}

// A death is a ring that widens as it fades.
void paint_effects(app *app)
{
    const session *s = &app->session;
    double point = ui.scale / s->view.scale;
    for (size_t i = 0; shows_effects(app) && i < effects_kept(s); i++) {
        double age = age_of(app, &s->effects[i]);
        evo_shape ring = {(float)s->effects[i].x, (float)s->effects[i].y,
                          .radius = (float)((4 + 9 * age) * point), .width = (float)(1.5 * point)};
        if (!s->effects[i].word && age < 1) {
            ring.colour = mix(0x90000000 | BRIGHT, 0xff000000 | BRIGHT, age);
            evo_renderer_paint(app->picture.image, EVO_SHAPE_RING, &ring, 1, NULL);
        }
    }
}

// An encounter is its name, drifting upward.
void show_effects(app *app)
{
    const session *s = &app->session;
    for (size_t i = 0; shows_effects(app) && i < effects_kept(s); i++) {
        const effect *effect = &s->effects[i];
        double age = age_of(app, effect);
        if (!effect->word || age >= 1)
            continue;
        SDL_FPoint at = point_of(app, effect->x, effect->y);
        box tag = middle_of((box){at.x, at.y - (float)(16 + 12 * age), 0, 0},
                            ui_width(SMALL, effect->word) + 12, 18);
        ui_round(tag, 9, mix(0x30000000 | BACKDROP, 0xc0000000 | BACKDROP, age * age));
        ui_text(tag, SMALL | CENTRED, mix(BRIGHT, DIM, age), effect->word);
    }
}
