// What differs between C, C++ and OpenCL C, so that the other headers here can be one text.
#ifndef EVOSIM_RULES_PORTABLE_H
#define EVOSIM_RULES_PORTABLE_H

#ifdef __OPENCL_C_VERSION__

#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL FP_CONTRACT OFF
typedef uchar uint8_t;
typedef ushort uint16_t;
typedef int int32_t;
typedef uint uint32_t;
typedef long int64_t;
typedef ulong uint64_t;
#define UINT64_C(number) number##UL
#define UINT32_MAX UINT_MAX
#define EVO_ON_HOST 0
#define EVO_PI 3.141592653589793
#define EVOI_GLOBAL __global
#define EVOI_CONSTANT __constant
#define EVOI_INLINE static inline
#define EVOI_FLATTEN
#define EVOI_ATOMIC_ADD(place, amount) atom_add(place, amount)
#define EVOI_ATOMIC_OR(place, bits) atomic_or(place, bits)
#define EVOI_PREFETCH(place) ((void)0)
#define EVOI_BIT_INDEX(bit) popcount((bit)-1)
#define EVOI_UNTOUCHED(now, before) ((void)(before), false)
#define EVOI_SELDOM(condition) (condition)
#define EVOI_ASSUME(condition) ((void)0)
#define EVOI_FORGET(variable) ((void)0)
#define EVOI_KEEP_LOOP
#define EVOI_INDEPENDENT
#define sqrtf sqrt
#define fabsf fabs
#define floorf floor

#else

#include <evosim/maths.h>

#include <float.h>
#include <math.h>

/// 1 where host code can run, and 0 on a device such as a GPU.
#define EVO_ON_HOST 1
#define EVOI_GLOBAL
#define EVOI_CONSTANT const
#ifdef __GNUC__
// A rule is fast only if its agent and its context dissolve into registers.
#define EVOI_INLINE static inline __attribute__((always_inline, unused))
#define EVOI_FLATTEN __attribute__((flatten))
#define EVOI_IF_NEEDED static __attribute__((const, noinline, unused)) // or its call is dropped
#define EVOI_ATOMIC_ADD(place, amount) __atomic_fetch_add(place, amount, __ATOMIC_RELAXED)
#define EVOI_ATOMIC_OR(place, bits) __atomic_fetch_or(place, bits, __ATOMIC_RELAXED)
#define EVOI_PREFETCH(place) __builtin_prefetch(place)
#define EVOI_BIT_INDEX(bit) (uint32_t) __builtin_ctz(bit)
// True only if the compiler can see that a rule has left a number alone, which then costs nothing.
#define EVOI_UNTOUCHED(now, before) evoi_untouched(&(now), &(before), sizeof(now))
EVOI_INLINE bool evoi_untouched(const void *now, const void *before, size_t size)
{
#define EVOI_SAME_AS(type)                                 \
    if (size == sizeof(type)) {                            \
        type new_bits, old_bits;                           \
        __builtin_memcpy(&new_bits, now, sizeof(type));    \
        __builtin_memcpy(&old_bits, before, sizeof(type)); \
        same = new_bits == old_bits;                       \
    }
    bool same = false;
    EVOI_SAME_AS(uint8_t)
    EVOI_SAME_AS(uint16_t)
    EVOI_SAME_AS(uint32_t)
    EVOI_SAME_AS(uint64_t)
    return __builtin_constant_p(same) && same;
}
#define EVOI_SELDOM(condition) __builtin_expect(condition, 0)
#define EVOI_ASSUME(condition) ((condition) ? (void)0 : __builtin_unreachable())
// Keeps the compiler from moving what follows from a variable to an earlier, busier place.
#define EVOI_FORGET(variable) __asm__ volatile("" : "+r"(variable))
#define EVOI_KEEP_LOOP _Pragma("GCC unroll 1") // so that it becomes vector instructions
// Four numbers in a register, for loops that not every compiler would see can be done so.
#define EVOI_VECTORS
typedef float evoi_floats __attribute__((vector_size(16), aligned(4), may_alias));
typedef int32_t evoi_ints __attribute__((vector_size(16), aligned(4), may_alias));

