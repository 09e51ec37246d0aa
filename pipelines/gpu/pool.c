// Pools of device and staging memory. Allocating 256 MiB of staging memory takes 99 ms on an
// H100's host, a hundred times the work that it is for, so blocks are kept and used again.
#include <stdlib.h>

#include "pipelines/gpu/internal.h"

enum { SMALLEST_BLOCK = 64 << 10, MAX_IDLE_BLOCKS = 256 };

// Eight sizes to each doubling, so that inputs of about the same size share blocks.
static uint64_t block_size_for(uint64_t bytes, uint64_t largest)
{
    uint64_t step = SMALLEST_BLOCK;
    while (step * 16 < bytes)
        step *= 2;
    uint64_t size = bytes ? divide_up(bytes, step) * step : step;
    return size < largest ? size : largest;
}

// A quarter of each limit is kept for what runs cannot do without.
static uint64_t without_reserve(uint64_t limit)
{
    return limit / 4 * 3;
}

static void destroy_blocks(struct gpu_device *device, struct gpu_block *block)
{
    while (block) {
        struct gpu_block *next = block->next_in_pool;
        if (block->in_cuda.pointer)
            cuda_unmap(device->cuda.card, &block->in_cuda);
        vkDestroyBuffer(device->handle, block->buffer, NULL);
        vkFreeMemory(device->handle, block->memory, NULL);
        block->pool->allocated -= block->size;
        device->block_count--;
        free(block);
        block = next;
    }
}

static bool allocate_block(struct gpu_device *device, struct gpu_block *block)
{
    const struct candidate *physical = &device->physical;
    const uint32_t families[] = {physical->compute_family, physical->transfer_family};
    // Any block may come to hold a result, which then needs no copy.
    bool exports = physical->exports_to_cuda && !block->pool->staging;
    VkExternalMemoryBufferCreateInfo external = {
        .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO,
        .handleTypes = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT};
    VkExportMemoryAllocateInfo export = {.sType = VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO,
                                         .handleTypes = external.handleTypes};
    VkBufferCreateInfo buffer = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .pNext = exports ? &external : NULL,
        .size = block->size,
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT |
                 VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                 VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT,
        .sharingMode =
            physical->transfer_queue_count ? VK_SHARING_MODE_CONCURRENT : VK_SHARING_MODE_EXCLUSIVE,
        .queueFamilyIndexCount = physical->transfer_queue_count ? 2 : 1,
        .pQueueFamilyIndices = families};
    if (vkCreateBuffer(device->handle, &buffer, NULL, &block->buffer) != VK_SUCCESS)
        return false;

    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device->handle, block->buffer, &needs);
    VkMemoryAllocateFlagsInfo flags = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                       .pNext = exports ? &export : NULL,
                                       .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkMemoryAllocateInfo memory = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                   .pNext = &flags,
                                   .allocationSize = needs.size,
                                   .memoryTypeIndex =
                                       heap_memory_type(device, block->pool, needs.memoryTypeBits)};
    block->needs_flushing =
        block->pool->staging && !heap_is_coherent(device, memory.memoryTypeIndex);
    VkDeviceMemory allocated = VK_NULL_HANDLE; // a failed call may leave anything here
    if (vkAllocateMemory(device->handle, &memory, NULL, &allocated) != VK_SUCCESS)
        return false;
    block->memory = allocated;
    if (vkBindBufferMemory(device->handle, block->buffer, block->memory, 0) != VK_SUCCESS)
        return false;

    VkBufferDeviceAddressInfo address = {.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                         .buffer = block->buffer};
    block->address = vkGetBufferDeviceAddress(device->handle, &address);
    return !block->pool->staging || vkMapMemory(device->handle, block->memory, 0, VK_WHOLE_SIZE, 0,
                                                (void **)&block->mapped) == VK_SUCCESS;
}

