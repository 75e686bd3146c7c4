#include "base/threads.h"

#if EVOI_THREADS

#include "base/cpu.h"
#include "base/system.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    WORTH_WAKING_NS = 100000, // waking a thread and waiting for it costs a good part of this
    RANGES_PER_THREAD = 8,    // enough that one which starts late holds nobody up
};

typedef struct job {
    evoi_loop_fn *loop;
    void *context;
    size_t count, range;
    atomic_size_t next;
} job;

typedef struct evoi_crew {
    pthread_mutex_t lock;
    pthread_cond_t posted, finished;
    job *job;        // NULL once all its ranges are taken
    uint64_t serial; // of that job, so that a worker joins it once
    unsigned working, started;
    bool closing;
    int64_t process;
    pthread_t workers[];
} evoi_crew;

static void take_ranges(job *job)
{
    for (size_t begin; (begin = atomic_fetch_add(&job->next, job->range)) < job->count;) {
        size_t end = job->count - begin < job->range ? job->count : begin + job->range;
        job->loop(job->context, begin, end);
    }
}

static void *work(void *argument)
{
    evoi_crew *crew = argument;
    evoi_float_enter();
    uint64_t joined = 0;
    pthread_mutex_lock(&crew->lock);
    while (!crew->closing) {
        if (!crew->job || crew->serial == joined) {
            pthread_cond_wait(&crew->posted, &crew->lock);
            continue;
        }
        job *job = crew->job;
        joined = crew->serial;
        crew->working++;
        pthread_mutex_unlock(&crew->lock);
        take_ranges(job);
        pthread_mutex_lock(&crew->lock);
        if (--crew->working == 0)
            pthread_cond_signal(&crew->finished);
    }
    pthread_mutex_unlock(&crew->lock);
    return NULL;
}

static evoi_crew *start_crew(unsigned workers)
{
    evoi_crew *crew = calloc(1, sizeof *crew + workers * sizeof *crew->workers);
    if (!crew)
        return NULL;
    pthread_mutex_init(&crew->lock, NULL);
    pthread_cond_init(&crew->posted, NULL);
    pthread_cond_init(&crew->finished, NULL);
    crew->process = evoi_process_id();

    // Workers inherit a full mask, so that the host's signals go to the host's threads.
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    while (crew->started < workers
           && pthread_create(&crew->workers[crew->started], NULL, work, crew) == 0)
        crew->started++;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return crew;
}

void evoi_threads_stop(evoi_threads *threads)
{
    evoi_crew *crew = threads->crew;
    // A forked child has the crew's memory but none of its threads, and perhaps a lock held.
    if (crew && crew->process == evoi_process_id()) {
        pthread_mutex_lock(&crew->lock);
        crew->closing = true;
        pthread_cond_broadcast(&crew->posted);
        pthread_mutex_unlock(&crew->lock);
        for (unsigned i = 0; i < crew->started; i++)
            pthread_join(crew->workers[i], NULL);
        pthread_cond_destroy(&crew->finished);
        pthread_cond_destroy(&crew->posted);
        pthread_mutex_destroy(&crew->lock);
    }
    free(crew);
    threads->crew = NULL;
}

void evoi_threads_start(evoi_threads *threads)
{
    if (threads->crew && threads->crew->process != evoi_process_id())
        evoi_threads_stop(threads);
    if (!threads->crew && threads->count > 1)
        threads->crew = start_crew(threads->count - 1);
}

static void share(evoi_crew *crew, job *job)
{
    pthread_mutex_lock(&crew->lock);
    crew->job = job;
    crew->serial++;
    pthread_mutex_unlock(&crew->lock);
    pthread_cond_broadcast(&crew->posted);

    take_ranges(job);

    pthread_mutex_lock(&crew->lock);
    crew->job = NULL;
    while (crew->working > 0)
        pthread_cond_wait(&crew->finished, &crew->lock);
    pthread_mutex_unlock(&crew->lock);
}

void evoi_threads_run(evoi_threads *threads, size_t count, size_t grain, evoi_loop_fn *loop,
                      void *context)
{
    if (threads->count < 2 || count < 4 * grain) {
        loop(context, 0, count);
        return;
    }
    // The first range is timed, so no caller has to guess what its loop costs.
    size_t probe = (count / grain / 64 + 1) * grain;
    uint64_t start = evoi_clock_ns();
    loop(context, 0, probe);
    bool worth_it = (evoi_clock_ns() - start) * ((count - probe) / probe) > WORTH_WAKING_NS;

    if (worth_it)
        evoi_threads_start(threads);
    if (!worth_it || !threads->crew) {
        loop(context, probe, count);
        return;
    }
    size_t range = (count / grain / RANGES_PER_THREAD / threads->count + 1) * grain;
    share(threads->crew, &(job){loop, context, count, range, probe});
}

#else

void evoi_threads_run(evoi_threads *threads, size_t count, size_t grain, evoi_loop_fn *loop,
                      void *context)
{
    (void)threads, (void)grain;
    loop(context, 0, count);
}

void evoi_threads_start(evoi_threads *threads)
{
    (void)threads;
}

void evoi_threads_stop(evoi_threads *threads)
{
    (void)threads;
}

#endif
