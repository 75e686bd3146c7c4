// A frame holds only the pixels that changed, in a palette of its own. The rest are transparent.
#include "encoders.h"
#include "palette.h"

#include <errno.h>
#include <gif_lib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct gif {
    FILE *file;
    evo_buffer bytes; // that are yet to go to the file
    GifFileType *encoder;
    uint64_t frames;
    uint8_t *previous;
    GifPixelType line[MEDIA_LONGEST_SIDE];
    palette palette;
} gif;

// From (left, top) up to (right, bottom).
typedef struct box {
    size_t left, top, right, bottom;
} box;

// giflib fails only when a write or an allocation does, and both set errno.
static evo_status cannot_write(const film *film, evo_error *error)
{
    return evo_error_set(error, EVO_IO, "%s: cannot write: %s", film->path, strerror(errno));
}

static int write_bytes(GifFileType *encoder, const GifByteType *bytes, int size)
{
    evo_buffer_append(encoder->UserData, bytes, (size_t)size);
    return size;
}

// A frame goes in one write, with the trailer that the next will replace, so that the file is whole
// whenever the process is ended. A pipe gets its trailer only at the end.
static bool flush(gif *gif, bool is_last)
{
    bool has_trailer = !is_last && ftello(gif->file) >= 0;
    evo_buffer_append(&gif->bytes, ";", has_trailer);
    errno = ENOMEM;
    bool sound = !gif->bytes.incomplete
                 && fwrite(gif->bytes.data, 1, gif->bytes.size, gif->file) == gif->bytes.size
                 && (!has_trailer || fseeko(gif->file, -1, SEEK_CUR) == 0);
    evo_buffer_free(&gif->bytes);
    return sound;
}

static bool put_endless_loop(GifFileType *encoder)
{
    static const char application[] = "NETSCAPE2.0", for_ever[] = {1, 0, 0};
    return EGifPutExtensionLeader(encoder, APPLICATION_EXT_FUNC_CODE)
           && EGifPutExtensionBlock(encoder, sizeof application - 1, application)
           && EGifPutExtensionBlock(encoder, sizeof for_ever, for_ever)
           && EGifPutExtensionTrailer(encoder);
}

// The file is opened here because giflib would make it readable by its owner alone.
static evo_status open_gif(void *state, const film *film, evo_error *error)
{
    gif *gif = state;
    if (!(gif->previous = malloc(3 * film->width * film->height))
        || !(gif->file = fopen(film->path, film->kept ? "r+be" : "wbe"))
        || setvbuf(gif->file, NULL, _IONBF, 0) != 0
        || !(gif->encoder = EGifOpen(&gif->bytes, write_bytes, NULL)))
        return cannot_write(film, error);
    EGifSetGifVersion(gif->encoder, true);
    bool sound = EGifPutScreenDesc(gif->encoder, (int)film->width, (int)film->height, 8, 0, NULL)
                 && put_endless_loop(gif->encoder);
    if (film->kept) {
        gif->bytes.size = 0; // the file has its header
        sound = sound && ftruncate(fileno(gif->file), (off_t)film->kept + 1) == 0
                && fseeko(gif->file, (off_t)film->kept, SEEK_SET) == 0;
    }
    return sound && flush(gif, false) ? EVO_OK : cannot_write(film, error);
}

static uint32_t colour_at(const uint8_t *pixels, size_t index)
{
    const uint8_t *pixel = pixels + 3 * index;
    return (uint32_t)(pixel[0] << 16 | pixel[1] << 8 | pixel[2]);
}

static bool has_changed(const gif *gif, const uint8_t *pixels, size_t index)
{
    return gif->frames == 0 || colour_at(pixels, index) != colour_at(gif->previous, index);
}

// Counts their colours, and returns the box around them. A frame needs at least one pixel.
static box survey_changes(gif *gif, const film *film, const uint8_t *pixels)
{
    box changed = {film->width, film->height, 0, 0};
    palette_clear(&gif->palette);
    for (size_t y = 0, index = 0; y < film->height; y++) {
        for (size_t x = 0; x < film->width; x++, index++) {
            if (!has_changed(gif, pixels, index))
                continue;
            palette_count(&gif->palette, colour_at(pixels, index));
            changed.left = x < changed.left ? x : changed.left;
            changed.top = y < changed.top ? y : changed.top;
            changed.right = x < changed.right ? changed.right : x + 1;
            changed.bottom = y + 1;
        }
    }
    return changed.right ? changed : (box){0, 0, 1, 1};
}

// Delays are whole hundredths of a second, so they vary to keep the rate.
static bool put_timing(const gif *gif, unsigned rate)
{
    GraphicsControlBlock control = {
        .DisposalMode = DISPOSE_DO_NOT,
        .DelayTime = (int)(100 * (gif->frames + 1) / rate - 100 * gif->frames / rate),
        .TransparentColor = gif->frames ? (int)gif->palette.entry_count : NO_TRANSPARENT_COLOR,
    };
    GifByteType bytes[4];
    return EGifPutExtension(gif->encoder, GRAPHICS_EXT_FUNC_CODE,
                            (int)EGifGCBToExtension(&control, bytes), bytes);
}

static bool put_palette(const gif *gif, box box)
{
    GifColorType colours[PALETTE_MOST + 1] = {{0}};
    for (size_t i = 0; i < gif->palette.entry_count; i++) {
        uint32_t colour = gif->palette.entries[i];
        colours[i] = (GifColorType){colour >> 16 & 255, colour >> 8 & 255, colour & 255};
    }
    int bits = GifBitSize((int)gif->palette.entry_count + 1);
    ColorMapObject map = {.ColorCount = 1 << bits, .BitsPerPixel = bits, .Colors = colours};
    return EGifPutImageDesc(gif->encoder, (int)box.left, (int)box.top, (int)(box.right - box.left),
                            (int)(box.bottom - box.top), false, &map);
}

static bool put_pixels(gif *gif, const film *film, const uint8_t *pixels, box box)
{
    for (size_t y = box.top; y < box.bottom; y++) {
        for (size_t x = box.left, index = y * film->width + x; x < box.right; x++, index++)
            gif->line[x] = has_changed(gif, pixels, index)
                               ? palette_entry(&gif->palette, colour_at(pixels, index))
                               : (GifPixelType)gif->palette.entry_count;
        if (!EGifPutLine(gif->encoder, gif->line + box.left, (int)(box.right - box.left)))
            return false;
    }
    return true;
}

static evo_status add_to_gif(void *state, const film *film, const uint8_t *pixels, evo_error *error)
{
    gif *gif = state;
    box changed = survey_changes(gif, film, pixels);
    palette_choose(&gif->palette);
    if (!put_timing(gif, film->rate) || !put_palette(gif, changed)
        || !put_pixels(gif, film, pixels, changed) || !flush(gif, false))
        return cannot_write(film, error);
    memcpy(gif->previous, pixels, 3 * film->width * film->height);
    gif->frames++;
    return EVO_OK;
}

static evo_status close_gif(void *state, const film *film, evo_error *error)
{
    gif *gif = state;
    free(gif->previous);
    bool sound = !gif->encoder || (EGifCloseFile(gif->encoder, NULL) && flush(gif, true));
    evo_buffer_free(&gif->bytes);
    sound &= !gif->file || fclose(gif->file) == 0;
    return sound ? EVO_OK : cannot_write(film, error);
}

const encoder media_gif = {sizeof(gif), open_gif, add_to_gif, close_gif};
