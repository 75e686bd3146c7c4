// Impairs half of a group in copies of a world, and keeps the accounts of both halves.
#include "base/text.h"
#include "evidence/evidence.h"
#include "rules/rules.h"

#include <math.h>
#include <string.h>

enum { USUAL_STEPS = 600, SPARED = 0, IMPAIRED = 1 };

// One replicate's accounts, each by kind and half.
typedef struct accounts {
    evoi_knock_out knock_out;
    double agent_steps[EVOI_MOST_KINDS][2], weights[EVOI_MOST_KINDS][2];
    double deaths[EVOI_MAX_NAMES + 1][EVOI_MOST_KINDS][2];
} accounts;

// Adds the weight of each row of the living, or of the dead by cause, to its kind and half.
static void count_rows(const evoi_knock_out *knock_out, const evoi_table *table,
                       const evoi_column *weights, const uint8_t *causes,
                       double (*sums)[EVOI_MOST_KINDS][2])
{
    const evoi_column *kinds = evoi_table_column(table, "kind");
    const uint64_t *founders = evoi_table_column(table, "founder")->data;
    for (size_t row = 0; row < table->count; row++)
        sums[causes ? causes[row] : 0][kinds ? ((const uint8_t *)kinds->data)[row] : 0]
            [evoi_is_impaired(knock_out, founders[row])] += evoi_weight_of(weights, row);
}

static evo_status count_dead(evo_world *copy, const evo_event *events, size_t count, void *user,
                             evo_error *error)
{
    (void)events, (void)count, (void)error;
    accounts *a = user;
    const evoi_table *dead = &copy->step.observer.dead;
    const uint8_t *causes = dead->columns[dead->column_count - 1].data;
    count_rows(&a->knock_out, dead, NULL, causes, a->deaths);
    return EVO_OK;
}

static void play(evoi_trial *t, evo_world *copy, accounts *a)
{
    const evo_agents *agents = evoi_step_agents(&copy->step);
    // Each of the living starts a line, so that every descendant's founder tells its half.
    for (size_t row = 0; row < agents->count; row++)
        agents->founder[row] = agents->id[row];
    copy->step.knock_out = &a->knock_out;
    uint64_t step = 0;
    evo_world_observe(copy, EVO_EVENT_LIFE_HISTORY, count_dead, a, &t->error);
    for (; step < t->asked.steps - t->asked.steps / 2 && !t->error.status; step++) {
        count_rows(&a->knock_out, &copy->step.tables[0], NULL, NULL, &a->agent_steps);
        evoi_trial_step(t, copy);
    }
    evo_world_observe(copy, 0, NULL, NULL, NULL);
    a->knock_out.ledgers = NULL;
    while (step++ < t->asked.steps && evoi_trial_step(t, copy)) {
    }
    const evoi_column *weights = evoi_trial_weights(t, copy);
    count_rows(&a->knock_out, &copy->step.tables[0], weights, NULL, &a->weights);
}

static evoi_outcome rates_of(const double agent_steps[2], double impaired, double spared)
{
    return (evoi_outcome){agent_steps[IMPAIRED] > 0 ? impaired / agent_steps[IMPAIRED] : NAN,
                          agent_steps[SPARED] > 0 ? spared / agent_steps[SPARED] : NAN};
}

// A kind's measures are its share, each cause but "removed", and each ledger.
static size_t measure_count(const evo_model *model)
{
    return model->cause_count + model->rules->of[EVOI_A_LEDGER].count;
}

// `outcomes` is this replicate's of the first measure of the first kind.
static void replicate_once(evoi_trial *t, const evo_world *ground, size_t replicate,
                           const evoi_knock_out *knock_out, evoi_outcome *outcomes)
{
    const evo_model *model = ground->step.model;
    size_t kinds = model->rules->of[EVOI_A_KIND].count;
    size_t tallies = kinds * model->rules->of[EVOI_A_LEDGER].count;
    accounts *a = evoi_trial_take(t, 1, sizeof *a);
    double *ledgers = evoi_trial_take(t, 2 * tallies, sizeof *ledgers);
    evo_random random;
    evo_world *copy = evoi_trial_replicate(t, ground, replicate, &random);
    if (!copy)
        return;
    a->knock_out = *knock_out;
    a->knock_out.key = evo_random_bits(&random);
    a->knock_out.ledgers = ledgers;
    play(t, copy, a);
    evo_world_destroy(copy);

    for (size_t kind = 0, at = 0, stride = t->asked.replicates; kind < kinds; kind++) {
        outcomes[at++ * stride] =
            (evoi_outcome){a->weights[kind][IMPAIRED], a->weights[kind][SPARED]};
        for (size_t cause = 0; cause + 1 < model->cause_count; cause++)
            outcomes[at++ * stride] =
                rates_of(a->agent_steps[kind], a->deaths[cause][kind][IMPAIRED],
                         a->deaths[cause][kind][SPARED]);
        for (size_t i = kind; i < tallies; i += kinds)
            outcomes[at++ * stride] = rates_of(a->agent_steps[kind], ledgers[tallies + i],
                                               ledgers[i] - ledgers[tallies + i]);
    }
}

