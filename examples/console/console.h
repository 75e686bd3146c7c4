// The evosim command. It uses only public headers, and names no world. The window shares the files
// down to results.c.
#ifndef CONSOLE_H
#define CONSOLE_H

#include "clock.h"
#include "media.h"

#include <evosim/evosim.h>

#include <stdio.h>

// options.c

enum { MOST_REPEATS = 1024 };
#define FULL_SPEED UINT64_MAX

typedef struct texts {
    const char *items[MOST_REPEATS];
    size_t count;
} texts;

// A text is NULL, and a count 0, where the user gave none.
typedef struct options {
    const char *verb, *source, *parts, *seed, *threads, *preset, *founder_genomes;
    const char *lineage, *lineage_traits, *memory_limit, *event_types;
    const char *stats, *events, *life_histories;
    const char *agents, *genomes, *save, *phylogeny, *scenario;
    const char *image, *video, *size;
    texts settings, plugins, commands, reports;
    uint64_t steps, every, checkpoint_every, report_every, frame_every;
    uint64_t agent, frame_rate, speed, restart_after;
    bool has_steps, json, first_parents, paused, restart, help, version;
} options;

evo_status parse_options(int argc, char **argv, options *options, evo_error *error);
void print_usage(FILE *file);

// For the window, which has a parser of its own. The first takes a name that `run` takes.
evo_status set_option(options *options, const char *name, const char *value, evo_error *error);
bool run_takes(const char *name, size_t length);
evo_status check_combinations(const options *options, evo_error *error);

// session.c

// A file that grows as the run goes on.
typedef struct stream {
    const char *path;
    FILE *file;
    bool has_last; // whether it holds a line; if so, the step of the last
    uint64_t last;
    evo_buffer header, held; // `held` was written before the file was opened
} stream;

typedef struct camera {
    size_t width, height;
    evo_renderer *renderer; // NULL until a picture is wanted
    media_video *video;     // NULL unless it is recording
    evo_error failure;      // of the video
} camera;

// Whoever watches is told of milestones and mishaps, in sentences.
typedef struct listener {
    void (*hear)(void *user, uint64_t time, const char *text);
    void *user;
} listener;

typedef struct session {
    const options *options;
    evo_registry *registry;
    evo_config *config;
    evo_world *world;
    const evo_model *model;
    double *statistics;
    size_t statistic_count;

    uint64_t start_time, start_agent_steps;
    uint64_t steps; // to run in all
    bool has_steps;
    double seconds; // spent stepping
    bool has_reported;
    stream stats, events, life_histories;
    uint32_t event_types; // that the files want
    camera camera;
    listener listener;
} session;

// Loads the plug-ins, and then the source, if there is one, with all that changes it.
evo_status open_config(session *session, evo_error *error);
evo_status check_lineage(const options *options, const evo_config *config, evo_error *error);
evo_status reserve_statistics(session *session, evo_error *error);
evo_status create_world(session *session, evo_error *error);
void close_session(session *session);

evo_status measure(session *session, evo_error *error);

// Runs a command, or a report if there is an `output`, from text such as "paint x=1 y=2".
evo_status perform(session *session, const char *text, evo_buffer *output, evo_error *error);

// Writes to standard output, and empties the buffer.
evo_status print_buffer(evo_buffer *buffer, evo_error *error);

// Prints "evosim: " and a message to standard error, with nothing in it that a terminal would obey.
void tell(const char *format, ...) EVO_PRINTF(1);

// streams.c

// Refuses a file that does not start with `header`, or whose line for the step of `row` is not
// that. `row` may be NULL.
evo_status check_stream(const char *path, const char *header, const char *row, evo_error *error);

// `time_of` gives a line's step. With `resumed`, lines up to that step are kept and later ones are
// dropped, since the run is about to write them again.
typedef uint64_t line_time_fn(const char *line);
evo_status open_stream(stream *stream, const char *path, const uint64_t *resumed,
                       line_time_fn *time_of, evo_error *error);
evo_status write_stream(stream *stream, evo_buffer *text, evo_error *error);
evo_status sync_stream(stream *stream, evo_error *error);

// Drops the lines after step `time`, unless they have gone down a pipe.
evo_status cut_stream(stream *stream, uint64_t time, line_time_fn *time_of, evo_error *error);

// paths.c

// Refuses an output that cannot be written, or that is also an input or another output.
evo_status check_paths(const session *session, evo_error *error);
evo_status check_scenario_path(const session *session, evo_error *error);

// records.c

// The first starts to listen, and checks the files that a resumed run would continue. What happens
// before the second opens them is held back.
evo_status plan_records(session *session, evo_error *error);
evo_status open_records(session *session, evo_error *error);
evo_status observe_world(session *session, evo_error *error);
evo_observe_fn record_events; // its `user` is the session
evo_status record_statistics(session *session, evo_error *error);

// Writes the rows, reports, frame and checkpoint that fall due at the world's step.
evo_status record_step(session *session, bool is_last, evo_error *error);

// For a world that has gone back in time, and now takes another course.
evo_status drop_later_records(session *session, evo_error *error);

// camera.c

// The first comes before any file is opened. Only a failure of the world is a failure of the other
// two: if the video fails, the user is told and the run goes on.
evo_status aim_camera(session *session, evo_error *error);
evo_status start_video(session *session, evo_error *error);
evo_status record_frame(session *session, evo_error *error);

evo_status write_image(session *session, const char *path, evo_error *error);
void close_camera(camera *camera);

// results.c

// The streams go to disk first, so that they never lag behind the snapshot.
evo_status checkpoint(session *session, evo_error *error);

// Tries every output even if one fails.
evo_status write_results(session *session, evo_error *error);

// Before the run: refuses what would only fail after it.
evo_status check_results(session *session, evo_error *error);

void append_json_number(evo_buffer *text, double value);

// The latest measured, as JSON's members or as lines.
void append_statistics(const session *session, evo_buffer *text);

evo_status print_reports(session *session, evo_error *error);
evo_status print_due_reports(session *session, evo_error *error);
evo_status print_summary(session *session, evo_error *error);

// run.c

// The signal that asked the run to end, or 0.
int interruption(void);

// All that comes before the first step, and all that comes after the last. `status` is the run's.
evo_status begin_run(session *session, evo_error *error);
evo_status end_run(session *session, evo_status status, evo_error *error);

// Starts over with the next seed, keeping the count of steps left. No stream may be open.
evo_status replace_world(session *session, evo_error *error);

// Steps, writing rows and checkpoints where they fall due. An interruption ends it early.
evo_status advance(session *session, uint64_t steps, evo_error *error);
uint64_t steps_left(const session *session);

// describe.c

void append_json_value(evo_buffer *text, const evo_param *param, const char *value);

// The verbs: run.c, watch.c, describe.c, inspect.c

evo_status run(session *session, evo_error *error);
evo_status watch(session *session, evo_error *error);
evo_status list(session *session, evo_error *error);
evo_status params(session *session, evo_error *error);
evo_status inspect(session *session, evo_error *error);

#endif
