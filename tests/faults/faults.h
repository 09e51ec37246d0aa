// What the files of the fault library share.
#pragma once

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <vulkan/vulkan.h>

#define REAL(function) ((PFN_##function)dlsym(RTLD_NEXT, #function))

// Held around each use of a queue, since the disguised queues are all the driver's one.
extern pthread_mutex_t fault_queue_lock;

// other_cards.c
bool other_card_is_overdrawn(void);
VkResult other_card_allocate(VkDevice device, VkMemoryAllocateInfo info,
                             const VkAllocationCallbacks *allocator, VkDeviceMemory *memory);
uint32_t *other_card_shuffle(VkShaderModuleCreateInfo *module); // returns what to free afterwards

// pretend_cache.c
void pretend_cache_compile(const VkShaderModuleCreateInfo *module,
                           const VkSpecializationInfo *constants);

// Whether the fault's file exists.
static inline bool fault_path(const char *fault, char path[PATH_MAX])
{
    const char *folder = getenv("VULKAN_FAULTS");
    return folder && snprintf(path, PATH_MAX, "%s/%s", folder, fault) > 0 && !access(path, F_OK);
}

static inline bool fault_is_on(const char *fault)
{
    char path[PATH_MAX];
    return fault_path(fault, path);
}
