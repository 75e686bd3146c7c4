#include "mosaic.h"

#include <math.h>
#include <stdlib.h>

// Scenery smaller than a tile is drawn this faintly, so that agents stand out from it.
#define SMALL_OPACITY 0.55
// What is fainter than this gets no glyph.
#define GLYPH_OPACITY 0.25

typedef struct canvas {
    mosaic *mosaic;
    const evo_model *model;
    int most_width, most_height;
    double scale, left, top; // where the world's origin lies, in tiles
} canvas;

// A shape, in tiles.
typedef struct figure {
    evo_shape_type type;
    double x, y, x2, y2, radius, width, opacity;
    tile tile;
    bool small;
} figure;

static double clamp(double value, double min, double max)
{
    return value > min ? value < max ? value : max : min;
}

double mosaic_scale(const evo_frame *frame, int most_width, int most_height, int zoom)
{
    double scale = ldexp(fmin(most_width / frame->width, most_height / frame->height), zoom);
    return scale >= 1 ? floor(scale) : scale;
}

// Keeps the view inside the frame, and returns the whole tiles that it leaves out at the start.
static double hidden_tiles(double *middle, double all, int shown)
{
    double reach = fmax(0, (1 - shown / all) / 2);
    *middle = clamp(*middle, -reach, reach);
    return round((*middle + reach) * all);
}

static evo_status begin(const evo_frame *frame, double *scale, void *user, evo_error *error)
{
    canvas *canvas = user;
    mosaic *mosaic = canvas->mosaic;
    *scale = mosaic_scale(frame, canvas->most_width, canvas->most_height, mosaic->zoom);
    double across = frame->width * *scale, down = frame->height * *scale;
    // Only tiles whose middles lie within the frame.
    int width = (int)clamp(ceil(across - 0.51), 1, canvas->most_width);
    int height = (int)clamp(ceil(down - 0.51), 1, canvas->most_height);
    tile *tiles = realloc(mosaic->tiles, (size_t)width * (size_t)height * sizeof *tiles);
    if (!tiles)
        return evo_error_set(error, EVO_NO_MEMORY, "out of memory");
    for (int i = 0; i < width * height; i++)
        tiles[i] = (tile){.colour = frame->background & 0xffffff};
    for (int i = 0; i < MOSAIC_KINDS; i++)
        mosaic->kinds[i].sample_count = 0;
    mosaic->tiles = tiles;
    mosaic->width = width;
    mosaic->height = height;
    mosaic->frame = *frame;
    canvas->scale = *scale;
    canvas->left = -frame->left * *scale - hidden_tiles(&mosaic->x, across, width);
    canvas->top = -frame->top * *scale - hidden_tiles(&mosaic->y, down, height);
    return EVO_OK;
}

static void lay(tile *tile, const figure *figure)
{
    if (tile->agent && figure->small && !figure->tile.agent)
        return;
    double opacity = figure->opacity * (figure->small && !figure->tile.agent ? SMALL_OPACITY : 1);
    uint32_t share = (uint32_t)(256 * opacity), colour = 0;
    for (int shift = 0; shift < 24; shift += 8)
        colour |= ((figure->tile.colour >> shift & 255) * share
                   + (tile->colour >> shift & 255) * (256 - share))
                      / 256
                  << shift;
    tile->colour = colour;
    tile->agent |= figure->tile.agent;
    if (figure->tile.glyph && figure->opacity >= GLYPH_OPACITY)
        tile->glyph = figure->tile.glyph;
}

static double distance_to_line(const figure *line, double x, double y)
{
    double dx = line->x2 - line->x, dy = line->y2 - line->y;
    double along = clamp(((x - line->x) * dx + (y - line->y) * dy) / (dx * dx + dy * dy), 0, 1);
    return hypot(x - line->x - along * dx, y - line->y - along * dy);
}

static bool covers(const figure *figure, double x, double y)
{
    if (figure->type == EVO_SHAPE_CELL)
        return x >= figure->x && x < figure->x2 && y >= figure->y && y < figure->y2;
    if (figure->type == EVO_SHAPE_LINE)
        return distance_to_line(figure, x, y) <= figure->width / 2;
    double distance = hypot(x - figure->x, y - figure->y);
    return distance <= figure->radius
           && (figure->type == EVO_SHAPE_DISC || distance > figure->radius - figure->width);
}

