// Starts a world from a folder of species, each laid out as KINGDOM/NAME/base.json. A file that is
// not used gets a warning, or an error if it was probably meant to count.
#include "ecosystem.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_WARNINGS = 20, TAKE_CURRENT = 1 };

const char *const evoi_ecosystem_files[] = {"base", "modify", "current", NULL};

#define LAYOUT "a species is a folder animal/NAME or plant/NAME that holds base.json"
#define REFUSE(s, ...) evo_error_set(&(s)->error, EVO_BAD_FILE, __VA_ARGS__)

typedef struct species_folder {
    const char *path; // of a file in it
    size_t length;    // of the folder's part of that path, with its slash
    int kingdom;
    char name[LONGEST_NAME + 1];
    const char *files[SPECIES_FILES]; // their paths, or NULL
} species_folder;

// One pass over the folder. One with a configuration checks it, and each world makes another.
typedef struct survey {
    const evo_source *source;
    evo_config *config;
    evo_step *step;
    species_folder *species;
    size_t count, unused;
    double most_bits;
    bool has_diets;
    evo_error error;
} survey;

// The last three parts of a file's path. They may lie above the folder that the user named, even if
// that is ".".
typedef struct place {
    char file[LONGEST_NAME + 1], folder[LONGEST_NAME + 1], above[LONGEST_NAME + 1];
} place;

static place place_of(const evo_source *source, const char *path)
{
    place place = {0};
    char *const parts[] = {place.file, place.folder, place.above};
    const char *const paths[] = {path + strlen(source->path), source->real_path};
    for (size_t i = 0, found = 0; i < 2; i++) {
        for (size_t end = strlen(paths[i]), start; end && found < 3; end = start - (start > 0)) {
            for (start = end; start > 0 && paths[i][start - 1] != '/';)
                start--;
            if (start < end)
                snprintf(parts[found++], LONGEST_NAME + 1, "%.*s", (int)(end - start),
                         paths[i] + start);
        }
    }
    return place;
}

// The index of a name in a list, in any case, or -1.
static int index_in(const char *name, const char *const *names)
{
    for (int i = 0; names[i]; i++)
        if (evoi_ecosystem_is_like(name, names[i], 0))
            return i;
    return -1;
}

static int kingdom_named(const char *name)
{
    return index_in(name, (const char *const[]){"plant", "animal", "plants", "animals", NULL}) % 2;
}

// An editor that hides extensions adds one of its own.
static const char *const file_names[] = {"base.json",         "modify.json",
                                         "current.json",      "base.json.txt",
                                         "modify.json.txt",   "current.json.txt",
                                         "base.json.json",    "modify.json.json",
                                         "current.json.json", NULL};

static int file_named(const char *name)
{
    return index_in(name, file_names) % SPECIES_FILES;
}

// The file that "modfy.json" or "modify (1).json" may have been meant for, or -1. The first letter
// must be right, or "hare.png" would pass for base.json.
static int file_resembling(const char *name)
{
    char word[16];
    snprintf(word, sizeof word, "%.*s", (int)strcspn(name, ". -_(0123456789"), name);
    for (int file = 0; file < SPECIES_FILES; file++)
        if ((word[0] | ('a' - 'A')) == evoi_ecosystem_files[file][0]
            && evoi_ecosystem_is_like(word, evoi_ecosystem_files[file], 2))
            return file;
    return -1;
}

static bool is_json(const char *name)
{
    const char *dot = strchr(name, '.');
    while (dot && index_in(dot, (const char *const[]){".json", ".json.txt", NULL}) < 0)
        dot = strchr(dot + 1, '.');
    return dot;
}

// The species whose folder a path lies in, at any depth, or NULL.
static species_folder *owner_of(const survey *s, const char *path)
{
    for (size_t i = s->count; i-- > 0;)
        if (strncmp(path, s->species[i].path, s->species[i].length) == 0)
            return &s->species[i];
    return NULL;
}

