// Breadth-first search: an algorithm finds the distances, and shared passes derive the rest.
#include "pipelines/jobs/edge_answers.h"
#include "pipelines/jobs/search_task.h"
#include "pipelines/passes/nearest.h"
#include "shaders.h"

enum { LONGEST_TRACED_PATH = 64 };

static const struct gpu_kernel nearest_target = {.name = "nearest_target",
                                                 .shader = &shader_search_nearest_target};
static const struct gpu_kernel list_visits = {.name = "list_visits",
                                              .shader = &shader_search_list_visits};

// UNREACHED if none was reached.
static uint32_t find_nearest_target(struct gpu_run *run, struct place_list targets,
                                    gpu_address distances)
{
    struct nearest_args args = {targets.at, distances, gpu_alloc_filled(run, 2, UNREACHED), false};
    gpu_dispatch(run, &nearest_target, &args, targets.count);
    args.has_distance = true;
    gpu_dispatch(run, &nearest_target, &args, targets.count);
    return gpu_read_word(run, args.nearest + sizeof(uint32_t));
}

static void *download_words(struct task *task, gpu_address from, uint64_t count)
{
    return task_download(task, from, count * sizeof(uint32_t));
}

static void add_levels(struct task *task, struct search_args *args, uint32_t level_count)
{
    gpu_address levels = search_count_levels(task->run, args, level_count);
    result_add_array(task->result, "levels", ARRAY_LIST, DTYPE_INT32,
                     download_words(task, levels, level_count), level_count, 0)
        ->row_heading = "distance";
}

static gpu_address find_path(struct task *task, struct search_args *args, uint32_t steps)
{
    struct gpu_run *run = task->run;
    if (steps == 0)
        return 0;
    if (steps > LONGEST_TRACED_PATH || !(task->job->raster || task->graph.in.offsets)) {
        search_find_predecessors(run, args, task->graph.edge_count);
        return search_double_path(run, args->predecessors, args->vertex_count, args->target, steps);
    }
    struct trace_args trace = {.lattice = args->lattice,
                               .offsets = task->graph.in.offsets,
                               .neighbours = task->graph.in.neighbours,
                               .distances = args->distances,
                               .targets = gpu_alloc_filled(run, 1, args->target),
                               .starts = gpu_alloc_filled(run, 2, steps),
                               .paths = gpu_alloc_words(run, steps),
                               .search_count = 1};
    gpu_fill(run, trace.starts, 1, 0);
    search_trace_paths(run, trace);
    return trace.paths;
}

static void add_path(struct task *task, struct search_args *args, uint32_t steps)
{
    struct place_list path = {find_path(task, args, steps), steps};
    gpu_address places = search_unpack_places(task->run, path, task->job->raster);
    uint64_t words = (uint64_t)steps * search_place_words(task->job);
    search_add_places(task, "path", download_words(task, places, words), steps)->row_heading =
        "distance";
}

static void add_visited(struct task *task, struct search_args *args,
                        const struct search_summary *summary)
{
    uint64_t count = summary->reached;
    args->visits = gpu_alloc_words(task->run, 2 * count);
    gpu_dispatch_groups(task->run, &list_visits, args, divide_up(args->vertex_count, SEARCH_BLOCK));
    struct visits visits = {.list = {args->visits, summary->reached},
                            .vertex_bits = bit_length(args->vertex_count - 1),
                            .distance_bits = bit_length(summary->depth | 1)};
    struct unpacked_visits sorted = search_sort_visits(task->run, &visits, task->job->raster);
    const void *places = download_words(task, sorted.places, count * search_place_words(task->job));
    search_add_visited(task, places, download_words(task, sorted.distances, count), count);
}

static void add_nearest(struct task *task, struct search_args *args, struct place_list sources,
                        uint32_t depth)
{
    struct finished_search search = {args, task->graph.edge_count, depth, sources,
                                     task->job->search.source_mask != NULL};
    gpu_address nearest = find_nearest_sources(task->run, task->arena, &search);
    task_add_elements(task, "nearest", DTYPE_INT32, nearest)->holds_vertices = !task->job->raster;
}

// Returns the column of weights, if there is one.
static struct array *add_edges(struct task *task, gpu_address distances)
{
    struct device_graph counted = find_counted_edges(task, 0);
    struct device_graph among = select_edges_among(task->run, &counted, distances);
    release_counted_edges(task, &counted);
    struct edge_table table = tabulate_edges(task->run, &among);
    return add_edge_table(task, "edges", &table, 1);
}

static void add_fields(struct task *task, struct search_args *args, struct place_list sources,
                       const struct search_summary *summary)
{
    const struct job *job = task->job;
    if (job->fields & FIELD_DISTANCES)
        task_add_elements(task, "distances", DTYPE_INT32, args->distances);
    if (job->fields & FIELD_PREDECESSORS)
        task_add_elements(task, "predecessors", DTYPE_INT32, args->predecessors)->holds_vertices =
            !job->raster;
    if (job->fields & FIELD_NEAREST)
        add_nearest(task, args, sources, summary->depth);
    if (job->fields & FIELD_LEVELS)
        add_levels(task, args, summary->reached ? summary->depth + 1 : 0);
    if (job->fields & FIELD_PATH)
        add_path(task, args, summary->target_steps);
    if (job->fields & FIELD_VISITED)
        add_visited(task, args, summary);
    if (job->search.with_foreground) {
        uint64_t words = divide_up(task->element_count, 32);
        result_add_array(task->result, "foreground", ARRAY_LIST, DTYPE_UINT32,
                         download_words(task, args->lattice.foreground, words), words, 0);
    }
}

bool search_task(struct task *task)
{
    const struct job *job = task->job;
    if (job->search.separately)
        return separate_searches_task(task);
    struct search_input input = search_begin(task);
    struct gpu_run *run = task->run;
    bool has_one_target = job->search.target_count == 1;
    struct search_summary summary = {0};
    struct search_args args = search_from(task, &input, input.sources,
                                          has_one_target ? job->search.targets[0] : UNREACHED);
    if (job->search.has_target && !has_one_target)
        args.target = find_nearest_target(run, input.targets, args.distances);
    search_summarise(run, &args);
    if (job->fields & FIELD_PREDECESSORS)
        search_find_predecessors(run, &args, task->graph.edge_count);
    if (job->fields & (FIELD_PATH | FIELD_LEVELS | FIELD_VISITED | FIELD_NEAREST)) // which it sizes
        gpu_read(run, &summary, args.summary, sizeof summary);
    else
        gpu_download(run, &summary, args.summary, sizeof summary);
    add_fields(task, &args, input.sources, &summary);
    struct array *weights = job->fields & FIELD_EDGES ? add_edges(task, args.distances) : NULL;
    if (!search_end(task, &summary.bad_source))
        return false;

    finish_weights(task, weights);
    result_add_scalar(task->result, "reached", summary.reached);
    result_add_scalar(task->result, "depth", summary.depth);
    if (job->search.has_target)
        result_add_scalar(task->result, "distance", (int64_t)summary.target_steps - 1);
    search_add_skipped(task);
    return true;
}
