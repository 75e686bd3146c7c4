// A game loop whose enemies learn to catch the player. Saves the best brain if given a file name.
#include <evosim/evosim.h>

#include <math.h>
#include <stdio.h>

enum { ENEMIES = 12, LIFETIME = 200, WAVES = 10, WAVE_FRAMES = 5000 };
#define REACH 0.25

typedef struct enemy {
    uint64_t id;
    evo_brain *brain; // NULL until it spawns
    double x, y;
    int age;
} enemy;

static evo_error error;

static evo_status spawn(enemy *enemy, evo_pool *pool, evo_random *random)
{
    double angle = evo_random_uniform(random, 0, 2 * EVO_PI);
    evo_member member;
    evo_status status = evo_pool_ask(pool, &member, 1, NULL, &error);
    if (status)
        return status;
    *enemy = (struct enemy){member.id, .x = 3 * evo_cos(angle), .y = 3 * evo_sin(angle)};
    return evo_brain_create(member.genome, &enemy->brain, &error);
}

// The brain sees where the player is from here, and answers with a velocity.
static double chase(enemy *enemy, double player_x, double player_y)
{
    float seen[] = {(float)(player_x - enemy->x), (float)(player_y - enemy->y)}, velocity[2];
    evo_brain_evaluate(enemy->brain, seen, velocity);
    enemy->x += 0.03 * velocity[0];
    enemy->y += 0.03 * velocity[1];
    enemy->age++;
    double across = player_x - enemy->x, up = player_y - enemy->y;
    return sqrt(across * across + up * up);
}

static evo_status play_wave(int wave, enemy *enemies, evo_pool *pool, evo_random *random)
{
    int catches = 0, lives = 0;
    for (int frame = wave * WAVE_FRAMES; frame < (wave + 1) * WAVE_FRAMES; frame++) {
        double player_x = evo_cos(0.02 * frame), player_y = evo_sin(0.02 * frame);
        for (enemy *enemy = enemies; enemy < enemies + ENEMIES; enemy++) {
            if (!enemy->brain && spawn(enemy, pool, random))
                return error.status;
            double distance = chase(enemy, player_x, player_y);
            if (distance > REACH && enemy->age < LIFETIME)
                continue;
            double score = -distance - (double)enemy->age / LIFETIME;
            catches += distance <= REACH;
            lives++;
            evo_brain_destroy(enemy->brain);
            enemy->brain = NULL;
            if (evo_pool_tell(pool, &enemy->id, &score, 1, &error))
                return error.status;
        }
    }
    printf("wave %d: %d%% of %d enemies caught the player\n", wave + 1, 100 * catches / lives,
           lives);
    return EVO_OK;
}

int main(int argc, char **argv)
{
    evo_random random = evo_random_seed(1);
    enemy enemies[ENEMIES] = {0};
    evo_genome *founder = NULL;
    evo_pool *pool = NULL;
    evo_buffer json = {0};
    evo_pool_options options;

    int failed = evo_genome_create_minimal(2, 2, EVO_ACTIVATION_TANH, &founder, &error) != EVO_OK;
    evo_pool_options_init(&options, sizeof options, founder);
    options.steady = true; // enemies die one by one, and none should wait for the rest
    options.noisy = true;  // one may spawn in the player's path
    failed =
        failed || evo_pool_create((const evo_genome *[]){founder}, 1, &options, 1, &pool, &error);
    for (int wave = 0; !failed && wave < WAVES; wave++)
        failed = play_wave(wave, enemies, pool, &random) != EVO_OK;
    if (!failed && argc > 1)
        failed = evo_genome_write_json(evo_pool_best(pool)->genome, &json, &error)
                 || evo_buffer_save(&json, argv[1], &error);
    if (failed)
        fprintf(stderr, "%s\n", error.message);

    for (int i = 0; i < ENEMIES; i++)
        evo_brain_destroy(enemies[i].brain);
    evo_buffer_free(&json);
    evo_pool_destroy(pool);
    evo_genome_destroy(founder);
    return failed;
}
