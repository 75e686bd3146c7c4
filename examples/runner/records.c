// What is written as the run goes: statistics, events, life histories and reports.
#include "runner.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// In the order of the bits of evo_event_type.
static const char *const type_names[] = {"milestone", "extinction", "birth", "death", "encounter"};
enum { TYPES = sizeof type_names / sizeof *type_names };
enum { HEADLINES = EVO_EVENT_MILESTONE | EVO_EVENT_EXTINCTION };

static evo_status parse_types(const char *list, uint32_t *types, evo_error *error)
{
    for (const char *word = list; word; word = strchr(word, ',') ? strchr(word, ',') + 1 : NULL) {
        size_t length = strcspn(word, ","), type = 0;
        length -= length > 0 && word[length - 1] == 's';
        while (
            type < TYPES
            && (strlen(type_names[type]) != length || strncmp(type_names[type], word, length) != 0))
            type++;
        if (type == TYPES)
            return evo_error_set(error, EVO_INVALID,
                                 "--event-types is \"%s\"; choose from milestone, extinction, "
                                 "birth, death, encounter",
                                 list);
        *types |= 1u << type;
    }
    return EVO_OK;
}

static void append_number(evo_buffer *text, const char *key, double value)
{
    if (!isfinite(value))
        return;
    evo_buffer_print(text, ", \"%s\": ", key);
    evo_buffer_number(text, value);
}

static void append_event(evo_buffer *text, const evo_event *event)
{
    evo_buffer_print(text, "{\"step\": %" PRIu64 ", \"type\": \"%s\"", event->step,
                     type_names[__builtin_ctz(event->type)]);
    if (event->name[0])
        evo_buffer_print(text, ", \"%s\": \"%s\"",
                         event->type == EVO_EVENT_DEATH ? "cause" : "name", event->name);
    if (event->id)
        evo_buffer_print(text, ", \"id\": %" PRIu64, event->id);
    if (event->other)
        evo_buffer_print(text, ", \"%s\": %" PRIu64,
                         event->type == EVO_EVENT_BIRTH ? "parent" : "other", event->other);
    append_number(text, "x", event->x);
    append_number(text, "y", event->y);
    if (event->type == EVO_EVENT_ENCOUNTER)
        append_number(text, "amount", event->amount);
    if (event->text[0]) {
        evo_buffer_print(text, ", \"text\": ");
        evo_buffer_quote(text, event->text, EVO_SYNTAX_JSON);
    }
    evo_buffer_print(text, "}\n");
}

static evo_status first_failure(const runner *runner, evo_error *error)
{
    for (const stream *stream = runner->streams; stream < runner->streams + STREAMS; stream++)
        if (stream->failure.status)
            return evo_error_set(error, stream->failure.status, "%s", stream->failure.message);
    return EVO_OK;
}

// Takes the text.
static void record(runner *runner, size_t index, evo_buffer *text)
{
    write_stream(&runner->streams[index], text);
    evo_buffer_free(text);
}

evo_status record_events(evo_world *world, const evo_event *events, size_t count, void *user,
                         evo_error *error)
{
    runner *runner = user;
    evo_buffer text = {0};
    const listener *listener = &runner->listener;
    for (const evo_event *event = events; event < events + count; event++) {
        if (event->type & runner->event_types)
            append_event(&text, event);
        if (event->type & HEADLINES && listener->hear)
            listener->hear(listener->user, event->step,
                           event->type == EVO_EVENT_EXTINCTION ? "The last one died" : event->text);
    }
    record(runner, EVENTS, &text);
    // Its only failure leaves the buffer incomplete, which the stream reports.
    if (runner->options->life_histories)
        evo_world_write_csv(world, "dead", false, &text, NULL);
    record(runner, LIFE_HISTORIES, &text);
    return first_failure(runner, error);
}

evo_status observe_world(runner *runner, evo_error *error)
{
    uint32_t types = runner->event_types | (runner->listener.hear ? HEADLINES : 0);
    return evo_world_observe(runner->world, types, record_events, runner, error);
}

static uint64_t first_field(const char *line)
{
    return strtoull(line, NULL, 10);
}

static uint64_t event_time(const char *line)
{
    return first_field(line + strcspn(line, " "));
}

// A life history ends with `died` and `cause`.
static uint64_t time_of_death(const char *line)
{
    const char *field = strrchr(line, ',');
    while (field && field > line && field[-1] != ',')
        field--;
    return first_field(field ? field : line);
}

evo_status append_row(runner *runner, evo_buffer *row, evo_error *error)
{
    evo_status status = measure(runner, error);
    for (size_t i = 0; i < runner->statistic_count && !status; i++) {
        evo_buffer_number(row, runner->statistics[i]);
        evo_buffer_append(row, i + 1 < runner->statistic_count ? "," : "\n", 1);
    }
    return status;
}

