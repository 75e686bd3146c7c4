// Choosing few colours to stand for many. Colours are 0xRRGGBB.
#ifndef PALETTE_H
#define PALETTE_H

#include <stddef.h>
#include <stdint.h>

// One entry of a GIF's 256 is left for transparency. Colours that share the top six bits of each
// channel count as one shade.
enum { PALETTE_MOST = 255, PALETTE_SHADES = 1 << 18 };

typedef struct shade {
    uint32_t colour, lead; // its commonest colour, by a running vote
    uint32_t pixels;
    uint32_t distance; // squared, to the nearest entry
    uint8_t entry;
} shade;

// Start from zeros. It is large, but only the pages in use are ever touched.
typedef struct palette {
    uint32_t entries[PALETTE_MOST];
    size_t entry_count, shade_count;
    uint32_t places[PALETTE_SHADES]; // in `shades`, from 1
    shade shades[PALETTE_SHADES];
} palette;

// For each picture: clear, count every pixel, choose, and then look the same pixels up.
void palette_clear(palette *palette);
void palette_count(palette *palette, uint32_t colour);
void palette_choose(palette *palette);
uint8_t palette_entry(const palette *palette, uint32_t colour);

#endif
