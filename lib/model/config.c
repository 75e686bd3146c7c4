#include "model/config.h"

#include <evosim/genome.h>

#include "base/sized.h"
#include "base/system.h"
#include "base/text.h"
#include "model/model.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef enum reserved {
    PRESET,
    SEED,
    THREADS,
    MEMORY_LIMIT,
    LINEAGE,
    LINEAGE_TRAITS,
    REPLAY,
    ROLLBACK,
} reserved;
const char *const evoi_reserved_keys[] = {"preset",       "seed",     "threads",
                                          "memory_limit", "lineage",  "lineage_traits",
                                          "replay",       "rollback", NULL};

const char *const evoi_lineage_modes[] = {"off", "collapsed", "full", NULL};
static const char *const replay_modes[] = {"short", "full", NULL};
static const char *const rollback_modes[] = {"auto", "on", "off", NULL};

enum { CENSUS_INTERVAL = 200 };

const evo_param evoi_record_keys[] = {
    {"fossils", EVO_INTEGER, .max = 1e6},
    {"fossil_interval", EVO_INTEGER, .max = 1e12},
    {"species_gap", EVO_REAL, .max = 1e6},
    {"species_interval", EVO_INTEGER, .min = 1, .max = 1e12},
};

evo_status evoi_record_options_set(evoi_record_options *options, size_t key, const char *text,
                                   evo_error *error)
{
    static const char *const switches[] = {"off", "on", "false", "true", "no", "yes", NULL};
    static const char *const usual[] = {[EVOI_FOSSILS] = "100", [EVOI_SPECIES_GAP] = "0.5"};
    int word =
        key == EVOI_FOSSILS || key == EVOI_SPECIES_GAP ? evoi_name_index(switches, text) : -1;
    if (word >= 0)
        text = word % 2 ? usual[key] : "0";
    evoi_value value;
    evo_status status = evoi_value_parse(&evoi_record_keys[key], text, NULL, &value, error);
    if (!status)
        evoi_format_double(options->texts[key], options->of[key] = value.number);
    evoi_value_free(&value);
    return status;
}

// EVOI_RECORD_KEYS if it is none of them.
static size_t find_record_key(const evoi_values *values, const char *key)
{
    size_t index = 0;
    while (index < EVOI_RECORD_KEYS && strcmp(evoi_record_keys[index].name, key) != 0)
        index++;
    return evoi_values_get(values, key) ? EVOI_RECORD_KEYS : index;
}

const char *evoi_options_get(const evoi_options *options, const evoi_values *values,
                             const char *key)
{
    if (key && strcmp(key, "lineage") == 0)
        return evoi_lineage_modes[options->lineage.mode];
    size_t index = key ? find_record_key(values, key) : EVOI_RECORD_KEYS;
    return index < EVOI_RECORD_KEYS ? options->records.texts[index] : evoi_values_get(values, key);
}

evo_status evoi_config_create(evo_registry *registry, const evo_model *model, evo_config **config,
                              evo_error *error)
{
    evo_config *made = *config = calloc(1, sizeof *made);
    if (!made)
        return EVOI_NO_MEMORY(error);
    made->registry = evoi_registry_share(registry);
    made->model = model;
    evoi_record_options *records = &made->options.records;
    *records = (evoi_record_options){
        .of = {(double)model->def.fossils, 0, model->def.species_gap, CENSUS_INTERVAL}};
    for (size_t key = 0; key < EVOI_RECORD_KEYS; key++)
        evoi_format_double(records->texts[key], records->of[key]);
    evo_status status = evoi_values_init(&made->values, model->def.params, model->def.name, error);
    if (status) {
        evo_config_destroy(made);
        *config = NULL;
    }
    return status;
}

evo_status evo_config_create(const char *model, evo_config **config, evo_error *error)
{
    if (!model || !config)
        return EVOI_NULL_ARGUMENT(error);
    *config = NULL;
    evo_registry *registry;
    evo_status status = evoi_registry_create_for(model, &registry, error);
    if (status)
        return status;
    const evo_model *found = evoi_registry_find_model(registry, model);
    status = found ? evoi_config_create(registry, found, config, error)
                   : evoi_registry_no_model(registry, "unknown world", model, error);
    evo_registry_destroy(registry);
    return status;
}

