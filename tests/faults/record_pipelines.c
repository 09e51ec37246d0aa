// Keeps each pipeline that is made in the folder that VULKAN_PIPELINES names, for tests/amd/. A
// file holds the count of constants, an id and a value for each, and then the SPIR-V, all as words.
#include "tests/faults/faults.h"

// The daemon makes a module for each pipeline, just before it and on the same thread.
static _Thread_local VkShaderModuleCreateInfo latest_module;

VkResult vkCreateShaderModule(VkDevice device, const VkShaderModuleCreateInfo *pCreateInfo,
                              const VkAllocationCallbacks *pAllocator,
                              VkShaderModule *pShaderModule)
{
    latest_module = *pCreateInfo;
    VkShaderModuleCreateInfo info = *pCreateInfo;
    uint32_t *shuffled = fault_is_on("shuffled") ? other_card_shuffle(&info) : NULL;
    VkResult result = REAL(vkCreateShaderModule)(device, &info, pAllocator, pShaderModule);
    free(shuffled);
    return result;
}

static void record(const char *folder, const VkSpecializationInfo *constants)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/XXXXXX", folder);
    FILE *file = fdopen(mkstemp(path), "w");
    if (!file)
        abort();
    fwrite(&constants->mapEntryCount, sizeof(uint32_t), 1, file);
    for (uint32_t i = 0; i < constants->mapEntryCount; i++) {
        const VkSpecializationMapEntry *entry = &constants->pMapEntries[i];
        fwrite(&entry->constantID, sizeof(uint32_t), 1, file);
        fwrite((const char *)constants->pData + entry->offset, sizeof(uint32_t), 1, file);
    }
    fwrite(latest_module.pCode, 1, latest_module.codeSize, file);
    fclose(file);
}

VkResult vkCreateComputePipelines(VkDevice device, VkPipelineCache pipelineCache,
                                  uint32_t createInfoCount,
                                  const VkComputePipelineCreateInfo *pCreateInfos,
                                  const VkAllocationCallbacks *pAllocator, VkPipeline *pPipelines)
{
    const char *folder = getenv("VULKAN_PIPELINES");
    if (folder)
        record(folder, pCreateInfos->stage.pSpecializationInfo);
    pretend_cache_compile(&latest_module, pCreateInfos->stage.pSpecializationInfo);
    return REAL(vkCreateComputePipelines)(device, pipelineCache, createInfoCount, pCreateInfos,
                                          pAllocator, pPipelines);
}
