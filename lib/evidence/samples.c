// Who takes part in a contest: the genomes of each sample by group, and how much of each is sown.
#include <evosim/fossils.h>

#include "base/text.h"
#include "evidence/evidence.h"
#include "rules/rules.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

// More of one group than this tell no more of it, and genomes are large.
enum { MOST_OF_A_GROUP = 4096, MOST_SAMPLES = 1000 };

static void append(evoi_trial *t, evo_buffer *list, const void *item, size_t size)
{
    evo_buffer_append(list, item, size);
    if (list->incomplete)
        evoi_trial_fail(t, EVO_NO_MEMORY, "out of memory");
}

// In a world of one kind, that kind's name will do for all, as it does in a knock-out.
static const char *proper_name(const evoi_field *field, const char *name)
{
    const evo_model *model = field->trial->world->step.model;
    const char *only = model->rules && !model->def.group ? model->rules->kind_names[0] : "";
    return name && name[0] && strcmp(name, only) != 0 ? name : EVOI_ALL;
}

// The number of groups if there is none of that name.
static size_t find_group(const evoi_field *field, const char *name)
{
    size_t group = 0;
    name = proper_name(field, name);
    while (group < evoi_group_count(field) && strcmp(evoi_group_at(field, group)->group, name) != 0)
        group++;
    return group;
}

static size_t enrol_group(evoi_field *field, const char *name)
{
    name = proper_name(field, name);
    size_t group = find_group(field, name);
    char *copy =
        group < evoi_group_count(field) ? NULL : evoi_trial_take(field->trial, strlen(name) + 1, 1);
    if (copy)
        append(field->trial, &field->groups, &(evo_stock){memcpy(copy, name, strlen(name) + 1), 0},
               sizeof(evo_stock));
    return group;
}

// Mindless kinds may have genes, but could not be given any.
static bool has_genome(const evo_step *step, uint32_t mindless, size_t row)
{
    const uint8_t *kinds = mindless ? ((const evoi_state *)step->state)->kind : NULL;
    return !(mindless >> (kinds ? kinds[row] : 0) & 1)
           && (step->model->def.genome || evoi_has_genome(step->tables, row));
}

size_t *evoi_field_groups(evoi_field *field, evo_world *world, bool enrols)
{
    evoi_trial *t = field->trial;
    size_t *groups = evoi_trial_take(t, evo_world_population(world), sizeof *groups);
    if (!groups)
        return NULL;
    evo_step *step = evoi_world_enter(world, EVOI_OBSERVE);
    uint32_t mindless = evoi_rules_mindless(step);
    for (size_t row = 0; row < evo_world_population(world) && !evo_step_failed(step); row++)
        groups[row] = !has_genome(step, mindless, row) ? SIZE_MAX
                      : enrols ? enrol_group(field, evoi_step_group(step, row))
                               : find_group(field, evoi_step_group(step, row));
    return evoi_world_leave(world, &t->error) || t->error.status ? NULL : groups;
}

// The field takes over the genome. The sample must have room.
static void enter_copy(evoi_field *field, evoi_sample *sample, evo_genome *genome, size_t group)
{
    append(field->trial, &field->genomes, &genome, sizeof(evo_genome *));
    if (field->genomes.incomplete)
        evo_genome_destroy(genome);
    else if (genome && !field->trial->error.status)
        sample->entrants[sample->count++] = (evoi_entrant){genome, group};
}

static evoi_sample take_living(evoi_field *field, evo_world *world)
{
    evoi_trial *t = field->trial;
    size_t population = evo_world_population(world);
    const size_t *groups = evoi_field_groups(field, world, true);
    size_t *members = evoi_trial_take(t, evoi_group_count(field), sizeof *members);
    evoi_sample sample = {evo_world_time(world),
                          evoi_trial_take(t, population, sizeof *sample.entrants), 0};
    if (!sample.entrants)
        return sample;
    for (size_t row = 0; row < population; row++)
        if (groups[row] != SIZE_MAX)
            members[groups[row]]++;
    evo_step *step = evoi_world_enter(world, EVOI_OBSERVE);
    evo_random random = evo_step_random(step, 0, 0);
    for (size_t row = 0; row < population && !evo_step_failed(step); row++) {
        evoi_scratch mark = step->scratch;
        if (groups[row] != SIZE_MAX
            && evo_random_below(&random, members[groups[row]]) < MOST_OF_A_GROUP)
            enter_copy(field, &sample, evoi_step_genome(step, row), groups[row]);
        evoi_scratch_rewind(&step->scratch, &mark);
    }
    evoi_world_leave(world, &t->error);
    return sample;
}

