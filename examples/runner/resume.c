// Finding where a resumed run stands in the files that it continues. A file is continued only if it
// is shown to be of the snapshot's history, and to reach the snapshot's step.
#include "runner.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

// These read a file up to the world's step, and return whether it is of the world's history. The
// first goes by the snapshot's note. A snapshot that a program saved has none, and then the file's
// figures must show it.

static bool follow_mark(stream *stream, mark mark)
{
    while (stream->earlier && stream->mark.count < mark.count)
        accept_line(stream);
    return stream->mark.count == mark.count && stream->mark.digest == mark.digest;
}

// Whether the file's next line is the first of `text`.
static bool comes_next(const stream *stream, const char *text)
{
    size_t length = strcspn(text, "\n");
    return stream->earlier && strlen(stream->line) == length
           && strncmp(stream->line, text, length) == 0;
}

static bool follow_statistics(stream *stream, runner *runner)
{
    uint64_t time = evo_world_time(runner->world);
    accept_line(stream);
    if (time > 0)
        accept_until(stream, time - 1);
    evo_buffer row = {0};
    bool is_there = !append_row(runner, &row, NULL) && row.data && comes_next(stream, row.data);
    evo_buffer_free(&row);
    if (is_there)
        accept_line(stream);
    return is_there;
}

// The statistic that counts a cause of death, or NULL.
static double *deaths_by(runner *runner, const char *cause)
{
    static const char prefix[] = "deaths_";
    for (size_t i = 0; i < runner->statistic_count; i++) {
        const char *name = evo_model_statistic(runner->model, i);
        if (strncmp(name, prefix, sizeof prefix - 1) == 0
            && strcmp(name + sizeof prefix - 1, cause) == 0)
            return &runner->statistics[i];
    }
    return NULL;
}

// Each row is struck off the world's count of its cause, and they must come out even.
static bool follow_life_histories(stream *stream, runner *runner)
{
    double *left = deaths_by(runner, "total");
    if (measure(runner, NULL))
        return false;
    for (accept_line(stream); stream->earlier && *left > 0; accept_line(stream), --*left) {
        const char *comma = strrchr(stream->line, ',');
        double *count = comma ? deaths_by(runner, comma + 1) : NULL;
        if (!count || --*count < 0 || stream->step_of(stream->line) > evo_world_time(runner->world))
            return false;
    }
    return *left == 0;
}

// Events hold no figure to check, so they go with a file of the same run that does.
static bool follow_figures(stream *stream, runner *runner)
{
    const struct stream *streams = runner->streams;
    if (stream != &streams[EVENTS])
        return (stream == &streams[STATS] ? follow_statistics : follow_life_histories)(stream,
                                                                                       runner);
    if (runner->note || (!streams[STATS].covered && !streams[LIFE_HISTORIES].covered))
        return false;
    accept_until(stream, evo_world_time(runner->world));
    return true;
}

// Why the first line is not the one that this run writes, or NULL.
static const char *fault_at_top(const stream *stream)
{
    const char *line = stream->line, *header = stream->header.data;
    if (strncmp(line, "\xff\xfe", 2) == 0 || strncmp(line, "\xfe\xff", 2) == 0)
        return "has been saved as UTF-16, where this run writes UTF-8";
    if (strchr(line, '\r'))
        return "has been saved with returns alone between its lines";
    const char *start = header ? header : "{\"step\"";
    size_t length = strcspn(start, "\n");
    length = stream->is_torn && strlen(line) < length ? strlen(line) : length;
    if (strncmp(line, start, length) == 0 && (!header || !line[length]))
        return NULL;
    if (!header)
        return "does not start with an event";
    return strpbrk(line, ";\t\"") ? "has been saved with semicolons, tabs or quotes, where this "
                                    "run writes plain commas"
                                  : "does not start with the header that this run writes";
}

static evo_status refuse(const stream *stream, const char *fault, evo_error *error)
{
    return evo_error_set(error, EVO_BAD_FILE, "%s %s, so it cannot be continued; name another file",
                         stream->path, fault);
}

static evo_status continue_file(stream *stream, runner *runner, evo_error *error)
{
    uint64_t time = evo_world_time(runner->world);
    mark mark = {0};
    bool has_mark = noted_mark(runner->note, stream->name, &mark);
    if (!read_earlier(stream)) {
        write_stream(stream, &stream->header);
        return runner->repeats && mark.count > stream->mark.count && !is_device(stream->path)
                   ? evo_error_set(
                       error, EVO_BAD_FILE,
                       "%s is missing or empty, but the run in %s had written to it. To "
                       "go on without its earlier lines, give that file as the source",
                       stream->path, runner->options->save)
                   : EVO_OK;
    }
    if (fault_at_top(stream))
        return refuse(stream, fault_at_top(stream), error);
    if (has_mark ? follow_mark(stream, mark) : follow_figures(stream, runner))
        return EVO_OK;

    char fault[256] =
        "is not what the snapshot's run wrote: it is another run's, or a program such "
        "as a spreadsheet has changed it";
    if (!has_mark)
        snprintf(fault, sizeof fault,
                 "cannot be shown to be the snapshot's: the snapshot has no record of it, and it "
                 "lacks the world's figures for step %" PRIu64,
                 time);
    else if (stream->mark.count < mark.count)
        snprintf(fault, sizeof fault,
                 "has %" PRIu64 " lines, where the snapshot's run had written %" PRIu64
                 " by step %" PRIu64,
                 stream->mark.count, mark.count, time);
    // It may yet be one that was begun from this very snapshot.
    read_earlier(stream);
    write_stream(stream, &stream->header);
    check_progress(stream, time);
    return stream->differs || runner->repeats ? refuse(stream, fault, error) : EVO_OK;
}

// The table of reports goes on in a file that holds it, as after >>, and where there is no telling,
// as in a pipe. Anywhere else a new one starts.
static void continue_reports(stream *stream, runner *runner)
{
    mark mark;
    if (!noted_mark(runner->note, stream->name, &mark) || mark.count == 0 || isatty(STDOUT_FILENO)
        || !has_same_flag(runner->note, runner->options, "report"))
        return;
    if (is_device("/dev/stdout") || same_file("/dev/stdout", "/dev/stderr")) {
        stream->mark = mark;
    } else if (!read_earlier(stream) || !follow_mark(stream, mark)) {
        forget_earlier(stream);
        return;
    }
    runner->has_reported = true;
    if (has_same_flag(runner->note, runner->options, "report-every"))
        stream->covered = evo_world_time(runner->world) + 1;
}

evo_status continue_streams(runner *runner, evo_error *error)
{
    static const size_t files[] = {STATS, LIFE_HISTORIES, EVENTS};
    evo_status status = EVO_OK;
    for (size_t i = 0; i < sizeof files / sizeof *files && !status; i++)
        if (runner->streams[files[i]].path)
            status = continue_file(&runner->streams[files[i]], runner, error);
    if (runner->streams[REPORTS].path)
        continue_reports(&runner->streams[REPORTS], runner);
    return status;
}
