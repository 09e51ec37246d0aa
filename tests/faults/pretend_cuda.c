// Built as libcuda.so.1 and preloaded, this gives a software driver a CUDA twin, so that tensors on
// the device can be tested without one. Skerry's memory appears at addresses that the host cannot
// read, as on a card; any other address stands for itself. All work is done at once.
//
//   two-cards      Vulkan has CUDA's device 1 as well as its device 0
//   busy           CUDA's streams do not finish their work
//   side-stream    only a stream other than the caller's does not
//   cuda-full      CUDA has no memory for an import
#include <string.h>
#include <sys/mman.h>

#include "pipelines/gpu/cuda_driver.h"
#include "tests/faults/faults.h"

enum { NVIDIA = 0x10de, INVALID_VALUE = 1, INVALID_DEVICE = 101, MAX_BLOCKS = 4096, NAP = 1000 };

#define DECLARE(name, ...) int name(__VA_ARGS__);
CUDA_CALLS(DECLARE)
CUDA_NEWER_CALLS(DECLARE)

// What an exported file descriptor holds.
struct exported {
    VkDevice device;
    VkDeviceMemory memory;
    VkSemaphore semaphore;
};

static struct block {
    char *unreadable, *bytes;
    size_t size;
} blocks[MAX_BLOCKS];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static const uint8_t UUID[VK_UUID_SIZE] = "pretended card";

// ---- Vulkan's side

// Both cards are the driver's one. Skerry examines them once each, in order.
static _Thread_local uint8_t cards_examined;

VkResult vkEnumeratePhysicalDevices(VkInstance instance, uint32_t *pPhysicalDeviceCount,
                                    VkPhysicalDevice *pPhysicalDevices)
{
    VkResult result =
        REAL(vkEnumeratePhysicalDevices)(instance, pPhysicalDeviceCount, pPhysicalDevices);
    cards_examined = 0;
    if (result == VK_SUCCESS && *pPhysicalDeviceCount == 1 && fault_is_on("two-cards"))
        pPhysicalDevices[(*pPhysicalDeviceCount)++] = pPhysicalDevices[0];
    return result;
}

static void write_uuid(uint8_t *uuid, int card)
{
    memcpy(uuid, UUID, sizeof UUID);
    uuid[0] += card;
}

void vkGetPhysicalDeviceProperties2(VkPhysicalDevice physicalDevice,
                                    VkPhysicalDeviceProperties2 *pProperties)
{
    REAL(vkGetPhysicalDeviceProperties2)(physicalDevice, pProperties);
    pProperties->properties.vendorID = NVIDIA;
    for (VkBaseOutStructure *next = pProperties->pNext; next; next = next->pNext)
        if (next->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES)
            write_uuid(((VkPhysicalDeviceVulkan11Properties *)next)->deviceUUID, cards_examined++);
}

VkResult vkEnumerateDeviceExtensionProperties(VkPhysicalDevice physicalDevice,
                                              const char *pLayerName, uint32_t *pPropertyCount,
                                              VkExtensionProperties *pProperties)
{
    (void)physicalDevice, (void)pLayerName;
    const VkExtensionProperties only[] = {{VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME, 1},
                                          {VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME, 1}};
    *pPropertyCount = sizeof only / sizeof *only;
    if (pProperties)
        memcpy(pProperties, only, sizeof only);
    return VK_SUCCESS;
}

// The real driver hears nothing of exports.
VkResult vkCreateDevice(VkPhysicalDevice physicalDevice, const VkDeviceCreateInfo *pCreateInfo,
                        const VkAllocationCallbacks *pAllocator, VkDevice *pDevice)
{
    VkDeviceCreateInfo info = *pCreateInfo;
    info.enabledExtensionCount = 0;
    return REAL(vkCreateDevice)(physicalDevice, &info, pAllocator, pDevice);
}

