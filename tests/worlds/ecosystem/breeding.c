// Who mates with whom, and what their children get.
#include "fixtures.h"

// Nobody dies, and with so large a factor nearly every pair has a child.
static evo_world *fertile_world(const char *settings, const char *changes)
{
    evo_world *world = newt_world(settings, "mating_probability=1 offsprings_factor=60");
    change(world, "newt", changes);
    command(world, "suspend", "");
    return world;
}

// The pairs that had children, in order, as "1+4 2+3 ".
static const char *pairs_in(const evo_world *world)
{
    const double *parent = column_of(world, NULL, "parent"), *mate = column_of(world, NULL, "mate");
    const char *pairs = "";
    for (size_t row = 1; row < evo_world_population(world); row++)
        if (parent[row] != parent[row - 1] || mate[row] != mate[row - 1])
            pairs = formatted("%s%g+%g ", pairs, parent[row], mate[row]);
    return pairs;
}

static void spawn_each(evo_world *world, const char *const *genes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        spawn(world, "newt", 1, 4, genes[i]);
}

START_TEST(sexes_pair_off_by_fitness)
{
    evo_world *world = fertile_world("", "");
    static const char *const genes[] = {PLAIN("2", "m"), PLAIN("9", "m"), PLAIN("5", "m"),
                                        PLAIN("4", "f"), PLAIN("c", "f"), PLAIN("3", "f")};
    spawn_each(world, genes, COUNT(genes));
    pass_years(world, 1);
    ck_assert_str_eq(pairs_in(world), "5+2 4+3 6+1 ");
    evo_world_destroy(world);
}
END_TEST

START_TEST(asexual_parents_pair_with_their_neighbours_in_fitness)
{
    static const char *const genes[] = {PLAIN("2", "m"), PLAIN("9", "m"), PLAIN("5", "f")};
    static const char *const pairs[] = {"1+1 ", "2+1 1+2 ", "2+3 3+1 1+3 "};
    for (size_t count = 1; count <= COUNT(genes); count++) {
        evo_world *world = fertile_world("", "sexuality=1");
        spawn_each(world, genes, count);
        pass_years(world, 1);
        ck_assert_str_eq(pairs_in(world), pairs[count - 1]);
        evo_world_destroy(world);
    }
}
END_TEST

START_TEST(mating_ages_are_rounded_and_inclusive)
{
    evo_world *world = fertile_world("", "sexuality=1 mating_age_start=3.49 mating_age_end=3.5");
    for (int age = 1; age <= 4; age++)
        spawn(world, "newt", 1, age, PLAIN("8", "m"));
    pass_years(world, 1);
    ck_assert_str_eq(pairs_in(world), "3+2 2+3 ");
    evo_world_destroy(world);
}
END_TEST

START_TEST(species_never_mix)
{
    evo_world *world = fertile_world("", "");
    add_species(world, "eft", "animal", "mating_probability=1");
    spawn(world, "newt", 5, 4, PLAIN("8", "m"));
    spawn(world, "eft", 5, 4, PLAIN("8", "f"));
    pass_years(world, 1);
    ck_assert_uint_eq(evo_world_population(world), 10);
    evo_world_destroy(world);
}
END_TEST

typedef struct calls {
    sample wanted;
    evo_buffer groups;
} calls;

static evo_status pick_the_first(const evo_selection *selection, size_t *picks, size_t *picked,
                                 void *user, evo_error *problem)
{
    (void)problem;
    calls *calls = user;
    sample_add(&calls->wanted, (double)selection->wanted);
    evo_buffer_print(&calls->groups, "%zu of %zu %s; ", selection->wanted, selection->count,
                     selection->group);
    memset(picks, 0, *picked * sizeof *picks);
    return EVO_OK;
}

static void use_selector(evo_world *world, evo_select_fn *select, void *user)
{
    evo_selector *selector;
    assert_ok(evo_selector_create_custom(select, user, &selector, &error));
    assert_ok(evo_world_set_selector(world, selector, &error));
    evo_selector_destroy(selector);
}

START_TEST(selector_is_asked_for_each_sex_and_may_repeat_a_parent)
{
    evo_world *world = fertile_world("", "mating_probability=0.5");
    add_species(world, "moss", "plant", "mating_probability=1 sexuality=1 offsprings_factor=0");
    spawn(world, "newt", 9, 4, PLAIN("8", "m"));
    spawn(world, "newt", 6, 4, PLAIN("8", "f"));
    spawn(world, "moss", 2, 4, NULL);
    calls calls = {0};
    use_selector(world, pick_the_first, &calls);
    pass_years(world, 1);
    ck_assert_str_eq(calls.groups.data, "3 of 6 newt/female; 3 of 9 newt/male; 2 of 2 moss; ");
    ck_assert_str_eq(pairs_in(world), "10+1 ");
    evo_buffer_free(&calls.groups);
    evo_world_destroy(world);
}
END_TEST

