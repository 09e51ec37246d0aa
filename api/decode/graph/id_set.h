// The distinct ids of a graph, all integers or all strings. Each gets a handle, counting from 0.
// The hash is keyed at random for each set, so no body can be written to collide.
// On NULL or false, arena->failure says why.
#pragma once

#include "api/decode/text/text.h"

// Ids in 32 bits each: as themselves, as handles or as positions.
struct id_list {
    uint32_t *items;
    size_t count, capacity;
};

struct id_set;

struct id_set *id_set_create(struct decoding *decoding, bool strings);
void id_set_destroy(struct id_set *set); // accepts NULL

// These set list->items[index] to the id's handle, by the next id_set_flush at the latest.
// Looking ids up in batches lets their cache misses overlap.
bool id_set_add_integer(struct id_set *set, uint64_t bits, struct id_list *list, size_t index);
bool id_set_add_string(struct id_set *set, struct span id, struct id_list *list, size_t index);
bool id_set_flush(struct id_set *set);

// Puts the ids in `ids` in ascending order, and returns the position of each handle.
// Call it once, after id_set_flush. Both outlive the set.
uint32_t *id_set_sort(struct id_set *set, bool is_unsigned, struct vertex_ids *ids);

// Refuses a graph of more vertices than the operator allows.
bool check_vertex_count(struct decoding *decoding, uint64_t count);
