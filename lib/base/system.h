// All that the library asks of the processor and the operating system. A port replaces system.c,
// files.c and threads.c.
#ifndef EVOI_SYSTEM_H
#define EVOI_SYSTEM_H

#include <evosim/status.h>

// The processor's vector instructions and its floating-point mode.

typedef enum evoi_simd { EVOI_SCALAR, EVOI_SSE2, EVOI_AVX2, EVOI_NEON } evoi_simd;

// The widest set that this processor has, or the one that EVOSIM_SIMD names.
evo_status evoi_simd_choose(evoi_simd *simd, evo_error *error);
const char *evoi_simd_name(evoi_simd simd);

// Sets the calling thread to round to nearest, keep subnormals and raise no traps. A host may have
// changed any of them: loading one library built with fast-math is enough.
typedef uint64_t evoi_float_mode;
evoi_float_mode evoi_float_enter(void);
void evoi_float_leave(evoi_float_mode previous);

// The memory that this process can hope to use: the machine's, or its job's if that is less.
size_t evoi_memory_size(void);

// The cores that this process may keep busy.
unsigned evoi_core_count(void);

// The bytes, and the cores' worth of time, that control groups allow; infinity for no limit. `root`
// goes before every path: "" but in tests.
double evoi_cgroup_memory(const char *root);
double evoi_cgroup_cores(const char *root);

uint64_t evoi_clock_ns(void);

// Zeroed memory straight from the system, on huge pages if it can. Untouched pages cost nothing.
enum { EVOI_HUGE_PAGE = 2 << 20 };
void *evoi_pages_map(size_t size);
void evoi_pages_unmap(void *pages, size_t size);

// Until evoi_locale_leave(), the calling thread reads and writes numbers as every other does: in
// the C locale, and rounding to nearest, since strtod and printf obey the rounding mode.
typedef struct evoi_locale {
    void *previous, *current;
    evoi_float_mode mode;
} evoi_locale;
evoi_locale evoi_locale_enter(void);
void evoi_locale_leave(evoi_locale locale);

// Appends UTF-16, which starts with a byte-order mark, as UTF-8. False if it is broken.
bool evoi_decode_utf16(const void *bytes, size_t size, evo_buffer *text);

// Shared objects. A NULL library stands for the program and all that it was linked with.
evo_status evoi_library_open(const char *path, void **library, evo_error *error);
void (*evoi_library_function(void *library, const char *name))(void);
void evoi_library_close(void *library);

// How a snapshot starts. A transfer that mangles binary files mangles this too.
#define EVOI_SNAPSHOT_MAGIC \
    "\x89"                  \
    "EVO\r\n\x1a\n"

typedef enum evoi_path_kind { EVOI_NOTHING, EVOI_FILE, EVOI_FOLDER } evoi_path_kind;
evoi_path_kind evoi_path_kind_of(const char *path);

// As evo_buffer_save(), with what `write` sends to the file through evoi_write_all(). It may be
// called again, for another file. Both return 0 or an errno.
typedef struct evoi_writer {
    int (*write)(int file, const void *context);
    const void *context;
} evoi_writer;
evo_status evoi_save(const char *path, evoi_writer writer, evo_error *error);
int evoi_write_all(int file, const void *bytes, size_t count);

// 0 if there is no telling, as for a pipe.
uint64_t evoi_file_size(const char *path);

// Appends the absolute path, without links or dots; or `path` itself, if nothing is there.
void evoi_real_path(const char *path, evo_buffer *real);

// Appends the path of each file under `folder`, with its zero, down to `depth` levels. Hidden ones
// are left out. Each entry takes one from `*budget`; a folder with more is refused.
// Folders that yield no path go to `unlisted`.
evo_status evoi_folder_list(const char *folder, int depth, size_t *budget, evo_buffer *paths,
                            evo_buffer *unlisted, evo_error *error);

// A pool of threads that share one loop at a time.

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
// Each range begins at a multiple of `grain`. If `threads` is NULL or none can be had, the caller
// does it all.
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
