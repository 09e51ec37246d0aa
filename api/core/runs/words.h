// What packing and painting share: pixels in words of 64, and code built for each size and CPU.
#pragma once

#include <string.h>

#include "api/core/runs/runs.h"

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "The planes and values are used as they lie on the wire, which is little-endian."
#endif

// A loop is written once as INLINE, and compiled both plainly and inside a WITH_AVX2 function.
#define INLINE static inline __attribute__((always_inline))

#if defined(__x86_64__) && !defined(RUNS_PORTABLE)
#include <immintrin.h>
#define RUNS_X86
#define WITH_AVX2 __attribute__((target("avx2,popcnt")))
#define HAS_AVX2 __builtin_cpu_supports("avx2")
#else
#define WITH_AVX2
#define HAS_AVX2 false
#endif

// Calls an INLINE function with `size` as a constant first argument.
#define FOR_SIZE(size, function, ...)                                                              \
    ((size) == 1   ? function(1, __VA_ARGS__)                                                      \
     : (size) == 2 ? function(2, __VA_ARGS__)                                                      \
     : (size) == 4 ? function(4, __VA_ARGS__)                                                      \
                   : function(8, __VA_ARGS__))

enum { WORD_PIXELS = 64, BLOCK_WORDS = RUNS_BLOCK_PIXELS / WORD_PIXELS };

INLINE size_t lesser(size_t a, size_t b)
{
    return a < b ? a : b;
}

INLINE size_t divide_up(size_t count, size_t unit)
{
    return count / unit + (count % unit != 0);
}

// The bits of a word that stand for pixels, of which there are `count` in all.
INLINE uint64_t real_bits(size_t word, size_t count)
{
    size_t left = count - word * WORD_PIXELS;
    return left < WORD_PIXELS ? (UINT64_C(1) << left) - 1 : UINT64_MAX;
}

// Gives the pixels that start a row, word after word, with no division.
struct row_starts {
    uint64_t pattern; // for a word that opens with one
    size_t next;      // from the start of the coming word
    size_t row, shortfall;
};

INLINE struct row_starts row_starts_from(size_t word, size_t row)
{
    struct row_starts rows = {
        .next = (row - word * WORD_PIXELS % row) % row, .row = row, .shortfall = WORD_PIXELS % row};
    for (size_t bit = 0; bit < WORD_PIXELS; bit += row)
        rows.pattern |= UINT64_C(1) << bit;
    return rows;
}

INLINE uint64_t row_starts_next(struct row_starts *rows)
{
    uint64_t bits = rows->next < WORD_PIXELS ? rows->pattern << rows->next : 0;
    rows->next += (rows->next < rows->shortfall ? rows->row : 0) - rows->shortfall;
    return bits;
}