VkResult vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo *pAllocateInfo,
                          const VkAllocationCallbacks *pAllocator, VkDeviceMemory *pMemory)
{
    VkMemoryAllocateFlagsInfo flags = *(const VkMemoryAllocateFlagsInfo *)pAllocateInfo->pNext;
    VkMemoryAllocateInfo info = *pAllocateInfo;
    flags.pNext = NULL;
    info.pNext = &flags;
    return REAL(vkAllocateMemory)(device, &info, pAllocator, pMemory);
}

VkResult vkCreateSemaphore(VkDevice device, const VkSemaphoreCreateInfo *pCreateInfo,
                           const VkAllocationCallbacks *pAllocator, VkSemaphore *pSemaphore)
{
    VkSemaphoreTypeCreateInfo type = *(const VkSemaphoreTypeCreateInfo *)pCreateInfo->pNext;
    VkSemaphoreCreateInfo info = *pCreateInfo;
    type.pNext = NULL;
    info.pNext = &type;
    return REAL(vkCreateSemaphore)(device, &info, pAllocator, pSemaphore);
}

static VkResult export(struct exported what, int *fd)
{
    *fd = memfd_create("exported", MFD_CLOEXEC);
    return write(*fd, &what, sizeof what) == sizeof what ? VK_SUCCESS : VK_ERROR_TOO_MANY_OBJECTS;
}

static VkResult export_memory(VkDevice device, const VkMemoryGetFdInfoKHR *info, int *fd)
{
    return export((struct exported){.device = device, .memory = info->memory}, fd);
}

static VkResult export_semaphore(VkDevice device, const VkSemaphoreGetFdInfoKHR *info, int *fd)
{
    return export((struct exported){.device = device, .semaphore = info->semaphore}, fd);
}

PFN_vkVoidFunction vkGetDeviceProcAddr(VkDevice device, const char *pName)
{
    if (strcmp(pName, "vkGetMemoryFdKHR") == 0)
        return (PFN_vkVoidFunction)export_memory;
    if (strcmp(pName, "vkGetSemaphoreFdKHR") == 0)
        return (PFN_vkVoidFunction)export_semaphore;
    return REAL(vkGetDeviceProcAddr)(device, pName);
}

// ---- CUDA's side

static struct exported *import(int fd)
{
    struct exported *what = malloc(sizeof *what);
    if (!what || pread(fd, what, sizeof *what, 0) != sizeof *what || close(fd) != 0)
        abort();
    return what;
}

int cuImportExternalMemory(void **memory, const struct cuda_memory_import *from)
{
    if (fault_is_on("cuda-full"))
        return CUDA_OUT_OF_MEMORY;
    *memory = import(from->handle.fd);
    return CUDA_DONE;
}

// Needs the lock.
static struct block *find_block(const char *unreadable)
{
    for (struct block *block = blocks; block < blocks + MAX_BLOCKS; block++)
        if (block->unreadable == unreadable)
            return block;
    abort();
}

