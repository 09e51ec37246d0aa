// Command buffers: barriers, timestamps, submitting and waiting.
#include <string.h>
#include <time.h>

#include "pipelines/gpu/internal.h"

// Most submissions end sooner than a sleeping thread would wake.
static const double SPIN_SECONDS = 1e-3;
static const long LOCK_POLL_NS = 20L * 1000 * 1000;

bool run_check(struct gpu_run *run, VkResult result)
{
    switch (result) {
    case VK_SUCCESS:
        return true;
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
        gpu_fail(run, GPU_NO_DEVICE_MEMORY);
        return false;
    case VK_ERROR_OUT_OF_HOST_MEMORY:
        gpu_fail(run, GPU_NO_HOST_MEMORY);
        return false;
    case VK_ERROR_DEVICE_LOST:
        atomic_store(&run->device->lost, true);
        gpu_fail(run, GPU_LOST);
        return false;
    default:
        gpu_fail(run, GPU_BROKEN);
        return false;
    }
}

static bool is_still_wanted(struct gpu_run *run)
{
    const struct gpu_limits *limits = &run->state.limits;
    if (gpu_is_lost(run->device))
        gpu_fail(run, GPU_LOST);
    else if (limits->deadline > 0 && clock_seconds() > limits->deadline)
        gpu_fail(run, GPU_TIMED_OUT);
    else if (limits->cancelled && limits->cancelled(limits->context))
        gpu_fail(run, GPU_CANCELLED);
    return gpu_ok(run);
}

static bool begin_recording(struct gpu_run *run, const struct recorder *recorder)
{
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    return run_check(run, vkResetCommandPool(run->device->handle, recorder->pool, 0)) &&
           run_check(run, vkBeginCommandBuffer(recorder->commands, &begin));
}

static VkAccessFlags writes_of(VkPipelineStageFlags stages)
{
    return (stages & VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT ? VK_ACCESS_SHADER_WRITE_BIT : 0) |
           (stages & VK_PIPELINE_STAGE_TRANSFER_BIT ? VK_ACCESS_TRANSFER_WRITE_BIT : 0);
}

static VkAccessFlags reads_of(VkPipelineStageFlags stages)
{
    return (stages & VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT ? VK_ACCESS_SHADER_READ_BIT : 0) |
           (stages & VK_PIPELINE_STAGE_TRANSFER_BIT ? VK_ACCESS_TRANSFER_READ_BIT : 0) |
           (stages & VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT ? VK_ACCESS_INDIRECT_COMMAND_READ_BIT
                                                         : 0) |
           (stages & VK_PIPELINE_STAGE_HOST_BIT ? VK_ACCESS_HOST_READ_BIT : 0);
}

static void barrier(VkCommandBuffer commands, VkPipelineStageFlags from, VkPipelineStageFlags to)
{
    VkMemoryBarrier memory = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                              .srcAccessMask = writes_of(from),
                              .dstAccessMask = reads_of(to) | writes_of(to)};
    vkCmdPipelineBarrier(commands, from, to, 0, 1, &memory, 0, NULL, 0, NULL);
}

void run_timestamp(struct gpu_run *run, enum mark_kind kind, const char *kernel)
{
    struct run_state *state = &run->state;
    run->marks[state->mark_count] = (struct mark){kind, kernel};
    vkCmdWriteTimestamp(run->compute.commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
                        run->timestamps, state->mark_count++);
    state->has_unmarked_passes = false;
}

void run_close_passes(struct gpu_run *run)
{
    if (gpu_ok(run) && run->state.has_unmarked_passes)
        run_timestamp(run, MARK_COMPUTED, NULL);
}

VkCommandBuffer run_record(struct gpu_run *run, VkPipelineStageFlags stage)
{
    struct run_state *state = &run->state;
    if (state->mark_count + 4 > MAX_MARKS) // the most that one command can add
        run_submit(run);
    if (!gpu_ok(run))
        return VK_NULL_HANDLE;
    if (!state->recording) {
        if (!begin_recording(run, &run->compute))
            return VK_NULL_HANDLE;
        state->recording = true;
        state->last_stage = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT;
        run_timestamp(run, MARK_START, NULL);
    }
    barrier(run->compute.commands, state->last_stage, stage);
    state->last_stage = stage & ~(VkPipelineStageFlags)VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT;
    return run->compute.commands;
}

VkCommandBuffer run_record_pass(struct gpu_run *run, VkPipelineStageFlags stage)
{
    VkCommandBuffer commands = run_record(run, stage);
    if (!commands)
        return commands;
    if (!run->state.computing)
        run_timestamp(run, MARK_UPLOADED, NULL);
    run->state.computing = run->state.has_unmarked_passes = true;
    return commands;
}

static void book_kernel(struct gpu_timing *timing, const char *name, double ms)
{
    size_t i = 0;
    while (i < timing->kernel_count && strcmp(timing->kernels[i].name, name) != 0)
        i++;
    if (i == GPU_MAX_PROFILED)
        return;
    if (i == timing->kernel_count)
        timing->kernels[timing->kernel_count++].name = name;
    timing->kernels[i].dispatches++;
    timing->kernels[i].ms += ms;
}

static double ms_between(const struct gpu_run *run, uint64_t earlier, uint64_t later)
{
    const struct candidate *physical = &run->device->physical;
    uint64_t ticks = (later - earlier) & UINT64_MAX >> (64 - physical->timestamp_bits);
    return (double)ticks * physical->ms_per_tick;
}

