// Population genetics through a pool. Each test prints what it expected and what it measured.
#include "support.h"

#include <evosim/pool.h>

#include <math.h>
#include <stdio.h>

enum { MOST = 10000, LOCI = 20 };

// A known answer. The tolerance is four standard errors at the full size.
typedef struct answer {
    double setting, expected, tolerance;
} answer;

// A Wright-Fisher population, and the generation that waits for its scores.
typedef struct population {
    evo_pool *pool;
    size_t size, mutants; // a mutant has at least one bit set
} population;

// What an experiment measures at one setting, over `count` runs or generations. Its control is the
// same with one cause taken away.
typedef double experiment(double setting, int count, bool control);

static evo_member members[MOST];
static bool is_mutant[MOST];

static void check_answers(const char *name, experiment *measure, const answer *answers,
                          size_t answer_count, size_t controlled, int full, int quick)
{
    int count = full_size() ? full : quick;
    double widening = sqrt((double)full / count);
    for (size_t i = 0; i <= answer_count; i++) {
        bool control = i == answer_count;
        answer known = answers[control ? controlled : i];
        double measured = measure(known.setting, count, control);
        printf("# %s %g%s: expected %g +- %.2g, measured %.5g\n", name, known.setting,
               control ? " (control)" : "", known.expected, known.tolerance * widening, measured);
        fflush(stdout);
        ck_assert_msg((fabs(measured - known.expected) <= known.tolerance * widening) != control,
                      "%s at %g%s is %g, and theory says %g", name, known.setting,
                      control ? " (control)" : "", measured, known.expected);
    }
}

static void ask_all(population *population)
{
    assert_quietly(!evo_pool_ask(population->pool, members, population->size, NULL, &error), "%s",
                   error.message);
    population->mutants = 0;
    for (size_t i = 0; i < population->size; i++)
        population->mutants += is_mutant[i] = evo_genome_field(members[i].genome, 0, LOCI) != 0;
}

static population found(size_t size, size_t mutants, size_t loci, evo_mutation mutation,
                        uint64_t seed)
{
    static const evo_genome *founders[MOST];
    evo_genome *wild = NULL, *mutant = NULL;
    evo_selector *roulette = NULL;
    population population = {.size = size};
    int failed = evo_genome_create_bits(loci, NULL, &wild, &error)
                 || evo_genome_parse_bits("1", &mutant, &error)
                 || evo_selector_create("roulette", &roulette, &error);
    for (size_t i = 0; i < size; i++)
        founders[i] = i < mutants ? mutant : wild;
    mutation.size = sizeof mutation;
    evo_pool_options options = {sizeof options, size, .selector = roulette, .mutation = &mutation};
    assert_quietly(
        !failed && !evo_pool_create(founders, size, &options, seed, &population.pool, &error), "%s",
        error.message);
    evo_genome_destroy(wild);
    evo_genome_destroy(mutant);
    evo_selector_destroy(roulette);
    ask_all(&population);
    return population;
}

static void next_generation(population *population, double mutant_fitness, double wild_fitness)
{
    static uint64_t ids[MOST];
    static double scores[MOST];
    for (size_t i = 0; i < population->size; i++) {
        ids[i] = members[i].id;
        scores[i] = is_mutant[i] ? mutant_fitness : wild_fitness;
    }
    assert_quietly(!evo_pool_tell(population->pool, ids, scores, population->size, &error), "%s",
                   error.message);
    ask_all(population);
}

static double share(const population *population)
{
    return (double)population->mutants / (double)population->size;
}

static bool mixed(const population *population)
{
    return population->mutants > 0 && population->mutants < population->size;
}

// Each setting has its own seeds, so that the answers are checked independently.
static uint64_t seed_for(double setting, int run)
{
    return (uint64_t)llround(1000 * (setting + 1)) << 32 | (uint64_t)run;
}

static double fixation(double advantage, int runs, bool without_selection)
{
    double fixed = 0;
    for (int run = 0; run < runs; run++) {
        population population = found(100, 1, 1, (evo_mutation){0}, seed_for(advantage, run));
        while (mixed(&population))
            next_generation(&population, without_selection ? 1 : 1 + advantage, 1);
        fixed += share(&population);
        evo_pool_destroy(population.pool);
    }
    return fixed / runs;
}

START_TEST(mutant_fixes_as_often_as_the_markov_chain_says)
{
    const answer answers[] = {{-0.01, 0.00314, 0.0005}, {0, 0.01, 0.00089},
                              {0.01, 0.02284, 0.00134}, {0.02, 0.03965, 0.00175},
                              {0.05, 0.09355, 0.00261}, {0.1, 0.17584, 0.00341}};
    check_answers("fixation", fixation, answers, COUNT(answers), 5, 200000, 2000);
}
END_TEST

static double heterozygosity(double generations, int runs, bool twice_the_size)
{
    size_t size = twice_the_size ? 200 : 100;
    double sum = 0;
    for (int run = 0; run < runs; run++) {
        population population =
            found(size, size / 2, 1, (evo_mutation){0}, seed_for(generations, run));
        for (int generation = 0; generation < generations && mixed(&population); generation++)
            next_generation(&population, 1, 1);
        sum += 2 * share(&population) * (1 - share(&population));
        evo_pool_destroy(population.pool);
    }
    return sum / runs;
}

START_TEST(drift_loses_one_part_in_n_of_heterozygosity_a_generation)
{
    const answer answers[] = {
        {10, 0.4522, 0.0025}, {50, 0.3025, 0.0072}, {100, 0.1830, 0.008}, {200, 0.0670, 0.006}};
    check_answers("drift", heterozygosity, answers, COUNT(answers), 1, 10000, 200);
}
END_TEST

