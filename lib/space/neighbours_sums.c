// Sums over all the points in a circle, without a visit to each. The points form one tree, as those
// of a crowded bucket do, and a branch that lies wholly in the circle adds its total at once.
#include "space/neighbours_crowd.h"

enum { PLACES_PER_RANGE = 64 };

typedef struct summing {
    evo_neighbours points; // only its places, index and branches
    size_t count;
    const double *weights;
    double *totals; // for each branch
    const double *x, *y;
    double squared_radius, *sums;
} summing;

static double weight_at(const summing *s, size_t slot)
{
    return s->weights ? s->weights[s->points.index[slot]] : 1;
}

static double total_branch(const summing *s, size_t at, evoi_span slots)
{
    double total = 0;
    if (evoi_is_leaf(slots))
        for (size_t slot = slots.begin; slot < slots.end; slot++)
            total += weight_at(s, slot);
    else
        for (size_t side = 0; side < 2; side++)
            total += total_branch(s, 2 * at + 1 + side, evoi_half_of(slots, side));
    return s->totals[at] = total;
}

static double sum_branch(const summing *s, evoi_place from, size_t at, evoi_span slots)
{
    const evoi_branch *branch = &s->points.branches[at];
    if (!(evoi_best_hope(branch, from).squared_distance < s->squared_radius))
        return 0;
    double dx = fmax(from.x - branch->bounds.left, branch->bounds.right - from.x);
    double dy = fmax(from.y - branch->bounds.top, branch->bounds.bottom - from.y);
    if (dx * dx + dy * dy < s->squared_radius)
        return s->totals[at];
    double sum = 0;
    if (!evoi_is_leaf(slots)) {
        for (size_t side = 0; side < 2; side++)
            sum += sum_branch(s, from, 2 * at + 1 + side, evoi_half_of(slots, side));
        return sum;
    }
    for (size_t slot = slots.begin; slot < slots.end; slot++)
        if (evoi_neighbour_at(&s->points, slot, from).squared_distance < s->squared_radius)
            sum += weight_at(s, slot);
    return sum;
}

static void sum_places(void *context, size_t begin, size_t end)
{
    const summing *s = context;
    for (size_t i = begin; i < end; i++) {
        evoi_place place = {s->x[i], s->y[i]};
        bool finite = isfinite(place.x) && isfinite(place.y);
        s->sums[i] = finite ? sum_branch(s, place, 0, (evoi_span){0, s->count}) : 0;
    }
}

double *evoi_neighbours_sums(const evo_points *points, const double *weights,
                             const evo_points *places, double radius, evoi_threads *threads,
                             evoi_scratch *scratch, evo_error *error)
{
    summing s = {.weights = weights, .x = places->x, .y = places->y};
    s.squared_radius = radius > 0 ? radius * radius : 0;
    if (points->count > UINT32_MAX) {
        evo_error_set(error, EVO_INVALID, "a sum takes at most %lu points, not %zu",
                      (unsigned long)UINT32_MAX, points->count);
        return NULL;
    }
    if (!(s.sums = evoi_scratch_take(scratch, places->count, sizeof *s.sums, error)))
        return NULL;
    evoi_scratch mark = *scratch;
    evo_neighbours *tree = &s.points;
    size_t branches = points->count / EVOI_SLOTS_PER_BRANCH + 1;
    if (!(tree->places = evoi_scratch_take(scratch, points->count, sizeof *tree->places, error))
        || !(tree->index = evoi_scratch_take(scratch, points->count, sizeof *tree->index, error))
        || !(tree->branches = evoi_scratch_take(scratch, branches, sizeof *tree->branches, error))
        || !(s.totals = evoi_scratch_take(scratch, branches, sizeof *s.totals, error)))
        return NULL;
    for (size_t i = 0; i < points->count; i++) {
        tree->places[s.count] = (evoi_place){points->x[i], points->y[i]};
        tree->index[s.count] = (uint32_t)i;
        s.count += isfinite(points->x[i]) && isfinite(points->y[i]);
    }
    evoi_crowd_arrange(tree, (evoi_span){0, s.count});
    total_branch(&s, 0, (evoi_span){0, s.count});
    evoi_threads_run(threads, places->count, PLACES_PER_RANGE, sum_places, &s);
    evoi_scratch_rewind(scratch, &mark);
    return s.sums;
}
