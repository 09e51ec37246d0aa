#include "pipelines/passes/contacts.h"

#include "pipelines/passes/numbering.h"
#include "pipelines/passes/pixel_walk.h"
#include "pipelines/passes/sort.h"
#include "shaders.h"
#include "shaders/contacts/args.h"

static const struct gpu_kernel flag_pairs = {.name = "flag_contacts",
                                             .shader = &shader_contacts_flag_pairs};

static struct sortable list_patches(struct gpu_run *run, const struct device_image *image,
                                    gpu_address labels, gpu_address others)
{
    unsigned axes = others ? 1 : image->volume ? 3 : 2;
    struct gpu_kernel count = {.name = "count_patches",
                               .shader = &shader_contacts_list_patches,
                               .constants = {axes, false, others != 0}};
    struct gpu_kernel list = {.name = "list_patches",
                              .shader = &shader_contacts_list_patches,
                              .constants = {axes, true, others != 0}};
    struct patch_args args = {.labels = labels,
                              .others = others,
                              .patch_count = gpu_alloc_filled(run, 1, 0),
                              .walk = pixel_walk_of(image),
                              .periodic = image->periodic};
    gpu_dispatch_groups(run, &count, &args, pixel_walk_groups(args.walk));
    struct sortable patches = {.key_words = 2, .count = gpu_read_word(run, args.patch_count)};
    if (patches.count == 0)
        return patches;
    patches.keys = args.pairs = gpu_alloc_words(run, (uint64_t)patches.count * patches.key_words);
    patches.values = args.faces = gpu_alloc_words(run, patches.count);
    gpu_fill(run, args.patch_count, 1, 0);
    gpu_dispatch_groups(run, &list, &args, pixel_walk_groups(args.walk));
    return patches;
}

static struct contacts add_up(struct gpu_run *run, struct sortable patches, uint32_t greatest_first,
                              uint32_t greatest_second, gpu_address item_starts, uint32_t items)
{
    if (patches.count == 0)
        return (struct contacts){0};
    radix_sort(run, &patches, 0, bit_length(greatest_second));
    radix_sort(run, &patches, 32, 32 + bit_length(greatest_first));

    struct contact_args args = {.pairs = patches.keys,
                                .faces = patches.values,
                                .heads = gpu_alloc_words(run, (uint64_t)patches.count + 1),
                                .item_starts = item_starts,
                                .item_count = items};
    gpu_dispatch(run, &flag_pairs, &args, patches.count);
    prefix_sum_in_place(run, args.heads, patches.count);

    uint32_t count = gpu_read_word(run, args.heads + patches.count * sizeof(uint32_t));
    struct gpu_kernel add_patches = {.name = "add_patches",
                                     .shader = &shader_contacts_add_patches,
                                     .constants = {item_starts != 0}};
    args.images = item_starts ? gpu_alloc_words(run, count) : 0;
    args.firsts = gpu_alloc_words(run, count);
    args.seconds = gpu_alloc_words(run, count);
    args.totals = gpu_alloc_filled(run, count, 0);
    gpu_dispatch(run, &add_patches, &args, patches.count);
    return (struct contacts){count, args.images, args.firsts, args.seconds, args.totals};
}

struct contacts find_contacts(struct gpu_run *run, const struct device_image *image,
                              gpu_address labels, uint32_t label_count, gpu_address item_starts)
{
    if (label_count < 2)
        return (struct contacts){0};
    return add_up(run, list_patches(run, image, labels, 0), label_count, label_count, item_starts,
                  image->items);
}

struct contacts find_overlaps(struct gpu_run *run, const struct device_image *image,
                              gpu_address labels, uint32_t label_count, gpu_address others,
                              uint32_t other_count)
{
    if (label_count == 0 || other_count == 0)
        return (struct contacts){0};
    return add_up(run, list_patches(run, image, labels, others), label_count, other_count, 0, 1);
}
