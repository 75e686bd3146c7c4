/// @file
/// Brains: networks compiled for evaluation, in any program.
///
/// A brain keeps its neurons' signals, so each thread needs its own. A call that makes one gives it
/// to the caller to destroy, and leaves NULL on failure.
#ifndef EVOSIM_BRAIN_H
#define EVOSIM_BRAIN_H

#include <evosim/genome.h>

/// A network that is ready to run.
typedef struct evo_brain evo_brain;

/// Compiles a graph genome, which the brain does not need afterwards.
EVO_API evo_status evo_brain_create(const evo_genome *genome, evo_brain **brain, evo_error *error);

/// A dense network, with the same outputs to the bit as it has inside a world. `count` must be
/// evo_dense_weight_count(), and the weights finite.
EVO_API evo_status evo_brain_create_dense(const evo_dense *shape, const float *weights,
                                          size_t count, evo_brain **brain, evo_error *error);

/// The same, with a genome of reals as the weights.
EVO_API evo_status evo_brain_create_from_reals(const evo_dense *shape, const evo_genome *genome,
                                               evo_brain **brain, evo_error *error);

/// The copy has the same signals.
EVO_API evo_status evo_brain_clone(const evo_brain *brain, evo_brain **copy, evo_error *error);

/// Frees a brain, with its graph and signals.
EVO_API void evo_brain_destroy(evo_brain *brain);

/// How many numbers an evaluation reads.
EVO_API size_t evo_brain_inputs(const evo_brain *brain);

/// How many numbers an evaluation writes.
EVO_API size_t evo_brain_outputs(const evo_brain *brain);

/// The name of a neuron, or NULL if it has none. Ids count the inputs and then the outputs. Only a
/// brain from evo_world_brain() has names, and its clones: its model's senses and actions.
EVO_API const char *evo_brain_name(const evo_brain *brain, size_t id);

/// Reads evo_brain_inputs() numbers and writes evo_brain_outputs(). It allocates nothing.
EVO_API void evo_brain_evaluate(evo_brain *brain, const float *inputs, float *outputs);

/// The same as evaluating `count` rows of inputs in turn, each into its row of outputs.
EVO_API void evo_brain_evaluate_batch(evo_brain *brain, const float *inputs, float *outputs,
                                      size_t count);

/// Sets every signal to 0, as in a new brain, so that recurrent links forget.
EVO_API void evo_brain_reset(evo_brain *brain);

/// The brain's structure, for evo_genome_neurons() and evo_genome_links(). Its neurons are numbered
/// without gaps, so an id is also an index into them and into the signals. The brain owns it.
EVO_API const evo_genome *evo_brain_graph(const evo_brain *brain);

/// Each neuron's signal in the latest evaluation, by id. The brain owns the array and keeps it
/// current. `count` may be NULL.
EVO_API const float *evo_brain_signals(const evo_brain *brain, size_t *count);

/// Appends a Graphviz graph with one rank a layer. Inputs, hidden neurons and outputs are `I0`,
/// `H0` and `O0` onwards, and one more `I` and `H` stand for the biases. A link or bias of 0 is not
/// drawn, and a recurrent link is dashed. A neuron with a name is labelled with it.
EVO_API evo_status evo_brain_write_dot(const evo_brain *brain, evo_buffer *text, evo_error *error);

/// Appends a table: a heading for each layer (`Hidden` or `Out`), and for each neuron a line with
/// its activation, weights and bias. If all links join one layer to the next, a line has a weight
/// for every neuron of the layer before. Otherwise each weight is named for its source. Names of
/// inputs come first, under `In`, and an output's name starts its line.
EVO_API evo_status evo_brain_write_table(const evo_brain *brain, evo_buffer *text,
                                         evo_error *error);

/// Appends the brain's graph as JSON, without signals or names. It loads as a brain or as a genome.
EVO_API evo_status evo_brain_write_json(const evo_brain *brain, evo_buffer *text, evo_error *error);

/// Reads the JSON of a brain, or of a graph genome, from memory. Messages call it `name`.
EVO_API evo_status evo_brain_parse(const void *bytes, size_t size, const char *name,
                                   evo_brain **brain, evo_error *error);

/// evo_brain_parse(), for a file.
EVO_API evo_status evo_brain_load(const char *path, evo_brain **brain, evo_error *error);

#endif
