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

evo_status check_stream(const char *path, const char *header, evo_error *error)
{
    FILE *file = path ? open_earlier(path) : NULL;
    bool fits = true;
    for (int next; file && *header && fits && (next = getc(file)) != EOF; header++)
        fits = next == (unsigned char)*header || (next == '\r' && *header == '\n');
    if (file)
        fclose(file);
    return fits ? EVO_OK
                : evo_error_set(error, EVO_BAD_FILE,
                                "%s does not start as this run's would, so it cannot be continued; "
                                "name another file",
                                path);
}

// How many bytes to keep. A last line without its end was cut off by a crash.
static off_t scan_earlier(stream *stream, bool has_header, uint64_t resumed, line_time_fn *time_of)
{
    FILE *file = open_earlier(stream->path);
    char *line = NULL;
    size_t room = 0;
    off_t kept = 0;
    for (ssize_t size; file && (size = getline(&line, &room, file)) > 0 && line[size - 1] == '\n';
         kept += size) {
        if (has_header && kept == 0)
            continue;
        if (time_of(line) > resumed)
            break;
        stream->has_last = true;
        stream->last = time_of(line);
    }
    free(line);
    if (file)
        fclose(file);
    return kept;
}

evo_status open_stream(stream *stream, const char *path, const char *header,
                       const uint64_t *resumed, line_time_fn *time_of, evo_error *error)
{
    if (!(stream->path = path))
        return EVO_OK;
    off_t kept = resumed ? scan_earlier(stream, header[0], *resumed, time_of) : 0;
    if ((kept > 0 && truncate(path, kept) != 0)
        || !(stream->file = fopen(path, kept > 0 ? "a" : "w"))
        || (kept == 0 && fputs(header, stream->file) < 0))
        return cannot_write(path, error);
    return fflush(stream->file) == 0 ? EVO_OK : cannot_write(path, error);
}

evo_status write_stream(stream *stream, evo_buffer *text, evo_error *error)
{
    evo_status status = EVO_OK;
    if (text->incomplete)
        status = evo_error_set(error, EVO_NO_MEMORY, "out of memory");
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
