// The few widgets that the window needs, in immediate mode: one call draws a widget and says what
// the user did to it. Lengths are in points, each of which is `ui.scale` pixels.
#ifndef UI_H
#define UI_H

#include <evosim/evosim.h>

// SDL would include every x86 intrinsic, which is most of the time that a file takes to compile.
#define SDL_DISABLE_IMMINTRIN_H
#include <SDL.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum { LEAST_WIDTH = 1000, LEAST_HEIGHT = 600 }; // of the window, in points
enum {
    BACKDROP = 0x0b0e13,
    PANEL = 0x161b22,
    RAISED = 0x252d38,
    HOVERED = 0x333e4d,
    FAINT = 0x566272,
    DIM = 0x9ba7b5,
    BRIGHT = 0xe9eef4,
    ACCENT = 0x56b4e9,
    WARNING = 0xf0a830,
};

enum { LINE = 19, ROW = 28, GAP = 6, MARGIN = 12, LONGEST_TEXT = 1024 };

typedef struct box {
    float x, y, width, height;
} box;

// A font, joined with `|` to an alignment.
enum { PLAIN, SMALL, BOLD, TITLE, MONO, FONTS, CENTRED = 8, RIGHT = 16 };

// There is one window. A widget is known from frame to frame by an address, its `id`.
extern struct ui {
    SDL_Window *window;
    SDL_Renderer *renderer;
    float scale, forced_scale;
    box screen, clip;

    float x, y, wheel; // the pointer
    bool down;         // its first button
    bool pressed;      // which went down for this frame
    bool covered;      // what is now drawn lies under something else, and takes no input
    const void *held;  // the widget being dragged

    const void *focus, *entered; // the field being typed in, and one that has just been left
    char typed[LONGEST_TEXT], entry[LONGEST_TEXT];
    bool replacing; // all of `typed` is selected
    const void *menu;

    char hint[LONGEST_TEXT]; // about what is under the pointer
    evo_buffer transcript;   // a line for each text on the screen: its middle's x and y, and itself
} ui;

// canvas.c

evo_status ui_open(int width, int height, const char *font, evo_error *error);
void ui_close(void);
evo_status ui_begin(evo_error *error);
void ui_end(void);

// These take a strip from one side of `*from`, and then a gap.
box cut_top(box *from, float height, float gap);
box cut_bottom(box *from, float height, float gap);
box cut_left(box *from, float width, float gap);
box cut_right(box *from, float width, float gap);
box inset(box area, float across, float down);
box middle_of(box area, float width, float height);
SDL_Rect pixels_of(box area);

// Colours are 0xTTRRGGBB, as in a shape.
void ui_fill(box area, uint32_t colour);
void ui_round(box area, float radius, uint32_t colour);
void ui_clip(box area);
uint32_t mix(uint32_t from, uint32_t to, double share);

// An image of the library's, and its copy on the screen.
typedef struct canvas {
    evo_renderer *image;
    SDL_Texture *texture;
    int width, height;
} canvas;

// Gives it the size of `area`. Returns false if memory ran out.
bool canvas_fit(canvas *canvas, box area);
void canvas_upload(const canvas *canvas);
void canvas_show(const canvas *canvas, box area);
void canvas_free(canvas *canvas);

// Smooth shapes, placed in points on the screen, go through the library's rasteriser.
bool sketch_begin(box area, uint32_t background);
void sketch(evo_shape_type type, evo_shape shape);
void sketch_end(box area);

// text.c

// `path` is a font file, or NULL to look for a usual one.
evo_status fonts_open(const char *path, evo_error *error);
void fonts_close(void);

// One line, cut short if it does not fit.
void ui_text(box area, int style, uint32_t colour, const char *text);
float ui_width(int style, const char *text);

// Wraps lines as far as they fit, and returns the height that all would take.
float ui_paragraph(box area, int style, uint32_t colour, const char *text);

// What these return lasts for 31 more calls of them.
const char *format(const char *pattern, ...) EVO_PRINTF(1);
const char *number_text(double number);
const char *spoken(const char *name); // "max_age" becomes "Max age"

// widgets.c

// Returns whether the event was for a field or a menu alone.
bool ui_take_event(const SDL_Event *event);
void widgets_begin(void);
void widgets_end(void);

bool ui_over(box area);
bool ui_clicked(box area, const char *hint);
bool ui_button(box area, const char *label, bool lit, const char *hint);
bool ui_choice(box area, const char *label, bool lit, const char *hint);

// Whether the pointer is dragging it. If so, `*share` is how far across, from 0 to 1.
bool ui_slider(const void *id, box area, double *share);

// Returns new text once the user has entered it, and otherwise NULL.
const char *ui_field(const void *id, box area, const char *value, int style, uint32_t colour);
void ui_focus(const void *id, const char *value);

// A menu lists what `item` gives until that is NULL. Returns what was picked, or -1.
typedef const char *item_fn(const void *list, size_t index);
int ui_menu(const void *id, box area, item_fn *item, const void *list);
int ui_menu_button(const void *id, box area, const char *label, item_fn *item, const void *list);
const char *listed_name(const void *names, size_t index);

// Rows are cut from the box that the first returns, and what is left goes to the second.
box ui_scroll_begin(box area, float offset);
void ui_scroll_end(box area, box rest, float *offset);

// params.c

enum { PARAM_HEIGHT = 46 };

// Returns the new value if the user changed it, and otherwise NULL.
const char *ui_param(box area, const evo_param *param, const char *value);

#endif
