// Preloaded into the daemon, this stands between it and the Vulkan loader. Each fault is on for as
// long as a file of its name exists in the folder that VULKAN_FAULTS names.
//
//   stall          no fence signals
//   lose           submissions report a lost device
//   no-memory      allocations fail
//   skip-dispatch  shaders are silently not run
//   leak           each submission leaks a few bytes
//   submissions    each submission appends to that file the workgroups that its dispatches have,
//                  and the milliseconds of processor time that the process spent while it ran
//
// disguise.c and other_cards.c have those that change what the device seems to be.
#include <time.h>

#include "tests/faults/faults.h"

enum { NAP_MICROSECONDS = 5000 };

pthread_mutex_t fault_queue_lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local uint64_t groups_recorded;
static _Thread_local double submitted_at;
static void *volatile leaked;

static double processor_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

VkResult vkGetFenceStatus(VkDevice device, VkFence fence)
{
    return fault_is_on("stall") ? VK_NOT_READY : REAL(vkGetFenceStatus)(device, fence);
}

VkResult vkWaitForFences(VkDevice device, uint32_t fenceCount, const VkFence *pFences,
                         VkBool32 waitAll, uint64_t timeout)
{
    for (uint64_t waited = 0; fault_is_on("stall"); waited += NAP_MICROSECONDS * 1000) {
        if (waited >= timeout)
            return VK_TIMEOUT;
        usleep(NAP_MICROSECONDS);
    }
    return REAL(vkWaitForFences)(device, fenceCount, pFences, waitAll, timeout);
}

// Skerry resets the fence after each submission.
VkResult vkResetFences(VkDevice device, uint32_t fenceCount, const VkFence *pFences)
{
    char path[PATH_MAX];
    FILE *notes = fault_path("submissions", path) ? fopen(path, "a") : NULL;
    if (notes) {
        fprintf(notes, "%llu %.0f\n", (unsigned long long)groups_recorded,
                processor_ms() - submitted_at);
        fclose(notes);
    }
    groups_recorded = 0;
    return REAL(vkResetFences)(device, fenceCount, pFences);
}

VkResult vkQueueSubmit(VkQueue queue, uint32_t submitCount, const VkSubmitInfo *pSubmits,
                       VkFence fence)
{
    if (fault_is_on("lose") || other_card_is_overdrawn())
        return VK_ERROR_DEVICE_LOST;
    if (fault_is_on("leak"))
        leaked = malloc(1);
    submitted_at = processor_ms();
    pthread_mutex_lock(&fault_queue_lock);
    VkResult result = REAL(vkQueueSubmit)(queue, submitCount, pSubmits, fence);
    pthread_mutex_unlock(&fault_queue_lock);
    return result;
}

VkResult vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo *pAllocateInfo,
                          const VkAllocationCallbacks *pAllocator, VkDeviceMemory *pMemory)
{
    return fault_is_on("no-memory")
               ? VK_ERROR_OUT_OF_DEVICE_MEMORY
               : other_card_allocate(device, *pAllocateInfo, pAllocator, pMemory);
}

void vkCmdDispatch(VkCommandBuffer commandBuffer, uint32_t groupCountX, uint32_t groupCountY,
                   uint32_t groupCountZ)
{
    groups_recorded += (uint64_t)groupCountX * groupCountY * groupCountZ;
    if (!fault_is_on("skip-dispatch"))
        REAL(vkCmdDispatch)(commandBuffer, groupCountX, groupCountY, groupCountZ);
}
