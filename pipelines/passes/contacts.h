// The pairs of components that share faces.
#pragma once

#include "pipelines/passes/image.h"

// Columns of int32, sorted by image, by the lesser label and then by the greater.
struct contacts {
    uint32_t count;
    gpu_address images; // of a batch
    gpu_address lesser, greater, faces;
};

// `labels` are int32, from 1 to `label_count` through all images. With `item_starts`, the result
// counts from 1 in each. Takes two round trips.
struct contacts find_contacts(struct gpu_run *run, const struct device_image *image,
                              gpu_address labels, uint32_t label_count, gpu_address item_starts);
