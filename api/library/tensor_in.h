// A caller's DLPack tensor as an array for the readers. One in row-major order stays where it lies.
#pragma once

#include "api/formats/decode/decode.h"
#include "api/skerry.h"

// DLPack 0.8 added this, and Debian 12 has 0.6.
enum { DLPACK_BOOL = 6 };

static inline bool is_on_cuda(const DLTensor *tensor)
{
    return tensor &&
           (tensor->device.device_type == kDLCUDA || tensor->device.device_type == kDLCUDAManaged);
}

// A tensor of CUDA's is read once `stream` has written it. With `stays`, it joins the arena's
// exchange, and the host must not read the array's data. On NULL, arena->failure says why.
const struct stored_array *array_from_tensor(const DLTensor *tensor, void *stream, bool stays,
                                             struct arena *arena);
