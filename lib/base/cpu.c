#include "base/cpu.h"

#include "base/error.h"
#include "base/text.h"

#include <fenv.h>
#include <stdlib.h>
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
