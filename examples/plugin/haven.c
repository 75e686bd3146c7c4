// Haven: a world in a plug-in. Agents with small evolved brains roam a grid for a lifetime, and
// those that end it near a corner are the parents of the next generation.
#include <evosim/evosim.h>

#include <math.h>
#include <string.h>

// clang-format off
enum sense {
    X, Y, EDGE_X, EDGE_Y, EDGE_NEAREST, HEADING_X, HEADING_Y, AGE, RHYTHM, NOISE, KIN_AHEAD,
    CROWD, CROWD_AHEAD, CROWD_ASIDE, SCENT, SCENT_AHEAD, SCENT_ASIDE,
    AGENT_DISTANCE, WALL_DISTANCE, WALL_AHEAD, WALL_ASIDE, SENSES
};
enum action {
    GO_X, GO_Y, EMIT, SET_ZEAL, SET_TEMPO, SET_SIGHT, GO_EAST, GO_WEST, GO_NORTH, GO_SOUTH,
    GO_AHEAD, GO_BACK, GO_LEFT, GO_RIGHT, GO_ASIDE, GO_ANYWHERE, ACTIONS, URGES = GO_EAST
};
// clang-format on
enum table { AGENTS, CELLS, TOTALS };
enum content { EMPTY, AGENT, WALL, BORDER = 4, CHOSEN = 6 }; // only an agent has the lowest bit
enum draw { DRAW_LIFE, DRAW_GENES, DRAW_PLACES, DRAW_PARENTS, DRAW_ORDER };
enum { MARGIN = 3 };    // cells of border around the grid, which spare the senses a check of bounds
enum { PATCH = 5 * 8 }; // the rows around an agent, each as wide as a vector
enum { FAR = 33, TEMPOS = 128, BATCH = 32, STAY = 8 };

// Eight headings, clockwise from east, and STAY.
static const int step_x[] = {1, 1, 0, -1, -1, -1, 0, 1, 0};
static const int step_y[] = {0, 1, 1, 1, 0, -1, -1, -1, 0};

typedef struct world {
    int64_t width, height, founders, lifespan, links, neurons, wall;
    double safe_radius, mutation_rate, survival;

    evo_agents agents;
    int32_t *x, *y;
    uint8_t *heading, *tempo, *sight, *move, *emits;
    uint32_t *genes, *wired;
    float *memory;
    evo_grid cells;
    uint8_t *scent, *contents, (*to_wall)[8];
    uint16_t *traces;
    uint32_t *occupant;

    evo_sparse shape;
    ptrdiff_t ahead[STAY + 1]; // from a cell to the next, by heading
    int16_t near[PATCH], pull[8][PATCH];
    evo_random luck;
    float age, rhythm[TEMPOS];
} world;

#define AT(field) offsetof(world, field)

static const evo_param params[] = {
    // name, type, field, default, min, max, live
    {"width", EVO_INTEGER, AT(width), 128, 4, 16384, .help = "Cells across"},
    {"height", EVO_INTEGER, AT(height), 128, 4, 16384, .help = "Cells down"},
    {"founders", EVO_INTEGER, AT(founders), 3000, 0, 1e8, .help = "Agents in a generation"},
    {"lifespan", EVO_INTEGER, AT(lifespan), 300, 1, 1e6, .help = "Steps in a generation"},
    {"links", EVO_INTEGER, AT(links), 24, 1, 1000, .help = "Genes, each a link in the brain"},
    {"neurons", EVO_INTEGER, AT(neurons), 5, 1, 128, .help = "Hidden neurons"},
    {"wall", EVO_INTEGER, AT(wall), 0, 0, 16384, .help = "Length of a wall down the middle"},
    {"safe_radius", EVO_REAL, AT(safe_radius), 0.25, 0.01, 1, true, .help = "A share of the width"},
    {"mutation_rate", EVO_REAL, AT(mutation_rate), 0.001, 0, 1, true, .help = "For each gene"},
};

static const evo_preset presets[] = {
    {"no_mutation", "mutation_rate=0", "Nothing mutates, as in a contest"},
};

