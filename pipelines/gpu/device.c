// Opens and closes the device, with its queues, pools and lanes.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "pipelines/gpu/internal.h"

static VkResult create_queues(struct gpu_device *device)
{
    const struct candidate *physical = &device->physical;
    const float priorities[MAX_QUEUES] = {1, 1, 1, 1};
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
        .hostQueryReset = VK_TRUE,
        .timelineSemaphore = physical->exports_to_cuda};
    const char *extensions[3];
    uint32_t extension_count = 0;
    if (physical->has_memory_budget)
        extensions[extension_count++] = VK_EXT_MEMORY_BUDGET_EXTENSION_NAME;
    if (physical->exports_to_cuda) {
        extensions[extension_count++] = VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME;
        extensions[extension_count++] = VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME;
    }
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .pNext = &features,
                               .queueCreateInfoCount = physical->transfer_queue_count ? 2 : 1,
                               .pQueueCreateInfos = queues,
                               .enabledExtensionCount = extension_count,
                               .ppEnabledExtensionNames = extensions};
    TRY(vkCreateDevice(physical->handle, &info, NULL, &device->handle));
    for (uint32_t i = 0; i < physical->compute_queue_count; i++)
        vkGetDeviceQueue(device->handle, physical->compute_family, i, &device->sharing.queues[i]);
    for (uint32_t i = 0; i < physical->transfer_queue_count; i++)
        vkGetDeviceQueue(device->handle, physical->transfer_family, i,
                         &device->transfers[i].handle);
    return VK_SUCCESS;
}

static VkResult create_timeline(struct gpu_device *device)
{
    VkExportSemaphoreCreateInfo export = {.sType = VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO,
                                          .handleTypes =
                                              VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT};
    VkSemaphoreTypeCreateInfo type = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                      .pNext = &export,
                                      .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    VkSemaphoreCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &type};
    return vkCreateSemaphore(device->handle, &info, NULL, &device->cuda.timeline);
}

static VkResult create_objects(struct gpu_device *device)
{
    struct gpu_info *info = &device->physical.info;
    if (device->settings.portable) {
        device->physical.compute_queue_count = 1;
        device->physical.transfer_queue_count = 0;
        device->physical.has_memory_budget = false;
    }
    device->physical.exports_to_cuda &=
        device->settings.share_with_cuda && !device->settings.portable;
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

    TRY(pipeline_cache_open(device));
    if (device->physical.exports_to_cuda)
        TRY(create_timeline(device));

    TRY(lanes_open(device));
    return device->settings.idle_seconds <= 0 || sweeper_start(device)
               ? VK_SUCCESS
               : VK_ERROR_OUT_OF_HOST_MEMORY;
}

struct gpu_device *gpu_open(const struct gpu_settings *settings, char *why, size_t why_size)
{
    struct gpu_device *device = calloc(1, sizeof *device);
    if (!device) {
        snprintf(why, why_size, "out of memory");
        return NULL;
    }
    device->settings = *settings;
    device->process = getpid();
    device->holders = 1;
    pthread_mutex_t *locks[] = {
        &device->slabs_lock,       &device->transfers[0].lock, &device->transfers[1].lock,
        &device->device_pool.lock, &device->staging_pool.lock, &device->pipelines_lock,
        &device->lanes_lock,       &device->cuda.lock,         NULL};
    for (pthread_mutex_t **lock = locks; *lock; lock++)
        pthread_mutex_init(*lock, NULL);
    pthread_cond_init(&device->lane_freed, NULL);
    pthread_cond_init(&device->pipeline_compiled, NULL);
    sharing_init(&device->sharing);
    turns_init(&device->turns);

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

static void destroy(struct gpu_device *device)
{
    if (device->handle) {
        lanes_close(device);
        pipelines_destroy(device);
        pipeline_cache_close(device);
        vkDestroyPipelineLayout(device->handle, device->layout, NULL);
        pool_destroy(device, &device->device_pool);
        pool_destroy(device, &device->staging_pool);
        cuda_close(device->cuda.card);
        vkDestroySemaphore(device->handle, device->cuda.timeline, NULL);
        vkDestroyDevice(device->handle, NULL);
    }
    if (device->instance)
        vkDestroyInstance(device->instance, NULL);
    free(device);
}

static void let_go(struct gpu_device *device)
{
    if (device->closed)
        gpu_release_idle_memory(device);
    // A hung device may still be using its objects, and destroying them could hang as well.
    if (--device->holders == 0 && !gpu_is_lost(device)) {
        reclaim_dropped(device, true);
        destroy(device);
    }
}

void gpu_close(struct gpu_device *device)
{
    if (!device)
        return;
    sweeper_stop(&device->sweeper);
    device->closed = true;
    let_go(device);
}

void gpu_array_release(struct gpu_array *array)
{
    struct gpu_device *device = array->device;
    if (device->process != getpid()) // a forked child must leave its parent's drivers alone
        return;
    exchange_drop(array);
    let_go(device);
}
