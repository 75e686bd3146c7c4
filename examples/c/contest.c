// Have critters adapted? The living meet their founders in a fresh world without mutation.
#include <evosim/evosim.h>
#include <stdio.h>

int main(void)
{
    evo_error error;
    evo_config *config = NULL;
    evo_world *world = NULL;
    evo_evidence *evidence = NULL;
    int failed = evo_config_create("critters", &config, &error)
                 || evo_world_create(config, /* seed */ 1, &world, &error)
                 || evo_world_step(world, 3000, &error)
                 || evo_world_contest(world, NULL, 0, NULL, &evidence, &error);
    const evo_finding *found;
    for (size_t i = 0; !failed && (found = evo_evidence_finding(evidence, i)); i++)
        printf("%s: %.2f (%.2f to %.2f)\n", found->group, found->value, found->low, found->high);
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    evo_evidence_destroy(evidence);
    evo_world_destroy(world);
    evo_config_destroy(config);
    return failed;
}
