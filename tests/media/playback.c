#include "playback.h"

#include "worlds.h"

#include <gif_lib.h>
#include <png.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>

int shell(const char *command)
{
    int how = system(formatted("{ %s\n} >out 2>err", command));
    ck_assert(WIFEXITED(how));
    return WEXITSTATUS(how);
}

void stand_in_for_ffmpeg(const char *script)
{
    write_file("ffmpeg", formatted("#!/bin/sh\nPATH=/usr/bin:/bin\n%s\n", script));
    ck_assert(chmod("ffmpeg", 0700) == 0 && setenv("PATH", ".", true) == 0);
}

void skip_without_ffmpeg(void)
{
    if (shell("command -v ffmpeg") != 0)
        skip_test("ffmpeg is not installed");
}

static movie *blank_movie(size_t width, size_t height)
{
    static movie latest;
    evo_buffer_free(&latest.pixels);
    latest = (movie){.width = width, .height = height};
    return &latest;
}

static void add_frame(movie *movie, const uint8_t *pixels)
{
    evo_buffer_append(&movie->pixels, pixels, 3 * movie->width * movie->height);
    movie->frames++;
}

const movie *read_png(const char *path)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    ck_assert_msg(png_image_begin_read_from_file(&image, path), "%s: %s", path, image.message);
    image.format = PNG_FORMAT_RGB;
    uint8_t *pixels = malloc(3 * (size_t)image.width * image.height);
    ck_assert(png_image_finish_read(&image, NULL, pixels, 0, NULL));
    movie *movie = blank_movie(image.width, image.height);
    add_frame(movie, pixels);
    free(pixels);
    return movie;
}

static void paint(uint8_t *canvas, int width, const SavedImage *image, int transparent)
{
    const GifImageDesc *box = &image->ImageDesc;
    for (int i = 0; i < box->Width * box->Height; i++) {
        int x = box->Left + i % box->Width, y = box->Top + i / box->Width;
        if (image->RasterBits[i] != transparent)
            memcpy(&canvas[3 * (y * width + x)], &box->ColorMap->Colors[image->RasterBits[i]], 3);
    }
}

const movie *read_gif(const char *path)
{
    GifFileType *gif = DGifOpenFileName(path, NULL);
    ck_assert_msg(gif && DGifSlurp(gif), "%s is not a whole GIF", path);
    movie *movie = blank_movie((size_t)gif->SWidth, (size_t)gif->SHeight);
    uint8_t *canvas = calloc(movie->width * movie->height, 3);
    for (int i = 0; i < gif->ImageCount; i++) {
        GraphicsControlBlock control;
        assert_quietly(DGifSavedExtensionToGCB(gif, i, &control)
                           && control.DisposalMode == DISPOSE_DO_NOT,
                       "frame %d is not laid over the last", i);
        paint(canvas, gif->SWidth, &gif->SavedImages[i], control.TransparentColor);
        add_frame(movie, canvas);
        movie->hundredths += control.DelayTime;
    }
    free(canvas);
    DGifCloseFile(gif, NULL);
    return movie;
}

const movie *read_mp4(const char *path)
{
    ck_assert_int_eq(shell(formatted("ffmpeg -y -i 'file:%s' -f rawvideo -pix_fmt rgb24 frames "
                                     "-frames 1 first.png",
                                     path)),
                     0);
    const movie *first = read_png("first.png");
    movie *movie = blank_movie(first->width, first->height);
    assert_ok(evo_buffer_load(&movie->pixels, "frames", &error));
    movie->frames = movie->pixels.size / (3 * movie->width * movie->height);
    return movie;
}

const uint8_t *frame_of(const movie *movie, size_t index)
{
    assert_quietly(index < movie->frames, "there are only %zu frames", movie->frames);
    return (const uint8_t *)movie->pixels.data + 3 * movie->width * movie->height * index;
}

double mean_difference(const uint8_t *first, const uint8_t *second, size_t size)
{
    double sum = 0;
    for (size_t i = 0; i < size; i++)
        sum += abs(first[i] - second[i]);
    return sum / (double)size;
}

int largest_difference(const uint8_t *first, const uint8_t *second, size_t size)
{
    int largest = 0;
    for (size_t i = 0; i < size; i++)
        largest = abs(first[i] - second[i]) > largest ? abs(first[i] - second[i]) : largest;
    return largest;
}
