// The two pools: who enters, who leaves, who is picked, and what the young inherit.
#include "scenes.h"

// Attempts of a few dozen steps, with scores that differ.
#define BRISK "steps_per_second=10 arena_size=150 spawn_rate=4 reload_time=0.1 "

// With 64 hidden neurons, and a pool so full that a child gets one round of mutation.
#define ONE_ROUND "hidden_neurons=64 pool_size=4 "
enum { NEURONS = 67, WEIGHTS = 387, CHILDREN = 60 };

// Within four standard deviations of a binomial's mean.
static void assert_share(double count, double trials, double chance)
{
    ck_assert_double_eq_tol(count, trials * chance,
                            4 * sqrt(trials * chance * (1 - chance)) + 1e-9);
}

START_TEST(first_shooter_is_the_founder_after_19_rounds)
{
    evo_world *world =
        make_world("arena", "mutation_strength=0 hidden_neurons=4 founder_link=-2", 1);
    ck_assert_str_eq(report_of(world, "brain_table", ""),
                     "Mut 19\n"
                     "Hidden\n"
                     "    Linear: 0.001 0.001 0.001\n"
                     "    Linear: 0.001 0.001 0.001\n"
                     "    Linear: 0.001 0.001 0.001\n"
                     "    Linear: 0.000 0.000 0.000\n"
                     "Out\n"
                     "    Linear: -2.000 0.000 0.000 0.000 0.000\n"
                     "    Linear: 0.000 -2.000 0.000 0.000 0.000\n"
                     "    Linear: 0.000 0.000 -2.000 0.000 0.000\n");
    ck_assert(statistic_of(world, "score_mean") == 800 && statistic_of(world, "pool_entries") == 1);
    ck_assert(first_of(world, "shooter_pool", "number") == 0
              && first_of(world, NULL, "parent") == 0);
    evo_world_destroy(world);
}
END_TEST

// What the children of a pool hold, beside parents whose weights are all `usual`.
typedef struct brood {
    double zeros, kept, activations[EVO_ACTIVATION_TANH + 1];
    double mixed; // neurons whose bias is the usual one, though they are not linear
    sample changes;
} brood;

static brood breed_many(evo_world *world, double usual)
{
    brood brood = {0};
    for (int child = 0; child < CHILDREN; child++) {
        breed_another(world);
        evo_genome *genome = shooter_of(world);
        double loci[WEIGHTS];
        ck_assert_uint_eq(evo_genome_loci(genome, loci, WEIGHTS), WEIGHTS);
        for (size_t i = 0; i < WEIGHTS; i++) {
            brood.zeros += loci[i] == 0;
            brood.kept += loci[i] == usual;
            if (loci[i] != 0 && loci[i] != usual)
                sample_add(&brood.changes, loci[i] - usual);
        }
        size_t count;
        const evo_neuron *neurons = evo_genome_neurons(genome, &count);
        for (size_t i = 2; i < count; i++) {
            brood.activations[neurons[i].activation]++;
            brood.mixed +=
                neurons[i].bias == usual && neurons[i].activation != EVO_ACTIVATION_LINEAR;
        }
        evo_genome_destroy(genome);
    }
    evo_world_destroy(world);
    return brood;
}

// A pool of two linear networks, and two others after them.
static evo_world *make_pool(const char *settings, float weight, float other_weight,
                            evo_activation other)
{
    evo_genome *one = make_even_shooter(64, weight, EVO_ACTIVATION_LINEAR);
    evo_genome *two = make_even_shooter(64, other_weight, other);
    evo_world *world;
    assert_ok(try_founders(formatted(ONE_ROUND "%s", settings),
                           (evo_genome *[]){one, one, two, two}, 4, 1, &world));
    evo_genome_destroy(one);
    evo_genome_destroy(two);
    return world;
}

static void assert_normal(const sample *changes, double deviation)
{
    ck_assert_double_eq_tol(changes->mean, 0, 4 * deviation / sqrt(changes->count));
    ck_assert_double_eq_tol(sample_deviation(changes), deviation,
                            4 * deviation / sqrt(2 * changes->count));
}

