// What evolves, each against its control. A claim holds if its 95% interval leaves out zero. The
// quick sizes were chosen on seeds from 101, or from the effects' sizes in the full runs.
#include "study.h"

#include <math.h>
#include <stdio.h>

START_TEST(default_pond_lasts_and_adapts)
{
    study evolving = run_study("selection", 4, 10000),
          frozen = run_study("selection_control", 4, 10000);
    for (measure shown = PEAK; shown <= FIRST_GIFT; shown++)
        show_measure(&evolving, shown);
    estimate growth = compare(&evolving, &frozen, GROWTH);
    compare(&evolving, &frozen, SIZE);
    double size = show_measure(&evolving, SIZE);

    size_t nearly_all = evolving.seeds * 9 / 10;
    ck_assert_uint_ge(runs_within(&evolving, LATE_BIRTHS, 1, INFINITY), nearly_all);
    ck_assert_uint_eq(runs_within(&evolving, PEAK, 0, 2500), evolving.seeds); // half of the cap
    ck_assert_double_gt(growth.low, 0);
    ck_assert_double_lt(size, 35); // the founders' mean
    ck_assert_uint_eq(runs_within(&frozen, GROWTH, 19, INFINITY), 0);
}
END_TEST

START_TEST(fast_hunters_arise_among_slow_grazers)
{
    // Hunters take some 20,000 steps to arise, so the quick form starts with a few.
    if (!full_size()) {
        study seeded = run_study("specialists", 8, 12000);
        ck_assert_double_gt(compare_measures(&seeded, CARNIVORE_SPEED, GRAZER_SPEED).low, 0);
        return;
    }
    study hunters = run_study("hunters", 0, 0), grazers = run_study("hunters_control", 0, 0);
    study free_motion = run_study("hunters_free_motion", 0, 0);
    study free_arms = run_study("hunters_free_arms", 0, 0);
    for (measure shown = PEAK; shown <= TROUGH; shown++)
        show_measure(&hunters, shown);
    show_measure(&hunters, SEXUAL);
    compare(&hunters, &grazers, POPULATION);
    estimate share = compare(&hunters, &grazers, CARNIVORES);
    estimate killing = compare(&hunters, &grazers, KILLED);
    estimate speed = compare_measures(&hunters, CARNIVORE_SPEED, GRAZER_SPEED);
    show_measure(&hunters, SPEED_RATIO);
    compare(&hunters, &free_motion, SPEED_RATIO);
    compare(&hunters, &grazers, TWO_SPEEDS);
    estimate arms = compare(&hunters, &free_arms, DOUBLY_ARMED);
    compare(&hunters, &free_arms, TWO_STANCES);

    ck_assert_double_gt(share.low, 0);
    ck_assert_double_gt(killing.low, 0);
    ck_assert_double_gt(speed.low, 0);
    ck_assert_double_lt(arms.high, 0);
}
END_TEST

// Two peaks come only in some runs, so they are shown and not judged.
START_TEST(a_steep_tax_on_both_arms_makes_specialists)
{
    study taxed = run_study("specialists", 4, 12000);
    if (full_size()) {
        study untaxed = run_study("specialists_control", 0, 0);
        compare(&taxed, &untaxed, TWO_STANCES);
    }
    ck_assert_double_gt(compare_measures(&taxed, CARNIVORE_STANCE, GRAZER_STANCE).low, 0);
}
END_TEST

START_TEST(generosity_to_kin_evolves_when_gifts_gain)
{
    study kin = run_study("kin", 4, 30000), drift = run_study("kin_control", 4, 30000);
    estimate to_kin = compare(&kin, &drift, GENEROSITY);
    ck_assert_double_gt(to_kin.low, 0);
    if (!full_size())
        return;
    study anyone = run_study("kin_to_anyone", 0, 0), low_gain = run_study("kin_low_gain", 0, 0);
    estimate to_anyone = compare(&anyone, &drift, GENEROSITY);
    estimate at_a_loss = compare(&low_gain, &drift, GENEROSITY);
    ck_assert_double_lt(to_anyone.high, 0);
    assert_negligible(at_a_loss, 0.1, to_kin); // a tenth of the trait's range
}
END_TEST

