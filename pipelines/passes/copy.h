// Copies within device memory. A shader does it, since NVIDIA's vkCmdCopyBuffer is far slower.
#pragma once

#include "pipelines/gpu/run.h"

// The two ranges must not overlap.
void copy_words(struct gpu_run *run, gpu_address to, gpu_address from, uint64_t count);
