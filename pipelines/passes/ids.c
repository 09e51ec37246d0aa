// Integers that lie close together are ranked in a bitmap. Any other ids are sorted.
#include "pipelines/passes/ids.h"

#include "pipelines/passes/numbering.h"
#include "pipelines/passes/sort.h"
#include "pipelines/passes/text_order.h"
#include "shaders.h"

// Up to these, fetching all that there might be costs less than asking how much there is.
enum { GUESSED_IDS = 1 << 14, GUESSED_BYTES = 1 << 18 };

static const struct gpu_kernel mark_dense = {.name = "mark_ids", .shader = &shader_ids_mark_dense};
static const struct gpu_kernel rank_dense = {.name = "rank_ids", .shader = &shader_ids_rank_dense};
static const struct gpu_kernel list_dense = {.name = "list_ids", .shader = &shader_ids_list_dense};
static const struct gpu_kernel sort_few = {.name = "sort_few_ids", .shader = &shader_ids_sort_few};
static const struct gpu_kernel count_up = {.name = "start_order", .shader = &shader_ids_count_up};
static const struct gpu_kernel load_keys = {.name = "load_keys", .shader = &shader_ids_load_keys};
static const struct gpu_kernel flag_firsts = {.name = "flag_first_ids",
                                              .shader = &shader_ids_flag_firsts};
static const struct gpu_kernel place = {.name = "place_ids", .shader = &shader_ids_place};
static const struct gpu_kernel copy_text = {.name = "copy_text", .shader = &shader_ids_copy_text};

// Of the low words and of the high ones, each on its own.
struct extremes {
    uint32_t least[2], most[2];
};

static struct extremes read_extremes(struct gpu_run *run, gpu_address summary)
{
    uint32_t words[SUMMARY_WORDS];
    gpu_read(run, words, summary, sizeof words);
    return (struct extremes){{~words[SUMMARY_NOT_LEAST], ~words[SUMMARY_NOT_LEAST + 1]},
                             {words[SUMMARY_MOST], words[SUMMARY_MOST + 1]}};
}

static uint32_t bitmap_words(struct extremes range)
{
    return (range.most[0] - range.least[0]) / 32 + 1;
}

static uint32_t bound_count(struct gpu_run *run, const struct gathered_ids *ids, gpu_address count)
{
    return ids->count <= GUESSED_IDS ? ids->count : gpu_read_word(run, count);
}

static void rank_in_bitmap(struct gpu_run *run, const struct gathered_ids *ids,
                           struct extremes range, bool lists, struct numbered_ids *out)
{
    uint32_t words = bitmap_words(range);
    struct dense_args args = {.ranks.roots = gpu_alloc_filled(run, words, 0),
                              .low = ids->slots.low,
                              .least = range.least[0],
                              .high = range.least[1]};
    out->count = gpu_alloc_words(run, 1);
    gpu_dispatch(run, &mark_dense, &args, ids->count);
    args.ranks = rank_roots(run, args.ranks.roots, words, out->count);
    gpu_dispatch(run, &rank_dense, &args, ids->count);
    if (!lists)
        return;
    out->most = bound_count(run, ids, out->count);
    bool is_gapless = ids->count > GUESSED_IDS && out->most - 1 == range.most[0] - range.least[0];
    if (is_gapless && args.high == 0)
        return;
    out->integers = args.distinct = gpu_alloc_words(run, (uint64_t)2 * out->most);
    gpu_dispatch(run, &list_dense, &args, words);
}

// By the low word and then by the high one, and only by the bits in which some differ.
static void order_integers(struct gpu_run *run, struct order_args *args, struct extremes range)
{
    struct sortable sorted = {.keys = gpu_alloc_words(run, args->count),
                              .values = args->order,
                              .key_words = 1,
                              .count = args->count};
    unsigned word_count = range.least[1] == range.most[1] ? 1 : 2;
    for (unsigned word = 0; word < word_count; word++) {
        args->of_high = word;
        args->keys = sorted.keys;
        gpu_dispatch(run, &load_keys, args, args->count);
        radix_sort(run, &sorted, 0, bit_length(range.least[word] ^ range.most[word]));
        args->order = sorted.values;
    }
    args->keys = sorted.keys;
    gpu_dispatch(run, &flag_firsts, args, args->count);
    gpu_free(run, sorted.keys);
    gpu_free(run, sorted.spare_keys);
    gpu_free(run, sorted.spare_values);
}

