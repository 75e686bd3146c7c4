// What a user does to critters, blobs, lifelets and haven in mid-run.
#include "worlds.h"

#include <math.h>
#include <stdlib.h>

static long countdown = -1;

static void *allocate(size_t bytes, void *user)
{
    (void)user;
    return countdown-- == 0 ? NULL : malloc(bytes);
}

static void release(void *block, size_t bytes, void *user)
{
    (void)bytes, (void)user;
    free(block);
}

static evo_status ignore(evo_world *world, const evo_event *events, size_t count, void *user,
                         evo_error *problem)
{
    (void)world, (void)events, (void)count, (void)user, (void)problem;
    return EVO_OK;
}

// With no command, it spawns copies of its last agent.
static const struct change {
    const char *world, *command, *arguments;
} changes[] = {
    {.world = "critters"},
    {"critters", "paint", "x=9 y=9 radius=5"},
    {.world = "blobs"},
    {"blobs", "spawn", "x=9 y=9"},
    {"blobs", "edit", "id=2 power=9"},
    {"blobs", "disaster", "x=600 y=300 radius=400"},
    {"blobs", "plague", "id=2"},
    {.world = "lifelets"},
    {"lifelets", "spawn", "x=9 y=9 energy=3"},
    {"lifelets", "feed", "x=9 y=9 pieces=5000"},
    {.world = "haven"},
};

// Its first agent has been killed, which lifelets books at the next change.
static evo_world *prepare(const char *name)
{
    evo_config *config;
    evo_world *world, *copy;
    assert_ok(evo_config_open(built_ins(), name, NULL, &config, &error));
    assert_ok(evo_config_set(config, "lineage", "full", &error));
    assert_ok(evo_config_set_allocator(
        config, &(evo_allocator){sizeof(evo_allocator), allocate, release, NULL}, &error));
    assert_ok(evo_world_create(config, 1, &world, &error));
    assert_ok(evo_world_kill(world, (uint64_t[]){1}, 1, &error));
    // A clone has no room to spare.
    assert_ok(evo_world_clone(world, &copy, &error));
    assert_ok(evo_world_observe(copy, EVO_EVENT_DEATH, ignore, NULL, &error));
    evo_world_destroy(world);
    evo_config_destroy(config);
    return copy;
}

// Returns whether the allocation with that index was reached.
static bool refuse_allocation(const struct change *change, long index, int *refusals)
{
    evo_world *world = prepare(change->world);
    evo_genome *genome;
    uint64_t before = evo_world_hash(world);
    assert_ok(evo_world_genome(world, evo_world_population(world) + 1, &genome, &error));
    const evo_genome *copies[] = {genome, genome, genome};
    countdown = index;
    evo_status status = change->command ? try_command(world, change->command, change->arguments)
                                        : evo_world_spawn(world, NULL, copies, 3, &error);
    bool reached = countdown < 0;
    countdown = -1;
    if (status) {
        ck_assert_msg(status == EVO_NO_MEMORY && evo_world_hash(world) == before,
                      "%s, %s, allocation %ld: %s", change->world,
                      change->command ? change->command : "copies", index, error.message);
        assert_ok(evo_world_step(world, 1, &error));
        ++*refusals;
    }
    evo_genome_destroy(genome);
    evo_world_destroy(world);
    return reached;
}

START_TEST(change_that_is_refused_memory_leaves_no_trace)
{
    for (const struct change *change = changes; change < changes + COUNT(changes); change++) {
        int refusals = 0;
        for (long index = 0; refuse_allocation(change, index, &refusals);)
            index++;
        ck_assert_int_gt(refusals, 0);
    }
}
END_TEST

// Either end of the range, or anywhere in it, evenly in its number of digits.
static const char *draw_value(const evo_param *param, evo_random *random)
{
    size_t choices = 0;
    while (param->choices && param->choices[choices])
        choices++;
    if (choices)
        return param->choices[evo_random_below(random, choices)];
    if (param->type == EVO_FLAG)
        return evo_random_chance(random, 0.5) ? "on" : "off";
    double span = param->max - param->min;
    const double offsets[] = {0, span, pow(span + 1, evo_random_uniform(random, 0, 1)) - 1};
    double value = fmin(param->max, param->min + offsets[evo_random_below(random, 3)]);
    return formatted("%.17g", param->type == EVO_REAL ? value : round(value));
}

