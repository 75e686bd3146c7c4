// What is written when the run ends.
#include "console.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef evo_status writer(session *session, evo_buffer *text, evo_error *error);

static evo_status write_agents(session *session, evo_buffer *text, evo_error *error)
{
    return evo_world_write_csv(session->world, NULL, true, text, error);
}

static evo_status write_genomes(session *session, evo_buffer *text, evo_error *error)
{
    evo_genome **genomes;
    size_t count;
    evo_status status =
        evo_world_genomes(session->world, NULL, NULL, &genomes, &count, NULL, error);
    if (!status)
        status = evo_genomes_write_json((const evo_genome *const *)genomes, count, text, error);
    evo_genomes_destroy(genomes, count);
    return status;
}

static bool has_ending(const char *path, const char *ending)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, ending) == 0;
}

static bool is_newick(const char *path)
{
    return has_ending(path, ".nwk") || has_ending(path, ".newick");
}

static evo_status write_tree(session *session, evo_buffer *text, evo_error *error)
{
    const options *options = session->options;
    evo_tree *tree;
    evo_status status = evo_world_tree(session->world, &tree, error);
    if (!status)
        status = is_newick(options->phylogeny)
                     ? evo_tree_write_newick(tree, text, error)
                     : evo_tree_write_csv(tree, options->first_parents, text, error);
    evo_tree_destroy(tree);
    return status;
}

static evo_status write_scenario(session *session, evo_buffer *text, evo_error *error)
{
    return evo_world_write_scenario(session->world, text, error);
}

// Only the first failure is returned, so the later ones are told here.
static void keep_first(evo_status status, const evo_error *problem, evo_status *first,
                       evo_error *error)
{
    if (status && *first && strcmp(problem->message, error->message) != 0)
        tell("%s", problem->message);
    if (status && !*first) {
        *first = status;
        *error = *problem;
    }
}

evo_status checkpoint(session *session, evo_error *error)
{
    stream *streams[] = {&session->stats, &session->events, &session->life_histories};
    evo_status first = EVO_OK;
    evo_error problem;
    for (size_t i = 0; i < sizeof streams / sizeof *streams; i++)
        keep_first(sync_stream(streams[i], &problem), &problem, &first, error);
    if (session->options->save)
        keep_first(evo_world_save(session->world, session->options->save, &problem), &problem,
                   &first, error);
    return first;
}

evo_status write_results(session *session, evo_error *error)
{
    const options *options = session->options;
    const struct {
        const char *path;
        writer *write;
    } results[] = {
        {options->agents, write_agents},
        {options->genomes, write_genomes},
        {options->phylogeny, write_tree},
        {options->scenario, write_scenario},
    };
    evo_status first = checkpoint(session, error);
    for (size_t i = 0; i < sizeof results / sizeof *results; i++) {
        evo_buffer text = {0};
        evo_error problem;
        evo_status status = results[i].path ? results[i].write(session, &text, &problem) : EVO_OK;
        if (results[i].path && !status)
            status = evo_buffer_save(&text, results[i].path, &problem);
        keep_first(status, &problem, &first, error);
        evo_buffer_free(&text);
    }
    evo_error problem;
    if (options->image)
        keep_first(write_image(session, options->image, &problem), &problem, &first, error);
    return first;
}

// The report that the first word names, or NULL.
static const evo_command *find_report(const session *session, const char *text)
{
    text += strspn(text, " ");
    size_t length = strcspn(text, " "), index = 0;
    const evo_command *report;
    while ((report = evo_model_report(session->model, index++))
           && (strlen(report->name) != length || strncmp(report->name, text, length) != 0))
        continue;
    return report;
}

