// Reads the worlds that evolution-sim saves, and its wall layouts.
#include "critters.h"

#include <inttypes.h>
#include <stdlib.h>

enum { TAKE_PARAMETERS = 1, TAKE_CREATURES = 2, TAKE_WALLS = 4, TAKE_FOOD = 8 };
enum { INPUT_COUNT = 8, ACTION_COUNT = 9, WEIGHT_COUNT = 299 };
enum { BLANK_SPACE, FOOD_SPACE };
#define MAX_COUNT (INT64_C(1) << 52)

// The file's names, in the order of our own enums.
static const char *const cell_names[] = {"BlankSpace", "FoodSpace", "WallSpace", NULL};
static const char *const heading_names[] = {"Up", "Right", "Down", "Left", NULL};
static const char *const input_names[] = {"Age",
                                          "Energy",
                                          "VisionDistance",
                                          "VisionColorRed",
                                          "VisionColorGreen",
                                          "VisionColorBlue",
                                          "Orientation",
                                          "LastAction",
                                          NULL};
static const char *const action_names[] = {
    "Stay",      "MoveForwards", "MoveBackwards", "MoveLeft", "MoveRight",
    "RotateCCW", "RotateCW",     "Reproduce",     "Kill",     NULL};

typedef struct renaming {
    const char *theirs, *ours;
} renaming;

static const renaming world_params[] = {
    {"num_start_creatures", "founders"},
    {"num_start_food", "start_food"},
    {"num_start_walls", "start_walls"},
    {"energy_per_food_piece", "food_energy"},
    {"energy_per_kill", "kill_energy"},
    {"max_offspring_per_reproduce", "max_litter"},
    {"mutation_prob", "mutation_rate"},
    {"avg_new_food_per_day", "food_per_step"},
    {"creature_repro_energy_cost", "breed_cost"},
    {"creature_starting_energy", "start_energy"},
    {NULL, NULL},
};

// evolution-sim obeys these, and not the world's.
static const renaming creature_params[] = {
    {"reproduce_energy_cost", "breed_cost"}, {"move_energy_cost", "move_cost"},
    {"rotate_energy_cost", "turn_cost"},     {"kill_energy_cost", "kill_cost"},
    {"starting_energy", "start_energy"},     {NULL, NULL},
};

static int64_t integer(evo_node object, const char *key, int64_t min, int64_t max)
{
    return evo_node_integer(evo_node_get(object, key), min, max);
}

// For keys that hold nothing we need: a file without them has been damaged.
static void require_keys(evo_node object, const char *const *keys)
{
    for (; *keys; keys++)
        if (!evo_node_type_of(evo_node_get(object, *keys)))
            evo_node_fail(evo_node_get(object, *keys), "every save has it");
}

static bool detect(const evo_source *source)
{
    if (!source->json)
        return false;
    evo_error error = {0};
    evo_node root = evo_json_root(source->json, &error);
    return evo_node_type_of(evo_node_get(root, "positions"))
           || evo_node_type_of(evo_node_get(root, "creatures"));
}

static size_t count_cells(evo_node root, int kind)
{
    evo_node columns = evo_node_get(root, "positions");
    size_t count = 0;
    for (size_t x = evo_node_length(columns, 0, SIZE_MAX); x-- > 0;) {
        evo_node column = evo_node_at(columns, x);
        for (size_t y = evo_node_length(column, 0, SIZE_MAX); y-- > 0;)
            count += evo_node_type_of(evo_node_at(column, y)) == EVO_NODE_TEXT
                     && evo_node_choice(evo_node_at(column, y), cell_names) == kind;
    }
    return count;
}

// A layout has walls and nothing else. Its parameters were never meant to be run.
static bool is_layout(evo_node root)
{
    return evo_node_length(evo_node_get(root, "creatures"), 0, SIZE_MAX) == 0
           && integer(root, "time_step", 0, MAX_COUNT) == 0 && count_cells(root, FOOD_SPACE) == 0;
}

static void take_params(evo_node object, const renaming *names, evo_config *config)
{
    for (; names->theirs && !object.error->status; names++) {
        evo_node node = evo_node_get(object, names->theirs);
        evo_error refusal;
        if (evo_config_set_number(config, names->ours, evo_node_real(node, 0, 1e9), &refusal))
            evo_node_fail(node, "%s", refusal.message);
    }
}

