// Reads one parameter's value from text, and gives it its one spelling.
#include "base/buffer.h"
#include "base/error.h"
#include "base/text.h"
#include "model/values.h"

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
    value->text = evoi_object_copy(NULL, text, strlen(text) + 1, error);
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

static int find_choice(const evo_param *param, const char *text, evo_error *error)
{
    int index = evoi_name_index(param->choices, text);
    if (index >= 0)
        return index;
    evoi_hint hint = {.wanted = text};
    for (size_t i = 0; param->choices && param->choices[i]; i++)
        evoi_hint_offer(&hint, param->choices[i]);
    evo_error_set(error, EVO_INVALID, "%s cannot be \"%s\"%s", param->name, text,
                  evoi_hint_text(&hint));
    return -1;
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
    const char **items = evoi_object_take(NULL, count * sizeof *items + size, error);
    if (!items)
        return EVO_NO_MEMORY;
    value->list = (evo_list){count, items};
    split(memcpy(items + count, text, size), items, count);

    for (size_t i = 0; i < count; i++) {
        if (!items[i][0])
            return EVOI_FAIL(error, EVO_INVALID, "%s is \"%s\"; an item is empty", param->name,
                             text);
        if (param->choices && find_choice(param, items[i], error) < 0)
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

evo_status evoi_value_parse(const evo_param *param, const char *text, evoi_value *value,
                            evo_error *error)
{
    *value = (evoi_value){0};
    switch (param->type) {
    case EVO_FLAG:
        return parse_flag(param, text, value, error);
    case EVO_CHOICE:
        value->number = find_choice(param, text, error);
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
