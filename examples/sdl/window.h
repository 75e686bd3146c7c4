// evosim-sdl. It uses only public headers, and names no world.
//
// One thread does everything. Each frame takes input, steps the world for a slice of time, and
// draws the whole window.
#ifndef WINDOW_H
#define WINDOW_H

#include "timeline.h"
#include "ui.h"

#include <runner.h>

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_MESSAGES = 4, MOST_MILESTONES = 64, MOST_EFFECTS = 64 };
enum { CHARTS = 5, MOST_SAMPLES = 2048, PALETTE = 8, LONGEST_VALUE = 256, BROOD = 10 };

#define NO_ROW SIZE_MAX
#define NO_TARGET UINT64_MAX

// Keeps costly work that follows the world to a small share of the time.
typedef struct throttle {
    uint64_t version; // of the world when it was last done
    double rested;    // when it may be done again
} throttle;

// The statistics of every `stride`th step. When there are too many, the stride doubles.
typedef struct samples {
    double *rows, *latest;
    size_t count, width;
    uint64_t stride;
    size_t charted[CHARTS], chart_count;
    throttle throttle;
} samples;

typedef struct body {
    uint64_t id;
    float x, y, radius;
    uint32_t colour, legend;
} body;

typedef struct effect {
    const char *word; // an encounter's name; NULL for a death
    double x, y;
    uint64_t time;
} effect;

typedef struct camera {
    double x, y;
    double zoom; // 1 or less shows the whole frame
    bool follows;
} camera;

typedef struct colouring {
    enum { NATURAL, BY_CLADE, BY_COLUMN } mode;
    char column[64];
    const char *const *labels;
    double low, high;
    uint64_t clades[PALETTE]; // the first ancestor of each colour's clade, or 0
    size_t members[PALETTE];
    uint32_t *colours; // for each agent
} colouring;

typedef struct selection {
    uint64_t id; // 0 for none
    bool alive;
    body body;
    char name[LONGEST_VALUE], fate[LONGEST_VALUE];
    evo_buffer facts, ancestors; // words: a name and a value, in turns
    evo_brain *brain;
    throttle throttle;
} selection;

typedef enum tool { POINTER, KILLER, MODELS_TOOL } tool;
typedef enum tab { CHARTS_TAB, AGENT_TAB, RULES_TAB, ACTIONS_TAB, TABS } tab;

// All that begins anew with each world.
typedef struct session {
    timeline timeline;
    evo_config *config;
    const evo_model *model;
    uint64_t version; // grows with every change to the world
    uint64_t hash, hash_version;
    bool is_news; // what the world is doing now, it has not done before

    bool running;
    double speed, owed;        // in steps a second, and steps
    uint64_t target, pause_at; // a step to hurry to, and one at which a run ends
    double rate, rate_since, rate_steps;

    samples samples;
    struct milestone {
        uint64_t time;
        char text[LONGEST_VALUE];
    } milestones[MOST_MILESTONES];
    size_t milestone_count;
    effect effects[MOST_EFFECTS];
    size_t effect_count;

    camera camera;
    evo_frame frame;
    evo_view view;
    bool stale; // the picture must be drawn again
    char why_blank[LONGEST_VALUE];
    evo_buffer bodies; // of `body`, as last drawn
    uint64_t *ids;     // of the living, at `ids_version`
    uint64_t ids_version;
    colouring colouring;
    selection selection;

    tool tool;
    const evo_control *control; // for MODELS_TOOL
    size_t row;                 // that it is for, if it takes one
    bool playing;
    unsigned held; // a bit for each gesture
    SDL_FPoint aim;

    float scrolls[TABS];
    size_t action;
    char arguments[MOST_ARGUMENTS][LONGEST_TEXT];
} session;

typedef enum dialog_kind { NO_DIALOG, HELP, SAVE, OPEN, REPORT } dialog_kind;

typedef struct dialog {
    dialog_kind kind;
    char path[LONGEST_TEXT], parts[LONGEST_VALUE];
    char note[LONGEST_TEXT]; // why the path was not taken
    bool is_shown, accepted, may_replace;
    evo_buffer words, text; // a report's call and its output, or the files to choose from
    throttle throttle;
    SDL_FPoint scroll;
} dialog;

typedef struct recording {
    media_video *video;
    char path[LONGEST_TEXT];
    SDL_Rect part; // of the picture
    uint64_t version;
    double due, period;
} recording;

typedef struct app {
    options options;
    runner runner;     // it lends its world and configuration to the first session
    bool is_recorded;  // the session is that one, which the files of the command line describe
    uint64_t recorded; // the last step that is in them
    bool must_refilm;  // the video holds a future that was given up
    session session;
    bool choosing; // the start screen is up
    struct start *start;
    bool quitting;
    bool keys[SDL_NUM_SCANCODES]; // SDL's own list runs ahead of its events, and misses a quick tap

    canvas picture;
    box stage;
    tab tab;
    double brush; // its radius in points
    bool hides_effects;
    SDL_FPoint press, pointer; // where a drag began, and where it was in the frame before
    bool dragged;
    uint64_t pressed_agent;

    struct message {
        char text[LONGEST_TEXT];
        double until;
        bool is_warning;
    } messages[MOST_MESSAGES];
    dialog dialog;
    recording recording;
    char source[LONGEST_TEXT], parts[LONGEST_VALUE]; // that the running world was opened from
    evo_error output_failure;                        // it decides the exit status
} app;