// Of two spellings of one file, the plain one counts. Between two others there is no telling.
static void take_file(survey *s, const char *path)
{
    place place = place_of(s->source, path);
    int file = file_named(place.file), kingdom = kingdom_named(place.above);
    if (file < 0 || kingdom < 0)
        return;
    species_folder *species = owner_of(s, path);
    if (!species || strchr(path + species->length, '/')) {
        if (s->count == MAX_SPECIES) {
            REFUSE(s, "%s: there are more than %d species", s->source->path, MAX_SPECIES);
            return;
        }
        species = &s->species[s->count++];
        *species = (species_folder){path, strlen(path) - strlen(place.file), .kingdom = kingdom};
        memcpy(species->name, place.folder, sizeof species->name);
    }
    if (!species->files[file] || strcmp(place.file, file_names[file]) == 0)
        species->files[file] = path;
}

static void warn(survey *s, const char *path, const char *reason)
{
    if (s->config && s->unused++ < MOST_WARNINGS)
        evo_config_warn(s->config, "%s is ignored: %s", path, reason);
}

static void judge_in_species(survey *s, const species_folder *species, const char *path)
{
    const char *name = path + species->length;
    int file = file_resembling(name);
    const char *taken = file < 0 ? NULL : species->files[file];
    if (strchr(name, '/'))
        warn(s, path, "it lies below the folder of its species");
    else if (file == CURRENT_FILE && !(s->source->parts & TAKE_CURRENT))
        warn(s, path, "take the part \"current\" to resume from current.json");
    else if (file >= 0 && !taken)
        REFUSE(s, "%s is not read; name it %s, or move it away", path, file_names[file]);
    else if (taken && taken != path && file_named(name) >= 0
             && strcmp(taken + species->length, file_names[file]) != 0)
        REFUSE(s, "both %s and %s could be %s; keep one", taken, name, file_names[file]);
    else if (taken != path)
        warn(s, path, "only base.json, modify.json and current.json are read");
}

static void judge_file(survey *s, const char *path)
{
    // What Windows and macOS leave in folders. Names that start with a dot are not even listed.
    static const char *const litter[] = {"thumbs.db", "ehthumbs.db", "desktop.ini", "icon\r", NULL};
    place place = place_of(s->source, path);
    const species_folder *species = owner_of(s, path);
    bool named = file_named(place.file) >= 0, json = is_json(place.file);
    if (index_in(place.file, litter) >= 0)
        return;
    if (species && named && !species->files[BASE_FILE])
        REFUSE(s, "%s has no base.json beside it", path);
    else if (species)
        judge_in_species(s, species, path);
    else if (kingdom_named(place.above) >= 0 && (json || file_resembling(place.file) >= 0))
        REFUSE(s, "%s has no base.json beside it; should it be that?", path);
    else if (named || (json && kingdom_named(place.folder) >= 0))
        REFUSE(s, "%s is out of place: " LAYOUT, path);
    else
        warn(s, path, "it belongs to no species");
}

static void judge_unlisted(survey *s, const char *path)
{
    if (strstr(path + strlen(s->source->path), "__MACOSX"))
        return;
    if (!owner_of(s, path) && kingdom_named(place_of(s->source, path).above) >= 0)
        REFUSE(s, "%s is one level too deep: base.json belongs in the folder above it", path);
    else
        warn(s, path, "it is empty, or lies too deep to be read");
}

// As their paths would sort if all were plainly spelt, since the order decides a run's history.
static int compare_species(const void *first, const void *second)
{
    const species_folder *const both[] = {first, second};
    char paths[2][sizeof "animal//" + LONGEST_NAME];
    for (size_t i = 0; i < 2; i++)
        snprintf(paths[i], sizeof paths[i], "%s/%s/", evoi_ecosystem_kingdoms[both[i]->kingdom],
                 both[i]->name);
    return strcmp(paths[0], paths[1]);
}

