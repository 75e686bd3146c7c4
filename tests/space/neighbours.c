#include "space/neighbours_grid.h"
#include "support.h"

#include <evosim/random.h>

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { MOST = 300, SCENES = 450, QUERIES = 20 };
enum { EVEN, LATTICE, ONE_SPOT, TWO_CLUSTERS, SPARSE, UPRIGHT, LEVEL, OUTLIERS, TINY, LAYOUTS };

static const double oddities[] = {0,       -1,       NAN,   INFINITY, -INFINITY,
                                  DBL_MAX, -DBL_MAX, 1e154, 5e-324};

static evoi_threads alone = {.count = 1};

typedef struct scene {
    evo_random random;
    int layout;
    size_t count;
    double x[MOST], y[MOST];
    evoi_heap heap;
    evoi_scratch scratch;
} scene;

static double draw_oddity(scene *scene)
{
    return oddities[evo_random_below(&scene->random, COUNT(oddities))];
}

static double draw_coordinate(scene *scene, bool is_x)
{
    double even = evo_random_uniform(&scene->random, -100, 100);
    switch (scene->layout) {
    case LATTICE:
        return 5 * floor(even / 10);
    case ONE_SPOT:
        return 7;
    case TWO_CLUSTERS:
        return even / 2 + 1e6 * evo_random_chance(&scene->random, 0.5);
    case SPARSE:
        return even * 20;
    case UPRIGHT:
    case LEVEL:
        return is_x == (scene->layout == LEVEL) ? even * 100 : 3;
    case OUTLIERS:
        return evo_random_chance(&scene->random, 0.05) ? draw_oddity(scene) : even;
    case TINY:
        return even * 1e-163;
    default:
        return even;
    }
}

// Multiples of 5 fall exactly on the distances and the cell edges of the lattice.
static double draw_length(scene *scene)
{
    switch (evo_random_below(&scene->random, 12)) {
    case 0:
        return draw_oddity(scene);
    case 1:
        return evo_random_uniform(&scene->random, 0, 500);
    case 2:
    case 3:
        return evo_random_uniform(&scene->random, 0, 20);
    default:
        return 5 * (double)evo_random_below(&scene->random, 4);
    }
}

static void open_scene(scene *scene, uint64_t seed)
{
    scene->random = evo_random_seed(seed);
    scene->layout = (int)(seed % LAYOUTS);
    scene->count = seed / LAYOUTS < 4 ? seed / LAYOUTS : evo_random_below(&scene->random, MOST);
    for (size_t i = 0; i < scene->count; i++) {
        scene->x[i] = draw_coordinate(scene, true);
        scene->y[i] = draw_coordinate(scene, false);
    }
    scene->heap = (evoi_heap){.budget = SIZE_MAX / 2};
    scene->scratch = (evoi_scratch){.heap = &scene->heap};
}

static double squared_distance(const scene *scene, size_t i, double x, double y)
{
    double dx = scene->x[i] - x, dy = scene->y[i] - y;
    return dx * dx + dy * dy;
}

static int by_distance_then_index(const void *left, const void *right)
{
    const evo_neighbour *a = left, *b = right;
    if (a->squared_distance != b->squared_distance)
        return a->squared_distance < b->squared_distance ? -1 : 1;
    return a->index < b->index ? -1 : 1;
}

static bool is_multiple(const evo_neighbour *point, void *divisor)
{
    return point->index % *(uint32_t *)divisor == 0;
}

