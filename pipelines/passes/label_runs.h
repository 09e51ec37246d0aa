// Labels as runs: flat bit planes, and a label for each run. docs/runs-format.md defines a run.
// The passes after an algorithm work on these, at a cost that does not depend on the shape.
#pragma once

#include "pipelines/passes/image.h"

// The runs of a squeezed image's foreground, counted and not yet labelled.
struct label_runs runs_of_image(struct gpu_run *run, const struct device_image *image);

// Their planes alone, with no round trip: their number is left in `total`. `packed` are the
// image's own planes, which serve where they are flat.
struct run_planes find_image_runs(struct gpu_run *run, const struct device_image *image,
                                  struct image_planes packed, gpu_address total);

// Dense labels as runs.
struct label_runs runs_of_labels(struct gpu_run *run, const struct device_image *image,
                                 gpu_address labels);

// The label at the first pixel of each of the `count` runs in `wanted`.
gpu_address sample_labels(struct gpu_run *run, const struct device_image *image,
                          const struct label_runs *runs, const struct run_planes *wanted,
                          uint32_t count);
