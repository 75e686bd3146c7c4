// Buttons, sliders, fields, menus and scrolling.
#include "ui.h"

#include <math.h>

enum { RADIUS = 5, KNOB = 12, ITEM_HEIGHT = 24, MOST_ITEMS = 256, WHEEL_STEP = 48 };

// Far more than any list fills.
#define ENDLESS 4e6f

static struct {
    box anchor;
    char items[MOST_ITEMS][80];
    int count, picked;
    const void *picker; // whose menu it was picked from
    bool fresh;         // the press that opened it must not also close it
} menu;

static box focus_area;

void ui_focus(const void *id, const char *value)
{
    ui.focus = id;
    ui.replacing = true;
    SDL_utf8strlcpy(ui.typed, value, sizeof ui.typed);
}

static void leave_field(void)
{
    ui.entered = ui.focus;
    ui.focus = NULL;
    memcpy(ui.entry, ui.typed, sizeof ui.entry);
}

static void type(const char *text)
{
    size_t size = ui.replacing ? 0 : strlen(ui.typed);
    SDL_utf8strlcpy(ui.typed + size, text, sizeof ui.typed - size);
    ui.typed[strcspn(ui.typed, "\r\n")] = '\0';
    ui.replacing = false;
}

static void edit(SDL_Keysym key)
{
    bool control = key.mod & (KMOD_CTRL | KMOD_GUI);
    if (key.sym == SDLK_RETURN || key.sym == SDLK_KP_ENTER || key.sym == SDLK_TAB) {
        leave_field();
    } else if (key.sym == SDLK_ESCAPE) {
        ui.focus = NULL;
    } else if (key.sym == SDLK_BACKSPACE) {
        size_t size = ui.replacing ? 0 : strlen(ui.typed);
        while (size > 0 && (ui.typed[--size] & 0xc0) == 0x80) {
        }
        ui.typed[size] = '\0';
    } else if (key.sym == SDLK_RIGHT || key.sym == SDLK_END || (control && key.sym == SDLK_a)) {
        ui.replacing = key.sym == SDLK_a;
    } else if (control && key.sym == SDLK_v) {
        char *pasted = SDL_GetClipboardText();
        type(pasted);
        SDL_free(pasted);
    }
}

static void move_pointer(int x, int y)
{
    float size = ui.forced_scale > 0 ? ui.forced_scale : 1;
    ui.x = (float)x / size;
    ui.y = (float)y / size;
}

static bool holds_pointer(box area)
{
    return ui.x >= area.x && ui.y >= area.y && ui.x < area.x + area.width
           && ui.y < area.y + area.height;
}

bool ui_take_event(const SDL_Event *event)
{
    bool is_button = event->type == SDL_MOUSEBUTTONDOWN || event->type == SDL_MOUSEBUTTONUP;
    if (event->type == SDL_MOUSEMOTION) {
        move_pointer(event->motion.x, event->motion.y);
    } else if (is_button && event->button.button == SDL_BUTTON_LEFT) {
        move_pointer(event->button.x, event->button.y);
        ui.pressed = ui.down = event->type == SDL_MOUSEBUTTONDOWN;
        if (ui.pressed && ui.focus && !holds_pointer(focus_area))
            leave_field();
    } else if (event->type == SDL_MOUSEWHEEL) {
        ui.wheel += event->wheel.preciseY;
    } else if (event->type == SDL_TEXTINPUT && ui.focus) {
        type(event->text.text);
        return true;
    } else if (event->type == SDL_KEYDOWN && ui.focus) {
        edit(event->key.keysym);
        return true;
    } else if (event->type == SDL_KEYDOWN && ui.menu) {
        ui.menu = NULL;
        return true;
    }
    return false;
}

void widgets_begin(void)
{
    ui.covered = ui.menu != NULL;
    ui.hint[0] = '\0';
}

bool ui_over(box area)
{
    return !ui.covered && !ui.held && holds_pointer(area) && holds_pointer(ui.clip);
}

bool ui_clicked(box area, const char *hint)
{
    if (hint && ui_over(area))
        SDL_utf8strlcpy(ui.hint, hint, sizeof ui.hint);
    return ui.pressed && ui_over(area);
}

bool ui_button(box area, const char *label, bool lit, const char *hint)
{
    uint32_t colour =
        lit ? mix(ACCENT, BRIGHT, ui_over(area) ? 0.25 : 0) : (ui_over(area) ? HOVERED : RAISED);
    ui_round(area, RADIUS, colour);
    ui_text(inset(area, 2, 0), (lit ? BOLD : PLAIN) | CENTRED, lit ? BACKDROP : BRIGHT, label);
    return ui_clicked(area, hint);
}

bool ui_choice(box area, const char *label, bool lit, const char *hint)
{
    if (lit || ui_over(area))
        ui_round(area, RADIUS, lit ? mix(PANEL, ACCENT, 0.22) : RAISED);
    ui_text(inset(area, 8, 0), lit ? BOLD : PLAIN, lit ? ACCENT : BRIGHT, label);
    return ui_clicked(area, hint);
}

static bool is_dragged(const void *id, box area, double *share)
{
    if (ui_clicked(inset(area, -KNOB / 2.0f, 0), NULL))
        ui.held = id;
    if (ui.held == id)
        *share = SDL_clamp((ui.x - area.x) / area.width, 0, 1);
    return ui.held == id;
}

