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
