#include "blobs.h"

enum { POND, GRAZER, HUNTER, TUFT, GIFT, BATTLE, SPLATTER, BARRIER };

// More bands of light than this would look no smoother.
enum { MAX_BANDS = 64 };

// Outlines, tufts and marks would only smudge a blob of fewer pixels' radius.
enum { DETAIL_RADIUS = 3 };

const evo_legend evoi_blobs_legend[] = {
    [POND] = {"pond", 0, 0x3fa587},           [GRAZER] = {"grazer", 'o', 0xd9c75a},
    [HUNTER] = {"carnivore", '@', 0xb3121b},  [TUFT] = {"beard", 0, 0x35f02b},
    [GIFT] = {"gift", 0, 0xfff3a0},           [BATTLE] = {"battle", 0, 0xff4b1f},
    [SPLATTER] = {"splatter", '.', 0x5c6b5a}, [BARRIER] = {"barrier", '|', 0x17211f},
};

static uint32_t with_opacity(uint32_t colour, double opacity)
{
    return colour | (uint32_t)lrint(255 * (1 - clamp(opacity, 0, 1))) << 24;
}

static evo_shape in_own_colour(evo_shape shape, uint32_t legend, double opacity)
{
    shape.colour = with_opacity(evoi_blobs_legend[legend].colour, opacity);
    shape.legend = legend;
    return shape;
}

// Shade lies over the pond's colour, which stands for the most light that the default gives.
static void draw_light(evo_step *step)
{
    const world *w = evo_step_state(step);
    const rules *r = &w->rules;
    size_t bands = w->patches.height < MAX_BANDS ? w->patches.height : MAX_BANDS;
    double height = r->height / (double)bands;
    for (size_t band = 0; band < bands; band++) {
        double top = (double)band * height;
        double light = r->light * (1 + r->light_gradient * (1 - (2 * top + height) / r->height));
        evo_shape shade = {0, (float)top, (float)r->width, (float)(top + height),
                           .colour = with_opacity(0x04181c, 0.8 * (1 - sqrt(light / 0.009)))};
        evo_step_shape(step, EVO_SHAPE_CELL, &shade);
    }
}

static void draw_splatters(evo_step *step)
{
    // The place and radius of each drop, in radii of the dead blob.
    static const float drops[][3] = {{0, 0, 0.55f},         {0.85f, 0.2f, 0.22f},
                                     {-0.5f, 0.75f, 0.18f}, {-0.8f, -0.45f, 0.25f},
                                     {0.3f, -0.95f, 0.14f}, {0.4f, 1.05f, 0.1f}};
    const world *w = evo_step_state(step);
    for (size_t row = 0; row < w->splatters.count; row++) {
        float radius = w->splatter_radius[row],
              across = w->splatters.id[row] % 2 ? radius : -radius;
        double opacity = 0.6 * w->splatter_steps[row] / SPLATTER_STEPS;
        for (size_t i = 0; i < sizeof drops / sizeof *drops; i++) {
            evo_shape drop = {
                w->splatter_x[row] + across * drops[i][0],
                w->splatter_y[row] + radius * drops[i][1], .radius = radius * drops[i][2],
                .colour = with_opacity(w->splatter_colour[row], opacity), .legend = SPLATTER};
            evo_step_shape(step, EVO_SHAPE_DISC, &drop);
        }
    }
}

static evo_shape circle_of(const world *w, size_t row)
{
    return (evo_shape){(float)w->x[row], (float)w->y[row], .radius = (float)w->radius[row],
                       .legend = w->has[CARNIVORE][row] ? HUNTER : GRAZER};
}

static void draw_body(evo_step *step, const world *w, size_t row)
{
    evo_shape body = circle_of(w, row);
    body.colour = with_opacity(colour_of(w, row), most(0.8, w->power[row] / threshold_of(w, row)));
    body.id = w->blobs.id[row];
    evo_step_shape(step, EVO_SHAPE_DISC, &body);
}

static void draw_rings(evo_step *step, const world *w, size_t row)
{
    evo_shape ring = circle_of(w, row);
    ring.width = w->maturity[row] * ring.radius / 10;
    if (ring.width > 0)
        evo_step_shape(step, EVO_SHAPE_RING, &ring);
    if (w->mark_steps[row] > 0) {
        ring.width = ring.radius / 5;
        ring.radius += ring.width;
        ring = in_own_colour(ring, w->mark[row] == GAVE ? GIFT : BATTLE,
                             (double)w->mark_steps[row] / MARK_STEPS);
        evo_step_shape(step, EVO_SHAPE_RING, &ring);
    }
}

// A carnivore has two fangs, and a beard three hairs.
static void draw_face(evo_step *step, const world *w, size_t row)
{
    evo_shape body = circle_of(w, row);
    float x = body.x, y = body.y, r = body.radius;
    for (int side = -1; side <= 1; side++) {
        float lean = (float)side * r;
        evo_shape hair = {x + 0.15f * lean, y + 0.6f * r, x + 0.35f * lean, y + 1.2f * r,
                          .width = r / 6};
        evo_shape fang = {x + 0.3f * lean, y - 0.15f * r,      x + 0.2f * lean, y + 0.35f * r,
                          .width = r / 6,  .colour = 0xffffff, .legend = HUNTER};
        hair = in_own_colour(hair, TUFT, 1);
        if (w->has[BEARD][row])
            evo_step_shape(step, EVO_SHAPE_LINE, &hair);
        if (w->has[CARNIVORE][row] && side != 0)
            evo_step_shape(step, EVO_SHAPE_LINE, &fang);
    }
}

static void draw_barriers(evo_step *step, double scale)
{
    const rules *r = &((const world *)evo_step_state(step))->rules;
    float height = (float)r->height, solid = (float)((1 - r->barrier_gap) * r->height / 2);
    for (int64_t barrier = 1; barrier <= r->barriers && solid > 0; barrier++) {
        float x = (float)(r->width * (double)barrier / (double)(r->barriers + 1));
        evo_shape part = {x, 0, x, solid, .width = (float)clamp(1 / scale, 4, MAX_SIDE)};
        part = in_own_colour(part, BARRIER, 1);
        evo_step_shape(step, EVO_SHAPE_LINE, &part);
        part.y = height - solid;
        part.y2 = height;
        evo_step_shape(step, EVO_SHAPE_LINE, &part);
    }
}

void evoi_blobs_draw(evo_step *step)
{
    const world *w = evo_step_state(step);
    double scale = evo_step_frame(
        step, &(evo_frame){0, 0, w->rules.width, w->rules.height, evoi_blobs_legend[POND].colour});
    draw_light(step);
    draw_splatters(step);
    for (size_t row = 0; row < w->blobs.count; row++)
        draw_body(step, w, row);
    for (size_t row = 0; row < w->blobs.count; row++)
        if (w->radius[row] * scale >= DETAIL_RADIUS)
            draw_rings(step, w, row);
    for (size_t row = 0; row < w->blobs.count; row++)
        if (w->radius[row] * scale >= DETAIL_RADIUS)
            draw_face(step, w, row);
    draw_barriers(step, scale);
}