// The mutants' mean share over `generations`, after `settling` that are not counted.
static double mean_share(population population, double mutant_fitness, int settling,
                         int generations)
{
    double sum = 0;
    for (int generation = -settling; generation < generations; generation++) {
        next_generation(&population, mutant_fitness, 1);
        sum += generation >= 0 ? share(&population) : 0;
    }
    evo_pool_destroy(population.pool);
    return sum / generations;
}

static double balance(double rate, int generations, bool without_selection)
{
    evo_mutation mutation = {.rate = rate, .one_way = true};
    return mean_share(found(1000, 0, 1, mutation, seed_for(rate, 0)), without_selection ? 1 : 0.9,
                      full_size() ? 1000 : 200, generations);
}

START_TEST(mutation_and_selection_balance)
{
    const answer answers[] = {{0.01, 0.1005, 0.0013}, {0.001, 0.01005, 0.00041}};
    check_answers("balance", balance, answers, COUNT(answers), 0, 100000, 2000);
}
END_TEST

static double master_share(double rate, int generations, bool without_selection)
{
    population population = found(10000, 0, LOCI, (evo_mutation){.rate = rate}, seed_for(rate, 0));
    return 1
           - mean_share(population, without_selection ? 1 : 0.1, full_size() ? 200 : 40,
                        generations);
}

START_TEST(master_sequence_is_lost_past_the_error_threshold)
{
    const answer answers[] = {{0.02, 0.6314, 0.002},
                              {0.05, 0.2898, 0.002},
                              {0.08, 0.1025, 0.002},
                              {0.10, 0.0285, 0.002},
                              {0.12, 0, 0.002}};
    check_answers("threshold", master_share, answers, COUNT(answers), 0, 1000, 40);
}
END_TEST

static double altruists_win(double relatedness, int runs, bool without_kin)
{
    const double cost = 0.1, benefit = 0.4, kin = without_kin ? 0 : relatedness;
    double wins = 0;
    for (int run = 0; run < runs; run++) {
        population population = found(100, 50, 1, (evo_mutation){0}, seed_for(relatedness, run));
        while (mixed(&population)) {
            double from_strangers = benefit * (1 - kin) * share(&population);
            next_generation(&population, 1 - cost + benefit * kin + from_strangers,
                            1 + from_strangers);
        }
        wins += share(&population);
        evo_pool_destroy(population.pool);
    }
    return wins / runs;
}

START_TEST(altruism_spreads_by_hamiltons_rule)
{
    const answer answers[] = {{0, 0.0003, 0.0015},
                              {0.15, 0.033, 0.016},
                              {0.25, 0.5, 0.045},
                              {0.35, 0.973, 0.015},
                              {0.5, 0.9999, 0.001}};
    check_answers("altruism", altruists_win, answers, COUNT(answers), 3, 2000, 150);
}
END_TEST

static double hawk_share(double prize, int generations, bool harmless_fights)
{
    double injury = harmless_fights ? 0 : 4, sum = 0;
    population population = found(1000, 500, 1, (evo_mutation){0}, seed_for(prize, 0));
    for (int generation = full_size() ? -1000 : -200; generation < generations; generation++) {
        double hawks = share(&population), doves = 1 - hawks;
        next_generation(&population, 4 + hawks * (prize - injury) / 2 + doves * prize,
                        4 + doves * prize / 2);
        sum += generation >= 0 ? share(&population) : 0;
    }
    evo_pool_destroy(population.pool);
    return sum / generations;
}

START_TEST(hawks_settle_at_prize_over_cost)
{
    const answer answers[] = {{1, 0.2465, 0.0047}, {2, 0.4995, 0.0041}, {3, 0.7524, 0.0046}};
    check_answers("hawks", hawk_share, answers, COUNT(answers), 1, 20000, 1000);
}
END_TEST

static double climbing_time(double length, int runs, bool quarter_rate)
{
    evo_genome *founder;
    assert_ok(evo_genome_create_bits((size_t)length, NULL, &founder, &error));
    evo_mutation mutation = {sizeof mutation, .rate = (quarter_rate ? 0.25 : 1) / length};
    evo_pool_options options = {sizeof options, .population = 1, .mutation = &mutation,
                                .steady = true, .randomize = true};
    double sum = 0;
    for (int run = 0; run < runs; run++) {
        evo_pool *pool;
        evo_status status = evo_pool_create((const evo_genome *[]){founder}, 1, &options,
                                            seed_for(length, run), &pool, &error);
        for (double ones = 0; !status && ones < length;) {
            status = evo_pool_ask(pool, members, 1, NULL, &error);
            ones = count_ones(members->genome);
            status = status ? status : evo_pool_tell(pool, &members->id, &ones, 1, &error);
        }
        assert_quietly(!status, "%s", error.message);
        sum += (double)evo_pool_evaluations(pool) - 1;
        evo_pool_destroy(pool);
    }
    evo_genome_destroy(founder);
    return sum / runs;
}

START_TEST(one_plus_one_climbs_onemax_in_the_known_time)
{
    const answer answers[] = {
        {20, 130.1, 4}, {50, 443.2, 10.5}, {100, 1069.5, 21.4}, {200, 2509.8, 43.3}};
    check_answers("onemax", climbing_time, answers, COUNT(answers), 1, 4000, 250);
}
END_TEST

TESTS(mutant_fixes_as_often_as_the_markov_chain_says,
      drift_loses_one_part_in_n_of_heterozygosity_a_generation, mutation_and_selection_balance,
      master_sequence_is_lost_past_the_error_threshold, altruism_spreads_by_hamiltons_rule,
      hawks_settle_at_prize_over_cost, one_plus_one_climbs_onemax_in_the_known_time)
