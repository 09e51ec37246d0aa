// Preloaded into the daemon, this makes any device pass for a GPU, and gives the driver the SPIR-V
// in the file SWAP_SHADER_FILE in place of each shader that has a function named SWAP_SHADER_NAME.
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

#define REAL(function) ((PFN_##function)dlsym(RTLD_NEXT, #function))

enum { MAX_SHADER_BYTES = 1 << 20 };

void vkGetPhysicalDeviceProperties(VkPhysicalDevice physicalDevice,
                                   VkPhysicalDeviceProperties *pProperties)
{
    REAL(vkGetPhysicalDeviceProperties)(physicalDevice, pProperties);
    if (pProperties->deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU)
        pProperties->deviceType = VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU;
}

VkResult vkCreateShaderModule(VkDevice device, const VkShaderModuleCreateInfo *pCreateInfo,
                              const VkAllocationCallbacks *pAllocator,
                              VkShaderModule *pShaderModule)
{
    const char *name = getenv("SWAP_SHADER_NAME"), *path = getenv("SWAP_SHADER_FILE");
    if (!name || !path || !memmem(pCreateInfo->pCode, pCreateInfo->codeSize, name, strlen(name)))
        return REAL(vkCreateShaderModule)(device, pCreateInfo, pAllocator, pShaderModule);
    uint32_t *code = malloc(MAX_SHADER_BYTES);
    FILE *file = fopen(path, "rb");
    if (!code || !file)
        abort();
    VkShaderModuleCreateInfo swapped = *pCreateInfo;
    swapped.pCode = code;
    swapped.codeSize = fread(code, 1, MAX_SHADER_BYTES, file);
    fclose(file);
    VkResult result = REAL(vkCreateShaderModule)(device, &swapped, pAllocator, pShaderModule);
    free(code);
    return result;
}
