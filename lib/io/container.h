// The outside of a snapshot: a fixed header, one zstd frame, and a digest of both. What is inside
// is streamed, so that it never stands in memory a second time.
#ifndef EVOI_CONTAINER_H
#define EVOI_CONTAINER_H

#include <evosim/status.h>

#include <zstd.h>

typedef enum evoi_contents { EVOI_HOLDS_WORLD = 1, EVOI_HOLDS_POOL = 2 } evoi_contents;

// Whether the bytes start as a snapshot does, or would have but for one damaged byte, a cut or a
// copy in text mode.
bool evoi_is_container(const void *bytes, size_t size);

// A failure is kept until evoi_packer_finish().
typedef struct evoi_packer {
    ZSTD_CCtx *zstd;
    evo_buffer *output;
    size_t start;
    bool failed;
    int file, reason;         // if the former is not -1, `output` is emptied into it; an errno
    uint64_t digest, written; // of what has gone there
} evoi_packer;

evoi_packer evoi_packer_start(evoi_contents contents, evo_buffer *output);
// Before anything is put: lets zstd use so many threads, if it was built with them.
void evoi_packer_share(evoi_packer *packer, unsigned threads);
void evoi_packer_put(evoi_packer *packer, const void *bytes, size_t size);

// Puts the size of `block` and its bytes, and empties it.
void evoi_packer_put_block(evoi_packer *packer, evo_buffer *block);

// After a failure, the output is as it was before the start.
evo_status evoi_packer_finish(evoi_packer *packer, evo_error *error);

// The first failure goes to `error`, whose status must start as EVO_OK. Later calls do nothing.
typedef struct evoi_reader {
    ZSTD_DCtx *zstd;
    ZSTD_inBuffer input;
    const char *name;
    evo_error *error;
    bool ended;
} evoi_reader;

// Checks the header, and unless the bytes have been checked before, the digest.
evoi_reader evoi_reader_start(evoi_contents contents, const void *bytes, size_t size, bool checked,
                              const char *name, evo_error *error);
bool evoi_reader_take(evoi_reader *reader, void *bytes, size_t size);

// Replaces what `block` held by a block of at most `limit` bytes.
bool evoi_reader_take_block(evoi_reader *reader, size_t limit, evo_buffer *block);

// Refuses contents that make no sense, though they are as they were written.
void evoi_reader_fail(evoi_reader *reader, const char *format, ...) EVO_PRINTF(2);

// With `whole`, it is an error if anything is left.
evo_status evoi_reader_finish(evoi_reader *reader, bool whole);

#endif
