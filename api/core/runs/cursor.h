// Reads the planes forwards from the start of a block, and gives the pixels that start runs.
#pragma once

#include "api/core/runs/words.h"

struct cursor {
    struct runs_layout layout;
    size_t word;
    uint64_t carry; // whether the pixel before is in the mask
    struct row_starts rows;
};

struct word {
    uint64_t mask, starts;
};

INLINE struct cursor cursor_at(const struct runs_layout *layout, size_t block)
{
    size_t word = block * BLOCK_WORDS;
    uint64_t carry = word && layout->mask ? layout->mask[word - 1] >> 63 : 1;
    return (struct cursor){*layout, word, carry, row_starts_from(word, layout->row)};
}

INLINE struct word cursor_next(struct cursor *cursor)
{
    const struct runs_layout *layout = &cursor->layout;
    size_t word = cursor->word++;
    uint64_t mask = real_bits(word, layout->pixel_count);
    if (layout->mask)
        mask &= layout->mask[word];
    uint64_t breaks = row_starts_next(&cursor->rows) | ~(mask << 1 | cursor->carry);
    if (layout->breaks)
        breaks |= layout->breaks[word];
    cursor->carry = mask >> 63;
    return (struct word){mask, mask & breaks};
}
