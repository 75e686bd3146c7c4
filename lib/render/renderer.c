// Renderers: the built-in one that fills an image, and the batches in which any gets its shapes.
#include "render/renderer.h"

#include "base/mix.h"
#include "base/text.h"
#include "step/step.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// Pixels, and where the world lies among them.
typedef struct evoi_image {
    uint8_t *pixels;
    size_t width, height;
    evo_view wanted;         // all zeros to fit the frame
    double scale, left, top; // a point is at pixel `point * scale + left`
} evoi_image;

struct evo_renderer {
    evo_begin_fn *begin;
    evo_paint_fn *paint;
    void *user;
    evoi_image image; // only for the built-in one
};

// The software rasteriser. An edge pixel takes as much colour as the shape covers of it.
//
// Places are in pixels here, and are doubles, so that a shape far larger than the image still has
// its edge in the right place.

// A disc of at most this radius is a dot, and one of at most the next is not worth finding spans
// in.
#define DOT_RADIUS 0.6
#define SMALL_RADIUS 4

// The pixels from `first` up to `end` along one axis, within the image.
typedef struct span {
    int first, end;
} span;

// A colour, ready to be mixed in: its channels lie 16 bits apart, so one product scales all three.
typedef struct ink {
    uint64_t channels;
    double opacity; // from 0 to 256
} ink;

static inline span span_of(double from, double to, size_t side)
{
    return (span){(int)evoi_clamp(from, 0, (int)side), (int)evoi_clamp(to + 0.999, 0, (int)side)};
}

static inline ink ink_of(uint32_t colour)
{
    uint32_t opacity = 255 - (colour >> 24);
    return (ink){(colour >> 16 & 255) | (colour >> 8 & 255) << 16 | (uint64_t)(colour & 255) << 32,
                 opacity + (opacity >> 7)};
}

static inline uint8_t *pixel_at(const evoi_image *image, int x, int y)
{
    return image->pixels + 3 * ((size_t)y * image->width + (size_t)x);
}

// `coverage` is from 0 to 1.
static inline void blend(uint8_t *pixel, ink ink, double coverage)
{
    uint64_t share = (uint64_t)(int)(coverage * ink.opacity + 0.5);
    uint64_t under = pixel[0] | (uint64_t)pixel[1] << 16 | (uint64_t)pixel[2] << 32;
    uint64_t mixed = ink.channels * share + under * (256 - share) + 0x8000800080;
    pixel[0] = (uint8_t)(mixed >> 8);
    pixel[1] = (uint8_t)(mixed >> 24);
    pixel[2] = (uint8_t)(mixed >> 40);
}

// Covers whole pixels of a row. A long run goes by bytes, in blocks that the compiler vectorises.
static void cover(const evoi_image *image, span across, int y, ink ink)
{
    enum { BLOCK = 16 };
    uint8_t *pixel = pixel_at(image, across.first, y);
    int count = across.end - across.first;
    if (count >= 2 * BLOCK) {
        uint16_t share = (uint16_t)ink.opacity, rest = (uint16_t)(256 - share), added[3 * BLOCK];
        for (int i = 0; i < 3 * BLOCK; i += 3)
            for (int channel = 0; channel < 3; channel++)
                added[i + channel] = (uint16_t)((ink.channels >> 16 * channel & 255) * share + 128);
        for (; count >= BLOCK; count -= BLOCK, pixel += 3 * BLOCK)
            for (int i = 0; i < 3 * BLOCK; i++)
                pixel[i] = (uint8_t)((uint16_t)(pixel[i] * rest + added[i]) >> 8);
    }
    for (; count > 0; count--, pixel += 3)
        blend(pixel, ink, 1);
}

// Its edges go to the nearest pixels' edges, or a seam would show between neighbours.
static void fill(const evoi_image *image, double left, double top, double right, double bottom,
                 ink ink)
{
    span across = span_of(left + 0.5, right - 0.499, image->width);
    span down = span_of(top + 0.5, bottom - 0.499, image->height);
    for (int y = down.first; y < down.end; y++)
        cover(image, across, y, ink);
}

