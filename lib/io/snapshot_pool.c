// A gene pool's snapshot: its own binary form, in the container that worlds have.
#include <evosim/snapshot.h>

#include "base/system.h"
#include "base/text.h"
#include "genetics/pool.h"
#include "io/container.h"

evo_status evo_pool_write_snapshot(const evo_pool *pool, evo_buffer *snapshot, evo_error *error)
{
    if (!pool || !snapshot)
        return EVOI_NULL_ARGUMENT(error);
    evo_buffer block = {0};
    evoi_pool_encode(pool, &block);
    evoi_packer packer = evoi_packer_start(EVOI_HOLDS_POOL, snapshot);
    evoi_packer_put_block(&packer, &block);
    return evoi_packer_finish(&packer, error);
}

evo_status evo_pool_save(const evo_pool *pool, const char *path, evo_error *error)
{
    evo_buffer snapshot = {0};
    evo_status status = evo_pool_write_snapshot(pool, &snapshot, error);
    if (!status)
        status = evo_buffer_save(&snapshot, path, error);
    evo_buffer_free(&snapshot);
    return status;
}

evo_status evo_pool_parse(const void *bytes, size_t size, const char *name,
                          const evo_selector *selector, evo_pool **pool, evo_error *error)
{
    if (!name || !pool || (!bytes && size > 0))
        return EVOI_NULL_ARGUMENT(error);
    *pool = NULL;
    evo_error problem = {0};
    evo_buffer block = {0};
    evoi_reader reader = evoi_reader_start(EVOI_HOLDS_POOL, bytes, size, false, name, &problem);
    evoi_reader_take_block(&reader, evoi_memory_size() / 2, &block);
    evoi_unpacker from = {block.data, block.size, false};
    if (!evoi_reader_finish(&reader, true) && evoi_pool_decode(&from, selector, pool, &problem))
        evo_error_set(&problem, problem.status, "%s: %s", name, problem.message);
    else if (from.left > 0)
        evoi_reader_fail(&reader, "the snapshot holds more than it says");
    evo_buffer_free(&block);
    if (!problem.status)
        return EVO_OK;
    evo_pool_destroy(*pool);
    *pool = NULL;
    return EVOI_FAIL(error, problem.status, "%s", problem.message);
}

evo_status evo_pool_load(const char *path, const evo_selector *selector, evo_pool **pool,
                         evo_error *error)
{
    if (!pool)
        return EVOI_NULL_ARGUMENT(error);
    *pool = NULL;
    evo_buffer bytes = {0};
    evo_status status = evo_buffer_load(&bytes, path, error);
    if (!status)
        status = evo_pool_parse(bytes.data, bytes.size, path, selector, pool, error);
    evo_buffer_free(&bytes);
    return status;
}
