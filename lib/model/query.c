// Answers questions about what a model declares.
#include "base/text.h"
#include "model/model.h"

#include <string.h>

enum { USUAL_PACE = 30 };

static const void *item(evo_array array, size_t index)
{
    return index < array.count ? (const char *)array.items + index * array.item_size : NULL;
}

size_t evoi_model_find(const evo_model *model, evo_array array, const char *what, const char *name,
                       evo_error *error)
{
    // Every descriptor starts with its name.
    for (size_t i = 0; i < array.count; i++)
        if (strcmp(*(const char *const *)item(array, i), name) == 0)
            return i;
    evoi_hint hint = {.wanted = name};
    for (size_t i = 0; error && i < array.count; i++)
        evoi_hint_offer(&hint, *(const char *const *)item(array, i));
    evo_error_set(error, EVO_INVALID, "%s has no %s \"%s\"%s", model->def.name, what, name,
                  evoi_hint_text(&hint));
    return SIZE_MAX;
}

const char *evo_model_name(const evo_model *model)
{
    return model->def.name;
}

const char *evo_model_help(const evo_model *model)
{
    return model->def.help ? model->def.help : "";
}

uint32_t evo_model_rules_version(const evo_model *model)
{
    return model->def.rules_version;
}

double evo_model_pace(const evo_model *model)
{
    return model->def.pace > 0 ? model->def.pace : USUAL_PACE;
}

bool evo_model_y_up(const evo_model *model)
{
    return model->def.y_up;
}

const evo_param *evo_model_param(const evo_model *model, size_t index)
{
    return item(model->def.params, index);
}

const evo_preset *evo_model_preset(const evo_model *model, size_t index)
{
    return item(model->def.presets, index);
}

const evo_table *evo_model_table(const evo_model *model, size_t index)
{
    return item(model->def.tables, index);
}

const evo_command *evo_model_command(const evo_model *model, size_t index)
{
    return item(model->def.commands, index);
}

const evo_command *evo_model_report(const evo_model *model, size_t index)
{
    return item(model->def.reports, index);
}

const evo_importer *evo_model_importer(const evo_model *model, size_t index)
{
    return item(model->def.importers, index);
}

const evo_legend *evo_model_legend(const evo_model *model, size_t index)
{
    return item(model->def.legend, index);
}

const evo_control *evo_model_control(const evo_model *model, size_t index)
{
    return item(model->def.controls, index);
}

const char *evo_model_headline(const evo_model *model, size_t index)
{
    return index < model->headline_count ? model->def.headlines[index] : NULL;
}

const char *evo_model_sense(const evo_model *model, size_t index)
{
    return index < model->sense_count ? model->def.senses[index] : NULL;
}

const char *evo_model_action(const evo_model *model, size_t index)
{
    return index < model->action_count ? model->def.actions[index] : NULL;
}

const evo_param *evo_command_argument(const evo_command *command, size_t index)
{
    return item(command->arguments, index);
}

const char *evo_model_statistic(const evo_model *model, size_t index)
{
    return index < model->statistic_count ? model->statistics[index].name : NULL;
}

size_t evo_model_statistic_count(const evo_model *model)
{
    return model->statistic_count;
}

const evo_column *evoi_model_label_column(const evo_model *model, const char *path, size_t *table)
{
    const evo_table *found;
    for (*table = 0; (found = evo_model_table(model, *table)); ++*table) {
        size_t length = strlen(found->name);
        if (strncmp(path, found->name, length) != 0 || path[length] != '.')
            continue;
        size_t index = evoi_model_find(model, found->columns, "column", path + length + 1, NULL);
        return index == SIZE_MAX ? NULL : (const evo_column *)found->columns.items + index;
    }
    return NULL;
}

const char *evoi_label_in(const char *const *labels, double value)
{
    for (size_t i = 0; labels && labels[i]; i++)
        if ((double)i == value)
            return labels[i];
    return NULL;
}
