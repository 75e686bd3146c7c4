#include "support.h"

#include "genetics/pool.h"

#include <math.h>

enum { ROOM = 200 };

static evo_member members[ROOM];
static evo_pool_options options;

static evo_genome *founder_of(evo_genome_kind kind)
{
    evo_genome *genome;
    assert_ok(kind == EVO_GENOME_BITS ? evo_genome_create_bits(30, NULL, &genome, &error)
              : kind == EVO_GENOME_REALS
                  ? evo_genome_create_reals(NULL, 5, &(evo_bounds){-1, 3}, 1, &genome, &error)
                  : evo_genome_create_minimal(2, 1, EVO_ACTIVATION_TANH, &genome, &error));
    evo_pool_options_init(&options, sizeof options, genome);
    return genome;
}

// From `options`. Destroys the founder.
static evo_pool *pool_from(evo_genome *founder, uint64_t seed)
{
    evo_pool *pool;
    assert_ok(evo_pool_create((const evo_genome *[]){founder}, 1, &options, seed, &pool, &error));
    evo_genome_destroy(founder);
    return pool;
}

static evo_pool *small_pool(evo_genome_kind kind, bool steady, uint64_t seed)
{
    evo_genome *founder = founder_of(kind);
    options.population = 10;
    options.steady = steady;
    return pool_from(founder, seed);
}

static double nearness_to_zero(const evo_genome *genome)
{
    double loci[ROOM], squares = 0;
    for (size_t i = evo_genome_loci(genome, loci, ROOM); i-- > 0;)
        squares += loci[i] * loci[i];
    return -squares;
}

static void tell(evo_pool *pool, const evo_member *member)
{
    double score = nearness_to_zero(member->genome);
    assert_quietly(!evo_pool_tell(pool, &member->id, &score, 1, &error), "%s", error.message);
}

static size_t ask(evo_pool *pool, evo_member *into, size_t wanted)
{
    size_t given;
    assert_quietly(!evo_pool_ask(pool, into, wanted, &given, &error), "%s", error.message);
    return given;
}

static void run(evo_pool *pool, size_t evaluations)
{
    for (size_t i = 0; i < evaluations && ask(pool, members, 1); i++)
        tell(pool, members);
}

static bool same_state(const evo_pool *first, const evo_pool *second)
{
    evo_buffer one = {0}, other = {0};
    evoi_pool_encode(first, &one);
    evoi_pool_encode(second, &other);
    bool same = one.size == other.size && memcmp(one.data, other.data, one.size) == 0;
    evo_buffer_free(&one);
    evo_buffer_free(&other);
    return same;
}

static evo_pool *through_bytes(const evo_pool *pool)
{
    evo_buffer bytes = {0};
    evo_pool *copy;
    evoi_pool_encode(pool, &bytes);
    evoi_unpacker from = {bytes.data, bytes.size, false};
    assert_quietly(!evoi_pool_decode(&from, NULL, &copy, &error) && !from.left, "%s",
                   error.message);
    evo_buffer_free(&bytes);
    return copy;
}

static void check_members(const evo_pool *pool, size_t awaited)
{
    size_t count = evo_pool_members(pool, members, ROOM), scored = 0;
    double top = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        scored += isnan(members[i].score) ? 0 : 1;
        top = fmax(top, members[i].score);
    }
    assert_quietly(count >= options.population && scored <= options.population
                       && count <= options.population + (options.steady ? awaited : 0),
                   "%zu members for a population of %zu", count, options.population);
    if (options.elites > 0 && !options.noisy && evo_pool_best(pool))
        assert_quietly(top == evo_pool_best(pool)->score, "the best member was lost");
}

// Asks and tells in uneven batches and in any order.
static void play(evo_pool *pool, evo_random random)
{
    evo_member out[ROOM];
    size_t awaited = 0;
    for (int round = 0; round < 60; round++) {
        awaited += ask(pool, out + awaited, awaited < 30 ? evo_random_below(&random, 12) : 0);
        for (size_t count = evo_random_below(&random, 14); count > 0 && awaited > 0; count--) {
            size_t which = evo_random_below(&random, awaited);
            tell(pool, &out[which]);
            out[which] = out[--awaited];
        }
        check_members(pool, awaited);
    }
    while (awaited > 0)
        tell(pool, &out[--awaited]);
}

