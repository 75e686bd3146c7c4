// What the library's own writers need of a buffer beyond the public calls.
#ifndef EVOI_BUFFER_H
#define EVOI_BUFFER_H

#include <evosim/status.h>

// The most bytes of text that the library reads at once, and so the most that it writes to be read.
enum { EVOI_LARGEST_TEXT = 1 << 30 };

// Makes room for `size` more bytes and returns where they go, or NULL. Call evoi_buffer_commit()
// with the number that were written.
char *evoi_buffer_reserve(evo_buffer *buffer, size_t size);
void evoi_buffer_commit(evo_buffer *buffer, size_t size);

void evoi_buffer_text(evo_buffer *buffer, const char *text);

// How a writer ends: success, or out of memory if the buffer is incomplete.
evo_status evoi_buffer_status(const evo_buffer *buffer, evo_error *error);

#endif