static void report_kind(evoi_trial *t, size_t kind, const evoi_outcome *outcomes)
{
    const evo_model *model = t->world->step.model;
    uint64_t now = evo_world_time(t->world);
    evo_finding finding = {model->def.group ? model->rules->kind_names[kind] : EVOI_ALL,
                           .step = now, .rival_step = now};
    evoi_find_share(t, finding, outcomes);
    for (size_t measure = 1; measure < measure_count(model); measure++) {
        char name[80];
        if (measure < model->cause_count)
            evoi_format(name, sizeof name, "deaths_%s", model->def.causes[measure - 1]);
        else
            evoi_format(name, sizeof name, "%s",
                        model->rules->of[EVOI_A_LEDGER].items[measure - model->cause_count].name);
        finding.measure = name;
        evoi_find_ratio(t, finding, outcomes + measure * t->asked.replicates);
    }
}

// A bit for each kind that is meant, alive and not mindless.
static uint32_t kinds_named(evo_step *step, const char *group)
{
    const evo_model_def *def = &step->model->def;
    const char *const *names = step->model->rules->kind_names;
    const evoi_state *state = step->state;
    uint32_t living = 0, brainless = 0;
    for (size_t row = 0; row < state->agents.count; row++) {
        uint32_t own = 1u << (state->kind ? state->kind[row] : 0);
        living |= own;
        brainless |= state->networks && !evoi_networks_has(state->networks, row) ? own : 0;
    }
    int kind = group ? evoi_name_index(names, group) : -1;
    if (group && kind < 0 && strcmp(group, EVOI_ALL) != 0)
        evo_step_fail(step, EVO_INVALID, "%s has no kind \"%s\"%s", def->name, group,
                      EVOI_HINT(group, names));
    uint32_t kinds = living & ~evoi_rules_mindless(step) & (kind < 0 ? ~0u : 1u << kind);
    if (!kinds)
        evo_step_fail(step, EVO_INVALID, "no %s that has senses is alive in this %s",
                      kind < 0 ? "agent" : group, def->name);
    if (kinds & brainless)
        evo_step_fail(step, EVO_INVALID,
                      "some agents in this %s have no brain, and would dilute both halves; use a "
                      "world in which all have one",
                      def->name);
    return kinds;
}

evo_status evo_world_knock_out(evo_world *world, const char *group, const char *blind,
                               const char *scramble, const evo_trial *trial,
                               evo_evidence **evidence, evo_error *error)
{
    if (!evidence)
        return EVOI_NULL_ARGUMENT(error);
    evoi_trial t;
    evoi_trial_begin(&t, world, trial, USUAL_STEPS);
    if (t.error.status)
        return evoi_trial_end(&t, evidence, error);
    const evo_model *model = world->step.model;
    evoi_knock_out knock_out = {blind, scramble, .kinds = 0};
    evo_step *step = evoi_world_enter(world, EVOI_OBSERVE);
    if (!model->rules || model->rules->sense_count == 0) {
        evo_step_fail(step, EVO_INVALID,
                      "%s has no senses to knock out: that takes the SENSES of rules.h",
                      model->def.name);
    } else if (t.asked.stock_count > 0) {
        evo_step_fail(step, EVO_INVALID, "a knock-out takes no stock; it starts from the living");
    } else {
        knock_out.kinds = kinds_named(step, group);
        evoi_rules_check_senses(step, blind, scramble);
    }
    evo_world *ground = NULL;
    if (evoi_world_leave(world, &t.error) || evo_world_clone(world, &ground, &t.error))
        return evoi_trial_end(&t, evidence, error);
    evoi_trial_prepare(&t, ground);

    size_t kinds = model->rules->of[EVOI_A_KIND].count;
    size_t of_a_kind = measure_count(model) * t.asked.replicates;
    evoi_outcome *outcomes = evoi_trial_take(&t, kinds * of_a_kind, sizeof *outcomes);
    t.steps_in_all = (double)t.asked.replicates * (double)t.asked.steps;
    for (size_t replicate = 0; replicate < t.asked.replicates && !t.error.status; replicate++) {
        evoi_scratch mark = t.memory;
        replicate_once(&t, ground, replicate, &knock_out, outcomes + replicate);
        evoi_scratch_rewind(&t.memory, &mark);
    }
    for (size_t kind = 0; kind < kinds && !t.error.status; kind++)
        if (knock_out.kinds >> kind & 1)
            report_kind(&t, kind, outcomes + kind * of_a_kind);
    evo_world_destroy(ground);
    return evoi_trial_end(&t, evidence, error);
}
