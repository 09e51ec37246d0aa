// An image on the device, and its bit planes.
#include <string.h>

#include "pipelines/passes/passes.h"
#include "pipelines/values/runs.h"
#include "shaders.h"
#include "shaders/image/args.h"

static unsigned reach_of(unsigned connectivity)
{
    return connectivity == 26 ? 3 : connectivity == 8 || connectivity == 18 ? 2 : 1;
}

static void count_words(struct device_image *image)
{
    image->row_words = (uint32_t)divide_up(image->width, 32);
    image->word_count = image->count ? image->count / image->width * image->row_words : 0;
}

struct device_image squeeze_image(const struct device_image *image, uint32_t axes[3])
{
    const uint32_t lengths[] = {image->width, image->height, image->depth};
    uint32_t order[3], long_axes = 0;
    for (uint32_t axis = 0; axis < 3; axis++)
        if (lengths[axis] != 1)
            order[long_axes++] = axis;
    for (uint32_t axis = 0, placed = long_axes; axis < 3; axis++)
        if (lengths[axis] == 1)
            order[placed++] = axis;

    struct device_image squeezed = *image;
    squeezed.width = lengths[order[0]];
    squeezed.height = lengths[order[1]];
    squeezed.depth = lengths[order[2]];
    squeezed.volume = long_axes == 3;
    squeezed.reach = image->reach == 3 && !squeezed.volume ? 2 : image->reach;
    squeezed.periodic = 0;
    for (uint32_t axis = 0; axis < long_axes; axis++)
        squeezed.periodic |= (image->periodic >> order[axis] & 1) << axis;
    count_words(&squeezed);
    if (axes)
        memcpy(axes, order, sizeof order);
    return squeezed;
}

struct device_image image_as_row(const struct device_image *image)
{
    struct device_image row = *image;
    row.width = image->count;
    row.height = row.depth = row.items = row.reach = 1;
    row.volume = false;
    count_words(&row);
    return row;
}

struct device_image image_of_mask(const struct device_image *image, gpu_address plane)
{
    struct device_image mask = *image;
    mask.by_value = false;
    mask.format = 0;
    mask.source = (struct pixel_source){.pixels = plane, .bit_values = MASK_BIT_VALUES};
    return mask;
}

struct pixel_grid pixel_grid_of(const struct device_image *image)
{
    return (struct pixel_grid){image->width, image->height, image->depth,
                               (uint32_t)divide_up(image->count, 32)};
}

// Takes rows of bits as a raster holds them, and returns a flat plane.
static gpu_address upload_bits(struct gpu_run *run, const struct device_image *image,
                               const void *rows)
{
    static const struct gpu_kernel flatten = {.name = "flatten_bits",
                                              .shader = &shader_image_flatten_bits};
    uint64_t row_count = image->count ? image->count / image->width : 0;
    uint64_t words = divide_up(image->count, 32);
    struct flatten_args args = {gpu_upload(run, rows, row_count * divide_up(image->width, 8)),
                                gpu_alloc_words(run, words), image->width, image->count};
    gpu_dispatch(run, &flatten, &args, words);
    gpu_free(run, args.rows);
    return args.plane;
}

static gpu_address upload_runs(struct gpu_run *run, struct device_image *image,
                               const struct raster_runs *runs)
{
    uint64_t plane_bytes = divide_up(image->count, 8);
    gpu_address mask = runs->mask ? gpu_upload(run, runs->mask, plane_bytes) : 0;
    gpu_address breaks =
        runs->breaks && runs->value_size ? gpu_upload(run, runs->breaks, plane_bytes) : 0;
    gpu_address values =
        runs->value_size ? gpu_upload(run, runs->values, (uint64_t)runs->count * runs->value_size)
                         : 0;
    if (!runs->mask)
        mask = gpu_alloc_filled(run, divide_up(image->count, 32), UINT32_MAX);
    if (runs->value_size == 0)
        return mask;
    struct start_args args = {
        .mask = mask, .breaks = breaks, .pixel_count = image->count, .row = runs->row};
    image->sent = find_run_starts(run, args, runs->breaks ? BREAKS_WHERE_SET : BREAKS_NONE,
                                  gpu_alloc_words(run, 1));
    return paint_runs(run, &image->sent, image->count, values, runs->value_size,
                      image->format & FORMAT_SIZE);
}

struct device_image upload_image(struct gpu_run *run, const struct job *job)
{
    const struct raster *raster = job->raster;
    const uint32_t *end = raster->shape + raster->rank;
    bool volume = raster->rank - job->batch == 3;
    struct device_image image = {.width = end[-1],
                                 .height = end[-2],
                                 .depth = volume ? end[-3] : 1,
                                 .items = job->batch ? raster->shape[0] : 1,
                                 .count = (uint32_t)raster_size(raster),
                                 .volume = volume,
                                 .by_value = job->rule.by_value,
                                 .reach = reach_of(job->connectivity),
                                 .periodic = job->periodic};
    count_words(&image);
    image.format = describe_pixels(raster, &job->rule, &image.source);
    if (raster->runs)
        image.source.pixels = upload_runs(run, &image, raster->runs);
    else if (raster->packed)
        image.source.pixels = upload_bits(run, &image, raster->pixels);
    else
        image.source.pixels =
            gpu_upload(run, raster->pixels, (uint64_t)image.count * dtypes[raster->dtype].size);
    if (raster->opaque)
        image.source.opaque = upload_bits(run, &image, raster->opaque);
    return image;
}

// As shaders/common/neighbours.glsl counts them: one for each earlier neighbour.
static unsigned join_plane_count(const struct device_image *image)
{
    static const unsigned flat[] = {2, 4}, solid[] = {3, 9, 13};
    return (image->volume ? solid : flat)[image->reach - 1];
}

struct image_planes pack_image(struct gpu_run *run, const struct device_image *image)
{
    bool joins = image->by_value, by_words = packs_by_words(image);
    struct gpu_kernel pack = {
        .name = "pack_pixels",
        .shader = by_words ? &shader_image_pack_words : &shader_image_pack,
        .constants = {image->format, joins, joins && image->volume, joins ? image->reach : 1}};
    struct pack_args args = {.source = image->source,
                             .foreground = gpu_alloc_words(run, image->word_count),
                             .width = image->width,
                             .height = image->height,
                             .depth = image->depth,
                             .row_words = image->row_words,
                             .word_count = image->word_count};
    if (joins)
        args.joins = gpu_alloc_words(run, (uint64_t)image->word_count * join_plane_count(image));
    gpu_dispatch(run, &pack, &args, (uint64_t)image->word_count * (by_words ? 1 : PACK_SHARERS));
    return (struct image_planes){args.foreground, args.joins};
}
