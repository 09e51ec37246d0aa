// Compute pipelines, each made the first time that its shader and constants are asked for.
#include <stdlib.h>
#include <string.h>

#include "pipelines/gpu/internal.h"

// The ids of shaders/common/kernel.glsl's own constants start here.
enum { FIRST_FRAME_CONSTANT = 100 };

struct constants {
    uint32_t own[GPU_CONSTANTS];
    uint32_t group_size_for_layout, group_size, check_loops;
};

struct pipeline {
    struct pipeline *next;
    const struct gpu_shader *shader;
    struct constants constants;
    VkPipeline handle;
};

static VkResult compile(struct gpu_device *device, struct pipeline *pipeline)
{
    bool subgroups = device->physical.has_subgroup_arithmetic && !device->settings.portable;
    struct gpu_spirv spirv =
        subgroups ? pipeline->shader->with_subgroups : pipeline->shader->portable;
    VkShaderModuleCreateInfo code = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = spirv.bytes,
                                     .pCode = spirv.words};
    VkShaderModule module = VK_NULL_HANDLE;
    VkResult result = vkCreateShaderModule(device->handle, &code, NULL, &module);
    if (result != VK_SUCCESS)
        return result;

    enum { COUNT = sizeof(struct constants) / sizeof(uint32_t) };
    VkSpecializationMapEntry entries[COUNT];
    for (uint32_t i = 0; i < COUNT; i++)
        entries[i] = (VkSpecializationMapEntry){
            .constantID = i < GPU_CONSTANTS ? i : i - GPU_CONSTANTS + FIRST_FRAME_CONSTANT,
            .offset = i * (uint32_t)sizeof(uint32_t),
            .size = sizeof(uint32_t)};
    VkSpecializationInfo special = {COUNT, entries, sizeof(struct constants), &pipeline->constants};
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = module,
                  .pName = "main",
                  .pSpecializationInfo = &special},
        .layout = device->layout};
    result =
        vkCreateComputePipelines(device->handle, VK_NULL_HANDLE, 1, &info, NULL, &pipeline->handle);
    vkDestroyShaderModule(device->handle, module, NULL);
    return result;
}

static VkResult add_pipeline(struct gpu_device *device, struct pipeline *wanted)
{
    struct pipeline *added = malloc(sizeof *added);
    VkResult result = added ? compile(device, wanted) : VK_ERROR_OUT_OF_HOST_MEMORY;
    if (result != VK_SUCCESS) {
        free(added);
        return result;
    }
    *added = *wanted;
    added->next = device->pipelines;
    device->pipelines = added;
    return VK_SUCCESS;
}

VkResult pipeline_find(struct gpu_device *device, const struct gpu_kernel *kernel,
                       VkPipeline *pipeline)
{
    struct pipeline wanted = {.shader = kernel->shader,
                              .constants = {.group_size_for_layout = group_size_of(kernel),
                                            .group_size = group_size_of(kernel),
                                            .check_loops = device->physical.info.software}};
    memcpy(wanted.constants.own, kernel->constants, sizeof kernel->constants);

    pthread_mutex_lock(&device->pipelines_lock);
    const struct pipeline *known = device->pipelines;
    while (known && (known->shader != wanted.shader ||
                     memcmp(&known->constants, &wanted.constants, sizeof wanted.constants) != 0))
        known = known->next;
    VkResult result = known ? VK_SUCCESS : add_pipeline(device, &wanted);
    *pipeline = known ? known->handle : wanted.handle;
    pthread_mutex_unlock(&device->pipelines_lock);
    return result;
}

void pipelines_destroy(struct gpu_device *device)
{
    while (device->pipelines) {
        struct pipeline *pipeline = device->pipelines;
        device->pipelines = pipeline->next;
        vkDestroyPipeline(device->handle, pipeline->handle, NULL);
        free(pipeline);
    }
}
