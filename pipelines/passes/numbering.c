// Prefix sums, and the consecutive labels that they give to a forest's roots.
#include "pipelines/passes/passes.h"
#include "shaders.h"

static const struct gpu_kernel sum_totals = {.name = "sum_totals",
                                             .shader = &shader_prefix_sum_across_blocks};
static const struct gpu_kernel add_totals = {.name = "add_totals",
                                             .shader = &shader_prefix_sum_add_blocks};
static const struct gpu_kernel inherit_labels = {.name = "inherit_labels",
                                                 .shader = &shader_numbering_inherit_labels,
                                                 .group_size = 64,
                                                 .resumable = true};
static const struct gpu_kernel mark_roots = {.name = "mark_roots",
                                             .shader = &shader_numbering_mark_roots};

enum summed { VALUES, BITS, BITS_IN_PLACE };

// On a software driver a sum across invocations costs far more than one within each.
static void sum_within_blocks(struct gpu_run *run, const struct sum_args *args, enum summed what)
{
    const struct gpu_kernel kernel = {.name = what == VALUES ? "sum_blocks" : "count_roots",
                                      .shader = &shader_prefix_sum_within_blocks,
                                      .group_size = gpu_run_suits_few_threads(run) ? 32 : 256,
                                      .constants = {what != VALUES, what == BITS_IN_PLACE}};
    gpu_dispatch_groups(run, &kernel, args, divide_up(args->count, SUM_BLOCK));
}

void prefix_sum_in_place(struct gpu_run *run, gpu_address values, uint32_t count)
{
    uint64_t blocks = divide_up(count, SUM_BLOCK);
    struct sum_args args = {.values = values,
                            .sums = values,
                            .block_totals = gpu_alloc_words(run, blocks),
                            .total = gpu_alloc_words(run, 1),
                            .count = count};
    sum_within_blocks(run, &args, VALUES);
    gpu_dispatch_groups(run, &sum_totals, &args, 1);
    gpu_dispatch_groups(run, &add_totals, &args, blocks);
    // Last, because the passes above write whole quads.
    copy_words(run, values + count * sizeof(uint32_t), args.total, 1);
}

static struct root_ranks rank(struct gpu_run *run, gpu_address roots, gpu_address sums,
                              uint32_t word_count, gpu_address total)
{
    struct sum_args args = {.values = roots,
                            .sums = sums,
                            .block_totals = gpu_alloc_words(run, divide_up(word_count, SUM_BLOCK)),
                            .total = total,
                            .count = word_count};
    sum_within_blocks(run, &args, sums == roots ? BITS_IN_PLACE : BITS);
    gpu_dispatch_groups(run, &sum_totals, &args, 1);
    return (struct root_ranks){roots, sums, args.block_totals};
}

struct root_ranks rank_roots(struct gpu_run *run, gpu_address roots, uint32_t word_count,
                             gpu_address total)
{
    return rank(run, roots, gpu_alloc_words(run, word_count), word_count, total);
}

struct root_ranks rank_packed_roots(struct gpu_run *run, gpu_address roots, uint32_t word_count,
                                    gpu_address total)
{
    return rank(run, roots, roots, word_count, total);
}

void number_forest(struct gpu_run *run, gpu_address parents, uint32_t count, enum forest_kind kind,
                   struct labelling *out)
{
    const struct gpu_kernel assign_labels = {.name = "assign_labels",
                                             .shader = &shader_numbering_assign_labels,
                                             .constants = {kind == FOREST_OF_GRAPH},
                                             .resumable = true};
    uint32_t pair_count = (uint32_t)divide_up(count, 2ULL * PACKED_ROOTS);
    struct forest_args args = {.ranks.roots = gpu_alloc_words(run, 2ULL * pair_count),
                               .parents = parents,
                               .count = count,
                               .first_label = kind == FOREST_OF_IMAGE ? 1 : 0};
    out->count = gpu_alloc_words(run, 1);
    gpu_dispatch(run, &mark_roots, &args, pair_count);
    args.ranks = rank_packed_roots(run, args.ranks.roots, 2 * pair_count, out->count);
    if (out->count_only)
        return;
    out->labels = args.labels = gpu_alloc_words(run, count);
    if (gpu_run_suits_few_threads(run)) {
        gpu_fill(run, args.labels, count, UINT32_MAX);
        gpu_dispatch(run, &inherit_labels, &args, pair_count);
    } else {
        gpu_dispatch(run, &assign_labels, &args, divide_up(count, 4));
    }
}
