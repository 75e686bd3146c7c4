#include "console.h"

#include <stdlib.h>

enum { EXIT_SIGNALLED = 128 };

static void print_usage(FILE *file, const options *options)
{
    fputs(
        "usage: evosim list                        the worlds\n"
        "       evosim params WORLD                its parameters, presets, commands and reports\n"
        "       evosim run SOURCE [options]        as fast as it goes\n"
        "       evosim watch SOURCE [options]      live, in the terminal\n"
        "       evosim inspect FILE [options]      what a snapshot holds\n"
        "       evosim check SOURCE [options]      whether one seed always gives one history\n"
        "       evosim contest SOURCE [options]    whether later genomes beat earlier ones\n"
        "       evosim knock-out SOURCE [options]  what a sense is worth\n\n"
        "SOURCE is a world's name, a scenario, a snapshot, or a file or folder that a world "
        "imports.\n",
        file);
    print_flags(file, options);
    fputs(
        "\nExit status: 0 done, 1 bad file or failed run, 2 bad usage or parameter, 130 Ctrl-C.\n",
        file);
}

static evo_status dispatch(runner *runner, evo_error *error)
{
    verb verb = runner->options->verb;
    if (verb == RUN || verb == WATCH)
        return (verb == RUN ? run : watch)(runner, error);
    evo_status status = open_config(runner, error);
    return status ? status
                  : (verb == LIST                   ? list
                     : verb == PARAMS               ? params
                     : verb == CHECK                ? check
                     : verb & (CONTEST | KNOCK_OUT) ? find_evidence
                                                    : inspect)(runner, error);
}

int main(int argc, char **argv)
{
    static options options;
    evo_error error = {0}, video;
    catch_signals();
    evo_status status = parse_options(argc, argv, &options, &error);
    if (!status && options.version) {
        printf("evosim %s\n", evo_version());
    } else if (!status && (options.help || !options.verb)) {
        print_usage(options.help ? stdout : stderr, &options);
        return options.help ? EXIT_SUCCESS : EXIT_USAGE;
    } else if (!status) {
        runner runner = {.options = &options};
        status = dispatch(&runner, &error);
        bool has_lost_video = close_outputs(&runner, &video);
        if (has_lost_video && status)
            tell("%s", video.message);
        else if (has_lost_video)
            status = evo_error_set(&error, EVO_IO, "%s; all else was written", video.message);
        close_runner(&runner);
    }
    if (status)
        return tell_failure(status, &error);
    return interruption() ? EXIT_SIGNALLED + interruption() : EXIT_SUCCESS;
}
