// What a user is told and shown.
#include "fixtures.h"

START_TEST(census_counts_sexes_by_mating_age_and_takes_means)
{
    evo_world *world = newt_world("", "");
    add_species(world, "moss", "plant", "");
    spawn(world, "newt", 1, 2, PLAIN("4", "m"));
    spawn(world, "newt", 2, 1, PLAIN("4", "m"));
    spawn(world, "newt", 3, 10, PLAIN("4", "f"));
    spawn(world, "newt", 4, 11, PLAIN("e", "f"));
    static const char *const columns[] = {"males_mating",  "males_other", "females_mating",
                                          "females_other", "age_mean",    "immunity_mean"};
    static const double expected[] = {1, 2, 3, 4, 7.8, 0.5};
    for (size_t i = 0; i < COUNT(columns); i++) {
        ck_assert_double_eq(census_of(world, "animal,newt", columns[i]), expected[i]);
        ck_assert_double_eq(census_of(world, "plant,moss", columns[i]), 0);
    }
    ck_assert_double_eq_tol(census_of(world, "animal,newt", "appetite_mean"),
                            mean_of(world, "appetite"), 1e-9);
    ck_assert_str_eq(report_of(world, "ages", ""),
                     "year,kingdom,species,age,count\n0,animal,newt,1,2\n0,animal,newt,2,1\n"
                     "0,animal,newt,10,3\n0,animal,newt,11,4\n");
    ck_assert_str_eq(report_of(world, "generations", "header=false"), "0,animal,newt,0,10\n");
    evo_world_destroy(world);
}
END_TEST

static double sum_over_species(const evo_world *world, const char *column)
{
    const double *values = column_of(world, "species", column);
    return values[0] + values[1] + values[2];
}

START_TEST(species_add_up_to_the_statistics_whatever_the_user_does)
{
    static const char *const causes[] = {"deaths_eaten", "deaths_starved", "deaths_natural",
                                         "deaths_removed"};
    evo_world *world = make_world("ecosystem", "abundance=0.1", 1);
    double totals[COUNT(causes)] = {0}, births = 0;
    for (uint64_t year = 0; year < 6; year++) {
        births += sum_over_species(world, "births");
        ck_assert_double_eq(births, statistic_of(world, "births_total"));
        for (size_t i = 0; i < COUNT(causes); i++) {
            totals[i] += sum_over_species(world, causes[i]);
            ck_assert_double_eq(totals[i], statistic_of(world, causes[i]));
        }
        ck_assert_double_eq(statistic_of(world, "rank_0"),
                            census_of(world, "plant,clover", "population"));
        ck_assert_double_eq(statistic_of(world, "rank_1"),
                            census_of(world, "animal,hare", "population"));
        ck_assert_double_eq(statistic_of(world, "rank_2"),
                            census_of(world, "animal,fox", "population"));
        ck_assert_double_eq(sum_over_species(world, "population"),
                            statistic_of(world, "population"));
        assert_ok(evo_world_kill(world, &(uint64_t){(uint64_t)column_of(world, NULL, "id")[9]}, 1,
                                 &error));
        command(world, "spawn", "species=fox count=2");
        command(world, "cull", "species=hare count=3");
        pass_years(world, 1);
    }
    ck_assert_double_eq(totals[3], 5 * 4);
    ck_assert_double_eq(statistic_of(world, "species_alive"), 3);
    ck_assert_double_eq_tol(statistic_of(world, "generation_mean"), mean_of(world, "generation"),
                            1e-9);
    evo_world_destroy(world);
}
END_TEST

START_TEST(organism_is_described_in_full)
{
    evo_world *world = empty_world("");
    add_species(world, "moss", "plant", "");
    spawn(world, "moss", 1, 3, PLAIN("4", "m"));
    const char *report = report_of(world, "agent", "id=1");
    assert_contains(report, "id 1\nspecies plant/moss\nsex male\nage 3\n");
    assert_contains(report, formatted("chromosome %s\n", bits_of(PLAIN("4", "m"))));
    assert_contains(report, "immunity 0.25\nheight ");
    ck_assert(!strstr(report, "speed"));
    evo_buffer output = {0};
    assert_fails(evo_world_report(world, "agent", &(evo_setting){"id", "2"}, 1, &output, &error),
                 EVO_INVALID, "no living organism has id 2");
    evo_buffer_free(&output);
    evo_world_destroy(world);
}
END_TEST

static evo_status keep_sentences(evo_world *world, const evo_event *events, size_t count,
                                 void *user, evo_error *problem)
{
    (void)world, (void)problem;
    for (size_t i = 0; i < count; i++)
        evo_buffer_print(user, "%s\n", events[i].text);
    return EVO_OK;
}

START_TEST(name_stays_text_everywhere)
{
    const char *name = "=a,\"b\"\x1b[2J\n%s", *field = ",\"'=a,\"\"b\"\"\\x1b[2J\\x0a%s\",";
    evo_world *world = empty_world("");
    add_species(world, name, "animal", "sexuality=1 mating_probability=1");
    evo_buffer text = {0};
    assert_ok(evo_world_observe(world, EVO_EVENT_MILESTONE, keep_sentences, &text, &error));
    assert_ok(evo_world_spawn(world, name, NULL, 5, &error));
    assert_contains(report_of(world, "agent", "id=1"), "animal/=a,\"b\"\\x1b[2J\\x0a%s\n");
    pass_years(world, 1);
    assert_contains(text.data, "\\x1b[2J\\x0a%s 6 was born");

    static const char *const tables[] = {"census", "values", "ages", "generations"};
    for (size_t i = 0; i < COUNT(tables); i++)
        assert_contains(report_of(world, tables[i], ""), field);
    assert_ok(evo_world_write_csv(world, "species", true, &text, &error));
    assert_contains(text.data, field);
    assert_fails(try_command(world, "cull", "species=toad"), EVO_INVALID, "\\x1b[2J");
    evo_buffer_free(&text);
    evo_world_destroy(world);
}
END_TEST

typedef struct picture {
    size_t of_legend[4];
    uint32_t legend, colour, colours;
} picture;

static evo_status count_shapes(evo_shape_type type, const evo_shape *shapes, size_t count,
                               void *user, evo_error *problem)
{
    (void)problem;
    picture *p = user;
    for (const evo_shape *s = shapes; s < shapes + count; s++) {
        assert_quietly(type == EVO_SHAPE_DISC && s->id && s->radius > 0, "that is no body");
        assert_quietly(s->legend >= p->legend, "the eaten cover the eaters");
        p->of_legend[s->legend]++;
        p->colours += s->colour != p->colour;
        p->legend = s->legend;
        p->colour = s->colour;
    }
    return EVO_OK;
}

START_TEST(each_organism_is_a_disc_in_the_colour_of_its_species)
{
    evo_world *world = make_world("ecosystem", "species=oak,fox,hare,clover abundance=0.1", 1);
    picture picture = {0};
    evo_renderer *renderer;
    assert_ok(evo_renderer_create(NULL, count_shapes, &picture, &renderer, &error));
    assert_ok(evo_world_draw(world, renderer, &error));
    ck_assert_mem_eq(picture.of_legend, ((size_t[]){450, 60, 6, 0}), sizeof picture.of_legend);
    ck_assert_uint_eq(picture.colours, 4);
    evo_renderer_destroy(renderer);
    evo_world_destroy(world);
}
END_TEST

TESTS(census_counts_sexes_by_mating_age_and_takes_means,
      species_add_up_to_the_statistics_whatever_the_user_does, organism_is_described_in_full,
      name_stays_text_everywhere, each_organism_is_a_disc_in_the_colour_of_its_species)
