#include "support.h"

#include <evosim/select.h>

#include <math.h>

enum { CANDIDATES = 4, ROUNDS = 40000 };

static evo_random stream;
static size_t picks[8], picked;

static evo_selection selection_of(const double *scores, size_t wanted, bool repeats)
{
    return (evo_selection){sizeof(evo_selection), CANDIDATES,       scores, wanted,
                           .repeats = repeats,    .random = &stream};
}

static evo_status pick(const char *rule, evo_selection selection)
{
    evo_selector *selector;
    evo_status status = evo_selector_create(rule, &selector, &error);
    if (!status)
        status = evo_selector_pick(selector, &selection, picks, &picked, &error);
    evo_selector_destroy(selector);
    return status;
}

// Whether each candidate is picked as often as expected, within 4.5 binomial standard errors.
static bool picks_follow(const char *rule, evo_selection selection, const double *chances)
{
    stream = evo_random_seed(1);
    double counts[CANDIDATES] = {0};
    for (int round = 0; round < ROUNDS; round++) {
        assert_ok(pick(rule, selection));
        for (size_t i = 0; i < picked; i++)
            counts[picks[i]]++;
    }
    for (int i = 0; i < CANDIDATES; i++)
        if (fabs(counts[i] / ROUNDS - chances[i])
            > 4.5 * sqrt(chances[i] * (1 - chances[i]) / ROUNDS))
            return false;
    return true;
}

START_TEST(each_rule_picks_with_its_stated_chances)
{
    static const struct {
        const char *rule;
        double scores[CANDIDATES], chances[CANDIDATES];
    } cases[] = {
        {"uniform", {2, 4, 1, 3}, {0.25, 0.25, 0.25, 0.25}},
        {"roulette", {2, 4, 1, 3}, {0.2, 0.4, 0.1, 0.3}},
        {"roulette", {1e308, -1e308, 1e308, 0}, {0.4, 0, 0.4, 0.2}},
        {"roulette", {-4, -5, -2, -1}, {0.125, 0, 0.375, 0.5}},
        {"roulette", {1, -2, -1, 2}, {0.375, 0, 0.125, 0.5}},
        {"roulette", {-5, -5, -5, -5}, {0.25, 0.25, 0.25, 0.25}},
        {"roulette", {0, 0, 0, 0}, {0.25, 0.25, 0.25, 0.25}},
        {"assortative:2", {-4, -5, -2, -5}, {0.1, 0, 0.9, 0}},
        {"roulette:3", {2, 4, 1, 3}, {0.08, 0.64, 0.01, 0.27}},
        {"rank", {2, 400, -1, 3}, {1.0 / 6, 0.5, 0, 1.0 / 3}},
        {"rank:1.5", {7, 7, 1, 7}, {7.0 / 24, 7.0 / 24, 0.125, 7.0 / 24}},
        {"tournament:2", {2, 4, 1, 3}, {3.0 / 16, 7.0 / 16, 1.0 / 16, 5.0 / 16}},
        {"tournament:2", {5, 5, 1, 1}, {0.375, 0.375, 0.125, 0.125}},
        {"truncation", {2, 4, 1, 3}, {0, 0.5, 0, 0.5}},
        {"truncation", {3, 4, 1, 3}, {0.25, 0.5, 0, 0.25}},
        {"truncation:0", {2, 4, 1, 3}, {0, 1, 0, 0}},
        {"assortative", {2, 4, 1, 3}, {0.2, 0.4, 0.1, 0.3}},
    };
    for (size_t c = 0; c < COUNT(cases); c++)
        for (int repeats = 0; repeats < 2; repeats++)
            ck_assert_msg(picks_follow(cases[c].rule, selection_of(cases[c].scores, 1, repeats),
                                       cases[c].chances),
                          "case %zu", c);
    ck_assert(
        !picks_follow("roulette:1.1", selection_of(cases[1].scores, 1, true), cases[1].chances));
}
END_TEST

