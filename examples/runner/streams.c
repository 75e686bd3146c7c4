#include "streams.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_HELD = 4096 };
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

// FNV-1a, shifted so that it starts from 0.
uint64_t digest_bytes(uint64_t digest, const void *bytes, size_t size)
{
    const uint64_t basis = 0xcbf29ce484222325, prime = 0x100000001b3;
    digest ^= basis;
    for (size_t i = 0; i < size; i++)
        digest = (digest ^ ((const uint8_t *)bytes)[i]) * prime;
    return digest ^ basis;
}

static void fail(stream *stream, const char *verb)
{
    if (!stream->failure.status)
        evo_error_set(&stream->failure, EVO_IO, "%s: cannot %s: %s", stream->path, verb,
                      strerror(errno));
}

void fail_as_different(stream *stream)
{
    if (stream->failure.status)
        return;
    stream->differs = true;
    evo_error_set(&stream->failure, EVO_BAD_FILE,
                  "%s goes on past the snapshot with lines of another run, or of other settings, "
                  "so it cannot be continued; name another file",
                  stream->path);
}

static void stop_reading(stream *stream)
{
    if (stream->earlier)
        fclose(stream->earlier);
    stream->earlier = NULL;
}

// A power cut can leave zeros at the end of a file, which count for nothing.
static void read_line(stream *stream)
{
    for (ssize_t size; (size = getline(&stream->line, &stream->room, stream->earlier)) > 0;) {
        char *line = stream->line;
        off_t start = ftello(stream->earlier) - size;
        size_t length = strcspn(line, "\r\n");
        size_t skipped = start == 0 && strncmp(line, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0;
        // A return in the middle of a line is part of it.
        if (line[length] == '\r' && line[length + 1] && line[length + 1] != '\n')
            length = strcspn(line, "\n");
        if (length == skipped)
            continue;
        stream->is_torn = line[size - 1] != '\n';
        stream->has_returns = stream->is_torn ? stream->has_returns : line[length] == '\r';
        stream->inherited = start + (stream->is_torn ? (off_t)length : size);
        line[length] = '\0';
        memmove(line, line + skipped, length + 1 - skipped);
        return;
    }
    if (!feof(stream->earlier))
        fail(stream, "read");
    stop_reading(stream);
}

void forget_earlier(stream *stream)
{
    stop_reading(stream);
    evo_buffer_free(&stream->held);
    stream->mark = (mark){0};
    stream->covered = 0;
    stream->inherited = 0;
    stream->has_returns = false;
}

// Reading a pipe would take what is meant for another.
bool read_earlier(stream *stream)
{
    struct stat about;
    const char *path = stream->step_of ? stream->path : "/dev/stdout";
    forget_earlier(stream);
    if (stat(path, &about) != 0 || !S_ISREG(about.st_mode))
        return false;
    if ((stream->earlier = fopen(path, "re")))
        read_line(stream);
    else if (stream->step_of)
        fail(stream, "read");
    return stream->earlier != NULL;
}

static bool is_at_header(const stream *stream)
{
    return stream->header.size > 0 && stream->mark.count == 0;
}

static void count_line(stream *stream, const char *line, size_t length)
{
    stream->mark.digest = digest_bytes(digest_bytes(stream->mark.digest, line, length), "\n", 1);
    stream->mark.count++;
}

static void hold(stream *stream, const char *rest, size_t length)
{
    evo_buffer_append(&stream->held, rest, length);
    evo_buffer_append(&stream->held, stream->has_returns ? "\r\n" : "\n", 1 + stream->has_returns);
}

void accept_line(stream *stream)
{
    if (stream->step_of && !is_at_header(stream))
        stream->covered = stream->step_of(stream->line) + 1;
    count_line(stream, stream->line, strlen(stream->line));
    if (stream->is_torn)
        hold(stream, "", 0);
    read_line(stream);
}

void accept_until(stream *stream, uint64_t time)
{
    while (stream->earlier && !stream->is_torn
           && (is_at_header(stream) || stream->step_of(stream->line) <= time))
        accept_line(stream);
}

// A line that a kill has torn is completed.
static void write_line(stream *stream, const char *line, size_t length)
{
    size_t there = stream->earlier ? strlen(stream->line) : 0;
    if (length > 0)
        count_line(stream, line, length);
    if (stream->failure.status || (stream->earlier && length == 0))
        return;
    if (!stream->earlier) {
        hold(stream, line, length);
    } else if (there > length || (there < length && !stream->is_torn)
               || memcmp(line, stream->line, there) != 0) {
        fail_as_different(stream);
    } else {
        if (stream->is_torn)
            hold(stream, line + there, length - there);
        read_line(stream);
    }
}

void write_stream(stream *stream, const evo_buffer *text)
{
    if (!stream->path)
        return;
    if (text->incomplete) {
        errno = ENOMEM;
        fail(stream, "write");
        stream->mark.count++; // so that no file passes for whole
    }
    for (const char *line = text->data; line && *line;) {
        size_t length = strcspn(line, "\n");
        write_line(stream, line, length);
        line += length + (line[length] == '\n');
    }
    if (stream->held.size >= MOST_HELD)
        flush_stream(stream);
}

void check_progress(stream *stream, uint64_t time)
{
    if (stream->earlier && stream->step_of && !stream->is_torn
        && stream->step_of(stream->line) < time)
        fail_as_different(stream);
}

// Only whole lines are written, so a process that is ended between two writes leaves no torn one.
void flush_stream(stream *stream)
{
    const evo_buffer *held = &stream->held;
    if (!stream->is_open || (held->size == 0 && !held->incomplete))
        return;
    errno = ENOMEM;
    // What follows the last line that was there, such as an empty one, makes way.
    bool is_first = stream->is_plain && !stream->has_grown;
    stream->has_grown = true;
    if (held->incomplete || (is_first && ftruncate(stream->file, stream->inherited) != 0))
        fail(stream, "write");
    for (size_t done = 0; done < held->size && !stream->failure.status;) {
        ssize_t size = write(stream->file, held->data + done, held->size - done);
        // A reader such as `head` has seen all that it wants.
        if (size < 0 && errno == EPIPE && !stream->step_of)
            break;
        if (size < 0 && errno != EINTR)
            fail(stream, "write");
        done += size < 0 ? 0 : (size_t)size;
    }
    evo_buffer_free(&stream->held);
}

void open_stream(stream *stream, bool continued)
{
    if (!stream->path)
        return;
    int mode = O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | (continued ? 0 : O_TRUNC);
    stream->file = stream->step_of ? open(stream->path, mode, 0666) : STDOUT_FILENO;
    struct stat about;
    if (stream->file < 0 || fstat(stream->file, &about) != 0) {
        fail(stream, "write");
        return;
    }
    stream->is_open = true;
    stream->is_plain = stream->step_of && S_ISREG(about.st_mode);
    stream->synced = about.st_size;
    flush_stream(stream);
}

// A pipe or a terminal cannot be synced, and need not be.
void sync_stream(stream *stream)
{
    struct stat about;
    flush_stream(stream);
    if (!stream->is_open)
        return;
    if (fsync(stream->file) != 0 && stream->is_plain)
        fail(stream, "write");
    if (fstat(stream->file, &about) == 0)
        stream->synced = about.st_size;
}

void cut_stream(stream *stream, uint64_t time)
{
    flush_stream(stream);
    if (stream->earlier)
        fail_as_different(stream);
    if (!stream->is_open || !stream->is_plain || stream->failure.status)
        return;
    off_t inherited = stream->inherited, kept = 0;
    for (read_earlier(stream);
         stream->earlier && (is_at_header(stream) || stream->step_of(stream->line) <= time);
         accept_line(stream))
        kept = stream->inherited;
    stop_reading(stream);
    stream->inherited = inherited;
    if (kept < inherited)
        fail_as_different(stream);
    else if (ftruncate(stream->file, kept) != 0)
        fail(stream, "write");
    else if (kept < stream->synced)
        stream->synced = kept;
}

void close_stream(stream *stream, bool undo)
{
    if (!undo)
        flush_stream(stream);
    else if (stream->is_open && stream->is_plain
             && lseek(stream->file, 0, SEEK_END) > stream->synced
             && ftruncate(stream->file, stream->synced) != 0)
        fail(stream, "write");
    if (stream->is_open && stream->step_of)
        close(stream->file);
    forget_earlier(stream);
    evo_buffer_free(&stream->header);
    free(stream->line);
    *stream = (struct stream){0};
}
