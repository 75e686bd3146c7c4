#include "scenes.h"

#include <stdlib.h>

enum { FIRST_OUTPUT = 2, FIRST_HIDDEN = 5, MOST_HIDDEN = 64 };

evo_genome *make_shooter(float gain, float aim, float turn, float walk)
{
    const evo_neuron neurons[] = {
        {.id = 2, .bias = aim}, {.id = 3, .bias = turn}, {.id = 4, .bias = walk}, {.id = 5}};
    const evo_link links[] = {{0, 5, gain, false}, {5, 2, 1, false}};
    evo_genome *genome;
    assert_ok(evo_genome_create_graph(2, 3, neurons, 4, links, 2, &genome, &error));
    return genome;
}

evo_genome *make_even_shooter(uint32_t hidden, float weight, evo_activation activation)
{
    evo_neuron neurons[3 + MOST_HIDDEN];
    evo_link links[FIRST_HIDDEN * MOST_HIDDEN];
    size_t count = 0;
    for (uint32_t id = FIRST_OUTPUT; id < FIRST_HIDDEN + hidden; id++) {
        neurons[id - FIRST_OUTPUT] = (evo_neuron){id, activation, weight, 0};
        for (uint32_t other = 0; id >= FIRST_HIDDEN && other < FIRST_HIDDEN; other++)
            links[count++] = other < FIRST_OUTPUT ? (evo_link){other, id, weight, false}
                                                  : (evo_link){id, other, weight, false};
    }
    evo_genome *genome;
    assert_ok(evo_genome_create_graph(2, 3, neurons, 3 + hidden, links, count, &genome, &error));
    return genome;
}

evo_genome *make_flea(double bearing_gain, double distance_gain, double turn_bias)
{
    evo_genome *genome;
    assert_ok(evo_genome_create_reals((const double[]){bearing_gain, distance_gain, turn_bias}, 3,
                                      &(evo_bounds){-1e6, 1e6}, 1, &genome, &error));
    return genome;
}

evo_genome *make_left_turner(float rate)
{
    const evo_neuron neurons[] = {{.id = 2}, {.id = 9, .activation = EVO_ACTIVATION_STEP}};
    const evo_link links[] = {{0, 9, 1, false}, {9, 2, rate, false}};
    evo_genome *genome;
    assert_ok(evo_genome_create_graph(2, 1, neurons, 2, links, 2, &genome, &error));
    return genome;
}

evo_status try_spawn(evo_world *world, const char *group, evo_genome *genome)
{
    evo_status status = evo_world_spawn(world, group, (const evo_genome *[]){genome}, 1, &error);
    evo_genome_destroy(genome);
    return status;
}

evo_world *make_scene(const char *settings, evo_genome *shooter)
{
    evo_world *world =
        make_world("arena", formatted("steps_per_second=10 spawn_rate=0 %s", settings), 1);
    assert_ok(try_spawn(world, NULL, shooter));
    return world;
}

void add_flea(evo_world *world, double x, double y, const char *more)
{
    assert_ok(try_command(world, "spawn", formatted("x=%.17g y=%.17g %s", x, -y, more)));
}

evo_status try_founders(const char *settings, evo_genome *const *genomes, size_t count,
                        uint64_t seed, evo_world **world)
{
    evo_config *config;
    assert_ok(evo_config_create("arena", &config, &error));
    char *pairs = strdup(settings), *rest;
    for (char *key = strtok_r(pairs, "= ", &rest); key; key = strtok_r(NULL, "= ", &rest))
        assert_ok(evo_config_set(config, key, strtok_r(NULL, " ", &rest), &error));
    assert_ok(
        evo_config_set_founder_genomes(config, (const evo_genome *const *)genomes, count, &error));
    evo_status status = evo_world_create(config, seed, world, &error);
    free(pairs);
    evo_config_destroy(config);
    return status;
}

void run_steps(evo_world *world, uint64_t steps)
{
    assert_quietly(!evo_world_step(world, steps, &error), "%s", error.message);
}

static evo_status count_down(evo_world *world, const evo_event *events, size_t count, void *user,
                             evo_error *problem)
{
    (void)problem;
    size_t *left = user;
    for (size_t i = 0; i < count; i++)
        if (strcmp(events[i].name, "finish") == 0 && --*left == 0)
            evo_world_stop(world);
    return EVO_OK;
}

void run_attempts(evo_world *world, size_t attempts)
{
    assert_ok(evo_world_observe(world, EVO_EVENT_ENCOUNTER, count_down, &attempts, &error));
    assert_fails(evo_world_step(world, UINT64_MAX, &error), EVO_STOPPED, "");
    assert_ok(evo_world_observe(world, 0, NULL, NULL, &error));
}

void breed_another(evo_world *world)
{
    uint64_t shooter = (uint64_t)first_of(world, "attempt", "shooter");
    assert_ok(evo_world_kill(world, &shooter, 1, &error));
    run_steps(world, 1);
}

double first_of(const evo_world *world, const char *table, const char *column)
{
    assert_quietly(evo_world_rows(world, table) > 0, "no row has a value of %s", column);
    return column_of(world, table, column)[0];
}

double last_of(const evo_world *world, const char *table, const char *column)
{
    assert_quietly(evo_world_rows(world, table) > 0, "no row has a value of %s", column);
    return column_of(world, table, column)[evo_world_rows(world, table) - 1];
}

evo_genome *shooter_of(evo_world *world)
{
    evo_genome *genome;
    assert_ok(evo_world_genome(world, (uint64_t)first_of(world, NULL, "id"), &genome, &error));
    return genome;
}