// The caller has counted it as used.
static struct gpu_block *create_block(struct gpu_device *device, struct pool *pool, uint64_t size)
{
    struct gpu_block *block = malloc(sizeof *block);
    if (!block)
        return NULL;
    *block = (struct gpu_block){.pool = pool, .size = size, .in_use = true};
    pool->allocated += size;
    if (++device->block_count > device->physical.max_blocks || !allocate_block(device, block)) {
        destroy_blocks(device, block);
        return NULL;
    }
    pthread_mutex_lock(&pool->lock);
    block->next_in_pool = pool->blocks;
    pool->blocks = block;
    pthread_mutex_unlock(&pool->lock);
    return block;
}

static bool free_idle(struct gpu_device *device, struct pool *pool, uint64_t limit, bool sweeps)
{
    struct gpu_block *surplus = NULL;
    uint64_t kept_bytes = 0, kept_count = 0;
    pthread_mutex_lock(&pool->lock);
    for (struct gpu_block **link = &pool->blocks; *link;) {
        struct gpu_block *block = *link;
        if (block->in_use) {
            link = &block->next_in_pool;
        } else if (kept_bytes + block->size <= limit && kept_count < MAX_IDLE_BLOCKS &&
                   !(sweeps && block->is_stale)) {
            block->is_stale |= sweeps;
            kept_bytes += block->size;
            kept_count++;
            link = &block->next_in_pool;
        } else {
            *link = block->next_in_pool;
            block->next_in_pool = surplus;
            surplus = block;
        }
    }
    pool->idle = kept_bytes;
    pool->idle_count = kept_count;
    pthread_mutex_unlock(&pool->lock);
    bool any = surplus != NULL;
    destroy_blocks(device, surplus);
    return any;
}

bool pool_trim(struct gpu_device *device, struct pool *pool, uint64_t limit)
{
    return free_idle(device, pool, limit, false);
}

void pool_free_stale(struct gpu_device *device, struct pool *pool)
{
    free_idle(device, pool, UINT64_MAX, true);
}

static struct gpu_block *reuse_block(struct pool *pool, uint64_t size)
{
    struct gpu_block *best = NULL;
    pthread_mutex_lock(&pool->lock);
    for (struct gpu_block *block = pool->blocks; block; block = block->next_in_pool)
        if (!block->in_use && block->size >= size && block->size <= size + size / 4 &&
            (!best || block->size < best->size))
            best = block;
    if (best) {
        best->in_use = true;
        pool->idle -= best->size;
        pool->idle_count--;
        pool->used += best->size;
    }
    pthread_mutex_unlock(&pool->lock);
    return best;
}

static struct gpu_block *add_block(struct gpu_device *device, struct pool *pool, uint64_t size,
                                   bool is_needed)
{
    uint64_t allowance = heap_allowance(device, pool);
    allowance = is_needed ? allowance : without_reserve(allowance);
    pthread_mutex_lock(&pool->lock);
    uint64_t used = pool->used + size, idle = pool->idle;
    if (used <= allowance)
        pool->used = used;
    pthread_mutex_unlock(&pool->lock);
    if (used > allowance)
        return NULL;
    if (idle > allowance - used)
        pool_trim(device, pool, allowance - used);
    struct gpu_block *block = create_block(device, pool, size);
    if (!block && pool_trim(device, pool, 0))
        block = create_block(device, pool, size);
    if (!block) {
        pthread_mutex_lock(&pool->lock);
        pool->used -= size;
        pthread_mutex_unlock(&pool->lock);
    }
    return block;
}

static struct gpu_block *take(struct gpu_device *device, struct pool *pool, uint64_t bytes,
                              bool is_needed)
{
    uint64_t largest = device->physical.info.max_allocation;
    if (bytes > largest || gpu_is_lost(device))
        return NULL;
    uint64_t size = block_size_for(bytes, largest);
    struct gpu_block *block = reuse_block(pool, size);
    block = block ? block : add_block(device, pool, size, is_needed);
    // The pools share the driver's count of allocations, and on some devices one heap.
    if (!block && is_needed && pool_trim(device, heap_other_pool(device, pool), 0))
        block = add_block(device, pool, size, is_needed);
    device->blocks_in_use += block != NULL;
    return block;
}

