// Reads the three JSON files that define a species.
#include "ecosystem.h"

// The keys that hold no number of their own follow those that do.
enum { OLD_SEXUALITY = KEYS, STRUCTURE, DIET, UNKNOWN };
static const char *const keys[] = {EACH_KEY(NAME_OF_KEY) "is_asexual", "chromosome_structure",
                                   "diet", NULL};

#define EACH_MEMBER(member, object)                                          \
    for (evo_node member = evo_node_first(object); evo_node_type_of(member); \
         (member) = evo_node_next(member))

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

// The index of a name in a list, or that of the NULL at its end.
static size_t index_of(const char *const *names, const char *name)
{
    size_t index = 0;
    while (names[index] && strcmp(names[index], name) != 0)
        index++;
    return index;
}

static void pass_over(const reader *r, evo_node member, const char *what)
{
    if (!r->in_folder)
        evo_node_fail(member, "there is no such %s", what);
    else if (r->warnings)
        evo_config_warn(r->warnings, "%s: unknown %s \"%s\" is ignored", r->name, what, member.key);
}

// Refuses a key that was probably meant, as by "mutaton_probability" or "max_age".
static void pass_over_key(const reader *r, evo_node member)
{
    for (int slips = 0; slips <= 2; slips++)
        for (const char *const *key = keys; *key; key++)
            for (const char *end = *key; end; end = strchr(end, '_'), end = end ? end + 1 : NULL)
                if ((end == *key || strchr(end, '_'))
                    && evoi_ecosystem_is_like(member.key, end, slips))
                    evo_node_fail(member, "there is no such key; did you mean \"%s\"?", *key);
    pass_over(r, member, "key");
}

static void require(const reader *r, evo_node member)
{
    if (r->in_folder && !evo_node_type_of(member))
        evo_node_fail(member, "the rules need it, so give it even if it is 0");
}

static evo_node value_of(const reader *r, size_t key)
{
    return evo_node_get(r->root, keys[key]);
}

static double read_value(evo_node node, size_t key)
{
    key_facts facts = evoi_ecosystem_facts[key];
    if (key >= CHROMOSOME_BITS && key <= MEALS)
        return (double)evo_node_integer(node, (int64_t)facts.min, (int64_t)facts.max);
    return evo_node_real(node, facts.min, facts.max) + 0.0; // which turns -0 into 0
}

static void read_diet(const reader *r, evo_node diet)
{
    memset(r->definition->diet, 0, sizeof r->definition->diet);
    r->definition->choosy = true;
    for (size_t i = 0, count = evo_node_length(diet, 1, MAX_SPECIES); i < count; i++) {
        const char *name = evo_node_text(evo_node_at(diet, i));
        evo_error problem = {0};
        size_t prey = r->world ? evoi_ecosystem_find(r->world, name, &problem) : EVO_NO_ROW;
        if (problem.status)
            evo_node_fail(evo_node_at(diet, i), "%s", problem.message);
        if (prey != EVO_NO_ROW)
            r->definition->diet[prey] = 1;
    }
}

static void read_values(const reader *r, double *values)
{
    EACH_MEMBER(member, r->root)
    {
        size_t key = index_of(keys, member.key);
        if (key < KEYS)
            values[key] = read_value(member, key);
        else if (key == OLD_SEXUALITY)
            values[ASEXUAL] = read_value(member, ASEXUAL);
        else if (key == DIET)
            read_diet(r, member);
        else if (key == UNKNOWN)
            pass_over_key(r, member);
    }
    evo_node old = value_of(r, OLD_SEXUALITY), modern = value_of(r, ASEXUAL);
    if (evo_node_type_of(old) && evo_node_type_of(modern)
        && read_value(old, ASEXUAL) != read_value(modern, ASEXUAL))
        evo_node_fail(old, "that is the old name of sexuality, which has another value");
}

