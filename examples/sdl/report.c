// A report, kept up to date as the world runs. One in CSV is set as a table.
#include "window.h"

enum { MOST_LINES = 20000, MOST_COLUMNS = 128, WIDEST_CELL = 40, FEW_ROWS = 8 };

typedef struct table {
    const char **cells; // row after row
    size_t rows, columns;
    bool is_turned;
} table;

// Ends each field with a zero, in place.
static table split(char *text)
{
    table table = {.columns = 1};
    for (const char *letter = text; *letter && *letter != '\n'; letter++)
        table.columns += *letter == ',';
    table.columns = SDL_min(table.columns, MOST_COLUMNS);
    table.cells = calloc(MOST_LINES * table.columns, sizeof *table.cells);
    for (size_t column = 0; table.cells && *text && table.rows < MOST_LINES;) {
        char *field = text;
        for (bool quoted = false; *text && (quoted || (*text != ',' && *text != '\n')); text++)
            quoted ^= *text == '"';
        if (column < table.columns)
            table.cells[table.rows * table.columns + column] = field;
        table.rows += *text != ',';
        column = *text == ',' ? column + 1 : 0;
        if (*text)
            *text++ = '\0';
    }
    // A few rows of many columns read better on their side.
    table.is_turned = table.rows <= FEW_ROWS && table.columns > table.rows;
    return table;
}

static const char *cell_at(const table *table, size_t line, size_t place)
{
    const char *cell = table->is_turned ? table->cells[place * table->columns + line]
                                        : table->cells[line * table->columns + place];
    char *end;
    double number = strtod(cell ? cell : "", &end);
    return !cell ? "" : strchr(cell, '.') && !*end ? number_text(number) : cell;
}

static void align(evo_buffer *text)
{
    table table = split(text->data);
    size_t lines = table.is_turned ? table.columns : table.rows;
    size_t places = table.is_turned ? table.rows : table.columns, widths[MOST_COLUMNS] = {0};
    evo_buffer aligned = {0};
    for (size_t i = 0; table.cells && i < lines * places; i++) {
        size_t width = strnlen(cell_at(&table, i / places, i % places), WIDEST_CELL);
        widths[i % places] = SDL_max(widths[i % places], width);
    }
    for (size_t i = 0; table.cells && i < lines * places; i++)
        evo_buffer_print(&aligned, "%*s%s", (int)widths[i % places] * (i % places ? 1 : -1),
                         cell_at(&table, i / places, i % places), (i + 1) % places ? "   " : "\n");
    free(table.cells);
    evo_buffer_free(text);
    *text = aligned;
}

static evo_status write_report(app *app, const evo_buffer *words, evo_buffer *text,
                               evo_error *error)
{
    evo_buffer fresh = {0};
    evo_status status = perform_words(world_of(app), words, &fresh, error);
    if (!status && is_csv(fresh.data))
        align(&fresh);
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
