// An image on the device, and its bit planes.
#include "pipelines/passes/passes.h"
#include "shaders.h"
#include "shaders/image/args.h"

static unsigned reach_of(unsigned connectivity)
{
    return connectivity == 26 ? 3 : connectivity == 8 || connectivity == 18 ? 2 : 1;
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
                                 .row_words = (uint32_t)divide_up(end[-1], 32),
                                 .volume = volume,
                                 .by_value = job->rule.by_value,
                                 .reach = reach_of(job->connectivity),
                                 .periodic = job->periodic};
    uint64_t rows = image.count ? image.count / image.width : 0;
    uint64_t packed_bytes = rows * divide_up(image.width, 8);
    image.word_count = (uint32_t)(rows * image.row_words);
    image.format = describe_pixels(raster, &job->rule, &image.source);
    image.source.pixels = gpu_upload(
        run, raster->pixels,
        raster->packed ? packed_bytes : (uint64_t)image.count * dtypes[raster->dtype].size);
    if (raster->opaque)
        image.source.opaque = gpu_upload(run, raster->opaque, packed_bytes);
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
    bool joins = image->by_value;
    struct gpu_kernel pack = {
        .name = "pack_pixels",
        .shader = &shader_image_pack,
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
    gpu_dispatch(run, &pack, &args, (uint64_t)image->word_count * PACK_SHARERS);
    return (struct image_planes){args.foreground, args.joins};
}
