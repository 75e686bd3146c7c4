// What users see of blobs: their names, the reports and the picture.
#include "blobs.h"

#include <inttypes.h>
#include <stdio.h>

// ---- Names that show descent. A2B10 is the eleventh child of the third founder.

typedef struct name {
    char text[128];
} name;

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
    const uint32_t *const ranks[] = {w->birth_order, w->mother_ranks_0, w->mother_ranks_1,
                                     w->mother_ranks_2, w->mother_ranks_3};
    size_t length = write_part(&name, 0, 0, w->agents.founder[row] - 1);
    if (depth > MOTHERS + 1)
        length += (size_t)snprintf(name.text + length, sizeof name.text - length, "..");
    for (uint32_t back = evo_min(depth, MOTHERS + 1u); back-- > 0;)
        length = write_part(&name, length, depth - back, ranks[back][row]);
    return name;
}

// A variant may tell of encounters of its own, and with nobody.
#define DEED(encounter) "had the first " #encounter " with",

void evoi_blobs_announce(evo_step *step, size_t milestone, size_t row, size_t other)
{
    static const char *const deeds[] = {"was born to",        "gave power to", "shied away from",
                                        "attacked",           "killed",        "mated with",
                                        MORE_ENCOUNTERS(DEED)};
    const world *w = evo_step_state(step);
    evo_step_milestone(step, milestone, row, other, "%s %s %s", name_of(w, row).text,
                       deeds[milestone], other == EVO_NO_ROW ? "nobody" : name_of(w, other).text);
}

// ---- Reports

