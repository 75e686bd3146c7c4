// Replicates in copies of a world, without mutation.
#include "base/sized.h"
#include "base/text.h"
#include "evidence/evidence.h"

enum { USUAL_REPLICATES = 8, MOST_REPLICATES = 1000000 };

void evoi_trial_fail(evoi_trial *t, evo_status status, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    if (!t->error.status)
        evoi_error_setv(&t->error, status, format, args);
    va_end(args);
}

void evoi_trial_begin(evoi_trial *t, evo_world *world, const evo_trial *asked, uint64_t steps)
{
    *t = (evoi_trial){.world = world};
    if (evoi_world_ready(world, true, &t->error))
        return;
    t->memory.heap = world->step.heap;
    if (asked && !EVOI_ADOPT(evo_trial, user, &t->asked, asked))
        evoi_trial_fail(t, EVO_INVALID, "a trial's size is %zu; set it to sizeof(evo_trial)",
                        asked->size);
    evo_trial *own = &t->asked;
    own->steps = own->steps ? own->steps : steps;
    own->replicates = own->replicates ? own->replicates : USUAL_REPLICATES;
    if (own->replicates > MOST_REPLICATES)
        evoi_trial_fail(t, EVO_INVALID, "replicates is %zu; the limit is %d", own->replicates,
                        MOST_REPLICATES);
    if (!own->weight && evoi_find_column(&world->step, NULL, "mass", NULL))
        own->weight = "mass";
    own->weight = own->weight && own->weight[0] ? own->weight : NULL;
    evoi_trial_weights(t, world);
}

evo_status evoi_trial_end(evoi_trial *t, evo_evidence **evidence, evo_error *error)
{
    evoi_scratch_free(&t->memory);
    if (t->error.status)
        evo_evidence_destroy(t->evidence);
    *evidence = t->error.status ? NULL : t->evidence;
    return evoi_error_pass(&t->error, error);
}

void *evoi_trial_take(evoi_trial *t, size_t count, size_t size)
{
    void *block = t->error.status ? NULL : evoi_scratch_take(&t->memory, count, size, &t->error);
    return block ? memset(block, 0, count * size) : NULL;
}

static void stop_mutation(evoi_trial *t, evo_world *ground)
{
    const evo_model *model = ground->step.model;
    const evo_preset *preset = evo_model_preset(
        model, evoi_model_find(model, model->def.presets, "preset", "no_mutation", NULL));
    if (!preset && !evo_world_get(ground, "mutation"))
        evoi_trial_fail(t, EVO_INVALID,
                        "%s cannot stop mutation: it has no parameter \"mutation\" and no preset "
                        "\"no_mutation\"",
                        model->def.name);
    const char *settings = preset && preset->settings ? preset->settings : "mutation=0";
    char *text = evoi_trial_take(t, strlen(settings) + 1, 1), *rest;
    if (!text)
        return;
    memcpy(text, settings, strlen(settings) + 1);
    for (char *key = strtok_r(text, "= ", &rest); key && !t->error.status;
         key = strtok_r(NULL, "= ", &rest))
        evo_world_set(ground, key, strtok_r(NULL, " ", &rest), &t->error);
}

void evoi_trial_prepare(evoi_trial *t, evo_world *ground)
{
    if (t->error.status)
        return;
    evoi_script_free(ground);
    ground->script = (evoi_script){.loss = EVOI_TOO_LONG};
    evoi_lineage_free(&ground->step);
    ground->step.lineage = (evoi_lineage){0};
    ground->options.lineage = ground->step.lineage.options;
    evoi_table_free(&ground->step.records.fossils);
    ground->step.records.fossils = (evoi_table){0};
    ground->options.records.of[EVOI_FOSSILS] = 0;
    ground->step.selector = t->world->step.selector;
    ground->step.natural = t->world->step.natural;
    ground->selector_given = t->world->selector_given;
    ground->awaits_selector = t->world->awaits_selector;
    if (!evo_world_observe(ground, 0, NULL, NULL, &t->error))
        stop_mutation(t, ground);
}

evo_world *evoi_trial_replicate(evoi_trial *t, const evo_world *ground, size_t replicate,
                                evo_random *random)
{
    evo_world *copy;
    if (t->error.status || evo_world_clone(ground, &copy, &t->error))
        return NULL;
    *random = evo_random_seed(evo_world_seed(ground));
    *random = evo_random_branch(random, t->asked.seed);
    *random = evo_random_branch(random, replicate);
    copy->step.counters.seed = evo_random_bits(random);
    return copy;
}

bool evoi_trial_step(evoi_trial *t, evo_world *copy)
{
    if (t->error.status)
        return false;
    if (atomic_exchange(&t->world->stop, false))
        evoi_trial_fail(t, EVO_STOPPED, "stopped on request");
    if (t->error.status || evo_world_step(copy, 1, &t->error) || !t->asked.progress)
        return !t->error.status;
    evo_error reported = {0};
    t->world->observing = true; // so that the callback cannot change or destroy it
    evo_status status =
        t->asked.progress(++t->steps_done / t->steps_in_all, t->asked.user, &reported);
    t->world->observing = false;
    return !status || !evoi_callback_failed(&t->error, status, &reported, "the progress callback");
}

const evoi_column *evoi_trial_weights(evoi_trial *t, evo_world *world)
{
    if (t->error.status || !t->asked.weight)
        return NULL;
    evo_step *step = evoi_world_enter(world, EVOI_OBSERVE);
    const evoi_column *weights = evoi_step_column(step, NULL, t->asked.weight, false);
    for (size_t row = 0; weights && row < evo_world_population(world); row++) {
        double weight = evoi_column_number(weights, row);
        char text[EVOI_NUMBER_MAX];
        if (!(weight >= 0))
            evo_step_fail(step, EVO_INVALID, "%s cannot be the weight, since an agent has %s",
                          t->asked.weight, evoi_format_double(text, weight));
    }
    return evoi_world_leave(world, &t->error) ? NULL : weights;
}
