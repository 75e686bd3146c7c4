// Runs a source from C and saves it. Prints the hash, and the processor time that stepping took.
// Usage: resume SOURCE STEPS SNAPSHOT
#include <evosim/evosim.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    evo_error error;
    evo_world *world = NULL;
    int failed = evo_world_load(NULL, argv[1], &world, &error)
                 || evo_world_set(world, "threads", "1", &error);
    clock_t start = clock();
    failed = failed || evo_world_step(world, strtoull(argv[2], NULL, 10), &error);
    double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    failed = failed || evo_world_save(world, argv[3], &error);
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    else
        printf("%016" PRIx64 " %f\n", evo_world_hash(world), seconds);
    evo_world_destroy(world);
    return failed;
}
