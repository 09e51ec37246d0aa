#include "pipelines/jobs/edge_answers.h"

#include "pipelines/passes/bridges.h"

// The graph as it was before min_weight sorted and dropped its edges.
static struct device_graph whole_graph(const struct task *task)
{
    struct device_graph whole = task->graph;
    if (task->job->components.thresholds.count > 0) {
        whole.edges = whole.unfiltered.ends;
        whole.weights = whole.unfiltered.weights;
        whole.edge_count = whole.unfiltered.count;
    }
    return whole;
}

void release_counted_edges(struct task *task, const struct device_graph *counted)
{
    if (counted->edges != whole_graph(task).edges)
        free_selected_edges(task->run, counted);
}

static struct device_graph each_once(struct task *task, struct device_graph graph)
{
    if (!task->job->components.is_matrix)
        return graph;
    struct device_graph distinct = select_distinct_edges(task->run, &graph);
    release_counted_edges(task, &graph);
    return distinct;
}

struct device_graph find_counted_edges(struct task *task, uint32_t threshold)
{
    const struct thresholds *thresholds = &task->job->components.thresholds;
    struct device_graph graph = whole_graph(task);
    if (thresholds->count > 0)
        graph = select_heavy_edges(task->run, &graph, thresholds->values[threshold]);
    return each_once(task, graph);
}

bool start_edge_answers(struct arena *arena, uint32_t count, struct edge_answers *answers)
{
    struct piece *pieces = arena_zeroed(arena, (size_t)2 * count, sizeof *pieces);
    struct edge_table *tables = arena_zeroed(arena, (size_t)2 * count, sizeof *tables);
    if (!pieces || !tables)
        return false;
    *answers = (struct edge_answers){.count = count,
                                     .inner_edges = pieces,
                                     .lightest = pieces + count,
                                     .bridges = tables,
                                     .contacts = tables + count};
    return true;
}

static bool measures_edges(const struct job *job)
{
    return job->measure.kinds & MEASURE_EDGES;
}

gpu_address find_edge_answers(struct task *task, uint32_t threshold,
                              const struct components *components, struct edge_answers *answers)
{
    const struct job *job = task->job;
    struct gpu_run *run = task->run;
    if (job->fields & FIELD_CONTACTS) { // of light edges too, which are the near misses
        struct device_graph all = each_once(task, whole_graph(task));
        answers->contacts[threshold] =
            find_graph_contacts(run, &all, components->labels, components->count);
        release_counted_edges(task, &all);
    }
    if (!measures_edges(job) && !(job->fields & (FIELD_DEGREES | FIELD_BRIDGES)))
        return 0;
    struct device_graph graph = find_counted_edges(task, threshold);
    gpu_address degrees = job->fields & FIELD_DEGREES ? count_vertex_degrees(run, &graph) : 0;
    if (measures_edges(job)) {
        uint64_t count = components->count;
        struct edge_tally tally = tally_inner_edges(run, &graph, components->labels, count);
        answers->inner_edges[threshold] = (struct piece){tally.counts, count};
        answers->lightest[threshold] = (struct piece){tally.lightest, 2 * count};
    }
    if (job->fields & FIELD_BRIDGES) {
        struct device_graph bridges = select_bridges(run, &graph, components->labels);
        answers->bridges[threshold] = tabulate_edges(run, &bridges);
    }
    release_counted_edges(task, &graph);
    return degrees;
}

void add_edge_answers(struct task *task, struct edge_answers *answers)
{
    const struct job *job = task->job;
    if (job->fields & FIELD_BRIDGES)
        answers->bridge_weights = add_edge_table(task, "bridges", answers->bridges, answers->count);
    if (job->fields & FIELD_CONTACTS)
        add_contact_table(task, answers->contacts, answers->count);
    if (measures_edges(job))
        answers->fetched_inner_edges = download_pieces(task, answers->inner_edges, answers->count);
    if (answers->lightest->at)
        answers->fetched_lightest = download_pieces(task, answers->lightest, answers->count);
}

// As networkx.density has it, in which loops and repeats count, and one vertex gives 0.
static double density_of(uint32_t edges, uint32_t size, bool directed)
{
    return size < 2 ? 0 : edges / ((double)size * (size - 1)) * (directed ? 1 : 2);
}

bool add_edge_stats(struct task *task, const struct edge_answers *answers, const uint32_t *sizes,
                    uint32_t rows)
{
    if (!measures_edges(task->job))
        return true;
    const uint32_t *edges = answers->fetched_inner_edges;
    result_add_array(task->result, "edges", ARRAY_STATS, DTYPE_INT32, edges, rows, 0);
    double *densities = task_add_column(task, "density", DTYPE_FLOAT64, rows, 0);
    if (!densities)
        return false;
    for (uint32_t row = 0; row < rows; row++)
        densities[row] = density_of(edges[row], sizes[row], task->graph.directed);
    if (answers->fetched_lightest)
        finish_weights(task, result_add_array(task->result, "min_edge_weight", ARRAY_STATS,
                                              DTYPE_FLOAT64, answers->fetched_lightest, rows, 0));
    return true;
}
