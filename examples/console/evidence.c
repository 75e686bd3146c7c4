// `evosim contest` and `evosim knock-out`: evidence that a world has adapted.
#include "console.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// What a contest's flags ask for. It owns the worlds and genomes of its samples.
typedef struct entries {
    evo_contestant samples[MOST_REPEATS + 1];
    size_t count;
    evo_stock stock[MOST_REPEATS];
} entries;

// A world that starts here keeps fossils, and is first given time to evolve.
static evo_status evolve(runner *runner, evo_error *error)
{
    const options *options = runner->options;
    bool resumes = evo_config_resumes(runner->config);
    if (resumes && options->seed)
        return evo_error_set(error, EVO_INVALID,
                             "--seed would give %s other land; --trial-seed gives other replicates",
                             options->source);
    uint64_t steps = resumes ? 0 : USUAL_STEPS;
    evo_config_steps(runner->config, &steps);
    evo_status status = EVO_OK;
    if (!resumes && options->verb == CONTEST
        && strcmp(evo_config_get(runner->config, "fossils"), "0") == 0)
        status = evo_config_set(runner->config, "fossils", "on", error);
    if (status || (status = create_world(runner, error)))
        return status;
    return evo_world_step(runner->world, is_given(options, "after") ? options->after : steps,
                          error);
}

static bool is_step(const char *sample)
{
    return sample[0] && !sample[strspn(sample, "0123456789")];
}

static evo_status open_sample(const runner *runner, const char *text, evo_contestant *sample,
                              evo_error *error)
{
    if (is_step(text)) {
        sample->step = strtoull(text, NULL, 10);
        return EVO_OK;
    }
    evo_config *config;
    evo_error problem;
    evo_status status = evo_config_open(runner->registry, text, NULL, &config, &problem);
    if (status && evo_genomes_load(text, (evo_genome ***)&sample->genomes, &sample->count, error))
        return strcmp(problem.message, error->message) == 0
                   ? status
                   : evo_error_set(error, status,
                                   "--sample is neither a world (%s) nor genomes (%s)",
                                   problem.message, error->message);
    if (status)
        return EVO_OK;
    uint64_t seed = evo_world_seed(runner->world);
    evo_config_seed(config, &seed);
    if (!(status = apply_resources(runner->options, config, error))
        && !(status = evo_world_create(config, seed, &sample->world, error)))
        sample->step = evo_world_time(sample->world);
    evo_config_destroy(config);
    return status;
}

static evo_status read_stock(const char *text, evo_stock *stock, evo_error *error)
{
    const char *sign = strrchr(text, '=');
    char *end = NULL;
    stock->amount = sign ? strtod(sign + 1, &end) : 0;
    if (sign && (*end || !(stock->amount > 0)))
        return evo_error_set(error, EVO_INVALID,
                             "--stock is \"%s\"; expected GROUP, or GROUP=AMOUNT above 0", text);
    stock->group = strndup(text, sign ? (size_t)(sign - text) : strlen(text));
    return stock->group ? EVO_OK : lack_memory(error);
}

static evo_status hold_contest(runner *runner, evo_trial trial, evo_evidence **evidence,
                               evo_error *error)
{
    const options *options = runner->options;
    entries *e = calloc(1, sizeof *e);
    if (!e)
        return lack_memory(error);
    evo_status status = EVO_OK;
    if (options->samples.count == 1)
        e->samples[e->count++].step = evo_world_time(runner->world);
    for (size_t i = 0; i < options->samples.count && !status; i++)
        status = open_sample(runner, options->samples.items[i], &e->samples[e->count++], error);
    for (size_t i = 0; i < options->stock.count && !status; i++)
        status = read_stock(options->stock.items[i], &e->stock[trial.stock_count++], error);
    trial.stock = e->stock;
    trial.keep_ground = options->keep_ground;
    if (!status)
        status = evo_world_contest(runner->world, e->count ? e->samples : NULL,
                                   e->count ? e->count : options->dates, &trial, evidence, error);
    for (const evo_contestant *sample = e->samples; sample < e->samples + e->count; sample++) {
        evo_world_destroy(sample->world);
        evo_genomes_destroy((evo_genome **)sample->genomes, sample->count);
    }
    for (size_t i = 0; i < trial.stock_count; i++)
        free((char *)e->stock[i].group);
    free(e);
    return status;
}

// A sample goes by its date, or by the file that it came from.
static void append_sample(const options *options, size_t index, uint64_t step, evo_buffer *text)
{
    const texts *given = &options->samples;
    index -= given->count == 1;
    if (index < given->count && !is_step(given->items[index]))
        evo_buffer_quote(text, given->items[index],
                         options->json ? EVO_SYNTAX_JSON : EVO_SYNTAX_TERMINAL);
    else
        evo_buffer_print(text, "%" PRIu64, step);
}

