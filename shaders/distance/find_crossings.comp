// Makes one level of each line's tree: for each node, the first place at which its second half wins.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/distance/args.h"
#define ARGS line_args
#include "shaders/common/kernel.glsl"
#include "shaders/distance/tree.glsl"

const uint GUESSES = 6;

void run()
{
    if (item_index() >= item_count)
        return;
    uint nodes = divide_up(leaf_count() - args.span, 2 * args.span);
    uint node = (2 * enter_line(nodes) + 1) * args.span;
    int low = 0, high = int(args.line_length), place = int(node * LEAF_PIXELS);
    // Where the two halves' winners cross is a good guess. Bisection then bounds the worst case.
    for (uint probe = 0; low < high; probe++) {
        place = probe < GUESSES ? clamp(place, low, high - 1) : low + (high - low) / 2;
        candidate earlier = best_of(node - args.span, args.span, place);
        candidate later = best_of(node, args.span, place);
        if (later_wins(earlier, later, place))
            high = place;
        else
            low = place + 1;
        float shift = (later.cost - earlier.cost) / (args.weight * float(later.place - earlier.place));
        float crossing = (float(earlier.place + later.place) + shift) / 2;
        place = int(clamp(crossing + 1, 0, float(args.line_length)));
    }
    args.crossings.at[node_index(node)] = uint(low);
}
