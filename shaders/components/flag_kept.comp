// Flags the components that no filter but `largest` drops, and readies those for its sort.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/components/args.h"
#define ARGS select_args
#include "shaders/common/kernel.glsl"
#include "shaders/components/records.glsl"
#include "shaders/components/exempt.glsl"

void run()
{
    uint component = item_index();
    if (component >= item_count)
        return;
    uint size = size_of(component);
    bool kept = size >= args.min_size && size <= args.max_size;
    if (uvec2(args.excluded) != uvec2(0))
        kept = kept && args.excluded.at[component] == 0;
    bool exempt = is_exempt(component);
    args.kept.at[component] = uint(kept || exempt);
    if (args.largest != 0) {
        args.keys.at[component] = args.item_size - (kept && !exempt ? size : 0);
        args.order.at[component] = component;
    }
}
