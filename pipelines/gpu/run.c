// A run's life, and its dispatches.
#include <assert.h>
#include <string.h>

#include "pipelines/gpu/internal.h"

// As shaders/common/kernel.glsl declares it.
struct push {
    gpu_address cut_short;
    uint32_t item_count, first_group;
    char args[GPU_MAX_ARGS];
};
_Static_assert(sizeof(struct push) == PUSH_BYTES, "arguments fill the push constants");

struct gpu_run *gpu_begin(struct gpu_device *device, struct arena *arena, bool profile)
{
    double start = clock_seconds();
    struct gpu_run *run = lane_take(device);
    run->state = (struct run_state){.arena = arena,
                                    .profile = profile,
                                    .began_alone = device->lanes_taken == 1,
                                    .status = gpu_is_lost(device) ? GPU_LOST : GPU_OK,
                                    .timing.wait_ms = (clock_seconds() - start) * 1e3};
    if (gpu_ok(run))
        run_check(run, lane_prepare(run));
    return run;
}

enum gpu_status gpu_end(struct gpu_run *run, struct gpu_timing *timing)
{
    struct gpu_device *device = run->device;
    run_finish_downloads(run);
    run_give_back(run, &run->state.blocks);
    arena_refund(run->state.arena, run->state.charged_for_persistent);
    if (run->state.arena->patient)
        device->run_awaits_memory = false;
    enum gpu_status status = run->state.status;
    *timing = run->state.timing;

    turn_end(run);
    lane_give(run);
    if (status != GPU_LOST) // now, since a program need not close its device
        pipeline_cache_save(device);
    return status;
}

struct dispatch {
    const char *name;
    struct pipeline *pipeline;
    bool resumes; // if the driver cuts its loops short
    struct push push;
    struct buffer_offset size; // where an indirect dispatch finds it; a direct one has no block
};

static bool prepare(struct gpu_run *run, const struct gpu_kernel *kernel, const void *args,
                    size_t args_size, uint32_t items, struct dispatch *dispatch)
{
    assert(args_size <= GPU_MAX_ARGS);
    *dispatch =
        (struct dispatch){.name = kernel->name,
                          .resumes = kernel->resumable && gpu_run_info(run)->software,
                          .push = {run->cut_short.block->address + run->cut_short.offset, items}};
    memcpy(dispatch->push.args, args, args_size);
    return gpu_ok(run) && run_check(run, pipeline_find(run->device, kernel, &dispatch->pipeline));
}

// Records the next slice of `groups` workgroups, and returns how many that is.
static uint32_t record_slice(struct gpu_run *run, const struct dispatch *dispatch, uint32_t groups)
{
    const struct gpu_device *device = run->device;
    struct pipeline *pipeline = dispatch->pipeline;
    struct buffer_offset size = dispatch->size;
    groups = groups < device->physical.max_groups ? groups : device->physical.max_groups;
    groups = (uint32_t)run_next_slice(run, size.block ? &pipeline->indirect : &pipeline->direct,
                                      groups, device->pace.wave_groups);
    if (run->state.profile) // so that fills and copies are not booked to this kernel
        run_timestamp(run, NULL);
    VkCommandBuffer commands =
        run_record(run,
                   VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT |
                       (size.block ? VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT : 0),
                   MARK_COMPUTED);
    if (!commands)
        return groups;
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline->handle);
    vkCmdPushConstants(commands, device->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                       sizeof dispatch->push, &dispatch->push);
    if (size.block)
        vkCmdDispatchIndirect(commands, size.block->buffer, size.offset);
    else
        vkCmdDispatch(commands, groups, 1, 1);
    if (run->state.profile)
        run_timestamp(run, dispatch->name);
    return groups;
}

static uint32_t complete_slice(struct gpu_run *run, const struct dispatch *dispatch,
                               uint32_t groups)
{
    run_submit_and_check(run); // so that a raised flag can only be this kernel's
    do {
        groups = record_slice(run, dispatch, groups);
        run_submit(run);
    } while (run_was_cut_short(run) && gpu_ok(run));
    return groups;
}

static void run_slices(struct gpu_run *run, struct dispatch *dispatch, uint32_t groups)
{
    uint32_t *done = &dispatch->push.first_group;
    while (*done < groups && gpu_ok(run))
        *done += (dispatch->resumes ? complete_slice : record_slice)(run, dispatch, groups - *done);
    if (run->state.profile)
        run_book_kernel(run, dispatch->name, 1, 0);
}

static void dispatch_directly(struct gpu_run *run, const struct gpu_kernel *kernel,
                              const void *args, size_t args_size, uint64_t items, uint64_t groups)
{
    struct dispatch dispatch;
    if (items > UINT32_MAX || groups > UINT32_MAX)
        gpu_fail(run, GPU_TOO_LARGE);
    if (groups && prepare(run, kernel, args, args_size, (uint32_t)items, &dispatch))
        run_slices(run, &dispatch, (uint32_t)groups);
}

void gpu_dispatch_items(struct gpu_run *run, const struct gpu_kernel *kernel, const void *args,
                        size_t args_size, uint64_t items)
{
    dispatch_directly(run, kernel, args, args_size, items, divide_up(items, group_size_of(kernel)));
}

void gpu_dispatch_whole_groups(struct gpu_run *run, const struct gpu_kernel *kernel,
                               const void *args, size_t args_size, uint64_t groups)
{
    uint64_t items = groups * group_size_of(kernel);
    dispatch_directly(run, kernel, args, args_size, items < UINT32_MAX ? items : UINT32_MAX,
                      groups);
}

void gpu_dispatch_sized_at(struct gpu_run *run, const struct gpu_kernel *kernel, const void *args,
                           size_t args_size, gpu_address size_at)
{
    struct dispatch dispatch;
    if (!prepare(run, kernel, args, args_size, UINT32_MAX, &dispatch))
        return;
    uint32_t size[2] = {1, 1};
    if (pacing_trusts_indirect(run, &dispatch.pipeline->indirect))
        dispatch.size = run_locate(run, size_at);
    else
        gpu_read(run, size, size_at, sizeof size);
    run_slices(run, &dispatch, size[0] * size[1]);
}
