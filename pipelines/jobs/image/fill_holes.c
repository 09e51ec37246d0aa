// A hole is a component of the background, joined by faces, that does not reach the border. Its rim
// is the pixels beside it. By value, a hole is filled if its rim has one value, or else if one
// piece of its rim encloses it alone. That piece is its wall, and the rest of the rim lies within
// that.
#include "pipelines/jobs/image/fill_holes.h"

#include "shaders.h"
#include "shaders/holes/args.h"

extern const struct algorithm runs_algorithm;

struct holes {
    struct gpu_run *run;
    const struct hole_rule *rule;
    struct device_image mask, inverse;
    struct components background; // of `inverse`
    gpu_address states;           // for each of those
};

gpu_address foreground_of(struct gpu_run *run, const struct device_image *image)
{
    struct device_image row = image_as_row(image);
    row.by_value = false;
    return pack_image(run, &row).foreground;
}

struct components components_of(struct gpu_run *run, const struct device_image *image)
{
    struct labelling found = {.runs_wanted = true};
    if (image->count)
        runs_algorithm.label_image(run, image, &found);
    return (struct components){.image = image,
                               .element_count = image->count,
                               .count = found.runs.component_count,
                               .runs = found.runs,
                               .touching = image->by_value};
}

static unsigned long_axes_of(const struct device_image *image)
{
    return (image->width > 1 ? AXIS_X : 0) | (image->height > 1 ? AXIS_Y : 0) |
           (image->depth > 1 ? AXIS_Z : 0);
}

// The first states, in which whatever is no hole, or too large a one, stays open.
static void flag_open(struct holes *holes)
{
    static const struct gpu_kernel flag_large = {.name = "flag_large_holes",
                                                 .shader = &shader_holes_flag_large};
    const struct components *background = &holes->background;
    unsigned bordered = long_axes_of(&holes->mask) & ~holes->mask.periodic;
    holes->states = flag_border(holes->run, background, bordered);
    // Where there is no border, the background of an empty image is still no hole.
    uint32_t all = item_size_of(background), largest = holes->rule->largest;
    if (largest < all || !bordered) {
        struct hole_size_args args = {measure_components(holes->run, background, false),
                                      holes->states, largest < all ? largest : all - 1};
        gpu_dispatch(holes->run, &flag_large, &args, background->count);
    }
}

static void find_holes(struct holes *holes, const struct device_image *image)
{
    holes->mask = holes->inverse = image_of_mask(image, foreground_of(holes->run, image));
    holes->inverse.source.inside = !holes->mask.source.inside;
    holes->inverse.reach = 1;
    holes->background = components_of(holes->run, &holes->inverse);
    flag_open(holes);
}

static void free_labels(struct gpu_run *run, const struct components *components)
{
    gpu_free(run, components->labels);
    gpu_free(run, components->runs.labels);
}

static void read_rims(const struct holes *holes, const struct device_image *image,
                      const struct rim_args *args)
{
    struct gpu_kernel read = {.name = "read_rims",
                              .shader = &shader_holes_read_rims,
                              .constants = {image->format, args->walls != 0}};
    gpu_dispatch(holes->run, &read, args, image->count);
}

// Gives the holes whose rims are mixed a new start, with the pixels of their walls alone.
static void read_walls(struct holes *holes, const struct device_image *image, struct rim_args rims)
{
    static const struct gpu_kernel name_regions = {.name = "name_regions",
                                                   .shader = &shader_holes_name_regions};
    static const struct gpu_kernel find_blocks = {
        .name = "find_blocks", .shader = &shader_holes_find_blocks, .resumable = true};
    static const struct gpu_kernel find_walls = {.name = "find_walls",
                                                 .shader = &shader_holes_find_walls};
    struct gpu_run *run = holes->run;
    struct device_image joined = *image;
    joined.reach = image->volume ? 3 : 2;
    joined.format = (image->format & ~FORMAT_DELTA) | FORMAT_ALPHA;
    joined.source.opaque = holes->mask.source.pixels;
    struct components pieces = components_of(run, &joined);

    // Where every axis wraps, the seam of one stands in for the outside.
    unsigned long_axes = long_axes_of(image), bordered = long_axes & ~image->periodic;
    unsigned parent_axis = (unsigned)__builtin_ctz(bordered ? bordered : long_axes);
    struct region_args args = {.holes = rims.holes,
                               .states = holes->states,
                               .hole_records = measure_components(run, &holes->background, false),
                               .piece_records = measure_components(run, &pieces, false),
                               .regions = dense_labels(run, &pieces),
                               .blocks = gpu_alloc_words(run, (uint64_t)image->count + 1),
                               .walls = gpu_alloc_words(run, holes->background.count),
                               .grid = rims.grid,
                               .bordered = bordered | 1U << parent_axis,
                               .parent_axis = parent_axis};
    gpu_dispatch(run, &name_regions, &args, image->count);
    gpu_dispatch(run, &find_blocks, &args, image->count);
    gpu_dispatch(run, &find_walls, &args, holes->background.count);
    rims.regions = args.regions;
    rims.walls = args.walls;
    read_rims(holes, image, &rims);
    gpu_free(run, args.blocks);
    free_labels(run, &pieces);
}

