// One writer to a file. A save replaces its file, so the lock is on a hidden one beside it. The
// system releases that when the process ends, and one that a kill leaves behind is taken over.
#include "runner.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LOCKS = 16 };

static struct lock {
    char path[PATH_MAX + 32]; // empty if the output is its own lock
    int file;
} locks[MOST_LOCKS];
static volatile sig_atomic_t lock_count;

static bool is_still_named(const struct lock *lock)
{
    struct stat held, named;
    return !lock->path[0] || fstat(lock->file, &held) != 0
           || (lstat(lock->path, &named) == 0 && named.st_ino == held.st_ino);
}

int lock_output(const char *path, bool replaced)
{
    char real[PATH_MAX];
    bool exists = realpath(path, real) != NULL;
    path = exists ? real : path;
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    for (struct lock *lock = &locks[lock_count];; close(lock->file)) {
        snprintf(lock->path, sizeof lock->path, "%.*s.evosim-%016" PRIx64 ".lock",
                 (int)(name - path), path, digest_bytes(0, name, strlen(name)));
        lock->file = open(lock->path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
        if (lock->file < 0 && exists && !replaced) {
            lock->path[0] = '\0';
            lock->file = open(path, O_WRONLY | O_CLOEXEC);
        }
        if (lock->file < 0)
            return errno;
        // Any other failure is that of a file system without locks.
        if (flock(lock->file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
            close(lock->file);
            return EWOULDBLOCK;
        }
        // Its last holder may have removed it in the meantime.
        if (is_still_named(lock)) {
            lock_count++;
            return 0;
        }
    }
}

void unlock_outputs(void)
{
    while (lock_count > 0) {
        const struct lock *lock = &locks[--lock_count];
        if (lock->path[0])
            unlink(lock->path);
        close(lock->file);
    }
}
