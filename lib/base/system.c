// What the library asks of the operating system and the processor, apart from files and threads.
#include "base/system.h"

#include "base/text.h"

#include <fcntl.h>
#include <fenv.h>
#include <iconv.h>
#include <limits.h>
#include <locale.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#if EVOI_PLUGINS
#include <dlfcn.h>
#endif

size_t evoi_memory_size(void)
{
    long pages = sysconf(_SC_PHYS_PAGES), page_size = sysconf(_SC_PAGESIZE);
    double machine = pages > 0 && page_size > 0 ? (double)pages * (double)page_size : INFINITY;
    double least = fmin(machine, evoi_cgroup_memory(""));
    return least < (double)(SIZE_MAX / 2) ? (size_t)least : SIZE_MAX / 2;
}

unsigned evoi_core_count(void)
{
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        cores = CPU_COUNT(&allowed);
#endif
    return (unsigned)fmax(1, fmin((double)cores, ceil(evoi_cgroup_cores(""))));
}

uint64_t evoi_clock_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static size_t whole_pages(size_t size)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    return (size + page - 1) / page * page;
}

void *evoi_pages_map(size_t size)
{
    // A huge page must be aligned, so map one too many and give back both ends.
    size = whole_pages(size);
    char *mapped = mmap(NULL, size + EVOI_HUGE_PAGE, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED) // NOLINT(performance-no-int-to-ptr): the system's own constant
        return NULL;
    size_t lead = -(uintptr_t)mapped % EVOI_HUGE_PAGE;
    if (lead > 0)
        munmap(mapped, lead);
    munmap(mapped + lead + size, EVOI_HUGE_PAGE - lead);
#ifdef MADV_HUGEPAGE
    madvise(mapped + lead, size, MADV_HUGEPAGE);
#endif
    return mapped + lead;
}

void evoi_pages_unmap(void *pages, size_t size)
{
    munmap(pages, whole_pages(size));
}

evoi_locale evoi_locale_enter(void)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    return (evoi_locale){
        .previous = plain ? uselocale(plain) : NULL, .current = plain, .mode = evoi_float_enter()};
}

void evoi_locale_leave(evoi_locale locale)
{
    evoi_float_leave(locale.mode);
    if (!locale.current)
        return;
    uselocale(locale.previous);
    freelocale(locale.current);
}

bool evoi_decode_utf16(const void *bytes, size_t size, evo_buffer *text)
{
    size_t room = size / 2 * 3, left = room;
    char *in = (char *)bytes, *out = evoi_buffer_reserve(text, room);
    if (!out)
        return false;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return false;
    bool whole = iconv(converter, &in, &size, &out, &left) != (size_t)-1;
    iconv_close(converter);
    evoi_buffer_commit(text, room - left);
    return whole;
}

#if EVOI_PLUGINS

evo_status evoi_library_open(const char *path, void **library, evo_error *error)
{
    // Given no slash, dlopen would search the system's folders and not the current one.
    evo_buffer explicit = {0};
    evo_buffer_print(&explicit, "%s%s", strchr(path, '/') ? "" : "./", path);
    evo_status status = evoi_buffer_status(&explicit, error);
    *library = status ? NULL : dlopen(explicit.data, RTLD_NOW | RTLD_LOCAL);
    if (!status && !*library)
        status = EVOI_FAIL(error, EVO_BAD_FILE, "cannot load the plug-in: %s", dlerror());
    evo_buffer_free(&explicit);
    return status;
}

void (*evoi_library_function(void *library, const char *name))(void)
{
    void *address = dlsym(library ? library : RTLD_DEFAULT, name);
    void (*function)(void);
    memcpy(&function, &address, sizeof function);
    return function;
}

void evoi_library_close(void *library)
{
    dlclose(library);
}

#else

evo_status evoi_library_open(const char *path, void **library, evo_error *error)
{
    *library = NULL;
    return EVOI_FAIL(error, EVO_INVALID, "%s: this build of libevosim loads no plug-ins", path);
}

void (*evoi_library_function(void *library, const char *name))(void)
{
    (void)library, (void)name;
    return NULL;
}

void evoi_library_close(void *library)
{
    (void)library;
}

#endif

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

static const char *const names[] = {"scalar", "sse2", "avx2", "neon", NULL};

static bool supported(evoi_simd simd)
{
#if defined(__x86_64__)
    return simd == EVOI_AVX2 ? __builtin_cpu_supports("avx2") : simd != EVOI_NEON;
#elif defined(__aarch64__)
    return simd == EVOI_SCALAR || simd == EVOI_NEON;
#else
    return simd == EVOI_SCALAR;
#endif
}

