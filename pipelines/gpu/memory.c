// A run's device memory, and copies to and from it.
#include <assert.h>
#include <string.h>

#include "pipelines/gpu/internal.h"

enum {
    ALIGNMENT = 256,
    READABLE_PAST_END = 16,
    SHARED_BLOCK = 1 << 20, // small allocations are cut from blocks of this size
    // A smaller copy is over before a submission of its own would start.
    WORTH_A_TRANSFER_QUEUE = 1 << 20,
    UPLOAD_QUEUE = 0,
    DOWNLOAD_QUEUE = 1,
};

// As a label, parent or id it is far out of range, and as a bit plane it is half set.
static const uint32_t POISON = 0x6d5a96b7;

static struct buffer_offset locate(struct gpu_run *run, gpu_address address)
{
    struct buffer_offset span = pool_locate(&run->device->device_pool, address);
    if (!span.buffer)
        gpu_fail(run, GPU_BROKEN);
    return span;
}

static struct gpu_block *take_block(struct gpu_run *run, struct pool *pool, uint64_t bytes,
                                    struct gpu_block **owner)
{
    const struct gpu_limits *limits = &run->state.limits;
    const struct gpu_info *info = gpu_run_info(run);
    if (bytes > info->max_allocation)
        gpu_fail(run, GPU_TOO_LARGE);
    if (gpu_ok(run) && (pool->staging || info->shares_host_memory) && limits->may_allocate &&
        !limits->may_allocate(limits->context, bytes))
        gpu_fail(run, GPU_NO_HOST_MEMORY);
    struct gpu_block *block = gpu_ok(run) ? pool_take(run->device, pool, bytes) : NULL;
    if (!block) {
        gpu_fail(run, gpu_is_lost(run->device) ? GPU_LOST
                      : pool->staging          ? GPU_NO_HOST_MEMORY
                                               : GPU_NO_DEVICE_MEMORY);
        return NULL;
    }
    block->outlasts_free = false;
    block->next_owned = *owner;
    *owner = block;
    if (run->device->settings.poison && !pool->staging) {
        VkCommandBuffer commands = run_record(run, VK_PIPELINE_STAGE_TRANSFER_BIT);
        if (commands)
            vkCmdFillBuffer(commands, block->buffer, 0, VK_WHOLE_SIZE, POISON);
    }
    return block;
}

gpu_address gpu_alloc(struct gpu_run *run, uint64_t bytes)
{
    struct run_state *state = &run->state;
    struct pool *pool = &run->device->device_pool;
    bytes = divide_up(bytes + READABLE_PAST_END, ALIGNMENT) * ALIGNMENT;
    if (state->persistent || bytes > SHARED_BLOCK / 2) {
        struct gpu_block *block = take_block(
            run, pool, bytes, state->persistent ? &state->persistent->blocks : &state->blocks);
        if (block && state->persistent)
            state->persistent->bytes += block->size;
        return block ? block->address : 0;
    }
    if (bytes > state->spare_bytes) {
        struct gpu_block *block = take_block(run, pool, SHARED_BLOCK, &state->blocks);
        if (!block)
            return 0;
        block->outlasts_free = true;
        state->spare = divide_up(block->address, ALIGNMENT) * ALIGNMENT;
        state->spare_bytes = block->address + block->size - state->spare;
    }
    state->spare += bytes;
    state->spare_bytes -= bytes;
    return gpu_ok(run) ? state->spare - bytes : 0;
}

gpu_address gpu_alloc_words(struct gpu_run *run, uint64_t words)
{
    return gpu_alloc(run, words * sizeof(uint32_t));
}

gpu_address gpu_alloc_filled(struct gpu_run *run, uint64_t words, uint32_t value)
{
    gpu_address address = gpu_alloc_words(run, words);
    gpu_fill(run, address, words, value);
    return address;
}

// The link to the run's own block that holds `address`; it points to NULL if there is none.
static struct gpu_block **link_to_block(struct gpu_run *run, gpu_address address)
{
    struct gpu_block **link = &run->state.blocks;
    while (*link && address - (*link)->address >= (*link)->size)
        link = &(*link)->next_owned;
    return link;
}

void gpu_free(struct gpu_run *run, gpu_address address)
{
    struct gpu_block **link = link_to_block(run, address), *block = *link;
    if (!block || block->outlasts_free)
        return;
    assert(address == block->address);
    *link = block->next_owned;
    block->next_owned = run->state.freed;
    run->state.freed = block;
}

void gpu_allocate_into(struct gpu_run *run, struct gpu_persistent *persistent)
{
    run->state.persistent = persistent;
}

void gpu_persistent_release(struct gpu_device *device, struct gpu_persistent *persistent)
{
    pool_give_all(device, &persistent->blocks);
    persistent->bytes = 0;
}

void gpu_fill(struct gpu_run *run, gpu_address at, uint64_t words, uint32_t value)
{
    if (words == 0)
        return;
    struct buffer_offset span = locate(run, at);
    VkCommandBuffer commands = run_record_pass(run, VK_PIPELINE_STAGE_TRANSFER_BIT);
    if (commands)
        vkCmdFillBuffer(commands, span.buffer, span.offset, words * sizeof value, value);
}

