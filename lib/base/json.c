// Reads JSON, and says where in its file a mistake stands and what probably caused it.
#include "base/json.h"

#include "base/system.h"
#include "base/text.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// Runs Jansson's parser so that a failed allocation is only an error.
//
// Jansson 2.14 ignores a failure to grow the buffer that holds the current token. It then drops a
// character, and if that was a closing quote it aborts. Only errno tells, and Jansson clears that
// at each number. So the text is fed a byte at a time, with a look at errno before each, and as the
// second item of an array whose first is a longer token than any in it. The buffer then does all
// its growing where a dropped character is harmless.

typedef struct feed {
    const char *text;
    size_t size, filler; // with no filler there is no array either
    size_t next;
    bool starved;
} feed;

static size_t longest_token(const char *text, size_t size)
{
    size_t longest = 0, start = 0;
    bool quoted = false;
    for (size_t i = 0; i < size; i++) {
        if (quoted && text[i] == '\\')
            i++;
        else if (text[i] == '"')
            quoted = !quoted;
        else if (!quoted && (text[i] == ',' || text[i] == ':' || text[i] == '\n'))
            start = i;
        longest = i - start > longest ? i - start : longest;
    }
    return longest;
}

// ["aaa...a",TEXT]
static size_t feed_a_byte(void *buffer, size_t room, void *context)
{
    (void)room;
    feed *feed = context;
    size_t at = feed->next++, start = feed->filler ? feed->filler + 4 : 0, end = start + feed->size;
    feed->starved |= errno == ENOMEM;
    if (feed->starved || at >= end + (feed->filler > 0))
        return 0;
    const char *byte = at == end                    ? "]"
                       : at >= start                ? feed->text + (at - start)
                       : at == 0                    ? "["
                       : at == start - 1            ? ","
                       : at == 1 || at == start - 2 ? "\""
                                                    : "a";
    *(char *)buffer = *byte;
    return 1;
}

static json_t *parse(feed feed, json_error_t *problem, bool *starved)
{
    evoi_locale locale = evoi_locale_enter();
    errno = 0;
    json_t *value = json_load_callback(feed_a_byte, &feed, JSON_REJECT_DUPLICATES, problem);
    *starved = feed.starved || errno == ENOMEM;
    evoi_locale_leave(locale);
    if (*starved)
        json_decref(value);
    return *starved ? NULL : value;
}

// json_loadb(), made safe when memory runs out. NULL on failure: `*starved`, or else `problem`,
// says why.
static json_t *decode(const char *text, size_t size, json_error_t *problem, bool *starved)
{
    // The buffer doubles from 16, so the filler's own closing quote falls just after a doubling.
    size_t filler = 16;
    for (size_t longest = longest_token(text, size); filler <= longest;)
        filler *= 2;
    json_t *array = parse((feed){text, size, .filler = filler}, problem, starved);
    json_t *value = json_array_size(array) == 2 ? json_array_get(array, 1) : NULL;
    value = json_is_object(value) || json_is_array(value) ? json_incref(value) : NULL;
    json_decref(array);
    // Bad text is read again alone, so that the complaint is about it and not about the array.
    return value || *starved ? value : parse((feed){text, size, .filler = 0}, problem, starved);
}

// Says what probably went wrong in a text that is not JSON. Jansson names the token that it stopped
// at, but the cause often shows only in what stands around that token.

static const char blanks[] = " \t\r\n", digits[] = "0123456789";

// Goes back from `end` over any of `characters`.
static const char *before(const char *text, const char *end, const char *characters)
{
    while (end > text && strchr(characters, end[-1]))
        end--;
    return end;
}

static bool ends_with(const char *text, const char *end, const char *ending)
{
    size_t length = strlen(ending);
    return (size_t)(end - text) >= length && memcmp(end - length, ending, length) == 0;
}

static bool stopped_at(const json_error_t *problem, const char *const *tokens)
{
    const char *near = strstr(problem->text, " near '");
    for (; near && *tokens; tokens++)
        if (strncmp(near + strlen(" near '"), *tokens, strlen(*tokens)) == 0)
            return true;
    return false;
}

#define STOPPED_AT(...) stopped_at(problem, (const char *const[]){__VA_ARGS__, NULL})

static const char *advise_on_size(const char *text, const char *end, const json_error_t *problem)
{
    if (strstr(problem->text, "real number"))
        return "; no number can pass 1.8e308";
    return ends_with(text, before(text, before(text, end, digits), ": \t\r\n"), "\"seed\"")
               ? "; a seed this large goes in quotes"
               : "; write a number this large with an exponent, as in 1e20";
}

