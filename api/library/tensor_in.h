// A caller's DLPack tensor as an array for the readers. One in row-major order stays where it lies.
#pragma once

#include "api/formats/decode/decode.h"
#include "api/skerry.h"

// DLPack 0.8 added this, and Debian 12 has 0.6.
enum { DLPACK_BOOL = 6 };

// On NULL, arena->failure says why.
const struct stored_array *array_from_tensor(const DLTensor *tensor, struct arena *arena);