// Gives each group that has no amount yet what it weighs in a world.
static void weigh_groups(evoi_field *field, evo_world *world)
{
    const size_t *groups = evoi_field_groups(field, world, true);
    const evoi_column *weights = evoi_trial_weights(field->trial, world);
    double *sums = evoi_trial_take(field->trial, evoi_group_count(field), sizeof *sums);
    for (size_t row = 0; sums && row < evo_world_population(world); row++)
        if (groups[row] != SIZE_MAX)
            sums[groups[row]] += evoi_weight_of(weights, row);
    for (size_t group = 0; sums && group < evoi_group_count(field); group++)
        if (evoi_group_at(field, group)->amount == 0)
            evoi_group_at(field, group)->amount = sums[group];
}

// Starts a world again from its record, with the seed, parameters, genomes and file that it had.
static evoi_sample take_founders(evoi_field *field, const evo_world *world)
{
    evoi_trial *t = field->trial;
    evo_buffer text = {0};
    evo_config *config = NULL;
    evo_world *young = NULL;
    evo_buffer_print(&text, "{%s}", world->script.opening.data);
    if (!t->error.status && !evoi_buffer_status(&text, &t->error)
        && !evo_config_parse(world->step.registry, text.data, text.size,
                             "the record of how the run began", NULL, &config, &t->error)) {
        config->options = world->options;
        evo_world_create(config, config->seed, &young, &t->error);
    }
    evoi_sample founders = young ? take_living(field, young) : (evoi_sample){0};
    evo_world_destroy(young);
    evo_config_destroy(config);
    evo_buffer_free(&text);
    return founders;
}

static uint64_t distance(uint64_t one, uint64_t other)
{
    return one > other ? one - other : other - one;
}

// The date nearest to `step` of which a world has genomes: its own time, or one of its fossils'.
// Step 0 needs no fossils if the founders can be made again.
static uint64_t nearest_date(const evo_world *world, uint64_t step)
{
    const evoi_table *fossils = &world->step.records.fossils;
    uint64_t nearest = evo_world_time(world);
    for (size_t row = 0; row < fossils->count; row++) {
        uint64_t date = ((const uint64_t *)fossils->columns[EVOI_FOSSIL_STEP].data)[row];
        nearest = distance(date, step) < distance(nearest, step) ? date : nearest;
    }
    return fossils->count > 0 && (step > 0 || !world->script.opening.data) ? nearest : step;
}

static evoi_sample take_fossils(evoi_field *field, evo_world *world, uint64_t date)
{
    evoi_trial *t = field->trial;
    size_t count = evo_world_samples(world, NULL, 0);
    evo_sample *kept = evoi_trial_take(t, count, sizeof *kept);
    evoi_sample sample = {
        date, evoi_trial_take(t, world->step.records.fossils.count, sizeof *sample.entrants), 0};
    evo_world_samples(world, kept, kept ? count : 0);
    for (size_t i = 0; kept && i < count && !t->error.status; i++) {
        evo_genome **genomes;
        size_t found;
        if (kept[i].step != date
            || evo_world_fossils(world, date, kept[i].group, &genomes, &found, &t->error))
            continue;
        for (size_t each = 0; each < found; each++)
            enter_copy(field, &sample, genomes[each], enrol_group(field, kept[i].group));
        evo_genomes_destroy(genomes, 0);
    }
    return sample;
}

static evoi_sample take_dated(evoi_field *field, evo_world *world, uint64_t step)
{
    evoi_trial *t = field->trial;
    const char *name = world->step.model->def.name, *own = t->world->step.model->def.name;
    if (evoi_world_ready(world, false, &t->error))
        return (evoi_sample){0};
    if (strcmp(name, own) != 0)
        evoi_trial_fail(t, EVO_INVALID, "a sample is of %s, but the contest is in %s", name, own);
    if (step > evo_world_time(world))
        evoi_trial_fail(t, EVO_INVALID,
                        "a sample is of step %" PRIu64 ", but its world stands at step %" PRIu64,
                        step, evo_world_time(world));
    step = nearest_date(world, step);
    evoi_sample sample = step == evo_world_time(world) ? take_living(field, world)
                                                       : take_fossils(field, world, step);
    if (sample.count > 0 || step == evo_world_time(world))
        return sample;
    if (step == 0 && world->script.opening.data)
        return take_founders(field, world);
    evoi_trial_fail(t, EVO_INVALID,
                    "the world has no genomes of step %" PRIu64
                    "; set fossils to on before it starts, or give another sample",
                    step);
    return sample;
}

