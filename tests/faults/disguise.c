// Makes a software driver take the paths that a GPU takes. These must be on from the start.
//
//   discrete         it is a discrete GPU, with memory of its own
//   more-queues      it has four queues for passes, and two for copies alone
//   slow-clock       by its timestamps, it is ten thousand times slower
#include "tests/faults/faults.h"

void vkGetPhysicalDeviceProperties(VkPhysicalDevice physicalDevice,
                                   VkPhysicalDeviceProperties *pProperties)
{
    REAL(vkGetPhysicalDeviceProperties)(physicalDevice, pProperties);
    if (fault_is_on("discrete"))
        pProperties->deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
    if (fault_is_on("slow-clock"))
        pProperties->limits.timestampPeriod *= 10000;
}

// A device that has more than one family of queues is left as it is.
static bool adds_family;

void vkGetPhysicalDeviceQueueFamilyProperties(VkPhysicalDevice physicalDevice,
                                              uint32_t *pQueueFamilyPropertyCount,
                                              VkQueueFamilyProperties *pQueueFamilyProperties)
{
    uint32_t *count = pQueueFamilyPropertyCount, room = *count;
    REAL(vkGetPhysicalDeviceQueueFamilyProperties)(physicalDevice, count, pQueueFamilyProperties);
    adds_family = fault_is_on("more-queues") && pQueueFamilyProperties && *count == 1 && room > 1;
    if (adds_family) {
        pQueueFamilyProperties->queueCount = 4;
        pQueueFamilyProperties[(*count)++] =
            (VkQueueFamilyProperties){.queueFlags = VK_QUEUE_TRANSFER_BIT, .queueCount = 2};
    }
}

VkResult vkCreateDevice(VkPhysicalDevice physicalDevice, const VkDeviceCreateInfo *pCreateInfo,
                        const VkAllocationCallbacks *pAllocator, VkDevice *pDevice)
{
    VkDeviceCreateInfo info = *pCreateInfo;
    VkDeviceQueueCreateInfo only = *info.pQueueCreateInfos;
    only.queueCount = 1;
    if (adds_family) {
        info.queueCreateInfoCount = 1;
        info.pQueueCreateInfos = &only;
    }
    return REAL(vkCreateDevice)(physicalDevice, &info, pAllocator, pDevice);
}

void vkGetDeviceQueue(VkDevice device, uint32_t queueFamilyIndex, uint32_t queueIndex,
                      VkQueue *pQueue)
{
    if (adds_family)
        queueFamilyIndex = queueIndex = 0;
    REAL(vkGetDeviceQueue)(device, queueFamilyIndex, queueIndex, pQueue);
}

VkResult vkCreateCommandPool(VkDevice device, const VkCommandPoolCreateInfo *pCreateInfo,
                             const VkAllocationCallbacks *pAllocator, VkCommandPool *pCommandPool)
{
    VkCommandPoolCreateInfo info = *pCreateInfo;
    if (adds_family)
        info.queueFamilyIndex = 0;
    return REAL(vkCreateCommandPool)(device, &info, pAllocator, pCommandPool);
}

VkResult vkCreateBuffer(VkDevice device, const VkBufferCreateInfo *pCreateInfo,
                        const VkAllocationCallbacks *pAllocator, VkBuffer *pBuffer)
{
    VkBufferCreateInfo info = *pCreateInfo;
    if (adds_family)
        info.sharingMode = VK_SHARING_MODE_EXCLUSIVE;
    return REAL(vkCreateBuffer)(device, &info, pAllocator, pBuffer);
}

// lavapipe waits for its queue here.
VkResult vkGetQueryPoolResults(VkDevice device, VkQueryPool queryPool, uint32_t firstQuery,
                               uint32_t queryCount, size_t dataSize, void *pData,
                               VkDeviceSize stride, VkQueryResultFlags flags)
{
    pthread_mutex_lock(&fault_queue_lock);
    VkResult result = REAL(vkGetQueryPoolResults)(device, queryPool, firstQuery, queryCount,
                                                  dataSize, pData, stride, flags);
    pthread_mutex_unlock(&fault_queue_lock);
    return result;
}
