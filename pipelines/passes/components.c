#include "pipelines/passes/components.h"

#include "shaders.h"

static const struct gpu_kernel find_starts = {.name = "find_item_starts",
                                              .shader = &shader_components_find_item_starts};
static const struct gpu_kernel count_larger = {.name = "count_larger",
                                               .shader = &shader_components_count_larger};
static const struct gpu_kernel raise_cut = {.name = "raise_cut",
                                            .shader = &shader_components_raise_cut};
static const struct gpu_kernel flag_ties = {.name = "flag_ties",
                                            .shader = &shader_components_flag_ties};
static const struct gpu_kernel flag_kept = {.name = "flag_kept",
                                            .shader = &shader_components_flag_kept};
static const struct gpu_kernel drop_components = {.name = "drop_components",
                                                  .shader = &shader_components_drop_components};

static uint32_t first_label_of(const struct components *components)
{
    return components->image ? 1 : 0;
}

static uint32_t item_count_of(const struct components *components)
{
    return components->image ? components->image->items : 1;
}

static uint32_t item_size_of(const struct components *components)
{
    return components->element_count ? components->element_count / item_count_of(components) : 1;
}

gpu_address measure_components(struct gpu_run *run, const struct components *components,
                               bool geometry)
{
    const struct device_image *image = components->image;
    uint64_t words = (uint64_t)components->count * (geometry ? FULL_RECORD : SHORT_RECORD);
    // A graph's labels are walked as if they were an image one tile wide.
    struct measure_args args = {
        .labels = components->labels,
        .records = gpu_alloc_filled(run, words, 0),
        .element_count = components->element_count,
        .first_label = first_label_of(components),
        .width = image ? image->width : MEASURE_COLUMNS,
        .height =
            image ? image->height : (uint32_t)divide_up(components->element_count, MEASURE_COLUMNS),
        .depth = image ? image->depth : 1,
        .volume = image && image->volume};
    struct gpu_kernel measure = {.name = "measure_components",
                                 .shader = &shader_components_measure,
                                 .group_size = MEASURE_COLUMNS,
                                 .constants = {geometry}};
    gpu_dispatch_groups(run, &measure, &args,
                        divide_up(args.width, MEASURE_COLUMNS) *
                            divide_up(args.height, MEASURE_ROWS) * args.depth *
                            item_count_of(components));
    if (geometry && image && image->by_value) {
        struct gpu_kernel read_values = {.name = "read_values",
                                         .shader = &shader_components_read_values,
                                         .constants = {image->format}};
        struct value_args values = {image->source, args.records, image->width};
        gpu_dispatch(run, &read_values, &values, components->count);
    }
    return args.records;
}

gpu_address find_item_starts(struct gpu_run *run, const struct components *components,
                             gpu_address records, bool geometry)
{
    uint64_t start_count = (uint64_t)item_count_of(components) + 1;
    struct select_args args = {.records = records,
                               .item_starts = gpu_alloc_words(run, start_count),
                               .component_count = components->count,
                               .item_size = item_size_of(components),
                               .record_words = geometry ? FULL_RECORD : SHORT_RECORD};
    gpu_dispatch(run, &find_starts, &args, start_count);
    return args.item_starts;
}

// Finds the size of each image's k-th largest component, and ranks those that tie with it.
static void find_cuts(struct gpu_run *run, const struct components *components,
                      struct select_args *args)
{
    uint32_t items = item_count_of(components);
    args->item_starts = find_item_starts(run, components, args->records, false);
    args->cuts = gpu_alloc_filled(run, (uint64_t)items * CUT_WORDS, 0);
    args->ties = gpu_alloc_words(run, (uint64_t)components->count + 1);
    for (args->bit = 1U << (31 - __builtin_clz(args->item_size)); args->bit; args->bit >>= 1) {
        gpu_dispatch(run, &count_larger, args, components->count);
        gpu_dispatch(run, &raise_cut, args, items);
    }
    gpu_dispatch(run, &flag_ties, args, components->count);
    prefix_sum_in_place(run, args->ties, components->count);
}

void filter_components(struct gpu_run *run, struct components *components, uint32_t min_size,
                       uint32_t largest)
{
    struct select_args args = {.records = measure_components(run, components, false),
                               .kept = gpu_alloc_words(run, (uint64_t)components->count + 1),
                               .component_count = components->count,
                               .item_size = item_size_of(components),
                               .record_words = SHORT_RECORD,
                               .min_size = min_size,
                               .largest = largest};
    if (largest)
        find_cuts(run, components, &args);
    gpu_dispatch(run, &flag_kept, &args, components->count);
    prefix_sum_in_place(run, args.kept, components->count);

    struct relabel_args relabel = {.labels = components->labels,
                                   .kept = args.kept,
                                   .element_count = components->element_count,
                                   .first_label = first_label_of(components)};
    gpu_dispatch(run, &drop_components, &relabel, divide_up(components->element_count, 4));
    components->count = gpu_read_word(run, args.kept + components->count * sizeof(uint32_t));
}

gpu_address finish_labels(struct gpu_run *run, const struct components *components,
                          gpu_address item_starts, unsigned label_bytes)
{
    bool narrows = label_bytes < sizeof(int32_t);
    if (!item_starts && !narrows)
        return components->labels;
    struct gpu_kernel finish = {.name = "finish_labels",
                                .shader = &shader_components_finish_labels,
                                .constants = {item_starts != 0, label_bytes}};
    struct relabel_args args = {
        .labels = components->labels,
        .item_starts = item_starts,
        .finished = narrows ? gpu_alloc(run, (uint64_t)components->element_count * label_bytes)
                            : components->labels,
        .element_count = components->element_count,
        .item_size = item_size_of(components)};
    gpu_dispatch(run, &finish, &args, divide_up(components->element_count, 4));
    return args.finished;
}
