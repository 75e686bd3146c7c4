// What defines a species: the names and ranges of its values, the built-in ones, and its JSON
// files.
#include "ecosystem.h"

#include <math.h>
#include <string.h>

const char *const evoi_ecosystem_kingdoms[] = {[PLANT] = "plant", [ANIMAL] = "animal", NULL};

const char *const evoi_ecosystem_gene_codes[] = {"bv", "vm", "bh", "bw", "mh", "mw", "hm", "wm",
                                                 "im", "bs", "sm", "bp", "pm", "ba", "gn", NULL};

#define KEY_NAME(index, name) name,
const char *const evoi_ecosystem_keys[] = {EACH_KEY(KEY_NAME) NULL};

key_range evoi_ecosystem_range(size_t key)
{
    static const key_range fixed[KEYS] = {
        [CHROMOSOME_BITS] = {1, MAX_BITS, .whole = true},
        [ASEXUAL] = {0, 1, .whole = true},
        [FOOD_CHAIN_RANK] = {0, MAX_RANK, .whole = true},
        [FOUNDERS] = {0, MAX_FOUNDERS, .whole = true, .usual = NOT_SET},
        [CAPACITY] = {0, MAX_CAPACITY, .whole = true, .usual = NOT_SET},
        [MEALS] = {1, 100, .whole = true, .usual = 1},
        [HALF_SATURATION] = {1 / LARGEST_VALUE, LARGEST_VALUE, .usual = 1000},
        [SCATTER] = {.max = LARGEST_VALUE},
    };
    if (key < MATING_PROBABILITY)
        return (key_range){.max = key == MAX_AGE ? LONGEST_LIFE : LARGEST_VALUE};
    if (key <= OFFSPRINGS_FACTOR)
        return (key_range){.max = key == OFFSPRINGS_FACTOR ? 1000 : 1};
    return key < DRIFTING_KEYS ? (key_range){-LARGEST_VALUE, .max = LARGEST_VALUE} : fixed[key];
}

bool evoi_ecosystem_allows(size_t key, double value)
{
    key_range range = evoi_ecosystem_range(key);
    return (value >= range.min && value <= range.max && (!range.whole || value == floor(value)))
           || (value == NOT_SET && range.usual == NOT_SET);
}

// The keys that the original's files have for the kingdom always are. Others are if they are set.
bool evoi_ecosystem_is_worth_writing(kingdom kingdom, size_t key, double value)
{
    bool of_animals = (key >= BASE_STAMINA_SCALE && key <= BASE_APPETITE_SCALE)
                      || (key >= HEIGHT_ON_STAMINA && key <= VISION_RADIUS);
    bool optional = key == AGE_ON_DEATH || key == FITNESS_ON_DEATH || key >= FOUNDERS
                    || (of_animals && kingdom == PLANT);
    return !optional || value != evoi_ecosystem_range(key).usual;
}

// The first locus that does not fit in a chromosome, or LOCI.
size_t evoi_ecosystem_misfit(const locus *layout, double bits)
{
    size_t i = 0;
    while (i < LOCI && layout[i].length <= MAX_GENE_BITS
           && layout[i].start + layout[i].length <= bits)
        i++;
    return i;
}

// Whether a name in small letters was typed, in any case, with at most so many letters wrong.
bool evoi_ecosystem_is_like(const char *typed, const char *name, int slips)
{
    while (*name && *name == (*typed >= 'A' && *typed <= 'Z' ? *typed - 'A' + 'a' : *typed))
        typed++, name++;
    if (slips == 0 || (!*typed && !*name))
        return !*typed && !*name;
    return (*typed && evoi_ecosystem_is_like(typed + 1, name, slips - 1))
           || (*name && evoi_ecosystem_is_like(typed, name + 1, slips - 1))
           || (*typed && *name && evoi_ecosystem_is_like(typed + 1, name + 1, slips - 1));
}

// The species that need no files: a food chain of three, and a tree that lives on its own.

enum { CLOVER, HARE, FOX, OAK, BUILT_IN };
enum { BITS_PER_GENE = 8 };

