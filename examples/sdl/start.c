// The start screen: a world, what to start it from, and its parameters.
#include "window.h"

#include <glob.h>

enum { MOST_WORLDS = 16, MOST_ORIGINS = 128, CARD_GAP = 14, ORIGIN_HEIGHT = 60 };

// A preview hurries through its first seconds, which show little.
#define WARM_UP_SECONDS 12
#define PREVIEW_SLICE 0.003

typedef struct card {
    const evo_model *model;
    evo_world *preview; // NULL if the defaults do not run
    canvas canvas;
    evo_frame frame;
    double owed;
} card;

// The defaults, a preset, a scenario, or what the running world came from.
typedef struct origin {
    char name[LONGEST_VALUE], about[LONGEST_VALUE];
    char source[LONGEST_TEXT]; // empty for the start's `opening`
    char parts[LONGEST_VALUE];
    const char *preset;
} origin;

struct start {
    card cards[MOST_WORLDS];
    size_t card_count, card;
    origin origins[MOST_ORIGINS];
    size_t origin_count, origin;
    evo_config *config; // NULL if the origin cannot be read
    evo_buffer opening; // how the running world began, as a scenario
    char seed[24];      // empty for a fresh one
    float origins_scroll, params_scroll;
};

static void choose_origin(app *app, size_t index)
{
    struct start *start = app->start;
    const origin *origin = &start->origins[start->origin = index];
    evo_config_destroy(start->config);
    start->config = NULL;
    evo_error error;
    evo_registry *registry = app->runner.registry;
    const char *parts = origin->parts[0] ? origin->parts : NULL;
    if ((origin->source[0]
             ? evo_config_open(registry, origin->source, parts, &start->config, &error)
             : evo_config_parse(registry, start->opening.data, start->opening.size, origin->name,
                                NULL, &start->config, &error))
        || complete_config(app, start->config, &error)
        || (origin->preset && evo_config_set(start->config, "preset", origin->preset, &error)))
        warn(app, error.message);
    uint64_t seed;
    if (start->config && origin->source[0] && evo_config_seed(start->config, &seed))
        snprintf(start->seed, sizeof start->seed, "%" PRIu64, seed);
}

static void add_origin(struct start *start, const char *name, const char *about, const char *source,
                       const char *preset)
{
    if (start->origin_count == MOST_ORIGINS)
        return;
    origin *origin = &start->origins[start->origin_count++];
    SDL_utf8strlcpy(origin->name, spoken(name), sizeof origin->name);
    SDL_utf8strlcpy(origin->about, about ? about : "", sizeof origin->about);
    SDL_strlcpy(origin->source, source, sizeof origin->source);
    origin->parts[0] = '\0';
    origin->preset = preset;
}

static void add_scenario(struct start *start, const char *path)
{
    evo_json *json;
    evo_error error = {0};
    const char *about = "", *name = strrchr(path, '/') + 1;
    if (!evo_json_load(path, &json, &error))
        about = evo_node_text(evo_node_get(evo_json_root(json, &error), "description"));
    add_origin(start, format("%.*s", (int)(strrchr(name, '.') - name), name), about, path, NULL);
    evo_json_destroy(json);
}

// A snapshot fixes what its world began with. To change that, the world's import is taken from the
// part of its replay that comes before the schedule.
static bool find_import(app *app)
{
    evo_buffer *text = &app->start->opening;
    evo_buffer_free(text);
    const char *schedule = evo_world_write_scenario(world_of(app), text, NULL)
                               ? NULL
                               : strstr(text->data, ",\n  \"schedule\":");
    if (!schedule)
        return false;
    text->size = (size_t)(schedule - text->data);
    evo_buffer_print(text, "}");
    return strstr(text->data, "\n  \"source\":") != NULL;
}

static void add_own_origin(app *app)
{
    const evo_config *config = app->session.config;
    const char *slash = strrchr(app->source, '/'),
               *name = slash && slash[1] ? slash + 1 : app->source;
    name = name[0] ? format("%.*s", (int)strcspn(name + 1, ".") + 1, name) : "import";
    uint64_t last_entry;
    if (app->source[0] && evo_config_input(config, 0)
        && (!evo_config_resumes(config) || evo_config_schedule_end(config, &last_entry))) {
        add_origin(app->start, name, "What this world was started from", app->source, NULL);
        SDL_strlcpy(app->start->origins[0].parts, app->parts, LONGEST_VALUE);
    } else if (find_import(app)) {
        add_origin(app->start, name, "What this world was imported from", "", NULL);
    }
}

