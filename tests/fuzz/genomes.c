// JSON of genomes, of sets of them and of brains.
#include "fuzz.h"

enum { SMALL = 256 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    evo_genome **genomes = NULL;
    size_t count = 0;
    evo_buffer text = {0};
    evo_random random = evo_random_seed(size);
    evo_genomes_parse(data, size, "input", &genomes, &count, NULL);
    for (size_t i = 0; i < count; i++) {
        evo_genome *child;
        evo_genome_mutate(genomes[i], NULL, &random, NULL);
        evo_genome_cross(genomes[0], genomes[i], &random, &child, NULL);
        evo_genome_destroy(child);
    }
    evo_genomes_destroy(genomes, count);

    evo_brain *brain;
    float inputs[SMALL] = {1, -2}, outputs[SMALL];
    if (!evo_brain_parse(data, size, "input", &brain, NULL) && evo_brain_inputs(brain) <= SMALL
        && evo_brain_outputs(brain) <= SMALL) {
        evo_brain_evaluate(brain, inputs, outputs);
        evo_brain_write_dot(brain, &text, NULL);
        evo_brain_write_table(brain, &text, NULL);
    }
    evo_brain_destroy(brain);
    evo_buffer_free(&text);
    return 0;
}
