#include "space/piles.h"

#include <math.h>

enum {
    FITS_IN_CACHE = 8192, // up to this many cards make one hand and one pile
    USUAL_RUN = 64,       // the cards that a hand gives to a pile
    MOST_PILES = 256,
};

bool evoi_piles_plan(evoi_piles *piles, size_t card_count, size_t key_count, uint32_t *starts,
                     evoi_scratch *scratch, evo_error *error)
{
    size_t parts = card_count > FITS_IN_CACHE ? (size_t)sqrt((double)card_count / USUAL_RUN) : 1;
    parts = parts < MOST_PILES ? parts : MOST_PILES;
    *piles = (evoi_piles){card_count, key_count, .hand_size = card_count / parts + 1};
    piles->hand_count = (card_count + piles->hand_size - 1) / piles->hand_size;
    while ((key_count - 1) >> piles->shift > parts - 1 + parts / 2)
        piles->shift++;
    piles->pile_count = ((key_count - 1) >> piles->shift) + 1;
    piles->starts = starts;
    starts[0] = 0;
    piles->bounds = evoi_scratch_take(scratch, piles->hand_count * (piles->pile_count + 1),
                                      sizeof *piles->bounds, error);
    return piles->bounds;
}
