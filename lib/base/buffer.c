// The calls of status.h: errors and buffers.

#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

evo_status evoi_error_setv(evo_error *error, evo_status status, const char *format, va_list args)
{
    if (!error)
        return status;
    char raw[4 * sizeof error->message];
    evoi_formatv(raw, sizeof raw, format, args);

    // A message ends with its reason, so one that is too long loses its middle.
    static const char gap[] = " ... ";
    char spelled[EVOI_SPELLED_MAX];
    size_t total = 0;
    for (const char *next = raw; *next;)
        total += evoi_spell(&next, spelled);
    size_t half = (sizeof error->message - sizeof gap) / 2;
    size_t seen = 0, used = 0;
    bool cut = false;
    for (const char *next = raw; *next;) {
        size_t size = evoi_spell(&next, spelled);
        if (total < sizeof error->message || seen + size <= half || total - seen <= half) {
            memcpy(error->message + used, spelled, size);
            used += size;
        } else if (!cut) {
            memcpy(error->message + used, gap, sizeof gap - 1);
            used += sizeof gap - 1;
            cut = true;
        }
        seen += size;
    }
    error->message[used] = '\0';
    error->status = status;
    return status;
}

evo_status evo_error_set(evo_error *error, evo_status status, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    evoi_error_setv(error, status, format, args);
    va_end(args);
    return status;
}

evo_status evoi_callback_failed(evo_error *error, evo_status status, const evo_error *reported,
                                const char *who)
{
    status = status == EVO_NO_MEMORY ? status : EVO_CALLBACK;
    if (!reported->message[0])
        return evo_error_set(error, status, "%s failed without saying why", who);
    return evo_error_set(error, status, "%s failed: %.*s", who, (int)sizeof reported->message,
                         reported->message);
}

const char *evo_version(void)
{
    return EVOI_VERSION;
}

evo_status evoi_error_pass(const evo_error *outcome, evo_error *error)
{
    if (outcome->status && error)
        *error = *outcome;
    return outcome->status;
}

char *evoi_buffer_reserve(evo_buffer *buffer, size_t size)
{
    if (size > SIZE_MAX / 4)
        buffer->incomplete = true;
    if (buffer->incomplete)
        return NULL;
    if (!buffer->data || buffer->size + size >= buffer->capacity) {
        size_t capacity = buffer->size + size + buffer->size / 2 + 64;
        char *data = realloc(buffer->data, capacity);
        if (!data) {
            buffer->incomplete = true;
            return NULL;
        }
        data[buffer->size] = '\0';
        buffer->data = data;
        buffer->capacity = capacity;
    }
    return buffer->data + buffer->size;
}

void evoi_buffer_commit(evo_buffer *buffer, size_t size)
{
    buffer->size += size;
    buffer->data[buffer->size] = '\0';
}

void evo_buffer_append(evo_buffer *buffer, const void *bytes, size_t size)
{
    char *end = evoi_buffer_reserve(buffer, size);
    if (end && size > 0) {
        memcpy(end, bytes, size);
        evoi_buffer_commit(buffer, size);
    }
}

void evoi_buffer_text(evo_buffer *buffer, const char *text)
{
    evo_buffer_append(buffer, text, strlen(text));
}

void evo_buffer_print(evo_buffer *buffer, const char *format, ...)
{
    for (size_t room = 64; evoi_buffer_reserve(buffer, room);) {
        va_list args;
        va_start(args, format);
        int length = evoi_formatv(buffer->data + buffer->size, room + 1, format, args);
        va_end(args);
        if (length >= 0 && (size_t)length <= room) {
            evoi_buffer_commit(buffer, (size_t)length);
            return;
        }
        evoi_buffer_commit(buffer, 0);
        room = length < 0 ? SIZE_MAX : (size_t)length;
    }
}

void evo_buffer_number(evo_buffer *buffer, double number)
{
    char text[EVOI_NUMBER_MAX];
    evoi_buffer_text(buffer, isnan(number) ? "" : evoi_format_double(text, number));
}

// Appends `text` as for a terminal, with `escape` before each character that is in `special`.
static void append_spelled(evo_buffer *buffer, const char *text, const char *special, char escape)
{
    evo_buffer_append(buffer, "", 0);
    while (*text) {
        char spelled[EVOI_SPELLED_MAX];
        size_t size = evoi_spell(&text, spelled);
        if (strchr(special, spelled[0]))
            evo_buffer_append(buffer, &escape, 1);
        evo_buffer_append(buffer, spelled, size);
    }
}

static void quote_csv(evo_buffer *buffer, const char *text)
{
    const char *quote = strpbrk(text, ",;\"") ? "\"" : "";
    char first = text[strspn(text, " ")];
    evoi_buffer_text(buffer, quote);
    if (first && strchr("=+-@", first))
        evoi_buffer_text(buffer, "'");
    append_spelled(buffer, text, "\"", '"');
    evoi_buffer_text(buffer, quote);
}

static void quote_json(evo_buffer *buffer, const char *text)
{
    evoi_buffer_text(buffer, "\"");
    while (*text) {
        const char *start = text;
        char spelled[EVOI_SPELLED_MAX];
        size_t size = evoi_spell(&text, spelled);
        if (evoi_utf8_length(start) == 0)
            evoi_buffer_text(buffer, "\\ufffd");
        else if (*start == '"' || *start == '\\')
            evo_buffer_print(buffer, "\\%c", *start);
        else if (spelled[0] == '\\')
            evo_buffer_print(buffer, "\\u%04x", (unsigned char)text[-1]);
        else
            evo_buffer_append(buffer, spelled, size);
    }
    evoi_buffer_text(buffer, "\"");
}

void evo_buffer_quote(evo_buffer *buffer, const char *text, evo_syntax syntax)
{
    text = text ? text : "";
    switch (syntax) {
    case EVO_SYNTAX_CSV:
        quote_csv(buffer, text);
        break;
    case EVO_SYNTAX_JSON:
        quote_json(buffer, text);
        break;
    case EVO_SYNTAX_DOT:
        evoi_buffer_text(buffer, "\"");
        append_spelled(buffer, text, "\"\\", '\\');
        evoi_buffer_text(buffer, "\"");
        break;
    default:
        append_spelled(buffer, text, "", 0);
    }
}

evo_status evoi_buffer_status(const evo_buffer *buffer, evo_error *error)
{
    return buffer->incomplete ? EVOI_NO_MEMORY(error) : EVO_OK;
}

void evo_buffer_free(evo_buffer *buffer)
{
    if (!buffer)
        return;
    free(buffer->data);
    *buffer = (evo_buffer){0};
}
