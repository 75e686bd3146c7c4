// Gives founders their species, and splits a species whose genomes have come to form two clusters.
#include "base/text.h"
#include "observe/observe.h"
#include "observe/points.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { LEAST_MEMBERS = 20, MOST_SAMPLED = 2048, ROUNDS = 4, NAME_SIZE = 32 };

#define COLUMN(species, name, type) ((type *)(species)->columns[EVOI_SPECIES_##name].data)

// Initials go through the alphabet, as those of storms do. The lists' lengths have no common
// factor, so every combination comes before the first repeats.
static void spell_name(size_t id, char name[NAME_SIZE])
{
    static const char *const starts[] = {"Al",   "Bar", "Cor", "Del", "El",  "Fen", "Gal", "Hel",
                                         "Il",   "Jor", "Kel", "Lum", "Mar", "Nor", "Ol",  "Pel",
                                         "Quil", "Ros", "Sel", "Tam", "Ul",  "Ver", "Zan"};
    static const char *const middles[] = {"ar", "in", "od", "em", "ul", "av",
                                          "or", "is", "en", "ov", "id"};
    static const char *const ends[] = {"a", "is", "on", "ia", "ex", "us", "o"};
    enum { STARTS = 23, MIDDLES = 11, ENDS = 7, NAMES = STARTS * MIDDLES * ENDS };
    size_t n = id - 1;
    evoi_format(name, NAME_SIZE, "%s%s%s%.0zu", starts[n % STARTS], middles[n % MIDDLES],
                ends[n % ENDS], n < NAMES ? 0 : n / NAMES + 1);
}

// A species that has no members yet, in the group of the agent in `row`. 0 on failure.
static uint32_t add_species(evo_step *step, uint32_t parent, size_t row)
{
    evoi_table *species = &step->records.species;
    size_t index = species->count;
    if (step->error.status || evoi_table_add(species, 1, &step->error))
        return 0;
    char name[NAME_SIZE];
    spell_name(index + 1, name);
    evo_step_set_text(step, &COLUMN(species, NAME, const char *)[index], name);
    evo_step_set_text(step, &COLUMN(species, GROUP, const char *)[index],
                      evoi_step_group(step, row));
    COLUMN(species, PARENT, uint32_t)[index] = parent;
    COLUMN(species, AROSE, uint64_t)[index] = step->counters.time;
    return step->error.status ? 0 : (uint32_t)index + 1;
}

static void drop_species_from(evoi_table *species, size_t index)
{
    evoi_table_truncate(species, index);
    species->next_id = index + 1;
}

// The species of the founders of an agent's group, which is added if need be.
static uint32_t root_for(evo_step *step, size_t row)
{
    evoi_table *species = &step->records.species;
    const char *group = evoi_step_group(step, row);
    size_t count = species->count;
    for (size_t i = 0; i < count; i++)
        if (COLUMN(species, PARENT, uint32_t)[i] == 0
            && strcmp(evoi_column_text(&species->columns[EVOI_SPECIES_GROUP], i), group) == 0)
            return (uint32_t)i + 1;
    uint32_t id = add_species(step, 0, row);
    if (id == 0)
        drop_species_from(species, count);
    return id;
}

// A model with its own `genome` can only be asked by having it make one.
static bool has_genome(evo_step *step, size_t row)
{
    if (!step->model->def.genome)
        return evoi_has_genome(step->tables, row);
    evoi_scratch mark = step->scratch;
    evo_genome *genome = evoi_step_genome(step, row);
    bool has = genome;
    evo_genome_destroy(genome);
    evoi_scratch_rewind(&step->scratch, &mark);
    return has;
}

