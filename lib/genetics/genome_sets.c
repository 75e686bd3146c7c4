// Reads a set of genomes from JSON. A parsed document takes six times the memory of its text, so
// the genomes are parsed one at a time. What is left then, such as a genome with a mistake in it,
// is parsed as one document in which lines and indices are still those of the file.
#include "base/buffer.h"
#include "base/error.h"
#include "base/json.h"
#include "genetics/genome.h"

#include <stdlib.h>
#include <string.h>

typedef struct reader {
    const char *next, *end;
    evo_buffer rest; // with a 0 and its line ends in place of each genome that has been read
    evo_genome **set;
    size_t count;
    evo_error error;
} reader;

// Moves past blanks, and past `token` if that comes next.
static bool skip(reader *r, const char *token)
{
    const char *start = r->next;
    while (r->next < r->end && *r->next && strchr(" \t\r\n", *r->next))
        r->next++;
    size_t length = strlen(token);
    bool found = (size_t)(r->end - r->next) >= length && memcmp(r->next, token, length) == 0;
    r->next += found ? length : 0;
    evo_buffer_append(&r->rest, start, (size_t)(r->next - start));
    return found;
}

// The list's room is the power of two above its count.
static bool add(reader *r, evo_genome *genome)
{
    evo_genome **set = r->set;
    if (genome && (r->count & (r->count + 1)) == 0
        && !(set = realloc(set, 2 * (r->count + 1) * sizeof *set))) {
        evo_genome_destroy(genome);
        (void)EVOI_NO_MEMORY(&r->error);
        return false;
    }
    r->set = set;
    if (genome)
        r->set[r->count++] = genome;
    return genome;
}

// No sound genome has a brace inside a string.
static bool read_alone(reader *r)
{
    skip(r, "");
    const char *after = r->next;
    for (size_t depth = 0; after < r->end && (depth > 0 || (after == r->next && *after == '{'));
         after++)
        depth += (size_t)(*after == '{') - (*after == '}');
    evo_json *json;
    evo_error ignored = {0};
    if (evo_json_parse(r->next, (size_t)(after - r->next), "", &json, NULL))
        return false;
    evo_genome *genome = evoi_node_genome(evo_json_root(json, &ignored));
    evo_json_destroy(json);
    if (!add(r, genome))
        return false;
    evoi_buffer_text(&r->rest, "0 ");
    for (; r->next < after; r->next++)
        if (*r->next == '\n')
            evoi_buffer_text(&r->rest, "\n");
    return true;
}

static void read_rest(reader *r, const char *name)
{
    evo_json *json;
    evo_buffer_append(&r->rest, r->next, (size_t)(r->end - r->next));
    if (r->error.status || evoi_buffer_status(&r->rest, &r->error)
        || evo_json_parse(r->rest.data, r->rest.size, name, &json, &r->error))
        return;
    evo_node root = evo_json_root(json, &r->error), list = evo_node_get(root, "genomes");
    if (evo_node_type_of(evo_node_get(root, "kind"))) {
        add(r, evoi_node_genome(root));
    } else {
        evoi_node_refuse_unknown(root, (const char *const[]){"genomes", NULL});
        size_t length = evo_node_length(list, 0, INT32_MAX);
        while (r->count < length && add(r, evoi_node_genome(evo_node_at(list, r->count))))
            continue;
    }
    evo_json_destroy(json);
}

evo_status evo_genomes_parse(const void *bytes, size_t size, const char *name,
                             evo_genome ***genomes, size_t *count, evo_error *error)
{
    if (!genomes || !count || !name || (!bytes && size > 0))
        return EVOI_NULL_ARGUMENT(error);
    reader r = {.next = bytes ? bytes : "", .set = calloc(1, sizeof *r.set)};
    r.end = r.next + size;
    if (!r.set)
        (void)EVOI_NO_MEMORY(&r.error);
    skip(&r, "\xef\xbb\xbf");
    if (skip(&r, "{") && skip(&r, "\"genomes\"") && skip(&r, ":") && skip(&r, "["))
        while (read_alone(&r) && skip(&r, ","))
            continue;
    read_rest(&r, name);
    evo_buffer_free(&r.rest);
    *genomes = r.error.status ? NULL : r.set;
    *count = r.error.status ? 0 : r.count;
    if (!r.error.status)
        return EVO_OK;
    evo_genomes_destroy(r.set, r.count);
    return EVOI_FAIL(error, r.error.status, "%s", r.error.message);
}

evo_status evo_genomes_load(const char *path, evo_genome ***genomes, size_t *count,
                            evo_error *error)
{
    if (!genomes || !count)
        return EVOI_NULL_ARGUMENT(error);
    *genomes = NULL;
    *count = 0;
    evo_buffer text = {0};
    evo_status status = evo_buffer_load(&text, path, error);
    if (!status)
        status = evo_genomes_parse(text.data, text.size, path, genomes, count, error);
    evo_buffer_free(&text);
    return status;
}
