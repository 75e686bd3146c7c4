// Running the evosim command as a user would.
#ifndef SHELL_H
#define SHELL_H

#include "worlds.h"

#include <sys/stat.h>

// Starts a line of shell in which `$evosim` is the command. Its output goes to the files "out" and
// "err". The last program in the line should follow `exec` if it is to get signals.
pid_t start_shell(const char *line);

// The exit status, or 1000 plus the signal that killed it.
int await_exit(pid_t process);

// Runs evosim, expecting an exit status. Returns what it printed, to standard output if that status
// is 0 and otherwise to standard error.
const char *evosim(int status, const char *arguments);

// Runs a line of shell, which must succeed.
void must(const char *line);

// Waits until the file is another than it was `before`, or the process has ended.
void await_a_save(const char *path, const struct stat *before, pid_t process);

// The step of a snapshot.
uint64_t time_in(const char *path);

// The hash that `evosim run` ends with.
const char *hash_after(const char *arguments);

void assert_same_file(const char *first, const char *second);

#endif