struct gpu_block *pool_take(struct gpu_device *device, struct pool *pool, uint64_t bytes)
{
    return take(device, pool, bytes, true);
}

bool pool_can_spare_block(const struct gpu_device *device)
{
    return device->blocks_in_use < without_reserve(device->physical.max_blocks);
}

bool pool_could_take(struct gpu_device *device, uint64_t bytes, uint64_t returning)
{
    uint64_t size = block_size_for(bytes, UINT64_MAX);
    uint64_t used = gpu_memory_usage(device).device_used;
    return (used > returning ? used - returning : 0) + size <=
           heap_allowance(device, &device->device_pool);
}

void pool_give(struct gpu_device *device, struct gpu_block *block)
{
    if (gpu_is_lost(device)) // a hung device may still write to it
        return;
    struct pool *pool = block->pool;
    device->blocks_in_use--;
    pthread_mutex_lock(&pool->lock);
    struct gpu_block **link = &pool->blocks;
    while (*link != block)
        link = &(*link)->next_in_pool;
    *link = block->next_in_pool;
    block->next_in_pool = pool->blocks;
    pool->blocks = block;
    block->in_use = block->is_stale = false;
    pool->used -= block->size;
    pool->idle += block->size;
    bool too_many = ++pool->idle_count > MAX_IDLE_BLOCKS || pool->idle > pool->idle_limit;
    pthread_mutex_unlock(&pool->lock);
    if (too_many)
        pool_trim(device, pool, pool->idle_limit);
}

void run_disown(struct gpu_run *run, const struct gpu_block *block)
{
    arena_refund(run->state.arena, block->charged);
    if (!block->pool->staging) {
        run->state.device_bytes -= block->size;
        run->device->bytes_in_runs -= block->size;
    }
}

void run_give_back(struct gpu_run *run, struct gpu_block **owned)
{
    while (*owned) {
        struct gpu_block *block = *owned;
        // Counted as the run's until the pool has it, so that a waiting run does not give up.
        struct gpu_block was = {
            .pool = block->pool, .size = block->size, .charged = block->charged};
        *owned = block->next_owned;
        pool_give(run->device, block);
        run_disown(run, &was);
    }
}

void pool_destroy(struct gpu_device *device, struct pool *pool)
{
    destroy_blocks(device, pool->blocks);
    pool->blocks = NULL;
}

static uint64_t start_of(const struct gpu_block *block)
{
    return block->pool->staging ? (uintptr_t)block->mapped : block->address;
}

// The caller must own the block, which keeps it alive once the lock is released.
static struct gpu_block *block_holding(struct pool *pool, uint64_t address)
{
    pthread_mutex_lock(&pool->lock);
    struct gpu_block *block = pool->blocks;
    while (block && address - start_of(block) >= block->size)
        block = block->next_in_pool;
    pthread_mutex_unlock(&pool->lock);
    return block;
}

struct buffer_offset pool_locate(struct pool *pool, uint64_t address)
{
    const struct gpu_block *block = block_holding(pool, address);
    return block ? (struct buffer_offset){block, address - start_of(block)}
                 : (struct buffer_offset){0};
}

void *gpu_staging_take(struct gpu_device *device, size_t bytes)
{
    struct gpu_block *block =
        pool_can_spare_block(device) ? take(device, &device->staging_pool, bytes, false) : NULL;
    return block ? block->mapped : NULL;
}

void gpu_staging_give(struct gpu_device *device, void *memory)
{
    struct gpu_block *block = block_holding(&device->staging_pool, (uintptr_t)memory);
    if (block)
        pool_give(device, block);
}

static void read_usage(struct pool *pool, uint64_t *used, uint64_t *idle)
{
    pthread_mutex_lock(&pool->lock);
    *used = pool->used;
    *idle = pool->idle;
    pthread_mutex_unlock(&pool->lock);
}

struct gpu_usage gpu_memory_usage(struct gpu_device *device)
{
    struct gpu_usage usage;
    read_usage(&device->device_pool, &usage.device_used, &usage.device_idle);
    read_usage(&device->staging_pool, &usage.staging_used, &usage.staging_idle);
    return usage;
}