// It takes the tiles whose middles it covers. If it is too small for that, the one under its own.
static void draw_figure(mosaic *mosaic, const figure *figure)
{
    double reach = figure->type == EVO_SHAPE_LINE ? figure->width / 2 : figure->radius;
    double left = fmin(figure->x, figure->x2) - reach, right = fmax(figure->x, figure->x2) + reach;
    double top = fmin(figure->y, figure->y2) - reach, bottom = fmax(figure->y, figure->y2) + reach;
    if (right - left < 1.5 && bottom - top < 1.5) {
        double x = (left + right) / 2, y = (top + bottom) / 2;
        if (x >= 0 && y >= 0 && x <= mosaic->width && y <= mosaic->height)
            lay(&mosaic->tiles[(int)fmin(y, mosaic->height - 1) * mosaic->width
                               + (int)fmin(x, mosaic->width - 1)],
                figure);
        return;
    }
    for (int y = (int)clamp(top, 0, mosaic->height); y < mosaic->height && y < bottom; y++)
        for (int x = (int)clamp(left, 0, mosaic->width); x < mosaic->width && x < right; x++)
            if (covers(figure, x + 0.5, y + 0.5))
                lay(&mosaic->tiles[y * mosaic->width + x], figure);
}

static figure figure_of(const canvas *canvas, evo_shape_type type, const evo_shape *shape)
{
    const evo_legend *legend = evo_model_legend(canvas->model, shape->legend);
    bool round = type == EVO_SHAPE_DISC || type == EVO_SHAPE_RING;
    figure figure = {
        type,
        .x = shape->x * canvas->scale + canvas->left,
        .y = shape->y * canvas->scale + canvas->top,
        .x2 = (round ? shape->x : shape->x2) * canvas->scale + canvas->left,
        .y2 = (round ? shape->y : shape->y2) * canvas->scale + canvas->top,
        .radius = round ? shape->radius * canvas->scale : 0,
        .width = shape->width * canvas->scale,
        .opacity = 1 - (shape->colour >> 24) / 255.0,
        .tile = {shape->colour & 0xffffff, (char)(legend ? legend->glyph : 0), shape->id != 0},
    };
    if (figure.tile.agent && !figure.tile.glyph)
        figure.tile.glyph = 'o';
    // A cell is small by its longer side, or a thin band of shade would count.
    figure.small = type == EVO_SHAPE_CELL ? fmax(figure.x2 - figure.x, figure.y2 - figure.y) < 0.99
                   : type == EVO_SHAPE_DISC ? figure.radius < 0.5
                                            : figure.width < 2;
    figure.width = figure.small ? 1 : figure.width;
    return figure;
}

static void note_kind(mosaic_kind *kind, const tile *tile)
{
    kind->seen = true;
    for (int i = 0; i < kind->sample_count; i++)
        if (kind->samples[i] == tile->colour)
            return;
    if (tile->agent && kind->sample_count < MOSAIC_SAMPLES)
        kind->samples[kind->sample_count++] = tile->colour;
}

static evo_status paint(evo_shape_type type, const evo_shape *shapes, size_t count, void *user,
                        evo_error *error)
{
    (void)error;
    const canvas *canvas = user;
    for (size_t i = 0; i < count && type != EVO_SHAPE_LABEL; i++) {
        figure figure = figure_of(canvas, type, &shapes[i]);
        if (figure.radius >= 0)
            draw_figure(canvas->mosaic, &figure);
        if (shapes[i].legend < MOSAIC_KINDS)
            note_kind(&canvas->mosaic->kinds[shapes[i].legend], &figure.tile);
    }
    return EVO_OK;
}

evo_status mosaic_draw(mosaic *mosaic, evo_world *world, int most_width, int most_height,
                       evo_error *error)
{
    canvas canvas = {mosaic, evo_world_model(world), most_width, most_height, .scale = 1};
    evo_renderer *renderer;
    evo_status status = evo_renderer_create(begin, paint, &canvas, &renderer, error);
    if (!status)
        status = evo_world_draw(world, renderer, error);
    evo_renderer_destroy(renderer);
    return status;
}

void mosaic_free(mosaic *mosaic)
{
    free(mosaic->tiles);
    *mosaic = (struct mosaic){0};
}
