#include "support.h"

#include "base/heap.h"

START_TEST(what_fitted_the_budget_once_fits_again)
{
    evoi_heap heap = {.budget = 1020000};
    evoi_scratch scratch = {.heap = &heap};
    for (int call = 0; call < 3; call++) {
        for (int block = 0; block < 4; block++)
            ck_assert_ptr_nonnull(evoi_scratch_take(&scratch, 250000, 1, &error));
        evoi_scratch_reset(&scratch);
    }
    ck_assert_ptr_null(evoi_scratch_take(&scratch, 1020000, 1, &error));
    evoi_scratch_free(&scratch);
    ck_assert_uint_eq(heap.used, 0);
}
END_TEST

TESTS(what_fitted_the_budget_once_fits_again)
