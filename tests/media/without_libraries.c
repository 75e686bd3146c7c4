// Built from the sources as they are without libpng and giflib.
#include "media.h"
#include "support.h"

#include <unistd.h>

START_TEST(a_missing_library_is_named_before_any_file_is_made)
{
    const uint8_t pixel[3] = {0};
    media_video *video;
    assert_fails(media_check_image("a.png", &error), EVO_INVALID, "install libpng");
    assert_fails(media_write_png("a.png", pixel, 1, 1, &error), EVO_INVALID, "install libpng");
    assert_fails(media_check_video("a.gif", &error), EVO_INVALID, "install giflib");
    assert_fails(media_video_open("a.gif", 1, 1, 1, &video, &error), EVO_INVALID, "install giflib");
    ck_assert(access("a.png", F_OK) != 0 && access("a.gif", F_OK) != 0);
    assert_ok(media_check_video("a.mp4", &error));
}

TESTS(a_missing_library_is_named_before_any_file_is_made)
