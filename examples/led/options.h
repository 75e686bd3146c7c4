#ifndef OPTIONS_H
#define OPTIONS_H

#include <evosim/evosim.h>

// A frame and its header must fit in one datagram, which over IPv4 holds 65,507 bytes.
enum { LONGEST_HEADER = 32, MOST_PIXELS = (65507 - LONGEST_HEADER) / 3 };

typedef struct options {
    evo_config *config; // the caller destroys it, even after a failure
    const char *host;
    uint64_t port, width, height, rate, frame_every, restart_after, frames;
    bool raw, help;
} options;

extern const char usage[];

evo_status parse_options(int argc, char **argv, options *options, evo_error *error);

#endif
