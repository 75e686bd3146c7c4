// Loads a saved brain. With a number for each input it prints the outputs, and without it prints
// the brain for Graphviz.
#include <evosim/evosim.h>

#include <stdio.h>
#include <stdlib.h>

static evo_status evaluate(evo_brain *brain, char **words, size_t count, evo_buffer *text,
                           evo_error *error)
{
    if (count != evo_brain_inputs(brain))
        return evo_error_set(error, EVO_INVALID, "the brain has %zu inputs, not %zu",
                             evo_brain_inputs(brain), count);
    float *inputs = calloc(count + evo_brain_outputs(brain), sizeof *inputs);
    if (!inputs)
        return evo_error_set(error, EVO_NO_MEMORY, "out of memory");
    float *outputs = inputs + count;
    evo_status status = EVO_OK;
    for (size_t i = 0; !status && i < count; i++) {
        char *end;
        inputs[i] = strtof(words[i], &end);
        if (*end || end == words[i])
            status = evo_error_set(error, EVO_INVALID, "\"%s\" is not a number", words[i]);
    }
    evo_brain_evaluate(brain, inputs, outputs);
    for (size_t i = 0; i < evo_brain_outputs(brain); i++)
        evo_buffer_print(text, "%g\n", outputs[i]);
    free(inputs);
    return status;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        fprintf(stderr, "usage: run_brain FILE [INPUT...]\n");
        return 2;
    }
    evo_error error;
    evo_brain *brain = NULL;
    evo_buffer text = {0};
    int failed = evo_brain_load(argv[1], &brain, &error)
                 || (argc > 2 ? evaluate(brain, argv + 2, (size_t)argc - 2, &text, &error)
                              : evo_brain_write_dot(brain, &text, &error));
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    else
        fwrite(text.data, 1, text.size, stdout);
    evo_buffer_free(&text);
    evo_brain_destroy(brain);
    return failed;
}
