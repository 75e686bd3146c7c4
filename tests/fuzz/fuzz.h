// What the libFuzzer targets share. `./dev fuzz` builds and runs them.
#ifndef FUZZ_H
#define FUZZ_H

#include <evosim/evosim.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

evo_registry *fuzz_registry(void);

// Does all that a user could with a source that was accepted, within a small budget, and destroys
// the configuration, which may be NULL.
void fuzz_config(evo_config *config);

#endif