static evo_status name_streams(runner *runner, evo_error *error)
{
    const options *options = runner->options;
    stream *streams = runner->streams;
    streams[STATS] = (stream){"stats", options->stats, .step_of = first_field};
    streams[EVENTS] = (stream){"events", options->events, .step_of = event_time};
    streams[LIFE_HISTORIES] =
        (stream){"life-histories", options->life_histories, .step_of = time_of_death};
    streams[REPORTS] = (stream){"report", .path = options->report_every ? "standard output" : NULL};
    for (size_t i = 0; i < runner->statistic_count; i++)
        evo_buffer_print(&streams[STATS].header, "%s%s", evo_model_statistic(runner->model, i),
                         i + 1 < runner->statistic_count ? "," : "\n");
    if (options->life_histories)
        evo_world_write_csv(runner->world, "dead", true, &streams[LIFE_HISTORIES].header, NULL);
    return streams[STATS].header.incomplete || streams[LIFE_HISTORIES].header.incomplete
               ? lack_memory(error)
               : EVO_OK;
}

evo_status plan_records(runner *runner, evo_error *error)
{
    const options *options = runner->options;
    runner->event_types = options->events && !options->event_types ? HEADLINES : 0;
    runner->event_types |= options->life_histories ? EVO_EVENT_LIFE_HISTORY : 0;
    evo_status status = parse_types(options->event_types, &runner->event_types, error);
    if (status || (status = observe_world(runner, error)) || (status = name_streams(runner, error)))
        return status;
    if (evo_config_resumes(runner->config))
        return continue_streams(runner, error);
    for (size_t i = 0; i < STREAMS; i++)
        write_stream(&runner->streams[i], &runner->streams[i].header);
    return EVO_OK;
}

static bool is_due(const runner *runner, size_t index, uint64_t every)
{
    const stream *stream = &runner->streams[index];
    uint64_t time = evo_world_time(runner->world);
    return stream->path && (!every || time % every == 0) && stream->covered <= time;
}

static evo_status record_rows(runner *runner, evo_error *error)
{
    const options *options = runner->options;
    uint64_t time = evo_world_time(runner->world);
    evo_buffer text = {0};
    evo_status status = EVO_OK;
    if (is_due(runner, STATS, options->every) && !(status = append_row(runner, &text, error))) {
        record(runner, STATS, &text);
        runner->streams[STATS].covered = time + 1;
    }
    if (!status && is_due(runner, REPORTS, options->report_every)
        && !(status = append_reports(runner, &text, error))) {
        record(runner, REPORTS, &text);
        runner->streams[REPORTS].covered = time + 1;
        flush_stream(&runner->streams[REPORTS]);
    }
    evo_buffer_free(&text);
    for (size_t i = 0; i < STREAMS; i++)
        check_progress(&runner->streams[i], time);
    return status;
}

evo_status open_records(runner *runner, evo_error *error)
{
    evo_status status = record_rows(runner, error);
    for (size_t i = 0; i < STREAMS && !status && !(status = first_failure(runner, error)); i++)
        open_stream(&runner->streams[i], evo_config_resumes(runner->config));
    return status ? status : first_failure(runner, error);
}

evo_status record_step(runner *runner, evo_error *error)
{
    const options *options = runner->options;
    uint64_t time = evo_world_time(runner->world), every = options->checkpoint_every;
    evo_status status = record_rows(runner, error);
    if (!status && (!options->frame_every || time % options->frame_every == 0))
        status = record_frame(runner, error);
    if (status || (status = first_failure(runner, error)))
        return status;
    // At the last step the results follow, unless it is the window's, which only pauses there.
    bool is_last = steps_left(runner) == 0 && options->verb != WINDOW;
    return every && time % every == 0 && !is_last && !is_in_doubt(runner)
               ? save_snapshot(runner, options->save, error)
               : EVO_OK;
}

bool is_in_doubt(const runner *runner)
{
    for (size_t i = 0; i < STREAMS; i++)
        if (runner->branches && runner->streams[i].earlier)
            return true;
    return false;
}

bool withdraw_from_streams(runner *runner, bool is_over, evo_error *error)
{
    bool differs = false;
    for (stream *stream = runner->streams; stream < runner->streams + STREAMS; stream++) {
        if (is_over && runner->branches && stream->earlier)
            fail_as_different(stream);
        if (stream->differs && !differs)
            *error = stream->failure;
        differs |= stream->differs;
    }
    for (size_t i = 0; differs && i < STREAMS; i++)
        close_stream(&runner->streams[i], true);
    return differs;
}

evo_status drop_later_records(runner *runner, evo_error *error)
{
    for (size_t i = 0; i < STREAMS; i++)
        cut_stream(&runner->streams[i], evo_world_time(runner->world));
    return first_failure(runner, error);
}
