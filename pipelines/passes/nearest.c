// Each vertex takes the least rank among all its predecessors. There are two ways to get there:
//
//   sweeping   sorts the steps by level and takes the levels in turn. Its work is linear, but each
//              level waits for the one before, and a deep search has many.
//   doubling   hands ranks down one tree of predecessors by pointer jumping, and then takes every
//              step once. A round or two settle most deep searches, but ties can need very many.
//
// So a deep search has them in turn. Each sweep starts at the first level that doubling left
// unsettled and is twice as long as the last, which keeps the rounds to the logarithm of the depth.
#include "pipelines/passes/nearest.h"

#include "shaders.h"
#include "shaders/nearest/args.h"

enum { MOST_LEVELS_AT_ONCE = 1024 };

struct tuning {
    uint32_t small_level;     // the steps of a level that one workgroup takes alone
    uint32_t items_per_level; // that a plain pass gets through in the time of a small level
};
static const struct tuning for_hardware = {.small_level = 256, .items_per_level = 131072};
static const struct tuning for_software = {.small_level = 32, .items_per_level = 256};

static const struct gpu_kernel rank_sources = {.name = "rank_sources",
                                               .shader = &shader_nearest_rank_sources};
static const struct gpu_kernel name_sources = {
    .name = "name_sources", .shader = &shader_nearest_rank_sources, .constants = {true}};
static const struct gpu_kernel find_levels = {.name = "find_levels",
                                              .shader = &shader_nearest_find_levels};
static const struct gpu_kernel inherit = {.name = "inherit_ranks",
                                          .shader = &shader_nearest_inherit};

static const struct tuning *tuning_for(const struct gpu_run *run)
{
    return gpu_run_info(run)->software ? &for_software : &for_hardware;
}

static bool is_image(const struct step_args *args)
{
    return args->lattice.width != 0;
}

static void hand_down_ranks(struct gpu_run *run, const struct finished_search *search,
                            gpu_address ranks)
{
    uint32_t count = search->args->vertex_count;
    search_find_predecessors(run, search->args, search->edge_count);
    gpu_address scratch[2] = {gpu_alloc_words(run, count), gpu_alloc_words(run, count)};
    struct inherit_args args = {.ranks = ranks, .jumps = search->args->predecessors};
    for (unsigned round = 0; round < bit_length(search->depth); round++) {
        args.doubled = scratch[round % 2];
        gpu_dispatch(run, &inherit, &args, count);
        args.jumps = args.doubled;
    }
    gpu_free(run, scratch[0]);
    gpu_free(run, scratch[1]);
}

// Returns the first level whose ranks may still be wrong, or UNREACHED.
static uint32_t double_once(struct gpu_run *run, const struct finished_search *search,
                            struct step_args *args, uint32_t step_count)
{
    const struct gpu_kernel take_steps = {.name = "pass_ranks_on",
                                          .shader = &shader_nearest_take_steps,
                                          .constants = {is_image(args)}};
    hand_down_ranks(run, search, args->ranks);
    args->first_changed = gpu_alloc_filled(run, 1, UNREACHED);
    gpu_dispatch(run, &take_steps, args, step_count);
    uint32_t level = gpu_read_word(run, args->first_changed);
    return gpu_ok(run) ? level : UNREACHED;
}

// How many small levels a sweep takes in the time of a round of doubling.
static uint64_t levels_per_round(const struct gpu_run *run, const struct finished_search *search,
                                 uint32_t step_count)
{
    uint64_t per_level = tuning_for(run)->items_per_level;
    uint64_t items = (search->args->vertex_count + per_level) * bit_length(search->depth);
    return divide_up(items + step_count, per_level);
}

