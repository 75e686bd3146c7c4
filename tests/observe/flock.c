#include "flock.h"

#include "drift.h"

#include <math.h>
#include <stdlib.h>

typedef struct flock {
    int64_t common, rare, stones;
    bool breeds, by_hand, fails;

    evo_agents agents;
    uint8_t *caste;
    float *size;
    double *stamp;
    evo_networks *brain;
    uint32_t *seen;
} flock;

enum { COMMON, RARE, STONE };
static const char *const castes[] = {"common", "rare", "stone", NULL};

#define AT(field) offsetof(flock, field)

static const evo_param params[] = {
    {"common", EVO_INTEGER, AT(common), .max = 1e6},
    {"rare", EVO_INTEGER, AT(rare), .max = 1e6},
    {"stones", EVO_INTEGER, AT(stones), .max = 1e6},
    {"breeds", EVO_FLAG, AT(breeds), .live = true,
     .help = "Each step replaces all by their clones"},
    {"by_hand", EVO_FLAG, AT(by_hand), .help = "It writes the pedigree itself"},
    {"fails", EVO_FLAG, AT(fails), .live = true, .help = "A step kills all, and then fails"},
};

// The fossils have a column "step" of their own.
static const evo_column columns[] = {
    {"caste", EVO_U8, AT(caste), .labels = castes},
    {"size", EVO_F32, AT(size), EVO_HERITABLE, .max = 10},
    {"step", EVO_F64, AT(stamp), EVO_HERITABLE, .max = 1e15},
    {"brain", EVO_NETWORKS, AT(brain), EVO_HERITABLE, .min = -8, .max = 8,
     .network = {.units = {9, 1}}},
    {"seen", EVO_U32, AT(seen), EVO_DERIVED, .help = "Its species, as `measure` is told it"},
};
static const evo_table tables[] = {{"agents", EVO_AGENTS, AT(agents), EVO_ARRAY(columns), ""}};

static void add(evo_step *step, size_t count, uint8_t caste)
{
    flock *f = evo_step_state(step);
    size_t first = evo_step_add(step, 0, count);
    for (size_t i = 0; first != EVO_NO_ROW && i < count; i++) {
        f->caste[first + i] = caste;
        if (evo_step_founder_genome(step, i))
            evo_step_set_genome(step, first + i, evo_step_founder_genome(step, i));
        else if (caste != STONE)
            evo_networks_write(f->brain, first + i, (float[10]){0});
    }
}

static void spawn(evo_step *step, size_t count, const char *group)
{
    add(step, count, group && strcmp(group, "rare") == 0 ? RARE : COMMON);
}

static void start(evo_step *step)
{
    const flock *f = evo_step_state(step);
    add(step, (size_t)f->stones, STONE);
    add(step, (size_t)f->rare, RARE);
    add(step, (size_t)f->common, COMMON);
}

static void breed(evo_step *step)
{
    flock *f = evo_step_state(step);
    size_t count = f->breeds || f->fails ? f->agents.count : 0;
    uint8_t *fates = count ? evo_step_scratch(step, 2 * count, sizeof *fates) : NULL;
    for (size_t row = 0; fates && row < count; row++) {
        if (evo_step_species(step, row))
            evo_step_fail(step, EVO_CALLBACK, "a step has seen a species");
        fates[row] = f->caste[row] != STONE;
        if (!fates[row] || f->fails)
            continue;
        size_t child =
            f->by_hand ? evo_step_add(step, 0, 1) : evo_step_add_child(step, row, EVO_NO_ROW);
        if (child == EVO_NO_ROW)
            return;
        f->agents.parent[child] = f->agents.id[row];
        float weights[10];
        evo_networks_read(f->brain, row, weights);
        evo_networks_write(f->brain, child, weights);
        f->caste[child] = f->caste[row];
        f->size[child] = f->size[row];
        f->stamp[child] = (double)f->agents.born[child];
    }
    if (fates)
        evo_step_remove(step, 0, fates);
    if (f->fails)
        evo_step_fail(step, EVO_CALLBACK, "it was told to fail");
}

static void measure(evo_step *step)
{
    flock *f = evo_step_state(step);
    for (size_t row = 0; row < f->agents.count; row++)
        f->seen[row] = evo_step_species(step, row);
}

static const char *group_of(evo_step *step, size_t row)
{
    return castes[((const flock *)evo_step_state(step))->caste[row]];
}

const evo_model_def flock_model = {
    .size = sizeof(evo_model_def),
    .name = "flock",
    .rules_version = 1,
    .state_size = sizeof(flock),
    .params = EVO_ARRAY(params),
    .tables = EVO_ARRAY(tables),
    .causes = (const char *const[]){"age", NULL},
    .start = start,
    .step = breed,
    .measure = measure,
    .spawn = spawn,
    .group = group_of,
};

evo_registry *flock_registry(void)
{
    static evo_registry *registry;
    if (!registry) {
        registry = registry_with(&drift_model);
        assert_ok(evo_registry_add_model(registry, &flock_model, &error));
    }
    return registry;
}

evo_world *make_flock(const char *settings, uint64_t seed)
{
    evo_world *world;
    assert_ok(try_world(flock_registry(), "flock", settings, seed, &world));
    return world;
}

void plant(evo_world *world, const char *group, size_t count, double size, double weight,
           double spread)
{
    evo_random random = evo_random_seed(evo_world_hash(world));
    evo_genome **genomes = calloc(count, sizeof *genomes);
    for (size_t i = 0; i < count; i++) {
        double loci[FLOCK_LOCI] = {fmax(size + spread * evo_random_normal(&random), 0)};
        for (size_t locus = 2; locus < FLOCK_LOCI; locus++)
            loci[locus] = weight + spread * evo_random_normal(&random);
        assert_quietly(!evo_genome_create_reals(loci, FLOCK_LOCI, &(evo_bounds){-99, 99}, 1,
                                                &genomes[i], &error),
                       "%s", error.message);
    }
    assert_ok(evo_world_spawn(world, group, (const evo_genome *const *)genomes, count, &error));
    evo_genomes_destroy(genomes, count);
}

evo_world *resumed(evo_registry *registry, const evo_world *world, const char *settings)
{
    evo_world *next;
    assert_ok(evo_world_save(world, "resumed.evo", &error));
    assert_ok(try_world(registry, "resumed.evo", settings, evo_world_seed(world), &next));
    return next;
}
