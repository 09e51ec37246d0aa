#include "pipelines/passes/intensity.h"

#include "pipelines/passes/key_values.h"
#include "pipelines/passes/pixel_walk.h"
#include "shaders.h"

static bool needs_leads(uint32_t format)
{
    return format & FORMAT_FLOAT || (format & FORMAT_SIZE) == 8;
}

// Without `labels`, a row is an image.
static struct intensity_tallies tally(struct gpu_run *run, const struct device_image *image,
                                      gpu_address labels, uint32_t rows,
                                      struct intensity_tallies out)
{
    uint32_t format = image->format & ~FORMAT_DELTA;
    struct intensity_args args = {
        .source = image->source, .labels = labels, .walk = pixel_walk_of(image)};
    if (needs_leads(format)) {
        struct gpu_kernel lead = {.name = "lead_intensities",
                                  .shader = &shader_measure_intensity,
                                  .constants = {format, true, !labels}};
        out.leads = args.tallies = gpu_alloc_filled(run, (uint64_t)rows * LEAD_WORDS, 0);
        gpu_dispatch_groups(run, &lead, &args, pixel_walk_groups(args.walk));
    }
    struct gpu_kernel sum = {.name = labels ? "tally_intensities" : "tally_ranges",
                             .shader = &shader_measure_intensity,
                             .constants = {format, false, !labels, out.term_words, out.square_words,
                                           out.count_words, out.axes}};
    out.row_words = axis_words_at(&out, out.axes);
    args.leads = out.leads;
    out.tallies = args.tallies = gpu_alloc_filled(run, (uint64_t)rows * out.row_words, 0);
    gpu_dispatch_groups(run, &sum, &args, pixel_walk_groups(args.walk));
    return out;
}

struct intensity_tallies tally_intensities(struct gpu_run *run, const struct device_image *image,
                                           gpu_address labels, uint32_t count, unsigned axes)
{
    // A sum has a word more than its terms, since there are fewer than 2^32 of them.
    unsigned size = needs_leads(image->format) ? 8 : image->format & FORMAT_SIZE;
    return tally(run, image, labels, count,
                 (struct intensity_tallies){.term_words = size == 8 ? 3 : 2,
                                            .square_words = size > 2 ? size / 2 + 1 : 2,
                                            .count_words = (image->format & FORMAT_ALPHA) != 0,
                                            .axes = axes});
}

gpu_address find_medians(struct gpu_run *run, const struct device_image *image, gpu_address labels,
                         uint32_t count)
{
    static const struct gpu_kernel pick = {.name = "pick_median_digits",
                                           .shader = &shader_measure_pick_digits};
    struct gpu_kernel count_digits = {.name = "count_median_digits",
                                      .shader = &shader_measure_count_digits,
                                      .constants = {image->format & ~FORMAT_DELTA}};
    struct median_args args = {.source = image->source,
                               .labels = labels,
                               .medians = gpu_alloc_filled(run, (uint64_t)count * MEDIAN_WORDS, 0),
                               .tallies =
                                   gpu_alloc_filled(run, (uint64_t)count * 2 * MEDIAN_DIGITS, 0),
                               .walk = pixel_walk_of(image),
                               .is_first_round = true};
    unsigned size = image->format & FORMAT_SIZE;
    for (args.shift = size ? 8 * size : 8; args.shift > 0; args.is_first_round = false) {
        args.shift -= MEDIAN_DIGIT_BITS;
        gpu_dispatch_groups(run, &count_digits, &args, pixel_walk_groups(args.walk));
        gpu_dispatch(run, &pick, &args, count);
    }
    gpu_free(run, args.tallies);
    return args.medians;
}

struct intensity_tallies tally_ranges(struct gpu_run *run, const struct device_image *image)
{
    return tally(run, image, 0, image->items, (struct intensity_tallies){0});
}

struct key_range key_range_of(const uint32_t *lead, const uint32_t *tally)
{
    return (struct key_range){
        key_of_words(~tally[INTENSITY_NOT_LEAST], lead ? ~lead[INTENSITY_NOT_LEAST] : 0),
        key_of_words(tally[INTENSITY_GREATEST], lead ? lead[INTENSITY_GREATEST] : 0)};
}
