// Takes samples of genomes as a run goes on, thins the old ones out, and hands them back.
#include <evosim/fossils.h>

#include "base/sort.h"
#include "base/text.h"
#include "genetics/genome.h"
#include "observe/observe.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_INTERVAL = 10, MOST_INTERVALS = 20, MOST_FIXED_INTERVALS = 1000, MOST_GROUPS = 255 };

static uint64_t date_at(const evoi_table *fossils, size_t row)
{
    return ((const uint64_t *)fossils->columns[EVOI_FOSSIL_STEP].data)[row];
}

// The interval climbs by 1, 2, 5, 10. Multiples of the next one are kept too, since 2 does not
// divide 5.
static bool is_kept(const evo_step *step, uint64_t date)
{
    uint64_t fixed = (uint64_t)step->records.options.of[EVOI_FOSSIL_INTERVAL];
    uint64_t most = fixed ? MOST_FIXED_INTERVALS : MOST_INTERVALS, time = step->counters.time;
    uint64_t unit = fixed ? fixed : FIRST_INTERVAL, units = time / unit + (time % unit > 0);
    for (; units > 5 * most; units = (units + 9) / 10)
        unit *= 10;
    return date % (5 * unit) == 0 || (units <= 2 * most && date % (2 * unit) == 0)
           || (units <= most && date % unit == 0);
}

static void thin_out(evo_step *step)
{
    evoi_table *fossils = &step->records.fossils;
    double fixed = step->records.options.of[EVOI_FOSSIL_INTERVAL];
    if ((double)step->counters.time <= fixed * MOST_FIXED_INTERVALS)
        return; // or the dates from before the interval was set would go
    size_t *rows = evoi_step_take(step, fossils->count, sizeof *rows), count = 0;
    for (size_t row = 0; rows && row < fossils->count; row++)
        if (date_at(fossils, row) != date_at(fossils, 0) && !is_kept(step, date_at(fossils, row)))
            rows[count++] = row;
    evoi_table_remove(fossils, rows, count, &step->threads);
}

typedef struct group {
    const char *name;
    uint32_t living;
    uint32_t unseen; // of those that have a genome
    uint32_t picked;
    uint32_t *rows;
} group;

// Fills `groups`, and gives each agent the index of its own, or MOST_GROUPS if it is left out.
static size_t count_groups(evo_step *step, group *groups, uint8_t *indices)
{
    size_t count = 0;
    for (size_t row = 0; row < step->tables[0].count; row++) {
        const char *name = evoi_step_group(step, row);
        size_t i = 0;
        while (i < count && groups[i].name != name && strcmp(groups[i].name, name) != 0)
            i++;
        if (i == count && count < MOST_GROUPS)
            groups[count++] = (group){.name = name};
        bool has_genome =
            i < count && (step->model->def.genome || evoi_has_genome(step->tables, row));
        indices[row] = (uint8_t)(has_genome ? i : MOST_GROUPS);
        groups[i].living++;
        groups[i].unseen += has_genome;
    }
    return count;
}

// Knuth's selection sampling: each agent is taken with the chance that fills the sample exactly.
static void pick(evo_step *step, group *groups, const uint8_t *indices)
{
    uint32_t size = (uint32_t)step->records.options.of[EVOI_FOSSILS];
    evo_random random = evo_step_random(step, EVOI_DRAW_FOSSILS, 0);
    for (size_t row = 0; row < step->tables[0].count && !step->error.status; row++) {
        group *own = &groups[indices[row]];
        if (indices[row] == MOST_GROUPS
            || evo_random_below(&random, own->unseen--) >= size - own->picked)
            continue;
        if (!own->rows)
            own->rows =
                evoi_step_take(step, own->unseen < size ? own->unseen + 1 : size, sizeof(uint32_t));
        if (own->rows)
            own->rows[own->picked++] = (uint32_t)row;
    }
}

