// Up to 1,024 searches advance level by level, with a bit for each at every vertex, so that those
// that reach a vertex together follow its edges once (Then et al., "The More the Merrier: Efficient
// Multi-Source Graph Traversal", VLDB 2014). A level has two steps:
//
//   expand   sets the frontier's `fresh` bits in its neighbours' `seen`, and lists those touched;
//   settle   takes their new bits as `fresh`, counts them, and queues their edges in chunks.
//
// The device sizes both, and cuts large ones into slices over several submissions.
//
// In a small-world graph nearly all searches reach a vertex within a level or two, so its words are
// queued as one. In an image or a road map each comes at a level of its own, so each word is queued
// by itself, and the work is never more than that of the searches one by one.
#include "pipelines/algorithms/tuned/separate.h"

#include <stddef.h>

#include "shaders.h"
#include "shaders/separate/args.h"

enum { FIRST_SUBMISSION = 6, LARGEST_SUBMISSION = 48 }; // levels, or slices of one
enum { FIRST_VISIT_CAPACITY = 1 << 18, SPARSE_DEGREE = 4 };
_Static_assert(MAX_BATCH_SIZE == 32 * MAX_SEARCH_WORDS, "a search is a bit");

static const struct gpu_kernel plan_level = {.name = "plan_level", .shader = &shader_separate_plan};

struct tuning {
    uint32_t submission_cells; // that one submission may expand and settle
    uint32_t settling_groups;  // enough to fill the device, after which each takes more
};

static struct tuning tuning_for(const struct gpu_info *info)
{
    if (info->software)
        return (struct tuning){1 << 18, 16};
    return (struct tuning){info->shares_host_memory ? 1 << 22 : 1 << 26, 2048};
}

static bool queues_single_words(const struct separate_searches *searches)
{
    return searches->out.entry_count <= (uint64_t)SPARSE_DEGREE * searches->vertex_count;
}

// With the constants of shaders/separate/chunks.glsl.
static struct gpu_kernel pass(const char *name, const struct gpu_shader *shader,
                              const struct separate_searches *searches)
{
    return (struct gpu_kernel){
        .name = name,
        .shader = shader,
        .constants = {searches->grid.width != 0, queues_single_words(searches)}};
}

static uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static unsigned distance_bits(const struct separate_searches *searches)
{
    return bit_length((uint32_t)least(searches->max_depth, searches->vertex_count) | 1);
}

// As many as fit in arrays of a set size, however many searches there are.
static uint32_t choose_batch_size(const struct gpu_info *info,
                                  const struct separate_searches *searches)
{
    uint64_t array_bytes = info->shares_host_memory
                               ? 32 << 20
                               : least(info->memory_bytes / 32, info->max_allocation / 2);
    uint64_t vertex_words = array_bytes / sizeof(uint32_t) / searches->vertex_count;
    // The queues of single words take as much again as the bits.
    uint64_t most_words = queues_single_words(searches) ? vertex_words / 2 : vertex_words,
             size = 32;
    while (size < MAX_BATCH_SIZE && 2 * size <= 32 * most_words)
        size *= 2;
    if (searches->with_paths) // which need a word for each vertex and search
        size = least(size, vertex_words ? vertex_words : 1);
    if (searches->with_visits) // whose search and distance share a word
        size = least(size, 1ULL << (32 - distance_bits(searches)));
    return (uint32_t)least(size, searches->sources.count);
}

void separate_prepare(struct gpu_run *run, struct separate_searches *searches)
{
    uint32_t size = choose_batch_size(gpu_run_info(run), searches);
    uint32_t words = 1U << bit_length((size - 1) / 32), count = searches->sources.count;
    uint64_t vertices = searches->vertex_count, cells = vertices * words;
    uint32_t team = queues_single_words(searches) ? 1 : words;
    uint64_t most_chunks = (vertices + searches->out.entry_count / SHORTEST_CHUNK) * (words / team);
    searches->batch_size = size;
    searches->reached = gpu_alloc_words(run, count);
    searches->depths = gpu_alloc_filled(run, count, 0);
    searches->distances = gpu_alloc_filled(run, count, UNREACHED);
    searches->memory = (struct separate_memory){
        .words = words,
        .team = team,
        .visit_capacity = searches->with_visits ? FIRST_VISIT_CAPACITY : 0,
        .state = gpu_alloc(run, sizeof(struct separate_state)),
        .seen = gpu_alloc_words(run, cells),
        .settled = gpu_alloc_words(run, cells),
        .fresh = gpu_alloc_words(run, cells),
        .touched_bits = gpu_alloc_words(run, divide_up(cells / team, 32)),
        .touched = gpu_alloc_words(run, cells / team),
        .chunks = gpu_alloc_words(run, 2 * most_chunks),
        .vertex_distances = searches->with_paths ? gpu_alloc_words(run, vertices * size) : 0,
        .path_starts = gpu_alloc_words(run, size + 1)};
}

static gpu_address row_of(gpu_address column, struct batch batch)
{
    return column + sizeof(uint32_t) * batch.first;
}

static gpu_address targets_of(const struct separate_searches *searches, struct batch batch)
{
    return searches->targets.count > 1 ? row_of(searches->targets.at, batch) : searches->targets.at;
}

