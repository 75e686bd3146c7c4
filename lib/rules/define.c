// Makes a model of a world's declarations. The first error sticks; what is built after it is
// dropped.
#include "base/text.h"
#include "rules/rules.h"

#include <stdlib.h>
#include <string.h>

typedef struct builder {
    evoi_rules *rules;
    evo_model_def *def;
    evoi_plan plan; // under the default parameters
    evo_array labels;
    evo_error error;
} builder;

static void *take(builder *b, size_t count, size_t size)
{
    void *block =
        b->error.status ? NULL : evoi_scratch_take(&b->rules->memory, count, size, &b->error);
    return block ? memset(block, 0, count * size) : NULL;
}

// Appends to an array whose room doubles.
static void append(builder *b, evo_array *array, const void *item, size_t size)
{
    char *items = (char *)array->items;
    if ((array->count & (array->count - 1)) == 0 && (items = take(b, 2 * array->count + 1, size))
        && array->count)
        memcpy(items, array->items, array->count * size);
    if (items && !b->error.status) {
        memcpy(items + array->count * size, item, size);
        *array = (evo_array){items, array->count + 1, size};
    }
}
#define APPEND(array, type, ...) append(b, array, &(type){__VA_ARGS__}, sizeof(type))
#define EACH(item, role)                                                   \
    for (const evoi_item *(item) = b->rules->of[role].items,               \
                         *item##s_end = (item) + b->rules->of[role].count; \
         (item) < item##s_end; (item)++)
#define EACH_EXTRA(extra, wanted)                                            \
    for (const evoi_extra *const *at = b->plan.extras, *(extra);             \
         at < b->plan.extras + b->plan.extra_count && ((extra) = *at); at++) \
        if ((extra)->type == (wanted))

static const char *text(builder *b, const char *format, ...) EVO_PRINTF(2);
static const char *text(builder *b, const char *format, ...)
{
    evo_error spelt;
    va_list args;
    va_start(args, format);
    evoi_error_setv(&spelt, EVO_OK, format, args);
    va_end(args);
    char *copy = take(b, strlen(spelt.message) + 1, 1);
    return copy ? memcpy(copy, spelt.message, strlen(spelt.message)) : "";
}

// Ends with NULL. An array's items are named by their index.
static const char *const *names_of(builder *b, evoi_role role, const char *prefix,
                                   const char *first, const char *last)
{
    evo_array names = {0};
    if (first)
        APPEND(&names, const char *, first);
    EACH(item, role)
    for (size_t i = 0; i < item->length; i++)
        APPEND(&names, const char *,
               item->length > 1 ? text(b, "%s_%zu", item->name, i)
                                : text(b, "%s%s", prefix, item->name));
    APPEND(&names, const char *, last);
    APPEND(&names, const char *, NULL);
    return names.items;
}

static void require(builder *b, bool holds, const char *complaint)
{
    if (!holds && !b->error.status)
        evo_error_set(&b->error, EVO_INVALID, "%s", complaint);
}

// A rule clamps a value in its own type.
static bool range_fits(const evoi_item *item)
{
    double least = item->type == EVO_I64 ? -0x1p63 : item->type == EVO_I32 ? INT32_MIN : 0;
    double most = item->type == EVO_U8    ? UINT8_MAX
                  : item->type == EVO_U32 ? UINT32_MAX
                  : item->type == EVO_U16 ? UINT16_MAX
                  : item->type == EVO_I32 ? INT32_MAX
                                          : 0x1p63;
    return item->min <= item->max
           && (!evoi_is_whole(item) || (item->min >= least && item->max <= most));
}

// The lines of each role stand together, but for the two kinds of parameter.
static void sort_items(builder *b)
{
    evoi_rules *rules = b->rules;
    for (size_t i = 0; i < rules->declared.item_count; i++) {
        const evoi_item *item = &rules->declared.items[i];
        evoi_items *same = &rules->of[item->role == EVOI_A_FIXED ? EVOI_A_PARAM : item->role];
        same->items = same->count++ ? same->items : item;
        if (item->role >= EVOI_A_BODY && item->role <= EVOI_A_GENE)
            rules->numbers.items = rules->numbers.count++ ? rules->numbers.items : item;
        rules->sense_count += item->role == EVOI_A_SENSE ? item->length : 0;
        if (item->role >= EVOI_AN_INPUT && !range_fits(item))
            require(b, false,
                    text(b, "the range of %s is empty, or too wide for its type", item->name));
    }
    for (size_t role = 0; role < EVOI_ROLES; role++)
        rules->of[role].items =
            rules->of[role].items ? rules->of[role].items : rules->declared.items;
    rules->shown.items = rules->of[EVOI_A_LAYER].items;
    EACH(layer, EVOI_A_LAYER)
    if (layer->colour != EVO_DERIVED_LAYER)
        require(b, layer == &rules->shown.items[rules->shown.count++],
                "derived layers must come last");
    require(b, rules->of[EVOI_A_KIND].count <= EVOI_MOST_KINDS, "it has more than 16 kinds");
    require(b, rules->of[EVOI_A_LAYER].count <= EVOI_MOST_LAYERS, "it has more than 8 layers");
    require(b, rules->of[EVOI_A_BLOCK].count <= EVOI_MOST_BLOCKS,
            "it has more than 4 blocks of weights");
    require(b,
            rules->numbers.count <= EVOI_MOST_ARGUMENTS
                && rules->of[EVOI_AN_INPUT].count <= EVOI_MOST_ARGUMENTS,
            "it has more than 128 fields and genes, or inputs");
    require(b,
            rules->sense_count <= EVO_DENSE_MAX_UNITS
                && rules->of[EVOI_AN_ACTION].count <= EVO_DENSE_MAX_UNITS,
            "it has more than 256 senses, or actions");
    EACH(block, EVOI_A_BLOCK)
    require(b, block->length >= 2 && block->length <= EVO_DENSE_MAX_UNITS + 1,
            "a block must have 2 to 257 weights");
}

static void define_params(builder *b)
{
    char *state = take(b, 1, b->rules->declared.state_size);
    EACH(item, EVOI_A_PARAM)
    {
        // A bound written as a float is meant as the decimal that it shows.
        double numbers[] = {item->initial, item->min, item->max};
        for (size_t i = 0; i < 3 && item->type == EVO_REAL; i++) {
            char digits[EVOI_NUMBER_MAX];
            if (fabs(numbers[i]) <= FLT_MAX && (float)numbers[i] == numbers[i])
                evoi_parse_double(evoi_format_float(digits, (float)numbers[i]), &numbers[i]);
        }
        evo_param param = {
            item->name, (evo_param_type)item->type, item->at,          numbers[0], numbers[1],
            numbers[2], item->role == EVOI_A_PARAM, .help = item->help};
        append(b, &b->def->params, &param, sizeof param);
        if (state)
            evoi_values_bind(
                &(evoi_values){&param, 1, .items = &(evoi_value){.number = param.initial}}, 1,
                state);
    }
    if (b->rules->sense_count > 0) {
        APPEND(&b->def->params, evo_param, "blind", EVO_TEXT,
               b->rules->tail_at + offsetof(evoi_tail, blind), .live = true, .text = "",
               .help = "Senses that read 0, with commas between; KIND:SENSE is for one kind");
        APPEND(&b->def->params, evo_param, "scramble", EVO_TEXT,
               b->rules->tail_at + offsetof(evoi_tail, scramble), .live = true, .text = "",
               .help = "Likewise, senses that swap left and right or are another agent's");
    }
    if (state && !b->error.status) {
        b->rules->declared.bind(state);
        evoi_rules_plan(b->rules, state, 0, &b->plan);
    }
    b->rules->mind = b->plan.mind;
    require(b, b->plan.count <= EVOI_MOST_PHASES, "it lists more than 32 phases");
    require(b, b->plan.extra_count <= EVOI_MOST_EXTRAS,
            "it lists more than 64 presets, brushes, labels, counts and decorations");
    b->plan.extra_count = b->error.status ? 0 : b->plan.extra_count;
    EACH_EXTRA(preset, EVOI_PRESET)
    APPEND(&b->def->presets, evo_preset, preset->name, preset->settings, preset->help);
}

static evo_column column_of(const evoi_item *item, uint32_t flags)
{
    return (evo_column){item->name, (evo_type)item->type, item->at, flags, item->length, item->min,
                        item->max,  .help = item->help};
}

static void define_brain(builder *b, evo_array *columns)
{
    size_t tail = b->rules->tail_at;
    evoi_mind mind = b->plan.mind;
    double limit = b->plan.brain.limit;
    require(b,
            mind != EVOI_GRAPH
                || b->rules->of[EVOI_A_GENE].count + b->rules->of[EVOI_A_BLOCK].count == 0,
            "with EVO_GRAPH the graph is the whole genome, so it can have no GENES or WEIGHTS");
    if (mind == EVOI_DENSE || mind == EVOI_RECURRENT)
        APPEND(columns, evo_column, "brain", EVO_NETWORKS, offsetof(evoi_state, networks),
               EVO_HERITABLE, 0, -limit, limit, .network = {.units = {1, 1}},
               .help = "The weights of its network");
    if (mind == EVOI_SPARSE)
        APPEND(columns, evo_column, "brain", EVO_U32, tail + offsetof(evoi_tail, links),
               EVO_HERITABLE | EVO_HIDDEN, .max = UINT32_MAX, .help = "The links of its network");
    if (mind == EVOI_SPARSE || mind == EVOI_RECURRENT)
        APPEND(columns, evo_column, "signals", EVO_F32, tail + offsetof(evoi_tail, signals),
               EVO_HIDDEN, .help = "What its brain carries into the next step");
    if (mind != EVOI_GRAPH)
        return;
    APPEND(columns, evo_column, "brain", EVO_GENOME, tail + offsetof(evoi_tail, graphs),
           EVO_HERITABLE, .help = "Its network");
    APPEND(columns, evo_column, "compiled_brain", EVO_BRAIN, tail + offsetof(evoi_tail, brains),
           EVO_DERIVED | EVO_SCRATCH, .help = "Its network, ready to run");
}

static void define_agents(builder *b)
{
    static const char *const headings[] = {"up", "right", "down", "left", NULL};
    static const uint32_t flags[EVOI_ROLES] = {[EVOI_A_FIELD] = EVO_STATISTIC,
                                               [EVOI_A_GENE] =
                                                   EVO_HERITABLE | EVO_STATISTIC | EVO_SPREAD,
                                               [EVOI_A_MEMORY] = EVO_HIDDEN};
    evoi_rules *rules = b->rules;
    evo_array columns = {0};
    if (rules->of[EVOI_A_KIND].count > 1)
        APPEND(&columns, evo_column, "kind", EVO_U8, offsetof(evoi_state, kind),
               .labels = rules->kind_names, .help = "What it is");
    for (evoi_role role = EVOI_A_BODY; role <= EVOI_A_MEMORY; role++) {
        EACH(item, role)
        {
            evo_column column = column_of(item, flags[role]);
            column.labels = role == EVOI_A_BODY && item->max == 3 ? headings : NULL;
            append(b, &columns, &column, sizeof column);
        }
    }
    EACH(block, EVOI_A_BLOCK)
    APPEND(&columns, evo_column, block->name, EVO_NETWORKS,
           offsetof(evoi_state, weights)
               + (size_t)(block - rules->of[EVOI_A_BLOCK].items) * sizeof(void *),
           EVO_HERITABLE, 0, block->min, block->max,
           .network = {.units = {(uint32_t)block->length - 1, 1}}, .help = block->help);
    if (rules->of[EVOI_AN_ACTION].count > 0)
        define_brain(b, &columns);
    APPEND(&b->def->tables, evo_table, "agents", EVO_AGENTS, offsetof(evoi_state, agents), columns,
           "The living");
}

static void add_total(builder *b, evo_array *columns, const char *name, const char *help)
{
    // With one kind, the ledgers come first and are stored as they are shown.
    bool stored = b->rules->of[EVOI_A_KIND].count == 1
                  && b->rules->total_count < b->rules->of[EVOI_A_LEDGER].count;
    size_t at =
        b->rules->tail_at + offsetof(evoi_tail, totals) + b->rules->total_count++ * sizeof(double);
    APPEND(columns, evo_column, name, EVO_F64, at, (stored ? 0 : EVO_DERIVED) | EVO_STATISTIC,
           .min = stored ? -DBL_MAX : 0, .max = stored ? DBL_MAX : 0, .help = help);
}

// In the order in which evoi_rules_measure() fills them.
static void define_totals(builder *b)
{
    evoi_rules *rules = b->rules;
    size_t kinds = rules->of[EVOI_A_KIND].count,
           ledgers = kinds > 1 ? kinds * rules->of[EVOI_A_LEDGER].count : 0;
    evo_array columns = {0};
    EACH(ledger, EVOI_A_LEDGER)
    add_total(b, &columns, ledger->name, ledger->help);
    for (size_t i = 0; kinds > 1 && i < kinds; i++) {
        const char *kind = rules->of[EVOI_A_KIND].items[i].name;
        add_total(b, &columns, text(b, "%s_count", kind), "How many of this kind are alive");
        EACH(gene, EVOI_A_GENE)
        add_total(b, &columns, text(b, "%s_%s_mean", kind, gene->name), gene->help);
        EACH(ledger, EVOI_A_LEDGER)
        add_total(b, &columns, text(b, "%s_%s", kind, ledger->name), ledger->help);
    }
    EACH_EXTRA(count, EVOI_COUNT)
    {
        require(b, rules->of[EVOI_A_LAYER].items[count->layer].type == EVO_U8,
                "EVO_COUNT needs a layer of uint8_t or bool");
        append(b, &rules->counts, count, sizeof *count);
        add_total(b, &columns, count->name, count->help);
    }
    size_t ledgers_at =
        rules->tail_at + offsetof(evoi_tail, totals) + rules->total_count * sizeof(double);
    if (ledgers > 0)
        APPEND(&columns, evo_column, "ledgers", EVO_I64, ledgers_at, EVO_HIDDEN, ledgers,
               .help = "By ledger and kind, in units of 2^-24");
    EACH(input, EVOI_AN_INPUT)
    {
        evo_column column = column_of(input, 0);
        append(b, &columns, &column, sizeof column);
    }
    b->def->state_size = ledgers_at + ledgers * sizeof(int64_t);
    if (columns.count > 0)
        APPEND(&b->def->tables, evo_table, "totals", EVO_SINGLE, 0, columns,
               "The whole world's numbers");
}

static void define_cells(builder *b)
{
    evo_array columns = {0};
    EACH(layer, EVOI_A_LAYER)
    {
        evo_column column = column_of(layer, layer == b->rules->labelled ? 0 : EVO_STATISTIC);
        column.flags = layer->colour == EVO_DERIVED_LAYER ? EVO_DERIVED : column.flags;
        column.labels = layer == b->rules->labelled ? b->labels.items : NULL;
        append(b, &columns, &column, sizeof column);
    }
    APPEND(&b->def->tables, evo_table, "cells", EVO_GRID, offsetof(evoi_state, cells), columns,
           "The ground");
}

static void define_legend(builder *b)
{
    evoi_rules *rules = b->rules;
    evo_array *legend = &b->def->legend;
    EACH(kind, EVOI_A_KIND)
    APPEND(legend, evo_legend, kind->name, kind->name[0], kind->colour);
    EACH_EXTRA(label, EVOI_LABEL)
    {
        const evoi_item *layer = &rules->of[EVOI_A_LAYER].items[label->layer];
        require(b, layer->type == EVO_U8 && (!rules->labelled || rules->labelled == layer),
                "only one layer may have labels, and it must be of uint8_t or bool");
        require(b, !label->colour || rules->painted == b->labels.count,
                "labels with no colour must come last");
        rules->labelled = layer;
        APPEND(&b->labels, const char *, label->name);
        rules->painted += label->colour != 0;
        if (label->colour)
            APPEND(legend, evo_legend, label->name, label->glyph, label->colour);
    }
    require(b, !rules->labelled || rules->labelled->max + 1 == (double)b->labels.count,
            "a layer with labels needs one for each value from 0 to its max");
    APPEND(&b->labels, const char *, NULL);
    EACH(layer, EVOI_A_LAYER)
    if (layer != rules->labelled && layer->colour != EVO_DERIVED_LAYER)
        APPEND(legend, evo_legend, layer->name, '.', layer->colour);
    EACH_EXTRA(decoration, EVOI_DECORATION)
    {
        APPEND(legend, evo_legend, decoration->name, decoration->glyph, decoration->colour);
        append(b, &rules->decorations, decoration, sizeof *decoration);
    }
    rules->legend = *legend;
}

// Each of `items` is an optional argument, after the `fixed` ones.
static void define_command(builder *b, evo_command command, const evo_param *fixed, size_t count,
                           evoi_items items)
{
    for (size_t i = 0; i < count; i++)
        append(b, &command.arguments, &fixed[i], sizeof *fixed);
    for (size_t i = 0; i < items.count; i++)
        if (&items.items[i] != b->rules->labelled)
            APPEND(&command.arguments, evo_param, items.items[i].name, EVO_REAL,
                   offsetof(evoi_arguments, values) + i * sizeof(double), NAN,
                   evoi_settable(&items.items[i], items.items[i].min),
                   evoi_settable(&items.items[i], items.items[i].max), .help = items.items[i].help);
    command.arguments_size = sizeof(evoi_arguments);
    if (items.count > 0)
        append(b, &b->def->commands, &command, sizeof command);
}

#define AT(field) offsetof(evoi_arguments, field)
static const evo_param place[] = {
    {"x", EVO_REAL, AT(x), .max = 1e6, .required = true, .help = "How far from the left"},
    {"y", EVO_REAL, AT(y), .max = 1e6, .required = true, .help = "How far from the top"},
};

// The choices of `with` are the labels, by value. Where there are other layers to paint, one more
// leaves the labelled one alone.
static void define_paint(builder *b)
{
    const evoi_rules *rules = b->rules;
    evo_array choices = {0}, *controls = &b->def->controls;
    bool alone = rules->shown.count == 1;
    for (size_t i = 0; i < rules->painted && !b->error.status; i++)
        APPEND(&choices, const char *, ((const char *const *)b->labels.items)[i]);
    APPEND(&choices, const char *, alone ? NULL : "same");
    APPEND(&choices, const char *, NULL);
    const evo_param brush[] = {
        place[0],
        place[1],
        {"radius", EVO_REAL, AT(radius), .max = 65536, .help = "0 paints one cell"},
        {"with", EVO_CHOICE, AT(with), alone ? rules->painted > 1 : (double)rules->painted,
         .choices = choices.items, .help = "What the cells become"},
    };
    define_command(
        b, (evo_command){"paint", evoi_rules_paint, .help = "Sets the cells around a place"}, brush,
        rules->painted ? 4 : 3, rules->shown);

    EACH_EXTRA(own, EVOI_BRUSH)
    {
        require(b, rules->shown.count > 0, "EVO_BRUSH needs LAYERS to paint");
        APPEND(controls, evo_control, own->name, EVO_GESTURE_DRAG, "paint", own->settings);
    }
    if (controls->count > 0)
        return;
    EACH_EXTRA(label, EVOI_LABEL)
    if (label->colour)
        APPEND(controls, evo_control, label->name, EVO_GESTURE_DRAG, "paint",
               text(b, "with=%s", label->name));
    EACH(layer, EVOI_A_LAYER)
    if (layer != rules->labelled && layer->colour != EVO_DERIVED_LAYER) {
        char most[EVOI_NUMBER_MAX];
        APPEND(controls, evo_control, layer->name, EVO_GESTURE_DRAG, "paint",
               text(b, "%s=%s", layer->name,
                    evoi_format_double(most, evoi_settable(layer, layer->max))));
        APPEND(controls, evo_control, text(b, "no_%s", layer->name), EVO_GESTURE_DRAG, "paint",
               text(b, "%s=0", layer->name));
    }
}

static void define_reports(builder *b)
{
    static const evo_param header[] = {
        {"header", EVO_FLAG, AT(header), true, .help = "False suits appending to earlier steps"}};
    if (b->rules->declared.on_grid || b->rules->of[EVOI_A_LAYER].count > 0) {
        APPEND(&b->def->reports, evo_command, "cell", evoi_rules_cell, EVO_ARRAY(place),
               sizeof(evoi_arguments), "What a cell holds; on a grid, also who stands there");
        APPEND(&b->def->controls, evo_control, "cell", EVO_GESTURE_HOVER, "cell", NULL);
    }
    if (b->rules->of[EVOI_AN_ACTION].count > 0)
        APPEND(&b->def->reports, evo_command, "decisions", evoi_rules_decisions, EVO_ARRAY(header),
               sizeof(evoi_arguments), "CSV of what each agent senses, and what its brain says");
}

static void define_commands(builder *b)
{
    static const evo_param who[] = {
        {"id", EVO_INTEGER, AT(id), 1, 1, 0x1p53, .required = true, .help = "A living agent"}};
    const evoi_rules *rules = b->rules;
    define_paint(b);
    define_command(
        b, (evo_command){"edit", evoi_rules_edit, .help = "Sets an agent's place, fields or genes"},
        who, 1, rules->numbers);
    define_command(b,
                   (evo_command){"input", evoi_rules_input,
                                 .help = "Sets what the rules read as their inputs"},
                   NULL, 0, rules->of[EVOI_AN_INPUT]);
    size_t axes = 0;
    EACH(input, EVOI_AN_INPUT)
    axes += strcmp(input->name, "x") == 0 || strcmp(input->name, "y") == 0;
    if (axes == 2)
        APPEND(&b->def->controls, evo_control, "point", EVO_GESTURE_DRAG, "input", NULL);
}

static void define_names(builder *b)
{
    evoi_rules *rules = b->rules;
    evo_model_def *def = b->def;
    bool several = rules->of[EVOI_A_KIND].count > 1;
    uint32_t listed = 0;
    for (uint32_t phase = 0; phase < b->plan.count && !b->error.status; phase++) {
        const evoi_phase *each = &b->plan.phases[phase];
        if (each->type >= EVOI_FOUND && each->type <= EVOI_BEGIN && listed >> each->type & 1)
            require(
                b, false,
                text(b, "%s would never run, since an earlier rule has its setting", each->name));
        listed |= 1u << each->type;
    }
    bool ages = listed >> EVOI_GENERATION & ~listed >> EVOI_RETIRE & 1;
    evo_array headlines = {0};
    if (!several)
        APPEND(&headlines, const char *, "population");
    EACH(kind, EVOI_A_KIND)
    {
        ages |= strcmp(kind->help, "0") != 0;
        if (several)
            APPEND(&headlines, const char *, text(b, "%s_count", kind->name));
    }
    for (evoi_role role = EVOI_A_GENE; role >= EVOI_A_FIELD; role--)
        EACH(item, role)
    if (headlines.count < 6)
        APPEND(&headlines, const char *, text(b, "%s_mean", item->name));
    APPEND(&headlines, const char *, NULL);
    def->headlines = b->plan.headlines ? b->plan.headlines : headlines.items;
    rules->old_age = (uint8_t)(rules->of[EVOI_A_CAUSE].count + 1);
    rules->kind_names = names_of(b, EVOI_A_KIND, "", NULL, NULL);
    def->causes = names_of(b, EVOI_A_CAUSE, "", NULL, ages ? "old_age" : NULL);
    def->encounters = names_of(b, EVOI_AN_ENCOUNTER, "", NULL, NULL);
    def->milestones = names_of(b, EVOI_AN_ENCOUNTER, "first_", "first_birth", NULL);
    def->senses = rules->sense_names = names_of(b, EVOI_A_SENSE, "", NULL, NULL);
    def->actions = names_of(b, EVOI_AN_ACTION, "", NULL, NULL);
    def->group = several ? evoi_rules_group : NULL;
}

static void leave_room(builder *b, evo_array *array, size_t size)
{
    void *items = take(b, array->count + 16, size);
    if (items && array->count)
        memcpy(items, array->items, array->count * size);
    *array = (evo_array){items, array->count, size};
}

// A world that gives its senses other names cannot know of those that a variant adds.
static void name_further_senses(builder *b)
{
    evo_array names = {0};
    const char *const *given = b->def->senses;
    for (size_t i = 0; i < b->rules->sense_count && !b->error.status; i++)
        APPEND(&names, const char *, given &&*given ? *given++ : b->rules->sense_names[i]);
    APPEND(&names, const char *, NULL);
    b->def->senses = given && *given ? b->def->senses : names.items;
}

static void define(builder *b)
{
    const evoi_declarations *declared = &b->rules->declared;
    *b->def = (evo_model_def){sizeof *b->def,           declared->name,
                              declared->help,           .start = evoi_rules_start,
                              .step = evoi_rules_step,  .verify = evoi_rules_verify,
                              .draw = evoi_rules_draw,  .spawn = evoi_rules_spawn,
                              .brain = evoi_rules_brain};
    b->rules->tail_at = (declared->state_size + 15) / 16 * 16;
    sort_items(b);
    define_params(b);
    define_names(b);
    define_legend(b);
    define_agents(b);
    if (b->rules->of[EVOI_A_BODY].count > 0)
        define_cells(b);
    define_totals(b);
    define_commands(b);
    define_reports(b);
    b->def->pace = b->plan.pace;
    b->def->rules_version = b->plan.rules_version;
    if (b->plan.define) {
        for (size_t i = 0; i < b->def->tables.count; i++)
            leave_room(b, &((evo_table *)b->def->tables.items)[i].columns, sizeof(evo_column));
        leave_room(b, &b->def->tables, sizeof(evo_table));
        leave_room(b, &b->def->commands, sizeof(evo_command));
        if (!b->error.status)
            b->plan.define(b->def);
        name_further_senses(b);
        if (b->def->step != evoi_rules_step && b->plan.count > 0)
            require(b, false,
                    text(b, "%s would never run, since the world has a step of its own",
                         b->plan.phases[0].name));
    }
    b->rules->layout = b->def->layout;
    b->def->layout = evoi_rules_layout;
    b->rules->measure = b->def->measure;
    b->def->measure = evoi_rules_measure;
    b->rules->rebuild = b->def->rebuild;
    b->def->rebuild = evoi_rules_rebuild;
}

evo_status evoi_rules_bind(const evoi_rules *rules, void *state, evo_error *error)
{
    evoi_plan plan;
    rules->declared.bind(state);
    evoi_rules_plan(rules, state, 0, &plan);
    *error = plan.refusal;
    return error->status;
}

static void destroy(evoi_rules *rules)
{
    evoi_scratch_free(&rules->memory);
    free(rules);
}

evo_status evo_registry_add_rules(evo_registry *registry, const evoi_declarations *declarations,
                                  evo_error *error)
{
    if (!registry || !declarations)
        return EVOI_NULL_ARGUMENT(error);
    if (declarations->layout_version != EVOI_LAYOUT_VERSION)
        return EVOI_FAIL(
            error, EVO_INVALID,
            "this world was compiled with the rules.h of another release; compile it again");
    evo_model_def def;
    builder b = {calloc(1, sizeof *b.rules), .def = &def};
    if (!b.rules)
        return EVOI_NO_MEMORY(error);
    b.rules->declared = *declarations;
    b.rules->heap.budget = SIZE_MAX / 2;
    b.rules->memory.heap = &b.rules->heap;
    define(&b);
    evo_model *model;
    evo_status status = b.error.status ? EVOI_FAIL(error, b.error.status, "model \"%s\": %s",
                                                   declarations->name, b.error.message)
                                       : evoi_registry_add(registry, &def, &model, error);
    if (status) {
        destroy(b.rules);
        return status;
    }
    model->rules = b.rules;
    model->destroy_rules = destroy;
    return EVO_OK;
}

const evoi_declarations *evo_model_rules(const evo_model *model)
{
    return model && model->rules ? &model->rules->declared : NULL;
}
