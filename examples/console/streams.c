// Files that grow line by line, and that a resumed run continues with no line lost or doubled.
#include "console.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static evo_status cannot_write(const char *path, evo_error *error)
{
    return evo_error_set(error, EVO_IO, "%s: cannot write: %s", path, strerror(errno));
}

// NULL unless it is a plain file, since reading a pipe would take what is meant for another.
static FILE *open_earlier(const char *path)
{
    struct stat about;
    return stat(path, &about) == 0 && S_ISREG(about.st_mode) ? fopen(path, "r") : NULL;
}

// The next line, or NULL. A last one without its end was cut off by a crash, and does not count.
// What an editor may have added is left out: a byte-order mark, and a return before the end.
static const char *next_line(FILE *file, char **line, size_t *room)
{
    ssize_t size = file ? getline(line, room, file) : 0;
    if (size <= 0 || (*line)[size - 1] != '\n')
        return NULL;
    if (size > 1 && (*line)[size - 2] == '\r')
        memcpy(*line + size - 2, "\n", 2);
    return *line + (strncmp(*line, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
}

evo_status check_stream(const char *path, const char *header, const char *row, evo_error *error)
{
    FILE *file = path ? open_earlier(path) : NULL;
    char *buffer = NULL;
    size_t room = 0;
    const char *line = next_line(file, &buffer, &room), *fault = NULL;
    if (line ? strncmp(line, header, strlen(header)) != 0
             : file && ftello(file) > 0
                   && strncmp(buffer, header, strnlen(header, strlen(buffer))) != 0)
        fault = "does not start as this run's would";
    while (row && !fault && (line = next_line(file, &buffer, &room)))
        if (strncmp(line, row, strcspn(row, ",") + 1) == 0 && strcmp(line, row) != 0)
            fault = "has other figures for the snapshot's step";
    free(buffer);
    if (file)
        fclose(file);
    return fault ? evo_error_set(error, EVO_BAD_FILE,
                                 "%s %s, so it cannot be continued; name another file", path, fault)
                 : EVO_OK;
}

// How many bytes to keep.
static off_t scan_earlier(stream *stream, uint64_t resumed, line_time_fn *time_of, size_t *dropped)
{
    FILE *file = open_earlier(stream->path);
    char *buffer = NULL;
    size_t room = 0;
    off_t kept = stream->header.size && next_line(file, &buffer, &room) ? ftello(file) : 0;
    for (const char *line; (line = next_line(file, &buffer, &room));) {
        if (line[0] == '\n')
            continue;
        if (*dropped || time_of(line) > resumed) {
            ++*dropped;
            continue;
        }
        stream->has_last = true;
        stream->last = time_of(line);
        kept = ftello(file);
    }
    free(buffer);
    if (file)
        fclose(file);
    return kept;
}

evo_status open_stream(stream *stream, const char *path, const uint64_t *resumed,
                       line_time_fn *time_of, evo_error *error)
{
    if (!(stream->path = path))
        return EVO_OK;
    size_t dropped = 0;
    off_t kept = resumed ? scan_earlier(stream, *resumed, time_of, &dropped) : 0;
    if (dropped)
        tell("%s: dropping %zu lines that are later than the snapshot", stream->path, dropped);
    if ((kept > 0 && truncate(path, kept) != 0)
        || !(stream->file = fopen(path, kept > 0 ? "a" : "w")))
        return cannot_write(path, error);
    evo_status status = kept > 0 ? EVO_OK : write_stream(stream, &stream->header, error);
    if (status || (status = write_stream(stream, &stream->held, error)))
        return status;
    return fflush(stream->file) == 0 ? EVO_OK : cannot_write(path, error);
}

evo_status write_stream(stream *stream, evo_buffer *text, evo_error *error)
{
    evo_status status = EVO_OK;
    if (text->incomplete)
        status = evo_error_set(error, EVO_NO_MEMORY, "out of memory");
    else if (!stream->file)
        evo_buffer_append(&stream->held, text->data, text->size);
    else if (text->size > 0 && fwrite(text->data, 1, text->size, stream->file) != text->size)
        status = cannot_write(stream->path, error);
    evo_buffer_free(text);
    return status;
}

evo_status sync_stream(stream *stream, evo_error *error)
{
    if (!stream->file)
        return EVO_OK;
    // A pipe or a terminal cannot be synced, and need not be.
    if (fflush(stream->file) != 0
        || (stream->file != stdout && fsync(fileno(stream->file)) != 0 && errno != EINVAL))
        return cannot_write(stream->path, error);
    return EVO_OK;
}

evo_status cut_stream(stream *stream, uint64_t time, line_time_fn *time_of, evo_error *error)
{
    if (!stream->file)
        return EVO_OK;
    if (fflush(stream->file) != 0)
        return cannot_write(stream->path, error);
    size_t dropped = 0;
    stream->has_last = false;
    off_t kept = scan_earlier(stream, time, time_of, &dropped);
    if (dropped > 0
        && (ftruncate(fileno(stream->file), kept) != 0
            || fseeko(stream->file, kept, SEEK_SET) != 0))
        return cannot_write(stream->path, error);
    return EVO_OK;
}
