// What the reader and the writer of NIfTI files share.
#pragma once

#include <nifti2_io.h>

#include "pipelines/values/dtype.h"

// A header's `dim` and `pixdim` list the axes in this order, fastest first, after their count.
enum { NIFTI_X = 1, NIFTI_Y, NIFTI_Z, NIFTI_TIME, NIFTI_CHANNEL, NIFTI_MAX_AXES = 7 };

enum { NIFTI_EXTENDER_SIZE = 4 }; // follows the header, and is 0 if no extensions do

// DT_UNKNOWN for bool and float16, which NIfTI lacks.
static inline int nifti_code_of(enum dtype dtype)
{
    static const int codes[DTYPE_COUNT] = {
        [DTYPE_UINT8] = DT_UINT8,    [DTYPE_UINT16] = DT_UINT16, [DTYPE_UINT32] = DT_UINT32,
        [DTYPE_UINT64] = DT_UINT64,  [DTYPE_INT8] = DT_INT8,     [DTYPE_INT16] = DT_INT16,
        [DTYPE_INT32] = DT_INT32,    [DTYPE_INT64] = DT_INT64,   [DTYPE_FLOAT32] = DT_FLOAT32,
        [DTYPE_FLOAT64] = DT_FLOAT64};
    return codes[dtype];
}

// "" unless it is a unit of length.
static inline const char *nifti_unit_name(int code)
{
    return code >= NIFTI_UNITS_METER && code <= NIFTI_UNITS_MICRON ? nifti_units_string(code) : "";
}

// What a reply keeps of a NIfTI input.
struct kept_header {
    nifti_image image;      // with no file name and no list of extensions, it points to nothing
    const void *extensions; // as in a little-endian file, after the extender
    size_t extensions_size;
};
