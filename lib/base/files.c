// The system calls that read and replace files.
#include "base/system.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_SIZE = 1 << 16 };

static evo_status cannot(const char *verb, const char *path, int reason, evo_error *error)
{
    if (reason == ENOMEM)
        return EVOI_FAIL(error, EVO_NO_MEMORY, "%s: out of memory", path);
    return EVOI_FAIL(error, EVO_IO, "%s: cannot %s: %s", path, verb, strerror(reason));
}

evoi_path_kind evoi_path_kind_of(const char *path)
{
    struct stat about;
    if (stat(path, &about) != 0)
        return errno == EACCES ? EVOI_FILE : EVOI_NOTHING;
    return S_ISDIR(about.st_mode) ? EVOI_FOLDER : EVOI_FILE;
}

uint64_t evoi_file_size(const char *path)
{
    struct stat about;
    return stat(path, &about) == 0 && S_ISREG(about.st_mode) ? (uint64_t)about.st_size : 0;
}

void evoi_real_path(const char *path, evo_buffer *real)
{
    char resolved[PATH_MAX];
    evoi_buffer_text(real, realpath(path, resolved) ? resolved : path);
}

evo_status evoi_folder_list(const char *folder, int depth, size_t *budget, evo_buffer *paths,
                            evo_buffer *unlisted, evo_error *error)
{
    DIR *entries = opendir(folder);
    if (!entries)
        return cannot("read", folder, errno, error);
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    evo_status status = EVO_OK;
    for (const struct dirent *entry; !status && (entry = readdir(entries));) {
        if (entry->d_name[0] == '.')
            continue;
        evo_buffer path = {0};
        size_t listed = paths->size + unlisted->size;
        evo_buffer_print(&path, "%s%s%s", folder, slash, entry->d_name);
        if (path.incomplete)
            status = EVOI_NO_MEMORY(error);
        else if ((*budget)-- == 0)
            status = EVOI_FAIL(error, EVO_BAD_FILE, "%s: too many files to look through", folder);
        else if (evoi_path_kind_of(path.data) != EVOI_FOLDER)
            evo_buffer_append(paths, path.data, path.size + 1);
        else if (depth > 1)
            status = evoi_folder_list(path.data, depth - 1, budget, paths, unlisted, error);
        if (!status && paths->size + unlisted->size == listed)
            evo_buffer_append(unlisted, path.data, path.size + 1);
        evo_buffer_free(&path);
    }
    closedir(entries);
    if (!status)
        status = evoi_buffer_status(unlisted, error);
    return status ? status : evoi_buffer_status(paths, error);
}

// Returns 0 or an errno. Only a snapshot, whose first byte no text has, can rightly be huge.
static int read_all(int file, evo_buffer *buffer)
{
    struct stat about;
    if (fstat(file, &about) != 0)
        return errno;
    size_t start = buffer->size, largest = EVOI_LARGEST_TEXT;
    for (size_t room = READ_SIZE; buffer->size - start <= largest; room = READ_SIZE) {
        if (buffer->size > start) {
            bool snapshot = buffer->data[start] == EVOI_SNAPSHOT_MAGIC[0];
            largest = snapshot ? evoi_memory_size() / 2 : largest;
            if ((uint64_t)about.st_size > largest)
                return snapshot ? ENOMEM : EFBIG;
            if ((size_t)about.st_size > buffer->size - start)
                room += (size_t)about.st_size - (buffer->size - start);
        }
        char *end = evoi_buffer_reserve(buffer, room);
        if (!end)
            return ENOMEM;
        ssize_t size = read(file, end, buffer->capacity - buffer->size - 1);
        if (size == 0)
            return 0;
        if (size < 0 && errno != EINTR)
            return errno;
        evoi_buffer_commit(buffer, size < 0 ? 0 : (size_t)size);
    }
    return EFBIG;
}

