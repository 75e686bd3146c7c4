#include "base/text.h"

#include "base/system.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NAME = 63 };
static const char blanks[] = " \t\r\n";

int evoi_formatv(char *text, size_t size, const char *format, va_list args)
{
    evoi_locale locale = evoi_locale_enter();
    int length = vsnprintf(text, size, format, args);
    evoi_locale_leave(locale);
    return length;
}

int evoi_format(char *text, size_t size, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    int length = evoi_formatv(text, size, format, args);
    va_end(args);
    return length;
}

static const char *format_shortest(char text[EVOI_NUMBER_MAX], double number, bool single)
{
    // A whole number is written out, so that a count never turns into 1e+06.
    if (fabs(number) < 0x1p53 && number == floor(number)) {
        snprintf(text, EVOI_NUMBER_MAX, "%lld", (long long)number);
        return text;
    }
    evoi_locale locale = evoi_locale_enter();
    for (int digits = single ? FLT_DIG : DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        evoi_format(text, EVOI_NUMBER_MAX, "%.*g", digits, number);
        if (single ? strtof(text, NULL) == (float)number : strtod(text, NULL) == number)
            break;
    }
    evoi_locale_leave(locale);
    return text;
}

const char *evoi_format_double(char text[EVOI_NUMBER_MAX], double number)
{
    return format_shortest(text, number, false);
}

const char *evoi_format_float(char text[EVOI_NUMBER_MAX], float number)
{
    return format_shortest(text, number, true);
}

bool evoi_parse_double(const char *text, double *number)
{
    if (strpbrk(text, "xX"))
        return false;
    char *end;
    evoi_locale locale = evoi_locale_enter();
    *number = strtod(text, &end);
    evoi_locale_leave(locale);
    return end != text && end[strspn(end, blanks)] == '\0' && isfinite(*number);
}

bool evoi_parse_u64(const char *text, uint64_t *number)
{
    text += strspn(text, blanks);
    char *end;
    errno = 0;
    *number = strtoull(text, &end, 10);
    if (isdigit((unsigned char)*text) && end[strspn(end, blanks)] == '\0')
        return errno == 0;
    double real;
    if (!evoi_parse_double(text, &real) || real < 0 || real >= 0x1p53 || real != floor(real))
        return false;
    *number = (uint64_t)real;
    return true;
}

size_t evoi_utf8_length(const char *text)
{
    const unsigned char *byte = (const unsigned char *)text;
    if (byte[0] < 0x80)
        return 1;
    if (byte[0] < 0xc2 || byte[0] > 0xf4)
        return 0;
    size_t length = byte[0] < 0xe0 ? 2 : byte[0] < 0xf0 ? 3 : 4;
    uint32_t code = byte[0] & (0x7fu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((byte[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (byte[i] & 0x3fu);
    }
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    bool surrogate = code >= 0xd800 && code < 0xe000;
    return code < least[length] || code > 0x10ffff || surrogate ? 0 : length;
}

size_t evoi_spell(const char **text, char spelled[EVOI_SPELLED_MAX])
{
    const unsigned char *byte = (const unsigned char *)*text;
    size_t length = evoi_utf8_length(*text);
    bool high_control = length == 2 && byte[0] == 0xc2 && byte[1] < 0xa0;
    if (length == 0 || byte[0] < 0x20 || byte[0] == 0x7f || high_control) {
        *text += high_control ? 2 : 1;
        return (size_t)snprintf(spelled, EVOI_SPELLED_MAX, "\\x%02x", byte[high_control]);
    }
    memcpy(spelled, *text, length);
    *text += length;
    return length;
}

bool evoi_is_name(const char *name)
{
    size_t length = name ? strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_") : 0;
    return length > 0 && length <= LONGEST_NAME && name[length] == '\0';
}

int evoi_name_index(const char *const *names, const char *name)
{
    for (int i = 0; names && names[i]; i++)
        if (strcmp(names[i], name) == 0)
            return i;
    return -1;
}

enum { LONGEST_SLIP = 2 };

static int folded(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter == '-' ? '_' : letter;
}

static size_t edit_distance(const char *from, const char *to)
{
    size_t length = strlen(to), row[LONGEST_NAME + 1];
    if (length > LONGEST_NAME || strlen(from) > LONGEST_NAME)
        return SIZE_MAX;
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *from; from++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replace = diagonal + (folded(*from) != folded(to[j - 1]));
            size_t skip = (row[j] < row[j - 1] ? row[j] : row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = replace < skip ? replace : skip;
        }
    }
    return row[length];
}

static bool shares_first_word(const char *wanted, const char *name)
{
    for (; *name && folded(*wanted) == folded(*name); wanted++, name++)
        if (*name == '_')
            return true;
    return false;
}

// A slip of the fingers is the likeliest. After that, the first word says most about what was
// meant: whoever asks for mutation_rate wants mutation_strength rather than activation_rate.
void evoi_hint_offer(evoi_hint *hint, const char *name)
{
    size_t distance = edit_distance(hint->wanted, name), length = strlen(hint->wanted);
    bool related = distance != SIZE_MAX && shares_first_word(hint->wanted, name);
    bool near = distance <= (length + 2) / 3 || (length >= 4 && strstr(name, hint->wanted));
    if (!related && distance > LONGEST_SLIP && distance != SIZE_MAX)
        distance += LONGEST_NAME;
    if ((near || related) && (!hint->nearest || distance < hint->distance)) {
        hint->nearest = name;
        hint->distance = distance;
    }
    size_t used = strlen(hint->text);
    snprintf(hint->text + used, sizeof hint->text - used, "%s%s",
             hint->offers++ ? ", " : "; choose from ", name);
}

const char *evoi_hint_text(evoi_hint *hint)
{
    if (hint->nearest)
        snprintf(hint->text, sizeof hint->text, "; did you mean \"%s\"?", hint->nearest);
    return strlen(hint->text) + 1 < sizeof hint->text ? hint->text : "";
}

const char *evoi_hint_among(evoi_hint *hint, const char *const *names)
{
    for (; names && *names; names++)
        evoi_hint_offer(hint, *names);
    return evoi_hint_text(hint);
}
