// Deflate data, as gzip, PNG and npz hold it. libdeflate is the fastest on masks, but cannot be
// stopped and needs all of its input and output at once. ISA-L is as fast on noise, and streams.
#pragma once

#include "api/formats/decode/decode.h"
#include "pipelines/values/clock.h"

enum { DEFLATE_BEST_RATIO = 1032 };

enum deflate_wrapper { DEFLATE_BARE, DEFLATE_ZLIB, DEFLATE_GZIP };

// Whether inflate_at_once is sure to end before the deadline, or a moment after it. The packed size
// counts too, since a block may be empty: hostile data take about 0.1 s for each MiB.
static inline bool inflates_briefly(const struct arena *arena, uint64_t packed_size, uint64_t size)
{
    const double ample_seconds = 5;
    double deadline = arena->watch ? arena->watch->deadline : 0;
    bool has_time = deadline == 0 || deadline > clock_seconds() + ample_seconds;
    return packed_size <= (has_time ? 16U : 4U) << 20 && size <= 256 << 20;
}

// True only for a sound stream that uses all of `packed` and gives just `size` bytes. For any
// other, an inflater reads it or says what is wrong.
bool inflate_at_once(enum deflate_wrapper wrapper, struct bytes packed, uint8_t *to, size_t size);

struct inflater {
    struct bytes packed; // what is still to be read. Set it again when that has run out
    const char *fault;   // of a damaged stream
    struct arena *arena;
    struct inflate_state *state;
    enum deflate_wrapper wrapper;
};

enum inflated {
    INFLATED_FULL,    // all that was asked for
    INFLATED_END,     // the stream has ended, and its checksum is right
    INFLATED_STARVED, // `packed` has run out
    INFLATED_DAMAGED,
    INFLATED_UNWANTED, // arena->failure says why
};

// On false, arena->failure says why.
bool inflater_start(struct inflater *inflater, struct arena *arena, enum deflate_wrapper wrapper,
                    struct bytes packed);
// For another stream, from where `packed` is.
void inflater_restart(struct inflater *inflater);
// Fills `to` from `*filled` up to `size`.
enum inflated inflater_run(struct inflater *inflater, uint8_t *to, size_t size, size_t *filled);
void inflater_end(struct inflater *inflater);
