// From pairs to children.
#include "ecosystem.h"

#include <inttypes.h>
#include <math.h>

#define LITTER_SHAPE 1.5

typedef struct litter {
    evo_random random;
    uint32_t size;
} litter;

typedef struct breeding {
    const pair *pairs;
    size_t pair_count;
    litter *litters; // one a pair
    embryo *embryos; // litter after litter
    size_t embryo_count;
} breeding;

// Crowding lowers the chance to conceive, to 0 when the survivors reach the capacity.
static double room_for(const world *w, size_t species)
{
    double capacity = scaled_count(w, species, CAPACITY, w->rules.capacity);
    return capacity > 0 ? clamp(1 - w->population[species] / capacity, 0, 1) : 1;
}

static void draw_litters(evo_step *step, size_t begin, size_t end, void *context)
{
    const world *w = evo_step_state(step);
    const breeding *b = context;
    for (size_t i = begin; i < end; i++) {
        pair pair = b->pairs[i];
        size_t species = w->species_of[pair.first];
        const double *values = w->current[species];
        evo_random random = evo_step_random(step, DRAW_LITTER, w->organisms.id[pair.first]);
        random = evo_random_branch(&random, pair.number);
        double tries = whole(values[OFFSPRINGS_FACTOR] * evo_random_gamma(&random, LITTER_SHAPE));
        double chance = values[CONCEIVING_PROBABILITY] * room_for(w, species)
                        * (w->fed[pair.first] + w->fed[pair.second]) / 2;
        b->litters[i].size = (uint32_t)evo_random_binomial(&random, (uint64_t)tries, chance);
        b->litters[i].random = random;
    }
}

// On one thread, because each chromosome is allocated.
static void cross(evo_step *step, const breeding *b)
{
    const world *w = evo_step_state(step);
    evo_error *error = evo_step_error(step);
    embryo *e = b->embryos;
    for (size_t i = 0; i < b->pair_count; i++) {
        pair pair = b->pairs[i];
        for (uint32_t child = 0; child < b->litters[i].size; child++, e++) {
            e->random = evo_random_branch(&b->litters[i].random, child);
            e->species = w->species_of[pair.first];
            e->age = 1;
            if (evo_genome_cross(w->chromosome[pair.first], w->chromosome[pair.second], &e->random,
                                 &e->chromosome, error))
                return;
        }
    }
}

static void mutate_and_examine(evo_step *step, size_t begin, size_t end, void *context)
{
    const world *w = evo_step_state(step);
    embryo *embryos = context;
    evo_mutation mutation = {.size = sizeof mutation};
    for (embryo *e = embryos + begin; e < embryos + end; e++) {
        mutation.rate = w->current[e->species][MUTATION_PROBABILITY];
        // Bits change in place, so this cannot fail.
        evo_genome_mutate(e->chromosome, &mutation, &e->random, NULL);
    }
    evoi_ecosystem_examine(w, embryos + begin, end - begin);
}

// Near the parents' midpoint, and reflected at the edges as often as it takes.
static double place_between(const double *places, pair pair, double scatter, int64_t extent,
                            evo_random *random)
{
    double edge = (double)extent, middle = (places[pair.first] + places[pair.second]) / 2;
    double place = fabs(middle + evo_random_uniform(random, -scatter, scatter));
    if (place > 2 * edge)
        place = fmod(place, 2 * edge);
    return place > edge ? 2 * edge - place : place;
}

// The row takes over the chromosome.
void evoi_ecosystem_implant(world *w, size_t row, embryo *embryo)
{
    w->species_of[row] = embryo->species;
    w->age[row] = embryo->age;
    w->chromosome[row] = embryo->chromosome;
    w->population[embryo->species]++;
    embryo->chromosome = NULL;
}

static void deliver(evo_step *step, pair pair, embryo *e)
{
    world *w = evo_step_state(step);
    size_t row = evo_step_add_child(step, pair.first, pair.second);
    if (row == EVO_NO_ROW)
        return;
    double scatter = w->current[e->species][SCATTER];
    w->x[row] = place_between(w->x, pair, scatter, w->rules.width, &e->random);
    w->y[row] = place_between(w->y, pair, scatter, w->rules.height, &e->random);
    w->births[e->species]++;
    evoi_ecosystem_implant(w, row, e);
}

static void deliver_the_viable(evo_step *step, const breeding *b)
{
    embryo *e = b->embryos;
    for (size_t i = 0; i < b->pair_count; i++) {
        for (uint32_t child = 0; child < b->litters[i].size; child++, e++) {
            if (e->flaw == NO_FLAW)
                deliver(step, b->pairs[i], e);
            evo_genome_destroy(e->chromosome);
        }
    }
}

void evoi_ecosystem_breed(evo_step *step, const pair *pairs, size_t count)
{
    const world *w = evo_step_state(step);
    size_t first = w->organisms.count;
    breeding b = {pairs, count, .litters = evo_step_scratch(step, count, sizeof *b.litters)};
    evo_step_parallel(step, count, draw_litters, &b);
    for (size_t i = 0; b.litters && i < count; i++)
        b.embryo_count += b.litters[i].size;
    evo_step_reserve(step, ORGANISMS, first + b.embryo_count);
    b.embryos = evo_step_scratch(step, b.embryo_count, sizeof *b.embryos);
    if (!b.litters || !b.embryos)
        return;

    cross(step, &b);
    evo_step_parallel(step, b.embryo_count, mutate_and_examine, b.embryos);
    deliver_the_viable(step, &b);
    evoi_ecosystem_develop(step, first);
    if (w->organisms.count > first)
        evo_step_milestone(step, FIRST_BIRTH, first, EVO_NO_ROW, "%s %" PRIu64 " was born",
                           w->name[w->species_of[first]], w->organisms.id[first]);
}