static void list_texts(struct gpu_run *run, const struct gathered_ids *ids,
                       const struct order_args *placed, struct numbered_ids *out)
{
    prefix_sum_in_place(run, placed->starts, out->most);
    out->most_bytes = ids->text_bytes <= GUESSED_BYTES
                          ? (uint32_t)ids->text_bytes
                          : gpu_read_word(run, placed->starts + out->most * sizeof(uint32_t));
    uint64_t pieces = divide_up(out->most_bytes, COPIED_AT_ONCE), offsets = out->most + 1;
    out->text = gpu_alloc(run, pieces * COPIED_AT_ONCE);
    out->offsets = gpu_alloc_words(run, 2 * offsets);
    struct copy_text_args args = {placed->distinct, placed->starts, out->text, out->offsets,
                                  out->most};
    gpu_dispatch(run, &copy_text, &args, pieces > offsets ? pieces : offsets);
}

gpu_address count_up_to(struct gpu_run *run, uint32_t count)
{
    struct order_args args = {.order = gpu_alloc_words(run, count)};
    gpu_dispatch(run, &count_up, &args, count);
    return args.order;
}

// Leaves each slot's position in `slots.low`. The caller lists the distinct ids, or frees them.
static struct order_args rank_by_sorting(struct gpu_run *run, const struct gathered_ids *ids,
                                         struct extremes range, struct numbered_ids *out)
{
    struct order_args args = {.ids = ids->slots,
                              .order = gpu_alloc_words(run, ids->count),
                              .sums = gpu_alloc_words(run, (uint64_t)ids->count + 1),
                              .summary = ids->summary,
                              .count = ids->count,
                              .is_text = ids->is_text};
    if (ids->count <= FEW_IDS && !ids->has_long_text) {
        gpu_dispatch_groups(run, &sort_few, &args, 1);
    } else {
        gpu_dispatch(run, &count_up, &args, ids->count);
        if (ids->is_text)
            order_texts(run, ids, args.order, args.sums);
        else
            order_integers(run, &args, range);
        prefix_sum_in_place(run, args.sums, ids->count);
    }
    out->count = args.sums + ids->count * sizeof(uint32_t);
    out->most = bound_count(run, ids, out->count);
    args.distinct = gpu_alloc_words(run, (uint64_t)2 * out->most);
    if (ids->is_text)
        args.starts = gpu_alloc_filled(run, (uint64_t)out->most + 1, 0);
    gpu_dispatch(run, &place, &args, ids->count);
    gpu_free(run, args.order);
    return args;
}

static void free_ranking(struct gpu_run *run, const struct order_args *placed)
{
    gpu_free(run, placed->sums);
    gpu_free(run, placed->distinct);
    gpu_free(run, placed->starts);
}

static struct numbered_ids rank_columns(struct gpu_run *run, const struct graph_columns *columns,
                                        struct gpu_persistent *persistent, bool lists)
{
    struct gathered_ids ids = gather_ids(run, columns, persistent);
    struct numbered_ids out = {
        .positions = ids.slots.low, .is_text = ids.is_text, .summary = ids.summary};
    struct extremes range = {0};
    bool many_integers = !ids.is_text && ids.count > FEW_IDS;
    if (many_integers)
        range = read_extremes(run, ids.summary);
    if (many_integers && range.least[1] == range.most[1] && bitmap_words(range) <= ids.count) {
        rank_in_bitmap(run, &ids, range, lists, &out);
    } else {
        struct order_args placed = rank_by_sorting(run, &ids, range, &out);
        if (!lists)
            free_ranking(run, &placed);
        else if (ids.is_text)
            list_texts(run, &ids, &placed, &out);
        else
            out.integers = placed.distinct;
    }
    gpu_free(run, ids.slots.high);
    gpu_free(run, ids.slots.sizes);
    return out;
}

struct numbered_ids number_ids(struct gpu_run *run, const struct graph_columns *columns,
                               struct gpu_persistent *persistent)
{
    return rank_columns(run, columns, persistent, true);
}

gpu_address group_ids(struct gpu_run *run, const struct graph_columns *columns)
{
    return rank_columns(run, columns, NULL, false).positions;
}

void split_groups(struct gpu_run *run, gpu_address groups, gpu_address others, uint32_t count)
{
    struct gathered_ids pairs = {
        {groups, others, 0}, count, .summary = gpu_alloc_filled(run, SUMMARY_WORDS, 0)};
    struct extremes range = {.most = {count - 1, count - 1}};
    struct order_args placed = rank_by_sorting(run, &pairs, range, &(struct numbered_ids){0});
    free_ranking(run, &placed);
}
