// The driver's compiled pipelines, kept in the user's cache folder from one start to the next.
// Any failure here only means that they are compiled again.
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "pipelines/gpu/internal.h"

enum { MAX_CACHE_BYTES = 256 << 20 };

// FNV-1a. Drivers trust what they are given, and some crash on a damaged cache.
static uint64_t hash_bytes(const void *data, size_t size)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const uint8_t *)data)[i]) * 0x100000001b3;
    return hash;
}

// Each card, driver and version of Skerry has a file of its own.
static char *cache_path(const struct gpu_device *device)
{
    VkPhysicalDeviceProperties card;
    vkGetPhysicalDeviceProperties(device->physical.handle, &card);
    const char *folder = secure_getenv("XDG_CACHE_HOME"), *home = secure_getenv("HOME");
    bool is_set = folder && folder[0] == '/'; // the specification says to ignore a relative one
    char *path = NULL;
    if (!is_set && !(home && home[0] == '/'))
        return NULL;
    int length =
        asprintf(&path, "%s%s/skerry/pipelines-%s-%04x-%04x-%016" PRIx64, is_set ? folder : home,
                 is_set ? "" : "/.cache", SKERRY_VERSION, card.vendorID, card.deviceID,
                 hash_bytes(card.pipelineCacheUUID, sizeof card.pipelineCacheUUID));
    return length < 0 ? NULL : path;
}

// The file holds the hash of the driver's bytes, and then those.
static void *read_cache(const char *path, size_t *size)
{
    struct stat about;
    uint64_t hash = 0;
    if (stat(path, &about) != 0 || !S_ISREG(about.st_mode) || about.st_size <= (off_t)sizeof hash ||
        about.st_size > MAX_CACHE_BYTES)
        return NULL;
    FILE *file = fopen(path, "rbe");
    if (!file)
        return NULL;
    size_t bytes = (size_t)about.st_size - sizeof hash;
    void *data = malloc(bytes);
    bool whole = data && fread(&hash, sizeof hash, 1, file) == 1 &&
                 fread(data, bytes, 1, file) == 1 && hash_bytes(data, bytes) == hash;
    fclose(file);
    if (whole) {
        *size = bytes;
        return data;
    }
    free(data);
    return NULL;
}

static void make_folders(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
}

// Other processes may be reading or writing it, so it is replaced in one step.
static void write_cache(const char *path, const void *data, size_t size)
{
    char draft[PATH_MAX];
    if (snprintf(draft, sizeof draft, "%s.XXXXXX", path) >= (int)sizeof draft)
        return;
    make_folders(draft);
    int fd = mkostemp(draft, O_CLOEXEC);
    if (fd < 0)
        return;
    uint64_t hash = hash_bytes(data, size);
    bool written =
        write(fd, &hash, sizeof hash) == sizeof hash && write(fd, data, size) == (ssize_t)size;
    if (close(fd) != 0 || !written || rename(draft, path) != 0)
        unlink(draft);
}

VkResult pipeline_cache_open(struct gpu_device *device)
{
    struct pipeline_cache *cache = &device->pipeline_cache;
    pthread_mutex_init(&cache->saving, NULL);
    cache->path = device->settings.save_pipelines ? cache_path(device) : NULL;
    void *saved = cache->path ? read_cache(cache->path, &cache->saved_bytes) : NULL;
    VkPipelineCacheCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                                      .initialDataSize = cache->saved_bytes,
                                      .pInitialData = saved};
    VkResult result = vkCreatePipelineCache(device->handle, &info, NULL, &cache->handle);
    if (result != VK_SUCCESS && saved) {
        info.initialDataSize = cache->saved_bytes = 0;
        result = vkCreatePipelineCache(device->handle, &info, NULL, &cache->handle);
    }
    free(saved);
    return result;
}

void pipeline_cache_save(struct gpu_device *device)
{
    struct pipeline_cache *cache = &device->pipeline_cache;
    if (!cache->path || !atomic_exchange(&cache->may_have_grown, false))
        return;
    pthread_mutex_lock(&cache->saving);
    size_t size = 0;
    if (vkGetPipelineCacheData(device->handle, cache->handle, &size, NULL) == VK_SUCCESS &&
        size != cache->saved_bytes) {
        void *data = malloc(size);
        if (data &&
            vkGetPipelineCacheData(device->handle, cache->handle, &size, data) == VK_SUCCESS) {
            write_cache(cache->path, data, size);
            cache->saved_bytes = size;
        }
        free(data);
    }
    pthread_mutex_unlock(&cache->saving);
}

void pipeline_cache_close(struct gpu_device *device)
{
    vkDestroyPipelineCache(device->handle, device->pipeline_cache.handle, NULL);
    free(device->pipeline_cache.path);
}
