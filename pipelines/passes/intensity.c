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
    uint32_t format = image->format & ~(FORMAT_DELTA | (labels ? FORMAT_ALPHA : 0));
    struct intensity_args args = {
        .source = image->source, .labels = labels, .walk = pixel_walk_of(image)};
    if (needs_leads(format)) {
        struct gpu_kernel lead = {.name = "lead_intensities",
                                  .shader = &shader_measure_intensity,
                                  .constants = {format, true, !labels}};
        out.leads = args.tallies = gpu_alloc_filled(run, (uint64_t)rows * LEAD_WORDS, 0);
        gpu_dispatch_groups(run, &lead, &args, pixel_walk_groups(args.walk));
    }
    struct gpu_kernel sum = {
        .name = labels ? "tally_intensities" : "tally_ranges",
        .shader = &shader_measure_intensity,
        .constants = {format, false, !labels, out.term_words, out.square_words}};
    out.row_words = INTENSITY_MAXIMA + out.term_words + out.square_words;
    args.leads = out.leads;
    out.tallies = args.tallies = gpu_alloc_filled(run, (uint64_t)rows * out.row_words, 0);
    gpu_dispatch_groups(run, &sum, &args, pixel_walk_groups(args.walk));
    return out;
}

struct intensity_tallies tally_intensities(struct gpu_run *run, const struct device_image *image,
                                           gpu_address labels, uint32_t count)
{
    // A sum has a word more than its terms, since there are fewer than 2^32 of them.
    unsigned size = needs_leads(image->format) ? 8 : image->format & FORMAT_SIZE;
    return tally(run, image, labels, count,
                 (struct intensity_tallies){.term_words = size == 8 ? 3 : 2,
                                            .square_words = size > 2 ? size / 2 + 1 : 2});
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