static void welcome_newcomers(evo_step *step)
{
    const evoi_table *agents = &step->tables[0];
    const uint32_t *species = evoi_species_of(step);
    evoi_species_inherit(step);
    for (size_t row = evoi_table_first_from(agents, step->records.next_agent);
         row < agents->count && !step->error.status; row++)
        if (!species[row] && has_genome(step, row))
            evoi_species_join(step, row, root_for(step, row));
    if (!step->error.status)
        step->records.next_agent = agents->next_id;
}

// In lanes that are added up in a fixed order, so that it is quick and the same on any machine.
static float squared_distance(const float *first, const float *second, size_t size)
{
    float lanes[EVOI_POINT_LANES] = {0}, sum = 0;
    for (size_t i = 0; i < size; i += EVOI_POINT_LANES)
        for (size_t lane = 0; lane < EVOI_POINT_LANES; lane++)
            lanes[lane] +=
                (first[i + lane] - second[i + lane]) * (first[i + lane] - second[i + lane]);
    for (size_t lane = 0; lane < EVOI_POINT_LANES; lane++)
        sum += lanes[lane];
    return sum;
}

// A sample of one species, divided between two centres.
typedef struct clusters {
    size_t size, count; // of a point, and of the points
    float *points;
    float *centres; // two points
    bool *sides;
    size_t members[2];
} clusters;

static bool side_of(const clusters *c, const float *point)
{
    return squared_distance(point, c->centres + c->size, c->size)
           < squared_distance(point, c->centres, c->size);
}

static void add_point(float *restrict sum, const float *restrict point, size_t size)
{
    for (size_t i = 0; i < size; i += EVOI_POINT_LANES)
        for (size_t lane = 0; lane < EVOI_POINT_LANES; lane++)
            sum[i + lane] += point[i + lane];
}

static void move_centres(clusters *c)
{
    memset(c->centres, 0, 2 * c->size * sizeof *c->centres);
    c->members[0] = c->members[1] = 0;
    for (size_t i = 0; i < c->count; i++) {
        add_point(c->centres + c->sides[i] * c->size, c->points + i * c->size, c->size);
        c->members[c->sides[i]]++;
    }
    for (size_t i = 0; i < 2 * c->size; i++)
        c->centres[i] /= fmaxf((float)c->members[i >= c->size], 1);
}

// Two-means, from the mean and the point that is farthest from it.
static void find_centres(clusters *c)
{
    move_centres(c);
    const float *farthest = c->points;
    float most = 0;
    for (const float *point = c->points; point < c->points + c->count * c->size; point += c->size) {
        float distance = squared_distance(point, c->centres, c->size);
        farthest = distance > most ? point : farthest;
        most = distance > most ? distance : most;
    }
    memcpy(c->centres + c->size, farthest, c->size * sizeof *farthest);
    for (int round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < c->count; i++)
            c->sides[i] = side_of(c, c->points + i * c->size);
        move_centres(c);
    }
}

// `rows` are the species' members. If it splits, those that leave get their new id in `labels`.
static void try_split(evo_step *step, uint32_t id, const uint32_t *rows, size_t count,
                      uint32_t *labels)
{
    evoi_space space = evoi_space_for(step, rows[0]);
    clusters c = {space.size, .count = count < MOST_SAMPLED ? count : MOST_SAMPLED};
    c.points = evoi_step_take(step, c.count, c.size * sizeof(float));
    c.centres = evoi_step_take(step, 2, c.size * sizeof(float));
    if (!(c.sides = evo_step_scratch(step, c.count, sizeof *c.sides)))
        return;
    // One from each stretch of rows, at random, so that no pattern among the rows can hide a form.
    evo_random random = evo_step_random(step, EVOI_DRAW_SPECIES, id);
    for (uint64_t i = 0; i < c.count; i++) {
        uint64_t begin = i * count / c.count, end = (i + 1) * count / c.count;
        evoi_space_place(step, &space, rows[begin + evo_random_below(&random, end - begin)],
                         c.points + i * c.size);
    }
    find_centres(&c);
    double gap = step->records.options.of[EVOI_SPECIES_GAP];
    bool smaller = c.members[1] <= c.members[0];
    if (c.members[smaller] < LEAST_MEMBERS
        || !(squared_distance(c.centres, c.centres + c.size, c.size) >= gap * gap))
        return;
    uint32_t child = 0;
    for (size_t i = 0; i < count && !step->error.status; i++) {
        if (count > c.count)
            evoi_space_place(step, &space, rows[i], c.points);
        if ((count > c.count ? side_of(&c, c.points) : c.sides[i]) == smaller)
            labels[rows[i]] = child = child ? child : add_species(step, id, rows[i]);
    }
}

