// Which of the driver's memory each pool uses, and how much of it the pool may have.
#include "pipelines/gpu/internal.h"

enum {
    VISIBLE = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT,
    CACHED = VK_MEMORY_PROPERTY_HOST_CACHED_BIT,
    COHERENT = VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
    CHOICES = 3,
};

uint32_t heap_memory_type(const struct gpu_device *device, const struct pool *pool,
                          uint32_t allowed)
{
    // The host reads uncached memory very slowly, so flushing by hand is the lesser evil.
    static const VkMemoryPropertyFlags for_staging[CHOICES] = {VISIBLE | CACHED | COHERENT,
                                                               VISIBLE | CACHED, VISIBLE};
    static const VkMemoryPropertyFlags for_device[CHOICES] = {VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT};
    const VkMemoryPropertyFlags *choices = pool->staging ? for_staging : for_device;
    for (unsigned choice = 0; choice < CHOICES; choice++)
        for (uint32_t type = 0; type < device->memory.memoryTypeCount; type++)
            if (allowed >> type & 1 && (device->memory.memoryTypes[type].propertyFlags &
                                        choices[choice]) == choices[choice])
                return type;
    return 0;
}

static uint32_t heap_of(const struct gpu_device *device, const struct pool *pool)
{
    return device->memory.memoryTypes[heap_memory_type(device, pool, ~0U)].heapIndex;
}

struct pool *heap_other_pool(struct gpu_device *device, const struct pool *pool)
{
    return pool->staging ? &device->device_pool : &device->staging_pool;
}

// Some drivers never refuse an allocation, but spill into the host's memory or lose the device.
// Other processes come and go, so the driver is asked each time.
uint64_t heap_allowance(struct gpu_device *device, const struct pool *pool)
{
    const struct candidate *physical = &device->physical;
    uint64_t limit = pool->staging ? 0 : device->settings.max_memory;
    uint64_t most = limit ? limit : UINT64_MAX;
    if (physical->info.software) // its heap is the host's, whatever size it states
        return most;
    uint32_t heap = heap_of(device, pool);
    const struct pool *other = heap_other_pool(device, pool);
    uint64_t offered = device->memory.memoryHeaps[heap].size / 8 * 7;
    uint64_t beside = heap_of(device, other) == heap ? other->allocated : 0;
    if (physical->has_memory_budget) {
        VkPhysicalDeviceMemoryBudgetPropertiesEXT budget = {
            .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT};
        VkPhysicalDeviceMemoryProperties2 memory = {
            .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_PROPERTIES_2, .pNext = &budget};
        vkGetPhysicalDeviceMemoryProperties2(physical->handle, &memory);
        uint64_t ours = pool->allocated, usage = budget.heapUsage[heap];
        offered = budget.heapBudget[heap];
        beside = usage > ours ? usage - ours : 0;
    }
    offered = offered > beside ? offered - beside : 0;
    return offered < most ? offered : most;
}

bool heap_is_coherent(const struct gpu_device *device, uint32_t type)
{
    return device->memory.memoryTypes[type].propertyFlags & COHERENT;
}

static VkMappedMemoryRange range_of(struct buffer_offset place, uint64_t bytes)
{
    uint64_t start = place.offset / FLUSH_ALIGNMENT * FLUSH_ALIGNMENT;
    return (VkMappedMemoryRange){.sType = VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE,
                                 .memory = place.block->memory,
                                 .offset = start,
                                 .size = divide_up(place.offset + bytes - start, FLUSH_ALIGNMENT) *
                                         FLUSH_ALIGNMENT};
}

void staging_flush(struct gpu_run *run, struct buffer_offset place, uint64_t bytes)
{
    VkMappedMemoryRange range = range_of(place, bytes);
    if (place.block->needs_flushing && bytes &&
        vkFlushMappedMemoryRanges(run->device->handle, 1, &range) != VK_SUCCESS)
        gpu_fail(run, GPU_NO_HOST_MEMORY);
}

void staging_refresh(struct gpu_run *run, struct buffer_offset place, uint64_t bytes)
{
    VkMappedMemoryRange range = range_of(place, bytes);
    if (place.block->needs_flushing && bytes &&
        vkInvalidateMappedMemoryRanges(run->device->handle, 1, &range) != VK_SUCCESS)
        gpu_fail(run, GPU_NO_HOST_MEMORY);
}
