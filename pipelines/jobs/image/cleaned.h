// The input's pixels again: without what was dropped, or as a picture to draw on.
#pragma once

#include "pipelines/jobs/image/objects.h"

// `thresholds` are Otsu's, as a key for each image, or NULL.
void task_add_cleaned(struct task *task, const struct device_image *input, struct objects *objects,
                      const uint64_t *thresholds);

// Adds `backdrop`: 0xRRGGBB for each pixel. Grey runs from the least value to the greatest.
void task_add_backdrop(struct task *task, const struct device_image *input);
