// A scan's voxel size, and its place in the scanner.
#pragma once

#include "api/formats/common/nifti_types.h"
#include "pipelines/values/raster.h"

// For a raster that has its shape.
void take_nifti_geometry(const struct kept_header *header, struct raster *raster);
