// Runs a source from C and saves it. Prints the hash, and the processor time that stepping took.
// It asks for the statistics after each of ROWS runs of EVERY steps.
// Usage: resume SOURCE ROWS EVERY SNAPSHOT
#include <evosim/evosim.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MOST_STATISTICS = 256 };

int main(int argc, char **argv)
{
    if (argc != 5)
        return 2;
    evo_error error;
    evo_world *world = NULL;
    int failed = evo_world_load(NULL, argv[1], &world, &error)
                 || evo_world_set(world, "threads", "1", &error);
    uint64_t rows = strtoull(argv[2], NULL, 10), every = strtoull(argv[3], NULL, 10);
    double statistics[MOST_STATISTICS];
    clock_t start = clock();
    for (uint64_t row = 0; row < rows && !failed; row++)
        failed = evo_world_step(world, every, &error)
                 || evo_world_statistics(world, statistics, MOST_STATISTICS, &error);
    double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    failed = failed || evo_world_save(world, argv[4], &error);
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    else
        printf("%016" PRIx64 " %f\n", evo_world_hash(world), seconds);
    evo_world_destroy(world);
    return failed;
}
