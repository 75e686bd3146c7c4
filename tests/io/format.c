// Reads a snapshot by the words of doc/formats.md alone, as another program would.
#include "worlds.h"

#include <jansson.h>
#include <zstd.h>

// Each kind, with shared bounds and with a pair for each locus; and a row that has no genome.
static const char *const genomes[] = {
    "{\"kind\": \"bits\", \"bits\": \"1101000011100000001\"}",
    "{\"kind\": \"reals\", \"rate\": 0.5, \"spread\": 0.02, \"values\": [0.5, -7], \"low\": -9, "
    "\"high\": 3}",
    NULL,
    "{\"kind\": \"reals\", \"rate\": 0, \"spread\": 0, \"values\": [0.1, 7], \"low\": [0, 2], "
    "\"high\": [1, 10]}",
    "{\"kind\": \"graph\", \"inputs\": 2, \"outputs\": 1, \"neurons\": ["
    "{\"id\": 2, \"activation\": \"sigmoid\", \"bias\": 0.5}, "
    "{\"id\": 300, \"activation\": \"gaussian\", \"bias\": -2}], \"links\": ["
    "{\"from\": 300, \"to\": 2, \"recurrent\": false, \"weight\": -1.5}, "
    "{\"from\": 2, \"to\": 300, \"recurrent\": true, \"weight\": 0.25}]}",
};

typedef struct museum {
    evo_agents specimens;
    evo_genome **genome;
} museum;

static void collect(evo_step *step)
{
    const museum *m = evo_step_state(step);
    evo_step_add(step, 0, COUNT(genomes));
    for (size_t row = 0; row < COUNT(genomes); row++)
        if (genomes[row])
            assert_ok(
                evo_genome_parse(genomes[row], strlen(genomes[row]), "", &m->genome[row], &error));
}

static evo_buffer snapshot_of_museum(const char *note)
{
    static const evo_column columns[] = {{"genome", EVO_GENOME, .at = offsetof(museum, genome)}};
    static const evo_table tables[] = {
        {"specimens", EVO_AGENTS, offsetof(museum, specimens), .columns = EVO_ARRAY(columns)}};
    evo_model_def def = {sizeof def,
                         "museum",
                         .rules_version = 1,
                         .state_size = sizeof(museum),
                         .tables = EVO_ARRAY(tables),
                         .start = collect,
                         .step = collect};
    evo_registry *registry;
    evo_world *world;
    evo_buffer bytes = {0};
    assert_ok(evo_registry_create(&registry, &error));
    assert_ok(evo_registry_add_model(registry, &def, &error));
    assert_ok(try_world(registry, "museum", "", 1, &world));
    assert_ok(evo_world_save_with_note(world, "museum.evo", note, &error));
    assert_ok(evo_buffer_load(&bytes, "museum.evo", &error));
    evo_world_destroy(world);
    evo_registry_destroy(registry);
    return bytes;
}

static const char *next;

static uint64_t whole(size_t size)
{
    uint64_t number = 0;
    for (size_t i = 0; i < size; i++)
        number |= (uint64_t)(uint8_t)*next++ << 8 * i;
    return number;
}

static double real(size_t size)
{
    union {
        uint64_t bits;
        double wide;
        float narrow;
    } number = {whole(size)};
    return size == 8 ? number.wide : number.narrow;
}

