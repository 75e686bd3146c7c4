// Starts a world from a folder of species.
#include "ecosystem.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Finds the species among a folder's files, without opening any. Each is laid out as
// KINGDOM/NAME/base.json. A file that is not used gets a warning, or an error if it was probably
// meant to count.

enum { MOST_WARNINGS = 20 };

const char *const evoi_ecosystem_files[] = {"base", "modify", "current", NULL};

// The last three parts of a file's path. They may lie above the folder that the user named, even if
// that is ".".
typedef struct place {
    char file[LONGEST_NAME + 1], folder[LONGEST_NAME + 1], above[LONGEST_NAME + 1];
} place;

typedef struct survey {
    const evo_source *source;
    evo_config *warnings; // may be NULL
    species_folder *species;
    size_t count, unused;
    evo_error *error;
} survey;

static place place_of(const evo_source *source, const char *path)
{
    place place = {0};
    char *const parts[] = {place.file, place.folder, place.above};
    const char *const paths[] = {path + strlen(source->path), source->real_path};
    for (size_t i = 0, found = 0; i < 2; i++) {
        for (size_t end = strlen(paths[i]), start; end > 0 && found < 3;
             end = start - (start > 0)) {
            for (start = end; start > 0 && paths[i][start - 1] != '/';)
                start--;
            if (start < end)
                snprintf(parts[found++], LONGEST_NAME + 1, "%.*s", (int)(end - start),
                         paths[i] + start);
        }
    }
    return place;
}

// The index of the stem that makes `name` with one of `endings`, in any case, or -1.
static int stem_of(const char *name, const char *const *stems, const char *const *endings)
{
    for (int i = 0; stems[i]; i++) {
        for (const char *const *ending = endings; *ending; ending++) {
            char whole[32];
            snprintf(whole, sizeof whole, "%s%s", stems[i], *ending);
            if (evoi_ecosystem_is_like(name, whole, 0))
                return i;
        }
    }
    return -1;
}

static int kingdom_named(const char *name)
{
    return stem_of(name, evoi_ecosystem_kingdoms, (const char *const[]){"", "s", NULL});
}

// An editor that hides extensions adds one of its own.
static int file_named(const char *name)
{
    return stem_of(name, evoi_ecosystem_files,
                   (const char *const[]){".json", ".json.txt", ".json.json", NULL});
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
    while (dot && !evoi_ecosystem_is_like(dot, ".json", 0)
           && !evoi_ecosystem_is_like(dot, ".json.txt", 0))
        dot = strchr(dot + 1, '.');
    return dot;
}

// What Windows and macOS leave in folders. Names that start with a dot are not even listed.
static bool is_litter(const char *name)
{
    static const char *const names[] = {"thumbs.db", "ehthumbs.db", "desktop.ini", "icon\r", NULL};
    return stem_of(name, names, (const char *const[]){"", NULL}) >= 0;
}

static bool is_plainly_named(const char *path, size_t folder_length, int file)
{
    size_t stem = strlen(evoi_ecosystem_files[file]);
    return strncmp(path + folder_length, evoi_ecosystem_files[file], stem) == 0
           && strcmp(path + folder_length + stem, ".json") == 0;
}

// The species whose folder a path lies in, at any depth, or NULL.
static species_folder *owner_of(const survey *s, const char *path)
{
    for (size_t i = s->count; i-- > 0;)
        if (strncmp(path, s->species[i].path, s->species[i].length) == 0)
            return &s->species[i];
    return NULL;
}

static bool lies_directly_in(const species_folder *species, const char *path)
{
    return species && !strchr(path + species->length, '/');
}

static species_folder *add_species(survey *s, const char *path, const place *place)
{
    if (s->count == MAX_SPECIES) {
        evo_error_set(s->error, EVO_BAD_FILE, "%s: there are more than %d species", s->source->path,
                      MAX_SPECIES);
        return NULL;
    }
    species_folder *species = &s->species[s->count++];
    *species = (species_folder){path, (size_t)(strrchr(path, '/') + 1 - path),
                                .kingdom = (kingdom)kingdom_named(place->above)};
    memcpy(species->name, place->folder, sizeof species->name);
    return species;
}

