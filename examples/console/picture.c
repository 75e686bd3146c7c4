// A world on the terminal, where a character is about twice as high as it is wide. With colour,
// each character is two pixels of the image renderer. Without, a renderer of our own sets one glyph
// a shape.
#include "screen.h"

#include <math.h>

enum { UPPER_HALF_BLOCK = 0x2580 };

typedef struct view {
    screen *screen;
    const evo_model *model;
    evo_frame frame;
    int columns, rows;
} view;

// Shrinks the view to the frame's proportions. A small grid gets a whole number of columns a cell.
static evo_status fit(const evo_frame *frame, double *scale, void *user, evo_error *error)
{
    (void)error;
    view *view = user;
    view->frame = *frame;
    *scale = fmin(view->columns / frame->width, 2 * view->rows / frame->height);
    *scale = *scale >= 1 ? floor(*scale) : *scale;
    view->columns = (int)fmax(1, round(frame->width * *scale));
    view->rows = (int)fmax(1, ceil(frame->height * *scale / 2 - 0.01));
    return EVO_OK;
}

// Ends the drawing once the frame is known, so that no shape is made in vain.
static evo_status stop_at_shapes(evo_shape_type type, const evo_shape *shapes, size_t count,
                                 void *user, evo_error *error)
{
    (void)type, (void)shapes, (void)count, (void)user, (void)error;
    return EVO_STOPPED;
}

static evo_status set_glyphs(evo_shape_type type, const evo_shape *shapes, size_t count, void *user,
                             evo_error *error)
{
    (void)error;
    const view *view = user;
    for (size_t i = 0; i < count && (type == EVO_CELL || type == EVO_DISC); i++) {
        const evo_shape *shape = &shapes[i];
        const evo_legend *legend = evo_model_legend(view->model, shape->legend);
        double x = type == EVO_CELL ? (shape->x + shape->x2) / 2 : shape->x;
        double y = type == EVO_CELL ? (shape->y + shape->y2) / 2 : shape->y;
        x = (x - view->frame.left) / view->frame.width * view->columns;
        y = (y - view->frame.top) / view->frame.height * view->rows;
        if ((!legend || legend->glyph) && x >= 0 && y >= 0 && x < view->columns && y < view->rows)
            screen_print(view->screen, (int)x, (int)y, PLAIN, "%c", legend ? legend->glyph : 'o');
    }
    return EVO_OK;
}

static uint32_t pixel_at(const uint8_t *pixels, int index)
{
    const uint8_t *pixel = pixels + 3 * (size_t)index;
    return (uint32_t)(pixel[0] << 16 | pixel[1] << 8 | pixel[2]);
}

static evo_status draw_blocks(const view *view, evo_world *world, evo_error *error)
{
    evo_renderer *renderer;
    evo_status status =
        evo_renderer_create_image((size_t)view->columns, 2 * (size_t)view->rows, &renderer, error);
    if (!status)
        status = evo_world_draw(world, renderer, error);
    for (int i = 0; !status && i < view->columns * view->rows; i++) {
        int x = i % view->columns, y = i / view->columns, upper = 2 * y * view->columns + x;
        const uint8_t *pixels = evo_renderer_pixels(renderer);
        screen_put(view->screen, x, y,
                   (character){UPPER_HALF_BLOCK, pixel_at(pixels, upper),
                               pixel_at(pixels, upper + view->columns)});
    }
    evo_renderer_destroy(renderer);
    return status;
}

evo_status draw_picture(screen *screen, evo_world *world, int most_columns, int most_rows,
                        int *columns, evo_error *error)
{
    view view = {screen, evo_world_model(world), .columns = most_columns, .rows = most_rows};
    bool glyphs = screen->palette == NO_COLOURS;
    evo_renderer *renderer;
    evo_status status =
        evo_renderer_create(fit, glyphs ? set_glyphs : stop_at_shapes, &view, &renderer, error);
    if (!status)
        status = evo_world_draw(world, renderer, error);
    evo_renderer_destroy(renderer);
    *columns = view.columns;
    return glyphs || view.frame.width == 0 ? status : draw_blocks(&view, world, error);
}
