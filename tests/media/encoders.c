#include "media.h"
#include "playback.h"
#include "worlds.h"

#include <evosim/random.h>

#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>

enum { WIDTH = 101, HEIGHT = 77, SIZE = 3 * WIDTH * HEIGHT };

// An orange square that moves over a blue ground.
static const uint8_t *scene(size_t time)
{
    static uint8_t pixels[SIZE];
    static const uint8_t colours[2][3] = {{0x11, 0x35, 0x9b}, {0xfd, 0x81, 0x27}};
    for (size_t i = 0; i < WIDTH * HEIGHT; i++)
        memcpy(&pixels[3 * i], colours[i % WIDTH - time < 20 && i / WIDTH - 10 < 20], 3);
    return pixels;
}

static const uint8_t *noise(size_t time)
{
    static uint8_t pixels[SIZE];
    evo_random random = evo_random_seed(time);
    for (size_t i = 0; i < SIZE; i++)
        pixels[i] = (uint8_t)evo_random_below(&random, 256);
    return pixels;
}

static const uint8_t *still(size_t time)
{
    (void)time;
    return noise(0);
}

// Goes on after a failure, as a careless caller would.
static evo_status record(const char *path, const uint8_t *(*frame)(size_t), size_t frames)
{
    media_video *video;
    evo_status status = media_video_open(path, WIDTH, HEIGHT, 30, &video, &error);
    for (size_t i = 0; i < frames && !status; i++)
        media_video_add(video, frame(i), NULL);
    return status ? status : media_video_close(video, &error);
}

static struct stat about(const char *path)
{
    struct stat about;
    ck_assert(stat(path, &about) == 0);
    return about;
}

START_TEST(a_png_holds_every_byte)
{
    assert_ok(media_write_png("noise.PNG", noise(0), WIDTH, HEIGHT, &error));
    const movie *png = read_png("noise.PNG");
    ck_assert(png->width == WIDTH && png->height == HEIGHT);
    ck_assert_int_eq(largest_difference(frame_of(png, 0), noise(0), SIZE), 0);
}

START_TEST(a_gif_keeps_flat_colours_exactly_and_its_rate)
{
    assert_ok(record("scene.gif", scene, 30));
    const movie *gif = read_gif("scene.gif");
    ck_assert(gif->width == WIDTH && gif->height == HEIGHT && gif->frames == 30);
    ck_assert_int_eq(gif->hundredths, 100);
    for (size_t i = 0; i < 30; i++)
        ck_assert_int_eq(largest_difference(frame_of(gif, i), scene(i), SIZE), 0);
}

// An even grid of 216 colours would be off by a quarter of 256 / 6, on average.
START_TEST(a_gif_of_noise_is_as_near_as_an_even_palette)
{
    assert_ok(record("noise.gif", noise, 2));
    const movie *gif = read_gif("noise.gif");
    for (size_t i = 0; i < 2; i++)
        ck_assert_double_lt(mean_difference(frame_of(gif, i), noise(i), SIZE), 256 / 6.0 / 4);
}

START_TEST(a_gif_of_a_colourful_world_does_not_drift_from_it)
{
    enum { FRAMES = 40 };
    evo_world *world = make_world("blobs", "", 1);
    evo_renderer *renderer;
    media_video *video;
    assert_ok(evo_renderer_create_image(WIDTH, HEIGHT, &renderer, &error));
    assert_ok(media_video_open("blobs.gif", WIDTH, HEIGHT, 25, &video, &error));
    for (int i = 0; i < FRAMES; i++)
        assert_ok(evo_world_step(world, 5, &error) || evo_world_draw(world, renderer, &error)
                  || media_video_add(video, evo_renderer_pixels(renderer), &error));
    assert_ok(media_video_close(video, &error));
    const uint8_t *last = frame_of(read_gif("blobs.gif"), FRAMES - 1);
    ck_assert_int_le(largest_difference(last, evo_renderer_pixels(renderer), SIZE), 24 + 3);
    ck_assert_double_lt(mean_difference(last, evo_renderer_pixels(renderer), SIZE), 3);
    evo_renderer_destroy(renderer);
    evo_world_destroy(world);
}

START_TEST(a_frame_that_changes_nothing_costs_a_few_bytes)
{
    assert_ok(record("one.gif", still, 1));
    assert_ok(record("many.gif", still, 101));
    ck_assert_int_le(about("many.gif").st_size - about("one.gif").st_size, 100 * 30);
    const movie *gif = read_gif("many.gif");
    ck_assert_int_eq(largest_difference(frame_of(gif, 0), frame_of(gif, 100), SIZE), 0);
}

