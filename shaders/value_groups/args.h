#ifndef SHADERS_VALUE_GROUPS_ARGS_H
#define SHADERS_VALUE_GROUPS_ARGS_H
#include "shaders/common/image_args.h"

// What the members of a group share. Pixels with no value are in an image past the last.
#define GROUP_KEY 0U // two words
#define GROUP_ITEM 2U
#define GROUP_WORDS 3U

struct group_args {
    STRUCT(pixel_source) source;
    Words pixels; // of the members, unless every pixel is one
    Words order;  // the members, as sorted so far
    Words keys;   // to sort by; at the end, what each group shares
    Words heads;  // a flag for each place in `order` where a group starts, and then their sums
    Words groups, starts;
    uint32_t item_size, item_count;
};

#endif
