// What users see of the arena: its picture, the log of attempts, and a shooter's brain.
#include "arena.h"

#include <stdio.h>

enum { BACKGROUND = 0x0a0c10, EYE = 0x3a2208, GREY = 0x6b6b6b, YELLOW = 0xffe000, BLUE = 0x1f5bff };
enum { BARS = 100, PANEL_PIXELS = 300 }; // in a narrower arena, the panels could not be read
enum { KEY_GUN = flea + 1, KEY_SHOT, KEY_KILL, KEY_BITE, KEY_FLOOR, KEY_PANEL };

static const evo_legend legend[] = {
    [shooter] = {"shooter", '@', 0x4dabf7}, [flea] = {"flea", 'f', 0xe8913a},
    [KEY_GUN] = {"gun", 0, 0xf1f3f5},       [KEY_SHOT] = {"shot", '.', 0xfff3bf},
    [KEY_KILL] = {"kill", '*', 0x69db7c},   [KEY_BITE] = {"bite", '!', 0xff4d4d},
    [KEY_FLOOR] = {"floor", 0, 0x1a1f27},   [KEY_PANEL] = {"panel", 0, 0x9aa4b2},
};

// Under the action lie panels: the tally, the scores of past attempts, and the shooter's live
// brain. Their places and lengths are shares of the arena's side, from its top left corner.
static const struct box {
    double left, top, width, height;
} brain_box = {0.01, 0.79, 0.24, 0.18}, history_box = {0.68, 0.86, 0.3, 0.12};

static void draw_panel(evo_step *step, evo_shape_type type, point from, point to, evo_shape shape)
{
    float side = (float)((const world *)evo_step_state(step))->params.arena_size;
    shape.x = ((float)from.x - 0.5f) * side;
    shape.y = ((float)from.y - 0.5f) * side;
    shape.x2 = ((float)to.x - 0.5f) * side;
    shape.y2 = ((float)to.y - 0.5f) * side;
    shape.radius *= side;
    shape.width *= side;
    shape.legend = KEY_PANEL;
    evo_step_shape(step, type, &shape);
}

// In the top margin. A number too long for a label is given in millions.
static void draw_tally(evo_step *step, double x, const char *name, int64_t value)
{
    evo_shape label = {.radius = 0.011f, .colour = legend[KEY_PANEL].colour};
    snprintf(label.text, sizeof label.text, "%.7s", name);
    draw_panel(step, EVO_SHAPE_LABEL, (point){x, -0.025}, (point){0}, label);
    snprintf(label.text, sizeof label.text, value < 1000000 ? "%u" : "%uM",
             (unsigned)(value < 1000000 ? value : value / 1000000) % 1000000);
    label.colour = legend[KEY_GUN].colour;
    draw_panel(step, EVO_SHAPE_LABEL, (point){x + 0.115, -0.025}, (point){0}, label);
}

static void draw_history(evo_step *step, const world *w)
{
    size_t count = w->log.rows.count, first = count > BARS ? count - BARS : 0;
    double highest = 1, bottom = history_box.top + history_box.height;
    for (size_t row = first; row < count; row++)
        highest = fmax(highest, (double)w->log.score[row]);
    for (size_t row = first; row < count; row++) {
        double left = history_box.left + history_box.width * (double)(row - first) / BARS;
        double top = bottom - history_box.height * (double)w->log.score[row] / highest;
        draw_panel(step, EVO_SHAPE_CELL, (point){left, top - 0.002},
                   (point){left + history_box.width / BARS, bottom},
                   (evo_shape){.colour = 0x80000000 | legend[KEY_PANEL].colour});
    }
}

static uint32_t colour_of(double signal)
{
    double strength = isnan(signal) ? 0 : 1 - 1 / (1 + fabs(signal));
    return evo_blend(GREY, signal > 0 ? YELLOW : BLUE, strength);
}

