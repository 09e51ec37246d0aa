// The tags that a TIFF reply keeps from a TIFF input.
#pragma once

#include <stddef.h>
#include <tiff.h>

enum { MAX_KEPT_TAGS = 8 };

struct kept_tag {
    uint16_t number;
    TIFFDataType type; // ASCII, SHORT or DOUBLE
    uint32_t count;
    const void *values;
};

struct kept_tags {
    size_t count;
    struct kept_tag tags[MAX_KEPT_TAGS]; // by rising number
};

static inline size_t kept_tag_size(const struct kept_tag *tag)
{
    return (size_t)tag->count * (tag->type == TIFF_DOUBLE ? 8 : tag->type == TIFF_SHORT ? 2 : 1);
}
