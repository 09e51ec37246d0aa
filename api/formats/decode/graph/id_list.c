#include "api/formats/decode/graph/id_list.h"

#include <math.h>

enum {
    SMALLEST = 4 << 10,
    SMALLEST_STAGED = 256 << 10,
    GREATEST_LEAP = 64, // the first rows may be unlike the rest
};

bool growing_enlarge(const struct progress *progress, struct growing *buffer, size_t more)
{
    size_t needed = buffer->size + more, capacity = needed + needed / 2 + SMALLEST;
    bool is_final = false;
    if (progress->rows > 0 && progress->rows < progress->expected_rows) {
        double factor = 1.05 * (double)progress->expected_rows / (double)progress->rows;
        is_final = factor <= GREATEST_LEAP;
        capacity = needed + SMALLEST +
                   (size_t)((double)buffer->size * (is_final ? factor - 1 : GREATEST_LEAP / 4.0));
    }
    if (!is_final || capacity < SMALLEST_STAGED) {
        char *data = arena_resize(progress->arena, buffer->data, capacity);
        if (data)
            *buffer = (struct growing){data, buffer->size, capacity};
        return data != NULL;
    }
    char *data = arena_alloc_staged(progress->arena, capacity);
    if (!data)
        return false;
    if (buffer->data)
        memcpy(data, buffer->data, buffer->size);
    arena_free(progress->arena, buffer->data);
    *buffer = (struct growing){data, buffer->size, capacity};
    return true;
}

static bool widen(const struct progress *progress, struct id_list *list)
{
    struct growing *values = &list->values;
    if (!growing_reserve(progress, values, values->size))
        return false;
    for (size_t at = values->size; at > 0; at -= sizeof(uint32_t)) {
        uint64_t value = 0;
        memcpy(&value, values->data + at - sizeof(uint32_t), sizeof(uint32_t));
        memcpy(values->data + 2 * at - sizeof value, &value, sizeof value);
    }
    values->size *= 2;
    list->wide = true;
    return true;
}

bool id_list_push_slowly(const struct progress *progress, struct id_list *list, uint64_t value)
{
    struct growing *values = &list->values;
    if ((!list->wide && value > UINT32_MAX && !widen(progress, list)) ||
        !growing_reserve(progress, values, sizeof value))
        return false;
    memcpy(values->data + values->size, &value, sizeof value);
    values->size += list->wide ? sizeof(uint64_t) : sizeof(uint32_t);
    return true;
}

struct id_column id_list_column(const struct id_list *list, bool is_unsigned)
{
    enum dtype wide = is_unsigned || list->text.data ? DTYPE_UINT64 : DTYPE_INT64;
    return (struct id_column){list->wide ? wide : DTYPE_UINT32, list->values.data, list->text.data};
}

struct integer_id load_integer(enum dtype dtype, const void *data, size_t index)
{
    unsigned size = dtypes[dtype].size;
    const char *at = (const char *)data + index * size;
    uint64_t bits = 0, sign = (uint64_t)(dtypes[dtype].kind == 'i') << (8 * size - 1);
    if (size == sizeof(uint64_t)) // a constant size makes the copy one instruction
        memcpy(&bits, at, sizeof(uint64_t));
    else if (size == sizeof(uint32_t))
        memcpy(&bits, at, sizeof(uint32_t));
    else
        memcpy(&bits, at, size);
    return (struct integer_id){(bits ^ sign) - sign, (bits & sign) != 0};
}

char *write_integer(char *out, struct integer_id id)
{
    char digits[INTEGER_DIGITS], *end = digits + sizeof digits, *at = end;
    uint64_t rest = id.negative ? 0 - id.bits : id.bits;
    do
        *--at = (char)('0' + rest % 10);
    while ((rest /= 10) > 0);
    if (id.negative)
        *--at = '-';
    return mempcpy(out, at, (size_t)(end - at));
}

// A float is exact if it shows its units, as MATLAB's 1.2000000e+01 does. R writes fewer digits,
// but only where that is shorter, and then six or more may have been rounded.
bool parse_id(struct span text, struct integer_id *id)
{
    struct number number;
    if (ids_parse_integer(text.text, text.size, id))
        return true;
    const char *end = text.text + text.size;
    if (text.size < 5 || (end[-4] | 0x20) != 'e' || end[-3] != '+' ||
        !parse_decimal(text, &number) || fabs(number.real) >= 1e15 ||
        number.real != floor(number.real))
        return false;
    *id = (struct integer_id){(uint64_t)(int64_t)number.real, number.real < 0};
    char digits[INTEGER_DIGITS];
    size_t plain_size = (size_t)(write_integer(digits, *id) - digits);
    size_t shown = text.size - 4 - (memchr(text.text, '.', text.size) != NULL);
    shown -= id->bits != 0 && text.text[id->negative] == '0'; // as in Fortran's 0.15E+02
    bool shows_every_digit = shown >= plain_size;
    bool is_shorter = end[-4] == 'e' && plain_size > text.size &&
                      text.size - id->negative <= sizeof "1.2345e+14" - 1;
    return shows_every_digit || is_shorter;
}
