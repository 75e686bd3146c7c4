// What users see of the arena: its picture, the log of attempts, and a shooter's brain.
#include "arena.h"

#include <inttypes.h>
#include <stdio.h>

// What lies under the action: the tally, the scores of past attempts, and the shooter's live brain.
//
// Places and lengths here are shares of the arena's side, from its top left corner.

enum { GREY = 0x6b6b6b, YELLOW = 0xffe000, BLUE = 0x1f5bff, BARS = 100 };

static const struct box {
    double left, top, width, height;
} brain_box = {0.01, 0.79, 0.24, 0.18}, history_box = {0.68, 0.86, 0.3, 0.12};

// Takes a shape in shares, and hands it over in the picture's units.
static void draw_shape(evo_step *step, evo_shape_type type, evo_shape shape)
{
    const world *w = evo_step_state(step);
    float side = (float)w->rules.arena_size;
    float *const places[] = {&shape.x, &shape.y, &shape.x2, &shape.y2};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++)
        *places[i] = (*places[i] - 0.5f) * side;
    shape.radius *= side;
    shape.width *= side;
    shape.legend = KEY_PANEL;
    evo_step_shape(step, type, &shape);
}

static evo_shape span(point from, point to, uint32_t colour)
{
    return (evo_shape){(float)from.x, (float)from.y, (float)to.x, (float)to.y, .colour = colour};
}

// In the top margin. A number too long for a label is given in millions.
static void draw_tally(evo_step *step, double x, const char *name, int64_t value)
{
    evo_shape label = {(float)x, -0.025f, .radius = 0.011f,
                       .colour = evoi_arena_legend[KEY_PANEL].colour};
    snprintf(label.text, sizeof label.text, "%.7s", name);
    draw_shape(step, EVO_SHAPE_LABEL, label);
    if (value < 1000000)
        snprintf(label.text, sizeof label.text, "%u", (unsigned)value % 1000000);
    else
        snprintf(label.text, sizeof label.text, "%uM", (unsigned)(value / 1000000) % 1000000);
    label.x += 0.115f;
    label.colour = evoi_arena_legend[KEY_GUN].colour;
    draw_shape(step, EVO_SHAPE_LABEL, label);
}

static void draw_history(evo_step *step)
{
    const world *w = evo_step_state(step);
    size_t count = w->log.rows.count, first = count > BARS ? count - BARS : 0;
    double highest = 1, bottom = history_box.top + history_box.height;
    for (size_t row = first; row < count; row++)
        highest = fmax(highest, (double)w->log.score[row]);
    for (size_t row = first; row < count; row++) {
        double left = history_box.left + history_box.width * (double)(row - first) / BARS;
        double top = bottom - history_box.height * (double)w->log.score[row] / highest;
        draw_shape(step, EVO_SHAPE_CELL,
                   span((point){left, top - 0.002},
                        (point){left + history_box.width / BARS, bottom},
                        0x80000000 | evoi_arena_legend[KEY_PANEL].colour));
    }
}

static uint32_t colour_of(double signal)
{
    double strength = isnan(signal) ? 0 : 1 - 1 / (1 + fabs(signal));
    return evoi_blend(GREY, signal > 0 ? YELLOW : BLUE, strength);
}

// The place after a layer's last neuron is that of its bias.
static point seat(size_t layer, size_t index, size_t hidden)
{
    const size_t seats[] = {INPUTS + 1, hidden + 1, OUTPUTS};
    return (point){brain_box.left + brain_box.width * ((double)index + 0.5) / (double)seats[layer],
                   brain_box.top + brain_box.height * (double)layer / 2};
}

static point seat_of(size_t id, size_t hidden)
{
    return id < INPUTS             ? seat(0, id, hidden)
           : id < INPUTS + OUTPUTS ? seat(2, id - INPUTS, hidden)
                                   : seat(1, id - INPUTS - OUTPUTS, hidden);
}

static void draw_link(evo_step *step, point from, point to, double weight, double signal)
{
    evo_shape line = span(from, to, colour_of(weight * signal));
    line.width = 0.003f;
    if (weight != 0)
        draw_shape(step, EVO_SHAPE_LINE, line);
}

