#include "server/daemon/http/report.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Holds the text even with every series in use.
enum { TEXT_CAPACITY = 256 << 10 };

static uint64_t resident_bytes(void)
{
    char text[128] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    if (!file)
        return 0;
    const char *pages = fgets(text, sizeof text, file) ? strchr(text, ' ') : NULL;
    fclose(file);
    return pages ? strtoull(pages, NULL, 10) * (uint64_t)sysconf(_SC_PAGESIZE) : 0;
}

static uint64_t heap_bytes(void)
{
#ifdef __GLIBC__
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
#else
    return 0;
#endif
}

static void print_gauges(FILE *out, struct server *server)
{
    struct queue_load load = queue_load(&server->queue);
    struct gpu_usage usage = gpu_memory_usage(server->engine->device);
    bool lost = gpu_is_lost(server->engine->device);
    const struct gauge gauges[] = {
        {"skerry_ready", !lost && !server->draining, "1 while /readyz passes."},
        {"skerry_connections", clients_open(&server->clients), "Open connections."},
        {"skerry_jobs_in_flight", server->accepted, "Jobs between their headers and delivery."},
        {"skerry_jobs_running", load.running, "Jobs on the device."},
        {"skerry_queue_depth", load.waiting, "Jobs waiting for the device."},
        {"skerry_queue_limit", server->settings->engine.max_queue, "--max-queue."},
        {"skerry_memory_used_bytes", server->engine->budget.used,
         "Host memory charged to the budget."},
        {"skerry_memory_limit_bytes", server->engine->budget.limit, "--max-memory."},
        {"skerry_staging_used_bytes", usage.staging_used, "Staging memory in use."},
        {"skerry_staging_idle_bytes", usage.staging_idle, "Staging memory pooled for reuse."},
        {"skerry_device_used_bytes", usage.device_used, "Device memory in use."},
        {"skerry_device_idle_bytes", usage.device_idle, "Device memory pooled for reuse."},
        {"skerry_device_memory_bytes", gpu_describe(server->engine->device)->memory_bytes,
         "Memory that the device has."},
        {"skerry_device_lanes", gpu_lanes(server->engine->device),
         "Jobs that can be on the device at once."},
        {"skerry_device_lost", lost, "1 once the device is lost."},
        {"skerry_heap_used_bytes", heap_bytes(),
         "Memory from malloc that is in use, the driver's included."},
        {"process_resident_memory_bytes", resident_bytes(), "Resident memory of the process."},
    };
    metrics_print_gauges(out, gauges, sizeof gauges / sizeof *gauges);
}

struct graph_totals {
    uint64_t graphs, vertices, edges, device_bytes, host_bytes;
};

static void add_graph(void *context, const struct named_graph *graph)
{
    struct graph_totals *totals = context;
    totals->graphs++;
    totals->vertices += graph->input.graph.vertex_count;
    totals->edges += graph->input.graph.edge_count;
    totals->device_bytes += resident_graph_bytes(graph->resident);
    totals->host_bytes += graph->memory.charged;
}

static void print_graph_gauges(FILE *out, struct engine *engine)
{
    struct graph_totals all = {0};
    registry_each(&engine->registry, add_graph, &all);
    const struct gauge gauges[] = {
        {"skerry_resident_graphs", all.graphs, "Resident graphs."},
        {"skerry_resident_graphs_limit", engine->settings.limits.max_graphs, "--max-graphs."},
        {"skerry_resident_vertices", all.vertices, "Vertices of all resident graphs."},
        {"skerry_resident_edges", all.edges, "Edges of all resident graphs."},
        {"skerry_resident_device_bytes", all.device_bytes, "Device memory that they take."},
        {"skerry_resident_host_bytes", all.host_bytes,
         "What they take of --max-memory, of which they may have half."},
    };
    metrics_print_gauges(out, gauges, sizeof gauges / sizeof *gauges);
}

const char *report_metrics(struct server *server, bool with_graphs, struct arena *arena,
                           size_t *size)
{
    char *text = arena_alloc(arena, TEXT_CAPACITY);
    FILE *out = text ? fmemopen(text, TEXT_CAPACITY, "w") : NULL;
    if (!out) {
        failure_set(arena->failure, FAILURE_MEMORY_BUSY, "The host has no memory free. Try again.");
        return NULL;
    }
    metrics_print_identity(out, gpu_describe(server->engine->device));
    print_gauges(out, server);
    if (with_graphs)
        print_graph_gauges(out, server->engine);
    metrics_print(out, &server->metrics);
    fflush(out);
    *size = (size_t)ftell(out);
    fclose(out);
    return text;
}
