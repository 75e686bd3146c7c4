// Runs Jansson's parser so that a failed allocation is only an error.
//
// Jansson 2.14 ignores a failure to grow the buffer that holds the current token. It then drops a
// character, and if that was a closing quote it aborts. Only errno tells, and Jansson clears that
// at each number. So the text is fed a byte at a time, with a look at errno before each, and as the
// second item of an array whose first is a longer token than any in it. The buffer then does all
// its growing where a dropped character is harmless.
#include "base/json.h"
#include "base/system.h"

#include <errno.h>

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

json_t *evoi_json_decode(const char *text, size_t size, json_error_t *problem, bool *starved)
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
