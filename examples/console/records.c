// What is written as the run goes: statistics, events and life histories.
#include "console.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// In the order of the bits of evo_event_type.
static const char *const type_names[] = {"milestone", "extinction", "birth", "death", "encounter"};
enum { TYPES = sizeof type_names / sizeof *type_names };
enum { HEADLINES = EVO_EVENT_MILESTONE | EVO_EVENT_EXTINCTION };

#define EVENT_START "{\"step\": "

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
    evo_buffer_print(text, EVENT_START "%" PRIu64 ", \"type\": \"%s\"", event->step,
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

evo_status record_events(evo_world *world, const evo_event *events, size_t count, void *user,
                         evo_error *error)
{
    session *session = user;
    evo_buffer text = {0};
    const listener *listener = &session->listener;
    for (const evo_event *event = events; event < events + count; event++) {
        if (event->type & session->event_types)
            append_event(&text, event);
        if (event->type & HEADLINES && listener->hear)
            listener->hear(listener->user, event->step,
                           event->type == EVO_EVENT_EXTINCTION ? "The last one died" : event->text);
    }
    evo_status status = write_stream(&session->events, &text, error);
    if (status || !session->options->life_histories)
        return status;
    // Its only failure leaves the buffer incomplete, which is reported next.
    evo_world_write_csv(world, "dead", false, &text, NULL);
    return write_stream(&session->life_histories, &text, error);
}

evo_status observe_world(session *session, evo_error *error)
{
    uint32_t types = session->event_types | (session->listener.hear ? HEADLINES : 0);
    return evo_world_observe(session->world, types, record_events, session, error);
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

static evo_status append_row(session *session, evo_buffer *row, evo_error *error)
{
    evo_status status = measure(session, error);
    for (size_t i = 0; i < session->statistic_count && !status; i++) {
        evo_buffer_number(row, session->statistics[i]);
        evo_buffer_append(row, i + 1 < session->statistic_count ? "," : "\n", 1);
    }
    return status;
}

evo_status plan_records(session *session, evo_error *error)
{
    const options *options = session->options;
    session->event_types = options->events && !options->event_types ? HEADLINES : 0;
    session->event_types |= options->life_histories ? EVO_EVENT_LIFE_HISTORY : 0;
    evo_status status = parse_types(options->event_types, &session->event_types, error);
    if (status || (status = observe_world(session, error)))
        return status;

    evo_buffer *stats = &session->stats.header, *dead = &session->life_histories.header, row = {0};
    for (size_t i = 0; i < session->statistic_count; i++)
        evo_buffer_print(stats, "%s%s", evo_model_statistic(session->model, i),
                         i + 1 < session->statistic_count ? "," : "\n");
    if (options->life_histories)
        evo_world_write_csv(session->world, "dead", true, dead, NULL);
    if (stats->incomplete || dead->incomplete)
        return evo_error_set(error, EVO_NO_MEMORY, "out of memory");
    if (evo_config_resumes(session->config) && !(status = append_row(session, &row, error))
        && (check_stream(options->stats, stats->data, row.data, error)
            || check_stream(options->events, EVENT_START, NULL, error)
            || check_stream(options->life_histories, dead->data, NULL, error)))
        status = EVO_BAD_FILE;
    evo_buffer_free(&row);
    return status;
}

evo_status open_records(session *session, evo_error *error)
{
    const options *options = session->options;
    const uint64_t *resumed = evo_config_resumes(session->config) ? &session->start_time : NULL;
    bool failed = open_stream(&session->stats, options->stats, resumed, first_field, error)
                  || open_stream(&session->events, options->events, resumed, event_time, error)
                  || open_stream(&session->life_histories, options->life_histories, resumed,
                                 time_of_death, error);
    return failed ? EVO_IO : EVO_OK;
}

evo_status record_statistics(session *session, evo_error *error)
{
    stream *stats = &session->stats;
    uint64_t time = evo_world_time(session->world), every = session->options->every;
    if (!stats->file || (every && time % every != 0) || (stats->has_last && stats->last == time))
        return EVO_OK;
    evo_buffer row = {0};
    evo_status status = append_row(session, &row, error);
    stats->has_last = true;
    stats->last = time;
    return status ? status : write_stream(stats, &row, error);
}

evo_status record_step(session *session, bool is_last, evo_error *error)
{
    const options *options = session->options;
    uint64_t time = evo_world_time(session->world);
    evo_status status = record_statistics(session, error);
    if (!status)
        status = print_due_reports(session, error);
    if (!status && (!options->frame_every || time % options->frame_every == 0))
        status = record_frame(session, error);
    if (!status && options->checkpoint_every && time % options->checkpoint_every == 0 && !is_last)
        status = checkpoint(session, error);
    return status;
}

evo_status drop_later_records(session *session, evo_error *error)
{
    uint64_t time = evo_world_time(session->world);
    bool failed = cut_stream(&session->stats, time, first_field, error)
                  || cut_stream(&session->events, time, event_time, error)
                  || cut_stream(&session->life_histories, time, time_of_death, error);
    return failed ? EVO_IO : EVO_OK;
}
