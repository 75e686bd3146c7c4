#include "base/system.h"

#if EVOI_THREADS

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    WORTH_WAKING_NS = 100000, // waking a thread and waiting for it costs a good part of this
    WORDS_PER_NS = 4,
    // A step's phases follow one another closely, so a thread that has finished one stays awake
    // about as long as a wake-up would take. It yields the core meanwhile.
    LINGER_NS = 100000,
};

typedef struct job {
    evoi_loop_fn *loop;
    void *context;
    size_t count, grain, least, parts;
    atomic_size_t next;
} job;

typedef struct evoi_crew {
    pthread_mutex_t lock;
    pthread_cond_t posted, finished;
    job *job;           // NULL once all its ranges are taken
    atomic_uint serial; // of that job, so that a worker joins it once
    atomic_uint working;
    unsigned started;
    bool closing;
    pid_t process;
    pthread_t workers[];
} evoi_crew;

// Each range is a share of what is left, so that all threads end at nearly the same time.
static void take_ranges(job *job)
{
    for (size_t begin = atomic_load(&job->next); begin < job->count;) {
        size_t left = job->count - begin, size = left / job->parts / job->grain * job->grain;
        size = size > job->least ? size : job->least;
        size_t end = size < left ? begin + size : job->count;
        if (atomic_compare_exchange_weak(&job->next, &begin, end)) {
            job->loop(job->context, begin, end);
            begin = atomic_load(&job->next);
        }
    }
}

static void linger_while(const atomic_uint *value, bool equal, unsigned other)
{
    for (uint64_t end = evoi_clock_ns() + LINGER_NS;
         (atomic_load(value) == other) == equal && evoi_clock_ns() < end;)
        sched_yield();
}

static void *work(void *argument)
{
    evoi_crew *crew = argument;
    evoi_float_enter();
    unsigned joined = 0;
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
        pthread_mutex_unlock(&crew->lock);
        linger_while(&crew->serial, true, joined);
        pthread_mutex_lock(&crew->lock);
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
    crew->process = getpid();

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
    if (crew && crew->process == getpid()) {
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
    if (threads->crew && threads->crew->process != getpid())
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

    linger_while(&crew->working, false, 0);
    pthread_mutex_lock(&crew->lock);
    crew->job = NULL;
    while (crew->working > 0)
        pthread_cond_wait(&crew->finished, &crew->lock);
    pthread_mutex_unlock(&crew->lock);
}

// Does what is left of a job that will take one thread about `ns`.
static void finish(evoi_threads *threads, job *job, uint64_t ns)
{
    bool worth_it = threads->count > 1 && (threads->eager || ns > WORTH_WAKING_NS);
    if (worth_it)
        evoi_threads_start(threads);
    if (worth_it && threads->crew)
        share(threads->crew, job);
    else
        job->loop(job->context, job->next, job->count);
}

void evoi_threads_run(evoi_threads *threads, size_t count, size_t grain, evoi_loop_fn *loop,
                      void *context)
{
    if (!threads || threads->count < 2 || count < 4 * grain) {
        loop(context, 0, count);
        return;
    }
    // The first range is timed, so no caller has to guess what its loop costs.
    size_t probe = (count / grain / 128 + 1) * grain, parts = 3 * (size_t)threads->count;
    uint64_t start = evoi_clock_ns();
    loop(context, 0, probe);
    uint64_t ns = (evoi_clock_ns() - start) * ((count - probe) / probe);
    size_t least = (count / grain / parts / 32 + 1) * grain;
    finish(threads, &(job){loop, context, count, grain, least, parts, probe}, ns);
}

void evoi_threads_share(evoi_threads *threads, size_t count, size_t words, evoi_loop_fn *loop,
                        void *context)
{
    finish(threads, &(job){loop, context, count, 1, 1, SIZE_MAX, 0}, words / WORDS_PER_NS);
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

void evoi_threads_share(evoi_threads *threads, size_t count, size_t words, evoi_loop_fn *loop,
                        void *context)
{
    evoi_threads_run(threads, count, words, loop, context);
}

void evoi_threads_stop(evoi_threads *threads)
{
    (void)threads;
}

#endif
