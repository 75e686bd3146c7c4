// The linker sends the library's allocations here to be counted.
#define INPUTS(INPUT)                                                                        \
    INPUT(double, a_name_of_sixty_three_letters_which_is_the_most_that_one_may_be, 0, -1, 1, \
          "Unused")
#define KINDS(KIND) KIND(stone, 1, 0, 0xffffff)
#include <evosim/rules.h>

static void rest(evo_ctx *c, agent *me)
{
    (void)c, (void)me;
}

EVO_WORLD(stage, "Nothing happens")
{
    EVO_EACH(rest);
}

#include "../rules/stage.h"

static int allocations;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names
void *__real_malloc(size_t), *__real_calloc(size_t, size_t), *__real_realloc(void *, size_t);
void *__wrap_malloc(size_t size), *__wrap_calloc(size_t count, size_t size),
    *__wrap_realloc(void *block, size_t size);

void *__wrap_malloc(size_t size)
{
    allocations++;
    return __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    allocations++;
    return __real_calloc(count, size);
}

void *__wrap_realloc(void *block, size_t size)
{
    allocations++;
    return __real_realloc(block, size);
}
// NOLINTEND(bugprone-reserved-identifier)

START_TEST(longest_input_is_recorded_with_no_allocation)
{
    const char *name = "a_name_of_sixty_three_letters_which_is_the_most_that_one_may_be";
    ck_assert_uint_eq(strlen(name), 63);
    evo_world *made = stage("", 1);
    assert_ok(evo_world_reserve(made, 1, 0, &error));
    allocations = 0;
    for (int i = 0; i < 50; i++)
        assert_ok(evo_world_input(made, name, -2.2250738585072014e-308, &error));
    ck_assert_int_eq(allocations, 0);

    evo_buffer text = {0};
    assert_ok(evo_world_write_scenario(made, &text, &error));
    ck_assert_int_gt(allocations, 0);
    assert_contains(text.data, formatted("{\"%s\": -2.2250738585072014e-308}}\n", name));
    evo_buffer_free(&text);
}
END_TEST

TESTS(longest_input_is_recorded_with_no_allocation)
