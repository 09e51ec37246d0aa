// `skerry devices`, and advice for when the GPU is not found.
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "pipelines/gpu/device.h"
#include "server/cli/commands.h"
#include "server/observe/log.h"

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

static const char *advise_on_render_nodes(void)
{
    glob_t nodes;
    if (glob("/dev/dri/renderD*", 0, NULL, &nodes))
        return "This process sees no GPU. In a container, pass --gpus all for NVIDIA, or "
               "--device /dev/dri for AMD and Intel.";
    bool can_open = false;
    for (size_t i = 0; i < nodes.gl_pathc; i++)
        can_open |= !access(nodes.gl_pathv[i], R_OK | W_OK);
    globfree(&nodes);
    return can_open ? "/dev/dri has a GPU, but no usable Vulkan driver claims it. Install "
                      "mesa-vulkan-drivers, or a newer Mesa if the card is recent."
                    : "This user may not open /dev/dri/renderD*. Join the group that owns it; in "
                      "a container, pass --group-add with that group's number on the host.";
}

static const char *likely_fix(void)
{
    if (getenv("VK_DRIVER_FILES") || getenv("VK_ICD_FILENAMES"))
        return "VK_DRIVER_FILES or VK_ICD_FILENAMES is set, which hides every other driver. "
               "Unset it.";
    if (!access("/dev/nvidiactl", F_OK))
        return "An NVIDIA GPU is present, but its Vulkan driver did not load. In a container, "
               "NVIDIA_DRIVER_CAPABILITIES must include graphics. The host needs the driver's "
               "graphics libraries, and this system libxext6 and libegl1.";
    return advise_on_render_nodes();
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
        log_message(LOG_INFO, "%s %s", likely_fix(), software_advice(&survey));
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
        printf("\nThere is no usable GPU. %s\n", likely_fix());
    if (!survey.any_usable)
        puts(software_advice(&survey));
    return survey.any_usable ? EXIT_SUCCESS : EXIT_FAILURE;
}