START_TEST(round_of_mutation_cuts_changes_and_redraws_at_its_rates)
{
    const char *settings = "mutation_strength=0.5 disconnect_rate=0.4 activation_rate=0.6";
    brood brood = breed_many(make_pool(settings, 1, 1, EVO_ACTIVATION_LINEAR), 1);
    assert_share(brood.zeros, CHILDREN * WEIGHTS, 0.2);
    assert_share(brood.changes.count, CHILDREN * WEIGHTS, 0.8 * 0.5);
    assert_normal(&brood.changes, 0.5);
    for (int activation = EVO_ACTIVATION_SIGMOID; activation <= EVO_ACTIVATION_TANH; activation++)
        assert_share(brood.activations[activation], CHILDREN * NEURONS,
                     activation == EVO_ACTIVATION_TANH ? 0 : 0.3 / 5);
}
END_TEST

START_TEST(absent_link_appears_at_its_rate)
{
    brood brood =
        breed_many(make_pool("connect_rate=0.5 weight_sd=3", 0, 0, EVO_ACTIVATION_LINEAR), 0);
    assert_share(brood.changes.count, CHILDREN * WEIGHTS, 0.12 * 0.5);
    assert_normal(&brood.changes, 3);
}
END_TEST

static void use_selector(evo_world *world, evo_select_fn *select, void *user)
{
    evo_selector *selector;
    assert_ok(evo_selector_create_custom(select, user, &selector, &error));
    assert_ok(evo_world_set_selector(world, selector, &error));
    evo_selector_destroy(selector);
}

static evo_status pick_both_ends(const evo_selection *selection, size_t *picks, size_t *picked,
                                 void *user, evo_error *problem)
{
    (void)picked, (void)user, (void)problem;
    picks[0] = 0;
    picks[selection->wanted - 1] = selection->count - 1;
    return EVO_OK;
}

START_TEST(two_parents_give_each_link_and_neuron_evenly)
{
    evo_world *world =
        make_pool("crossover_chance=1 mutation_strength=0", 1, 2, EVO_ACTIVATION_RELU);
    use_selector(world, pick_both_ends, NULL);
    brood brood = breed_many(world, 1);
    assert_share(brood.kept, CHILDREN * WEIGHTS, 0.5);
    ck_assert(brood.changes.mean == 1 && brood.zeros == 0);
    assert_share(brood.activations[EVO_ACTIVATION_RELU], CHILDREN * NEURONS, 0.5);
    ck_assert_double_eq(brood.mixed, 0);
}
END_TEST

START_TEST(child_of_two_mutates_at_half_strength)
{
    const char *settings = "crossover_chance=1 mutation_strength=0.8 disconnect_rate=1";
    assert_share(breed_many(make_pool(settings, 1, 1, EVO_ACTIVATION_LINEAR), 1).zeros,
                 CHILDREN * WEIGHTS, 0.4);
}
END_TEST

START_TEST(parent_is_picked_by_a_power_of_its_raised_score)
{
    enum { DRAWS = 600 };
    evo_world *world = make_world(
        "arena", BRISK "founder_score=300 score_offset=400 selection_power=3 crossover_chance=0.3",
        1);
    run_attempts(world, 5);
    double picks[6] = {0}, mates = 0, total = 0;
    for (int i = 0; i < DRAWS; i++) {
        breed_another(world);
        picks[(int)first_of(world, "attempt", "parent_number")]++;
        mates += first_of(world, "attempt", "mate_number") >= 0;
    }
    const double *scores = column_of(world, "shooter_pool", "score");
    for (size_t i = 0; i < COUNT(picks); i++)
        total += pow(scores[i] + 400, 3);
    for (size_t i = 0; i < COUNT(picks); i++)
        assert_share(picks[i], DRAWS, pow(scores[i] + 400, 3) / total);
    assert_share(mates, DRAWS, 0.3);
    ck_assert_uint_eq(evo_world_rows(world, "log"), 256);
    ck_assert_double_eq(last_of(world, "log", "attempt"), 5 + DRAWS);
    evo_world_destroy(world);
}
END_TEST