static uint64_t mix(uint64_t x)
{
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

static uint64_t absorb(uint64_t h, uint64_t word)
{
    return ((h << 23 | h >> 41) ^ mix(word + 0x9e3779b97f4a7c15)) * 0x9e3779b97f4a7c15;
}

static uint64_t digest(size_t size)
{
    uint64_t h = 0;
    for (size_t i = 0; i < size / 8; i++)
        h = absorb(h, whole(8));
    return mix(absorb(absorb(h, whole(size % 8)), size));
}

START_TEST(digest_is_as_the_manual_says_whatever_the_length)
{
    const char *note = "The quick brown fox jumps over the lazy dog, 1234567890 times (or so)!";
    unsigned remainders = 0;
    for (; *note; note++) {
        evo_buffer bytes = snapshot_of_museum(note);
        next = bytes.data;
        uint64_t computed = digest(bytes.size - 8);
        ck_assert_uint_eq(computed, whole(8));
        remainders |= 1u << bytes.size % 8;
        evo_buffer_free(&bytes);
    }
    ck_assert_uint_eq(remainders, 0xff);
}
END_TEST

static void read_bits(evo_buffer *text)
{
    evo_buffer_print(text, "{\"kind\": \"bits\", \"bits\": \"");
    for (uint64_t i = 0, length = whole(4), byte = 0; i < length; i++) {
        byte = i % 8 ? byte : whole(1);
        evo_buffer_print(text, "%d", (int)(byte >> (7 - i % 8) & 1));
    }
    evo_buffer_print(text, "\"}");
}

static void read_list(evo_buffer *text, const char *key, size_t count, size_t gap)
{
    evo_buffer_print(text, ", \"%s\": %s", key, count > 1 ? "[" : "");
    for (size_t i = 0; i < count; i++, next += gap)
        evo_buffer_print(text, "%s%g", i ? ", " : "", real(8));
    evo_buffer_print(text, "%s", count > 1 ? "]" : "");
}

static void read_reals(evo_buffer *text)
{
    size_t length = whole(4), pairs = whole(4);
    evo_buffer_print(text, "{\"kind\": \"reals\"");
    read_list(text, "rate", 1, 0);
    read_list(text, "spread", 1, 0);
    read_list(text, "values", length, 0);
    const char *bounds = next;
    read_list(text, "low", pairs, 8);
    next = bounds + 8;
    read_list(text, "high", pairs, 8);
    next = bounds + 16 * pairs;
    evo_buffer_print(text, "}");
}

static void read_graph(evo_buffer *text)
{
    static const char *const activations[] = {"linear", "sigmoid",  "step",
                                              "relu",   "gaussian", "tanh"};
    evo_buffer_print(text, "{\"kind\": \"graph\", \"inputs\": %d", (int)whole(4));
    evo_buffer_print(text, ", \"outputs\": %d, \"neurons\": [", (int)whole(4));
    size_t neurons = whole(4), links = whole(4);
    for (size_t i = 0; i < neurons; i++) {
        evo_buffer_print(text, "%s{\"id\": %d", i ? ", " : "", (int)whole(4));
        evo_buffer_print(text, ", \"activation\": \"%s\"", activations[whole(1)]);
        evo_buffer_print(text, ", \"bias\": %g}", real(4));
    }
    evo_buffer_print(text, "], \"links\": [");
    for (size_t i = 0; i < links; i++) {
        evo_buffer_print(text, "%s{\"from\": %d", i ? ", " : "", (int)whole(4));
        evo_buffer_print(text, ", \"to\": %d", (int)whole(4));
        evo_buffer_print(text, ", \"recurrent\": %s", whole(1) ? "true" : "false");
        evo_buffer_print(text, ", \"weight\": %g}", real(4));
    }
    evo_buffer_print(text, "]}");
}

// Moves past the description, and past the columns of numbers that come before the genomes.
static void find_genomes(void)
{
    size_t size = whole(8);
    json_t *description = json_loadb(next, size, 0, NULL), *columns, *column;
    next += size;
    int rows, length;
    const char *name, *type;
    ck_assert_int_eq(json_unpack(description, "{s{s{siso}}}", "tables", "specimens", "rows", &rows,
                                 "columns", &columns),
                     0);
    json_object_foreach(columns, name, column)
    {
        ck_assert_int_eq(json_unpack(column, "{sssi}", "type", &type, "length", &length), 0);
        if (strcmp(name, "genome") == 0)
            break;
        next += strtol(type + 1, NULL, 10) / 8 * rows * length;
    }
    json_decref(description);
}

START_TEST(genomes_are_encoded_as_the_manual_says)
{
    static void (*const readers[])(evo_buffer *) = {NULL, read_bits, read_reals, read_graph};
    static char frame[1 << 16];
    evo_buffer bytes = snapshot_of_museum(NULL);
    size_t size = ZSTD_decompress(frame, sizeof frame, bytes.data + 16, bytes.size - 24);
    ck_assert(!ZSTD_isError(size));
    next = frame;
    find_genomes();
    size_t block = whole(8);
    const char *end = next + block;
    for (size_t row = 0; row < COUNT(genomes); row++) {
        evo_buffer text = {0};
        uint64_t kind = whole(1);
        ck_assert_uint_lt(kind, COUNT(readers));
        if (kind)
            readers[kind](&text);
        ck_assert_pstr_eq(text.data, genomes[row]);
        evo_buffer_free(&text);
    }
    ck_assert_ptr_eq(next, end);
    evo_buffer_free(&bytes);
}
END_TEST

TESTS(digest_is_as_the_manual_says_whatever_the_length, genomes_are_encoded_as_the_manual_says)
