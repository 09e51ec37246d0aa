#include "api/core/engine/defaults.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const uint64_t GIB = (uint64_t)1 << 30;

static uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

// A missing file and the word "max" both mean no limit.
static uint64_t read_limit(const char *mount, const char *group, const char *name)
{
    char path[PATH_MAX + 64], text[32] = "";
    snprintf(path, sizeof path, "%s%s/%s", mount, group, name);
    FILE *file = fopen(path, "r");
    if (!file)
        return UINT64_MAX;
    uint64_t limit = fgets(text, sizeof text, file) ? strtoull(text, NULL, 10) : 0;
    fclose(file);
    return limit ? limit : UINT64_MAX;
}

// Every ancestor's limit binds too. In a container, only the top of the path may be mounted.
static uint64_t limit_along(const char *mount, char *group, const char *name)
{
    uint64_t limit = read_limit(mount, group, name);
    for (char *slash; (slash = strrchr(group, '/'));) {
        *slash = '\0';
        limit = least(limit, read_limit(mount, group, name));
    }
    return limit;
}

uint64_t defaults_host_memory(void)
{
    uint64_t bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    FILE *groups = fopen("/proc/self/cgroup", "r");
    if (!groups)
        return bytes;
    char line[PATH_MAX];
    while (fgets(line, sizeof line, groups)) {
        line[strcspn(line, "\n")] = '\0';
        char *version_1 = strstr(line, ":memory:");
        if (version_1)
            bytes = least(bytes, limit_along("/sys/fs/cgroup/memory", strrchr(version_1, ':') + 1,
                                             "memory.limit_in_bytes"));
        else if (!strncmp(line, "0::", 3))
            bytes = least(bytes, limit_along("/sys/fs/cgroup", line + 3, "memory.max"));
    }
    fclose(groups);
    return bytes;
}

// The other half is for the driver, the idle pools and the connections.
uint64_t defaults_max_memory(uint64_t host)
{
    return host / 2;
}

uint64_t defaults_idle_pool_bytes(uint64_t host, uint64_t max_memory)
{
    uint64_t spare = host > max_memory ? host - max_memory : 0;
    return least(8 * GIB, least(max_memory, spare / 4));
}

static void fill(uint64_t *limit, uint64_t value)
{
    if (!*limit)
        *limit = value;
}

// These only turn away what is hopeless. The memory budget decides the rest.
void defaults_fill_limits(struct limits *limits, uint64_t host, struct job_capacity device)
{
    fill(&limits->max_body, least(8 * GIB, host / 4));
    fill(&limits->max_pixels, least(INT32_MAX, least(device.pixels, host / 8)));
    fill(&limits->max_vertices, least(INT32_MAX, least(device.vertices, host / 16)));
    fill(&limits->max_edges, least(INT32_MAX, least(device.edges, host / 16)));
}
