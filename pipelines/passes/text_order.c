// Most significant bytes first. Texts that tie so far form a group. A round skips whatever a
// group's texts all share, drops the groups whose texts are equal, and sorts the rest by a few more
// bytes. So a common prefix and an id's repeats cost one reading, and no round of sorting.
//
// Texts that part ways one by one, as "p", "pp" and "ppp" do, would take a round for every few
// bytes. So once a round gains little, every other round sorts by how far each text agrees with one
// of its group. That pivot is by turns the longest, which settles such a family at once, and a
// random one, which bounds the rounds as in quicksort.
#include "pipelines/passes/text_order.h"

#include "pipelines/passes/copy.h"
#include "pipelines/passes/numbering.h"
#include "pipelines/passes/sort.h"
#include "shaders.h"

static const struct gpu_kernel compare_ties = {.name = "compare_ties",
                                               .shader = &shader_ids_compare_ties};
static const struct gpu_kernel flag_ties = {.name = "flag_tied_ids",
                                            .shader = &shader_ids_flag_ties};
static const struct gpu_kernel key_ties = {.name = "key_ties", .shader = &shader_ids_key_ties};
static const struct gpu_kernel split_ties = {.name = "split_ties",
                                             .shader = &shader_ids_split_ties};

static const struct gpu_kernel rate_pivots = {.name = "rate_pivots",
                                              .shader = &shader_ids_pick_pivots};
static const struct gpu_kernel pick_pivots = {
    .name = "pick_pivots", .shader = &shader_ids_pick_pivots, .constants = {true}};
static const struct gpu_kernel key_by_pivots = {.name = "key_by_pivots",
                                                .shader = &shader_ids_key_by_pivots};

enum { WORD = sizeof(uint32_t) };

struct ties {
    uint32_t count, last_group;
};

// Finds which of `count` texts are in a group that still needs sorting.
static struct ties find_ties(struct gpu_run *run, const struct tie_args *args, uint32_t count)
{
    gpu_fill(run, args->shared_bytes, (uint64_t)count + 1, UINT32_MAX);
    gpu_dispatch(run, &compare_ties, args, count);
    gpu_dispatch(run, &flag_ties, args, count);
    prefix_sum_in_place(run, args->stays, count);
    gpu_address total = args->stays + (uint64_t)count * WORD;
    copy_words(run, total + WORD, args->groups + ((uint64_t)count - 1) * WORD, 1);
    struct ties ties;
    gpu_read(run, &ties, total, sizeof ties);
    return ties;
}

static void swap(gpu_address *a, gpu_address *b)
{
    gpu_address was = *a;
    *a = *b;
    *b = was;
}

// Where the bits of a round's keys lie.
struct key_layout {
    unsigned first_sorted, taken_bits, group_shift;
};

static struct key_layout key_by_bytes(struct gpu_run *run, struct tie_args *args, uint32_t count,
                                      unsigned group_bits)
{
    args->key_bytes = (64 - group_bits - TAKEN_BITS) / 8;
    gpu_dispatch(run, &key_ties, args, count);
    return (struct key_layout){0, TAKEN_BITS, 8 * args->key_bytes + TAKEN_BITS};
}

static struct key_layout key_by_agreement(struct gpu_run *run, struct tie_args *args,
                                          uint32_t count, uint32_t seed)
{
    if (!args->pivots)
        args->pivots = gpu_alloc_words(run, (uint64_t)count + 1);
    args->pivot_seed = seed;
    gpu_fill(run, args->depths, (uint64_t)count + 1,
             0); // free until the split, so it holds the ratings
    gpu_dispatch(run, &rate_pivots, args, count);
    gpu_dispatch(run, &pick_pivots, args, count);
    gpu_dispatch(run, &key_by_pivots, args, count);
    return (struct key_layout){SHARED_BITS, SHARED_BITS, 2 * SHARED_BITS + 1};
}

void order_texts(struct gpu_run *run, const struct gathered_ids *ids, gpu_address order,
                 gpu_address firsts)
{
    uint64_t room = (uint64_t)ids->count + 2;
    // Summed in place, after which the words from the second on number the groups.
    gpu_address group_starts = gpu_alloc_filled(run, room, 0);
    struct tie_args args = {.ids = ids->slots,
                            .slots = gpu_alloc_words(run, room),
                            .places = gpu_alloc_words(run, room),
                            .groups = group_starts + WORD,
                            .depths = gpu_alloc_filled(run, room, 0),
                            .shared_bytes = gpu_alloc_words(run, room),
                            .stays = gpu_alloc_words(run, room),
                            .next_places = gpu_alloc_words(run, room)};
    struct sortable sorted = {.keys = gpu_alloc_words(run, 2 * room),
                              .values = gpu_alloc_words(run, room),
                              .key_words = 2};
    copy_words(run, args.slots, order, ids->count);
    copy_words(run, args.places, order, ids->count);
    gpu_fill(run, firsts, ids->count, 0);
    gpu_fill(run, firsts, 1, 1);

    struct ties before = {0};
    uint32_t stalled_rounds = 0;
    for (uint32_t count = ids->count, round = 0;; count = sorted.count, round++) {
        struct ties ties = find_ties(run, &args, count);
        if (ties.count == 0)
            break;
        bool gained_little = round > 1 && ties.count > count - count / 4 &&
                             ties.last_group <= before.last_group + before.last_group / 2;
        stalled_rounds += stalled_rounds > 0 || gained_little;
        before = ties;
        unsigned group_bits = bit_length(ties.last_group);
        args.keys = sorted.keys;
        args.next_slots = sorted.values;
        struct key_layout key =
            stalled_rounds % 2
                ? key_by_agreement(run, &args, count, stalled_rounds % 4 == 1 ? 0 : round)
                : key_by_bytes(run, &args, count, group_bits);
        sorted.count = ties.count;
        radix_sort(run, &sorted, key.first_sorted, key.group_shift + group_bits);
        swap(&args.slots, &sorted.values);
        swap(&args.places, &args.next_places);
        struct split_args split = {.keys = sorted.keys,
                                   .slots = args.slots,
                                   .places = args.places,
                                   .shared_bytes = args.shared_bytes,
                                   .group_starts = group_starts,
                                   .depths = args.depths,
                                   .order = order,
                                   .sums = firsts,
                                   .group_shift = key.group_shift,
                                   .taken_bits = key.taken_bits};
        gpu_dispatch(run, &split_ties, &split, ties.count);
        prefix_sum_in_place(run, group_starts, ties.count);
    }

    const gpu_address spent[] = {group_starts,      args.slots,          args.places,
                                 args.depths,       args.shared_bytes,   args.stays,
                                 args.next_places,  sorted.keys,         sorted.values,
                                 sorted.spare_keys, sorted.spare_values, args.pivots};
    for (size_t i = 0; i < sizeof spent / sizeof *spent; i++)
        gpu_free(run, spent[i]);
}
