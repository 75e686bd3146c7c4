// What users see of the savanna, and do to it: statistics, the picture and commands.
#include "savanna.h"

enum { ANIMALS };

// ---- Statistics

#define LARGE 1.3f

#define SCORE(name, text)                                                                         \
    {                                                                                             \
#name, EVO_F64, offsetof(world, scores.name), EVO_DERIVED | EVO_STATISTIC, .help = (text) \
    }
static const evo_column scores[] = {
    SCORE(large_grazers, "Grazers that are longer than 1.3"),
    SCORE(large_hunters, "Hunters that are longer than 1.3"),
    SCORE(alignment, "The mean cosine between a grazer's heading and those of the peers it sees"),
    SCORE(herd_size, "The companions of the average grazer"),
    SCORE(chase, "The mean turn of hunters towards prey that is in view"),
    SCORE(flee, "The mean turn of grazers away from a threat that is in view"),
    SCORE(bench_food, "On the bench, the mean turn of grazers towards plants"),
    SCORE(bench_prey, "On the bench, the mean turn of hunters towards prey"),
    SCORE(bench_threat, "On the bench, the mean turn of grazers away from a threat"),
    SCORE(bench_herd, "On the bench, the mean turn of grazers to head as their peers do"),
};

typedef struct guild {
    double count, large, crowd, company, accord, chase, chasing, flee, fleeing;
    double to_food, to_prey, from_threat, with_herd;
} guild;

static double mean(double sum, double count)
{
    return count > 0 ? sum / count : NAN;
}

static void measure(evo_step *step)
{
    world *w = evo_step_state(step);
    guild guilds[hunter + 1] = {0};
    for (size_t row = 0; row < w->agents.count; row++) {
        guild *own = &guilds[w->kind[row]];
        own->count++;
        own->large += w->length[row] > LARGE;
        own->crowd += w->crowd[row];
        own->company += w->company[row];
        own->accord += w->accord[row];
        own->chase += w->chase[row];
        own->chasing += w->chase[row] != 0;
        own->flee += w->flee[row];
        own->fleeing += w->flee[row] != 0;
        own->to_food += w->to_food[row];
        own->to_prey += w->to_prey[row];
        own->from_threat += w->from_threat[row];
        own->with_herd += w->with_herd[row];
    }
    const guild grazers = guilds[grazer], hunters = guilds[hunter];
    w->scores.large_grazers = grazers.large;
    w->scores.large_hunters = hunters.large;
    w->scores.alignment = mean(grazers.accord, grazers.company);
    w->scores.herd_size = mean(grazers.crowd, grazers.count);
    w->scores.chase = mean(hunters.chase, hunters.chasing);
    w->scores.flee = mean(grazers.flee, grazers.fleeing);
    w->scores.bench_food = mean(grazers.to_food, grazers.count);
    w->scores.bench_prey = mean(hunters.to_prey, hunters.count);
    w->scores.bench_threat = mean(grazers.from_threat, grazers.count);
    w->scores.bench_herd = mean(grazers.with_herd, grazers.count);
}

// ---- The picture

enum { GRASS = hunter + 1, WOODS, CARRION, BARE };
static const evo_legend legend[] = {
    {"grazer", 'o', 0xebf0e1}, {"omnivore", '+', 0xf5b070}, {"hunter", 'X', 0xff3c32},
    {"grass", '.', 0x4c7222},  {"woods", ':', 0x146850},    {"carrion", '%', 0x822828},
    {"bare", 0, 0x1e1a18},
};

// Poor soil is drawn darker than its plants alone would be, which gives bare ground a soft edge.
static void draw_tile(evo_step *step, const world *w, evo_shape tile)
{
    size_t at = (size_t)tile.y * w->cells.width + (size_t)tile.x;
    float lushness = sqrtf(w->plants[at]) * evo_min(6 * w->fertility[at], 1);
    uint32_t green = evo_blend(legend[GRASS].colour, legend[WOODS].colour, w->woodland[at]);
    tile.colour = evo_blend(legend[BARE].colour, green, lushness);
    tile.legend = w->woodland[at] < 0.5f ? GRASS : WOODS;
    if (lushness > 0.02f)
        evo_step_shape(step, EVO_SHAPE_CELL, &tile);
}

