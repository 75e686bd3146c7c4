// What a user can ask about blobs.
#include "blobs.h"

#include <inttypes.h>

typedef struct arguments {
    int64_t id, other;
    bool header;
} arguments;

static const evo_param pair[] = {
    {"id", EVO_INTEGER, offsetof(arguments, id), 1, 1, 0x1p53, .required = true,
     .help = "Which blob"},
    {"other", EVO_INTEGER, offsetof(arguments, other), 1, 1, 0x1p53, .required = true,
     .help = "The blob that it meets"},
};

static const evo_param table_arguments[] = {
    {"header", EVO_FLAG, offsetof(arguments, header), true,
     .help = "False suits appending to earlier steps"},
};

#define TRAIT_NAME(index, name, ...) #name,
static const char *const number_names[] = {EACH_NUMBER(TRAIT_NAME)};
static const char *const switch_names[] = {EACH_SWITCH(TRAIT_NAME)};
static const char *const attitude_names[] = {"friendly", "neutral", "wary", "hostile"};

static void describe_blob(evo_step *step, const void *fields)
{
    const world *w = evo_step_state(step);
    size_t row = evoi_blobs_row(step, ((const arguments *)fields)->id);
    if (row == EVO_NO_ROW)
        return;
    evo_buffer *output = evo_step_output(step);
    evo_buffer_print(output, "name %s\nage %" PRIu32 "\nchildren %" PRIu32 "\n",
                     evoi_blobs_name(w, row).text, w->age[row], w->blobs.children[row]);
    evo_buffer_print(output, "power %.0f of %.0f\nreserve %.0f\n", w->power[row],
                     threshold_of(w, row), w->reserve[row]);
    evo_buffer_print(output, "damage %.3g of %.3g\nmaturity %.3g\n", w->damage[row],
                     w->rules.toughness * w->radius[row], w->maturity[row]);
    for (int i = 0; i < NUMBERS; i++)
        evo_buffer_print(output, "%s %.3g\n", number_names[i], w->trait[i][row]);
    evo_buffer_print(output, "immunity %08" PRIx32 "\n", w->immunity[row]);
    for (int i = 0; i < SWITCHES; i++)
        if (w->has[i][row])
            evo_buffer_print(output, "has %s\n", switch_names[i]);
}

static void list_names(evo_step *step, const void *fields)
{
    const world *w = evo_step_state(step);
    (void)fields;
    evo_step_report_columns(step, EVO_I64, "step id");
    evo_step_report_columns(step, EVO_STRING, "name");
    for (size_t row = 0; row < w->blobs.count; row++) {
        evo_step_report_number(step, (double)evo_step_time(step));
        evo_step_report_number(step, (double)w->blobs.id[row]);
        evo_step_report_text(step, evoi_blobs_name(w, row).text);
    }
}

static void describe_meeting(evo_step *step, const void *fields)
{
    const world *w = evo_step_state(step);
    const arguments *given = fields;
    size_t a = evoi_blobs_row(step, given->id);
    size_t b = evoi_blobs_row(step, given->other);
    if (evo_step_failed(step))
        return;
    evo_buffer *output = evo_step_output(step);
    meeting meeting = evoi_blobs_meet(w, a, b);
    if (meeting.link < LINE)
        evo_buffer_print(output, "link %d\n", meeting.link);
    else
        evo_buffer_print(output, "link none\n");
    evo_buffer_print(output, "distance %.4f\nattitudes %s %s\nblows %.4g %.4g\n",
                     evoi_blobs_distance(w, a, b), attitude_names[meeting.attitude[0]],
                     attitude_names[meeting.attitude[1]], meeting.blow[0], meeting.blow[1]);
}

const evo_command evoi_blobs_reports[] = {
    {"agent", describe_blob, {pair, 1, sizeof *pair}, sizeof(arguments), "Name, state and traits"},
    {"names", list_names, EVO_ARRAY(table_arguments), sizeof(arguments),
     "CSV of each living blob's id and name"},
    {"meeting", describe_meeting, EVO_ARRAY(pair), sizeof(arguments),
     "How near in kin and looks two blobs are, and what they would make of each other"},
};