static locus read_locus(const reader *r, evo_node gene)
{
    int bits = (int)r->definition->base[CHROMOSOME_BITS];
    locus locus = {0};
    EACH_MEMBER(member, gene)
    {
        if (strcmp(member.key, "start") == 0)
            locus.start = (uint16_t)evo_node_integer(member, 0, bits);
        else if (strcmp(member.key, "length") == 0)
            locus.length = (uint16_t)evo_node_integer(member, 0, MAX_GENE_BITS);
        else
            pass_over(r, member, "key");
    }
    require(r, evo_node_get(gene, "start"));
    require(r, evo_node_get(gene, "length"));
    if (locus.start + locus.length > bits)
        evo_node_fail(evo_node_get(gene, "length"),
                      "from bit %d that passes the end of the chromosome, which has %d bits",
                      locus.start, bits);
    return locus;
}

// Only base.json may choose the layout.
static void read_layout(const reader *r, int file)
{
    locus *layout = r->definition->layout;
    if (!evo_node_type_of(value_of(r, STRUCTURE)))
        return;
    EACH_MEMBER(gene, value_of(r, STRUCTURE))
    {
        size_t i = index_of(evoi_ecosystem_gene_codes, gene.key);
        locus given = i < LOCI ? read_locus(r, gene) : (locus){0};
        if (i == LOCI)
            pass_over(r, gene, "gene");
        else if (file == BASE_FILE)
            layout[i] = given;
        else if (given.start != layout[i].start || given.length != layout[i].length)
            evo_node_fail(gene, "in base.json it has start %d and length %d", layout[i].start,
                          layout[i].length);
    }
}

// Rules read all of these. For those that only get a warning, 0 means none, or the usual.
static void look_for_gaps(const reader *r)
{
    const definition *d = r->definition;
    for (size_t key = 0; key <= FOOD_CHAIN_RANK; key++) {
        if (!evoi_ecosystem_is_worth_writing(d->kingdom, key, 0)
            || (key >= SPEED_SCALE && key < ASEXUAL)
            || (key == ASEXUAL && evo_node_type_of(value_of(r, OLD_SEXUALITY))))
            continue;
        if (key <= OFFSPRINGS_FACTOR)
            require(r, value_of(r, key));
        else if (r->warnings && !evo_node_type_of(value_of(r, key)))
            evo_config_warn(r->warnings, "%s: %s is missing, and is taken as 0", r->name,
                            keys[key]);
    }
    if (d->base[ASEXUAL] != 0 || d->layout[SEX_LOCUS].length > 0)
        return;
    evo_node sex = evo_node_get(value_of(r, STRUCTURE), "gn");
    if (!evo_node_type_of(sex))
        evo_node_fail(sex, "a sexual species needs that gene; give it, or a sexuality of 1");
    else if (r->warnings)
        evo_config_warn(r->warnings, "%s: gene gn has no bit, so all are male", r->name);
}

static void read_drift(const reader *r)
{
    EACH_MEMBER(member, r->root)
    {
        size_t key = index_of(keys, member.key);
        if (key < DRIFTING_KEYS)
            r->definition->drift[key] = evo_node_real(member, 0, 1) + 0.0;
        else if (key < UNKNOWN)
            evo_node_fail(member, "that key cannot drift");
        else
            pass_over_key(r, member);
    }
}

void evoi_ecosystem_read(const reader *r, int file)
{
    definition *d = r->definition;
    if (file == MODIFY_FILE) {
        read_drift(r);
        return;
    }
    for (size_t key = 0; file == BASE_FILE && key < KEYS; key++)
        d->current[key] = evoi_ecosystem_usual(key);
    read_values(r, d->current);
    if (file == BASE_FILE) {
        read_value(value_of(r, CHROMOSOME_BITS), CHROMOSOME_BITS); // which has no usual value
        memcpy(d->base, d->current, sizeof d->base);
    } else if (d->current[CHROMOSOME_BITS] != d->base[CHROMOSOME_BITS]) {
        evo_node_fail(value_of(r, CHROMOSOME_BITS), "base.json has %.0f", d->base[CHROMOSOME_BITS]);
    }
    read_layout(r, file);
    if (file == BASE_FILE && r->in_folder)
        look_for_gaps(r);
}