// A report may be about something that the run has yet to make, so only its name is checked.
evo_status check_results(session *session, evo_error *error)
{
    const options *options = session->options;
    if (options->phylogeny && !is_newick(options->phylogeny)
        && !has_ending(options->phylogeny, ".csv"))
        return evo_error_set(error, EVO_INVALID,
                             "--phylogeny is \"%s\"; expected a name that ends in .csv or .nwk",
                             options->phylogeny);
    for (size_t i = 0; i < options->reports.count; i++) {
        const char *text = options->reports.items[i] + strspn(options->reports.items[i], " ");
        if (!find_report(session, text))
            return evo_error_set(error, EVO_INVALID,
                                 "there is no report \"%.*s\"; see evosim params %s",
                                 (int)strcspn(text, " "), text, evo_model_name(session->model));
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
evo_status print_reports(session *session, evo_error *error)
{
    evo_status status = EVO_OK;
    for (size_t i = 0; i < session->options->reports.count && !status; i++) {
        const char *asked = session->options->reports.items[i];
        bool continues = session->has_reported && has_header(find_report(session, asked))
                         && !strstr(asked, " header=");
        evo_buffer request = {0}, text = {0};
        evo_buffer_print(&request, "%s%s", asked, continues ? " header=false" : "");
        status = request.incomplete ? evo_error_set(error, EVO_NO_MEMORY, "out of memory")
                                    : perform(session, request.data, &text, error);
        if (!status)
            status = print_buffer(&text, error);
        evo_buffer_free(&request);
        evo_buffer_free(&text);
    }
    session->has_reported = true;
    return status;
}

evo_status print_due_reports(session *session, evo_error *error)
{
    uint64_t every = session->options->report_every;
    return every && evo_world_time(session->world) % every == 0 ? print_reports(session, error)
                                                                : EVO_OK;
}

void append_json_number(evo_buffer *text, double value)
{
    if (isfinite(value))
        evo_buffer_number(text, value);
    else
        evo_buffer_print(text, "null");
}

void append_statistics(const session *session, evo_buffer *text)
{
    for (size_t i = 0; i < session->statistic_count; i++) {
        const char *name = evo_model_statistic(session->model, i);
        double value = session->statistics[i];
        if (session->options->json) {
            evo_buffer_print(text, "%s\"%s\": ", i ? ", " : "", name);
            append_json_number(text, value);
        } else if (!isnan(value)) {
            evo_buffer_print(text, "  %-24s %.*g\n", name, value == floor(value) ? 16 : 5, value);
        }
    }
}

evo_status print_summary(session *session, evo_error *error)
{
    if (session->options->reports.count)
        return session->options->report_every ? EVO_OK : print_reports(session, error);
    evo_status status = measure(session, error);
    if (status)
        return status;
    const evo_world *world = session->world;
    uint64_t time = evo_world_time(world),
             work = evo_world_agent_steps(world) - session->start_agent_steps;
    size_t population = evo_world_population(world);
    evo_buffer text = {0};
    if (session->options->json) {
        evo_buffer_print(
            &text,
            "{\"world\": \"%s\", \"seed\": %" PRIu64 ", \"step\": %" PRIu64 ", \"steps\": %" PRIu64
            ", \"population\": %zu, \"agent_steps\": %" PRIu64 ", \"seconds\": %.6f, "
            "\"hash\": \"%016" PRIx64 "\", \"simd\": \"%s\", \"threads\": %u, \"stats\": {",
            evo_model_name(session->model), evo_world_seed(world), time, time - session->start_time,
            population, work, session->seconds, evo_world_hash(world), evo_world_simd(world),
            evo_world_threads(world));
        append_statistics(session, &text);
        evo_buffer_print(&text, "}}\n");
        return print_buffer(&text, error);
    }
    evo_buffer_print(&text, "%s, seed %" PRIu64 ", hash %016" PRIx64 "%s\n",
                     evo_model_name(session->model), evo_world_seed(world), evo_world_hash(world),
                     population ? "" : ", nobody alive");
    append_statistics(session, &text);
    if (work > 0)
        evo_buffer_print(&text,
                         "%" PRIu64
                         " steps in %.3g s: %.3g million agent-steps a second (%s, %u thread%s)\n",
                         time - session->start_time, session->seconds,
                         (double)work / session->seconds / 1e6, evo_world_simd(world),
                         evo_world_threads(world), evo_world_threads(world) > 1 ? "s" : "");
    return print_buffer(&text, error);
}