const char *const evoi_ecosystem_built_in_names[] = {"clover", "hare", "fox", "oak", NULL};

// clang-format off
static const double values[KEYS][BUILT_IN] = {
    //                             clover  hare   fox    oak
    [BASE_VITALITY_SCALE] =       {600,    2000,  3000,  40000},
    [VITALITY_MULTIPLIER_SCALE] = {0.8,    0.8,   0.8,   0.6},
    [BASE_HEIGHT_SCALE] =         {0.04,   0.15,  0.2,   0.3},
    [BASE_WEIGHT_SCALE] =         {0.02,   0.4,   0.8,   2},
    [MAX_HEIGHT_SCALE] =          {0.4,    0.7,   0.9,   35},
    [MAX_WEIGHT_SCALE] =          {0.6,    6,     12,    900},
    [HEIGHT_MULTIPLIER_SCALE] =   {0.5,    0.5,   0.5,   9},
    [WEIGHT_MULTIPLIER_SCALE] =   {0.05,   0.3,   0.4,   0.4},
    [BASE_STAMINA_SCALE] =        {0,      2000,  3000,  0},
    [STAMINA_MULTIPLIER_SCALE] =  {0,      0.8,   0.8,   0},
    [BASE_SPEED_SCALE] =          {0,      12,    10,    0},
    [SPEED_MULTIPLIER_SCALE] =    {0,      0.6,   0.6,   0},
    [BASE_APPETITE_SCALE] =       {0,      50,    200,   0},
    [MAX_AGE] =                   {6,      8,     12,    60},
    [AGE_ON_DEATH_RATIO] =        {1,      1,     1,     1},
    [MATING_AGE_START] =          {2,      2,     2,     8},
    [MATING_AGE_END] =            {6,      7,     10,    55},
    [MATING_PROBABILITY] =        {0.6,    0.8,   0.7,   0.4},
    [CONCEIVING_PROBABILITY] =    {0.3,    0.9,   0.9,   0.15},
    [MUTATION_PROBABILITY] =      {0.005,  0.005, 0.005, 0.005},
    [OFFSPRINGS_FACTOR] =         {6,      2.5,   1.5,   14},
    [HEIGHT_ON_VITALITY] =        {0.05,   0.05,  0.05,  0.05},
    [WEIGHT_ON_VITALITY] =        {0.2,    0.2,   0.2,   0.2},
    [WEIGHT_ON_STAMINA] =         {0,      -0.1,  -0.1,  0},
    [HEIGHT_ON_SPEED] =           {0,      0.1,   0.1,   0},
    [WEIGHT_ON_SPEED] =           {0,      -0.2,  -0.2,  0},
    [CHROMOSOME_BITS] =           {72,     113,   113,   72},
    [ASEXUAL] =                   {1,      0,     0,     1},
    [FOOD_CHAIN_RANK] =           {0,      1,     2,     0},
    [FOUNDERS] =                  {4000,   600,   60,    NOT_SET},
    [CAPACITY] =                  {8000,   4000,  1000,  NOT_SET},
    [MEALS] =                     {1,      2,     3,     1},
    [HALF_SATURATION] =           {1000,   2000,  600,   1000},
    [SCATTER] =                   {200,    200,   200,   200},
};

static const double drifts[KEYS][BUILT_IN] = {
    [BASE_VITALITY_SCALE] =       {0,      0,     0,     0.02},
    [MAX_AGE] =                   {0,      0,     0,     0.04},
    [CONCEIVING_PROBABILITY] =    {0,      0,     0,     0.08},
};
// clang-format on

definition evoi_ecosystem_built_in(size_t index)
{
    definition made = {.kingdom = index == HARE || index == FOX ? ANIMAL : PLANT};
    for (size_t key = 0; key < KEYS; key++) {
        made.base[key] = made.current[key] = values[key][index];
        made.drift[key] = drifts[key][index];
    }
    for (size_t gene = 0; gene < GENES && has_trait(made.kingdom, gene); gene++)
        made.layout[gene] = (locus){(uint16_t)(gene * BITS_PER_GENE), BITS_PER_GENE};
    if (made.kingdom == ANIMAL)
        made.layout[SEX_LOCUS] = (locus){GENES * BITS_PER_GENE, 1};
    return made;
}

