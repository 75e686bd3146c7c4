#include "support.h"

#include <ftw.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SKIPPED = 77, KEPT = 8 };

evo_error error;
static char folder[PATH_MAX];

void check_outcome(evo_status got, evo_status status, const char *words, const char *file, int line)
{
    assert_quietly(got == status, "%s:%d: status %d, expected %d: %s", file, line, got, status,
                   got ? error.message : "");
    if (status)
        check_contains(error.message, words, file, line);
    error = (evo_error){0};
}

void check_contains(const char *text, const char *words, const char *file, int line)
{
    assert_quietly(text && strstr(text, words), "%s:%d: no \"%s\" in: %.1500s", file, line, words,
                   text ? text : "(NULL)");
}

static evo_buffer *fresh_text(void)
{
    static evo_buffer texts[KEPT];
    static size_t used;
    evo_buffer *text = &texts[used++ % KEPT];
    evo_buffer_free(text);
    return text;
}

static const char *path_under(const char *variable, const char *middle, const char *relative)
{
    const char *root = getenv(variable);
    assert_quietly(root, "%s is not set; run this through meson test", variable);
    evo_buffer *path = fresh_text();
    evo_buffer_print(path, "%s/%s%s", root, middle, relative);
    return path->data;
}

const char *source_path(const char *relative)
{
    return path_under("EVOSIM_TEST_SOURCE", "", relative);
}

const char *build_path(const char *relative)
{
    return path_under("EVOSIM_TEST_BUILD", "", relative);
}

static _Noreturn void end_as_skipped(const char *reason)
{
    printf("# %s\n", reason);
    fflush(stdout);
    _exit(SKIPPED);
}

const char *outside_data(const char *relative)
{
    const char *path = path_under("EVOSIM_TEST_SOURCE", "../shared/data/", relative);
    if (access(path, R_OK) != 0)
        end_as_skipped("the outside data is absent");
    return path;
}

void skip_test(const char *reason)
{
    assert_quietly(!full_size(), "a run at full size may skip nothing, but %s", reason);
    end_as_skipped(reason);
}

const char *write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    assert_quietly(file && fputs(text, file) >= 0 && fclose(file) == 0, "cannot write %s", path);
    return path;
}

const char *read_file(const char *path)
{
    evo_buffer *text = fresh_text();
    assert_ok(evo_buffer_load(text, path, &error));
    return text->data;
}

bool full_size(void)
{
    return getenv("EVOSIM_TEST_FULL") != NULL;
}

double count_ones(const evo_genome *genome)
{
    int ones = 0;
    for (size_t start = 0; start < evo_genome_length(genome); start += 32)
        ones += __builtin_popcount(evo_genome_field(genome, start, 32));
    return ones;
}

void sample_add(sample *sample, double value)
{
    double gap = value - sample->mean;
    sample->mean += gap / ++sample->count;
    sample->squares += gap * (value - sample->mean);
}

double sample_deviation(const sample *sample)
{
    return sqrt(sample->squares / (sample->count - 1));
}

double sample_error(const sample *sample)
{
    return sample_deviation(sample) / sqrt(sample->count);
}

static void enter_fresh_folder(void)
{
    char name[] = "XXXXXX";
    ck_assert(chdir(folder) == 0 && mkdtemp(name) && chdir(name) == 0);
}

static int remove_entry(const char *path, const struct stat *about, int type, struct FTW *place)
{
    (void)about, (void)type, (void)place;
    return remove(path);
}

// Check's own TAP output has no word for a skipped test.
static int report(SRunner *runner)
{
    int count = srunner_ntests_run(runner), failures = 0;
    TestResult **results = srunner_results(runner);
    printf("1..%d\n", count);
    for (int i = 0; i < count; i++) {
        const char *message = tr_msg(results[i]);
        bool skipped = strstr(message, "Early exit with return value 77") != NULL;
        bool passed = skipped || tr_rtype(results[i]) == CK_PASS;
        printf("%s %d - %s%s\n", passed ? "ok" : "not ok", i + 1, tr_tcname(results[i]),
               skipped ? " # SKIP" : "");
        if (!passed)
            fprintf(stderr, "%s:%d: %s: %s\n", tr_lfile(results[i]), tr_lno(results[i]),
                    tr_tcname(results[i]), message);
        failures += !passed;
    }
    free(results);
    return failures;
}

int main(void)
{
    const char *temporary = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/evosim-test-XXXXXX", temporary ? temporary : "/tmp");
    if (!mkdtemp(folder))
        return EXIT_FAILURE;

    // One case a test, so that CK_RUN_CASE=name runs one alone.
    Suite *suite = suite_create("evosim");
    for (const TTest *const *test = all_tests(); *test; test++) {
        TCase *alone = tcase_create((*test)->name);
        tcase_set_timeout(alone, full_size() ? 0 : 600);
        tcase_add_checked_fixture(alone, enter_fresh_folder, NULL);
        tcase_add_test(alone, *test);
        suite_add_tcase(suite, alone);
    }
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_SILENT);
    int failures = report(runner);
    srunner_free(runner);
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