// The place after a layer's last neuron is that of its bias.
static point seat(size_t layer, size_t index, size_t hidden)
{
    const size_t seats[] = {SENSED + 1, hidden + 1, OUTPUTS};
    return (point){brain_box.left + brain_box.width * ((double)index + 0.5) / (double)seats[layer],
                   brain_box.top + brain_box.height * (double)layer / 2};
}

static point seat_of(size_t id, size_t hidden)
{
    return id < SENSED             ? seat(0, id, hidden)
           : id < SENSED + OUTPUTS ? seat(2, id - SENSED, hidden)
                                   : seat(1, id - SENSED - OUTPUTS, hidden);
}

static void draw_link(evo_step *step, point from, point to, double weight, double signal)
{
    if (weight != 0)
        draw_panel(step, EVO_SHAPE_LINE, from, to,
                   (evo_shape){.width = 0.003f, .colour = colour_of(weight * signal)});
}

// A shooter's brain has no memory, so running it here changes nothing to come.
static void draw_brain(evo_step *step, const world *w)
{
    evoi_arena_think(w, w->now.brain);
    size_t count, link_count;
    const evo_neuron *neurons = evo_genome_neurons(evo_brain_graph(w->now.brain), &count);
    const evo_link *links = evo_genome_links(evo_brain_graph(w->now.brain), &link_count);
    const float *signals = evo_brain_signals(w->now.brain, NULL);
    size_t hidden = count - SENSED - OUTPUTS;
    float radius = (float)fmin(0.012, 0.45 * brain_box.width / (double)(hidden + 1));
    for (const evo_link *link = links; link < links + link_count; link++)
        draw_link(step, seat_of(link->from, hidden), seat_of(link->to, hidden), link->weight,
                  signals[link->from]);
    for (size_t id = SENSED; id < count; id++)
        draw_link(step, id < SENSED + OUTPUTS ? seat(1, hidden, hidden) : seat(0, SENSED, hidden),
                  seat_of(id, hidden), neurons[id].bias, 1);
    for (size_t id = 0; id < count; id++)
        draw_panel(step, EVO_SHAPE_DISC, seat_of(id, hidden), (point){0},
                   (evo_shape){.radius = radius, .colour = colour_of(signals[id])});
}

// The picture's y grows downward, so every y of the arena is turned over.
static evo_shape shape_at(double x, double y, double radius, uint32_t key)
{
    return (evo_shape){(float)x, (float)-y, .radius = (float)radius, .colour = legend[key].colour,
                       .legend = key};
}

static void draw_ray(evo_step *step, evo_shape from, point along, double length, double width)
{
    from.x2 = from.x + (float)(length * along.x);
    from.y2 = from.y - (float)(length * along.y);
    from.width = (float)width;
    evo_step_shape(step, EVO_SHAPE_LINE, &from);
}

static void draw_action(evo_step *step, const world *w, double pixel)
{
    const evoi_params *p = &w->params;
    const double radii[] = {[shooter] = p->shooter_radius, [flea] = p->flea_radius};
    for (size_t i = 0; i < w->flashes.rows.count; i++) {
        double faded = fmin(seconds_of(w, w->flashes.age[i]) / FLASH_SECONDS, 1);
        evo_shape ring = shape_at(w->flashes.x[i], w->flashes.y[i], radii[flea] * (1 + 2 * faded),
                                  w->flashes.kind[i] == KILL ? KEY_KILL : KEY_BITE);
        ring.width = (float)(radii[flea] / 2);
        ring.colour |= (uint32_t)(200 * faded) << 24;
        evo_step_shape(step, EVO_SHAPE_RING, &ring);
    }
    for (size_t row = w->agents.count; row-- > 0;) { // so that the shooter lies on top
        evo_shape body = shape_at(w->x[row], w->y[row], radii[w->kind[row]], w->kind[row]);
        body.id = w->agents.id[row];
        evo_step_shape(step, EVO_SHAPE_DISC, &body);
    }
    for (size_t row = 0; row < w->agents.count; row++) {
        double radius = radii[w->kind[row]];
        evo_shape tick = shape_at(w->x[row], w->y[row], 0, w->kind[row]);
        tick.colour = EYE;
        if (radius >= 3 * pixel)
            draw_ray(step, tick, direction_of(w->heading[row]), 0.85 * radius, 0.3 * radius);
    }
    if (has_shooter(w))
        draw_ray(step, shape_at(w->x[shooter], w->y[shooter], 0, KEY_GUN),
                 direction_of(w->now.gun_angle), 3 * radii[shooter], 0.4 * radii[shooter]);
    // A streak of the last two steps' flight, which does not reach back past the gun.
    for (size_t shot = 0; shot < w->shots.rows.count; shot++)
        draw_ray(step, shape_at(w->shots.x[shot], w->shots.y[shot], 0, KEY_SHOT),
                 (point){w->shots.along_x[shot], w->shots.along_y[shot]},
                 -p->shot_speed * seconds_of(w, w->shots.age[shot] < 2 ? 1 : 2),
                 fmax(2 * p->shot_radius, 1.5 * pixel));
}

