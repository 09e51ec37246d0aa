// Compiles the pipelines in the files that it is given, as faults/record_pipelines.c writes them,
// on the first Vulkan device. For each it prints a line of the driver's statistics.
#include <stdio.h>
#include <stdlib.h>
#include <vulkan/vulkan.h>

enum { MAX_WORDS = 1 << 20, MAX_CONSTANTS = 32, MAX_STATISTICS = 64, PUSH_BYTES = 128 };

#define MUST(call) must((call) >= 0, #call)

static void must(int succeeded, const char *what)
{
    if (!succeeded) {
        fprintf(stderr, "failed: %s\n", what);
        exit(EXIT_FAILURE);
    }
}

static VkDevice open_device(void)
{
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .apiVersion = VK_API_VERSION_1_2};
    VkInstanceCreateInfo wanted = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                   .pApplicationInfo = &application};
    VkInstance instance;
    VkPhysicalDevice physical;
    uint32_t count = 1;
    MUST(vkCreateInstance(&wanted, NULL, &instance));
    MUST(vkEnumeratePhysicalDevices(instance, &count, &physical));
    must(count == 1, "finding a device");

    VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR statistics = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR,
        .pipelineExecutableInfo = VK_TRUE};
    VkPhysicalDeviceVulkan12Features features = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
        .pNext = &statistics,
        .bufferDeviceAddress = VK_TRUE};
    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    const char *extension = VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME;
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .pNext = &features,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue,
                               .enabledExtensionCount = 1,
                               .ppEnabledExtensionNames = &extension};
    VkDevice device;
    MUST(vkCreateDevice(physical, &info, NULL, &device));
    return device;
}

static VkPipeline compile(VkDevice device, VkPipelineLayout layout, const char *path)
{
    static uint32_t words[MAX_WORDS];
    FILE *file = fopen(path, "r");
    size_t count = file ? fread(words, sizeof *words, MAX_WORDS, file) : 0;
    must(count && words[0] <= MAX_CONSTANTS && !fclose(file), path);
    uint32_t head = 1 + 2 * words[0];
    VkSpecializationMapEntry entries[MAX_CONSTANTS];
    for (uint32_t i = 0; i < words[0]; i++)
        entries[i] = (VkSpecializationMapEntry){words[1 + 2 * i], (2 + 2 * i) * sizeof *words,
                                                sizeof *words};
    VkSpecializationInfo constants = {words[0], entries, head * sizeof *words, words};
    VkShaderModuleCreateInfo code = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = (count - head) * sizeof *words,
                                     .pCode = words + head};
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .pName = "main",
                  .pSpecializationInfo = &constants},
        .layout = layout};
    VkPipeline pipeline;
    MUST(vkCreateShaderModule(device, &code, NULL, &info.stage.module));
    MUST(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    vkDestroyShaderModule(device, info.stage.module, NULL);
    return pipeline;
}

static void print_statistics(VkDevice device, VkPipeline pipeline)
{
    VkPipelineExecutableInfoKHR which = {.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR,
                                         .pipeline = pipeline};
    VkPipelineExecutableStatisticKHR found[MAX_STATISTICS];
    uint32_t count = MAX_STATISTICS;
    for (uint32_t i = 0; i < count; i++)
        found[i] = (VkPipelineExecutableStatisticKHR){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR};
    PFN_vkGetPipelineExecutableStatisticsKHR get =
        (PFN_vkGetPipelineExecutableStatisticsKHR)vkGetDeviceProcAddr(
            device, "vkGetPipelineExecutableStatisticsKHR");
    MUST(get(device, &which, &count, found));
    for (uint32_t i = 0; i < count; i++)
        printf("%s=%llu%c", found[i].name, (unsigned long long)found[i].value.u64,
               i + 1 < count ? '\t' : '\n');
    fflush(stdout);
}

int main(int count, char **arguments)
{
    VkDevice device = open_device();
    VkPushConstantRange push = {.stageFlags = VK_SHADER_STAGE_COMPUTE_BIT, .size = PUSH_BYTES};
    VkPipelineLayoutCreateInfo wanted = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         .pushConstantRangeCount = 1,
                                         .pPushConstantRanges = &push};
    VkPipelineLayout layout;
    MUST(vkCreatePipelineLayout(device, &wanted, NULL, &layout));
    for (int i = 1; i < count; i++) {
        VkPipeline pipeline = compile(device, layout, arguments[i]);
        print_statistics(device, pipeline);
        vkDestroyPipeline(device, pipeline, NULL);
    }
    return EXIT_SUCCESS;
}