// A shooter's brain has no memory, so running it here changes nothing to come.
static void draw_brain(evo_step *step)
{
    const world *w = evo_step_state(step);
    float outputs[OUTPUTS];
    evoi_arena_think(w, w->attempt.brain, outputs);
    size_t count, link_count;
    const evo_genome *graph = evo_brain_graph(w->attempt.brain);
    const evo_neuron *neurons = evo_genome_neurons(graph, &count);
    const evo_link *links = evo_genome_links(graph, &link_count);
    const float *signals = evo_brain_signals(w->attempt.brain, NULL);
    size_t hidden = count - INPUTS - OUTPUTS;

    for (const evo_link *link = links; link < links + link_count; link++)
        draw_link(step, seat_of(link->from, hidden), seat_of(link->to, hidden), link->weight,
                  signals[link->from]);
    for (size_t id = INPUTS; id < count; id++)
        draw_link(step, id < INPUTS + OUTPUTS ? seat(1, hidden, hidden) : seat(0, INPUTS, hidden),
                  seat_of(id, hidden), neurons[id].bias, 1);
    for (size_t id = 0; id < count; id++) {
        evo_shape disc = span(seat_of(id, hidden), seat_of(id, hidden), colour_of(signals[id]));
        disc.radius = (float)fmin(0.012, 0.45 * brain_box.width / (double)(hidden + 1));
        draw_shape(step, EVO_SHAPE_DISC, disc);
    }
}

static void draw_panels(evo_step *step)
{
    const world *w = evo_step_state(step);
    draw_tally(step, 0.06, "attempt", w->attempt.ordinal);
    draw_tally(step, 0.33, "score", w->attempt.score);
    draw_tally(step, 0.6, "lives", w->attempt.lives);
    draw_tally(step, 0.84, "pool", (int64_t)w->shooter_pool.rows.count);
    draw_history(step);
    if (!w->controls.in_use)
        draw_brain(step);
}

// The picture of the arena. Its y grows downward, so every y is turned over here.

// In an arena fewer pixels wide than this, the panels could not be read.
enum { PANEL_PIXELS = 300 };

enum { BACKGROUND = 0x0a0c10, EYE = 0x3a2208 };

#define MARGIN 0.05 // of the side

const evo_legend evoi_arena_legend[] = {
    [SHOOTER] = {"shooter", '@', 0x4dabf7}, [FLEA] = {"flea", 'f', 0xe8913a},
    [KEY_GUN] = {"gun", 0, 0xf1f3f5},       [KEY_SHOT] = {"shot", '.', 0xfff3bf},
    [KEY_KILL] = {"kill", '*', 0x69db7c},   [KEY_BITE] = {"bite", '!', 0xff4d4d},
    [KEY_FLOOR] = {"floor", 0, 0x1a1f27},   [KEY_PANEL] = {"panel", 0, 0x9aa4b2},
};

static evo_shape shape_at(point place, double radius, uint32_t key)
{
    return (evo_shape){(float)place.x, (float)-place.y, .radius = (float)radius,
                       .colour = evoi_arena_legend[key].colour, .legend = key};
}

static void draw_ray(evo_step *step, evo_shape from, point along, double length, double width)
{
    from.x2 = from.x + (float)(length * along.x);
    from.y2 = from.y - (float)(length * along.y);
    from.width = (float)width;
    evo_step_shape(step, EVO_SHAPE_LINE, &from);
}

static double radius_of(const world *w, size_t row)
{
    return w->kind[row] == SHOOTER ? w->rules.shooter_radius : w->rules.flea_radius;
}

static void draw_bodies(evo_step *step)
{
    const world *w = evo_step_state(step);
    // From the last row, so that the shooter lies on top.
    for (size_t row = w->bodies.count; row-- > 0;) {
        evo_shape body = shape_at(place_of(w, row), radius_of(w, row), w->kind[row]);
        body.id = w->bodies.id[row];
        evo_step_shape(step, EVO_SHAPE_DISC, &body);
    }
}

static void draw_headings(evo_step *step, double pixel)
{
    const world *w = evo_step_state(step);
    for (size_t row = 0; row < w->bodies.count; row++) {
        double radius = radius_of(w, row);
        evo_shape tick = shape_at(place_of(w, row), 0, w->kind[row]);
        tick.colour = EYE;
        if (radius >= 3 * pixel)
            draw_ray(step, tick, direction_of(w->heading[row]), 0.85 * radius, 0.3 * radius);
    }
}

static void draw_gunfire(evo_step *step, double pixel)
{
    const world *w = evo_step_state(step);
    const rules *r = &w->rules;
    if (has_shooter(w))
        draw_ray(step, shape_at(place_of(w, SHOOTER), 0, KEY_GUN),
                 direction_of(w->attempt.gun_angle), 3 * r->shooter_radius,
                 0.4 * r->shooter_radius);
    // A streak of the last two steps' flight, which does not reach back past the gun.
    for (size_t shot = 0; shot < w->shots.rows.count; shot++)
        draw_ray(step, shape_at((point){w->shots.x[shot], w->shots.y[shot]}, 0, KEY_SHOT),
                 (point){w->shots.along_x[shot], w->shots.along_y[shot]},
                 -r->shot_speed * seconds_of(w, w->shots.age[shot] < 2 ? 1 : 2),
                 fmax(2 * r->shot_radius, 1.5 * pixel));
}

