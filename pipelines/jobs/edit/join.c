#include "pipelines/jobs/edit/steps.h"

// Edges that came without weights have missing ones, as empty cells of one table would.
static void join_weights(struct gpu_run *run, const struct device_graph *old,
                         const struct device_graph *added, struct loaded_graph *edited)
{
    struct device_graph *joined = &edited->graph;
    // A graph with no edge has no say, unless neither has one.
    bool old_counts = old->weights && (old->edge_count > 0 || added->edge_count == 0);
    bool added_counts = added->weights && added->edge_count > 0;
    if (!old_counts && !added_counts)
        return;
    joined->weight_dtype = old_counts ? old->weight_dtype : added->weight_dtype;
    if (added_counts && added->weight_dtype != joined->weight_dtype)
        joined->weight_dtype = DTYPE_FLOAT64;
    joined->weights = alloc_words_in(run, &edited->memory, (uint64_t)2 * joined->edge_count);
    copy_weights(run, old, joined->weight_dtype, joined->weights);
    copy_weights(run, added, joined->weight_dtype,
                 joined->weights + old->edge_count * sizeof(uint64_t));
}

static bool join_edges(const struct graph_edit *edit, const struct id_union *both,
                       struct loaded_graph *edited)
{
    struct edit_task running;
    struct gpu_run *run = edit_begin(edit, &running);
    const struct device_graph *old = edit->graph, *added = &running.task.graph;
    struct device_graph *joined = &edited->graph;
    *joined = (struct device_graph){.vertex_count = both->loaded.ids.count,
                                    .edge_count = old->edge_count + added->edge_count,
                                    .directed = old->directed};
    joined->edges = alloc_words_in(run, &edited->memory, (uint64_t)2 * joined->edge_count);
    renumber_edges(run, old, both->of_graph, joined->edges);
    renumber_edges(run, added, both->of_body, joined->edges + old->edge_count * sizeof(uint64_t));
    join_weights(run, old, added, edited);
    return edit_end(edit, &running);
}

bool join_graphs(const struct graph_edit *edit, uint64_t max_vertices, struct loaded_graph *edited)
{
    struct id_union both = {0};
    bool joined = unite_ids(edit, max_vertices, &both) && join_edges(edit, &both, edited);
    gpu_persistent_release(edit->device, &both.loaded.memory);
    edited->ids = both.loaded.ids;
    const struct vertex_ids *first = edit->ids->count > 0 ? edit->ids : edit->body_ids;
    edited->ids.key_parts = first->key_parts;
    edited->ids.traits = first->traits;
    edited->ids.traits.has_id_columns = false;
    return joined;
}