void evo_config_destroy(evo_config *config)
{
    if (!config)
        return;
    if (config->origin)
        config->origin->destroy(config->origin);
    evo_genomes_destroy(config->founders, config->founder_count);
    evo_buffer_free(&config->warnings);
    evo_buffer_free(&config->inputs);
    evo_buffer_free(&config->schedule);
    evoi_values_free(&config->values);
    evo_registry_destroy(config->registry);
    free(config);
}

const evo_model *evo_config_model(const evo_config *config)
{
    return config->model;
}

evo_status evoi_parse_count(const char *key, const char *text, uint64_t most, uint64_t *count,
                            evo_error *error)
{
    uint64_t number;
    if (!evoi_parse_u64(text, &number) || number > most)
        return EVOI_FAIL(error, EVO_INVALID,
                         "%s is \"%s\"; expected a whole number from 0 to %" PRIu64, key, text,
                         most);
    *count = number;
    return EVO_OK;
}

evo_status evoi_preset_apply(const evo_preset *preset, evoi_values *values, evo_error *error)
{
    char *settings = strdup(preset->settings ? preset->settings : ""), *rest;
    if (!settings)
        return EVOI_NO_MEMORY(error);
    evo_status status = EVO_OK;
    for (char *key = strtok_r(settings, " ", &rest); key && !status;
         key = strtok_r(NULL, " ", &rest)) {
        char *value = key + strcspn(key, "=");
        if (*value)
            *value++ = '\0';
        status = evoi_values_set(values, key, value, error);
    }
    free(settings);
    return status;
}

// On a copy, so that a preset which is refused half way changes nothing.
static evo_status set_preset(evo_config *config, const char *name, evo_error *error)
{
    const evo_model *model = config->model;
    size_t index = evoi_model_find(model, model->def.presets, "preset", name, error);
    if (index == SIZE_MAX)
        return EVO_INVALID;
    evoi_values values;
    evo_status status = evoi_values_copy(&values, &config->values, NULL, error);
    for (size_t i = 0; i < values.count && !status; i++) {
        values.items[i].fixed = config->values.items[i].fixed;
        values.items[i].chosen = config->values.items[i].chosen;
    }
    if (!status)
        status = evoi_preset_apply(evo_model_preset(model, index), &values, error);
    evoi_values_free(status ? &values : &config->values);
    if (!status) {
        config->values = values;
        config->has_hash = false;
    }
    return status;
}

static evo_status set_parameter(evo_config *config, const char *key, const char *value,
                                evo_error *error)
{
    size_t index = find_record_key(&config->values, key);
    if (index < EVOI_RECORD_KEYS) {
        evo_status status = evoi_record_options_set(&config->options.records, index, value, error);
        config->chosen[index] |= !status;
        return status;
    }
    evo_selector selector;
    bool natural;
    if (strcmp(key, "selection") == 0
        && evoi_registry_selector(config->registry, value, &selector, &natural, error))
        return EVO_INVALID;
    evo_status status = evoi_values_set(&config->values, key, value, error);
    config->has_hash &= status != EVO_OK;
    return status;
}

// Each interval follows the key that turns its record on.
evo_status evoi_config_check_records(const evo_config *config, evo_error *error)
{
    const evoi_record_options *records = &config->options.records;
    for (size_t key = EVOI_FOSSIL_INTERVAL; key < EVOI_RECORD_KEYS; key += 2)
        if (config->chosen[key] && records->of[key] > 0 && records->of[key - 1] == 0)
            return EVOI_FAIL(error, EVO_INVALID,
                             "%s is %s, but can have no effect while %s is off; set %s=on as well",
                             evoi_record_keys[key].name, records->texts[key],
                             evoi_record_keys[key - 1].name, evoi_record_keys[key - 1].name);
    return EVO_OK;
}

