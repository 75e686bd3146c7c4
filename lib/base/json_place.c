// Says where in its file a JSON value stands. Only an error pays for finding out.
#include "base/buffer.h"
#include "base/error.h"
#include "base/json.h"
#include "base/text.h"

#include <string.h>

enum { LONGEST_QUOTE = 60 };
static const char blanks[] = " \t\r\n";

// The text is known to be valid, which is all that keeps these three within it.
static const char *after_string(const char *text)
{
    for (text++; *text != '"'; text++)
        text += *text == '\\';
    return text + 1;
}

// The comma, colon or bracket that follows the key or value at `text`.
static const char *after_item(const char *text)
{
    for (int depth = 0; *text && (depth > 0 || !strchr(",:]}", *text));) {
        depth += (*text == '[' || *text == '{') - (*text == ']' || *text == '}');
        text = *text == '"' ? after_string(text) : text + 1;
    }
    return text;
}

// Jansson keeps members in the file's order, so the n-th in the tree is the n-th in the text.
static const char *child_text(const char *container, size_t position)
{
    size_t skipped = *container == '{' ? 2 * position + 1 : position;
    const char *text = container + 1;
    while (skipped-- > 0)
        text = after_item(text) + 1;
    return text + strspn(text, blanks);
}

static bool holds(json_t *value, const json_t *wanted)
{
    if (value == wanted)
        return true;
    for (size_t i = 0; i < json_array_size(value); i++)
        if (holds(json_array_get(value, i), wanted))
            return true;
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
        if (holds(json_object_iter_value(at), wanted))
            return true;
    return false;
}

static void append_step(evo_buffer *path, const char *key, size_t index)
{
    if (key)
        evo_buffer_print(path, "%s%s", path->size ? "." : "", key);
    else
        evo_buffer_print(path, "[%zu]", index);
}

// Where the node's value starts, or its container's if it is absent. Appends the keys that lead
// there, as `creatures[3].age`.
static const char *find(evo_node node, evo_buffer *path)
{
    const char *text = node.json->text.data + strspn(node.json->text.data, blanks);
    if (!node.container)
        return text;
    for (json_t *value = node.json->root;;) {
        bool last = value == node.container;
        if (last && !node.value)
            break;
        void *at = json_object_iter(value);
        size_t position = 0;
        for (;; position++, at = json_object_iter_next(value, at)) {
            json_t *child = at ? json_object_iter_value(at) : json_array_get(value, position);
            bool found = !last ? holds(child, node.container)
                         : at  ? strcmp(json_object_iter_key(at), node.key) == 0
                               : position == node.index;
            if (found) {
                value = child;
                break;
            }
        }
        text = child_text(text, position);
        if (last)
            break;
        append_step(path, json_object_iter_key(at), position);
    }
    append_step(path, node.key, node.index);
    return text;
}

static size_t line_at(const evo_json *json, const char *place)
{
    size_t line = 1;
    for (const char *text = json->text.data; text < place; text++)
        line += *text == '\n';
    return line;
}

void evoi_node_blame(evo_node node)
{
    evo_buffer path = {0};
    evo_error_set(node.error, node.error->status, "%s:%zu: %s", node.json->name.data,
                  line_at(node.json, find(node, &path)), node.error->message);
    evo_buffer_free(&path);
}

static void describe(const json_t *value, const char *text, char *description, size_t size)
{
    if (!value) {
        evoi_format(description, size, "missing");
    } else if (json_is_object(value)) {
        evoi_format(description, size, "an object");
    } else if (json_is_array(value)) {
        evoi_format(description, size, "an array of %zu", json_array_size(value));
    } else {
        size_t length =
            *text == '"' ? (size_t)(after_string(text) - text) : strcspn(text, " \t\r\n,]}");
        evoi_format(description, size, "%.*s%s",
                    (int)(length > LONGEST_QUOTE ? LONGEST_QUOTE : length), text,
                    length > LONGEST_QUOTE ? "..." : "");
    }
}

void evo_node_fail(evo_node node, const char *format, ...)
{
    if (node.error->status)
        return;
    va_list args;
    va_start(args, format);
    evoi_error_setv(node.error, EVO_BAD_FILE, format, args);
    va_end(args);

    evo_buffer path = {0};
    const char *text = find(node, &path);
    char description[LONGEST_QUOTE + 8];
    describe(node.value, text, description, sizeof description);
    evo_error_set(node.error, EVO_BAD_FILE, "%s:%zu: %s is %s; %s", node.json->name.data,
                  line_at(node.json, text), path.size ? path.data : "the document", description,
                  node.error->message);
    evo_buffer_free(&path);
}