evo_status evoi_simd_choose(evoi_simd *simd, evo_error *error)
{
    const char *forced = getenv("EVOSIM_SIMD");
    int wanted = forced && *forced ? evoi_name_index(names, forced) : -1;
    evoi_hint hint = {.wanted = ""};
    *simd = EVOI_SCALAR;
    for (int i = 0; names[i]; i++) {
        if (!supported((evoi_simd)i))
            continue;
        *simd = (evoi_simd)i;
        if (i == wanted)
            return EVO_OK;
        evoi_hint_offer(&hint, names[i]);
    }
    if (forced && *forced)
        return EVOI_FAIL(error, EVO_INVALID, "EVOSIM_SIMD is \"%s\", which this processor lacks%s",
                         forced, evoi_hint_text(&hint));
    return EVO_OK;
}

const char *evoi_simd_name(evoi_simd simd)
{
    return names[simd];
}

#if defined(__x86_64__)

enum { STANDARD_MODE = 0x1f80, EXCEPTION_FLAGS = 0x3f };

// The x87 unit has a rounding mode of its own, and that is the one that strtod and printf obey.
static evoi_float_mode current_mode(void)
{
    return (evoi_float_mode)fegetround() << 32 | (_mm_getcsr() & ~(unsigned)EXCEPTION_FLAGS);
}

static void set_mode(evoi_float_mode mode)
{
    fesetround((int)(mode >> 32));
    _mm_setcsr((unsigned)mode);
}

#elif defined(__aarch64__)

enum { STANDARD_MODE = 0 };

static evoi_float_mode current_mode(void)
{
    evoi_float_mode mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}

static void set_mode(evoi_float_mode mode)
{
    __asm__ volatile("msr fpcr, %0" : : "r"(mode));
}

#else

enum { STANDARD_MODE = FE_TONEAREST };

static evoi_float_mode current_mode(void)
{
    return (evoi_float_mode)fegetround();
}

static void set_mode(evoi_float_mode mode)
{
    fesetround((int)mode);
}

#endif

evoi_float_mode evoi_float_enter(void)
{
    evoi_float_mode previous = current_mode();
    if (previous != STANDARD_MODE)
        set_mode(STANDARD_MODE);
    return previous;
}

void evoi_float_leave(evoi_float_mode previous)
{
    if (previous != STANDARD_MODE)
        set_mode(previous);
}

// The limits that Linux's control groups put on this process, as a container or a batch job does.
// Each group on the way from the process's own up to the root may set one, and the least binds.

// An empty text if the file cannot be read.
static void read_small(const char *folder, const char *name, char *text, size_t room)
{
    char path[PATH_MAX + 64];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t size = file < 0 ? 0 : read(file, text, room - 1);
    text[size < 0 ? 0 : size] = '\0';
    if (file >= 0)
        close(file);
}

// The first number in a file, or the second. "max", -1 and a missing file all mean no limit.
static double number_in(const char *folder, const char *name, bool second)
{
    char text[64];
    read_small(folder, name, text, sizeof text);
    long long number = strtoll(second ? text + strcspn(text, " ") : text, NULL, 10);
    return number > 0 ? (double)number : INFINITY;
}

static double memory_in(const char *folder, bool unified)
{
    return number_in(folder, unified ? "memory.max" : "memory.limit_in_bytes", false);
}

static double cores_in(const char *folder, bool unified)
{
    double quota = number_in(folder, unified ? "cpu.max" : "cpu.cfs_quota_us", false);
    return isinf(quota)
               ? quota
               : quota / number_in(folder, unified ? "cpu.max" : "cpu.cfs_period_us", unified);
}

static bool lists(const char *names, const char *controller)
{
    for (size_t length;; names += length + 1) {
        length = strcspn(names, ",");
        if (length == strlen(controller) && strncmp(names, controller, length) == 0)
            return true;
        if (!names[length])
            return false;
    }
}

// A line of /proc/self/cgroup is NUMBER:CONTROLLERS:PATH. That of version 2 has no controllers.
static double least_limit(const char *root, const char *controller,
                          double (*limit_in)(const char *folder, bool unified))
{
    char lines[8192], folder[PATH_MAX], *rest;
    read_small(root, "proc/self/cgroup", lines, sizeof lines);
    double least = INFINITY;
    for (char *line = strtok_r(lines, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        char *names = strchr(line, ':'), *path = names ? strchr(++names, ':') : NULL;
        if (!path)
            continue;
        *path++ = '\0';
        bool unified = !*names;
        for (char *end = path + strlen(path); end && (unified || lists(names, controller));
             end = strrchr(path, '/')) {
            *end = '\0';
            snprintf(folder, sizeof folder, "%s/sys/fs/cgroup/%s%s", root,
                     unified ? "" : controller, path);
            least = fmin(least, limit_in(folder, unified));
        }
    }
    return least;
}

double evoi_cgroup_memory(const char *root)
{
    return least_limit(root, "memory", memory_in);
}

double evoi_cgroup_cores(const char *root)
{
    return least_limit(root, "cpu", cores_in);
}
