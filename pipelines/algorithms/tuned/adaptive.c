// Breadth-first search in which the device picks a way to advance for each step.
//
//   push      Goes out along the frontier's edges, one level. A vertex with many edges is queued as
//             chunks of them, so that a hub is spread over the device.
//   pull      Has each unvisited vertex look for a visited neighbour, which is cheaper once the
//             frontier holds a good share of all edges (Beamer, Asanovic and Patterson,
//             "Direction-Optimizing Breadth-First Search", SC 2012). A snapshot step makes its
//             bitmap, and a gather step makes queues again afterwards.
//   sprint    Runs many thin levels in one dispatch, with no barrier between workgroups. Each takes
//             its share of the frontier ahead on its own. It may reach a vertex by a detour, but
//             whoever lowers a distance expands that vertex again, so when all have run k levels,
//             every distance within k is exact. One that meets a hub or fills its queue reports
//             the level, and a gather step takes the search back to there.
//
// The host only records steps in batches, and looks between batches whether the search is done.
#include "pipelines/algorithms/algorithm.h"
#include "pipelines/passes/passes.h"
#include "shaders.h"
#include "shaders/adaptive/args.h"

enum { FIRST_BATCH = 12, LARGEST_BATCH = 48, PULL_ABOVE_ONE_IN = 15, PUSH_BELOW_ONE_IN = 64 };

struct tuning {
    uint32_t chunk_edges, max_pulled_entries;
    uint32_t sprint_share, sprint_below, max_sprint, max_shared_sprint;
};

static const struct tuning for_hardware = {.chunk_edges = 256,
                                           .max_pulled_entries = UINT32_MAX,
                                           .sprint_share = 16,
                                           .sprint_below = 32768,
                                           .max_sprint = 256,
                                           .max_shared_sprint = 64};

// A software driver runs workgroups one after another, so each would redo its neighbours' work in
// a long sprint; and it may allow a shader only 65,535 loop steps.
static const struct tuning for_software = {.chunk_edges = 4096,
                                           .max_pulled_entries = 8 << 20,
                                           .sprint_share = 256,
                                           .sprint_below = 2048,
                                           .max_sprint = 128,
                                           .max_shared_sprint = 8};

static const struct gpu_kernel plan_step = {
    .name = "plan_step", .shader = &shader_adaptive_plan, .group_size = 1};

static const struct tuning *tuning_for(const struct gpu_run *run)
{
    return gpu_run_info(run)->software ? &for_software : &for_hardware;
}

static void run_steps(struct gpu_run *run, struct adaptive_args args, bool image,
                      uint32_t pull_above, struct search *search)
{
    const struct tuning *tuning = tuning_for(run);
    struct gpu_kernel take_step = {.name = "take_step",
                                   .shader = &shader_adaptive_step,
                                   .group_size = STEP_GROUP_SIZE,
                                   .constants = {image, tuning->chunk_edges}};
    struct search_state state = {0};
    args.state = gpu_alloc_filled(run, sizeof state / sizeof(uint32_t), 0);
    args.distances = search->distances;
    args.sources = search->sources;
    args.even_vertices = gpu_alloc_words(run, args.vertex_count);
    args.odd_vertices = gpu_alloc_words(run, args.vertex_count);
    struct plan_args plan = {.state = args.state,
                             .distances = search->distances,
                             .vertex_count = args.vertex_count,
                             .source_count = search->source_count,
                             .max_depth = search->max_depth,
                             .target = search->target,
                             .pull_above = pull_above,
                             .push_below = args.vertex_count / PUSH_BELOW_ONE_IN,
                             .sprint_share = tuning->sprint_share,
                             .sprint_below = tuning->sprint_below,
                             .max_sprint = tuning->max_sprint,
                             .max_shared_sprint = tuning->max_shared_sprint};

    gpu_dispatch(run, &plan_step, &plan, 1);
    for (unsigned batch = FIRST_BATCH; gpu_ok(run) && state.step != STEP_DONE;
         batch = batch < LARGEST_BATCH ? batch * 2 : batch) {
        for (unsigned i = 0; i < batch; i++) {
            gpu_dispatch_indirect(run, &take_step, &args, args.state);
            gpu_dispatch(run, &plan_step, &plan, 1);
        }
        gpu_read(run, &state, args.state, sizeof state);
    }
    search->iterations = state.level;
}

static void search_graph(struct gpu_run *run, const struct device_graph *graph,
                         struct search *search)
{
    uint32_t entries = graph->out.entry_count, vertices = graph->vertex_count;
    // A chunk is a whole row of more than MAX_SMALL_DEGREE, or one of several that average more.
    uint32_t chunk_capacity = entries / MAX_SMALL_DEGREE + 1;
    struct adaptive_args args = {.chunks = gpu_alloc_words(run, (uint64_t)4 * chunk_capacity),
                                 .bitmaps = gpu_alloc_words(run, 2 * divide_up(vertices, 32)),
                                 .out_offsets = graph->out.offsets,
                                 .out_neighbours = graph->out.neighbours,
                                 .in_offsets = graph->in.offsets,
                                 .in_neighbours = graph->in.neighbours,
                                 .vertex_count = vertices,
                                 .chunk_capacity = chunk_capacity};
    // A pull visits every vertex, so it must also save at least about that much.
    uint32_t pull_above = (entries > vertices ? entries : vertices) / PULL_ABOVE_ONE_IN;
    bool can_pull = graph->in.offsets && entries <= tuning_for(run)->max_pulled_entries;
    run_steps(run, args, false, can_pull ? pull_above : UINT32_MAX, search);
}

static void search_image(struct gpu_run *run, const struct device_image *image,
                         struct search *search)
{
    struct adaptive_args args = {.bitmaps = pack_image(run, image).foreground,
                                 .vertex_count = image->count,
                                 .lattice = grid_of(image)};
    run_steps(run, args, true, UINT32_MAX, search);
}

const struct algorithm adaptive_algorithm = {
    .name = "adaptive",
    .summary = "Pushes from a queue, pulls against a bitmap or runs many thin levels at once, as "
               "the device chooses for each step.",
    .source = "Skerry; the choice of direction is by Beamer, Asanovic and Patterson (2012)",
    .kernels = (const char *const[]){"plan_step", "take_step", NULL},
    .abilities = CAN_DIAGONALS | CAN_VOLUMES,
    .search_image = search_image,
    .search_graph = search_graph,
};
