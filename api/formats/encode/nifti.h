#pragma once

#include "api/formats/encode/encode.h"

// Writes `main`, which has an entry for each pixel of an image, as one uncompressed .nii file.
encoder encode_nifti;