typedef struct pool {
    size_t count;
    double id[64], score[64];
} pool;

static pool pool_of(const evo_world *world)
{
    pool pool = {.count = evo_world_rows(world, "shooter_pool")};
    assert_ok(evo_world_read(world, "shooter_pool", "id", EVO_F64, pool.id, 63, &error));
    assert_ok(evo_world_read(world, "shooter_pool", "score", EVO_F64, pool.score, 63, &error));
    return pool;
}

// Checks that none who left stood ahead of one who stayed, and returns how many left.
static double count_culled(const pool *before, const pool *after, bool by_score)
{
    bool stayed[64] = {0};
    for (size_t i = 0, next = 0; i < before->count && next < after->count; i++)
        next += stayed[i] = before->id[i] == after->id[next];
    double culled = 0;
    for (size_t gone = 0; gone < before->count; gone++) {
        culled += !stayed[gone];
        for (size_t kept = 0; !stayed[gone] && kept < before->count; kept++) {
            double lead = by_score ? before->score[kept] - before->score[gone] : 0;
            assert_quietly(!stayed[kept] || lead > 0 || (lead == 0 && kept > gone),
                           "entry %zu left, but %zu stayed", gone, kept);
        }
    }
    return culled;
}

START_TEST(pool_loses_a_binomial_number_of_its_worst_or_oldest)
{
    for (int by_score = 0; by_score < 2; by_score++) {
        evo_world *world =
            make_world("arena", formatted(BRISK "cull=%s", by_score ? "worst" : "oldest"), 1);
        double culled = 0, trials = 0;
        for (int attempt = 1; attempt <= 150; attempt++) {
            pool before = pool_of(world);
            ck_assert_double_eq(first_of(world, "attempt", "rounds"),
                                ceil(20 / ((double)before.count + 0.1)));
            run_attempts(world, 1);
            before.id[before.count] = attempt + 1;
            before.score[before.count++] = last_of(world, "log", "score");
            pool after = pool_of(world);
            culled += count_culled(&before, &after, by_score);
            trials += before.count > 13 ? (double)before.count : 0;
            ck_assert(before.count > 13 || after.count == before.count);
        }
        assert_share(culled, trials, 1.0 / 20);
        evo_world_destroy(world);
    }
}
END_TEST

START_TEST(emptied_pool_is_refilled_with_founders)
{
    evo_world *world = make_world(
        "arena", "pool_size=4 cull=oldest spawn_rate=0 max_attempt_time=1 steps_per_second=10", 1);
    // One cull in 64 takes all of three entries.
    for (int i = 0; i < 3000 && first_of(world, "shooter_pool", "score") != 40; i++)
        run_steps(world, 10);
    ck_assert(first_of(world, "shooter_pool", "score") == 40 && pool_of(world).count == 1);
    ck_assert(first_of(world, "shooter_pool", "number") == 0
              && first_of(world, NULL, "generation") == 0);
    assert_contains(report_of(world, "brain_table", "pool_best=true"),
                    "Mut 0\nHidden\n    Linear: 0.001 0.001 0.001\n");
    evo_world_destroy(world);
}
END_TEST

static double entry_with(const evo_world *world, const char *table, const char *key, double value,
                         const char *column)
{
    const double *keys = column_of(world, table, key);
    size_t row = 0;
    while (row < evo_world_rows(world, table) && keys[row] != value)
        row++;
    assert_quietly(row < evo_world_rows(world, table), "%s has no %s %g", table, key, value);
    return column_of(world, table, column)[row];
}

static double of_parent(const evo_world *world, const char *which, const char *column)
{
    return entry_with(world, "shooter_pool", "number", first_of(world, "attempt", which), column);
}

