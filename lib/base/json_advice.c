// Says what probably went wrong in a text that is not JSON. Jansson names the token that it stopped
// at, but the cause often shows only in what stands around that token.
#include "base/json.h"

#include <string.h>

static const char blanks[] = " \t\r\n", digits[] = "0123456789";

// Goes back from `end` over any of `characters`.
static const char *before(const char *text, const char *end, const char *characters)
{
    while (end > text && strchr(characters, end[-1]))
        end--;
    return end;
}

static bool ends_with(const char *text, const char *end, const char *ending)
{
    size_t length = strlen(ending);
    return (size_t)(end - text) >= length && memcmp(end - length, ending, length) == 0;
}

static bool stopped_at(const json_error_t *problem, const char *const *tokens)
{
    const char *near = strstr(problem->text, " near '");
    for (; near && *tokens; tokens++)
        if (strncmp(near + strlen(" near '"), *tokens, strlen(*tokens)) == 0)
            return true;
    return false;
}

#define STOPPED_AT(...) stopped_at(problem, (const char *const[]){__VA_ARGS__, NULL})

static const char *advise_on_size(const char *text, const char *end, const json_error_t *problem)
{
    if (strstr(problem->text, "real number"))
        return "; no number can pass 1.8e308";
    return ends_with(text, before(text, before(text, end, digits), ": \t\r\n"), "\"seed\"")
               ? "; a seed this large goes in quotes"
               : "; write a number this large with an exponent, as in 1e20";
}

static const char *advise_on_syntax(const char *text, const char *end, const json_error_t *problem)
{
    if (strstr(problem->text, "invalid escape"))
        return "; double each backslash, or write a path with /";
    if (STOPPED_AT("#") || (STOPPED_AT("/") && (*end == '/' || *end == '*')))
        return "; JSON has no comments";
    if (STOPPED_AT("'", "\xe2\x80\x98", "\xe2\x80\x9c", "\xe2\x80\x9d", "\xe2\x80\x9e"))
        return "; text goes in straight double quotes";
    if (STOPPED_AT("\xc2\xa0"))
        return "; that is a no-break space, so type a plain one";
    if (STOPPED_AT("True'", "TRUE'", "False'", "FALSE'", "None'", "NULL'"))
        return "; write true, false and null in small letters";
    if (STOPPED_AT("NaN'", "Infinity'"))
        return "; JSON has only finite numbers";
    if (STOPPED_AT("}", "]") && ends_with(text, before(text, end - 1, blanks), ","))
        return "; is there a comma too many?";
    if (STOPPED_AT("\"") && strncmp(problem->text, "'}' expected", strlen("'}' expected")) == 0)
        return "; is a comma missing before it?";
    const char *group = before(text, end, digits);
    if (group < end && ends_with(text, group, ",") && before(text, group - 1, digits) < group - 1)
        return "; write numbers with a decimal point and no commas";
    return "";
}

const char *evoi_json_advice(const char *text, const json_error_t *problem)
{
    // Where the token ends.
    const char *end = text + strnlen(text, problem->position > 0 ? (size_t)problem->position : 0);
    switch (json_error_code(problem)) {
    case json_error_numeric_overflow:
        return advise_on_size(text, end, problem);
    case json_error_premature_end_of_input:
        return "; the file is cut off, or lacks a closing bracket or quote";
    case json_error_invalid_utf8:
        return "; save the file as UTF-8";
    default:
        return end > text ? advise_on_syntax(text, end, problem) : "";
    }
}
