// A list of texts in one buffer, each ended by a zero. A command or a report is asked for with such
// a list: its name, and then each argument's key and value.
#ifndef WORDS_H
#define WORDS_H

#include <evosim/evosim.h>

enum { MOST_ARGUMENTS = 64 };

void add_word(evo_buffer *words, const char *word);
const char *word_after(const char *word);

// Adds the keys and values of text such as "with=wall radius=2", which may be NULL. A word without
// "=" continues the word before it, so that a value may hold spaces.
void add_settings(evo_buffer *words, const char *settings);

// evo_world_report(), or evo_world_tabulate().
typedef evo_status reporter(evo_world *world, const char *name, const evo_setting *arguments,
                            size_t count, evo_buffer *output, evo_error *error);

// Runs the command that `words` spell, or the report if there is a reporter.
evo_status perform_words(evo_world *world, const evo_buffer *words, reporter *report,
                         evo_buffer *output, evo_error *error);

evo_status lack_memory(evo_error *error);

#endif
