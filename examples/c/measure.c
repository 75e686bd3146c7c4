// Measures a population: how its genomes vary, and its energy by the way that agents face.
#include <evosim/evosim.h>

#include <stdio.h>

static evo_status print_diversity(evo_world *world, evo_error *error)
{
    evo_genome **genomes;
    size_t count;
    evo_diversity diversity;
    evo_status status = evo_world_genomes(world, NULL, NULL, &genomes, &count, NULL, error);
    if (!status)
        status = evo_genomes_diversity((const evo_genome **)genomes, count, &diversity, error);
    if (!status)
        printf("%zu genomes, of which %zu differ\n", count, diversity.distinct);
    evo_genomes_destroy(genomes, count);
    return status;
}

static evo_status print_energy(evo_world *world, evo_error *error)
{
    evo_summary energy[4];
    size_t groups = 0;
    evo_status status =
        evo_world_summary(world, NULL, "energy", "heading", energy, 4, &groups, error);
    for (size_t i = 0; !status && i < groups; i++)
        printf("%s: %zu critters, mean %.1f\n", energy[i].label, energy[i].count, energy[i].mean);
    return status;
}

int main(void)
{
    evo_error error;
    evo_world *world = NULL;
    int failed = evo_world_load(NULL, "critters", &world, &error)
                 || evo_world_step(world, 500, &error) || print_diversity(world, &error)
                 || print_energy(world, &error);
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    evo_world_destroy(world);
    return failed;
}