static void refuse_absent(evoi_trial *t, const char *group)
{
    evoi_trial_fail(t, EVO_INVALID, "no \"%s\" lives here; give its amount in the stock", group);
}

// The one group that has genomes.
static size_t only_group(evoi_field *field)
{
    if (evoi_group_count(field) > 1)
        evoi_trial_fail(field->trial, EVO_INVALID,
                        "genomes could be of %s or of %s; give them with their groups",
                        evoi_group_at(field, 0)->group, evoi_group_at(field, 1)->group);
    return evoi_group_count(field) > 0 ? 0 : enrol_group(field, NULL);
}

static evoi_sample take_given(evoi_field *field, const evo_contestant *given)
{
    evoi_trial *t = field->trial;
    if (given->count == 0)
        evoi_trial_fail(t, EVO_INVALID, "a sample has no genomes");
    if (!t->error.status)
        evoi_step_check_genomes(&t->world->step, given->genomes, given->count, &t->error);
    size_t only = given->groups ? 0 : only_group(field);
    evoi_sample sample = {0, evoi_trial_take(t, given->count, sizeof *sample.entrants), 0};
    for (size_t i = 0; sample.entrants && i < given->count && !t->error.status; i++) {
        size_t group = given->groups ? enrol_group(field, given->groups[i]) : only;
        sample.entrants[sample.count++] = (evoi_entrant){given->genomes[i], group};
        if (!t->error.status && !t->asked.stock_count && evoi_group_at(field, group)->amount == 0)
            refuse_absent(t, evoi_group_at(field, group)->group);
    }
    return sample;
}

static void follow_stock(evoi_field *field)
{
    evoi_trial *t = field->trial;
    size_t count = evoi_group_count(field);
    double *amounts = evoi_trial_take(t, count, sizeof *amounts);
    for (size_t i = 0; amounts && i < t->asked.stock_count && !t->error.status; i++) {
        evo_stock stock = t->asked.stock ? t->asked.stock[i] : (evo_stock){0};
        evoi_hint hint = {.wanted = stock.group ? stock.group : ""};
        size_t group = find_group(field, hint.wanted);
        for (size_t known = 0; known < count; known++)
            evoi_hint_offer(&hint, evoi_group_at(field, known)->group);
        char text[EVOI_NUMBER_MAX];
        if (group == count)
            evoi_trial_fail(t, EVO_INVALID, "no sample has the group \"%s\"%s", hint.wanted,
                            evoi_hint_text(&hint));
        else if (!(stock.amount >= 0 && isfinite(stock.amount)))
            evoi_trial_fail(t, EVO_INVALID, "the amount of %s is %s; expected a number above 0",
                            stock.group, evoi_format_double(text, stock.amount));
        else if (stock.amount == 0 && evoi_group_at(field, group)->amount == 0)
            refuse_absent(t, stock.group);
        else
            amounts[group] = stock.amount > 0 ? stock.amount : evoi_group_at(field, group)->amount;
    }
    for (size_t group = 0; amounts && t->asked.stock_count && group < count; group++)
        evoi_group_at(field, group)->amount = amounts[group];
}

void evoi_field_gather(evoi_field *field, evo_world *fresh, const evo_contestant *samples,
                       size_t count)
{
    evoi_trial *t = field->trial;
    count = samples || count ? count : 2;
    if (count < 2 || count > MOST_SAMPLES)
        evoi_trial_fail(t, EVO_INVALID, "a contest needs 2 to %d samples, not %zu", MOST_SAMPLES,
                        count);
    field->samples = evoi_trial_take(t, count, sizeof *field->samples);
    weigh_groups(field, t->world);
    weigh_groups(field, fresh);
    for (size_t i = 0; field->samples && i < count && !t->error.status; i++) {
        double spread = (double)(count - 1 - i) / (double)(count - 1);
        uint64_t date =
            nearest_date(t->world, (uint64_t)(spread * (double)evo_world_time(t->world)));
        if (!samples && field->sample_count > 0 && i + 1 < count
            && (date == field->samples[field->sample_count - 1].step || date == 0))
            continue;
        evo_contestant asked = samples ? samples[i] : (evo_contestant){.step = date};
        field->samples[field->sample_count++] =
            asked.genomes ? take_given(field, &asked)
                          : take_dated(field, asked.world ? asked.world : t->world, asked.step);
    }
    follow_stock(field);
}

void evoi_field_free(evoi_field *field)
{
    for (size_t i = 0; i < field->genomes.size / sizeof(evo_genome *); i++)
        evo_genome_destroy(((evo_genome **)field->genomes.data)[i]);
    evo_buffer_free(&field->genomes);
    evo_buffer_free(&field->groups);
}
