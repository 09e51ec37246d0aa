// `skerry devices`, and advice for when the GPU is not found.
#include <stdlib.h>

#include "pipelines/gpu/device.h"
#include "server/cli/commands.h"
#include "server/daemon/observe/log.h"

enum { MAX_DEVICES = 32, LINE_SIZE = 1280 };

struct survey {
    size_t count;
    bool any_usable, any_gpu;
    char lines[MAX_DEVICES][LINE_SIZE];
};

static void take_survey(struct survey *survey)
{
    struct gpu_info found[MAX_DEVICES];
    size_t count = gpu_list(found, MAX_DEVICES);
    *survey = (struct survey){.count = count < MAX_DEVICES ? count : MAX_DEVICES};
    for (size_t i = 0; i < survey->count; i++) {
        const struct gpu_info *info = &found[i];
        snprintf(survey->lines[i], LINE_SIZE,
                 "%zu: %.255s (%s, %.1f GiB, Vulkan %.31s, %.519s)%s%s", i, info->name, info->kind,
                 (double)info->memory_bytes / (1 << 30), info->vulkan, info->driver,
                 info->unusable ? " is unusable: " : "", info->unusable ? info->unusable : "");
        survey->any_usable |= !info->unusable;
        survey->any_gpu |= !info->unusable && !info->software;
    }
}

static const char *software_advice(const struct survey *survey)
{
    return survey->any_usable
               ? "To run on the CPU instead, slowly, give --device auto or SKERRY_DEVICE=auto."
               : "To run on the CPU instead, slowly, install mesa-vulkan-drivers.";
}

void log_device_advice(void)
{
    struct survey survey;
    take_survey(&survey);
    for (size_t i = 0; i < survey.count; i++)
        log_message(LOG_INFO, "Found device %s", survey.lines[i]);
    if (!survey.any_gpu)
        log_message(LOG_INFO, "%s %s", gpu_diagnose_missing(), software_advice(&survey));
}

int command_devices(struct settings *settings)
{
    (void)settings;
    struct survey survey;
    take_survey(&survey);
    for (size_t i = 0; i < survey.count; i++)
        puts(survey.lines[i]);
    if (!survey.count)
        puts("No Vulkan driver was found.");
    if (!survey.any_gpu)
        printf("\nThere is no usable GPU. %s\n", gpu_diagnose_missing());
    if (!survey.any_usable)
        puts(software_advice(&survey));
    return survey.any_usable ? EXIT_SUCCESS : EXIT_FAILURE;
}
