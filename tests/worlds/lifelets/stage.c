#include "stage.h"

evo_lifelet_request orders[MOST_PUPPETS];
evo_lifelet perceived[MOST_PUPPETS];

static evo_status obey(const evo_race_batch *batch, void *user, evo_error *problem)
{
    (void)user, (void)problem;
    for (size_t i = 0; i < batch->count; i++) {
        size_t id = batch->lifelets[i].id % MOST_PUPPETS;
        perceived[id] = batch->lifelets[i];
        if (orders[id].vx == 0 && orders[id].vy == 0) {
            orders[id].vx = batch->requests[i].vx;
            orders[id].vy = batch->requests[i].vy;
        }
        batch->requests[i] = orders[id];
        orders[id] = (evo_lifelet_request){0};
    }
    return EVO_OK;
}

evo_world *open_stage(const char *settings)
{
    evo_registry *registry;
    assert_ok(evo_registry_create(&registry, &error));
    evo_race red = {sizeof red, "red", .decide = obey},
             blue = {sizeof blue, "blue", .decide = obey};
    assert_ok(evo_registry_add_race(registry, &red, &error));
    assert_ok(evo_registry_add_race(registry, &blue, &error));
    evo_world *world;
    assert_ok(try_world(registry, "lifelets",
                        formatted("races=red,blue,grazer,raider,crier,thorn,evolver founders=0 "
                                  "evolver_founders=0 food_initial=0 food_rate=0 food_energy=12 "
                                  "food_energy_jitter=0 message_life_jitter=0 health_decay=0 "
                                  "energy_decay=0 max_age=0 birth_interval=0 %s",
                                  settings),
                        1, &world));
    evo_registry_destroy(registry);
    return world;
}

void place(evo_world *world, const char *race, double x, double y, const char *rest)
{
    assert_ok(
        try_command(world, "spawn", formatted("race=%s x=%.17g y=%.17g %s", race, x, y, rest)));
}

void feed(evo_world *world, double x, double y)
{
    assert_ok(try_command(world, "feed", formatted("x=%.17g y=%.17g", x, y)));
}

void advance(evo_world *world, uint64_t steps)
{
    assert_ok(evo_world_step(world, steps, &error));
}

double value_of(const evo_world *world, uint64_t id, const char *column)
{
    const double *ids = column_of(world, NULL, "id");
    size_t row = 0;
    while (row < evo_world_population(world) && ids[row] != (double)id)
        row++;
    assert_quietly(row < evo_world_population(world), "lifelet %d is not alive", (int)id);
    return column_of(world, NULL, column)[row];
}
