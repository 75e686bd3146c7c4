// Reads a species' JSON files.
#include "species.h"

#include <string.h>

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
