#ifndef OPTIONS_H
#define OPTIONS_H

#include <evosim/evosim.h>

// A frame of this side still fits in one datagram.
enum { LONGEST_SIDE = 128 };

typedef struct options {
    evo_config *config; // the caller destroys it, even after a failure
    const char *host;
    uint64_t port, width, height, rate, frame_every, restart_after, frames;
    bool raw, help;
} options;

extern const char usage[];

evo_status parse_options(int argc, char **argv, options *options, evo_error *error);

#endif
