#include "shaders/common/pixels.glsl"

// Whether the pixel's value is one of args.classes.
bool is_listed(uint pixel)
{
    uvec2 key = key_of(stored_value(0, 0, pixel));
    for (uint i = 0; i < args.class_count; i++)
        if (args.classes.at[i] == key)
            return true;
    return false;
}
