// --image and --video.
#include "runner.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { USUAL_WIDTH = 960, USUAL_HEIGHT = 720, USUAL_RATE = 25, MARKED_BYTES = 4096 };

static evo_status create_renderer(runner *runner, evo_error *error)
{
    film_camera *camera = &runner->camera;
    extent size = runner->options->size;
    evo_frame frame;
    evo_status status = media_frame(runner->world, &frame, error);
    if (status)
        return status;
    camera->width = USUAL_WIDTH;
    camera->height = USUAL_HEIGHT;
    media_fit(&frame, &camera->width, &camera->height);
    camera->width = size.width ? size.width : camera->width;
    camera->height = size.width ? size.height : camera->height;
    return evo_renderer_create_image(camera->width, camera->height, &camera->renderer, error);
}

// The mark of a GIF's first `most` bytes, or of all if it has fewer, short of the one that ends the
// file. Only the last frame's bytes are digested, so a checkpoint costs no more as the film grows.
static bool mark_gif(const char *path, uint64_t most, mark *mark, bool *has_more)
{
    char bytes[MARKED_BYTES];
    struct stat about;
    int file = has_contents(path) && media_can_continue(path) ? open(path, O_RDWR | O_CLOEXEC) : -1;
    if (file < 0)
        return false;
    bool is_read = fsync(file) == 0 && fstat(file, &about) == 0;
    if (is_read) {
        *has_more = (uint64_t)about.st_size - 1 > most;
        mark->count = *has_more ? most : (uint64_t)about.st_size - 1;
        size_t size = mark->count < sizeof bytes ? mark->count : sizeof bytes;
        is_read = pread(file, bytes, size, (off_t)(mark->count - size)) == (ssize_t)size;
        mark->digest = is_read ? digest_bytes(0, bytes, size) : 0;
    }
    close(file);
    return is_read;
}

bool mark_video(const runner *runner, mark *mark)
{
    bool has_more;
    return runner->camera.video && mark_gif(runner->options->video, UINT64_MAX, mark, &has_more);
}

// Frames cannot be compared as lines can, so only a repeated command may film later ones again.
static evo_status continue_video(runner *runner, evo_error *error)
{
    const options *options = runner->options;
    mark wanted, found;
    bool has_more;
    const char *fault = NULL;
    if (!media_can_continue(options->video))
        fault = "exists, and only a GIF can be continued";
    else if (!noted_mark(runner->note, "video", &wanted)
             || !mark_gif(options->video, wanted.count, &found, &has_more)
             || found.count != wanted.count || found.digest != wanted.digest)
        fault = "exists, and is not the film that the snapshot's run made";
    else if (has_more && !runner->repeats)
        fault = "has frames from after the snapshot";
    else if (!has_same_flag(runner->note, options, "size"))
        fault = "was filmed with another --size";
    else
        runner->camera.inherited = wanted.count;
    return fault ? evo_error_set(error, EVO_BAD_FILE,
                                 "%s %s; remove it, or name another file for the rest of the run",
                                 options->video, fault)
                 : EVO_OK;
}

evo_status plan_pictures(runner *runner, evo_error *error)
{
    const options *options = runner->options;
    if ((options->image && media_check_image(options->image, error))
        || (options->video && media_check_video(options->video, error)))
        return EVO_INVALID;
    if (options->video && evo_config_resumes(runner->config) && !runner->was_done
        && has_contents(options->video) && continue_video(runner, error))
        return EVO_BAD_FILE;
    return options->image || options->video ? create_renderer(runner, error) : EVO_OK;
}

// The reason is given again at the end, when it decides the exit status.
static void give_up_video(runner *runner)
{
    film_camera *camera = &runner->camera;
    const listener *listener = &runner->listener;
    if (listener->hear)
        listener->hear(listener->user, evo_world_time(runner->world), camera->failure.message);
    else
        tell("warning: %s; the run goes on", camera->failure.message);
    media_video_close(camera->video, NULL);
    camera->video = NULL;
}

evo_status start_video(runner *runner, evo_error *error)
{
    const options *options = runner->options;
    film_camera *camera = &runner->camera;
    unsigned rate = options->frame_rate ? (unsigned)options->frame_rate : USUAL_RATE;
    if (options->video
        && media_video_continue(options->video, camera->inherited, camera->width, camera->height,
                                rate, &camera->video, &camera->failure))
        give_up_video(runner);
    return camera->inherited ? EVO_OK : record_frame(runner, error);
}

evo_status record_frame(runner *runner, evo_error *error)
{
    film_camera *camera = &runner->camera;
    if (!camera->video)
        return EVO_OK;
    evo_status status = evo_world_draw(runner->world, camera->renderer, error);
    if (!status
        && media_video_add(camera->video, evo_renderer_pixels(camera->renderer), &camera->failure))
        give_up_video(runner);
    return status;
}

evo_status write_image(runner *runner, const char *path, evo_error *error)
{
    const film_camera *camera = &runner->camera;
    evo_status status = camera->renderer ? EVO_OK : create_renderer(runner, error);
    if (status || (status = evo_world_draw(runner->world, camera->renderer, error)))
        return status;
    return media_write_png(path, evo_renderer_pixels(camera->renderer), camera->width,
                           camera->height, error);
}

void stop_video(film_camera *camera)
{
    media_video_close(camera->video, &camera->failure);
    camera->video = NULL;
}