START_TEST(shooter_descends_from_the_agents_of_its_entries)
{
    evo_world *world = make_world("arena", BRISK "crossover_chance=1 founder_score=0", 1);
    int with_two = 0;
    for (int i = 0; i < 40; i++) {
        double shooter = first_of(world, NULL, "id");
        run_attempts(world, 1);
        ck_assert_double_eq(last_of(world, "log", "shooter"), shooter);
        ck_assert_double_eq(first_of(world, "attempt", "mutations"),
                            first_of(world, "attempt", "rounds")
                                + fmax(of_parent(world, "parent_number", "mutations"),
                                       of_parent(world, "mate_number", "mutations")));
        double parent = of_parent(world, "parent_number", "agent");
        double mate = of_parent(world, "mate_number", "agent");
        ck_assert_double_eq(first_of(world, NULL, "parent"), parent > 0 ? parent : mate);
        ck_assert_double_eq(first_of(world, NULL, "mate"), parent > 0 ? mate : 0);
        if (parent == 0 || mate == 0)
            continue;
        with_two++;
        ck_assert_double_eq(entry_with(world, "log", "shooter", parent, "number"),
                            first_of(world, "attempt", "parent_number"));
        ck_assert_double_eq(first_of(world, NULL, "founder"),
                            of_parent(world, "parent_number", "founder"));
        ck_assert_double_eq(first_of(world, NULL, "generation"),
                            1
                                + fmax(of_parent(world, "parent_number", "generation"),
                                       of_parent(world, "mate_number", "generation")));
    }
    ck_assert(with_two > 20 && first_of(world, NULL, "generation") > 1);
    evo_world_destroy(world);
}
END_TEST

static void be_bitten_by(evo_world *world, const char *gains)
{
    for (; *gains; gains++)
        add_flea(world, 0, -9, formatted("bearing_gain=%c", *gains));
    run_steps(world, 1);
}

static const char *flea_pool_of(const evo_world *world)
{
    const double *gains = column_of(world, "flea_pool", "bearing_gain");
    const double *weights = column_of(world, "flea_pool", "weight");
    const char *text = "";
    for (size_t i = 0; i < evo_world_rows(world, "flea_pool"); i++)
        text = formatted("%s%g:%g ", text, gains[i], weights[i]);
    return text;
}

START_TEST(bite_adds_weight_and_a_full_pool_drops_its_lightest)
{
    evo_world *world =
        make_scene("lives=100 flea_pool_size=3 reload_time=60", make_shooter(0, 0, 0, 0));
    be_bitten_by(world, "112");
    ck_assert_str_eq(flea_pool_of(world), "10:1 1:2 2:1 ");
    be_bitten_by(world, "34");
    ck_assert_str_eq(flea_pool_of(world), "1:2 3:1 4:1 ");
    assert_ok(evo_world_set(world, "flea_pool_size", "2", &error));
    be_bitten_by(world, "5");
    ck_assert_str_eq(flea_pool_of(world), "1:2 5:1 ");
    evo_world_destroy(world);
}
END_TEST

START_TEST(bred_flea_halves_its_entry_and_descends_from_the_biter)
{
    evo_world *world = make_scene("flea_pool_size=1 reload_time=60 flea_speed=0 max_fleas=3 "
                                  "flea_random_chance=0 flea_mutation_sd=0",
                                  make_shooter(0, 0, 0, 0));
    be_bitten_by(world, "7");
    double biter = first_of(world, NULL, "id") + 1;
    assert_ok(evo_world_set(world, "spawn_rate", "100", &error));
    run_steps(world, 5);
    ck_assert_str_eq(flea_pool_of(world), "7:0.125 ");
    ck_assert(last_of(world, NULL, "parent") == biter && last_of(world, NULL, "founder") == biter);
    ck_assert(last_of(world, NULL, "generation") == 1 && last_of(world, NULL, "bearing_gain") == 7);
    assert_ok(evo_world_set(world, "max_fleas", "200", &error));
    run_steps(world, 50);
    ck_assert_str_eq(flea_pool_of(world), "7:1e-30 ");
    evo_world_destroy(world);
}
END_TEST

