// `evosim run` with --image and --video.
#include "playback.h"
#include "worlds.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static int evosim(const char *arguments)
{
    return shell(formatted("'%s' run %s", build_path("examples/console/evosim"), arguments));
}

static double difference_from_step(const movie *movie, size_t frame, uint64_t step)
{
    evo_world *world = run_world("critters", "", 1, step);
    evo_renderer *renderer;
    assert_ok(evo_renderer_create_image(movie->width, movie->height, &renderer, &error));
    assert_ok(evo_world_draw(world, renderer, &error));
    double difference = mean_difference(frame_of(movie, frame), evo_renderer_pixels(renderer),
                                        3 * movie->width * movie->height);
    evo_renderer_destroy(renderer);
    evo_world_destroy(world);
    return difference;
}

static void assert_printed_hash_of_step(uint64_t step)
{
    evo_world *world = run_world("critters", "", 1, step);
    assert_contains(read_file("out"), formatted("%016" PRIx64, evo_world_hash(world)));
    evo_world_destroy(world);
}

START_TEST(the_image_is_the_last_step_in_the_shape_of_the_world)
{
    ck_assert_int_eq(evosim("critters --seed 1 --steps 7 --image last.png"), 0);
    const movie *png = read_png("last.png");
    ck_assert(png->width == 11 * 64 && png->height == 11 * 64);
    ck_assert_double_eq(difference_from_step(png, 0, 7), 0);

    ck_assert_int_eq(evosim("critters --set width=960 --steps 0 --image wide.png"), 0);
    png = read_png("wide.png");
    ck_assert(png->width == 960 && png->height == 64);
}

START_TEST(the_video_has_the_start_and_each_multiple_and_leaves_the_run_alone)
{
    ck_assert_int_eq(evosim("critters --seed 1 --steps 22 --video run.gif --size 65x64 "
                            "--frame-every 5 --frame-rate 10 --stats run.csv --every 3"),
                     0);
    assert_printed_hash_of_step(22);
    const movie *gif = read_gif("run.gif");
    ck_assert(gif->width == 65 && gif->frames == 5 && gif->hundredths == 50);
    for (size_t i = 0; i < gif->frames; i++)
        ck_assert_double_lt(difference_from_step(gif, i, 5 * i),
                            difference_from_step(gif, i, 5 * i + 1) / 4);
}

START_TEST(a_resumed_run_continues_its_own_gif_and_cuts_no_other_film)
{
    setenv("film", "--size 64x64 --frame-every 2 --video", true);
    ck_assert_int_eq(evosim("critters --seed 1 --steps 5 --save early.evo $film run.gif"), 0);
    ck_assert_int_eq(evosim("early.evo --steps 5 --save late.evo $film run.gif"), 0);
    static const char *const refused[][2] = {
        {"early.evo $film run.gif", "has frames from after the snapshot"},
        {"late.evo --video run.gif", "was filmed with another --size"},
        {"late.evo $film other.gif", "is not the film that the snapshot's run made"},
        {"late.evo $film other.mp4", "only a GIF can be continued"},
    };
    write_file("other.gif", "precious");
    write_file("other.mp4", "precious");
    for (size_t i = 0; i < COUNT(refused); i++) {
        ck_assert_int_eq(evosim(refused[i][0]), 1);
        assert_contains(read_file("err"), refused[i][1]);
    }
    const movie *gif = read_gif("run.gif");
    ck_assert_uint_eq(gif->frames, 6);
    for (size_t i = 0; i < gif->frames; i++)
        ck_assert_double_lt(difference_from_step(gif, i, 2 * i),
                            difference_from_step(gif, i, 2 * i + 1) / 4);
}

// The quota ends the first start between two checkpoints.
START_TEST(a_repeated_command_films_each_step_once)
{
    const char *const run =
        "critters --seed 1 --set founders=0 --steps 1500 --save s.evo --stats s.csv "
        "--checkpoint-every 400 --size 16x16 --frame-every 50 --video run.gif";
    ck_assert_int_eq(
        shell(formatted("ulimit -f 80; '%s' run %s", build_path("examples/console/evosim"), run)),
        1);
    size_t frames = read_gif("run.gif")->frames;
    ck_assert(frames > 9 && frames < 31 && (frames - 1) % 8 != 0);
    ck_assert_int_eq(evosim(run), 0);
    assert_contains(read_file("err"), "going on from s.evo");
    ck_assert_uint_eq(read_gif("run.gif")->frames, 31);
}

