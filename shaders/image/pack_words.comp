// Makes the foreground plane of an image of a byte or a bit a pixel, a word at a time.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/image/args.h"
#define ARGS pack_args
#include "shaders/common/kernel.glsl"
#include "shaders/common/pixels.glsl"
#include "shaders/common/packed_words.glsl"

void run()
{
    uint word = item_index();
    if (word < item_count)
        args.foreground.at[word] =
            foreground_word(args.width, word / args.row_words, word % args.row_words);
}