static void book_marks(struct gpu_run *run)
{
    struct run_state *state = &run->state;
    uint64_t ticks[MAX_MARKS];
    if (!run_check(run, vkGetQueryPoolResults(run->device->handle, run->timestamps, 0,
                                              state->mark_count, sizeof ticks, ticks, sizeof *ticks,
                                              VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT)))
        return;
    for (uint32_t i = 1; i < state->mark_count; i++) {
        double ms = ms_between(run, ticks[i - 1], ticks[i]);
        if (run->marks[i].kind == MARK_UPLOADED) {
            state->timing.upload_ms += ms;
            state->compute_start = ticks[i];
        } else if (run->marks[i].kind == MARK_COMPUTED) {
            // From the first pass, so that round trips to the host count too.
            state->timing.compute_ms = ms_between(run, state->compute_start, ticks[i]);
        } else if (run->marks[i].kind == MARK_DOWNLOADED) {
            state->timing.download_ms += ms;
        }
        if (run->marks[i].kernel)
            book_kernel(&state->timing, run->marks[i].kernel, ms);
    }
}

static void wait_for_fence(struct gpu_run *run)
{
    struct gpu_device *device = run->device;
    VkResult result = VK_NOT_READY;
    if (!device->physical.info.software) // where spinning would take a core from the driver
        for (double end = clock_seconds() + SPIN_SECONDS;
             result == VK_NOT_READY && clock_seconds() < end;)
            result = vkGetFenceStatus(device->handle, run->fence);
    double patience = device->settings.hang_seconds;
    if (result == VK_NOT_READY)
        result = vkWaitForFences(device->handle, 1, &run->fence, VK_TRUE,
                                 patience > 0 ? (uint64_t)(patience * 1e9) : UINT64_MAX);
    // Whatever went wrong, the work may still be running, so nothing it touches can be reused.
    if (run_check(run, result == VK_SUCCESS ? result : VK_ERROR_DEVICE_LOST))
        run_check(run, vkResetFences(device->handle, 1, &run->fence));
}

static bool send_commands(struct gpu_run *run, VkQueue queue, VkCommandBuffer commands)
{
    VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                         .commandBufferCount = 1,
                         .pCommandBuffers = &commands};
    return run_check(run, vkEndCommandBuffer(commands)) &&
           run_check(run, vkQueueSubmit(queue, 1, &info, run->fence));
}

static bool lock_compute(struct gpu_run *run)
{
    struct run_state *state = &run->state;
    double start = clock_seconds();
    while (is_still_wanted(run) && !state->holds_compute) {
        struct timespec until;
        clock_gettime(CLOCK_REALTIME, &until);
        until.tv_sec += (until.tv_nsec + LOCK_POLL_NS) / 1000000000;
        until.tv_nsec = (until.tv_nsec + LOCK_POLL_NS) % 1000000000;
        state->holds_compute = pthread_mutex_timedlock(&run->device->compute.lock, &until) == 0;
    }
    state->timing.wait_ms += (clock_seconds() - start) * 1e3;
    return gpu_ok(run);
}

void run_unlock_compute(struct gpu_run *run)
{
    if (run->state.holds_compute)
        pthread_mutex_unlock(&run->device->compute.lock);
    run->state.holds_compute = false;
}

void run_submit(struct gpu_run *run)
{
    struct run_state *state = &run->state;
    if (!state->recording || !gpu_ok(run))
        return;
    run_close_passes(run);
    barrier(run->compute.commands, state->last_stage, VK_PIPELINE_STAGE_HOST_BIT);
    if (lock_compute(run) &&
        send_commands(run, run->device->compute.handle, run->compute.commands)) {
        wait_for_fence(run);
        if (gpu_ok(run))
            book_marks(run);
        if (!gpu_is_lost(run->device))
            vkResetQueryPool(run->device->handle, run->timestamps, 0, state->mark_count);
    }
    state->recording = false;
    state->mark_count = 0;
    pool_give_all(run->device, &state->freed);
    if (!state->computing)
        run_unlock_compute(run);
}

bool run_was_cut_short(struct gpu_run *run)
{
    uint32_t *flag = (uint32_t *)run->cut_short->mapped;
    bool raised = *flag != 0;
    *flag = 0;
    return raised;
}

void run_submit_and_check(struct gpu_run *run)
{
    run_submit(run);
    if (run_was_cut_short(run))
        gpu_fail(run, GPU_CUT_SHORT);
}

double run_copy_on_transfer_queue(struct gpu_run *run, unsigned queue, struct buffer_offset to,
                                  struct buffer_offset from, uint64_t bytes)
{
    if (!is_still_wanted(run) || !begin_recording(run, &run->transfer))
        return 0;
    double start = clock_seconds();
    VkCommandBuffer commands = run->transfer.commands;
    VkBufferCopy region = {from.offset, to.offset, bytes};
    vkCmdCopyBuffer(commands, from.buffer, to.buffer, 1, &region);
    barrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT);

    struct locked_queue *transfers =
        &run->device->transfers[queue % run->device->physical.transfer_queue_count];
    pthread_mutex_lock(&transfers->lock);
    bool sent = send_commands(run, transfers->handle, commands);
    pthread_mutex_unlock(&transfers->lock);
    if (sent)
        wait_for_fence(run);
    return (clock_seconds() - start) * 1e3;
}