static size_t check_queries(scene *scene, const evo_neighbours *grid, double x, double y,
                            uint32_t skip)
{
    double radius = evo_random_chance(&scene->random, 0.15) ? INFINITY : draw_length(scene);
    size_t capacity = evo_random_below(&scene->random, 20);
    capacity *= capacity > 15 ? 12 : 1;
    evo_neighbour all[MOST], nearest[MOST];
    size_t count = 0;
    for (uint32_t i = 0; i < scene->count; i++)
        if (radius > 0 && squared_distance(scene, i, x, y) < radius * radius)
            all[count++] = (evo_neighbour){scene->x[i] - x, scene->y[i] - y,
                                           squared_distance(scene, i, x, y), i};

    uint32_t within[MOST];
    within[capacity] = EVO_NO_POINT;
    size_t got = evo_neighbours_within(grid, x, y, radius, capacity ? within : NULL, capacity);
    assert_quietly(got == count && within[capacity] == EVO_NO_POINT, "%zu, not %zu", got, count);
    for (size_t i = 0; i < count && i < capacity; i++)
        assert_quietly(within[i] == all[i].index, "within differs at %zu", i);

    qsort(all, count, sizeof *all, by_distance_then_index);
    nearest[capacity].index = EVO_NO_POINT;
    got = evo_neighbours_nearest(grid, x, y, radius, skip, nearest, capacity);
    size_t listed = 0;
    for (size_t i = 0; i < count && listed < capacity; i++) {
        if (all[i].index == skip)
            continue;
        assert_quietly(listed < got && nearest[listed].index == all[i].index
                           && nearest[listed].squared_distance == all[i].squared_distance
                           && nearest[listed].dx == all[i].dx && nearest[listed].dy == all[i].dy,
                       "nearest differs at %zu", listed);
        listed++;
    }
    assert_quietly(got == listed && nearest[capacity].index == EVO_NO_POINT, "too many nearest");

    uint32_t divisor = 1 + (uint32_t)capacity, expected = EVO_NO_POINT;
    for (size_t i = count; i-- > 0;)
        expected = is_multiple(&all[i], &divisor) ? all[i].index : expected;
    evo_filter_fn *filter = divisor > 1 ? is_multiple : NULL;
    assert_quietly(evo_neighbours_find(grid, x, y, radius, filter, &divisor) == expected,
                   "find misses %u", expected);

    got = evo_neighbours_nearest_if(grid, x, y, radius, filter, &divisor, nearest, capacity % 7);
    listed = 0;
    for (size_t i = 0; i < count && listed < capacity % 7; i++) {
        if (!is_multiple(&all[i], &divisor))
            continue;
        assert_quietly(listed < got && nearest[listed].index == all[i].index, "a filter misleads");
        listed++;
    }
    assert_quietly(got == listed, "too many pass the filter");
    return count;
}

START_TEST(queries_agree_with_brute_force)
{
    size_t found = 0, folded = 0;
    for (uint64_t seed = 0; seed < SCENES; seed++) {
        scene scene;
        open_scene(&scene, seed);
        const evo_neighbours *grid = evoi_neighbours_build(
            scene.x, scene.y, scene.count, draw_length(&scene), &alone, &scene.scratch, &error);
        ck_assert_ptr_nonnull(grid);
        folded += grid->folded;
        for (uint32_t i = 0; i < QUERIES; i++) {
            double x = i ? draw_coordinate(&scene, true) : draw_oddity(&scene);
            double y = draw_coordinate(&scene, false);
            found += check_queries(&scene, grid, x, y, EVO_NO_POINT);
            if (i < scene.count)
                found += check_queries(&scene, grid, scene.x[i], scene.y[i], i);
        }
        bool seen[MOST] = {false};
        for (size_t i = 0; i < scene.count; i++) {
            uint32_t index = evo_neighbours_order(grid)[i];
            assert_quietly(index < scene.count && !seen[index], "the order repeats %u", index);
            seen[index] = true;
        }
        evoi_scratch_free(&scene.scratch);
    }
    ck_assert_uint_gt(found, SCENES * QUERIES);
    ck_assert_uint_gt(folded, SCENES / 10);
}
END_TEST

START_TEST(pairs_agree_with_brute_force)
{
    size_t total = 0;
    for (uint64_t seed = 0; seed < SCENES; seed++) {
        scene scene;
        open_scene(&scene, seed);
        double radius[MOST], usual = draw_length(&scene);
        double unusual = evo_random_chance(&scene.random, 0.5) ? 0.05 : 0.5;
        for (size_t i = 0; i < scene.count; i++)
            radius[i] = evo_random_chance(&scene.random, unusual) ? draw_length(&scene) : usual;
        size_t count, next = 0;
        const evo_pair *pairs =
            evoi_neighbours_pairs(scene.x, scene.y, radius, scene.count, SIZE_MAX, &count, &alone,
                                  &scene.scratch, &error);
        ck_assert_ptr_nonnull(pairs);
        for (size_t a = 0; a < scene.count; a++) {
            for (size_t b = a + 1; b < scene.count; b++) {
                double sum = radius[a] + radius[b];
                if (!(radius[a] >= 0 && radius[b] >= 0
                      && squared_distance(&scene, a, scene.x[b], scene.y[b]) < sum * sum))
                    continue;
                assert_quietly(next < count && pairs[next].first == a && pairs[next].second == b,
                               "scene %d lacks %zu and %zu", (int)seed, a, b);
                next++;
            }
        }
        ck_assert_uint_eq(count, next);
        total += count;
        evoi_scratch_free(&scene.scratch);
    }
    ck_assert_uint_gt(total, SCENES);
}
END_TEST

