// What the library's own readers and writers need of JSON beyond the public calls.
#ifndef EVOI_JSON_H
#define EVOI_JSON_H

#include <evosim/json.h>

#include <jansson.h>

struct evo_json {
    json_t *root;
    evo_buffer name;
    evo_buffer text; // as UTF-8, kept because Jansson forgets where its values stood
};

// Puts the node's file and line before the message of an error that someone else has set.
void evoi_node_blame(evo_node node);

// A value as evo_config_set() takes it: an array is a list, and null is "unset". It replaces what
// `text` held. NULL on failure.
const char *evoi_node_spell(evo_node node, evo_buffer *text);

// Appends a value as JSON, on one line.
void evoi_node_write(evo_node node, evo_buffer *text);

// Fails on the first member of `object` whose key is not in `keys`, which ends with NULL.
void evoi_node_refuse_unknown(evo_node object, const char *const *keys);

// Each of these appends an object's member or, if `key` is NULL, an array's item, after a comma if
// one is due. A raw `text` is JSON already, or an opening bracket, or "" if the value comes next.
void evoi_json_raw(evo_buffer *json, const char *key, const char *text);
void evoi_json_text(evo_buffer *json, const char *key, const char *text);
void evoi_json_flag(evo_buffer *json, const char *key, bool flag);
void evoi_json_number(evo_buffer *json, const char *key, double number); // it must be finite
void evoi_json_whole(evo_buffer *json, const char *key, uint64_t number);

// A seed or a hash goes in quotes, since many readers of JSON would round it.
void evoi_json_wide(evo_buffer *json, const char *key, uint64_t number, bool hexadecimal);

// Starts a new line for the next member or item.
void evoi_json_line(evo_buffer *json, int indent);

#endif
