#include "api/formats/encode/digits.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char digit_pairs[] = "00010203040506070809101112131415161718192021222324"
                                  "25262728293031323334353637383940414243444546474849"
                                  "50515253545556575859606162636465666768697071727374"
                                  "75767778798081828384858687888990919293949596979899";

char *digits_of_unsigned(char *out, uint64_t value)
{
    if (value < 10) {
        *out = (char)('0' + value);
        return out + 1;
    }
    char *end = out + 2;
    for (uint64_t power = 10; power <= value / 10; power *= 10)
        end++;
    for (char *at = end; value >= 10; value /= 100) {
        at -= 2;
        memcpy(at, digit_pairs + 2 * (value % 100), 2);
    }
    if (value)
        *out = (char)('0' + value);
    return end;
}

char *digits_of_signed(char *out, int64_t value)
{
    *out = '-';
    return digits_of_unsigned(out + (value < 0), value < 0 ? -(uint64_t)value : (uint64_t)value);
}

// Steele and White's free-format method ("How to print floating-point numbers accurately", 1990):
// emit digits until what is left is within half a unit in the last place. From 2^-7 up to 2^53,
// where centroids lie, it needs only 64-bit integers.
static char *digits_of_moderate(char *out, double value)
{
    enum { MANTISSA_BITS = 52, EXPONENT_BIAS = 1023 };
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    uint64_t hidden_bit = (uint64_t)1 << MANTISSA_BITS;
    // The value is `rest` / 2^`shift`, in units of half its last place.
    unsigned shift = EXPONENT_BIAS + MANTISSA_BITS + 1 - (unsigned)(bits >> MANTISSA_BITS);
    uint64_t rest = 2 * (hidden_bit | (bits & (hidden_bit - 1)));
    uint64_t one = (uint64_t)1 << shift;
    out = digits_of_unsigned(out, rest >> shift);
    *out++ = '.';
    for (uint64_t margin = 10;; margin *= 10) {
        rest = (rest & (one - 1)) * 10;
        uint64_t left = rest & (one - 1);
        bool may_round_down = left < margin;
        bool may_round_up = left + margin > one;
        uint64_t digit = rest >> shift;
        bool up_is_nearer = 2 * left + digit % 2 > one; // a tie goes to the even digit
        *out++ = (char)('0' + digit + (may_round_up && (!may_round_down || up_is_nearer)));
        if (may_round_down || may_round_up)
            return out;
    }
}

static char *copy_word(char *out, const char *word)
{
    return mempcpy(out, word, strlen(word));
}

char *digits_of_double(char *out, double value)
{
    if (isnan(value))
        return copy_word(out, "null");
    if (signbit(value)) {
        *out++ = '-';
        value = -value;
    }
    if (value >= 0x1p-7 && value < 0x1p53)
        return digits_of_moderate(out, value);
    if (value == 0 || isinf(value))
        return copy_word(out, value == 0 ? "0.0" : "1e999");
    char text[MAX_DIGITS];
    for (int precision = value < DBL_MIN ? 1 : DBL_DIG; precision <= DBL_DECIMAL_DIG; precision++) {
        snprintf(text, sizeof text, "%.*g", precision, value);
        if (strtod(text, NULL) == value)
            break;
    }
    out = copy_word(out, text);
    return strpbrk(text, ".e") ? out : copy_word(out, ".0");
}

char *digits_of_element(char *out, enum dtype dtype, const void *data, size_t index)
{
    switch (dtype) {
    case DTYPE_INT32:
        return digits_of_signed(out, ((const int32_t *)data)[index]);
    case DTYPE_UINT8:
        return digits_of_unsigned(out, ((const uint8_t *)data)[index]);
    case DTYPE_UINT16:
        return digits_of_unsigned(out, ((const uint16_t *)data)[index]);
    case DTYPE_INT64:
        return digits_of_signed(out, ((const int64_t *)data)[index]);
    case DTYPE_UINT64:
        return digits_of_unsigned(out, ((const uint64_t *)data)[index]);
    default: {
        double value = dtype_load(dtype, data, index);
        return dtypes[dtype].kind == 'f' ? digits_of_double(out, value)
                                         : digits_of_signed(out, (int64_t)value);
    }
    }
}
