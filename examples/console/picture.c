// A world on the terminal. A character is about twice as high as it is wide, so it stands for two
// tiles: as a half block in their colours, or else as the glyph of the one that matters more.
#include "viewer.h"

#include <string.h>

enum { UPPER_HALF_BLOCK = 0x2580, SQUARE = 0x25a0 };
enum { ACROSS = 0x2500, DOWN = 0x2502 };

// Without colour nothing else shows where the world ends.
static void draw_border(screen *screen, area area)
{
    static const uint32_t corners[2][2] = {{0x250c, 0x2510}, {0x2514, 0x2518}};
    for (int y = 0; y < area.height; y++) {
        for (int x = 0; x < area.width; x++) {
            bool side = x == 0 || x == area.width - 1, end = y == 0 || y == area.height - 1;
            uint32_t code = side && end ? corners[y > 0][x > 0] : side ? DOWN : ACROSS;
            if (side || end)
                screen_put(screen, area.x + x, area.y + y, (character){code, PLAIN, PLAIN});
        }
    }
}

static character glyph_for(tile upper, tile lower)
{
    tile chosen = !upper.agent && (lower.agent || !upper.glyph) ? lower : upper;
    bool printable = chosen.glyph > ' ' && chosen.glyph <= '~';
    return (character){printable ? (uint32_t)chosen.glyph : ' ', PLAIN, PLAIN};
}

static character block_for(tile upper, tile lower)
{
    return (character){upper.colour == lower.colour ? ' ' : UPPER_HALF_BLOCK, upper.colour,
                       lower.colour};
}

evo_status draw_picture(screen *screen, area *area, bool glyphs, mosaic *mosaic, evo_world *world,
                        evo_error *error)
{
    int border = glyphs && area->width > 2 && area->height > 2;
    evo_status status = mosaic_draw(mosaic, world, area->width - 2 * border,
                                    2 * (area->height - 2 * border), error);
    if (status)
        return status;
    for (int y = 0; y < mosaic->height; y += 2) {
        for (int x = 0; x < mosaic->width; x++) {
            const tile *column = &mosaic->tiles[y * mosaic->width + x];
            tile upper = column[0];
            tile lower = y + 1 < mosaic->height ? column[mosaic->width] : (tile){.colour = PLAIN};
            screen_put(screen, area->x + border + x, area->y + border + y / 2,
                       glyphs ? glyph_for(upper, lower) : block_for(upper, lower));
        }
    }
    area->width = mosaic->width + 2 * border;
    area->height = (mosaic->height + 1) / 2 + 2 * border;
    if (border)
        draw_border(screen, *area);
    return EVO_OK;
}

// It lists what has been seen. Agents are shown in colours that they really have.
void draw_key(screen *screen, int y, bool glyphs, const mosaic *mosaic, const evo_model *model)
{
    const evo_legend *legend;
    for (int i = 0, x = 0; i < MOSAIC_KINDS && (legend = evo_model_legend(model, (size_t)i)); i++) {
        const mosaic_kind *kind = &mosaic->kinds[i];
        int marks = glyphs || kind->sample_count == 0 ? 1 : kind->sample_count;
        if (!legend->glyph || !kind->seen
            || x + marks + 1 + (int)strlen(legend->name) > screen->width)
            continue;
        screen_print(screen, x, y, PLAIN, "%-*c %s", marks, legend->glyph, legend->name);
        for (int mark = 0; mark < marks && !glyphs; mark++)
            screen_put(screen, x + mark, y,
                       (character){SQUARE,
                                   kind->sample_count ? kind->samples[mark] : legend->colour,
                                   PLAIN});
        x += marks + 3 + (int)strlen(legend->name);
    }
}