static const char STRUCTURE[] = "chromosome_structure", OLD_SEXUALITY[] = "is_asexual";

// The index of a name in a list, or that of the NULL at its end.
static size_t index_of(const char *const *names, const char *name)
{
    size_t index = 0;
    while (names[index] && strcmp(names[index], name) != 0)
        index++;
    return index;
}

static size_t key_of(evo_node member)
{
    return strcmp(member.key, OLD_SEXUALITY) == 0 ? ASEXUAL
                                                  : index_of(evoi_ecosystem_keys, member.key);
}

// The key that was probably meant, as by "mutaton_probability" or "max_age", or NULL.
static const char *key_meant(const char *typed)
{
    for (int slips = 0; slips <= 2; slips++)
        for (const char *const *key = evoi_ecosystem_keys; *key; key++)
            for (const char *end = *key; end; end = strchr(end, '_'), end = end ? end + 1 : NULL)
                if ((end == *key || strchr(end, '_')) && evoi_ecosystem_is_like(typed, end, slips))
                    return *key;
    return NULL;
}

static void pass_over(const reader *r, evo_node member, const char *what)
{
    if (!r->in_folder)
        evo_node_fail(member, "there is no such %s", what);
    else if (r->warnings)
        evo_config_warn(r->warnings, "%s: unknown %s \"%s\" is ignored", r->name, what, member.key);
}

static void pass_over_value(const reader *r, evo_node member)
{
    const char *meant = key_meant(member.key);
    if (meant)
        evo_node_fail(member, "there is no such key; did you mean \"%s\"?", meant);
    pass_over(r, member, "key");
}

static void require(const reader *r, evo_node object, const char *key)
{
    evo_node member = evo_node_get(object, key);
    if (r->in_folder && !evo_node_type_of(member))
        evo_node_fail(member, "the rules need it, so give it even if it is 0");
}

static double read_value(evo_node node, size_t key)
{
    key_range range = evoi_ecosystem_range(key);
    // The addition turns -0 into 0.
    return range.whole ? (double)evo_node_integer(node, (int64_t)range.min, (int64_t)range.max)
                       : evo_node_real(node, range.min, range.max) + 0.0;
}

static void read_values(const reader *r, double *values)
{
    for (evo_node member = evo_node_first(r->root); evo_node_type_of(member);
         member = evo_node_next(member)) {
        size_t key = key_of(member);
        if (key < KEYS)
            values[key] = read_value(member, key);
        else if (strcmp(member.key, STRUCTURE) != 0)
            pass_over_value(r, member);
    }
    evo_node old = evo_node_get(r->root, OLD_SEXUALITY);
    evo_node modern = evo_node_get(r->root, evoi_ecosystem_keys[ASEXUAL]);
    if (evo_node_type_of(old) && evo_node_type_of(modern)
        && read_value(old, ASEXUAL) != read_value(modern, ASEXUAL))
        evo_node_fail(old, "that is the old name of sexuality, which has another value");
}

static locus read_locus(const reader *r, evo_node gene, int bits)
{
    locus locus = {0};
    for (evo_node member = evo_node_first(gene); evo_node_type_of(member);
         member = evo_node_next(member)) {
        if (strcmp(member.key, "start") == 0)
            locus.start = (uint16_t)evo_node_integer(member, 0, bits);
        else if (strcmp(member.key, "length") == 0)
            locus.length = (uint16_t)evo_node_integer(member, 0, MAX_GENE_BITS);
        else
            pass_over(r, member, "key");
    }
    require(r, gene, "start");
    require(r, gene, "length");
    if (locus.start + locus.length > bits)
        evo_node_fail(evo_node_get(gene, "length"),
                      "from bit %d that passes the end of the chromosome, which has %d bits",
                      locus.start, bits);
    return locus;
}

