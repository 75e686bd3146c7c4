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

// Takes the terminal over, and gives it back; so do a crash and Ctrl-Z.
void screen_open(screen *screen);
void screen_close(screen *screen);

// Starts a blank frame at the terminal's present size. False without memory.
bool screen_clear(screen *screen);

// Both ignore what falls outside. The text is ASCII.
void screen_put(screen *screen, int x, int y, character character);
void screen_print(screen *screen, int x, int y, uint32_t ink, const char *format, ...)
    EVO_PRINTF(5);

void screen_show(screen *screen);

// The next key, or 0 if none comes within the time.
int screen_key(double seconds);

// picture.c: draws a world into the top left of the screen, and says how many columns it took.
evo_status draw_picture(screen *screen, evo_world *world, int most_columns, int most_rows,
                        int *columns, evo_error *error);

#endif
