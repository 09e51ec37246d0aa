// The extremes and the exact sums of pixels' values, for each component or each image of a batch.
#pragma once

#include "pipelines/passes/image.h"
#include "shaders/measure/args.h"

// Rows as shaders/measure/args.h lays them out.
struct intensity_tallies {
    gpu_address leads; // 0 if the type needs none
    gpu_address tallies;
    unsigned term_words, square_words, count_words, axes, row_words;
};

// `labels` are int32, from 1 to `count`, with 0 for none. Pixels that hold no data are left out.
// `axes` is 0, or how many a weighted centroid has.
struct intensity_tallies tally_intensities(struct gpu_run *run, const struct device_image *image,
                                           gpu_address labels, uint32_t count, unsigned axes);

// The words of a row that belong to one of those axes, with x as 0.
static inline unsigned axis_words_at(const struct intensity_tallies *layout, unsigned axis)
{
    return INTENSITY_MAXIMA + layout->term_words + layout->square_words + layout->count_words +
           axis * (COORDINATE_WORDS + layout->term_words + 1);
}

// Returns MEDIAN_WORDS for each component, with the keys of its two middle intensities.
gpu_address find_medians(struct gpu_run *run, const struct device_image *image, gpu_address labels,
                         uint32_t count);

// The extremes alone, of each image's finite and opaque pixels.
struct intensity_tallies tally_ranges(struct gpu_run *run, const struct device_image *image);

// With no pixels, `least` is the greater.
struct key_range {
    uint64_t least, greatest;
};

// From one row of each, on the host. `lead` is NULL if there are no leads.
struct key_range key_range_of(const uint32_t *lead, const uint32_t *tally);
