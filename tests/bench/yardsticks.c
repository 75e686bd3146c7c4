#include "yardsticks.h"

#include "timing.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20, READINGS = 5, LEAST_BYTES_A_READING = 50000000 };

double baseline_ns(void)
{
    double time = NAN;
    FILE *output = popen("'" BASELINE "'", "r");
    if (!output || fscanf(output, "%lf", &time) != 1 || pclose(output) != 0)
        require(evo_error_set(&error, EVO_IO, "cannot run %s", BASELINE));
    return time;
}

// Of a text or a genome object, only the pointer counts.
static size_t value_size(evo_type type)
{
    if (type == EVO_U8 || type == EVO_U16)
        return type == EVO_U8 ? 1 : 2;
    return type == EVO_I32 || type == EVO_U32 || type == EVO_F32 || type == EVO_NETWORKS ? 4 : 8;
}

static size_t state_size(const evo_world *world)
{
    size_t size = 0;
    const evo_table *table;
    const evo_column *column;
    for (size_t i = 0; (table = evo_model_table(evo_world_model(world), i)); i++)
        for (size_t k = 0; (column = evo_world_column(world, table->name, k)); k++)
            if (!(column->flags & (EVO_DERIVED | EVO_SCRATCH)))
                size +=
                    evo_world_rows(world, table->name) * column->length * value_size(column->type);
    return size;
}

// The C library's memchr is as fast a reader as the processor allows.
double limit_ns(const evo_world *world)
{
    size_t size = state_size(world), room = (size / HUGE_PAGE + 1) * HUGE_PAGE;
    size_t rounds = LEAST_BYTES_A_READING / (size + 1) + 1;
    char *bytes = aligned_alloc(HUGE_PAGE, room);
    if (!bytes)
        return NAN;
    madvise(bytes, room, MADV_HUGEPAGE);
    memset(bytes, 1, size);
    double times[READINGS];
    for (size_t reading = 0; reading < READINGS; reading++) {
        double start = cpu_ns();
        for (volatile size_t round = 0, length = size; round < rounds;)
            round += !memchr(bytes, 0, length);
        times[reading] = (cpu_ns() - start) / (double)rounds;
    }
    free(bytes);
    return median(times, READINGS);
}
