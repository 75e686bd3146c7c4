// What lies under the action: the tally, the scores of past attempts, and the shooter's live brain.
//
// Places and lengths here are shares of the arena's side, from its top left corner.
#include "arena.h"

#include <stdio.h>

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
    uint32_t full = signal > 0 ? YELLOW : BLUE, colour = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        double from = GREY >> shift & 0xff, to = full >> shift & 0xff;
        colour |= (uint32_t)round(from + strength * (to - from)) << shift;
    }
    return colour;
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

void evoi_arena_draw_panels(evo_step *step)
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
