#include "model/config.h"

#include "base/text.h"
#include "model/model.h"

#include <math.h>
#include <string.h>
#include <strings.h>

size_t evoi_param_size(evo_param_type type)
{
    static const size_t sizes[] = {
        [EVO_INTEGER] = sizeof(int64_t), [EVO_REAL] = sizeof(double),   [EVO_FLAG] = sizeof(bool),
        [EVO_CHOICE] = sizeof(int),      [EVO_LIST] = sizeof(evo_list), [EVO_TEXT] = sizeof(char *),
    };
    return (unsigned)type <= EVO_TEXT ? sizes[type] : 0;
}

static evo_status keep_text(evoi_value *value, const char *text, evo_error *error)
{
    value->text = evoi_object_copy(value->heap, text, strlen(text) + 1, error);
    return value->text ? EVO_OK : EVO_NO_MEMORY;
}

static evo_status parse_number(const evo_param *param, const char *text, evoi_value *value,
                               evo_error *error)
{
    char spelled[EVOI_NUMBER_MAX], high[EVOI_NUMBER_MAX];
    bool whole = param->type == EVO_INTEGER, optional = !whole && isnan(param->initial);
    if (optional && strcmp(text, "unset") == 0) {
        value->number = NAN;
        return keep_text(value, text, error);
    }
    double number;
    if (!evoi_parse_double(text, &number) || number < param->min || number > param->max
        || (whole && number != floor(number)))
        return EVOI_FAIL(error, EVO_INVALID, "%s is \"%s\"; expected a %snumber from %s to %s%s%s",
                         param->name, text, whole ? "whole " : "",
                         evoi_format_double(spelled, param->min),
                         evoi_format_double(high, param->max), optional ? ", or unset" : "",
                         strchr(text, ',') ? ", written without commas" : "");
    value->number = number + 0.0;
    return keep_text(value, evoi_format_double(spelled, number), error);
}

static evo_status parse_flag(const evo_param *param, const char *text, evoi_value *value,
                             evo_error *error)
{
    static const char *const words[] = {"false", "true", "off", "on", "no", "yes", "0", "1"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        if (strcasecmp(text, words[i]) == 0) {
            value->number = (double)(i % 2);
            return keep_text(value, words[i % 2], error);
        }
    }
    return EVOI_FAIL(error, EVO_INVALID, "%s is \"%s\"; expected true or false", param->name, text);
}

int evoi_find_choice(const char *key, const char *text, const char *const *choices,
                     evo_error *error)
{
    int index = evoi_name_index(choices, text);
    if (index < 0)
        evo_error_set(error, EVO_INVALID, "%s cannot be \"%s\"%s", key, text,
                      EVOI_HINT(text, choices));
    return index;
}

// Cuts `text` at its commas, in place, and trims each item.
static void split(char *text, const char **items, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        text += strspn(text, " ");
        items[i] = text;
        size_t length = strcspn(text, ","), kept = length;
        while (kept > 0 && text[kept - 1] == ' ')
            kept--;
        text[kept] = '\0';
        text += length + 1;
    }
}

static evo_status parse_list(const evo_param *param, const char *text, evoi_value *value,
                             evo_error *error)
{
    size_t count = text[strspn(text, " ")] != '\0', size = strlen(text) + 1;
    for (const char *comma = text; (comma = strchr(comma, ',')); comma++)
        count++;
    if ((double)count < param->min || (double)count > param->max)
        return EVOI_FAIL(error, EVO_INVALID, "%s is \"%s\"; expected %.0f to %.0f items",
                         param->name, text, param->min, param->max);
    const char **items = evoi_object_take(value->heap, count * sizeof *items + size, error);
    if (!items)
        return EVO_NO_MEMORY;
    value->list = (evo_list){count, items};
    split(memcpy(items + count, text, size), items, count);

    for (size_t i = 0; i < count; i++) {
        if (!items[i][0])
            return EVOI_FAIL(error, EVO_INVALID, "%s is \"%s\"; an item is empty", param->name,
                             text);
        if (param->choices && evoi_find_choice(param->name, items[i], param->choices, error) < 0)
            return EVO_INVALID;
    }
    evo_buffer joined = {0};
    evoi_buffer_text(&joined, "");
    for (size_t i = 0; i < count; i++)
        evo_buffer_print(&joined, "%s%s", i ? "," : "", items[i]);
    evo_status status =
        joined.incomplete ? EVOI_NO_MEMORY(error) : keep_text(value, joined.data, error);
    evo_buffer_free(&joined);
    return status;
}

evo_status evoi_value_parse(const evo_param *param, const char *text, evoi_heap *heap,
                            evoi_value *value, evo_error *error)
{
    *value = (evoi_value){.heap = heap};
    switch (param->type) {
    case EVO_FLAG:
        return parse_flag(param, text, value, error);
    case EVO_CHOICE:
        value->number = evoi_find_choice(param->name, text, param->choices, error);
        return value->number < 0 ? EVO_INVALID : keep_text(value, text, error);
    case EVO_LIST:
        return parse_list(param, text, value, error);
    case EVO_TEXT:
        return keep_text(value, text, error);
    default:
        return parse_number(param, text, value, error);
    }
}

void evoi_value_free(evoi_value *value)
{
    evoi_object_give(value->text);
    evoi_object_give((void *)value->list.items);
    *value = (evoi_value){0};
}

static const char *default_text(const evo_param *param, char spelled[EVOI_NUMBER_MAX])
{
    switch (param->type) {
    case EVO_FLAG:
        return param->initial != 0 ? "true" : "false";
    case EVO_CHOICE:
        return evoi_label_in(param->choices, param->initial)
                   ? param->choices[(size_t)param->initial]
                   : "";
    case EVO_LIST:
    case EVO_TEXT:
        return param->text ? param->text : "";
    default:
        return isnan(param->initial) ? "unset" : evoi_format_double(spelled, param->initial);
    }
}

