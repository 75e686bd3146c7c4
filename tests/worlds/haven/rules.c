// Haven's rules, against plain restatements of them.
#include "worlds.h"

#include <math.h>
#include <stdlib.h>

enum { WIDTH = 24, HEIGHT = 20 };
enum { SENSES = 21, NOISE = 9, KIN = 10, AGENT_DISTANCE = 17 };
enum { AGE = 7, RHYTHM = 8, EMIT = 2, SET_ZEAL = 3, GO_EAST = 6, GO_WEST = 7 };
enum { EMPTY, AGENT, WALL, BUILT };
#define SMALL "width=24 height=20 "

static const int step_x[] = {1, 1, 0, -1, -1, -1, 0, 1}, step_y[] = {0, 1, 1, 1, 0, -1, -1, -1};

// An agent and what is around it.
typedef struct view {
    const double *contents, *scent;
    int x, y, heading;
} view;

static bool inside(int x, int y)
{
    return x >= 0 && x < WIDTH && y >= 0 && y < HEIGHT;
}

static double at(const double *grid, int x, int y)
{
    return inside(x, y) ? grid[y * WIDTH + x] : 0;
}

// The cells before the first `thing`, or `range` if the edge or anything in `opaque` comes first.
static double look(view v, int turn, int range, int thing, int opaque)
{
    int heading = (v.heading + turn) % 8;
    for (int open = 0; open < range; open++) {
        int seen = (int)at(v.contents, v.x += step_x[heading], v.y += step_y[heading]);
        if (seen == thing)
            return open;
        if (seen & opaque || !inside(v.x, v.y))
            break;
    }
    return range;
}

static void survey(view v, bool scent, double *senses)
{
    double along_x = step_x[v.heading], along_y = step_y[v.heading];
    senses[0] = 0;
    senses[1] = senses[2] = 0.5;
    for (int dy = -2; dy <= 2; dy++) {
        for (int dx = -2; dx <= 2; dx++) {
            double square = dx * dx + dy * dy, scale = square * 30 * hypot(along_x, along_y);
            double value = scent ? at(v.scent, v.x + dx, v.y + dy) / 255
                                 : at(v.contents, v.x + dx, v.y + dy) == AGENT;
            value = square <= 2.5 * 2.5 ? value : 0;
            senses[0] += value / 21;
            senses[1] += square > 0 ? value * (dx * along_x + dy * along_y) / scale : 0;
            senses[2] += square > 0 ? value * (dy * along_x - dx * along_y) / scale : 0;
        }
    }
}

static double kin_ahead(const evo_world *world, size_t row, view v)
{
    const double *x = column_of(world, NULL, "x"), *y = column_of(world, NULL, "y");
    const double *genes = column_of(world, NULL, "genes");
    for (size_t other = 0; other < evo_world_population(world); other++) {
        if (x[other] != v.x + step_x[v.heading] || y[other] != v.y + step_y[v.heading])
            continue;
        int unlike = 0;
        for (size_t i = 0; i < 24; i++)
            unlike +=
                __builtin_popcount((uint32_t)genes[24 * row + i] ^ (uint32_t)genes[24 * other + i]);
        return fmax(0, 1 - 2 * unlike / (24 * 32.0));
    }
    return 0;
}

static void expect_senses(const evo_world *world, size_t row, double age, double *senses)
{
    view v = {column_of(world, "cells", "contents"), column_of(world, "cells", "scent"),
              (int)column_of(world, NULL, "x")[row], (int)column_of(world, NULL, "y")[row],
              (int)column_of(world, NULL, "heading")[row]};
    int range = (int)column_of(world, NULL, "sight")[row] + 1;
    double period = floor(2.5 + exp(column_of(world, NULL, "tempo")[row] / 18));
    senses[0] = v.x / (WIDTH - 1.0);
    senses[1] = v.y / (HEIGHT - 1.0);
    senses[2] = 1 - fabs(2 * senses[0] - 1);
    senses[3] = 1 - fabs(2 * senses[1] - 1);
    senses[4] = fmin(senses[2], senses[3]);
    senses[5] = (step_x[v.heading] + 1) / 2.0;
    senses[6] = (step_y[v.heading] + 1) / 2.0;
    senses[7] = (age + 1) / 100;
    senses[8] = (1 - cos(2 * M_PI * age / period)) / 2;
    survey(v, false, senses + 11);
    survey(v, true, senses + 14);
    senses[AGENT_DISTANCE] = look(v, 0, range, AGENT, WALL) / range;
    v.contents = column_of(world, "cells", "ground"); // a wall counts though someone stands on it
    senses[18] = look(v, 0, range, BUILT, 0) / range;
    senses[19] = 0.5 + (look(v, 0, 4, BUILT, 0) - look(v, 4, 4, BUILT, 0)) / 8;
    senses[20] = 0.5 + (look(v, 2, 4, BUILT, 0) - look(v, 6, 4, BUILT, 0)) / 8;
    senses[KIN] = kin_ahead(world, row, v);
}

