// Shorthands for the failures that every layer reports.
#ifndef EVOI_ERROR_H
#define EVOI_ERROR_H

#include <evosim/status.h>

#include <stdarg.h>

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