static const evo_column agent_columns[] = {
    {"x", EVO_I32, AT(x), .help = "Cells from the left"},
    {"y", EVO_I32, AT(y), .help = "Cells from the top"},
    {"heading", EVO_U8, AT(heading), .max = 7, .help = "Its last move, clockwise from east"},
    {"tempo", EVO_U8, AT(tempo), .max = TEMPOS - 1, .help = "How slow its rhythm is"},
    {"sight", EVO_U8, AT(sight), .max = FAR - 1, .help = "How far it looks"},
    {"genes", EVO_U32, AT(genes), EVO_HERITABLE | EVO_HIDDEN, .max = UINT32_MAX, .help = "Links"},
    {"memory", EVO_F32, AT(memory), EVO_HIDDEN, .min = -1, .max = 1, .help = "Hidden signals"},
    {"wired", EVO_U32, AT(wired), EVO_DERIVED | EVO_HIDDEN, .help = "A bit for each sense in use"},
    {"move", EVO_U8, AT(move), EVO_SCRATCH, .help = "The heading it wants to take"},
    {"emits", EVO_U8, AT(emits), EVO_SCRATCH, .help = "Whether it leaves scent"},
};

static const evo_column cell_columns[] = {
    {"scent", EVO_U8, AT(scent), .help = "Pheromone"},
    {"contents", EVO_U8, AT(contents), EVO_DERIVED, .help = "0 empty, 1 agent, 2 wall, 4 border"},
    {"occupant", EVO_U32, AT(occupant), EVO_DERIVED | EVO_SCRATCH, .help = "That agent's row"},
    {"traces", EVO_U16, AT(traces), EVO_SCRATCH, .help = "128 times the scent, plus any agent"},
    {"to_wall", EVO_U8, AT(to_wall), EVO_DERIVED, .length = 8, .help = "Open cells, by heading"},
};

static const evo_column totals[] = {
    {"survival", EVO_F64, AT(survival), EVO_STATISTIC, .help = "Safe share of the last generation"},
};

static const evo_table tables[] = {
    [AGENTS] = {"agents", EVO_AGENTS, AT(agents), EVO_ARRAY(agent_columns), "The living"},
    [CELLS] = {"cells", EVO_GRID, AT(cells), EVO_ARRAY(cell_columns), "The grid, with a border"},
    [TOTALS] = {"totals", EVO_SINGLE, 0, EVO_ARRAY(totals), "How the population fares"},
};

static void layout(evo_step *step)
{
    const world *w = evo_step_state(step);
    size_t border = 2 * (size_t)MARGIN;
    evo_step_size_grid(step, CELLS, (size_t)w->width + border, (size_t)w->height + border);
    evo_step_size_column(step, AGENTS, "genes", (size_t)w->links);
    evo_step_size_column(step, AGENTS, "memory", (size_t)w->neurons);
}

static ptrdiff_t cell_at(const world *w, int64_t x, int64_t y)
{
    return (y + MARGIN) * (ptrdiff_t)w->cells.width + x + MARGIN;
}

static ptrdiff_t cell_of(const world *w, size_t row)
{
    return cell_at(w, w->x[row], w->y[row]);
}

static uint32_t *genes_of(const world *w, size_t row)
{
    return w->genes + row * (size_t)w->links;
}

// Above 0 in the safe zone, and 1 in a corner itself.
static double safety(const world *w, double x, double y)
{
    double dx = fmin(x, (double)w->width - 1 - x), dy = fmin(y, (double)w->height - 1 - y);
    return fmax(0, 1 - sqrt(dx * dx + dy * dy) / (w->safe_radius * (double)w->width));
}

// Sensing

static float lesser(float a, float b)
{
    return a < b ? a : b;
}

