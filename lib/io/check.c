// Runs a world several ways side by side, and names the first place where they part.
#include <evosim/snapshot.h>

#include "base/text.h"
#include "run/world.h"

#include <inttypes.h>

typedef enum way { PLAINLY, AGAIN, SHUFFLED, RESHUFFLED, THREADED, SCALAR, RESUMED, WAYS } way;

static const char *const how[WAYS] = {
    [AGAIN] = "when it is simply run again; use only the world's own chance, and no global state",
    [SHUFFLED] =
        ("when rows and neighbours come in another order; add with an evo_sum, choose with "
         "evo_keep_nearer(), and draw nothing inside EVO_NEAR"),
    [THREADED] = "on several threads; a phase may write only what is its own",
    [SCALAR] = "without vector instructions",
    [RESUMED] = "after a save and a load; keep all state in declared fields or columns",
};

typedef struct trial {
    evo_world *worlds[WAYS];
    evoi_probe probes[WAYS];
} trial;

static evo_status resume(evo_world **world, evo_error *error)
{
    evo_buffer bytes = {0};
    evo_config *config = NULL;
    evo_world *loaded = NULL;
    evo_status status = evo_world_write_snapshot(*world, &bytes, error);
    if (!status
        && !(status = evo_config_parse((*world)->step.registry, bytes.data, bytes.size,
                                       "its own snapshot", NULL, &config, error))) {
        config->options = (*world)->options;
        status = evo_world_create(config, config->seed, &loaded, error);
    }
    evo_config_destroy(config);
    evo_buffer_free(&bytes);
    if (!status) {
        evo_world_destroy(*world);
        *world = loaded;
    }
    return status;
}

// Says where two worlds differ, if they do.
static bool locate(const trial *t, way way, evo_error *place)
{
    const evo_buffer *one = &t->probes[PLAINLY].trace, *other = &t->probes[way].trace;
    for (size_t at = 0; at < one->size && at < other->size; at += sizeof(evoi_mark)) {
        const evoi_mark *mark = (const evoi_mark *)(one->data + at);
        if (mark->digest != ((const evoi_mark *)(other->data + at))->digest)
            return evo_error_set(place, EVO_CALLBACK, "the phase %s gives another \"%s\"",
                                 mark->phase, mark->field);
    }
    const evo_world *a = t->worlds[PLAINLY], *b = t->worlds[way];
    if (evo_world_hash(a) == evo_world_hash(b))
        return false;
    for (const evoi_table *table = a->step.tables; table < a->step.tables + a->step.table_count;
         table++) {
        const evoi_table *twin = &b->step.tables[table - a->step.tables];
        for (size_t i = 0; i < table->column_count; i++)
            if (evoi_column_is_state(&table->columns[i].def)
                && evoi_hash_column(0, &table->columns[i], table->count)
                       != evoi_hash_column(0, &twin->columns[i], twin->count))
                return evo_error_set(place, EVO_CALLBACK, "the column \"%s\" of %s differs",
                                     table->columns[i].def.name, table->name);
    }
    return evo_error_set(place, EVO_CALLBACK, "the count of births, deaths or milestones differs");
}

static evo_status compare(const trial *t, evo_error *error)
{
    evo_error place;
    for (way way = AGAIN; way < WAYS; way++) {
        if (evoi_buffer_status(&t->probes[way].trace, error)
            || evoi_buffer_status(&t->probes[PLAINLY].trace, error))
            return EVO_NO_MEMORY;
        if (locate(t, way, &place))
            return EVOI_FAIL(error, EVO_CALLBACK,
                             "%s has more than one history: in step %" PRIu64 ", %s %s",
                             t->worlds[way]->step.model->def.name, evo_world_time(t->worlds[way]),
                             place.message, how[way == RESHUFFLED ? SHUFFLED : way]);
    }
    return EVO_OK;
}

static evo_status step_all(trial *t, evo_error *error)
{
    evo_status status = EVO_OK;
    for (way way = PLAINLY; way < WAYS && !status; way++) {
        t->probes[way].trace.size = 0;
        t->worlds[way]->step.probe = &t->probes[way];
        status = evo_world_step(t->worlds[way], 1, error);
    }
    return status;
}

evo_status evo_config_check(const evo_config *config, uint64_t seed, uint64_t steps,
                            evo_error *error)
{
    trial t = {.probes = {[SHUFFLED].shuffle = 1, [RESHUFFLED].shuffle = 2}};
    evo_status status = EVO_OK;
    for (way way = PLAINLY; way < WAYS && !status; way++)
        if (!(status = evo_world_create(config, seed, &t.worlds[way], error)))
            evoi_world_use_threads(t.worlds[way], way == THREADED ? 5 : 1);
    if (!status) {
        t.worlds[THREADED]->step.threads.eager = true;
        t.worlds[SCALAR]->step.simd = EVOI_SCALAR;
        status = compare(&t, error);
    }
    // At gaps that widen, so that resuming takes a bounded share of the time.
    for (uint64_t step = 0, next_resume = 0; step < steps && !status; step++) {
        if (step == next_resume) {
            status = resume(&t.worlds[RESUMED], error);
            next_resume += 1 + step / 8;
        }
        if (!status && !(status = step_all(&t, error)))
            status = compare(&t, error);
    }
    for (way way = PLAINLY; way < WAYS; way++) {
        evo_world_destroy(t.worlds[way]);
        evo_buffer_free(&t.probes[way].trace);
    }
    return status;
}
