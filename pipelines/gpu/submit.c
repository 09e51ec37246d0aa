// Command buffers: barriers, timestamps, submitting and waiting.
#include <math.h>
#include <string.h>

#include "pipelines/gpu/internal.h"

// Most submissions end sooner than a sleeping thread would wake.
static const double SPIN_SECONDS = 1e-3;
// A few milliseconds of a slow bus.
static const uint64_t TRANSFER_SLICE_BYTES = 128 << 20;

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

static void write_mark(struct gpu_run *run, const char *kernel)
{
    struct run_state *state = &run->state;
    run->marks[state->mark_count] = (struct mark){state->unmarked, kernel};
    vkCmdWriteTimestamp(run->objects.compute.commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
                        run->objects.timestamps, state->mark_count++);
    state->unmarked = MARK_START;
}

void run_timestamp(struct gpu_run *run, const char *kernel)
{
    if (gpu_ok(run) && run->state.unmarked != MARK_START)
        write_mark(run, kernel);
}

uint64_t run_next_slice(struct gpu_run *run, struct wave_cost *cost, uint64_t units,
                        uint64_t per_wave)
{
    // One command adds at most three timestamps, and the submission one more.
    if (pacing_room(run, cost) == 0 || run->state.mark_count + 4 > MAX_MARKS)
        run_submit(run);
    uint64_t room = pacing_room(run, cost), waves = divide_up(units, per_wave);
    pacing_book(run, cost, waves < room ? waves : room);
    return waves <= room ? units : room * per_wave;
}

VkCommandBuffer run_record(struct gpu_run *run, VkPipelineStageFlags stage, enum mark_kind kind)
{
    struct run_state *state = &run->state;
    if (!gpu_ok(run))
        return VK_NULL_HANDLE;
    if (!state->recording) {
        if (!begin_recording(run, &run->objects.compute))
            return VK_NULL_HANDLE;
        state->recording = true;
        state->last_stage = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT;
        write_mark(run, NULL);
    }
    // An upload among the passes is not worth two timestamps.
    kind = kind == MARK_UPLOADED && state->has_passes ? MARK_COMPUTED : kind;
    state->has_passes |= kind == MARK_COMPUTED;
    barrier(run->objects.compute.commands, state->last_stage, stage);
    if (state->unmarked != kind)
        run_timestamp(run, NULL);
    state->unmarked = kind;
    state->last_stage = stage & ~(VkPipelineStageFlags)VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT;
    return run->objects.compute.commands;
}

void run_book_kernel(struct gpu_run *run, const char *name, uint64_t dispatches, double ms)
{
    struct gpu_timing *timing = &run->state.timing;
    size_t i = 0;
    while (i < timing->kernel_count && strcmp(timing->kernels[i].name, name) != 0)
        i++;
    if (i == GPU_MAX_PROFILED)
        return;
    if (i == timing->kernel_count)
        timing->kernels[timing->kernel_count++].name = name;
    timing->kernels[i].dispatches += dispatches;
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
    if (!run_check(run, vkGetQueryPoolResults(run->device->handle, run->objects.timestamps, 0,
                                              state->mark_count, sizeof ticks, ticks, sizeof *ticks,
                                              VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT)))
        return;
    for (uint32_t i = 1; i < state->mark_count; i++) {
        double ms = ms_between(run, ticks[i - 1], ticks[i]);
        if (run->marks[i].kind == MARK_UPLOADED) {
            state->timing.upload_ms += ms;
        } else if (run->marks[i].kind == MARK_COMPUTED) {
            if (!state->has_computed)
                state->compute_start = ticks[i - 1];
            state->has_computed = true;
            // From the first pass, so that round trips to the host count too.
            double span = ms_between(run, state->compute_start, ticks[i]) - state->ms_displaced;
            state->timing.compute_ms = fmax(span, state->timing.compute_ms + ms);
        } else if (run->marks[i].kind == MARK_DOWNLOADED) {
            state->timing.download_ms += ms;
        }
        if (run->marks[i].kernel)
            run_book_kernel(run, run->marks[i].kernel, 0, ms);
    }
    pacing_learn(run, ms_between(run, ticks[0], ticks[state->mark_count - 1]));
}

