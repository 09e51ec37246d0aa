// Arrays to and from the runs format (docs/runs-format.md). The Python client calls these too.
// Pixels are in row-major order and aligned to their size, which is 1, 2, 4 or 8 bytes.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define RUNS_EXPORT __attribute__((visibility("default")))

enum { RUNS_BLOCK_PIXELS = 32768, RUNS_MAX_RANK = 4 };

// How many threads to give the functions below, for work on this many bytes.
RUNS_EXPORT unsigned runs_threads(size_t bytes);

// Copies an array with any strides, in bytes, into row-major order.
RUNS_EXPORT void runs_flatten(const void *array, const size_t shape[RUNS_MAX_RANK],
                              const ptrdiff_t strides[RUNS_MAX_RANK], unsigned size, void *pixels,
                              unsigned threads);

// Sets the bit of each pixel that is neither zero nor NaN.
RUNS_EXPORT void runs_pack_mask(const void *pixels, size_t count, unsigned size, bool is_float,
                                uint64_t *mask, unsigned threads);

// Sets the bit of each pixel that starts a row or differs from the one before, and fills the
// index. Returns how many there are.
RUNS_EXPORT size_t runs_pack_breaks(const void *pixels, size_t count, unsigned size, size_t row,
                                    uint64_t *breaks, uint32_t *index, unsigned threads);

// Copies out the pixels at those breaks.
RUNS_EXPORT void runs_pack_values(const void *pixels, size_t count, unsigned size,
                                  const uint64_t *breaks, const uint32_t *index, void *values,
                                  unsigned threads);

// Has the system supply the pages of new memory, whose contents are lost.
RUNS_EXPORT void runs_touch(void *memory, size_t size, unsigned threads);

// The buffers must be as long as `pixel_count` implies. What they hold is not trusted.
struct runs_layout {
    const uint32_t *index;
    const uint64_t *mask, *breaks; // either may be NULL
    size_t pixel_count, row, run_count;
};

struct runs_canvas {
    struct runs_layout layout;
    void *pixels;
    unsigned size, value_size, threads;
    bool damaged;
    struct runs_band *band; // the one being painted; NULL at first
};

// Waits for the band before, and starts to paint these blocks in the background. `values` has the
// value of the last run before them, and then the `value_count` that start in them.
RUNS_EXPORT void runs_paint(struct runs_canvas *canvas, size_t first_block, size_t end_block,
                            const void *values, size_t value_count);

// Waits for the last band. Returns whether the planes, the index and the values agreed in all.
RUNS_EXPORT bool runs_finish(struct runs_canvas *canvas);

// Paints every block from the runs' values alone, and returns as runs_finish does.
bool runs_paint_all(struct runs_canvas *canvas, const void *values);

// Replaces each pixel's number by that of its run, from 1, or by 0 outside the mask. It is quickest
// in ascending order. Returns false if a number is out of range.
RUNS_EXPORT bool runs_of_pixels(const struct runs_layout *layout, uint64_t *numbers, size_t count);

// Replaces each run's number, from 0, by that of its first pixel. Returns false unless the numbers
// ascend and are in range.
RUNS_EXPORT bool runs_first_pixels(const struct runs_layout *layout, uint64_t *numbers,
                                   size_t count);
