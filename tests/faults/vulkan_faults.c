// Preloaded into the daemon, this stands between it and the Vulkan loader. Each fault is on for as
// long as a file of its name exists in the folder that VULKAN_FAULTS names.
//
//   stall          no fence signals
//   lose           submissions report a lost device
//   no-memory      allocations fail
//   skip-dispatch  shaders are silently not run
#include <dlfcn.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <vulkan/vulkan.h>

#define REAL(function) ((PFN_##function)dlsym(RTLD_NEXT, #function))

enum { NAP_MICROSECONDS = 5000 };

static bool is_on(const char *fault)
{
    const char *folder = getenv("VULKAN_FAULTS");
    if (!folder)
        return false;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, fault);
    return !access(path, F_OK);
}

VkResult vkGetFenceStatus(VkDevice device, VkFence fence)
{
    return is_on("stall") ? VK_NOT_READY : REAL(vkGetFenceStatus)(device, fence);
}

VkResult vkWaitForFences(VkDevice device, uint32_t fenceCount, const VkFence *pFences,
                         VkBool32 waitAll, uint64_t timeout)
{
    for (uint64_t waited = 0; is_on("stall"); waited += NAP_MICROSECONDS * 1000) {
        if (waited >= timeout)
            return VK_TIMEOUT;
        usleep(NAP_MICROSECONDS);
    }
    return REAL(vkWaitForFences)(device, fenceCount, pFences, waitAll, timeout);
}

VkResult vkQueueSubmit(VkQueue queue, uint32_t submitCount, const VkSubmitInfo *pSubmits,
                       VkFence fence)
{
    return is_on("lose") ? VK_ERROR_DEVICE_LOST
                         : REAL(vkQueueSubmit)(queue, submitCount, pSubmits, fence);
}

VkResult vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo *pAllocateInfo,
                          const VkAllocationCallbacks *pAllocator, VkDeviceMemory *pMemory)
{
    return is_on("no-memory") ? VK_ERROR_OUT_OF_DEVICE_MEMORY
                              : REAL(vkAllocateMemory)(device, pAllocateInfo, pAllocator, pMemory);
}

void vkCmdDispatch(VkCommandBuffer commandBuffer, uint32_t groupCountX, uint32_t groupCountY,
                   uint32_t groupCountZ)
{
    if (!is_on("skip-dispatch"))
        REAL(vkCmdDispatch)(commandBuffer, groupCountX, groupCountY, groupCountZ);
}
