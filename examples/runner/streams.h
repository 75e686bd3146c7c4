// Files that grow line by line, and that a resumed run continues with no line lost or doubled.
//
// A file may go on past the snapshot that is resumed: after a kill, or because the snapshot is an
// early one. Those lines are never dropped. The run compares what it writes with them, and fails at
// the first difference.
#ifndef STREAMS_H
#define STREAMS_H

#include <evosim/evosim.h>

#include <stdio.h>
#include <sys/types.h>

// How far a file has got. Line endings, empty lines and a byte-order mark make no difference to it.
typedef struct mark {
    uint64_t count, digest;
} mark;

typedef struct stream {
    const char *name;                      // of its flag
    const char *path;                      // NULL if it is not written
    uint64_t (*step_of)(const char *line); // NULL for standard output
    evo_buffer header;

    mark mark;        // of the lines up to the world's step
    uint64_t covered; // one more than the step of the last of those, or 0
    evo_buffer held;  // what is yet to go to the file
    int file;
    bool is_open, is_plain, has_returns, has_grown;
    off_t inherited; // the size of what was there before
    off_t synced;    // and the size at the last save

    FILE *earlier; // NULL once there is no more to read
    char *line;    // the next that the file holds, without its ending
    size_t room;
    bool is_torn; // it has no ending

    evo_error failure; // the first; nothing is written after it
    bool differs;      // the failure is that the file holds another history
} stream;

// Folds bytes into a digest, which starts as 0.
uint64_t digest_bytes(uint64_t digest, const void *bytes, size_t size);

// Starts to read the file from its top. False unless it is a plain file that holds a line.
bool read_earlier(stream *stream);

// Takes the file's next line as this history's.
void accept_line(stream *stream);

// Accepts the header, and the lines up to step `time`.
void accept_until(stream *stream, uint64_t time);

// Starts again as if the file were empty.
void forget_earlier(stream *stream);

// Unless it is `continued`, the file is emptied.
void open_stream(stream *stream, bool continued);

// Adds whole lines.
void write_stream(stream *stream, const evo_buffer *text);

// Fails if the file has a line from before step `time` that the run has not written.
void check_progress(stream *stream, uint64_t time);
void fail_as_different(stream *stream);
void flush_stream(stream *stream);
void sync_stream(stream *stream);

// Drops this run's lines after step `time`, unless they have gone down a pipe.
void cut_stream(stream *stream, uint64_t time);

// With `undo`, what was added since the last sync is taken back.
void close_stream(stream *stream, bool undo);

#endif