// Of two spellings of one file, the plain one counts. Between two others there is no telling.
static void take_file(survey *s, const char *path)
{
    place place = place_of(s->source, path);
    int file = file_named(place.file);
    if (file < 0 || kingdom_named(place.above) < 0)
        return;
    species_folder *species = owner_of(s, path);
    if (!lies_directly_in(species, path) && !(species = add_species(s, path, &place)))
        return;
    if (!species->files[file] || is_plainly_named(path, species->length, file))
        species->files[file] = path;
}

static void warn(survey *s, const char *path, const char *reason)
{
    if (s->warnings && s->unused++ < MOST_WARNINGS)
        evo_config_warn(s->warnings, "%s is ignored: %s", path, reason);
}

static void judge_in_species(survey *s, const species_folder *species, const char *path,
                             const char *name)
{
    int file = file_resembling(name);
    const char *taken = file < 0 ? NULL : species->files[file];
    if (file == CURRENT_FILE && !(s->source->parts & TAKE_CURRENT))
        warn(s, path, "take the part \"current\" to resume from current.json");
    else if (file >= 0 && !taken)
        evo_error_set(s->error, EVO_BAD_FILE, "%s is not read; name it %s.json, or move it away",
                      path, evoi_ecosystem_files[file]);
    else if (taken && taken != path && file_named(name) >= 0
             && !is_plainly_named(taken, species->length, file))
        evo_error_set(s->error, EVO_BAD_FILE, "both %s and %s could be %s.json; keep one", taken,
                      name, evoi_ecosystem_files[file]);
    else if (taken != path)
        warn(s, path, "only base.json, modify.json and current.json are read");
}

static void judge_file(survey *s, const char *path)
{
    place place = place_of(s->source, path);
    const species_folder *species = owner_of(s, path);
    bool in_kingdom = kingdom_named(place.above) >= 0;
    if (is_litter(place.file))
        return;
    if (species && !species->files[BASE_FILE] && file_named(place.file) >= 0)
        evo_error_set(s->error, EVO_BAD_FILE, "%s has no base.json beside it", path);
    else if (lies_directly_in(species, path))
        judge_in_species(s, species, path, place.file);
    else if (species)
        warn(s, path, "it lies below the folder of its species");
    else if (in_kingdom && (is_json(place.file) || file_resembling(place.file) >= 0))
        evo_error_set(s->error, EVO_BAD_FILE, "%s has no base.json beside it; should it be that?",
                      path);
    else if (file_named(place.file) >= 0
             || (is_json(place.file) && kingdom_named(place.folder) >= 0))
        evo_error_set(s->error, EVO_BAD_FILE,
                      "%s is out of place: a species is a folder animal/NAME or plant/NAME that "
                      "holds base.json",
                      path);
    else
        warn(s, path, "it belongs to no species");
}

