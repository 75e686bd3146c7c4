// Reports that are tables: what a model fills, and what a caller gets.
#include "drift.h"
#include "worlds.h"

#include <math.h>

static void (*body)(evo_step *step);

static void run_body(evo_step *step, const void *arguments)
{
    (void)arguments;
    body(step);
}

static const evo_param header[] = {{"header", EVO_FLAG, 0, true, .help = "Whether to name them"}};
static const evo_command reports[] = {{"table", run_body, EVO_ARRAY(header), sizeof(bool), "Any"}};

static evo_world *world_that_reports(void (*report)(evo_step *step))
{
    evo_model_def def = drift_model;
    def.reports = def.commands = (evo_array)EVO_ARRAY(reports);
    body = report;
    evo_registry *registry = registry_with(&def);
    static evo_world *world;
    evo_world_destroy(world);
    world = NULL;
    assert_ok(try_world(registry, def.name, "memory_limit=2000000", 1, &world));
    evo_registry_destroy(registry);
    return world;
}

static void no_rows(evo_step *step)
{
    evo_step_report_columns(step, EVO_I64, "id  count");
    evo_step_report_columns(step, EVO_STRING, "name");
    evo_step_report_columns(step, EVO_F64, "share");
}

static void add_row(evo_step *step, double count, const char *name, double share)
{
    evo_step_report_number(step, 7);
    evo_step_report_number(step, count);
    evo_step_report_text(step, name);
    evo_step_report_number(step, share);
}

static void two_rows(evo_step *step)
{
    no_rows(step);
    add_row(step, 1e15, "=fox, \"red\"", 0.1);
    add_row(step, -2, NULL, NAN);
}

static void text_alone(evo_step *step)
{
    evo_buffer_print(evo_step_output(step), "a,b\n");
}

START_TEST(table_is_written_as_csv_in_which_text_stays_text)
{
    const char *rows = "7,1000000000000000,\"'=fox, \"\"red\"\"\",0.1\n7,-2,,\n";
    evo_world *world = world_that_reports(two_rows);
    ck_assert_str_eq(report_of(world, "table", ""), formatted("id,count,name,share\n%s", rows));
    ck_assert_str_eq(report_of(world, "table", "header=false"), rows);
    ck_assert_ptr_null(evo_world_column(world, EVO_REPORT_TABLE, 0));
    ck_assert_str_eq(report_of(world_that_reports(no_rows), "table", ""), "id,count,name,share\n");
}

START_TEST(caller_reads_the_table_with_its_types_and_its_text_unquoted)
{
    evo_world *world = world_that_reports(two_rows);
    uint64_t hash = evo_world_hash(world);
    evo_buffer text = {0};
    assert_ok(evo_world_tabulate(world, "table", NULL, 0, &text, &error));
    ck_assert_str_eq(text.data, "");
    ck_assert_uint_eq(evo_world_rows(world, EVO_REPORT_TABLE), 2);
    const evo_column *count = evo_world_column(world, EVO_REPORT_TABLE, 1);
    ck_assert(strcmp(count->name, "count") == 0 && count->type == EVO_I64);
    ck_assert_ptr_null(evo_world_column(world, EVO_REPORT_TABLE, 4));
    ck_assert(column_of(world, EVO_REPORT_TABLE, "id")[1] == 7);
    ck_assert(column_of(world, EVO_REPORT_TABLE, "share")[0] == 0.1);
    ck_assert_str_eq(evo_world_read_text(world, EVO_REPORT_TABLE, "name", 0), "=fox, \"red\"");
    ck_assert_uint_eq(evo_world_hash(world), hash);

    body = text_alone;
    assert_ok(evo_world_tabulate(world, "table", NULL, 0, &text, &error));
    ck_assert_str_eq(text.data, "a,b\n");
    ck_assert_ptr_null(evo_world_column(world, EVO_REPORT_TABLE, 0));
    evo_buffer_free(&text);
}

static void many_rows(evo_step *step)
{
    no_rows(step);
    for (int i = 0; i < 100000; i++)
        add_row(step, i, "hare", 1);
}

START_TEST(table_takes_nothing_from_the_memory_limit)
{
    evo_world *world = world_that_reports(many_rows);
    size_t memory = evo_world_memory(world);
    assert_contains(report_of(world, "table", ""), "\n7,99999,hare,1\n");
    ck_assert_uint_eq(evo_world_memory(world), memory);
}

static int mistake;

static void make_a_mistake(evo_step *step)
{
    if (mistake > 0)
        two_rows(step);
    if (mistake == 0 || mistake == 1)
        evo_step_report_number(step, 1);
    else if (mistake == 2)
        evo_step_report_text(step, "in a column of numbers");
    else if (mistake == 3)
        add_row(step, NAN, "in a column of whole numbers", 1);
    else
        evo_step_report_columns(step, EVO_F64, "late");
}

START_TEST(what_does_not_fit_the_table_fails_the_report_and_writes_nothing)
{
    static const char *const words[] = {"evo_step_report_number", "last row of table is not full",
                                        "evo_step_report_text", "evo_step_report_number",
                                        "evo_step_report_columns"};
    evo_world *world = world_that_reports(make_a_mistake);
    evo_buffer text = {0};
    for (mistake = 0; mistake < (int)COUNT(words); mistake++)
        assert_fails(evo_world_report(world, "table", NULL, 0, &text, &error), EVO_CALLBACK,
                     words[mistake]);
    ck_assert_uint_eq(text.size, 0);
    evo_buffer_free(&text);
    assert_ok(evo_world_step(world, 1, &error));
    body = no_rows;
    assert_fails(try_command(world, "table", ""), EVO_CALLBACK, "outside a report");
}

TESTS(table_is_written_as_csv_in_which_text_stays_text,
      caller_reads_the_table_with_its_types_and_its_text_unquoted,
      table_takes_nothing_from_the_memory_limit,
      what_does_not_fit_the_table_fails_the_report_and_writes_nothing)
