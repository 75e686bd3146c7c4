// From a command line to a world and the files that describe it, for the command, the window
// and the LED panel. It uses only public headers, and names no world.
#ifndef RUNNER_H
#define RUNNER_H

#include "clock.h"
#include "media.h"
#include "options.h"
#include "streams.h"
#include "words.h"

#define ENDLESS UINT64_MAX
enum { USUAL_STEPS = 1000 };

// REPORTS is standard output, under --report-every.
enum { STATS, EVENTS, LIFE_HISTORIES, REPORTS, STREAMS };

typedef struct film_camera {
    size_t width, height;
    evo_renderer *renderer; // NULL until a picture is wanted
    media_video *video;     // NULL unless it is recording
    uint64_t inherited;     // bytes of an earlier run's GIF that it goes on from
    evo_error failure;      // of the video
} film_camera;

// Whoever watches is told of milestones and mishaps, in sentences.
typedef struct listener {
    void (*hear)(void *user, uint64_t time, const char *text);
    void *user;
} listener;

// It starts as zeros, but for its first three members.
typedef struct runner {
    const options *options;
    listener listener;
    bool is_attended; // someone watches, and will say when to end

    evo_registry *registry;
    evo_config *config;
    evo_world *world;
    const evo_model *model;
    double *statistics;
    size_t statistic_count;

    evo_json *note;   // of the snapshot that is resumed; NULL if there is none
    uint64_t start;   // a digest of the world that the command line makes
    bool repeats;     // the command is that of its checkpoint, and goes on from there
    bool was_done;    // and the checkpoint is of the last step
    bool branches;    // the snapshot's world has been changed, so its future is another
    bool has_skipped; // a step counted, though the schedule or a replay's check failed in it

    uint64_t start_time, start_agent_steps;
    uint64_t steps;        // to run from `start_time`, or ENDLESS
    uint64_t scenario_end; // the step at which the scenario ends, or 0
    double seconds;        // spent stepping

    stream streams[STREAMS];
    uint32_t event_types; // that the files want
    bool has_reported;
    film_camera camera;
} runner;

// runner.c

// Loads the plug-ins, and then the source, if there is one, with all that changes it.
evo_status open_config(runner *runner, evo_error *error);
evo_status create_world(runner *runner, evo_error *error);

// The source's own seed, or a fresh one; and --steps, the source's own, or else `usual`.
uint64_t seed_for(const evo_config *config);
uint64_t steps_for(const options *options, const evo_config *config, uint64_t usual);

// Makes the world, if there is a source, and refuses all that can be known to fail. No file is
// touched until open_outputs().
evo_status plan_run(runner *runner, evo_error *error);
evo_status open_outputs(runner *runner, evo_error *error);

// Runs the commands of the command line, and counts steps from there.
evo_status prepare_world(runner *runner, evo_error *error);
uint64_t steps_left(const runner *runner);
evo_status measure(runner *runner, evo_error *error);

// A column of `length` numbers a row, for the caller to free. NULL on failure.
double *copy_column(const evo_world *world, const char *table, const char *name, size_t length,
                    evo_error *error);

// Runs a command, or a report if there is an `output`, from text such as "paint x=1 y=2".
evo_status perform(runner *runner, const char *text, evo_buffer *output, evo_error *error);

// Closes the files. Returns the video's failure, if it had one.
evo_status close_outputs(runner *runner, evo_error *error);
void close_runner(runner *runner);

// loop.c

// Steps, writing rows and checkpoints where they fall due. An interruption ends it early.
evo_status advance(runner *runner, uint64_t steps, evo_error *error);

// Whether --restart or --restart-after now calls for a new world.
bool is_spent(const runner *runner);

// Starts over with the next seed, keeping the count of steps left. No stream may be open.
evo_status replace_world(runner *runner, evo_error *error);

// settings.c

// What holds for every world that the program makes, such as its threads.
evo_status apply_resources(const options *options, evo_config *config, evo_error *error);

// That, and all that the command line says about its source.
evo_status apply_options(const options *options, evo_config *config, evo_error *error);
evo_status check_records(const options *options, const evo_config *config, evo_error *error);

// note.c: what a snapshot says of the run that saved it.

// NULL if the source has no note of ours.
evo_json *read_note(const evo_config *config);
bool noted(const evo_json *note, const char *key, uint64_t *value);
bool is_noted(const evo_json *note, const char *key);
bool noted_mark(const evo_json *note, const char *name, mark *mark);

// The first defining flag in which the command line differs from the note's, or NULL.
const char *differing_flag(const evo_json *note, const options *options);
bool has_same_flag(const evo_json *note, const options *options, const char *name);

// Saves the world with a note. The streams must have been synced.
evo_status save_with_note(runner *runner, const char *path, evo_error *error);

