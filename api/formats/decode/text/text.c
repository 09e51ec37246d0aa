#include "api/formats/decode/text/text.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

static int in_lower_case(char c)
{
    return c >= 'A' && c <= 'Z' ? c | 0x20 : c;
}

bool spans_match(struct span a, struct span b)
{
    for (size_t i = 0; a.size == b.size && i < a.size; i++)
        if (in_lower_case(a.text[i]) != in_lower_case(b.text[i]))
            return false;
    return a.size == b.size;
}

bool span_starts_with(struct span span, const char *prefix)
{
    struct span start = span_of(prefix);
    return span.size >= start.size && spans_match((struct span){span.text, start.size}, start);
}

bool span_is(struct span span, const char *word)
{
    return spans_match(span, span_of(word));
}

bool span_is_any(struct span span, const char *const *words)
{
    while (*words && !span_is(span, *words))
        words++;
    return *words != NULL;
}

bool is_missing_value(struct span span)
{
    static const char *const words[] = {"",     "NA",   "N/A",    "#N/A", "<NA>", "NaN",
                                        "-NaN", "null", "(null)", "None", "nil",  "\\N",
                                        "-",    "?",    ".",      NULL};
    return span.size <= sizeof "(null)" - 1 && span_is_any(span, words);
}

bool is_spreadsheet_error(struct span span)
{
    static const char *const errors[] = {"#N/A",  "#DIV/0!", "#VALUE!", "#REF!",
                                         "#NUM!", "#NAME?",  "#NULL!",  NULL};
    return span.size > 0 && span.text[0] == '#' && span_is_any(span, errors);
}

const char *line_end(const char *at, const char *end)
{
    return find_stop(at, end, '\n');
}

size_t next_line_start(struct span text, size_t at)
{
    const char *end = text.text + text.size;
    return (size_t)(skip_line_end(line_end(text.text + at, end), end) - text.text);
}

size_t estimate_lines(struct span text)
{
    enum { BLOCK = 128 }; // a byte counts a block, which lets the compiler use vectors
    size_t count = 1, at = 0;
    for (; text.size - at >= BLOCK; at += BLOCK) {
        uint8_t found = 0;
        for (size_t i = 0; i < BLOCK; i++)
            found += text.text[at + i] == '\n';
        count += found;
    }
    for (; at < text.size; at++)
        count += text.text[at] == '\n';
    return count;
}

bool next_line(struct lines *lines, struct span *line)
{
    if (lines->rest.size == 0)
        return false;
    const char *start = lines->rest.text, *end = start + lines->rest.size;
    const char *stop = line_end(start, end), *next = skip_line_end(stop, end);
    *line = (struct span){start, (size_t)(stop - start)};
    lines->rest = (struct span){next, (size_t)(end - next)};
    if (gives_up_at(lines->arena, ++lines->number))
        lines->rest.size = 0;
    return true;
}

bool next_content_line(struct lines *lines, const char *comment_marks, struct span *line)
{
    while (next_line(lines, line)) {
        size_t at = 0;
        while (at < line->size && is_blank(line->text[at]))
            at++;
        if (at < line->size && (is_digit(line->text[at]) || !strchr(comment_marks, line->text[at])))
            return true;
    }
    return false;
}

bool next_word(struct span *line, struct span *word)
{
    const char *at = line->text, *end = at + line->size;
    while (at < end && is_blank(*at))
        at++;
    const char *start = at;
    while (at < end && !is_blank(*at))
        at++;
    *word = (struct span){start, (size_t)(at - start)};
    *line = (struct span){at, (size_t)(end - at)};
    return at > start;
}

bool parse_count(struct span text, uint64_t *count)
{
    uint64_t value = 0;
    for (size_t i = 0; i < text.size; i++) {
        if (!is_digit(text.text[i]))
            return false;
        value = value * 10 + (uint64_t)(text.text[i] - '0');
    }
    *count = value;
    return text.size > 0 && text.size <= 18;
}

bool next_count(struct span *line, uint64_t *count)
{
    struct span word;
    return next_word(line, &word) && parse_count(word, count);
}

