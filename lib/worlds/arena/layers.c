// A shooter's genome: how it varies, and how it turns into a graph and back.
#include "arena.h"

enum { FIRST_HIDDEN = INPUTS + OUTPUTS }; // among a graph's ids

// A founder's hidden neurons are barely connected, so it does next to nothing until it mutates.
#define FAINT_WEIGHT 0.001f

static size_t count_sources(const layers *genome, size_t neuron)
{
    return neuron < genome->hidden ? INPUTS : genome->hidden;
}

// Where a neuron's weights start. One past the last neuron gives their number.
static size_t first_weight(const layers *genome, size_t neuron)
{
    size_t hidden = genome->hidden;
    return neuron < hidden ? neuron * (INPUTS + 1)
                           : hidden * (INPUTS + 1) + (neuron - hidden) * (hidden + 1);
}

void evoi_arena_founder(const rules *r, layers *founder)
{
    *founder = (layers){.hidden = (size_t)r->hidden_neurons};
    for (size_t i = 0; i < first_weight(founder, OUTPUTS); i++)
        founder->weights[i] = FAINT_WEIGHT;
    for (size_t i = 0; i < OUTPUTS; i++)
        founder->weights[first_weight(founder, founder->hidden + i) + i] = (float)r->founder_link;
}

// Links of weight 0 are listed too, so that all shooters' genomes have the same loci.
evo_genome *evoi_arena_pack(evo_step *step, const layers *from)
{
    evo_neuron neurons[MAX_HIDDEN + OUTPUTS];
    evo_link links[MAX_HIDDEN * (INPUTS + OUTPUTS)];
    size_t link_count = 0;
    const float *weight = from->weights;
    for (size_t i = 0; i < from->hidden + OUTPUTS; i++) {
        bool hidden = i < from->hidden;
        uint32_t id = (uint32_t)(hidden ? FIRST_HIDDEN + i : INPUTS + i - from->hidden);
        for (uint32_t source = 0; source < count_sources(from, i); source++)
            links[link_count++] = (evo_link){
                .from = hidden ? source : FIRST_HIDDEN + source, .to = id, .weight = *weight++};
        neurons[i] = (evo_neuron){.id = id, .activation = from->activations[i], .bias = *weight++};
    }
    // Made from the founder where there is one, so that it lies in the world's own memory.
    const world *w = evo_step_state(step);
    size_t count = from->hidden + OUTPUTS;
    evo_error *error = evo_step_error(step);
    evo_genome *genome;
    if (!w->founder)
        evo_genome_create_graph(INPUTS, OUTPUTS, neurons, count, links, link_count, &genome, error);
    else if (!evo_genome_clone(w->founder, &genome, error))
        evo_genome_set_graph(genome, neurons, count, links, link_count, error);
    return genome;
}

// The place among the layers of a neuron that is not an input. Hidden ids may have gaps.
static size_t neuron_with(const evo_neuron *neurons, uint32_t id, const layers *genome)
{
    if (id < FIRST_HIDDEN)
        return genome->hidden + id - INPUTS;
    size_t neuron = 0;
    while (neurons[FIRST_HIDDEN + neuron].id != id)
        neuron++;
    return neuron;
}

static void unpack_links(evo_step *step, const evo_genome *genome, evo_status refusal, layers *into)
{
    size_t neuron_count, count;
    const evo_neuron *neurons = evo_genome_neurons(genome, &neuron_count);
    const evo_link *links = evo_genome_links(genome, &count);
    for (const evo_link *link = links; link < links + count; link++) {
        bool inward = link->from < INPUTS && link->to >= FIRST_HIDDEN;
        bool outward = link->from >= FIRST_HIDDEN && link->to < FIRST_HIDDEN;
        if (link->recurrent || !(inward || outward)) {
            evo_step_fail(step, refusal,
                          "a shooter's genome has a %slink from %u to %u; each must lead forward "
                          "into or out of the one hidden layer",
                          link->recurrent ? "recurrent " : "", link->from, link->to);
            return;
        }
        size_t source = inward ? link->from : neuron_with(neurons, link->from, into);
        into->weights[first_weight(into, neuron_with(neurons, link->to, into)) + source] =
            link->weight;
    }
}

// What the graph lacks is left unconnected. One that does not fit fails the step with `refusal`.
bool evoi_arena_unpack(evo_step *step, const evo_genome *genome, evo_status refusal, layers *into)
{
    const world *w = evo_step_state(step);
    *into = (layers){.hidden = (size_t)w->rules.hidden_neurons};
    size_t count = 0;
    const evo_neuron *neurons = evo_genome_neurons(genome, &count);
    if (evo_genome_inputs(genome) != INPUTS || evo_genome_outputs(genome) != OUTPUTS)
        evo_step_fail(step, refusal,
                      "a shooter's genome has %zu inputs and %zu outputs; expected a graph with %d "
                      "and %d",
                      evo_genome_inputs(genome), evo_genome_outputs(genome), INPUTS, OUTPUTS);
    else if (count - FIRST_HIDDEN > into->hidden)
        evo_step_fail(step, refusal,
                      "a shooter's genome has %zu hidden neurons, but hidden_neurons is %zu",
                      count - FIRST_HIDDEN, into->hidden);
    for (size_t i = INPUTS; i < count && !evo_step_failed(step); i++) {
        size_t neuron = neuron_with(neurons, neurons[i].id, into);
        into->activations[neuron] = neurons[i].activation;
        into->weights[first_weight(into, neuron) + count_sources(into, neuron)] = neurons[i].bias;
    }
    if (!evo_step_failed(step))
        unpack_links(step, genome, refusal, into);
    return !evo_step_failed(step);
}

static float mutate_weight(const rules *r, double strength, float weight, evo_random *random)
{
    if (weight != 0 && evo_random_chance(random, strength * r->disconnect_rate))
        return 0;
    if (evo_random_chance(random, weight != 0 ? strength : strength * r->connect_rate))
        return weight + (float)(r->weight_sd * evo_random_normal(random));
    return weight;
}

// One round.
void evoi_arena_mutate(const rules *r, double strength, layers *genome, evo_random *random)
{
    size_t neurons = genome->hidden + OUTPUTS;
    for (size_t i = 0; i < first_weight(genome, neurons); i++)
        genome->weights[i] = mutate_weight(r, strength, genome->weights[i], random);
    for (size_t i = 0; i < neurons; i++)
        if (evo_random_chance(random, strength * r->activation_rate))
            genome->activations[i] = (evo_activation)evo_random_below(random, ACTIVATIONS);
}

void evoi_arena_cross(layers *child, const layers *mate, evo_random *random)
{
    size_t neurons = child->hidden + OUTPUTS;
    for (size_t i = 0; i < first_weight(child, neurons); i++)
        if (evo_random_chance(random, 0.5))
            child->weights[i] = mate->weights[i];
    for (size_t i = 0; i < neurons; i++)
        if (evo_random_chance(random, 0.5))
            child->activations[i] = mate->activations[i];
}
