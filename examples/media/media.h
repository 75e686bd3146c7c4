// Pictures and films, for the front ends.
//
// Pixels are red, green and blue bytes, row by row from the top, without padding, as
// evo_renderer_pixels() gives them. A side is 1 to 16,384 pixels. New files get the permissions
// that the umask allows.
#ifndef MEDIA_H
#define MEDIA_H

#include <evosim/render.h>

enum { MEDIA_LONGEST_SIDE = 16384, MEDIA_HIGHEST_RATE = 50 };

// These refuse, with EVO_INVALID, a name with another ending than .png (or .gif and .mp4), and a
// format that this build lacks. They touch no file.
evo_status media_check_image(const char *path, evo_error *error);
evo_status media_check_video(const char *path, evo_error *error);

// Replaces the file atomically.
evo_status media_write_png(const char *path, const uint8_t *pixels, size_t width, size_t height,
                           evo_error *error);

typedef struct media_video media_video;

// Starts a GIF that loops, or an MP4, as the name's ending says. `rate` is 1 to 50 frames a second.
// MP4 is H.264, by ffmpeg from the PATH, and an odd side gains a black line. `*video` is NULL on
// failure.
evo_status media_video_open(const char *path, size_t width, size_t height, unsigned rate,
                            media_video **video, evo_error *error);

// Only a GIF can be continued. It is a whole file after each frame, and its last byte ends it.
bool media_can_continue(const char *path);

// Goes on after the first `kept` bytes of a GIF of this size, which end with a frame. With none
// kept, it is media_video_open().
evo_status media_video_continue(const char *path, uint64_t kept, size_t width, size_t height,
                                unsigned rate, media_video **video, evo_error *error);

// Adds a frame. After a failure, this and media_video_close() repeat the same error.
// An encoder that dies raises no SIGPIPE, and one that hangs is ended within two minutes.
evo_status media_video_add(media_video *video, const uint8_t *pixels, evo_error *error);

// Finishes the file and frees `video`, even on failure. It accepts NULL.
evo_status media_video_close(media_video *video, evo_error *error);

// The part of the plane that the world's picture covers. It fails if the model draws nothing.
evo_status media_frame(evo_world *world, evo_frame *frame, evo_error *error);

// Shrinks a size to the frame's proportions. A frame that fits twice over is magnified a whole
// number of times, so that a grid's cells are all alike.
void media_fit(const evo_frame *frame, size_t *width, size_t *height);

#endif
