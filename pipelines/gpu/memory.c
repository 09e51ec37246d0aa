// A run's device memory, and fills of it and copies to and from it.
#include "pipelines/gpu/internal.h"

enum {
    ALIGNMENT = 256,
    SHARED_BLOCK = 1 << 20, // small allocations are cut from blocks of this size
    BYTES_PER_GROUP = 4096, // a fill or copy is paced like a dispatch that moved this much
};

// As a label, parent or id it is far out of range, and as a bit plane it is half set.
static const uint32_t POISON = 0x6d5a96b7;

struct gpu_block **run_link_to_block(struct gpu_run *run, gpu_address address)
{
    struct gpu_block **link = &run->state.blocks;
    while (*link && address - (*link)->address >= (*link)->size)
        link = &(*link)->next_owned;
    return link;
}

struct buffer_offset run_locate(struct gpu_run *run, gpu_address address)
{
    const struct gpu_block *own = *run_link_to_block(run, address);
    struct buffer_offset place = own ? (struct buffer_offset){own, address - own->address}
                                     : pool_locate(&run->device->device_pool, address);
    if (!place.block)
        gpu_fail(run, GPU_BROKEN);
    return place;
}

static uint64_t next_bytes(struct gpu_run *run, struct wave_cost *cost, uint64_t bytes)
{
    return run_next_slice(run, cost, bytes,
                          (uint64_t)run->device->pace.wave_groups * BYTES_PER_GROUP);
}

static void record_fill(struct gpu_run *run, enum mark_kind kind, gpu_address at, uint64_t bytes,
                        uint32_t value)
{
    if (bytes == 0 || !gpu_ok(run))
        return;
    struct buffer_offset to = run_locate(run, at);
    for (uint64_t done = 0, size = 0; done < bytes && gpu_ok(run); done += size) {
        size = next_bytes(run, &run->device->fills, bytes - done);
        VkCommandBuffer commands = run_record(run, VK_PIPELINE_STAGE_TRANSFER_BIT, kind);
        if (commands)
            vkCmdFillBuffer(commands, to.block->buffer, to.offset + done, size, value);
    }
}

void run_record_copy(struct gpu_run *run, enum mark_kind kind, struct buffer_offset to,
                     struct buffer_offset from, uint64_t bytes)
{
    for (uint64_t done = 0, size = 0; done < bytes && gpu_ok(run); done += size) {
        size = next_bytes(run, &run->device->host_copies, bytes - done);
        VkBufferCopy region = {from.offset + done, to.offset + done, size};
        VkCommandBuffer commands = run_record(run, VK_PIPELINE_STAGE_TRANSFER_BIT, kind);
        if (commands)
            vkCmdCopyBuffer(commands, from.block->buffer, to.block->buffer, 1, &region);
    }
}

static struct gpu_block *add_to(struct gpu_block **list, struct gpu_block *block)
{
    if (block) {
        block->next_owned = *list;
        *list = block;
    }
    return block;
}

struct gpu_block *run_take_staging(struct gpu_run *run, uint64_t bytes)
{
    return add_to(&run->state.blocks, run_claim(run, &run->device->staging_pool, bytes));
}

// Passes run in order, so the next may have what the last has finished with.
static struct gpu_block *take_freed(struct gpu_run *run, uint64_t bytes)
{
    for (struct gpu_block **link = &run->state.freed; *link; link = &(*link)->next_owned) {
        struct gpu_block *block = *link;
        uint64_t paid_for = block->charged ? block->charged : block->size;
        if (paid_for >= bytes && block->size <= bytes + bytes / 2) {
            *link = block->next_owned;
            return block;
        }
    }
    return NULL;
}

static gpu_address poisoned(struct gpu_run *run, gpu_address address, uint64_t bytes)
{
    if (run->device->settings.poison)
        record_fill(run, MARK_UPLOADED, address, bytes, POISON);
    return gpu_ok(run) ? address : 0;
}

static struct gpu_block *take_block(struct gpu_run *run, uint64_t bytes, bool may_be_freed)
{
    struct gpu_block *block = may_be_freed ? take_freed(run, bytes) : NULL;
    block = add_to(&run->state.blocks,
                   block ? block : run_claim(run, &run->device->device_pool, bytes));
    return block && poisoned(run, block->address, block->size) ? block : NULL;
}

static gpu_address allocate(struct gpu_run *run, uint64_t bytes, bool may_be_freed)
{
    struct run_state *state = &run->state;
    bytes = divide_up(bytes + READABLE_PAST_END, ALIGNMENT) * ALIGNMENT;
    if (state->persistent)
        return poisoned(run, persistent_alloc(run, state->persistent, bytes), bytes);
    if (bytes > SHARED_BLOCK / 2) {
        struct gpu_block *block = take_block(run, bytes, may_be_freed);
        return block ? block->address : 0;
    }
    if (bytes > state->spare_bytes) {
        struct gpu_block *block = take_block(run, SHARED_BLOCK, false);
        if (!block)
            return 0;
        block->is_shared = true;
        state->spare = divide_up(block->address, ALIGNMENT) * ALIGNMENT;
        state->spare_bytes = block->address + block->size - state->spare;
    }
    if (run->device->settings.poison && state->small_count < MAX_SMALL_TRACKED)
        state->small[state->small_count++] = (struct extent){state->spare, bytes};
    state->spare += bytes;
    state->spare_bytes -= bytes;
    return gpu_ok(run) ? state->spare - bytes : 0;
}

gpu_address gpu_alloc(struct gpu_run *run, uint64_t bytes)
{
    return allocate(run, bytes, true);
}

gpu_address run_alloc_unused(struct gpu_run *run, uint64_t bytes)
{
    return allocate(run, bytes, false);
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

static bool awaits_download(const struct run_state *state, struct extent extent)
{
    for (uint32_t i = 0; i < state->download_count; i++)
        if (state->downloads[i].address - extent.start < extent.bytes)
            return true;
    return false;
}

// Only large allocations are used again. The poison lets tests of any size see a use after free.
void gpu_free(struct gpu_run *run, gpu_address address)
{
    struct run_state *state = &run->state;
    struct gpu_block **link = run_link_to_block(run, address), *block = *link;
    if (!gpu_ok(run) || !block)
        return;
    struct extent extent = {block->address, block->is_shared ? 0 : block->size};
    for (uint32_t i = 0; i < state->small_count; i++)
        if (state->small[i].start == address)
            extent = state->small[i];
    if (extent.start != address || awaits_download(state, extent))
        return;
    poisoned(run, address, extent.bytes);
    if (!block->is_shared) {
        *link = block->next_owned;
        add_to(&state->freed, block);
    }
}

void gpu_fill(struct gpu_run *run, gpu_address at, uint64_t words, uint32_t value)
{
    record_fill(run, MARK_COMPUTED, at, words * sizeof value, value);
}
