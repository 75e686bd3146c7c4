#include "fixtures.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define SCALE(name, value) "\"species_theoretical_maximum_" name "\": " #value ",\n"
#define GENE(code, start) "\"" code "\": {\"start\": " #start ", \"length\": 4},\n"

// clang-format off
const char NEWT[] =
    "{\"species_max_age\": 20,\n"
    "\"species_chromosome_number\": 57,\n"
    "\"species_age_fitness_on_death_ratio\": 3,\n"
    "\"mating_age_start\": 2, \"mating_age_end\": 10, \"mating_probability\": 0,\n"
    "\"conceiving_probability\": 1, \"offsprings_factor\": 4,\n"
    "\"mutation_probability\": 0, \"sexuality\": 0, \"food_chain_rank\": 0,\n"
    "\"species_height_on_vitality\": 0.3, \"species_weight_on_vitality\": -0.2,\n"
    "\"species_height_on_stamina\": 0.15, \"species_weight_on_stamina\": 0.4,\n"
    "\"species_height_on_speed\": 0.6, \"species_weight_on_speed\": -0.35,\n"
    SCALE("base_vitality", 16) SCALE("vitality_multiplier", 1.6) SCALE("base_height", 0.8)
    SCALE("base_weight", 3.2) SCALE("height", 6.4) SCALE("weight", 48)
    SCALE("height_multiplier", 0.96) SCALE("weight_multiplier", 0.64) SCALE("base_stamina", 24)
    SCALE("stamina_multiplier", 1.2) SCALE("base_speed", 8) SCALE("speed_multiplier", 0.32)
    SCALE("base_appetite", 72)
    "\"chromosome_structure\": {\n"
    GENE("bv", 0) GENE("vm", 4) GENE("bh", 8) GENE("bw", 12) GENE("mh", 16) GENE("mw", 20)
    GENE("hm", 24) GENE("wm", 28) GENE("im", 32) GENE("bs", 36) GENE("sm", 40) GENE("bp", 44)
    GENE("pm", 48) GENE("ba", 52)
    "\"gn\": {\"start\": 56, \"length\": 1}}}\n";
// clang-format on

evo_world *empty_world(const char *settings)
{
    return make_world("ecosystem", formatted("species= food_web=off capacity=0 %s", settings), 1);
}

evo_status try_to_add(evo_world *world, const char *name, const char *kingdom, const char *base)
{
    const evo_setting arguments[] = {{"name", name}, {"kingdom", kingdom}, {"base", base}};
    return evo_world_command(world, "add_species", arguments, COUNT(arguments), &error);
}

void command(evo_world *world, const char *name, const char *arguments)
{
    assert_ok(try_command(world, name, arguments));
}

void change(evo_world *world, const char *name, const char *changes)
{
    char key[64], value[64];
    for (int used; sscanf(changes, " %63[^=]=%63s%n", key, value, &used) == 2; changes += used) {
        const evo_setting arguments[] = {{"species", name}, {"key", key}, {"value", value}};
        assert_ok(evo_world_command(world, "change", arguments, COUNT(arguments), &error));
    }
}

void add_species(evo_world *world, const char *name, const char *kingdom, const char *changes)
{
    assert_ok(try_to_add(world, name, kingdom, NEWT));
    change(world, name, changes);
}

evo_world *newt_world(const char *settings, const char *changes)
{
    evo_world *world = empty_world(settings);
    add_species(world, "newt", "animal", changes);
    return world;
}

const char *bits_of(const char *genes)
{
    char bits[58] = {0};
    for (size_t bit = 0; bit < 56; bit++)
        bits[bit] = "01"[strtol((char[]){genes[bit / 4], 0}, NULL, 16) >> (3 - bit % 4) & 1];
    bits[56] = "01"[genes[14] == 'f'];
    return formatted("%s", bits);
}

void spawn(evo_world *world, const char *name, int count, int age, const char *genes)
{
    command(world, "spawn",
            formatted("species=%s count=%d age=%d chromosome=%s", name, count, age,
                      genes ? bits_of(genes) : ""));
}

void pass_years(evo_world *world, uint64_t years)
{
    assert_ok(evo_world_step(world, years, &error));
}

evo_world *saved_and_loaded(const evo_world *world)
{
    evo_buffer snapshot = {0};
    evo_config *config;
    evo_world *loaded;
    assert_ok(evo_world_write_snapshot(world, &snapshot, &error));
    assert_ok(
        evo_config_parse(NULL, snapshot.data, snapshot.size, "snapshot", NULL, &config, &error));
    assert_ok(evo_world_create(config, evo_world_seed(world), &loaded, &error));
    evo_config_destroy(config);
    evo_buffer_free(&snapshot);
    return loaded;
}

double csv_number(const char *csv, const char *start, const char *column)
{
    const char *field = strstr(csv, formatted("\n%s", start));
    assert_quietly(field, "no line starts with %s", start);
    for (const char *name = csv;; name += strcspn(name, ",\n") + 1) {
        size_t length = strcspn(name, ",\r\n");
        if (length == strlen(column) && strncmp(name, column, length) == 0)
            return strchr(",\r\n", field[1]) ? NAN : strtod(field + 1, NULL);
        assert_quietly(name[length] == ',', "there is no column %s", column);
        field += 1 + strcspn(field + 1, ",");
    }
}

double census_of(evo_world *world, const char *species, const char *column)
{
    return csv_number(report_of(world, "census", ""),
                      formatted("%" PRIu64 ",%s,", evo_world_time(world), species), column);
}

double current_value(evo_world *world, const char *species, const char *key)
{
    return csv_number(report_of(world, "values", ""),
                      formatted("%" PRIu64 ",%s,%s,", evo_world_time(world), species, key),
                      "current");
}

bool is_binomial(double count, double trials, double chance)
{
    return fabs(count - trials * chance) <= 4.5 * sqrt(trials * chance * (1 - chance));
}