// Where cells are smaller than pixels, there is one tile for each pixel.
static void draw_ground(evo_step *step, const world *w, double scale)
{
    float side = (float)fmax(1 / scale, 1);
    float width = (float)w->cells.width, height = (float)w->cells.height;
    for (int y = 0; (float)y * side < height; y++)
        for (int x = 0; (float)x * side < width; x++)
            draw_tile(step, w,
                      (evo_shape){(float)x * side, (float)y * side,
                                  evo_min((float)(x + 1) * side, width),
                                  .y2 = evo_min((float)(y + 1) * side, height)});
}

static uint32_t fade(uint32_t colour, double opacity)
{
    return colour | (uint32_t)(255 * evo_clamp(1 - opacity, 0, 1)) << 24;
}

static void draw_carrion(evo_step *step, const world *w)
{
    const float *meat = w->carrion;
    for (size_t y = 0; y < w->cells.height; y++) {
        for (size_t x = 0; x < w->cells.width; x++, meat++) {
            if (*meat < 0.1f)
                continue;
            evo_shape stain = {(float)x + 0.5f, (float)y + 0.5f, .radius = 0.7f,
                               .colour = fade(legend[CARRION].colour, evo_min(0.6 * *meat, 0.7)),
                               .legend = CARRION};
            evo_step_shape(step, EVO_SHAPE_DISC, &stain);
        }
    }
}

// Each species has a cool colour and a warm one, and an animal's diet mixes the two.
static uint32_t coat_of(const evo_step *step, const world *w, size_t row)
{
    static const uint32_t cool[] = {0xffd2f0, 0xebf0e1, 0x5ac8ff, 0xf5f08c,
                                    0xbea0ff, 0x78ffd2, 0x82a0ff, 0xb4f0ff};
    static const uint32_t warm[] = {0xff3c32, 0xff781e, 0xff3264};
    uint32_t species = evo_step_species(step, row);
    return evo_blend(cool[species % 8], warm[species % 3], 3 * w->diet[row] - 0.5f);
}

// Bodies pass through one another, so a herd would draw as a heap. In the picture alone, those that
// overlap step aside, by less than half a cell each way.
static void make_room(evo_step *step, const world *w, double *x, double *y, double *radius)
{
    enum { NEAREST = 6, ROUNDS = 4 };
    const double most = 0.49;
    size_t count;
    const evo_pair *pairs =
        evo_step_nearest_contacts(step, x, y, radius, w->agents.count, NEAREST, &count);
    for (size_t i = 0; i < ROUNDS * count; i++) {
        size_t a = pairs[i % count].first, b = pairs[i % count].second;
        double dx = x[b] - x[a], dy = y[b] - y[a], distance = sqrt(dx * dx + dy * dy) + 1e-9;
        double push = fmax(radius[a] + radius[b] - distance, 0) / (2 * distance);
        x[a] = evo_clamp(x[a] - push * dx, w->x[a] - most, w->x[a] + most);
        y[a] = evo_clamp(y[a] - push * dy, w->y[a] - most, w->y[a] + most);
        x[b] = evo_clamp(x[b] + push * dx, w->x[b] - most, w->x[b] + most);
        y[b] = evo_clamp(y[b] + push * dy, w->y[b] - most, w->y[b] + most);
    }
}

// A drop is a row of ever smaller discs behind its head, a pixel or so apart.
static void draw_drop(evo_step *step, evo_shape head, float tail_x, float tail_y, int discs)
{
    for (int i = discs; i > 0; i--) {
        float along = (float)i / (float)(discs + 1);
        evo_shape disc = {head.x + along * tail_x, head.y + along * tail_y,
                          .radius = (1 - 0.9f * along) * head.radius, .colour = head.colour,
                          .legend = head.legend};
        evo_step_shape(step, EVO_SHAPE_DISC, &disc);
    }
    evo_step_shape(step, EVO_SHAPE_DISC, &head);
}

