// Counting what thousands of searches reach takes as long as listing it. But one search from a
// landmark gives a lower bound for them all: a source that is d steps before the landmark reaches
// whatever lies within max_depth - d of that. So nothing is refused that could have fitted.
#include "pipelines/jobs/search_size.h"

#include <inttypes.h>

#include "shaders.h"

enum { MOST_LANDMARKS = 32, MOST_SMALL_LANDMARKS = 3, SOURCES_PER_LANDMARK = 16 };

static const struct gpu_kernel read_distances = {.name = "read_distances",
                                                 .shader = &shader_search_read_distances};

static uint64_t room_for_visits(const struct task *task)
{
    uint64_t words = search_place_words(task->job) + 1 + task->job->search.as_rows;
    return arena_room(task->arena) / (words * sizeof(uint32_t));
}

void search_check_visits_fit(struct task *task, uint64_t count)
{
    if (count <= room_for_visits(task))
        return;
    failure_caused(task->arena->failure, FAILURE_TOO_LARGE, CAUSE_MEMORY_LIMIT,
                   "The `visited` lists of these searches do not fit in the %" PRIu64
                   " bytes of memory that are allowed. Give a lower max_depth, or fewer sources.",
                   task->arena->budget->limit);
    gpu_fail(task->run, GPU_TOO_LARGE);
}

struct landmark {
    uint32_t depth;
    uint32_t *within;       // how many lie within each distance of it, up to `depth`
    uint32_t *from_sources; // each source's distance to it
};

static struct search_args search_around(struct task *task, const struct search_input *input,
                                        uint32_t source, struct search_summary *summary)
{
    struct place_list one = {input->sources.at + source * sizeof(uint32_t), 1};
    struct search_args args = search_from(task, input, one, UNREACHED);
    search_summarise(task->run, &args);
    gpu_read(task->run, summary, args.summary, sizeof *summary);
    return args;
}

static void turn_round(struct task *task, const struct search_input *input)
{
    struct device_graph *graph = &task->graph;
    struct csr in = graph->in.offsets
                        ? graph->in
                        : build_csr(task->run, graph, input->backward, input->forward, NULL);
    graph->in = graph->out;
    graph->out = in;
}

static bool count_within(struct task *task, struct search_args *args, struct landmark *landmark)
{
    size_t level_count = landmark->depth + (size_t)1;
    uint32_t *within = arena_resize(task->arena, landmark->within, level_count * sizeof *within);
    if (!within)
        return false;
    landmark->within = within;
    gpu_address levels = search_count_levels(task->run, args, level_count);
    gpu_read(task->run, within, levels, level_count * sizeof *within);
    gpu_free(task->run, levels);
    for (size_t level = 1; level < level_count; level++)
        within[level] += within[level - 1];
    return true;
}

// Returns false if all the searches would fit with room to spare, were they like this one.
static bool survey(struct task *task, const struct search_input *input, uint32_t source,
                   struct landmark *landmark)
{
    struct gpu_run *run = task->run;
    struct search_summary summary;
    struct search_args args = search_around(task, input, source, &summary);
    landmark->depth = summary.depth;
    bool is_large = (uint64_t)summary.reached * input->sources.count > room_for_visits(task) / 2 &&
                    count_within(task, &args, landmark);
    if (is_large && input->forward != input->backward) {
        gpu_free(run, args.distances);
        turn_round(task, input);
        args = search_around(task, input, source, &summary);
        turn_round(task, input);
    }
    if (is_large) {
        uint32_t count = input->sources.count;
        struct read_distances_args reading = {input->sources.at, args.distances,
                                              gpu_alloc_words(run, count)};
        gpu_dispatch(run, &read_distances, &reading, count);
        gpu_read(run, landmark->from_sources, reading.listed, count * sizeof(uint32_t));
        gpu_free(run, reading.listed);
    }
    gpu_free(run, args.distances);
    return is_large;
}

// Raises each source's bound to what the landmark proves, and returns their sum.
static uint64_t raise_bounds(const struct search_input *input, const struct landmark *landmark,
                             uint32_t *bounds)
{
    uint64_t sum = 0;
    for (uint32_t i = 0; i < input->sources.count; sum += bounds[i++]) {
        if (landmark->from_sources[i] == UNREACHED)
            continue;
        uint32_t left = input->max_depth - landmark->from_sources[i];
        uint32_t proved = landmark->within[left < landmark->depth ? left : landmark->depth];
        bounds[i] = proved > bounds[i] ? proved : bounds[i];
    }
    return sum;
}

void search_foresee_visits(struct task *task, const struct search_input *input)
{
    uint32_t count = input->sources.count, tries = count / SOURCES_PER_LANDMARK, small = 0;
    // A landmark cannot tell how soon a search finds its target.
    if (input->targets.count || (uint64_t)count * task->element_count <= room_for_visits(task))
        return;
    uint32_t *bounds = arena_zeroed(task->arena, count, 2 * sizeof *bounds);
    struct landmark landmark = {.from_sources = bounds ? bounds + count : NULL};
    tries = tries < MOST_LANDMARKS ? tries : MOST_LANDMARKS;
    for (uint32_t i = 0; bounds && i < tries && small < MOST_SMALL_LANDMARKS; i++) {
        // Spread over the list, in an order in which even the first few are far apart.
        uint32_t source = (uint32_t)((uint64_t)(i * 0x9e3779b9U) * count >> 32);
        if (!gpu_ok(task->run) || task->job->search.sources[source] == MISSING_PLACE)
            continue;
        if (survey(task, input, source, &landmark))
            search_check_visits_fit(task, raise_bounds(input, &landmark, bounds));
        else
            small++;
    }
    if (task->arena->failure->kind != FAILURE_NONE)
        gpu_fail(task->run, GPU_NO_HOST_MEMORY);
    arena_free(task->arena, landmark.within);
    arena_free(task->arena, bounds);
}
