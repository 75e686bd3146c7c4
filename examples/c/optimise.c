// Finds the point (3, -1) with a gene pool, knowing only how far off each try is.
#include <evosim/evosim.h>

#include <math.h>
#include <stdio.h>

static evo_status try_one(evo_pool *pool, evo_error *error)
{
    evo_member member;
    double point[2];
    evo_status status = evo_pool_ask(pool, &member, 1, NULL, error);
    if (status)
        return status;
    evo_genome_loci(member.genome, point, 2);
    double score = -fabs(point[0] - 3) - fabs(point[1] + 1);
    return evo_pool_tell(pool, &member.id, &score, 1, error);
}

int main(void)
{
    evo_error error;
    evo_genome *shape = NULL;
    evo_pool *pool = NULL;
    int failed = evo_genome_create_reals(NULL, 2, &(evo_bounds){-5, 5}, 1, &shape, &error)
                 || evo_pool_create((const evo_genome *[]){shape}, 1, NULL, 1, &pool, &error);
    for (int tries = 0; !failed && tries < 10000; tries++)
        failed = try_one(pool, &error) != EVO_OK;
    if (failed) {
        fprintf(stderr, "%s\n", error.message);
    } else {
        double best[2];
        evo_genome_loci(evo_pool_best(pool)->genome, best, 2);
        printf("%.3f, %.3f\n", best[0], best[1]);
    }
    evo_pool_destroy(pool);
    evo_genome_destroy(shape);
    return failed;
}
