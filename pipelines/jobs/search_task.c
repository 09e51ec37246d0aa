#include "pipelines/jobs/search_task.h"

#include <inttypes.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

#include "pipelines/jobs/image/otsu.h"
#include "shaders.h"

static const struct gpu_kernel place_sources = {.name = "place_sources",
                                                .shader = &shader_search_place_sources};

static void orient_graph(struct task *task, struct search_input *input)
{
    struct device_graph *graph = &task->graph;
    enum direction direction = graph->directed ? task->job->search.direction : DIRECTION_BOTH;
    input->forward = direction != DIRECTION_IN;
    input->backward = direction != DIRECTION_OUT;
    if (direction == DIRECTION_IN) {
        struct csr out = graph->out;
        graph->out = graph->in;
        graph->in = out;
    }
    if (!graph->out.offsets || (direction == DIRECTION_BOTH && graph->directed))
        graph->out = build_csr(task->run, graph, input->forward, input->backward, NULL);
    if (direction == DIRECTION_BOTH)
        graph->in = graph->out;
}

static struct place_list upload_list(struct gpu_run *run, const uint32_t *listed, uint32_t count)
{
    return (struct place_list){count ? gpu_upload(run, listed, count * sizeof *listed) : 0, count};
}

struct search_input search_begin(struct task *task)
{
    const struct job *job = task->job;
    const struct search_question *question = &job->search;
    struct search_input input = {.max_depth =
                                     question->has_max_depth ? question->max_depth : UNREACHED};
    task_begin(task);
    struct gpu_run *run = task->run;
    // Lists first, so that their upload is not booked as computing.
    input.sources = upload_list(run, question->sources, question->source_count);
    input.targets = upload_list(run, question->targets, question->target_count);
    struct place_list avoided = upload_list(run, question->avoided, question->avoided_count);
    task_load_input(task, NULL);
    if (!job->raster) {
        if (avoided.count) {
            task->graph.open = search_close_places(run, 0, task->element_count, avoided);
            task->graph.out = task->graph.in = (struct csr){0};
        }
        orient_graph(task, &input);
        return input;
    }
    task_apply_otsu(task);
    input.grid = search_make_grid(run, &task->image);
    if (question->avoided_mask)
        avoided = search_list_mask(run, question->avoided_mask, &input.grid);
    if (avoided.count)
        input.grid.foreground =
            search_close_places(run, input.grid.foreground, task->element_count, avoided);
    if (question->source_mask)
        input.sources = search_list_mask(run, question->source_mask, &input.grid);
    if (question->target_mask)
        input.targets = search_list_mask(run, question->target_mask, &input.grid);
    return input;
}

struct search_args search_from(struct task *task, const struct search_input *input,
                               struct place_list sources, uint32_t target)
{
    const struct job *job = task->job;
    struct gpu_run *run = task->run;
    struct search_args args = {
        .lattice = input->grid,
        .distances = gpu_alloc_filled(run, task->element_count, UNREACHED),
        .edges = task->graph.edges,
        .summary = gpu_alloc_filled(run, sizeof(struct search_summary) / sizeof(uint32_t), 0),
        .vertex_count = task->element_count,
        .max_depth = input->max_depth,
        .target = target,
        .forward = input->forward,
        .backward = input->backward};
    struct source_args placing = {.lattice = input->grid,
                                  .given = sources.at,
                                  .distinct = gpu_alloc_words(run, task->element_count),
                                  .distances = args.distances,
                                  .summary = args.summary};
    gpu_dispatch(run, &place_sources, &placing, sources.count);
    struct search search = {.grid = input->grid,
                            .sources = placing.distinct,
                            .source_count = sources.count,
                            .max_depth = args.max_depth,
                            .target = target,
                            .distances = args.distances};
    // A list may repeat itself, or name what is not in the graph.
    if ((sources.count > 1 && job->search.sources) || job->search.missing_sources)
        search.source_count =
            gpu_read_word(run, args.summary + offsetof(struct search_summary, distinct_sources));
    if (search.source_count == 0)
        return args;
    if (job->raster)
        job->algorithm->search_image(run, &task->image, &search);
    else
        job->algorithm->search_graph(run, &task->graph, &search);
    task->result->iterations = search.iterations;
    gpu_free(run, search.sources);
    return args;
}

static bool refuse_source(struct task *task, uint32_t pixel)
{
    const struct raster *raster = task->job->raster;
    uint32_t at[MAX_RANK] = {0};
    for (unsigned axis = raster->rank; axis-- > 0; pixel /= raster->shape[axis])
        at[axis] = pixel % raster->shape[axis];
    char z_y_x[40];
    snprintf(z_y_x, sizeof z_y_x, "%" PRIu32 ",%" PRIu32 ",%" PRIu32, at[0], at[1], at[2]);
    if (raster->rank == 2)
        *strrchr(z_y_x, ',') = '\0';
    const struct search_question *question = &task->job->search;
    return failure_set(
        task->arena->failure, FAILURE_IMPOSSIBLE,
        "The source %s is a background pixel%s, and a search moves through the foreground. "
        "Pick another pixel, or change the foreground with invert or threshold.",
        z_y_x, question->avoided || question->avoided_mask ? " or is in `avoid`" : "");
}

bool search_end(struct task *task, const uint32_t *bad_source)
{
    return task_end(task) && (*bad_source == 0 || refuse_source(task, *bad_source - 1));
}

void search_add_skipped(struct task *task)
{
    const struct search_question *question = &task->job->search;
    if (question->skips_missing)
        result_add_scalar(task->result, "skipped_sources", question->missing_sources);
    if (question->skips_missing && question->avoided)
        result_add_scalar(task->result, "skipped_avoid", question->missing_avoided);
}

struct array *search_add_places(struct task *task, const char *name, const void *data,
                                uint64_t count)
{
    const struct raster *raster = task->job->raster;
    struct array *array = result_add_array(task->result, name, ARRAY_LIST, DTYPE_INT32, data, count,
                                           raster ? raster->rank : 0);
    array->holds_vertices = !raster;
    array->heading = raster ? "" : "vertex";
    return array;
}

void search_add_visited(struct task *task, const void *places, const void *distances,
                        uint64_t count)
{
    search_add_places(task, "visited", places, count);
    result_add_array(task->result, "visited_distances", ARRAY_LIST, DTYPE_INT32, distances, count,
                     0)
        ->heading = "distance";
}
