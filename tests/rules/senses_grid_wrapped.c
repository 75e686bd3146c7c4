#define GRID 23, 17, EVO_WRAPPED
#include "senses.c" // NOLINT(bugprone-suspicious-include)