static void take_creature_params(evo_node creatures, evo_config *config)
{
    size_t count = evo_node_length(creatures, 0, SIZE_MAX);
    evo_node first = count ? evo_node_get(evo_node_at(creatures, 0), "params") : creatures;
    if (count > 0)
        take_params(first, creature_params, config);
    for (size_t i = 1; i < count; i++) {
        evo_node own = evo_node_get(evo_node_at(creatures, i), "params");
        for (const renaming *name = creature_params; name->theirs; name++) {
            int64_t common = integer(first, name->theirs, 0, MAX_COUNT);
            if (integer(own, name->theirs, 0, MAX_COUNT) != common)
                evo_node_fail(evo_node_get(own, name->theirs),
                              "all creatures must agree, and the first has %" PRId64, common);
        }
    }
}

// What the file supplies is not laid afresh, so its count at the start is no longer a choice.
static void settle(evo_config *config, const char *key, bool keep_value, evo_error *error)
{
    if (!keep_value && !error->status)
        evo_config_set(config, key, "0", error);
    evo_config_fix(config, key);
}

// The usual counts may not fit between the walls, so each gets at most a quarter of the room.
static void stock_layout(const evo_source *source, evo_node root, evo_config *config)
{
    static const char *const keys[] = {"founders", "start_food"};
    size_t most = count_cells(root, BLANK_SPACE) / 4;
    for (size_t i = 0; i < sizeof keys / sizeof *keys && !root.error->status; i++)
        if (strtoull(evo_config_get(config, keys[i]), NULL, 10) > most)
            evo_config_set_number(config, keys[i], (double)most, root.error);
    evo_config_warn(config,
                    "%s is a layout, so only its walls are taken; founders (by default %s) and "
                    "start_food (%s) stock it",
                    source->path, evo_config_get(config, "founders"),
                    evo_config_get(config, "start_food"));
}

static evo_status configure(const evo_source *source, evo_config *config, evo_error *error)
{
    evo_node root = evo_json_root(source->json, error), params = evo_node_get(root, "params");
    require_keys(root, (const char *const[]){"blank_spaces", "num_food", "num_creatures",
                                             "num_blank", "num_walls", NULL});
    take_params(params, (const renaming[]){{"env_x_size", "width"}, {"env_y_size", "height"}, {0}},
                config);
    if (source->parts != TAKE_PARAMETERS) {
        evo_config_fix(config, "width");
        evo_config_fix(config, "height");
    }
    bool layout = is_layout(root), with_params = source->parts & TAKE_PARAMETERS && !layout;
    if (with_params) {
        take_params(params, world_params, config);
        take_creature_params(evo_node_get(root, "creatures"), config);
        if (!error->status)
            evo_config_set(config, "corpse_energy", "0", error);
    }
    if (source->parts & TAKE_WALLS)
        settle(config, "start_walls", with_params, error);
    if (source->parts & TAKE_FOOD && !layout)
        settle(config, "start_food", with_params, error);
    if (source->parts & TAKE_CREATURES && !layout)
        settle(config, "founders", with_params, error);
    if (source->parts & TAKE_WALLS && layout)
        stock_layout(source, root, config);
    return error->status;
}

static void require_list(evo_node list, const char *const *names, size_t count)
{
    evo_node_length(list, count, count);
    for (size_t i = 0; i < count; i++)
        if ((size_t)evo_node_choice(evo_node_at(list, i), names) != i)
            evo_node_fail(evo_node_at(list, i), "expected \"%s\" in this place", names[i]);
}

// Writes each row of a matrix `stride` floats after the one before.
static void read_matrix(evo_node matrix, size_t rows, size_t columns, float *values, size_t stride)
{
    integer(matrix, "nrows", (int64_t)rows, (int64_t)rows);
    integer(matrix, "ncols", (int64_t)columns, (int64_t)columns);
    evo_node data = evo_node_get(matrix, "data");
    evo_node_length(data, rows * columns, rows * columns);
    for (size_t i = 0; i < rows * columns; i++)
        values[i / columns * stride + i % columns] =
            (float)evo_node_real(evo_node_at(data, i), -MAX_WEIGHT, MAX_WEIGHT);
}