static evo_status set_traits(evoi_lineage_options *options, const evo_model *model,
                             const char *text, evo_error *error)
{
    evo_array columns = evo_model_table(model, 0)->columns;
    evoi_lineage_options chosen = {.mode = options->mode};
    evoi_value value;
    evo_status status =
        evoi_value_parse(&(evo_param){"lineage_traits", EVO_LIST, .max = EVOI_MAX_TRAITS}, text,
                         NULL, &value, error);
    for (size_t i = 0; i < value.list.count && !status; i++) {
        const char *name = value.list.items[i];
        size_t index = evoi_model_find(model, columns, "column", name, error);
        const evo_column *column =
            index == SIZE_MAX ? NULL : (const evo_column *)columns.items + index;
        bool repeated = false;
        for (size_t j = 0; j < i; j++)
            repeated |= chosen.traits[j] == index;
        if (!column)
            status = EVO_INVALID;
        else if (!evoi_type_is_number(column->type) || column->length > 1
                 || column->flags & EVO_SCRATCH)
            status = EVOI_FAIL(error, EVO_INVALID, "lineage_traits: %s is not one number an agent",
                               name);
        else if (repeated || strcmp(name, "id") == 0 || strcmp(name, "generation") == 0)
            status = EVOI_FAIL(error, EVO_INVALID, "lineage_traits: the tree has %s already", name);
        chosen.traits[chosen.trait_count++] = (uint16_t)index;
    }
    if (!status)
        *options = chosen;
    evoi_value_free(&value);
    return status;
}

evo_status evo_config_set(evo_config *config, const char *key, const char *value, evo_error *error)
{
    if (!config || !key || !value)
        return EVOI_NULL_ARGUMENT(error);
    uint64_t count;
    int choice;
    switch (evoi_name_index(evoi_reserved_keys, key)) {
    case PRESET:
        return set_preset(config, value, error);
    case SEED:
        if (evoi_parse_count(key, value, UINT64_MAX, &count, error))
            return EVO_INVALID;
        config->has_hash &= count == config->seed;
        config->seed = count;
        config->has_seed = true;
        return EVO_OK;
    case THREADS:
        if (evoi_parse_count(key, value, EVOI_MAX_THREADS, &count, error))
            return EVO_INVALID;
        config->options.threads = (unsigned)count;
        return EVO_OK;
    case MEMORY_LIMIT:
        if (evoi_parse_count(key, value, SIZE_MAX / 2, &count, error))
            return EVO_INVALID;
        config->options.memory_limit = (size_t)count;
        return EVO_OK;
    case LINEAGE:
        if ((choice = evoi_find_choice(key, value, evoi_lineage_modes, error)) >= 0)
            config->options.lineage.mode = (evoi_lineage_mode)choice;
        return choice < 0 ? EVO_INVALID : EVO_OK;
    case LINEAGE_TRAITS:
        return set_traits(&config->options.lineage, config->model, value, error);
    case REPLAY:
        if ((choice = evoi_find_choice(key, value, replay_modes, error)) >= 0)
            config->options.full_replay = choice;
        return choice < 0 ? EVO_INVALID : EVO_OK;
    case ROLLBACK:
        if ((choice = evoi_find_choice(key, value, rollback_modes, error)) >= 0)
            config->options.rollback = (evoi_rollback)choice;
        return choice < 0 ? EVO_INVALID : EVO_OK;
    default:
        return set_parameter(config, key, value, error);
    }
}

evo_status evo_config_set_number(evo_config *config, const char *key, double value,
                                 evo_error *error)
{
    char text[EVOI_NUMBER_MAX];
    return evo_config_set(config, key, evoi_format_double(text, value), error);
}

const char *evo_config_get(const evo_config *config, const char *key)
{
    return evoi_options_get(&config->options, &config->values, key);
}

bool evo_config_resumes(const evo_config *config)
{
    return config->origin && config->origin->resumes;
}

evo_status evo_config_set_allocator(evo_config *config, const evo_allocator *allocator,
                                    evo_error *error)
{
    if (!config)
        return EVOI_NULL_ARGUMENT(error);
    evo_allocator own = {0};
    if (allocator && !EVOI_ADOPT(evo_allocator, user, &own, allocator))
        return EVOI_FAIL(error, EVO_INVALID,
                         "allocator.size is %zu; set it to sizeof(evo_allocator)", allocator->size);
    if (allocator && (!allocator->allocate || !allocator->release))
        return EVOI_FAIL(error, EVO_INVALID, "allocator.%s is NULL",
                         allocator->allocate ? "release" : "allocate");
    config->options.allocator = own;
    return EVO_OK;
}

