// A corridor is a chain of unreached pixels with exactly two neighbours each, and any other pixel
// is a junction. Pointer jumping (Wyllie's list ranking) tells each corridor pixel its two ends and
// its distance from them. The junctions then form a weighted graph, which is relaxed from a queue
// in the manner of Bellman and Ford, and the corridors are filled in from their ends.
#include "pipelines/algorithms/tuned/corridors.h"

#include "pipelines/passes/numbering.h"
#include "shaders.h"
#include "shaders/corridors/args.h"

enum { JUMPS_IN_BATCH = 3, STEPS_IN_BATCH = 16, THIN_FRONTIER = 32, LINKS_BYTES = 16 };

static const struct gpu_kernel find_corridors = {.name = "find_corridors",
                                                 .shader = &shader_corridors_find};
static const struct gpu_kernel link_corridors = {.name = "link_corridors",
                                                 .shader = &shader_corridors_link};
static const struct gpu_kernel jump_links = {.name = "jump_links",
                                             .shader = &shader_corridors_jump};
static const struct gpu_kernel plan_relaxation = {
    .name = "plan_relaxation", .shader = &shader_corridors_plan, .group_size = 1};
static const struct gpu_kernel relax_junctions = {.name = "relax_junctions",
                                                  .shader = &shader_corridors_relax};
static const struct gpu_kernel fill_corridors = {.name = "fill_corridors",
                                                 .shader = &shader_corridors_fill};

static struct corridor_state read_state(struct gpu_run *run, const struct corridor_args *args)
{
    struct corridor_state state;
    gpu_read(run, &state, args->state, sizeof state);
    return state;
}

// Relaxing may expand a pixel many times, so it must save a good part of the levels.
static bool is_worth_it(const struct gpu_info *info, const struct partial_search *partial,
                        uint64_t corridor_count, uint32_t unreached)
{
    uint64_t bytes = corridor_count * LINKS_BYTES;
    bool fits = bytes < info->max_allocation / 2 && bytes < info->memory_bytes / 8;
    return fits && corridor_count > partial->level &&
           (2 * corridor_count > unreached || partial->frontier_size <= THIN_FRONTIER);
}

// Each jump doubles a link's reach. Those of a ring, which no search can enter, never end.
static void extend_links(struct gpu_run *run, struct corridor_args *args, uint32_t corridor_count)
{
    struct jump_args jump = {.links = args->links,
                             .jumped = gpu_alloc(run, (uint64_t)corridor_count * LINKS_BYTES),
                             .state = args->state};
    for (uint64_t reach = 1; reach < corridor_count; reach *= 2) {
        jump.number++;
        gpu_dispatch(run, &jump_links, &jump, 2ULL * corridor_count);
        args->links = jump.jumped;
        jump.jumped = jump.links;
        jump.links = args->links;
        if (jump.number % JUMPS_IN_BATCH == 0 && read_state(run, args).last_jump != jump.number)
            break;
    }
    gpu_free(run, jump.jumped);
}

// Returns the number of steps.
static uint32_t relax(struct gpu_run *run, const struct corridor_args *args)
{
    struct corridor_state state;
    gpu_dispatch(run, &plan_relaxation, args, 1);
    do {
        for (unsigned i = 0; i < STEPS_IN_BATCH; i++) {
            gpu_dispatch_indirect(run, &relax_junctions, args, args->state);
            gpu_dispatch(run, &plan_relaxation, args, 1);
        }
        state = read_state(run, args);
    } while (state.count > 0);
    return state.steps;
}

bool finish_by_corridors(struct gpu_run *run, const struct partial_search *partial,
                         struct search *search)
{
    uint32_t words = (uint32_t)divide_up(partial->pixel_count, 32);
    struct corridor_args args = {
        .lattice = search->grid,
        .state = gpu_alloc_filled(run, sizeof(struct corridor_state) / sizeof(uint32_t), 0),
        .distances = search->distances,
        .corridors = gpu_alloc_words(run, words),
        .ranks = gpu_alloc_words(run, words + 1),
        .even_queue = partial->queues[0],
        .odd_queue = partial->queues[1],
        .pixel_count = partial->pixel_count,
        .level = partial->level,
        .target = search->target,
        .max_depth = search->max_depth};
    gpu_dispatch(run, &find_corridors, &args, partial->pixel_count);
    prefix_sum_in_place(run, args.ranks, words);
    uint32_t corridor_count = gpu_read_word(run, args.ranks + words * sizeof(uint32_t));
    bool worth_it =
        is_worth_it(gpu_run_info(run), partial, corridor_count, read_state(run, &args).unreached);
    if (worth_it) {
        args.links = gpu_alloc(run, (uint64_t)corridor_count * LINKS_BYTES);
        args.queued = gpu_alloc_filled(run, 2ULL * words, 0);
        gpu_dispatch(run, &link_corridors, &args, partial->pixel_count);
        extend_links(run, &args, corridor_count);
        search->iterations = (uint64_t)partial->level + relax(run, &args);
        gpu_dispatch(run, &fill_corridors, &args, partial->pixel_count);
        gpu_free(run, args.links);
        gpu_free(run, args.queued);
    }
    gpu_free(run, args.corridors);
    gpu_free(run, args.ranks);
    return worth_it;
}