// Adds digits to `value` and returns where they stop. `overflow` stays set once it is.
static const char *take_digits(const char *at, const char *end, uint64_t *value, bool *overflow)
{
    uint64_t total = *value; // a local, since the text could alias the two
    bool overflowed = *overflow;
    for (; at < end && is_digit(*at); at++) {
        overflowed |= __builtin_mul_overflow(total, 10U, &total);
        overflowed |= __builtin_add_overflow(total, (unsigned)(*at - '0'), &total);
    }
    *value = total;
    *overflow = overflowed;
    return at;
}

// Exponents, long fractions and the rest of what needs the C library's rounding.
static bool parse_slowly(struct span text, double *value)
{
    static const char *const infinities[] = {"inf", "infinity", NULL};
    char copy[400]; // "%f" of the largest double fits
    if (span_is(text, "nan") || span_is_any(text, infinities)) {
        *value = span_is(text, "nan") ? NAN : INFINITY;
        return true;
    }
    if (text.size == 0 || text.size >= sizeof copy)
        return false;
    memcpy(copy, text.text, text.size);
    copy[text.size] = '\0';
    if ((!is_digit(copy[0]) && copy[0] != '.') || strpbrk(copy, "xX"))
        return false;
    char *stop = NULL;
    *value = strtod(copy, &stop);
    return stop == copy + text.size;
}

enum { MOST_DECIMALS = 19 };

// digits / 10^decimals, rounded once, as strtod would.
static double shift_point(uint64_t digits, size_t decimals)
{
    static const uint64_t tens[MOST_DECIMALS + 1] = {1,
                                                     10,
                                                     100,
                                                     1000,
                                                     10000,
                                                     100000,
                                                     1000000,
                                                     10000000,
                                                     100000000,
                                                     1000000000,
                                                     10000000000,
                                                     100000000000,
                                                     1000000000000,
                                                     10000000000000,
                                                     100000000000000,
                                                     1000000000000000,
                                                     10000000000000000,
                                                     100000000000000000,
                                                     1000000000000000000,
                                                     10000000000000000000U};
    uint64_t divisor = tens[decimals];
    if (digits >> DBL_MANT_DIG == 0)
        return (double)digits / (double)divisor; // both are exact
    // A quotient of 62 or 63 bits, whose lowest stands for any remainder.
    int shift = 62 + __builtin_clzll(digits) - __builtin_clzll(divisor);
    if (shift < 0)
        shift = 0;
    __uint128_t scaled = (__uint128_t)digits << shift;
    uint64_t quotient = (uint64_t)(scaled / divisor);
    return ldexp((double)(quotient | ((uint64_t)scaled != quotient * divisor)), -shift);
}

bool parse_decimal(struct span text, struct number *number)
{
    if (text.size == 0)
        return false;
    const char *start = text.text, *end = start + text.size;
    bool negative = *start == '-', overflow = false;
    start += negative || *start == '+';
    uint64_t digits = 0;
    const char *point = take_digits(start, end, &digits, &overflow);
    *number = (struct number){.negative = negative};
    if (point == end && point > start && !overflow) {
        *number = (struct number){(double)digits, true, negative && digits > 0, digits};
    } else if (point < end && *point == '.' && end - start > 1 &&
               end - point - 1 <= MOST_DECIMALS &&
               take_digits(point + 1, end, &digits, &overflow) == end && !overflow) {
        number->real = shift_point(digits, (size_t)(end - point - 1));
    } else if (!parse_slowly((struct span){start, (size_t)(end - start)}, &number->real)) {
        return false;
    }
    if (negative)
        number->real = -number->real;
    return true;
}

bool scratch_reserve(struct arena *arena, struct scratch *scratch, size_t size)
{
    if (scratch->data && size <= scratch->capacity)
        return true;
    size_t capacity = size + size / 2 + 64;
    char *data = arena_resize(arena, scratch->data, capacity);
    if (!data)
        return false;
    *scratch = (struct scratch){data, capacity};
    return true;
}