// paths.c

bool same_file(const char *first, const char *second);

// Whether it is a plain file with something in it.
bool has_contents(const char *path);

// Whether it is a pipe, a terminal or the like, which keeps nothing.
bool is_device(const char *path);
bool is_newick(const char *path);

enum { NAME_LENGTH = 160 };

// STEM.ENDING, or STEM-2.ENDING and so on if a file of that name is there.
const char *unused_name(const char *stem, const char *ending, char name[NAME_LENGTH]);

// Locks the outputs. Refuses one that cannot be written, or that is also another output.
evo_status claim_outputs(const options *options, evo_error *error);

// Refuses an output that is also an input, or whose name promises another format.
evo_status check_output_names(const runner *runner, evo_error *error);
evo_status check_scenario_path(const runner *runner, evo_error *error);

// Whether --save names the snapshot that is resumed.
bool saves_in_place(const runner *runner);

// locks.c

// Returns an errno value, which is EWOULDBLOCK if another run writes the file. A file that is
// `replaced` needs a folder that can be written to.
int lock_output(const char *path, bool replaced);

// Safe in a signal handler.
void unlock_outputs(void);

// records.c

// The first checks the files that a resumed run would continue. What happens before the second
// opens them is held back.
evo_status plan_records(runner *runner, evo_error *error);
evo_status open_records(runner *runner, evo_error *error);
evo_status observe_world(runner *runner, evo_error *error);
evo_observe_fn record_events; // its `user` is the runner

// Appends the world's statistics as a line of CSV.
evo_status append_row(runner *runner, evo_buffer *row, evo_error *error);

// Writes the rows, reports, frame and checkpoint that fall due at the world's step.
evo_status record_step(runner *runner, evo_error *error);

// Whether a branch has yet to show that the later lines in its files are its own.
bool is_in_doubt(const runner *runner);

// Whether a file turned out to hold another history. If so, what was added to the files since the
// last save is taken back, and they are written no further.
bool withdraw_from_streams(runner *runner, bool is_over, evo_error *error);

// For a world that has gone back in time, and takes another course.
evo_status drop_later_records(runner *runner, evo_error *error);

// resume.c

// Finds where the snapshot stands in each file, and refuses one that is not of its history.
evo_status continue_streams(runner *runner, evo_error *error);

// camera.c

// The first comes before any file is opened. Only a failure of the world is a failure of the other
// two: if the video fails, the user is told and the run goes on.
evo_status plan_pictures(runner *runner, evo_error *error);
evo_status start_video(runner *runner, evo_error *error);
evo_status record_frame(runner *runner, evo_error *error);
void stop_video(film_camera *camera);

// False unless the video is one that a later run could continue.
bool mark_video(const runner *runner, mark *mark);
evo_status write_image(runner *runner, const char *path, evo_error *error);

// results.c

// The streams go to disk first, so that they never lag behind the snapshot.
evo_status save_snapshot(runner *runner, const char *path, evo_error *error);

// Tries every output even if one fails.
evo_status write_results(runner *runner, evo_error *error);

// pages.c

// Appends the report that the words of `request` spell, with a table set in columns.
evo_status write_page(evo_world *world, const evo_buffer *request, evo_buffer *page,
                      evo_error *error);

// printing.c

extern const char *program_name;

// Prints a message to standard error, with nothing in it that a terminal would obey.
void tell(const char *format, ...) EVO_PRINTF(1);

// Tells of an error, and returns the exit status for it.
int tell_failure(evo_status status, const evo_error *error);

// Writes to standard output, and empties the buffer.
evo_status print_buffer(evo_buffer *buffer, evo_error *error);

void append_json_number(evo_buffer *text, double value);

// The latest measured, as JSON's members or as lines.
void append_statistics(const runner *runner, evo_buffer *text);

evo_status check_reports(const runner *runner, evo_error *error);
evo_status append_reports(runner *runner, evo_buffer *text, evo_error *error);
evo_status print_summary(runner *runner, evo_error *error);

// The seed, the step and the hash.
evo_status print_last_line(const evo_world *world, evo_error *error);

// signals.c

// From here on Ctrl-C, SIGTERM and SIGHUP end the process tidily, and a closed pipe or a full quota
// comes back as an error.
void catch_signals(void);

// From here on they only ask the run to end, and stop `world` unless it is NULL. A second Ctrl-C
// still ends the process.
void defer_signals(evo_world *world);

// Only changes which world that is.
void stop_on_signal(evo_world *world);

// `tidy` is called, in a signal handler, before the process is ended.
void tidy_on_signal(void (*tidy)(void));

// The signal that asked the run to end, or 0.
int interruption(void);

#endif
