// A world's picture is flat colours with soft edges. So entries are colours that really occur, not
// averages, and nothing is dithered: flat areas stay exact and compress well.
#include "palette.h"

// No entry is spent on pixels whose squared distances add up to less than the first, unless one
// alone is off by more than the second.
enum { HARMLESS_SUM = 4000, HARMLESS_DISTANCE = 24 * 24 };

static uint32_t key_of(uint32_t colour)
{
    return (colour >> 6 & 0x3f000) | (colour >> 4 & 0xfc0) | (colour >> 2 & 0x3f);
}

static uint32_t distance_between(uint32_t first, uint32_t second)
{
    int sum = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        int gap = (int)(first >> shift & 255) - (int)(second >> shift & 255);
        sum += gap * gap;
    }
    return (uint32_t)sum;
}

void palette_clear(palette *palette)
{
    for (size_t i = 0; i < palette->shade_count; i++)
        palette->places[key_of(palette->shades[i].colour)] = 0;
    palette->shade_count = palette->entry_count = 0;
}

void palette_count(palette *palette, uint32_t colour)
{
    uint32_t *place = &palette->places[key_of(colour)];
    if (!*place) {
        palette->shades[palette->shade_count++] = (shade){.distance = UINT32_MAX};
        *place = (uint32_t)palette->shade_count;
    }
    shade *shade = &palette->shades[*place - 1];
    shade->pixels++;
    shade->colour = shade->lead ? shade->colour : colour;
    shade->lead = shade->colour == colour ? shade->lead + 1 : shade->lead - 1;
}

// The shade whose pixels are furthest off in all, or NULL if none is worth an entry.
static const shade *worst_served(const palette *palette)
{
    const shade *worst = NULL;
    uint64_t most = 0;
    for (const shade *shade = palette->shades; shade < palette->shades + palette->shade_count;
         shade++) {
        uint64_t sum = (uint64_t)shade->pixels * shade->distance;
        if (sum > most && (sum >= HARMLESS_SUM || shade->distance > HARMLESS_DISTANCE)) {
            worst = shade;
            most = sum;
        }
    }
    return worst;
}

static void add_entry(palette *palette, uint32_t colour)
{
    for (shade *shade = palette->shades; shade < palette->shades + palette->shade_count; shade++) {
        uint32_t distance = distance_between(shade->colour, colour);
        if (distance < shade->distance) {
            shade->distance = distance;
            shade->entry = (uint8_t)palette->entry_count;
        }
    }
    palette->entries[palette->entry_count++] = colour;
}

void palette_choose(palette *palette)
{
    for (const shade *worst;
         palette->entry_count < PALETTE_MOST && (worst = worst_served(palette));)
        add_entry(palette, worst->colour);
}

uint8_t palette_entry(const palette *palette, uint32_t colour)
{
    return palette->shades[palette->places[key_of(colour)] - 1].entry;
}