static void record_copy(VkCommandBuffer commands, struct buffer_offset to,
                        struct buffer_offset from, uint64_t bytes)
{
    VkBufferCopy region = {from.offset, to.offset, bytes};
    if (commands)
        vkCmdCopyBuffer(commands, from.buffer, to.buffer, 1, &region);
}

void gpu_copy(struct gpu_run *run, gpu_address to, gpu_address from, uint64_t bytes)
{
    if (bytes == 0)
        return;
    struct buffer_offset target = locate(run, to), source = locate(run, from);
    record_copy(run_record_pass(run, VK_PIPELINE_STAGE_TRANSFER_BIT), target, source, bytes);
}

static struct buffer_offset locate_staged(struct gpu_run *run, const void *memory)
{
    return pool_locate(&run->device->staging_pool, (uintptr_t)memory);
}

static struct gpu_block *take_staging(struct gpu_run *run, uint64_t bytes)
{
    return take_block(run, &run->device->staging_pool, bytes, &run->state.blocks);
}

static bool uses_transfer_queue(const struct gpu_run *run, uint64_t bytes)
{
    return run->device->physical.transfer_queue_count && bytes >= WORTH_A_TRANSFER_QUEUE;
}

gpu_address gpu_upload(struct gpu_run *run, const void *data, uint64_t bytes)
{
    gpu_address address = gpu_alloc(run, bytes);
    if (!gpu_ok(run) || bytes == 0)
        return address;
    struct buffer_offset to = locate(run, address), from = locate_staged(run, data);
    if (!from.buffer) {
        double start = clock_seconds();
        struct gpu_block *staging = take_staging(run, bytes);
        if (!staging)
            return 0;
        memcpy(staging->mapped, data, bytes);
        from = (struct buffer_offset){staging->buffer, 0};
        run->state.timing.upload_ms += (clock_seconds() - start) * 1e3;
    }
    if (uses_transfer_queue(run, bytes)) {
        if (run->device->settings.poison) // which must land first
            run_submit(run);
        run->state.timing.upload_ms +=
            run_copy_on_transfer_queue(run, UPLOAD_QUEUE, to, from, bytes);
    } else {
        record_copy(run_record(run, VK_PIPELINE_STAGE_TRANSFER_BIT), to, from, bytes);
    }
    return address;
}

void gpu_read(struct gpu_run *run, void *to, gpu_address from, size_t bytes)
{
    struct run_state *state = &run->state;
    if (!state->read_back || state->read_back->size < bytes)
        state->read_back = take_staging(run, bytes);
    if (state->read_back && bytes) {
        struct buffer_offset source = locate(run, from);
        run_close_passes(run);
        record_copy(run_record(run, VK_PIPELINE_STAGE_TRANSFER_BIT),
                    (struct buffer_offset){state->read_back->buffer, 0}, source, bytes);
    }
    run_submit_and_check(run);
    if (state->read_back && gpu_ok(run))
        memcpy(to, state->read_back->mapped, bytes);
    else
        memset(to, 0, bytes);
}

uint32_t gpu_read_word(struct gpu_run *run, gpu_address from)
{
    uint32_t word;
    gpu_read(run, &word, from, sizeof word);
    return word;
}

void gpu_download(struct gpu_run *run, void *to, gpu_address from, uint64_t bytes)
{
    struct run_state *state = &run->state;
    if (state->download_count == MAX_DOWNLOADS)
        gpu_fail(run, GPU_BROKEN);
    if (!gpu_ok(run) || bytes == 0)
        return;
    struct gpu_block *source = *link_to_block(run, from);
    if (source)
        source->outlasts_free = true;
    struct download download = {to, locate(run, from), locate_staged(run, to), bytes, NULL};
    if (!download.staged.buffer) {
        struct gpu_block *staging = take_staging(run, bytes);
        if (!staging)
            return;
        download.staged = (struct buffer_offset){staging->buffer, 0};
        download.by_way_of = staging->mapped;
    }
    state->downloads[state->download_count++] = download;
}

void run_finish_downloads(struct gpu_run *run)
{
    struct run_state *state = &run->state;
    const struct download *end = state->downloads + state->download_count;
    run_close_passes(run);
    VkCommandBuffer commands = run_record(run, VK_PIPELINE_STAGE_TRANSFER_BIT);
    for (const struct download *each = state->downloads; each < end; each++)
        if (!uses_transfer_queue(run, each->bytes))
            record_copy(commands, each->staged, each->from, each->bytes);
    if (commands)
        run_timestamp(run, MARK_DOWNLOADED, NULL);
    run_submit_and_check(run);
    run_unlock_compute(run);

    for (const struct download *each = state->downloads; each < end; each++) {
        if (uses_transfer_queue(run, each->bytes))
            state->timing.download_ms += run_copy_on_transfer_queue(
                run, DOWNLOAD_QUEUE, each->staged, each->from, each->bytes);
        if (each->by_way_of && gpu_ok(run))
            memcpy(each->to, each->by_way_of, each->bytes);
    }
}
