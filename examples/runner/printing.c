// What goes to standard output and standard error.
#include "runner.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

const char *program_name = "evosim";

void tell(const char *format, ...)
{
    char text[2048];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    evo_error safe;
    evo_error_set(&safe, EVO_OK, "%s", text);
    fprintf(stderr, "%s: %s\n", program_name, safe.message);
}

int tell_failure(evo_status status, const evo_error *error)
{
    tell("%s", error->message);
    return status == EVO_INVALID ? EXIT_USAGE : EXIT_FAILURE;
}

evo_status print_buffer(evo_buffer *buffer, evo_error *error)
{
    stream output = {.path = "standard output"};
    open_stream(&output, true);
    output.held = *buffer;
    *buffer = (evo_buffer){0};
    flush_stream(&output);
    evo_buffer_free(&output.held);
    if (output.failure.status)
        *error = output.failure;
    return output.failure.status;
}

// The report that the first word names, or NULL.
static const evo_command *find_report(const runner *runner, const char *text)
{
    text += strspn(text, " ");
    size_t length = strcspn(text, " "), index = 0;
    const evo_command *report;
    while ((report = evo_model_report(runner->model, index++))
           && (strlen(report->name) != length || strncmp(report->name, text, length) != 0))
        continue;
    return report;
}

// A report may be about something that the run has yet to make, so only its name is checked.
evo_status check_reports(const runner *runner, evo_error *error)
{
    const options *options = runner->options;
    for (size_t i = 0; i < options->reports.count; i++) {
        const char *text = options->reports.items[i] + strspn(options->reports.items[i], " ");
        if (!find_report(runner, text))
            return evo_error_set(error, EVO_INVALID,
                                 "there is no report \"%.*s\"; see evosim params %s",
                                 (int)strcspn(text, " "), text, evo_model_name(runner->model));
    }
    return EVO_OK;
}

static bool has_header(const evo_command *report)
{
    const evo_param *argument;
    for (size_t i = 0; (argument = evo_command_argument(report, i)); i++)
        if (strcmp(argument->name, "header") == 0)
            return argument->type == EVO_FLAG;
    return false;
}

// A table that is printed again goes without its header, so that the whole is one table.
evo_status append_reports(runner *runner, evo_buffer *text, evo_error *error)
{
    evo_status status = EVO_OK;
    for (size_t i = 0; i < runner->options->reports.count && !status; i++) {
        const char *asked = runner->options->reports.items[i];
        bool continues = runner->has_reported && has_header(find_report(runner, asked))
                         && !strstr(asked, " header=");
        evo_buffer request = {0};
        evo_buffer_print(&request, "%s%s", asked, continues ? " header=false" : "");
        status =
            request.incomplete ? lack_memory(error) : perform(runner, request.data, text, error);
        evo_buffer_free(&request);
    }
    runner->has_reported = true;
    return status;
}

static evo_status print_reports(runner *runner, evo_error *error)
{
    evo_buffer text = {0};
    evo_status status = append_reports(runner, &text, error);
    evo_error problem;
    evo_status printed = print_buffer(&text, status ? &problem : error);
    return status ? status : printed;
}

void append_json_number(evo_buffer *text, double value)
{
    if (isfinite(value))
        evo_buffer_number(text, value);
    else
        evo_buffer_print(text, "null");
}

void append_statistics(const runner *runner, evo_buffer *text)
{
    for (size_t i = 0; i < runner->statistic_count; i++) {
        const char *name = evo_model_statistic(runner->model, i);
        double value = runner->statistics[i];
        if (runner->options->json) {
            evo_buffer_print(text, "%s\"%s\": ", i ? ", " : "", name);
            append_json_number(text, value);
        } else if (!isnan(value)) {
            evo_buffer_print(text, "  %-24s %.*g\n", name, value == floor(value) ? 16 : 5, value);
        }
    }
}

evo_status print_summary(runner *runner, evo_error *error)
{
    if (runner->options->reports.count)
        return runner->options->report_every ? EVO_OK : print_reports(runner, error);
    evo_status status = measure(runner, error);
    if (status)
        return status;
    const evo_world *world = runner->world;
    uint64_t time = evo_world_time(world),
             work = evo_world_agent_steps(world) - runner->start_agent_steps;
    size_t population = evo_world_population(world);
    evo_buffer text = {0};
    if (runner->options->json) {
        evo_buffer_print(
            &text,
            "{\"world\": \"%s\", \"seed\": %" PRIu64 ", \"step\": %" PRIu64 ", \"steps\": %" PRIu64
            ", \"population\": %zu, \"agent_steps\": %" PRIu64 ", \"seconds\": %.6f, "
            "\"hash\": \"%016" PRIx64 "\", \"simd\": \"%s\", \"threads\": %u, \"stats\": {",
            evo_model_name(runner->model), evo_world_seed(world), time, time - runner->start_time,
            population, work, runner->seconds, evo_world_hash(world), evo_world_simd(world),
            evo_world_threads(world));
        append_statistics(runner, &text);
        evo_buffer_print(&text, "}}\n");
        return print_buffer(&text, error);
    }
    evo_buffer_print(&text, "%s, seed %" PRIu64 ", hash %016" PRIx64 "%s\n",
                     evo_model_name(runner->model), evo_world_seed(world), evo_world_hash(world),
                     population ? "" : ", nobody alive");
    append_statistics(runner, &text);
    if (work > 0)
        evo_buffer_print(&text,
                         "%" PRIu64
                         " steps in %.3g s: %.3g million agent-steps a second (%s, %u thread%s)\n",
                         time - runner->start_time, runner->seconds,
                         (double)work / runner->seconds / 1e6, evo_world_simd(world),
                         evo_world_threads(world), evo_world_threads(world) > 1 ? "s" : "");
    return print_buffer(&text, error);
}

evo_status print_last_line(const evo_world *world, evo_error *error)
{
    evo_buffer text = {0};
    evo_buffer_print(&text, "%s, seed %" PRIu64 ", step %" PRIu64 ", hash %016" PRIx64 "\n",
                     evo_model_name(evo_world_model(world)), evo_world_seed(world),
                     evo_world_time(world), evo_world_hash(world));
    return print_buffer(&text, error);
}
