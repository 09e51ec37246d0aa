#include "pipelines/jobs/edit/steps.h"

#include "pipelines/values/key_spelling.h"

static void add_timing(struct gpu_timing *sum, const struct gpu_timing *more)
{
    sum->wait_ms += more->wait_ms;
    sum->upload_ms += more->upload_ms;
    sum->compute_ms += more->compute_ms;
    sum->download_ms += more->download_ms;
}

struct gpu_run *edit_begin(const struct graph_edit *edit, struct edit_task *running)
{
    *running = (struct edit_task){.task = {.device = edit->device,
                                           .job = &running->job,
                                           .arena = edit->arena,
                                           .timing = &running->timing,
                                           .first_bad_edge = NO_BAD_EDGE},
                                  .job.graph = edit->body};
    task_begin(&running->task);
    if (edit->body)
        task_load_input(&running->task, NULL);
    return running->task.run;
}

bool edit_end(const struct graph_edit *edit, struct edit_task *running)
{
    bool done = task_end(&running->task);
    add_timing(edit->timing, &running->timing);
    return done;
}

static bool list_vertices(struct arena *arena, const struct vertex_ids *ids,
                          struct edge_chunk *chunk)
{
    *chunk = (struct edge_chunk){.layout = CHUNK_VERTICES, .row_count = ids->count};
    if (ids->kind == IDS_STRING) {
        chunk->ids[0] = (struct id_column){DTYPE_UINT64, ids->offsets, ids->text};
        return true;
    }
    chunk->ids[0] =
        (struct id_column){ids->is_unsigned ? DTYPE_UINT64 : DTYPE_INT64, ids->integers, NULL};
    if (ids->kind == IDS_INTEGER)
        return true;
    uint64_t *range = arena_alloc_staged(arena, ids->count * sizeof *range);
    for (uint32_t i = 0; range && i < ids->count; i++)
        range[i] = (uint64_t)ids->first + i;
    chunk->ids[0].values = range;
    return range != NULL;
}

// They are loaded as a graph of vertices alone, whose list of ends then holds their positions.
bool unite_ids(const struct graph_edit *edit, uint64_t max_vertices, struct id_union *both)
{
    struct edge_chunk lists[2];
    struct graph_columns columns = {.chunks = lists, .chunk_count = 2};
    struct graph vertices = {.dtype = DTYPE_UINT32, .columns = &columns};
    struct graph_load load = {.job.graph = &vertices, .max_vertices = max_vertices};
    struct gpu_timing timing = {0};
    if (!list_vertices(edit->arena, edit->ids, &lists[0]) ||
        !list_vertices(edit->arena, edit->body_ids, &lists[1]) ||
        (edit->ids->count > 0 &&
         !keys_respell(edit->arena, lists[1].ids, lists[1].row_count, edit->ids)) ||
        !load_graph(edit->device, &load, edit->arena, &both->loaded, &timing))
        return false;
    add_timing(edit->timing, &timing);
    both->of_graph = both->loaded.graph.edges;
    both->of_body = both->of_graph + edit->ids->count * sizeof(uint32_t);
    return true;
}