static const char *advise_on_syntax(const char *text, const char *end, const json_error_t *problem)
{
    if (strstr(problem->text, "invalid escape"))
        return "; double each backslash, or write a path with /";
    if (STOPPED_AT("#") || (STOPPED_AT("/") && (*end == '/' || *end == '*')))
        return "; JSON has no comments";
    if (STOPPED_AT("'", "\xe2\x80\x98", "\xe2\x80\x9c", "\xe2\x80\x9d", "\xe2\x80\x9e"))
        return "; text goes in straight double quotes";
    if (STOPPED_AT("\xc2\xa0"))
        return "; that is a no-break space, so type a plain one";
    if (STOPPED_AT("True'", "TRUE'", "False'", "FALSE'", "None'", "NULL'"))
        return "; write true, false and null in small letters";
    if (STOPPED_AT("NaN'", "Infinity'"))
        return "; JSON has only finite numbers";
    if (STOPPED_AT("}", "]") && ends_with(text, before(text, end - 1, blanks), ","))
        return "; is there a comma too many?";
    if (STOPPED_AT("\"") && strncmp(problem->text, "'}' expected", strlen("'}' expected")) == 0)
        return "; is a comma missing before it?";
    const char *group = before(text, end, digits);
    if (group < end && ends_with(text, group, ",") && before(text, group - 1, digits) < group - 1)
        return "; write numbers with a decimal point and no commas";
    return "";
}

// The likely cause of a problem in `text`, after a semicolon, or "" if there is no telling.
static const char *advise(const char *text, const json_error_t *problem)
{
    // Where the token ends.
    const char *end = text + strnlen(text, problem->position > 0 ? (size_t)problem->position : 0);
    switch (json_error_code(problem)) {
    case json_error_numeric_overflow:
        return advise_on_size(text, end, problem);
    case json_error_premature_end_of_input:
        return "; the file is cut off, or lacks a closing bracket or quote";
    case json_error_invalid_utf8:
        return "; save the file as UTF-8";
    default:
        return end > text ? advise_on_syntax(text, end, problem) : "";
    }
}

// Says where in its file a JSON value stands. Only an error pays for finding out.

enum { LONGEST_QUOTE = 60 };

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

static bool starts_with(const void *bytes, size_t size, const char *mark)
{
    return size >= strlen(mark) && memcmp(bytes, mark, strlen(mark)) == 0;
}

static evo_status parse_text(evo_json *json, evo_error *error)
{
    const char *name = json->name.data, *text = json->text.data;
    if (strncmp(text, EVOI_SNAPSHOT_MAGIC, 4) == 0)
        return EVOI_FAIL(error, EVO_BAD_FILE, "%s: this is a snapshot, where JSON is wanted", name);
    // Jansson lets a zero byte pass after a number, and all that reads the text would stop there.
    if (strlen(text) < json->text.size)
        return EVOI_FAIL(error, EVO_BAD_FILE,
                         "%s: not JSON: byte %zu is zero; if this is text, save it as UTF-8", name,
                         strlen(text) + 1);
    json_error_t problem;
    bool starved;
    json->root = decode(text, json->text.size, &problem, &starved);
    if (json->root)
        return EVO_OK;
    if (json->text.size == strspn(text, " \t\r\n"))
        return EVOI_FAIL(error, EVO_BAD_FILE, "%s: the file is empty", name);
    if (starved || !problem.text[0] || json_error_code(&problem) == json_error_out_of_memory)
        return EVOI_FAIL(error, EVO_NO_MEMORY, "%s: out of memory", name);
    return EVOI_FAIL(error, EVO_BAD_FILE, "%s:%d: not valid JSON: %s%s", name, problem.line,
                     problem.text, advise(text, &problem));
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

int evo_node_choice(evo_node node, const char *const *choices)
{
    int index = evoi_name_index(choices, evo_node_text(node));
    if (index < 0)
        evo_node_fail(node, "that is not known here%s", EVOI_HINT(evo_node_text(node), choices));
    return index < 0 ? 0 : index;
}

void evoi_node_refuse_unknown(evo_node object, const char *const *keys)
{
    for (evo_node member = evo_node_first(object); evo_node_type_of(member);
         member = evo_node_next(member)) {
        if (evoi_name_index(keys, member.key) >= 0)
            continue;
        evo_error_set(member.error, EVO_BAD_FILE, "unknown key \"%s\"%s", member.key,
                      EVOI_HINT(member.key, keys));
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
