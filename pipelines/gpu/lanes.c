// The lanes, each of which carries one run at a time. Most are never needed, so a lane gets its
// Vulkan objects when it is first taken.
#include "pipelines/gpu/internal.h"

unsigned gpu_lanes(const struct gpu_device *device)
{
    return sizeof device->lanes / sizeof *device->lanes;
}

static VkResult create_recorder(VkDevice device, uint32_t family, struct recorder *recorder)
{
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .queueFamilyIndex = family};
    TRY(vkCreateCommandPool(device, &pool, NULL, &recorder->pool));
    VkCommandBufferAllocateInfo buffer = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                          .commandPool = recorder->pool,
                                          .commandBufferCount = 1};
    return vkAllocateCommandBuffers(device, &buffer, &recorder->commands);
}

static VkResult create_objects(struct gpu_device *device, struct lane_objects *lane)
{
    TRY(create_recorder(device->handle, device->physical.compute_family, &lane->compute));
    if (device->physical.transfer_queue_count)
        TRY(create_recorder(device->handle, device->physical.transfer_family, &lane->transfer));
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    TRY(vkCreateFence(device->handle, &fence, NULL, &lane->fence));
    VkQueryPoolCreateInfo queries = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                     .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                     .queryCount = MAX_MARKS};
    TRY(vkCreateQueryPool(device->handle, &queries, NULL, &lane->timestamps));
    vkResetQueryPool(device->handle, lane->timestamps, 0, MAX_MARKS);
    return VK_SUCCESS;
}

static void destroy_objects(struct gpu_device *device, struct lane_objects *lane)
{
    vkDestroyCommandPool(device->handle, lane->compute.pool, NULL);
    vkDestroyCommandPool(device->handle, lane->transfer.pool, NULL);
    vkDestroyFence(device->handle, lane->fence, NULL);
    vkDestroyQueryPool(device->handle, lane->timestamps, NULL);
    *lane = (struct lane_objects){0};
}

VkResult lane_prepare(struct gpu_run *lane)
{
    if (lane->objects.timestamps)
        return VK_SUCCESS;
    VkResult result = create_objects(lane->device, &lane->objects);
    if (result != VK_SUCCESS)
        destroy_objects(lane->device, &lane->objects);
    else
        run_was_cut_short(lane); // which clears the flag
    return result;
}

VkResult lanes_open(struct gpu_device *device)
{
    struct gpu_block *flags =
        pool_take(device, &device->staging_pool, (uint64_t)MAX_LANES * FLUSH_ALIGNMENT);
    for (uint64_t i = 0; flags && i < MAX_LANES; i++) {
        device->lanes[i].device = device;
        device->lanes[i].cut_short = (struct buffer_offset){flags, i * FLUSH_ALIGNMENT};
    }
    return flags ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
}

void lanes_close(struct gpu_device *device)
{
    for (unsigned i = 0; i < MAX_LANES; i++)
        destroy_objects(device, &device->lanes[i].objects);
}

static struct gpu_run *free_lane(struct gpu_device *device)
{
    for (unsigned i = 0; i < MAX_LANES; i++)
        if (!device->lanes[i].taken)
            return &device->lanes[i];
    return NULL;
}

struct gpu_run *lane_take(struct gpu_device *device)
{
    pthread_mutex_lock(&device->lanes_lock);
    struct gpu_run *lane = free_lane(device);
    for (; !lane; lane = free_lane(device))
        pthread_cond_wait(&device->lane_freed, &device->lanes_lock);
    lane->taken = true;
    device->lanes_taken++;
    pthread_mutex_unlock(&device->lanes_lock);
    return lane;
}

void lane_give(struct gpu_run *lane)
{
    struct gpu_device *device = lane->device;
    pthread_mutex_lock(&device->lanes_lock);
    lane->taken = false;
    device->lanes_taken--;
    pthread_cond_signal(&device->lane_freed);
    pthread_mutex_unlock(&device->lanes_lock);
}
