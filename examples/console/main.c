#include "console.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_FAILED = 1, EXIT_USAGE = 2, EXIT_SIGNALLED = 128 };

static evo_status dispatch(session *session, evo_error *error)
{
    static const struct {
        const char *name;
        evo_status (*run)(struct session *, evo_error *);
    } verbs[] = {
        {"list", list}, {"params", params}, {"run", run}, {"watch", watch}, {"inspect", inspect}};
    const options *options = session->options;
    for (size_t i = 0; i < sizeof verbs / sizeof *verbs; i++) {
        if (strcmp(verbs[i].name, options->verb) != 0)
            continue;
        evo_status status = open_config(session, error);
        return status ? status : verbs[i].run(session, error);
    }
    return EVO_INVALID;
}

int main(int argc, char **argv)
{
    // A closed pipe or a full quota must come back as an error, or it would cost the run its
    // results.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    static options options;
    evo_error error = {0};
    evo_status status = parse_options(argc, argv, &options, &error);
    if (!status && options.version) {
        printf("evosim %s\n", evo_version());
    } else if (!status && (options.help || !options.verb)) {
        print_usage(options.help ? stdout : stderr);
        return options.help ? EXIT_SUCCESS : EXIT_USAGE;
    } else if (!status) {
        session session = {.options = &options};
        status = dispatch(&session, &error);
        close_session(&session);
        const evo_error *video = &session.camera.failure;
        if (video->status && status)
            tell("%s", video->message);
        else if (video->status)
            status = evo_error_set(&error, EVO_IO, "%s; all else was written", video->message);
    }
    if (status) {
        tell("%s", error.message);
        return status == EVO_INVALID ? EXIT_USAGE : EXIT_FAILED;
    }
    return interruption() ? EXIT_SIGNALLED + interruption() : EXIT_SUCCESS;
}
