// Least significant digit first. A pass counts each tile's digits, sums the counts, and moves the
// keys: reduce-then-scan, which needs no promise that workgroups run together.
#include "pipelines/passes/sort.h"

#include <assert.h>

#include "shaders.h"
#include "shaders/sort/args.h"

static const struct gpu_kernel count_digits = {.name = "count_digits",
                                               .shader = &shader_sort_count_digits};
static const struct gpu_kernel sum_digits = {.name = "sum_digits",
                                             .shader = &shader_sort_sum_digits};
static const struct gpu_kernel move_keys = {.name = "move_keys", .shader = &shader_sort_move_keys};

static void walk_tiles(struct gpu_run *run, const struct sort_args *args, bool moves)
{
    const struct gpu_kernel kernel = {.name = moves ? move_keys.name : count_digits.name,
                                      .shader = &shader_sort_walk_tiles,
                                      .group_size = 8,
                                      .constants = {moves, args->wide, moves && args->has_values}};
    gpu_dispatch(run, &kernel, args, args->tile_count);
}

static void visit_tiles(struct gpu_run *run, const struct sort_args *args, bool moves)
{
    if (gpu_run_suits_few_threads(run))
        walk_tiles(run, args, moves);
    else
        gpu_dispatch_groups(run, moves ? &move_keys : &count_digits, args, args->tile_count);
}

void radix_sort(struct gpu_run *run, struct sortable *items, unsigned first_bit, unsigned end_bit)
{
    assert(items->key_words >= 1 && items->key_words <= 2 && end_bit <= 32 * items->key_words);
    if (items->count < 2 || first_bit >= end_bit)
        return;
    uint32_t tiles = (uint32_t)divide_up(items->count, SORT_TILE);
    // A software driver pays dearly for each workgroup's barriers.
    bool sums_alone = tiles <= (gpu_run_info(run)->software ? 1024 : 4);
    if (!items->counts) {
        items->spare_keys = gpu_alloc_words(run, (uint64_t)items->count * items->key_words);
        items->spare_values = items->values ? gpu_alloc_words(run, items->count) : 0;
        items->counts = gpu_alloc_words(run, ((uint64_t)tiles + 1) * DIGITS);
    }
    for (unsigned bit = first_bit; bit < end_bit; bit += DIGIT_BITS) {
        unsigned width = end_bit - bit < DIGIT_BITS ? end_bit - bit : DIGIT_BITS;
        struct sort_args args = {.keys = items->keys,
                                 .values = items->values,
                                 .moved_keys = items->spare_keys,
                                 .moved_values = items->spare_values,
                                 .totals = items->counts,
                                 .counts = items->counts + DIGITS * sizeof(uint32_t),
                                 .count = items->count,
                                 .tile_count = tiles,
                                 .wide = items->key_words == 2,
                                 .has_values = items->values != 0,
                                 .sums_alone = sums_alone,
                                 .shift = bit,
                                 .mask = (1U << width) - 1};
        visit_tiles(run, &args, false);
        gpu_dispatch_groups(run, &sum_digits, &args, sums_alone ? 1 : DIGITS);
        visit_tiles(run, &args, true);
        items->keys = args.moved_keys;
        items->values = args.moved_values;
        items->spare_keys = args.keys;
        items->spare_values = args.values;
    }
}
