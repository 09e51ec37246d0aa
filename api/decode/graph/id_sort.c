#include "api/decode/graph/id_sort.h"

#include <stdlib.h>
#include <string.h>

// Keys, and beside each the index that it had before the sort.
struct keyed {
    uint64_t *keys;
    uint32_t *origins;
};

static void insertion_sort(struct keyed array, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        uint64_t key = array.keys[i];
        uint32_t origin = array.origins[i];
        size_t at = i;
        for (; at > 0 && array.keys[at - 1] > key; at--) {
            array.keys[at] = array.keys[at - 1];
            array.origins[at] = array.origins[at - 1];
        }
        array.keys[at] = key;
        array.origins[at] = origin;
    }
}

// In place, by the highest eight bits in which the keys differ; so it goes at most eight deep.
// NOLINTNEXTLINE(misc-no-recursion)
static void radix_sort(struct keyed array, size_t count)
{
    enum { BUCKETS = 256, SHORT = 48 };
    if (count <= SHORT) {
        insertion_sort(array, count);
        return;
    }
    uint64_t differing = 0;
    for (size_t i = 0; i < count; i++)
        differing |= array.keys[i] ^ array.keys[0];
    if (differing == 0)
        return;
    int shift = differing < BUCKETS ? 0 : 56 - __builtin_clzll(differing);
    uint32_t next[BUCKETS], stops[BUCKETS] = {0};
    for (size_t i = 0; i < count; i++)
        stops[(uint8_t)(array.keys[i] >> shift)]++;
    for (uint32_t bucket = 0, total = 0; bucket < BUCKETS; bucket++) {
        next[bucket] = total;
        stops[bucket] = total += stops[bucket];
    }
    // Each swap puts one key in its bucket for good. Sweeping, rather than following each
    // displaced key, keeps the swaps independent, so that their cache misses overlap.
    for (bool moved = true; moved;) {
        moved = false;
        for (size_t bucket = 0; bucket < BUCKETS; bucket++) {
            for (uint32_t from = next[bucket]; from < stops[bucket]; from++) {
                uint64_t key = array.keys[from];
                uint32_t origin = array.origins[from], to = next[(uint8_t)(key >> shift)]++;
                array.keys[from] = array.keys[to];
                array.origins[from] = array.origins[to];
                array.keys[to] = key;
                array.origins[to] = origin;
                moved = true;
            }
        }
    }
    for (uint32_t bucket = 0, start = 0; bucket < BUCKETS; start = stops[bucket++])
        radix_sort((struct keyed){array.keys + start, array.origins + start},
                   stops[bucket] - start);
}

// Sorts the keys, and returns where each came from.
static uint32_t *sort_keys(struct arena *arena, uint64_t *keys, uint32_t count)
{
    uint32_t *origins = arena_alloc(arena, count * sizeof *origins);
    if (!origins)
        return NULL;
    for (uint32_t i = 0; i < count; i++)
        origins[i] = i;
    radix_sort((struct keyed){keys, origins}, count);
    return origins;
}

// Frees `origins`.
static uint32_t *invert(struct arena *arena, uint32_t *origins, uint32_t count)
{
    uint32_t *positions = arena_alloc(arena, count * sizeof *positions);
    for (uint32_t i = 0; positions && i < count; i++)
        positions[origins[i]] = i;
    arena_free(arena, origins);
    return positions;
}

uint32_t *sort_integer_ids(struct arena *arena, uint64_t *integers, uint32_t count,
                           bool is_unsigned, struct vertex_ids *ids)
{
    uint64_t sign = is_unsigned ? 0 : (uint64_t)1 << 63;
    for (uint32_t i = 0; i < count; i++)
        integers[i] ^= sign;
    uint32_t *origins = sort_keys(arena, integers, count);
    if (!origins)
        return NULL;
    for (uint32_t i = 0; i < count; i++)
        integers[i] ^= sign;
    *ids = (struct vertex_ids){.kind = IDS_RANGE, .count = count};
    if (count > 0 && !is_unsigned && integers[count - 1] - integers[0] == count - 1) {
        ids->first = (int64_t)integers[0];
    } else if (count > 0) {
        ids->kind = IDS_INTEGER;
        ids->integers = (const int64_t *)integers;
        ids->is_unsigned = is_unsigned;
    }
    return invert(arena, origins, count);
}

struct strings {
    const char *text;
    const uint64_t *offsets;
};

static size_t string_size(const struct strings *strings, uint32_t index)
{
    return strings->offsets[index + 1] - strings->offsets[index];
}

static int compare_strings(const void *left, const void *right, void *context)
{
    const struct strings *strings = context;
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return ids_compare_text(strings->text + strings->offsets[a], string_size(strings, a),
                            strings->text + strings->offsets[b], string_size(strings, b));
}

// How many bytes all of them start with, such as "customer-".
static size_t shared_prefix(const struct strings *strings, uint32_t count)
{
    size_t shared = count > 0 ? string_size(strings, 0) : 0;
    for (uint32_t i = 1; i < count && shared > 0; i++) {
        const char *own = strings->text + strings->offsets[i];
        size_t size = string_size(strings, i), same = 0;
        while (same < shared && same < size && own[same] == strings->text[same])
            same++;
        shared = same;
    }
    return shared;
}

// By the eight bytes after the shared prefix, and then by comparison where those tie.
static uint32_t *order_strings(struct arena *arena, struct strings *strings, uint64_t *keys,
                               uint32_t count)
{
    size_t shared = shared_prefix(strings, count);
    for (uint32_t i = 0; i < count; i++) {
        const uint8_t *own = (const uint8_t *)strings->text + strings->offsets[i];
        size_t size = string_size(strings, i);
        keys[i] = 0;
        for (size_t at = shared; at < shared + sizeof *keys; at++)
            keys[i] = keys[i] << 8 | (at < size ? own[at] : 0U);
    }
    uint32_t *origins = sort_keys(arena, keys, count);
    for (uint32_t start = 0, stop = 0; origins && start < count; start = stop) {
        while (stop < count && keys[stop] == keys[start])
            stop++;
        if (stop - start > 1)
            qsort_r(origins + start, stop - start, sizeof *origins, compare_strings, strings);
    }
    return origins;
}

uint32_t *sort_string_ids(struct arena *arena, const char *text, const uint64_t *offsets,
                          uint32_t count, struct vertex_ids *ids)
{
    struct strings strings = {text, offsets};
    uint64_t *starts = arena_alloc(arena, ((size_t)count + 1) * sizeof *starts); // keys at first
    uint32_t *origins = starts ? order_strings(arena, &strings, starts, count) : NULL;
    char *sorted = origins ? arena_alloc(arena, offsets[count]) : NULL;
    if (!sorted)
        return NULL;
    starts[0] = 0;
    for (uint32_t i = 0; i < count; i++) {
        size_t size = string_size(&strings, origins[i]);
        memcpy(sorted + starts[i], text + offsets[origins[i]], size);
        starts[i + 1] = starts[i] + size;
    }
    *ids =
        (struct vertex_ids){.kind = IDS_STRING, .count = count, .text = sorted, .offsets = starts};
    return invert(arena, origins, count);
}
