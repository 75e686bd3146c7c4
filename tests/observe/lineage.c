#include "drift.h"
#include "worlds.h"

#include <math.h>
#include <stdio.h>

static evo_world *drift_world(const char *settings, uint64_t seed, uint64_t steps)
{
    evo_world *world;
    static evo_registry *registry;
    if (!registry) {
        assert_ok(evo_registry_create(&registry, &error));
        assert_ok(evo_plugin_v1(registry, &error));
    }
    assert_ok(try_world(registry, "drift", settings, seed, &world));
    assert_ok(evo_world_step(world, steps, &error));
    return world;
}

// Destroys the world, which the tree does not need.
static evo_tree *tree_of(evo_world *world)
{
    evo_tree *tree;
    assert_ok(evo_world_tree(world, &tree, &error));
    evo_world_destroy(world);
    return tree;
}

static const char *written(const evo_tree *tree, bool newick, bool first_parents)
{
    evo_buffer text = {0};
    assert_ok(newick ? evo_tree_write_newick(tree, &text, &error)
                     : evo_tree_write_csv(tree, first_parents, &text, &error));
    const char *kept = formatted("%s", text.data);
    evo_buffer_free(&text);
    return kept;
}

// Each step, agents die and bear by id: 1 bears 3, then 3 bears 4 with 2, 4 bears 5 and 6, 6
// bears 7.
static void follow_the_plot(evo_step *step)
{
    static const struct {
        uint64_t parent, mate, litter, dies;
    } plot[] = {{1, 0, 1, 1}, {3, 2, 1, 3}, {4, 0, 2, 4}, {6, 0, 1, 0}};
    uint64_t act = evo_step_time(step);
    for (uint64_t i = 0; i < plot[act].litter; i++)
        evo_step_add_child(step, evo_step_find(step, 0, plot[act].parent),
                           evo_step_find(step, 0, plot[act].mate));
    uint8_t fates[8] = {0};
    if (plot[act].dies)
        fates[evo_step_find(step, 0, plot[act].dies)] = 1;
    evo_step_remove(step, 0, fates);
}

static evo_tree *plotted_tree(const char *settings)
{
    evo_model_def model = drift_model;
    model.step = follow_the_plot;
    evo_registry *registry = registry_with(&model);
    evo_world *world;
    assert_ok(try_world(registry, "drift", settings, 1, &world));
    evo_registry_destroy(registry);
    assert_ok(evo_world_step(world, 4, &error));
    return tree_of(world);
}

START_TEST(known_pedigree_is_written_and_queried_exactly)
{
    evo_tree *tree = plotted_tree("size=2 lineage=full lineage_traits=allele");
    ck_assert_str_eq(
        written(tree, false, false),
        "id,ancestor_list,origin_time,destruction_time,generation,allele\n1,[none],0,1,0,A\n2,["
        "none],0,inf,0,B\n"
        "3,[1],1,2,1,A\n4,\"[3,2]\",2,3,2,A\n5,[4],3,inf,3,A\n6,[4],3,inf,3,A\n7,[6],4,inf,4,A\n");
    assert_contains(written(tree, false, true), "\n4,[3],2,3,2,A\n");
    ck_assert_str_eq(written(tree, true, false), "((n5:2,(n7:1,n6:1):1)n4:2,n2:4);\n");
    uint64_t ancestors[4];
    size_t count;
    assert_ok(evo_tree_ancestors(tree, 7, ancestors, 4, &count, &error));
    ck_assert(count == 5 && memcmp(ancestors, (uint64_t[]){6, 4, 3, 2}, sizeof ancestors) == 0);
    ck_assert_uint_eq(evo_tree_common_ancestor(tree, (uint64_t[]){7, 5}, 2), 4);
    ck_assert_uint_eq(evo_tree_common_ancestor(tree, (uint64_t[]){6, 7}, 2), 6);
    ck_assert_uint_eq(evo_tree_common_ancestor(tree, (uint64_t[]){7, 5, 2}, 3), 0);
    ck_assert(evo_tree_find(tree, 7)->founder == 1 && evo_tree_trait(tree, 2, "allele") == 1
              && isnan(evo_tree_trait(tree, 2, "x")));
    assert_fails(evo_tree_ancestors(tree, 8, NULL, 0, &count, &error), EVO_INVALID,
                 "does not hold id 8");
    evo_tree_destroy(tree);

    tree = plotted_tree("size=2 lineage=collapsed");
    assert_contains(written(tree, false, false), "2,[none],0,inf,0\n4,[1],2,3,2\n5,");
    ck_assert_str_eq(written(tree, true, false), "((n5:2,(n7:1,n6:1):1)n4:2,n2:4);\n");
    evo_tree_destroy(tree);
}
END_TEST

START_TEST(tree_of_an_extinct_world_is_still_newick)
{
    evo_tree *tree =
        tree_of(run_world("critters", "lineage=full start_food=0 food_per_step=0", 1, 400));
    ck_assert_str_eq(written(tree, true, false), "extinct:0;\n");
    evo_tree_destroy(tree);
}
END_TEST

