// Arrow's C data interface. Its specification fixes these layouts, for projects to declare as
// theirs.
#pragma once

#include <stdint.h>

struct ArrowSchema {
    const char *format, *name, *metadata;
    int64_t flags, n_children;
    struct ArrowSchema **children, *dictionary;
    void (*release)(struct ArrowSchema *);
    void *private_data;
};

struct ArrowArray {
    int64_t length, null_count, offset, n_buffers, n_children;
    const void **buffers;
    struct ArrowArray **children, *dictionary;
    void (*release)(struct ArrowArray *);
    void *private_data;
};

// The format of each enum dtype. Arrow's own booleans are bits, so ours count as bytes.
#define ARROW_NUMBER_FORMATS "CCSILcsilefg"
