#pragma once

#include "pipelines/passes/passes.h"

// The part of `runs` for images that would leave most of each tile empty. Takes a squeezed image,
// and always gives its labels as runs.
void label_thin_image(struct gpu_run *run, const struct device_image *image, struct labelling *out);