static bool reads(const evo_brain *brain, uint32_t sense)
{
    size_t count;
    const evo_link *links = evo_genome_links(evo_brain_graph(brain), &count);
    while (count > 0 && links[count - 1].from != sense)
        count--;
    return count > 0;
}

#define TOLERANCE 1e-5

static void check_senses(uint64_t steps, sample *seen)
{
    evo_world *world = run_world("haven", SMALL "founders=150 wall=10 lifespan=100", 1, steps);
    assert_ok(try_command(world, "paint", "x=4 y=3 radius=2 with=wall"));
    for (size_t row = 0; row < 150; row++) {
        evo_brain *brain;
        assert_ok(
            evo_world_brain(world, (uint64_t)column_of(world, NULL, "id")[row], &brain, &error));
        const float *signals = evo_brain_signals(brain, NULL);
        double expected[SENSES];
        expect_senses(world, row, 80, expected);
        expected[NOISE] = fmin(1, fmax(0, signals[NOISE]));
        for (uint32_t i = 0; i < SENSES; i++) {
            if ((i == KIN || i == AGENT_DISTANCE) && !reads(brain, i))
                continue;
            assert_quietly(fabs(signals[i] - expected[i]) < (i == RHYTHM ? 0.011 : TOLERANCE),
                           "sense %u of row %zu is %g, not %g", i, row, signals[i], expected[i]);
            sample_add(&seen[i], signals[i]);
        }
        evo_brain_destroy(brain);
    }
    evo_world_destroy(world);
}

// Random founders do everything, scenting included. Their descendants have kin.
START_TEST(every_sense_reports_what_is_there)
{
    sample seen[SENSES] = {0};
    check_senses(80, seen);
    check_senses(280, seen);
    for (size_t i = 0; i < SENSES; i++)
        ck_assert_msg(i == AGE || sample_deviation(&seen[i]) > 10 * TOLERANCE,
                      "sense %zu never varies", i);
}
END_TEST

// The strongest link from the sense of distance to a wall, which is 1 where there is none.
static double urge_to(uint32_t action)
{
    return (double)(0x7fff0000u | action << 11 | 110);
}

// A world of one agent.
static evo_world *with_genes(const double genes[8])
{
    evo_world *world = make_world("haven", SMALL "founders=0 links=8 lifespan=1000", 1);
    evo_genome *genome;
    assert_ok(evo_genome_create_reals(genes, 8, &(evo_bounds){0, UINT32_MAX}, 1, &genome, &error));
    assert_ok(evo_world_spawn(world, NULL, (const evo_genome *[]){genome}, 1, &error));
    evo_genome_destroy(genome);
    return world;
}

// It is full of zeal for an action.
static evo_world *zealot(uint32_t action)
{
    double genes[8];
    for (size_t i = 0; i < COUNT(genes); i++)
        genes[i] = urge_to(i % 2 ? action : SET_ZEAL);
    return with_genes(genes);
}

START_TEST(an_agent_goes_where_its_genes_say_and_stops_at_the_edge)
{
    evo_world *world = zealot(GO_EAST);
    double y = mean_of(world, "y");
    ck_assert_double_lt(mean_of(world, "x"), WIDTH - 1);
    assert_ok(evo_world_step(world, 2 * (uint64_t)WIDTH, &error));
    ck_assert_double_eq(mean_of(world, "x"), WIDTH - 1);
    ck_assert_double_eq(mean_of(world, "y"), y);
    ck_assert_double_eq(mean_of(world, "heading"), 0);
    evo_world_destroy(world);
}
END_TEST

