// Runs `evosim watch` on a pseudo-terminal whose screen libvterm keeps. One runs at a time.
#ifndef WATCH_TERMINAL_H
#define WATCH_TERMINAL_H

#include "support.h"

#include <sys/types.h>

// The terminal is 80 by 24, with all colours unless the test has set COLORTERM. `arguments` are
// split by a shell.
pid_t start_watching(const char *arguments);

// The same as a job of this process's session, since a session's leader is deaf to SIGTSTP.
pid_t start_watching_as_job(const char *arguments);

void type(const char *keys);
void resize(int columns, int rows);
void hang_up(void);

// These read the program's output until it is so. Only a failure takes a fixed time.
void wait_for(const char *words);
void wait_for_row(int row, const char *words);
void wait_until_gone(const char *words);

// Waits until the program ends or stops. As a shell would, it adds 128 to a signal's number.
int wait_for_end(void);

// What is on the screen, as UTF-8. It is valid until the next call here.
const char *screen_text(void);
const char *row_text(int row);

// Of a picture in half blocks, as 0xRRGGBB.
uint32_t pixel_at(int x, int y);

size_t bytes_received(void);
bool has_seen_colour(void);

// Whether the modes, the cursor and the screen are as the program found them.
bool is_restored(void);

#endif
