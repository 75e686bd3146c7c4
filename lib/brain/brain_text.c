// Writes a brain for people to read: as a table, and for Graphviz.
#include "base/text.h"
#include "brain/brain.h"

static const char *const titles[] = {
    [EVO_ACTIVATION_LINEAR] = "Linear",     [EVO_ACTIVATION_SIGMOID] = "Logistic",
    [EVO_ACTIVATION_STEP] = "Step01",       [EVO_ACTIVATION_RELU] = "ReLU",
    [EVO_ACTIVATION_GAUSSIAN] = "Gaussian", [EVO_ACTIVATION_TANH] = "Tanh",
};

static size_t instruction_count(const evo_brain *brain)
{
    return brain->graph.neuron_count - brain->graph.inputs;
}

static const evo_neuron *neuron_at(const evo_brain *brain, size_t instruction)
{
    return &brain->graph.neurons[brain->program[instruction].neuron];
}

// The first instruction after those of the layer that starts at `first`.
static size_t layer_end(const evo_brain *brain, size_t first)
{
    size_t end = first;
    while (end < instruction_count(brain)
           && neuron_at(brain, end)->layer == neuron_at(brain, first)->layer)
        end++;
    return end;
}

// The id after the last neuron's gives the name of the hidden layers' bias.
static void write_name(const evoi_graph *graph, uint32_t id, evo_buffer *text)
{
    uint32_t first_hidden = graph->inputs + graph->outputs;
    if (id < graph->inputs)
        evo_buffer_print(text, "I%u", id);
    else if (id < first_hidden)
        evo_buffer_print(text, "O%u", id - graph->inputs);
    else
        evo_buffer_print(text, "H%u", id - first_hidden);
}

static void write_label(const evo_brain *brain, uint32_t id, evo_buffer *text)
{
    const char *name = evo_brain_name(brain, id);
    if (name)
        evo_buffer_quote(text, name, EVO_SYNTAX_TERMINAL);
    else
        write_name(&brain->graph, id, text);
}

static bool is_layered(const evoi_graph *graph)
{
    for (size_t i = 0; i < graph->link_count; i++) {
        const evo_link *link = &graph->links[i];
        if (link->recurrent
            || graph->neurons[link->from].layer + 1 != graph->neurons[link->to].layer)
            return false;
    }
    return true;
}

// The layer before is the instructions from `first` up to `end`, or the inputs if there are none.
static void write_row(const evo_brain *brain, size_t instruction, size_t first, size_t end,
                      evo_buffer *text)
{
    const evo_link *link = brain->graph.links + brain->program[instruction].first;
    const evo_link *last = brain->graph.links + brain->program[instruction].end;
    const evo_neuron *neuron = neuron_at(brain, instruction);
    evoi_buffer_text(text, "   ");
    if (brain->names && neuron->id < brain->graph.inputs + brain->graph.outputs) {
        evoi_buffer_text(text, " ");
        write_label(brain, neuron->id, text);
    }
    evo_buffer_print(text, " %s:", titles[neuron->activation]);
    for (size_t i = first; i < (end ? end : brain->graph.inputs); i++) {
        bool linked = link < last && link->from == (end ? brain->program[i].neuron : i);
        evo_buffer_print(text, " %.3f", linked ? link++->weight : 0);
    }
    evo_buffer_print(text, " %.3f\n", neuron->bias);
}

static void write_named_row(const evo_brain *brain, size_t instruction, evo_buffer *text)
{
    const evo_neuron *neuron = neuron_at(brain, instruction);
    evoi_buffer_text(text, "    ");
    write_label(brain, neuron->id, text);
    evo_buffer_print(text, " %s:", titles[neuron->activation]);
    for (size_t i = brain->program[instruction].first; i < brain->program[instruction].end; i++) {
        const evo_link *link = &brain->graph.links[i];
        evoi_buffer_text(text, " ");
        write_label(brain, link->from, text);
        evo_buffer_print(text, "%s=%.3f", link->recurrent ? "'" : "", link->weight);
    }
    evo_buffer_print(text, " bias=%.3f\n", neuron->bias);
}

