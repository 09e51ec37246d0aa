// Both ways relax distances from a queue, in the manner of Bellman and Ford, until none falls.
//
//   junctions  A corridor is a chain of unreached pixels with exactly two neighbours each, and any
//              other pixel is a junction. Pointer jumping (Wyllie's list ranking) tells each
//              corridor pixel its two ends and its distance from them. The junctions are relaxed as
//              a weighted graph, and the corridors are filled in from their ends.
//   tiles      Wider passages and open ground, in 2-D, are relaxed a tile at a time in shared
//              memory, where one sweep carries a distance along a whole line. A straight passage
//              is crossed in one leap.
#include "pipelines/algorithms/tuned/relax.h"

#include "pipelines/passes/numbering.h"
#include "shaders.h"
#include "shaders/relax/args.h"

enum { JUMPS_IN_BATCH = 3, STEPS_IN_BATCH = 16, THIN_FRONTIER = 64, LINKS_BYTES = 16 };

static const struct gpu_kernel find_corridors = {.name = "find_corridors",
                                                 .shader = &shader_relax_find_corridors};
static const struct gpu_kernel link_corridors = {.name = "link_corridors",
                                                 .shader = &shader_relax_link_corridors};
static const struct gpu_kernel jump_links = {.name = "jump_links",
                                             .shader = &shader_relax_jump_links};
static const struct gpu_kernel plan_relaxation = {
    .name = "plan_relaxation", .shader = &shader_relax_plan, .group_size = 1};
static const struct gpu_kernel relax_junctions = {.name = "relax_junctions",
                                                  .shader = &shader_relax_junctions};
static const struct gpu_kernel fill_corridors = {.name = "fill_corridors",
                                                 .shader = &shader_relax_fill_corridors};
static const struct gpu_kernel seed_tiles = {.name = "seed_tiles",
                                             .shader = &shader_relax_seed_tiles};
static const struct gpu_kernel relax_tiles = {
    .name = "relax_tiles", .shader = &shader_relax_tiles, .group_size = 4 * TILE_SIDE};
static const struct gpu_kernel relax_passages = {.name = "relax_tiles",
                                                 .shader = &shader_relax_tiles,
                                                 .group_size = 4 * TILE_SIDE,
                                                 .constants = {true}};

static struct relax_state read_state(struct gpu_run *run, const struct relax_args *args)
{
    struct relax_state state;
    gpu_read(run, &state, args->state, sizeof state);
    return state;
}

// Each jump doubles a link's reach. Those of a ring, which no search can enter, never end.
static void extend_links(struct gpu_run *run, struct relax_args *args, uint32_t corridor_count)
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
static uint32_t relax(struct gpu_run *run, const struct relax_args *args, bool is_thin)
{
    struct relax_state state = {.may_leap = is_thin};
    gpu_dispatch(run, &plan_relaxation, args, 1);
    do {
        const struct gpu_kernel *by_tiles = state.may_leap ? &relax_passages : &relax_tiles;
        for (unsigned i = 0; i < STEPS_IN_BATCH; i++) {
            gpu_dispatch_indirect(run, args->by_tiles ? by_tiles : &relax_junctions, args,
                                  args->state);
            gpu_dispatch(run, &plan_relaxation, args, 1);
        }
        state = read_state(run, args);
    } while (state.count > 0);
    return state.steps;
}

static uint32_t relax_by_junctions(struct gpu_run *run, struct relax_args *args,
                                   uint32_t corridor_count)
{
    args->links = gpu_alloc(run, (uint64_t)corridor_count * LINKS_BYTES);
    gpu_dispatch(run, &link_corridors, args, args->pixel_count);
    extend_links(run, args, corridor_count);
    uint32_t steps = relax(run, args, false);
    gpu_dispatch(run, &fill_corridors, args, args->pixel_count);
    gpu_free(run, args->links);
    return steps;
}

static uint32_t relax_by_tiles(struct gpu_run *run, struct relax_args *args, bool is_thin)
{
    args->by_tiles = true;
    gpu_dispatch(run, &seed_tiles, args, args->pixel_count);
    return relax(run, args, is_thin);
}

enum way { BY_LEVELS, BY_JUNCTIONS, BY_TILES };

// Relaxing may visit a pixel many times, so it must save a good part of the levels.
static enum way choose_way(const struct gpu_info *info, const struct partial_search *partial,
                           const struct grid *grid, uint64_t corridor_count, uint32_t unreached)
{
    uint64_t bytes = corridor_count * LINKS_BYTES;
    bool has_corridors = corridor_count > partial->level && bytes < info->max_allocation / 2 &&
                         bytes < info->memory_bytes / 8;
    bool is_thin = partial->frontier_size <= THIN_FRONTIER;
    if (has_corridors && 2 * corridor_count > unreached)
        return BY_JUNCTIONS;
    // A software driver pays for each sweep in full, and has little to wait for between levels.
    if (grid->depth == 1 && (is_thin || !info->software))
        return BY_TILES;
    return has_corridors && is_thin ? BY_JUNCTIONS : BY_LEVELS;
}

bool finish_by_relaxing(struct gpu_run *run, const struct partial_search *partial,
                        struct search *search)
{
    uint32_t words = (uint32_t)divide_up(partial->pixel_count, 32);
    struct relax_args args = {
        .lattice = search->grid,
        .state = gpu_alloc_filled(run, sizeof(struct relax_state) / sizeof(uint32_t), 0),
        .distances = search->distances,
        .corridors = gpu_alloc_words(run, words),
        .ranks = gpu_alloc_words(run, words + 1),
        .even_queue = partial->queues[0],
        .odd_queue = partial->queues[1],
        .queued = gpu_alloc_filled(run, 2ULL * words, 0),
        .pixel_count = partial->pixel_count,
        .level = partial->level,
        .target = search->target,
        .max_depth = search->max_depth};
    gpu_dispatch(run, &find_corridors, &args, partial->pixel_count);
    prefix_sum_in_place(run, args.ranks, words);
    uint32_t corridor_count = gpu_read_word(run, args.ranks + words * sizeof(uint32_t));
    enum way way = choose_way(gpu_run_info(run), partial, &search->grid, corridor_count,
                              read_state(run, &args).unreached);
    if (way == BY_JUNCTIONS)
        search->iterations += relax_by_junctions(run, &args, corridor_count);
    else if (way == BY_TILES)
        search->iterations += relax_by_tiles(run, &args, partial->frontier_size <= THIN_FRONTIER);
    gpu_free(run, args.queued);
    gpu_free(run, args.corridors);
    gpu_free(run, args.ranks);
    return way != BY_LEVELS;
}
