#include "base/json.h"

#include "base/buffer.h"
#include "base/error.h"
#include "base/system.h"
#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool starts_with(const void *bytes, size_t size, const char *mark)
{
    return size >= strlen(mark) && memcmp(bytes, mark, strlen(mark)) == 0;
}

static evo_status parse_text(evo_json *json, evo_error *error)
{
    const char *name = json->name.data, *text = json->text.data;
    if (starts_with(text, json->text.size,
                    "\x89"
                    "EVO"))
        return EVOI_FAIL(error, EVO_BAD_FILE, "%s: this is a snapshot, where JSON is wanted", name);
    // Jansson lets a zero byte pass after a number, and all that reads the text would stop there.
    if (strlen(text) < json->text.size)
        return EVOI_FAIL(error, EVO_BAD_FILE,
                         "%s: not JSON: byte %zu is zero; if this is text, save it as UTF-8", name,
                         strlen(text) + 1);
    json_error_t problem;
    bool starved;
    json->root = evoi_json_decode(text, json->text.size, &problem, &starved);
    if (json->root)
        return EVO_OK;
    if (json->text.size == strspn(text, " \t\r\n"))
        return EVOI_FAIL(error, EVO_BAD_FILE, "%s: the file is empty", name);
    if (starved || !problem.text[0] || json_error_code(&problem) == json_error_out_of_memory)
        return EVOI_FAIL(error, EVO_NO_MEMORY, "%s: out of memory", name);
    return EVOI_FAIL(error, EVO_BAD_FILE, "%s:%d: not valid JSON: %s%s", name, problem.line,
                     problem.text, evoi_json_advice(text, &problem));
}

evo_status evo_json_parse(const void *bytes, size_t size, const char *name, evo_json **json,
                          evo_error *error)
{
    if (!json || !name || (!bytes && size > 0))
        return EVOI_NULL_ARGUMENT(error);
    evo_json *made = *json = calloc(1, sizeof *made);
    if (!made)
        return EVOI_NO_MEMORY(error);
    evoi_buffer_text(&made->name, name);
    bool decoded = true;
    if (starts_with(bytes, size, "\xff\xfe") || starts_with(bytes, size, "\xfe\xff"))
        decoded = evoi_decode_utf16(bytes, size, &made->text);
    else if (starts_with(bytes, size, "\xef\xbb\xbf"))
        evo_buffer_append(&made->text, (const char *)bytes + 3, size - 3);
    else
        evo_buffer_append(&made->text, bytes, size);

    evo_status status;
    if (made->name.incomplete || made->text.incomplete)
        status = EVOI_NO_MEMORY(error);
    else if (!decoded)
        status = EVOI_FAIL(error, EVO_BAD_FILE, "%s: its UTF-16 is broken or cut off", name);
    else
        status = parse_text(made, error);
    if (status) {
        evo_json_destroy(made);
        *json = NULL;
    }
    return status;
}

evo_status evo_json_load(const char *path, evo_json **json, evo_error *error)
{
    if (!json)
        return EVOI_NULL_ARGUMENT(error);
    *json = NULL;
    evo_buffer bytes = {0};
    evo_status status = evo_buffer_load(&bytes, path, error);
    if (!status)
        status = evo_json_parse(bytes.data, bytes.size, path, json, error);
    evo_buffer_free(&bytes);
    return status;
}

void evo_json_destroy(evo_json *json)
{
    if (!json)
        return;
    json_decref(json->root);
    evo_buffer_free(&json->name);
    evo_buffer_free(&json->text);
    free(json);
}

evo_node evo_json_root(const evo_json *json, evo_error *error)
{
    return (evo_node){.json = json, .error = error, .value = json->root};
}

evo_node_type evo_node_type_of(evo_node node)
{
    const json_t *value = node.value;
    if (!value || node.error->status)
        return EVO_NODE_ABSENT;
    return json_is_object(value)    ? EVO_NODE_OBJECT
           : json_is_array(value)   ? EVO_NODE_ARRAY
           : json_is_string(value)  ? EVO_NODE_TEXT
           : json_is_number(value)  ? EVO_NODE_NUMBER
           : json_is_boolean(value) ? EVO_NODE_FLAG
                                    : EVO_NODE_NULL;
}

static bool expect(evo_node node, evo_node_type type, const char *description)
{
    if (evo_node_type_of(node) == type)
        return true;
    evo_node_fail(node, "expected %s", description);
    return false;
}

static evo_node member_at(evo_node place, json_t *object, void *iterator)
{
    return (evo_node){place.json,
                      place.error,
                      json_object_iter_key(iterator),
                      0,
                      json_object_iter_value(iterator),
                      object};
}

evo_node evo_node_get(evo_node object, const char *key)
{
    json_t *value = expect(object, EVO_NODE_OBJECT, "an object") ? object.value : NULL;
    void *iterator = json_object_iter_at(value, key);
    evo_node member = member_at(object, value, iterator);
    member.key = iterator ? member.key : key;
    return member;
}

evo_node evo_node_at(evo_node array, size_t index)
{
    json_t *value = expect(array, EVO_NODE_ARRAY, "an array") ? array.value : NULL;
    return (evo_node){array.json, array.error, NULL, index, json_array_get(value, index), value};
}

