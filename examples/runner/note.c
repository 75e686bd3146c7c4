// The note is an object of JSON whose values are numbers in quotes. It names no file, so a run's
// files may be moved and renamed.
#include "runner.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_KEY = 64 };

evo_json *read_note(const evo_config *config)
{
    const char *text = evo_config_note(config);
    evo_json *note = NULL;
    if (text && !evo_json_parse(text, strlen(text), "note", &note, NULL) && is_noted(note, "start"))
        return note;
    evo_json_destroy(note);
    return NULL;
}

bool noted(const evo_json *note, const char *key, uint64_t *value)
{
    evo_error problem = {0};
    const char *text = note ? evo_node_text(evo_node_get(evo_json_root(note, &problem), key)) : "";
    if (text[0])
        *value = strtoull(text, NULL, 10);
    return text[0];
}

bool is_noted(const evo_json *note, const char *key)
{
    uint64_t value;
    return noted(note, key, &value);
}

bool noted_mark(const evo_json *note, const char *name, mark *mark)
{
    char count[LONGEST_KEY], digest[LONGEST_KEY];
    snprintf(count, sizeof count, "%s count", name);
    snprintf(digest, sizeof digest, "%s digest", name);
    return noted(note, count, &mark->count) && noted(note, digest, &mark->digest);
}

// With a `name`, only that flag is looked at.
static const char *find_difference(const evo_json *note, const options *options, const char *name)
{
    const char *flag;
    uint64_t digest;
    for (size_t i = 0; (flag = defining_flag(options, i, &digest)); i++) {
        uint64_t before = 0;
        noted(note, flag, &before);
        if (before != digest && (!name || strcmp(name, flag) == 0))
            break;
    }
    return flag;
}

const char *differing_flag(const evo_json *note, const options *options)
{
    return find_difference(note, options, NULL);
}

bool has_same_flag(const evo_json *note, const options *options, const char *name)
{
    return !find_difference(note, options, name);
}

static void add(evo_buffer *note, const char *name, const char *suffix, uint64_t value)
{
    evo_buffer_print(note, "%s\"%s%s\": \"%" PRIu64 "\"", note->size ? ", " : "{", name, suffix,
                     value);
}

static void add_mark(evo_buffer *note, const char *name, mark mark)
{
    add(note, name, " count", mark.count);
    add(note, name, " digest", mark.digest);
}

evo_status save_with_note(runner *runner, const char *path, evo_error *error)
{
    const options *options = runner->options;
    evo_buffer note = {0};
    add(&note, "start", "", runner->start);
    if (path == options->save && (options->checkpoint_every || runner->repeats))
        add(&note, "checkpoint", "", true);
    if (runner->has_skipped)
        add(&note, "failed", "", true);
    if (steps_left(runner) > 0)
        add(&note, "unfinished", "", true);
    if (runner->steps != ENDLESS)
        add(&note, "last step", "", runner->start_time + runner->steps);
    if (runner->scenario_end)
        add(&note, "scenario end", "", runner->scenario_end);
    const char *flag;
    uint64_t digest;
    for (size_t i = 0; (flag = defining_flag(options, i, &digest)); i++)
        if (digest)
            add(&note, flag, "", digest);
    for (const stream *stream = runner->streams; stream < runner->streams + STREAMS; stream++)
        if (stream->path)
            add_mark(&note, stream->name, stream->mark);
    mark video;
    if (mark_video(runner, &video))
        add_mark(&note, "video", video);
    evo_buffer_print(&note, "}");
    evo_status status = note.incomplete
                            ? lack_memory(error)
                            : evo_world_save_with_note(runner->world, path, note.data, error);
    evo_buffer_free(&note);
    return status;
}
