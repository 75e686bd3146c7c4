// The panel beside the picture: its tabs, the live parameters, and the commands and reports.
#include "window.h"

static void show_rules(app *app, box area)
{
    float *scroll = &app->session.scrolls[RULES_TAB];
    box rows = ui_scroll_begin(area, *scroll);
    const evo_param *param;
    for (size_t i = 0; (param = evo_model_param(app->session.model, i)); i++) {
        const char *value = param->live ? ui_param(cut_top(&rows, PARAM_HEIGHT, 0), param,
                                                   evo_world_get(world_of(app), param->name))
                                        : NULL;
        if (value) {
            change change = {.kind = SET};
            add_word(&change.words, param->name);
            add_word(&change.words, value);
            change_world(app, change, false);
        }
    }
    const char *note = "Parameters that fix the start or the storage are set under Worlds.";
    cut_top(&rows, ui_paragraph(rows, SMALL, DIM, note), MARGIN);
    ui_scroll_end(area, rows, scroll);
}

// The model's reports, and then its commands.
static const evo_command *action_at(const evo_model *model, size_t index, bool *is_report)
{
    size_t reports = 0;
    while (evo_model_report(model, reports))
        reports++;
    *is_report = index < reports;
    return *is_report ? evo_model_report(model, index) : evo_model_command(model, index - reports);
}

static const char *action_name(const void *model, size_t index)
{
    bool is_report;
    const evo_command *action = action_at(model, index, &is_report);
    return action ? format("%s: %s", is_report ? "report" : "command", action->name) : NULL;
}

// What the user entered. Failing that, an `id` is the selected agent's.
static const char *argument_text(const session *s, const evo_param *argument, size_t index)
{
    bool is_selected = s->selection.id && strcmp(argument->name, "id") == 0;
    return s->arguments[index][0] || !is_selected ? s->arguments[index]
                                                  : format("%" PRIu64, s->selection.id);
}

static const char *default_text(const evo_param *argument)
{
    if (argument->required || argument->type >= EVO_LIST || isnan(argument->initial))
        return argument->text ? argument->text : "";
    if (argument->type == EVO_FLAG)
        return argument->initial != 0 ? "true" : "false";
    return argument->type == EVO_CHOICE ? argument->choices[(size_t)argument->initial]
                                        : format("%.15g", argument->initial);
}

// A field holds one short line, so a longer text comes from a file.
static evo_status add_argument(evo_buffer *words, const evo_param *argument, const char *text,
                               evo_error *error)
{
    add_word(words, argument->name);
    if (argument->type != EVO_TEXT || text[0] != '@') {
        add_word(words, text);
        return EVO_OK;
    }
    evo_buffer file = {0};
    evo_status status = evo_buffer_load(&file, text + 1, error);
    if (!status && file.size > 0 && memchr(file.data, '\0', file.size))
        status = evo_error_set(error, EVO_BAD_FILE, "%s is not text in UTF-8", text + 1);
    add_word(words, file.data ? file.data : "");
    evo_buffer_free(&file);
    return status;
}

static void run_action(app *app, const evo_command *action, bool is_report)
{
    evo_buffer words = {0};
    add_word(&words, action->name);
    const evo_param *argument;
    for (size_t i = 0; i < MOST_ARGUMENTS && (argument = evo_command_argument(action, i)); i++) {
        const char *text = argument_text(&app->session, argument, i);
        evo_error error;
        if (text[0] && add_argument(&words, argument, text, &error)) {
            warn(app, error.message);
            evo_buffer_free(&words);
            return;
        }
    }
    if (is_report)
        open_report(app, words);
    else if (change_world(app, (change){COMMAND, .words = words}, false))
        inform(app, format("%s: done", spoken(action->name)));
}

static void show_arguments(session *s, const evo_command *action, box area)
{
    box rows = ui_scroll_begin(area, s->scrolls[ACTIONS_TAB]);
    const evo_param *argument;
    bool takes_text = false;
    for (size_t i = 0; i < MOST_ARGUMENTS && (argument = evo_command_argument(action, i)); i++) {
        takes_text |= argument->type == EVO_TEXT;
        const char *text = argument_text(s, argument, i);
        const char *value = ui_param(cut_top(&rows, PARAM_HEIGHT, 0), argument,
                                     text[0] ? text : default_text(argument));
        if (value)
            SDL_utf8strlcpy(s->arguments[i], value, sizeof s->arguments[i]);
    }
    if (takes_text)
        cut_top(&rows, ui_paragraph(rows, SMALL, DIM, "For the text of a file, write @FILE."),
                MARGIN);
    ui_scroll_end(area, rows, &s->scrolls[ACTIONS_TAB]);
}

static void show_actions(app *app, box area)
{
    session *s = &app->session;
    bool is_report;
    const evo_command *action = action_at(s->model, s->action, &is_report);
    if (!action) {
        ui_text(cut_top(&area, ROW, 0), PLAIN, DIM, "This world has no commands or reports.");
        return;
    }
    box row = cut_top(&area, ROW, 8), help = area;
    cut_right(&row, MARGIN, 0);
    cut_right(&help, MARGIN, 0);
    cut_top(&area, ui_paragraph(help, PLAIN, DIM, action->help ? action->help : ""), MARGIN);
    // The arguments come first, so that a field which the click on the button leaves is counted.
    show_arguments(s, action, area);
    if (ui_button(cut_right(&row, 64, GAP), is_report ? "Show" : "Do it", true, NULL))
        run_action(app, action, is_report);
    int picked =
        ui_menu_button(&s->action, row, action_name(s->model, s->action), action_name, s->model);
    if (picked >= 0) {
        s->action = (size_t)picked;
        memset(s->arguments, 0, sizeof s->arguments);
    }
}

void show_panel(app *app, box area)
{
    static const struct {
        const char *name, *hint;
        void (*show)(struct app *, box);
    } tabs[TABS] = {
        {"Charts", "The statistics of the run so far", show_charts},
        {"Agent", "The selected agent", show_agent},
        {"Rules", "Parameters that may change while the world runs", show_rules},
        {"Actions", "The world's own reports and commands", show_actions},
    };
    ui_fill(area, PANEL);
    cut_left(&area, MARGIN, 0);
    box strip = cut_top(&area, 36, 8);
    float width = floorf((strip.width - MARGIN) / TABS);
    tab shown = app->tab;
    for (tab tab = CHARTS_TAB; tab < TABS; tab++) {
        box label = cut_left(&strip, width, 0);
        bool lit = tab == shown;
        ui_text(label, (lit ? BOLD : PLAIN) | CENTRED, lit || ui_over(label) ? BRIGHT : DIM,
                tabs[tab].name);
        if (ui_clicked(label, tabs[tab].hint))
            app->tab = tab;
        ui_fill(cut_bottom(&label, lit ? 2 : 1, 0), lit ? ACCENT : HOVERED);
    }
    tabs[shown].show(app, area);
}