// Returns false if the agent turns out to have no genome.
static bool copy_genome(evo_step *step, size_t row, size_t fossil)
{
    evoi_column *to = step->records.fossils.columns + EVOI_FOSSIL_GENES;
    if (evoi_step_has_whole_genomes(step)) {
        evo_genome *genome = evoi_step_genome(step, row),
                   **place = (evo_genome **)to->data + fossil;
        *place = genome ? evoi_genome_copy(genome, step->heap, &step->error) : NULL;
        evo_genome_destroy(genome);
        return *place;
    }
    for (const evoi_column *from = NULL; (from = evoi_next_heritable(step->tables, from)); to++) {
        if (from->def.type == EVO_NETWORKS) {
            float *weights = evoi_step_take(step, from->def.length, sizeof *weights);
            if (!weights)
                return false;
            evo_networks_read(&from->networks, row, weights);
            evo_networks_write(&to->networks, fossil, weights);
        } else if (to->row_size > 0) {
            memcpy((char *)to->data + fossil * to->row_size,
                   (const char *)from->data + row * to->row_size, to->row_size);
        }
    }
    return true;
}

static void add_fossil(evo_step *step, const group *own, size_t row)
{
    evoi_table *fossils = &step->records.fossils;
    size_t fossil = fossils->count;
    if (evoi_table_add(fossils, 1, &step->error))
        return;
    const evoi_column *columns = fossils->columns;
    ((uint64_t *)columns[EVOI_FOSSIL_ID].data)[fossil] = evoi_step_agents(step)->id[row];
    ((uint64_t *)columns[EVOI_FOSSIL_STEP].data)[fossil] = step->counters.time;
    ((uint32_t *)columns[EVOI_FOSSIL_LIVING].data)[fossil] = own->living;
    evo_step_set_text(step, (const char **)columns[EVOI_FOSSIL_GROUP].data + fossil, own->name);
    evoi_scratch mark = step->scratch;
    if (step->error.status || !copy_genome(step, row, fossil))
        evoi_table_truncate(fossils, fossil);
    evoi_scratch_rewind(&step->scratch, &mark);
    fossils->next_id = 1; // its ids are the agents'
}

static int compare_groups(const void *first, const void *second)
{
    return strcmp(((const group *)first)->name, ((const group *)second)->name);
}

static void take_samples(evo_step *step)
{
    evoi_table *fossils = &step->records.fossils;
    group *groups = evo_step_scratch(step, MOST_GROUPS + 1, sizeof *groups);
    uint8_t *indices = evoi_step_take(step, step->tables[0].count, sizeof *indices);
    if (!indices)
        return;
    size_t count = count_groups(step, groups, indices), first = fossils->count;
    pick(step, groups, indices);
    evoi_sort(groups, count, sizeof *groups, compare_groups);
    for (const group *own = groups; own < groups + count; own++)
        for (size_t i = 0; i < own->picked && !step->error.status; i++)
            add_fossil(step, own, own->rows[i]);
    if (step->error.status)
        evoi_table_truncate(fossils, first);
}

void evoi_fossils_update(evo_step *step, evoi_moment moment)
{
    evoi_table *fossils = &step->records.fossils;
    uint64_t now = step->counters.time;
    if (!fossils->columns || moment == EVOI_AFTER_A_CHANGE)
        return;
    // The founders are those who begin the first step, so any that the user has added count too.
    bool founding = fossils->count > 0 ? moment == EVOI_BEFORE_A_STEP && date_at(fossils, 0) == now
                                       : moment == EVOI_AT_THE_START;
    if (founding)
        evoi_table_truncate(fossils, 0);
    else if (!is_kept(step, now) || (fossils->count && date_at(fossils, fossils->count - 1) == now))
        return;
    thin_out(step);
    take_samples(step);
}