static inline void paint_dot(const evoi_image *image, double x, double y, ink ink, double coverage)
{
    if (x >= 0 && y >= 0 && x < (int)image->width && y < (int)image->height)
        blend(pixel_at(image, (int)x, (int)y), ink, coverage);
}

static inline void paint_cell(const evoi_image *image, double left, double top, double right,
                              double bottom, ink ink)
{
    double width = right - left, height = bottom - top;
    if (!(width > 0 && height > 0))
        return;
    if (width < 1 && height < 1) {
        paint_dot(image, left + width / 2, top + height / 2, ink, width * height);
    } else if (width >= 1 && height >= 1) {
        fill(image, left, top, right, bottom, ink);
    } else {
        span across = span_of(left, right, image->width),
             down = span_of(top, bottom, image->height);
        for (int y = down.first; y < down.end; y++)
            for (int x = across.first; x < across.end; x++)
                blend(pixel_at(image, x, y), ink,
                      (evoi_min(bottom, y + 1) - evoi_max(top, y))
                          * (evoi_min(right, x + 1) - evoi_max(left, x)));
    }
}

// With r the radius and d the distance, (r² - d²) / 2r is r - d near the edge, and takes no root.
// From a radius of 1, its ramp also sums to the disc's area.
static inline void paint_small_disc(const evoi_image *image, double x, double y, double radius,
                                    ink ink)
{
    span across = span_of(x - radius, x + radius, image->width);
    span down = span_of(y - radius, y + radius, image->height);
    double slope = 0.5 / radius, peak = 0.5 + radius / 2;
    for (int row = down.first; row < down.end; row++) {
        double dy = row + 0.5 - y, height = peak - dy * dy * slope, dx = across.first + 0.5 - x;
        uint8_t *pixel = pixel_at(image, across.first, row);
        for (int column = across.first; column < across.end; column++, pixel += 3, dx++)
            blend(pixel, ink, evoi_clamp(height - dx * dx * slope, 0, 1));
    }
}

// The pixels of a row whose middles lie within `radius` of a point that is `dy` above it.
static span chord(const evoi_image *image, double x, double dy, double radius)
{
    double half = radius > fabs(dy) ? sqrt((radius - dy) * (radius + dy)) : 0;
    return span_of(x - half + 0.5, x + half - 0.499, image->width);
}

// A disc is a ring without a hole. Only the pixels near an edge need their distance.
static void paint_ring(const evoi_image *image, double x, double y, double radius, double hole,
                       ink ink)
{
    if (!(radius > hole && radius > 0) || x + radius < 0 || x - radius > (int)image->width)
        return;
    span down = span_of(y - radius, y + radius, image->height);
    for (int row = down.first; row < down.end; row++) {
        double dy = row + 0.5 - y;
        span outer = chord(image, x, dy, radius + 0.5);
        span inner = chord(image, x, dy, (hole > 0 ? hole : radius) - 0.5);
        if (hole <= 0)
            cover(image, inner, row, ink);
        const span edges[] = {{outer.first, inner.first}, {inner.end, outer.end}};
        for (int side = 0; side < 2; side++) {
            for (int column = edges[side].first; column < edges[side].end; column++) {
                double dx = column + 0.5 - x, distance = sqrt(dx * dx + dy * dy);
                double in_hole = hole > 0 ? evoi_clamp(hole + 0.5 - distance, 0, 1) : 0;
                blend(pixel_at(image, column, row), ink,
                      evoi_clamp(radius + 0.5 - distance, 0, 1) - in_hole);
            }
        }
    }
}

// One smaller than a pixel lights the pixel under it, so that no agent vanishes.
static inline void paint_disc(const evoi_image *image, double x, double y, double radius, ink ink)
{
    if (radius > SMALL_RADIUS)
        paint_ring(image, x, y, radius, 0, ink);
    else if (radius > DOT_RADIUS)
        paint_small_disc(image, x, y, radius, ink);
    else if (radius > 0)
        paint_dot(image, x, y, ink, evoi_min(0.5 + radius, 1));
}

