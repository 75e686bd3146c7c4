// No parameter is idle: each one changes some column or statistic.
#include "worlds.h"

#include <math.h>

enum { LOOKS = 8 };

// Settings under which rare things happen soon. They are tried in turn.
static const struct setting {
    const char *world, *settings;
    uint64_t steps;
} settings[] = {
    {"critters", "", 250},
    {"critters", "breed_energy=150", 100},
    {"blobs",
     "width=400 height=400 founders=120 light=0.3 spawn_base=300 spawn_per_size=5 "
     "spawn_max_overlaps=9 lifespan=200 "
     "start_size=15 start_mutation_rate=0.5 start_generosity=0.5 start_carnivore=0.2 "
     "start_sexual=0.5 start_repair=0.5 "
     "start_beard=0.5 start_shoot=0.5 start_stalk=0.5 start_wander=0.5 start_larva=0.5 "
     "switch_rate=0.5 start_preference=0.5 "
     "disaster_rate=0.02 disaster_radius=40 plague_rate=0.05 barriers=1",
     200},
    {"blobs", "", 1000},
    {"blobs", "max_population=30", 400},
    {"ecosystem", "abundance=0.1", 10},
    {"ecosystem", "preset=grove death_rule=rank", 10},
    {"arena", "spawn_rate=4 flea_speed=200 max_attempt_time=4 pool_size=6 mutation_strength=0.5",
     4000},
    {"arena", "spawn_rate=20 flea_hidden_neurons=2", 100},
    {"lifelets",
     "world_radius=400 max_age=300 max_age_jitter=100 food_life=300 food_life_jitter=100", 400},
    {"savanna", "width=32 height=32 founders=100 patch=8 biome=8 gene_sd=0.3", 500},
    {"savanna", "width=32 height=32 founders=100 max_animals=100 climate=1", 100},
    {"haven", "width=24 height=24 founders=100 lifespan=8", 128},
};

static uint64_t absorb(uint64_t digest, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return evo_random_seed(digest ^ bits).key;
}

static uint64_t digest_of(evo_world *world)
{
    const evo_model *model = evo_world_model(world);
    double values[512] = {0};
    uint64_t digest = 0;
    assert_ok(evo_world_statistics(world, values, COUNT(values), &error));
    for (size_t i = 0; i < evo_model_statistic_count(model); i++)
        digest = absorb(digest, values[i]);
    const evo_table *table;
    const evo_column *column;
    for (size_t t = 0; (table = evo_model_table(model, t)); t++) {
        for (size_t c = 0; (column = evo_world_column(world, table->name, c)); c++) {
            const double *numbers =
                column->type <= EVO_F64 ? column_of(world, table->name, column->name) : NULL;
            for (size_t i = 0; numbers && i < evo_world_rows(world, table->name) * column->length;
                 i++)
                digest = absorb(digest, numbers[i]);
        }
    }
    return digest;
}

// Runs the setting with one change. With none it fills in `usual`; otherwise it says if they
// differ.
static bool differs(const struct setting *setting, const char *change, uint64_t usual[LOOKS])
{
    evo_world *world;
    bool different = false, changed = change[0];
    if (try_world(built_ins(), setting->world,
                  formatted("threads=1 memory_limit=3e7 %s %s", setting->settings, change), 1,
                  &world))
        return false;
    for (int look = 0; look < LOOKS && !different; look++) {
        if (evo_world_step(world, (setting->steps >> (LOOKS - 1 - look)) - evo_world_time(world),
                           &error))
            break;
        usual[look] = changed ? usual[look] : digest_of(world);
        different = digest_of(world) != usual[look];
    }
    evo_world_destroy(world);
    return different;
}

static bool has_an_effect(const struct setting *setting, const evo_param *param,
                          uint64_t usual[LOOKS])
{
    const char *name = param->name;
    if (param->type == EVO_LIST)
        return differs(setting,
                       formatted("%s=%.*s", name, (int)strcspn(param->text, ","), param->text),
                       usual);
    if (param->type == EVO_TEXT)
        return differs(setting, formatted("%s=truncation:0", name), usual)
               || differs(setting, formatted("%s=energy", name), usual)
               || differs(setting, formatted("%s=x", name), usual);
    if (param->type == EVO_FLAG)
        return differs(setting, formatted("%s=on", name), usual)
               || differs(setting, formatted("%s=off", name), usual);
    for (size_t i = 0; param->choices && param->choices[i]; i++)
        if (differs(setting, formatted("%s=%s", name, param->choices[i]), usual))
            return true;
    const double values[] = {param->min, floor(param->initial / 2), 2 * param->initial + 1,
                             param->max};
    for (size_t i = 0; !param->choices && i < COUNT(values); i++)
        if (values[i] != param->initial
            && differs(setting, formatted("%s=%.17g", name, values[i]), usual))
            return true;
    return false;
}

START_TEST(every_parameter_changes_some_column_or_statistic)
{
    uint64_t usual[COUNT(settings)][LOOKS] = {0};
    for (size_t s = 0; s < COUNT(settings); s++) {
        evo_world_destroy(make_world(settings[s].world, settings[s].settings, 1));
        differs(&settings[s], "", usual[s]);
        ck_assert(!differs(&settings[s], "lineage=full", usual[s])); // the control
    }
    evo_buffer idle = {0};
    const evo_model *model;
    const evo_param *param;
    for (size_t m = 0; (model = evo_registry_model(built_ins(), m)); m++) {
        for (size_t p = 0; (param = evo_model_param(model, p)); p++) {
            bool effective = false;
            for (size_t s = 0; s < COUNT(settings) && !effective; s++)
                effective = strcmp(settings[s].world, evo_model_name(model)) == 0
                            && has_an_effect(&settings[s], param, usual[s]);
            if (!effective)
                evo_buffer_print(&idle, " %s.%s", evo_model_name(model), param->name);
        }
    }
    ck_assert_msg(idle.size == 0, "no effect:%s", idle.data);
}
END_TEST

TESTS(every_parameter_changes_some_column_or_statistic)