static void read_brain(evo_node brain, float *weights)
{
    static const size_t units[] = {INPUT_COUNT, HIDDEN, HIDDEN, ACTION_COUNT};
    require_list(evo_node_get(brain, "input_node_types"), input_names, INPUT_COUNT);
    require_list(evo_node_get(brain, "output_node_types"), action_names, ACTION_COUNT);
    evo_node net = evo_node_get(brain, "net");
    evo_node links = evo_node_get(net, "weights"), biases = evo_node_get(net, "biases");
    require_keys(net, (const char *const[]){"activations", NULL});
    integer(net, "num_layers", 4, 4);
    evo_node_length(links, 3, 3);
    evo_node_length(biases, 3, 3);
    for (size_t layer = 0; layer < 3; layer++) {
        size_t in = units[layer], out = units[layer + 1];
        read_matrix(evo_node_at(links, layer), out, in, weights, in + 1);
        read_matrix(evo_node_at(biases, layer), out, 1, weights + in, in + 1);
        weights += out * (in + 1);
    }
}

static void read_creature(world *w, size_t row, evo_node creature, evo_node columns)
{
    require_keys(creature,
                 (const char *const[]){"params", "vision_state", "reproduction_age", NULL});
    require_list(evo_node_get(creature, "input_neuron_types"), input_names, INPUT_COUNT);
    require_list(evo_node_get(creature, "output_neuron_types"), action_names, ACTION_COUNT);
    if (!evo_node_flag(evo_node_get(creature, "is_alive")))
        evo_node_fail(evo_node_get(creature, "is_alive"), "a save holds only the living");
    if (evo_node_flag(evo_node_get(creature, "killed")))
        evo_node_fail(evo_node_get(creature, "killed"), "a save holds only the living");

    evo_node position = evo_node_get(creature, "position"),
             colour = evo_node_get(creature, "color");
    w->x[row] = (int32_t)integer(position, "x", 0, w->params.width - 1);
    w->y[row] = (int32_t)integer(position, "y", 0, w->params.height - 1);
    w->energy[row] = (int32_t)integer(creature, "energy", 0, MAX_ENERGY);
    w->age[row] = (int32_t)integer(creature, "age", 0, MAX_AGE);
    w->heading[row] =
        (uint8_t)evo_node_choice(evo_node_get(creature, "orientation"), heading_names);
    w->last_action[row] =
        (uint8_t)evo_node_choice(evo_node_get(creature, "last_action"), action_names);
    w->red[row] = (uint8_t)integer(colour, "red", 0, 255);
    w->green[row] = (uint8_t)integer(colour, "green", 0, 255);
    w->blue[row] = (uint8_t)integer(colour, "blue", 0, 255);
    float weights[WEIGHT_COUNT];
    read_brain(evo_node_get(creature, "brain"), weights);
    evo_networks_write(w->networks, row, weights);

    int64_t id = integer(creature, "id", 0, MAX_COUNT);
    evo_node cell = evo_node_at(evo_node_at(columns, (size_t)w->x[row]), (size_t)w->y[row]);
    if (evo_node_type_of(cell) != EVO_NODE_OBJECT
        || !evo_node_type_of(evo_node_get(cell, "CreatureSpace"))
        || integer(cell, "CreatureSpace", 0, MAX_COUNT) != id)
        evo_node_fail(cell, "creature %" PRId64 " says that it stands there", id);
    *cell_at(w, w->x[row], w->y[row]) = CRITTER;
}

