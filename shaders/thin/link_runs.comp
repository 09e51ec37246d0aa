// Unites the runs of each flat word with their neighbours in one direction.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/thin/args.h"
#define ARGS thin_args
#include "shaders/common/kernel.glsl"
#include "shaders/thin/links.glsl"
#define CACHED_PARENT(node) VIEW(Words, args.parents).at[node]
#define PARENT(node) args.parents.at[node]
#include "shaders/common/union_find.glsl"

const uint CACHED_HOPS = 6;

void run()
{
    uint word = item_index();
    if (word >= item_count)
        return;
    uint links = needed_links(word);
    if (args.direction.steps == STEPS_UPWARDS)
        links ^= first_links(word, links);
    for (; links != 0; links &= links - 1) {
        uint pixel = word * 32 + findLSB(links);
        climb_and_unite(run_at(pixel), run_at(pixel + args.direction.distance), CACHED_HOPS);
    }
}