// Finds the species among the files, without opening any. The caller frees `s->species`.
static void find_species(survey *s)
{
    const evo_source *source = s->source;
    if (!(s->species = calloc(MAX_SPECIES, sizeof *s->species))) {
        evo_error_set(&s->error, EVO_NO_MEMORY, "out of memory");
        return;
    }
    for (size_t i = 0; i < source->files.count && !s->error.status; i++)
        take_file(s, source->files.items[i]);
    for (size_t i = 0; i < source->files.count && !s->error.status; i++)
        judge_file(s, source->files.items[i]);
    for (size_t i = 0; i < source->unlisted.count && !s->error.status; i++)
        judge_unlisted(s, source->unlisted.items[i]);
    if (s->unused > MOST_WARNINGS)
        evo_config_warn(s->config, "%s: %zu more files are ignored", source->path,
                        s->unused - MOST_WARNINGS);
    qsort(s->species, s->count, sizeof *s->species, compare_species);
    for (size_t i = 1; i < s->count && !s->error.status; i++)
        if (compare_species(&s->species[i - 1], &s->species[i]) == 0)
            REFUSE(s, "%s and %s define the same species; keep one",
                   s->species[i - 1].files[BASE_FILE], s->species[i].files[BASE_FILE]);
}

// Diets are looked up in `w`, unless that is NULL.
static void read_species(survey *s, const species_folder *species, const world *w)
{
    bool resume = s->source->parts & TAKE_CURRENT;
    definition d = {.kingdom = species->kingdom};
    for (int file = BASE_FILE; file < CURRENT_FILE + resume && !s->error.status; file++) {
        const char *path = species->files[file];
        evo_json *json = NULL;
        if (path && !evo_source_load(s->source, path, &json, &s->error))
            evoi_ecosystem_read(
                &(reader){evo_json_root(json, &s->error), &d, path, w, s->config, true}, file);
        evo_json_destroy(json);
    }
    if (resume && !species->files[CURRENT_FILE] && s->config)
        evo_config_warn(s->config, "%s has no current.json beside it to resume from",
                        species->files[BASE_FILE]);
    s->most_bits = fmax(s->most_bits, d.base[CHROMOSOME_BITS]);
    s->has_diets |= d.choosy;
    if (s->step && !s->error.status)
        evoi_ecosystem_add(s->step, species->name, &d);
}

static void read_folder(survey *s)
{
    find_species(s);
    for (size_t i = 0; i < s->count && !s->error.status; i++)
        read_species(s, &s->species[i], NULL);
    // Again, since a diet may name a species that comes later.
    for (size_t i = 0; s->step && s->has_diets && i < s->count && !s->error.status; i++)
        read_species(s, &s->species[i], evo_step_state(s->step));
    if (!s->error.status && s->count == 0)
        REFUSE(s, "%s: %s" LAYOUT, s->source->path,
               s->source->json ? "give the folder of this file; " : "");
    free(s->species);
}

// A lone file, or a species that is out of place, is recognised only to tell the user what to do.
static bool detect(const evo_source *source)
{
    survey s = {.source = source};
    if (source->json)
        return evo_node_type_of(
            evo_node_get(evo_json_root(source->json, &s.error), "chromosome_structure"));
    find_species(&s);
    free(s.species);
    return s.count > 0 || s.error.status;
}

static evo_status configure(const evo_source *source, evo_config *config, evo_error *error)
{
    survey s = {source, .config = config};
    read_folder(&s);
    *error = s.error;
    if (error->status || evo_config_set(config, "food_web", s.has_diets ? "on" : "off", error)
        || evo_config_set(config, "species", "", error)
        || (s.most_bits > USUAL_BITS
            && evo_config_set_number(config, "max_bits", s.most_bits, error)))
        return error->status;
    evo_config_fix(config, "species");
    return EVO_OK;
}

static void start(evo_step *step, const evo_source *source)
{
    survey s = {source, .step = step};
    read_folder(&s);
    if (s.error.status)
        evo_step_fail(step, s.error.status, "%s", s.error.message);
    evoi_ecosystem_populate(step);
}

const evo_importer evoi_ecosystem_importers[] = {
    {"species_folder", detect, configure, start, (const char *const[]){"current", NULL},
     .help = "A folder of Ecosystem's species. Take `current` to resume from each current.json"},
};
