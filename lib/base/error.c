#include "base/error.h"

#include "base/text.h"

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
