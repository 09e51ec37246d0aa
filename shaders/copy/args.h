#ifndef SHADERS_COPY_ARGS_H
#define SHADERS_COPY_ARGS_H
#include "shaders/common/types.h"

#define COPIED_AT_ONCE 4U // words, by one invocation

struct copy_args {
    Words to, from;
    uint32_t count;
};

#endif
