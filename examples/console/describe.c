// `evosim list` and `evosim params`: what the models declare.
#include "console.h"

#include <math.h>
#include <string.h>

static const char *const type_names[] = {"integer", "real", "flag", "choice", "list", "text"};

static void append_padded(evo_buffer *text, const char *word, int width)
{
    size_t start = text->size;
    evo_buffer_quote(text, word, EVO_SYNTAX_TERMINAL);
    int used = (int)(text->size - start);
    evo_buffer_print(text, "%*s", used < width ? width - used : 1, "");
}

static void append_line(evo_buffer *text, const char *indent, const char *name, int width,
                        const char *help)
{
    evo_buffer_print(text, "%s", indent);
    append_padded(text, name, width);
    evo_buffer_quote(text, help, EVO_SYNTAX_TERMINAL);
    evo_buffer_print(text, "\n");
}

evo_status list(runner *runner, evo_error *error)
{
    bool json = runner->options->json;
    evo_buffer text = {0};
    const evo_model *model;
    for (size_t i = 0; (model = evo_registry_model(runner->registry, i)); i++) {
        if (!json) {
            append_line(&text, "", evo_model_name(model), 12, evo_model_help(model));
            continue;
        }
        evo_buffer_print(&text,
                         "%s{\"name\": \"%s\", \"rules_version\": %u, \"help\": ", i ? ",\n " : "[",
                         evo_model_name(model), evo_model_rules_version(model));
        evo_buffer_quote(&text, evo_model_help(model), EVO_SYNTAX_JSON);
        evo_buffer_print(&text, "}");
    }
    evo_buffer_print(&text, "%s", json ? "]\n" : "");
    return print_buffer(&text, error);
}

void append_json_value(evo_buffer *text, const evo_param *param, const char *value)
{
    if (param->type <= EVO_FLAG)
        evo_buffer_print(text, "%s", strcmp(value, "unset") == 0 ? "null" : value);
    else
        evo_buffer_quote(text, value, EVO_SYNTAX_JSON);
}

static void append_param_json(evo_buffer *text, const evo_param *param, const char *value)
{
    bool ranged = param->type == EVO_INTEGER || param->type == EVO_REAL;
    evo_buffer_print(text, "{\"name\": \"%s\", \"type\": \"%s\", \"default\": ", param->name,
                     type_names[param->type]);
    append_json_value(text, param, value);
    evo_buffer_print(text, ", \"min\": ");
    append_json_number(text, ranged ? param->min : NAN);
    evo_buffer_print(text, ", \"max\": ");
    append_json_number(text, ranged ? param->max : NAN);
    for (size_t i = 0; param->choices && param->choices[i]; i++) {
        evo_buffer_print(text, "%s", i ? ", " : ", \"choices\": [");
        evo_buffer_quote(text, param->choices[i], EVO_SYNTAX_JSON);
        evo_buffer_print(text, "%s", param->choices[i + 1] ? "" : "]");
    }
    evo_buffer_print(text, ", \"live\": %s, \"help\": ", param->live ? "true" : "false");
    evo_buffer_quote(text, param->help, EVO_SYNTAX_JSON);
    evo_buffer_print(text, "}");
}

static void append_param(evo_buffer *text, const evo_param *param, const char *name,
                         const char *value)
{
    evo_buffer range = {0};
    for (size_t i = 0; param->choices && param->choices[i]; i++)
        evo_buffer_print(&range, "%s%s", i ? "|" : "", param->choices[i]);
    if (param->type == EVO_INTEGER || param->type == EVO_REAL)
        evo_buffer_print(&range, "%.8g to %.8g", param->min, param->max);
    evo_buffer_print(text, "  ");
    append_padded(text, name, 24);
    append_padded(text, value, 10);
    append_line(text, "", range.data ? range.data : type_names[param->type], 16, param->help);
    text->incomplete |= range.incomplete;
    evo_buffer_free(&range);
}

static void append_commands(evo_buffer *text, const evo_model *model, const char *heading,
                            const evo_command *(*next)(const evo_model *, size_t))
{
    const evo_command *command;
    for (size_t i = 0; (command = next(model, i)); i++) {
        evo_buffer_print(text, "%s", i ? "" : heading);
        append_line(text, "  ", command->name, 24, command->help);
        const evo_param *argument;
        for (size_t a = 0; (argument = evo_command_argument(command, a)); a++) {
            char name[80];
            snprintf(name, sizeof name, "  %s=", argument->name);
            append_param(text, argument, name, argument->required ? "required" : "");
        }
    }
}

static void append_extras(evo_buffer *text, const evo_model *model)
{
    const evo_preset *preset;
    for (size_t i = 0; (preset = evo_model_preset(model, i)); i++) {
        evo_buffer_print(text, "%s", i ? "" : "\nPresets (--preset):\n");
        append_line(text, "  ", preset->name, 24, preset->help);
    }
    append_commands(text, model, "\nCommands (--command, or a scenario's schedule):\n",
                    evo_model_command);
    append_commands(text, model, "\nReports (--report):\n", evo_model_report);
    const evo_importer *importer;
    for (size_t i = 0; (importer = evo_model_importer(model, i)); i++) {
        evo_buffer_print(text, "%s", i ? "" : "\nImports:\n");
        append_line(text, "  ", importer->name, 24, importer->help);
        for (size_t part = 0; importer->parts && importer->parts[part]; part++) {
            evo_buffer_print(text, "%s", part ? "," : "    --parts               ");
            evo_buffer_quote(text, importer->parts[part], EVO_SYNTAX_TERMINAL);
            evo_buffer_print(text, "%s", importer->parts[part + 1] ? "" : "\n");
        }
    }
}

evo_status params(runner *runner, evo_error *error)
{
    bool json = runner->options->json;
    evo_buffer text = {0};
    evo_buffer_print(&text, "%s",
                     json ? "[" : "Parameters (--set); * is fixed once the run has begun:\n");
    const evo_param *param;
    for (size_t i = 0; (param = evo_model_param(runner->model, i)); i++) {
        const char *value = evo_config_get(runner->config, param->name);
        char name[80];
        snprintf(name, sizeof name, "%s%s", param->name, param->live ? "" : " *");
        evo_buffer_print(&text, "%s", json && i ? ",\n " : "");
        if (json)
            append_param_json(&text, param, value);
        else
            append_param(&text, param, name, value);
    }
    if (json)
        evo_buffer_print(&text, "]\n");
    else
        append_extras(&text, runner->model);
    return print_buffer(&text, error);
}
