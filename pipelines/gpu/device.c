// Opens and closes the device, with its queues, pools and lanes.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "pipelines/gpu/internal.h"

#define TRY(call)                                                                                  \
    do {                                                                                           \
        VkResult tried = (call);                                                                   \
        if (tried != VK_SUCCESS)                                                                   \
            return tried;                                                                          \
    } while (0)

static VkResult create_queues(struct gpu_device *device)
{
    const struct candidate *physical = &device->physical;
    const float priorities[MAX_LANES] = {1, 1, 1, 1};
    VkDeviceQueueCreateInfo queues[] = {
        {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
         .queueFamilyIndex = physical->compute_family,
         .queueCount = physical->compute_queue_count,
         .pQueuePriorities = priorities},
        {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
         .queueFamilyIndex = physical->transfer_family,
         .queueCount = physical->transfer_queue_count,
         .pQueuePriorities = priorities},
    };
    VkPhysicalDeviceVulkan12Features features = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
        .bufferDeviceAddress = VK_TRUE,
        .hostQueryReset = VK_TRUE};
    const char *budget = VK_EXT_MEMORY_BUDGET_EXTENSION_NAME;
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .pNext = &features,
                               .queueCreateInfoCount = physical->transfer_queue_count ? 2 : 1,
                               .pQueueCreateInfos = queues,
                               .enabledExtensionCount = physical->has_memory_budget,
                               .ppEnabledExtensionNames = &budget};
    TRY(vkCreateDevice(physical->handle, &info, NULL, &device->handle));
    for (uint32_t i = 0; i < MAX_LANES; i++)
        vkGetDeviceQueue(device->handle, physical->compute_family,
                         i < physical->compute_queue_count ? i : 0, &device->lanes[i].queue);
    for (uint32_t i = 0; i < physical->transfer_queue_count; i++)
        vkGetDeviceQueue(device->handle, physical->transfer_family, i,
                         &device->transfers[i].handle);
    return VK_SUCCESS;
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

static VkResult create_lane(struct gpu_device *device, struct gpu_run *lane)
{
    lane->device = device;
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
    lane->cut_short = pool_take(device, &device->staging_pool, sizeof(uint32_t));
    if (!lane->cut_short)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    memset(lane->cut_short->mapped, 0, sizeof(uint32_t));
    return VK_SUCCESS;
}

static VkResult create_objects(struct gpu_device *device)
{
    struct gpu_info *info = &device->physical.info;
    if (device->settings.portable) {
        device->physical.compute_queue_count = 1;
        device->physical.transfer_queue_count = 0;
        device->physical.has_memory_budget = false;
    }
    if (device->settings.max_memory && device->settings.max_memory < info->memory_bytes)
        info->memory_bytes = device->settings.max_memory;
    device->pace = pacing_for(info);
    TRY(create_queues(device));

    vkGetPhysicalDeviceMemoryProperties(device->physical.handle, &device->memory);
    uint64_t idle = device->settings.idle_host_bytes;
    device->staging_pool.staging = true;
    device->staging_pool.idle_limit = info->shares_host_memory ? idle / 2 : idle;
    device->device_pool.idle_limit = info->shares_host_memory ? idle / 2 : info->memory_bytes / 4;

    VkPushConstantRange push = {.stageFlags = VK_SHADER_STAGE_COMPUTE_BIT, .size = PUSH_BYTES};
    VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         .pushConstantRangeCount = 1,
                                         .pPushConstantRanges = &push};
    TRY(vkCreatePipelineLayout(device->handle, &layout, NULL, &device->layout));

    VkPipelineCacheCreateInfo cache = {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO};
    TRY(vkCreatePipelineCache(device->handle, &cache, NULL, &device->pipeline_cache));

    for (unsigned i = 0; i < MAX_LANES; i++)
        TRY(create_lane(device, &device->lanes[i]));
    return VK_SUCCESS;
}

struct gpu_device *gpu_open(const struct gpu_settings *settings, char *why, size_t why_size)
{
    struct gpu_device *device = calloc(1, sizeof *device);
    if (!device) {
        snprintf(why, why_size, "out of memory");
        return NULL;
    }
    device->settings = *settings;
    pthread_mutex_t *locks[] = {&device->slabs_lock,        &device->transfers[0].lock,
                                &device->transfers[1].lock, &device->device_pool.lock,
                                &device->staging_pool.lock, &device->pipelines_lock,
                                &device->lanes_lock,        NULL};
    for (pthread_mutex_t **lock = locks; *lock; lock++)
        pthread_mutex_init(*lock, NULL);
    pthread_cond_init(&device->lane_freed, NULL);
    pthread_cond_init(&device->pipeline_compiled, NULL);
    sharing_init(&device->sharing);

    device->instance = select_create_instance();
    if (select_device(device->instance, settings->selector, &device->physical, why, why_size)) {
        VkResult result = create_objects(device);
        if (result == VK_SUCCESS)
            return device;
        snprintf(why, why_size, "%s could not be opened: Vulkan error %d",
                 device->physical.info.name, result);
    }
    gpu_close(device);
    return NULL;
}

void gpu_close(struct gpu_device *device)
{
    // A hung device may still be using its objects, and destroying them could hang as well.
    if (!device || gpu_is_lost(device))
        return;
    if (device->handle) {
        for (unsigned i = 0; i < MAX_LANES; i++) {
            struct gpu_run *lane = &device->lanes[i];
            vkDestroyCommandPool(device->handle, lane->compute.pool, NULL);
            vkDestroyCommandPool(device->handle, lane->transfer.pool, NULL);
            vkDestroyFence(device->handle, lane->fence, NULL);
            vkDestroyQueryPool(device->handle, lane->timestamps, NULL);
        }
        pipelines_destroy(device);
        vkDestroyPipelineLayout(device->handle, device->layout, NULL);
        pool_destroy(device, &device->device_pool);
        pool_destroy(device, &device->staging_pool);
        vkDestroyDevice(device->handle, NULL);
    }
    if (device->instance)
        vkDestroyInstance(device->instance, NULL);
    free(device);
}