// Takes the genomes over, even if it refuses them.
static evo_status give_founders(evo_config *config, evo_genome **genomes, size_t count,
                                evo_error *error)
{
    if (evo_config_resumes(config)) {
        evo_genomes_destroy(genomes, count);
        return EVOI_FAIL(error, EVO_INVALID,
                         "%s is a snapshot, so its founders are long since born",
                         config->origin->name);
    }
    evo_genomes_destroy(config->founders, config->founder_count);
    config->founders = genomes;
    config->founder_count = count;
    config->has_hash = false;
    return EVO_OK;
}

evo_status evo_config_set_founder_genomes(evo_config *config, const evo_genome *const *genomes,
                                          size_t count, evo_error *error)
{
    if (!config || (!genomes && count > 0))
        return EVOI_NULL_ARGUMENT(error);
    evo_genome **copies = calloc(count + 1, sizeof *copies);
    if (!copies)
        return EVOI_NO_MEMORY(error);
    for (size_t i = 0; i < count; i++) {
        evo_status status = evo_genome_clone(genomes[i], &copies[i], error);
        if (status) {
            evo_genomes_destroy(copies, i);
            return status;
        }
    }
    return give_founders(config, copies, count, error);
}

evo_status evo_config_load_founder_genomes(evo_config *config, const char *path, evo_error *error)
{
    if (!config || !path)
        return EVOI_NULL_ARGUMENT(error);
    size_t limit = config->options.memory_limit ? config->options.memory_limit : evoi_memory_size();
    double needed = 2 * (double)evoi_file_size(path);
    if (needed > (double)limit)
        return EVOI_FAIL(
            error, EVO_NO_MEMORY,
            "%s: reading these genomes takes about %.1f MB of memory, and the limit is "
            "%.1f MB",
            path, needed / 1e6, (double)limit / 1e6);
    evo_genome **genomes;
    size_t count;
    evo_status status = evo_genomes_load(path, &genomes, &count, error);
    if (status)
        return status;
    if (count > 0)
        return give_founders(config, genomes, count, error);
    evo_genomes_destroy(genomes, count);
    return EVOI_FAIL(error, EVO_BAD_FILE, "%s holds no genome", path);
}

bool evo_config_seed(const evo_config *config, uint64_t *seed)
{
    if (config->has_seed)
        *seed = config->seed;
    return config->has_seed;
}

bool evo_config_steps(const evo_config *config, uint64_t *steps)
{
    if (config->has_steps)
        *steps = config->steps;
    return config->has_steps;
}

bool evo_config_schedule_end(const evo_config *config, uint64_t *step)
{
    if (config->schedule_end > 0)
        *step = config->schedule_end;
    return config->schedule_end > 0;
}

const char *evo_config_note(const evo_config *config)
{
    return config->origin ? config->origin->note : NULL;
}

static const char *text_at(const evo_buffer *texts, size_t index)
{
    size_t at = 0;
    for (; index > 0 && at < texts->size; index--)
        at += strlen(texts->data + at) + 1;
    return at < texts->size ? texts->data + at : NULL;
}

const char *evo_config_input(const evo_config *config, size_t index)
{
    return text_at(&config->inputs, index);
}

const char *evo_config_warning(const evo_config *config, size_t index)
{
    return text_at(&config->warnings, index);
}

void evo_config_warn(evo_config *config, const char *format, ...)
{
    evo_error warning;
    va_list args;
    va_start(args, format);
    evoi_error_setv(&warning, EVO_OK, format, args);
    va_end(args);
    evo_buffer_append(&config->warnings, warning.message, strlen(warning.message) + 1);
}

void evo_config_fix(evo_config *config, const char *key)
{
    size_t index = evoi_values_find(&config->values, key, NULL);
    if (index != SIZE_MAX)
        config->values.items[index].fixed = true;
}

void evoi_config_compare_rules(evo_config *config, uint32_t version)
{
    const evo_model_def *def = &config->model->def;
    if (version != def->rules_version)
        evo_config_warn(
            config,
            "this was written under version %u of the rules of %s, and runs under version %u",
            version, def->name, def->rules_version);
}
