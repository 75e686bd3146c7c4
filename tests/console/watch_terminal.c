#include "watch_terminal.h"

#include "worlds.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>
#include <vterm.h>

enum { PATIENCE_SECONDS = 60, MOST_COLUMNS = 256, MOST_ROWS = 64, UPPER_HALF_BLOCK = 0x2580 };

static struct {
    int master, slave, columns, rows;
    pid_t program;
    struct termios modes;
    VTerm *emulator;
    VTermScreen *screen;
    bool hides_cursor, is_alternate, has_seen_colour;
    size_t bytes;
} terminal;

static int note_property(VTermProp property, VTermValue *value, void *user)
{
    (void)user;
    if (property == VTERM_PROP_CURSORVISIBLE)
        terminal.hides_cursor = !value->boolean;
    if (property == VTERM_PROP_ALTSCREEN)
        terminal.is_alternate = value->boolean;
    return true;
}

static void open_terminal(void)
{
    static const VTermScreenCallbacks callbacks = {.settermprop = note_property};
    if (terminal.emulator) {
        vterm_free(terminal.emulator);
        hang_up();
    }
    memset(&terminal, 0, sizeof terminal);
    terminal.master = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    ck_assert(grantpt(terminal.master) == 0 && unlockpt(terminal.master) == 0);
    terminal.slave = open(ptsname(terminal.master), O_RDWR | O_NOCTTY | O_CLOEXEC);
    ck_assert(tcgetattr(terminal.slave, &terminal.modes) == 0);
    terminal.emulator = vterm_new(24, 80);
    vterm_set_utf8(terminal.emulator, true);
    terminal.screen = vterm_obtain_screen(terminal.emulator);
    vterm_screen_set_callbacks(terminal.screen, &callbacks, NULL);
    vterm_screen_enable_altscreen(terminal.screen, true);
    vterm_screen_reset(terminal.screen, true);
    resize(80, 24);
}

static pid_t start(const char *arguments, bool as_job)
{
    open_terminal();
    const char *command =
        formatted("exec '%s' watch %s", build_path("examples/console/evosim"), arguments);
    ck_assert((terminal.program = fork()) >= 0);
    if (terminal.program > 0)
        return terminal.program;
    if (as_job ? setpgid(0, 0) : setsid() < 0 || ioctl(terminal.slave, TIOCSCTTY, 0))
        _exit(EXIT_FAILURE);
    for (int file = STDIN_FILENO; file <= STDERR_FILENO; file++)
        dup2(terminal.slave, file);
    // What started the tests may have ignored some.
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    setenv("TERM", "xterm-256color", true);
    if (!getenv("COLORTERM"))
        setenv("COLORTERM", "truecolor", true);
    execl("/bin/sh", "sh", "-c", command, NULL);
    _exit(EXIT_FAILURE);
}

pid_t start_watching(const char *arguments)
{
    return start(arguments, false);
}

pid_t start_watching_as_job(const char *arguments)
{
    return start(arguments, true);
}

void type(const char *keys)
{
    ck_assert(write(terminal.master, keys, strlen(keys)) == (ssize_t)strlen(keys));
}

void resize(int columns, int rows)
{
    struct winsize size = {(unsigned short)rows, (unsigned short)columns, 0, 0};
    terminal.columns = columns;
    terminal.rows = rows;
    vterm_set_size(terminal.emulator, rows, columns);
    ck_assert(ioctl(terminal.master, TIOCSWINSZ, &size) == 0);
}

void hang_up(void)
{
    close(terminal.master);
    close(terminal.slave);
    terminal.master = terminal.slave = -1;
}

static VTermScreenCell cell_at(int column, int row)
{
    VTermScreenCell cell;
    vterm_screen_get_cell(terminal.screen, (VTermPos){row, column}, &cell);
    return cell;
}

static bool receive(int milliseconds)
{
    static char bytes[1 << 16];
    if (poll(&(struct pollfd){terminal.master, POLLIN, 0}, 1, milliseconds) <= 0)
        return false;
    ssize_t size = read(terminal.master, bytes, sizeof bytes);
    assert_quietly(size > 0, "the terminal cannot be read");
    vterm_input_write(terminal.emulator, bytes, (size_t)size);
    terminal.bytes += (size_t)size;
    for (int i = 0; i < terminal.rows * terminal.columns && !terminal.has_seen_colour; i++) {
        VTermScreenCell cell = cell_at(i % terminal.columns, i / terminal.columns);
        terminal.has_seen_colour =
            !VTERM_COLOR_IS_DEFAULT_FG(&cell.fg) || !VTERM_COLOR_IS_DEFAULT_BG(&cell.bg);
    }
    return true;
}

static void go_on_waiting(time_t since, const char *what)
{
    if (time(NULL) - since > PATIENCE_SECONDS) {
        kill(terminal.program, SIGKILL);
        ck_abort_msg("waited in vain for \"%s\"; the last row is \"%s\"", what,
                     row_text(terminal.rows - 1));
    }
    receive(5);
}

static const char *text_of(int first_row, int end_row)
{
    static char text[4 * MOST_COLUMNS * MOST_ROWS];
    VTermRect rows = {first_row, end_row, 0, terminal.columns};
    text[vterm_screen_get_text(terminal.screen, text, sizeof text - 1, rows)] = '\0';
    return text;
}

const char *screen_text(void)
{
    return text_of(0, terminal.rows);
}

const char *row_text(int row)
{
    return text_of(row, row + 1);
}

void wait_for(const char *words)
{
    for (time_t since = time(NULL); !strstr(screen_text(), words);)
        go_on_waiting(since, words);
}

void wait_for_row(int row, const char *words)
{
    for (time_t since = time(NULL); !strstr(row_text(row), words);)
        go_on_waiting(since, words);
}

void wait_until_gone(const char *words)
{
    for (time_t since = time(NULL); strstr(screen_text(), words);)
        go_on_waiting(since, words);
}

int wait_for_end(void)
{
    int how;
    for (time_t since = time(NULL); waitpid(terminal.program, &how, WNOHANG | WUNTRACED) == 0;)
        go_on_waiting(since, "the end");
    while (receive(0))
        continue;
    return WIFEXITED(how) ? WEXITSTATUS(how)
                          : 128 + (WIFSTOPPED(how) ? WSTOPSIG(how) : WTERMSIG(how));
}

uint32_t pixel_at(int x, int y)
{
    VTermScreenCell cell = cell_at(x, y / 2);
    VTermColor colour = cell.chars[0] == UPPER_HALF_BLOCK && y % 2 == 0 ? cell.fg : cell.bg;
    vterm_screen_convert_color_to_rgb(terminal.screen, &colour);
    return (uint32_t)(colour.rgb.red << 16 | colour.rgb.green << 8 | colour.rgb.blue);
}

size_t bytes_received(void)
{
    return terminal.bytes;
}

bool has_seen_colour(void)
{
    return terminal.has_seen_colour;
}

bool is_restored(void)
{
    struct termios modes;
    ck_assert(tcgetattr(terminal.slave, &modes) == 0);
    return modes.c_lflag == terminal.modes.c_lflag
           && memcmp(modes.c_cc, terminal.modes.c_cc, sizeof modes.c_cc) == 0
           && !terminal.hides_cursor && !terminal.is_alternate;
}

// A developer's own preferences must not reach the program.
__attribute__((constructor)) static void forget_preferences(void)
{
    unsetenv("NO_COLOR");
    unsetenv("COLORTERM");
}
