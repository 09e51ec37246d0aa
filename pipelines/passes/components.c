#include "pipelines/passes/components.h"

#include "shaders.h"

gpu_address dense_labels(struct gpu_run *run, struct components *components)
{
    if (!components->labels && components->element_count)
        components->labels = paint_runs(run, &components->runs.planes, components->element_count,
                                        components->runs.labels, sizeof(int32_t), sizeof(int32_t));
    return components->labels;
}

gpu_address take_dense_labels(struct gpu_run *run, struct components *components)
{
    gpu_address labels = dense_labels(run, components);
    components->labels = 0;
    return labels;
}

void replace_labels(struct gpu_run *run, struct components *components, gpu_address labels)
{
    gpu_free(run, components->labels);
    gpu_free(run, components->runs.labels);
    components->labels = labels;
    components->runs = runs_of_labels(run, components->image, labels);
    components->touching = true;
    components->some_dropped = false;
}

struct device_image image_of_labels(struct gpu_run *run, struct components *components)
{
    struct device_image image = *components->image;
    image.by_value = false;
    image.format = sizeof(uint32_t);
    image.source = (struct pixel_source){.pixels = dense_labels(run, components)};
    return image;
}

gpu_address find_values(struct gpu_run *run, const struct components *components,
                        const struct device_image *image, gpu_address own)
{
    static const struct gpu_kernel find_firsts = {.name = "find_own_pixels",
                                                  .shader = &shader_components_find_own_pixels};
    struct gpu_kernel read = {.name = "read_own_values",
                              .shader = &shader_components_read_own_values,
                              .constants = {image->format}};
    uint64_t count = components->count;
    struct own_pixel_args firsts = {.runs = components->runs.planes,
                                    .labels = components->runs.labels,
                                    .own = own,
                                    .firsts = gpu_alloc_filled(run, count + image->items, NO_PIXEL),
                                    .component_count = components->count,
                                    .item_size = item_size_of(components)};
    gpu_dispatch(run, &find_firsts, &firsts, divide_up(image->count, 32));
    struct own_value_args values = {image->source, firsts.firsts, gpu_alloc_words(run, 2 * count),
                                    firsts.item_size};
    gpu_dispatch(run, &read, &values, count);
    return values.values;
}

static void measure_vertices(struct gpu_run *run, const struct components *components,
                             gpu_address records)
{
    static const struct gpu_kernel measure = {.name = "measure_components",
                                              .shader = &shader_components_measure_vertices};
    struct measure_vertices_args args = {components->labels, records, components->element_count};
    gpu_dispatch(run, &measure, &args, divide_up(args.vertex_count, MEASURE_VERTICES));
}

static void measure_runs(struct gpu_run *run, const struct components *components,
                         gpu_address records, bool geometry)
{
    const struct device_image *image = components->image;
    struct gpu_kernel measure = {.name = "measure_components",
                                 .shader = &shader_components_measure_runs,
                                 .constants = {!geometry       ? 0
                                               : image->volume ? 3
                                                               : 2}};
    struct measure_runs_args args = {
        .runs = components->runs.planes, .labels = components->runs.labels, .records = records};
    struct device_image squeezed = squeeze_image(image, args.axes);
    args.grid = pixel_grid_of(&squeezed);
    // Any stride is right. A row's makes tiles compact, so that they hold few components.
    bool fills_tiles =
        squeezed.row_words > MEASURE_WORDS && image->count / squeezed.width >= MEASURE_ROWS;
    args.stride = fills_tiles ? squeezed.row_words : MEASURE_WORDS;
    gpu_dispatch_groups(run, &measure, &args,
                        divide_up(args.stride, MEASURE_WORDS) *
                            divide_up(args.grid.word_count, (uint64_t)args.stride * MEASURE_ROWS));
    if (geometry && image->by_value) {
        struct gpu_kernel read_values = {.name = "read_values",
                                         .shader = &shader_components_read_values,
                                         .constants = {image->format, components->values != 0}};
        struct value_args values = {image->source, records, components->values};
        gpu_dispatch(run, &read_values, &values, components->count);
    }
}

