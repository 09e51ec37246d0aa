#pragma once

#include "pipelines/passes/image.h"

// The image with its holes of up to `largest` pixels filled: a mask, or by value a copy in the
// same format. The original stays as it is.
struct device_image fill_holes(struct gpu_run *run, const struct device_image *image,
                               uint32_t largest);
