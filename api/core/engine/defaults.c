#include "api/core/engine/defaults.h"

#include <unistd.h>

#include "pipelines/values/control_group.h"

static const uint64_t GIB = (uint64_t)1 << 30;

static uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

uint64_t defaults_host_memory(void)
{
    uint64_t bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    uint64_t allowed = control_group_memory();
    return allowed ? least(bytes, allowed) : bytes;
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
