// Small situations made by hand, which enter the library as saves of evolution-sim.
#ifndef SCENE_H
#define SCENE_H

#include "worlds.h"

typedef struct actor {
    const char
        *action; // what its brain always picks, as a save names it; NULL for a brain of zeros
    const char *facing; // "Right" unless it says
    int energy;         // 20 unless it says
    int age;
} actor;

// `map` has a "/" between rows. It shows food as "*", walls as "#", and the actors as "1", "2" and
// so on, which are also their ids. Actor n has the colour (n, 20, 250). No food grows.
const char *scene_json(const char *map, const actor *actors);

// The scene as a world, with more settings.
evo_world *scene(const char *map, const actor *actors, const char *settings, uint64_t seed);

// The world as such a map, with corpses as "%", marks as "x" and ids above 9 as "+".
const char *map_of(const evo_world *world);

// A column's value for one id. NaN if it is dead.
double value_of(const evo_world *world, uint64_t id, const char *column);

#endif