#define PRINT_NUMBER(me, name, ...) evo_buffer_print(output, #name " %.3g\n", me.name);
#define PRINT_SWITCH(me, name, ...) \
    evo_buffer_print(output, "%s", me.name ? "has " #name "\n" : "");

static void describe_blob(evo_step *step, const void *ids)
{
    const world *w = evo_step_state(step);
    size_t row = evoi_blobs_row(step, *(const int64_t *)ids);
    if (row == EVO_NO_ROW)
        return;
    agent me = evo_agent_in(w, row);
    evo_buffer *output = evo_step_output(step);
    evo_buffer_print(output, "name %s\nage %" PRIu32 "\nchildren %" PRIu32 "\n",
                     name_of(w, row).text, me.age, w->agents.children[row]);
    evo_buffer_print(output, "power %.0f of %.0f\nreserve %.0f\n", me.power,
                     threshold_of(&w->params, me.size), me.reserve);
    evo_buffer_print(output, "damage %.3g of %.3g\nmaturity %.3g\n", me.damage,
                     w->params.toughness * me.radius, me.maturity);
    NUMBERS(PRINT_NUMBER, me)
    PRINT_NUMBER(me, preference, )
    evo_buffer_print(output, "immunity %08" PRIx32 "\n", me.immunity);
    SWITCHES(PRINT_SWITCH, me)
}

static void list_names(evo_step *step, const void *ids)
{
    const world *w = evo_step_state(step);
    (void)ids;
    evo_step_report_columns(step, EVO_I64, "step id");
    evo_step_report_columns(step, EVO_STRING, "name");
    for (size_t row = 0; row < w->agents.count; row++) {
        evo_step_report_number(step, (double)evo_step_time(step));
        evo_step_report_number(step, (double)w->agents.id[row]);
        evo_step_report_text(step, name_of(w, row).text);
    }
}

static void describe_meeting(evo_step *step, const void *ids)
{
    static const char *const attitudes[] = {"friendly", "neutral", "wary", "hostile"};
    static const char *const links[] = {"0", "1", "2", "3", "4", [UNRELATED] = "none"};
    size_t row = evoi_blobs_row(step, ((const int64_t *)ids)[0]);
    size_t other = evoi_blobs_row(step, ((const int64_t *)ids)[1]);
    if (evo_step_failed(step))
        return;
    meeting m = evoi_blobs_meet(evo_step_state(step), row, other);
    evo_buffer_print(evo_step_output(step),
                     "link %s\ndistance %.4f\nattitudes %s %s\nblows %.4g %.4g\n", links[m.link],
                     sqrtf(m.unlikeness), attitudes[m.mine], attitudes[m.theirs], m.dealt, m.taken);
}

// ---- The picture

enum { POND, GRAZER, HUNTER, TUFT, GIFT, BATTLE, SPLATTER, BARRIER };

static const evo_legend key[] = {
    [POND] = {"pond", 0, 0x3fa587},           [GRAZER] = {"grazer", 'o', 0xd9c75a},
    [HUNTER] = {"carnivore", '@', 0xb3121b},  [TUFT] = {"beard", 0, 0x35f02b},
    [GIFT] = {"gift", 0, 0xfff3a0},           [BATTLE] = {"battle", 0, 0xff4b1f},
    [SPLATTER] = {"splatter", '.', 0x5c6b5a}, [BARRIER] = {"barrier", '|', 0x17211f},
};

static void put(evo_step *step, evo_shape_type type, evo_shape shape, uint32_t colour,
                double opacity)
{
    shape.colour = colour | (uint32_t)lrint(255 * (1 - evo_clamp(opacity, 0, 1))) << 24;
    evo_step_shape(step, type, &shape);
}

#define PUT(type, entry, opacity, ...)                                                          \
    put(step, EVO_SHAPE_##type, (evo_shape){__VA_ARGS__, .legend = (entry)}, key[entry].colour, \
        opacity)

// Shade lies over the pond's colour, which stands for the most light that the default gives.
static void draw_ground(evo_step *step, const world *w)
{
    float width = (float)w->params.width, bands = (float)evo_min(w->cells.height, 64);
    float height = (float)w->params.height;
    for (int nth = 0; nth < (int)bands; nth++) {
        float band = (float)nth;
        double light =
            w->params.light * (1 + w->params.light_gradient * (1 - (2 * band + 1) / bands));
        put(step, EVO_SHAPE_CELL,
            (evo_shape){0, height * band / bands, width, .y2 = height * (band + 1) / bands},
            0x04181c, 0.8 * (1 - sqrt(light / 0.009)));
    }
    float wide = width / (float)w->cells.width, tall = height / (float)w->cells.height;
    for (size_t patch = 0; patch < w->cells.width * w->cells.height; patch++) {
        if (w->rock[patch]) {
            size_t x = patch % w->cells.width, y = patch / w->cells.width;
            PUT(CELL, BARRIER, 1, (float)x * wide, (float)y * tall, (float)(x + 1) * wide,
                (float)(y + 1) * tall);
        }
    }
}

static void draw_splatter(evo_step *step, const world *w, size_t row)
{
    // The place and radius of each drop, in radii of the dead blob.
    static const float drops[][3] = {{0, 0, 0.55f},         {0.85f, 0.2f, 0.22f},
                                     {-0.5f, 0.75f, 0.18f}, {-0.8f, -0.45f, 0.25f},
                                     {0.3f, -0.95f, 0.14f}, {0.4f, 1.05f, 0.1f}};
    float r = w->splatter_radius[row], across = w->splatters.id[row] % 2 ? r : -r;
    for (size_t i = 0; i < sizeof drops / sizeof *drops; i++) {
        evo_shape drop = {w->splatter_x[row] + across * drops[i][0],
                          w->splatter_y[row] + r * drops[i][1], .radius = r * drops[i][2],
                          .legend = SPLATTER};
        put(step, EVO_SHAPE_DISC, drop, w->splatter_colour[row],
            0.6 * w->splatter_steps[row] / SPLATTER_STEPS);
    }
}

static evo_shape body_of(const world *w, size_t row)
{
    return (evo_shape){(float)w->x[row], (float)w->y[row], .radius = (float)w->radius[row],
                       .legend = w->carnivore[row] ? HUNTER : GRAZER, .id = w->agents.id[row]};
}

static void draw_rings(evo_step *step, const world *w, size_t row)
{
    evo_shape ring = body_of(w, row);
    ring.width = w->maturity[row] * ring.radius / 10;
    ring.id = 0;
    if (ring.width > 0)
        put(step, EVO_SHAPE_RING, ring, 0, 1);
    if (w->mark_steps[row] > 0)
        PUT(RING, w->mark[row] == GAVE ? GIFT : BATTLE, (double)w->mark_steps[row] / MARK_STEPS,
            ring.x, ring.y, .radius = ring.radius * 1.2f, .width = ring.radius / 5);
}

// A beard has three hairs, and a carnivore two fangs.
static void draw_face(evo_step *step, const world *w, size_t row)
{
    float x = (float)w->x[row], y = (float)w->y[row], r = (float)w->radius[row];
    for (int side = -1; side <= 1; side++) {
        float lean = (float)side * r;
        evo_shape fang = {x + 0.3f * lean, y - 0.15f * r,  x + 0.2f * lean,
                          y + 0.35f * r,   .width = r / 6, .legend = HUNTER};
        if (w->beard[row])
            PUT(LINE, TUFT, 1, x + 0.15f * lean, y + 0.6f * r, x + 0.35f * lean, y + 1.2f * r,
                .width = r / 6);
        if (w->carnivore[row] && side != 0)
            put(step, EVO_SHAPE_LINE, fang, 0xffffff, 1);
    }
}

static void draw(evo_step *step)
{
    const world *w = evo_step_state(step);
    const evoi_params *p = &w->params;
    double scale = evo_step_frame(step, &(evo_frame){0, 0, p->width, p->height, key[POND].colour});
    draw_ground(step, w);
    for (size_t row = 0; row < w->splatters.count; row++)
        draw_splatter(step, w, row);
    for (size_t row = 0; row < w->agents.count; row++)
        put(step, EVO_SHAPE_DISC, body_of(w, row), colour_of(w, row),
            fmax(0.8, w->power[row] / threshold_of(p, w->size[row])));
    for (int faces = 0; faces < 2; faces++)
        for (size_t row = 0; row < w->agents.count; row++)
            if (w->radius[row] * scale >= 3) // pixels, in fewer of which these would only smudge
                (faces ? draw_face : draw_rings)(step, w, row);
    float height = (float)p->height, solid = (float)(1 - p->barrier_gap) * height / 2;
    for (int barrier = 1; barrier <= p->barriers && solid > 0; barrier++) {
        float x = (float)(p->width * barrier / (p->barriers + 1)),
              width = (float)evo_clamp(1 / scale, 4, 1e6);
        PUT(LINE, BARRIER, 1, x, 0, x, solid, .width = width);
        PUT(LINE, BARRIER, 1, x, height - solid, x, height, .width = width);
    }
}

void evoi_blobs_define_look(evo_model_def *def)
{
    static const evo_param asked[] = {
        {"id", EVO_INTEGER, 0, 1, 1, 0x1p53, .required = true, .help = "Which blob"},
        {"other", EVO_INTEGER, sizeof(int64_t), 1, 1, 0x1p53, .required = true,
         .help = "The blob that it meets"},
        {"header", EVO_FLAG, 0, true, .help = "False suits appending to earlier steps"}};
    static const evo_command reports[] = {
        {"agent",
         describe_blob,
         {asked, 1, sizeof *asked},
         2 * sizeof(int64_t),
         "Name, state and traits"},
        {"names",
         list_names,
         {asked + 2, 1, sizeof *asked},
         2 * sizeof(int64_t),
         "CSV of each living blob's id and name"},
        {"meeting",
         describe_meeting,
         {asked, 2, sizeof *asked},
         2 * sizeof(int64_t),
         "How near in kin and looks two blobs are, and what they would make of each other"}};
    def->reports = (evo_array)EVO_ARRAY(reports);
    def->legend = (evo_array)EVO_ARRAY(key);
    def->draw = draw;
}
