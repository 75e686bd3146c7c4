#include "runner.h"

#include <signal.h>
#include <stdatomic.h>

// Programs such as `timeout` send one signal twice, which is not a second Ctrl-C.
#define ECHO_SECONDS 0.05

static volatile sig_atomic_t caught, is_deferring;
static _Atomic(evo_world *) running;
static void (*volatile tidy_up)(void);

static void on_signal(int number)
{
    static double first;
    if (!is_deferring || (number == SIGINT && caught && clock_seconds() - first > ECHO_SECONDS)) {
        if (tidy_up)
            tidy_up();
        unlock_outputs();
        signal(number, SIG_DFL);
        raise(number);
    } else if (!caught) {
        first = clock_seconds();
        caught = number;
        evo_world *world = atomic_load(&running);
        if (world)
            evo_world_stop(world);
    }
}

// A hangup that the parent had us ignore, as nohup does, stays ignored.
void catch_signals(void)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART}, before;
        sigfillset(&action.sa_mask);
        if (sigaction(signals[i], NULL, &before) == 0
            && (signals[i] != SIGHUP || before.sa_handler != SIG_IGN))
            sigaction(signals[i], &action, NULL);
    }
}

void stop_on_signal(evo_world *world)
{
    atomic_store(&running, world);
}

void defer_signals(evo_world *world)
{
    stop_on_signal(world);
    is_deferring = true;
}

void tidy_on_signal(void (*tidy)(void))
{
    tidy_up = tidy;
}

int interruption(void)
{
    return caught;
}