START_TEST(without_repeats_picks_come_one_by_one_from_those_left)
{
    const double scores[] = {2, 4, 1, 3};
    double chances[CANDIDATES];
    for (int i = 0; i < CANDIDATES; i++) {
        chances[i] = scores[i] / 10;
        for (int first = 0; first < CANDIDATES; first++)
            chances[i] += first == i ? 0 : scores[first] / 10 * scores[i] / (10 - scores[first]);
    }
    ck_assert(picks_follow("roulette", selection_of(scores, 2, false), chances));
    ck_assert(!picks_follow("uniform", selection_of(scores, 2, false), chances));
    ck_assert(picks_follow("truncation:0", selection_of(scores, 3, false), (double[]){1, 1, 0, 1}));
    const char *rules[] = {"uniform", "roulette", "rank", "tournament", "truncation"};
    for (size_t i = 0; i < COUNT(rules); i++)
        ck_assert(picks_follow(rules[i], selection_of(scores, 4, false), (double[]){1, 1, 1, 1}));
    assert_ok(pick("assortative", selection_of(scores, 4, false)));
    ck_assert_mem_eq(picks, ((size_t[]){1, 3, 0, 2}), 4 * sizeof *picks);
}
END_TEST

START_TEST(with_room_for_all_only_uniform_takes_all)
{
    const double scores[] = {2, 4, 1, 3};
    evo_selection selection = selection_of(scores, 6, false);
    selection.at_most = true;
    double chances[CANDIDATES];
    for (int i = 0; i < CANDIDATES; i++)
        chances[i] = 1 - pow(1 - scores[i] / 10, 6);
    ck_assert(picks_follow("roulette", selection, chances));
    ck_assert(picks_follow("uniform", selection, (double[]){1, 1, 1, 1}));
}
END_TEST

START_TEST(bad_rules_and_requests_are_refused)
{
    evo_selection selection = selection_of((double[]){1, 2, NAN, 4}, 1, false);
    assert_fails(pick("roulete", selection), EVO_INVALID, "did you mean \"roulette\"?");
    assert_fails(pick("tournament:2.5", selection), EVO_INVALID, "whole number from 1 to 1000");
    assert_fails(pick("uniform:1", selection), EVO_INVALID, "no strength");
    assert_fails(pick("rank", selection), EVO_INVALID, "candidate 2 has score NaN");
    selection.wanted = 5;
    assert_fails(pick("rank", selection), EVO_INVALID, "cannot pick 5 of 4");
    selection.size = 0;
    assert_fails(pick("rank", selection), EVO_INVALID, "sizeof(evo_selection)");
}
END_TEST

// `user` holds the number of picks, then the picks. No picks means failure.
static evo_status answer(const evo_selection *selection, size_t *picks, size_t *picked, void *user,
                         evo_error *error)
{
    const size_t *script = user;
    *picked = script[0];
    memcpy(picks, script + 1, selection->wanted * sizeof *picks);
    return *picked ? EVO_OK : evo_error_set(error, EVO_IO, "no one will do");
}

static evo_status pick_scripted(size_t count, size_t first, size_t second)
{
    evo_selector *selector;
    size_t script[] = {count, first, second};
    assert_ok(evo_selector_create_custom(answer, script, &selector, &error));
    evo_selection selection = selection_of((double[]){1, 2, 3, 4}, 2, false);
    evo_status status = evo_selector_pick(selector, &selection, picks, NULL, &error);
    evo_selector_destroy(selector);
    return status;
}

START_TEST(custom_selector_has_its_answer_checked)
{
    assert_ok(pick_scripted(2, 3, 0));
    ck_assert(picks[0] == 3 && picks[1] == 0);
    assert_fails(pick_scripted(1, 3, 0), EVO_CALLBACK, "picked 1 when asked for exactly 2");
    assert_fails(pick_scripted(2, 4, 0), EVO_CALLBACK, "index 4, but there are 4");
    assert_fails(pick_scripted(2, 1, 1), EVO_CALLBACK, "index 1 twice");
    assert_fails(pick_scripted(0, 0, 0), EVO_CALLBACK, "the selector failed: no one will do");
}
END_TEST

TESTS(each_rule_picks_with_its_stated_chances,
      without_repeats_picks_come_one_by_one_from_those_left,
      with_room_for_all_only_uniform_takes_all, bad_rules_and_requests_are_refused,
      custom_selector_has_its_answer_checked)