static void read_layout(const reader *r, locus *layout)
{
    evo_node structure = evo_node_get(r->root, STRUCTURE);
    if (!evo_node_type_of(structure))
        return;
    for (evo_node gene = evo_node_first(structure); evo_node_type_of(gene);
         gene = evo_node_next(gene)) {
        size_t index = index_of(evoi_ecosystem_gene_codes, gene.key);
        if (index < LOCI)
            layout[index] = read_locus(r, gene, (int)r->definition->base[CHROMOSOME_BITS]);
        else
            pass_over(r, gene, "gene");
    }
}

// Rules read all of these. For those that only get a warning, 0 means none, or the usual.
static void look_for_gaps(const reader *r)
{
    const definition *d = r->definition;
    bool has_old_sexuality = evo_node_type_of(evo_node_get(r->root, OLD_SEXUALITY));
    for (size_t key = 0; key <= FOOD_CHAIN_RANK; key++) {
        const char *name = evoi_ecosystem_keys[key];
        if (!evoi_ecosystem_is_worth_writing(d->kingdom, key, 0)
            || (key >= SPEED_SCALE && key < ASEXUAL) || (key == ASEXUAL && has_old_sexuality))
            continue;
        if (key <= OFFSPRINGS_FACTOR)
            require(r, r->root, name);
        else if (r->warnings && !evo_node_type_of(evo_node_get(r->root, name)))
            evo_config_warn(r->warnings, "%s: %s is missing, and is taken as 0", r->name, name);
    }
    if (d->base[ASEXUAL] != 0 || d->layout[SEX_LOCUS].length > 0)
        return;
    evo_node sex =
        evo_node_get(evo_node_get(r->root, STRUCTURE), evoi_ecosystem_gene_codes[SEX_LOCUS]);
    if (!evo_node_type_of(sex))
        evo_node_fail(sex, "a sexual species needs that gene; give it, or a sexuality of 1");
    else if (r->warnings)
        evo_config_warn(r->warnings, "%s: gene gn has no bit, so all are male", r->name);
}

static void read_base(const reader *r)
{
    definition *d = r->definition;
    for (size_t key = 0; key < KEYS; key++)
        d->base[key] = evoi_ecosystem_range(key).usual;
    read_values(r, d->base);
    // The one key whose usual value, 0, is out of range.
    d->base[CHROMOSOME_BITS] =
        read_value(evo_node_get(r->root, evoi_ecosystem_keys[CHROMOSOME_BITS]), CHROMOSOME_BITS);
    read_layout(r, d->layout);
    memcpy(d->current, d->base, sizeof d->current);
    if (r->in_folder)
        look_for_gaps(r);
}

static void read_drift(const reader *r)
{
    for (evo_node member = evo_node_first(r->root); evo_node_type_of(member);
         member = evo_node_next(member)) {
        size_t key = key_of(member);
        if (key < DRIFTING_KEYS)
            r->definition->drift[key] = evo_node_real(member, 0, 1) + 0.0;
        else if (key < KEYS || strcmp(member.key, STRUCTURE) == 0)
            evo_node_fail(member, "that key cannot drift");
        else
            pass_over_value(r, member);
    }
}

static void read_current(const reader *r)
{
    definition *d = r->definition;
    read_values(r, d->current);
    if (d->current[CHROMOSOME_BITS] != d->base[CHROMOSOME_BITS])
        evo_node_fail(evo_node_get(r->root, evoi_ecosystem_keys[CHROMOSOME_BITS]),
                      "base.json has %.0f", d->base[CHROMOSOME_BITS]);
    locus layout[LOCI];
    memcpy(layout, d->layout, sizeof layout);
    read_layout(r, layout);
    for (size_t i = 0; i < LOCI; i++)
        if (layout[i].start != d->layout[i].start || layout[i].length != d->layout[i].length)
            evo_node_fail(
                evo_node_get(evo_node_get(r->root, STRUCTURE), evoi_ecosystem_gene_codes[i]),
                "in base.json it has start %d and length %d", d->layout[i].start,
                d->layout[i].length);
}

void evoi_ecosystem_read(const reader *reader, species_file file)
{
    (file == BASE_FILE ? read_base : file == MODIFY_FILE ? read_drift : read_current)(reader);
}
