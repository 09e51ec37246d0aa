#ifndef SHADERS_STRIDED_ARGS_H
#define SHADERS_STRIDED_ARGS_H
#include "shaders/common/types.h"

#define STRIDED_AXES 4

struct strided_args {
    Words to, from;
    uint32_t shape[STRIDED_AXES];
    uint32_t strides[STRIDED_AXES]; // in elements; a negative one wraps around
    uint32_t first, count;          // where the first element lies, and how many there are
};

#endif