// The mean of the 21 cells around, and how they lean ahead and to the right. A cell's `traces` hold
// its scent above its agent, so that one sum serves both.
static inline void survey(const world *w, ptrdiff_t cell, int heading, float *in)
{
    int16_t patch[PATCH];
    for (ptrdiff_t row = 0; row < 5; row++)
        memcpy(patch + 8 * row, w->traces + cell + (row - 2) * w->ahead[2] - 2, 8 * sizeof *patch);
    int sum = 0, ahead = 64, aside = 64; // the crowd's part lies within 64 of 0
    for (int i = 0; i < PATCH; i++) {
        sum += patch[i] * w->near[i];
        ahead += patch[i] * w->pull[heading][i];
        aside += patch[i] * w->pull[(heading + 2) & 7][i];
    }
    static const float scales[] = {1 / 300.0f, 0.70710678f / 300}; // a diagonal step is longer
    float scale = scales[heading & 1];
    in[CROWD] = (float)(sum & 127) * (1.0f / 21);
    in[CROWD_AHEAD] = 0.5f + scale * (float)((ahead & 127) - 64);
    in[CROWD_ASIDE] = 0.5f + scale * (float)((aside & 127) - 64);
    in[SCENT] = (float)(sum >> 7) * (1.0f / 21 / 255);
    in[SCENT_AHEAD] = 0.5f + scale * (1.0f / 255) * (float)(ahead >> 7);
    in[SCENT_ASIDE] = 0.5f + scale * (1.0f / 255) * (float)(aside >> 7);
}

