// Passes over finished labels, whichever algorithm made them.
#pragma once

#include "pipelines/passes/passes.h"
#include "shaders/components/args.h"

// Those of an image count from 1 through its whole batch, and those of a graph from 0.
struct components {
    const struct device_image *image; // NULL for a graph
    gpu_address labels;               // a graph's. For an image's, call dense_labels
    uint32_t element_count, count;

    // The rest are an image's.
    struct label_runs runs;
    bool touching;      // two components may share a face
    bool some_dropped;  // so that some runs have the label 0
    gpu_address values; // from find_values, or 0 if the image's first pixel in each will do
};

// The values that `values=` names, as keys of the image's type. Without `keys`, it is all of them.
struct classes {
    gpu_address keys;
    uint32_t count;
};

// A word for each pixel or vertex, made on first use.
gpu_address dense_labels(struct gpu_run *run, struct components *components);

// The same, for a caller who wants them as they are now, whatever later passes do.
gpu_address take_dense_labels(struct gpu_run *run, struct components *components);
// Gives an image's components other pixels, from a word for each. They may then touch.
void replace_labels(struct gpu_run *run, struct components *components, gpu_address labels);
// An image whose foreground is the pixels that have a label.
struct device_image image_of_labels(struct gpu_run *run, struct components *components);

// Two words for each component: what `image` holds at the first of its pixels that is set in the
// flat plane `own`. A component with no such pixel gets the first in its image of the batch.
gpu_address find_values(struct gpu_run *run, const struct components *components,
                        const struct device_image *image, gpu_address own);

// Returns a record for each component, as shaders/components/args.h lays it out:
// FULL_RECORD words with `geometry`, which only images have, and otherwise SHORT_RECORD.
gpu_address measure_components(struct gpu_run *run, const struct components *components,
                               bool geometry);

// A word for each component of an image: all ones if it touches an end of one of `axes`, a set of
// enum axis_bit, and otherwise 0. An axis of length 1 has no ends.
gpu_address flag_border(struct gpu_run *run, const struct components *components, unsigned axes);

// Gives component c the number numbers[c], which count from 0, so that there are `count` left.
void merge_components(struct gpu_run *run, struct components *components, gpu_address numbers,
                      uint32_t count);

// Keeps the components whose word in `flags` is 1, and renumbers them. It overwrites the flags,
// and one word more.
void keep_components(struct gpu_run *run, struct components *components, gpu_address flags);

// How the components of a batch fall among its images.
struct batch_items {
    gpu_address starts;   // for each image and one past the last, the components before it
    gpu_address counts;   // for each image
    gpu_address greatest; // of the counts
    gpu_address records;
    uint32_t record_words;
};
struct batch_items find_batch_items(struct gpu_run *run, const struct components *components,
                                    gpu_address records, bool geometry);

// Returns `count` of an image's labels at `label_bytes` each, counting from 1 in each image if
// there are `items`.
gpu_address finish_labels(struct gpu_run *run, const struct components *components,
                          const struct batch_items *items, gpu_address labels, uint32_t count,
                          unsigned label_bytes);

// Makes one component of all those of an image with the same value, in ascending order of value.
void merge_equal_values(struct gpu_run *run, struct components *components);

// Drops what the filter says, and renumbers the rest. Of equal sizes `largest` keeps the earliest.
void apply_filter(struct gpu_run *run, struct components *components,
                  const struct component_filter *filter);
// The same, but the components of other classes all stay, and do not compete for `largest`.
void filter_classes(struct gpu_run *run, struct components *components,
                    const struct component_filter *filter, struct classes classes);

static inline uint32_t item_count_of(const struct components *components)
{
    return components->image ? components->image->items : 1;
}

static inline uint32_t item_size_of(const struct components *components)
{
    return components->element_count ? components->element_count / item_count_of(components) : 1;
}
