// Finds the Vulkan devices, says which can run Skerry, and picks one.
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "pipelines/gpu/internal.h"

enum { SHARED_BYTES_NEEDED = 32 << 10, INVOCATIONS_NEEDED = 256, MAX_FAMILIES = 16 };
enum { NVIDIA = 0x10de };

VkInstance select_create_instance(void)
{
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .pApplicationName = "skerry",
                                     .apiVersion = VK_API_VERSION_1_2};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pApplicationInfo = &application};
    VkInstance instance = VK_NULL_HANDLE;
    return vkCreateInstance(&info, NULL, &instance) == VK_SUCCESS ? instance : VK_NULL_HANDLE;
}

static void find_families(struct candidate *candidate)
{
    VkQueueFamilyProperties families[MAX_FAMILIES];
    uint32_t count = MAX_FAMILIES;
    vkGetPhysicalDeviceQueueFamilyProperties(candidate->handle, &count, families);
    bool shares_with_graphics = true; // such a queue would hold up a desktop, and be held up by it
    for (uint32_t i = count; i-- > 0;) {
        VkQueueFlags flags = families[i].queueFlags;
        if (flags & VK_QUEUE_COMPUTE_BIT && families[i].timestampValidBits) {
            if (flags & VK_QUEUE_GRAPHICS_BIT && !shares_with_graphics)
                continue;
            shares_with_graphics = flags & VK_QUEUE_GRAPHICS_BIT;
            candidate->compute_family = i;
            candidate->compute_queue_count = families[i].queueCount >= MAX_QUEUES ? MAX_QUEUES : 1;
            candidate->timestamp_bits = families[i].timestampValidBits;
        } else if ((flags & ~(VkQueueFlags)VK_QUEUE_SPARSE_BINDING_BIT) == VK_QUEUE_TRANSFER_BIT) {
            candidate->transfer_family = i;
            candidate->transfer_queue_count = families[i].queueCount > 1 ? 2 : 1;
        }
    }
}

static uint64_t largest_local_heap(VkPhysicalDevice handle)
{
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(handle, &memory);
    uint64_t largest = 0;
    for (uint32_t i = 0; i < memory.memoryHeapCount; i++)
        if (memory.memoryHeaps[i].flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT &&
            memory.memoryHeaps[i].size > largest)
            largest = memory.memoryHeaps[i].size;
    return largest;
}

static bool has_extension(VkPhysicalDevice handle, const char *name)
{
    uint32_t count = 0;
    vkEnumerateDeviceExtensionProperties(handle, NULL, &count, NULL);
    VkExtensionProperties *extensions = calloc(count + 1, sizeof *extensions);
    bool found = false;
    if (extensions && vkEnumerateDeviceExtensionProperties(handle, NULL, &count, extensions) >= 0)
        for (uint32_t i = 0; i < count; i++)
            found |= strcmp(extensions[i].extensionName, name) == 0;
    free(extensions);
    return found;
}

// Needs Vulkan 1.2, whose structures it asks for.
static void examine_features(struct candidate *candidate)
{
    VkPhysicalDeviceVulkan12Properties v12 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES};
    VkPhysicalDeviceVulkan11Properties v11 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES, .pNext = &v12};
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                       .pNext = &v11};
    vkGetPhysicalDeviceProperties2(candidate->handle, &all);
    VkPhysicalDeviceVulkan12Features has = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
    VkPhysicalDeviceFeatures2 features = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                          .pNext = &has};
    vkGetPhysicalDeviceFeatures2(candidate->handle, &features);

    struct gpu_info *info = &candidate->info;
    snprintf(info->driver, sizeof info->driver, "%s %s", v12.driverName, v12.driverInfo);
    info->subgroup_size = v11.subgroupSize;
    // Shaders compute byte offsets in 32 bits.
    const uint64_t addressable = UINT32_MAX - 0xffff;
    info->max_allocation =
        v11.maxMemoryAllocationSize < addressable ? v11.maxMemoryAllocationSize : addressable;
    VkSubgroupFeatureFlags wanted =
        VK_SUBGROUP_FEATURE_ARITHMETIC_BIT | VK_SUBGROUP_FEATURE_BALLOT_BIT;
    candidate->has_subgroup_arithmetic = (v11.subgroupSupportedOperations & wanted) == wanted &&
                                         v11.subgroupSupportedStages & VK_SHADER_STAGE_COMPUTE_BIT;

    const VkPhysicalDeviceLimits *limits = &all.properties.limits;
    candidate->max_blocks = limits->maxMemoryAllocationCount;
    candidate->max_groups = limits->maxComputeWorkGroupCount[0];
    candidate->has_memory_budget =
        has_extension(candidate->handle, VK_EXT_MEMORY_BUDGET_EXTENSION_NAME);
    candidate->exports_to_cuda =
        all.properties.vendorID == NVIDIA && has.timelineSemaphore &&
        has_extension(candidate->handle, VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME) &&
        has_extension(candidate->handle, VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME);
    memcpy(candidate->uuid, v11.deviceUUID, sizeof candidate->uuid);
    if (!has.bufferDeviceAddress)
        info->unusable = "it has no buffer device addresses";
    else if (candidate->compute_family == NO_FAMILY || !has.hostQueryReset)
        info->unusable = "it has no compute queue with timestamps";
    else if (limits->maxComputeSharedMemorySize < SHARED_BYTES_NEEDED)
        info->unusable = "its workgroups have less than 32 KiB of shared memory";
    else if (limits->maxComputeWorkGroupInvocations < INVOCATIONS_NEEDED ||
             limits->maxComputeWorkGroupSize[0] < INVOCATIONS_NEEDED)
        info->unusable = "its workgroups hold fewer than 256 invocations";
}

