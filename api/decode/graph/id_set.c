#include "api/decode/graph/id_set.h"

#include <inttypes.h>
#include <sys/mman.h>
#include <sys/random.h>

#include "api/decode/graph/id_sort.h"

enum { BATCH = 64, FIRST_SLOT_BITS = 7 };
enum { COMPARED_AT_ONCE = 32 }; // by memcmp, which may thus reach a second cache line

// The hash's highest bits pick the slot, so growing the table never looks at an id.
struct slot {
    uint32_t hash;
    uint32_t taken; // the handle plus 1, or 0 if the slot is free
};

struct lookup {
    uint64_t key; // the integer, or where the string starts in `waiting_text`
    size_t size;
    uint32_t hash;
    struct id_list *list;
    size_t index;
};

struct id_set {
    struct decoding *decoding;
    bool strings;
    uint64_t secret[3];

    struct slot *slots;
    unsigned slot_bits;
    uint32_t count;
    uint64_t *keys; // by handle: the integer, or where the string starts in `text`; one to spare
    struct scratch text;

    struct lookup waiting[BATCH];
    size_t waiting_count;
    struct scratch waiting_text;
    size_t waiting_size;
};

bool check_vertex_count(struct decoding *decoding, uint64_t count)
{
    if (count <= decoding->limits->max_vertices)
        return true;
    return failure_caused(decoding->arena->failure, FAILURE_TOO_LARGE, CAUSE_VERTEX_LIMIT,
                          "The graph has at least %" PRIu64 " vertices, and the limit is %" PRIu64
                          ".",
                          count, decoding->limits->max_vertices);
}

