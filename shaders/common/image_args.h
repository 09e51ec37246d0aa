// How shaders read a caller's pixels. pipelines/passes/image.c fills these in.
#ifndef SHADERS_COMMON_IMAGE_ARGS_H
#define SHADERS_COMMON_IMAGE_ARGS_H
#include "shaders/common/types.h"

// A format is a size, a kind and flags. It is a specialisation constant.
#define FORMAT_SIZE 15U // bytes in a pixel; 0 for a flat bit plane
#define FORMAT_SIGNED 16U
#define FORMAT_FLOAT 32U
#define FORMAT_BOOL 64U
#define FORMAT_LUMA 128U // a colour stands for 1000 times its luma
#define FORMAT_ALPHA 256U
#define FORMAT_DELTA 512U

#define MASK_BIT_VALUES 0x100U // 0 and 1 stand for themselves

// Values are compared as keys: 64-bit unsigned integers in the same order as the values.
// A pixel is foreground when its key's being within [low, high] equals `inside`.
// The range is a single key, or starts at 0.
struct pixel_source {
    Words pixels;
    Words opaque;             // a flat bit plane: pixel i is bit i % 32 of word i / 32
    uint32_t low[2], high[2]; // the lower word first
    uint32_t delta[2];        // a difference of keys, or the bits of a double
    uint32_t inside;
    uint32_t bit_values; // what a packed 0 and 1 stand for, a byte each
};

#endif
