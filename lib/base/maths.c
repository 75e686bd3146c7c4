#include <evosim/rules/maths.h>

double evo_exp(double x)
{
    return evoi_exp(x);
}

double evo_log(double x)
{
    return evoi_log(x);
}

double evo_pow(double base, double exponent)
{
    return evoi_pow(base, exponent);
}

double evo_sin(double angle)
{
    return evoi_sin(angle);
}

double evo_cos(double angle)
{
    return evoi_cos(angle);
}

double evo_atan2(double y, double x)
{
    return evoi_atan2(y, x);
}

double evo_tanh(double x)
{
    return evoi_tanh(x);
}