static void sort_steps(struct gpu_run *run, struct step_args *args, uint32_t step_count,
                       uint32_t depth)
{
    const struct gpu_kernel key_steps = {
        .name = "key_steps", .shader = &shader_nearest_key_steps, .constants = {is_image(args)}};
    args->levels = gpu_alloc_words(run, step_count);
    args->steps = gpu_alloc_words(run, step_count);
    gpu_dispatch(run, &key_steps, args, step_count);
    struct sortable sorted = {
        .keys = args->levels, .values = args->steps, .key_words = 1, .count = step_count};
    radix_sort(run, &sorted, 0, bit_length(depth));
    args->levels = sorted.keys;
    args->steps = sorted.values;
    args->starts = gpu_alloc_filled(run, depth + 2ULL, 0);
    gpu_dispatch(run, &find_levels, args, step_count);
    gpu_free(run, sorted.keys);
    gpu_free(run, sorted.spare_keys);
    gpu_free(run, sorted.spare_values);
    gpu_free(run, sorted.counts);
}

// `starts` is the host's copy of args->starts.
static void sweep(struct gpu_run *run, struct step_args *args, const uint32_t *starts,
                  uint32_t first, uint32_t last)
{
    uint32_t small = tuning_for(run)->small_level;
    const struct gpu_kernel large_level = {.name = "sweep_level",
                                           .shader = &shader_nearest_sweep_levels,
                                           .constants = {is_image(args)}};
    struct gpu_kernel small_levels = large_level;
    small_levels.name = "sweep_small_levels";
    small_levels.group_size = small;
    for (uint32_t level = first; level <= last && gpu_ok(run); level += args->level_count) {
        uint32_t end = level;
        while (end <= last && end - level < MOST_LEVELS_AT_ONCE &&
               starts[end + 1] - starts[end] <= small)
            end++;
        args->first_level = level;
        args->level_count = end > level ? end - level : 1;
        if (end > level)
            gpu_dispatch_groups(run, &small_levels, args, 1);
        else
            gpu_dispatch(run, &large_level, args, starts[level + 1] - starts[level]);
    }
}

static void spread_ranks(struct gpu_run *run, struct arena *arena,
                         const struct finished_search *search, gpu_address ranks)
{
    const struct search_args *found = search->args;
    struct step_args args = {.lattice = found->lattice,
                             .edges = found->edges,
                             .distances = found->distances,
                             .ranks = ranks,
                             .vertex_count = found->vertex_count,
                             .forward = found->forward,
                             .backward = found->backward};
    uint32_t step_count = is_image(&args) ? found->vertex_count : search->edge_count;
    uint32_t depth = search->depth;
    uint64_t round_levels = levels_per_round(run, search, step_count);
    uint32_t level = depth > 2 * round_levels ? double_once(run, search, &args, step_count) : 1;
    if (level > depth)
        return;
    size_t bytes = (depth + (size_t)2) * sizeof(uint32_t);
    uint32_t *starts = arena_alloc(arena, bytes);
    if (!starts) {
        gpu_fail(run, GPU_NO_HOST_MEMORY);
        return;
    }
    sort_steps(run, &args, step_count, depth);
    gpu_read(run, starts, args.starts, bytes);
    for (uint64_t stretch = round_levels; level <= depth; stretch *= 2) {
        bool finishes = depth - level < stretch + 2 * round_levels;
        sweep(run, &args, starts, level, finishes ? depth : (uint32_t)(level + stretch));
        level = finishes ? UNREACHED : double_once(run, search, &args, step_count);
    }
    gpu_free(run, args.steps);
    arena_free(arena, starts);
}

gpu_address find_nearest_sources(struct gpu_run *run, struct arena *arena,
                                 const struct finished_search *search)
{
    uint32_t count = search->args->vertex_count;
    struct rank_args args = {search->sources.at, gpu_alloc_filled(run, count, UNREACHED),
                             search->from_mask};
    gpu_dispatch(run, &rank_sources, &args, search->sources.count);
    spread_ranks(run, arena, search, args.ranks);
    if (!search->from_mask)
        gpu_dispatch(run, &name_sources, &args, count);
    return args.ranks;
}
