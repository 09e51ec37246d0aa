#include "api/decode/graph/dense_ids.h"

// The ids from `lowest + 32 * index`. A lookup needs both fields, so they share a cache line.
struct word {
    uint32_t present;
    uint32_t before; // how many ids the earlier words have
};

// The compiler's built-in is a library call unless the build assumes a newer processor.
static uint32_t count_bits(uint32_t bits)
{
    bits -= bits >> 1 & 0x55555555U;
    bits = (bits & 0x33333333U) + (bits >> 2 & 0x33333333U);
    return ((bits + (bits >> 4)) & 0x0F0F0F0FU) * 0x01010101U >> 24;
}

static void widen_range(const struct id_list *list, uint32_t *lowest, uint32_t *highest)
{
    uint32_t low = *lowest, high = *highest;
    for (size_t i = 0; i < list->count; i++) {
        low = list->items[i] < low ? list->items[i] : low;
        high = list->items[i] > high ? list->items[i] : high;
    }
    *lowest = low;
    *highest = high;
}

static void mark(struct word *words, const struct id_list *list, uint32_t lowest)
{
    for (size_t i = 0; i < list->count; i++) {
        uint32_t offset = list->items[i] - lowest;
        words[offset / 32].present |= 1U << offset % 32;
    }
}

static bool list_ids(struct arena *arena, const struct word *words, size_t word_count,
                     uint32_t lowest, struct vertex_ids *ids)
{
    int64_t *integers = arena_alloc(arena, ids->count * sizeof *integers);
    ids->kind = IDS_INTEGER;
    ids->integers = integers;
    for (size_t i = 0; integers && i < word_count; i++)
        for (uint32_t bits = words[i].present; bits; bits &= bits - 1)
            *integers++ = lowest + (int64_t)i * 32 + __builtin_ctz(bits);
    return integers != NULL;
}

bool rank_dense_ids(struct decoding *decoding, struct id_list *ends, const struct id_list *loners,
                    struct vertex_ids *ids, bool *done)
{
    size_t total = ends->count + loners->count;
    uint32_t lowest = total > 0 ? UINT32_MAX : 0, highest = 0;
    widen_range(ends, &lowest, &highest);
    widen_range(loners, &lowest, &highest);
    size_t word_count = (highest - lowest) / 32 + 1;
    *done = word_count <= total / 2 + 128;
    if (!*done)
        return true;

    struct word *words = arena_zeroed(decoding->arena, word_count, sizeof *words);
    if (!words)
        return false;
    mark(words, ends, lowest);
    mark(words, loners, lowest);
    uint64_t count = 0;
    for (size_t i = 0; i < word_count; i++) {
        words[i].before = (uint32_t)count;
        count += count_bits(words[i].present);
    }
    if (!check_vertex_count(decoding, count))
        return false;

    *ids = (struct vertex_ids){.kind = IDS_RANGE, .count = (uint32_t)count};
    uint32_t *items = ends->items;
    if (count == 0 || count - 1 == highest - lowest) {
        ids->first = lowest;
        for (size_t i = 0; lowest > 0 && i < ends->count; i++)
            items[i] -= lowest;
    } else {
        if (!list_ids(decoding->arena, words, word_count, lowest, ids))
            return false;
        for (size_t i = 0; i < ends->count; i++) {
            uint32_t offset = items[i] - lowest;
            struct word word = words[offset / 32];
            items[i] = word.before + count_bits(word.present & ((1U << offset % 32) - 1));
        }
    }
    arena_free(decoding->arena, words);
    return true;
}
