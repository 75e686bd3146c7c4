#include "words.h"

#include <string.h>

void add_word(evo_buffer *words, const char *word)
{
    evo_buffer_append(words, word, strlen(word) + 1);
}

const char *word_after(const char *word)
{
    return word + strlen(word) + 1;
}

void add_settings(evo_buffer *words, const char *settings)
{
    for (const char *gap = settings; gap && gap[strspn(gap, " ")];) {
        const char *word = gap + strspn(gap, " "), *end = word + strcspn(word, " ");
        size_t key = strspn(word, "abcdefghijklmnopqrstuvwxyz0123456789_");
        if (key > 0 && word[key] == '=') {
            evo_buffer_append(words, word, key);
            add_word(words, "");
            gap = word + key + 1;
        } else if (words->size > 0) {
            words->size--;
        }
        evo_buffer_append(words, gap, (size_t)(end - gap));
        add_word(words, "");
        gap = end;
    }
}

evo_status perform_words(evo_world *world, const evo_buffer *words, reporter *report,
                         evo_buffer *output, evo_error *error)
{
    if (words->incomplete)
        return lack_memory(error);
    evo_setting arguments[MOST_ARGUMENTS];
    size_t count = 0;
    for (const char *key = word_after(words->data); key < words->data + words->size;
         key = word_after(word_after(key))) {
        if (count == MOST_ARGUMENTS)
            return evo_error_set(error, EVO_INVALID, "%s is given more than %d arguments",
                                 words->data, MOST_ARGUMENTS);
        arguments[count++] = (evo_setting){key, word_after(key)};
    }
    return report ? report(world, words->data, arguments, count, output, error)
                  : evo_world_command(world, words->data, arguments, count, error);
}

evo_status lack_memory(evo_error *error)
{
    return evo_error_set(error, EVO_NO_MEMORY, "out of memory");
}