// A dark rim parts it from any that lie under it.
static void draw_animal(evo_step *step, const world *w, size_t row, evo_shape head, double scale)
{
    float tail = head.radius * (1.6f + 1.2f * w->legs[row]);
    float tail_x = -tail * w->heading_x[row], tail_y = -tail * w->heading_y[row];
    int discs = (int)fmin(tail * scale / 1.2, 12);
    head.radius += (float)(0.3 / scale); // or the smallest would be all rim
    evo_shape rim = {head.x, head.y, .radius = head.radius + (float)fmax(0.6 / scale, 0.05),
                     .colour = 0x10140e, .legend = head.legend};
    draw_drop(step, rim, 1.06f * tail_x, 1.06f * tail_y, discs);
    draw_drop(step, head, tail_x, tail_y, discs);
}

// With several grazers to a pixel, faint ones add up to show where the herds are.
static void draw_dot(evo_step *step, const world *w, size_t row, evo_shape dot, double scale)
{
    if (w->kind[row] == grazer)
        dot.colour = fade(dot.colour, 0.25 + 0.5 * scale * w->mass[row]);
    evo_step_shape(step, EVO_SHAPE_DISC, &dot);
}

// The small lie over the large, and hunters over all, so that none is hidden.
static void draw(evo_step *step)
{
    const world *w = evo_step_state(step);
    double scale = evo_step_frame(
        step, &(evo_frame){0, 0, w->params.width, w->params.height, legend[BARE].colour});
    bool detailed = scale > 2;
    draw_ground(step, w, scale);
    if (scale >= 1)
        draw_carrion(step, w);
    size_t count = w->agents.count;
    double *x = evo_step_scratch(step, count, 4 * sizeof *x);
    if (!x)
        return;
    double *y = x + count, *radius = y + count, *depth = radius + count;
    for (size_t row = 0; row < count; row++) {
        x[row] = w->x[row];
        y[row] = w->y[row];
        radius[row] = 1.2 * w->radius[row];
        depth[row] = w->radius[row] - (float)w->kind[row];
    }
    if (detailed)
        make_room(step, w, x, y, radius);
    const size_t *order = evo_step_rank(step, depth, count);
    for (size_t i = 0; order && i < count; i++) {
        size_t row = order[i];
        evo_shape head = {(float)x[row],
                          (float)y[row],
                          .radius = w->radius[row],
                          .colour = coat_of(step, w, row),
                          .legend = w->kind[row],
                          .id = w->agents.id[row]};
        (detailed ? draw_animal : draw_dot)(step, w, row, head, scale);
    }
}

// ---- Commands

typedef struct arguments {
    double x, y, radius, share;
    int64_t count;
    int kind;
} arguments;

enum { ALL = hunter + 1 };

#define NAMED(field, type) #field, type, offsetof(arguments, field)
static const evo_param add_arguments[] = {
    {NAMED(x, EVO_REAL), .max = 32768, .required = true, .help = "Cells from the left"},
    {NAMED(y, EVO_REAL), .max = 32768, .required = true, .help = "Cells from the top"},
    {NAMED(radius, EVO_REAL), 4, .max = 65536, .help = "How far they are scattered"},
    {NAMED(kind, EVO_CHOICE),
     .choices = (const char *const[]){"grazer", "omnivore", "hunter", NULL},
     .help = "It sets their diet to 0, 0.5 or 1"},
    {NAMED(count, EVO_INTEGER), 10, 1, 1e8, .help = "How many"},
};
static const evo_param cull_arguments[] = {
    {NAMED(x, EVO_REAL), .max = 32768, .help = "Cells from the left"},
    {NAMED(y, EVO_REAL), .max = 32768, .help = "Cells from the top"},
    {NAMED(radius, EVO_REAL), 65536, .max = 65536, .help = "How far from there it reaches"},
    {NAMED(kind, EVO_CHOICE), ALL,
     .choices = (const char *const[]){"grazer", "omnivore", "hunter", "all", NULL},
     .help = "Whom it takes"},
    {NAMED(share, EVO_REAL), 1, 0, 1, .help = "The chance that it takes each"},
};

static bool require_inside(evo_step *step, const arguments *given)
{
    const world *w = evo_step_state(step);
    if (given->x >= w->params.width || given->y >= w->params.height)
        evo_step_fail(step, EVO_INVALID, "(%g, %g) is outside the %d by %d cells", given->x,
                      given->y, w->params.width, w->params.height);
    return !evo_step_failed(step);
}

static float wrap(double place, int side)
{
    float within = (float)(place - side * floor(place / side));
    return within < (float)side ? within : 0;
}

