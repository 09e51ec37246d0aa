// Pixels to planes of bits, and to the values of their runs. A piece of work is a few blocks.
#include "api/core/runs/words.h"
#include "pipelines/values/parallel.h"

enum { PIECE_BLOCKS = 2 };

enum test { TEST_NONZERO, TEST_NONZERO_FLOAT, TEST_CHANGED };

struct packing {
    const uint8_t *pixels;
    size_t count, row;
    unsigned size;
    enum test test;
    uint64_t *plane;
    uint32_t *block_runs; // for TEST_CHANGED
};

// One byte for each pixel of a word, which compilers turn into vector instructions. A float is
// neither zero nor NaN if its bits, less the sign, are from 1 to those of infinity.
#define FLAG_PIXELS(type, infinity)                                                                \
    for (int i = 0; i < WORD_PIXELS; i++) {                                                        \
        const type *pixel = (const type *)pixels + i;                                              \
        flags[i] = -(test == TEST_CHANGED   ? pixel[0] != pixel[-1]                                \
                     : test == TEST_NONZERO ? pixel[0] != 0                                        \
                                            : (type)((type)(*pixel << 1) - 1) < (infinity) << 1);  \
    }

INLINE uint64_t bits_of(const uint8_t flags[WORD_PIXELS])
{
    uint64_t bits = 0;
#ifdef RUNS_X86
    for (int i = 0; i < WORD_PIXELS; i += 16)
        bits |= (uint64_t)_mm_movemask_epi8(_mm_loadu_si128((const __m128i *)(flags + i))) << i;
#else
    for (int i = 0; i < WORD_PIXELS; i += 8) {
        uint64_t eight;
        memcpy(&eight, flags + i, sizeof eight);
        bits |= (eight & 0x8040201008040201) * 0x0101010101010101 >> 56 << i;
    }
#endif
    return bits;
}

INLINE uint64_t test_word(unsigned size, enum test test, const void *pixels)
{
    uint8_t flags[WORD_PIXELS];
    if (size == 1)
        FLAG_PIXELS(uint8_t, 0x7f)
    else if (size == 2)
        FLAG_PIXELS(uint16_t, 0x7c00)
    else if (size == 4)
        FLAG_PIXELS(uint32_t, UINT32_C(0x7f800000))
    else
        FLAG_PIXELS(uint64_t, UINT64_C(0x7ff0000000000000))
    return bits_of(flags);
}

INLINE void pack_block(unsigned size, enum test test, const struct packing *packing, size_t block)
{
    const size_t count = packing->count, first = block * BLOCK_WORDS;
    const size_t end = lesser(first + BLOCK_WORDS, divide_up(count, WORD_PIXELS));
    struct row_starts rows = row_starts_from(first, packing->row);
    uint32_t runs = 0;
    for (size_t word = first; word < end; word++) {
        const uint8_t *pixels = packing->pixels + word * WORD_PIXELS * size;
        size_t left = count - word * WORD_PIXELS;
        uint64_t padded[1 + WORD_PIXELS];
        if (!word || left < WORD_PIXELS) { // it lacks the pixel before it, or some of its own
            size_t before = word ? size : 0;
            memset(padded, 0, sizeof padded);
            memcpy((uint8_t *)&padded[1] - before, pixels - before,
                   before + lesser(left, WORD_PIXELS) * size);
            pixels = (const uint8_t *)&padded[1];
        }
        uint64_t bits = test_word(size, test, pixels);
        if (test == TEST_CHANGED) {
            bits = (bits | row_starts_next(&rows)) & real_bits(word, count);
            runs += (uint32_t)__builtin_popcountll(bits);
        }
        packing->plane[word] = bits;
    }
    if (test == TEST_CHANGED)
        packing->block_runs[block] = runs;
}

INLINE void pack_piece(const struct packing *packing, size_t piece)
{
    size_t end = lesser((piece + 1) * PIECE_BLOCKS, divide_up(packing->count, RUNS_BLOCK_PIXELS));
    for (size_t block = piece * PIECE_BLOCKS; block < end; block++) {
        if (packing->test == TEST_NONZERO)
            FOR_SIZE(packing->size, pack_block, TEST_NONZERO, packing, block);
        else if (packing->test == TEST_NONZERO_FLOAT)
            FOR_SIZE(packing->size, pack_block, TEST_NONZERO_FLOAT, packing, block);
        else
            FOR_SIZE(packing->size, pack_block, TEST_CHANGED, packing, block);
    }
}

static void pack_piece_plainly(void *packing, size_t piece)
{
    pack_piece(packing, piece);
}

WITH_AVX2 static void pack_piece_with_avx2(void *packing, size_t piece)
{
    pack_piece(packing, piece);
}

static void pack(struct packing packing, unsigned threads)
{
    parallel_finish(
        &(struct parallel_loop){.work = HAS_AVX2 ? pack_piece_with_avx2 : pack_piece_plainly,
                                .context = &packing,
                                .count = divide_up(packing.count, PIECE_BLOCKS * RUNS_BLOCK_PIXELS),
                                .threads = threads});
}

void runs_pack_mask(const void *pixels, size_t count, unsigned size, bool is_float, uint64_t *mask,
                    unsigned threads)
{
    enum test test = is_float ? TEST_NONZERO_FLOAT : TEST_NONZERO;
    pack((struct packing){pixels, count, count, size, test, mask, NULL}, threads);
}

size_t runs_pack_breaks(const void *pixels, size_t count, unsigned size, size_t row,
                        uint64_t *breaks, uint32_t *index, unsigned threads)
{
    pack((struct packing){pixels, count, row, size, TEST_CHANGED, breaks, index}, threads);
    size_t total = 0;
    for (size_t block = 0; block < divide_up(count, RUNS_BLOCK_PIXELS); block++) {
        size_t runs = index[block];
        index[block] = (uint32_t)total;
        total += runs;
    }
    return total;
}

struct gathering {
    const uint8_t *pixels;
    size_t words;
    unsigned size;
    const uint64_t *breaks;
    const uint32_t *index;
    uint8_t *values;
};

INLINE void gather_values(unsigned size, struct gathering gathering, size_t piece)
{
    size_t first = piece * PIECE_BLOCKS * BLOCK_WORDS;
    size_t end = lesser(first + PIECE_BLOCKS * BLOCK_WORDS, gathering.words);
    uint8_t *value = gathering.values + (size_t)gathering.index[piece * PIECE_BLOCKS] * size;
    for (size_t word = first; word < end; word++) {
        for (uint64_t bits = gathering.breaks[word]; bits; bits &= bits - 1, value += size) {
            size_t pixel = word * WORD_PIXELS + (size_t)__builtin_ctzll(bits);
            memcpy(value, gathering.pixels + pixel * size, size);
        }
    }
}

static void gather_piece(void *context, size_t piece)
{
    const struct gathering *gathering = context;
    FOR_SIZE(gathering->size, gather_values, *gathering, piece);
}

void runs_pack_values(const void *pixels, size_t count, unsigned size, const uint64_t *breaks,
                      const uint32_t *index, void *values, unsigned threads)
{
    struct gathering gathering = {pixels, divide_up(count, WORD_PIXELS), size, breaks, index,
                                  values};
    parallel_finish(
        &(struct parallel_loop){.work = gather_piece,
                                .context = &gathering,
                                .count = divide_up(count, PIECE_BLOCKS * RUNS_BLOCK_PIXELS),
                                .threads = threads});
}