bool ui_slider(const void *id, box area, double *share)
{
    area = inset(area, KNOB / 2.0f, 0);
    bool dragged = is_dragged(id, area, share);
    box track = middle_of(area, area.width, 4);
    ui_round(track, 2, HOVERED);
    if (!isnan(*share)) {
        track.width *= (float)SDL_clamp(*share, 0, 1);
        ui_round(track, 2, mix(PANEL, ACCENT, 0.7));
        box knob = middle_of((box){track.x + track.width, area.y, 0, area.height}, KNOB, KNOB);
        ui_round(knob, KNOB, dragged || ui_over(area) ? BRIGHT : ACCENT);
    }
    return dragged;
}

const char *ui_field(const void *id, box area, const char *value, int style, uint32_t colour)
{
    if (ui_clicked(area, NULL))
        ui_focus(id, value);
    box inside = inset(area, GAP, 0);
    if (ui.focus != id) {
        ui_round(area, RADIUS, ui_over(area) ? HOVERED : RAISED);
        ui_text(inside, style, colour, value);
        return ui.entered == id ? ui.entry : NULL;
    }
    focus_area = area;
    ui_round(area, RADIUS, ACCENT);
    ui_round(inset(area, 1, 1), RADIUS - 1, BACKDROP);
    const char *end = ui.typed;
    while (*end && (ui_width(PLAIN, end) > inside.width || (*end & 0xc0) == 0x80))
        end++;
    box written = {inside.x, area.y + 4, ui_width(PLAIN, end), area.height - 8};
    ui_fill(ui.replacing ? written : (box){written.x + written.width, written.y, 1, written.height},
            ui.replacing ? mix(BACKDROP, ACCENT, 0.45) : BRIGHT);
    ui_text(inside, PLAIN, BRIGHT, end);
    return NULL;
}

const char *listed_name(const void *names, size_t index)
{
    return ((const char *const *)names)[index];
}

int ui_menu(const void *id, box area, item_fn *item, const void *list)
{
    if (ui_clicked(area, NULL)) {
        ui.menu = id;
        menu.anchor = area;
        menu.fresh = true;
        const char *name;
        for (menu.count = 0; menu.count < MOST_ITEMS && (name = item(list, (size_t)menu.count));)
            SDL_utf8strlcpy(menu.items[menu.count++], spoken(name), sizeof *menu.items);
    }
    return menu.picker == id ? menu.picked : -1;
}

int ui_menu_button(const void *id, box area, const char *label, item_fn *item, const void *list)
{
    ui_round(area, RADIUS, ui_over(area) || ui.menu == id ? HOVERED : RAISED);
    box inside = inset(area, 8, 0);
    ui_text(cut_right(&inside, 10, 2), PLAIN | RIGHT, DIM, "▾");
    ui_text(inside, PLAIN, BRIGHT, spoken(label));
    return ui_menu(id, area, item, list);
}

// A long menu has several columns, so that all of it is in sight.
static void show_menu(void)
{
    box room = inset(ui.screen, MARGIN, MARGIN);
    int most_rows = SDL_max((int)(room.height / ITEM_HEIGHT) - 1, 1);
    int columns = SDL_max((menu.count + most_rows - 1) / most_rows, 1);
    int rows = (menu.count + columns - 1) / columns;
    float width = columns > 1 ? 0 : menu.anchor.width - 2 * GAP;
    for (int i = 0; i < menu.count; i++)
        width = fmaxf(width, ui_width(PLAIN, menu.items[i]) + 20);
    width = fminf(width, room.width / (float)columns - GAP);
    box area = {.width = width * (float)columns + 2 * GAP,
                .height = (float)(rows * ITEM_HEIGHT + 2 * GAP)};
    area.x = fminf(menu.anchor.x, room.x + room.width - area.width);
    area.y = fminf(menu.anchor.y + menu.anchor.height + 2, room.y + room.height - area.height);
    ui_round(inset(area, -1, -1), RADIUS + 1, FAINT);
    ui_round(area, RADIUS, PANEL);
    ui.covered = menu.fresh;
    for (int i = 0; i < menu.count; i++) {
        int column = i / rows, row = i % rows;
        box item = {area.x + GAP + width * (float)column, area.y + GAP + (float)(row * ITEM_HEIGHT),
                    width, ITEM_HEIGHT};
        if (ui_choice(item, menu.items[i], false, NULL)) {
            menu.picked = i;
            menu.picker = ui.menu;
        }
    }
    if (ui.pressed && !menu.fresh)
        ui.menu = NULL;
    menu.fresh = false;
}

void widgets_end(void)
{
    menu.picker = NULL;
    if (ui.menu)
        show_menu();
    ui.pressed = false;
    ui.wheel = 0;
    ui.entered = NULL;
    ui.held = ui.down ? ui.held : NULL;
}

box ui_scroll_begin(box area, float offset)
{
    ui_clip(area);
    return (box){area.x, area.y - floorf(offset), area.width - MARGIN, ENDLESS};
}

void ui_scroll_end(box area, box rest, float *offset)
{
    float content = ENDLESS - rest.height, hidden = fmaxf(content - area.height, 0);
    box track = cut_right(&(box){area.x, area.y, area.width, area.height}, MARGIN, 0);
    if (hidden > 0) {
        float length = fmaxf(area.height * area.height / content, 2 * MARGIN);
        if (ui_clicked(track, NULL))
            ui.held = offset;
        bool is_held = ui.held && ui.held == offset;
        if (is_held)
            *offset = hidden * (ui.y - area.y - length / 2) / (area.height - length);
        float top = area.y + (area.height - length) * SDL_clamp(*offset / hidden, 0, 1);
        ui_round((box){track.x + 5, top, 4, length}, 2, is_held ? DIM : FAINT);
    }
    float moved = *offset - (ui_over(area) ? WHEEL_STEP * ui.wheel : 0);
    *offset = SDL_clamp(moved, 0, hidden);
    ui_clip(ui.screen);
}
