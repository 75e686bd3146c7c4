#include "desktop.h"

#include <X11/Xlib.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

// Only a test that is failing waits this long.
enum { PATIENCE_SECONDS = 60, MOST_WORDS = 64, NOT_FOUND = 127 };

#define TRANSCRIPT ".transcript"
#define OUTPUT ".output"

static pid_t server, window;

// Its output goes to a file, and it ends with the test.
static pid_t launch(const char *program, const char *arguments, const char *output)
{
    pid_t child = fork();
    ck_assert_int_ge(child, 0);
    if (child > 0)
        return child;
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    // Check ends a test's process group with SIGKILL, which would leave Xvfb's socket behind.
    setpgid(0, 0);
    signal(SIGTERM, SIG_DFL);
    char *words[MOST_WORDS] = {strdup(program)}, *rest = strdup(arguments);
    for (int i = 1; i < MOST_WORDS - 1 && (words[i] = strtok_r(NULL, " ", &rest)); i++) {
    }
    int file = open(output, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    dup2(file, STDOUT_FILENO);
    dup2(file, STDERR_FILENO);
    execvp(program, words);
    _exit(NOT_FOUND);
}

static int finish(pid_t child)
{
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void open_display(void)
{
    if (finish(launch("Xvfb", "-help", ".tools")) == NOT_FOUND
        || finish(launch("xdotool", "version", ".tools")) == NOT_FOUND)
        skip_test("Xvfb or xdotool is absent");
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    // With -r, a key that a busy machine is slow to release does not repeat.
    server = launch(
        "Xvfb",
        formatted("-displayfd %d -screen 0 1280x720x24 -nolisten tcp -noreset -r -extension GLX",
                  ends[1]),
        ".server");
    close(ends[1]);
    char display[16] = ":";
    for (size_t i = 1; i + 1 < sizeof display && read(ends[0], &display[i], 1) == 1; i++)
        if (display[i] == '\n')
            break;
    close(ends[0]);
    ck_assert_msg(strchr(display, '\n'), "Xvfb did not start: %s", read_file(".server"));
    *strchr(display, '\n') = '\0';
    setenv("DISPLAY", display, true);
    setenv("SDL_VIDEODRIVER", "x11", true);
    setenv("SDL_RENDER_DRIVER", "software", true);
    setenv("SDL_FRAMEBUFFER_ACCELERATION", "0", true);
    // The window is to keep off the session of whoever runs the tests.
    setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:", true);
    setenv("DBUS_SYSTEM_BUS_ADDRESS", "disabled:", true);
    setenv("XMODIFIERS", "@im=none", true);
}

static pid_t launch_window(const char *arguments)
{
    return launch(build_path("examples/sdl/evosim-sdl"),
                  formatted("--transcript " TRANSCRIPT " %s", arguments), OUTPUT);
}

void open_window(const char *arguments)
{
    if (access(".server", F_OK) != 0)
        open_display();
    remove(TRANSCRIPT);
    window = launch_window(arguments);
    see("*");
    // With no window manager, keys go to what is under the pointer.
    xdotool("mousemove 600 710");
}

const char *window_output(void)
{
    return read_file(OUTPUT);
}

const char *close_window(void)
{
    xdotool("key ctrl+q");
    int status = finish(window);
    ck_assert_msg(status == 0, "exit status %d: %.2000s", status, window_output());
    return window_output();
}

int signal_window(int signal)
{
    kill(window, signal);
    return finish(window);
}

int lose_display(void)
{
    kill(server, SIGTERM);
    return finish(window);
}

void use_layout(const char *layout)
{
    ck_assert_int_eq(finish(launch("setxkbmap", layout, ".tools")), 0);
}

int run_window(const char *arguments)
{
    return finish(launch_window(arguments));
}

const char *run_command(const char *arguments)
{
    int status = finish(launch(build_path("examples/console/evosim"), arguments, ".command"));
    ck_assert_msg(status == 0, "evosim %s: %s", arguments, read_file(".command"));
    return read_file(".command");
}

void xdotool(const char *format, ...)
{
    char arguments[1024];
    va_list list;
    va_start(list, format);
    vsnprintf(arguments, sizeof arguments, format, list);
    va_end(list);
    int status = finish(launch("xdotool", arguments, ".tools"));
    ck_assert_msg(status == 0, "xdotool %s: %s", arguments, read_file(".tools"));
}

// Finds the last text that matches `pattern`, and comes straight after `label` if there is one.
static bool look(const char *label, const char *pattern, sight *found)
{
    FILE *file = fopen(TRANSCRIPT, "r");
    bool any = false, follows_label = false;
    for (char line[1100], *text; file && fgets(line, sizeof line, file);) {
        sight seen = {.x = (int)strtol(line, &text, 10)};
        seen.y = (int)strtol(text, &text, 10);
        snprintf(seen.text, sizeof seen.text, "%.*s", (int)strcspn(text + 1, "\n"), text + 1);
        if ((!label || follows_label) && fnmatch(pattern, seen.text, 0) == 0) {
            *found = seen;
            any = true;
        }
        follows_label = label && strcmp(label, seen.text) == 0;
    }
    if (file)
        fclose(file);
    return any;
}

static void wait_a_moment(time_t start, const char *complaint, const char *pattern)
{
    assert_quietly(waitpid(window, NULL, WNOHANG) == 0, "the window ended: %.2000s",
                   window_output());
    assert_quietly(time(NULL) - start < PATIENCE_SECONDS, "the window %s \"%s\":\n%.3000s",
                   complaint, pattern, access(TRANSCRIPT, F_OK) ? "" : read_file(TRANSCRIPT));
    nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
}

sight see_after(const char *label, const char *pattern)
{
    sight found;
    for (time_t start = time(NULL); !look(label, pattern, &found);)
        wait_a_moment(start, "never showed", pattern);
    return found;
}

sight see(const char *pattern)
{
    return see_after(NULL, pattern);
}

void see_no(const char *pattern)
{
    sight found;
    for (time_t start = time(NULL); look(NULL, pattern, &found);)
        wait_a_moment(start, "kept showing", pattern);
}

void see_change(const char *label, const char *pattern, sight from)
{
    time_t start = time(NULL);
    for (sight now = from; now.x == from.x && strcmp(now.text, from.text) == 0;
         now = see_after(label, pattern))
        wait_a_moment(start, "never changed", from.text);
}

void click(const char *pattern)
{
    sight target = see(pattern);
    xdotool("mousemove %d %d mousedown 1 mouseup 1", target.x, target.y);
}

void enter(const char *text)
{
    xdotool("type --delay 2 %s", text);
    xdotool("key Return");
}

static void send_message(Display *display, Window to, const char *name, const long data[5])
{
    XEvent event = {.xclient = {ClientMessage, .window = to, .format = 32,
                                .message_type = XInternAtom(display, name, False)}};
    memcpy(event.xclient.data.l, data, sizeof event.xclient.data.l);
    XSendEvent(display, to, False, NoEventMask, &event);
}

static XEvent await_event(Display *display, int type)
{
    XEvent event;
    for (time_t start = time(NULL); !XCheckTypedEvent(display, type, &event);)
        wait_a_moment(start, "never answered", "a drop");
    return event;
}

// The source's side of XDND, version 5.
void drop(const char *path)
{
    Display *display = XOpenDisplay(NULL);
    ck_assert_ptr_nonnull(display);
    xdotool("search --name ^evosim");
    Window target = strtoul(read_file(".tools"), NULL, 10);
    Window source = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
    Atom list = XInternAtom(display, "text/uri-list", False);
    XSetSelectionOwner(display, XInternAtom(display, "XdndSelection", False), source, CurrentTime);
    send_message(display, target, "XdndEnter", (long[5]){(long)source, 5L << 24, (long)list});
    send_message(display, target, "XdndDrop", (long[5]){(long)source});
    XEvent event = await_event(display, SelectionRequest);

    char folder[1024];
    ck_assert_ptr_nonnull(getcwd(folder, sizeof folder));
    const char *uri = formatted("file://%s/%s\r\n", folder, path);
    XSelectionRequestEvent asked = event.xselectionrequest;
    XChangeProperty(display, asked.requestor, asked.property, list, 8, PropModeReplace,
                    (const unsigned char *)uri, (int)strlen(uri));
    event.xselection =
        (XSelectionEvent){SelectionNotify, .requestor = asked.requestor,
                          .selection = asked.selection, .target = list, .property = asked.property};
    XSendEvent(display, asked.requestor, False, NoEventMask, &event);
    await_event(display, ClientMessage);
    XCloseDisplay(display);
}

uint64_t go_to(int step)
{
    xdotool("key g");
    enter(formatted("%d", step));
    return strtoull(strrchr(see(formatted("* step %d *hash *", step)).text, ' '), NULL, 16);
}

const char *export(const char *what, const char *ending)
{
    click("Export");
    click(what);
    return formatted("%s", see(formatted("Saved *.%s", ending)).text + strlen("Saved "));
}

uint64_t replay(const char *scenario, uint64_t steps)
{
    evo_world *world;
    assert_ok(evo_world_load(NULL, scenario, &world, &error));
    assert_ok(evo_world_step(world, steps, &error));
    uint64_t hash = evo_world_hash(world);
    evo_world_destroy(world);
    return hash;
}