START_TEST(new_flea_is_random_or_a_mutated_copy)
{
    enum { FLEAS = 2000 };
    evo_world *world = make_scene("spawn_rate=100 spawn_doubling_time=1 max_fleas=2000 "
                                  "flea_speed=0 reload_time=60 flea_random_chance=0.3",
                                  make_shooter(0, 0, 0, 0));
    run_steps(world, 50);
    ck_assert_double_eq(statistic_of(world, "fleas"), FLEAS);
    const double *gains = column_of(world, NULL, "bearing_gain");
    const double *biases = column_of(world, NULL, "turn_bias");
    sample changes = {0}, drawn = {0};
    for (size_t row = 1; row <= FLEAS; row++) {
        sample_add(gains[row] > 1 ? &changes : &drawn, biases[row]);
        if (gains[row] > 1)
            sample_add(&changes, gains[row] - 10);
    }
    assert_share(drawn.count, FLEAS, 0.3);
    assert_normal(&changes, 0.05);
    assert_normal(&drawn, sqrt(1.0 / 3));
    ck_assert_double_eq(first_of(world, "flea_pool", "bearing_gain"), 10);
    evo_world_destroy(world);
}
END_TEST

// The weight of a link of a graph that lists them all.
static double weight_of(const evo_genome *genome, uint32_t from, uint32_t to)
{
    const evo_link *link = evo_genome_links(genome, &(size_t){0});
    while (link->from != from || link->to != to)
        link++;
    return link->weight;
}

START_TEST(flea_network_loses_and_gains_links_and_redraws_activations_at_its_rates)
{
    enum { FLEAS = 2000 };
    evo_world *world = make_scene(
        "spawn_rate=100 spawn_doubling_time=1 max_fleas=2000 flea_speed=0 reload_time=60 "
        "flea_random_chance=0 flea_hidden_neurons=2 flea_mutation_strength=0.5 flea_mutation_sd=2 "
        "connect_rate=0.3 disconnect_rate=0.4 activation_rate=0.6",
        make_shooter(0, 0, 0, 0));
    run_steps(world, 50);
    evo_genome **genomes;
    size_t count;
    assert_ok(evo_world_genomes(world, NULL, NULL, &genomes, &count, NULL, &error));
    ck_assert_uint_eq(count, 1 + FLEAS);
    double lost = 0, redrawn = 0;
    sample gained = {0};
    for (size_t i = 1; i < count; i++) {
        lost += weight_of(genomes[i], 0, 3) == 0;
        if (weight_of(genomes[i], 1, 4) != 0)
            sample_add(&gained, weight_of(genomes[i], 1, 4));
        redrawn +=
            evo_genome_neurons(genomes[i], &(size_t){0})[2].activation != EVO_ACTIVATION_LINEAR;
    }
    assert_share(lost, FLEAS, 0.5 * 0.4);
    assert_share(gained.count, FLEAS, 0.5 * 0.3);
    assert_normal(&gained, 2);
    assert_share(redrawn, FLEAS, 0.5 * 0.6 * 4 / 5);
    evo_genomes_destroy(genomes, count);
    evo_world_destroy(world);
}
END_TEST

START_TEST(biting_network_enters_the_pool_once_and_is_bred_from)
{
    evo_world *world = make_scene("flea_hidden_neurons=2 flea_pool_size=1 reload_time=60 lives=9 "
                                  "flea_speed=0 flea_random_chance=0 flea_mutation_strength=0",
                                  make_shooter(0, 0, 0, 0));
    be_bitten_by(world, "77");
    ck_assert_str_eq(flea_pool_of(world), "0:2 ");
    assert_ok(evo_world_set(world, "spawn_rate", "100", &error));
    run_steps(world, 1);
    evo_genome *child;
    assert_ok(evo_world_genome(world, (uint64_t)last_of(world, NULL, "id"), &child, &error));
    ck_assert(weight_of(child, 0, 3) == 7 && last_of(world, NULL, "generation") == 1);
    evo_genome_destroy(child);
    evo_world_destroy(world);
}
END_TEST