START_TEST(fraction_of_a_pair_is_a_chance)
{
    evo_world *world = fertile_world(
        "", "sexuality=1 mating_probability=0.1 offsprings_factor=0 mating_age_end=1000");
    spawn(world, "newt", 3, 4, NULL);
    calls calls = {0};
    use_selector(world, pick_the_first, &calls);
    pass_years(world, 500);
    assert_binomial(calls.wanted.count, 500, 0.3);
    ck_assert_double_eq(calls.wanted.mean, 1);
    evo_buffer_free(&calls.groups);
    evo_world_destroy(world);
}
END_TEST

START_TEST(parents_are_drawn_in_proportion_to_fitness)
{
    evo_world *world = empty_world("");
    add_species(world, "newt", "plant", "sexuality=1 mating_probability=0.5 mating_age_end=1e6");
    command(world, "suspend", "");
    double fitter = 0, litters = 0;
    for (int trial = 0; trial < 200; trial++) {
        spawn_each(world, (const char *[]){PLAIN("3", "m"), PLAIN("c", "m")}, 2);
        pass_years(world, 1);
        litters += evo_world_population(world) > 2;
        fitter += column_of(world, NULL, "children")[1] > 0;
        command(world, "cull", "species=newt");
    }
    assert_binomial(fitter, litters, 0.8);
    ck_assert(!is_binomial(fitter, litters, 0.5));
    evo_world_destroy(world);
}
END_TEST

// Tries have a mean of 1.5 and a variance of 1.5 times the factor and its square.
static void assert_mean_litter(const char *settings, const char *changes, double chance)
{
    evo_world *world = fertile_world(settings, "sexuality=1 offsprings_factor=4");
    change(world, "newt", changes);
    spawn(world, "newt", 1000, 4, PLAIN("8", "m"));
    pass_years(world, 1);
    double variance = 6 * chance * (1 - chance) + 24 * chance * chance;
    ck_assert_double_le(fabs((double)evo_world_population(world) - 1000 - 6000 * chance),
                        4.5 * sqrt(1000 * variance));
    evo_world_destroy(world);
}

START_TEST(litter_shrinks_with_the_chance_to_conceive_and_with_crowding)
{
    assert_mean_litter("", "", 1);
    assert_mean_litter("", "conceiving_probability=0.2", 0.2);
    assert_mean_litter("capacity=4000", "conceiving_probability=0.5", 0.5 * 0.75);
    assert_mean_litter("capacity=4000", "capacity=1250", 0.2);
    assert_mean_litter("capacity=500 abundance=4", "", 0.5);
    assert_mean_litter("capacity=999", "", 0);
    assert_mean_litter("", "offsprings_factor=0", 0);
}
END_TEST

// PLAIN("8", ...) has half of full immunity, and half of the top speed.
START_TEST(immunity_and_speed_cost_fertility_by_their_squares)
{
    assert_mean_litter("immunity_cost=0.8", "", 0.8);
    assert_mean_litter("speed_cost=1", "", 0.75);
    assert_mean_litter("immunity_cost=0.8 speed_cost=1", "", 0.8 * 0.75);
}
END_TEST

// With every try a success, a litter is a rounded gamma draw of shape 1.5.
START_TEST(litters_have_the_gamma_distribution)
{
    evo_world *world = fertile_world("", "offsprings_factor=4");
    spawn(world, "newt", 4000, 4, PLAIN("8", "f"));
    spawn(world, "newt", 4000, 4, PLAIN("8", "m"));
    pass_years(world, 1);
    const double *children = column_of(world, NULL, "children");
    for (int most = 0; most <= 18; most += 3) {
        double count = 0, edge = (most + 0.5) / 4;
        for (size_t row = 0; row < 4000; row++)
            count += children[row] <= most;
        assert_binomial(count, 4000, erf(sqrt(edge)) - 2 * sqrt(edge / M_PI) * exp(-edge));
        ck_assert(most > 3 || !is_binomial(count, 4000, 1 - exp(-edge / 1.5))); // an exponential
    }
    evo_world_destroy(world);
}
END_TEST

static evo_world *family(const char *changes, const char *mother, const char *father)
{
    evo_world *world = fertile_world("width=100 height=40", changes);
    command(world, "spawn",
            formatted("species=newt count=20 age=4 x=0 y=10 chromosome=%s", bits_of(mother)));
    command(world, "spawn",
            formatted("species=newt count=20 age=4 x=20 y=30 chromosome=%s", bits_of(father)));
    pass_years(world, 1);
    return world;
}

