// The graph in which regions are joined where they share a face, and a tree that spans it.
#include "shaders/label_runs/grid.glsl"
#define PARENT(node) args.blocks.at[node]
#include "shaders/common/union_find.glsl"

uvec3 strides()
{
    return uvec3(1, args.grid.width, args.grid.width * args.grid.height);
}

// Its parent in the tree: the region just before its first pixel, which has a lesser number.
uint region_before(uint region)
{
    uint first = region - 1;
    if (position_of(first)[args.parent_axis] == 0)
        return OUTSIDE;
    return args.regions.at[first - strides()[args.parent_axis]];
}
