// Telling what a piece of text is, for the command and the window alike.
#ifndef WORDS_H
#define WORDS_H

#include <stdbool.h>

// Whether a report starts with a header of CSV.
bool is_csv(const char *text);

// Whether the option that getopt_long has just found was written in full. It takes any unambiguous
// prefix, and those are refused, or a new option could break a script.
bool is_spelled_out(const char *name, bool has_value, char **argv);

#endif
