#include "fuzz.h"

#include <stdlib.h>

enum { STEPS = 3, MOST_AGENTS_TO_STEP = 500 };

evo_registry *fuzz_registry(void)
{
    static evo_registry *registry;
    if (!registry && evo_registry_create(&registry, NULL))
        abort();
    return registry;
}

static void look_at(evo_world *world)
{
    const evo_model *model = evo_world_model(world);
    evo_buffer text = {0};
    double statistics[512];
    evo_world_statistics(world, statistics, 512, NULL);
    evo_renderer *renderer;
    if (!evo_renderer_create_image(24, 24, &renderer, NULL))
        evo_world_draw(world, renderer, NULL);
    evo_renderer_destroy(renderer);
    for (size_t i = 0; evo_model_report(model, i); i++)
        evo_world_report(world, evo_model_report(model, i)->name, NULL, 0, &text, NULL);

    uint64_t ids[MOST_AGENTS_TO_STEP] = {0};
    evo_genome *genome;
    evo_brain *brain;
    evo_world_read(world, NULL, "id", EVO_U64, ids, MOST_AGENTS_TO_STEP, NULL);
    evo_world_genome(world, ids[0], &genome, NULL);
    evo_world_brain(world, ids[0], &brain, NULL);
    evo_genome_destroy(genome);
    evo_brain_destroy(brain);

    evo_tree *tree;
    if (!evo_world_tree(world, &tree, NULL)) {
        evo_tree_write_newick(tree, &text, NULL);
        evo_tree_write_csv(tree, true, &text, NULL);
    }
    evo_tree_destroy(tree);

    evo_sample sample;
    evo_genome **fossils;
    size_t count;
    if (evo_world_samples(world, &sample, 1)
        && !evo_world_fossils(world, sample.step, sample.group, &fossils, &count, NULL))
        evo_genomes_destroy(fossils, count);
    evo_world_write_species_newick(world, &text, NULL);
    evo_buffer_free(&text);
}

void fuzz_config(evo_config *config)
{
    evo_world *world = NULL;
    uint64_t seed = 1;
    if (config && !evo_config_set(config, "memory_limit", "2000000", NULL)
        && !evo_config_set(config, "threads", "1", NULL)) {
        evo_config_seed(config, &seed);
        evo_world_create(config, seed, &world, NULL);
    }
    if (world && evo_world_population(world) <= MOST_AGENTS_TO_STEP) {
        look_at(world);
        evo_world_step(world, STEPS, NULL);
    }
    evo_world_destroy(world);
    evo_config_destroy(config);
}
