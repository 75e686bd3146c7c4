// The picture of a model that has no `draw`.
#include "base/mix.h"
#include "engine/world.h"
#include "render/renderer.h"

static const evoi_table *first_grid(const evo_world *world)
{
    for (size_t i = 0; i < world->table_count; i++)
        if (world->tables[i].kind == EVO_GRID)
            return &world->tables[i];
    return NULL;
}

bool evoi_has_plain_picture(const evo_world *world)
{
    return first_grid(world) && evoi_table_coordinate(&world->tables[0], "x")
           && evoi_table_coordinate(&world->tables[0], "y");
}

// A whole number names a cell, and a real one a point.
static float place_of(const evoi_column *column, size_t row, double sign)
{
    bool real = column->def.type == EVO_F32 || column->def.type == EVO_F64;
    return (float)(sign * (evoi_column_number(column, row) + (real ? 0 : 0.5)));
}

void evoi_draw_plainly(evo_step *step)
{
    const evo_world *world = step->world;
    const evo_agents *agents = evoi_world_agents(world);
    const evoi_column *x = evoi_table_coordinate(&world->tables[0], "x");
    const evoi_column *y = evoi_table_coordinate(&world->tables[0], "y");
    evo_grid grid = first_grid(world)->grid;
    bool y_up = world->model->def.y_up;
    double top = y_up ? -(double)grid.height : 0;
    evo_step_frame(step, &(evo_frame){0, top, (double)grid.width, (double)grid.height, 0x10141a});
    for (size_t row = 0; row < agents->count; row++) {
        evo_shape body = {place_of(x, row, 1), place_of(y, row, y_up ? -1 : 1), .radius = 0.5f};
        body.colour = (uint32_t)(evoi_mix(agents->founder[row]) >> 40) | 0x606060;
        body.id = agents->id[row];
        evo_step_shape(step, EVO_SHAPE_DISC, &body);
    }
}
