// When libdeflate may be used in place of zlib. It is several times faster, but cannot be stopped.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { DEFLATE_BEST_RATIO = 1032 };

// Whether it takes well under a second. The packed size counts too, since a block may be empty.
static inline bool inflates_briefly(uint64_t packed_size, uint64_t size)
{
    return packed_size <= 4 << 20 && size <= 256 << 20;
}