// A bit for each lane in which a comparison held.
EVOI_INLINE size_t evoi_lanes_set(evoi_ints held)
{
#if defined __x86_64__ && defined __SSE__
    return (size_t)__builtin_ia32_movmskps((evoi_floats)held);
#else
    const evoi_ints bits = {1, 2, 4, 8};
    held &= bits;
    return (size_t)(held[0] | held[1] | held[2] | held[3]);
#endif
}

#ifdef __clang__
#define EVOI_INDEPENDENT
#else
#define EVOI_INDEPENDENT _Pragma("GCC ivdep")
#endif
#else
#include <intrin.h>
#define EVOI_INLINE static inline
#define EVOI_IF_NEEDED static inline
#define EVOI_FLATTEN
#define EVOI_ATOMIC_ADD(place, amount) _InterlockedExchangeAdd64(place, amount)
#define EVOI_ATOMIC_OR(place, bits) _InterlockedOr((volatile long *)(place), (long)(bits))
#define EVOI_BIT_INDEX(bit) (uint32_t) ilogb(bit)
#define EVOI_PREFETCH(place) ((void)0)
#define EVOI_UNTOUCHED(now, before) ((void)(before), false)
#define EVOI_SELDOM(condition) (condition)
#define EVOI_ASSUME(condition) ((void)0)
#define EVOI_FORGET(variable) ((void)0)
#define EVOI_KEEP_LOOP
#define EVOI_INDEPENDENT
#endif

#endif

/// Starts a constant array outside any function, in a way that a device also accepts.
#define EVO_TABLE static EVOI_CONSTANT

// 2^64 over the golden ratio: an odd step that visits every 64-bit value.
#define EVOI_GOLDEN UINT64_C(0x9e3779b97f4a7c15)

// SplitMix64's finaliser: a bijection in which every input bit reaches every output bit.
EVOI_INLINE uint64_t evoi_mix(uint64_t bits)
{
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

// The label is spread by another constant than the draws are, or a branch's key would equal one of
// its parent's draws.
EVOI_INLINE uint64_t evoi_key_branch(uint64_t key, uint64_t label)
{
    return evoi_mix(key ^ (label + 1) * UINT64_C(0xd1342543de82ef95));
}

// NaN gives `min`.
#define EVOI_CLAMP(value, min, max) ((value) > (min) ? (value) < (max) ? (value) : (max) : (min))

// Comparisons, because fmin and fmax are calls unless the compiler may ignore NaN.
// Both give `b` if either is NaN.
EVOI_INLINE double evoi_min(double a, double b)
{
    return a < b ? a : b;
}

EVOI_INLINE double evoi_max(double a, double b)
{
    return a > b ? a : b;
}

// NaN gives `low`.
EVOI_INLINE double evoi_clamp(double value, double low, double high)
{
    return evoi_min(evoi_max(value, low), high);
}

EVOI_INLINE uint32_t evoi_blend(uint32_t from, uint32_t to, double share)
{
    uint32_t mixed = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        double start = from >> shift & 255, end = to >> shift & 255;
        mixed |= (uint32_t)(start + (end - start) * EVOI_CLAMP(share, 0, 1) + 0.5) << shift;
    }
    return mixed;
}

// Amounts that several agents add together are whole numbers of 2^-24, so order cannot matter.
EVOI_INLINE int64_t evoi_fixed(double amount)
{
    return amount == amount ? (int64_t)(EVOI_CLAMP(amount, -0x1p31, 0x1p31) * 0x1p24) : 0;
}

EVOI_INLINE double evoi_unfixed(int64_t units)
{
    return (double)units * 0x1p-24;
}

#endif