START_TEST(size_holds_and_copies_agree_under_any_options)
{
    static const char *const rules[] = {"uniform",    "roulette",   "rank",
                                        "tournament", "truncation", "assortative"};
    evo_random random = evo_random_seed(1);
    for (unsigned trial = 0; trial < 150; trial++) {
        evo_genome *founder = founder_of(EVO_GENOME_BITS + trial % 3);
        evo_selector *selector;
        assert_ok(evo_selector_create(rules[evo_random_below(&random, 6)], &selector, &error));
        options.selector = selector;
        options.population = 1 + evo_random_below(&random, trial % 2 ? 3 : 20);
        options.elites = evo_random_below(&random, options.population);
        options.species = evo_random_below(&random, 8);
        options.patience = evo_random_below(&random, 4);
        options.crossover = (double)evo_random_below(&random, 3) / 2;
        options.steady = evo_random_chance(&random, 0.5);
        options.randomize = evo_random_chance(&random, 0.5);
        options.noisy = evo_random_chance(&random, 0.5);
        evo_pool *pools[3] = {pool_from(founder, trial)};
        evo_selector_destroy(selector);
        play(pools[0], evo_random_seed(trial));
        assert_ok(evo_pool_clone(pools[0], &pools[1], &error));
        pools[2] = through_bytes(pools[0]);
        for (int i = 0; i < 3; i++)
            play(pools[i], random);
        ck_assert(same_state(pools[0], pools[1]) && same_state(pools[0], pools[2]));
        for (int i = 0; i < 3; i++)
            evo_pool_destroy(pools[i]);
    }
}
END_TEST

START_TEST(generations_depend_on_the_seed_and_not_on_the_order_of_telling)
{
    evo_pool *forward = small_pool(EVO_GENOME_GRAPH, false, 1),
             *backward = small_pool(EVO_GENOME_GRAPH, false, 1);
    evo_pool *other = small_pool(EVO_GENOME_GRAPH, false, 2);
    while (evo_pool_generation(backward) < 30)
        for (size_t i = ask(backward, members, ROOM); i-- > 0;)
            tell(backward, &members[i]);
    run(forward, evo_pool_evaluations(backward));
    run(other, evo_pool_evaluations(backward));
    ck_assert(same_state(forward, backward));
    ck_assert(!evo_genome_equal(evo_pool_best(forward)->genome, evo_pool_best(other)->genome));
    evo_pool_destroy(forward);
    evo_pool_destroy(backward);
    evo_pool_destroy(other);
}
END_TEST

static double closest_approach(double adaptation, double *spread)
{
    evo_genome *founder = founder_of(EVO_GENOME_REALS);
    evo_mutation mutation;
    evo_mutation_init(&mutation, sizeof mutation, founder);
    mutation.adaptation = adaptation;
    options.population = 30;
    options.mutation = &mutation;
    evo_pool *pool = pool_from(founder, 1);
    run(pool, 9000);
    evo_genome_mutability(evo_pool_best(pool)->genome, NULL, spread);
    double distance = sqrt(-evo_pool_best(pool)->score);
    evo_pool_destroy(pool);
    return distance;
}

START_TEST(evolving_mutation_closes_in_where_fixed_mutation_stalls)
{
    double spread;
    ck_assert_double_lt(closest_approach(0.3, &spread), 1e-6);
    ck_assert(spread > 0 && spread < 1e-4);
    ck_assert_double_gt(closest_approach(0, &spread), 1e-5);
}
END_TEST

