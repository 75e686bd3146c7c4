// The software rasteriser. An edge pixel takes as much colour as the shape covers of it.
#include "render/renderer.h"

#include <math.h>
#include <string.h>

// The pixels from (left, top) up to (right, bottom), within the image.
typedef struct box {
    int left, top, right, bottom;
} box;

// Comparisons, because fminf and fmaxf are calls unless the compiler may ignore NaN.
static float least(float a, float b)
{
    return a < b ? a : b;
}

static float most(float a, float b)
{
    return a > b ? a : b;
}

static float clamp(float value, float min, float max)
{
    return least(most(value, min), max);
}

static box pixels_under(const evoi_image *image, float left, float top, float right, float bottom)
{
    float width = (float)image->width, height = (float)image->height;
    return (box){(int)clamp(left, 0, width), (int)clamp(top, 0, height),
                 (int)clamp(right + 0.999f, 0, width), (int)clamp(bottom + 0.999f, 0, height)};
}

static inline void blend(const evoi_image *image, int x, int y, uint32_t colour, float coverage)
{
    uint8_t *pixel = image->pixels + 3 * ((size_t)y * image->width + (size_t)x);
    uint32_t opacity = 255 - (colour >> 24);
    uint32_t share = (uint32_t)(clamp(coverage, 0, 1) * (float)(opacity + opacity / 128) + 0.5f);
    for (int i = 0; i < 3; i++)
        pixel[i] =
            (uint8_t)(((colour >> (16 - 8 * i) & 255) * share + pixel[i] * (256 - share) + 128)
                      >> 8);
}

static void fill(const evoi_image *image, float left, float top, float right, float bottom,
                 uint32_t colour)
{
    box box = pixels_under(image, left, top, right, bottom);
    for (int y = box.top; y < box.bottom; y++) {
        float down = least(bottom, (float)y + 1) - most(top, (float)y);
        for (int x = box.left; x < box.right; x++)
            blend(image, x, y, colour, down * (least(right, (float)x + 1) - most(left, (float)x)));
    }
}

// A cell of a pixel or more is snapped to whole pixels, or a seam would show between neighbours.
static void paint_cell(const evoi_image *image, evo_shape s)
{
    if (s.x2 - s.x >= 1 && s.y2 - s.y >= 1)
        fill(image, floorf(s.x + 0.5f), floorf(s.y + 0.5f), floorf(s.x2 + 0.5f),
             floorf(s.y2 + 0.5f), s.colour);
    else
        fill(image, s.x, s.y, s.x2, s.y2, s.colour);
}

// A disc is a ring that is as wide as it is large.
static void paint_ring(const evoi_image *image, evo_shape s, float hole)
{
    float outer = s.radius + 0.5f, inner = most(hole - 0.5f, 0);
    box box = pixels_under(image, s.x - s.radius, s.y - s.radius, s.x + s.radius, s.y + s.radius);
    for (int y = box.top; y < box.bottom; y++) {
        float down = (float)y + 0.5f - s.y;
        for (int x = box.left; x < box.right; x++) {
            float across = (float)x + 0.5f - s.x, square = across * across + down * down;
            if (square >= outer * outer)
                continue;
            if (square < inner * inner) {
                // Leap to the far side of the hole.
                x = across < -1 ? (int)least(s.x - across - 1, (float)box.right) : x;
                continue;
            }
            float distance = sqrtf(square);
            float in_hole = hole > 0 ? clamp(hole + 0.5f - distance, 0, 1) : 0;
            blend(image, x, y, s.colour, clamp(outer - distance, 0, 1) - in_hole);
        }
    }
}

// One smaller than a pixel lights the pixel under it, so that no agent vanishes.
static void paint_disc(const evoi_image *image, evo_shape s)
{
    if (s.radius > 0.6f)
        paint_ring(image, s, 0);
    else if (s.radius > 0 && s.x >= 0 && s.y >= 0 && s.x < (float)image->width
             && s.y < (float)image->height)
        blend(image, (int)s.x, (int)s.y, s.colour, 0.5f + s.radius);
}

