// The pairs of components that share faces, or pixels.
#pragma once

#include "pipelines/passes/image.h"

// Columns of int32, sorted by image, by the first label and then by the second.
struct contacts {
    uint32_t count;
    gpu_address images; // of a batch
    gpu_address firsts, seconds, totals;
};

// `labels` are int32, from 1 to `label_count` through all images. With `item_starts`, the result
// counts from 1 in each. The first label is the lesser, and the totals are of faces. Takes two
// round trips.
struct contacts find_contacts(struct gpu_run *run, const struct device_image *image,
                              gpu_address labels, uint32_t label_count, gpu_address item_starts);

// The pairs of a label and one of `others` that lie on the same pixels, with totals of those.
struct contacts find_overlaps(struct gpu_run *run, const struct device_image *image,
                              gpu_address labels, uint32_t label_count, gpu_address others,
                              uint32_t other_count);
