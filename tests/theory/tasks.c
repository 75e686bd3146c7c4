#include "tasks.h"

#include <evosim/maths.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static double score_exclusive_or(evo_brain *brain, bool *solved)
{
    static const float inputs[] = {0, 0, 0, 1, 1, 0, 1, 1}, answers[] = {0, 1, 1, 0};
    float outputs[4];
    evo_brain_evaluate_batch(brain, inputs, outputs, 4);
    double score = 4;
    *solved = true;
    for (int i = 0; i < 4; i++) {
        double miss = fabs((double)outputs[i] - answers[i]);
        score -= miss * miss;
        *solved &= miss < 0.5;
    }
    return score;
}

const task exclusive_or = {2, EVO_ACTIVATION_SIGMOID, score_exclusive_or};

// The cart's place and speed, then each pole's angle and its rate. SI units.
enum { PLACE, SPEED, LONG_ANGLE, LONG_RATE, SHORT_ANGLE, SHORT_RATE, VARIABLES };
enum { STEPS_TO_BALANCE = 100000 };

// Wieland's equations, without friction.
static void find_slopes(const double *state, double force, double *slopes)
{
    static const double gravity = -9.8, masses[] = {0.1, 0.01}, half_lengths[] = {0.5, 0.05};
    double sines[2], cosines[2], mass = 1;
    for (int pole = 0; pole < 2; pole++) {
        double angle = state[LONG_ANGLE + 2 * pole], rate = state[LONG_RATE + 2 * pole];
        double sine = sines[pole] = evo_sin(angle), cosine = cosines[pole] = evo_cos(angle);
        force += masses[pole] * sine * (half_lengths[pole] * rate * rate + 0.75 * gravity * cosine);
        mass += masses[pole] * (1 - 0.75 * cosine * cosine);
    }
    slopes[PLACE] = state[SPEED];
    slopes[SPEED] = force / mass;
    for (int pole = 0; pole < 2; pole++) {
        slopes[LONG_ANGLE + 2 * pole] = state[LONG_RATE + 2 * pole];
        slopes[LONG_RATE + 2 * pole] =
            -0.75 / half_lengths[pole] * (slopes[SPEED] * cosines[pole] + gravity * sines[pole]);
    }
}

// One step of fourth-order Runge-Kutta.
static void advance(double *state, double force)
{
    static const double seconds = 0.01, reaches[] = {0.5, 0.5, 1, 0}, weights[] = {1, 2, 2, 1};
    double probe[VARIABLES], slopes[VARIABLES], sums[VARIABLES] = {0};
    for (int stage = 0; stage < 4; stage++) {
        find_slopes(stage ? probe : state, force, slopes);
        for (int i = 0; i < VARIABLES; i++) {
            sums[i] += weights[stage] * slopes[i];
            probe[i] = state[i] + reaches[stage] * seconds * slopes[i];
        }
    }
    for (int i = 0; i < VARIABLES; i++)
        state[i] += seconds / 6 * sums[i];
}

static double score_two_poles(evo_brain *brain, bool *solved)
{
    static const double degree = EVO_PI / 180, scales[] = {4.8, 2, 0.52, 2, 0.52, 2};
    double state[VARIABLES] = {[LONG_ANGLE] = degree};
    int steps = 0;
    for (; steps < STEPS_TO_BALANCE; steps++) {
        float inputs[VARIABLES], output;
        for (int i = 0; i < VARIABLES; i++)
            inputs[i] = (float)(state[i] / scales[i]);
        evo_brain_evaluate(brain, inputs, &output);
        advance(state, 10.0 * output);
        advance(state, 10.0 * output);
        if (!(fabs(state[PLACE]) <= 2.4 && fabs(state[LONG_ANGLE]) <= 36 * degree
              && fabs(state[SHORT_ANGLE]) <= 36 * degree))
            break;
    }
    *solved = steps == STEPS_TO_BALANCE;
    return steps;
}

const task two_poles = {VARIABLES, EVO_ACTIVATION_TANH, score_two_poles};

static evo_error failure;

static void require(evo_status status)
{
    if (status) {
        fprintf(stderr, "%s\n", failure.message);
        abort();
    }
}

uint64_t evaluations_to_solve(const task *task, adjust_fn *adjust, uint64_t seed, uint64_t most)
{
    evo_genome *founder;
    evo_pool_options options;
    evo_mutation mutation;
    evo_pool *pool;
    require(evo_genome_create_minimal(task->inputs, 1, task->output, &founder, &failure));
    evo_pool_options_init(&options, sizeof options, founder);
    evo_mutation_init(&mutation, sizeof mutation, founder);
    options.population = 150;
    options.mutation = &mutation;
    if (adjust)
        adjust(&options, &mutation);
    require(evo_pool_create((const evo_genome *[]){founder}, 1, &options, seed, &pool, &failure));
    bool solved = false;
    while (!solved && evo_pool_evaluations(pool) < most) {
        evo_member member;
        evo_brain *brain;
        require(evo_pool_ask(pool, &member, 1, NULL, &failure));
        require(evo_brain_create(member.genome, &brain, &failure));
        double score = task->score(brain, &solved);
        require(evo_pool_tell(pool, &member.id, &score, 1, &failure));
        evo_brain_destroy(brain);
    }
    uint64_t evaluations = solved ? evo_pool_evaluations(pool) : 0;
    evo_pool_destroy(pool);
    evo_genome_destroy(founder);
    return evaluations;
}
