#include "screen.h"
#include "runner.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

// All that stop or end a process, but for those that catch_signals() sees to.
static const int endings[] = {SIGTSTP,   SIGQUIT, SIGSEGV, SIGBUS,  SIGFPE,
                              SIGILL,    SIGABRT, SIGTRAP, SIGSYS,  SIGALRM,
                              SIGVTALRM, SIGPROF, SIGXCPU, SIGUSR1, SIGUSR2};
enum { ENDINGS = sizeof endings / sizeof *endings, LONGEST_SIDE = 1024 };

// The rest of an escape sequence comes at once; a person's next key does not.
#define SEQUENCE_SECONDS 0.02

static struct sigaction usual_actions[ENDINGS];
static struct termios usual_mode;
static bool has_keyboard;
static volatile sig_atomic_t is_taken, must_redraw;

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
    mode.c_cc[VMIN] = 1;
    mode.c_cc[VTIME] = 0;
    is_taken = true;
    if (has_keyboard)
        tcsetattr(STDIN_FILENO, TCSANOW, &mode);
    send(enter, sizeof enter - 1);
    must_redraw = true;
}

static void give_back(void)
{
    static const char leave[] = "\033[0m\033[?7h\033[?25h\033[?1049l";
    if (!is_taken)
        return;
    is_taken = false;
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
    int interrupted = errno;
    give_back();
    handle(signal, SIG_DFL);
    raise(signal);
    handle(signal, on_ending);
    take_over();
    errno = interrupted;
}

// Shrinking and growing again between two frames leaves the size as it was, but not the contents.
static void on_resize(int signal)
{
    (void)signal;
    must_redraw = true;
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
        if (sigaction(endings[i], NULL, &usual_actions[i]) == 0
            && usual_actions[i].sa_handler != SIG_IGN)
            handle(endings[i], on_ending);
    handle(SIGWINCH, on_resize);
    atexit(give_back);
    tidy_on_signal(give_back);
    take_over();
}

void screen_close(screen *screen)
{
    give_back();
    for (size_t i = 0; i < ENDINGS; i++)
        sigaction(endings[i], &usual_actions[i], NULL);
    free(screen->wanted);
}

static struct winsize present_size(void)
{
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0 || size.ws_row == 0)
        size = (struct winsize){.ws_row = 24, .ws_col = 80};
    size.ws_col = size.ws_col < LONGEST_SIDE ? size.ws_col : LONGEST_SIDE;
    size.ws_row = size.ws_row < LONGEST_SIDE ? size.ws_row : LONGEST_SIDE;
    return size;
}

static bool is_stale_at(const screen *screen, struct winsize size)
{
    return size.ws_col != screen->width || size.ws_row != screen->height || must_redraw;
}

bool screen_is_stale(const screen *screen)
{
    return is_stale_at(screen, present_size());
}

bool screen_clear(screen *screen)
{
    struct winsize size = present_size();
    size_t count = (size_t)size.ws_col * size.ws_row;
    if (is_stale_at(screen, size)) {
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

// The number of the nearest of xterm's colours: a cube whose six levels are 0, 95, 135 ... 255, and
// 24 greys from 8 to 238.
static uint32_t nearest_of_256(uint32_t colour)
{
    const int channels[] = {(int)(colour >> 16 & 255), (int)(colour >> 8 & 255),
                            (int)(colour & 255)};
    int grey = ((channels[0] + channels[1] + channels[2]) / 3 - 3) / 10;
    grey = grey < 23 ? grey : 23;
    int cube = 0, cube_error = 0, grey_error = 0;
    for (int i = 0; i < 3; i++) {
        int level = channels[i] < 48 ? 0 : channels[i] < 115 ? 1 : (channels[i] - 35) / 40;
        int off_cube = channels[i] - (level ? 55 + 40 * level : 0);
        int off_grey = channels[i] - (8 + 10 * grey);
        cube = 6 * cube + level;
        cube_error += off_cube * off_cube;
        grey_error += off_grey * off_grey;
    }
    // A hue says more than a shade, so grey must be much the nearer.
    return (uint32_t)(2 * grey_error < cube_error ? 232 + grey : 16 + cube);
}

// Colours are kept as they will be sent, so that a change too small to show costs nothing.
static uint32_t as_shown(palette palette, uint32_t colour)
{
    if (palette == NO_COLOURS || colour == PLAIN)
        return PLAIN;
    return palette == COLOURS_256 ? nearest_of_256(colour) : colour;
}

void screen_put(screen *screen, int x, int y, character character)
{
    character.ink = character.code == ' ' ? PLAIN : as_shown(screen->palette, character.ink);
    character.paper = as_shown(screen->palette, character.paper);
    if (x >= 0 && y >= 0 && x < screen->width && y < screen->height)
        screen->wanted[y * screen->width + x] = character;
}

int screen_print(screen *screen, int x, int y, uint32_t ink, const char *format, ...)
{
    char text[LONGEST_SIDE + 1];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    int length = 0;
    for (; text[length]; length++) {
        bool printable = text[length] >= ' ' && text[length] <= '~';
        screen_put(screen, x + length, y,
                   (character){printable ? (uint32_t)text[length] : '?', ink, PLAIN});
    }
    return length;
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
        evo_buffer_print(text, "\033[%d;5;%dm", layer, (int)colour);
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
        if (next.ink != pen.ink && next.code != ' ') {
            append_colour(&text, screen->palette, 38, next.ink);
            pen.ink = next.ink;
        }
        if (next.paper != pen.paper)
            append_colour(&text, screen->palette, 48, next.paper);
        if (next.code < 0x80)
            evo_buffer_print(&text, "%c", (int)next.code);
        else
            evo_buffer_print(&text, "%c%c%c", (int)(0xe0 | next.code >> 12),
                             (int)(0x80 | (next.code >> 6 & 63)), (int)(0x80 | (next.code & 63)));
        pen.paper = next.paper;
        screen->shown[i] = next;
        cursor = i + 1;
    }
    if (pen.ink != PLAIN || pen.paper != PLAIN)
        evo_buffer_print(&text, "\033[0m");
    send(text.data, text.size);
    evo_buffer_free(&text);
}

// 0 if none comes within the time, and -1 if the terminal has gone.
static int next_byte(double seconds)
{
    struct pollfd input = {has_keyboard ? STDIN_FILENO : -1, POLLIN, 0};
    unsigned char byte = 0;
    if (poll(&input, 1, seconds > 0 ? (int)(seconds * 1000) : 0) > 0
        && read(STDIN_FILENO, &byte, 1) != 1)
        return -1;
    return byte;
}

// A sequence is read whole, so that the letters of a function key are not taken for keys.
int screen_key(double seconds)
{
    int byte = next_byte(seconds);
    if (byte != KEY_ESCAPE)
        return byte < 0 ? 'q' : byte;
    if ((byte = next_byte(SEQUENCE_SECONDS)) != '[' && byte != 'O')
        return byte <= 0 || byte == KEY_ESCAPE ? KEY_ESCAPE : KEY_OTHER;
    while ((byte = next_byte(SEQUENCE_SECONDS)) >= ' ' && byte < '@')
        continue;
    return byte >= 'A' && byte <= 'D' ? KEY_UP + byte - 'A' : KEY_OTHER;
}