START_TEST(generosity_to_needy_kin_evolves_without_gain)
{
    study kin = run_study("nursery", 4, 30000), drift = run_study("nursery_control", 4, 30000);
    ck_assert_double_gt(compare(&kin, &drift, GENEROSITY).low, 0);
    if (!full_size())
        return;
    study anyone = run_study("nursery_to_anyone", 0, 0), lossy = run_study("nursery_lossy", 0, 0);
    compare(&lossy, &drift, GENEROSITY);
    ck_assert_double_lt(compare(&anyone, &drift, GENEROSITY).high, 0);
}
END_TEST

START_TEST(green_beards_spread_if_they_know_each_other)
{
    study beards = run_study("beards", 4, 3000), blind = run_study("beards_control", 4, 3000);
    study low_gain = run_study("beards_low_gain", 4, 3000);
    estimate spread = compare(&beards, &blind, BEARDS);
    estimate gain = compare(&beards, &low_gain, BEARDS);
    show_measure(&beards, POPULATION);
    ck_assert_double_gt(spread.low, 0);
    ck_assert_double_gt(gain.low, 0);
}
END_TEST

START_TEST(false_beards_displace_honest_ones)
{
    study cheats = run_study("beards_cheats", 4, 8000);
    ck_assert_double_gt(compare_measures(&cheats, BEARDS, HONEST_BEARDS).low, 0);
    if (full_size()) // they end below their share at the start
        ck_assert_double_lt(show_measure(&cheats, HONEST_BEARDS), 0.2);
}
END_TEST

START_TEST(sex_beats_cloning_under_plagues)
{
    study plagued = run_study("sex", 4, 15000), healthy = run_study("sex_control", 4, 15000);
    study unmixed = run_study("sex_unmixed", 4, 15000);
    estimate of_plagues = compare(&plagued, &healthy, SEXUAL);
    estimate of_mixing = compare(&plagued, &unmixed, SEXUAL);
    ck_assert_double_gt(of_plagues.low, 0);
    ck_assert_double_gt(of_mixing.low, 0);
}
END_TEST

// Selection on colour alone would not widen the preferences, which cost and gain nothing
// themselves.
START_TEST(colour_and_preference_run_away_together)
{
    study choosy = run_study("runaway", 4, 2000), blind = run_study("runaway_control", 4, 2000);
    estimate colour = compare(&choosy, &blind, RED_SPREAD);
    estimate preference = compare(&choosy, &blind, PREFERENCE_SPREAD);
    ck_assert_double_gt(colour.low, 0);
    ck_assert(!full_size() || preference.low > 0);
}
END_TEST

START_TEST(a_slow_youth_spreads)
{
    study larvae = run_study("larvae", 4, 15000), control = run_study("larvae_control", 4, 15000);
    ck_assert_double_gt(compare(&larvae, &control, LARVAE).low, 0);
}
END_TEST

// The control is a switch that does nothing, and starts as far apart.
START_TEST(carnivores_forget_their_first_share)
{
    study common = run_study("competition_common", FULL_SEEDS, 3000);
    study rare = run_study("competition_rare", FULL_SEEDS, 3000);
    estimate diet = compare(&common, &rare, CARNIVORES), marker = compare(&common, &rare, LARVAE);
    const double first_gap = 0.4 - 0.02;
    assert_negligible(diet, first_gap / 4, marker);
}
END_TEST

// Removes blobs with the switch, or blobs without it, until `share` of them have it.
static void thin_to(evo_world *world, const char *kind, double share)
{
    size_t count = evo_world_population(world), doomed = 0;
    const double *has = column_of(world, NULL, kind), *ids = column_of(world, NULL, "id");
    double odds = mean_of(world, kind) / (1 - mean_of(world, kind)), wanted = share / (1 - share);
    double kept[] = {fmin(1, odds / wanted), fmin(1, wanted / odds)}, owed[] = {0, 0};
    uint64_t victims[5000];
    for (size_t row = 0; row < count; row++) {
        int side = has[row] > 0;
        owed[side] += 1 - kept[side];
        if (owed[side] >= 1) {
            owed[side]--;
            victims[doomed++] = (uint64_t)ids[row];
        }
    }
    assert_ok(evo_world_kill(world, victims, doomed, &error));
}

