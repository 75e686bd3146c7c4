#include "support.h"

#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

static void assert_quoted(const char *text, evo_syntax syntax, const char *expected)
{
    evo_buffer buffer = {0};
    evo_buffer_quote(&buffer, text, syntax);
    ck_assert_str_eq(buffer.data, expected);
    evo_buffer_free(&buffer);
}

START_TEST(text_stays_text_in_every_syntax)
{
    assert_quoted("caf\xc3\xa9 \x1b[2J\xc2\x9b\xff", EVO_SYNTAX_TERMINAL,
                  "caf\xc3\xa9 \\x1b[2J\\x9b\\xff");
    assert_quoted("", EVO_SYNTAX_CSV, "");
    assert_quoted("a,\"b\"\n", EVO_SYNTAX_CSV, "\"a,\"\"b\"\"\\x0a\"");
    assert_quoted(" =1+1", EVO_SYNTAX_CSV, "' =1+1");
    assert_quoted("a\"\\\n\xc2\x9b\xff", EVO_SYNTAX_JSON, "\"a\\\"\\\\\\u000a\\u009b\\ufffd\"");
    assert_quoted("a\"\\N\n", EVO_SYNTAX_DOT, "\"a\\\"\\\\N\\\\x0a\"");
}
END_TEST

START_TEST(numbers_are_short_and_exact)
{
    const double numbers[] = {0.1, 1e6, -2.5e-9, NAN, 0.1 + 0.2, 1e300};
    evo_buffer buffer = {0};
    for (size_t i = 0; i < COUNT(numbers); i++) {
        evo_buffer_number(&buffer, numbers[i]);
        evo_buffer_print(&buffer, "|");
    }
    ck_assert_str_eq(buffer.data, "0.1|1000000|-2.5e-09||0.30000000000000004|1e+300|");
    evo_buffer_print(&buffer, "%5000d", 1);
    ck_assert_uint_eq(strlen(buffer.data), 5049);
    evo_buffer_free(&buffer);
}
END_TEST

START_TEST(long_message_keeps_its_place_and_its_reason)
{
    evo_error_set(&error, EVO_IO, "place %900s reason\x1b", "");
    assert_fails(evo_error_set(&error, EVO_INVALID, "outer: %s", error.message), EVO_INVALID,
                 "reason\\x1b");
    ck_assert_int_eq(evo_error_set(NULL, EVO_IO, "unheard"), EVO_IO);
}
END_TEST

START_TEST(save_replaces_a_file_and_keeps_its_mode_and_links)
{
    evo_buffer buffer = {0};
    evo_buffer_print(&buffer, "new");
    ck_assert(chmod(write_file("real", "old"), 0640) == 0 && symlink("real", "link") == 0);
    assert_ok(evo_buffer_save(&buffer, "link", &error));
    ck_assert_str_eq(read_file("real"), "new");
    struct stat about;
    ck_assert(stat("real", &about) == 0 && (about.st_mode & 0777) == 0640);

    assert_fails(evo_buffer_save(&buffer, "no/folder", &error), EVO_IO, "no/folder: cannot write");
    assert_fails(evo_buffer_save(&buffer, "/dev/full", &error), EVO_IO, "No space left");
    assert_fails(evo_buffer_load(&buffer, ".", &error), EVO_IO, "Is a directory");
    ck_assert(truncate("real", (off_t)3 << 30) == 0);
    assert_fails(evo_buffer_load(&buffer, "real", &error), EVO_BAD_FILE, "limit of 1 GiB");
    evo_buffer_free(&buffer);
}
END_TEST

TESTS(text_stays_text_in_every_syntax, numbers_are_short_and_exact,
      long_message_keeps_its_place_and_its_reason,
      save_replaces_a_file_and_keeps_its_mode_and_links)
