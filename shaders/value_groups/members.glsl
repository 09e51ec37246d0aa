#include "shaders/common/pixels.glsl"
#include "shaders/measure/keys.glsl"

layout(constant_id = 1) const bool EVERY_PIXEL = false;

// Its key and its image.
uvec3 identity_of(uint member)
{
    uint pixel = member;
    if (!EVERY_PIXEL)
        pixel = args.pixels.at[member];
    return uvec3(key_at(pixel), has_value(pixel) ? pixel / args.item_size : args.item_count);
}
