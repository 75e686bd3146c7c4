#include "io/container.h"

#include "base/mix.h"
#include "base/system.h"
#include "base/text.h"

#include <string.h>
#include <zstd_errors.h>

enum { FORMAT_VERSION = 1, COMPRESSION_LEVEL = 1, CHUNK = 1 << 17, DIGEST_SIZE = 8 };

typedef struct header {
    char magic[8];
    uint32_t version, contents;
} header;

// A copy in text mode changes line ends, or spells the first byte in some other encoding.
static bool is_copied_as_text(const char *bytes, size_t size)
{
    char start[17] = "";
    for (size_t i = 0, kept = 0; i < size && i < sizeof start - 1; i++)
        if (bytes[i])
            start[kept++] = bytes[i];
    const char *name = strstr(start, "EVO");
    return name && (name[3] == '\r' || name[3] == '\n') && size >= sizeof(header)
           && memcmp(bytes, EVOI_SNAPSHOT_MAGIC, 8) != 0;
}

bool evoi_is_container(const void *bytes, size_t size)
{
    size_t compared = size < 8 ? size : 8, differences = 0;
    for (size_t i = 0; i < compared; i++)
        differences += ((const char *)bytes)[i] != EVOI_SNAPSHOT_MAGIC[i];
    return (size > 0 && differences <= (compared == 8)) || is_copied_as_text(bytes, size);
}

evoi_packer evoi_packer_start(evoi_contents contents, evo_buffer *output)
{
    evoi_packer packer = {ZSTD_createCCtx(), output, output->size, .file = -1};
    header header = {.version = FORMAT_VERSION, .contents = contents};
    memcpy(header.magic, EVOI_SNAPSHOT_MAGIC, sizeof header.magic);
    evo_buffer_append(output, &header, sizeof header);
    packer.failed = !packer.zstd
                    || ZSTD_isError(ZSTD_CCtx_setParameter(packer.zstd, ZSTD_c_compressionLevel,
                                                           COMPRESSION_LEVEL))
                    || ZSTD_isError(ZSTD_CCtx_setParameter(packer.zstd, ZSTD_c_checksumFlag, 1));
    return packer;
}

void evoi_packer_share(evoi_packer *packer, unsigned threads)
{
    if (packer->zstd && threads > 1)
        ZSTD_CCtx_setParameter(packer->zstd, ZSTD_c_nbWorkers, (int)threads);
}

static void drain(evoi_packer *packer, size_t size)
{
    evo_buffer *output = packer->output;
    packer->digest = evoi_hash_begin(packer->digest, output->data, size);
    packer->written += size;
    packer->reason = evoi_write_all(packer->file, output->data, size);
    packer->failed = packer->reason != 0;
    memmove(output->data, output->data + size, output->size - size);
    output->size -= size;
}

static void compress(evoi_packer *packer, ZSTD_inBuffer input, ZSTD_EndDirective directive)
{
    for (size_t pending = directive == ZSTD_e_end;
         !packer->failed && (input.pos < input.size || pending);) {
        ZSTD_outBuffer room = {evoi_buffer_reserve(packer->output, CHUNK), CHUNK, 0};
        size_t left = room.dst ? ZSTD_compressStream2(packer->zstd, &room, &input, directive) : 0;
        packer->failed = !room.dst || ZSTD_isError(left);
        if (!packer->failed)
            evoi_buffer_commit(packer->output, room.pos);
        if (!packer->failed && packer->file >= 0 && packer->output->size >= CHUNK)
            drain(packer, CHUNK);
        pending = directive == ZSTD_e_end ? left : 0;
    }
}

void evoi_packer_put(evoi_packer *packer, const void *bytes, size_t size)
{
    compress(packer, (ZSTD_inBuffer){bytes, size, 0}, ZSTD_e_continue);
}

void evoi_packer_put_block(evoi_packer *packer, evo_buffer *block)
{
    uint64_t size = block->size;
    packer->failed |= block->incomplete;
    evoi_packer_put(packer, &size, sizeof size);
    evoi_packer_put(packer, block->data, block->size);
    evo_buffer_free(block);
}

evo_status evoi_packer_finish(evoi_packer *packer, evo_error *error)
{
    evo_buffer *output = packer->output;
    compress(packer, (ZSTD_inBuffer){"", 0, 0}, ZSTD_e_end);
    ZSTD_freeCCtx(packer->zstd);
    // zstd's own checksum covers the contents, but not every bit of its frame.
    if (!packer->failed) {
        uint64_t digest = evoi_hash_end(packer->digest, output->data + packer->start,
                                        output->size - packer->start, packer->written);
        evo_buffer_append(output, &digest, sizeof digest);
    }
    if (!packer->failed && !output->incomplete && packer->file >= 0)
        drain(packer, output->size);
    if (!packer->failed && !output->incomplete)
        return EVO_OK;
    output->size = packer->start;
    if (output->data)
        evoi_buffer_commit(output, 0);
    return EVOI_NO_MEMORY(error);
}

