#include "shell.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

pid_t start_shell(const char *line)
{
    setenv("evosim", build_path("examples/console/evosim"), 1);
    pid_t child = fork();
    ck_assert_int_ge(child, 0);
    if (child == 0) {
        execl("/bin/sh", "sh", "-c", formatted("exec >out 2>err; %s", line), (char *)NULL);
        _exit(127);
    }
    return child;
}

int await_exit(pid_t process)
{
    int status = 0;
    ck_assert_int_eq(waitpid(process, &status, 0), process);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 1000 + WTERMSIG(status);
}

const char *evosim(int status, const char *arguments)
{
    int found = await_exit(start_shell(formatted("exec \"$evosim\" %s", arguments)));
    assert_quietly(found == status, "evosim %s: status %d, not %d: %.900s", arguments, found,
                   status, read_file("err"));
    return read_file(status ? "err" : "out");
}

void must(const char *line)
{
    int status = await_exit(start_shell(line));
    assert_quietly(status == 0, "%s: %.400s%.400s", line, read_file("out"), read_file("err"));
}

void await_a_save(const char *path, const struct stat *before, pid_t process)
{
    struct stat now;
    siginfo_t ending = {0};
    while ((stat(path, &now) != 0
            || (now.st_mtim.tv_nsec == before->st_mtim.tv_nsec && now.st_ino == before->st_ino))
           && waitid(P_PID, (id_t)process, &ending, WEXITED | WNOHANG | WNOWAIT) == 0
           && !ending.si_pid)
        usleep(500);
}

uint64_t time_in(const char *path)
{
    evo_world *world;
    assert_ok(evo_world_load(built_ins(), path, &world, &error));
    uint64_t time = evo_world_time(world);
    evo_world_destroy(world);
    return time;
}

const char *hash_after(const char *arguments)
{
    return formatted("%.16s",
                     strstr(evosim(0, formatted("run --json %s", arguments)), "\"hash\": \"") + 9);
}

void assert_same_file(const char *first, const char *second)
{
    const char *text = read_file(first);
    assert_quietly(strlen(text) > 50 && strcmp(text, read_file(second)) == 0,
                   "%s and %s differ, or are empty", first, second);
}
