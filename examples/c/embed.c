// A world inside a game: it lives in the host's memory, and its steps allocate nothing.
#include <evosim/evosim.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct ledger {
    size_t calls, bytes;
} ledger;

static void *allocate(size_t bytes, void *user)
{
    ledger *ledger = user;
    void *block = malloc(bytes);
    ledger->calls++;
    ledger->bytes += block ? bytes : 0;
    return block;
}

static void release(void *block, size_t bytes, void *user)
{
    ((ledger *)user)->bytes -= bytes;
    free(block);
}

int main(void)
{
    ledger ledger = {0};
    evo_allocator allocator = {sizeof allocator, allocate, release, &ledger};
    evo_error error;
    evo_config *config = NULL;
    evo_world *world = NULL;
    int failed = evo_config_create("ecosystem", &config, &error)
                 || evo_config_set_allocator(config, &allocator, &error)
                 || evo_world_create(config, /* seed */ 1, &world, &error)
                 || evo_world_reserve(world, /* agents */ 20000, /* extra bytes */ 0, &error);

    size_t calls_before = ledger.calls;
    for (int frame = 0; frame < 30 && !failed; frame++)
        failed = evo_world_step(world, 1, &error) != EVO_OK;

    if (failed)
        fprintf(stderr, "%s\n", error.message);
    else
        printf("%zu alive in %zu bytes; %zu allocations while stepping\n",
               evo_world_population(world), ledger.bytes, ledger.calls - calls_before);
    evo_world_destroy(world);
    evo_config_destroy(config);
    return failed;
}
