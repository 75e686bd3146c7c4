// Frames are piped to ffmpeg. The pipe is a pair of sockets, because a socket can time out and can
// be written to without the risk of SIGPIPE.
#include "encoders.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 60 };

// Players expect even sides, and guess the colour space unless they are told.
#define FILTERS "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,format=yuv420p"

typedef struct mp4 {
    pid_t ffmpeg; // 0 unless it runs
    int pipe;
    FILE *complaints;
} mp4;

// It gets a process group of its own, so that Ctrl-C leaves it to finish the file.
static int spawn(mp4 *mp4, char *const *arguments, int input)
{
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    int problem = posix_spawn_file_actions_init(&files), output = fileno(mp4->complaints);
    if (problem)
        return problem;
    if (!(problem = posix_spawnattr_init(&attributes))) {
        if (!(problem = posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP))
            && !(problem = posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO))
            && !(problem = posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO))
            && !(problem = posix_spawn_file_actions_adddup2(&files, output, STDERR_FILENO)))
            problem = posix_spawnp(&mp4->ffmpeg, "ffmpeg", &files, &attributes, arguments, environ);
        posix_spawnattr_destroy(&attributes);
    }
    posix_spawn_file_actions_destroy(&files);
    return problem;
}

// Returns an errno value.
static int start_ffmpeg(mp4 *mp4, const film *film, int input)
{
    char size[48], rate[16], *output;
    snprintf(size, sizeof size, "%zux%zu", film->width, film->height);
    snprintf(rate, sizeof rate, "%u", film->rate);
    // Without the prefix, a dash would start an option and a colon would end a protocol's name.
    if (asprintf(&output, "file:%s", film->path) < 0)
        return ENOMEM;
    // clang-format off
    char *arguments[] = {
        "ffmpeg", "-loglevel", "error", "-xerror", "-y",
        "-f", "rawvideo", "-pixel_format", "rgb24", "-video_size", size, "-framerate", rate,
        "-i", "pipe:0",
        "-vf", FILTERS, "-colorspace", "bt709", "-codec:v", "h264",
        "-movflags", "+faststart", "-f", "mp4", output,
        NULL,
    };
    // clang-format on
    int problem = spawn(mp4, arguments, input);
    free(output);
    return problem;
}

static evo_status open_mp4(void *state, const film *film, evo_error *error)
{
    mp4 *mp4 = state;
    int ends[2];
    if (!(mp4->complaints = tmpfile())
        || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return evo_error_set(error, EVO_IO, "%s: cannot start ffmpeg: %s", film->path,
                             strerror(errno));
    mp4->pipe = ends[0];
    const struct timeval patience = {.tv_sec = PATIENCE_SECONDS};
    setsockopt(mp4->pipe, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    setsockopt(mp4->pipe, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    // A parent may have had us ignore it, and then no exit status would be kept.
    signal(SIGCHLD, SIG_DFL);
    int problem = start_ffmpeg(mp4, film, ends[1]);
    close(ends[1]);
    if (!problem)
        return EVO_OK;
    mp4->ffmpeg = 0;
    close(mp4->pipe);
    return evo_error_set(error, EVO_IO, "%s: cannot start ffmpeg: %s; install it, or record a .gif",
                         film->path, strerror(problem));
}

// Waits for ffmpeg to end. `problem` is why it did not take every frame, or 0.
static evo_status finish(mp4 *mp4, const film *film, int problem, evo_error *error)
{
    char said[256] = "";
    ssize_t got = 0;
    shutdown(mp4->pipe, SHUT_WR);
    // It never writes to the pipe, so a read returns when it has gone.
    while (problem != EAGAIN && (got = read(mp4->pipe, said, 1)) < 0 && errno == EINTR)
        continue;
    bool stuck = problem == EAGAIN || (got < 0 && errno == EAGAIN);
    if (stuck)
        kill(mp4->ffmpeg, SIGKILL);
    int ending = 0;
    while (waitpid(mp4->ffmpeg, &ending, 0) < 0 && errno == EINTR)
        continue;
    mp4->ffmpeg = 0;
    close(mp4->pipe);
    if (!problem && ending == 0)
        return EVO_OK;
    rewind(mp4->complaints);
    if (stuck || !fgets(said, sizeof said, mp4->complaints))
        snprintf(said, sizeof said, "%s",
                 stuck                 ? "it stopped answering"
                 : WIFSIGNALED(ending) ? strsignal(WTERMSIG(ending))
                                       : "it ended without saying why");
    return evo_error_set(error, EVO_IO, "%s: ffmpeg failed: %.*s", film->path,
                         (int)strcspn(said, "\n"), said);
}

static evo_status add_to_mp4(void *state, const film *film, const uint8_t *pixels, evo_error *error)
{
    mp4 *mp4 = state;
    for (size_t done = 0, size = 3 * film->width * film->height; done < size;) {
        ssize_t sent = send(mp4->pipe, pixels + done, size - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return finish(mp4, film, errno, error);
        done += sent > 0 ? (size_t)sent : 0;
    }
    return EVO_OK;
}

static evo_status close_mp4(void *state, const film *film, evo_error *error)
{
    mp4 *mp4 = state;
    evo_status status = mp4->ffmpeg ? finish(mp4, film, 0, error) : EVO_OK;
    if (mp4->complaints)
        fclose(mp4->complaints);
    return status;
}

const encoder media_mp4 = {sizeof(mp4), open_mp4, add_to_mp4, close_mp4};