// Of two unlike founders that breed true, how many descend from the worse after ten generations.
static size_t underdogs_left(size_t species, size_t patience, bool steady)
{
    evo_genome *founders[2];
    evo_pool *pool;
    assert_ok(evo_genome_parse_bits("0000", &founders[0], &error));
    assert_ok(evo_genome_parse_bits("1111", &founders[1], &error));
    options = (evo_pool_options){sizeof options,
                                 30,
                                 .species = species,
                                 .patience = patience,
                                 .mutation = &(evo_mutation){.size = sizeof(evo_mutation)},
                                 .steady = steady};
    assert_ok(evo_pool_create((const evo_genome **)founders, 2, &options, 1, &pool, &error));
    run(pool, 300);
    size_t left = 0;
    for (size_t i = evo_pool_members(pool, members, ROOM); i-- > 0;)
        left += evo_genome_equal(members[i].genome, founders[1]);
    evo_pool_destroy(pool);
    evo_genome_destroy(founders[0]);
    evo_genome_destroy(founders[1]);
    return left;
}

START_TEST(species_shelter_the_unlike_until_patience_runs_out)
{
    ck_assert_uint_eq(underdogs_left(2, 0, false), 10); // weights 1 and 1/2
    ck_assert_uint_eq(underdogs_left(2, 0, true), 15);
    for (int steady = 0; steady < 2; steady++) {
        ck_assert_uint_eq(underdogs_left(1, 0, steady), 0);
        ck_assert_uint_eq(underdogs_left(2, 3, steady), 0);
    }
}
END_TEST

START_TEST(lucky_score_lasts_only_if_scores_are_not_noisy)
{
    for (int trial = 0; trial < 4; trial++) {
        evo_genome *founder = founder_of(EVO_GENOME_BITS);
        options.steady = trial / 2;
        options.noisy = trial % 2;
        evo_pool *pool = pool_from(founder, 1);
        ask(pool, members, 1);
        assert_ok(evo_pool_tell(pool, &members->id, (double[]){1000}, 1, &error));
        run(pool, 3 * options.population);
        evo_pool_members(pool, members, 1);
        ck_assert_int_eq(members->score == 1000, !options.noisy);
        evo_pool_destroy(pool);
    }
}
END_TEST

START_TEST(champion_comes_first_and_its_copies_are_mutated)
{
    evo_genome *champion = founder_of(EVO_GENOME_GRAPH), *copy;
    assert_ok(evo_genome_clone(champion, &copy, &error));
    options.randomize = false;
    evo_pool *pool = pool_from(copy, 1);
    size_t changed = 0;
    for (size_t i = ask(pool, members, ROOM); i-- > 0;)
        changed += !evo_genome_equal(members[i].genome, champion);
    ck_assert(evo_genome_equal(members->genome, champion));
    ck_assert_uint_gt(changed, options.population / 2);
    evo_pool_destroy(pool);
    evo_genome_destroy(champion);
}
END_TEST

START_TEST(misuse_is_refused_and_changes_nothing)
{
    evo_pool *pool = small_pool(EVO_GENOME_BITS, false, 1), *before;
    run(pool, 1);
    ask(pool, members, 2);
    assert_ok(evo_pool_clone(pool, &before, &error));
    const double scores[] = {99, 1, NAN};
    assert_fails(evo_pool_tell(pool, (uint64_t[]){2, 1}, scores, 2, &error), EVO_INVALID,
                 "member 1 has been told already");
    assert_fails(evo_pool_tell(pool, (uint64_t[]){2, 2}, scores, 2, &error), EVO_INVALID,
                 "member 2 has been told already");
    assert_fails(evo_pool_tell(pool, (uint64_t[]){2, 4}, scores, 2, &error), EVO_INVALID,
                 "member 4 has not been asked for");
    assert_fails(evo_pool_tell(pool, (uint64_t[]){77}, scores, 1, &error), EVO_INVALID,
                 "member 77 has not been asked for");
    assert_fails(evo_pool_tell(pool, (uint64_t[]){2, 3}, scores + 1, 2, &error), EVO_INVALID,
                 "member 3 has score NaN");
    assert_fails(evo_pool_ask(pool, members, 8, NULL, &error), EVO_INVALID, "has 7 left");
    ck_assert(same_state(pool, before));
    evo_pool_destroy(pool);
    evo_pool_destroy(before);

    evo_genome *reals = founder_of(EVO_GENOME_REALS), *bits = founder_of(EVO_GENOME_BITS);
    const evo_genome *founders[] = {bits, reals};
    assert_fails(evo_pool_create(founders, 2, NULL, 1, &pool, &error), EVO_INVALID,
                 "founders 0 and 1: the genomes differ in kind");
    options.elites = options.population;
    assert_fails(evo_pool_create(founders, 1, &options, 1, &pool, &error), EVO_INVALID,
                 "options.elites is 150; it must be from 0 to 149");
    evo_genome_destroy(reals);
    evo_genome_destroy(bits);
}
END_TEST

