// All that the library says: numbers and names, whatever the program's locale; buffers; and errors.
#ifndef EVOI_TEXT_H
#define EVOI_TEXT_H

#include <evosim/status.h>

#include <stdarg.h>

enum { EVOI_NUMBER_MAX = 32, EVOI_SPELLED_MAX = 8 };

// vsnprintf and snprintf in the C locale.
int evoi_formatv(char *text, size_t size, const char *format, va_list args);
int evoi_format(char *text, size_t size, const char *format, ...) EVO_PRINTF(3);

// The shortest decimal that reads back as the same double, or as the same float. Returns `text`.
const char *evoi_format_double(char text[EVOI_NUMBER_MAX], double number);
const char *evoi_format_float(char text[EVOI_NUMBER_MAX], float number);

// These take a whole string, with optional blanks around it. They refuse NaN and infinity.
bool evoi_parse_double(const char *text, double *number);
bool evoi_parse_u64(const char *text, uint64_t *number);

// The length of the UTF-8 character that starts `text`, or 0 if it is broken.
size_t evoi_utf8_length(const char *text);

// Takes one character from `*text` and writes it in a form that is safe on a terminal, without a
// terminator. Returns the number of bytes written.
size_t evoi_spell(const char **text, char spelled[EVOI_SPELLED_MAX]);

// Whether `name` can be a key anywhere: 1 to 63 small letters, digits and underscores.
bool evoi_is_name(const char *name);

// The index of `name` in a list that ends with NULL, or -1.
int evoi_name_index(const char *const *names, const char *name);

// Helps someone who asked for a name that does not exist. Start from `{.wanted = name}` and offer
// every name that does.
typedef struct evoi_hint {
    const char *wanted;
    const char *nearest;
    size_t distance;
    size_t offers;
    char text[200];
} evoi_hint;

void evoi_hint_offer(evoi_hint *hint, const char *name);

// `; did you mean "x"?`, or failing that `; choose from a, b, c`, or nothing if that is too long.
const char *evoi_hint_text(evoi_hint *hint);

// That text for a list of names that ends with NULL. It lasts until the end of the block.
#define EVOI_HINT(name, names) evoi_hint_among(&(evoi_hint){.wanted = (name)}, names)
const char *evoi_hint_among(evoi_hint *hint, const char *const *names);

// What the library's own writers need of a buffer beyond the public calls.

// The most bytes of text that the library reads at once, and so the most that it writes to be read.
enum { EVOI_LARGEST_TEXT = 1 << 30 };

// Makes room for `size` more bytes and returns where they go, or NULL. Call evoi_buffer_commit()
// with the number that were written.
char *evoi_buffer_reserve(evo_buffer *buffer, size_t size);
void evoi_buffer_commit(evo_buffer *buffer, size_t size);

void evoi_buffer_text(evo_buffer *buffer, const char *text);

// How a writer ends: success, or out of memory if the buffer is incomplete.
evo_status evoi_buffer_status(const evo_buffer *buffer, evo_error *error);

// Shorthands for the failures that every layer reports.

evo_status evoi_error_setv(evo_error *error, evo_status status, const char *format, va_list args);

// evo_error_set(), in a form that lets the compiler and the analyser see the status.
#define EVOI_FAIL(error, status, ...) \
    (evo_error_set(error, status, __VA_ARGS__), (evo_status)(status))

#define EVOI_NO_MEMORY(error) EVOI_FAIL(error, EVO_NO_MEMORY, "out of memory")

// For a public function that was passed NULL where it needs something.
#define EVOI_NULL_ARGUMENT(error) \
    EVOI_FAIL(error, EVO_INVALID, "%s: a required argument is NULL", __func__)

// Returns the status of `outcome`, and gives a failure to `error`, which may be NULL.
evo_status evoi_error_pass(const evo_error *outcome, evo_error *error);

// Reports what a callback returned. It may have failed without a message, or with a made-up status.
evo_status evoi_callback_failed(evo_error *error, evo_status status, const evo_error *reported,
                                const char *who);

#endif
