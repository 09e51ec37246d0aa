#include "api/formats/decode/picture/exif.h"

#include <tiff.h>

enum { ENTRY_SIZE = 12, VALUE_AT = 8 };

// 0 past the end.
static size_t number_at(struct bytes exif, size_t at, size_t size)
{
    size_t number = 0;
    for (size_t i = 0; at + size <= exif.size && i < size; i++)
        number = number << 8 | exif.data[exif.data[0] == 'M' ? at + i : at + size - 1 - i];
    return number;
}

void take_exif_orientation(struct bytes exif, struct raster *raster)
{
    size_t directory = number_at(exif, 4, 4), count = number_at(exif, directory, 2);
    for (size_t i = 0, at = directory + 2; i < count; i++, at += ENTRY_SIZE) {
        size_t value = number_at(exif, at + VALUE_AT, 2);
        if (number_at(exif, at, 2) == TIFFTAG_ORIENTATION && value && value <= LAST_ORIENTATION)
            raster->geometry.orientation = (uint8_t)value;
    }
}
