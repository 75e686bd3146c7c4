// From pairs to children.
#include "ecosystem.h"

#include <inttypes.h>
#include <math.h>

#define LITTER_SHAPE 1.5

typedef struct litter {
    evo_random random;
    const evo_genome *chromosomes[2];
    double x, y;   // between the parents
    double chance; // that a try succeeds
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

// A loop of its own, without branches, so that many scattered reads are under way at once.
static void meet(const evo_step *step, const breeding *b, size_t begin, size_t end)
{
    const world *w = evo_step_state(step);
    for (size_t i = begin; i < end; i++) {
        pair pair = b->pairs[i];
        double fed = (w->fed[pair.first] + w->fed[pair.second]) / 2;
        b->litters[i] = (litter){
            evo_step_random(step, DRAW_LITTER, w->organisms.id[pair.first]),
            {w->chromosome[pair.first], w->chromosome[pair.second]},
            .x = (w->x[pair.first] + w->x[pair.second]) / 2,
            .y = (w->y[pair.first] + w->y[pair.second]) / 2,
            .chance = w->current[pair.species][CONCEIVING_PROBABILITY] * fed,
        };
    }
}

static void draw_litters(evo_step *step, size_t begin, size_t end, void *context)
{
    const world *w = evo_step_state(step);
    const breeding *b = context;
    meet(step, b, begin, end);
    for (size_t i = begin; i < end; i++) {
        litter *l = &b->litters[i];
        size_t species = b->pairs[i].species;
        evo_random random = evo_random_branch(&l->random, b->pairs[i].number);
        double urge = evo_random_gamma(&random, LITTER_SHAPE);
        double chance = l->chance * room_for(w, species);
        uint32_t tries = (uint32_t)whole(urge * w->current[species][OFFSPRINGS_FACTOR]), size = 0;
        for (; tries > 0; tries--)
            size += evo_random_chance(&random, chance);
        l->size = size;
        l->random = random;
    }
}

// On one thread, because each chromosome is allocated.
static void cross(evo_step *step, const breeding *b)
{
    evo_error *error = evo_step_error(step);
    embryo *e = b->embryos;
    for (size_t i = 0; i < b->pair_count; i++) {
        const litter *l = &b->litters[i];
        for (size_t parent = 0; parent < 2 && i + AHEAD < b->pair_count; parent++)
            __builtin_prefetch(l[AHEAD].chromosomes[parent]);
        for (uint32_t child = 0; child < l->size; child++, e++) {
            e->random = evo_random_branch(&l->random, child);
            e->species = b->pairs[i].species;
            e->age = 1;
            if (evo_genome_cross(l->chromosomes[0], l->chromosomes[1], &e->random, &e->chromosome,
                                 error))
                return;
        }
    }
}

static void mutate_and_examine(evo_step *step, size_t begin, size_t end, void *context)
{
    const world *w = evo_step_state(step);
    embryo *embryos = context;
    evo_mutation mutation = {.size = sizeof mutation};
    for (size_t i = begin; i < end; i++) {
        embryo *e = &embryos[i];
        if (i + AHEAD < end)
            __builtin_prefetch(e[AHEAD].chromosome);
        mutation.rate = w->current[e->species][MUTATION_PROBABILITY];
        // Bits change in place, so this cannot fail.
        evo_genome_mutate(e->chromosome, &mutation, &e->random, NULL);
        e->flaw = evoi_ecosystem_flaw_of(w, e);
    }
}

// Reflected at the edges as often as it takes.
static double scattered(double middle, double scatter, int64_t extent, evo_random *random)
{
    double edge = (double)extent;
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

static void deliver(evo_step *step, pair pair, const litter *l, embryo *e)
{
    world *w = evo_step_state(step);
    size_t row = evo_step_add_child(step, pair.first, pair.second);
    if (row == EVO_NO_ROW)
        return;
    double scatter = w->current[e->species][SCATTER];
    w->x[row] = scattered(l->x, scatter, w->rules.width, &e->random);
    w->y[row] = scattered(l->y, scatter, w->rules.height, &e->random);
    w->births[e->species]++;
    evoi_ecosystem_implant(w, row, e);
}

static void prefetch_ancestry(const evo_agents *organisms, size_t row)
{
    __builtin_prefetch(&organisms->id[row]);
    __builtin_prefetch(&organisms->founder[row]);
    __builtin_prefetch(&organisms->generation[row]);
    __builtin_prefetch(&organisms->children[row]);
}

static void deliver_the_viable(evo_step *step, const breeding *b)
{
    const world *w = evo_step_state(step);
    embryo *e = b->embryos;
    for (size_t i = 0; i < b->pair_count; i++) {
        if (i + AHEAD < b->pair_count) {
            prefetch_ancestry(&w->organisms, b->pairs[i + AHEAD].first);
            prefetch_ancestry(&w->organisms, b->pairs[i + AHEAD].second);
        }
        for (uint32_t child = 0; child < b->litters[i].size; child++, e++) {
            if (e->flaw == NO_FLAW)
                deliver(step, b->pairs[i], &b->litters[i], e);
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
