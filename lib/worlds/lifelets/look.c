// What users see of the world: its picture and its reports.
#include "lifelets.h"

#include <inttypes.h>
#include <string.h>

// Things are drawn larger than life where they would otherwise be lost in a pixel.

// The legend's entries after those of the breeds.
enum { GROUND = USERS_OWN + 1, GROWN, REMAINS, CALL, BLOW, GIFT };
enum { FLASH_STEPS = 4, BODY_RADIUS = 6, BAR_LENGTH = 16 };

// Pixels a unit from which symbols are legible, and from which there is room for each one's
// details.
#define SYMBOL_SCALE 0.3
#define DETAIL_SCALE 1.5

const evo_legend evoi_lifelets_legend[] = {
    [GRAZER] = {"grazer", 'g', 0xf5e94a},   [RAIDER] = {"raider", 'r', 0xe8590c},
    [CRIER] = {"crier", 'c', 0x7a4df0},     [THORN] = {"thorn", 't', 0xd9b98a},
    [EVOLVER] = {"evolver", 'e', 0x5cc8ff}, [USERS_OWN] = {"other race", 'u', 0xf0f0f0},
    [GROUND] = {"ground", 0, 0x171d26},     [GROWN] = {"food", '.', 0x24805c},
    [REMAINS] = {"remains", '%', 0x5a4a7a}, [CALL] = {"call", 0, 0x8794a6},
    [BLOW] = {"blow", 0, 0xffffff},         [GIFT] = {"gift", 0, 0x7dffb0},
};

typedef struct canvas {
    evo_step *step;
    const world *w;
    double scale;
    uint32_t colours[MAX_RACES];
} canvas;

static float at_least(const canvas *c, double length, double pixels)
{
    return (float)clamp(pixels / c->scale, length, length + c->w->rules.world_radius / 50);
}

static uint32_t faded(uint32_t colour, double opacity)
{
    return (uint32_t)(255 * (1 - opacity)) << 24 | colour;
}

static evo_shape mark(double x, double y, uint32_t legend)
{
    return (evo_shape){(float)x, (float)y, .colour = evoi_lifelets_legend[legend].colour,
                       .legend = legend};
}

// A race that is entered again has its channels shuffled, so that the two can be told apart.
static uint32_t colour_of(const world *w, size_t race)
{
    const evo_race *own = &w->lineup[race].definition;
    uint32_t colour = own->colour & 0xffffff;
    if (colour == 0)
        colour = evoi_lifelets_legend[w->lineup[race].breed].colour;
    for (size_t earlier = 0; earlier < race; earlier++)
        if (strcmp(w->lineup[earlier].definition.name, own->name) == 0)
            colour = ((colour << 8 | colour >> 16) & 0xffffff) ^ 0x002000;
    return colour;
}

static void draw_ground_and_food(const canvas *c)
{
    const world *w = c->w;
    evo_shape ground = mark(0, 0, GROUND);
    ground.radius = (float)w->rules.world_radius;
    evo_step_shape(c->step, EVO_SHAPE_DISC, &ground);
    for (size_t i = 0; i < w->food.rows.count; i++) {
        evo_shape piece = mark(w->food.x[i], w->food.y[i], w->food.remains[i] ? REMAINS : GROWN);
        piece.radius = at_least(c, w->food.remains[i] ? 4 : 2.5, 1);
        evo_step_shape(c->step, EVO_SHAPE_DISC, &piece);
    }
}

static void draw_calls(const canvas *c, evo_shape_type type)
{
    const world *w = c->w;
    for (size_t i = 0; i < w->messages.rows.count; i++) {
        double age = w->messages.age[i], left = 1 - (age - 1) / w->messages.lifetime[i];
        evo_shape call = mark(w->messages.x[i], w->messages.y[i], CALL);
        call.colour =
            faded(c->colours[w->messages.race[i]], (type == EVO_SHAPE_RING ? 0.4 : 0.8) * left);
        call.radius =
            type == EVO_SHAPE_RING ? (float)(w->rules.message_speed * age) : at_least(c, 5, 4);
        call.width = at_least(c, 1, 1);
        call.text[0] = (char)(type == EVO_SHAPE_LABEL ? w->messages.symbol[i] : 0);
        evo_step_shape(c->step, type, &call);
    }
}

