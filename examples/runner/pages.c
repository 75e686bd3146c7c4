// A report as people read it on a screen: text as it is, and a table set in columns.
#include "runner.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ROWS = 20000, WIDEST_CELL = 40, FEW_ROWS = 7 };

// Adds a word for the heading, and one for each of the first `rows`.
static evo_status add_column(const evo_world *world, const evo_column *column, size_t rows,
                             evo_buffer *words, evo_error *error)
{
    bool is_text = column->type == EVO_STRING;
    double *numbers = is_text ? NULL : copy_column(world, EVO_REPORT_TABLE, column->name, 1, error);
    if (!is_text && !numbers)
        return EVO_NO_MEMORY;
    evo_buffer_quote(words, column->name, EVO_SYNTAX_TERMINAL);
    add_word(words, "");
    for (size_t row = 0; row < rows; row++) {
        double size = is_text ? 0 : fabs(numbers[row]);
        if (is_text)
            evo_buffer_quote(words, evo_world_read_text(world, EVO_REPORT_TABLE, column->name, row),
                             EVO_SYNTAX_TERMINAL);
        else if (!isnan(size))
            evo_buffer_print(words, size < 1e4 || size > 0x1p53 ? "%.5g" : "%.0f", numbers[row]);
        add_word(words, "");
    }
    free(numbers);
    return words->incomplete ? lack_memory(error) : EVO_OK;
}

// `words` holds the cells column after column. A table that `is_turned` lies on its side.
static evo_status set_in_columns(const evo_buffer *words, size_t rows, size_t columns,
                                 bool is_turned, evo_buffer *page, evo_error *error)
{
    size_t lines = is_turned ? columns : rows, places = is_turned ? rows : columns;
    const char **cells = calloc(rows * columns, sizeof *cells), *word = words->data;
    size_t *widths = calloc(places, sizeof *widths);
    page->incomplete |= !cells || !widths;
    for (size_t i = 0; cells && widths && i < rows * columns; i++, word = word_after(word)) {
        size_t at = is_turned ? i : i % rows * columns + i / rows;
        size_t width = strnlen(cells[at] = word, WIDEST_CELL);
        widths[at % places] = width > widths[at % places] ? width : widths[at % places];
    }
    for (size_t at = 0; cells && widths && at < lines * places; at++)
        evo_buffer_print(page, "%*s%s", (int)widths[at % places] * (at % places ? 1 : -1),
                         cells[at], (at + 1) % places ? "  " : "\n");
    free(cells);
    free(widths);
    return page->incomplete ? lack_memory(error) : EVO_OK;
}

evo_status write_page(evo_world *world, const evo_buffer *request, evo_buffer *page,
                      evo_error *error)
{
    evo_status status = perform_words(world, request, evo_world_tabulate, page, error);
    size_t all = evo_world_rows(world, EVO_REPORT_TABLE), rows = all < MOST_ROWS ? all : MOST_ROWS;
    size_t columns = 0;
    evo_buffer words = {0};
    const evo_column *column;
    for (; !status && (column = evo_world_column(world, EVO_REPORT_TABLE, columns)); columns++)
        status = add_column(world, column, rows, &words, error);
    // A few rows of many columns read better on their side.
    bool is_turned = rows <= FEW_ROWS && columns > rows + 1;
    if (!status && words.data)
        status = set_in_columns(&words, rows + 1, columns, is_turned, page, error);
    if (!status && rows < all)
        evo_buffer_print(page, "and %zu more rows\n", all - rows);
    evo_buffer_free(&words);
    return status;
}
