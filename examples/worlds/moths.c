// Moths rest on bark that runs from dark to pale, and birds take those that stand out.
// Watch the moths fade into the bark, as contrast_mean falls from a third.
#define PLANE 50, 50, EVO_WALLED
#define PARAMS(PARAM, FIXED)                                       \
    FIXED(int, founders, 500, 0, 1e6, "Moths that the bark holds") \
    PARAM(float, predation, 0.3, 0, 1, "Risk at full contrast")    \
    PARAM(float, mutation_size, 0.03, 0, 1, "Of a child's shade")
#define KINDS(KIND) KIND(moth, c->params.founders, 0, 0x9a9a9a)
#define FIELDS(FIELD) FIELD(float, contrast, 0, 0, 1, "With the bark")
#define GENES(GENE) GENE(float, shade, 0, 1, 1, c->params.mutation_size, "From black to white")
#define LAYERS(LAYER) LAYER(float, bark, 0, 1, 0xe6d2aa, "How pale it is")
#define CAUSES(CAUSE) CAUSE(eaten)
#include <evosim/rules.h>

static void weather(evo_ctx *c, cell *here)
{
    here->bark = ((float)here->x + 0.5f) / (float)c->params.width;
}

static void rest(evo_ctx *c, agent *me)
{
    me->contrast = fabsf(me->shade - evo_layer(c, bark, evo_here(c)));
}

static void live(evo_ctx *c, agent *me)
{
    evo_turn(c, evo_any_angle(c));
    evo_forward(c, 0.7f);
    rest(c, me);
    if (evo_chance(c, c->params.predation * me->contrast))
        evo_die(c, eaten);
    else
        evo_breed(c, 1); // every survivor tries, and a lottery fills the places that are free
}

static void hatch(evo_ctx *c, agent *child, agent *parent)
{
    rest(c, child);
}

static float camouflage(evo_ctx *c, const agent *me)
{
    return 1 - me->contrast;
}

static uint32_t wings(evo_ctx *c, const agent *me)
{
    return evo_blend(0x000000, 0xffffff, me->shade);
}

EVO_WORLD(moths, "Moths come to match the bark that they rest on")
{
    EVO_RULES_VERSION(3);
    EVO_CAP(c->params.founders);
    EVO_MERIT(camouflage);
    EVO_COLOUR(wings);
    EVO_LAY(weather);
    EVO_FOUND(rest);
    EVO_EACH(live);
    EVO_BIRTHS(hatch);
}
