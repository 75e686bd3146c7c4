// Senses that host code finds, and what else a world's own definition may decide.
#define PARAMS(PARAM, FIXED) FIXED(bool, remembers, 0, 0, 1, "Its brain has memory")
#define GRID 16, 16, EVO_WRAPPED
#define KINDS(KIND) KIND(scout, 100, 0, 0x123456)
#define FIELDS(FIELD)                             \
    FIELD(double, debt, 0, -5, 5, "Centred on 0") \
    FIELD(double, store, 0, 0, 5, "From 0")       \
    FIELD(uint64_t, visits, 0, 0, 9, "Whole, and wide")
#define SENSES(SENSE, ARRAY) SENSE(found) SENSE(doubled)
#define ACTIONS(ACTION) ACTION(answer)
#define CAUSES(CAUSE) CAUSE(culled)
#define STATE uint8_t *notes, *trail;
#include <evosim/rules.h>

static void cull(evo_ctx *c, agent *me)
{
    if (me->id == 1 + c->time)
        evo_die(c, culled);
}

// In the third step it leaves the last agent's fields outside their ranges.
static void survey(evo_step *step, void *in, bool acting)
{
    world *w = evo_step_state(step);
    if ((w->trail = evo_step_scratch(step, 1, 1)))
        *w->trail = 7;
    for (size_t row = 0; row < w->agents.count; row++) {
        ((senses *)in)[row].found = (float)w->agents.id[row];
        w->visits[row] += acting;
    }
    if (acting && evo_step_time(step) == 2) {
        size_t last = w->agents.count - 1;
        w->debt[last] = -5.000001;
        w->store[last] = -1e-300;
        w->visits[last] = UINT64_MAX;
    }
}

// Its search has the engine run it twice, at the start and after each load.
static void sense(evo_ctx *c, const agent *me, senses *in)
{
    in->doubled += (float)(2 + evo_count(c, EVO_ANY, -1)) * in->found;
}

static void act(evo_ctx *c, agent *me, const actions *out)
{
    if (me->id == 50)
        me->store = 2 + out->answer;
}

// It fails the step if its own scratch memory is what the survey took.
static void follow_trail(evo_step *step)
{
    const world *w = evo_step_state(step);
    for (int i = 0; i < 1000; i++)
        evo_step_scratch(step, 64, 1);
    if (*w->trail != 7)
        evo_step_fail(step, EVO_CALLBACK, "the survey's memory did not last");
}

static void lay_out(evo_step *step)
{
    evo_step_size_column(step, 0, "notes", 3);
}

static void define(evo_model_def *def)
{
    evo_array *columns = &((evo_table *)def->tables.items)->columns;
    ((evo_column *)columns->items)[columns->count++] =
        (evo_column){"notes", EVO_U8, offsetof(world, notes), .help = "Sized by the world"};
    def->layout = lay_out;
}

EVO_WORLD(stage, "Scouts are told what they sense")
{
    EVO_DEFINE(define);
    EVO_RECURRENT(2, c->params.remembers);
    EVO_EACH(cull);
    EVO_SURVEY(survey, sense, act);
    EVO_HOST(follow_trail);
}

#include "stage.h"

START_TEST(rule_starts_from_what_the_survey_found_and_looking_changes_nothing)
{
    for (int memory = 0; memory < 2; memory++) {
        const char *settings = formatted("remembers=%d", memory);
        evo_world *made = stage(settings, 2);
        uint64_t hash = evo_world_hash(made);
        assert_contains(report_of(made, "decisions", ""), "\n2,57,57,114,");
        ck_assert(evo_world_hash(made) == hash && sum_of(made, NULL, "visits") == 2 * 98);
        assert_ok(check_stage(settings, 3));
    }
}
END_TEST

START_TEST(what_a_survey_leaves_is_brought_within_range)
{
    evo_world *made = stage("", 3);
    size_t last = evo_world_population(made) - 1;
    ck_assert(column_of(made, NULL, "debt")[last] == -5);
    ck_assert(column_of(made, NULL, "store")[last] == 0);
    ck_assert(column_of(made, NULL, "visits")[last] == 9);
}
END_TEST

START_TEST(worlds_own_layout_runs_beside_the_engines)
{
    evo_world *made = stage("", 0);
    uint8_t notes[3 * 100];
    float weights[(3 * 2 + 3) * 100];
    assert_ok(evo_world_read(made, NULL, "notes", EVO_U8, notes, COUNT(notes), &error));
    ck_assert(evo_world_read(made, NULL, "notes", EVO_U8, notes, COUNT(notes) - 1, &error));
    ck_assert(evo_world_read(made, NULL, "brain", EVO_F32, weights, COUNT(weights) - 1, &error));
}
END_TEST

TESTS(rule_starts_from_what_the_survey_found_and_looking_changes_nothing,
      what_a_survey_leaves_is_brought_within_range, worlds_own_layout_runs_beside_the_engines)
