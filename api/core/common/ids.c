#include "api/core/common/ids.h"

#include <stdlib.h>
#include <string.h>

#include "pipelines/values/key_spelling.h"

// numpy.savetxt's "%.18e". A double holds every integer below 2^53, so those are what was saved.
static bool parse_savetxt(const char *text, size_t size, uint64_t *magnitude)
{
    static const char pattern[] = "0.000000000000000000e+00";
    char copy[sizeof pattern] = {0};
    if (size != sizeof pattern - 1)
        return false;
    for (size_t i = 0; i < size; i++) {
        if (pattern[i] == '0' ? text[i] < '0' || text[i] > '9' : text[i] != pattern[i])
            return false;
        copy[i] = text[i];
    }
    double value = strtod(copy, NULL);
    if (value >= 0x1p53)
        return false;
    *magnitude = (uint64_t)value;
    return (double)*magnitude == value;
}

static bool parse_plain(const char *text, size_t size, uint64_t *magnitude)
{
    if (size > 2 && text[size - 2] == '.' && text[size - 1] == '0')
        size -= 2;
    if (size == 0 || size > 20 || (text[0] == '0' && size > 1))
        return false;
    if (size == 20 && memcmp(text, "18446744073709551615", size) > 0)
        return false;
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++) {
        unsigned digit = (unsigned char)text[i] - (unsigned)'0';
        if (digit > 9)
            return false;
        value = value * 10 + digit;
    }
    *magnitude = value;
    return true;
}

bool ids_parse_integer(const char *text, size_t size, struct integer_id *id)
{
    bool negative = size > 0 && text[0] == '-';
    uint64_t magnitude = 0;
    text += negative;
    size -= negative;
    if (!parse_plain(text, size, &magnitude) && !parse_savetxt(text, size, &magnitude))
        return false;
    *id = (struct integer_id){negative ? 0 - magnitude : magnitude, negative};
    return !negative || (magnitude > 0 && magnitude <= (uint64_t)1 << 63);
}

int ids_compare_text(const char *a, size_t a_size, const char *b, size_t b_size)
{
    int order = memcmp(a, b, a_size < b_size ? a_size : b_size);
    return order != 0 ? order : (a_size > b_size) - (a_size < b_size);
}

static int compare_integer(const struct vertex_ids *ids, uint32_t position, uint64_t bits)
{
    int64_t own = ids->kind == IDS_RANGE ? ids->first + position : ids->integers[position];
    if (ids->is_unsigned)
        return ((uint64_t)own > bits) - ((uint64_t)own < bits);
    return (own > (int64_t)bits) - (own < (int64_t)bits);
}

bool ids_find(const struct vertex_ids *ids, const char *text, size_t size, uint32_t *position)
{
    enum { LONGEST_RESPELLED = 4096 };
    char key[LONGEST_RESPELLED + MOST_ADDED_QUOTES];
    struct integer_id id = {0};
    if (ids->key_parts > 0 && size <= LONGEST_RESPELLED) {
        size = (size_t)(key_respell(key, text, size, ids) - key);
        text = key;
    }
    if (ids->kind != IDS_STRING) {
        if (!ids_parse_integer(text, size, &id))
            return false;
        if (ids->is_unsigned ? id.negative : !id.negative && id.bits > INT64_MAX)
            return false;
    }
    for (uint32_t low = 0, high = ids->count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        int order =
            ids->kind == IDS_STRING
                ? ids_compare_text(ids->text + ids->offsets[middle],
                                   ids->offsets[middle + 1] - ids->offsets[middle], text, size)
                : compare_integer(ids, middle, id.bits);
        if (order == 0) {
            *position = middle;
            return true;
        }
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return false;
}
