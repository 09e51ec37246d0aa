// Compute pipelines, each made the first time that its shader and constants are asked for.
#include <stdlib.h>
#include <string.h>

#include "pipelines/gpu/internal.h"

// The ids of shaders/common/kernel.glsl's own constants start here.
enum { FIRST_FRAME_CONSTANT = 100 };

static VkResult compile(struct gpu_device *device, const struct pipeline *pipeline,
                        VkPipeline *handle)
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

    enum { COUNT = sizeof(struct pipeline_constants) / sizeof(uint32_t) };
    VkSpecializationMapEntry entries[COUNT];
    for (uint32_t i = 0; i < COUNT; i++)
        entries[i] = (VkSpecializationMapEntry){
            .constantID = i < GPU_CONSTANTS ? i : i - GPU_CONSTANTS + FIRST_FRAME_CONSTANT,
            .offset = i * (uint32_t)sizeof(uint32_t),
            .size = sizeof(uint32_t)};
    VkSpecializationInfo special = {COUNT, entries, sizeof(struct pipeline_constants),
                                    &pipeline->constants};
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = module,
                  .pName = "main",
                  .pSpecializationInfo = &special},
        .layout = device->layout};
    result = vkCreateComputePipelines(device->handle, device->pipeline_cache.handle, 1, &info, NULL,
                                      handle);
    device->pipeline_cache.may_have_grown = true;
    vkDestroyShaderModule(device->handle, module, NULL);
    return result;
}

// Needs the lock. NULL when out of memory.
static struct pipeline *entry_for(struct gpu_device *device, const struct gpu_kernel *kernel)
{
    struct pipeline_constants constants = {.group_size_for_layout = group_size_of(kernel),
                                           .group_size = group_size_of(kernel),
                                           .check_loops = device->physical.info.software};
    memcpy(constants.own, kernel->constants, sizeof kernel->constants);
    for (struct pipeline *known = device->pipelines; known; known = known->next)
        if (known->shader == kernel->shader &&
            memcmp(&known->constants, &constants, sizeof constants) == 0)
            return known;
    struct pipeline *added = malloc(sizeof *added);
    if (added) {
        *added = (struct pipeline){
            .next = device->pipelines, .shader = kernel->shader, .constants = constants};
        device->pipelines = added;
    }
    return added;
}

// Compiling can take a tenth of a second, for which only those who want the same pipeline wait.
VkResult pipeline_find(struct gpu_device *device, const struct gpu_kernel *kernel,
                       struct pipeline **found)
{
    pthread_mutex_lock(&device->pipelines_lock);
    struct pipeline *pipeline = *found = entry_for(device, kernel);
    while (pipeline && pipeline->compiling)
        pthread_cond_wait(&device->pipeline_compiled, &device->pipelines_lock);
    VkResult result = pipeline ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
    if (pipeline && !pipeline->handle) {
        VkPipeline handle = VK_NULL_HANDLE;
        pipeline->compiling = true;
        pthread_mutex_unlock(&device->pipelines_lock);
        result = compile(device, pipeline, &handle);
        pthread_mutex_lock(&device->pipelines_lock);
        pipeline->handle = handle;
        pipeline->compiling = false;
        pthread_cond_broadcast(&device->pipeline_compiled);
    }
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