static void judge_unlisted(survey *s, const char *path)
{
    if (strstr(path + strlen(s->source->path), "__MACOSX"))
        return;
    if (!owner_of(s, path) && kingdom_named(place_of(s->source, path).above) >= 0)
        evo_error_set(s->error, EVO_BAD_FILE,
                      "%s is one level too deep: base.json belongs in the folder above it", path);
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

static void sort_species(survey *s)
{
    qsort(s->species, s->count, sizeof *s->species, compare_species);
    for (const species_folder *each = s->species + 1; each < s->species + s->count; each++)
        if (!s->error->status && compare_species(each - 1, each) == 0)
            evo_error_set(s->error, EVO_BAD_FILE, "%s and %s define the same species; keep one",
                          each[-1].files[BASE_FILE], each->files[BASE_FILE]);
}

// Fills `species`, which has room for MAX_SPECIES, and returns their number.
static size_t survey_folder(const evo_source *source, evo_config *warnings, species_folder *species,
                            evo_error *error)
{
    survey s = {source, warnings, species, .error = error};
    for (size_t i = 0; i < source->files.count && !error->status; i++)
        take_file(&s, source->files.items[i]);
    for (size_t i = 0; i < source->files.count && !error->status; i++)
        judge_file(&s, source->files.items[i]);
    for (size_t i = 0; i < source->unlisted.count && !error->status; i++)
        judge_unlisted(&s, source->unlisted.items[i]);
    if (s.unused > MOST_WARNINGS)
        evo_config_warn(warnings, "%s: %zu more files are ignored", source->path,
                        s.unused - MOST_WARNINGS);
    sort_species(&s);
    return s.count;
}

// Whether a folder holds a species, be it misnamed or misplaced.
static bool seems_meant(const evo_source *source)
{
    for (size_t i = 0; i < source->files.count + source->unlisted.count; i++) {
        bool is_file = i < source->files.count;
        place place = place_of(source, is_file ? source->files.items[i]
                                               : source->unlisted.items[i - source->files.count]);
        bool in_kingdom = kingdom_named(place.above) >= 0 || kingdom_named(place.folder) >= 0;
        if (file_named(place.file) >= 0
            || (in_kingdom
                && (!is_file || is_json(place.file) || file_resembling(place.file) >= 0)))
            return true;
    }
    return false;
}

// One pass over the folder. The first, with a configuration, checks it. Each world makes another.
typedef struct pass {
    const evo_source *source;
    evo_config *config;
    evo_step *step;
    double most_bits;
    evo_error error;
} pass;

static void read_file(pass *pass, species_file file, const char *path, definition *definition)
{
    evo_json *json;
    if (pass->error.status || evo_source_load(pass->source, path, &json, &pass->error))
        return;
    evo_node root = evo_json_root(json, &pass->error);
    evoi_ecosystem_read(&(reader){root, definition, path, pass->config, .in_folder = true}, file);
    evo_json_destroy(json);
}

static void read_species(pass *pass, const species_folder *species)
{
    bool resume = pass->source->parts & TAKE_CURRENT;
    definition definition = {.kingdom = species->kingdom};
    for (species_file file = BASE_FILE; file < SPECIES_FILES; file++)
        if (species->files[file] && (file != CURRENT_FILE || resume))
            read_file(pass, file, species->files[file], &definition);
    if (resume && !species->files[CURRENT_FILE] && pass->config)
        evo_config_warn(pass->config, "%s has no current.json beside it to resume from",
                        species->files[BASE_FILE]);
    pass->most_bits = clamp(definition.base[CHROMOSOME_BITS], pass->most_bits, MAX_BITS);
    if (pass->step && !pass->error.status)
        evoi_ecosystem_define(pass->step, species->name, &definition);
}

static void read_folder(pass *pass)
{
    const evo_source *source = pass->source;
    species_folder *species = calloc(MAX_SPECIES, sizeof *species);
    if (!species) {
        evo_error_set(&pass->error, EVO_NO_MEMORY, "out of memory");
        return;
    }
    size_t count = survey_folder(source, pass->config, species, &pass->error);
    for (size_t i = 0; i < count && !pass->error.status; i++)
        read_species(pass, &species[i]);
    if (!pass->error.status && count == 0)
        evo_error_set(&pass->error, EVO_BAD_FILE,
                      "%s: %sa species is a folder animal/NAME or plant/NAME that holds base.json",
                      source->path, source->json ? "give the folder of this file; " : "");
    free(species);
}

// A lone file is recognised only to tell the user what to give in its place.
static bool detect(const evo_source *source)
{
    if (source->json) {
        evo_error error = {0};
        evo_node root = evo_json_root(source->json, &error);
        return evo_node_type_of(evo_node_get(root, "chromosome_structure")) != EVO_NODE_ABSENT;
    }
    return seems_meant(source);
}

static evo_status configure(const evo_source *source, evo_config *config, evo_error *error)
{
    pass pass = {source, .config = config};
    read_folder(&pass);
    *error = pass.error;
    if (error->status || evo_config_set(config, "food_web", "off", error)
        || evo_config_set(config, "species", "", error)
        || (pass.most_bits > USUAL_BITS
            && evo_config_set_number(config, "max_bits", pass.most_bits, error)))
        return error->status;
    evo_config_fix(config, "species");
    return EVO_OK;
}

static void start(evo_step *step, const evo_source *source)
{
    pass pass = {source, .step = step};
    read_folder(&pass);
    if (pass.error.status)
        evo_step_fail(step, pass.error.status, "%s", pass.error.message);
    evoi_ecosystem_check_quotas(step);
    evoi_ecosystem_populate(step);
}

const evo_importer evoi_ecosystem_importers[] = {
    {"species_folder", detect, configure, start, (const char *const[]){"current", NULL},
     .help = "A folder of Ecosystem's species. Take `current` to resume from each current.json"},
};
