#ifndef SHADERS_IDS_ARGS_H
#define SHADERS_IDS_ARGS_H
#include "shaders/numbering/args.h"

// Every id as it occurs has a slot: two for each edge, and then one for each listed vertex.
// No array has more than a word for a slot, since none may exceed 4 GiB.
struct slot_ids {
    Words low, high; // an integer, or the address of a text. `low` ends up as the position
    Words sizes;     // of texts
};

#define KIND_INTEGER 0U
#define KIND_TEXT 1U
#define KIND_POSITION 2U // an integer that needs no numbering

// Words of the integers' summary. It starts as zeros, so a least value is kept as a complement.
#define SUMMARY_NOT_LEAST 0U // of the low words, and then of the high ones
#define SUMMARY_MOST 2U      // likewise
#define SUMMARY_SIGNS 4U
#define SUMMARY_WORDS 5U
#define SIGN_NEGATIVE 1U
#define SIGN_HUGE 2U // 2^63 or more

#define GATHERED_AT_ONCE 8U // by one invocation
#define FEW_IDS 2048U       // that one workgroup sorts
#define FEW_IDS_LONGEST 256U
#define COMPARED_AT_ONCE 4096U // bytes of text, by one invocation
#define COPIED_AT_ONCE 16U     // likewise
#define TAKEN_BITS 3U          // that end a text's key, and say how many of its bytes are real
#define SHARED_BITS 13U        // that hold a count of bytes up to COMPARED_AT_ONCE

struct gather_args {
    STRUCT(slot_ids) ids;
    Words values, text, summary;
    uint32_t kind, count;
    uint32_t first_slot, slot_stride;
    uint32_t value_bytes, is_signed;
    uint32_t first_offset; // the low word of the offset at which `text` starts
};

struct dense_args {
    STRUCT(root_ranks) ranks; // a bit for each id from `least`
    Words low;
    Pairs distinct;
    uint32_t least, high;
};

struct order_args {
    STRUCT(slot_ids) ids;
    Words order; // slots, by ascending id
    Words sums;  // flags for the first of each id there, and later their prefix sums
    Words keys, summary;
    Pairs distinct; // `low` and `high` of each position
    Words starts;   // the size of each position's text, and later their prefix sums
    uint32_t count, is_text;
    uint32_t of_high; // which word the keys are
};

// Texts that still tie, in their order so far. Those of a group lie side by side.
struct tie_args {
    STRUCT(slot_ids) ids;
    Words slots, places;  // a place is an index into the final order
    Words groups, depths; // a depth is how many bytes the group is known to share
    Words shared_bytes;   // for each group, or NONE if its texts are all equal
    Words stays;          // flags, and later their prefix sums
    Pairs keys;
    Words next_slots, next_places;
    Words pivots; // for each group, the slot that the others are compared with
    uint32_t key_bytes;
    uint32_t pivot_seed; // 0 picks the longest text
};

struct split_args {
    Pairs keys;
    Words slots, places, shared_bytes;
    Words group_starts, depths;
    Words order, sums;
    uint32_t group_shift; // of a key
    uint32_t taken_bits;  // that end it, and say how many more bytes its equals share
};

struct copy_text_args {
    Pairs distinct;
    Words starts;
    Quads text;
    Pairs offsets;
    uint32_t count;
};

#endif
