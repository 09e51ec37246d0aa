// Unites the runs of each flat word with their neighbours in one direction.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/thin/args.h"
#define ARGS thin_args
#include "shaders/common/kernel.glsl"
#include "shaders/thin/links.glsl"
#define PARENT(node) args.parents.at[node]
#include "shaders/common/union_find.glsl"

const uint CACHED_HOPS = 6;

// An ancestor, by way of the cache. In these long chains unite() then shortens more paths than
// climb_and_unite() would, which the numbering gains from.
uint climb(uint node)
{
    for (uint hop = 0; hop < CACHED_HOPS; hop++) {
        uint up = VIEW(Words, args.parents).at[node];
        if (up == node)
            break;
        node = up;
    }
    return node;
}

// One loop takes a step for whichever link is in hand, so that no invocation waits while another
// climbs. The larger end hangs from the other if it is a root, and otherwise climbs and shortens
// its path.
void link_in_one_loop(uint links, window own, window other)
{
    uvec2 high = uvec2(0), low = uvec2(0); // a node, and the one from which it was reached
    for (bool busy = links != 0; busy; busy = links != 0 || high.x != low.x) {
        if (high.x == low.x) {
            high = uvec2(run_in(own, findLSB(links)), NONE);
            low = uvec2(run_in(other, findLSB(links)), NONE);
            links &= links - 1;
        }
        uvec2 larger = high.x > low.x ? high : low;
        low = high.x > low.x ? low : high;
        uint up = atomicCompSwap(PARENT(larger.x), larger.x, low.x);
        if (up != larger.x && larger.y != NONE)
            PARENT(larger.y) = up;
        high = uvec2(up == larger.x || larger.x == low.x ? low.x : up, larger.x);
    }
}

void run()
{
    uint word = item_index();
    if (word >= item_count)
        return;
    window own = window_of(word), other = window_at(word * 32 + args.direction.distance);
    uint links = needed_links(word, own, other);
    if (args.direction.steps == STEPS_UPWARDS)
        links ^= first_links(own.starts, links);
    if (IN_ORDER)
        link_in_one_loop(links, own, other);
    for (; !IN_ORDER && links != 0; links &= links - 1) {
        uint a = climb(run_in(own, findLSB(links))), b = climb(run_in(other, findLSB(links)));
        if (a != b)
            unite(a, b);
    }
}