// Scenarios are those under the current folder, or failing that the installed ones.
static void choose_card(app *app, size_t index)
{
    struct start *start = app->start;
    const evo_model *model = start->cards[start->card = index].model;
    const char *name = evo_model_name(model);
    start->origin_count = 0;
    start->origins_scroll = start->params_scroll = 0;
    if (model == app->session.model)
        add_own_origin(app);
    add_origin(start, "defaults", "The world as it comes", name, NULL);
    const evo_preset *preset;
    for (size_t i = 0; (preset = evo_model_preset(model, i)); i++)
        add_origin(start, preset->name, preset->help, name, preset->name);
    const char *const folders[] = {"scenarios", INSTALLED_SCENARIOS};
    size_t count = 0;
    for (size_t i = 0; i < COUNT(folders) && count == 0; i++) {
        glob_t found = {0};
        glob(format("%s/%s/*.json", folders[i], name), 0, NULL, &found);
        for (; count < found.gl_pathc; count++)
            add_scenario(start, found.gl_pathv[count]);
        globfree(&found);
    }
    choose_origin(app, 0);
}

static void carry_over(evo_config *config, const char *key, const char *value)
{
    const char *present = evo_config_get(config, key);
    if (present && strcmp(present, value) != 0)
        evo_config_set(config, key, value, NULL);
}

// Those that the world began with, and then the user's changes. A schedule will make its own again.
static void carry_parameters_over(app *app, evo_config *config)
{
    const session *s = &app->session;
    const evo_param *param;
    for (size_t i = 0; (param = evo_model_param(s->model, i)); i++)
        carry_over(config, param->name, evo_config_get(s->config, param->name));
    const change *changes = (const change *)(const void *)s->timeline.log.data;
    for (size_t i = 0; i < s->timeline.done; i++)
        if (changes[i].kind == SET)
            carry_over(config, changes[i].words.data, word_after(changes[i].words.data));
}

// It opens on the running world, with that world's source and parameters.
static bool open_start(app *app)
{
    struct start *start = app->start = calloc(1, sizeof *start);
    if (!start)
        return false;
    const evo_model *model;
    while (start->card_count < MOST_WORLDS
           && (model = evo_registry_model(app->runner.registry, start->card_count))) {
        card *card = &start->cards[start->card_count];
        card->model = model;
        if (!evo_world_load(app->runner.registry, evo_model_name(model), &card->preview, NULL))
            evo_world_set(card->preview, "threads", "1", NULL);
        start->card = model == app->session.model ? start->card_count : start->card;
        start->card_count++;
    }
    choose_card(app, start->card);
    if (world_of(app) && start->config)
        carry_parameters_over(app, start->config);
    return true;
}

void close_start(app *app)
{
    struct start *start = app->start;
    for (size_t i = 0; start && i < start->card_count; i++) {
        evo_world_destroy(start->cards[i].preview);
        canvas_free(&start->cards[i].canvas);
    }
    if (start) {
        evo_config_destroy(start->config);
        evo_buffer_free(&start->opening);
    }
    free(start);
    app->start = NULL;
}

void start_chosen(app *app)
{
    struct start *start = app->start;
    if (!start || !start->config)
        return;
    evo_config *config = start->config;
    evo_error error;
    uint64_t seed = fresh_seed();
    evo_status status =
        start->seed[0] ? evo_config_set(config, "seed", start->seed, &error) : EVO_OK;
    if (start->seed[0])
        evo_config_seed(config, &seed);
    if (status || start_session(app, config, seed, &error)) {
        warn(app, error.message);
        return;
    }
    start->config = NULL;
    remember_source(app, start->origins[start->origin].source, start->origins[start->origin].parts);
}

// Returns whether it stepped.
static bool run_preview(card *card, double seconds)
{
    double pace = evo_model_pace(card->model), begun = clock_seconds();
    uint64_t before = evo_world_time(card->preview);
    card->owed =
        (double)before < WARM_UP_SECONDS * pace ? pace : fmod(card->owed, 1) + seconds * pace;
    while (card->owed >= 1 && clock_seconds() - begun < PREVIEW_SLICE
           && !evo_world_step(card->preview, 1, NULL))
        card->owed--;
    return evo_world_time(card->preview) != before;
}

// The world fills the card, and what sticks out is cut off.
static void show_preview(card *card, box area, double seconds)
{
    SDL_Rect size = pixels_of(area);
    bool resized = size.w != card->canvas.width || size.h != card->canvas.height;
    if (!card->preview || !canvas_fit(&card->canvas, area)
        || (resized && media_frame(card->preview, &card->frame, NULL)) || card->frame.width == 0)
        return;
    if (run_preview(card, seconds) || resized) {
        const evo_frame *f = &card->frame;
        evo_view view = {f->left + f->width / 2, f->top + f->height / 2,
                         1.3 * fmax(size.w / f->width, size.h / f->height)};
        evo_renderer_set_view(card->canvas.image, &view, NULL);
        evo_world_draw(card->preview, card->canvas.image, NULL);
        canvas_upload(&card->canvas);
    }
    canvas_show(&card->canvas, area);
}