evo_status evo_brain_write_table(const evo_brain *brain, evo_buffer *text, evo_error *error)
{
    if (!brain || !text)
        return EVOI_NULL_ARGUMENT(error);
    bool layered = is_layered(&brain->graph);
    for (uint32_t id = 0; brain->names && id < brain->graph.inputs; id++) {
        evoi_buffer_text(text, id ? " " : "In\n    ");
        write_label(brain, id, text);
        evoi_buffer_text(text, id + 1 < brain->graph.inputs ? "" : "\n");
    }
    for (size_t before = 0, first = 0, end; first < instruction_count(brain); first = end) {
        end = layer_end(brain, first);
        evoi_buffer_text(text, end < instruction_count(brain) ? "Hidden\n" : "Out\n");
        for (size_t i = first; i < end; i++) {
            if (layered)
                write_row(brain, i, before, first, text);
            else
                write_named_row(brain, i, text);
        }
        before = first;
    }
    return evoi_buffer_status(text, error);
}

// Graphviz joins quoted strings that have a plus between them.
static void write_node(const evo_brain *brain, uint32_t id, evo_buffer *text)
{
    const char *name = evo_brain_name(brain, id);
    evoi_buffer_text(text, " ");
    write_name(&brain->graph, id, text);
    evoi_buffer_text(text, name ? " [label=" : " [");
    if (name)
        evo_buffer_quote(text, name, EVO_SYNTAX_DOT);
    if (id < brain->graph.inputs)
        evo_buffer_print(text, "%sshape=box];", name ? ", " : "");
    else
        evo_buffer_print(text, "%s\\n%s\"];", name ? " + \"" : "label=\"\\N",
                         titles[brain->graph.neurons[id].activation]);
}

static void write_ranks(const evo_brain *brain, evo_buffer *text)
{
    const evoi_graph *graph = &brain->graph;
    static const char bias[] = " [label=\"bias\", shape=plaintext];";
    evoi_buffer_text(text, "    {rank=source;");
    for (uint32_t id = 0; id < graph->inputs; id++)
        write_node(brain, id, text);
    evo_buffer_print(text, " I%u%s}\n", graph->inputs, bias);
    for (size_t first = 0, end; first < instruction_count(brain); first = end) {
        end = layer_end(brain, first);
        evoi_buffer_text(text,
                         end < instruction_count(brain) ? "    {rank=same;" : "    {rank=sink;");
        for (size_t i = first; i < end; i++)
            write_node(brain, neuron_at(brain, i)->id, text);
        if (end + graph->outputs == instruction_count(brain)) {
            evoi_buffer_text(text, " ");
            write_name(graph, graph->neuron_count, text);
            evoi_buffer_text(text, bias);
        }
        evoi_buffer_text(text, "}\n");
    }
}

static void finish_edge(const evoi_graph *graph, uint32_t to, float weight, const char *style,
                        evo_buffer *text)
{
    evoi_buffer_text(text, " -> ");
    write_name(graph, to, text);
    evo_buffer_print(text, " [label=\" %.3f\"%s];\n", weight, style);
}

static void write_edges(const evoi_graph *graph, evo_buffer *text)
{
    for (size_t i = 0; i < graph->link_count; i++) {
        const evo_link *link = &graph->links[i];
        if (link->weight == 0)
            continue;
        evoi_buffer_text(text, "    ");
        write_name(graph, link->from, text);
        finish_edge(graph, link->to, link->weight,
                    link->recurrent ? ", style=dashed, constraint=false" : "", text);
    }
    uint32_t first_hidden = graph->inputs + graph->outputs;
    uint32_t hidden = graph->neuron_count - first_hidden;
    for (uint32_t id = graph->inputs; id < graph->neuron_count; id++) {
        if (graph->neurons[id].bias == 0)
            continue;
        bool from_hidden = id < first_hidden && hidden > 0;
        evo_buffer_print(text, "    %s%u", from_hidden ? "H" : "I",
                         from_hidden ? hidden : graph->inputs);
        finish_edge(graph, id, graph->neurons[id].bias, ", color=gray50", text);
    }
}

evo_status evo_brain_write_dot(const evo_brain *brain, evo_buffer *text, evo_error *error)
{
    if (!brain || !text)
        return EVOI_NULL_ARGUMENT(error);
    evoi_buffer_text(text, "digraph brain {\n");
    write_ranks(brain, text);
    write_edges(&brain->graph, text);
    evoi_buffer_text(text, "}\n");
    return evoi_buffer_status(text, error);
}
