// The parts of `evosim watch`.
#ifndef VIEWER_H
#define VIEWER_H

#include "console.h"
#include "mosaic.h"
#include "screen.h"

enum { FAINT = 0x8a8f98, ACCENT = 0x56b4e9, NOTICE = 0xe69f00 };

// In characters.
typedef struct area {
    int x, y, width, height;
} area;

// news.c: one message at a time, each for long enough to be read.

enum { MOST_NEWS = 64, NEWS_LENGTH = 256 };

typedef struct news {
    char waiting[MOST_NEWS][NEWS_LENGTH], shown[NEWS_LENGTH];
    size_t count;
    double since; // when the shown one came up
} news;

// An answer to the user goes ahead of all that waits.
void announce(news *news, const char *format, ...) EVO_PRINTF(2);
void answer(news *news, const char *format, ...) EVO_PRINTF(2);

// Whether another message is now to be shown.
bool turn_news(news *news);

// panel.c: the statistics, each with its course since the start.

enum { HISTORY = 64, PANEL_WIDTH = 37 };

typedef struct panel {
    double *history; // HISTORY samples for each statistic, `stride` steps apart
    size_t samples;
    uint64_t stride;
    size_t page;
} panel;

// Where room is short: the population, the headlines, and then the model's own statistics before
// the engine's counters.
size_t statistic_in_place(const runner *runner, size_t place);

// Both use the statistics that were last measured.
void sample_statistics(panel *panel, const runner *runner);
void draw_panel(screen *screen, area area, panel *panel, const runner *runner);

// picture.c

// The picture starts at the top left of `*area`, which shrinks to it.
evo_status draw_picture(screen *screen, area *area, bool glyphs, mosaic *mosaic, evo_world *world,
                        evo_error *error);
void draw_key(screen *screen, int y, bool glyphs, const mosaic *mosaic, const evo_model *model);

// report.c

typedef struct report_view {
    size_t index; // among the model's reports
    evo_buffer text;
    double written; // when
    int left, top;  // columns and lines that are scrolled out of view
} report_view;

void draw_report(screen *screen, area area, report_view *view, evo_world *world, bool paused);

// What the files below share.

typedef enum page { WORLD_PAGE, KEYS_PAGE, REPORT_PAGE } page;
typedef enum layout { PICTURE_AND_PANEL, PICTURE_ALONE, PANEL_ALONE, LAYOUTS } layout;

typedef struct viewer {
    runner *runner;
    screen screen;
    mosaic mosaic;
    panel panel;
    news news;
    report_view report;
    page page;
    layout layout;
    bool has_picture, wants_glyphs;

    double speed; // steps a second
    double owed;  // steps, at that speed
    bool paused, done;
    bool stale; // the screen no longer shows the present state
} viewer;

// pages.c

evo_status draw_viewer(viewer *viewer, evo_error *error);

// keys.c

typedef struct key_help {
    const char *keys, *help;
} key_help;
extern const key_help key_helps[]; // ends with NULLs

evo_status press(viewer *viewer, int key, evo_error *error);

// watch.c

evo_status start_afresh(viewer *viewer, evo_error *error);
evo_status take_step(viewer *viewer, evo_error *error);

// table.c: what stands in for all this without a terminal.

// Without `shows_rows` it only runs, at the speed that was asked for.
evo_status print_table(runner *runner, bool shows_rows, evo_error *error);

#endif