static float kinship(const world *w, size_t row, size_t other)
{
    const uint32_t *mine = genes_of(w, row), *theirs = genes_of(w, other);
    uint32_t unlike = 0;
    for (int64_t i = 0; i < w->links; i++) { // counts the bits that differ, in pairs, fours, bytes
        uint32_t bits = mine[i] ^ theirs[i];
        bits -= bits >> 1 & 0x55555555;
        bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
        unlike += ((bits + (bits >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
    }
    return 1 - lesser(1, (float)unlike / (float)(16 * w->links));
}

static float agent_distance(const uint8_t *cell, ptrdiff_t ahead, int range)
{
    int open = 0;
    while (open < range && *(cell += ahead) == EMPTY)
        open++;
    return *cell == AGENT ? (float)open / (float)range : 1;
}

static float wall_balance(const uint8_t *to_wall, int heading)
{
    int ahead = to_wall[heading & 7], behind = to_wall[(heading + 4) & 7];
    return (float)(4 + (ahead < 4 ? ahead : 4) - (behind < 4 ? behind : 4)) / 8;
}

// What all agents sense alike is worked out once a step.
static void prepare_senses(const evo_step *step, world *w)
{
    double age = (double)(evo_step_time(step) % (uint64_t)w->lifespan);
    w->luck = evo_step_random(step, DRAW_LIFE, 0);
    w->age = (float)((age + 1) / (double)w->lifespan);
    for (int tempo = 0; tempo < TEMPOS; tempo++) {
        double period = floor(2.5 + evo_exp(tempo / 18.0));
        w->rhythm[tempo] = (float)(0.5 - 0.5 * evo_cos(2 * EVO_PI * age / period));
    }
    for (size_t cell = 0; cell < w->cells.width * w->cells.height; cell++)
        w->traces[cell] = (uint16_t)(w->scent[cell] << 7 | (w->contents[cell] & AGENT));
}

// Every sense lies between 0 and 1.
static void sense(const world *w, size_t first, size_t count, const uint64_t *luck,
                  float senses[restrict][SENSES])
{
    for (size_t row = first; row < first + count; row++) {
        float *in = senses[row - first];
        int heading = w->heading[row], range = w->sight[row] + 1;
        ptrdiff_t cell = cell_of(w, row);
        in[X] = (float)w->x[row] * (1 / (float)(w->width - 1));
        in[Y] = (float)w->y[row] * (1 / (float)(w->height - 1));
        in[EDGE_X] = 2 * lesser(in[X], 1 - in[X]);
        in[EDGE_Y] = 2 * lesser(in[Y], 1 - in[Y]);
        in[EDGE_NEAREST] = lesser(in[EDGE_X], in[EDGE_Y]);
        in[HEADING_X] = (float)(step_x[heading] + 1) / 2;
        in[HEADING_Y] = (float)(step_y[heading] + 1) / 2;
        in[AGE] = w->age;
        in[RHYTHM] = w->rhythm[w->tempo[row]];
        in[NOISE] = (float)(luck[row - first] >> 51) / 8192;
        survey(w, cell, heading, in);
        in[WALL_DISTANCE] = lesser((float)w->to_wall[cell][heading] / (float)range, 1);
        in[WALL_AHEAD] = wall_balance(w->to_wall[cell], heading);
        in[WALL_ASIDE] = wall_balance(w->to_wall[cell], heading + 2);
        in[AGENT_DISTANCE] = in[KIN_AHEAD] = 0;
    }
    // Two are costly, and are left out if no link reads them.
    for (size_t row = first; row < first + count; row++) {
        float *in = senses[row - first];
        ptrdiff_t cell = cell_of(w, row), ahead = w->ahead[w->heading[row]];
        if (w->wired[row] >> AGENT_DISTANCE & 1)
            in[AGENT_DISTANCE] = agent_distance(w->contents + cell, ahead, w->sight[row] + 1);
        if (w->wired[row] >> KIN_AHEAD & w->contents[cell + ahead] & AGENT)
            in[KIN_AHEAD] = kinship(w, row, w->occupant[cell + ahead]);
    }
}

// Acting

// Twelve of the outputs are ways to move. They add up to two urges, and the rest are one each.
static void combine(const float *out, int heading, uint64_t luck, float *urges)
{
    float dx = (float)step_x[heading], dy = (float)step_y[heading];
    float ahead = out[GO_AHEAD] - out[GO_BACK];
    float aside = out[GO_ASIDE] + out[GO_RIGHT] - out[GO_LEFT];
    float east = out[GO_X] + out[GO_EAST] - out[GO_WEST] + ahead * dx - aside * dy;
    float south = out[GO_Y] + out[GO_SOUTH] - out[GO_NORTH] + ahead * dy + aside * dx;
    memcpy(urges, out, URGES * sizeof *urges);
    urges[GO_X] = east + out[GO_ANYWHERE] * (float)step_x[luck >> 48 & 7];
    urges[GO_Y] = south + out[GO_ANYWHERE] * (float)step_y[luck >> 48 & 7];
}

// A step of -1, 0 or 1, whose mean is `chance`.
static int stride(float chance, uint16_t luck)
{
    return (chance * 65536 > (float)luck) - (-chance * 65536 > (float)luck);
}

static void act(const world *w, size_t row, uint64_t luck, const float *urges)
{
    static const uint8_t headings[3][3] = {{5, 6, 7}, {4, STAY, 0}, {3, 2, 1}};
    // Zeal scales the chance of every deed. It is a sixth unless the brain says otherwise.
    float calm = 1.5f - urges[SET_ZEAL] / 2;
    float zeal = 1 / ((calm * calm) * (calm * calm)) - (calm - 1) / 16;
    float emit = zeal * (1 + urges[EMIT]) / 2;
    int dx = stride(zeal * urges[GO_X], (uint16_t)luck);
    int dy = stride(zeal * urges[GO_Y], (uint16_t)(luck >> 16));
    w->move[row] = headings[1 + dy][1 + dx];
    w->emits[row] = (emit > 0.5f) & (emit * 65536 > (float)(uint16_t)(luck >> 32));
    w->tempo[row] = (uint8_t)(63.5f + 63.5f * urges[SET_TEMPO]);
    w->sight[row] = (uint8_t)(16 + 16 * urges[SET_SIGHT]);
}

// One draw has bits enough for all that an agent leaves to chance in a step. Skipping to its own
// place in the step's stream costs less than a stream for each.
static uint64_t luck_of(const world *w, size_t row)
{
    return evo_random_bits(&(evo_random){w->luck.key, .draws = w->agents.id[row]});
}

static void decide(evo_step *step, size_t begin, size_t end, void *context)
{
    const world *w = context;
    float in[BATCH][SENSES], out[BATCH][ACTIONS], urges[BATCH * URGES];
    uint64_t luck[BATCH];
    for (size_t first = begin; first < end; first += BATCH) {
        size_t count = end - first < BATCH ? end - first : BATCH;
        for (size_t i = 0; i < count; i++) {
            __builtin_prefetch(w->to_wall[cell_of(w, first + i)]);
            luck[i] = luck_of(w, first + i);
        }
        sense(w, first, count, luck, in);
        evo_step_think_sparse(step, &w->shape, genes_of(w, first),
                              w->memory + first * w->shape.neurons, in[0], out[0], count);
        for (size_t i = 0; i < count; i++)
            combine(out[i], w->heading[first + i], luck[i], urges + i * URGES);
        for (size_t i = 0; i < count * URGES; i++)
            urges[i] /= sqrtf(1 + urges[i] * urges[i]); // into the range from -1 to 1
        for (size_t i = 0; i < count; i++)
            act(w, first + i, luck[i], urges + i * URGES);
    }
}

// Of two that want one cell, the first gets it, and the first and the last row take turns to start.
// With a copy of the state, the compiler need not read its pointers again after every store.
static void move_and_mark(world w, bool backwards)
{
    for (size_t turn = 0; turn < w.agents.count; turn++) {
        size_t row = backwards ? w.agents.count - 1 - turn : turn;
        ptrdiff_t from = cell_of(&w, row);
        for (int i = 0; w.emits[row] && i <= STAY; i++) {
            int scent = w.scent[from + w.ahead[i]] + (i == STAY ? 3 : 1);
            w.scent[from + w.ahead[i]] = (uint8_t)(scent < 255 ? scent : 255);
        }
        uint8_t move = w.move[row];
        if (w.contents[from + w.ahead[move]] != EMPTY)
            continue;
        w.contents[from] = EMPTY;
        w.contents[from + w.ahead[move]] = AGENT;
        w.occupant[from + w.ahead[move]] = (uint32_t)row;
        w.x[row] += step_x[move];
        w.y[row] += step_y[move];
        w.heading[row] = move;
    }
    for (size_t cell = 0; cell < w.cells.width * w.cells.height; cell++) {
        uint8_t faded = w.scent[cell] > 0 ? w.scent[cell] - 1 : 0;
        w.scent[cell] = w.contents[cell] == BORDER ? 0 : faded;
    }
}

// Generations

static void settle(const world *w, size_t row)
{
    w->contents[cell_of(w, row)] = AGENT;
    w->occupant[cell_of(w, row)] = (uint32_t)row;
    w->wired[row] = 0;
    for (int64_t i = 0; i < w->links; i++) {
        evo_link link = evo_sparse_link(&w->shape, genes_of(w, row)[i]);
        w->wired[row] |= link.from < SENSES ? 1u << link.from : 0;
    }
}

static void prepare_heading(world *w, int heading)
{
    ptrdiff_t cells = (ptrdiff_t)(w->cells.width * w->cells.height);
    ptrdiff_t ahead = step_y[heading] * (ptrdiff_t)w->cells.width + step_x[heading];
    w->ahead[heading] = ahead;
    for (int i = 0; i < PATCH; i++) { // a near cell pulls with 10 over its distance
        int dx = i % 8 - 2, dy = i / 8 - 2, square = dx * dx + dy * dy;
        int along = dx * step_x[heading] + dy * step_y[heading];
        w->near[i] = (int16_t)(square < 8);
        w->pull[heading][i] = (int16_t)(square > 0 && square < 8 ? 10 * along / square : 0);
    }
    // Walls stay put, so the view of them is worked out once, each cell's from the next one's.
    for (ptrdiff_t i = 0; i < cells; i++) {
        ptrdiff_t cell = ahead < 0 ? i : cells - 1 - i;
        int open = w->contents[cell] == BORDER         ? FAR
                   : w->contents[cell + ahead] == WALL ? 0
                                                       : w->to_wall[cell + ahead][heading] + 1;
        w->to_wall[cell][heading] = (uint8_t)(open < FAR ? open : FAR);
    }
}

static void rebuild(evo_step *step)
{
    world *w = evo_step_state(step);
    w->shape = (evo_sparse){SENSES, (uint32_t)w->neurons, ACTIONS, (uint32_t)w->links,
                            .hidden = EVO_ACTIVATION_TANH};
    memset(w->contents, BORDER, w->cells.width * w->cells.height);
    for (int64_t y = 0; y < w->height; y++) {
        memset(w->contents + cell_at(w, 0, y), EMPTY, (size_t)w->width);
        if (2 * y >= w->height - w->wall && 2 * y < w->height + w->wall)
            w->contents[cell_at(w, w->width / 2, y)] = WALL;
    }
    for (int heading = 0; heading < 8; heading++)
        prepare_heading(w, heading);
    for (size_t row = 0; row < w->agents.count; row++)
        settle(w, row);
}

static size_t room_in(const world *w)
{
    return (size_t)(w->width * w->height - (w->wall < w->height ? w->wall : w->height));
}

// Puts the agents from row `first` on into random empty cells. If they are `shuffled` already, they
// can take those cells in order, so that one row finds in the cache what the last one looked at.
static void scatter(evo_step *step, const world *w, size_t first, bool shuffled)
{
    evo_random random = evo_step_random(step, DRAW_PLACES, 0);
    size_t empty = room_in(w) - first, wanted = w->agents.count - first, drawn;
    const size_t *cells =
        evo_step_sample_cells(step, CELLS, w->contents, EMPTY, empty, wanted, &random, &drawn);
    for (size_t i = 0; i < drawn; i++)
        w->contents[cells[i]] = CHOSEN;
    for (size_t i = 0, cell = 0; i < drawn; i++) {
        for (cell = shuffled ? cell : cells[i]; w->contents[cell] != CHOSEN;)
            cell++;
        w->x[first + i] = (int32_t)(cell % w->cells.width) - MARGIN;
        w->y[first + i] = (int32_t)(cell / w->cells.width) - MARGIN;
        w->heading[first + i] = (uint8_t)evo_random_below(&random, 8);
        settle(w, first + i);
    }
}

static void spawn(evo_step *step, size_t count, const char *group)
{
    const world *w = evo_step_state(step);
    size_t first = w->agents.count;
    if (group)
        evo_step_fail(step, EVO_INVALID, "haven has no groups");
    if (first + count > room_in(w))
        evo_step_fail(step, EVO_INVALID, "%zu agents do not fit in %zu cells", first + count,
                      room_in(w));
    evo_step_add(step, AGENTS, count);
    for (size_t row = first; row < w->agents.count; row++) {
        evo_random random = evo_step_random(step, DRAW_GENES, w->agents.id[row]);
        for (int64_t i = 0; i < w->links; i++)
            genes_of(w, row)[i] = (uint32_t)evo_random_bits(&random);
        if (evo_step_founder_genome(step, row - first))
            evo_step_set_genome(step, row, evo_step_founder_genome(step, row - first));
    }
    scatter(step, w, first, false);
}

static void start(evo_step *step)
{
    const world *w = evo_step_state(step);
    rebuild(step);
    spawn(step, (size_t)w->founders, NULL);
    evo_step_reserve(step, AGENTS, 2 * (size_t)w->founders); // parents overlap with their children
}

// A child has its mother's genes, but for one stretch of its father's.
static void breed(evo_step *step, const world *w, size_t mother, size_t father)
{
    size_t child = evo_step_add_child(step, mother, father), links = (size_t)w->links;
    if (child == EVO_NO_ROW)
        return;
    evo_random random = evo_step_random(step, DRAW_GENES, w->agents.id[child]);
    size_t cut = evo_random_below(&random, links);
    size_t other_cut = evo_random_below(&random, links + 1);
    for (size_t i = 0; i < links; i++) {
        uint32_t gene = genes_of(w, (i < cut) != (i < other_cut) ? father : mother)[i];
        if (evo_random_chance(&random, w->mutation_rate))
            gene ^= 1u << evo_random_below(&random, 32);
        genes_of(w, child)[i] = gene;
    }
}

static const size_t *shuffle(evo_step *step, size_t count)
{
    evo_random random = evo_step_random(step, DRAW_ORDER, 0);
    size_t *order = evo_step_scratch(step, count, sizeof *order);
    for (size_t i = 0; order && i < count; i++) {
        size_t other = evo_random_below(&random, i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    return order;
}

static void next_generation(evo_step *step, world *w)
{
    size_t count = w->agents.count, safe = 0, picked;
    size_t *rows = evo_step_scratch(step, count, sizeof *rows);
    double *scores = evo_step_scratch(step, count, sizeof *scores);
    uint8_t *fates = evo_step_scratch(step, count + (size_t)w->founders, sizeof *fates);
    if (!fates)
        return;
    for (size_t row = 0; row < count; row++) {
        rows[row] = row;
        scores[row] = safety(w, w->x[row], w->y[row]);
        fates[row] = scores[row] > 0 ? 1 : 2; // 1 plus the index of the cause
        safe += scores[row] > 0;
        w->contents[cell_of(w, row)] = EMPTY;
    }
    w->survival = (double)safe / (double)count;
    evo_candidates all = {sizeof all, AGENTS, rows, scores, count, .rule = "roulette:0.5"};
    all.wanted = 2 * (size_t)w->founders;
    all.repeats = true;
    all.random = evo_step_random(step, DRAW_PARENTS, 0);
    const size_t *parents = evo_step_select(step, &all, &picked);
    const size_t *pairs = shuffle(step, picked / 2); // a selector may put the best first
    for (size_t i = 0; pairs && i < picked / 2; i++)
        breed(step, w, parents[2 * pairs[i]], parents[2 * pairs[i] + 1]);
    evo_step_remove(step, AGENTS, fates);
    memset(w->scent, 0, w->cells.width * w->cells.height);
    scatter(step, w, 0, true);
}

static void step(evo_step *step)
{
    world *w = evo_step_state(step);
    prepare_senses(step, w);
    evo_step_parallel(step, w->agents.count, decide, w);
    move_and_mark(*w, evo_step_time(step) % 2);
    if ((evo_step_time(step) + 1) % (uint64_t)w->lifespan == 0 && w->agents.count > 0)
        next_generation(step, w);
}

// Being saved and watched

static void verify(evo_step *step)
{
    const world *w = evo_step_state(step);
    for (size_t row = 0; row < w->agents.count; row++)
        if (w->x[row] < 0 || w->x[row] >= w->width || w->y[row] < 0 || w->y[row] >= w->height)
            evo_step_fail(step, EVO_BAD_FILE, "the agent in row %zu is off the grid", row);
}

static evo_brain *brain(evo_step *step, size_t row)
{
    world *w = evo_step_state(step);
    float in[SENSES];
    prepare_senses(step, w);
    sense(w, row, 1, (uint64_t[]){luck_of(w, row)}, &in);
    return evo_step_sparse_brain(step, &w->shape, genes_of(w, row),
                                 w->memory + row * w->shape.neurons, in);
}

enum mark { SAFE_MARK, SCENT_MARK, WALL_MARK, AGENT_MARK };
static const evo_legend legend[] = {{"safe", 0, 0x17402a},
                                    {"scent", 0, 0x483060},
                                    {"wall", '#', 0x9098a0},
                                    {"agent", 'o', 0xe0e0e0}};

static void draw(evo_step *step)
{
    const world *w = evo_step_state(step);
    evo_step_frame(step, &(evo_frame){0, 0, (double)w->width, (double)w->height, 0x10141a});
    for (int y = 0; y < w->height; y++) {
        for (int x = 0; x < w->width; x++) {
            ptrdiff_t at = cell_at(w, x, y);
            enum mark mark = w->contents[at] == WALL ? WALL_MARK : w->scent[at] ? SCENT_MARK : 0;
            evo_shape cell = {(float)x, (float)y, (float)x + 1, (float)y + 1, .legend = mark};
            cell.colour = legend[mark].colour;
            if (mark != SAFE_MARK || safety(w, x, y) > 0)
                evo_step_shape(step, EVO_SHAPE_CELL, &cell);
        }
    }
    for (size_t row = 0; row < w->agents.count; row++) {
        evo_shape body = {(float)w->x[row] + 0.5f, (float)w->y[row] + 0.5f, .radius = 0.5f};
        body.colour = genes_of(w, row)[0] >> 8 | 0x606060; // so that kin look alike
        body.legend = AGENT_MARK;
        body.id = w->agents.id[row];
        evo_step_shape(step, EVO_SHAPE_DISC, &body);
    }
}

evo_status evo_plugin_v1(evo_registry *registry, evo_error *error)
{
    static const char *const causes[] = {"safe", "stranded", NULL};
    static const char *const headlines[] = {"survival", NULL};
    const evo_model_def haven = {
        .size = sizeof haven,
        .name = "haven",
        .help = "Agents with evolved wiring breed if they end their lives near a corner",
        .rules_version = 1,
        .state_size = sizeof(world),
        .params = EVO_ARRAY(params),
        .tables = EVO_ARRAY(tables),
        .legend = EVO_ARRAY(legend),
        .causes = causes,
        .layout = layout,
        .start = start,
        .step = step,
        .verify = verify,
        .rebuild = rebuild,
        .draw = draw,
        .presets = EVO_ARRAY(presets),
        .spawn = spawn,
        .brain = brain,
        .headlines = headlines,
        .pace = 100,
    };
    return evo_registry_add_model(registry, &haven, error);
}