evo_node evo_node_first(evo_node object)
{
    json_t *value = expect(object, EVO_NODE_OBJECT, "an object") ? object.value : NULL;
    return member_at(object, value, json_object_iter(value));
}

evo_node evo_node_next(evo_node member)
{
    json_t *object = evo_node_type_of(member) ? member.container : NULL;
    void *iterator = json_object_iter_at(object, member.key);
    return member_at(member, object, json_object_iter_next(object, iterator));
}

size_t evo_node_length(evo_node array, size_t min, size_t max)
{
    if (!expect(array, EVO_NODE_ARRAY, "an array"))
        return 0;
    size_t length = json_array_size(array.value);
    if (length >= min && length <= max)
        return length;
    evo_node_fail(array, "expected %s%zu",
                  min == max     ? ""
                  : length < min ? "at least "
                                 : "at most ",
                  length < min ? min : max);
    return 0;
}

static const char *if_quoted(evo_node node)
{
    const char *text = json_string_value(node.value);
    return text && evoi_parse_double(text, &(double){0}) ? ", without quotes" : "";
}

int64_t evo_node_integer(evo_node node, int64_t min, int64_t max)
{
    const json_t *value = node.value;
    if (evo_node_type_of(node) == EVO_NODE_NUMBER) {
        double real = json_real_value(value);
        bool whole = real == floor(real) && fabs(real) <= 0x1p53;
        int64_t number = json_is_integer(value) ? json_integer_value(value)
                         : whole                ? (int64_t)real
                                                : 0;
        if (whole && number >= min && number <= max)
            return number;
    }
    if (min == max)
        evo_node_fail(node, "expected %" PRId64 "%s", min, if_quoted(node));
    else
        evo_node_fail(node, "expected a whole number from %" PRId64 " to %" PRId64 "%s", min, max,
                      if_quoted(node));
    return min;
}

double evo_node_real(evo_node node, double min, double max)
{
    double number = json_number_value(node.value);
    if (evo_node_type_of(node) == EVO_NODE_NUMBER && number >= min && number <= max)
        return number;
    char low[EVOI_NUMBER_MAX], high[EVOI_NUMBER_MAX];
    evo_node_fail(node, "expected a number from %s to %s%s", evoi_format_double(low, min),
                  evoi_format_double(high, max), if_quoted(node));
    return min;
}

bool evo_node_flag(evo_node node)
{
    return expect(node, EVO_NODE_FLAG, "true or false") && json_is_true((json_t *)node.value);
}

const char *evo_node_text(evo_node node)
{
    return expect(node, EVO_NODE_TEXT, "text in quotes") ? json_string_value(node.value) : "";
}

static const char *hint_among(evoi_hint *hint, const char *const *names)
{
    for (; *names; names++)
        evoi_hint_offer(hint, *names);
    return evoi_hint_text(hint);
}

int evo_node_choice(evo_node node, const char *const *choices)
{
    evoi_hint hint = {.wanted = evo_node_text(node)};
    int index = evoi_name_index(choices, hint.wanted);
    if (index < 0)
        evo_node_fail(node, "that is not known here%s", hint_among(&hint, choices));
    return index < 0 ? 0 : index;
}

void evoi_node_refuse_unknown(evo_node object, const char *const *keys)
{
    for (evo_node member = evo_node_first(object); evo_node_type_of(member);
         member = evo_node_next(member)) {
        if (evoi_name_index(keys, member.key) >= 0)
            continue;
        evoi_hint hint = {.wanted = member.key};
        evo_error_set(member.error, EVO_BAD_FILE, "unknown key \"%s\"%s", member.key,
                      hint_among(&hint, keys));
        evoi_node_blame(member);
    }
}

static void append_scalar(evo_node node, evo_buffer *text)
{
    const json_t *value = node.value;
    if (json_is_integer(value))
        evo_buffer_print(text, "%" PRId64, (int64_t)json_integer_value(value));
    else if (json_is_real(value))
        evo_buffer_number(text, json_real_value(value));
    else if (json_is_boolean(value))
        evoi_buffer_text(text, json_is_true(value) ? "true" : "false");
    else if (json_is_null(value))
        evoi_buffer_text(text, "unset");
    else if (json_is_string(value))
        evoi_buffer_text(text, json_string_value(value));
    else
        evo_node_fail(node, "expected a number, text, true or false");
}

const char *evoi_node_spell(evo_node node, evo_buffer *text)
{
    evo_buffer_free(text);
    evoi_buffer_text(text, "");
    bool list = evo_node_type_of(node) == EVO_NODE_ARRAY;
    for (size_t i = 0; i < (list ? evo_node_length(node, 0, SIZE_MAX) : 1); i++) {
        evoi_buffer_text(text, i ? "," : "");
        append_scalar(list ? evo_node_at(node, i) : node, text);
    }
    return node.error->status || evoi_buffer_status(text, node.error) ? NULL : text->data;
}

static int append_json(const char *bytes, size_t size, void *text)
{
    evo_buffer_append(text, bytes, size);
    return 0;
}

void evoi_node_write(evo_node node, evo_buffer *text)
{
    evoi_locale locale = evoi_locale_enter();
    text->incomplete |= json_dump_callback(node.value, append_json, text, JSON_ENCODE_ANY) != 0;
    evoi_locale_leave(locale);
}