int cuExternalMemoryGetMappedBuffer(char **pointer, void *memory,
                                    const struct cuda_memory_range *range)
{
    const struct exported *what = memory;
    void *bytes = NULL;
    *pointer = mmap(NULL, range->size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (*pointer == MAP_FAILED ||
        REAL(vkMapMemory)(what->device, what->memory, 0, VK_WHOLE_SIZE, 0, &bytes) != VK_SUCCESS)
        abort();
    pthread_mutex_lock(&lock);
    *find_block(NULL) = (struct block){*pointer, bytes, range->size};
    pthread_mutex_unlock(&lock);
    return CUDA_DONE;
}

int cuMemFree_v2(void *pointer)
{
    pthread_mutex_lock(&lock);
    struct block *block = find_block(pointer);
    munmap(block->unreadable, block->size);
    *block = (struct block){0};
    pthread_mutex_unlock(&lock);
    return CUDA_DONE;
}

// For tests too: the bytes of Skerry's that CUDA has mapped.
size_t pretend_mapped_bytes(void)
{
    size_t bytes = 0;
    pthread_mutex_lock(&lock);
    for (const struct block *block = blocks; block < blocks + MAX_BLOCKS; block++)
        bytes += block->size;
    pthread_mutex_unlock(&lock);
    return bytes;
}

static void *readable(const void *pointer)
{
    void *found = (void *)pointer;
    pthread_mutex_lock(&lock);
    for (const struct block *block = blocks; block < blocks + MAX_BLOCKS; block++)
        if ((uintptr_t)pointer - (uintptr_t)block->unreadable < block->size)
            found = block->bytes + ((const char *)pointer - block->unreadable);
    pthread_mutex_unlock(&lock);
    return found;
}

int cuMemcpyAsync(void *to, const void *from, size_t bytes, void *stream)
{
    (void)stream;
    if (!to || !from)
        return INVALID_VALUE;
    memcpy(readable(to), readable(from), bytes);
    return CUDA_DONE;
}

int cuImportExternalSemaphore(void **semaphore, const struct cuda_semaphore_import *from)
{
    *semaphore = import(from->handle.fd);
    return CUDA_DONE;
}

int cuSignalExternalSemaphoresAsync(void *const *semaphores, const struct cuda_signal *signals,
                                    unsigned count, void *stream)
{
    (void)count, (void)stream;
    const struct exported *what = *semaphores;
    VkSemaphoreSignalInfo signal = {VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, NULL, what->semaphore,
                                    signals->value};
    return REAL(vkSignalSemaphore)(what->device, &signal) == VK_SUCCESS ? CUDA_DONE : INVALID_VALUE;
}

int cuDeviceGet(int *device, int ordinal)
{
    *device = ordinal;
    return ordinal == 0 || ordinal == 1 ? CUDA_DONE : INVALID_DEVICE;
}

int cuDeviceGetUuid_v2(uint8_t *uuid, int device)
{
    write_uuid(uuid, device);
    return CUDA_DONE;
}

static int progress(void)
{
    return fault_is_on("busy") ? CUDA_NOT_READY : CUDA_DONE;
}

static int finish(void)
{
    while (progress() != CUDA_DONE)
        usleep(NAP);
    return CUDA_DONE;
}

// Handles are on the heap, so that a leak or a second release shows.
static int create(void **handle)
{
    *handle = malloc(1);
    return CUDA_DONE;
}

static int destroy(void *handle)
{
    free(handle);
    return CUDA_DONE;
}

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(readability-non-const-parameter,misc-unused-parameters): the types are CUDA's
// clang-format off
int cuInit(unsigned flags) { return CUDA_DONE; }
int cuDevicePrimaryCtxRetain(void **context, int device) { return CUDA_DONE; }
int cuDevicePrimaryCtxRelease_v2(int device) { return CUDA_DONE; }
int cuCtxPushCurrent_v2(void *context) { return CUDA_DONE; }
int cuCtxPopCurrent_v2(void **context) { return CUDA_DONE; }
int cuCtxSynchronize(void) { return finish(); }
int cuCtxRecordEvent(void *context, void *event) { return CUDA_DONE; }
int cuThreadExchangeStreamCaptureMode(int *mode) { return CUDA_DONE; }
int cuStreamCreateWithPriority(void **stream, unsigned flags, int priority) { return create(stream); }
int cuStreamDestroy_v2(void *stream) { return destroy(stream); }
int cuStreamQuery(void *stream) { return progress(); }
int cuStreamSynchronize(void *stream) { return CUDA_DONE; }
int cuEventCreate(void **event, unsigned flags) { return create(event); }
int cuEventDestroy_v2(void *event) { return destroy(event); }
int cuEventRecord(void *event, void *stream) { return CUDA_DONE; }
int cuEventQuery(void *event) { return fault_is_on("side-stream") ? CUDA_NOT_READY : progress(); }
int cuEventSynchronize(void *event) { return finish(); }
int cuDestroyExternalMemory(void *memory) { return destroy(memory); }
int cuDestroyExternalSemaphore(void *semaphore) { return destroy(semaphore); }
// clang-format on
// NOLINTEND(readability-non-const-parameter,misc-unused-parameters)