static void append_json(const options *options, const evo_finding *found, evo_buffer *text)
{
    bool contest = options->verb == CONTEST;
    evo_buffer_print(text, "  {\"group\": ");
    evo_buffer_quote(text, found->group, EVO_SYNTAX_JSON);
    if (contest) {
        evo_buffer_print(text, ", \"sample\": ");
        append_sample(options, found->sample, found->step, text);
        evo_buffer_print(text, ", \"rival\": ");
        append_sample(options, found->rival, found->rival_step, text);
    } else {
        evo_buffer_print(text, ", \"measure\": \"%s\"", found->measure);
    }
    const char *const names[] = {contest ? "share" : "value", "low", "high",
                                 contest ? "weight" : "impaired",
                                 contest ? "rival_weight" : "spared"};
    const double numbers[] = {found->value, found->low, found->high, found->own, found->other};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        evo_buffer_print(text, ", \"%s\": ", names[i]);
        append_json_number(text, numbers[i]);
    }
    evo_buffer_print(text, ", \"replicates\": %zu, \"extinct\": %zu}", found->replicates,
                     found->extinct);
}

static void append_line(const options *options, const evo_finding *found, evo_buffer *text)
{
    enum { LABEL_WIDTH = 34 };
    size_t start = text->size;
    evo_buffer_quote(text, found->group, EVO_SYNTAX_TERMINAL);
    evo_buffer_print(text, ": %s", options->verb == CONTEST ? "" : found->measure);
    if (options->verb == CONTEST) {
        append_sample(options, found->sample, found->step, text);
        evo_buffer_print(text, " against ");
        append_sample(options, found->rival, found->rival_step, text);
    }
    size_t width = text->size - start;
    evo_buffer_print(text, "%*s", width < LABEL_WIDTH ? (int)(LABEL_WIDTH - width) : 1, "");
    if (found->replicates == 0)
        evo_buffer_print(text, "no result");
    else if (!isfinite(found->value))
        evo_buffer_print(text, "none in %s", found->own == 0 ? "either half" : "the spared half");
    else
        evo_buffer_print(text, "%.2f", found->value);
    if (isfinite(found->low + found->high))
        evo_buffer_print(text, " (%.2f to %.2f)", found->low, found->high);
    if (found->extinct > 0)
        evo_buffer_print(text, "; %zu of %zu replicates left nobody to compare", found->extinct,
                         found->extinct + found->replicates);
    evo_buffer_print(text, "\n");
}

static evo_status print_findings(const runner *runner, const evo_evidence *evidence,
                                 evo_error *error)
{
    const options *options = runner->options;
    evo_buffer text = {0};
    evo_buffer_print(&text,
                     options->json ? "{\"world\": \"%s\", \"seed\": %" PRIu64 ", \"step\": %" PRIu64
                                     ", \"findings\": ["
                                   : "%s, seed %" PRIu64 ", step %" PRIu64 "\n",
                     evo_model_name(runner->model), evo_world_seed(runner->world),
                     evo_world_time(runner->world));
    if (!options->json)
        evo_buffer_print(
            &text, "%s, with 95%% intervals:\n",
            options->verb == CONTEST
                ? "The first sample's share at the end"
                : "The impaired half's share at the end, and its rates over the other's");
    const evo_finding *found;
    for (size_t i = 0; (found = evo_evidence_finding(evidence, i)); i++) {
        evo_buffer_print(&text, "%s", !options->json ? "  " : i ? ",\n" : "\n");
        (options->json ? append_json : append_line)(options, found, &text);
    }
    evo_buffer_print(&text, "%s", options->json ? "\n]}\n" : "");
    return print_buffer(&text, error);
}

evo_status find_evidence(runner *runner, evo_error *error)
{
    const options *options = runner->options;
    if (is_given(options, "steps") && options->steps == 0)
        return evo_error_set(error, EVO_INVALID, "--steps is 0; a replicate needs at least 1");
    evo_trial trial = {sizeof trial, options->steps, options->replicates, options->trial_seed,
                       .weight = options->weight};
    evo_evidence *evidence = NULL;
    evo_status status = evolve(runner, error);
    if (!status)
        status = options->verb == CONTEST
                     ? hold_contest(runner, trial, &evidence, error)
                     : evo_world_knock_out(runner->world, options->group, options->blind,
                                           options->scramble, &trial, &evidence, error);
    if (!status)
        status = print_findings(runner, evidence, error);
    evo_evidence_destroy(evidence);
    return status;
}
