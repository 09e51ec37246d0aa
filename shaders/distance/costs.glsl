// What every pass of the distance transform shares.

layout(constant_id = 0) const uint SITES = TO_BACKGROUND;
layout(constant_id = 1) const bool LAST_AXIS = false;

const bool NAMES_SITES = SITES == TO_FOREGROUND;
const uint INFINITY_BITS = 0x7f800000u;

// `precise` forbids fused operations, which would round differently from device to device.
float cost_at_steps(float cost, int steps)
{
    precise float sum = cost + args.weight * (float(steps) * float(steps));
    return sum;
}

// The sign of (root + half a last place)² - cost, for floats of 1 or more as their bits.
bool is_below_root(uint root, uint cost)
{
    uint halves = 2 * (root & 0x7fffffu | 0x800000u) + 1, high, low;
    umulExtended(halves, halves, high, low);
    uint shift = (cost >> 23) + 152 - 2 * (root >> 23); // 24 to 27
    return (high << (32 - shift) | low >> shift) < (cost & 0x7fffffu | 0x800000u);
}

// Correctly rounded, which a device's own square root need not be: it may be 3 places off.
float exact_root(float cost)
{
    uint bits = floatBitsToUint(cost), root = floatBitsToUint(sqrt(cost));
    while (is_below_root(root, bits))
        root++;
    while (!is_below_root(root - 1, bits))
        root--;
    return uintBitsToFloat(root);
}

// What a pass stores: the cost, or after the last axis the distance.
uint stored_cost(float cost)
{
    if (!LAST_AXIS || cost == 0)
        return floatBitsToUint(cost);
    return cost >= NO_SITE ? INFINITY_BITS : floatBitsToUint(exact_root(cost) * args.scale);
}
