// A pool of threads that share one loop at a time.
#ifndef EVOI_THREADS_H
#define EVOI_THREADS_H

#include <evosim/status.h>

enum { EVOI_MAX_THREADS = 1024 };

// Start from `{.count = n}`, where n includes the caller. No thread starts until a loop is long
// enough to pay for it. After a fork, the child starts its own.
typedef struct evoi_threads {
    unsigned count;
    bool eager; // shares even a short loop, as a check wants
    struct evoi_crew *crew;
} evoi_threads;

typedef void evoi_loop_fn(void *context, size_t begin, size_t end);

// Calls `loop` on ranges that together cover 0 to `count` once, and returns when all are done.
// Each range begins at a multiple of `grain`. If threads cannot be had, the caller does it all.
void evoi_threads_run(evoi_threads *threads, size_t count, size_t grain, evoi_loop_fn *loop,
                      void *context);

// Starts the threads now, if they can be had.
void evoi_threads_start(evoi_threads *threads);

// The same for a few large items, of which none can be spared to be timed. Together they copy about
// `words` words.
void evoi_threads_share(evoi_threads *threads, size_t count, size_t words, evoi_loop_fn *loop,
                        void *context);

// Ends the threads. The pool stays usable.
void evoi_threads_stop(evoi_threads *threads);

#endif
