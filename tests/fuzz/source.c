// Any file as a source: scenarios, schedules, evolution-sim's saves, and the outside of a snapshot.
#include "fuzz.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    // A scenario may name any file on the machine, and a fuzzer has no business reading those.
    if (memmem(data, size, "source", 6) || memmem(data, size, "\\u", 2)
        || (size > 0 && data[0] >= 0xfe))
        return 0;
    evo_config *config;
    evo_config_parse(fuzz_registry(), data, size, "input", NULL, &config, NULL);
    fuzz_config(config);
    return 0;
}
