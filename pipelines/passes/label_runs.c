#include "pipelines/passes/label_runs.h"

#include "shaders.h"

struct run_planes find_image_runs(struct gpu_run *run, const struct device_image *image,
                                  struct image_planes packed, gpu_address total)
{
    if (!packed.foreground || image->width % 32 != 0) {
        struct device_image row = image_as_row(image);
        packed = pack_image(run, &row);
    }
    struct start_args args = {.mask = packed.foreground,
                              .breaks = packed.joins,
                              .pixel_count = image->count,
                              .row = image->width};
    return find_run_starts(run, args, image->by_value ? BREAKS_WHERE_CLEAR : BREAKS_NONE, total);
}

struct label_runs runs_of_image(struct gpu_run *run, const struct device_image *image)
{
    gpu_address total = gpu_alloc_words(run, 1);
    struct label_runs runs = {.planes =
                                  find_image_runs(run, image, (struct image_planes){0}, total)};
    runs.count = gpu_read_word(run, total);
    return runs;
}

static gpu_address sample(struct gpu_run *run, const struct device_image *image,
                          struct sample_args args, uint32_t count)
{
    struct gpu_kernel kernel = {.name = "sample_labels",
                                .shader = &shader_label_runs_sample,
                                .constants = {!args.runs.mask}};
    args.samples = gpu_alloc_words(run, count);
    gpu_dispatch(run, &kernel, &args, divide_up(image->count, 32));
    return args.samples;
}

struct label_runs runs_of_labels(struct gpu_run *run, const struct device_image *image,
                                 gpu_address labels)
{
    struct device_image as_pixels = squeeze_image(image, NULL);
    as_pixels.by_value = true;
    as_pixels.format = sizeof(uint32_t);
    as_pixels.source = (struct pixel_source){.pixels = labels};
    struct label_runs runs = runs_of_image(run, &as_pixels);
    struct sample_args args = {.wanted = runs.planes.starts, .labels = labels};
    runs.labels = sample(run, image, args, runs.count);
    return runs;
}

gpu_address sample_labels(struct gpu_run *run, const struct device_image *image,
                          const struct label_runs *runs, const struct run_planes *wanted,
                          uint32_t count)
{
    struct sample_args args = {
        .runs = runs->planes, .wanted = wanted->starts, .labels = runs->labels};
    return sample(run, image, args, count);
}
