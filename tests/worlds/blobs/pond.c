#include "pond.h"

evo_world *pond(const char *settings)
{
    return make_world(
        "blobs",
        formatted("width=1000 height=1000 founders=0 light=0 base_cost=0 move_cost=0 "
                  "ability_cost=0 attack_cost=0 defence_cost=0 arms_clash=0 heal_rate=0 lifespan=0 "
                  "disaster_rate=0 mutation_scale=0 switch_rate=0 immunity_rate=0 speed_relax=0 "
                  "wall_jiggle=0 start_red=0.5 start_green=0.5 start_blue=0.5 start_culture=0.5 "
                  "start_size=20 start_speed=0 start_growth=10 start_attack=0 start_defence=1 "
                  "start_aggression=0 start_affinity=0 %s",
                  settings),
        1);
}

int add(evo_world *world, const char *arguments)
{
    assert_ok(try_command(world, "spawn", arguments));
    return (int)column_of(world, NULL, "id")[evo_world_population(world) - 1];
}

void edit(evo_world *world, int id, const char *arguments)
{
    assert_ok(try_command(world, "edit", formatted("id=%d %s", id, arguments)));
}

void advance(evo_world *world, uint64_t steps)
{
    assert_ok(evo_world_step(world, steps, &error));
}

static size_t row_of(const evo_world *world, int id)
{
    const double *ids = column_of(world, NULL, "id");
    size_t row = 0;
    while (row < evo_world_population(world) && ids[row] != id)
        row++;
    return row;
}

bool is_alive(const evo_world *world, int id)
{
    return row_of(world, id) < evo_world_population(world);
}

double value_of(const evo_world *world, int id, const char *column)
{
    size_t row = row_of(world, id);
    assert_quietly(row < evo_world_population(world), "blob %d is not alive", id);
    return column_of(world, NULL, column)[row];
}

int child_of(evo_world *world, int mother)
{
    edit(world, mother, "power=100000");
    advance(world, 1);
    size_t last = evo_world_population(world) - 1;
    assert_quietly(statistic_of(world, "births") >= 1
                       && column_of(world, NULL, "parent")[last] == mother,
                   "blob %d had no child", mother);
    return (int)column_of(world, NULL, "id")[last];
}
