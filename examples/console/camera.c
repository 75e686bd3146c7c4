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

evo_status aim_camera(session *session, evo_error *error)
{
    const options *options = session->options;
    camera *camera = &session->camera;
    if (!options->image && !options->video)
        return EVO_OK;
    if (options->frame_rate > MEDIA_HIGHEST_RATE)
        return evo_error_set(error, EVO_INVALID, "--frame-rate is %" PRIu64 "; expected 1 to %d",
                             options->frame_rate, MEDIA_HIGHEST_RATE);
    evo_frame frame;
    evo_status status;
    if ((options->image && (status = media_check_image(options->image, error)))
        || (options->video && (status = media_check_video(options->video, error)))
        || (status = media_frame(session->world, &frame, error)))
        return status;
    camera->width = USUAL_WIDTH;
    camera->height = USUAL_HEIGHT;
    media_fit(&frame, &camera->width, &camera->height);
    if (options->size && (status = parse_size(options->size, camera, error)))
        return status;
    return evo_renderer_create_image(camera->width, camera->height, &camera->renderer, error);
}

static void lose_video(camera *camera, const evo_error *problem)
{
    tell("%s", problem->message);
    media_video_close(camera->video, NULL);
    camera->video = NULL;
    camera->lost_video = true;
}

evo_status start_video(session *session, evo_error *error)
{
    const options *options = session->options;
    camera *camera = &session->camera;
    unsigned rate = options->frame_rate ? (unsigned)options->frame_rate : USUAL_RATE;
    evo_error problem;
    if (options->video
        && media_video_open(options->video, camera->width, camera->height, rate, &camera->video,
                            &problem))
        lose_video(camera, &problem);
    return record_frame(session, error);
}

evo_status record_frame(session *session, evo_error *error)
{
    camera *camera = &session->camera;
    if (!camera->video)
        return EVO_OK;
    evo_status status = evo_world_draw(session->world, camera->renderer, error);
    evo_error problem;
    if (!status && media_video_add(camera->video, evo_renderer_pixels(camera->renderer), &problem))
        lose_video(camera, &problem);
    return status;
}

evo_status write_image(session *session, evo_error *error)
{
    const camera *camera = &session->camera;
    if (!session->options->image)
        return EVO_OK;
    evo_status status = evo_world_draw(session->world, camera->renderer, error);
    return status ? status
                  : media_write_png(session->options->image, evo_renderer_pixels(camera->renderer),
                                    camera->width, camera->height, error);
}

// This comes after the results are written, so an encoder that hangs cannot hold them up.
void close_camera(camera *camera)
{
    evo_error problem;
    evo_status status = media_video_close(camera->video, &problem);
    camera->video = NULL;
    if (status)
        lose_video(camera, &problem);
    evo_renderer_destroy(camera->renderer);
}
