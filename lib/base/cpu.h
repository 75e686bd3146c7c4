// The processor's vector instructions and its floating-point mode.
#ifndef EVOI_CPU_H
#define EVOI_CPU_H

#include <evosim/status.h>

typedef enum evoi_simd { EVOI_SCALAR, EVOI_SSE2, EVOI_AVX2, EVOI_NEON } evoi_simd;

// The widest set that this processor has, or the one that EVOSIM_SIMD names.
evo_status evoi_simd_choose(evoi_simd *simd, evo_error *error);
const char *evoi_simd_name(evoi_simd simd);

// Sets the calling thread to round to nearest, keep subnormals and raise no traps. A host may have
// changed any of them: loading one library built with fast-math is enough.
typedef uint64_t evoi_float_mode;
evoi_float_mode evoi_float_enter(void);
void evoi_float_leave(evoi_float_mode previous);

#endif
