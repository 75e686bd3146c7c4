#include "worlds.h"

#include <inttypes.h>

START_TEST(large_world_has_one_history)
{
    ck_assert_str_eq(formatted("%016" PRIx64, one_hash("critters", "preset=large", 1, 16)),
                     "321e62ae1c1cf411");
}
END_TEST

TESTS(large_world_has_one_history)
