// Breadth-first search in which the device picks a way to advance for each step.
//
//   push      Goes out along the frontier's edges, one level. A vertex with many edges is queued as
//             chunks of them, so that a hub is spread over the device.
//   pull      Has each unvisited vertex look for a visited neighbour, which is cheaper once the
//             frontier holds a good share of all edges (Beamer, Asanovic and Patterson,
//             "Direction-Optimizing Breadth-First Search", SC 2012). A snapshot step makes its
//             bitmap, and a gather step makes queues again afterwards. A pull that must read
//             too far along hubs' rows gives up, and the level is pushed.
//   async     Runs many thin levels in one dispatch, with no barrier between workgroups. Each takes
//             its share of the frontier ahead on its own. It may reach a vertex by a detour, but
//             whoever lowers a distance expands that vertex again, so when all have run k levels,
//             every distance within k is exact. One that meets a hub or fills its queue reports
//             the level, and a gather step takes the search back to there.
//
// The host only records steps in batches, and looks between batches whether the search is done.
// A deep search through an image may then be handed to relax.c, and separate searches are run by
// separate.c.
#include "pipelines/algorithms/algorithm.h"
#include "pipelines/algorithms/tuned/relax.h"
#include "pipelines/passes/passes.h"
#include "shaders.h"
#include "shaders/adaptive/args.h"

enum { FIRST_BATCH = 12, LATER_BATCH = 24, PULL_ABOVE_ONE_IN = 15, PUSH_BELOW_ONE_IN = 64 };
enum { FIRST_SURVEY_LEVEL = 256, WIDEST_SURVEYED_FRONTIER = 65536 };

struct tuning {
    uint32_t group_size, vertex_sharers, chunk_edges;
    uint32_t pixels_a_level; // that can be surveyed in the time of one thin level
    uint32_t async_share, async_below, max_async, max_shared_async;
};

static const struct tuning for_hardware = {.group_size = 256,
                                           .vertex_sharers = 4,
                                           .chunk_edges = 256,
                                           .pixels_a_level = 131072,
                                           .async_share = 16,
                                           .async_below = 32768,
                                           .max_async = 256,
                                           .max_shared_async = 64};

// A software driver runs workgroups one after another, so each would redo its neighbours' work in
// a long asynchronous step; and it may allow a shader only 65,535 loop steps. It also pays
// for idle invocations in full.
static const struct tuning for_software = {.group_size = 64,
                                           .vertex_sharers = 1,
                                           .chunk_edges = 4096,
                                           .pixels_a_level = 1024,
                                           .async_share = 256,
                                           .async_below = 2048,
                                           .max_async = 48,
                                           .max_shared_async = 8};

static const struct tuning *tuning_for(const struct gpu_run *run)
{
    return gpu_run_info(run)->software ? &for_software : &for_hardware;
}

// Surveys the rest of the image once the levels so far have cost as much, and then less often.
static bool hand_over(struct gpu_run *run, const struct adaptive_args *args,
                      const struct search_state *state, uint64_t *survey_at, struct search *search)
{
    bool ends_soon = search->max_depth - state->level < FIRST_SURVEY_LEVEL;
    if (state->step == STEP_DONE || ends_soon || state->level < *survey_at ||
        state->now.vertices > WIDEST_SURVEYED_FRONTIER)
        return false;
    *survey_at = 4ULL * state->level;
    struct partial_search partial = {.pixel_count = args->vertex_count,
                                     .level = state->level,
                                     .frontier_size = state->now.vertices,
                                     .queues = {args->even_vertices, args->odd_vertices}};
    return finish_by_relaxing(run, &partial, search);
}

static void run_steps(struct gpu_run *run, struct adaptive_args args, bool image,
                      uint32_t pull_above, struct search *search)
{
    const struct tuning *tuning = tuning_for(run);
    struct gpu_kernel plan_step = {
        .name = "plan_step",
        .shader = &shader_adaptive_plan,
        .group_size = 1,
        .constants = {tuning->group_size, tuning->group_size / tuning->vertex_sharers}};
    struct gpu_kernel take_step = {
        .name = "take_step",
        .shader = &shader_adaptive_step,
        .group_size = tuning->group_size,
        .constants = {image, tuning->chunk_edges, tuning->vertex_sharers}};
    struct search_state state = {0};
    args.state = gpu_alloc_filled(run, sizeof state / sizeof(uint32_t), 0);
    args.distances = search->distances;
    args.even_vertices = search->sources;
    args.odd_vertices = gpu_alloc_words(run, args.vertex_count);
    struct plan_args plan = {.state = args.state,
                             .distances = search->distances,
                             .vertex_count = args.vertex_count,
                             .source_count = search->source_count,
                             .max_depth = search->max_depth,
                             .target = search->target,
                             .pull_above = pull_above,
                             .push_below = args.vertex_count / PUSH_BELOW_ONE_IN,
                             .async_share = tuning->async_share,
                             .async_below = tuning->async_below,
                             .max_async = tuning->max_async,
                             .max_shared_async = tuning->max_shared_async};
    uint64_t survey_at = FIRST_SURVEY_LEVEL + args.vertex_count / tuning->pixels_a_level;

    gpu_dispatch(run, &plan_step, &plan, 1);
    for (unsigned batch = FIRST_BATCH; gpu_ok(run) && state.step != STEP_DONE;
         batch = image ? FIRST_BATCH : LATER_BATCH) {
        for (unsigned i = 0; i < batch; i++) {
            gpu_dispatch_indirect(run, &take_step, &args, args.state);
            gpu_dispatch(run, &plan_step, &plan, 1);
        }
        gpu_read(run, &state, args.state, sizeof state);
        search->iterations = state.level;
        if (image && hand_over(run, &args, &state, &survey_at, search))
            break;
    }
    gpu_free(run, args.odd_vertices);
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
    run_steps(run, args, false, graph->in.offsets ? pull_above : UINT32_MAX, search);
}

static void search_image(struct gpu_run *run, const struct device_image *image,
                         struct search *search)
{
    struct adaptive_args args = {.lattice = search->grid, .vertex_count = image->count};
    run_steps(run, args, true, UINT32_MAX, search);
}

const struct algorithm adaptive_algorithm = {
    .name = "adaptive",
    .summary = "Pushes from a queue, pulls against a bitmap or runs many thin levels at once, as "
               "the device chooses for each step. Deep in an image, goes by corridors or tiles.",
    .source = "Skerry; the choice of direction is by Beamer, Asanovic and Patterson (2012)",
    .kernels = (const char *const[]){"plan_step", "take_step", "find_corridors", "link_corridors",
                                     "jump_links", "plan_relaxation", "relax_junctions",
                                     "fill_corridors", "seed_tiles", "relax_tiles", "seed_searches",
                                     "plan_level", "settle_level", "expand_level", NULL},
    .abilities = CAN_DIAGONALS | CAN_VOLUMES | CAN_SEPARATELY,
    .search_image = search_image,
    .search_graph = search_graph,
};
