#include "encoders.h"

#ifdef HAS_PNG
#include <png.h>
#include <stdlib.h>

static evo_status encode(const char *path, const uint8_t *pixels, size_t width, size_t height,
                         evo_error *error)
{
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)width,
                       .height = (png_uint_32)height,
                       .format = PNG_FORMAT_RGB};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    char *bytes = malloc(size);
    if (!bytes)
        return evo_error_set(error, EVO_NO_MEMORY, "out of memory");
    evo_status status =
        png_image_write_to_memory(&image, bytes, &size, false, pixels, 0, NULL)
            ? evo_buffer_save(&(evo_buffer){.data = bytes, .size = size}, path, error)
            : evo_error_set(error, EVO_IO, "%s: cannot write: %s", path, image.message);
    free(bytes);
    return status;
}
#endif

evo_status media_check_image(const char *path, evo_error *error)
{
    if (!media_has_ending(path, ".png"))
        return evo_error_set(error, EVO_INVALID, "%s: an image's name must end in .png", path);
#ifdef HAS_PNG
    return EVO_OK;
#else
    return evo_error_set(error, EVO_INVALID,
                         "%s: this build cannot write PNG; install libpng and build again", path);
#endif
}

evo_status media_write_png(const char *path, const uint8_t *pixels, size_t width, size_t height,
                           evo_error *error)
{
    if (media_check_image(path, error) || media_check_size(path, width, height, error))
        return EVO_INVALID;
#ifdef HAS_PNG
    return encode(path, pixels, width, height, error);
#else
    (void)pixels;
    return EVO_INVALID;
#endif
}