// How many of the children have each of the four bits of immunity that `pattern` has, and no other.
static double children_with(const evo_world *world, int pattern)
{
    const double *immunity = column_of(world, NULL, "immunity");
    double count = 0;
    for (size_t row = 40; row < evo_world_population(world); row++)
        count += immunity[row] * 16 == pattern;
    return count;
}

START_TEST(each_bit_comes_from_either_parent_and_the_unviable_are_dropped)
{
    evo_world *world = family("", PLAIN("c", "f"), PLAIN("3", "m"));
    double children = (double)evo_world_population(world) - 40;
    ck_assert_double_eq(children_with(world, 0), 0);
    for (int pattern = 1; pattern < 16; pattern++)
        assert_binomial(children_with(world, pattern), children, 1.0 / 15);
    ck_assert_double_eq(mean_of(world, "base_vitality"), 8);
    ck_assert_double_eq(column_of(world, NULL, "id")[(size_t)children + 39], children + 40);
    ck_assert_double_eq(census_of(world, "animal,newt", "births"), children + 40);
    evo_world_destroy(world);
}
END_TEST

START_TEST(each_bit_flips_with_the_mutation_probability)
{
    evo_world *world = family("mutation_probability=0.1", "fffffffffffffff", "ffffffffffffffm");
    double children = (double)evo_world_population(world) - 40;
    assert_binomial(children_with(world, 15), children, pow(0.9, 4));
    assert_binomial(children_with(world, 7), children, 0.1 * pow(0.9, 3));
    evo_world_destroy(world);
}
END_TEST

START_TEST(mutation_rate_overrides_the_species_own_until_it_is_unset)
{
    const char *const rates[] = {"0.1", "0", "unset"};
    const double chances[] = {0.1, 0, 0.3};
    for (size_t i = 0; i < COUNT(rates); i++) {
        evo_world *world = fertile_world("mutation_rate=0.5", "mutation_probability=0.3");
        spawn(world, "newt", 20, 4, "fffffffffffffff");
        spawn(world, "newt", 20, 4, "ffffffffffffffm");
        assert_ok(evo_world_set(world, "mutation_rate", rates[i], &error));
        pass_years(world, 1);
        double children = (double)evo_world_population(world) - 40;
        ck_assert_double_gt(children, 100);
        assert_binomial(children_with(world, 15), children, pow(1 - chances[i], 4));
        evo_world_destroy(world);
    }
}
END_TEST

START_TEST(mutation_scales_the_chance_of_a_flip)
{
    evo_world *world = fertile_world("mutation=0.25", "mutation_probability=0.4");
    spawn(world, "newt", 20, 4, "fffffffffffffff");
    spawn(world, "newt", 20, 4, "ffffffffffffffm");
    pass_years(world, 1);
    assert_binomial(children_with(world, 15), (double)evo_world_population(world) - 40,
                    pow(0.9, 4));
    evo_world_destroy(world);
}
END_TEST

START_TEST(child_whose_body_would_not_be_above_0_is_dropped)
{
    evo_world *world = fertile_world("", "sexuality=1");
    spawn(world, "newt", 5, 4, PLAIN("8", "m"));
    change(world, "newt", "species_weight_on_stamina=-100");
    pass_years(world, 1);
    ck_assert_uint_eq(evo_world_population(world), 5);
    // This could sink a heavy one, but not these.
    change(world, "newt", "species_weight_on_stamina=-1.5");
    pass_years(world, 1);
    ck_assert_uint_gt(evo_world_population(world), 5);
    evo_world_destroy(world);
}
END_TEST

START_TEST(child_is_born_between_its_parents_with_the_current_values)
{
    evo_world *world = family("offsprings_factor=2", PLAIN("8", "f"), PLAIN("8", "m"));
    assert_contains(report_of(world, "agent", "id=41"), "age 1\nlifespan 20\ngeneration 1\n");
    assert_contains(report_of(world, "agent", "id=41"), "x 10\ny 20\n");
    change(world, "newt", "species_theoretical_maximum_base_speed=100 species_max_age=7");
    pass_years(world, 1);
    size_t last = evo_world_population(world) - 1;
    ck_assert_double_eq(column_of(world, NULL, "base_speed")[last], 50);
    ck_assert_double_eq(column_of(world, NULL, "lifespan")[last], 7);
    ck_assert_double_eq(column_of(world, NULL, "base_speed")[0], 4);
    evo_world_destroy(world);
}
END_TEST