static void give_any_command(evo_world *world, evo_random *random)
{
    const evo_model *model = evo_world_model(world);
    const evo_command *command = evo_model_command(model, evo_random_below(random, 4));
    size_t count = evo_world_population(world);
    if (!command || count == 0)
        return;
    evo_buffer words = {0};
    evo_buffer_print(&words, " ");
    const evo_param *argument;
    for (size_t i = 0; (argument = evo_command_argument(command, i)); i++) {
        if (strcmp(argument->name, "id") == 0)
            evo_buffer_print(&words, " id=%.0f",
                             column_of(world, NULL, "id")[evo_random_below(random, count)]);
        else if (argument->required)
            evo_buffer_print(&words, " %s=%d", argument->name, (int)evo_random_below(random, 24));
        else if (argument->type != EVO_TEXT && evo_random_chance(random, 0.15))
            evo_buffer_print(&words, " %s=%s", argument->name, draw_value(argument, random));
    }
    evo_status status = try_command(world, command->name, words.data);
    assert_quietly(status == EVO_OK || status == EVO_INVALID || status == EVO_NO_MEMORY, "%s",
                   error.message);
    evo_buffer_free(&words);
}

static void change_anything(evo_world *world, evo_random *random)
{
    const evo_param *param;
    for (size_t i = 0; (param = evo_model_param(evo_world_model(world), i)); i++)
        if (param->live && param->type != EVO_TEXT && evo_random_chance(random, 0.06))
            evo_world_set(world, param->name, draw_value(param, random), NULL); // some clash
    give_any_command(world, random);
    if (evo_world_population(world) > 0 && evo_random_chance(random, 0.3))
        assert_ok(evo_world_kill(world, (uint64_t[]){(uint64_t)*column_of(world, NULL, "id")}, 1,
                                 &error));
}

static void assert_reloads(evo_world *world, const char *name, uint64_t seed)
{
    evo_buffer snapshot = {0};
    evo_config *config = NULL;
    evo_world *loaded = NULL;
    assert_quietly(!evo_world_write_snapshot(world, &snapshot, &error)
                       && !evo_config_parse(built_ins(), snapshot.data, snapshot.size, "snapshot",
                                            NULL, &config, &error)
                       && !evo_world_create(config, seed, &loaded, &error)
                       && evo_world_hash(loaded) == evo_world_hash(world),
                   "%s, seed %d: %s", name, (int)seed, error.message);
    evo_world_destroy(loaded);
    evo_config_destroy(config);
    evo_buffer_free(&snapshot);
}

START_TEST(world_saves_and_loads_after_any_changes)
{
    static const char *const worlds[][2] = {
        {"critters", "width=24 height=24 founders=60 start_food=99 start_walls=9"},
        {"blobs", "width=200 height=200 start_sexual=0.5 start_carnivore=0.3 start_generosity=1"},
        {"lifelets", "world_radius=300 founders=5 evolver_founders=20 food_initial=50"},
        {"haven", "width=24 height=24 founders=60 lifespan=5"},
    };
    for (size_t w = 0; w < COUNT(worlds); w++) {
        uint64_t runs = full_size() ? 200 : 10, rounds = 0;
        for (uint64_t seed = 1; seed <= runs; seed++) {
            evo_random random = evo_random_seed(seed);
            evo_world *world = make_world(
                worlds[w][0], formatted("threads=1 memory_limit=3e6 %s", worlds[w][1]), seed);
            evo_status status = EVO_OK;
            for (int round = 0; round < 12 && !status; round++, rounds++) {
                change_anything(world, &random);
                assert_reloads(world, worlds[w][0], seed);
                status = evo_world_step(world, 3, &error);
                assert_quietly(!status || status == EVO_NO_MEMORY, "%s", error.message);
                if (!status)
                    assert_reloads(world, worlds[w][0], seed);
            }
            evo_world_destroy(world);
        }
        ck_assert_uint_gt(rounds, 6 * runs);
    }
}
END_TEST

TESTS(change_that_is_refused_memory_leaves_no_trace, world_saves_and_loads_after_any_changes)
