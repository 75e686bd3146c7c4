// Saving a million critters to a file and loading them, beside zstd alone on the same bytes in
// memory. All but the last are CPU time on one thread, and the median of three.
// usage: snapshots FILE   the file is written, and removed
#include "timing.h"

#include <stdio.h>
#include <stdlib.h>
#include <zstd.h>

// The outside of a snapshot, as in doc/formats.md.
enum { HEADER = 16, DIGEST = 8, LEVEL = 1 };
enum { SAVE, COMPRESS, LOAD, DECOMPRESS, TASKS, REPEATS = 3 };

static size_t checked(size_t result)
{
    if (ZSTD_isError(result))
        require(evo_error_set(&error, EVO_BAD_FILE, "zstd: %s", ZSTD_getErrorName(result)));
    return result;
}

static double lap(double *clock)
{
    double before = *clock;
    return ((*clock = cpu_ns()) - before) / 1e9;
}

static void time_zstd(const evo_buffer *snapshot, size_t room, double *compress, double *decompress)
{
    char *plain = malloc(room), *packed = malloc(ZSTD_compressBound(room));
    double clock = cpu_ns();
    size_t size = checked(ZSTD_decompress(plain, plain ? room : 0, snapshot->data + HEADER,
                                          snapshot->size - HEADER - DIGEST));
    *decompress = lap(&clock);
    checked(ZSTD_compress(packed, packed ? ZSTD_compressBound(room) : 0, plain, size, LEVEL));
    *compress = lap(&clock);
    free(plain);
    free(packed);
}

int main(int argc, char **argv)
{
    if (argc != 2)
        require(evo_error_set(&error, EVO_INVALID, "run this through ./dev bench"));
    evo_world *world = create_world("critters", CRITTERS_1M, 40), *loaded;
    evo_buffer snapshot = {0};
    require(evo_world_write_snapshot(world, &snapshot, &error));
    double seconds[TASKS][REPEATS];
    for (size_t i = 0; i < REPEATS; i++) {
        double clock = cpu_ns();
        require(evo_world_save(world, argv[1], &error));
        seconds[SAVE][i] = lap(&clock);
        require(evo_world_load(NULL, argv[1], &loaded, &error));
        seconds[LOAD][i] = lap(&clock);
        evo_world_destroy(loaded);
        remove(argv[1]);
        time_zstd(&snapshot, evo_world_memory(world), &seconds[COMPRESS][i],
                  &seconds[DECOMPRESS][i]);
    }
    printf("| %zu critters, %.0f MB | seconds | zstd alone | ratio |\n|---|--:|--:|--:|\n",
           evo_world_population(world), (double)snapshot.size / 1e6);
    for (size_t task = SAVE; task < TASKS; task += 2) {
        double ours = median(seconds[task], REPEATS), alone = median(seconds[task + 1], REPEATS);
        printf("| %s | %.2f | %.2f | %.1f |\n", task == SAVE ? "save" : "load", ours, alone,
               ours / alone);
    }
    require(evo_world_set(world, "threads", "0", &error));
    for (size_t i = 0; i < REPEATS; i++) {
        double start = wall_ns();
        require(evo_world_save(world, argv[1], &error));
        seconds[SAVE][i] = (wall_ns() - start) / 1e9;
        remove(argv[1]);
    }
    printf("| save on all threads, by the wall clock | %.2f | | |\n",
           median(seconds[SAVE], REPEATS));
    evo_buffer_free(&snapshot);
    evo_world_destroy(world);
    return EXIT_SUCCESS;
}
