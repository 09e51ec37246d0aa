// Sets each search's bit at its source, and reports a source on an image's background.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/separate/args.h"
#define ARGS expand_args
#include "shaders/common/kernel.glsl"
#include "shaders/search/grid.glsl"
#include "shaders/separate/chunks.glsl"
#include "shaders/separate/touch.glsl"

void run()
{
    uint search = item_index();
    if (search >= item_count)
        return;
    uint source = args.sources.at[search];
    if (source == NONE) // the search keeps its row, and reaches nothing
        return;
    uint cell = (source << args.word_bits) + search / 32;
    atomicOr(args.seen.at[cell], 1u << search % 32);
    if (is_first_to_touch(cell >> team_bits()))
        list_touched(cell >> team_bits());
    if (args.lattice.width != 0 && !is_foreground(source))
        atomicMax(args.state.of.bad_source, source + 1);
}