static void add_change_from(const evo_world *world, const char *kind, double share, sample *changes)
{
    evo_world *copy;
    assert_ok(evo_world_clone(world, &copy, &error));
    thin_to(copy, kind, share);
    double before = mean_of(copy, kind);
    assert_ok(evo_world_step(copy, 3000, &error));
    if (evo_world_population(copy) > 0)
        sample_add(changes, mean_of(copy, kind) - before);
    evo_world_destroy(copy);
}

// Mutation alone would also erase a first share. Here nothing can change its kind.
START_TEST(each_diet_gains_when_it_is_rare)
{
    const char *const kinds[] = {"carnivore", "larva"};
    sample rare[COUNT(kinds)] = {0}, common[COUNT(kinds)] = {0};
    for (uint64_t seed = 1; seed <= (full_size() ? FULL_SEEDS : 12); seed++) {
        evo_world *world =
            run_world(scenario_path("specialists"), "threads=1 larva_speed=1 mutate_larva=0", seed,
                      full_size() ? 20000 : 10000);
        assert_ok(evo_world_set(world, "mutate_carnivore", "0", &error));
        const double *ids = column_of(world, NULL, "id");
        for (size_t row = 0; row < evo_world_population(world); row += 4) {
            char id[32];
            snprintf(id, sizeof id, "%.0f", ids[row]);
            const evo_setting marked[] = {{"id", id}, {"larva", "1"}};
            assert_ok(evo_world_command(world, "edit", marked, COUNT(marked), &error));
        }
        for (size_t i = 0; i < COUNT(kinds) && mean_of(world, "carnivore") >= 0.05; i++) {
            add_change_from(world, kinds[i], 0.05, &rare[i]);
            add_change_from(world, kinds[i], 0.6, &common[i]);
        }
        evo_world_destroy(world);
    }
    estimate diet = compare_samples("change of the carnivores' share, from 0.05 against from 0.6",
                                    &rare[0], &common[0]);
    estimate marker =
        compare_samples("the same for a switch that does nothing", &rare[1], &common[1]);
    ck_assert_double_gt(diet.low, full_size() ? marker.high : fmax(marker.size, 0));
    ck_assert_double_gt(rare[0].mean, 0);
    ck_assert_double_lt(common[0].mean, 0);
}
END_TEST

START_TEST(closed_rooms_drift_apart)
{
    study closed = run_study("barriers", 4, 6000), open = run_study("barriers_control", 4, 6000);
    study gap = run_study("barriers_gap", 4, 6000);
    estimate divergence = compare(&closed, &open, DIVERGENCE);
    compare(&gap, &open, DIVERGENCE);
    estimate strays = compare(&gap, &closed, STRAYS);
    ck_assert_uint_eq(runs_within(&closed, STRAYS, 0, 0), closed.seeds);
    ck_assert_double_gt(strays.low, 0);
    ck_assert_double_gt(divergence.size, 0);
    ck_assert(!full_size() || divergence.low > 0);
}
END_TEST

TESTS(default_pond_lasts_and_adapts, fast_hunters_arise_among_slow_grazers,
      a_steep_tax_on_both_arms_makes_specialists, generosity_to_kin_evolves_when_gifts_gain,
      generosity_to_needy_kin_evolves_without_gain, green_beards_spread_if_they_know_each_other,
      false_beards_displace_honest_ones, sex_beats_cloning_under_plagues,
      colour_and_preference_run_away_together, a_slow_youth_spreads,
      carnivores_forget_their_first_share, each_diet_gains_when_it_is_rare,
      closed_rooms_drift_apart)