START_TEST(the_encoder_is_asked_for_h264_and_its_failure_is_seen_whatever_the_parent_ignores)
{
    stand_in_for_ffmpeg("echo \"$@\" >arguments; cat >all; echo disk full >&2; exit 1");
    ck_assert_int_eq(
        shell(formatted("/usr/bin/env --ignore-signal=CHLD '%s' run critters --steps 3 "
                        "--size 64x64 --video run.mp4",
                        build_path("examples/console/evosim"))),
        1);
    assert_contains(read_file("err"), "run.mp4: ffmpeg failed: disk full");
    assert_contains(read_file("arguments"), "-codec:v h264");
}

START_TEST(a_missing_or_dying_encoder_costs_the_run_nothing_else)
{
    static const char *const scripts[] = {NULL, "exit 1", "head -c 99999 >part; kill -SEGV $$",
                                          "cat >all; exit 1"};
    setenv("PATH", ".", true);
    for (size_t i = 0; i < COUNT(scripts); i++) {
        if (scripts[i])
            stand_in_for_ffmpeg(formatted("ulimit -c 0; %s", scripts[i]));
        ck_assert_int_eq(evosim("critters --seed 1 --steps 40 --size 128x128 --video run.mp4 "
                                "--stats run.csv --save run.evo --image last.png --json"),
                         1);
        assert_contains(read_file("err"), "run.mp4: ");
        assert_printed_hash_of_step(40);
        assert_contains(read_file("run.csv"), "\n40,");
        ck_assert(unlink("run.csv") == 0 && unlink("run.evo") == 0 && unlink("last.png") == 0);
    }
}

// A terminal sends Ctrl-C to a whole process group, as this encoder does to its parent's.
START_TEST(ctrl_c_leaves_the_encoder_to_finish_the_video)
{
    stand_in_for_ffmpeg("head -c 1 >first; kill -INT -$PPID; cat >rest; echo finished >state");
    ck_assert_int_eq(shell(formatted("/usr/bin/setsid '%s' run critters --steps 1e9 --size 8x8 "
                                     "--video run.mp4; exit $?",
                                     build_path("examples/console/evosim"))),
                     128 + SIGINT);
    ck_assert_str_eq(read_file("state"), "finished\n");
}

START_TEST(mistakes_are_refused_before_any_file_is_touched)
{
    static const struct {
        const char *arguments, *words;
        int status;
    } mistakes[] = {
        {"--image a.jpg", "must end in .png", 2},
        {"--video a.avi", "must end in .gif or .mp4", 2},
        {"--image none/a.png", "none/a.png: cannot write", 1},
        {"--video none/a.mp4", "none/a.mp4: cannot write", 1},
        {"--image a.png --save ./a.png", "--save and --image both name", 2},
        {"--video source.gif", "--video would overwrite source.gif", 2},
        {"--image a.png --size 640", "--size is \"640\"", 2},
        {"--image a.png --size 0x9", "--size is \"0x9\"", 2},
        {"--image a.png --size 9x-9", "--size is \"9x-9\"", 2},
        {"--image a.png --size 16385x9", "from 1 to 16384", 2},
        {"--video a.gif --frame-rate 51", "--frame-rate is \"51\"", 2},
        {"--size 9x9", "needs --image", 2},
        {"--frame-every 2", "needs --video", 2},
    };
    write_file("source.gif", "{\"world\": \"critters\"}");
    write_file("old.csv", "old");
    for (size_t i = 0; i < COUNT(mistakes); i++) {
        ck_assert_int_eq(evosim(formatted("source.gif --stats old.csv %s", mistakes[i].arguments)),
                         mistakes[i].status);
        assert_contains(read_file("err"), mistakes[i].words);
        ck_assert_str_eq(read_file("old.csv"), "old");
    }
}

TESTS(the_image_is_the_last_step_in_the_shape_of_the_world,
      the_video_has_the_start_and_each_multiple_and_leaves_the_run_alone,
      a_resumed_run_continues_its_own_gif_and_cuts_no_other_film,
      a_repeated_command_films_each_step_once,
      the_encoder_is_asked_for_h264_and_its_failure_is_seen_whatever_the_parent_ignores,
      a_missing_or_dying_encoder_costs_the_run_nothing_else,
      ctrl_c_leaves_the_encoder_to_finish_the_video,
      mistakes_are_refused_before_any_file_is_touched)
