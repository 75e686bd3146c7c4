// The first minute, beside its controls. The bounds lie between the figures that the savanna's page
// gives for the two, so that each test fails on the other's runs.
#include "worlds.h"

#include <math.h>
#include <stdio.h>

typedef struct story {
    double first_hunters; // the step at which there were 30, or 0
    double most_meat_eaters, foraging, flight, alignment, grazers, hunters;
} story;

// The scores are means over the last 1,000 steps.
static story story_of(const char *settings, uint64_t seed, uint64_t steps)
{
    enum { STRIDE = 50, LOOKS = 1000 / STRIDE };
    story told = {0};
    evo_world *world = make_world("savanna", formatted("threads=1 %s", settings), seed);
    for (uint64_t step = STRIDE; step <= steps; step += STRIDE) {
        assert_ok(evo_world_step(world, STRIDE, &error));
        told.grazers = statistic_of(world, "grazer_count");
        told.hunters = statistic_of(world, "hunter_count");
        told.most_meat_eaters =
            fmax(told.most_meat_eaters, (double)evo_world_population(world) - told.grazers);
        if (told.first_hunters == 0 && told.hunters >= 30)
            told.first_hunters = (double)step;
        double weight = step + 1000 > steps ? 1.0 / LOOKS : 0;
        told.foraging += weight * statistic_of(world, "bench_food");
        told.flight += weight * statistic_of(world, "bench_threat");
        told.alignment += weight * statistic_of(world, "alignment");
    }
    printf("# [%s] seed %d: 30 hunters at step %.0f; food %.2f, threat %.2f, alignment %.2f\n",
           settings, (int)seed, told.first_hunters, told.foraging, told.flight, told.alignment);
    fflush(stdout);
    evo_world_destroy(world);
    return told;
}

START_TEST(foraging_hunters_flight_and_herds_evolve)
{
    for (uint64_t seed = 1; seed <= (full_size() ? 4 : 1); seed++) {
        story told = story_of("", seed, 8000);
        ck_assert(told.first_hunters > 500 && told.first_hunters < 4000);
        ck_assert(told.grazers > 100 && told.hunters > 30);
        ck_assert(told.foraging > 0.5 && told.flight > 0.2 && told.alignment > 0.2);
    }
}
END_TEST

START_TEST(nothing_hunts_or_herds_without_mutation_or_without_meat)
{
    static const char *const controls[] = {"mutation=0", "max_diet=0"};
    const char *size = full_size() ? "" : "width=112 height=64 founders=450";
    for (size_t i = 0; i < COUNT(controls); i++) {
        story told = story_of(formatted("%s %s", controls[i], size), 1, full_size() ? 8000 : 4000);
        ck_assert(told.most_meat_eaters == 0 && told.grazers > 100 && told.alignment < 0.2);
    }
}
END_TEST

TESTS(foraging_hunters_flight_and_herds_evolve,
      nothing_hunts_or_herds_without_mutation_or_without_meat)
