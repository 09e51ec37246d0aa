#include "pipelines/passes/value_groups.h"

#include "pipelines/passes/numbering.h"
#include "pipelines/passes/pixel_walk.h"
#include "pipelines/passes/sort.h"
#include "shaders.h"

static void sort_members(struct gpu_run *run, struct gpu_kernel make_keys, struct group_args *args,
                         uint32_t count, unsigned key_bits)
{
    struct sortable members = {
        .values = args->order, .key_words = key_bits > 32 ? 2 : 1, .count = count};
    members.keys = args->keys = gpu_alloc_words(run, (uint64_t)count * members.key_words);
    gpu_dispatch(run, &make_keys, args, count);
    radix_sort(run, &members, 0, key_bits);
    gpu_free(run, members.keys);
    gpu_free(run, members.spare_keys);
    gpu_free(run, members.spare_values);
    args->order = members.values;
}

struct value_groups group_by_value(struct gpu_run *run, const struct device_image *image,
                                   gpu_address pixels, uint32_t member_count)
{
    if (member_count == 0) {
        gpu_address zero = gpu_alloc_filled(run, 1, 0);
        return (struct value_groups){0, zero, zero, zero, zero};
    }
    uint32_t format = image->format & ~FORMAT_DELTA, size = format & FORMAT_SIZE;
    struct gpu_kernel make_keys = {.name = "make_value_keys",
                                   .shader = &shader_value_groups_make_keys,
                                   .constants = {format, !pixels}};
    struct gpu_kernel flag_heads = {.name = "flag_value_groups",
                                    .shader = &shader_value_groups_flag_heads,
                                    .constants = {format, !pixels}};
    struct gpu_kernel list_groups = {.name = "list_value_groups",
                                     .shader = &shader_value_groups_list_groups,
                                     .constants = {format, !pixels}};
    struct group_args args = {.source = image->source,
                              .pixels = pixels,
                              .order = gpu_alloc_words(run, member_count),
                              .item_size = pixels_per_item(image),
                              .item_count = image->items};
    sort_members(run, make_keys, &args, member_count, size ? 8 * size : 8);
    if (image->items > 1 || format & (FORMAT_ALPHA | FORMAT_FLOAT)) {
        make_keys.constants[2] = true;
        sort_members(run, make_keys, &args, member_count, bit_length(image->items));
    }
    args.heads = gpu_alloc_words(run, (uint64_t)member_count + 1);
    gpu_dispatch(run, &flag_heads, &args, member_count);
    prefix_sum_in_place(run, args.heads, member_count);

    uint32_t count = gpu_read_word(run, args.heads + member_count * sizeof(uint32_t));
    args.groups = gpu_alloc_words(run, member_count);
    args.starts = gpu_alloc_words(run, (uint64_t)count + 1);
    args.keys = gpu_alloc_words(run, (uint64_t)count * GROUP_WORDS);
    gpu_dispatch(run, &list_groups, &args, member_count);
    gpu_free(run, args.heads);
    return (struct value_groups){count, args.groups, args.order, args.starts, args.keys};
}
