// What lies behind media.h.
#ifndef ENCODERS_H
#define ENCODERS_H

#include "media.h"

typedef struct film {
    const char *path;
    size_t width, height;
    unsigned rate;
    uint64_t kept; // bytes of the file that it goes on from
} film;

// `state` is `size` bytes that start as zeros. `close` always follows `open`, even one that failed.
typedef struct encoder {
    size_t size;
    evo_status (*open)(void *state, const film *film, evo_error *error);
    evo_status (*add)(void *state, const film *film, const uint8_t *pixels, evo_error *error);
    evo_status (*close)(void *state, const film *film, evo_error *error);
} encoder;

extern const encoder media_gif, media_mp4;

bool media_has_ending(const char *path, const char *ending);
evo_status media_check_size(const char *path, size_t width, size_t height, evo_error *error);

#endif