// Takes each value from `from`, or if that is NULL from the defaults.
static evo_status fill(evoi_values *values, const evoi_value *from, evo_error *error)
{
    values->items = evoi_object_take(values->heap, values->count * sizeof *values->items, error);
    if (!values->items)
        return EVO_NO_MEMORY;
    memset(values->items, 0, values->count * sizeof *values->items);
    evo_status status = EVO_OK;
    for (size_t i = 0; i < values->count && !status; i++) {
        const evo_param *param = &values->params[i];
        char spelled[EVOI_NUMBER_MAX];
        const char *text = from              ? from[i].text
                           : param->required ? NULL
                                             : default_text(param, spelled);
        if (text)
            status = evoi_value_parse(param, text, values->heap, &values->items[i], error);
    }
    return status;
}

evo_status evoi_values_init(evoi_values *values, evo_array params, const char *owner,
                            evo_error *error)
{
    *values = (evoi_values){params.items, params.count, owner, NULL, NULL};
    return fill(values, NULL, error);
}

evo_status evoi_values_copy(evoi_values *copy, const evoi_values *values, evoi_heap *heap,
                            evo_error *error)
{
    *copy = (evoi_values){values->params, values->count, values->owner, NULL, heap};
    return fill(copy, values->items, error);
}

void evoi_values_free(evoi_values *values)
{
    for (size_t i = 0; values->items && i < values->count; i++)
        evoi_value_free(&values->items[i]);
    evoi_object_give(values->items);
    values->items = NULL;
}

size_t evoi_values_find(const evoi_values *values, const char *key, evo_error *error)
{
    for (size_t i = 0; i < values->count; i++)
        if (strcmp(values->params[i].name, key) == 0)
            return i;
    evoi_hint hint = {.wanted = key};
    for (size_t i = 0; error && i < values->count; i++)
        evoi_hint_offer(&hint, values->params[i].name);
    evo_error_set(error, EVO_INVALID, "unknown parameter \"%s\" for %s%s", key, values->owner,
                  evoi_hint_text(&hint));
    return SIZE_MAX;
}

evo_status evoi_values_set(evoi_values *values, const char *key, const char *text, evo_error *error)
{
    size_t index = evoi_values_find(values, key, error);
    if (index == SIZE_MAX)
        return EVO_INVALID;
    evoi_value value, *old = &values->items[index];
    evo_status status = evoi_value_parse(&values->params[index], text, values->heap, &value, error);
    if (!status && old->fixed && strcmp(old->text, value.text) != 0)
        status =
            EVOI_FAIL(error, EVO_INVALID,
                      "%s cannot be \"%s\": the file that the world starts from fixes it at %s",
                      key, text, old->text);
    if (!status && !old->fixed) {
        evoi_value replaced = *old;
        *old = value;
        old->chosen = true;
        value = replaced;
    }
    evoi_value_free(&value);
    return status;
}

evo_status evoi_values_parse_change(const evoi_values *values, evo_setting setting, size_t *index,
                                    evoi_value *value, evo_error *error)
{
    *value = (evoi_value){0};
    if ((*index = evoi_values_find(values, setting.key, error)) == SIZE_MAX)
        return EVO_INVALID;
    const char *old = values->items[*index].text;
    evo_status status =
        evoi_value_parse(&values->params[*index], setting.value, values->heap, value, error);
    if (!status && !values->params[*index].live && strcmp(value->text, old) != 0)
        return EVOI_FAIL(error, EVO_INVALID,
                         "%s cannot change to \"%s\" in mid-run; it was fixed at %s at the start",
                         setting.key, setting.value, old);
    return status;
}

const char *evoi_values_get(const evoi_values *values, const char *key)
{
    size_t index = key ? evoi_values_find(values, key, NULL) : SIZE_MAX;
    return index == SIZE_MAX ? NULL : values->items[index].text;
}

bool evoi_values_is_default(const evoi_values *values, size_t index)
{
    char spelled[EVOI_NUMBER_MAX];
    return strcmp(values->items[index].text, default_text(&values->params[index], spelled)) == 0;
}

void evoi_values_bind(const evoi_values *values, size_t count, void *fields)
{
    for (size_t i = 0; i < count; i++) {
        const evoi_value *value = &values->items[i];
        void *field = (char *)fields + values->params[i].at;
        switch (values->params[i].type) {
        case EVO_INTEGER:
            *(int64_t *)field = (int64_t)value->number;
            break;
        case EVO_REAL:
            *(double *)field = value->number;
            break;
        case EVO_FLAG:
            *(bool *)field = value->number != 0;
            break;
        case EVO_CHOICE:
            *(int *)field = (int)value->number;
            break;
        case EVO_LIST:
            *(evo_list *)field = value->list;
            break;
        case EVO_TEXT:
            *(const char **)field = value->text;
            break;
        }
    }
}

evo_status evoi_values_of_arguments(evoi_values *values, const evo_command *command,
                                    const evo_setting *arguments, size_t count, evo_error *error)
{
    evo_status status = evoi_values_init(values, command->arguments, command->name, error);
    for (size_t i = 0; i < count && !status; i++)
        status =
            arguments && arguments[i].key && arguments[i].value
                ? evoi_values_set(values, arguments[i].key, arguments[i].value, error)
                : EVOI_FAIL(error, EVO_INVALID, "argument %zu of %s is NULL", i, command->name);
    for (size_t i = 0; i < values->count && !status; i++)
        if (!values->items[i].text)
            status = EVOI_FAIL(error, EVO_INVALID, "%s needs a value for %s", command->name,
                               values->params[i].name);
    return status;
}
