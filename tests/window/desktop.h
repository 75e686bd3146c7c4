// The real evosim-sdl on a display of the test's own, worked with real clicks and keys.
// Tests read the window through its --transcript, and wait for what they expect to see there.
#ifndef DESKTOP_H
#define DESKTOP_H

#include "worlds.h"

// The middle of the picture, in a window of the usual size.
enum { MIDDLE_X = 546, MIDDLE_Y = 352 };

// Arguments have spaces between them. The test is skipped if Xvfb or xdotool is absent.
void open_display(void);
void open_window(const char *arguments);

// Quits as a user would, and returns what it printed.
const char *close_window(void);

// Both return the window's exit status.
int signal_window(int signal);
int lose_display(void);

// Of the keyboard, such as "de".
void use_layout(const char *layout);

// For a window that is not expected to stay open. Returns its exit status.
int run_window(const char *arguments);
const char *window_output(void);

// Runs the evosim command, which must succeed, and returns what it printed.
const char *run_command(const char *arguments);

void xdotool(const char *format, ...) EVO_PRINTF(1);

typedef struct sight {
    int x, y;
    char text[1024];
} sight;

// Waits for a text that matches a shell pattern, and returns the last one drawn.
sight see(const char *pattern);
void see_no(const char *pattern);

// The same, for a text that is drawn straight after `label`, unless that is NULL.
sight see_after(const char *label, const char *pattern);

// Waits until such a text has moved or been rewritten.
void see_change(const char *label, const char *pattern, sight from);

void click(const char *pattern);

// Types, and then presses Enter.
void enter(const char *text);

// Drops a file on the window as a file manager would.
void drop(const char *path);

// Returns the hash there. The window must not be at that step already.
uint64_t go_to(int step);

// The name of the file that it went to.
const char *export(const char *what, const char *ending);

// The hash of a scenario or snapshot, after some steps.
uint64_t replay(const char *scenario, uint64_t steps);

#endif