// Whether `b` is among the `most` nearest that `a` overlaps.
static bool chooses(const scene *scene, const double *radius, size_t a, size_t b, size_t most)
{
    double own = squared_distance(scene, b, scene->x[a], scene->y[a]);
    size_t nearer = 0;
    for (size_t c = 0; c < scene->count && nearer < most; c++) {
        double other = squared_distance(scene, c, scene->x[a], scene->y[a]);
        double sum = radius[a] + radius[c];
        nearer += c != a && other < sum * sum && (other < own || (other == own && c < b));
    }
    return nearer < most;
}

START_TEST(crowded_discs_keep_only_their_nearest_pairs)
{
    size_t crowded = 0, scenes = 12 * LAYOUTS;
    for (uint64_t seed = 0; seed < scenes; seed++) {
        scene scene;
        open_scene(&scene, seed);
        double radius[MOST];
        for (size_t i = 0; i < scene.count; i++)
            radius[i] = evo_random_uniform(&scene.random, 0, 30);
        size_t most = 1 + seed % 7, total, count, next = 0;
        const evo_pair *all = evoi_neighbours_pairs(scene.x, scene.y, radius, scene.count, SIZE_MAX,
                                                    &total, &alone, &scene.scratch, &error);
        const evo_pair *pairs = evoi_neighbours_pairs(scene.x, scene.y, radius, scene.count, most,
                                                      &count, &alone, &scene.scratch, &error);
        bool is_crowded = 2 * total > most * scene.count;
        for (const evo_pair *pair = all; pair < all + total; pair++)
            if (!is_crowded || chooses(&scene, radius, pair->first, pair->second, most)
                || chooses(&scene, radius, pair->second, pair->first, most))
                assert_quietly(next < count && memcmp(&pairs[next++], pair, sizeof *pair) == 0,
                               "scene %d lacks %u and %u", (int)seed, pair->first, pair->second);
        ck_assert_uint_eq(count, next);
        crowded += count < total;
        evoi_scratch_free(&scene.scratch);
    }
    ck_assert_msg(crowded > LAYOUTS && crowded < scenes, "%zu were crowded", crowded);
}
END_TEST

// The weights are whole, so the order of adding cannot matter.
START_TEST(sums_agree_with_brute_force)
{
    double total = 0;
    for (uint64_t seed = 0; seed < SCENES; seed++) {
        scene scene;
        open_scene(&scene, seed);
        double weights[MOST], x[QUERIES], y[QUERIES], radius = draw_length(&scene);
        for (size_t i = 0; i < scene.count; i++)
            weights[i] = seed % 2 ? (double)evo_random_below(&scene.random, 1000) : 1;
        for (size_t i = 0; i < QUERIES; i++) {
            x[i] = i ? draw_coordinate(&scene, true) : draw_oddity(&scene);
            y[i] = draw_coordinate(&scene, false);
        }
        const double *sums = evoi_neighbours_sums(
            &(evo_points){scene.x, scene.y, scene.count}, seed % 2 ? weights : NULL,
            &(evo_points){x, y, QUERIES}, radius, &alone, &scene.scratch, &error);
        for (size_t i = 0; i < QUERIES; i++) {
            double sum = 0;
            for (size_t point = 0; point < scene.count && radius > 0; point++)
                if (squared_distance(&scene, point, x[i], y[i]) < radius * radius)
                    sum += weights[point];
            assert_quietly(sums[i] == sum, "scene %d gives %g for %g", (int)seed, sums[i], sum);
            total += sum;
        }
        evoi_scratch_free(&scene.scratch);
    }
    ck_assert_double_gt(total, SCENES * QUERIES);
}
END_TEST

