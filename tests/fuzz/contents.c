// What a snapshot holds behind its checksums, for a world or, if it is not JSON, for a pool.
#include "fuzz.h"

#include "io/container.h"

static void use_pool(evo_pool *pool)
{
    evo_member member;
    for (int i = 0; evo_pool_members(pool, NULL, 0) < 200 && i < 200
                    && !evo_pool_ask(pool, &member, 1, NULL, NULL);
         i++)
        evo_pool_tell(pool, &member.id, &(double){i % 7}, 1, NULL);
    evo_pool_destroy(pool);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    bool is_world = size > 8 && data[8] == '{';
    evo_buffer snapshot = {0};
    evoi_packer packer =
        evoi_packer_start(is_world ? EVOI_HOLDS_WORLD : EVOI_HOLDS_POOL, &snapshot);
    evoi_packer_put(&packer, data, size);
    evoi_packer_finish(&packer, NULL);

    evo_config *config;
    evo_pool *pool;
    if (is_world
        && !evo_config_parse(fuzz_registry(), snapshot.data, snapshot.size, "input", NULL, &config,
                             NULL))
        fuzz_config(config);
    if (!is_world && !evo_pool_parse(snapshot.data, snapshot.size, "input", NULL, &pool, NULL))
        use_pool(pool);
    evo_buffer_free(&snapshot);
    return 0;
}
