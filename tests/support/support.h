// What every test program shares. A program defines TESTS(...), which lists its tests; main() runs
// each in a process of its own, inside a fresh folder that is removed afterwards.
#ifndef SUPPORT_H
#define SUPPORT_H

#include <evosim/genome.h>

#include <check.h>
#include <string.h>

#define TESTS(...)                                   \
    const TTest *const *all_tests(void)              \
    {                                                \
        const TTest *listed[] = {__VA_ARGS__, NULL}; \
        static const TTest *kept[COUNT(listed)];     \
        return memcpy(kept, listed, sizeof listed);  \
    }
const TTest *const *all_tests(void);

#define COUNT(array) (sizeof(array) / sizeof *(array))

// Pass `&error` to the call under test.
extern evo_error error;

#define assert_ok(call) check_outcome(call, EVO_OK, "", __FILE__, __LINE__)
#define assert_fails(call, status, words) check_outcome(call, status, words, __FILE__, __LINE__)
void check_outcome(evo_status got, evo_status status, const char *words, const char *file,
                   int line);

#define assert_contains(text, words) check_contains(text, words, __FILE__, __LINE__)
void check_contains(const char *text, const char *words, const char *file, int line);

// Check records the place of every assertion that passes, with a system call. In a long loop, this
// one costs nothing until it fails.
#define assert_quietly(condition, ...) ((condition) ? (void)0 : ck_abort_msg(__VA_ARGS__))

// Paths that stay valid for a few more calls.
const char *source_path(const char *relative);
const char *build_path(const char *relative);

// A path under ../shared/data, beside the checkout. If nothing is there, the test ends as skipped.
const char *outside_data(const char *relative);

// Ends the test, which is reported as skipped. At full size it fails instead, so that a release
// runs every test.
_Noreturn void skip_test(const char *reason);

// Writes into the test's own folder, and returns `path`.
const char *write_file(const char *path, const char *text);

// The text stays valid for a few more calls.
const char *read_file(const char *path);

// Whether EVOSIM_TEST_FULL is set, which asks statistical tests for their full size.
bool full_size(void);

// How many of a genome's bits are 1.
double count_ones(const evo_genome *genome);

// The mean of a sample, and its standard deviation and standard error.
typedef struct sample {
    double count, mean, squares;
} sample;
void sample_add(sample *sample, double value);
double sample_deviation(const sample *sample);
double sample_error(const sample *sample);

#endif
