#include "api/core/call/load.h"

#include <inttypes.h>
#include <string.h>

#include "api/core/options/option_table.h"
#include "pipelines/jobs/edge_fields.h"

_Static_assert(MAX_LISTED <= MAX_THRESHOLDS, "the device takes every list of thresholds");

static bool check_min_weight(struct call *call)
{
    if (call->options.min_weight.count > 1 && call->operation->scope != ON_LABEL)
        return inapplicable(call,
                            "Only POST /label takes several values of `min_weight`. Give one.");
    if (call->held)
        return call->held->resident->graph.weights ||
               inapplicable(call,
                            "`min_weight` needs weights, and the resident graph `%s` has none. PUT "
                            "it again with them, naming a table's column with weight_column=.",
                            call->held->name);
    const struct graph_columns *columns = call->input.graph.columns;
    return (columns && columns->has_weights) ||
           inapplicable(call, "`min_weight` needs weights, and this graph has none. Leave it out.");
}

bool load_prepare(struct call *call)
{
    if (call->input.kind != INPUT_GRAPH)
        return true;
    struct graph *graph = &call->input.graph;
    bool filters = option_given(&call->options, OPTION_MIN_WEIGHT);
    if (graph->columns)
        graph->edge_count = (uint32_t)columns_count_edges(graph->columns);
    call->must_load = filters || (graph->columns && !graph->columns->holds_positions);
    return !filters || check_min_weight(call);
}

bool load_execute(struct call *call)
{
    struct input *input = &call->input;
    struct loaded_graph *loaded = &call->loaded;
    struct graph_load load = {.job = {.profile = call->options.profile},
                              .max_vertices = call->engine->settings.limits.max_vertices,
                              .stays = call->graph_name != NULL,
                              .keeps_unfiltered =
                                  asks_about_edges(call->options.fields, call->options.measure)};
    if (call->held)
        load.job.resident = call->held->resident;
    else
        load.job.graph = &input->graph;
    if (option_given(&call->options, OPTION_MIN_WEIGHT)) {
        load.min_weights = call->options.min_weight.values;
        load.min_weight_count = (uint32_t)call->options.min_weight.count;
    }
    struct gpu_timing timing = {0};
    bool done = load_graph(call->engine->device, &load, call->arena, loaded, &timing);
    add_device_timing(&call->device_timing, &timing);
    if (!done)
        return false;

    if (input->graph.columns && !input->graph.columns->holds_positions) {
        input->ids = loaded->ids;
        input->graph.edge_count = loaded->graph.edge_count; // the edges of records are new
    }
    if (loaded->missing_count > 0)
        warnings_add(&call->warnings,
                     "min_weight left out the edges whose weight is missing or NaN: %" PRIu32
                     " in all.",
                     loaded->missing_count);
    input->graph.loaded = &loaded->graph;
    input->graph.vertex_count = loaded->graph.vertex_count;
    if (load.min_weight_count > 0)
        input->graph.edge_count = loaded->edge_counts[0];
    return true;
}

void add_device_timing(struct gpu_timing *sum, const struct gpu_timing *more)
{
    sum->wait_ms += more->wait_ms;
    sum->upload_ms += more->upload_ms;
    sum->compute_ms += more->compute_ms;
    sum->download_ms += more->download_ms;
    for (size_t i = 0; i < more->kernel_count; i++) {
        const struct gpu_kernel_time *kernel = &more->kernels[i];
        size_t row = 0;
        while (row < sum->kernel_count && strcmp(sum->kernels[row].name, kernel->name) != 0)
            row++;
        if (row == GPU_MAX_PROFILED)
            continue;
        if (row == sum->kernel_count)
            sum->kernels[sum->kernel_count++] = (struct gpu_kernel_time){.name = kernel->name};
        sum->kernels[row].dispatches += kernel->dispatches;
        sum->kernels[row].ms += kernel->ms;
    }
}