static void draw_sight(const canvas *c)
{
    const world *w = c->w;
    for (size_t row = 0; row < w->lifelets.count; row++) {
        evo_shape ring = mark(w->x[row], w->y[row], breed_of(w, row));
        ring.colour = faded(c->colours[w->race[row]], 0.12);
        ring.radius = (float)w->sight[row];
        ring.width = at_least(c, 0.5, 1);
        evo_step_shape(c->step, EVO_SHAPE_RING, &ring);
    }
}

static void draw_bodies(const canvas *c)
{
    const world *w = c->w;
    for (size_t row = 0; row < w->lifelets.count; row++) {
        evo_shape body = mark(w->x[row], w->y[row], breed_of(w, row));
        body.colour = c->colours[w->race[row]];
        body.radius = at_least(c, BODY_RADIUS, 2);
        body.id = w->lifelets.id[row];
        evo_step_shape(c->step, EVO_SHAPE_DISC, &body);
    }
}

static void draw_line(const canvas *c, evo_shape line, double dx, double dy)
{
    line.x2 = line.x + (float)dx;
    line.y2 = line.y + (float)dy;
    line.width = at_least(c, 1.2, 1);
    evo_step_shape(c->step, EVO_SHAPE_LINE, &line);
}

static void draw_flash(const canvas *c, size_t row, uint64_t done_at, uint64_t id, uint32_t legend)
{
    const world *w = c->w;
    if (done_at == 0 || evo_step_time(c->step) - done_at >= FLASH_STEPS)
        return;
    size_t other = evo_step_find(c->step, LIFELETS, id);
    if (other != EVO_NO_ROW)
        draw_line(c, mark(w->x[row], w->y[row], legend), w->x[other] - w->x[row],
                  w->y[other] - w->y[row]);
}

// Bars of health and energy in the colours of what spends or fills them, and the move asked for.
static void draw_details(const canvas *c, size_t row)
{
    const world *w = c->w;
    const rules *r = &w->rules;
    double left = w->x[row] - BAR_LENGTH / 2.0, top = w->y[row] - BODY_RADIUS - 5;
    double full = r->energy_max > 0 ? r->energy_max : r->initial_energy;
    draw_line(c, mark(left, top, BLOW),
              BAR_LENGTH * clamp(w->health[row] / r->initial_health, 0, 1), 0);
    draw_line(c, mark(left, top + 2.5, GIFT), BAR_LENGTH * clamp(w->energy[row] / full, 0, 1), 0);
    draw_line(c, mark(w->x[row], w->y[row], CALL), 5 * w->wanted_vx[row], 5 * w->wanted_vy[row]);
}

void evoi_lifelets_draw(evo_step *step)
{
    const world *w = evo_step_state(step);
    double reach = 1.01 * w->rules.world_radius;
    evo_frame frame = {-reach, -reach, 2 * reach, 2 * reach, .background = 0x090b0f};
    canvas c = {step, w, .scale = evo_step_frame(step, &frame)};
    for (size_t race = 0; race < w->races.rows.count; race++)
        c.colours[race] = colour_of(w, race);

    draw_ground_and_food(&c);
    if (c.scale >= DETAIL_SCALE)
        draw_sight(&c);
    draw_calls(&c, EVO_SHAPE_RING);
    if (c.scale >= SYMBOL_SCALE)
        draw_calls(&c, EVO_SHAPE_LABEL);
    draw_bodies(&c);
    for (size_t row = 0; row < w->lifelets.count; row++) {
        draw_flash(&c, row, w->struck_at[row], w->attack_target[row], BLOW);
        draw_flash(&c, row, w->gave_at[row], w->gift_target[row], GIFT);
        if (c.scale >= DETAIL_SCALE)
            draw_details(&c, row);
    }
}

