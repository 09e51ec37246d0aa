// A hole is a component of the background, joined by faces, that does not reach the border.
// By value it is filled only if all the pixels beside it are equal.
#include "pipelines/jobs/fill_holes.h"

#include "pipelines/passes/components.h"
#include "shaders.h"
#include "shaders/holes/args.h"

extern const struct algorithm runs_algorithm;

// The first states, in which whatever is no hole, or too large a one, stays open.
static gpu_address flag_open(struct gpu_run *run, const struct components *background,
                             uint32_t largest)
{
    static const struct gpu_kernel flag_large = {.name = "flag_large_holes",
                                                 .shader = &shader_holes_flag_large};
    const struct device_image *image = background->image;
    unsigned axes = AXIS_X | AXIS_Y | (image->volume ? AXIS_Z : 0);
    struct hole_size_args args = {.states = flag_border(run, background, axes & ~image->periodic),
                                  .largest = largest};
    if (largest < item_size_of(background)) {
        args.records = measure_components(run, background, false);
        gpu_dispatch(run, &flag_large, &args, background->count);
    }
    return args.states;
}

static void fill_plane(struct gpu_run *run, struct hole_args args, gpu_address plane, bool by_value)
{
    struct gpu_kernel fill = {
        .name = "fill_holes", .shader = &shader_holes_fill_plane, .constants = {by_value}};
    args.filled = plane;
    gpu_dispatch(run, &fill, &args, divide_up(args.pixel_count, 32));
}

static struct device_image fill_by_value(struct gpu_run *run, const struct device_image *image,
                                         struct hole_args args)
{
    struct gpu_kernel read_rims = {
        .name = "read_rims", .shader = &shader_holes_read_rims, .constants = {image->format}};
    struct gpu_kernel fill_values = {
        .name = "fill_holes", .shader = &shader_holes_fill_values, .constants = {image->format}};
    struct rim_args rims = {args.runs, args.labels, args.states, image->source,
                            pixel_grid_of(image)};
    gpu_dispatch(run, &read_rims, &rims, image->count);

    struct device_image filled = *image;
    unsigned size = image->format & FORMAT_SIZE;
    uint64_t words = divide_up((uint64_t)image->count * (size ? 8 * size : 1), 32);
    filled.source.pixels = args.filled = gpu_alloc_words(run, words);
    gpu_dispatch(run, &fill_values, &args, size == sizeof(uint64_t) ? image->count : words);
    if (image->format & FORMAT_ALPHA) {
        uint64_t plane_words = divide_up(image->count, 32);
        filled.source.opaque = gpu_alloc_words(run, plane_words);
        copy_words(run, filled.source.opaque, image->source.opaque, plane_words);
        fill_plane(run, args, filled.source.opaque, true);
    }
    return filled;
}

struct device_image fill_holes(struct gpu_run *run, const struct device_image *image,
                               uint32_t largest)
{
    struct device_image row = image_as_row(image);
    row.by_value = false;
    struct device_image mask = image_of_mask(image, pack_image(run, &row).foreground);
    struct device_image inverse = mask;
    inverse.source.inside = !mask.source.inside;
    inverse.reach = 1;

    struct labelling found = {.runs_wanted = true};
    runs_algorithm.label_image(run, &inverse, &found);
    struct components background = {.image = &inverse,
                                    .element_count = image->count,
                                    .count = found.runs.component_count,
                                    .runs = found.runs};
    struct hole_args args = {.runs = found.runs.planes,
                             .labels = found.runs.labels,
                             .states = flag_open(run, &background, largest),
                             .source = image->source,
                             .pixel_count = image->count};
    struct device_image filled = mask;
    if (image->by_value)
        filled = fill_by_value(run, image, args);
    else
        fill_plane(run, args, mask.source.pixels, false);
    gpu_free(run, found.runs.labels);
    return filled;
}
