// What users see of the world: its picture and its reports.
#include "lifelets.h"

#include <inttypes.h>

// The legend's entries after those of the breeds.
enum { GROUND = USERS_OWN + 1, GROWN, REMAINS, CALL, BLOW, GIFT };
enum { FLASH_STEPS = 4, BODY = 6, BAR = 16 };

// Pixels a unit from which symbols are legible, and from which there is room for details.
#define SYMBOL_SCALE 0.3
#define DETAIL_SCALE 1.5

static const evo_legend legend[] = {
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

// Things are drawn larger than life where they would otherwise be lost in a pixel.
static float at_least(const canvas *c, double length, double pixels)
{
    return (float)evo_clamp(pixels / c->scale, length, length + c->w->params.world_radius / 50);
}

static evo_shape mark(const canvas *c, double x, double y, double radius, uint32_t entry)
{
    return (evo_shape){(float)x,
                       (float)y,
                       .radius = (float)radius,
                       .width = at_least(c, 1, 1),
                       .colour = legend[entry].colour,
                       .legend = entry};
}

static void draw_as(const canvas *c, evo_shape_type type, evo_shape shape, size_t race,
                    double opacity)
{
    shape.colour = (uint32_t)(255 * (1 - opacity)) << 24 | c->colours[race];
    evo_step_shape(c->step, type, &shape);
}

static void draw_line(const canvas *c, double x, double y, double dx, double dy, uint32_t entry)
{
    evo_shape line = mark(c, x, y, 0, entry);
    line.x2 = (float)(x + dx);
    line.y2 = (float)(y + dy);
    evo_step_shape(c->step, EVO_SHAPE_LINE, &line);
}

static void draw_calls(const canvas *c, evo_shape_type type)
{
    const messages *m = &c->w->messages;
    bool ring = type == EVO_SHAPE_RING;
    for (size_t i = 0; i < m->rows.count; i++) {
        double radius = ring ? c->w->params.message_speed * m->age[i] : at_least(c, 5, 4);
        evo_shape call = mark(c, m->x[i], m->y[i], radius, CALL);
        call.text[0] = (char)(ring ? 0 : m->symbol[i]);
        draw_as(c, type, call, m->race[i],
                (ring ? 0.4 : 0.8) * (1 - (m->age[i] - 1.0) / m->lifetime[i]));
    }
}

static void draw_flash(const canvas *c, const agent *me, uint64_t done_at, uint64_t id,
                       uint32_t entry)
{
    bool recent = done_at > 0 && evo_step_time(c->step) - done_at < FLASH_STEPS;
    size_t other = recent ? evo_step_find(c->step, LIFELETS, id) : EVO_NO_ROW;
    if (other != EVO_NO_ROW)
        draw_line(c, me->x, me->y, c->w->x[other] - me->x, c->w->y[other] - me->y, entry);
}

// Close up: bars of health and energy in the colours of what spends or fills them, and its move.
static void draw_deeds(const canvas *c, agent me)
{
    const evoi_params *p = &c->w->params;
    draw_flash(c, &me, me.struck_at, me.attack_target, BLOW);
    draw_flash(c, &me, me.gave_at, me.gift_target, GIFT);
    if (c->scale < DETAIL_SCALE)
        return;
    double left = me.x - BAR / 2.0, full = p->energy_max > 0 ? p->energy_max : p->initial_energy;
    draw_line(c, left, me.y - BODY - 5, BAR * fmin(me.health / p->initial_health, 1), 0, BLOW);
    draw_line(c, left, me.y - BODY - 2.5, BAR * fmin(me.energy / full, 1), 0, GIFT);
    draw_line(c, me.x, me.y, 5 * me.wanted_vx, 5 * me.wanted_vy, CALL);
}

static void draw(evo_step *step)
{
    const world *w = evo_step_state(step);
    double reach = 1.01 * w->params.world_radius;
    canvas c = {step, w,
                .scale = evo_step_frame(
                    step, &(evo_frame){-reach, -reach, 2 * reach, 2 * reach, 0x090b0f})};
    for (size_t race = 0; race < w->races.rows.count; race++) {
        uint32_t colour = w->lineup[race].colour & 0xffffff;
        colour = colour ? colour : legend[w->breeds[race]].colour;
        for (size_t earlier = 0; earlier < race; earlier++) // to tell it from itself, entered again
            if (strcmp(w->lineup[earlier].name, w->lineup[race].name) == 0)
                colour = ((colour << 8 | colour >> 16) & 0xffffff) ^ 0x002000;
        c.colours[race] = colour;
    }

    evo_shape disc = mark(&c, 0, 0, w->params.world_radius, GROUND);
    evo_step_shape(step, EVO_SHAPE_DISC, &disc);
    for (size_t i = 0; i < w->food.rows.count; i++) {
        bool dead = w->food.remains[i];
        disc = mark(&c, w->food.x[i], w->food.y[i], at_least(&c, dead ? 4 : 2.5, 1),
                    dead ? REMAINS : GROWN);
        evo_step_shape(step, EVO_SHAPE_DISC, &disc);
    }
    for (size_t row = 0; c.scale >= DETAIL_SCALE && row < w->agents.count; row++) {
        evo_shape sight = mark(&c, w->x[row], w->y[row], w->sight[row], w->breeds[w->race[row]]);
        draw_as(&c, EVO_SHAPE_RING, sight, w->race[row], 0.12);
    }
    draw_calls(&c, EVO_SHAPE_RING);
    if (c.scale >= SYMBOL_SCALE)
        draw_calls(&c, EVO_SHAPE_LABEL);
    for (size_t row = 0; row < w->agents.count; row++) {
        disc = mark(&c, w->x[row], w->y[row], at_least(&c, BODY, 2), w->breeds[w->race[row]]);
        disc.id = w->agents.id[row];
        draw_as(&c, EVO_SHAPE_DISC, disc, w->race[row], 1);
    }
    for (size_t row = 0; row < w->agents.count; row++)
        draw_deeds(&c, evo_agent_in(w, row));
}

// ---- Reports

static void list_races(evo_step *step, const void *header)
{
    const figures *f = &((const world *)evo_step_state(step))->races;
    (void)header;
    evoi_lifelets_measure(step);
    evo_step_report_columns(step, EVO_I64, "step");
    evo_step_report_columns(step, EVO_STRING, "race");
    evo_step_report_columns(step, EVO_I64, "population");
    evo_step_report_columns(step, EVO_F64, "energy_mean generation_mean food_eaten remains_eaten");
    evo_step_report_columns(step, EVO_I64,
                            "calls gifts blows fouls children newcomers deaths_starved "
                            "deaths_killed deaths_old_age deaths_decay");
    const double *amounts[] = {f->energy_mean, f->generation_mean, f->food_eaten, f->remains_eaten};
    const uint64_t *counts[] = {
        f->calls,     f->gifts,          f->blows,         f->fouls,          f->children,
        f->newcomers, f->deaths_starved, f->deaths_killed, f->deaths_old_age, f->deaths_decay};
    for (size_t race = 0; race < f->rows.count; race++) {
        evo_step_report_number(step, (double)evo_step_time(step));
        evo_step_report_text(step, f->name[race]);
        evo_step_report_number(step, (double)f->population[race]);
        for (size_t i = 0; i < sizeof amounts / sizeof *amounts; i++)
            evo_step_report_number(step, round(100 * amounts[i][race]) / 100);
        for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
            evo_step_report_number(step, (double)counts[i][race]);
    }
}

static void describe(evo_step *step, const void *id)
{
    const world *w = evo_step_state(step);
    size_t row = evo_step_find(step, LIFELETS, *(const uint64_t *)id);
    if (row == EVO_NO_ROW) {
        evo_step_fail(step, EVO_INVALID, "no living lifelet has id %" PRIu64,
                      *(const uint64_t *)id);
        return;
    }
    agent me = evo_agent_in(w, row);
    evo_buffer *out = evo_step_output(step);
    evo_buffer_print(out, "lifelet %" PRIu64 "\nrace ", me.id);
    evo_buffer_quote(out, w->races.name[me.race], EVO_SYNTAX_TERMINAL);
    evo_buffer_print(out,
                     "\nage %" PRIu64 "\nplace %.1f %.1f\nhealth %.1f\nenergy %.1f\nsight %.1f\n"
                     "asked to move %.2f %.2f%s\n",
                     me.age, me.x, me.y, me.health, me.energy, me.sight, me.wanted_vx, me.wanted_vy,
                     me.blocked ? ", which the edge refused" : "");
    if (is_symbol(me.symbol))
        evo_buffer_print(out, "called %c in step %" PRIu64 "\n", me.symbol, me.called_at);
    if (me.gave_at)
        evo_buffer_print(out, "gave to %" PRIu64 " in step %" PRIu64 "\n", me.gift_target,
                         me.gave_at);
    if (me.struck_at)
        evo_buffer_print(out, "struck %" PRIu64 " in step %" PRIu64 "\n", me.attack_target,
                         me.struck_at);
}

void evoi_lifelets_show(evo_model_def *def)
{
    static const evo_param header[] = {
        {"header", EVO_FLAG, 0, true, .help = "False suits appending to earlier steps"}};
    static const evo_param id[] = {
        {"id", EVO_INTEGER, 0, 1, 1, 0x1p53, .required = true, .help = "Which lifelet"}};
    static const evo_command reports[] = {
        {"races", list_races, EVO_ARRAY(header), sizeof(bool),
         "CSV of each race's figures since the start"},
        {"agent", describe, EVO_ARRAY(id), sizeof(int64_t),
         "A lifelet's state, and what it last did"},
    };
    static const evo_control controls[] = {
        {"food", EVO_GESTURE_DRAG, "feed", "pieces=3"},
        {"lifelet", EVO_GESTURE_CLICK, "spawn", NULL},
        {"portrait", EVO_GESTURE_INSPECT, "agent", NULL},
    };
    def->reports = (evo_array)EVO_ARRAY(reports);
    def->controls = (evo_array)EVO_ARRAY(controls);
    def->legend = (evo_array)EVO_ARRAY(legend);
    def->draw = draw;
}
