// Chooses the components to keep: by the border, by size, and then the largest of the rest.
#include "pipelines/passes/components.h"
#include "pipelines/passes/sort.h"
#include "pipelines/passes/value_groups.h"
#include "shaders.h"

static const struct gpu_kernel list_firsts = {.name = "list_firsts",
                                              .shader = &shader_components_list_firsts};
static const struct gpu_kernel flag_kept = {.name = "flag_kept",
                                            .shader = &shader_components_flag_kept};
static const struct gpu_kernel key_by_group = {.name = "key_by_group",
                                               .shader = &shader_components_key_by_group};
static const struct gpu_kernel flag_smaller = {.name = "flag_smaller",
                                               .shader = &shader_components_flag_smaller};

static struct value_groups
group_components(struct gpu_run *run, const struct components *components, gpu_address records)
{
    struct select_args args = {.records = records,
                               .keys = gpu_alloc_words(run, components->count),
                               .record_words = SHORT_RECORD};
    gpu_dispatch(run, &list_firsts, &args, components->count);
    return group_by_value(run, components->image, args.keys, components->count);
}

void merge_equal_values(struct gpu_run *run, struct components *components)
{
    if (components->count == 0)
        return;
    struct value_groups values =
        group_components(run, components, measure_components(run, components, false));
    merge_components(run, components, values.groups, values.count);
}

static void sort_by(struct gpu_run *run, struct sortable *sorted, uint32_t greatest_key,
                    struct select_args *args)
{
    radix_sort(run, sorted, 0, bit_length(greatest_key));
    args->keys = sorted->keys;
    args->order = sorted->values;
}

// Both sorts are stable, so each group ends in falling size, with ties in their first order.
static void keep_largest(struct gpu_run *run, const struct components *components, bool per_value,
                         struct select_args *args)
{
    uint32_t group_count = item_count_of(components);
    if (per_value) {
        struct value_groups values = group_components(run, components, args->records);
        args->groups = values.groups;
        group_count = values.count;
    }
    struct sortable sorted = {
        .keys = args->keys, .values = args->order, .key_words = 1, .count = components->count};
    sort_by(run, &sorted, args->item_size, args);
    gpu_dispatch(run, &key_by_group, args, components->count);
    sort_by(run, &sorted, group_count - 1, args);
    gpu_dispatch(run, &flag_smaller, args, components->count);
}

static gpu_address flag_other_classes(struct gpu_run *run, const struct components *components,
                                      gpu_address records, struct classes classes)
{
    struct gpu_kernel flag = {.name = "flag_other_classes",
                              .shader = &shader_components_flag_other_classes,
                              .constants = {components->image->format}};
    struct class_args args = {components->image->source, classes.keys, records,
                              gpu_alloc_words(run, components->count), classes.count};
    gpu_dispatch(run, &flag, &args, components->count);
    return args.flags;
}

void filter_classes(struct gpu_run *run, struct components *components,
                    const struct component_filter *filter, struct classes classes)
{
    if (components->count == 0)
        return;
    struct select_args args = {.records = measure_components(run, components, false),
                               .kept = gpu_alloc_words(run, (uint64_t)components->count + 1),
                               .item_size = item_size_of(components),
                               .record_words = SHORT_RECORD,
                               .min_size = filter->min_size,
                               .max_size = filter->max_size ? filter->max_size : UINT32_MAX,
                               .largest = filter->largest};
    if (classes.keys)
        args.exempt = flag_other_classes(run, components, args.records, classes);
    if (filter->clear_border)
        args.excluded = flag_border(run, components, filter->clear_border);
    if (filter->largest) {
        args.keys = gpu_alloc_words(run, components->count);
        args.order = gpu_alloc_words(run, components->count);
    }
    gpu_dispatch(run, &flag_kept, &args, components->count);
    if (filter->largest)
        keep_largest(run, components, filter->per_value, &args);
    keep_components(run, components, args.kept);
}

void apply_filter(struct gpu_run *run, struct components *components,
                  const struct component_filter *filter)
{
    filter_classes(run, components, filter, (struct classes){0});
}