static void wait_for_fence(struct gpu_run *run)
{
    struct gpu_device *device = run->device;
    VkResult result = VK_NOT_READY;
    if (!device->physical.info.software) // where spinning would take a core from the driver
        for (double end = clock_seconds() + SPIN_SECONDS;
             result == VK_NOT_READY && clock_seconds() < end;)
            result = vkGetFenceStatus(device->handle, run->objects.fence);
    if (result == VK_NOT_READY)
        result = vkWaitForFences(device->handle, 1, &run->objects.fence, VK_TRUE,
                                 hang_nanoseconds(device));
    // Whatever went wrong, the work may still be running, so nothing it touches can be reused.
    if (run_check(run, result == VK_SUCCESS ? result : VK_ERROR_DEVICE_LOST))
        run_check(run, vkResetFences(device->handle, 1, &run->objects.fence));
}

static bool send_commands(struct gpu_run *run, VkQueue queue, VkCommandBuffer commands)
{
    VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                         .commandBufferCount = 1,
                         .pCommandBuffers = &commands};
    uint64_t awaited = run->state.awaited_copy;
    const VkPipelineStageFlags stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    VkTimelineSemaphoreSubmitInfo value = {.sType =
                                               VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                           .waitSemaphoreValueCount = 1,
                                           .pWaitSemaphoreValues = &awaited};
    if (awaited) {
        info.pNext = &value;
        info.waitSemaphoreCount = 1;
        info.pWaitSemaphores = &run->device->cuda.timeline;
        info.pWaitDstStageMask = &stages;
        run->state.awaited_copy = 0;
    }
    return run_check(run, vkEndCommandBuffer(commands)) &&
           run_check(run, vkQueueSubmit(queue, 1, &info, run->objects.fence));
}

static void submit_recorded(struct gpu_run *run)
{
    struct run_state *state = &run->state;
    run_timestamp(run, NULL);
    barrier(run->objects.compute.commands, state->last_stage, VK_PIPELINE_STAGE_HOST_BIT);
    if (!turn_for_time(run) || !sharing_acquire(run))
        return;
    if (send_commands(run, run->device->sharing.queues[run->queue],
                      run->objects.compute.commands)) {
        wait_for_fence(run);
        if (gpu_ok(run))
            book_marks(run);
        if (!gpu_is_lost(run->device))
            vkResetQueryPool(run->device->handle, run->objects.timestamps, 0, state->mark_count);
    }
    sharing_release(run);
}

void run_submit(struct gpu_run *run)
{
    struct run_state *state = &run->state;
    if (state->recording && gpu_ok(run))
        submit_recorded(run);
    state->recording = false;
    state->mark_count = state->booked.count = 0;
    state->booked.ms = 0;
    run_give_back(run, &state->freed);
}

bool run_was_cut_short(struct gpu_run *run)
{
    uint32_t *flag = (uint32_t *)(run->cut_short.block->mapped + run->cut_short.offset);
    staging_refresh(run, run->cut_short, sizeof *flag);
    bool raised = *flag != 0;
    *flag = 0;
    staging_flush(run, run->cut_short, sizeof *flag);
    return raised;
}

void run_submit_and_check(struct gpu_run *run)
{
    run_submit(run);
    if (run_was_cut_short(run))
        gpu_fail(run, GPU_CUT_SHORT);
}

static void copy_slice(struct gpu_run *run, struct locked_queue *transfers, VkBuffer to,
                       VkBuffer from, VkBufferCopy region)
{
    if (!begin_recording(run, &run->objects.transfer))
        return;
    VkCommandBuffer commands = run->objects.transfer.commands;
    vkCmdCopyBuffer(commands, from, to, 1, &region);
    barrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT);
    pthread_mutex_lock(&transfers->lock);
    bool sent = send_commands(run, transfers->handle, commands);
    pthread_mutex_unlock(&transfers->lock);
    if (sent)
        wait_for_fence(run);
}

double run_copy_on_transfer_queue(struct gpu_run *run, unsigned queue, struct buffer_offset to,
                                  struct buffer_offset from, uint64_t bytes)
{
    struct locked_queue *transfers =
        &run->device->transfers[queue % run->device->physical.transfer_queue_count];
    double start = clock_seconds();
    for (uint64_t done = 0; done < bytes && run_is_wanted(run); done += TRANSFER_SLICE_BYTES) {
        uint64_t size = bytes - done < TRANSFER_SLICE_BYTES ? bytes - done : TRANSFER_SLICE_BYTES;
        copy_slice(run, transfers, to.block->buffer, from.block->buffer,
                   (VkBufferCopy){from.offset + done, to.offset + done, size});
    }
    return milliseconds_since(start);
}
