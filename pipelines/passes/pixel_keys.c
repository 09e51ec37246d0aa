// The host's half of shaders/common/pixels.glsl: a caller's numbers as keys of the pixels' type.
#include <math.h>
#include <string.h>

#include "pipelines/passes/passes.h"
#include "pipelines/values/runs.h"

// Wide enough for any 64-bit key, and for numbers beyond either end of their range.
__extension__ typedef __int128 wide_key;

struct float_layout {
    int fraction_bits, bias;
};

static struct float_layout layout_of(unsigned size)
{
    return size == 2   ? (struct float_layout){10, 15}
           : size == 4 ? (struct float_layout){23, 127}
                       : (struct float_layout){52, 1023};
}

static uint64_t infinity_of(struct float_layout layout)
{
    return (uint64_t)(2 * layout.bias + 1) << layout.fraction_bits;
}

// The bits of the float nearest to a magnitude: NumPy gives a scalar the array's type too.
static uint64_t nearest_float(double magnitude, struct float_layout layout)
{
    int exponent = magnitude > 0 ? ilogb(magnitude) : -layout.bias;
    if (exponent > layout.bias)
        return infinity_of(layout);
    if (exponent < 1 - layout.bias)
        exponent = 1 - layout.bias;
    uint64_t significand = (uint64_t)nearbyint(ldexp(magnitude, layout.fraction_bits - exponent));
    return ((uint64_t)(exponent + layout.bias - 1) << layout.fraction_bits) + significand;
}

static wide_key round_down(const struct number *number)
{
    if (number->is_integer)
        return number->negative ? -(wide_key)number->magnitude : number->magnitude;
    return (wide_key)floor(fmax(fmin(number->real, 0x1p70), -0x1p70));
}

// The greatest key whose value is at most the number. It may lie outside the type's range.
static wide_key key_at_most(const struct number *number, struct dtype_traits type)
{
    wide_key sign_bit = (wide_key)1 << (8 * type.size - 1);
    if (type.kind != 'f')
        return round_down(number) + (type.kind == 'i' ? sign_bit : 0);
    wide_key magnitude = nearest_float(fabs(number->real), layout_of(type.size));
    return number->real < 0 ? sign_bit - magnitude : sign_bit + magnitude;
}

static void split_words(wide_key key, uint32_t words[2])
{
    uint64_t clamped = key > UINT64_MAX ? UINT64_MAX : (uint64_t)key;
    words[0] = (uint32_t)clamped;
    words[1] = (uint32_t)(clamped >> 32);
}

// The greatest double that, as the difference of two pixels, rounds to at most `delta` in the
// pixels' type. Shaders subtract in double precision, so this gives NumPy's |a - b| <= delta.
static double widest_difference(double delta, unsigned size)
{
    struct float_layout layout = layout_of(size);
    uint64_t bits = nearest_float(delta, layout), unit = (uint64_t)1 << layout.fraction_bits;
    if (size == 8 || bits == infinity_of(layout))
        return size == 8 ? delta : INFINITY;
    int exponent = bits < unit ? 1 : (int)(bits >> layout.fraction_bits);
    double significand = (double)(bits < unit ? bits : bits % unit + unit);
    double halfway = ldexp(significand + 0.5, exponent - layout.bias - layout.fraction_bits);
    return bits % 2 == 0 ? halfway : nextafter(halfway, 0);
}

static wide_key delta_key(const struct number *delta, struct dtype_traits type)
{
    if (type.kind != 'f')
        return round_down(delta);
    double widest = widest_difference(delta->real, type.size);
    uint64_t bits;
    memcpy(&bits, &widest, sizeof bits);
    return bits;
}

static void set_background(const struct raster *raster, const struct pixel_rule *rule,
                           struct pixel_source *source)
{
    struct dtype_traits type = dtypes[raster->dtype];
    wide_key last = ((wide_key)1 << 8 * type.size) - 1, low = 0, high = -1;
    if (rule->has_threshold) {
        struct number luma = {.real = rule->threshold.real * 1000};
        high = key_at_most(raster->colour ? &luma : &rule->threshold, type);
        high = high < last ? high : last;
    } else if (!rule->no_background &&
               (type.kind == 'f' || rule->background.real == floor(rule->background.real))) {
        low = high = key_at_most(&rule->background, type);
    }
    // A shader's range cannot be empty, so "no key is background" becomes "all are foreground".
    bool is_empty = high < 0 || low > last;
    split_words(is_empty ? 0 : low, source->low);
    split_words(is_empty ? last : high, source->high);
    source->inside = is_empty != rule->invert;
}

uint32_t describe_pixels(const struct raster *raster, const struct pixel_rule *rule,
                         struct pixel_source *source)
{
    struct dtype_traits type = dtypes[raster->dtype];
    bool has_delta = rule->by_value && rule->delta.real > 0;
    set_background(raster, rule, source);
    split_words(has_delta ? delta_key(&rule->delta, type) : 0, source->delta);
    bool is_plain_mask = raster->runs && raster->runs->value_size == 0;
    source->bit_values = is_plain_mask
                             ? MASK_BIT_VALUES
                             : raster->bit_values[0] | (uint32_t)raster->bit_values[1] << 8;
    // A plain mask of bool is read as one of uint8, which saves compiling its pipelines twice.
    return (raster->packed || is_plain_mask ? 0 : type.size) |
           (type.kind == 'i' ? FORMAT_SIGNED : 0) | (type.kind == 'f' ? FORMAT_FLOAT : 0) |
           (type.kind == 'b' && !is_plain_mask ? FORMAT_BOOL : 0) |
           (raster->colour && rule->has_threshold ? FORMAT_LUMA : 0) |
           (raster->opaque ? FORMAT_ALPHA : 0) | (has_delta ? FORMAT_DELTA : 0);
}
