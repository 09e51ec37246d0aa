// Gives the driver a pipeline cache that holds something, which lavapipe's does not.
//
//   compiled         each pipeline that was not in the cache appends a line to that file
#include <string.h>

#include "tests/faults/faults.h"

enum { MAX_PIPELINES = 1024 };

// Of the process's one cache.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uint64_t keys[MAX_PIPELINES];
static size_t key_count;

static uint64_t add_to_key(uint64_t key, const void *data, size_t size)
{
    for (size_t i = 0; i < size; i++)
        key = key * 257 + ((const uint8_t *)data)[i];
    return key;
}

void pretend_cache_compile(const VkShaderModuleCreateInfo *module,
                           const VkSpecializationInfo *constants)
{
    char path[PATH_MAX];
    if (!fault_path("compiled", path))
        return;
    uint64_t key = add_to_key(add_to_key(0, module->pCode, module->codeSize), constants->pData,
                              constants->dataSize);
    pthread_mutex_lock(&lock);
    size_t i = 0;
    while (i < key_count && keys[i] != key)
        i++;
    FILE *notes = i == key_count && i < MAX_PIPELINES ? fopen(path, "a") : NULL;
    if (notes) {
        keys[key_count++] = key;
        fputs("compiled\n", notes);
        fclose(notes);
    }
    pthread_mutex_unlock(&lock);
}

VkResult vkCreatePipelineCache(VkDevice device, const VkPipelineCacheCreateInfo *pCreateInfo,
                               const VkAllocationCallbacks *pAllocator,
                               VkPipelineCache *pPipelineCache)
{
    VkPipelineCacheCreateInfo info = *pCreateInfo;
    if (fault_is_on("compiled") && info.initialDataSize) {
        if (info.initialDataSize > sizeof keys || info.initialDataSize % sizeof *keys)
            abort(); // as a real driver may
        memcpy(keys, info.pInitialData, info.initialDataSize);
        key_count = info.initialDataSize / sizeof *keys;
        info.initialDataSize = 0;
    }
    return REAL(vkCreatePipelineCache)(device, &info, pAllocator, pPipelineCache);
}

VkResult vkGetPipelineCacheData(VkDevice device, VkPipelineCache pipelineCache, size_t *pDataSize,
                                void *pData)
{
    if (!fault_is_on("compiled"))
        return REAL(vkGetPipelineCacheData)(device, pipelineCache, pDataSize, pData);
    pthread_mutex_lock(&lock);
    if (pData)
        memcpy(pData, keys, *pDataSize);
    else
        *pDataSize = key_count * sizeof *keys;
    pthread_mutex_unlock(&lock);
    return VK_SUCCESS;
}
