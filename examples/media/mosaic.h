// A world in very few pixels, for terminals and LED panels. Smooth edges would turn it to mud, so
// every edge is hard, every agent lights at least one tile, and nothing small hides an agent.
#ifndef MOSAIC_H
#define MOSAIC_H

#include <evosim/render.h>

enum { MOSAIC_KINDS = 32, MOSAIC_SAMPLES = 3 };

typedef struct tile {
    uint32_t colour; // 0xRRGGBB
    char glyph;      // the legend's, or 0
    bool agent;
} tile;

// What has been drawn of one entry of the legend.
typedef struct mosaic_kind {
    bool seen;                        // in any picture so far
    uint32_t samples[MOSAIC_SAMPLES]; // different colours of its agents, in the latest
    int sample_count;
} mosaic_kind;

// Start from zeros.
typedef struct mosaic {
    int zoom;    // each level doubles the scale
    double x, y; // the middle of the view, in frames from the frame's middle; drawing limits them

    int width, height;
    tile *tiles; // row by row
    evo_frame frame;
    mosaic_kind kinds[MOSAIC_KINDS];
} mosaic;

// Tiles a unit. From 1 up it is a whole number, so that a grid's cells are all alike.
double mosaic_scale(const evo_frame *frame, int most_width, int most_height, int zoom);

// Takes as much of the room as the frame's proportions allow.
evo_status mosaic_draw(mosaic *mosaic, evo_world *world, int most_width, int most_height,
                       evo_error *error);

void mosaic_free(mosaic *mosaic);

#endif