START_TEST(files_get_the_permissions_of_the_umask)
{
    umask(022);
    assert_ok(record("scene.gif", scene, 1));
    assert_ok(media_write_png("scene.png", scene(0), WIDTH, HEIGHT, &error));
    ck_assert_uint_eq(about("scene.gif").st_mode & 0777, 0644);
    ck_assert_uint_eq(about("scene.png").st_mode & 0777, 0644);
}

START_TEST(a_file_that_cannot_be_written_is_named)
{
    assert_fails(record("none/a.gif", scene, 1), EVO_IO, "none/a.gif: cannot write: No such");
    assert_fails(media_write_png("none/a.png", scene(0), 1, 1, &error), EVO_IO, "none/a.png");
    signal(SIGXFSZ, SIG_IGN);
    ck_assert(setrlimit(RLIMIT_FSIZE, &(struct rlimit){50000, 50000}) == 0);
    assert_fails(record("large.gif", noise, 8), EVO_IO, "large.gif: cannot write: File too large");
}

START_TEST(wrong_names_sizes_and_rates_are_refused)
{
    media_video *video;
    assert_fails(record("a.avi", scene, 1), EVO_INVALID, "must end in .gif or .mp4");
    assert_fails(media_write_png("png", scene(0), 1, 1, &error), EVO_INVALID, "must end in .png");
    assert_fails(media_write_png("a.png", scene(0), 0, 1, &error), EVO_INVALID, "0 by 1");
    assert_fails(media_video_open("a.gif", 16385, 1, 1, &video, &error), EVO_INVALID, "16385 by");
    assert_fails(media_video_open("a.gif", 1, 1, 51, &video, &error), EVO_INVALID, "51 frames");
    ck_assert_ptr_null(video);
}

START_TEST(an_mp4_of_odd_sides_and_an_odd_name_shows_the_scene)
{
    static const char name[] = "-an odd:name %d; $(false).mp4";
    skip_without_ffmpeg();
    assert_ok(record(name, scene, 10));
    const movie *mp4 = read_mp4(name);
    ck_assert(mp4->width == WIDTH + 1 && mp4->height == HEIGHT + 1 && mp4->frames == 10);
    for (size_t x = 19; x < WIDTH; x += 40)
        ck_assert_int_le(largest_difference(&frame_of(mp4, 9)[3 * (20 * mp4->width + x)],
                                            &scene(9)[3 * (20 * WIDTH + x)], 3),
                         8);
}

// SIGPIPE is not ignored here, so it would end the test.
START_TEST(an_encoder_that_is_missing_or_dies_is_an_error_with_its_reason)
{
    setenv("PATH", ".", true);
    assert_fails(record("a.mp4", scene, 1), EVO_IO, "a.mp4: cannot start ffmpeg");
    stand_in_for_ffmpeg("echo 'No codec' >&2; exit 1");
    assert_fails(record("a.mp4", scene, 200), EVO_IO, "a.mp4: ffmpeg failed: No codec");
    stand_in_for_ffmpeg("head -c 30000 >part; kill -KILL $$");
    assert_fails(record("a.mp4", scene, 200), EVO_IO, "Killed");
    stand_in_for_ffmpeg("exit 0");
    assert_fails(record("a.mp4", scene, 200), EVO_IO, "without saying why");
    stand_in_for_ffmpeg("cat >all; echo 'Disk full' >&2; exit 1");
    assert_fails(record("a.mp4", scene, 2), EVO_IO, "Disk full");
    ck_assert_int_eq(about("all").st_size, 2 * SIZE);
}

TESTS(a_png_holds_every_byte, a_gif_keeps_flat_colours_exactly_and_its_rate,
      a_gif_of_noise_is_as_near_as_an_even_palette,
      a_gif_of_a_colourful_world_does_not_drift_from_it,
      a_frame_that_changes_nothing_costs_a_few_bytes, files_get_the_permissions_of_the_umask,
      a_file_that_cannot_be_written_is_named, wrong_names_sizes_and_rates_are_refused,
      an_mp4_of_odd_sides_and_an_odd_name_shows_the_scene,
      an_encoder_that_is_missing_or_dies_is_an_error_with_its_reason)