static evo_pool *meddled;

static evo_status pick_oldest(const evo_selection *selection, size_t *picks, size_t *picked,
                              void *user, evo_error *failure)
{
    (void)selection, (void)user;
    memset(picks, 0, *picked * sizeof *picks);
    return meddled ? evo_pool_ask(meddled, members, 1, NULL, failure) : EVO_OK;
}

START_TEST(custom_selector_picks_the_parents_and_may_not_meddle)
{
    evo_selector *selector;
    evo_genome *founder = founder_of(EVO_GENOME_BITS);
    assert_ok(evo_selector_create_custom(pick_oldest, NULL, &selector, &error));
    options.selector = selector;
    evo_pool *pool = meddled = pool_from(founder, 1), *before;
    evo_selector_destroy(selector);
    run(pool, options.population);
    assert_ok(evo_pool_clone(pool, &before, &error));
    ck_assert(evo_pool_ask(pool, members, 1, NULL, &error));
    assert_contains(error.message, "by its own selector");
    ck_assert(same_state(pool, before));
    meddled = NULL;
    ck_assert_uint_eq(ask(pool, members, ROOM), options.population - 1);
    for (size_t i = 0; i < options.population - 1; i++)
        ck_assert(members[i].parent == 1 && members[i].generation == 1);
    evo_pool_destroy(pool);
    evo_pool_destroy(before);
}
END_TEST

START_TEST(damaged_bytes_are_refused_or_give_a_pool_that_runs)
{
    for (int steady = 0; steady < 2; steady++) {
        evo_pool *pool = small_pool(EVO_GENOME_GRAPH, steady, 1), *read;
        evo_buffer bytes = {0};
        run(pool, 25);
        evoi_pool_encode(pool, &bytes);
        for (size_t bit = 0; bit < 8 * bytes.size; bit += 3) {
            evoi_unpacker cut = {bytes.data, bit / 8, false}, all = {bytes.data, bytes.size, false};
            assert_quietly(evoi_pool_decode(&cut, NULL, &read, &error) == EVO_BAD_FILE && !read,
                           "%zu bytes were enough", bit / 8);
            ((uint8_t *)bytes.data)[bit / 8] ^= (uint8_t)(1 << bit % 8);
            if (!evoi_pool_decode(&all, NULL, &read, &error))
                run(read, 12);
            ((uint8_t *)bytes.data)[bit / 8] ^= (uint8_t)(1 << bit % 8);
            evo_pool_destroy(read);
        }
        evo_buffer_free(&bytes);
        evo_pool_destroy(pool);
    }
}
END_TEST

TESTS(size_holds_and_copies_agree_under_any_options,
      generations_depend_on_the_seed_and_not_on_the_order_of_telling,
      evolving_mutation_closes_in_where_fixed_mutation_stalls,
      species_shelter_the_unlike_until_patience_runs_out,
      lucky_score_lasts_only_if_scores_are_not_noisy,
      champion_comes_first_and_its_copies_are_mutated, misuse_is_refused_and_changes_nothing,
      custom_selector_picks_the_parents_and_may_not_meddle,
      damaged_bytes_are_refused_or_give_a_pool_that_runs)