// The sample that starts at `row`.
static evo_sample sample_at(const evoi_table *fossils, size_t row)
{
    const evoi_column *groups = &fossils->columns[EVOI_FOSSIL_GROUP];
    evo_sample sample = {date_at(fossils, row), evoi_column_text(groups, row),
                         ((const uint32_t *)fossils->columns[EVOI_FOSSIL_LIVING].data)[row], 0};
    for (; row < fossils->count && date_at(fossils, row) == sample.step
           && strcmp(evoi_column_text(groups, row), sample.group) == 0;
         row++)
        sample.count++;
    return sample;
}

size_t evoi_observe_samples(const evo_step *step, evo_sample *samples, size_t capacity)
{
    const evoi_table *fossils = &step->records.fossils;
    size_t count = 0;
    for (size_t row = 0; row < fossils->count; count++) {
        evo_sample sample = sample_at(fossils, row);
        if (samples && count < capacity)
            samples[count] = sample;
        row += sample.count;
    }
    return count;
}

static void refuse_date(evo_step *step, uint64_t date)
{
    const evoi_table *fossils = &step->records.fossils;
    size_t later = 0;
    while (later + 1 < fossils->count && date_at(fossils, later) < date)
        later++;
    uint64_t after = date_at(fossils, later), before = date_at(fossils, later - (later > 0));
    bool between = before < date && date < after;
    char earlier[EVOI_NUMBER_MAX];
    evoi_format(earlier, sizeof earlier, "s are %" PRIu64 " and", before);
    evo_step_fail(step, EVO_INVALID,
                  "there are no fossils of step %" PRIu64 "; the nearest date%s %" PRIu64, date,
                  between ? earlier : " is", after);
}

// Returns the first of the rows that are wanted, and their number in `*count`.
static size_t find_fossils(evo_step *step, uint64_t date, const char *name, size_t *count)
{
    const evoi_table *fossils = &step->records.fossils;
    evoi_hint hint = {.wanted = name ? name : ""};
    size_t first = 0;
    for (size_t row = 0; row < fossils->count;) {
        evo_sample sample = sample_at(fossils, row);
        if (sample.step == date && (!name || strcmp(sample.group, name) == 0)) {
            first = *count ? first : row;
            *count += sample.count;
        } else if (sample.step == date) {
            evoi_hint_offer(&hint, sample.group);
        }
        row += sample.count;
    }
    if (fossils->count == 0)
        evo_step_fail(step, EVO_INVALID, "this world has no fossils; %s",
                      fossils->columns ? "none of its agents has had a genome"
                                       : "set fossils to on before it starts");
    else if (*count == 0 && hint.offers > 0)
        evo_step_fail(step, EVO_INVALID, "step %" PRIu64 " has no fossils of \"%s\"%s", date,
                      hint.wanted,
                      step->model->def.group ? evoi_hint_text(&hint) : "; the world has no groups");
    else if (*count == 0)
        refuse_date(step, date);
    return first;
}

evo_genome **evoi_observe_fossils(evo_step *step, uint64_t date, const char *name, size_t *count)
{
    size_t first = find_fossils(step, date, name, count);
    evo_genome **genomes = calloc(*count + 1, sizeof *genomes);
    if (!genomes)
        evo_step_fail(step, EVO_NO_MEMORY, "out of memory");
    for (size_t i = 0; genomes && i < *count && !step->error.status; i++)
        genomes[i] = evoi_gather_genome(step, &step->records.fossils, first + i);
    return genomes;
}

void evoi_fossils_verify(evo_step *step, const evoi_table *fossils)
{
    evoi_step_check_ranges(step, fossils);
    for (size_t row = 0; row < fossils->count; row++) {
        uint64_t date = date_at(fossils, row);
        if (date > step->counters.time || (row > 0 && date < date_at(fossils, row - 1)))
            evo_step_fail(step, EVO_BAD_FILE,
                          "fossil %zu is of step %" PRIu64 ", which is out of order", row, date);
        if (!evoi_has_genome(fossils, row))
            evo_step_fail(step, EVO_BAD_FILE, "fossil %zu has no genome", row);
    }
}