// Leaves in each state the pixel whose value fills the hole.
static void choose_donors(struct holes *holes, const struct device_image *image)
{
    struct gpu_run *run = holes->run;
    struct rim_args rims = {.source = image->source,
                            .holes = dense_labels(run, &holes->background),
                            .states = holes->states,
                            .any_mixed = gpu_alloc_filled(run, 1, 0),
                            .grid = pixel_grid_of(image)};
    read_rims(holes, image, &rims);
    if (gpu_read_word(run, rims.any_mixed))
        read_walls(holes, image, rims);

    struct classes classes = holes->rule->classes;
    struct gpu_kernel spare = {.name = "spare_other_classes",
                               .shader = &shader_holes_spare_other_classes,
                               .constants = {image->format}};
    struct class_args args = {image->source, classes.keys, 0, holes->states, classes.count};
    if (classes.keys)
        gpu_dispatch(run, &spare, &args, holes->background.count);
}

static void fill_plane(const struct holes *holes, gpu_address plane, bool by_value)
{
    struct gpu_kernel fill = {
        .name = "fill_holes", .shader = &shader_holes_fill_plane, .constants = {by_value}};
    struct hole_args args = {holes->background.runs.planes, holes->background.runs.labels,
                             holes->states, holes->rule->allowed, plane};
    gpu_dispatch(holes->run, &fill, &args, divide_up(holes->mask.count, 32));
}

// Returns a copy of the image's pixels.
static gpu_address fill_from_donors(const struct holes *holes, const struct device_image *image)
{
    struct gpu_kernel fill = {
        .name = "fill_holes", .shader = &shader_holes_fill_values, .constants = {image->format}};
    unsigned size = image->format & FORMAT_SIZE;
    uint64_t words = divide_up((uint64_t)image->count * (size ? 8 * size : 1), 32);
    struct hole_value_args args = {.source = image->source,
                                   .holes = holes->background.labels,
                                   .states = holes->states,
                                   .allowed = holes->rule->allowed,
                                   .filled = gpu_alloc_words(holes->run, words),
                                   .pixel_count = image->count};
    gpu_dispatch(holes->run, &fill, &args, size == sizeof(uint64_t) ? image->count : words);
    return args.filled;
}

static struct device_image fill_by_value(struct holes *holes, const struct device_image *image)
{
    struct device_image filled = *image;
    choose_donors(holes, image);
    filled.source.pixels = fill_from_donors(holes, image);
    if (image->format & FORMAT_ALPHA) {
        uint64_t plane_words = divide_up(image->count, 32);
        filled.source.opaque = gpu_alloc_words(holes->run, plane_words);
        copy_words(holes->run, filled.source.opaque, image->source.opaque, plane_words);
        fill_plane(holes, filled.source.opaque, true);
    }
    return filled;
}

struct device_image fill_holes(struct gpu_run *run, const struct device_image *image,
                               const struct hole_rule *rule)
{
    struct holes holes = {.run = run, .rule = rule};
    find_holes(&holes, image);
    struct device_image filled = holes.mask;
    if (image->by_value)
        filled = fill_by_value(&holes, image);
    else
        fill_plane(&holes, filled.source.pixels, false);
    free_labels(run, &holes.background);
    return filled;
}

void fill_holes_left(struct gpu_run *run, struct components *components,
                     const struct hole_rule *rule)
{
    struct holes holes = {.run = run, .rule = rule};
    struct device_image labels = image_of_labels(run, components);
    find_holes(&holes, &labels);
    choose_donors(&holes, components->image);
    replace_labels(run, components, fill_from_donors(&holes, &labels));
    free_labels(run, &holes.background);
}
