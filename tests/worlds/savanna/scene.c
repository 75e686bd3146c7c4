#include "scene.h"

evo_world *scene(const char *settings)
{
    static evo_world *world;
    evo_world_destroy(world);
    world = make_world("savanna",
                       formatted("width=64 height=64 founders=0 growth=0 rot=0 mutation=0 accel=0 "
                                 "upkeep=0 move_cost=0 leg_cost=0 eye_cost=0 brain_cost=0 "
                                 "quarrel=0 %s",
                                 settings),
                       1);
    paint(world, "x=0 y=0 radius=99 fertility=0 woodland=0 plants=0");
    return world;
}

int put(evo_world *world, const char *edits, const double *weights)
{
    double loci[GENES + WEIGHTS] = {0.5, 0, 0.5, 0.5, 0.5};
    evo_bounds bounds[COUNT(loci)];
    for (size_t i = 0; i < COUNT(loci); i++)
        bounds[i] = i < GENES ? (evo_bounds){0, 1} : (evo_bounds){-8, 8};
    if (weights)
        memcpy(loci + GENES, weights, WEIGHTS * sizeof *weights);
    evo_genome *genome;
    assert_ok(evo_genome_create_reals(loci, COUNT(loci), bounds, COUNT(loci), &genome, &error));
    assert_ok(evo_world_spawn(world, NULL, &(const evo_genome *){genome}, 1, &error));
    evo_genome_destroy(genome);
    int id = (int)column_of(world, NULL, "id")[evo_world_population(world) - 1];
    assert_ok(try_command(world, "edit",
                          formatted("id=%d x=32.5 y=32.5 heading_x=1 heading_y=0 energy=1", id)));
    if (edits[0])
        assert_ok(try_command(world, "edit", formatted("id=%d %s", id, edits)));
    return id;
}

void paint(evo_world *world, const char *arguments)
{
    assert_ok(try_command(world, "paint", arguments));
}

void advance(evo_world *world, uint64_t steps)
{
    assert_ok(evo_world_step(world, steps, &error));
}

double field(const evo_world *world, int id, const char *column)
{
    const double *ids = column_of(world, NULL, "id");
    size_t row = 0;
    while (row < evo_world_population(world) && ids[row] != id)
        row++;
    assert_quietly(row < evo_world_population(world), "animal %d is not alive", id);
    return column_of(world, NULL, column)[row];
}

double layer(const evo_world *world, const char *name, int x, int y)
{
    return column_of(world, "cells", name)[y * 64 + x];
}

double total(const evo_world *world, const char *table, const char *column)
{
    const double *values = column_of(world, table, column);
    double sum = 0;
    for (size_t row = evo_world_rows(world, table); row-- > 0;)
        sum += values[row];
    return sum;
}
