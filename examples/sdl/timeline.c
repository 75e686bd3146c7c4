#include "timeline.h"

#include <math.h>
#include <string.h>

enum { MOST_SPAWNED = 64 };

// Keyframes are at least this many seconds of work apart, and take at most this share of the time.
#define LEAST_INTERVAL 0.005
#define CLONING_SHARE 0.05

static evo_status apply(evo_world *world, const change *change, evo_error *error)
{
    const evo_buffer *words = &change->words;
    if (words->incomplete)
        return lack_memory(error);
    if (change->kind == SET)
        return evo_world_set(world, words->data, word_after(words->data), error);
    if (change->kind == COMMAND)
        return perform_words(world, words, NULL, NULL, error);
    if (change->kind == KILL)
        return evo_world_kill(world, (const void *)words->data, words->size / sizeof(uint64_t),
                              error);
    const evo_genome *genomes[MOST_SPAWNED];
    size_t count = change->count < MOST_SPAWNED ? change->count : MOST_SPAWNED;
    for (size_t i = 0; i < count; i++)
        genomes[i] = change->genome;
    return evo_world_spawn(world, words->data, change->genome ? genomes : NULL, count, error);
}

static void free_change(change *change)
{
    evo_buffer_free(&change->words);
    evo_genome_destroy(change->genome);
}

static change *logged(const timeline *timeline, size_t index)
{
    bool exists = index < timeline->log.size / sizeof(change);
    return exists ? (change *)(void *)timeline->log.data + index : NULL;
}

static uint64_t time_of(const timeline *timeline, size_t keyframe)
{
    return evo_world_time(timeline->keyframes[keyframe].world);
}

static void drop_keyframe(timeline *timeline, size_t index)
{
    keyframe *dropped = &timeline->keyframes[index];
    evo_world_destroy(dropped->world);
    memmove(dropped, dropped + 1, (--timeline->keyframe_count - index) * sizeof *dropped);
}

static bool holds_too_much(const timeline *timeline)
{
    size_t bytes = 0;
    for (size_t i = 1; i < timeline->keyframe_count; i++)
        bytes += evo_world_memory(timeline->keyframes[i].world);
    return timeline->keyframe_count > MOST_KEYFRAMES || bytes > timeline->budget;
}

// The one that leaves the least gap for its age, so that the recent past stays quick to reach.
static size_t least_useful(const timeline *timeline)
{
    size_t found = timeline->keyframe_count - 1;
    double least = INFINITY;
    for (size_t i = 1; i + 1 < timeline->keyframe_count; i++) {
        double gap = (double)(time_of(timeline, i + 1) - time_of(timeline, i - 1));
        double loss = gap / sqrt((double)(timeline->end - time_of(timeline, i)));
        found = loss < least ? i : found;
        least = fmin(least, loss);
    }
    return found;
}

static evo_status keep_frame(timeline *timeline, evo_error *error)
{
    double start = clock_seconds();
    keyframe *kept = &timeline->keyframes[timeline->keyframe_count];
    kept->changes = timeline->done;
    evo_status status = evo_world_clone(timeline->world, &kept->world, error);
    timeline->keyframe_count += !status;
    while (holds_too_much(timeline))
        drop_keyframe(timeline, least_useful(timeline));
    timeline->work = 0;
    timeline->interval = fmax((clock_seconds() - start) / CLONING_SHARE, LEAST_INTERVAL);
    return status;
}

evo_status timeline_open(timeline *timeline, evo_world *world, size_t budget, evo_error *error)
{
    uint64_t now = evo_world_time(world);
    *timeline = (struct timeline){world, now, now, .budget = budget};
    return keep_frame(timeline, error);
}

static void forget_changes(timeline *timeline, size_t first)
{
    for (size_t i = first; logged(timeline, i); i++)
        free_change(logged(timeline, i));
    timeline->log.size = first * sizeof(change);
}

void timeline_close(timeline *timeline)
{
    forget_changes(timeline, 0);
    evo_buffer_free(&timeline->log);
    while (timeline->keyframe_count > 0)
        drop_keyframe(timeline, 0);
    evo_world_destroy(timeline->world);
    *timeline = (struct timeline){0};
}

static evo_status repeat_changes(timeline *timeline, evo_error *error)
{
    evo_status status = EVO_OK;
    const change *next;
    while (!status && (next = logged(timeline, timeline->done))
           && next->time == evo_world_time(timeline->world)) {
        status = apply(timeline->world, next, error);
        timeline->done++;
    }
    return status;
}

evo_status timeline_step(timeline *timeline, evo_error *error)
{
    double start = clock_seconds();
    evo_status status = evo_world_step(timeline->world, 1, error);
    if (evo_world_time(timeline->world) > timeline->end) {
        timeline->end = evo_world_time(timeline->world);
        timeline->work += clock_seconds() - start;
        // To be without a keyframe only makes going back slower.
        if (timeline->work >= timeline->interval
            && evo_world_memory(timeline->world) <= timeline->budget)
            keep_frame(timeline, NULL);
    }
    // A step whose schedule was refused still counts, so its changes are still due.
    evo_status repeated = repeat_changes(timeline, status ? NULL : error);
    return status ? status : repeated;
}

evo_status timeline_approach(timeline *timeline, uint64_t time, evo_error *error)
{
    size_t index = timeline->keyframe_count - 1;
    while (index > 0 && time_of(timeline, index) > time)
        index--;
    uint64_t now = evo_world_time(timeline->world);
    if (now <= time && now >= time_of(timeline, index))
        return EVO_OK;
    evo_world *copy;
    evo_status status = evo_world_clone(timeline->keyframes[index].world, &copy, error);
    if (status)
        return status;
    evo_world_destroy(timeline->world);
    timeline->world = copy;
    timeline->done = timeline->keyframes[index].changes;
    return repeat_changes(timeline, error);
}

evo_status timeline_change(timeline *timeline, change change, evo_error *error)
{
    // Room comes first, so that no change is ever made without being logged.
    size_t size = timeline->log.size;
    evo_buffer_append(&timeline->log, &change, sizeof change);
    evo_status status =
        timeline->log.incomplete ? lack_memory(error) : apply(timeline->world, &change, error);
    timeline->log.size = size;
    timeline->log.incomplete = false;
    if (status) {
        free_change(&change);
        return status;
    }
    timeline->end = change.time = evo_world_time(timeline->world);
    while (time_of(timeline, timeline->keyframe_count - 1) > timeline->end)
        drop_keyframe(timeline, timeline->keyframe_count - 1);
    forget_changes(timeline, timeline->done++);
    evo_buffer_append(&timeline->log, &change, sizeof change);
    return EVO_OK;
}
