// Admits a run's blocks: to its request's budget if they come out of the host's memory, and to what
// the device has free.
//
// Runs learn their needs as they go, so two that both waited for memory could wait for ever. Only
// a patient one waits, and there is one of those at most. The others fail as busy, and so let go.
#include "pipelines/gpu/internal.h"

// While a patient run waits, another may hold just this fraction of the device's memory.
enum { MODEST_FRACTION = 64 };

static bool is_charged(const struct gpu_device *device, const struct pool *pool)
{
    return pool->staging || device->physical.info.shares_host_memory;
}

static struct gpu_block *take_on_device(struct gpu_run *run, uint64_t bytes)
{
    struct gpu_device *device = run->device;
    bool patient = run->state.arena->patient;
    if (!patient && device->run_awaits_memory &&
        run->state.device_bytes + bytes > device->physical.info.memory_bytes / MODEST_FRACTION) {
        gpu_fail(run, GPU_DEVICE_MEMORY_BUSY);
        return NULL;
    }
    for (;;) {
        uint64_t others = device->bytes_in_runs - run->state.device_bytes;
        struct gpu_block *block = pool_take(device, &device->device_pool, bytes);
        if (block || gpu_is_lost(device))
            return block;
        if (run->state.freed) {
            run_submit(run); // which gives those back
            continue;
        }
        uint64_t others_now = device->bytes_in_runs - run->state.device_bytes;
        others = others > others_now ? others : others_now;
        if (!others || !pool_could_take(device, bytes, others))
            gpu_fail(run, GPU_NO_DEVICE_MEMORY);
        else if (!patient)
            gpu_fail(run, GPU_DEVICE_MEMORY_BUSY);
        if (!run_is_wanted(run))
            return NULL;
        device->run_awaits_memory = true;
        run->state.timing.wait_ms += watch_nap();
    }
}

static bool charge_request(struct gpu_run *run, uint64_t bytes)
{
    struct run_state *state = &run->state;
    if (state->freed && !arena_can_charge(state->arena, bytes))
        run_submit(run); // which gives those back
    if (gpu_ok(run) && !arena_charge(state->arena, bytes))
        gpu_fail(run, GPU_NO_HOST_MEMORY);
    return gpu_ok(run);
}

struct gpu_block *run_claim(struct gpu_run *run, struct pool *pool, uint64_t bytes)
{
    struct gpu_device *device = run->device;
    struct run_state *state = &run->state;
    uint64_t charge = is_charged(device, pool) ? bytes : 0;
    if (bytes > device->physical.info.max_allocation)
        gpu_fail(run, GPU_TOO_LARGE);
    if (!gpu_ok(run) || (!pool->staging && !turn_for_memory(run, bytes)) ||
        (charge && !charge_request(run, charge)))
        return NULL;
    struct gpu_block *block =
        pool->staging ? pool_take(device, pool, bytes) : take_on_device(run, bytes);
    if (!block) {
        arena_refund(state->arena, charge);
        gpu_fail(run, gpu_is_lost(device) ? GPU_LOST : GPU_NO_HOST_MEMORY);
        return NULL;
    }
    block->charged = charge;
    block->is_shared = false;
    if (!pool->staging) {
        state->device_bytes += block->size;
        device->bytes_in_runs += block->size;
        state->largest_block = bytes > state->largest_block ? bytes : state->largest_block;
    }
    return block;
}