static void draw(evo_step *step)
{
    const world *w = evo_step_state(step);
    double side = w->params.arena_size, framed = 1.1 * side;
    double scale =
        evo_step_frame(step, &(evo_frame){-framed / 2, -framed / 2, framed, framed, BACKGROUND});
    double pixel = scale > 0 ? fmin(1 / scale, side) : side;
    evo_shape floor = shape_at(-side / 2, side / 2, 0, KEY_FLOOR);
    floor.x2 = floor.y2 = (float)(side / 2);
    evo_step_shape(step, EVO_SHAPE_CELL, &floor);
    if (side >= PANEL_PIXELS * pixel) {
        draw_tally(step, 0.06, "attempt", w->now.attempt);
        draw_tally(step, 0.33, "score", w->now.score);
        draw_tally(step, 0.6, "lives", w->now.lives);
        draw_tally(step, 0.84, "pool", (int64_t)w->shooter_pool.rows.count);
        draw_history(step, w);
        if (!w->inputs.in_use)
            draw_brain(step, w);
    }
    draw_action(step, w, pixel);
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

#define RECALL(t, type, name, ...) .name = w->log.name[row],

// The attempt under way follows the last row of the log.
static attempt attempt_in(const world *w, size_t row)
{
    return row < w->log.rows.count ? (attempt){RECORD_COLUMNS(RECALL, , )} : w->now;
}

static attempt pooled(const world *w, size_t entry)
{
    return (attempt){.genome = w->shooter_pool.genome[entry],
                     .mutations = w->shooter_pool.mutations[entry]};
}

static attempt find_shooter(evo_step *step, const arguments *given)
{
    const world *w = evo_step_state(step);
    if (given->best + given->pool_best + (given->attempt > 0) > 1)
        evo_step_fail(step, EVO_INVALID, "give only one of attempt, best and pool_best");
    const double *scores = w->shooter_pool.score;
    int64_t best = w->totals.best_score;
    size_t top = 0;
    for (size_t entry = 0; entry < w->shooter_pool.rows.count; entry++) {
        if (given->best && w->shooter_pool.number[entry] > 0 && scores[entry] == (double)best)
            return pooled(w, entry);
        top = scores[entry] > scores[top] ? entry : top;
    }
    // The founder's score is only nominal, so it is the best just until a shooter has been stored.
    if (given->pool_best || (given->best && w->totals.stored == 0))
        return pooled(w, top);
    for (size_t row = 0; row < w->log.rows.count; row++)
        if (given->best ? w->log.number[row] != NO_NUMBER && w->log.score[row] == best
                        : w->log.attempt[row] == given->attempt)
            return attempt_in(w, row);
    if (given->best)
        evo_step_fail(step, EVO_INVALID,
                      "the shooter that scored %" PRId64 " has left the pool and the log of the "
                      "last %d attempts; pool_best=true takes the best that is left in the pool",
                      best, LOG_LENGTH);
    if (given->attempt > 0 && given->attempt != w->now.attempt)
        evo_step_fail(step, EVO_INVALID, "attempt is %" PRId64 "; expected %" PRId64 " to %" PRId64,
                      given->attempt, attempt_in(w, 0).attempt, w->now.attempt);
    return w->now;
}

static void write_brain(evo_step *step, attempt of,
                        evo_status (*write)(const evo_brain *, evo_buffer *, evo_error *))
{
    evo_brain *brain;
    if (evo_step_failed(step) || evo_brain_create(of.genome, &brain, evo_step_error(step)))
        return;
    if (write == evo_brain_write_table)
        evo_buffer_print(evo_step_output(step), "Mut %" PRId64 "\n", of.mutations);
    write(brain, evo_step_output(step), evo_step_error(step));
    evo_brain_destroy(brain);
}

static void report_table(evo_step *step, const void *fields)
{
    write_brain(step, find_shooter(step, fields), evo_brain_write_table);
}

static void report_dot(evo_step *step, const void *fields)
{
    write_brain(step, find_shooter(step, fields), evo_brain_write_dot);
}

static void report_json(evo_step *step, const void *fields)
{
    write_brain(step, find_shooter(step, fields), evo_brain_write_json);
}

static void write_attempt(evo_step *step, const world *w, size_t row)
{
    evo_buffer *output = evo_step_output(step);
    attempt it = attempt_in(w, row);
    evo_buffer_print(output, "Attempt %" PRId64 ": ", it.attempt);
    if (it.parent_number == NO_NUMBER)
        evo_buffer_print(output, "spawned");
    else if (it.mate_number == NO_NUMBER)
        evo_buffer_print(output, "parent %" PRId64, it.parent_number);
    else
        evo_buffer_print(output, "parents %" PRId64 " and %" PRId64, it.parent_number,
                         it.mate_number);
    evo_buffer_print(output, ", %" PRId64 " round%s of mutation\n", it.rounds,
                     it.rounds == 1 ? "" : "s");
    write_brain(step, it, evo_brain_write_table);
    if (row == w->log.rows.count)
        return;
    if (w->log.number[row] != NO_NUMBER)
        evo_buffer_print(output, "Stored as %" PRId64, w->log.number[row]);
    else
        evo_buffer_print(output, "%s, not stored", it.played ? "Played" : "Cut short");
    evo_buffer_print(output, ": score %" PRId64 " in %.1f s, pool size %" PRId64 "\n\n", it.score,
                     w->log.seconds[row], w->log.pool_entries[row]);
}

static void report_log(evo_step *step, const void *fields)
{
    const world *w = evo_step_state(step);
    int64_t from = ((const arguments *)fields)->from, oldest = attempt_in(w, 0).attempt;
    if (from > 0 && from < oldest)
        evo_step_fail(step, EVO_INVALID,
                      "from is %" PRId64 ", but the log holds the last %d attempts, from %" PRId64
                      "; the events of type encounter give every attempt's score",
                      from, LOG_LENGTH, oldest);
    for (size_t row = 0; row <= w->log.rows.count && !evo_step_failed(step); row++)
        if (attempt_in(w, row).attempt >= from)
            write_attempt(step, w, row);
}

static const evo_command reports[] = {
    {"log", report_log, EVO_ARRAY(since), sizeof(arguments),
     "The parents, brain and score of the last 256 attempts and the one under way"},
    {"brain_table", report_table, EVO_ARRAY(whose), sizeof(arguments),
     "A shooter's activations and weights"},
    {"brain_dot", report_dot, EVO_ARRAY(whose), sizeof(arguments),
     "A shooter's brain for Graphviz"},
    {"brain_json", report_json, EVO_ARRAY(whose), sizeof(arguments),
     "A shooter's brain as JSON, which loads as a brain or as a founder's genome"},
};

void evoi_arena_define_look(evo_model_def *def)
{
    def->reports = (evo_array)EVO_ARRAY(reports);
    def->legend = (evo_array)EVO_ARRAY(legend);
    def->draw = draw;
    def->y_up = true;
}
