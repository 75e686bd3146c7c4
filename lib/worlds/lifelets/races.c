// Finding races by name, among the built-in ones and in the registry.
#include "lifelets.h"

#include <string.h>

static const race *built_in(const char *name)
{
    for (size_t i = 0; i < USERS_OWN; i++)
        if (strcmp(evoi_lifelets_breeds[i].definition.name, name) == 0)
            return &evoi_lifelets_breeds[i];
    return NULL;
}

// The size in 1.0. A caller may have been built against that, however the struct has grown since.
enum { FIRST_RACE_SIZE = offsetof(evo_race, user) + sizeof(void *) };

static evo_status check_definition(const evo_race *race, const char *name, evo_error *error)
{
    if (!race->decide)
        return evo_error_set(error, EVO_INVALID, "race \"%s\" has no `decide`", name);
    if (race->memory_size > EVO_RACE_MAX_MEMORY)
        return evo_error_set(error, EVO_INVALID,
                             "race \"%s\" has a memory_size of %zu; the limit is %d", name,
                             race->memory_size, EVO_RACE_MAX_MEMORY);
    return EVO_OK;
}

evo_race evoi_lifelets_adopt_race(const void *given, size_t size)
{
    evo_race own = {0};
    memcpy(&own, given, size < sizeof own ? size : sizeof own);
    own.size = sizeof own;
    return own;
}

evo_status evo_registry_add_race(evo_registry *registry, const evo_race *race, evo_error *error)
{
    if (!race || race->size < FIRST_RACE_SIZE || !race->name)
        return evo_error_set(error, EVO_INVALID, "a race needs its `size` and `name`");
    if (built_in(race->name))
        return evo_error_set(error, EVO_INVALID, "there is already a race \"%s\"", race->name);
    evo_race own = evoi_lifelets_adopt_race(race, race->size);
    if (check_definition(&own, race->name, error))
        return EVO_INVALID;
    return evo_registry_add_controller(registry, evoi_lifelets.name, race->name, race->version,
                                       &own, sizeof own, error);
}

// A controller may have reached the registry without evo_registry_add_race(), and so unchecked.
static race registered(evo_step *step, const char *name)
{
    race found = {.breed = USERS_OWN, EVO_LIFELET_SEES, EVO_LIFELET_HEARS};
    size_t size = 0;
    const evo_race *definition = evo_step_controller(step, name, &size);
    if (!definition)
        evo_step_fail(step, EVO_INVALID,
                      "races names \"%s\", which is not grazer, raider, crier, thorn, evolver or "
                      "a race in the registry",
                      name);
    else if (size < FIRST_RACE_SIZE)
        evo_step_fail(step, EVO_INVALID, "the controller \"%s\" is not an evo_race", name);
    else
        found.definition = evoi_lifelets_adopt_race(definition, size);
    if (!evo_step_failed(step))
        check_definition(&found.definition, name, evo_step_error(step));
    found.definition.name = name;
    return found;
}

void evoi_lifelets_line_up(evo_step *step)
{
    world *w = evo_step_state(step);
    size_t most = sizeof(double);
    for (size_t i = 0; i < w->rules.races.count; i++) {
        const char *name = w->rules.races.items[i];
        const race *known = built_in(name);
        w->lineup[i] = known ? *known : registered(step, name);
        if (w->lineup[i].definition.memory_size > most)
            most = w->lineup[i].definition.memory_size;
    }
    // Built-in races use their memories in place, so those must be aligned.
    w->memory_stride = (most + sizeof(double) - 1) / sizeof(double) * sizeof(double);
}

void evoi_lifelets_name_races(evo_step *step)
{
    const world *w = evo_step_state(step);
    evo_list names = w->rules.races;
    if (evo_step_add(step, RACES, names.count) == EVO_NO_ROW)
        return;
    for (size_t i = 0; i < names.count; i++) {
        int appearances = 0;
        for (size_t earlier = 0; earlier <= i; earlier++)
            appearances += strcmp(names.items[earlier], names.items[i]) == 0;
        evo_buffer name = {0};
        evo_buffer_print(&name, "%s", names.items[i]);
        if (appearances > 1)
            evo_buffer_print(&name, "#%d", appearances);
        if (name.incomplete)
            evo_step_fail(step, EVO_NO_MEMORY, "out of memory");
        evo_step_set_text(step, &w->races.name[i], name.data);
        evo_buffer_free(&name);
    }
}

// With no name, the first race that evolves, or else the first of all. EVO_NO_ROW on failure.
size_t evoi_lifelets_find_race(evo_step *step, const char *name)
{
    const world *w = evo_step_state(step);
    bool named = name && name[0];
    for (size_t race = 0; race < w->races.rows.count; race++)
        if (named ? strcmp(w->races.name[race], name) == 0 : w->lineup[race].breed == EVOLVER)
            return race;
    if (!named)
        return 0;
    evo_step_fail(step, EVO_INVALID, "\"%s\" is not among this world's races", name);
    return EVO_NO_ROW;
}
