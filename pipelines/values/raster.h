// An image in host memory. It is a view: the request's arena owns the bytes.
#pragma once

#include "pipelines/values/dtype.h"

enum { MAX_RANK = 4 }; // a batch of volumes

struct raster_runs;
struct kept_tags;
struct kept_header;

enum { ORIENTATION_AS_STORED = 1, LAST_ORIENTATION = 8 };

enum world { WORLD_NONE, WORLD_SCANNER, WORLD_MAP };

// Where the pixels lie in a scanner's or a map's coordinates.
struct placement {
    enum world world;
    uint32_t system;    // a map's EPSG code, or 0 if none is given
    double origin[3];   // the centre of the first pixel
    double steps[3][3]; // to the next pixel along the raster's x, y and z
};

// What a file says of its pixels. It serves the input, the second inputs and the reply.
struct geometry {
    double spacing[MAX_RANK]; // a pixel's size along each axis of the raster; 0 where none is given
    char unit[16];            // of the spacing, in ASCII: "um", "mm"; "" if none is named
    double rival_spacing[3];  // z, y and x as the file also states them, if that differs; else 0
    struct placement placement;
    // How a picture is turned to be shown: 1 to 8, as in TIFF and Exif. 0 for a plain array.
    uint8_t orientation;

    // The value that stands for no data in the file, as the bytes of one of the raster's pixels.
    // `cleaned` gives it to the pixels that hold no data; without one they get the background.
    bool has_no_data;
    uint64_t no_data;

    // These are only handed on to a reply in the same format.
    double print_resolution[2]; // y and x, or 0. It says nothing of the subject
    unsigned print_unit;        // TIFF's ResolutionUnit
    const uint16_t *palette;    // for pixels that are indices: the reds, greens and blues of all
    const struct kept_tags *tiff_tags;
    const struct kept_header *nifti_header;
};

// Pixels in row-major order, little-endian, at any alignment.
struct raster {
    const void *pixels;
    const struct raster_runs *runs; // if set, it stands for `pixels`, which is NULL
    enum dtype dtype;
    unsigned rank; // 2 to MAX_RANK
    uint32_t shape[MAX_RANK];

    // One bit a pixel: the leftmost is a byte's highest bit, and each row starts on a byte.
    // A bit stands for bit_values[bit], and `dtype` is DTYPE_UINT8 or DTYPE_BOOL.
    bool packed;
    uint8_t bit_values[2];

    // R, G and B in one value, R highest: 8 bits each in a uint32, or 16 each in a uint64.
    // The bits above R are 0.
    bool colour;

    // Which pixels hold data, laid out like packed pixels; NULL if all do. Transparency, a TIFF's
    // mask, a no-data value and a masked array all clear a pixel's bit. Such a pixel is in no
    // component and is never measured.
    const uint8_t *opaque;
    bool
        transparent; // those pixels are a drawing's background, so they may be filled. Others never

    struct geometry geometry;
};

// Of a row of packed pixels, or of `opaque`.
static inline unsigned row_bit(const uint8_t *row, size_t x)
{
    return row[x / 8] >> (7 - x % 8) & 1;
}

static inline void clear_row_bit(uint8_t *row, size_t x)
{
    row[x / 8] &= (uint8_t) ~(0x80u >> x % 8);
}

static inline uint64_t raster_size(const struct raster *raster)
{
    uint64_t size = 1;
    for (unsigned axis = 0; axis < raster->rank; axis++)
        size *= raster->shape[axis];
    return size;
}