typedef struct arguments {
    int64_t id;
    bool header;
} arguments;

#define AT(field) offsetof(arguments, field)

static const evo_param lifelet_arguments[] = {
    {"id", EVO_INTEGER, AT(id), 1, 1, 0x1p53, .required = true, .help = "Which lifelet"},
};

static const evo_param table_arguments[] = {
    {"header", EVO_FLAG, AT(header), true, .help = "False suits appending to earlier steps"},
};

static void list_races(evo_step *step, const void *fields)
{
    const world *w = evo_step_state(step);
    evoi_lifelets_measure(step);
    (void)fields;
    evo_step_report_columns(step, EVO_I64, "step");
    evo_step_report_columns(step, EVO_STRING, "race");
    evo_step_report_columns(step, EVO_I64, "population");
    evo_step_report_columns(step, EVO_F64, "energy_mean generation_mean food_eaten remains_eaten");
    evo_step_report_columns(step, EVO_I64,
                            "calls gifts blows fouls children newcomers deaths_starved "
                            "deaths_killed deaths_old_age deaths_decay");
    const double *const amounts[] = {w->races.energy_mean, w->races.generation_mean,
                                     w->races.food_eaten, w->races.remains_eaten};
    const uint64_t *const counts[] = {w->races.calls, w->races.gifts,    w->races.blows,
                                      w->races.fouls, w->races.children, w->races.newcomers};
    for (size_t race = 0; race < w->races.rows.count; race++) {
        evo_step_report_number(step, (double)evo_step_time(step));
        evo_step_report_text(step, w->races.name[race]);
        evo_step_report_number(step, (double)w->races.members[race]);
        for (size_t i = 0; i < sizeof amounts / sizeof *amounts; i++)
            evo_step_report_number(step, round(100 * amounts[i][race]) / 100);
        for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
            evo_step_report_number(step, (double)counts[i][race]);
        for (size_t fate = LIVES + 1; fate < FATES; fate++)
            evo_step_report_number(step, (double)w->races.deaths[fate][race]);
    }
}

static void describe_lifelet(evo_step *step, const void *fields)
{
    const world *w = evo_step_state(step);
    uint64_t id = (uint64_t)((const arguments *)fields)->id;
    size_t row = evo_step_find(step, LIFELETS, id);
    if (row == EVO_NO_ROW) {
        evo_step_fail(step, EVO_INVALID, "no living lifelet has id %" PRIu64, id);
        return;
    }
    evo_buffer *output = evo_step_output(step);
    evo_buffer_print(output, "lifelet %" PRIu64 "\nrace ", id);
    evo_buffer_quote(output, w->races.name[w->race[row]], EVO_SYNTAX_TERMINAL);
    evo_buffer_print(output,
                     "\nage %" PRIu64 "\nplace %.1f %.1f\nhealth %.1f\nenergy %.1f\nsight %.1f\n"
                     "asked to move %.2f %.2f%s\n",
                     w->age[row], w->x[row], w->y[row], w->health[row], w->energy[row],
                     w->sight[row], w->wanted_vx[row], w->wanted_vy[row],
                     w->blocked[row] ? ", which the edge refused" : "");
    if (w->symbol[row])
        evo_buffer_print(output, "called %c in step %" PRIu64 "\n", w->symbol[row],
                         w->called_at[row]);
    if (w->gave_at[row])
        evo_buffer_print(output, "gave to %" PRIu64 " in step %" PRIu64 "\n", w->gift_target[row],
                         w->gave_at[row]);
    if (w->struck_at[row])
        evo_buffer_print(output, "struck %" PRIu64 " in step %" PRIu64 "\n", w->attack_target[row],
                         w->struck_at[row]);
}

const evo_command evoi_lifelets_reports[] = {
    {"races", list_races, EVO_ARRAY(table_arguments), sizeof(arguments),
     "CSV of each race's figures since the start"},
    {"agent", describe_lifelet, EVO_ARRAY(lifelet_arguments), sizeof(arguments),
     "A lifelet's state, and what it last did"},
};