static void draw_flashes(evo_step *step)
{
    const world *w = evo_step_state(step);
    for (size_t i = 0; i < w->flashes.rows.count; i++) {
        double faded = fmin(seconds_of(w, w->flashes.age[i]) / FLASH_SECONDS, 1);
        evo_shape ring = shape_at((point){w->flashes.x[i], w->flashes.y[i]},
                                  w->rules.flea_radius * (1 + 2 * faded),
                                  w->flashes.kind[i] == KILL ? KEY_KILL : KEY_BITE);
        ring.width = (float)(w->rules.flea_radius / 2);
        ring.colour |= (uint32_t)(200 * faded) << 24;
        evo_step_shape(step, EVO_SHAPE_RING, &ring);
    }
}

void evoi_arena_draw(evo_step *step)
{
    const world *w = evo_step_state(step);
    double side = w->rules.arena_size, framed = side * (1 + 2 * MARGIN);
    double scale =
        evo_step_frame(step, &(evo_frame){-framed / 2, -framed / 2, framed, framed, BACKGROUND});
    double pixel = scale > 0 ? fmin(1 / scale, side) : side;

    evo_shape floor = shape_at((point){-side / 2, side / 2}, 0, KEY_FLOOR);
    floor.x2 = floor.y2 = (float)(side / 2);
    evo_step_shape(step, EVO_SHAPE_CELL, &floor);
    if (side >= PANEL_PIXELS * pixel)
        draw_panels(step);
    draw_flashes(step);
    draw_bodies(step);
    draw_headings(step, pixel);
    draw_gunfire(step, pixel);
}

typedef struct arguments {
    int64_t from, attempt;
    bool best, pool_best;
} arguments;

#define AT(field) offsetof(arguments, field)

static const evo_param since[] = {
    {"from", EVO_INTEGER, AT(from), .max = 1e15,
     .help = "The first attempt to show; 0 is the oldest that the log still holds"},
};

static const evo_param whose[] = {
    {"attempt", EVO_INTEGER, AT(attempt), .max = 1e15,
     .help = "An attempt that is in the log; 0 is the one under way"},
    {"best", EVO_FLAG, AT(best), .help = "Take the shooter that made best_score instead"},
    {"pool_best", EVO_FLAG, AT(pool_best), .help = "Take the pool's highest scorer instead"},
};

typedef struct specimen {
    const evo_genome *genome;
    int64_t mutations;
} specimen;

typedef evo_status writer(const evo_brain *brain, evo_buffer *text, evo_error *error);

static specimen best_in_pool(const world *w)
{
    size_t best = 0;
    for (size_t entry = 1; entry < w->shooter_pool.rows.count; entry++)
        best = w->shooter_pool.score[entry] > w->shooter_pool.score[best] ? entry : best;
    return (specimen){w->shooter_pool.genome[best], w->shooter_pool.mutations[best]};
}

// The founder's score is only nominal, so it is the best just until a shooter has been stored.
static specimen champion(evo_step *step)
{
    const world *w = evo_step_state(step);
    if (w->stored == 0)
        return best_in_pool(w);
    for (size_t entry = 0; entry < w->shooter_pool.rows.count; entry++)
        if (w->shooter_pool.number[entry] > 0
            && w->shooter_pool.score[entry] == (double)w->best_score)
            return (specimen){w->shooter_pool.genome[entry], w->shooter_pool.mutations[entry]};
    for (size_t row = 0; row < w->log.rows.count; row++)
        if (w->log.number[row] != NO_NUMBER && w->log.score[row] == w->best_score)
            return (specimen){w->log.genome[row], w->log.mutations[row]};
    evo_step_fail(step, EVO_INVALID,
                  "the shooter that scored %" PRId64
                  " has left the pool and the log of the last %d "
                  "attempts; pool_best=true takes the best that is left in the pool",
                  w->best_score, LOG_LENGTH);
    return (specimen){0};
}

static int64_t oldest_attempt(const world *w)
{
    return w->log.rows.count ? w->log.ordinal[0] : w->attempt.ordinal;
}

