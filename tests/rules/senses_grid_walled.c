#define GRID 23, 17, EVO_WALLED
#include "senses.c" // NOLINT(bugprone-suspicious-include)