static void paint_line(const evoi_image *image, double x, double y, double dx, double dy,
                       double width, ink ink)
{
    double half = evoi_max(width, 1) / 2, strength = evoi_clamp(width, 0.5, 1), reach = half + 0.5;
    double inverse_square = 1 / evoi_max(dx * dx + dy * dy, 1e-12);
    bool level = fabs(dy) < 1e-3;
    span rows = span_of(y + evoi_min(dy, 0) - half, y + evoi_max(dy, 0) + half, image->height);
    for (int row = rows.first; row < rows.end; row++) {
        // Only the stretch of the line that comes within reach of this row.
        double down = row + 0.5 - y;
        double from = x + dx * (level ? 0 : evoi_clamp((down - reach) / dy, 0, 1));
        double to = x + dx * (level ? 1 : evoi_clamp((down + reach) / dy, 0, 1));
        span columns = span_of(evoi_min(from, to) - half, evoi_max(from, to) + half, image->width);
        for (int column = columns.first; column < columns.end; column++) {
            double across = column + 0.5 - x;
            double along = evoi_clamp((across * dx + down * dy) * inverse_square, 0, 1);
            double off_x = across - along * dx, off_y = down - along * dy;
            blend(pixel_at(image, column, row), ink,
                  strength * evoi_clamp(reach - sqrt(off_x * off_x + off_y * off_y), 0, 1));
        }
    }
}

// Enough letters for short labels.
enum { GLYPH_WIDTH = 3, GLYPH_HEIGHT = 5 };
static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789!?#+-.:/ ";

// One octal digit a row, from the top. Its three bits are the row's dots, from the left.
static const uint16_t glyphs[sizeof letters - 1] = {
    025755, 065656, 034443, 065556, 074647, 074644, 034553, 055755, 072227, 011152, 055655, 044447,
    057755, 065555, 025552, 065644, 025573, 065655, 034216, 072222, 055557, 055552, 055775, 055255,
    055222, 071247, 075557, 026227, 061247, 061216, 055711, 074616, 034757, 071222, 075757, 075716,
    022202, 061202, 057575, 002720, 000700, 000002, 002020, 011244, 000000,
};

// Small letters look like capitals.
static bool has_ink(char letter, int column, int row)
{
    const char *found =
        strchr(letters, letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter);
    unsigned glyph = glyphs[(found && *found ? found : strchr(letters, '?')) - letters];
    return glyph >> (GLYPH_WIDTH * (GLYPH_HEIGHT - row) - 1 - column) & 1;
}

// Each dot of a letter is a whole number of pixels. A label too small for that is left out.
static void paint_label(const evoi_image *image, double x, double y, double radius,
                        const evo_shape *label)
{
    size_t length = strnlen(label->text, sizeof label->text - 1);
    double dot = floor(2 * radius / GLYPH_HEIGHT + 0.5), pitch = dot * (GLYPH_WIDTH + 1);
    double left = floor(x - (pitch * (double)length - dot) / 2 + 0.5);
    double top = floor(y - dot * GLYPH_HEIGHT / 2 + 0.5);
    for (size_t i = 0; dot >= 1 && i < length; i++) {
        for (int place = 0; place < GLYPH_WIDTH * GLYPH_HEIGHT; place++) {
            int column = place % GLYPH_WIDTH, row = place / GLYPH_WIDTH;
            double across = left + pitch * (double)i + dot * column, down = top + dot * row;
            if (has_ink(label->text[i], column, row))
                fill(image, across, down, across + dot, down + dot, ink_of(label->colour));
        }
    }
}

static void look(evoi_image *image, const evo_frame *frame)
{
    double width = (double)image->width, height = (double)image->height;
    if (image->wanted.scale > 0) {
        image->scale = image->wanted.scale;
        image->left = width / 2 - image->wanted.x * image->scale;
        image->top = height / 2 - image->wanted.y * image->scale;
        return;
    }
    // The frame's corner goes on a pixel's corner, so that cells of whole pixels come out sharp.
    double scale = image->scale = fmin(width / frame->width, height / frame->height);
    image->left = floor((width - frame->width * scale) / 2 + 0.25) - frame->left * scale;
    image->top = floor((height - frame->height * scale) / 2 + 0.25) - frame->top * scale;
}

