#include "api/core/plan/graphs.h"

#include <inttypes.h>

#include "api/core/call/load.h"
#include "api/core/plan/query.h"

bool graphs_plan(struct call *call)
{
    return call->input.kind != INPUT_IMAGE ||
           failure_set(
               call->arena->failure, FAILURE_IMPOSSIBLE,
               "Only a graph can be resident, and this `%s` body was read as an image. If it "
               "is an array of edges, give input=graph.",
               call->input.format);
}

// `graph` lacks only its resident graph, which is made here, and takes over `loaded`.
static enum put_outcome keep(struct call *call, struct named_graph graph,
                             struct gpu_persistent *loaded, const struct named_graph *successor_of)
{
    struct registry *registry = &call->engine->registry;
    struct gpu_timing timing = {0};
    graph.resident =
        resident_graph_create(registry->device, &graph.input.graph, loaded, call->arena, &timing);
    add_device_timing(&call->device_timing, &timing);
    if (!graph.resident)
        return PUT_FAILED;
    struct listing_rule rule = {call->engine->settings.limits.max_graphs, successor_of};
    return registry_put(registry, call->graph_name, &graph, rule, &call->held, call->arena);
}

bool graphs_put(struct call *call)
{
    struct named_graph graph = {.input = call->input, .direction_given = call->direction_given};
    enum put_outcome outcome = keep(call, graph, &call->loaded.memory, NULL);
    call->created = outcome == PUT_CREATED;
    return outcome != PUT_FAILED;
}

static bool check_addition(struct call *call, const struct named_graph *old)
{
    const struct input *has = &old->input, *adds = &call->input;
    uint64_t edges = (uint64_t)has->graph.edge_count + adds->graph.edge_count;
    uint64_t most = call->engine->settings.limits.max_edges;
    if (edges > most)
        return failure_caused(
            call->arena->failure, FAILURE_TOO_LARGE, CAUSE_EDGE_LIMIT,
            "The graph would have %" PRIu64 " edges, and the limit is %" PRIu64 ".", edges, most);
    if (call->direction_given && adds->graph.directed != has->graph.directed)
        return inapplicable(call,
                            "The graph `%s` is %s, and added edges cannot change that. Leave "
                            "`directed` out, or PUT the graph anew.",
                            old->name, has->graph.directed ? "directed" : "not directed");
    return has->ids.count == 0 || adds->ids.count == 0 ||
           has->ids.key_parts == adds->ids.key_parts ||
           inapplicable(call,
                        "The ids of these edges and of the graph `%s` are keys of different "
                        "kinds. Give the same `source_columns`, `target_columns` and `bipartite` "
                        "as when you PUT it.",
                        old->name);
}

static void warn_about_addition(struct call *call, const struct named_graph *old)
{
    const struct input *has = &old->input, *adds = &call->input;
    if (has->ids.count > 0 && has->ids.kind != IDS_STRING && adds->ids.kind == IDS_STRING)
        warnings_add(&call->warnings, "The graph's ids were integers and these are text, so all "
                                      "are text now, and are ordered as text.");
    bool adds_weights = adds->graph.columns && adds->graph.columns->has_weights;
    if (old->resident->graph.weights && !adds_weights && adds->graph.edge_count > 0)
        warnings_add(&call->warnings, "The graph has weights and these edges have none, so "
                                      "min_weight will leave them out.");
}

// Builds a new graph beside `old`, which running queries thus keep.
static enum put_outcome append_to(struct call *call, const struct named_graph *old)
{
    struct gpu_device *device = call->engine->device;
    struct graph_load load = {.job = {.graph = &call->input.graph},
                              .max_vertices = call->engine->settings.limits.max_vertices};
    const struct vertex_ids ids[] = {old->input.ids, call->input.ids};
    struct loaded_graph joined = {0};
    struct gpu_timing timing = {0};
    enum put_outcome outcome = PUT_FAILED;
    if (check_addition(call, old) && load_joined_graph(device, &load, &old->resident->graph, ids,
                                                       call->arena, &joined, &timing)) {
        struct named_graph graph = {.input = old->input, .direction_given = old->direction_given};
        graph.input.graph.loaded = &joined.graph;
        graph.input.ids = joined.ids;
        graph.input.ids.key_parts = ids[ids[0].count == 0].key_parts;
        outcome = keep(call, graph, &joined.memory, old);
    }
    gpu_persistent_release(device, &joined.memory);
    add_device_timing(&call->device_timing, &timing);
    if (outcome == PUT_REPLACED)
        warn_about_addition(call, old);
    return outcome;
}

bool graphs_append(struct call *call)
{
    struct registry *registry = &call->engine->registry;
    enum put_outcome outcome = PUT_OUTDATED;
    while (outcome == PUT_OUTDATED) { // another request changed the graph meanwhile
        struct named_graph *old = registry_hold(registry, call->graph_name, call->arena->failure);
        if (!old)
            return false;
        outcome = append_to(call, old);
        registry_release(registry, old);
    }
    return outcome != PUT_FAILED;
}