// Nothing changes unless all of it succeeds, so a census that fails can be taken again.
static void take_census(evo_step *step)
{
    evoi_table *species = &step->records.species;
    size_t population = step->tables[0].count, known = species->count;
    uint32_t *labels = evoi_step_take(step, population, sizeof *labels);
    uint32_t *rows = evoi_step_take(step, population, sizeof *rows);
    size_t *ends = evo_step_scratch(step, known + 1, sizeof *ends);
    if (!ends || population == 0)
        return;
    memcpy(labels, evoi_species_of(step), population * sizeof *labels);
    for (size_t id = 2; id <= known; id++)
        ends[id] = ends[id - 1] + COLUMN(species, MEMBERS, uint32_t)[id - 2];
    for (size_t row = 0; row < population; row++)
        if (labels[row])
            rows[ends[labels[row]]++] = (uint32_t)row;
    for (uint32_t id = 1; id <= known && !step->error.status; id++) {
        evoi_scratch mark = step->scratch;
        if (ends[id] - ends[id - 1] >= 2 * (size_t)LEAST_MEMBERS)
            try_split(step, id, rows + ends[id - 1], ends[id] - ends[id - 1], labels);
        evoi_scratch_rewind(&step->scratch, &mark);
    }
    if (step->error.status) {
        drop_species_from(species, known);
        return;
    }
    memcpy(evoi_species_of(step), labels, population * sizeof *labels);
    evoi_species_count(step);
    step->records.census = step->counters.time;
}

void evoi_species_update(evo_step *step, evoi_moment moment)
{
    const evoi_records *records = &step->records;
    uint64_t now = step->counters.time;
    if (!records->species.columns)
        return;
    welcome_newcomers(step);
    if (moment != EVOI_AFTER_A_CHANGE && now != records->census
        && now % (uint64_t)records->options.of[EVOI_SPECIES_INTERVAL] == 0)
        take_census(step);
}

void evoi_species_verify(evo_step *step, const evoi_table *species, const uint32_t *labels)
{
    double now = (double)step->counters.time;
    for (size_t i = 0; i < species->count; i++) {
        char name[NAME_SIZE];
        spell_name(i + 1, name);
        uint32_t parent = COLUMN(species, PARENT, uint32_t)[i];
        const uint64_t *arose = COLUMN(species, AROSE, uint64_t);
        double died = COLUMN(species, DIED, double)[i];
        if (COLUMN(species, ID, uint64_t)[i] != i + 1 || species->next_id != species->count + 1
            || strcmp(evoi_column_text(&species->columns[EVOI_SPECIES_NAME], i), name) != 0)
            evo_step_fail(step, EVO_BAD_FILE, "species %zu has the wrong id or name", i + 1);
        if (parent > i || (i > 0 && arose[i] < arose[i - 1]) || arose[i] > step->counters.time
            || died < (double)arose[i] || died > now)
            evo_step_fail(step, EVO_BAD_FILE, "the parent or dates of species %zu are out of order",
                          i + 1);
    }
    for (size_t row = 0; row < step->tables[0].count; row++)
        if (labels[row] > species->count)
            evo_step_fail(step, EVO_BAD_FILE,
                          "the agent in row %zu is of species %" PRIu32 ", but there are %zu", row,
                          labels[row], species->count);
}