evo_status evo_buffer_load(evo_buffer *buffer, const char *path, evo_error *error)
{
    if (!buffer || !path)
        return EVOI_NULL_ARGUMENT(error);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return cannot("read", path, errno, error);
    int reason = read_all(file, buffer);
    close(file);
    if (reason == EFBIG)
        return EVOI_FAIL(error, EVO_BAD_FILE, "%s: larger than the limit of %d GiB", path,
                         EVOI_LARGEST_TEXT >> 30);
    return reason ? cannot("read", path, reason, error) : EVO_OK;
}

// These return 0 or an errno.
int evoi_write_all(int file, const void *bytes, size_t count)
{
    for (size_t done = 0; done < count;) {
        ssize_t size = write(file, (const char *)bytes + done, count - done);
        if (size < 0 && errno != EINTR)
            return errno;
        done += size < 0 ? 0 : (size_t)size;
    }
    return 0;
}

static int close_after(int file, int reason)
{
    return close(file) != 0 && !reason ? errno : reason;
}

static int fill(int file, const struct stat *old, evoi_writer writer)
{
    if (old)
        fchmod(file, old->st_mode & 0777);
    int reason = writer.write(file, writer.context);
    return !reason && fsync(file) != 0 ? errno : reason;
}

// Where it can, the file gets its name only once it is whole, so that a kill leaves no litter.
static int write_aside(const char *folder, const char *aside, const struct stat *old,
                       evoi_writer writer)
{
#ifdef O_TMPFILE
    int nameless = access("/proc/self/fd", F_OK) == 0
                       ? open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666)
                       : -1;
    if (nameless >= 0) {
        char self[32];
        snprintf(self, sizeof self, "/proc/self/fd/%d", nameless);
        int reason = fill(nameless, old, writer);
        bool named = !reason && linkat(AT_FDCWD, self, AT_FDCWD, aside, AT_SYMLINK_FOLLOW) == 0;
        reason = close_after(nameless, reason);
        if (reason || named)
            return reason;
    }
#endif
    (void)folder;
    int file = open(aside, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return file < 0 ? errno : close_after(file, fill(file, old, writer));
}

static int replace(const char *path, const struct stat *old, evoi_writer writer)
{
    const char *slash = strrchr(path, '/');
    char folder[PATH_MAX], aside[PATH_MAX + 64];
    snprintf(folder, sizeof folder, "%.*s.", slash ? (int)(slash + 1 - path) : 0, path);
    snprintf(aside, sizeof aside, "%sevosim-%d-%llx.tmp", folder, (int)getpid(),
             (unsigned long long)evoi_clock_ns());
    int reason = write_aside(folder, aside, old, writer);
    if (!reason && rename(aside, path) != 0)
        reason = errno;
    if (reason && reason != EEXIST)
        unlink(aside);

    // The new name survives a power cut only once its folder is synced.
    int handle = reason ? -1 : open(folder, O_RDONLY | O_CLOEXEC);
    if (handle >= 0) {
        fsync(handle);
        close(handle);
    }
    return reason;
}

evo_status evoi_save(const char *path, evoi_writer writer, evo_error *error)
{
    struct stat old;
    int reason;
    if (stat(path, &old) != 0) {
        reason = replace(path, NULL, writer);
    } else if (!S_ISREG(old.st_mode)) {
        int file = open(path, O_WRONLY | O_CLOEXEC);
        reason = file < 0 ? errno : close_after(file, writer.write(file, writer.context));
    } else {
        // Renaming would get past a read-only file's protection, and would replace a link.
        char *target = access(path, W_OK) == 0 ? realpath(path, NULL) : NULL;
        reason = target ? replace(target, &old, writer) : errno;
        free(target);
    }
    return reason ? cannot("write", path, reason, error) : EVO_OK;
}

static int write_buffer(int file, const void *context)
{
    const evo_buffer *buffer = context;
    return evoi_write_all(file, buffer->data, buffer->size);
}

evo_status evo_buffer_save(const evo_buffer *buffer, const char *path, evo_error *error)
{
    if (!buffer || !path)
        return EVOI_NULL_ARGUMENT(error);
    return buffer->incomplete ? cannot("write", path, ENOMEM, error)
                              : evoi_save(path, (evoi_writer){write_buffer, buffer}, error);
}
