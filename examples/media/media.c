#include "encoders.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

struct media_video {
    const encoder *encoder;
    void *state;
    film film;
    evo_error failure;
    char path[];
};

bool media_has_ending(const char *path, const char *ending)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, ending) == 0;
}

evo_status media_check_size(const char *path, size_t width, size_t height, evo_error *error)
{
    if (width < 1 || height < 1 || width > MEDIA_LONGEST_SIDE || height > MEDIA_LONGEST_SIDE)
        return evo_error_set(error, EVO_INVALID,
                             "%s: the size is %zu by %zu; expected 1 to %d pixels a side", path,
                             width, height, MEDIA_LONGEST_SIDE);
    return EVO_OK;
}

static const encoder *encoder_for(const char *path, evo_error *error)
{
    if (media_has_ending(path, ".mp4"))
        return &media_mp4;
    if (!media_has_ending(path, ".gif")) {
        evo_error_set(error, EVO_INVALID, "%s: a video's name must end in .gif or .mp4", path);
        return NULL;
    }
#ifdef HAS_GIF
    return &media_gif;
#else
    evo_error_set(error, EVO_INVALID,
                  "%s: this build cannot write GIF; install giflib and build again", path);
    return NULL;
#endif
}

evo_status media_check_video(const char *path, evo_error *error)
{
    return encoder_for(path, error) ? EVO_OK : EVO_INVALID;
}

bool media_can_continue(const char *path)
{
    return media_has_ending(path, ".gif");
}

evo_status media_video_open(const char *path, size_t width, size_t height, unsigned rate,
                            media_video **video, evo_error *error)
{
    return media_video_continue(path, 0, width, height, rate, video, error);
}

evo_status media_video_continue(const char *path, uint64_t kept, size_t width, size_t height,
                                unsigned rate, media_video **video, evo_error *error)
{
    *video = NULL;
    const encoder *encoder = encoder_for(path, error);
    if (!encoder || media_check_size(path, width, height, error))
        return EVO_INVALID;
    if (rate < 1 || rate > MEDIA_HIGHEST_RATE)
        return evo_error_set(error, EVO_INVALID, "%s: %u frames a second; expected 1 to %d", path,
                             rate, MEDIA_HIGHEST_RATE);
    size_t path_size = strlen(path) + 1;
    media_video *made = malloc(sizeof *made + path_size);
    void *state = calloc(1, encoder->size);
    if (!made || !state) {
        free(made);
        free(state);
        return evo_error_set(error, EVO_NO_MEMORY, "out of memory");
    }
    *made = (media_video){encoder, state, .film = {made->path, width, height, rate, kept}};
    memcpy(made->path, path, path_size);
    if (encoder->open(state, &made->film, &made->failure))
        return media_video_close(made, error);
    *video = made;
    return EVO_OK;
}

static evo_status outcome(const media_video *video, evo_error *error)
{
    if (video->failure.status && error)
        *error = video->failure;
    return video->failure.status;
}

evo_status media_video_add(media_video *video, const uint8_t *pixels, evo_error *error)
{
    if (!video->failure.status)
        video->encoder->add(video->state, &video->film, pixels, &video->failure);
    return outcome(video, error);
}

evo_status media_video_close(media_video *video, evo_error *error)
{
    if (!video)
        return EVO_OK;
    video->encoder->close(video->state, &video->film,
                          video->failure.status ? NULL : &video->failure);
    evo_status status = outcome(video, error);
    free(video->state);
    free(video);
    return status;
}
