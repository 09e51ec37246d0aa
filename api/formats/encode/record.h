// For the few fixed records that frame an array in a zip or TIFF file.
#pragma once

#include <stdint.h>
#include <string.h>

// Writes the low `size` bytes of a value, little-endian, and moves past them.
static inline void put(uint8_t **at, uint64_t value, size_t size)
{
    memcpy(*at, &value, size);
    *at += size;
}
