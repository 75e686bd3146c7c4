/// @file
/// Functions that give the same bits on every machine, which those of the C library do not.
///
/// A model that uses only these, arithmetic and the exactly specified functions (sqrt, fabs, floor,
/// ceil, round, fmod) has one history everywhere, if it is compiled with `-ffp-contract=off`.
/// pkg-config supplies that flag.
#ifndef EVOSIM_MATHS_H
#define EVOSIM_MATHS_H

#include <evosim/status.h>

/// The double nearest to pi.
#define EVO_PI 3.141592653589793

/// e to the power `x`, within 2 units in the last place.
EVO_API double evo_exp(double x);

/// The natural logarithm, within 2 units in the last place.
EVO_API double evo_log(double x);

/// `base` to the power `exponent`, for a base of 0 or more. The relative error is at most
/// 2^-51 (1 + |ln result|). Exponents 0, 1 and 2 are exact.
EVO_API double evo_pow(double base, double exponent);

/// The sine, within 2^-52 for angles up to a million radians. Larger ones lose digits.
EVO_API double evo_sin(double angle);

/// The cosine, as exact as evo_sin().
EVO_API double evo_cos(double angle);

/// The angle of the finite point (x, y), from -pi to pi, within 2^-50. The origin gives 0.
EVO_API double evo_atan2(double y, double x);

/// The hyperbolic tangent, within 2^-51.
EVO_API double evo_tanh(double x);

#endif
