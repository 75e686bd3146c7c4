// A brain at work, with its inputs on top, or on the left if there are names to write beside them.
// Grey is rest, yellow positive and blue negative.
#include "window.h"

enum { GREY = 0x6b7280, YELLOW = 0xffe000, BLUE = 0x3a7bff, MOST_LINKS = 4000 };
enum { PLAIN_HEIGHT = 170, NAME_HEIGHT = 16, MOST_NAMES = 48 };

typedef struct layer {
    size_t count, seated;
    double strongest; // of the signals that lead into it
} layer;

static uint32_t colour_of(double signal)
{
    return mix(GREY, signal > 0 ? YELLOW : BLUE, isnan(signal) ? 0 : 1 - 1 / (1 + fabs(signal)));
}

static void seat_neurons(const evo_genome *graph, box area, bool is_turned, layer *layers,
                         evo_shape *seats)
{
    size_t count, depth = 1;
    const evo_neuron *neurons = evo_genome_neurons(graph, &count);
    for (size_t id = 0; id < count; id++) {
        layers[neurons[id].layer].count++;
        depth = SDL_max(depth, neurons[id].layer);
    }
    for (size_t id = 0; id < count; id++) {
        layer *layer = &layers[neurons[id].layer];
        float pitch = (is_turned ? area.height : area.width) / (float)layer->count;
        float along = pitch * ((float)layer->seated++ + 0.5f);
        float share = (float)neurons[id].layer / (float)depth;
        seats[id] = (evo_shape){area.x + (is_turned ? area.width * share : along),
                                area.y + (is_turned ? along : area.height * share),
                                .radius = SDL_clamp(0.35f * pitch, 1, 7)};
    }
}

// The links that carry most into a layer stand out, or a dense brain would be one tangle.
static void draw_links(const evo_brain *brain, layer *layers, const evo_shape *seats)
{
    size_t count, neuron_count;
    const evo_link *links = evo_genome_links(evo_brain_graph(brain), &count);
    const evo_neuron *neurons = evo_genome_neurons(evo_brain_graph(brain), &neuron_count);
    const float *signals = evo_brain_signals(brain, NULL);
    for (size_t i = 0; i < count; i++) {
        double *strongest = &layers[neurons[links[i].to].layer].strongest;
        *strongest = fmax(*strongest, fabs((double)links[i].weight * signals[links[i].from]));
    }
    double faintest = count > 40 ? 0.1 : 0.6;
    for (const evo_link *link = links; link < links + count; link++) {
        double signal = (double)link->weight * signals[link->from];
        double share = fmax(fabs(signal) / layers[neurons[link->to].layer].strongest, 0);
        evo_shape from = seats[link->from], to = seats[link->to];
        uint32_t clear = (uint32_t)(255 * (1 - faintest) * (1 - share)) << 24;
        if (link->weight != 0 && (count <= MOST_LINKS || share > 0.5))
            sketch(EVO_SHAPE_LINE,
                   (evo_shape){from.x, from.y, to.x, to.y, .width = 1 + (float)share / 2,
                               .colour = clear | colour_of(signal)});
    }
}

// The width of the widest name among some neurons.
static float room_for_names(const evo_brain *brain, size_t first, size_t end, float most)
{
    float width = 0;
    for (size_t id = first; id < end; id++)
        if (evo_brain_name(brain, id))
            width = fmaxf(width, ui_width(SMALL, evo_brain_name(brain, id)) + 2);
    return fminf(width, most);
}

void show_brain(const evo_brain *brain, box *rows)
{
    size_t inputs = evo_brain_inputs(brain), ends = inputs + evo_brain_outputs(brain);
    size_t lines = SDL_max(inputs, ends - inputs);
    float left = room_for_names(brain, 0, inputs, rows->width / 3);
    float right = room_for_names(brain, inputs, ends, rows->width / 3);
    bool has_names = left + right > 0 && lines <= MOST_NAMES;
    box area =
        cut_top(rows, fmaxf(PLAIN_HEIGHT, has_names ? (float)(lines + 1) * NAME_HEIGHT : 0), GAP);
    box inside = has_names ? inset(area, GAP, GAP) : inset(area, GAP, 16);
    box senses = cut_left(&inside, has_names ? left : 0, has_names ? MARGIN : 0);
    box actions = cut_right(&inside, has_names ? right : 0, has_names ? MARGIN : 0);
    size_t count;
    const float *signals = evo_brain_signals(brain, &count);
    layer *layers = calloc(count + 1, sizeof *layers);
    evo_shape *seats = calloc(count + 1, sizeof *seats);
    uint32_t ground = mix(PANEL, BACKDROP, 0.6);
    if (layers && seats && sketch_begin(area, ground)) {
        seat_neurons(evo_brain_graph(brain), inside, has_names, layers, seats);
        draw_links(brain, layers, seats);
        for (size_t id = 0; id < count; id++) {
            evo_shape seat = seats[id];
            sketch(EVO_SHAPE_DISC,
                   (evo_shape){seat.x, seat.y, .radius = 1.25f * seat.radius, .colour = ground});
            seat.colour = colour_of(signals[id]);
            sketch(EVO_SHAPE_DISC, seat);
            const char *name = evo_brain_name(brain, id);
            if (ui_over(middle_of((box){seat.x, seat.y, 0, 0}, 2.5f * seat.radius, NAME_HEIGHT)))
                ui_clicked(area, format("%s: %s", name ? name : format("Neuron %zu", id),
                                        number_text(signals[id])));
        }
        sketch_end(area);
        for (size_t id = 0; has_names && id < ends; id++) {
            box line = id < inputs ? senses : actions;
            line.y = seats[id].y - NAME_HEIGHT / 2.0f;
            line.height = NAME_HEIGHT;
            if (evo_brain_name(brain, id))
                ui_text(line, id < inputs ? SMALL | RIGHT : SMALL, DIM, evo_brain_name(brain, id));
        }
    }
    free(layers);
    free(seats);
}