static void clear_batch(struct gpu_run *run, struct separate_searches *searches, struct batch batch)
{
    struct separate_memory *memory = &searches->memory;
    uint64_t cells = (uint64_t)searches->vertex_count * memory->words;
    if (searches->with_visits)
        memory->visits = gpu_alloc_words(run, 2ULL * memory->visit_capacity);
    gpu_fill(run, memory->state, sizeof(struct separate_state) / sizeof(uint32_t), 0);
    gpu_fill(run, memory->seen, cells, 0);
    gpu_fill(run, memory->settled, cells, 0);
    gpu_fill(run, memory->touched_bits, divide_up(cells / memory->team, 32), 0);
    gpu_fill(run, memory->path_starts, batch.count, 0);
    gpu_fill(run, row_of(searches->reached, batch), batch.count, 0);
}

// Returns the last state.
static struct separate_state run_levels(struct gpu_run *run, struct separate_searches *searches,
                                        struct batch batch)
{
    clear_batch(run, searches, batch);
    const struct separate_memory *memory = &searches->memory;
    const struct tuning tuning = tuning_for(gpu_run_info(run));
    const struct gpu_kernel seed_searches = pass("seed_searches", &shader_separate_seed, searches);
    const struct gpu_kernel expand_level = pass("expand_level", &shader_separate_expand, searches);
    const struct gpu_kernel settle_level = pass("settle_level", &shader_separate_settle, searches);
    uint32_t word_bits = bit_length(memory->words - 1);
    struct expand_args expand = {.lattice = searches->grid,
                                 .state = memory->state,
                                 .sources = row_of(searches->sources.at, batch),
                                 .seen = memory->seen,
                                 .fresh = memory->fresh,
                                 .touched_bits = memory->touched_bits,
                                 .touched = memory->touched,
                                 .chunks = memory->chunks,
                                 .offsets = searches->out.offsets,
                                 .neighbours = searches->out.neighbours,
                                 .word_bits = word_bits};
    struct settle_args settle = {.state = memory->state,
                                 .seen = memory->seen,
                                 .settled = memory->settled,
                                 .fresh = memory->fresh,
                                 .touched_bits = memory->touched_bits,
                                 .touched = memory->touched,
                                 .chunks = memory->chunks,
                                 .offsets = searches->out.offsets,
                                 .reached = row_of(searches->reached, batch),
                                 .depths = row_of(searches->depths, batch),
                                 .visits = memory->visits,
                                 .distances = memory->vertex_distances,
                                 .word_bits = word_bits,
                                 .search_count = batch.count,
                                 .visit_capacity = memory->visit_capacity,
                                 .distance_bits = distance_bits(searches)};
    struct level_args plan = {.state = memory->state,
                              .seen = memory->seen,
                              .targets = targets_of(searches, batch),
                              .target_distances = row_of(searches->distances, batch),
                              .path_steps = memory->path_starts,
                              .words = memory->words,
                              .search_count = batch.count,
                              .max_depth = searches->max_depth,
                              .has_targets = searches->targets.count > 0,
                              .target_stride = searches->targets.count > 1,
                              .team = memory->team,
                              .submission_cells = tuning.submission_cells,
                              .settling_groups = tuning.settling_groups};
    gpu_address settle_size = memory->state + offsetof(struct separate_state, settle_dispatch);

    struct separate_state state = {0};
    gpu_dispatch(run, &seed_searches, &expand, batch.count);
    for (unsigned levels = FIRST_SUBMISSION; gpu_ok(run) && !state.done; plan.submission++) {
        for (unsigned i = 0; i < levels; i++) {
            plan.after_settling = false;
            gpu_dispatch_groups(run, &plan_level, &plan, 1);
            gpu_dispatch_indirect(run, &settle_level, &settle, settle_size);
            plan.after_settling = true;
            gpu_dispatch_groups(run, &plan_level, &plan, 1);
            gpu_dispatch_indirect(run, &expand_level, &expand, memory->state);
        }
        gpu_read(run, &state, memory->state, sizeof state);
        // Once a submission has its fill of work, its further dispatches are empty.
        levels = state.work >= tuning.submission_cells
                     ? FIRST_SUBMISSION
                     : (unsigned)least(2ULL * levels, LARGEST_SUBMISSION);
    }
    return state;
}

void separate_run(struct gpu_run *run, struct separate_searches *searches, struct batch batch)
{
    struct separate_state state = run_levels(run, searches, batch);
    searches->iterations += state.level;
    searches->bad_source = state.bad_source;
}

struct visits separate_visits(struct gpu_run *run, struct separate_searches *searches,
                              struct batch batch, uint32_t count)
{
    struct separate_memory *memory = &searches->memory;
    if (count > memory->visit_capacity) { // with some room to spare, for the batches to come
        memory->visit_capacity = (uint32_t)least(count + count / 4ULL, UINT32_MAX);
        gpu_free(run, memory->visits);
        run_levels(run, searches, batch);
    }
    return (struct visits){.list = {memory->visits, count},
                           .vertex_bits = bit_length(searches->vertex_count - 1),
                           .distance_bits = distance_bits(searches),
                           .search_bits = bit_length(batch.count - 1)};
}

gpu_address separate_paths(struct gpu_run *run, const struct separate_searches *searches,
                           struct batch batch, uint32_t steps)
{
    const struct separate_memory *memory = &searches->memory;
    struct trace_args args = {.lattice = searches->grid,
                              .seen = memory->seen,
                              .distances = memory->vertex_distances,
                              .targets = targets_of(searches, batch),
                              .offsets = searches->in.offsets,
                              .neighbours = searches->in.neighbours,
                              .starts = memory->path_starts,
                              .paths = gpu_alloc_words(run, steps),
                              .words = memory->words,
                              .search_count = batch.count,
                              .target_stride = searches->targets.count > 1};
    prefix_sum_in_place(run, args.starts, batch.count);
    search_trace_paths(run, args);
    return args.paths;
}