enum { SIZE = 30, STEPS = 400, BORN = SIZE * (STEPS + 1) };

// The whole pedigree, read from the columns after each step, says who should be in the tree.
START_TEST(pruned_tree_holds_exactly_the_ancestors_of_the_living)
{
    for (int sexual = 0; sexual < 2; sexual++) {
        static size_t parents[2][BORN + 1];
        static bool wanted[BORN + 1];
        evo_world *world =
            drift_world(formatted("size=%d lineage=full sexual=%d", SIZE, sexual), 1, 0);
        for (size_t step = 1; step <= STEPS; step++) {
            assert_ok(evo_world_step(world, 1, &error));
            const double *columns[] = {column_of(world, NULL, "parent"),
                                       column_of(world, NULL, "mate")};
            for (size_t i = 0; i < 2 * SIZE; i++)
                parents[i % 2][step * SIZE + i / 2 + 1] = (size_t)columns[i % 2][i / 2];
        }
        evo_tree *tree = tree_of(world);
        memset(wanted, 0, sizeof wanted);
        for (size_t id = BORN; id > 0; id--) {
            const evo_tree_node *node = evo_tree_find(tree, id);
            assert_quietly((node != NULL) == (wanted[id] || id > BORN - SIZE), "id %zu", id);
            assert_quietly(!node
                               || (node->parent == parents[0][id] && node->born == (id - 1) / SIZE),
                           "id %zu", id);
            wanted[parents[0][id]] |= node != NULL;
            wanted[parents[1][id]] |= node != NULL;
        }
        evo_tree_destroy(tree);
    }
}
END_TEST

START_TEST(collapsed_tree_is_small_and_has_the_same_shape)
{
    evo_world *world = drift_world("size=30 sexual=1 lineage=collapsed", 2, 200);
    size_t early_memory = evo_world_memory(world), count, full_count;
    assert_ok(evo_world_step(world, 1800, &error));
    ck_assert_uint_le(evo_world_memory(world), early_memory * 3 / 2);
    evo_tree *collapsed = tree_of(world),
             *full = tree_of(drift_world("size=30 sexual=1 lineage=full", 2, 2000));
    evo_tree_nodes(collapsed, &count);
    evo_tree_nodes(full, &full_count);
    ck_assert(count <= 3 * 30 && full_count > 2000);
    ck_assert_uint_eq(strlen(written(collapsed, true, false)), strlen(written(full, true, false)));
    for (uint64_t pair = 0; pair < 30 * 30; pair++) {
        const uint64_t ids[] = {60001 + pair / 30, 60001 + pair % 30};
        uint64_t common = evo_tree_common_ancestor(full, ids, 2);
        assert_quietly(common && evo_tree_common_ancestor(collapsed, ids, 2) == common,
                       "a fork moved");
    }
    evo_tree_destroy(collapsed);
    evo_tree_destroy(full);

    world = drift_world("", 1, 0);
    assert_fails(evo_world_tree(world, &full, &error), EVO_INVALID, "set lineage");
    evo_world_destroy(world);
}
END_TEST

static double time_to_common_ancestor(const char *settings, int runs, int size)
{
    sample times = {0};
    for (int seed = 0; seed < runs; seed++) {
        // So long that a pair has not met once in e^15 runs.
        uint64_t steps = 15 * (uint64_t)size, first = steps * (uint64_t)size + 1;
        evo_tree *tree = tree_of(drift_world(
            formatted("size=%d lineage=collapsed %s", size, settings), (uint64_t)seed, steps));
        const evo_tree_node *common =
            evo_tree_find(tree, evo_tree_common_ancestor(tree, (uint64_t[]){first, first + 1}, 2));
        assert_quietly(common, "no common ancestor");
        sample_add(&times, (double)(steps - common->born));
        evo_tree_destroy(tree);
    }
    printf("# N = %d %s: %.2f +- %.2f generations over %d runs\n", size, settings, times.mean,
           sample_error(&times), runs);
    fflush(stdout);
    return times.mean;
}

// The time is geometric, with mean N and variance N (N - 1). In the control one agent has all the
// young.
START_TEST(under_drift_two_agents_share_an_ancestor_n_generations_back)
{
    int size = full_size() ? 40 : 8, runs = full_size() ? 4000 : 400;
    double tolerance = 4 * sqrt(size * (size - 1.0) / runs);
    ck_assert_double_eq_tol(time_to_common_ancestor("", runs, size), size, tolerance);
    ck_assert_double_lt(time_to_common_ancestor("selection=eldest", 10, size), size - tolerance);
}
END_TEST

TESTS(known_pedigree_is_written_and_queried_exactly, tree_of_an_extinct_world_is_still_newick,
      pruned_tree_holds_exactly_the_ancestors_of_the_living,
      collapsed_tree_is_small_and_has_the_same_shape,
      under_drift_two_agents_share_an_ancestor_n_generations_back)