START_TEST(pairs_fail_cleanly_on_any_budget_that_is_too_small)
{
    double zero[MOST] = {0}, radius[MOST];
    for (size_t i = 0; i < MOST; i++)
        radius[i] = 1;
    const evo_pair *pairs = NULL;
    size_t count, budget = 0;
    for (; !pairs; budget += 1000 + budget / 8) {
        evoi_heap heap = {.budget = budget};
        evoi_scratch scratch = {.heap = &heap};
        error.status = EVO_OK;
        pairs = evoi_neighbours_pairs(zero, zero, radius, MOST, SIZE_MAX, &count, &alone, &scratch,
                                      &error);
        ck_assert_int_eq(error.status, pairs ? EVO_OK : EVO_NO_MEMORY);
        ck_assert_uint_eq(count, pairs ? MOST * (MOST - 1) / 2 : 0);
        evoi_scratch_free(&scratch);
        ck_assert_uint_eq(heap.used, 0);
    }
    ck_assert_uint_gt(budget, count * sizeof(evo_pair));
}
END_TEST

START_TEST(distant_clusters_and_outliers_do_not_crowd_a_bucket)
{
    enum { SIDE = 50, POINTS = 2 * SIDE * SIDE };
    static double x[POINTS], y[POINTS];
    for (int i = 0; i < POINTS; i++) {
        int column = i / 2 % SIDE, row = i / 2 / SIDE;
        x[i] = column + 1e6 * (i % 2);
        y[i] = row + 1e6 * (i % 2);
    }
    x[0] = y[1] = -1e300;
    evoi_heap heap = {.budget = 128 * POINTS};
    evoi_scratch scratch = {.heap = &heap};
    const evo_neighbours *grid = evoi_neighbours_build(x, y, POINTS, 1, &alone, &scratch, &error);
    ck_assert_ptr_nonnull(grid);
    // A cell of each cluster holds 16 points, and one at the edge a few more.
    for (size_t i = 0; i < grid->buckets; i++)
        assert_quietly(grid->starts[i + 1] - grid->starts[i] <= 48, "bucket %zu is crowded", i);
    evoi_scratch_free(&scratch);
}
END_TEST

static bool refuse(const evo_neighbour *point, void *asked)
{
    (void)point;
    ++*(int *)asked;
    return false;
}

START_TEST(search_that_has_met_every_point_does_not_widen_again)
{
    evoi_heap heap = {.budget = SIZE_MAX / 2};
    evoi_scratch scratch = {.heap = &heap};
    const evo_neighbours *grid =
        evoi_neighbours_build(&(double){3}, &(double){4}, 1, 80, &alone, &scratch, &error);
    int asked = 0;
    evo_neighbour found;
    ck_assert_uint_eq(evo_neighbours_nearest_if(grid, 3, 4, 80, refuse, &asked, &found, 1), 0);
    ck_assert_int_eq(asked, 1);
    evoi_scratch_free(&scratch);
}
END_TEST

enum { MANY = 20000 };

// Enough to be sorted in several piles: half are spread out, and the rest make tight crowds, of
// which the first stands on one spot.
static void scatter_many(double *x, double *y, double crowd_width)
{
    evo_random random = evo_random_seed(1);
    for (size_t i = 0; i < MANY; i++) {
        size_t crowd = i / 2 % 50;
        double width = i % 2 ? 1000 : crowd == 0 ? 0 : crowd_width;
        double corner = i % 2 ? 0 : 20 * (double)crowd;
        x[i] = corner + evo_random_uniform(&random, 0, width);
        y[i] = corner + evo_random_uniform(&random, 0, width);
    }
}