static void show_cards(app *app, box row, double seconds)
{
    struct start *start = app->start;
    float width = floorf((row.width + CARD_GAP) / (float)start->card_count) - CARD_GAP;
    for (size_t i = 0; i < start->card_count; i++) {
        card *card = &start->cards[i];
        box area = cut_left(&row, width, CARD_GAP);
        bool chosen = i == start->card, hovered = ui_over(area);
        if (chosen || hovered)
            ui_round(inset(area, -2, -2), 10, chosen ? ACCENT : FAINT);
        ui_round(area, 8, PANEL);
        if (ui_clicked(area, evo_model_help(card->model)) && !chosen)
            choose_card(app, i);
        area = inset(area, 8, 8);
        ui_paragraph(cut_bottom(&area, 48, 0), SMALL, DIM, evo_model_help(card->model));
        ui_text(cut_bottom(&area, 24, 4), BOLD, chosen ? ACCENT : BRIGHT,
                spoken(evo_model_name(card->model)));
        show_preview(card, area, chosen || hovered ? seconds : 0);
    }
}

static box open_panel(box area, const char *title)
{
    ui_round(area, 8, PANEL);
    cut_left(&area, MARGIN, 0);
    area = inset(area, 0, GAP);
    ui_text(cut_top(&area, ROW, 2), BOLD, BRIGHT, title);
    return area;
}

static void show_origins(app *app, box area)
{
    struct start *start = app->start;
    box rows = ui_scroll_begin(area, start->origins_scroll);
    for (size_t i = 0; i < start->origin_count; i++) {
        const origin *origin = &start->origins[i];
        box row = cut_top(&rows, ORIGIN_HEIGHT, 2);
        if (ui_choice(row, "", i == start->origin, origin->about))
            choose_origin(app, i);
        row = inset(row, 8, 4);
        ui_text(cut_top(&row, LINE, 0), PLAIN, i == start->origin ? ACCENT : BRIGHT, origin->name);
        ui_paragraph(row, SMALL, DIM, origin->about);
    }
    ui_scroll_end(area, rows, &start->origins_scroll);
}

static void show_params(app *app, box area)
{
    struct start *start = app->start;
    box rows = ui_scroll_begin(area, start->params_scroll), row = rows;
    size_t columns = (size_t)fmaxf(rows.width / 270, 1);
    float width = floorf((rows.width + 2 * MARGIN) / (float)columns) - 2 * MARGIN;
    const evo_param *param;
    for (size_t i = 0;
         start->config && (param = evo_model_param(evo_config_model(start->config), i)); i++) {
        if (i % columns == 0)
            row = cut_top(&rows, PARAM_HEIGHT, 0);
        const char *value = ui_param(cut_left(&row, width, 2 * MARGIN), param,
                                     evo_config_get(start->config, param->name));
        evo_error error;
        if (value && evo_config_set(start->config, param->name, value, &error))
            warn(app, error.message);
    }
    ui_scroll_end(area, rows, &start->params_scroll);
}

static void show_heading(app *app, box bar)
{
    struct start *start = app->start;
    box go = cut_right(&bar, 120, MARGIN), seed = inset(cut_right(&bar, 120, 8), 0, 3);
    const char *typed = ui_field(start->seed, seed, start->seed[0] ? start->seed : "any",
                                 PLAIN | RIGHT, start->seed[0] ? BRIGHT : DIM);
    if (typed)
        SDL_utf8strlcpy(start->seed, strcmp(typed, "any") ? typed : "", sizeof start->seed);
    ui_clicked(seed, "The same seed and parameters give the same history, on any machine");
    ui_text(cut_right(&bar, 40, 2 * MARGIN), PLAIN | RIGHT, DIM, "Seed");
    if (ui_button(inset(cut_right(&bar, 72, GAP), 0, 3), "Open", false,
                  "Open a file (Ctrl+O), or drop one here"))
        open_dialog(app, OPEN);
    if (world_of(app)
        && ui_button(inset(cut_right(&bar, 72, GAP), 0, 3), "Back", false,
                     "Return to the world that you left (Escape)"))
        app->choosing = false;
    ui_text(bar, TITLE, BRIGHT, "Choose a world, and watch it evolve");
    if (ui_button(go, "Start", true, "Start this world (Enter)"))
        start_chosen(app);
}

void show_start(app *app, double seconds)
{
    if (!app->start && !open_start(app))
        return;
    box area = ui.screen, status = cut_bottom(&area, 24, 0);
    area = inset(area, 24, CARD_GAP);
    box heading = cut_top(&area, 34, CARD_GAP);
    show_cards(app, cut_top(&area, floorf(0.38f * area.height), CARD_GAP), seconds);
    show_origins(app, open_panel(cut_left(&area, 340, CARD_GAP), "Start from"));
    show_params(app, open_panel(area, "Parameters"));
    show_heading(app, heading);
    show_messages(app, area);
    show_status(app, status);
}