static inline evo_world *world_of(const app *app)
{
    return app->session.timeline.world;
}

static inline uint64_t time_now(const app *app)
{
    return evo_world_time(world_of(app));
}

// outputs.c: the files of the command line. They are told only of what happens for the first time,
// and not of what a rewind repeats.

void output_events(app *app, evo_world *world, const evo_event *events, size_t count);
void output_step(app *app, double seconds);

// After a change in the past, what the files say of the former future is dropped.
void output_change(app *app, bool in_the_past);
evo_status save_world(app *app, const char *path, evo_error *error);

// Writes what is due at the end, at the latest step, whichever is on show.
void finish_outputs(app *app);

// session.c

// Adds a family tree, which ancestors and clades need, and what the command line says of any world.
evo_status complete_config(app *app, evo_config *config, evo_error *error);

// Takes the runner's world and configuration.
evo_status start_first_session(app *app, evo_error *error);

// Takes `config`, unless this fails. Then the present world is kept.
evo_status start_session(app *app, evo_config *config, uint64_t seed, evo_error *error);
evo_status open_source(app *app, const char *source, const char *parts, evo_error *error);
void restart(app *app);

// So that the start screen can offer it again.
void remember_source(app *app, const char *source, const char *parts);
void end_session(session *session);

// Takes the change. A refusal becomes a message, unless it is to be `quiet`.
bool change_world(app *app, change change, bool quiet);

// The agents' ids. NULL on failure.
const uint64_t *living_ids(app *app);
size_t row_of(app *app, uint64_t id);

// A place from the columns `x` and `y` becomes one in the picture.
void to_picture(const app *app, double *x, double *y);

bool is_due(const app *app, const throttle *throttle);
void rest(const app *app, throttle *throttle, double started);

// pace.c

bool is_moving(const app *app);
void keep_pace(app *app, double seconds);
void go_to(app *app, uint64_t time);
void go_by(app *app, double steps);
void rewind_a_little(app *app);
void toggle_running(app *app);
void change_speed(app *app, int direction);

// news.c

void inform(app *app, const char *text);
void warn(app *app, const char *text);
void listen_to_world(app *app);
void forget_news_after(app *app, uint64_t time);
void paint_effects(app *app);
void show_effects(app *app);
void show_messages(app *app, box area);

// picture.c

void show_picture(app *app);
SDL_Rect visible_part(const app *app);
void place_under(const app *app, SDL_FPoint point, double *x, double *y);
SDL_FPoint point_of(const app *app, double x, double y);
void pan(app *app, float across, float down);
void zoom(app *app, double factor, SDL_FPoint about);
void show_all(app *app);

// colours.c

extern const uint32_t palette[PALETTE];

// A colour for each agent, or NULL to leave them their own.
const uint32_t *choose_colours(app *app);
void show_colour_key(app *app, box area);
void toggle_clades(app *app);

// tools.c, play.c

const evo_control *find_control(const app *app, evo_gesture gesture);

// The control's command with its settings, and with the place under `point` if that is not NULL.
evo_buffer words_for(const app *app, const evo_control *control, const SDL_FPoint *point);
void use_pointer(app *app);
void show_tools(app *app, box area);
void pick_tool(app *app, size_t index);
bool can_play(const app *app);
void set_playing(app *app, bool playing);
void play(app *app);

// charts.c

bool open_samples(samples *samples, const evo_model *model);
void take_sample(app *app);
void forget_samples_after(samples *samples, uint64_t time);
void write_samples(const app *app, evo_buffer *csv);
void show_charts(app *app, box area);

// inspector.c, brain.c

void select_agent(app *app, uint64_t id);
void toggle_following(app *app);
void breed_selected(app *app);
void free_selection(selection *selection);
void show_agent(app *app, box area);
void show_brain(const evo_brain *brain, box *rows);

// panel.c, bars.c

void show_panel(app *app, box area);
void show_world(app *app);
void show_status(app *app, box area);

// files.c

// A name for a new file in the current folder.
const char *fresh_name(const app *app, const char *ending);
void save_picture(app *app);
void save_charts(app *app);
void save_scenario(app *app);
void start_recording(app *app, const char *ending);
void stop_recording(app *app);
void film_frame(app *app);

// dialogs.c, report.c, keys.c

void open_dialog(app *app, dialog_kind kind);
void show_dialog(app *app);

// Takes the words.
void open_report(app *app, evo_buffer words);
void show_report(app *app, box area);
void press_key(app *app, const SDL_KeyboardEvent *event);
void type_sign(app *app, const char *text);
void show_keys(box area);

// start.c

void show_start(app *app, double seconds);
void start_chosen(app *app);
void close_start(app *app);

#endif