START_TEST(scatter_is_reflected_at_the_edges)
{
    static const double scatters[] = {30, 1e6}, shares[] = {20.0 / 60, 0.1};
    for (size_t i = 0; i < COUNT(scatters); i++) {
        evo_world *world =
            family(formatted("scatter=%g", scatters[i]), PLAIN("8", "f"), PLAIN("8", "m"));
        const double *x = column_of(world, NULL, "x"), *y = column_of(world, NULL, "y");
        double near_the_edge = 0;
        for (size_t row = 40; row < evo_world_population(world); row++) {
            assert_quietly(x[row] > 0 && x[row] < 100 && y[row] > 0 && y[row] < 40, "off the map");
            near_the_edge += x[row] < 10;
        }
        assert_binomial(near_the_edge, (double)evo_world_population(world) - 40, shares[i]);
        evo_world_destroy(world);
    }
}
END_TEST

// Breeds from those for whom the column that `user` names is highest.
static evo_status favour(const evo_selection *selection, size_t *picks, size_t *picked, void *user,
                         evo_error *problem)
{
    static double values[1000];
    ck_assert_uint_le(selection->count, COUNT(values));
    evo_status status = selection->read(selection, user, values, problem);
    for (size_t pick = 0; pick < *picked; pick++) {
        picks[pick] = 0;
        for (size_t i = 0; i < selection->count; i++)
            picks[pick] = values[i] > values[picks[pick]] ? i : picks[pick];
        values[picks[pick]] = -1;
    }
    return status;
}

static double appetite_after_breeding(bool for_appetite)
{
    evo_world *world = newt_world(
        "capacity=400", "mating_probability=0.2 mutation_probability=0.005 species_max_age=8");
    spawn(world, "newt", 300, 0, NULL);
    if (for_appetite)
        use_selector(world, favour, "base_appetite");
    pass_years(world, 30);
    double appetite = mean_of(world, "base_appetite") / 72;
    evo_world_destroy(world);
    return appetite;
}

// Appetite has no bearing on fitness. Its gene starts near half its scale, and ends at 15/16.
START_TEST(custom_selector_changes_what_evolves)
{
    ck_assert_double_gt(appetite_after_breeding(true), 0.9);
    ck_assert_double_lt(appetite_after_breeding(false), 0.75);
}
END_TEST

START_TEST(pedigree_agrees_with_the_parents)
{
    evo_world *world = run_world("ecosystem", "abundance=0.2 selection=tournament", 1, 6);
    size_t elders = evo_world_population(world);
    command(world, "suspend", "");
    const double *had = column_of(world, NULL, "children");
    pass_years(world, 1);
    const double *id = column_of(world, NULL, "id"), *founder = column_of(world, NULL, "founder");
    const double *parents[] = {column_of(world, NULL, "parent"), column_of(world, NULL, "mate")};
    const double *generation = column_of(world, NULL, "generation");
    const double *children = column_of(world, NULL, "children");
    static double gained[4000];
    ck_assert(elders < COUNT(gained) && evo_world_population(world) > elders + 100);
    for (size_t child = elders; child < evo_world_population(world); child++) {
        size_t rows[2] = {0};
        for (size_t i = 0; i < 2; i++)
            while (id[rows[i]] != parents[i][child])
                assert_quietly(++rows[i] < elders, "child %zu has no parent", child);
        gained[rows[0]]++;
        gained[rows[1]] += rows[1] != rows[0];
        assert_quietly(founder[child] == founder[rows[0]]
                           && generation[child]
                                  == 1 + fmax(generation[rows[0]], generation[rows[1]]),
                       "child %zu", child);
    }
    for (size_t row = 0; row < elders; row++)
        assert_quietly(children[row] == had[row] + gained[row], "parent %zu", row);
    evo_world_destroy(world);
}
END_TEST

TESTS(immunity_and_speed_cost_fertility_by_their_squares, litters_have_the_gamma_distribution,
      mutation_scales_the_chance_of_a_flip, pedigree_agrees_with_the_parents,
      sexes_pair_off_by_fitness, asexual_parents_pair_with_their_neighbours_in_fitness,
      mating_ages_are_rounded_and_inclusive, species_never_mix,
      selector_is_asked_for_each_sex_and_may_repeat_a_parent, fraction_of_a_pair_is_a_chance,
      parents_are_drawn_in_proportion_to_fitness,
      litter_shrinks_with_the_chance_to_conceive_and_with_crowding,
      each_bit_comes_from_either_parent_and_the_unviable_are_dropped,
      each_bit_flips_with_the_mutation_probability,
      mutation_rate_overrides_the_species_own_until_it_is_unset,
      child_whose_body_would_not_be_above_0_is_dropped,
      child_is_born_between_its_parents_with_the_current_values, scatter_is_reflected_at_the_edges,
      custom_selector_changes_what_evolves)
