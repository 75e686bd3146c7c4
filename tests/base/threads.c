#include "support.h"

#include "base/system.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ITEMS = 1003, GRAIN = 8 };

typedef struct visits {
    int counts[ITEMS];
    pthread_t visitors[ITEMS];
} visits;

static void visit_slowly(void *context, size_t begin, size_t end)
{
    visits *visits = context;
    usleep(5000);
    for (size_t i = begin; i < end; i++) {
        visits->counts[i] += begin % GRAIN == 0;
        visits->visitors[i] = pthread_self();
    }
}

// Whether every item is visited once, and some of them by another thread.
static bool work_is_shared(evoi_threads *threads)
{
    visits visits = {0};
    evoi_threads_run(threads, ITEMS, GRAIN, visit_slowly, &visits);
    bool once = true, shared = false;
    for (size_t i = 0; i < ITEMS; i++) {
        once &= visits.counts[i] == 1;
        shared |= !pthread_equal(visits.visitors[i], pthread_self());
    }
    return once && shared;
}

START_TEST(long_loops_are_shared_and_cover_every_item_once)
{
    evoi_threads threads = {.count = 7};
    for (int round = 0; round < 5; round++)
        ck_assert(work_is_shared(&threads));
    evoi_threads_stop(&threads);
    ck_assert(work_is_shared(&threads));
    evoi_threads_stop(&threads);
}
END_TEST

START_TEST(short_loop_starts_no_thread)
{
    evoi_threads threads = {.count = 7};
    visits visits = {0};
    evoi_threads_run(&threads, 3 * GRAIN, GRAIN, visit_slowly, &visits);
    ck_assert_ptr_null(threads.crew);
    ck_assert_int_eq(visits.counts[3 * GRAIN - 1], 1);
}
END_TEST

START_TEST(forked_child_starts_threads_of_its_own)
{
#ifdef __SANITIZE_THREAD__
    skip_test("ThreadSanitizer cannot follow threads that start after a fork");
#endif
    evoi_threads threads = {.count = 3};
    ck_assert(work_is_shared(&threads));
    pid_t child = fork();
    bool shared = work_is_shared(&threads);
    evoi_threads_stop(&threads);
    if (child == 0)
        _exit(!shared);
    int status;
    ck_assert(shared && waitpid(child, &status, 0) == child && status == 0);
}
END_TEST

TESTS(long_loops_are_shared_and_cover_every_item_once, short_loop_starts_no_thread,
      forked_child_starts_threads_of_its_own)
