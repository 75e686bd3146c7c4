/// @file
/// Drawing a world. A model hands over shapes; a renderer receives them in batches.
///
/// Lengths are in the world's units. x grows to the right and y downward. Later shapes cover
/// earlier.
#ifndef EVOSIM_RENDER_H
#define EVOSIM_RENDER_H

#include <evosim/world.h>

/// What a world is drawn with. One thread at a time may use a renderer.
typedef struct evo_renderer evo_renderer;

/// What the shapes of a batch are. A renderer should pass over a type that it does not know.
typedef enum evo_shape_type {
    EVO_SHAPE_CELL = 0,  ///< A rectangle from (x, y) to (x2, y2).
    EVO_SHAPE_DISC = 1,  ///< Centred on (x, y).
    EVO_SHAPE_RING = 2,  ///< The outer `width` of such a disc.
    EVO_SHAPE_LINE = 3,  ///< From (x, y) to (x2, y2), `width` wide.
    EVO_SHAPE_LABEL = 4, ///< `text`, centred on (x, y), in letters twice `radius` high.
} evo_shape_type;

/// One thing in a picture. Its type says which of the lengths count.
typedef struct evo_shape {
    float x;         ///< Its centre, corner or start.
    float y;         ///< Likewise.
    float x2;        ///< Its other corner, or its end.
    float y2;        ///< Likewise.
    float radius;    ///< Of a disc or ring; half a label's height.
    float width;     ///< Of a line, or of the band of a ring.
    uint32_t colour; ///< 0xTTRRGGBB, where TT is transparency: 0 is solid.
    uint32_t legend; ///< An index into the model's legend.
    uint64_t id;     ///< The agent whose body this is, or 0. Every agent has one such shape.
    char text[8];    ///< ASCII, ended by a zero.
} evo_shape;

/// The part of the plane that a picture of the world covers.
typedef struct evo_frame {
    double left;         ///< The least x.
    double top;          ///< The least y.
    double width;        ///< Its extent in x.
    double height;       ///< Its extent in y.
    uint32_t background; ///< 0xRRGGBB
} evo_frame;

/// Starts a picture. It may set `*scale`, in pixels a unit, so that the model can leave out what
/// would be too small to see.
typedef evo_status evo_begin_fn(const evo_frame *frame, double *scale, void *user,
                                evo_error *error);

/// Receives shapes of one type, which are valid during the call. Their numbers are finite.
typedef evo_status evo_paint_fn(evo_shape_type type, const evo_shape *shapes, size_t count,
                                void *user, evo_error *error);

/// Creates a renderer from callbacks, which run on the caller's thread. `begin` may be NULL.
EVO_API evo_status evo_renderer_create(evo_begin_fn *begin, evo_paint_fn *paint, void *user,
                                       evo_renderer **renderer, evo_error *error);

/// Creates a renderer that fits the world into an image of 1 to 16,384 pixels a side.
EVO_API evo_status evo_renderer_create_image(size_t width, size_t height, evo_renderer **renderer,
                                             evo_error *error);

/// The image's red, green and blue bytes, row by row from the top, without padding. The renderer
/// owns them. NULL for a renderer made from callbacks.
EVO_API const uint8_t *evo_renderer_pixels(const evo_renderer *renderer);

/// Where an image looks.
typedef struct evo_view {
    double x;     ///< The place in the middle of the image.
    double y;     ///< Likewise.
    double scale; ///< Pixels a unit, from 1e-12 to 1e12.
} evo_view;

/// Pans and zooms an image's later pictures. NULL goes back to fitting the frame into it.
EVO_API evo_status evo_renderer_set_view(evo_renderer *renderer, const evo_view *view,
                                         evo_error *error);

/// The view of an image's latest picture, which turns its pixels into places. Zeros before that.
EVO_API evo_view evo_renderer_view(const evo_renderer *renderer);

/// Starts a picture by hand. With evo_renderer_paint(), this lets one renderer's callbacks change
/// shapes and pass them on to another. `scale` may be NULL.
EVO_API evo_status evo_renderer_begin(evo_renderer *renderer, const evo_frame *frame, double *scale,
                                      evo_error *error);

/// Adds shapes to the latest picture, such as marks over a world. It leaves out any shape with a
/// number that is not finite.
EVO_API evo_status evo_renderer_paint(evo_renderer *renderer, evo_shape_type type,
                                      const evo_shape *shapes, size_t count, evo_error *error);

/// Frees a renderer, with its pixels.
EVO_API void evo_renderer_destroy(evo_renderer *renderer);

/// Draws the world. That never changes it, even if the renderer fails.
EVO_API evo_status evo_world_draw(evo_world *world, evo_renderer *renderer, evo_error *error);

/// For a model's `draw`, first: starts the picture. Returns the renderer's pixels a unit, or
/// infinity if it does not say.
EVO_API double evo_step_frame(evo_step *step, const evo_frame *frame);

/// For a model's `draw`: adds a shape. Runs of one type make the largest batches.
EVO_API void evo_step_shape(evo_step *step, evo_shape_type type, const evo_shape *shape);

#endif
