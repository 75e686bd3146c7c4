// A report, kept up to date as the world runs.
#include "window.h"

enum { MOST_LINES = 30000 }; // more than a page gives a table

static evo_status write_report(app *app, const evo_buffer *words, evo_buffer *text,
                               evo_error *error)
{
    evo_buffer fresh = {0};
    evo_status status = write_page(world_of(app), words, &fresh, error);
    evo_buffer_free(status ? &fresh : text);
    if (!status)
        *text = fresh;
    return status;
}

void open_report(app *app, evo_buffer words)
{
    evo_buffer text = {0};
    evo_error error;
    if (write_report(app, &words, &text, &error)) {
        warn(app, error.message);
        evo_buffer_free(&words);
        return;
    }
    open_dialog(app, REPORT);
    app->dialog.words = words;
    app->dialog.text = text;
}

void show_report(app *app, box area)
{
    dialog *dialog = &app->dialog;
    double start = clock_seconds();
    // If it fails now, as for an agent that has died, the last one stays.
    if (is_due(app, &dialog->throttle)) {
        write_report(app, &dialog->words, &dialog->text, NULL);
        rest(app, &dialog->throttle, start);
    }
    box slider = cut_bottom(&area, 16, 0), rows = ui_scroll_begin(area, dialog->scroll.y);
    size_t longest = 0, skipped = (size_t)dialog->scroll.x, count = 0;
    for (const char *line = dialog->text.data; line && *line && count++ < MOST_LINES;) {
        size_t length = strcspn(line, "\n");
        box row = cut_top(&rows, LINE, 0);
        if (length > skipped && row.y > area.y - LINE && row.y < area.y + area.height)
            ui_text(row, MONO, BRIGHT, format("%.*s", (int)(length - skipped), line + skipped));
        longest = SDL_max(longest, length);
        line += length + (line[length] != '\0');
    }
    ui_scroll_end(area, rows, &dialog->scroll.y);
    double hidden = (double)longest - rows.width / (ui_width(MONO, "0000000000") / 10) + 1;
    double share = dialog->scroll.x / hidden;
    if (hidden > 1 && ui_slider(&dialog->scroll.x, slider, &share))
        dialog->scroll.x = (float)(share * hidden);
}
