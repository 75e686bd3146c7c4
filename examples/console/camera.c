// --image and --video.
#include "console.h"

#include <inttypes.h>
#include <stdlib.h>

enum { USUAL_WIDTH = 960, USUAL_HEIGHT = 720, USUAL_RATE = 25 };

static evo_status parse_size(const char *text, camera *camera, evo_error *error)
{
    char *end;
    camera->width = strtoul(text, &end, 10);
    camera->height = *end == 'x' ? strtoul(end + 1, &end, 10) : 0;
    if (*end || camera->width < 1 || camera->width > MEDIA_LONGEST_SIDE || camera->height < 1
        || camera->height > MEDIA_LONGEST_SIDE)
        return evo_error_set(error, EVO_INVALID,
                             "--size is \"%s\"; expected two numbers from 1 to %d, as in 640x480",
                             text, MEDIA_LONGEST_SIDE);
    return EVO_OK;
}

static evo_status create_renderer(session *session, evo_error *error)
{
    camera *camera = &session->camera;
    const char *size = session->options->size;
    evo_frame frame;
    evo_status status = media_frame(session->world, &frame, error);
    if (status)
        return status;
    camera->width = USUAL_WIDTH;
    camera->height = USUAL_HEIGHT;
    media_fit(&frame, &camera->width, &camera->height);
    if (size && (status = parse_size(size, camera, error)))
        return status;
    return evo_renderer_create_image(camera->width, camera->height, &camera->renderer, error);
}

evo_status aim_camera(session *session, evo_error *error)
{
    const options *options = session->options;
    if (options->frame_rate > MEDIA_HIGHEST_RATE)
        return evo_error_set(error, EVO_INVALID, "--frame-rate is %" PRIu64 "; expected 1 to %d",
                             options->frame_rate, MEDIA_HIGHEST_RATE);
    if ((options->image && media_check_image(options->image, error))
        || (options->video && media_check_video(options->video, error)))
        return EVO_INVALID;
    return options->image || options->video ? create_renderer(session, error) : EVO_OK;
}

// The reason is given again at the end, when it decides the exit status.
static void give_up_video(session *session)
{
    camera *camera = &session->camera;
    const listener *listener = &session->listener;
    if (listener->hear)
        listener->hear(listener->user, evo_world_time(session->world), camera->failure.message);
    else
        tell("warning: %s; the run goes on", camera->failure.message);
    media_video_close(camera->video, NULL);
    camera->video = NULL;
}

evo_status start_video(session *session, evo_error *error)
{
    const options *options = session->options;
    camera *camera = &session->camera;
    unsigned rate = options->frame_rate ? (unsigned)options->frame_rate : USUAL_RATE;
    if (options->video
        && media_video_open(options->video, camera->width, camera->height, rate, &camera->video,
                            &camera->failure))
        give_up_video(session);
    return record_frame(session, error);
}

evo_status record_frame(session *session, evo_error *error)
{
    camera *camera = &session->camera;
    if (!camera->video)
        return EVO_OK;
    evo_status status = evo_world_draw(session->world, camera->renderer, error);
    if (!status
        && media_video_add(camera->video, evo_renderer_pixels(camera->renderer), &camera->failure))
        give_up_video(session);
    return status;
}

evo_status write_image(session *session, const char *path, evo_error *error)
{
    const camera *camera = &session->camera;
    evo_status status = camera->renderer ? EVO_OK : create_renderer(session, error);
    if (status || (status = evo_world_draw(session->world, camera->renderer, error)))
        return status;
    return media_write_png(path, evo_renderer_pixels(camera->renderer), camera->width,
                           camera->height, error);
}

// This comes after the results are written, so an encoder that hangs now cannot hold them up.
void close_camera(camera *camera)
{
    media_video_close(camera->video, &camera->failure);
    evo_renderer_destroy(camera->renderer);
}