static void add(evo_step *step, const void *fields)
{
    const world *w = evo_step_state(step);
    const arguments *given = fields;
    if ((int64_t)w->agents.count + given->count > w->params.max_animals)
        evo_step_fail(step, EVO_INVALID, "count is %d, which would pass the max_animals of %d",
                      (int)given->count, w->params.max_animals);
    if (!require_inside(step, given))
        return;
    size_t first = evo_step_found(step, given->kind, (size_t)given->count);
    for (size_t row = first; row < w->agents.count; row++) {
        evo_random random = evo_step_random(step, 0, w->agents.id[row]);
        double distance = given->radius * sqrt(evo_random_uniform(&random, 0, 1));
        w->x[row] = wrap(given->x + distance * w->heading_x[row], w->params.width);
        w->y[row] = wrap(given->y + distance * w->heading_y[row], w->params.height);
    }
}

// The engine's own cause follows those that a variant adds.
#define PASS_OVER(cause) passed_##cause,
enum { LAST_OWN_CAUSE = EVO_CAUSE(old_age), MORE_CAUSES(PASS_OVER) REMOVED };

static void cull(evo_step *step, const void *fields)
{
    const world *w = evo_step_state(step);
    const arguments *given = fields;
    uint8_t *fates = evo_step_scratch(step, w->agents.count, sizeof *fates);
    if (!require_inside(step, given))
        return;
    for (size_t row = 0; row < w->agents.count; row++) {
        evo_random random = evo_step_random(step, 0, w->agents.id[row]);
        double dx = remainder(w->x[row] - given->x, w->params.width);
        double dy = remainder(w->y[row] - given->y, w->params.height);
        if ((given->kind == ALL || given->kind == w->kind[row])
            && dx * dx + dy * dy <= given->radius * given->radius
            && evo_random_chance(&random, given->share))
            fates[row] = REMOVED;
    }
    evo_step_remove(step, ANIMALS, fates);
}

static const evo_command commands[] = {
    {"add", add, EVO_ARRAY(add_arguments), sizeof(arguments),
     "Adds animals with the founders' body and random brains, around a place"},
    {"cull", cull, EVO_ARRAY(cull_arguments), sizeof(arguments),
     "Removes animals, everywhere or around a place. They leave no carrion"},
};
static const evo_control controls[] = {
    {"grass", EVO_GESTURE_DRAG, "paint", "fertility=1 woodland=0 plants=1"},
    {"woods", EVO_GESTURE_DRAG, "paint", "fertility=1 woodland=1 plants=1"},
    {"bare", EVO_GESTURE_DRAG, "paint", "fertility=0 plants=0"},
    {"add_grazers", EVO_GESTURE_CLICK, "add", "kind=grazer"},
    {"add_hunters", EVO_GESTURE_CLICK, "add", "kind=hunter"},
    {"cull_hunters", EVO_GESTURE_DRAG, "cull", "kind=hunter"},
    {"cell", EVO_GESTURE_HOVER, "cell", NULL},
};

void evoi_savanna_show(evo_model_def *def)
{
    static const char *const unaveraged[] = {
        "meal",    "wait",    "crowd",       "rivals",    "chase",     "flee",     "length",
        "to_food", "to_prey", "from_threat", "with_herd", "fertility", "woodland", NULL};
    static const char *const workings[] = {"company",   "accord",    "metabolism", "cone",
                                           "rest_cost", "meat_gain", NULL};
    for (const char *const *name = unaveraged; *name; name++)
        evo_define_column(def, *name, 0, NULL);
    for (const char *const *name = workings; *name; name++)
        evo_define_column(def, *name, EVO_HIDDEN, NULL);
    ((evo_table *)def->tables.items)[def->tables.count++] =
        (evo_table){"scores", EVO_SINGLE, 0, EVO_ARRAY(scores), "What has evolved"};
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++)
        ((evo_command *)def->commands.items)[def->commands.count++] = commands[i];
    def->controls = (evo_array)EVO_ARRAY(controls);
    def->legend = (evo_array)EVO_ARRAY(legend);
    def->measure = measure;
    def->draw = draw;
    def->fossils = 100;
    def->species_gap = 0.5;
}
