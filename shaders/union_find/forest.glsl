// Loads may come from a stale cache, which union-find tolerates. It keeps the giant component's
// root, which nearly every search ends at, out of the way of the memory system.
#define PARENT(node) args.parents.at[node]
#include "shaders/common/union_find.glsl"
