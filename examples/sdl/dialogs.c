// What opens over the rest: saving, opening, help and reports. The world runs on behind.
#include "window.h"

#include <dirent.h>
#include <sys/stat.h>

static bool is_folder(const char *path)
{
    struct stat about;
    return stat(path, &about) == 0 && S_ISDIR(about.st_mode);
}

// Up to and including the last slash.
static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

static void list_folder(dialog *dialog)
{
    char folder[LONGEST_TEXT];
    snprintf(folder, sizeof folder, "%.*s", folder_length(dialog->path), dialog->path);
    struct dirent **entries = NULL;
    int count = scandir(folder[0] ? folder : ".", &entries, NULL, alphasort);
    evo_buffer_free(&dialog->text);
    dialog->scroll.y = 0;
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (name[0] != '.' || strcmp(name, "..") == 0)
            add_word(&dialog->text,
                     format("%s%s", name, is_folder(format("%s%s", folder, name)) ? "/" : ""));
        free(entries[i]);
    }
    free(entries);
}

void open_dialog(app *app, dialog_kind kind)
{
    dialog *dialog = &app->dialog;
    evo_buffer_free(&dialog->words);
    evo_buffer_free(&dialog->text);
    *dialog = (struct dialog){.kind = kind};
    ui.focus = NULL;
    if (kind == SAVE)
        SDL_strlcpy(dialog->path, fresh_name(app, "evo"), sizeof dialog->path);
    if (kind == OPEN)
        list_folder(dialog);
    if (kind == SAVE || kind == OPEN)
        ui_focus(dialog->path, dialog->path);
}

static void refuse(dialog *dialog, const char *note)
{
    SDL_utf8strlcpy(dialog->note, note, sizeof dialog->note);
    ui_focus(dialog->path, dialog->path);
}

static void save(app *app)
{
    dialog *dialog = &app->dialog;
    evo_error error;
    struct stat about;
    if (!dialog->may_replace && stat(dialog->path, &about) == 0) {
        dialog->may_replace = true;
        refuse(dialog, "That file exists. Save again to replace it.");
    } else if (save_world(app, dialog->path, &error)) {
        refuse(dialog, error.message);
    } else {
        inform(app, format("Saved %s", dialog->path));
        open_dialog(app, NO_DIALOG);
    }
}

static void load(app *app)
{
    dialog *dialog = &app->dialog;
    evo_error error;
    char path[LONGEST_TEXT];
    memcpy(path, dialog->path, sizeof path);
    if (open_source(app, path, dialog->parts[0] ? dialog->parts : NULL, &error)) {
        list_folder(dialog);
        refuse(dialog, error.message);
    } else {
        inform(app, format("Opened %s", path));
    }
}

// A click on a folder enters it, and a second click on a file opens it.
static void show_files(dialog *dialog, box area)
{
    box rows = ui_scroll_begin(area, dialog->scroll.y);
    int folder = folder_length(dialog->path);
    const char *picked = NULL;
    for (size_t at = 0; at < dialog->text.size; at += strlen(dialog->text.data + at) + 1) {
        const char *name = dialog->text.data + at;
        if (ui_choice(cut_top(&rows, 24, 0), name, strcmp(name, dialog->path + folder) == 0, NULL))
            picked = name;
    }
    ui_scroll_end(area, rows, &dialog->scroll.y);
    if (!picked)
        return;
    dialog->accepted = strcmp(picked, dialog->path + folder) == 0;
    SDL_utf8strlcpy(dialog->path + folder, picked, sizeof dialog->path - (size_t)folder);
    if (strchr(picked, '/'))
        list_folder(dialog);
}

static void show_file_dialog(app *app, box area)
{
    dialog *dialog = &app->dialog;
    const char *typed =
        ui_field(dialog->path, cut_top(&area, ROW, GAP), dialog->path, PLAIN, BRIGHT);
    if (typed && strcmp(typed, dialog->path) != 0) {
        dialog->may_replace = false;
        SDL_strlcpy(dialog->path, typed, sizeof dialog->path);
        list_folder(dialog);
    }
    box buttons = cut_bottom(&area, ROW, GAP);
    box accept = cut_right(&buttons, 96, MARGIN);
    const char *about = dialog->kind == SAVE
                            ? "A snapshot goes on exactly where it left off."
                            : "A snapshot, a scenario, or a file or folder that a world imports.";
    ui_paragraph(cut_top(&area, 3 * LINE, 0), PLAIN, dialog->note[0] ? WARNING : DIM,
                 dialog->note[0] ? dialog->note : about);
    if (dialog->kind == OPEN) {
        show_files(dialog, area);
        ui_text(cut_left(&buttons, 210, 0), SMALL, DIM, "Parts of an import, as in a,b");
        if ((typed = ui_field(dialog->parts, buttons, dialog->parts, PLAIN, BRIGHT)))
            SDL_utf8strlcpy(dialog->parts, typed, sizeof dialog->parts);
    }
    dialog->accepted |= ui_button(accept, dialog->kind == SAVE ? "Save it" : "Open it", true, NULL);
    if (dialog->accepted) {
        dialog->accepted = false;
        (dialog->kind == SAVE ? save : load)(app);
    }
}

void show_dialog(app *app)
{
    static const struct {
        const char *title;
        float width, height;
    } kinds[] = {[HELP] = {"Keys", 860, 500},
                 [SAVE] = {"Save a snapshot", 560, 204},
                 [OPEN] = {"Open a file", 560, 520},
                 [REPORT] = {NULL, 920, 560}};
    dialog *dialog = &app->dialog;
    if (dialog->kind == NO_DIALOG)
        return;
    // The click that opened it is not for it.
    ui.covered = !dialog->is_shown;
    dialog->is_shown = true;
    box card = middle_of(ui.screen, kinds[dialog->kind].width, kinds[dialog->kind].height);
    ui_fill(ui.screen, 0x60000000);
    ui_round(inset(card, -1, -1), 11, HOVERED);
    ui_round(card, 10, PANEL);
    box area = inset(card, 20, 16), title = cut_top(&area, ROW, MARGIN);
    bool closes = ui_button(cut_right(&title, 64, GAP), "Close", false, NULL)
                  || (ui_clicked(ui.screen, NULL) && !ui_over(card));
    ui_text(title, TITLE, BRIGHT,
            dialog->kind == REPORT ? spoken(dialog->words.data) : kinds[dialog->kind].title);
    if (dialog->kind == HELP)
        show_keys(area);
    else if (dialog->kind == REPORT)
        show_report(app, area);
    else
        show_file_dialog(app, area);
    if (closes)
        open_dialog(app, NO_DIALOG);
}
