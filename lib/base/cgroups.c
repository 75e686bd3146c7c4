// The limits that Linux's control groups put on this process, as a container or a batch job does.
// Each group on the way from the process's own up to the root may set one, and the least binds.
#include "base/system.h"

#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// An empty text if the file cannot be read.
static void read_small(const char *folder, const char *name, char *text, size_t room)
{
    char path[PATH_MAX + 64];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t size = file < 0 ? 0 : read(file, text, room - 1);
    text[size < 0 ? 0 : size] = '\0';
    if (file >= 0)
        close(file);
}

// The first number in a file, or the second. "max", -1 and a missing file all mean no limit.
static double number_in(const char *folder, const char *name, bool second)
{
    char text[64];
    read_small(folder, name, text, sizeof text);
    long long number = strtoll(second ? text + strcspn(text, " ") : text, NULL, 10);
    return number > 0 ? (double)number : INFINITY;
}

static double memory_in(const char *folder, bool unified)
{
    return number_in(folder, unified ? "memory.max" : "memory.limit_in_bytes", false);
}

static double cores_in(const char *folder, bool unified)
{
    double quota = number_in(folder, unified ? "cpu.max" : "cpu.cfs_quota_us", false);
    return isinf(quota)
               ? quota
               : quota / number_in(folder, unified ? "cpu.max" : "cpu.cfs_period_us", unified);
}

static bool lists(const char *names, const char *controller)
{
    for (size_t length;; names += length + 1) {
        length = strcspn(names, ",");
        if (length == strlen(controller) && strncmp(names, controller, length) == 0)
            return true;
        if (!names[length])
            return false;
    }
}

// A line of /proc/self/cgroup is NUMBER:CONTROLLERS:PATH. That of version 2 has no controllers.
static double least_limit(const char *root, const char *controller,
                          double (*limit_in)(const char *folder, bool unified))
{
    char lines[8192], folder[PATH_MAX], *rest;
    read_small(root, "proc/self/cgroup", lines, sizeof lines);
    double least = INFINITY;
    for (char *line = strtok_r(lines, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        char *names = strchr(line, ':'), *path = names ? strchr(++names, ':') : NULL;
        if (!path)
            continue;
        *path++ = '\0';
        bool unified = !*names;
        for (char *end = path + strlen(path); end && (unified || lists(names, controller));
             end = strrchr(path, '/')) {
            *end = '\0';
            snprintf(folder, sizeof folder, "%s/sys/fs/cgroup/%s%s", root,
                     unified ? "" : controller, path);
            least = fmin(least, limit_in(folder, unified));
        }
    }
    return least;
}

double evoi_cgroup_memory(const char *root)
{
    return least_limit(root, "memory", memory_in);
}

double evoi_cgroup_cores(const char *root)
{
    return least_limit(root, "cpu", cores_in);
}