START_TEST(scent_builds_up_under_an_emitter_and_fades_after_it)
{
    evo_world *world = zealot(EMIT);
    int x = (int)mean_of(world, "x"), y = (int)mean_of(world, "y");
    assert_ok(evo_world_step(world, 200, &error));
    double peak = at(column_of(world, "cells", "scent"), x, y);
    ck_assert(peak > 250 && peak < 255);
    assert_ok(try_command(world, "paint", "x=0 y=0 radius=99 scent=9"));
    assert_ok(evo_world_step(world, 1, &error));
    const double *scent = column_of(world, "cells", "scent");
    for (int cell = 0; cell < WIDTH * HEIGHT; cell++) {
        int apart = (int)fmax(abs(cell % WIDTH - x), abs(cell / WIDTH - y));
        ck_assert_double_eq(scent[cell], apart == 0 ? 11 : apart == 1 ? 9 : 8);
    }
    assert_ok(evo_world_kill(world, (uint64_t[]){1}, 1, &error));
    assert_ok(evo_world_step(world, 10, &error));
    ck_assert_double_eq(at(column_of(world, "cells", "scent"), x, y), 1);
    evo_world_destroy(world);
}
END_TEST

START_TEST(a_cell_holds_one_agent_and_a_wall_none)
{
    evo_world *world = make_world("haven", SMALL "founders=400 wall=20 lifespan=20", 1);
    for (int step = 0; step < 50; step++) {
        const double *x = column_of(world, NULL, "x"), *y = column_of(world, NULL, "y");
        bool taken[HEIGHT][WIDTH] = {0};
        assert_quietly(evo_world_population(world) == 400, "the population changed");
        for (size_t row = 0; row < 400; row++) {
            assert_quietly(x[row] != 12 && !taken[(int)y[row]][(int)x[row]], "row %zu", row);
            taken[(int)y[row]][(int)x[row]] = true;
        }
        assert_ok(evo_world_step(world, 1, &error));
    }
    uint64_t hash = evo_world_hash(world);
    assert_fails(evo_world_spawn(world, NULL, NULL, 61, &error), EVO_INVALID,
                 "461 agents do not fit in 460 cells");
    ck_assert_uint_eq(evo_world_hash(world), hash);
    assert_ok(evo_world_spawn(world, NULL, NULL, 60, &error));
    assert_ok(evo_world_step(world, 10, &error));
    ck_assert_uint_eq(evo_world_population(world), 400);
    evo_world_destroy(world);
    assert_fails(try_world(built_ins(), "haven", SMALL, 1, &world), EVO_INVALID, "do not fit");
}
END_TEST

START_TEST(children_have_the_genes_of_parents_that_were_near_a_corner)
{
    evo_world *world = make_world("haven", SMALL "founders=200 lifespan=1 mutation_rate=0", 1);
    const double *x = column_of(world, NULL, "x"), *y = column_of(world, NULL, "y");
    const double *old_genes = column_of(world, NULL, "genes");
    assert_ok(evo_world_step(world, 1, &error));
    const double *parents[] = {column_of(world, NULL, "parent"), column_of(world, NULL, "mate")};
    const double *genes = column_of(world, NULL, "genes");
    size_t from_mate = 0, unlike = 0;
    for (size_t row = 0; row < 200; row++) {
        size_t rows[] = {(size_t)parents[0][row] - 1, (size_t)parents[1][row] - 1};
        for (size_t i = 0; i < 2; i++) { // each may have taken one step since
            double dx = fmin(x[rows[i]], WIDTH - 1 - x[rows[i]]),
                   dy = fmin(y[rows[i]], HEIGHT - 1 - y[rows[i]]);
            assert_quietly(hypot(dx, dy) < 6 + M_SQRT2, "row %zu has a stranded parent", row);
        }
        for (size_t i = 0; i < 24; i++) {
            bool own = genes[24 * row + i] == old_genes[24 * rows[0] + i];
            assert_quietly(own || genes[24 * row + i] == old_genes[24 * rows[1] + i], "a new gene");
            from_mate += !own;
            unlike += rows[0] != rows[1];
        }
    }
    ck_assert_double_eq_tol((double)from_mate / (double)unlike, 0.5, 0.03); // 4 standard errors
    ck_assert_double_eq(statistic_of(world, "survival"), statistic_of(world, "deaths_safe") / 200);
    ck_assert_double_eq(statistic_of(world, "deaths_total"), 200);
    evo_world_destroy(world);
}
END_TEST

// The share of the cells that are safe, as a full grid shows it, since nobody can move there.
static double safe_share(const char *settings, const char *stroke)
{
    evo_world *world =
        make_world("haven", formatted(SMALL "founders=480 lifespan=1 %s", settings), 1);
    if (stroke)
        assert_ok(try_command(world, "paint", stroke));
    assert_ok(evo_world_step(world, 1, &error));
    double share = statistic_of(world, "survival");
    ck_assert_double_eq(share, statistic_of(world, "deaths_safe") / 480);
    evo_world_destroy(world);
    return share;
}