static evo_status raster_begin(const evo_frame *frame, double *scale, void *user, evo_error *error)
{
    (void)error;
    evoi_image *image = user;
    look(image, frame);
    *scale = image->scale;
    double left = frame->left * *scale + image->left, top = frame->top * *scale + image->top;
    span across = span_of(left + 0.5, left + frame->width * *scale - 0.499, image->width);
    span down = span_of(top + 0.5, top + frame->height * *scale - 0.499, image->height);

    // Black outside the frame. Inside, one row is painted and the rest are copies of it.
    size_t row_size = 3 * image->width;
    for (int y = 0; y < (int)image->height; y++) {
        if (y > down.first && y < down.end)
            memcpy(pixel_at(image, 0, y), pixel_at(image, 0, down.first), row_size);
        else
            memset(pixel_at(image, 0, y), 0, row_size);
        if (y == down.first && y < down.end)
            cover(image, across, y, ink_of(frame->background & 0xffffff));
    }
    return EVO_OK;
}

static evo_status raster_paint(evo_shape_type type, const evo_shape *shapes, size_t count,
                               void *user, evo_error *error)
{
    (void)error;
    // A copy, since a store to a pixel could change the original for all that the compiler knows.
    const evoi_image image = *(const evoi_image *)user;
    double scale = image.scale;
    for (const evo_shape *shape = shapes; shape < shapes + count; shape++) {
        double x = shape->x * scale + image.left, y = shape->y * scale + image.top;
        double radius = shape->radius * scale;
        ink ink = ink_of(shape->colour);
        if (type == EVO_SHAPE_DISC)
            paint_disc(&image, x, y, radius, ink);
        else if (type == EVO_SHAPE_CELL)
            paint_cell(&image, x, y, shape->x2 * scale + image.left, shape->y2 * scale + image.top,
                       ink);
        else if (type == EVO_SHAPE_RING)
            paint_ring(&image, x, y, radius, radius - shape->width * scale, ink);
        else if (type == EVO_SHAPE_LINE)
            paint_line(&image, x, y, shape->x2 * scale + image.left - x,
                       shape->y2 * scale + image.top - y, shape->width * scale, ink);
        else
            paint_label(&image, x, y, radius, shape);
    }
    return EVO_OK;
}

// Collects a model's shapes into batches for a renderer, and draws for a model that has no `draw`.

enum { BATCH_SIZE = 256, LARGEST_SIDE = 16384 };

typedef struct evoi_drawing {
    evo_renderer *renderer;
    bool begun;
    evo_shape_type type;
    size_t count;
    evo_shape shapes[BATCH_SIZE];
} evoi_drawing;

evo_status evo_renderer_create(evo_begin_fn *begin, evo_paint_fn *paint, void *user,
                               evo_renderer **renderer, evo_error *error)
{
    if (!paint || !renderer)
        return EVOI_NULL_ARGUMENT(error);
    if (!(*renderer = malloc(sizeof **renderer)))
        return EVOI_NO_MEMORY(error);
    **renderer = (evo_renderer){.begin = begin, .paint = paint, .user = user};
    return EVO_OK;
}

evo_status evo_renderer_create_image(size_t width, size_t height, evo_renderer **renderer,
                                     evo_error *error)
{
    if (!renderer)
        return EVOI_NULL_ARGUMENT(error);
    *renderer = NULL;
    if (width < 1 || height < 1 || width > LARGEST_SIDE || height > LARGEST_SIDE)
        return EVOI_FAIL(error, EVO_INVALID,
                         "an image of %zu by %zu: each side must be 1 to %d pixels", width, height,
                         LARGEST_SIDE);
    uint8_t *pixels = calloc(width * height, 3);
    if (!pixels || evo_renderer_create(raster_begin, raster_paint, NULL, renderer, NULL)) {
        free(pixels);
        return EVOI_NO_MEMORY(error);
    }
    (*renderer)->image = (evoi_image){.pixels = pixels, .width = width, .height = height};
    (*renderer)->user = &(*renderer)->image;
    return EVO_OK;
}

const uint8_t *evo_renderer_pixels(const evo_renderer *renderer)
{
    return renderer->image.pixels;
}

