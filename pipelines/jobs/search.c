// Breadth-first search: an algorithm finds the distances, and shared passes derive the rest.
#include <stddef.h>

#include "pipelines/jobs/edge_answers.h"
#include "pipelines/jobs/search_task.h"
#include "pipelines/passes/nearest.h"
#include "shaders.h"

enum { LONGEST_TRACED_PATH = 64 };

static const struct gpu_kernel place_sources = {.name = "place_sources",
                                                .shader = &shader_search_place_sources};
static const struct gpu_kernel nearest_target = {.name = "nearest_target",
                                                 .shader = &shader_search_nearest_target};
static const struct gpu_kernel summarise = {.name = "summarise_search",
                                            .shader = &shader_search_summarise};
static const struct gpu_kernel count_levels = {.name = "count_levels",
                                               .shader = &shader_search_count_levels};
static const struct gpu_kernel list_visits = {.name = "list_visits",
                                              .shader = &shader_search_list_visits};

static void find_distances(struct task *task, const struct search_input *input,
                           const struct search_args *args)
{
    const struct job *job = task->job;
    struct source_args placing = {.lattice = input->grid,
                                  .given = input->sources.at,
                                  .distinct = gpu_alloc_words(task->run, task->element_count),
                                  .distances = args->distances,
                                  .summary = args->summary};
    gpu_dispatch(task->run, &place_sources, &placing, input->sources.count);
    struct search search = {.grid = input->grid,
                            .sources = placing.distinct,
                            .source_count = input->sources.count,
                            .max_depth = args->max_depth,
                            .target = args->target,
                            .distances = args->distances};
    if (job->search.source_count > 1 || job->search.missing_sources) // some may not count
        search.source_count = gpu_read_word(
            task->run, args->summary + offsetof(struct search_summary, distinct_sources));
    if (search.source_count == 0)
        return;
    if (job->raster)
        job->algorithm->search_image(task->run, &task->image, &search);
    else
        job->algorithm->search_graph(task->run, &task->graph, &search);
    task->result->iterations = search.iterations;
    gpu_free(task->run, search.sources);
}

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

static void sweep(struct task *task, const struct gpu_kernel *kernel,
                  const struct search_args *args)
{
    gpu_dispatch_groups(task->run, kernel, args, divide_up(task->element_count, SEARCH_BLOCK));
}

static void *download_words(struct task *task, gpu_address from, uint64_t count)
{
    return task_download(task, from, count * sizeof(uint32_t));
}

static void add_levels(struct task *task, struct search_args *args, uint32_t level_count)
{
    args->levels = gpu_alloc_filled(task->run, level_count, 0);
    sweep(task, &count_levels, args);
    result_add_array(task->result, "levels", ARRAY_LIST, DTYPE_INT32,
                     download_words(task, args->levels, level_count), level_count, 0)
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
    sweep(task, &list_visits, args);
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
    struct search_args args = {.lattice = input.grid,
                               .distances = gpu_alloc_filled(run, task->element_count, UNREACHED),
                               .edges = task->graph.edges,
                               .summary =
                                   gpu_alloc_filled(run, sizeof summary / sizeof(uint32_t), 0),
                               .vertex_count = task->element_count,
                               .max_depth = input.max_depth,
                               .target = has_one_target ? job->search.targets[0] : UNREACHED,
                               .forward = input.forward,
                               .backward = input.backward};
    find_distances(task, &input, &args);
    if (job->search.has_target && !has_one_target)
        args.target = find_nearest_target(run, input.targets, args.distances);
    sweep(task, &summarise, &args);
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
