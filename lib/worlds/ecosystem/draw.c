#include "ecosystem.h"

#include <math.h>

enum { BACKGROUND = 0x14170f };

// An organism's place in the food chain, and the legend's index. Higher ones are drawn on top.
typedef enum level { PLANTS, GRAZERS, HUNTERS, TOP_HUNTERS, LEVELS } level;

const evo_legend evoi_ecosystem_legend[] = {
    [PLANTS] = {"plant", '"', 0x1f7a5e},
    [GRAZERS] = {"grazer", 'o', 0xeadfc0},
    [HUNTERS] = {"hunter", 'X', 0xff8c1a},
    [TOP_HUNTERS] = {"top hunter", '@', 0xb678f0},
};

// The species of one level take these in turn, after the legend's colour.
enum { SHADES = 4 };
static const uint32_t other_shades[LEVELS][SHADES - 1] = {
    [PLANTS] = {0x9ab83a, 0x2a9d8f, 0x2c6b34},
    [GRAZERS] = {0x8fc3f0, 0xf0cd4e, 0xa89f94},
    [HUNTERS] = {0xe02f4f, 0xf29a3e, 0xa8462a},
    [TOP_HUNTERS] = {0xf07ad0, 0x7d7df5, 0x8a46b8},
};

static level level_of(const world *w, size_t species)
{
    return w->kingdom[species] == PLANT
               ? PLANTS
               : (level)clamp(w->current[species][FOOD_CHAIN_RANK], GRAZERS, TOP_HUNTERS);
}

static const uint32_t *choose_colours(evo_step *step)
{
    const world *w = evo_step_state(step);
    uint32_t *colours = evo_step_scratch(step, w->species.count, sizeof *colours);
    size_t seen[LEVELS] = {0};
    for (size_t species = 0; colours && species < w->species.count; species++) {
        level level = level_of(w, species);
        size_t shade = seen[level]++ % SHADES;
        colours[species] =
            shade ? other_shades[level][shade - 1] : evoi_ecosystem_legend[level].colour;
    }
    return colours;
}

// Bodies take up no room in the rules, so their size is chosen to suit the map and the crowd.
static double radius_of(const world *w, size_t row, level level)
{
    double area = (double)w->rules.width * (double)w->rules.height;
    double grown = clamp(2.0 * w->age[row] / w->life_span[row], 0, 1);
    static const double share_of_side[LEVELS] = {0.003, 0.0042, 0.0054, 0.0066};
    return sqrt(area / w->rules.abundance) * share_of_side[level] * (0.6 + 0.4 * grown);
}

void evoi_ecosystem_draw(evo_step *step)
{
    const world *w = evo_step_state(step);
    evo_step_frame(step,
                   &(evo_frame){0, 0, (double)w->rules.width, (double)w->rules.height, BACKGROUND});
    const uint32_t *colours = choose_colours(step);
    for (level level = PLANTS; colours && level < LEVELS; level++) {
        for (size_t row = 0; row < w->organisms.count; row++) {
            if (level_of(w, w->species_of[row]) != level)
                continue;
            evo_shape body = {(float)w->x[row],
                              (float)w->y[row],
                              .radius = (float)radius_of(w, row, level),
                              .colour = colours[w->species_of[row]],
                              .legend = level,
                              .id = w->organisms.id[row]};
            evo_step_shape(step, EVO_SHAPE_DISC, &body);
        }
    }
}