void evo_renderer_destroy(evo_renderer *renderer)
{
    if (renderer)
        free(renderer->image.pixels);
    free(renderer);
}

evo_status evo_renderer_set_view(evo_renderer *renderer, const evo_view *view, evo_error *error)
{
    if (!renderer)
        return EVOI_NULL_ARGUMENT(error);
    if (!renderer->image.pixels)
        return EVOI_FAIL(error, EVO_INVALID, "only an image has a view");
    if (view && !(isfinite(view->x + view->y) && view->scale >= 1e-12 && view->scale <= 1e12))
        return EVOI_FAIL(error, EVO_INVALID,
                         "a view of (%g, %g) at scale %g: expected a finite place, and a scale "
                         "from 1e-12 to 1e12",
                         view->x, view->y, view->scale);
    renderer->image.wanted = view ? *view : (evo_view){0};
    return EVO_OK;
}

evo_view evo_renderer_view(const evo_renderer *renderer)
{
    const evoi_image *image = &renderer->image;
    if (image->scale == 0)
        return (evo_view){0};
    return (evo_view){((double)image->width / 2 - image->left) / image->scale,
                      ((double)image->height / 2 - image->top) / image->scale, image->scale};
}

static bool has_area(const evo_frame *frame)
{
    return frame->width > 0 && frame->height > 0
           && isfinite(frame->left + frame->top + frame->width + frame->height);
}

static bool is_finite(const evo_shape *shape)
{
    return isfinite((shape->x + shape->y) + (shape->x2 + shape->y2)
                    + (shape->radius + shape->width));
}

evo_status evo_renderer_begin(evo_renderer *renderer, const evo_frame *frame, double *scale,
                              evo_error *error)
{
    if (!renderer || !frame)
        return EVOI_NULL_ARGUMENT(error);
    if (!has_area(frame))
        return EVOI_FAIL(error, EVO_INVALID, "a frame of %g by %g at (%g, %g) has no finite area",
                         frame->width, frame->height, frame->left, frame->top);
    double given = INFINITY;
    evo_error reported = {0};
    evo_status status =
        renderer->begin ? renderer->begin(frame, &given, renderer->user, &reported) : EVO_OK;
    if (scale)
        *scale = given;
    return status ? evoi_callback_failed(error, status, &reported, "the renderer") : EVO_OK;
}

static evo_status paint(const evo_renderer *renderer, evo_shape_type type, const evo_shape *shapes,
                        size_t count, evo_error *error)
{
    // A model that alternates types makes many short batches, so the message is not cleared whole.
    evo_error reported;
    reported.status = EVO_OK;
    reported.message[0] = '\0';
    evo_status status =
        count > 0 ? renderer->paint(type, shapes, count, renderer->user, &reported) : EVO_OK;
    return status ? evoi_callback_failed(error, status, &reported, "the renderer") : EVO_OK;
}

evo_status evo_renderer_paint(evo_renderer *renderer, evo_shape_type type, const evo_shape *shapes,
                              size_t count, evo_error *error)
{
    if (!renderer || (!shapes && count > 0))
        return EVOI_NULL_ARGUMENT(error);
    if ((unsigned)type > EVO_SHAPE_LABEL)
        return EVOI_FAIL(error, EVO_INVALID, "%d is not a type of shape", (int)type);
    evo_status status = EVO_OK;
    for (size_t first = 0, end = 0; first < count && !status; first = ++end) {
        while (end < count && is_finite(&shapes[end]))
            end++;
        status = paint(renderer, type, shapes + first, end - first, error);
    }
    return status;
}

static void flush(evo_step *step, evoi_drawing *drawing)
{
    if (!step->error.status)
        paint(drawing->renderer, drawing->type, drawing->shapes, drawing->count, &step->error);
    drawing->count = 0;
}

double evo_step_frame(evo_step *step, const evo_frame *frame)
{
    evoi_drawing *drawing = step->drawing;
    double scale = INFINITY;
    if (!drawing || drawing->begun || !has_area(frame)) {
        evo_step_fail(step, EVO_CALLBACK, "%s must give one frame, with an area, in its `draw`",
                      step->model->def.name);
        return scale;
    }
    drawing->begun = true;
    if (evoi_step_serial(step, __func__))
        evo_renderer_begin(drawing->renderer, frame, &scale, &step->error);
    return scale;
}

