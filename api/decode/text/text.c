#include "api/decode/text/text.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

bool span_starts_with(struct span span, const char *prefix)
{
    size_t size = strlen(prefix);
    return span.size >= size && (size == 0 || strncasecmp(span.text, prefix, size) == 0);
}

bool span_is(struct span span, const char *word)
{
    return span.size == strlen(word) && span_starts_with(span, word);
}

bool span_is_any(struct span span, const char *const *words)
{
    while (*words && !span_is(span, *words))
        words++;
    return *words != NULL;
}

bool is_missing_value(struct span span)
{
    static const char *const words[] = {"", "NA", "N/A", "#N/A", "null", "None", NULL};
    return span_is_any(span, words);
}

const char *line_end(const char *at, const char *end)
{
    while (at < end && !is_line_end(*at))
        at++;
    return at;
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
    lines->number++;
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
    for (; at < end && is_digit(*at); at++) {
        *overflow |= __builtin_mul_overflow(*value, 10U, value);
        *overflow |= __builtin_add_overflow(*value, (unsigned)(*at - '0'), value);
    }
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

bool parse_decimal(struct span text, struct number *number)
{
    static const double tens[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                  1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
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
    } else if (point < end && *point == '.' && end - start > 1 && end - start <= 16 &&
               take_digits(point + 1, end, &digits, &overflow) == end) {
        number->real = (double)digits / tens[end - point - 1]; // both exact, so rounded once
    } else if (!parse_slowly((struct span){start, (size_t)(end - start)}, &number->real)) {
        return false;
    }
    if (negative)
        number->real = -number->real;
    return true;
}

struct span without_decimal_comma(struct span text, char buffer[DECIMAL_SIZE])
{
    const char *comma = text.size <= DECIMAL_SIZE ? memrchr(text.text, ',', text.size) : NULL;
    if (!comma)
        return text;
    const char *point = memrchr(text.text, '.', text.size);
    bool commas_group = (point && point > comma) || memchr(text.text, ',', text.size) != comma;
    char grouping = commas_group ? ',' : '.';
    size_t size = 0;
    for (size_t i = 0; i < text.size; i++) {
        if (text.text[i] != grouping) {
            buffer[size++] = text.text[i] == ',' ? '.' : text.text[i];
            continue;
        }
        size_t digits = 0;
        while (i + 1 + digits < text.size && is_digit(text.text[i + 1 + digits]))
            digits++;
        if (digits != 3)
            return text;
    }
    return (struct span){buffer, size};
}

bool is_number(struct span text)
{
    char buffer[DECIMAL_SIZE];
    struct number number;
    return parse_decimal(without_decimal_comma(text, buffer), &number);
}

// The weight in "{'weight': 0.5}", as networkx.write_edgelist writes it. Empty if it has none.
static struct span weight_attribute(struct span attributes)
{
    static const char key[] = "'weight': ";
    const char *start = memmem(attributes.text, attributes.size, key, sizeof key - 1);
    const char *end = attributes.text + attributes.size;
    if (!start)
        return (struct span){"", 0};
    start += sizeof key - 1;
    const char *stop = start;
    for (; stop < end && !strchr(",})", *stop); stop++)
        if (*stop == '(') // np.float64(0.5)
            start = stop + 1;
    return (struct span){start, (size_t)(stop - start)};
}

bool parse_weight(struct span text, double *weight)
{
    char buffer[DECIMAL_SIZE];
    struct number number;
    if (text.size > 0 && text.text[0] == '{')
        text = weight_attribute(text);
    bool is_decimal = parse_decimal(without_decimal_comma(text, buffer), &number);
    *weight = is_decimal ? number.real : NAN;
    return is_decimal || is_missing_value(text);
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
