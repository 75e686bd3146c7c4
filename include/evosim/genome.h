/// @file
/// Genomes: strings of bits, bounded real numbers and network graphs. They need no world.
///
/// A call that makes a genome gives it to the caller to destroy, and leaves NULL on failure.
/// Threads may share a genome that none of them changes. Calls that return no status give 0 or NULL
/// for a genome that is NULL or of another kind.
///
/// A clone, a child or a brain takes its memory where its (first) parent did. So a model that
/// breeds from its world's genomes stays within the world's allocator, limit and reserve.
#ifndef EVOSIM_GENOME_H
#define EVOSIM_GENOME_H

#include <evosim/dense.h>
#include <evosim/json.h>
#include <evosim/random.h>

/// What a child inherits.
typedef struct evo_genome evo_genome;

/// What a genome is made of.
typedef enum evo_genome_kind {
    EVO_GENOME_BITS = 1,  ///< A string of bits.
    EVO_GENOME_REALS = 2, ///< Real numbers, each within its bounds.
    EVO_GENOME_GRAPH = 3, ///< Neurons and links, from which a brain is made.
} evo_genome_kind;

/// The limits of a genome.
enum {
    EVO_GENOME_MAX_LENGTH = 1 << 24, ///< The most bits, reals or links in one genome.
    EVO_GENOME_MAX_NEURONS = 1 << 20 ///< The most neurons in one graph.
};

/// @name Any genome
/// @{

/// An equal genome.
EVO_API evo_status evo_genome_clone(const evo_genome *genome, evo_genome **copy, evo_error *error);

/// Frees a genome.
EVO_API void evo_genome_destroy(evo_genome *genome);

/// What it is made of.
EVO_API evo_genome_kind evo_genome_kind_of(const evo_genome *genome);

/// The number of loci. Those of a graph are the weights of its links, then the biases of the
/// neurons that are not inputs, each in the order of its list.
EVO_API size_t evo_genome_length(const evo_genome *genome);

/// Copies up to `capacity` loci, and returns the length. Room beyond the length is left alone.
EVO_API size_t evo_genome_loci(const evo_genome *genome, double *loci, size_t capacity);

/// Whether the two are the same in every respect.
EVO_API bool evo_genome_equal(const evo_genome *first, const evo_genome *second);

/// @}
/// @name Bits
/// @{

/// Random bits, or zeros if `random` is NULL.
EVO_API evo_status evo_genome_create_bits(size_t length, evo_random *random, evo_genome **genome,
                                          evo_error *error);

/// From text such as "0101", in which bit 0 is leftmost.
EVO_API evo_status evo_genome_parse_bits(const char *text, evo_genome **genome, evo_error *error);

/// Appends the bits as evo_genome_parse_bits() reads them.
EVO_API evo_status evo_genome_write_bits(const evo_genome *genome, evo_buffer *text,
                                         evo_error *error);

/// `width` bits from `start` as a number, the leftmost highest. Bits past the end read as zeros,
/// and a width above 32 gives 0.
EVO_API uint32_t evo_genome_field(const evo_genome *genome, size_t start, size_t width);

/// @}
/// @name Reals
/// @{

/// The values that a locus may take, both ends included. They lie within ±1e300.
typedef struct evo_bounds {
    double low;  ///< The least.
    double high; ///< The greatest.
} evo_bounds;

/// `bounds_count` is `length`, or 1 if all loci share their bounds. A value outside its bounds is
/// refused. If `values` is NULL, each locus starts midway.
EVO_API evo_status evo_genome_create_reals(const double *values, size_t length,
                                           const evo_bounds *bounds, size_t bounds_count,
                                           evo_genome **genome, evo_error *error);

/// The bounds of one locus, or zeros past the last.
EVO_API evo_bounds evo_genome_bounds(const evo_genome *genome, size_t index);

/// The mutation rate and spread that the genome has evolved: see evo_mutation::adaptation. Both
/// are 0 until it first mutates that way. Either pointer may be NULL.
EVO_API void evo_genome_mutability(const evo_genome *genome, double *rate, double *spread);

/// @}
/// @name Graphs
/// @{

/// A neuron adds up its links in the order of their list, then its bias, and applies its
/// activation.
typedef struct evo_neuron {
    uint32_t id; ///< Inputs count from 0, and outputs follow them. Any higher id is hidden.
    evo_activation activation; ///< What it makes of its sum.
    float bias;                ///< The last term of that sum.
    uint32_t layer; ///< Worked out by the library. Inputs are in 0, and outputs in the last.
} evo_neuron;

/// It adds one neuron's signal, times a weight, to another's sum.
typedef struct evo_link {
    uint32_t from; ///< The id of the neuron that it leaves.
    uint32_t to;   ///< The id of the neuron that it leads to, which is no input.
    float weight;  ///< What it multiplies the signal by.
    /// It carries the signal of the evaluation before. Only such a link may close a loop or leave
    /// an output.
    bool recurrent;
} evo_link;

/// From lists in any order. Inputs need not be listed; every other neuron must be.
EVO_API evo_status evo_genome_create_graph(size_t inputs, size_t outputs, const evo_neuron *neurons,
                                           size_t neuron_count, const evo_link *links,
                                           size_t link_count, evo_genome **genome,
                                           evo_error *error);

