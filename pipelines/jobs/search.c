// Breadth-first search: an algorithm finds the distances, and shared passes derive the rest.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "pipelines/jobs/task.h"
#include "shaders.h"

static const struct gpu_kernel summarise = {.name = "summarise_search",
                                            .shader = &shader_search_summarise};
static const struct gpu_kernel count_levels = {.name = "count_levels",
                                               .shader = &shader_search_count_levels};
static const struct gpu_kernel edge_predecessors = {.name = "find_predecessors",
                                                    .shader = &shader_search_edge_predecessors};
static const struct gpu_kernel pixel_predecessors = {.name = "find_predecessors",
                                                     .shader = &shader_search_pixel_predecessors};
static const struct gpu_kernel walk_path = {
    .name = "walk_path", .shader = &shader_search_walk_path, .group_size = 1};

static int compare_words(const void *a, const void *b)
{
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

static uint32_t *distinct_sources(struct task *task, uint32_t *count)
{
    const struct job *job = task->job;
    uint32_t *sources = arena_alloc(task->arena, job->search.source_count * sizeof *sources);
    if (!sources)
        return NULL;
    memcpy(sources, job->search.sources, job->search.source_count * sizeof *sources);
    qsort(sources, job->search.source_count, sizeof *sources, compare_words);
    *count = 0;
    for (uint32_t i = 0; i < job->search.source_count; i++)
        if (i == 0 || sources[i] != sources[*count - 1])
            sources[(*count)++] = sources[i];
    return sources;
}

static void find_distances(struct task *task, struct search *search, gpu_address summary)
{
    const struct job *job = task->job;
    struct gpu_kernel place_sources = {.name = "place_sources",
                                       .shader = &shader_search_place_sources,
                                       .constants = {task->image.format, job->raster != NULL}};
    search->distances = gpu_alloc_filled(task->run, task->element_count, UNREACHED);
    struct source_args args = {task->image.source, search->sources, search->distances, summary,
                               task->image.width};
    gpu_dispatch(task->run, &place_sources, &args, search->source_count);
    if (job->graph)
        build_rows(task->run, &task->graph, NULL);
    if (job->raster)
        job->algorithm->search_image(task->run, &task->image, search);
    else
        job->algorithm->search_graph(task->run, &task->graph, search);
    task->result->iterations = search->iterations;
}

static void find_predecessors(struct task *task, struct search_args *args)
{
    args->predecessors = gpu_alloc_words(task->run, task->element_count);
    if (task->job->raster) {
        gpu_dispatch(task->run, &pixel_predecessors, args, task->element_count);
    } else {
        gpu_fill(task->run, args->predecessors, task->element_count, UNREACHED);
        gpu_dispatch(task->run, &edge_predecessors, args, task->graph.edge_count);
    }
}

static const uint32_t *find_path(struct task *task, struct search_args *args, uint32_t steps)
{
    args->path = gpu_alloc_words(task->run, steps);
    for (args->path_done = 0; args->path_done < steps; args->path_done += PATH_STRETCH)
        gpu_dispatch(task->run, &walk_path, args, 1);
    return task_download(task, args->path, steps * sizeof(uint32_t));
}

static void add_levels(struct task *task, struct search_args *args, uint32_t level_count)
{
    args->levels = gpu_alloc_filled(task->run, level_count, 0);
    gpu_dispatch_groups(task->run, &count_levels, args,
                        divide_up(task->element_count, SEARCH_BLOCK));
    result_add_array(task->result, "levels", ARRAY_LIST, DTYPE_INT32,
                     task_download(task, args->levels, level_count * sizeof(uint32_t)), level_count,
                     0)
        ->row_heading = "distance";
}

static void write_coordinates(const struct raster *raster, uint32_t pixel, uint32_t *coordinates)
{
    for (unsigned axis = raster->rank; axis-- > 0; pixel /= raster->shape[axis])
        coordinates[axis] = pixel % raster->shape[axis];
}

static bool add_path(struct task *task, const uint32_t *path, uint32_t steps)
{
    const struct raster *raster = task->job->raster;
    if (!raster) {
        struct array *array =
            result_add_array(task->result, "path", ARRAY_LIST, DTYPE_INT32, path, steps, 0);
        array->holds_vertices = true;
        array->row_heading = "distance";
        return true;
    }
    uint32_t *points = arena_alloc(task->arena, (size_t)steps * raster->rank * sizeof *points);
    for (size_t step = 0; points && step < steps; step++)
        write_coordinates(raster, path[step], points + step * raster->rank);
    result_add_array(task->result, "path", ARRAY_LIST, DTYPE_INT32, points, steps, raster->rank)
        ->row_heading = "distance";
    return points != NULL;
}

static bool refuse_source(struct task *task, uint32_t pixel)
{
    uint32_t at[MAX_RANK] = {0};
    char z_y_x[40];
    write_coordinates(task->job->raster, pixel, at);
    snprintf(z_y_x, sizeof z_y_x, "%" PRIu32 ",%" PRIu32 ",%" PRIu32, at[0], at[1], at[2]);
    if (task->job->raster->rank == 2)
        *strrchr(z_y_x, ',') = '\0';
    return failure_set(
        task->arena->failure, FAILURE_IMPOSSIBLE,
        "The source %s is a background pixel, and a search moves through the foreground. "
        "Pick another pixel, or change the foreground with invert or threshold.",
        z_y_x);
}

bool search_task(struct task *task)
{
    const struct job *job = task->job;
    struct search search = {.max_depth =
                                job->search.has_max_depth ? job->search.max_depth : UNREACHED,
                            .target = job->search.has_target ? job->search.target : UNREACHED};
    const uint32_t *sources = distinct_sources(task, &search.source_count);
    if (!sources)
        return false;

    task_begin(task);
    struct gpu_run *run = task->run;
    search.sources = gpu_upload(run, sources, search.source_count * sizeof *sources);
    task_load_input(task, NULL);
    struct search_summary summary = {0};
    struct search_args args = {.edges = task->graph.edges,
                               .summary =
                                   gpu_alloc_filled(run, sizeof summary / sizeof(uint32_t), 0),
                               .lattice = grid_of(&task->image),
                               .vertex_count = task->element_count,
                               .max_depth = search.max_depth,
                               .target = search.target,
                               .directed = task->graph.directed};
    find_distances(task, &search, args.summary);
    args.distances = search.distances;
    gpu_dispatch_groups(run, &summarise, &args, divide_up(task->element_count, SEARCH_BLOCK));
    if (job->fields & (FIELD_PREDECESSORS | FIELD_PATH))
        find_predecessors(task, &args);
    if (job->fields & (FIELD_PATH | FIELD_LEVELS)) // whose lengths it gives
        gpu_read(run, &summary, args.summary, sizeof summary);
    else
        gpu_download(run, &summary, args.summary, sizeof summary);

    if (job->fields & FIELD_DISTANCES)
        task_add_elements(task, "distances", DTYPE_INT32, args.distances);
    if (job->fields & FIELD_PREDECESSORS)
        task_add_elements(task, "predecessors", DTYPE_INT32, args.predecessors)->holds_vertices =
            !job->raster;
    if (job->fields & FIELD_LEVELS)
        add_levels(task, &args, summary.depth + 1);
    const uint32_t *path =
        job->fields & FIELD_PATH ? find_path(task, &args, summary.target_steps) : NULL;
    if (!task_end(task))
        return false;
    if (job->raster && summary.bad_source)
        return refuse_source(task, summary.bad_source - 1);

    result_add_scalar(task->result, "reached", summary.reached);
    result_add_scalar(task->result, "depth", summary.depth);
    if (job->search.has_target)
        result_add_scalar(task->result, "distance", (int64_t)summary.target_steps - 1);
    return !path || add_path(task, path, summary.target_steps);
}
