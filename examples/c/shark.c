// A game's loop around examples/worlds/tank.c, which is compiled into this program with
// -DEVO_ENTRY=add_tank. Where a game would read the mouse, this leads the shark round a circle.
#include <evosim/evosim.h>
#include <inttypes.h>
#include <stdio.h>

evo_status add_tank(evo_registry *registry, evo_error *error);

int main(void)
{
    evo_error error;
    evo_registry *registry = NULL;
    evo_config *config = NULL;
    evo_world *world = NULL;
    int failed = evo_registry_create(&registry, &error) || add_tank(registry, &error)
                 || evo_config_open(registry, "tank", NULL, &config, &error)
                 || evo_world_create(config, /* seed */ 1, &world, &error);

    for (int frame = 0; frame < 1000 && !failed; frame++)
        failed = evo_world_input(world, "x", 48 + 20 * evo_cos(frame / 40.0), &error)
                 || evo_world_input(world, "y", 32 + 20 * evo_sin(frame / 40.0), &error)
                 || evo_world_step(world, 1, &error);

    if (failed)
        fprintf(stderr, "%s\n", error.message);
    else
        printf("%zu alive, state %016" PRIx64 "\n", evo_world_population(world),
               evo_world_hash(world));
    evo_world_destroy(world);
    evo_config_destroy(config);
    evo_registry_destroy(registry);
    return failed;
}