static struct candidate examine(VkPhysicalDevice handle)
{
    static const struct {
        const char *name;
        int preference;
    } kinds[] = {
        [VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU] = {"discrete", 4},
        [VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU] = {"integrated", 3},
        [VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU] = {"virtual", 2},
        [VK_PHYSICAL_DEVICE_TYPE_OTHER] = {"other", 1},
        [VK_PHYSICAL_DEVICE_TYPE_CPU] = {"software", 0},
    };
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(handle, &properties);
    VkPhysicalDeviceType type = properties.deviceType <= VK_PHYSICAL_DEVICE_TYPE_CPU
                                    ? properties.deviceType
                                    : VK_PHYSICAL_DEVICE_TYPE_OTHER;
    struct candidate candidate = {
        .handle = handle,
        .preference = kinds[type].preference,
        .compute_family = NO_FAMILY,
        .transfer_family = NO_FAMILY,
        .ms_per_tick = properties.limits.timestampPeriod * 1e-6,
        .info = {.kind = kinds[type].name,
                 .software = type == VK_PHYSICAL_DEVICE_TYPE_CPU,
                 .shares_host_memory = type == VK_PHYSICAL_DEVICE_TYPE_CPU ||
                                       type == VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU,
                 .memory_bytes = largest_local_heap(handle)},
    };
    uint32_t version = properties.apiVersion;
    snprintf(candidate.info.name, sizeof candidate.info.name, "%s", properties.deviceName);
    snprintf(candidate.info.vulkan, sizeof candidate.info.vulkan, "%u.%u.%u",
             VK_API_VERSION_MAJOR(version), VK_API_VERSION_MINOR(version),
             VK_API_VERSION_PATCH(version));
    find_families(&candidate);
    if (version < VK_API_VERSION_1_2)
        candidate.info.unusable = "its driver is older than Vulkan 1.2";
    else
        examine_features(&candidate);
    return candidate;
}

static uint32_t enumerate(VkInstance instance, VkPhysicalDevice handles[MAX_DEVICES])
{
    uint32_t count = MAX_DEVICES;
    return instance && vkEnumeratePhysicalDevices(instance, &count, handles) >= 0 ? count : 0;
}

size_t gpu_list(struct gpu_info *found, size_t capacity)
{
    VkInstance instance = select_create_instance();
    VkPhysicalDevice handles[MAX_DEVICES];
    size_t count = enumerate(instance, handles);
    count = count < capacity ? count : capacity;
    for (size_t i = 0; i < count; i++)
        found[i] = examine(handles[i]).info;
    if (instance)
        vkDestroyInstance(instance, NULL);
    return count;
}

// CUDA numbers the cards in its own way, and only their UUIDs tell which is which.
static bool is_cuda_device(const char *ordinal, const struct candidate *candidate)
{
    char *end = NULL;
    unsigned long number = strtoul(ordinal, &end, 10);
    uint8_t uuid[UUID_BYTES];
    return end != ordinal && !*end && number <= INT_MAX && cuda_uuid((int)number, uuid) &&
           memcmp(uuid, candidate->uuid, sizeof uuid) == 0;
}

static bool matches(const char *selector, const struct candidate *candidate, uint32_t index,
                    uint32_t count)
{
    const struct gpu_info *info = &candidate->info;
    if (strncmp(selector, "cuda:", strlen("cuda:")) == 0)
        return is_cuda_device(selector + strlen("cuda:"), candidate);
    if (strcmp(selector, "auto") == 0)
        return true;
    if (strcmp(selector, "gpu") == 0)
        return !info->software;
    if (strcmp(selector, "cpu") == 0)
        return info->software;
    // A number too long for an index is part of a name, as in "4090".
    char *end = NULL;
    unsigned long number = strtoul(selector, &end, 10);
    if (end != selector && !*end && (number < count || end - selector < 3))
        return number == index;
    return strcasestr(info->name, selector) != NULL;
}

static bool is_better(const struct candidate *a, const struct candidate *b)
{
    if (!a->info.unusable != !b->info.unusable)
        return !a->info.unusable;
    if (a->preference != b->preference)
        return a->preference > b->preference;
    return a->info.memory_bytes > b->info.memory_bytes;
}

bool select_device(VkInstance instance, const char *selector, struct candidate *chosen, char *why,
                   size_t why_size)
{
    VkPhysicalDevice handles[MAX_DEVICES];
    uint32_t count = enumerate(instance, handles);
    bool found = false;
    for (uint32_t i = 0; i < count; i++) {
        struct candidate candidate = examine(handles[i]);
        if (matches(selector, &candidate, i, count) && (!found || is_better(&candidate, chosen))) {
            *chosen = candidate;
            found = true;
        }
    }
    if (count == 0)
        snprintf(why, why_size,
                 "no Vulkan driver offers a device. Install mesa-vulkan-drivers for AMD, Intel or "
                 "the CPU; for NVIDIA, the driver's graphics libraries (nvidia-vulkan-icd on "
                 "Debian, libnvidia-gl on Ubuntu)");
    else if (!found)
        snprintf(why, why_size, "no Vulkan device matches \"%s\"", selector);
    else if (chosen->info.unusable)
        snprintf(why, why_size, "%s is unusable: %s", chosen->info.name, chosen->info.unusable);
    return found && !chosen->info.unusable;
}
