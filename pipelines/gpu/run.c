// A run's life, and its dispatches.
#include <string.h>

#include "pipelines/gpu/internal.h"

// As shaders/common/kernel.glsl declares it.
struct push {
    gpu_address cut_short;
    uint32_t item_count, group_count;
    char args[GPU_MAX_ARGS];
};
_Static_assert(sizeof(struct push) == PUSH_BYTES, "arguments fill the push constants");

static struct gpu_run *free_lane(struct gpu_device *device)
{
    for (unsigned i = 0; i < device->lane_count; i++)
        if (!device->lanes[i].taken)
            return &device->lanes[i];
    return NULL;
}

struct gpu_run *gpu_begin(struct gpu_device *device, const struct gpu_limits *limits)
{
    double start = clock_seconds();
    pthread_mutex_lock(&device->lanes_lock);
    struct gpu_run *run = free_lane(device);
    for (; !run; run = free_lane(device))
        pthread_cond_wait(&device->lane_freed, &device->lanes_lock);
    run->taken = true;
    pthread_mutex_unlock(&device->lanes_lock);

    run->state = (struct run_state){.limits = *limits,
                                    .status = gpu_is_lost(device) ? GPU_LOST : GPU_OK,
                                    .timing.wait_ms = (clock_seconds() - start) * 1e3};
    return run;
}

enum gpu_status gpu_end(struct gpu_run *run, struct gpu_timing *timing)
{
    struct gpu_device *device = run->device;
    run_finish_downloads(run);
    pool_give_all(device, &run->state.blocks);
    pool_give_all(device, &run->state.freed);
    enum gpu_status status = run->state.status;
    *timing = run->state.timing;

    pthread_mutex_lock(&device->lanes_lock);
    run->taken = false;
    pthread_cond_signal(&device->lane_freed);
    pthread_mutex_unlock(&device->lanes_lock);
    return status;
}

// `size` is where an indirect dispatch finds its size; a direct one has no buffer there.
static void record_dispatch(struct gpu_run *run, const struct gpu_kernel *kernel,
                            const struct push *push, struct buffer_offset size)
{
    VkPipeline pipeline = VK_NULL_HANDLE;
    if (!gpu_ok(run) || !run_check(run, pipeline_find(run->device, kernel, &pipeline)))
        return;
    bool profile = run->state.limits.profile;
    if (profile) // so that fills and copies are not booked to this kernel
        run_close_passes(run);
    VkCommandBuffer commands =
        run_record_pass(run, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT |
                                 (size.buffer ? VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT : 0));
    if (!commands)
        return;
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdPushConstants(commands, run->device->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof *push,
                       push);
    if (size.buffer) {
        vkCmdDispatchIndirect(commands, size.buffer, size.offset);
    } else {
        uint32_t rows = (uint32_t)divide_up(push->group_count, MAX_GROUPS_ALONG_X);
        vkCmdDispatch(commands, (uint32_t)divide_up(push->group_count, rows), rows, 1);
    }
    if (profile)
        run_timestamp(run, MARK_COMPUTED, kernel->name);
}

static void dispatch(struct gpu_run *run, const struct gpu_kernel *kernel, const void *args,
                     size_t args_size, uint64_t items, uint64_t groups, struct buffer_offset size)
{
    if (args_size > GPU_MAX_ARGS)
        gpu_fail(run, GPU_BROKEN);
    if (items > UINT32_MAX || groups > UINT32_MAX)
        gpu_fail(run, GPU_TOO_LARGE);
    if (!gpu_ok(run) || groups == 0)
        return;
    struct push push = {run->cut_short->address, (uint32_t)items, (uint32_t)groups, {0}};
    memcpy(push.args, args, args_size);
    if (!kernel->resumable || !gpu_run_info(run)->software) {
        record_dispatch(run, kernel, &push, size);
        return;
    }
    run_submit_and_check(run); // so that a raised flag can only be this kernel's
    do {
        record_dispatch(run, kernel, &push, size);
        run_submit(run);
    } while (run_was_cut_short(run) && gpu_ok(run));
}

void gpu_dispatch_items(struct gpu_run *run, const struct gpu_kernel *kernel, const void *args,
                        size_t args_size, uint64_t items)
{
    dispatch(run, kernel, args, args_size, items, divide_up(items, group_size_of(kernel)),
             (struct buffer_offset){0});
}

void gpu_dispatch_whole_groups(struct gpu_run *run, const struct gpu_kernel *kernel,
                               const void *args, size_t args_size, uint64_t groups)
{
    uint64_t items = groups * group_size_of(kernel);
    dispatch(run, kernel, args, args_size, items < UINT32_MAX ? items : UINT32_MAX, groups,
             (struct buffer_offset){0});
}

void gpu_dispatch_sized_at(struct gpu_run *run, const struct gpu_kernel *kernel, const void *args,
                           size_t args_size, gpu_address size_at)
{
    struct buffer_offset size = pool_locate(&run->device->device_pool, size_at);
    if (!size.buffer)
        gpu_fail(run, GPU_BROKEN);
    dispatch(run, kernel, args, args_size, UINT32_MAX, UINT32_MAX, size);
}
