// Carries the greatest labels along each edge and against it. A label's owner passes on whatever has
// reached it since, so labels cross a long path in a few passes. An edge that one component both
// reaches and is reached from lies on a cycle through it, and joins it at once.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/strong/args.h"
#define ARGS strong_args
#include "shaders/common/kernel.glsl"
#include "shaders/strong/chase.glsl"
#include "shaders/strong/labels.glsl"
#include "shaders/union_find/forest.glsl"

layout(constant_id = 0) const bool CHASES = false;

uint owner_of(uint label, uint otherwise)
{
    return label == 0 ? otherwise : find_root(args.edges.at[edge_of(label)].x);
}

bool raise(uint vertex, uvec2 had, uvec2 marks)
{
    if (marks.x > had.x)
        atomicMax(args.marks.at[vertex].x, marks.x);
    if (marks.y > had.y)
        atomicMax(args.marks.at[vertex].y, marks.y);
    return any(greaterThan(marks, had));
}

bool spread_along(uint source, uint target)
{
    uvec2 of_source = args.marks.at[source], of_target = args.marks.at[target];
    uvec2 marks = max(of_source, label_of(item_index()));
    uint upstream = owner_of(marks.x, source), downstream = owner_of(of_target.y, target);
    uvec2 carried = max(uvec2(marks.x, of_target.y),
                        uvec2(args.marks.at[upstream].x, args.marks.at[downstream].y));
    if (upstream == downstream) {
        unite(source, upstream);
        unite(target, upstream);
        uint root = find_root(upstream);
        raise(root, args.marks.at[root], max(carried, max(marks, of_target)));
        return true;
    }
    bool source_rose = raise(source, of_source, max(marks, carried));
    bool target_rose = raise(target, of_target, carried);
    if (CHASES && carried.x > of_target.x)
        chase(target, carried.x, true);
    if (CHASES && carried.y > of_source.y)
        chase(source, carried.y, false);
    return source_rose || target_rose;
}

void run()
{
    if (item_index() >= item_count)
        return;
    uvec2 given = args.edges.at[item_index()];
    if (given.x == given.y)
        return;
    uvec2 ends = uvec2(find_root(given.x), find_root(given.y));
    if (ends != given)
        args.edges.at[item_index()] = ends;
    if (ends.x != ends.y && spread_along(ends.x, ends.y) && args.changed.at[0] == 0)
        args.changed.at[0] = 1;
}
