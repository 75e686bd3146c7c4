// What users see of blobs: their names, the picture and the reports.
#include "blobs.h"

#include <inttypes.h>
#include <stdio.h>

// Names that show descent. A2B10 is the eleventh child of the third founder.

// Generations are lettered as a spreadsheet's columns are. Seven letters hold any 32 bits.
static size_t write_part(name *name, size_t length, uint64_t depth, uint64_t rank)
{
    char letters[8] = {0}, *first = &letters[sizeof letters - 1];
    for (uint64_t rest = depth + 1; rest > 0; rest = (rest - 1) / 26)
        *--first = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"[(rest - 1) % 26];
    return length
           + (size_t)snprintf(name->text + length, sizeof name->text - length, "%s%" PRIu64, first,
                              rank);
}

static name name_of(const world *w, size_t row)
{
    name name;
    uint32_t depth = w->depth[row];
    size_t length = write_part(&name, 0, 0, w->blobs.founder[row] - 1);
    if (depth > LINE)
        length += (size_t)snprintf(name.text + length, sizeof name.text - length, "..");
    for (uint32_t back = depth < LINE ? depth : LINE; back-- > 0;)
        length = write_part(&name, length, depth - back, rank_in_line(w, row, back));
    return name;
}

void evoi_blobs_announce(evo_step *step, size_t milestone, size_t row, size_t other)
{
    static const char *const deeds[] = {
        [FIRST_BIRTH] = "was born to",  [FIRST_BOUNCE] = "shied away from",
        [FIRST_ATTACK] = "attacked",    [FIRST_KILL] = "killed",
        [FIRST_GIFT] = "gave power to",
    };
    if (evo_step_reached(step, milestone))
        return;
    const world *w = evo_step_state(step);
    evo_step_milestone(step, milestone, row, other, "%s %s %s", name_of(w, row).text,
                       deeds[milestone], name_of(w, other).text);
}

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
    return colour | (uint32_t)lrint(255 * (1 - evoi_clamp(opacity, 0, 1))) << 24;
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
    body.colour =
        with_opacity(colour_of(w, row), evoi_max(0.8, w->power[row] / threshold_of(w, row)));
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
        evo_shape part = {x, 0, x, solid, .width = (float)evoi_clamp(1 / scale, 4, MAX_SIDE)};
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

typedef struct arguments {
    int64_t id, other;
    bool header;
} arguments;

static const evo_param pair[] = {
    {"id", EVO_INTEGER, offsetof(arguments, id), 1, 1, 0x1p53, .required = true,
     .help = "Which blob"},
    {"other", EVO_INTEGER, offsetof(arguments, other), 1, 1, 0x1p53, .required = true,
     .help = "The blob that it meets"},
};

static const evo_param table_arguments[] = {
    {"header", EVO_FLAG, offsetof(arguments, header), true,
     .help = "False suits appending to earlier steps"},
};

#define TRAIT_NAME(index, name, ...) #name,
static const char *const number_names[] = {EACH_NUMBER(TRAIT_NAME)};
static const char *const switch_names[] = {EACH_SWITCH(TRAIT_NAME)};
static const char *const attitude_names[] = {"friendly", "neutral", "wary", "hostile"};

static void describe_blob(evo_step *step, const void *fields)
{
    const world *w = evo_step_state(step);
    size_t row = evoi_blobs_row(step, ((const arguments *)fields)->id);
    if (row == EVO_NO_ROW)
        return;
    evo_buffer *output = evo_step_output(step);
    evo_buffer_print(output, "name %s\nage %" PRIu32 "\nchildren %" PRIu32 "\n",
                     name_of(w, row).text, w->age[row], w->blobs.children[row]);
    evo_buffer_print(output, "power %.0f of %.0f\nreserve %.0f\n", w->power[row],
                     threshold_of(w, row), w->reserve[row]);
    evo_buffer_print(output, "damage %.3g of %.3g\nmaturity %.3g\n", w->damage[row],
                     w->rules.toughness * w->radius[row], w->maturity[row]);
    for (int i = 0; i < NUMBERS; i++)
        evo_buffer_print(output, "%s %.3g\n", number_names[i], w->trait[i][row]);
    evo_buffer_print(output, "immunity %08" PRIx32 "\n", w->immunity[row]);
    for (int i = 0; i < SWITCHES; i++)
        if (w->has[i][row])
            evo_buffer_print(output, "has %s\n", switch_names[i]);
}

static void list_names(evo_step *step, const void *fields)
{
    const world *w = evo_step_state(step);
    (void)fields;
    evo_step_report_columns(step, EVO_I64, "step id");
    evo_step_report_columns(step, EVO_STRING, "name");
    for (size_t row = 0; row < w->blobs.count; row++) {
        evo_step_report_number(step, (double)evo_step_time(step));
        evo_step_report_number(step, (double)w->blobs.id[row]);
        evo_step_report_text(step, name_of(w, row).text);
    }
}

static void describe_meeting(evo_step *step, const void *fields)
{
    const world *w = evo_step_state(step);
    const arguments *given = fields;
    size_t a = evoi_blobs_row(step, given->id);
    size_t b = evoi_blobs_row(step, given->other);
    if (evo_step_failed(step))
        return;
    evo_buffer *output = evo_step_output(step);
    meeting meeting = evoi_blobs_meet(w, a, b);
    if (meeting.link < LINE)
        evo_buffer_print(output, "link %d\n", meeting.link);
    else
        evo_buffer_print(output, "link none\n");
    evo_buffer_print(output, "distance %.4f\nattitudes %s %s\nblows %.4g %.4g\n",
                     evoi_blobs_distance(w, a, b), attitude_names[meeting.attitude[0]],
                     attitude_names[meeting.attitude[1]], meeting.blow[0], meeting.blow[1]);
}

const evo_command evoi_blobs_reports[] = {
    {"agent", describe_blob, {pair, 1, sizeof *pair}, sizeof(arguments), "Name, state and traits"},
    {"names", list_names, EVO_ARRAY(table_arguments), sizeof(arguments),
     "CSV of each living blob's id and name"},
    {"meeting", describe_meeting, EVO_ARRAY(pair), sizeof(arguments),
     "How near in kin and looks two blobs are, and what they would make of each other"},
};