static void paint_line(const evoi_image *image, evo_shape s)
{
    float half = most(s.width, 1) / 2, strength = clamp(s.width, 0.5f, 1), reach = half + 0.5f;
    float dx = s.x2 - s.x, dy = s.y2 - s.y, length_squared = most(dx * dx + dy * dy, 1e-12f);
    box rows = pixels_under(image, 0, least(s.y, s.y2) - half, 0, most(s.y, s.y2) + half);
    for (int y = rows.top; y < rows.bottom; y++) {
        // Only the stretch of the line that comes within reach of this row.
        float down = (float)y + 0.5f - s.y;
        bool level = fabsf(dy) < 1e-3f;
        float from = s.x + dx * (level ? 0 : clamp((down - reach) / dy, 0, 1));
        float to = s.x + dx * (level ? 1 : clamp((down + reach) / dy, 0, 1));
        box span = pixels_under(image, least(from, to) - reach, 0, most(from, to) + reach, 0);
        for (int x = span.left; x < span.right; x++) {
            float across = (float)x + 0.5f - s.x;
            float along = clamp((across * dx + down * dy) / length_squared, 0, 1);
            float off_x = across - along * dx, off_y = down - along * dy;
            blend(image, x, y, s.colour,
                  strength * clamp(reach - sqrtf(off_x * off_x + off_y * off_y), 0, 1));
        }
    }
}

// Each dot of a letter is a whole number of pixels. A label too small for that is left out.
static void paint_label(const evoi_image *image, evo_shape s)
{
    float dot = floorf(2 * s.radius / EVOI_GLYPH_HEIGHT + 0.5f),
          pitch = dot * (EVOI_GLYPH_WIDTH + 1);
    float left = floorf(s.x - (pitch * (float)strlen(s.text) - dot) / 2 + 0.5f);
    float top = floorf(s.y - dot * EVOI_GLYPH_HEIGHT / 2 + 0.5f);
    for (int i = 0; dot >= 1 && s.text[i]; i++) {
        for (int place = 0; place < EVOI_GLYPH_WIDTH * EVOI_GLYPH_HEIGHT; place++) {
            int column = place % EVOI_GLYPH_WIDTH, row = place / EVOI_GLYPH_WIDTH;
            float x = left + pitch * (float)i + dot * (float)column, y = top + dot * (float)row;
            if (evoi_glyph_has_ink(s.text[i], column, row))
                fill(image, x, y, x + dot, y + dot, s.colour);
        }
    }
}

evo_status evoi_raster_begin(const evo_frame *frame, double *scale, void *user, evo_error *error)
{
    (void)error;
    evoi_image *image = user;
    double width = (double)image->width, height = (double)image->height;
    *scale = fmin(width / frame->width, height / frame->height);
    double left = floor((width - frame->width * *scale) / 2 + 0.25);
    double top = floor((height - frame->height * *scale) / 2 + 0.25);
    image->scale = (float)*scale;
    image->left = (float)(left - frame->left * *scale);
    image->top = (float)(top - frame->top * *scale);

    // Black outside the frame. Inside, one row is painted and the rest are copies of it.
    size_t row_size = 3 * image->width;
    box inside =
        pixels_under(image, (float)left, (float)top, (float)round(left + frame->width * *scale),
                     (float)round(top + frame->height * *scale));
    memset(image->pixels, 0, row_size * image->height);
    for (int x = inside.left; x < inside.right && inside.top < inside.bottom; x++)
        blend(image, x, inside.top, frame->background & 0xffffff, 1);
    for (size_t y = (size_t)inside.top + 1; y < (size_t)inside.bottom; y++)
        memcpy(image->pixels + y * row_size, image->pixels + (size_t)inside.top * row_size,
               row_size);
    return EVO_OK;
}

evo_status evoi_raster_paint(evo_shape_type type, const evo_shape *shapes, size_t count, void *user,
                             evo_error *error)
{
    (void)error;
    const evoi_image *image = user;
    for (size_t i = 0; i < count; i++) {
        evo_shape s = shapes[i];
        s.x = s.x * image->scale + image->left;
        s.y = s.y * image->scale + image->top;
        s.x2 = s.x2 * image->scale + image->left;
        s.y2 = s.y2 * image->scale + image->top;
        s.radius *= image->scale;
        s.width *= image->scale;
        if (type == EVO_CELL)
            paint_cell(image, s);
        else if (type == EVO_DISC)
            paint_disc(image, s);
        else if (type == EVO_RING)
            paint_ring(image, s, s.radius - s.width);
        else if (type == EVO_LINE)
            paint_line(image, s);
        else
            paint_label(image, s);
    }
    return EVO_OK;
}
