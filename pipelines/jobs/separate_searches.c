// A search for each source: runs them in batches, and joins the batches' lists on the host.
#include "pipelines/algorithms/tuned/separate.h"
#include "pipelines/jobs/search_size.h"

struct growing_words {
    uint32_t *words;
    uint64_t count, capacity;
};

// One list for each search, end to end.
struct joined_lists {
    int64_t *offsets;
    struct growing_words places, distances;
};

static void *host_memory(struct task *task, void *memory)
{
    if (!memory)
        gpu_fail(task->run, GPU_NO_HOST_MEMORY);
    return memory;
}

// Reads words from the device, and frees them there.
static void append(struct task *task, struct growing_words *list, gpu_address from, uint64_t count)
{
    if (gpu_ok(task->run) && list->count + count > list->capacity) {
        list->capacity = list->count + list->count / 2 + count;
        size_t bytes = list->capacity * sizeof *list->words;
        list->words = host_memory(task, arena_resize(task->arena, list->words, bytes));
    }
    if (!gpu_ok(task->run) || count == 0)
        return;
    gpu_read(task->run, list->words + list->count, from, count * sizeof *list->words);
    gpu_free(task->run, from);
    list->count += count;
}

// Extends the offsets by the batch's lengths, which are a column's values plus `more`. Returns
// their sum.
static uint32_t extend_offsets(struct gpu_run *run, int64_t *offsets, struct batch batch,
                               gpu_address column, int32_t more)
{
    int32_t lengths[MAX_BATCH_SIZE];
    gpu_read(run, lengths, column + batch.first * sizeof *lengths, batch.count * sizeof *lengths);
    offsets += batch.first;
    for (uint32_t i = 0; i < batch.count; i++)
        offsets[i + 1] = offsets[i] + lengths[i] + more;
    int64_t sum = offsets[batch.count] - offsets[0];
    if (sum > INT32_MAX)
        gpu_fail(run, GPU_TOO_LARGE);
    return gpu_ok(run) ? (uint32_t)sum : 0;
}

static void gather_paths(struct task *task, const struct separate_searches *searches,
                         struct batch batch, struct joined_lists *paths)
{
    uint32_t steps = extend_offsets(task->run, paths->offsets, batch, searches->distances, 1);
    struct place_list list = {separate_paths(task->run, searches, batch, steps), steps};
    append(task, &paths->places, search_unpack_places(task->run, list, task->job->raster),
           (uint64_t)steps * search_place_words(task->job));
}

static void gather_visits(struct task *task, struct separate_searches *searches, struct batch batch,
                          struct joined_lists *visited)
{
    uint32_t count = extend_offsets(task->run, visited->offsets, batch, searches->reached, 0);
    struct growing_words *listed = &visited->distances;
    if (listed->count + count > listed->capacity) // before the work of listing them
        search_check_visits_fit(task, listed->count + count - listed->capacity);
    struct visits visits = separate_visits(task->run, searches, batch, count);
    struct unpacked_visits sorted = search_sort_visits(task->run, &visits, task->job->raster);
    append(task, &visited->places, sorted.places, (uint64_t)count * search_place_words(task->job));
    append(task, &visited->distances, sorted.distances, count);
}

// Adds a column that gives each entry's search or, `within`, its place in that search's list.
static bool add_numbering(struct task *task, const char *name, const int64_t *offsets, bool within)
{
    uint32_t count = task->job->search.source_count;
    int32_t *numbers = arena_alloc(task->arena, (size_t)offsets[count] * sizeof *numbers);
    for (uint32_t search = 0; numbers && search < count; search++)
        for (int64_t i = offsets[search]; i < offsets[search + 1]; i++)
            numbers[i] = (int32_t)(within ? i - offsets[search] : search);
    result_add_array(task->result, name, ARRAY_LIST, DTYPE_INT32, numbers, offsets[count], 0);
    return numbers != NULL;
}

// Says where each search's list is, in the way that the reply's form needs.
static bool add_bounds(struct task *task, const char *name, const int64_t *offsets)
{
    if (task->job->search.as_rows)
        return add_numbering(task, "search", offsets, false);
    result_add_array(task->result, name, ARRAY_LIST, DTYPE_INT64, offsets,
                     task->job->search.source_count + 1ULL, 0);
    return true;
}

static bool add_lists(struct task *task, const struct joined_lists *visited,
                      const struct joined_lists *paths)
{
    const struct search_question *question = &task->job->search;
    if (visited->offsets) {
        if (!add_bounds(task, "visited_offsets", visited->offsets))
            return false;
        search_add_visited(task, visited->places.words, visited->distances.words,
                           visited->distances.count);
    }
    if (paths->offsets) {
        if (!add_bounds(task, "path_offsets", paths->offsets) ||
            (question->as_rows && !add_numbering(task, "distance", paths->offsets, true)))
            return false;
        search_add_places(task, "path", paths->places.words,
                          paths->offsets[question->source_count]);
    }
    return true;
}

static void add_column(struct task *task, const char *name, gpu_address from)
{
    uint64_t count = task->job->search.source_count;
    struct array *column =
        result_add_array(task->result, name, ARRAY_COLUMN, DTYPE_INT32,
                         task_download(task, from, count * sizeof(int32_t)), count, 0);
    column->table = "searches";
    column->row_heading = "search";
    column->not_in_csv = task->job->fields != 0;
}

// Lists that are not wanted have no offsets.
static struct joined_lists start_lists(struct task *task, bool wanted)
{
    size_t count = task->job->search.source_count + (size_t)1;
    return (struct joined_lists){
        .offsets =
            wanted ? host_memory(task, arena_zeroed(task->arena, count, sizeof(int64_t))) : NULL};
}

bool separate_searches_task(struct task *task)
{
    const struct job *job = task->job;
    struct search_input input = search_begin(task);
    struct gpu_run *run = task->run;
    if (job->fields & FIELD_VISITED)
        search_foresee_visits(task, &input);
    struct separate_searches searches = {.grid = input.grid,
                                         .out = task->graph.out,
                                         .in = task->graph.in,
                                         // With skip_missing, a graph may have none.
                                         .vertex_count =
                                             task->element_count ? task->element_count : 1,
                                         .max_depth = input.max_depth,
                                         .sources = input.sources,
                                         .targets = input.targets,
                                         .with_visits = job->fields & FIELD_VISITED,
                                         .with_paths = job->fields & FIELD_PATH};
    if (searches.with_paths && !job->raster && !searches.in.offsets)
        searches.in = build_csr(run, &task->graph, input.backward, input.forward, NULL);
    separate_prepare(run, &searches);
    struct joined_lists visited = start_lists(task, searches.with_visits);
    struct joined_lists paths = start_lists(task, searches.with_paths);

    uint32_t count = input.sources.count;
    for (struct batch batch = {0}; gpu_ok(run) && batch.first < count; batch.first += batch.count) {
        uint32_t left = count - batch.first;
        batch.count = left < searches.batch_size ? left : searches.batch_size;
        separate_run(run, &searches, batch);
        if (searches.bad_source)
            break;
        if (paths.offsets)
            gather_paths(task, &searches, batch, &paths);
        if (visited.offsets)
            gather_visits(task, &searches, batch, &visited);
    }
    add_column(task, "reached", searches.reached);
    add_column(task, "depth", searches.depths);
    if (job->search.has_target)
        add_column(task, "distance", searches.distances);
    task->result->iterations = searches.iterations;
    result_add_scalar(task->result, "count", count);
    search_add_skipped(task);
    return search_end(task, &searches.bad_source) && add_lists(task, &visited, &paths);
}
