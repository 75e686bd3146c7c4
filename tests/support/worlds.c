#include "worlds.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { KEPT = 32, MOST_PAIRS = 256, LONGEST_TEXT = 8192 };

static evo_buffer *fresh_buffer(void)
{
    static evo_buffer buffers[KEPT];
    static size_t used;
    evo_buffer *buffer = &buffers[used++ % KEPT];
    evo_buffer_free(buffer);
    return buffer;
}

const char *formatted(const char *format, ...)
{
    char text[LONGEST_TEXT];
    va_list args;
    va_start(args, format);
    assert_quietly(vsnprintf(text, sizeof text, format, args) < LONGEST_TEXT, "text is too long");
    va_end(args);
    evo_buffer *kept = fresh_buffer();
    evo_buffer_print(kept, "%s", text);
    return kept->data;
}

typedef struct pairs {
    char text[LONGEST_TEXT];
    evo_setting items[MOST_PAIRS];
    size_t count;
} pairs;

static void split_pairs(const char *text, pairs *pairs)
{
    assert_quietly(snprintf(pairs->text, LONGEST_TEXT, "%s", text) < LONGEST_TEXT, "too long");
    pairs->count = 0;
    char *rest;
    for (char *key = strtok_r(pairs->text, " ", &rest); key; key = strtok_r(NULL, " ", &rest)) {
        size_t length = strcspn(key, "=");
        assert_quietly(key[length] && pairs->count < MOST_PAIRS, "bad pair \"%s\"", key);
        key[length] = '\0';
        pairs->items[pairs->count++] = (evo_setting){key, key + length + 1};
    }
}

evo_status try_world(evo_registry *registry, const char *source, const char *settings,
                     uint64_t seed, evo_world **world)
{
    *world = NULL;
    pairs pairs;
    split_pairs(settings, &pairs);
    evo_config *config;
    evo_status status = evo_config_open(registry, source, NULL, &config, &error);
    for (size_t i = 0; i < pairs.count && !status; i++)
        status = evo_config_set(config, pairs.items[i].key, pairs.items[i].value, &error);
    if (!status)
        status = evo_world_create(config, seed, world, &error);
    evo_config_destroy(config);
    return status;
}

evo_registry *built_ins(void)
{
    static evo_registry *registry;
    if (!registry)
        assert_ok(evo_registry_create(&registry, &error));
    return registry;
}

const char *world_name(size_t index)
{
    const evo_model *model = evo_registry_model(built_ins(), index);
    return model ? evo_model_name(model) : NULL;
}

const char *modest(const char *world)
{
    if (strcmp(world, "ecosystem") == 0)
        return "abundance=0.4";
    if (strcmp(world, "haven") == 0)
        return "width=32 height=32 founders=150 lifespan=10";
    return strcmp(world, "savanna") == 0 ? "width=40 height=30 founders=80" : "";
}

evo_world *make_world(const char *source, const char *settings, uint64_t seed)
{
    evo_world *world;
    assert_ok(try_world(built_ins(), source, settings, seed, &world));
    return world;
}

evo_world *run_world(const char *source, const char *settings, uint64_t seed, uint64_t steps)
{
    evo_world *world = make_world(source, settings, seed);
    assert_ok(evo_world_step(world, steps, &error));
    return world;
}

evo_status try_command(evo_world *world, const char *name, const char *arguments)
{
    pairs pairs;
    split_pairs(arguments, &pairs);
    return evo_world_command(world, name, pairs.items, pairs.count, &error);
}

const char *report_of(evo_world *world, const char *name, const char *arguments)
{
    pairs pairs;
    split_pairs(arguments, &pairs);
    evo_buffer *output = fresh_buffer();
    assert_ok(evo_world_report(world, name, pairs.items, pairs.count, output, &error));
    return output->data;
}

static double *fresh_numbers(size_t count)
{
    double *numbers = calloc(count + 1, sizeof *numbers);
    fresh_buffer()->data = (char *)numbers;
    return numbers;
}

const double *column_of(const evo_world *world, const char *table, const char *column)
{
    size_t count = 0;
    const evo_column *found;
    for (size_t i = 0; (found = evo_world_column(world, table, i)); i++)
        count = strcmp(found->name, column) ? count : evo_world_rows(world, table) * found->length;
    double *values = fresh_numbers(count);
    assert_ok(evo_world_read(world, table, column, EVO_F64, values, count, &error));
    return values;
}

double statistic_of(evo_world *world, const char *name)
{
    const evo_model *model = evo_world_model(world);
    double values[512] = {0};
    size_t index = 0, count = evo_model_statistic_count(model);
    while (index < count && strcmp(evo_model_statistic(model, index), name) != 0)
        index++;
    assert_quietly(index < count, "there is no statistic \"%s\"", name);
    assert_ok(evo_world_statistics(world, values, COUNT(values), &error));
    return values[index];
}

double share_against(evo_world *world, evo_world *rival, uint64_t steps, size_t replicates)
{
    const evo_contestant samples[] = {{.step = evo_world_time(world)},
                                      {rival ? evo_world_time(rival) : 0, .world = rival}};
    evo_trial trial = {sizeof trial, steps, .replicates = replicates};
    evo_evidence *evidence;
    assert_ok(evo_world_contest(world, samples, 2, &trial, &evidence, &error));
    double share = evo_evidence_finding(evidence, 0)->value;
    evo_evidence_destroy(evidence);
    return share;
}

double mean_of(const evo_world *world, const char *column)
{
    const double *values = column_of(world, NULL, column);
    sample sample = {0};
    for (size_t row = 0; row < evo_world_population(world); row++)
        sample_add(&sample, values[row]);
    return sample.mean;
}

static uint64_t final_hash(evo_world *world, uint64_t steps)
{
    assert_ok(evo_world_step(world, steps, &error));
    uint64_t hash = evo_world_hash(world);
    evo_world_destroy(world);
    return hash;
}

uint64_t one_hash(const char *source, const char *settings, uint64_t seed, uint64_t steps)
{
    evo_world *world = make_world(source, settings, seed), *copy;
    assert_ok(evo_world_set(world, "threads", "1", &error));
    assert_ok(evo_world_step(world, steps / 2, &error));
    assert_ok(evo_world_clone(world, &copy, &error));
    uint64_t hash = final_hash(world, steps - steps / 2);
    assert_quietly(final_hash(copy, steps - steps / 2) == hash, "a clone has another history");

    // Every processor has the scalar kernel. An empty name gives the widest.
    static const char *const kernels[] = {"scalar", "", "sse2"}, *const threads[] = {"7", "2", "3"};
    for (size_t i = 0; i < COUNT(kernels); i++) {
        setenv("EVOSIM_SIMD", kernels[i], 1);
        if (try_world(built_ins(), source, settings, seed, &world) && i == 2)
            break;
        assert_ok(evo_world_set(world, "threads", threads[i], &error));
        assert_quietly(final_hash(world, steps) == hash, "kernel \"%s\" on %s threads differs",
                       kernels[i], threads[i]);
    }
    unsetenv("EVOSIM_SIMD");
    return hash;
}
