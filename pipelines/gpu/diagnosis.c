// Says why a machine's GPU cannot be used, from the files that its drivers leave.
#include <glob.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "pipelines/gpu/device.h"

// Whether any file that fits the pattern allows this kind of access.
static bool any_file(const char *pattern, int mode)
{
    glob_t found;
    if (glob(pattern, GLOB_BRACE, NULL, &found))
        return false;
    bool any = false;
    for (size_t i = 0; i < found.gl_pathc; i++)
        any |= !access(found.gl_pathv[i], mode);
    globfree(&found);
    return any;
}

static bool names_mig_slice(const char *variable)
{
    const char *devices = getenv(variable);
    return devices && strstr(devices, "MIG-");
}

static bool is_mig_slice(void)
{
    return names_mig_slice("NVIDIA_VISIBLE_DEVICES") || names_mig_slice("CUDA_VISIBLE_DEVICES") ||
           any_file("/proc/driver/nvidia/capabilities/gpu*/mig/gi*", F_OK);
}

static const char *diagnose_nvidia(void)
{
    if (is_mig_slice())
        return "The NVIDIA GPU is a MIG slice, on which NVIDIA's data-centre cards offer CUDA but "
               "no Vulkan. Use a whole GPU, with MIG off.";
    if (!any_file("/{etc,etc/xdg,usr/share,usr/local/share}/vulkan/icd.d/nvidia_icd*.json", R_OK))
        return "An NVIDIA GPU is present, but no ICD file, such as "
               "/etc/vulkan/icd.d/nvidia_icd.json, names its Vulkan driver. In a container, plain "
               "--gpus all may mount none: add --runtime nvidia, or use CDI or Skerry's own image. "
               "On a host, install the driver's graphics libraries.";
    return "An NVIDIA GPU is present, but its Vulkan driver did not load. In a container, "
           "NVIDIA_DRIVER_CAPABILITIES must include graphics and compute. The host needs the "
           "driver's graphics libraries, and this system libxext6 and libegl1.";
}

const char *gpu_diagnose_missing(void)
{
    if (getenv("VK_DRIVER_FILES") || getenv("VK_ICD_FILENAMES"))
        return "VK_DRIVER_FILES or VK_ICD_FILENAMES is set, which hides every other driver. "
               "Unset it.";
    if (any_file("/dev/dxg", F_OK))
        return "This is WSL2, which passes the GPU on through Direct3D. The vendors have no Vulkan "
               "driver for that, and Mesa's is experimental. Run the daemon on a Linux host, and "
               "call it from here.";
    if (any_file("/dev/nvidiactl", F_OK))
        return diagnose_nvidia();
    if (any_file("/dev/dri/renderD*", R_OK | W_OK))
        return "/dev/dri has a GPU, but no usable Vulkan driver claims it. Install "
               "mesa-vulkan-drivers, or a newer Mesa if the card is recent.";
    if (any_file("/dev/dri/renderD*", F_OK))
        return "This user may not open /dev/dri/renderD*. Join the group that owns it; in a "
               "container, pass --group-add with that group's number on the host.";
    return "This process sees no GPU. In a container, pass --gpus all for NVIDIA, or "
           "--device /dev/dri for AMD and Intel.";
}