START_TEST(memory_of_a_step_does_not_grow_with_births_or_bites_times_the_pool)
{
    evo_genome *fleas[256];
    for (size_t i = 0; i < COUNT(fleas); i++)
        fleas[i] = make_flea((double)i, 0, 0);
    evo_world *world;
    assert_ok(try_founders("steps_per_second=10 flea_speed=0 shooter_speed=0 spawn_rate=0 "
                           "spawn_doubling_time=1 max_fleas=2000 memory_limit=2000000 "
                           "arena_size=100",
                           fleas, COUNT(fleas), 1, &world));
    run_steps(world, 200);
    assert_ok(evo_world_set(world, "spawn_rate", "1", &error));
    run_steps(world, 1);
    ck_assert(statistic_of(world, "births") == 2000 && evo_world_rows(world, "flea_pool") == 256);
    assert_ok(evo_world_set(world, "flea_radius", "50", &error));
    assert_ok(evo_world_set(world, "shooter_radius", "50", &error));
    run_steps(world, 1);
    ck_assert_double_gt(statistic_of(world, "deaths_fed"), 1900);
    for (size_t i = 0; i < COUNT(fleas); i++)
        evo_genome_destroy(fleas[i]);
    evo_world_destroy(world);
}
END_TEST

// Breeds fleas for a high or low turn_bias, by the sign in `user`, and shooters from the best.
static evo_status breed_for_bias(const evo_selection *selection, size_t *picks, size_t *picked,
                                 void *user, evo_error *problem)
{
    (void)picked;
    bool fleas = strcmp(selection->group, "fleas") == 0;
    assert_quietly(fleas || strcmp(selection->group, "shooters") == 0, "%s", selection->group);
    double values[256], sign = fleas ? *(const double *)user : 1;
    evo_status status = selection->read(selection, fleas ? "turn_bias" : "score", values, problem);
    picks[0] = 0;
    for (size_t i = 0; !status && i < selection->count; i++)
        picks[0] = sign * values[i] > sign * values[picks[0]] ? i : picks[0];
    return status;
}

START_TEST(custom_selector_changes_what_fleas_evolve)
{
    double biases[3];
    for (int sign = -1; sign <= 1; sign++) {
        evo_world *world = make_world("arena", BRISK "flea_random_chance=0", 1);
        double direction = sign;
        if (sign)
            use_selector(world, breed_for_bias, &direction);
        run_attempts(world, 60);
        biases[1 + sign] = last_of(world, "flea_pool", "turn_bias");
        evo_world_destroy(world);
    }
    // With no selection, 60 generations of steps of 0.05 would spread by 0.39.
    ck_assert(biases[0] < -1.6 && fabs(biases[1]) < 1.6 && biases[2] > 1.6);
}
END_TEST

TESTS(first_shooter_is_the_founder_after_19_rounds,
      round_of_mutation_cuts_changes_and_redraws_at_its_rates, absent_link_appears_at_its_rate,
      two_parents_give_each_link_and_neuron_evenly, child_of_two_mutates_at_half_strength,
      parent_is_picked_by_a_power_of_its_raised_score,
      pool_loses_a_binomial_number_of_its_worst_or_oldest, emptied_pool_is_refilled_with_founders,
      shooter_descends_from_the_agents_of_its_entries,
      bite_adds_weight_and_a_full_pool_drops_its_lightest,
      bred_flea_halves_its_entry_and_descends_from_the_biter, new_flea_is_random_or_a_mutated_copy,
      flea_network_loses_and_gains_links_and_redraws_activations_at_its_rates,
      biting_network_enters_the_pool_once_and_is_bred_from,
      memory_of_a_step_does_not_grow_with_births_or_bites_times_the_pool,
      custom_selector_changes_what_fleas_evolve)