// Our ids start at 1, so the creature numbered 0 takes the next free one.
static void read_creatures(evo_step *step, evo_node root)
{
    evo_node creatures = evo_node_get(root, "creatures");
    size_t count = evo_node_length(creatures, 0, SIZE_MAX);
    double *keys = evo_step_scratch(step, count, sizeof *keys);
    uint64_t *ids = evo_step_scratch(step, count, sizeof *ids);
    if (!ids)
        return;
    int64_t next_id = integer(root, "num_total_creatures", 0, MAX_COUNT);
    for (size_t i = 0; i < count; i++) {
        int64_t id = integer(evo_node_at(creatures, i), "id", 0, MAX_COUNT);
        next_id = id >= next_id ? id + 1 : next_id;
        keys[i] = id ? (double)-id : -2.0 * (double)MAX_COUNT;
    }
    const size_t *order = evo_step_rank(step, keys, count);
    for (size_t row = 0; order && row < count; row++) {
        evo_node id = evo_node_get(evo_node_at(creatures, order[row]), "id");
        if (row > 0 && keys[order[row]] == keys[order[row - 1]])
            evo_node_fail(id, "another creature has that id");
        ids[row] = (uint64_t)evo_node_integer(id, 0, MAX_COUNT);
        ids[row] = ids[row] ? ids[row] : (uint64_t)next_id;
    }
    uint64_t deaths[2]; // in the order of CAUSES
    deaths[0] = (uint64_t)integer(root, "num_natural_deaths", 0, MAX_COUNT);
    deaths[1] = (uint64_t)integer(root, "num_kills", 0, MAX_COUNT);
    evo_past past = {sizeof past,
                     (uint64_t)integer(root, "time_step", 0, MAX_COUNT),
                     ids,
                     count,
                     (uint64_t)next_id,
                     deaths};
    if (!order || !evo_step_restore(step, &past))
        return;
    for (size_t row = 0; row < count && !evo_step_failed(step); row++)
        read_creature(evo_step_state(step), row, evo_node_at(creatures, order[row]),
                      evo_node_get(root, "positions"));
}

static void read_cell(evo_step *step, evo_node cell, int32_t x, int32_t y, uint32_t parts)
{
    world *w = evo_step_state(step);
    uint8_t *contents = cell_at(w, x, y);
    if (evo_node_type_of(cell) != EVO_NODE_OBJECT) {
        uint8_t content = (const uint8_t[]){EMPTY, FOOD, WALL}[evo_node_choice(cell, cell_names)];
        if (content != EMPTY && parts & (content == FOOD ? TAKE_FOOD : TAKE_WALLS))
            *contents = content;
    } else if (!evo_node_type_of(evo_node_get(cell, "CreatureSpace"))) {
        int steps = (int)integer(cell, "FightSpace", 0, 999) + 1;
        if (parts & TAKE_CREATURES)
            evoi_critters_mark(step, x, y, steps);
    } else if (parts & TAKE_CREATURES && *contents != CRITTER) {
        evo_node_fail(evo_node_get(cell, "CreatureSpace"), "no such creature stands there");
    }
}

static void read_grid(evo_step *step, evo_node columns, uint32_t parts)
{
    const world *w = evo_step_state(step);
    size_t width = evo_node_length(columns, w->cells.width, w->cells.width);
    for (size_t x = 0; x < width; x++) {
        evo_node column = evo_node_at(columns, x);
        size_t height = evo_node_length(column, w->cells.height, w->cells.height);
        for (size_t y = 0; y < height; y++)
            read_cell(step, evo_node_at(column, y), (int32_t)x, (int32_t)y, parts);
    }
}

static void start(evo_step *step, const evo_source *source)
{
    const evoi_params *r = &((const world *)evo_step_state(step))->params;
    evo_node root = evo_json_root(source->json, evo_step_error(step));
    uint32_t parts = is_layout(root) ? source->parts & TAKE_WALLS : source->parts;
    if (parts & TAKE_CREATURES && evo_step_founder_genome(step, 0))
        evo_step_fail(step, EVO_INVALID,
                      "%s has creatures of its own, so no founder would get a genome; take only "
                      "its other parts",
                      source->path);
    if (parts & TAKE_CREATURES)
        read_creatures(step, root);
    if (source->parts != TAKE_PARAMETERS)
        read_grid(step, evo_node_get(root, "positions"), parts | (source->parts & TAKE_CREATURES));
    int walls = parts & TAKE_WALLS ? 0 : r->start_walls;
    int food = parts & TAKE_FOOD ? 0 : r->start_food;
    int founders = parts & TAKE_CREATURES ? 0 : r->founders;
    size_t room = count_empty(evo_step_state(step));
    if ((size_t)walls + (size_t)food + (size_t)founders > room)
        evo_step_fail(
            step, EVO_INVALID,
            "founders (%d), start_food (%d) and start_walls (%d) do not fit in the %zu empty cells",
            founders, food, walls, room);
    evoi_critters_stock(step, walls, food, founders);
}

const evo_importer evoi_critters_importers[] = {
    {"evolution_sim", detect, configure, start,
     (const char *const[]){"parameters", "creatures", "walls", "food", NULL},
     "parameters,creatures,walls,food", "A world or wall layout saved by evolution-sim"},
};
