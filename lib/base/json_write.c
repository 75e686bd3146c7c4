#include "base/json.h"
#include "base/text.h"

#include <inttypes.h>
#include <string.h>

static void separate(evo_buffer *json, const char *comma)
{
    size_t end = json->size;
    while (end > 0 && strchr(" \t\r\n", json->data[end - 1]))
        end--;
    if (end > 0 && !strchr("{[,", json->data[end - 1]))
        evoi_buffer_text(json, comma);
}

void evoi_json_line(evo_buffer *json, int indent)
{
    separate(json, ",");
    evo_buffer_print(json, "\n%*s", indent, "");
}

void evoi_json_raw(evo_buffer *json, const char *key, const char *text)
{
    separate(json, ", ");
    if (key) {
        evo_buffer_quote(json, key, EVO_SYNTAX_JSON);
        evoi_buffer_text(json, ": ");
    }
    evoi_buffer_text(json, text);
}

void evoi_json_text(evo_buffer *json, const char *key, const char *text)
{
    evoi_json_raw(json, key, "");
    evo_buffer_quote(json, text, EVO_SYNTAX_JSON);
}

void evoi_json_flag(evo_buffer *json, const char *key, bool flag)
{
    evoi_json_raw(json, key, flag ? "true" : "false");
}

void evoi_json_number(evo_buffer *json, const char *key, double number)
{
    evoi_json_raw(json, key, "");
    evo_buffer_number(json, number);
}

void evoi_json_whole(evo_buffer *json, const char *key, uint64_t number)
{
    evoi_json_raw(json, key, "");
    evo_buffer_print(json, "%" PRIu64, number);
}

void evoi_json_wide(evo_buffer *json, const char *key, uint64_t number, bool hexadecimal)
{
    evoi_json_raw(json, key, "");
    evo_buffer_print(json, hexadecimal ? "\"%016" PRIx64 "\"" : "\"%" PRIu64 "\"", number);
}