gpu_address measure_components(struct gpu_run *run, const struct components *components,
                               bool geometry)
{
    uint64_t words = (uint64_t)components->count * (geometry ? FULL_RECORD : SHORT_RECORD);
    gpu_address records = gpu_alloc_filled(run, words, 0);
    if (components->count && components->image)
        measure_runs(run, components, records, geometry);
    else if (components->count)
        measure_vertices(run, components, records);
    return records;
}

gpu_address flag_border(struct gpu_run *run, const struct components *components, unsigned axes)
{
    static const struct gpu_kernel flag = {.name = "flag_border",
                                           .shader = &shader_components_flag_border};
    uint32_t former_axes[3];
    struct device_image squeezed = squeeze_image(components->image, former_axes);
    struct border_args args = {.runs = components->runs.planes,
                               .labels = components->runs.labels,
                               .touches = gpu_alloc_filled(run, components->count, 0),
                               .grid = pixel_grid_of(&squeezed)};
    const uint32_t lengths[] = {squeezed.width, squeezed.height, squeezed.depth};
    for (unsigned axis = 0; axis < 3; axis++)
        args.axes |= (lengths[axis] > 1 && axes >> former_axes[axis] & 1) << axis;
    gpu_dispatch(run, &flag, &args, args.grid.word_count);
    return args.touches;
}

static void relabel(struct gpu_run *run, struct components *components, gpu_address table,
                    bool drops)
{
    struct gpu_kernel kernel = {
        .name = "relabel", .shader = &shader_components_relabel, .constants = {drops}};
    struct relabel_args args = {components->labels, table, components->element_count, 0};
    if (components->image) {
        args = (struct relabel_args){components->runs.labels, table, components->runs.count, 1};
        gpu_free(run, components->labels);
        components->labels = 0;
    }
    gpu_dispatch(run, &kernel, &args, divide_up(args.label_count, 4));
}

void merge_components(struct gpu_run *run, struct components *components, gpu_address numbers,
                      uint32_t count)
{
    relabel(run, components, numbers, false);
    components->count = count;
}

void keep_components(struct gpu_run *run, struct components *components, gpu_address flags)
{
    prefix_sum_in_place(run, flags, components->count);
    relabel(run, components, flags, true);
    uint32_t count = gpu_read_word(run, flags + components->count * sizeof(uint32_t));
    components->some_dropped |= count < components->count;
    components->count = count;
}

struct batch_items find_batch_items(struct gpu_run *run, const struct components *components,
                                    gpu_address records, bool geometry)
{
    static const struct gpu_kernel find_starts = {.name = "find_item_starts",
                                                  .shader = &shader_components_find_item_starts};
    static const struct gpu_kernel count_in_items = {.name = "count_in_items",
                                                     .shader = &shader_components_count_in_items};
    uint64_t items = item_count_of(components);
    struct item_args args = {.records = records,
                             .item_starts = gpu_alloc_words(run, items + 1),
                             .counts = gpu_alloc_words(run, items),
                             .greatest = gpu_alloc_filled(run, 1, 0),
                             .component_count = components->count,
                             .item_size = item_size_of(components),
                             .record_words = geometry ? FULL_RECORD : SHORT_RECORD};
    gpu_dispatch(run, &find_starts, &args, items + 1);
    gpu_dispatch(run, &count_in_items, &args, items);
    return (struct batch_items){args.item_starts, args.counts, args.greatest, records,
                                args.record_words};
}

gpu_address finish_labels(struct gpu_run *run, const struct components *components,
                          const struct batch_items *items, gpu_address labels, uint32_t count,
                          unsigned label_bytes)
{
    if (!items->starts && label_bytes == sizeof(int32_t))
        return labels;
    struct gpu_kernel finish = {.name = "finish_labels",
                                .shader = &shader_components_finish_labels,
                                .constants = {items->starts != 0, label_bytes}};
    struct item_args args = {.records = items->records,
                             .item_starts = items->starts,
                             .labels = labels,
                             .finished = gpu_alloc(run, (uint64_t)count * label_bytes),
                             .label_count = count,
                             .item_size = item_size_of(components),
                             .record_words = items->record_words};
    gpu_dispatch(run, &finish, &args, divide_up(count, 4));
    return args.finished;
}
