#include "words.h"

#include <getopt.h>
#include <string.h>

bool is_csv(const char *text)
{
    size_t header = strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789_,");
    return text[header] == '\n' && memchr(text, ',', header);
}

bool is_spelled_out(const char *name, bool has_value, char **argv)
{
    const char *word = argv[optind - 1 - (has_value && optarg == argv[optind - 1])];
    return strcspn(word + 2, "=") == strlen(name);
}
