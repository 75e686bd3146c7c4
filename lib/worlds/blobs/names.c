// Names that show descent. A2B10 is the eleventh child of the third founder.
#include "blobs.h"

#include <inttypes.h>
#include <stdio.h>

// Generations are lettered as a spreadsheet's columns are. Seven letters hold any 32 bits.
static size_t write_part(name *name, size_t length, uint64_t depth, uint64_t rank)
{
    char letters[8] = {0}, *first = &letters[sizeof letters - 1];
    for (uint64_t rest = depth + 1; rest > 0; rest = (rest - 1) / 26)
        *--first = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"[(rest - 1) % 26];
    return length
           + (size_t)snprintf(name->text + length, sizeof name->text - length, "%s%" PRIu64, first,
                              rank);
}

name evoi_blobs_name(const world *w, size_t row)
{
    name name;
    uint32_t depth = w->depth[row];
    size_t length = write_part(&name, 0, 0, w->blobs.founder[row] - 1);
    if (depth > LINE)
        length += (size_t)snprintf(name.text + length, sizeof name.text - length, "..");
    for (uint32_t back = depth < LINE ? depth : LINE; back-- > 0;)
        length = write_part(&name, length, depth - back, rank_in_line(w, row, back));
    return name;
}

void evoi_blobs_announce(evo_step *step, size_t milestone, size_t row, size_t other)
{
    static const char *const deeds[] = {
        [FIRST_BIRTH] = "was born to",  [FIRST_BOUNCE] = "shied away from",
        [FIRST_ATTACK] = "attacked",    [FIRST_KILL] = "killed",
        [FIRST_GIFT] = "gave power to",
    };
    if (evo_step_reached(step, milestone))
        return;
    const world *w = evo_step_state(step);
    evo_step_milestone(step, milestone, row, other, "%s %s %s", evoi_blobs_name(w, row).text,
                       deeds[milestone], evoi_blobs_name(w, other).text);
}
