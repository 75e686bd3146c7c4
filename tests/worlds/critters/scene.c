#include "scene.h"

#include <math.h>

#define INPUT_NAMES                                                                   \
    "[\"Age\",\"Energy\",\"VisionDistance\",\"VisionColorRed\",\"VisionColorGreen\"," \
    "\"VisionColorBlue\",\"Orientation\",\"LastAction\"]"
#define ACTION_NAMES                                                                         \
    "[\"Stay\",\"MoveForwards\",\"MoveBackwards\",\"MoveLeft\",\"MoveRight\",\"RotateCCW\"," \
    "\"RotateCW\",\"Reproduce\",\"Kill\"]"

// Zeros, but for a 1 at index `one`.
static void append_matrix(evo_buffer *json, int rows, int columns, int one, const char *after)
{
    evo_buffer_print(json, "{\"nrows\":%d,\"ncols\":%d,\"data\":[", rows, columns);
    for (int i = 0; i < rows * columns; i++)
        evo_buffer_print(json, "%s%d.0", i ? "," : "", i == one);
    evo_buffer_print(json, "]}%s", after);
}

static void append_actor(evo_buffer *json, int id, size_t x, size_t y, const actor *actor)
{
    const char *const names = ACTION_NAMES;
    int output = actor->action ? 0 : -1;
    for (const char *name = actor->action ? strstr(names, actor->action) : names; name > names;
         name--)
        output += *name == ',';
    evo_buffer_print(
        json,
        "{\"id\":%d,\"energy\":%d,\"age\":%d,\"is_alive\":true,\"killed\":false,\n"
        "\"position\":{\"x\":%zu,\"y\":%zu},\"orientation\":\"%s\",\"last_action\":\"Stay\","
        "\"color\":{\"red\":%d,\"green\":20,\"blue\":250},\"vision_state\":{},\"reproduction_age\":"
        "22,\n"
        "\"params\":{\"reproduce_energy_cost\":40,\"move_energy_cost\":1,\"rotate_energy_cost\":1,"
        "\"kill_energy_cost\":1,\"starting_energy\":40},\n"
        "\"input_neuron_types\":" INPUT_NAMES ",\"output_neuron_types\":" ACTION_NAMES ",\n"
        "\"brain\":{\"input_node_types\":" INPUT_NAMES ",\"output_node_types\":" ACTION_NAMES ",\n"
        "\"net\":{\"num_layers\":4,\"activations\":[],\"weights\":[",
        id, actor->energy ? actor->energy : 20, actor->age, x, y,
        actor->facing ? actor->facing : "Right", id);
    append_matrix(json, 10, 8, -1, ",");
    append_matrix(json, 10, 10, -1, ",");
    append_matrix(json, 9, 10, -1, "],\"biases\":[");
    append_matrix(json, 10, 1, -1, ",");
    append_matrix(json, 10, 1, -1, ",");
    append_matrix(json, 9, 1, output, "]}}}");
}

const char *scene_json(const char *map, const actor *actors)
{
    static evo_buffer json;
    evo_buffer_free(&json);
    size_t width = strcspn(map, "/"), height = (strlen(map) + 1) / (width + 1);
    evo_buffer_print(
        &json,
        "{\"params\":{\"env_x_size\":%zu,\"env_y_size\":%zu,\"num_start_creatures\":1,\"num_start_"
        "food\":2,"
        "\"num_start_walls\":3,\"energy_per_food_piece\":15,\"energy_per_kill\":7,"
        "\"max_offspring_per_reproduce\":1,\"mutation_prob\":0.0,\"avg_new_food_per_day\":0.0,"
        "\"creature_repro_energy_cost\":99,\"creature_starting_energy\":99},\n"
        "\"time_step\":%d,\"num_total_creatures\":10,\"num_kills\":0,\"num_natural_deaths\":0,"
        "\"blank_spaces\":[],\"num_food\":0,\"num_creatures\":0,\"num_blank\":0,\"num_walls\":0,\n"
        "\"positions\":[",
        width, height, actors ? 50 : 0);
    for (size_t i = 0; i < width * height; i++) {
        char cell = map[i % height * (width + 1) + i / height];
        evo_buffer_print(&json, "%s", i == 0 ? "[" : i % height ? "," : "],[");
        if (strchr(".*#", cell))
            evo_buffer_print(&json, "\"%sSpace\"",
                             cell == '.'   ? "Blank"
                             : cell == '*' ? "Food"
                                           : "Wall");
        else
            evo_buffer_print(&json, "{\"%sSpace\":%c}", cell == 'x' ? "Fight" : "Creature",
                             cell == 'x' ? '1' : cell);
    }
    evo_buffer_print(&json, "]],\n\"creatures\":[");
    const char *place;
    for (int id = 1; actors && (place = strchr(map, '0' + id)); id++) {
        evo_buffer_print(&json, "%s", id > 1 ? ",\n" : "");
        append_actor(&json, id, (size_t)(place - map) % (width + 1),
                     (size_t)(place - map) / (width + 1), &actors[id - 1]);
    }
    evo_buffer_print(&json, "]}\n");
    return json.data;
}

evo_world *scene(const char *map, const actor *actors, const char *settings, uint64_t seed)
{
    return make_world(write_file("scene.json", scene_json(map, actors)), settings, seed);
}

const char *map_of(const evo_world *world)
{
    char map[256] = "";
    size_t width = 0;
    for (const char *digit = evo_world_get(world, "width"); *digit; digit++)
        width = 10 * width + (size_t)(*digit - '0');
    size_t cells = evo_world_rows(world, "cells");
    ck_assert(width > 0 && 2 * cells < sizeof map);
    const double *contents = column_of(world, "cells", "contents");
    for (size_t cell = 0, at = 0; cell < cells; cell++) {
        if (at % (width + 1) == width)
            map[at++] = '/';
        map[at++] = ".*%#?"[(int)contents[cell]];
    }
    for (int marks = 0; marks < 2; marks++) {
        const char *table = marks ? "marks" : NULL;
        const double *x = column_of(world, table, "x"), *y = column_of(world, table, "y"),
                     *id = column_of(world, table, "id");
        for (size_t i = 0; i < evo_world_rows(world, table); i++) {
            char *cell = &map[(size_t)y[i] * (width + 1) + (size_t)x[i]];
            ck_assert_int_eq(*cell, marks ? '.' : '?');
            *cell = "0123456789+x"[marks ? 11 : (int)fmin(id[i], 10)];
        }
    }
    return formatted("%s", map);
}

double value_of(const evo_world *world, uint64_t id, const char *column)
{
    const double *ids = column_of(world, NULL, "id");
    for (size_t row = 0; row < evo_world_population(world); row++)
        if (ids[row] == (double)id)
            return column_of(world, NULL, column)[row];
    return NAN;
}
