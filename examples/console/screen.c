#include "screen.h"

#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

static const int endings[] = {SIGTSTP, SIGQUIT, SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
enum { ENDINGS = sizeof endings / sizeof *endings };

static struct termios usual_mode;
static bool has_keyboard;
static volatile sig_atomic_t must_redraw;

static void send(const char *bytes, size_t size)
{
    for (ssize_t sent; size > 0 && (sent = write(STDOUT_FILENO, bytes, size)) > 0;
         size -= (size_t)sent)
        bytes += sent;
}

// The alternate screen, with no cursor and no wrapping.
static void take_over(void)
{
    static const char enter[] = "\033[?1049h\033[?25l\033[?7l";
    struct termios mode = usual_mode;
    mode.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    if (has_keyboard)
        tcsetattr(STDIN_FILENO, TCSANOW, &mode);
    send(enter, sizeof enter - 1);
    must_redraw = true;
}

static void give_back(void)
{
    static const char leave[] = "\033[0m\033[?7h\033[?25h\033[?1049l";
    send(leave, sizeof leave - 1);
    if (has_keyboard)
        tcsetattr(STDIN_FILENO, TCSANOW, &usual_mode);
}

static void handle(int signal, void (*handler)(int))
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_NODEFER | SA_RESTART};
    sigaction(signal, &action, NULL);
}

// The signal then has its usual effect. Only after Ctrl-Z does it come back.
static void on_ending(int signal)
{
    give_back();
    handle(signal, SIG_DFL);
    raise(signal);
    handle(signal, on_ending);
    take_over();
}

static bool is_set(const char *variable, const char *part)
{
    const char *value = getenv(variable);
    return value && value[0] && strstr(value, part);
}

void screen_open(screen *screen)
{
    palette palette = is_set("COLORTERM", "truecolor") || is_set("COLORTERM", "24bit")
                          ? COLOURS_ALL
                          : COLOURS_256;
    *screen = (struct screen){.palette = is_set("NO_COLOR", "") ? NO_COLOURS : palette};
    has_keyboard = tcgetattr(STDIN_FILENO, &usual_mode) == 0;
    for (size_t i = 0; i < ENDINGS; i++)
        handle(endings[i], on_ending);
    take_over();
}

void screen_close(screen *screen)
{
    give_back();
    for (size_t i = 0; i < ENDINGS; i++)
        handle(endings[i], SIG_DFL);
    free(screen->wanted);
}

bool screen_clear(screen *screen)
{
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0 || size.ws_row == 0)
        size = (struct winsize){.ws_row = 24, .ws_col = 80};
    size_t count = (size_t)size.ws_col * size.ws_row;
    if (size.ws_col != screen->width || size.ws_row != screen->height || must_redraw) {
        must_redraw = false;
        free(screen->wanted);
        // No character has code 0, so all of these count as changed.
        if (!(screen->wanted = calloc(2 * count, sizeof *screen->wanted)))
            return false;
        screen->shown = screen->wanted + count;
        screen->width = size.ws_col;
        screen->height = size.ws_row;
    }
    for (size_t i = 0; i < count; i++)
        screen->wanted[i] = (character){' ', PLAIN, PLAIN};
    return true;
}

void screen_put(screen *screen, int x, int y, character character)
{
    if (screen->palette == NO_COLOURS)
        character.ink = character.paper = PLAIN;
    if (x >= 0 && y >= 0 && x < screen->width && y < screen->height)
        screen->wanted[y * screen->width + x] = character;
}

void screen_print(screen *screen, int x, int y, uint32_t ink, const char *format, ...)
{
    char text[256];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    for (int i = 0; text[i]; i++)
        screen_put(
            screen, x + i, y,
            (character){text[i] >= ' ' && text[i] <= '~' ? (uint32_t)text[i] : '?', ink, PLAIN});
}

// The nearest of xterm's colours: a cube whose six levels are 0, 95, 135 ... 255, or 24 greys.
static int nearest_of_256(int red, int green, int blue)
{
    int mean = (red + green + blue) / 3, index = 0;
    if (abs(red - mean) < 12 && abs(green - mean) < 12 && abs(blue - mean) < 12 && mean > 3
        && mean < 243)
        return 232 + (mean - 3) / 10;
    const int channels[] = {red, green, blue};
    for (int i = 0; i < 3; i++)
        index = 6 * index
                + (channels[i] < 48    ? 0
                   : channels[i] < 115 ? 1
                                       : (channels[i] - 35) / 40);
    return 16 + index;
}

// `layer` is 38 for ink and 48 for paper.
static void append_colour(evo_buffer *text, palette palette, int layer, uint32_t colour)
{
    int red = (int)(colour >> 16 & 255), green = (int)(colour >> 8 & 255),
        blue = (int)(colour & 255);
    if (colour == PLAIN)
        evo_buffer_print(text, "\033[%dm", layer + 1);
    else if (palette == COLOURS_ALL)
        evo_buffer_print(text, "\033[%d;2;%d;%d;%dm", layer, red, green, blue);
    else
        evo_buffer_print(text, "\033[%d;5;%dm", layer, nearest_of_256(red, green, blue));
}

void screen_show(screen *screen)
{
    evo_buffer text = {0};
    character pen = {0, PLAIN, PLAIN};
    for (int i = 0, cursor = -1; i < screen->width * screen->height; i++) {
        character next = screen->wanted[i];
        if (memcmp(&next, &screen->shown[i], sizeof next) == 0)
            continue;
        if (cursor != i || i % screen->width == 0)
            evo_buffer_print(&text, "\033[%d;%dH", i / screen->width + 1, i % screen->width + 1);
        if (next.ink != pen.ink)
            append_colour(&text, screen->palette, 38, next.ink);
        if (next.paper != pen.paper)
            append_colour(&text, screen->palette, 48, next.paper);
        if (next.code < 0x80)
            evo_buffer_print(&text, "%c", (int)next.code);
        else
            evo_buffer_print(&text, "%c%c%c", (int)(0xe0 | next.code >> 12),
                             (int)(0x80 | (next.code >> 6 & 63)), (int)(0x80 | (next.code & 63)));
        pen = screen->shown[i] = next;
        cursor = i + 1;
    }
    if (pen.ink != PLAIN || pen.paper != PLAIN)
        evo_buffer_print(&text, "\033[0m");
    send(text.data, text.size);
    evo_buffer_free(&text);
}

int screen_key(double seconds)
{
    struct pollfd input = {has_keyboard ? STDIN_FILENO : -1, POLLIN, 0};
    unsigned char key = 0;
    if (poll(&input, 1, seconds > 0 ? (int)(seconds * 1000) : 0) > 0
        && read(STDIN_FILENO, &key, 1) != 1)
        return 'q'; // the terminal has gone
    return key;
}
