// Enough letters for short labels, three dots wide and five high.
#include "render/renderer.h"

#include <string.h>

static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789!?#+-.:/ ";

// One octal digit a row, from the top. Its three bits are the row's dots, from the left.
static const uint16_t glyphs[sizeof letters - 1] = {
    025755, 065656, 034443, 065556, 074647, 074644, 034553, 055755, 072227, 011152, 055655, 044447,
    057755, 065555, 025552, 065644, 025573, 065655, 034216, 072222, 055557, 055552, 055775, 055255,
    055222, 071247, 075557, 026227, 061247, 061216, 055711, 074616, 034757, 071222, 075757, 075716,
    022202, 061202, 057575, 002720, 000700, 000002, 002020, 011244, 000000,
};

bool evoi_glyph_has_ink(char letter, int column, int row)
{
    const char *found =
        strchr(letters, letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter);
    unsigned glyph = glyphs[(found && *found ? found : strchr(letters, '?')) - letters];
    return glyph >> (EVOI_GLYPH_WIDTH * (EVOI_GLYPH_HEIGHT - row) - 1 - column) & 1;
}
