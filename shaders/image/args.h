#ifndef SHADERS_IMAGE_ARGS_H
#define SHADERS_IMAGE_ARGS_H
#include "shaders/common/image_args.h"

#define PACK_SHARERS 4U // invocations that make one word, eight pixels each

struct pack_args {
    STRUCT(pixel_source) source;
    Words foreground, joins;
    uint32_t width, height, depth, row_words, word_count;
};

struct flatten_args {
    Words rows, plane;
    uint32_t width, pixel_count;
};

#endif
