// A made-up species, and ways to set scenes with it.
#ifndef FIXTURES_H
#define FIXTURES_H

#include "worlds.h"

#include <math.h>

// Each gene has four bits, in the order bv vm bh bw mh mw hm wm im bs sm bp pm ba, and gn has one.
// It lives for 20 years, is sexual, may mate from 2 to 10, and has a mating_probability of 0.
extern const char NEWT[];

// With no species, and without a food web unless `settings` ask for one.
evo_world *empty_world(const char *settings);

evo_status try_to_add(evo_world *world, const char *name, const char *kingdom, const char *base);

// Adds a species like NEWT. `changes` are pairs such as "sexuality=1".
void add_species(evo_world *world, const char *name, const char *kingdom, const char *changes);
void change(evo_world *world, const char *name, const char *changes);

// A world of one such species, an animal called newt.
evo_world *newt_world(const char *settings, const char *changes);

// `genes` has a hexadecimal digit for each gene, and then f or m.
const char *bits_of(const char *genes);
void spawn(evo_world *world, const char *name, int count, int age, const char *genes);

// Genes of half their scale, but for immunity. Takes that digit and the sex.
#define PLAIN(immunity, sex) "88888888" immunity "88888" sex

void command(evo_world *world, const char *name, const char *arguments);
void pass_years(evo_world *world, uint64_t years);

// A copy that has been through a snapshot.
evo_world *saved_and_loaded(const evo_world *world);

// A number from the first line of CSV that starts with `start`. No field may be quoted.
double csv_number(const char *csv, const char *start, const char *column);

// `species` has its kingdom in front, as in "animal,newt".
double census_of(evo_world *world, const char *species, const char *column);
double current_value(evo_world *world, const char *species, const char *key);

// Within 4.5 standard deviations of a binomial count.
bool is_binomial(double count, double trials, double chance);
#define assert_binomial(count, trials, chance)                                                \
    assert_quietly(is_binomial(count, trials, chance), "%g is not %g of %g", (double)(count), \
                   (double)(chance), (double)(trials))

#endif
