// The savanna, with woods that poison an animal unless it has evolved a tolerance.
#include <evosim/rules/variant.h>

#define MORE_GENES(GENE) GENE(double, tolerance, 0, 1, 0.5, 0.05, "1 is immune to the woods")

static void feed_on_poison(evo_ctx *c, agent *me);
#define INSTEAD_OF_feed EVO_USE(feed_on_poison)

// NOLINTBEGIN(bugprone-suspicious-include)
#include "savanna/rules.c"

#include "savanna/look.c"
// NOLINTEND(bugprone-suspicious-include)

static void feed_on_poison(evo_ctx *c, agent *me)
{
    feed(c, me);
    double dose = 0.002 * (1 - me->tolerance) * evo_layer(c, woodland, evo_here(c));
    me->energy = (float)(me->energy - dose);
}

EVO_VARIANT(toxic, "A savanna whose woods are poisonous")
{
    EVO_HEADLINES("grazer_count", "hunter_count", "tolerance_mean");
}