void evo_step_shape(evo_step *step, evo_shape_type type, const evo_shape *shape)
{
    evoi_drawing *drawing = step->drawing;
    if (!drawing || !drawing->begun || step->parallel || (unsigned)type > EVO_SHAPE_LABEL) {
        evo_step_fail(
            step, EVO_CALLBACK,
            "%s must draw known shapes, in its `draw`, after its frame and in no parallel phase",
            step->model->def.name);
        return;
    }
    if (!is_finite(shape))
        return;
    if (type != drawing->type || drawing->count == BATCH_SIZE)
        flush(step, drawing);
    drawing->type = type;
    evo_shape *kept = &drawing->shapes[drawing->count++];
    *kept = *shape;
    kept->text[sizeof kept->text - 1] = '\0';
}

static const evoi_table *first_grid(const evo_step *step)
{
    for (size_t i = 0; i < step->table_count; i++)
        if (step->tables[i].kind == EVO_GRID)
            return &step->tables[i];
    return NULL;
}

static bool is_real(const evoi_column *column)
{
    return column->def.type == EVO_F32 || column->def.type == EVO_F64;
}

// The declared range of a coordinate, with all of its last cell. A length of 0 if it has none.
static void range_of(const evoi_column *column, double *start, double *length)
{
    double max;
    bool known = evoi_column_range(&column->def, start, &max) && isfinite(max - *start);
    *length = known ? max - *start + !is_real(column) : 0;
}

// The first grid, or else the ranges of `x` and `y`. Empty if there is nothing to show.
static evo_frame frame_of(const evo_step *step)
{
    const evoi_column *x = evoi_table_coordinate(&step->tables[0], "x");
    const evoi_column *y = evoi_table_coordinate(&step->tables[0], "y");
    const evoi_table *grid = first_grid(step);
    evo_frame frame = {.background = 0x10141a};
    if (x && y && grid) {
        frame.width = (double)grid->grid.width;
        frame.height = (double)grid->grid.height;
    } else if (x && y) {
        range_of(x, &frame.left, &frame.width);
        range_of(y, &frame.top, &frame.height);
    }
    frame.top = step->model->def.y_up ? -frame.top - frame.height : frame.top;
    return frame;
}

// A whole number names a cell, and a real one a point.
static float place_of(const evoi_column *column, size_t row, double sign)
{
    return (float)(sign * (evoi_column_number(column, row) + (is_real(column) ? 0 : 0.5)));
}

// What stands in for a model's `draw`. It fails unless the agents have places in a known area.
static void draw_plainly(evo_step *step)
{
    const evo_agents *agents = evoi_step_agents(step);
    const evoi_column *x = evoi_table_coordinate(&step->tables[0], "x");
    const evoi_column *y = evoi_table_coordinate(&step->tables[0], "y");
    bool y_up = step->model->def.y_up;
    evo_frame frame = frame_of(step);
    if (!(frame.width > 0 && frame.height > 0)) {
        evo_step_fail(step, EVO_INVALID, "%s has no picture", step->model->def.name);
        return;
    }
    evo_step_frame(step, &frame);
    bool in_cells = first_grid(step) || !is_real(x);
    float radius = in_cells ? 0.5f : (float)fmin(fmax(frame.width, frame.height) / 150, FLT_MAX);
    for (size_t row = 0; row < agents->count; row++) {
        evo_shape body = {place_of(x, row, 1), place_of(y, row, y_up ? -1 : 1), .radius = radius};
        body.colour = (uint32_t)(evoi_mix(agents->founder[row]) >> 40) | 0x606060;
        body.id = agents->id[row];
        evo_step_shape(step, EVO_SHAPE_DISC, &body);
    }
}

void evoi_render(evo_step *step, evo_renderer *renderer)
{
    evoi_drawing drawing = {.renderer = renderer};
    step->drawing = &drawing;
    (step->model->def.draw ? step->model->def.draw : draw_plainly)(step);
    flush(step, &drawing);
    step->drawing = NULL;
}
