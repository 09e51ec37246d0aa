// Finds runs in the flat planes args.runs.
#include "shaders/numbering/rank.glsl"

// The run that a pixel of the mask lies in.
uint run_at(uint pixel)
{
    uint word = pixel / 32;
    return BITS_BEFORE(args.runs.starts, word) +
           bitCount(args.runs.starts.roots.at[word] << (31 - pixel % 32)) - 1;
}

bool is_in_mask(uint pixel)
{
    return plane_bit(args.runs.mask, pixel);
}

// A piece is the part of a run that lies in one word. These are the ones not yet taken.
struct pieces {
    uint mask, starts;
    uint run; // of the next
};

pieces pieces_of(uint word)
{
    uint mask = args.runs.mask.at[word], starts = args.runs.starts.roots.at[word];
    uint continued = mask & ~starts & 1;
    return pieces(mask, starts | continued, BITS_BEFORE(args.runs.starts, word) - continued);
}

// The bits of the next piece, while `starts` is not 0.
uint take_piece(inout pieces rest, out uint run)
{
    uint first = rest.starts & -rest.starts;
    rest.starts ^= first;
    run = rest.run++;
    return rest.mask & (rest.starts & -rest.starts) - first;
}
