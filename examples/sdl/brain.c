// A brain at work, with its inputs on top. Grey is rest, yellow positive and blue negative.
#include "window.h"

enum { GREY = 0x6b7280, YELLOW = 0xffe000, BLUE = 0x3a7bff, MOST_LINKS = 4000 };

typedef struct layer {
    size_t count, seated;
    double strongest; // of the signals that lead into it
} layer;

static uint32_t colour_of(double signal)
{
    return mix(GREY, signal > 0 ? YELLOW : BLUE, isnan(signal) ? 0 : 1 - 1 / (1 + fabs(signal)));
}

static void seat_neurons(const evo_genome *graph, box area, layer *layers, evo_shape *seats)
{
    size_t count, depth = 1;
    const evo_neuron *neurons = evo_genome_neurons(graph, &count);
    for (size_t id = 0; id < count; id++) {
        layers[neurons[id].layer].count++;
        depth = SDL_max(depth, neurons[id].layer);
    }
    for (size_t id = 0; id < count; id++) {
        layer *layer = &layers[neurons[id].layer];
        float pitch = area.width / (float)layer->count;
        seats[id] = (evo_shape){area.x + pitch * ((float)layer->seated++ + 0.5f),
                                area.y + area.height * (float)neurons[id].layer / (float)depth,
                                .radius = SDL_clamp(0.4f * pitch, 1, 7)};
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

void show_brain(const evo_brain *brain, box area)
{
    size_t count;
    const float *signals = evo_brain_signals(brain, &count);
    layer *layers = calloc(count + 1, sizeof *layers);
    evo_shape *seats = calloc(count + 1, sizeof *seats);
    uint32_t ground = mix(PANEL, BACKDROP, 0.6);
    if (layers && seats && sketch_begin(area, ground)) {
        seat_neurons(evo_brain_graph(brain), inset(area, GAP, 16), layers, seats);
        draw_links(brain, layers, seats);
        for (size_t id = 0; id < count; id++) {
            evo_shape seat = seats[id];
            sketch(EVO_SHAPE_DISC,
                   (evo_shape){seat.x, seat.y, .radius = 1.25f * seat.radius, .colour = ground});
            seat.colour = colour_of(signals[id]);
            sketch(EVO_SHAPE_DISC, seat);
            if (ui_over(middle_of((box){seat.x, seat.y, 0, 0}, 2.5f * seat.radius, 20)))
                ui_clicked(area, format("Neuron %zu: %s", id, number_text(signals[id])));
        }
        sketch_end(area);
    }
    free(layers);
    free(seats);
}