START_TEST(many_pairs_on_several_threads_agree_with_brute_force)
{
    static double x[MANY], y[MANY], radius[MANY];
    scatter_many(x, y, 5);
    for (size_t i = 0; i < MANY; i++)
        radius[i] = i % 997 == 0 ? 30 : (double)(i % 5) / 4;
    evoi_heap heap = {.budget = SIZE_MAX / 2};
    evoi_scratch scratch = {.heap = &heap};
    evoi_threads threads = {.count = 3};
    size_t count, next = 0;
    const evo_pair *pairs =
        evoi_neighbours_pairs(x, y, radius, MANY, SIZE_MAX, &count, &threads, &scratch, &error);
    ck_assert_uint_gt(count, 4 * MANY);
    for (size_t a = 0; a < MANY; a += 47) {
        while (next < count && pairs[next].first < a)
            next++;
        for (size_t b = a + 1; b < MANY; b++) {
            double dx = x[a] - x[b], dy = y[a] - y[b], sum = radius[a] + radius[b];
            if (dx * dx + dy * dy >= sum * sum)
                continue;
            assert_quietly(next < count && pairs[next].first == a && pairs[next].second == b,
                           "%zu and %zu are missing", a, b);
            next++;
        }
        assert_quietly(next == count || pairs[next].first > a, "%zu has a pair too many", a);
    }
    evoi_threads_stop(&threads);
    evoi_scratch_free(&scratch);
}
END_TEST

START_TEST(nearest_among_many_crowds_agree_with_brute_force)
{
    static double x[MANY], y[MANY];
    static evo_neighbour all[MANY];
    scatter_many(x, y, 0.01);
    evoi_heap heap = {.budget = SIZE_MAX / 2};
    evoi_scratch scratch = {.heap = &heap};
    evoi_threads threads = {.count = 3};
    const evo_neighbours *grid = evoi_neighbours_build(x, y, MANY, 30, &threads, &scratch, &error);
    for (uint32_t own = 0; own < MANY; own += 125) {
        size_t count = 0, wanted = own % 3 ? 16 : 1;
        for (uint32_t i = 0; i < MANY; i++) {
            double dx = x[i] - x[own], dy = y[i] - y[own];
            if (i != own && dx * dx + dy * dy < 30 * 30)
                all[count++] = (evo_neighbour){dx, dy, dx * dx + dy * dy, i};
        }
        qsort(all, count, sizeof *all, by_distance_then_index);
        evo_neighbour found[16];
        size_t got = evo_neighbours_nearest(grid, x[own], y[own], 30, own, found, wanted);
        ck_assert_uint_eq(got, count < wanted ? count : wanted);
        for (size_t i = 0; i < got; i++)
            assert_quietly(found[i].index == all[i].index, "%u differs at %zu", own, i);
    }
    evoi_threads_stop(&threads);
    evoi_scratch_free(&scratch);
}
END_TEST

static bool accept(const evo_neighbour *point, void *asked)
{
    return !refuse(point, asked);
}

// The sieve may try one batch before it sees the crowd. Without the tree, a search would ask about
// every point that comes nearer than those before it, which here is all of them.
START_TEST(search_in_a_crowd_meets_few_of_its_points)
{
    static double x[MANY], y[MANY];
    for (size_t i = 0; i < MANY; i++)
        x[i] = i % 10 == 0 ? 1000 : 1e-9 * (double)(MANY - i);
    evoi_heap heap = {.budget = SIZE_MAX / 2};
    evoi_scratch scratch = {.heap = &heap};
    const evo_neighbours *grid = evoi_neighbours_build(x, y, MANY, 80, &alone, &scratch, &error);
    int asked = 0;
    evo_neighbour found[16];
    ck_assert_uint_eq(evo_neighbours_nearest_if(grid, 0, 0, 80, accept, &asked, found, 16), 16);
    ck_assert_uint_eq(found[0].index, MANY - 1);
    ck_assert_int_lt(asked, 100);
    evoi_scratch_free(&scratch);
}
END_TEST

TESTS(crowded_discs_keep_only_their_nearest_pairs, sums_agree_with_brute_force,
      many_pairs_on_several_threads_agree_with_brute_force,
      nearest_among_many_crowds_agree_with_brute_force, search_in_a_crowd_meets_few_of_its_points,
      queries_agree_with_brute_force, search_that_has_met_every_point_does_not_widen_again,
      pairs_agree_with_brute_force, pairs_fail_cleanly_on_any_budget_that_is_too_small,
      distant_clusters_and_outliers_do_not_crowd_a_bucket)
