#include "base/system.h"

#include "base/buffer.h"
#include "base/error.h"

#include <iconv.h>
#include <locale.h>
#include <math.h>
#include <sched.h>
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