/// Replaces a graph's neurons and links, given as for evo_genome_create_graph(). On failure the
/// graph is as it was.
EVO_API evo_status evo_genome_set_graph(evo_genome *genome, const evo_neuron *neurons,
                                        size_t neuron_count, const evo_link *links,
                                        size_t link_count, evo_error *error);

/// Where evolving a topology starts: no hidden neuron, and a link of weight 0 from every input to
/// every output.
EVO_API evo_status evo_genome_create_minimal(size_t inputs, size_t outputs,
                                             evo_activation activation, evo_genome **genome,
                                             evo_error *error);

/// How many inputs a graph has.
EVO_API size_t evo_genome_inputs(const evo_genome *genome);

/// How many outputs a graph has.
EVO_API size_t evo_genome_outputs(const evo_genome *genome);

/// Every neuron by ascending id, inputs included. Valid until the genome changes or is destroyed.
EVO_API const evo_neuron *evo_genome_neurons(const evo_genome *genome, size_t *count);

/// Every link by ascending `to`, then `from`, then `recurrent`. Valid as long as the neurons.
EVO_API const evo_link *evo_genome_links(const evo_genome *genome, size_t *count);

/// @}
/// @name Variation
/// @{

/// How a genome mutates. Fields for other kinds of genome are ignored, and 0 switches a change off.
typedef struct evo_mutation {
    size_t size; ///< `sizeof(evo_mutation)`. Later versions add fields at the end.
    double rate; ///< The chance that each locus changes.
    /// The deviation of a normal step: for reals a share of the locus's range, at whose ends steps
    /// bounce; for graphs a weight.
    double spread;
    /// Reals: above 0, the genome carries its own rate and spread, which start from those above.
    /// Each mutation first multiplies both by exp(`adaptation` times a normal draw), so they
    /// evolve.
    double adaptation;
    double add_link;          ///< Graphs: the chance of one new link.
    double remove_link;       ///< Graphs: the chance of losing one link.
    double add_neuron;        ///< Graphs: the chance that a new neuron splits one link.
    double remove_neuron;     ///< Graphs: the chance of losing one hidden neuron and its links.
    double change_activation; ///< Graphs: the chance that one hidden neuron redraws its activation.
    uint32_t activations;     ///< Graphs: `1 << activation` for each that hidden neurons may draw.
    bool recurrent;           ///< Graphs: new links may be recurrent.
    bool one_way;             ///< Bits: a 1 never turns back into a 0.
} evo_mutation;

/// Fills `mutation` with settings that suit genomes like this one. `size` is `sizeof *mutation`.
EVO_API void evo_mutation_init(evo_mutation *mutation, size_t size, const evo_genome *genome);

/// Mutates in place. A NULL `mutation` means the settings of evo_mutation_init().
EVO_API evo_status evo_genome_mutate(evo_genome *genome, const evo_mutation *mutation,
                                     evo_random *random, evo_error *error);

/// Redraws every locus: bits and reals uniformly, and a graph's from the standard normal.
EVO_API evo_status evo_genome_randomize(evo_genome *genome, evo_random *random, evo_error *error);

/// Uniform crossover: each locus comes from either parent with equal chance. Bits and reals must
/// agree in length and bounds, and graphs in inputs and outputs. A graph has the neurons and links
/// of `first`, so put the fitter parent there; those that `second` also has come from either.
EVO_API evo_status evo_genome_cross(const evo_genome *first, const evo_genome *second,
                                    evo_random *random, evo_genome **child, evo_error *error);

/// How unlike two genomes are, or infinity if they cannot be crossed.
///
/// - Bits: the number that differ.
/// - Reals: the Euclidean distance, with each locus's range as its unit.
/// - Graphs: the number of neurons and links that only one has, plus the number of activations
///   that differ, plus 0.4 times the mean difference of the weights and biases that both have.
EVO_API double evo_genome_distance(const evo_genome *first, const evo_genome *second);

/// @}
/// @name Files
/// @{

/// Appends JSON that reads back as an equal genome.
EVO_API evo_status evo_genome_write_json(const evo_genome *genome, evo_buffer *text,
                                         evo_error *error);

/// Reads JSON from memory. Messages call it `name`.
EVO_API evo_status evo_genome_parse(const void *bytes, size_t size, const char *name,
                                    evo_genome **genome, evo_error *error);

/// evo_genome_parse(), for a file.
EVO_API evo_status evo_genome_load(const char *path, evo_genome **genome, evo_error *error);

/// Appends a set of genomes, of any kinds, as one JSON document.
EVO_API evo_status evo_genomes_write_json(const evo_genome *const *genomes, size_t count,
                                          evo_buffer *text, evo_error *error);

/// Reads a set from memory. A single genome reads as a set of one. The caller gives the array to
/// evo_genomes_destroy().
EVO_API evo_status evo_genomes_parse(const void *bytes, size_t size, const char *name,
                                     evo_genome ***genomes, size_t *count, evo_error *error);

/// evo_genomes_parse(), for a file.
EVO_API evo_status evo_genomes_load(const char *path, evo_genome ***genomes, size_t *count,
                                    evo_error *error);

/// Destroys an array that the library made, and its genomes. To keep one, put NULL in its place.
EVO_API void evo_genomes_destroy(evo_genome **genomes, size_t count);

/// @}

#endif
