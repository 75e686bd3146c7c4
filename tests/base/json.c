#include "support.h"

#include <evosim/json.h>

static evo_json *json;

static evo_status parse(const char *text)
{
    evo_json_destroy(json);
    return evo_json_parse(text, strlen(text), "f.json", &json, &error);
}

START_TEST(errors_name_the_line_key_and_value)
{
    assert_ok(parse("{\"odd \\\" ]}\": [true, {}],\n"
                    " \"herd\": [{\"age\": 1},\n"
                    "          {\"tame\": true,\n"
                    "           \"age\": -2.50, \"name\": \"Dee\"}]}"));
    evo_node herd = evo_node_get(evo_json_root(json, &error), "herd"), deer = evo_node_at(herd, 1);
    ck_assert(evo_node_flag(evo_node_get(deer, "tame")));
    ck_assert_int_eq(evo_node_integer(evo_node_get(deer, "age"), 3, 9), 3);
    evo_node_text(evo_node_get(deer, "later"));
    assert_fails(error.status, EVO_BAD_FILE,
                 "f.json:4: herd[1].age is -2.50; expected a whole number from 3 to 9");
    evo_node_real(evo_node_get(deer, "tame"), 0, 0.5);
    assert_fails(error.status, EVO_BAD_FILE,
                 ":3: herd[1].tame is true; expected a number from 0 to 0.5");
    evo_node_text(evo_node_get(evo_node_get(deer, "mother"), "name"));
    assert_fails(error.status, EVO_BAD_FILE, ":3: herd[1].mother is missing; expected an object");
    evo_node_choice(evo_node_get(deer, "name"), (const char *[]){"Doe", "Buck", NULL});
    assert_fails(error.status, EVO_BAD_FILE, "did you mean \"Doe\"?");
    evo_node_length(herd, 3, 3);
    assert_fails(error.status, EVO_BAD_FILE, ":2: herd is an array of 2; expected 3");
    evo_node_at(evo_json_root(json, &error), 0);
    assert_fails(error.status, EVO_BAD_FILE, ":1: the document is an object; expected an array");
}
END_TEST

START_TEST(members_come_in_file_order_and_whole_numbers_in_any_spelling)
{
    assert_ok(parse("\xef\xbb\xbf{\"c\": 1000,\r\n\"a\": 1e3, \"b\": 1000.0}"));
    const char *keys = "cab";
    for (evo_node member = evo_node_first(evo_json_root(json, &error)); evo_node_type_of(member);
         member = evo_node_next(member)) {
        ck_assert_int_eq(member.key[0], *keys++);
        ck_assert_int_eq(evo_node_integer(member, 0, 5000), 1000);
    }
    ck_assert_str_eq(keys, "");
}
END_TEST

START_TEST(utf16_reads_in_both_byte_orders)
{
    const char *files[] = {"\xff\xfe[\0\"\0\xe9\0\"\0]\0", "\xfe\xff\0[\0\"\0\xe9\0\"\0]"};
    for (size_t i = 0; i < COUNT(files); i++) {
        assert_fails(evo_json_parse(files[i], 11, "f", &json, &error), EVO_BAD_FILE, "UTF-16");
        assert_ok(evo_json_parse(files[i], 12, "f", &json, &error));
        ck_assert_str_eq(evo_node_text(evo_node_at(evo_json_root(json, &error), 0)), "\xc3\xa9");
        evo_json_destroy(json);
    }
}
END_TEST

START_TEST(broken_syntax_gets_its_line_and_advice)
{
    assert_fails(parse(" \n"), EVO_BAD_FILE, "f.json: the file is empty");
    assert_fails(parse("{\"a\": [1,"), EVO_BAD_FILE, "cut off");
    assert_fails(parse("{\n\"a\": 1, // one\n}"), EVO_BAD_FILE, "f.json:2:");
    assert_fails(parse("{\n\"a\": 1, // one\n}"), EVO_BAD_FILE, "no comments");
    assert_fails(parse("{\"a\": 1,}"), EVO_BAD_FILE, "comma too many");
    assert_fails(parse("[1,]"), EVO_BAD_FILE, "comma too many");
    assert_fails(parse("{\"a\": 1, \"a\": 2}"), EVO_BAD_FILE, "duplicate");
    assert_fails(parse("[\"caf\xe9\"]"), EVO_BAD_FILE, "save the file as UTF-8");
    assert_fails(evo_json_parse("[1\0,\"a\"]", 8, "f.json", &json, &error), EVO_BAD_FILE,
                 "f.json: not JSON: byte 3 is zero");
    static char deep[100000];
    assert_fails(parse(memset(deep, '[', sizeof deep - 1)), EVO_BAD_FILE, "depth");
    assert_fails(evo_json_load("absent.json", &json, &error), EVO_IO, "absent.json: cannot read");
}
END_TEST

START_TEST(advice_names_the_cause_or_is_left_out)
{
    static const char *const cases[][2] = {
        {"{\"seed\" : 18446744073709551615}", "; a seed this large goes in quotes"},
        {"{\"seed\": 1, \"steps\": 18446744073709551615}", "; write a number this large with"},
        {"[-100000000000000000000]", "; write a number this large with an exponent"},
        {"{\"seed\": 1e999}", "; no number can pass 1.8e308"},
        {"{\"a\": [1]", "; the file is cut off, or lacks a closing"},
        {"{\"a\": 1 ,\n }", "; is there a comma too many?"},
        {"{\"a\": 1\n \"b\": 2}", "; is a comma missing before it?"},
        {"{\"a\": 0,5}", "; write numbers with a decimal point and no commas"},
        {"{\"a\": 1 /* one */}", "; JSON has no comments"},
        {"# one\n{}", "; JSON has no comments"},
        {"{'a': 1}", "; text goes in straight double quotes"},
        {"{\xe2\x80\x9c"
         "a\xe2\x80\x9d: 1}",
         "; text goes in straight double quotes"},
        {"{\"a\":\xc2\xa0"
         "1}",
         "; that is a no-break space"},
        {"{\"a\": True}", "; write true, false and null in small letters"},
        {"{\"a\": \"C:\\Users\"}", "; double each backslash"},
        {"\x89"
         "EVO\r\n",
         "this is a snapshot"},
        {"[NaN]", "; JSON has only finite numbers"},
        {"{\"a\": 1/2}", NULL},
        {"{\"a\": ]", NULL},
        {"{\"a\"}", NULL},
        {"[1}", NULL},
        {"{}}", NULL},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        ck_assert_int_eq(parse(cases[i][0]), EVO_BAD_FILE);
        if (cases[i][1])
            assert_contains(error.message, cases[i][1]);
        else
            ck_assert_msg(!strchr(error.message, ';'), "%s", error.message);
    }
    assert_ok(parse("[\"0.5\"]"));
    evo_node_real(evo_node_at(evo_json_root(json, &error), 0), 0, 1);
    assert_fails(error.status, EVO_BAD_FILE, "expected a number from 0 to 1, without quotes");
}
END_TEST

TESTS(advice_names_the_cause_or_is_left_out, errors_name_the_line_key_and_value,
      members_come_in_file_order_and_whole_numbers_in_any_spelling, utf16_reads_in_both_byte_orders,
      broken_syntax_gets_its_line_and_advice)