static specimen find_specimen(evo_step *step, const arguments *given)
{
    const world *w = evo_step_state(step);
    if (given->best + given->pool_best + (given->attempt > 0) > 1)
        evo_step_fail(step, EVO_INVALID, "give only one of attempt, best and pool_best");
    if (given->best)
        return champion(step);
    if (given->pool_best)
        return best_in_pool(w);
    if (given->attempt == 0 || given->attempt == w->attempt.ordinal)
        return (specimen){w->attempt.genome, w->attempt.mutations};
    for (size_t row = 0; row < w->log.rows.count; row++)
        if (w->log.ordinal[row] == given->attempt)
            return (specimen){w->log.genome[row], w->log.mutations[row]};
    evo_step_fail(step, EVO_INVALID, "attempt is %" PRId64 "; expected %" PRId64 " to %" PRId64,
                  given->attempt, oldest_attempt(w), w->attempt.ordinal);
    return (specimen){0};
}

static void write_brain(evo_step *step, specimen specimen, writer *write)
{
    evo_brain *brain;
    if (evo_step_failed(step) || evo_brain_create(specimen.genome, &brain, evo_step_error(step)))
        return;
    if (write == evo_brain_write_table)
        evo_buffer_print(evo_step_output(step), "Mut %" PRId64 "\n", specimen.mutations);
    write(brain, evo_step_output(step), evo_step_error(step));
    evo_brain_destroy(brain);
}

static void report_table(evo_step *step, const void *fields)
{
    write_brain(step, find_specimen(step, fields), evo_brain_write_table);
}

static void report_dot(evo_step *step, const void *fields)
{
    write_brain(step, find_specimen(step, fields), evo_brain_write_dot);
}

static void report_json(evo_step *step, const void *fields)
{
    write_brain(step, find_specimen(step, fields), evo_brain_write_json);
}

static void write_origin(evo_buffer *output, int64_t ordinal, int64_t parent, int64_t mate,
                         int64_t rounds)
{
    evo_buffer_print(output, "Attempt %" PRId64 ": ", ordinal);
    if (parent == NO_NUMBER)
        evo_buffer_print(output, "spawned");
    else if (mate == NO_NUMBER)
        evo_buffer_print(output, "parent %" PRId64, parent);
    else
        evo_buffer_print(output, "parents %" PRId64 " and %" PRId64, parent, mate);
    evo_buffer_print(output, ", %" PRId64 " round%s of mutation\n", rounds, rounds == 1 ? "" : "s");
}

static void write_outcome(evo_buffer *output, const world *w, size_t row)
{
    if (w->log.number[row] != NO_NUMBER)
        evo_buffer_print(output, "Stored as %" PRId64, w->log.number[row]);
    else
        evo_buffer_print(output, "%s, not stored", w->log.played[row] ? "Played" : "Cut short");
    evo_buffer_print(output, ": score %" PRId64 " in %.1f s, pool size %" PRId64 "\n\n",
                     w->log.score[row], w->log.seconds[row], w->log.pool_entries[row]);
}

static void report_log(evo_step *step, const void *fields)
{
    const world *w = evo_step_state(step);
    const attempt *now = &w->attempt;
    int64_t from = ((const arguments *)fields)->from;
    if (from > 0 && from < oldest_attempt(w)) {
        evo_step_fail(step, EVO_INVALID,
                      "from is %" PRId64 ", but the log holds the last %d attempts, from %" PRId64
                      "; the events of type encounter give every attempt's score",
                      from, LOG_LENGTH, oldest_attempt(w));
        return;
    }
    evo_buffer *output = evo_step_output(step);
    for (size_t row = 0; row < w->log.rows.count; row++) {
        if (w->log.ordinal[row] < from)
            continue;
        write_origin(output, w->log.ordinal[row], w->log.parent_number[row],
                     w->log.mate_number[row], w->log.rounds[row]);
        write_brain(step, (specimen){w->log.genome[row], w->log.mutations[row]},
                    evo_brain_write_table);
        write_outcome(output, w, row);
    }
    if (now->ordinal < from)
        return;
    write_origin(output, now->ordinal, now->parent_number, now->mate_number, now->rounds);
    write_brain(step, (specimen){now->genome, now->mutations}, evo_brain_write_table);
}

const evo_command evoi_arena_reports[] = {
    {"log", report_log, EVO_ARRAY(since), sizeof(arguments),
     "The parents, brain and score of the last 256 attempts and the one under way"},
    {"brain_table", report_table, EVO_ARRAY(whose), sizeof(arguments),
     "A shooter's activations and weights"},
    {"brain_dot", report_dot, EVO_ARRAY(whose), sizeof(arguments),
     "A shooter's brain for Graphviz"},
    {"brain_json", report_json, EVO_ARRAY(whose), sizeof(arguments),
     "A shooter's brain as JSON, which loads as a brain or as a founder's genome"},
};
