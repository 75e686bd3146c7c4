// Running programs, and reading back the pictures that they make.
#ifndef PLAYBACK_H
#define PLAYBACK_H

#include "support.h"

// Runs a shell command, with its standard output in "out" and its standard error in "err".
// Returns its exit status.
int shell(const char *command);

// Makes a script the only ffmpeg on the PATH.
void stand_in_for_ffmpeg(const char *script);
void skip_without_ffmpeg(void);

// Frames of red, green and blue bytes, one after another, as a player would show them.
typedef struct movie {
    size_t width, height, frames;
    int hundredths; // of a second, in all
    evo_buffer pixels;
} movie;

// What these return is valid until the next of them is called.
const movie *read_png(const char *path);
const movie *read_gif(const char *path);
const movie *read_mp4(const char *path);

const uint8_t *frame_of(const movie *movie, size_t index);

// The mean and the largest difference between two runs of bytes.
double mean_difference(const uint8_t *first, const uint8_t *second, size_t size);
int largest_difference(const uint8_t *first, const uint8_t *second, size_t size);

#endif
