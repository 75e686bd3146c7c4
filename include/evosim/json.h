/// @file
/// Reading JSON files, with errors that name the file, line, key and value.
///
/// Reads do not return a status. The first one that fails fills the error given to
/// evo_json_root(), and it and all later ones return a harmless value. So a reader runs straight
/// through, and looks at the error before it acts on what it read.
#ifndef EVOSIM_JSON_H
#define EVOSIM_JSON_H

#include <evosim/status.h>

/// A parsed document. It never changes, so threads may share it.
typedef struct evo_json evo_json;

/// A place in a document, valid while the document lives. Pass it by value.
typedef struct evo_node {
    const evo_json *json; ///< The document.
    evo_error *error;     ///< Where the first failure goes.
    const char *key;      ///< Its key, if it is a member of an object. Otherwise NULL.
    size_t index;         ///< Its index, if it is an item of an array.
    void *value;          ///< Private.
    void *container;      ///< Private.
} evo_node;

/// What a node holds.
typedef enum evo_node_type {
    EVO_NODE_ABSENT = 0, ///< No such key or item, or an earlier read failed.
    EVO_NODE_NULL = 1,   ///< `null`
    EVO_NODE_FLAG = 2,   ///< `true` or `false`
    EVO_NODE_NUMBER = 3, ///< A number, whole or not.
    EVO_NODE_TEXT = 4,   ///< A string.
    EVO_NODE_ARRAY = 5,  ///< Items in square brackets.
    EVO_NODE_OBJECT = 6, ///< Members in braces.
} evo_node_type;

/// Parses UTF-8, or UTF-16 with a byte-order mark. Messages call the document `name`.
/// Duplicate keys are refused.
EVO_API evo_status evo_json_parse(const void *bytes, size_t size, const char *name, evo_json **json,
                                  evo_error *error);

/// Reads and parses a file.
EVO_API evo_status evo_json_load(const char *path, evo_json **json, evo_error *error);

/// Frees a document, with its nodes and texts.
EVO_API void evo_json_destroy(evo_json *json);

/// The top of a document. `error` must not be NULL, and its status must start as EVO_OK.
EVO_API evo_node evo_json_root(const evo_json *json, evo_error *error);

/// What a node holds. Asking is never an error.
EVO_API evo_node_type evo_node_type_of(evo_node node);

/// A member of an object. It may be absent: that is an error only once it is read.
EVO_API evo_node evo_node_get(evo_node object, const char *key);

/// An item of an array.
EVO_API evo_node evo_node_at(evo_node array, size_t index);

/// The first member of an object, in the file's order. Absent if it has none.
EVO_API evo_node evo_node_first(evo_node object);

/// The member after `member`. Absent after the last.
EVO_API evo_node evo_node_next(evo_node member);

/// The length of an array, which must be from `min` to `max`. 0 on failure.
EVO_API size_t evo_node_length(evo_node array, size_t min, size_t max);

/// A whole number from `min` to `max`, however it is spelled (`1000.0`, `1e3`). `min` on failure.
EVO_API int64_t evo_node_integer(evo_node node, int64_t min, int64_t max);

/// A number from `min` to `max`. `min` on failure.
EVO_API double evo_node_real(evo_node node, double min, double max);

/// True or false. False on failure.
EVO_API bool evo_node_flag(evo_node node);

/// A string, which the document owns. "" on failure.
EVO_API const char *evo_node_text(evo_node node);

/// The index of a string in `choices`, which ends with NULL. 0 on failure.
EVO_API int evo_node_choice(evo_node node, const char *const *choices);

/// Fails with EVO_BAD_FILE and the message `FILE:LINE: KEY is VALUE; ` plus the reason given,
/// unless an earlier read has failed.
EVO_API void evo_node_fail(evo_node node, const char *format, ...) EVO_PRINTF(2);

#endif
