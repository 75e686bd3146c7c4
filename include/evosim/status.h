/// @file
/// How calls report failure, and how they hand back text and bytes.
#ifndef EVOSIM_STATUS_H
#define EVOSIM_STATUS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define EVOI_LINKAGE extern "C"
#else
#define EVOI_LINKAGE
#endif

#ifdef __GNUC__
/// Marks what the library exports, which has C's linkage in C++ too.
#define EVO_API EVOI_LINKAGE __attribute__((visibility("default")))
/// Has the compiler check a format, and the arguments that follow it.
#define EVO_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#else
#define EVO_API EVOI_LINKAGE
#define EVO_PRINTF(format_index)
#endif

/// The outcome of a call. Only success is zero, so calls chain with `||`.
typedef enum evo_status {
    EVO_OK = 0,        ///< Success.
    EVO_INVALID = 1,   ///< An argument, name or parameter value is wrong. Nothing was changed.
    EVO_BAD_FILE = 2,  ///< Input is cut off, inconsistent or of an unknown format.
    EVO_IO = 3,        ///< The system could not read or write a file.
    EVO_NO_MEMORY = 4, ///< The machine's memory, or the caller's budget, is too small.
    EVO_CALLBACK = 5,  ///< A model, selector or other callback failed or broke its contract.
    EVO_BUSY = 6,      ///< The call came from inside one of the same handle's callbacks.
    EVO_FAILED = 7,    ///< An earlier error left the world in mid-step. It can only be destroyed.
    EVO_STOPPED = 8,   ///< evo_world_stop() ended the call between two steps. The world is sound.
} evo_status;

/// Why a call failed. Every call that takes one accepts NULL, and writes to it only on failure.
typedef struct evo_error {
    evo_status status; ///< What the call returned.
    char message[508]; ///< One line of UTF-8 without control characters: safe to print.
} evo_error;

/// Fills `error`, unless it is NULL, and returns `status`. This is how a callback fails.
/// The arguments may include the message that `error` already holds.
EVO_API evo_status evo_error_set(evo_error *error, evo_status status, const char *format, ...)
    EVO_PRINTF(3);

/// Bytes that the library writes for the caller. Start from `{0}`; writers append.
typedef struct evo_buffer {
    char *data;  ///< NULL until the first write. A zero byte follows the last, so text is a string.
    size_t size; ///< The bytes written, without that zero.
    size_t capacity; ///< The bytes allocated.
    bool incomplete; ///< Memory ran out. Later writes are dropped, so one check at the end will do.
} evo_buffer;

/// Appends bytes.
EVO_API void evo_buffer_append(evo_buffer *buffer, const void *bytes, size_t size);

/// Appends as printf would in the C locale, whatever the program's locale is.
EVO_API void evo_buffer_print(evo_buffer *buffer, const char *format, ...) EVO_PRINTF(2);

/// Appends the shortest decimal that reads back as `number`. NaN appends nothing.
EVO_API void evo_buffer_number(evo_buffer *buffer, double number);

/// Where a user's text is going.
typedef enum evo_syntax {
    EVO_SYNTAX_TERMINAL = 0, ///< Control characters and broken UTF-8 are spelled out, as `\x1b`.
    EVO_SYNTAX_CSV =
        1, ///< The same, as one field. What a spreadsheet would run gains a leading `'`.
    EVO_SYNTAX_JSON = 2, ///< A string, with its quotes.
    EVO_SYNTAX_DOT = 3,  ///< A Graphviz string, with its quotes.
} evo_syntax;

/// Appends `text` so that a reader of `syntax` takes it for text and nothing else.
EVO_API void evo_buffer_quote(evo_buffer *buffer, const char *text, evo_syntax syntax);

/// Appends a file's contents. Above 1 GiB, all but snapshots are refused.
EVO_API evo_status evo_buffer_load(evo_buffer *buffer, const char *path, evo_error *error);

/// Replaces the file at `path` atomically: after any failure or crash it holds either the old
/// contents or the new. A pipe or device is simply written to. An incomplete buffer is refused.
EVO_API evo_status evo_buffer_save(const evo_buffer *buffer, const char *path, evo_error *error);

/// Releases the bytes and leaves an empty buffer.
EVO_API void evo_buffer_free(evo_buffer *buffer);

/// The version of these headers. A program built with them runs with any later library of the same
/// major version.
#define EVO_VERSION_MAJOR 1
/// Raised when something is added.
#define EVO_VERSION_MINOR 0
/// Raised when something is only corrected.
#define EVO_VERSION_PATCH 0

/// The version of the library in use, as "major.minor.patch".
EVO_API const char *evo_version(void);

#endif