static uint64_t mix(uint64_t a, uint64_t b)
{
    __uint128_t product = (__uint128_t)a * b;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

static uint64_t absorb(const struct id_set *set, uint64_t state, uint64_t word)
{
    return mix(word ^ set->secret[0], state ^ set->secret[1]);
}

static uint32_t finish_hash(const struct id_set *set, uint64_t state)
{
    return (uint32_t)(mix(state ^ set->secret[2], 0x9E3779B97F4A7C15U) >> 32);
}

static size_t home_slot(const struct id_set *set, uint32_t hash)
{
    return hash >> (32 - set->slot_bits);
}

// How many ids fit before the table grows.
static size_t room(unsigned slot_bits)
{
    return (size_t)3 << (slot_bits - 2);
}

// Lookups land at random, and with small pages nearly each one would also miss the TLB.
static void *alloc_for_lookups(struct arena *arena, size_t bytes)
{
    const size_t huge_page = (size_t)2 << 20;
    char *memory = arena_alloc(arena, bytes);
    if (memory && bytes >= 2 * huge_page) {
        size_t skip = (0 - (uintptr_t)memory) % huge_page;
        madvise(memory + skip, (bytes - skip) / huge_page * huge_page, MADV_HUGEPAGE); // a hint
    }
    return memory;
}

static bool resize(struct id_set *set, unsigned slot_bits)
{
    struct arena *arena = set->decoding->arena;
    size_t old_count = set->slots ? (size_t)1 << set->slot_bits : 0;
    size_t mask = ((size_t)1 << slot_bits) - 1;
    struct slot *slots = alloc_for_lookups(arena, (mask + 1) * sizeof *slots);
    if (!slots)
        return false;
    memset(slots, 0, (mask + 1) * sizeof *slots);
    set->slot_bits = slot_bits;
    for (size_t i = 0; i < old_count; i++) {
        if (!set->slots[i].taken)
            continue;
        size_t at = home_slot(set, set->slots[i].hash);
        while (slots[at].taken)
            at = (at + 1) & mask;
        slots[at] = set->slots[i];
    }
    arena_free(arena, set->slots);
    set->slots = slots;
    uint64_t *keys = alloc_for_lookups(arena, (room(slot_bits) + 1) * sizeof *keys);
    if (keys && set->keys)
        memcpy(keys, set->keys, ((size_t)set->count + 1) * sizeof *keys);
    arena_free(arena, set->keys);
    set->keys = keys;
    return keys != NULL;
}

struct id_set *id_set_create(struct decoding *decoding, bool strings)
{
    struct arena *arena = decoding->arena;
    struct id_set *set = arena_zeroed(arena, 1, sizeof *set);
    if (!set)
        return NULL;
    set->decoding = decoding;
    set->strings = strings;
    if (getentropy(set->secret, sizeof set->secret) != 0) {
        failure_set(arena->failure, FAILURE_INTERNAL,
                    "The host gives no random numbers to hash ids by.");
        return NULL;
    }
    if (!resize(set, FIRST_SLOT_BITS) || !scratch_reserve(arena, &set->text, 0))
        return NULL;
    set->keys[0] = 0;
    return set;
}

void id_set_destroy(struct id_set *set)
{
    if (!set)
        return;
    struct arena *arena = set->decoding->arena;
    arena_free(arena, set->slots);
    arena_free(arena, set->keys);
    arena_free(arena, set->text.data);
    arena_free(arena, set->waiting_text.data);
    arena_free(arena, set);
}

static bool holds(const struct id_set *set, uint32_t handle, const struct lookup *lookup)
{
    const uint64_t *key = &set->keys[handle];
    if (!set->strings)
        return key[0] == lookup->key;
    return key[1] - key[0] == lookup->size &&
           memcmp(set->text.data + key[0], set->waiting_text.data + lookup->key, lookup->size) == 0;
}

static bool append(struct id_set *set, const struct lookup *lookup)
{
    uint64_t *key = &set->keys[set->count++];
    if (!set->strings) {
        key[0] = lookup->key;
        return true;
    }
    key[1] = key[0] + lookup->size;
    if (!scratch_reserve(set->decoding->arena, &set->text, key[1] + COMPARED_AT_ONCE))
        return false;
    memcpy(set->text.data + key[0], set->waiting_text.data + lookup->key, lookup->size);
    return true;
}

// The first slot from `at` that is free or has this hash.
static size_t probe(const struct id_set *set, size_t at, uint32_t hash)
{
    size_t mask = ((size_t)1 << set->slot_bits) - 1;
    while (set->slots[at & mask].taken && set->slots[at & mask].hash != hash)
        at++;
    return at & mask;
}

bool id_set_flush(struct id_set *set)
{
    size_t count = set->waiting_count, places[BATCH];
    set->waiting_count = set->waiting_size = 0;
    if (set->count + count > room(set->slot_bits) && !resize(set, set->slot_bits + 1))
        return false;
    for (size_t i = 0; i < count; i++) {
        uint32_t hash = set->waiting[i].hash;
        places[i] = probe(set, home_slot(set, hash), hash);
        uint32_t taken = set->slots[places[i]].taken;
        __builtin_prefetch(&set->keys[taken ? taken - 1 : 0]);
    }
    for (size_t i = 0; set->strings && i < count; i++) {
        uint32_t taken = set->slots[places[i]].taken;
        const char *text = set->text.data + set->keys[taken ? taken - 1 : 0];
        __builtin_prefetch(text);
        __builtin_prefetch(text + COMPARED_AT_ONCE - 1);
    }
    for (size_t i = 0; i < count; i++) {
        const struct lookup *lookup = &set->waiting[i];
        size_t at = probe(set, places[i], lookup->hash); // this batch may have taken the slot
        while (set->slots[at].taken && !holds(set, set->slots[at].taken - 1, lookup))
            at = probe(set, at + 1, lookup->hash);
        if (!set->slots[at].taken) {
            if (!append(set, lookup))
                return false;
            set->slots[at] = (struct slot){lookup->hash, set->count};
        }
        lookup->list->items[lookup->index] = set->slots[at].taken - 1;
    }
    return check_vertex_count(set->decoding, set->count);
}

static inline bool enqueue(struct id_set *set, struct lookup lookup)
{
    __builtin_prefetch(&set->slots[home_slot(set, lookup.hash)]);
    set->waiting[set->waiting_count++] = lookup;
    return set->waiting_count < BATCH || id_set_flush(set);
}

bool id_set_add_integer(struct id_set *set, uint64_t bits, struct id_list *list, size_t index)
{
    uint32_t hash = finish_hash(set, absorb(set, 0, bits));
    return enqueue(set, (struct lookup){bits, 0, hash, list, index});
}

bool id_set_add_string(struct id_set *set, struct span id, struct id_list *list, size_t index)
{
    size_t start = set->waiting_size, at = 0;
    if (!scratch_reserve(set->decoding->arena, &set->waiting_text, start + id.size))
        return false;
    memcpy(set->waiting_text.data + start, id.text, id.size);
    set->waiting_size += id.size;

    uint64_t state = id.size, word = 0;
    for (; id.size - at > sizeof word; at += sizeof word) {
        memcpy(&word, id.text + at, sizeof word);
        state = absorb(set, state, word);
    }
    if (id.size >= sizeof word)
        memcpy(&word, id.text + id.size - sizeof word, sizeof word);
    else
        for (; at < id.size; at++)
            word = word << 8 | (uint8_t)id.text[at];
    uint32_t hash = finish_hash(set, absorb(set, state, word));
    return enqueue(set, (struct lookup){start, id.size, hash, list, index});
}

uint32_t *id_set_sort(struct id_set *set, bool is_unsigned, struct vertex_ids *ids)
{
    struct arena *arena = set->decoding->arena;
    arena_free(arena, set->slots);
    set->slots = NULL;
    set->keys = arena_resize(arena, set->keys, ((size_t)set->count + 1) * sizeof *set->keys);
    if (!set->keys)
        return NULL;
    if (set->strings)
        return sort_string_ids(arena, set->text.data, set->keys, set->count, ids);
    uint64_t *integers = set->keys;
    set->keys = NULL;
    return sort_integer_ids(arena, integers, set->count, is_unsigned, ids);
}
