// The terminal as a grid of characters, of which only those that changed are sent.
#ifndef SCREEN_H
#define SCREEN_H

#include <evosim/evosim.h>

// In place of a colour: the terminal's own.
#define PLAIN UINT32_MAX

typedef struct character {
    uint32_t code; // Unicode, below 0x10000
    uint32_t ink, paper;
} character;

typedef enum palette { NO_COLOURS, COLOURS_256, COLOURS_ALL } palette;

typedef struct screen {
    int width, height;
    palette palette;
    character *wanted, *shown;
} screen;

// Takes the terminal over, and gives it back; so do a crash, exit() and Ctrl-Z.
void screen_open(screen *screen);
void screen_close(screen *screen);

// Starts a blank frame at the terminal's present size. False without memory.
bool screen_clear(screen *screen);

// Both ignore what falls outside. What is not printable ASCII in a text becomes "?", and the
// text's length is returned.
void screen_put(screen *screen, int x, int y, character character);
int screen_print(screen *screen, int x, int y, uint32_t ink, const char *format, ...) EVO_PRINTF(5);

void screen_show(screen *screen);

// Whether the terminal has changed its size, or lost its contents, since the last frame.
bool screen_is_stale(const screen *screen);

// The arrows are in the order of the letters that terminals send for them.
enum { KEY_ESCAPE = 27, KEY_UP = 256, KEY_DOWN, KEY_RIGHT, KEY_LEFT, KEY_OTHER };

// The next key, or 0 if none comes within the time.
int screen_key(double seconds);

#endif