void evoi_reader_fail(evoi_reader *reader, const char *format, ...)
{
    if (reader->error->status)
        return;
    va_list args;
    va_start(args, format);
    evoi_error_setv(reader->error, EVO_BAD_FILE, format, args);
    va_end(args);
    evo_error_set(reader->error, EVO_BAD_FILE, "%s: %s", reader->name, reader->error->message);
}

evoi_reader evoi_reader_start(evoi_contents contents, const void *bytes, size_t size, bool checked,
                              const char *name, evo_error *error)
{
    static const char *const held[] = {"something unknown", "a world", "a gene pool"};
    evoi_reader reader = {.name = name, .error = error};
    header header = {0};
    uint64_t digest = 0;
    bool long_enough = size >= sizeof header + DIGEST_SIZE;
    if (long_enough) {
        memcpy(&header, bytes, sizeof header);
        memcpy(&digest, (const char *)bytes + size - DIGEST_SIZE, DIGEST_SIZE);
    }
    // Every later format will end with this same digest, so damage is never taken for novelty.
    if (!evoi_is_container(bytes, size))
        evoi_reader_fail(&reader, "not a snapshot");
    else if (is_copied_as_text(bytes, size))
        evoi_reader_fail(&reader, "the snapshot is damaged, as by a copy in text mode; copy the "
                                  "original again as a binary file");
    else if (!long_enough || (!checked && digest != evoi_hash_bytes(0, bytes, size - DIGEST_SIZE)))
        evoi_reader_fail(&reader, "the snapshot is damaged or cut off: its checksum is wrong");
    else if (header.version != FORMAT_VERSION)
        evoi_reader_fail(&reader,
                         "the snapshot has format %u, but libevosim %s reads up to %d; upgrade it",
                         header.version, evo_version(), FORMAT_VERSION);
    else if (header.contents != contents)
        evoi_reader_fail(&reader, "the snapshot holds %s, not %s",
                         held[header.contents <= EVOI_HOLDS_POOL ? header.contents : 0],
                         held[contents]);
    else if (!(reader.zstd = ZSTD_createDCtx()))
        evo_error_set(error, EVO_NO_MEMORY, "out of memory");
    else
        reader.input = (ZSTD_inBuffer){bytes, size - DIGEST_SIZE, sizeof header};
    return reader;
}

// Stops short if the frame ends, or on failure.
static void decompress(evoi_reader *reader, ZSTD_outBuffer *output)
{
    while (!reader->error->status && !reader->ended && output->pos < output->size) {
        size_t before = output->pos + reader->input.pos;
        size_t left = ZSTD_decompressStream(reader->zstd, output, &reader->input);
        reader->ended = left == 0;
        if (ZSTD_getErrorCode(left) == ZSTD_error_memory_allocation)
            evo_error_set(reader->error, EVO_NO_MEMORY, "out of memory");
        else if (ZSTD_isError(left))
            evoi_reader_fail(reader, "the snapshot is damaged: %s", ZSTD_getErrorName(left));
        else if (!reader->ended && output->pos + reader->input.pos == before)
            evoi_reader_fail(reader, "the snapshot is cut off");
    }
}

bool evoi_reader_take(evoi_reader *reader, void *bytes, size_t size)
{
    ZSTD_outBuffer output = {bytes, size, 0};
    decompress(reader, &output);
    if (output.pos < size)
        evoi_reader_fail(reader, "the snapshot holds less than it says");
    return !reader->error->status;
}

bool evoi_reader_take_block(evoi_reader *reader, size_t limit, evo_buffer *block)
{
    uint64_t size = 0;
    evo_buffer_free(block);
    if (evoi_reader_take(reader, &size, sizeof size) && size > limit)
        evo_error_set(reader->error, limit == EVOI_LARGEST_TEXT ? EVO_BAD_FILE : EVO_NO_MEMORY,
                      "%s: a part of the snapshot needs %.0f bytes of memory, and the limit is %zu",
                      reader->name, (double)size, limit);
    // Piece by piece, so that a size which is a lie costs no memory.
    do {
        size_t piece = size - block->size < CHUNK ? (size_t)size - block->size : CHUNK;
        char *room = reader->error->status ? NULL : evoi_buffer_reserve(block, piece);
        if (room && evoi_reader_take(reader, room, piece))
            evoi_buffer_commit(block, piece);
    } while (!reader->error->status && !evoi_buffer_status(block, reader->error)
             && block->size < size);
    return !reader->error->status;
}

evo_status evoi_reader_finish(evoi_reader *reader, bool whole)
{
    char extra;
    ZSTD_outBuffer output = {&extra, whole, 0};
    decompress(reader, &output);
    if (whole && (output.pos > 0 || reader->input.pos < reader->input.size))
        evoi_reader_fail(reader, "the snapshot holds more than it says");
    ZSTD_freeDCtx(reader->zstd);
    return reader->error->status;
}
