// Searches a graph with two levels of queue: a workgroup collects the vertices that it claims in
// shared memory, and adds them to the next frontier in one piece. Hubs go to a queue of their own,
// whose edges all workgroups share. One dispatch runs many levels, with barriers across its
// workgroups; where those are not to be trusted, each phase of a level is a dispatch instead.
//
// After Luo, Wong and Hwu, "An Effective GPU Implementation of Breadth-First Search" (2010).
#include "pipelines/algorithms/algorithm.h"
#include "pipelines/passes/passes.h"
#include "shaders.h"
#include "shaders/queue/args.h"

// A larger frontier gets a dispatch for each phase, sized to fit it.
enum { MOST_GROUPS = 512, LARGEST_FRONTIER = 32 * MOST_GROUPS * QUEUE_GROUP_SIZE };

static const struct gpu_kernel bfs_start = {.name = "bfs_start", .shader = &shader_queue_bfs_start};

static void run_phase(struct gpu_run *run, uint32_t phase, const struct queue_args *args,
                      uint64_t groups)
{
    const struct gpu_kernel bfs_queue = {.name = "bfs_queue",
                                         .shader = &shader_queue_bfs_queue,
                                         .group_size = QUEUE_GROUP_SIZE,
                                         .constants = {phase}};
    gpu_dispatch_groups(run, &bfs_queue, args, groups);
}

// Runs levels until the frontier is empty or far from the size that the grid was chosen for.
static void run_levels(struct gpu_run *run, struct queue_args args, uint32_t frontier_size)
{
    uint32_t groups = 1;
    while (groups < MOST_GROUPS && groups * QUEUE_GROUP_SIZE < frontier_size)
        groups *= 2;
    args.least_frontier = groups == 1 ? 1 : groups * QUEUE_GROUP_SIZE / 8;
    args.most_frontier = groups == MOST_GROUPS ? LARGEST_FRONTIER : groups * QUEUE_GROUP_SIZE * 2;
    gpu_fill(run, args.state, QUEUE_BARRIER + 1, 0);
    run_phase(run, PHASE_ALL, &args, groups);
}

static void finish_level(struct gpu_run *run, const struct queue_args *args, const uint32_t *state,
                         uint32_t from_phase)
{
    if (from_phase <= PHASE_EXPAND)
        run_phase(run, PHASE_EXPAND, args, divide_up(state[QUEUE_FRONTIER_SIZE], QUEUE_GROUP_SIZE));
    if (from_phase <= PHASE_HUBS)
        run_phase(run, PHASE_HUBS, args,
                  gpu_read_word(run, args->state + sizeof(uint32_t) * QUEUE_PIECE_COUNT));
    run_phase(run, PHASE_ADVANCE, args, 1);
}

static void search_queue(struct gpu_run *run, const struct device_graph *graph,
                         struct search *search)
{
    uint32_t vertices = graph->vertex_count;
    struct queue_args args = {
        .offsets = graph->out.offsets,
        .neighbours = graph->out.neighbours,
        .distances = search->distances,
        .visited = gpu_alloc_filled(run, vertices, 0),
        .queues = gpu_alloc_words(run, 2ULL * vertices),
        // No hub has more pieces than it has whole multiples of HUB_DEGREE edges.
        .pieces = gpu_alloc_words(run, 2 * divide_up(graph->out.entry_count, HUB_DEGREE)),
        .state = gpu_alloc_filled(run, QUEUE_STATE_WORDS, 0),
        .vertex_count = vertices,
        .max_depth = search->max_depth,
        .target = search->target};
    bool use_barrier = !gpu_run_is_portable(run);
    copy_words(run, args.queues, search->sources, search->source_count);
    gpu_dispatch(run, &bfs_start, &args, search->source_count);

    uint32_t state[QUEUE_STATE_WORDS] = {[QUEUE_FRONTIER_SIZE] = search->source_count};
    uint32_t phase = PHASE_EXPAND;
    while (gpu_ok(run) && state[QUEUE_FRONTIER_SIZE] > 0) {
        if (use_barrier && phase == PHASE_EXPAND && state[QUEUE_FRONTIER_SIZE] <= LARGEST_FRONTIER)
            run_levels(run, args, state[QUEUE_FRONTIER_SIZE]);
        else
            finish_level(run, &args, state, phase);
        gpu_read(run, state, args.state, sizeof state);

        bool broke = use_barrier && state[QUEUE_BARRIER] >= BARRIER_BROKEN;
        bool left_hubs = state[QUEUE_PIECE_COUNT] > 0;
        phase = broke ? state[QUEUE_RESUME_PHASE] : left_hubs ? PHASE_HUBS : PHASE_EXPAND;
        use_barrier = use_barrier && !broke;
    }
    search->iterations = state[QUEUE_LEVEL];
}

const struct algorithm queue_algorithm = {
    .name = "queue",
    .summary = "Workgroup and global queues, with many levels in one dispatch behind a barrier.",
    .source = "Luo, Wong and Hwu (2010)",
    .kernels = (const char *const[]){"bfs_start", "bfs_queue", NULL},
    .search_graph = search_queue,
};