// Within 6 cells of a corner lie 33, and of the centre 112. A brush of radius 2 covers 13.
START_TEST(zones_lie_where_presets_and_paint_put_them)
{
    ck_assert_double_eq(safe_share("preset=corners", NULL), 4 * 33 / 480.0);
    ck_assert_double_eq(safe_share("preset=side", NULL), 6 * 20 / 480.0);
    ck_assert_double_eq(safe_share("preset=centre", NULL), 112 / 480.0);
    ck_assert_double_eq(safe_share("preset=blank", NULL), 0);
    ck_assert_double_eq(safe_share("preset=blank", "x=9 y=9 radius=2 with=safe"), 13 / 480.0);
    ck_assert_double_eq(safe_share("", "x=0 y=0 radius=7 with=unsafe"), 3 * 33 / 480.0);
}
END_TEST

START_TEST(painted_wall_stops_an_agent_until_it_is_erased)
{
    evo_world *world = zealot(GO_WEST);
    int x = (int)mean_of(world, "x"), y = (int)mean_of(world, "y");
    ck_assert_int_gt(x, 2);
    assert_ok(try_command(world, "paint", formatted("x=%d y=%d with=wall", x, y)));
    assert_ok(try_command(world, "paint", formatted("x=%d y=%d with=wall", x - 2, y)));
    assert_ok(evo_world_step(world, 30, &error));
    ck_assert_double_eq(mean_of(world, "x"), x - 1);
    ck_assert_double_eq(at(column_of(world, "cells", "contents"), x, y), WALL);
    assert_ok(try_command(world, "paint", formatted("x=%d y=%d with=plain", x - 2, y)));
    assert_ok(evo_world_step(world, 30, &error));
    ck_assert_double_eq(mean_of(world, "x"), 0);
    evo_world_destroy(world);
}
END_TEST

START_TEST(generation_is_cut_to_the_room_that_walls_leave)
{
    evo_world *world = make_world("haven", SMALL "founders=100 lifespan=1", 1);
    assert_ok(try_command(world, "paint", "x=0 y=0 radius=99 with=wall"));
    assert_ok(try_command(world, "paint", "x=9 y=9 radius=2 with=plain"));
    assert_ok(evo_world_step(world, 1, &error));
    ck_assert_uint_eq(evo_world_population(world), 13);
    ck_assert_double_eq(statistic_of(world, "deaths_removed"), 87);
    assert_ok(try_command(world, "paint", "x=0 y=0 radius=99 with=plain"));
    assert_ok(evo_world_step(world, 1, &error));
    ck_assert_uint_eq(evo_world_population(world), 100);
    evo_world_destroy(world);
}
END_TEST

// Of five neurons, the byte 128 + 26 n stands for the nth.
#define NEURON(n) (128 + 26 * (n))
#define LINK(from, to) ((from) | (to) << 8)

START_TEST(only_links_that_lead_to_an_action_cost_energy)
{
    const double genes[] = {LINK(0, NEURON(0)),         LINK(NEURON(0), NEURON(1)),
                            LINK(NEURON(1), 0),         LINK(0, 0),
                            LINK(0, NEURON(2)),         LINK(NEURON(2), NEURON(3)),
                            LINK(NEURON(3), NEURON(2)), LINK(NEURON(0), NEURON(4))};
    evo_world *world = with_genes(genes);
    ck_assert_double_eq(mean_of(world, "brain_size"), 4);
    ck_assert_double_eq(mean_of(world, "energy"), 1);
    assert_ok(evo_world_set(world, "brain_cost", "0.125", &error));
    ck_assert_double_eq(mean_of(world, "energy"), 0.5);
    assert_ok(evo_world_set(world, "brain_cost", "1", &error));
    ck_assert_double_eq(mean_of(world, "energy"), 0);
    evo_world_destroy(world);
}
END_TEST

TESTS(zones_lie_where_presets_and_paint_put_them, painted_wall_stops_an_agent_until_it_is_erased,
      generation_is_cut_to_the_room_that_walls_leave, only_links_that_lead_to_an_action_cost_energy,
      every_sense_reports_what_is_there, an_agent_goes_where_its_genes_say_and_stops_at_the_edge,
      scent_builds_up_under_an_emitter_and_fades_after_it, a_cell_holds_one_agent_and_a_wall_none,
      children_have_the_genes_of_parents_that_were_near_a_corner)
