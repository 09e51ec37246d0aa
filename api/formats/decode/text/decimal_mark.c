#include "api/formats/decode/text/decimal_mark.h"

enum {
    SURE_POINT = 1, // a number that only a decimal point explains
    SURE_COMMA = 2,
    DOUBTFUL_POINT = 4, // such as "1.200"
    DOUBTFUL_COMMA = 8,
};

// Whether the digits before `mark` come in threes, if the other mark groups them, and no mark
// comes after it.
static bool suits(struct span text, char mark)
{
    char grouping = mark == '.' ? ',' : '.';
    const char *at = text.text, *end = at + text.size;
    at += *at == '-' || *at == '+';
    const char *first = at;
    while (at < end && is_digit(*at))
        at++;
    if (at < end && *at == grouping && (at == first || at - first > 3 || *first == '0'))
        return false;
    for (; at < end && *at == grouping; at += 4)
        if (end - at < 4 || !parse_count((struct span){at + 1, 3}, &(uint64_t){0}) ||
            (end - at > 4 && at[4] != '.' && at[4] != ','))
            return false;
    for (at += at < end && *at == mark; at < end; at++)
        if (*at == '.' || *at == ',')
            return false;
    return true;
}

// The size of a space or an apostrophe that groups digits, if one is at `at`.
static size_t spacer_size(struct span text, size_t at)
{
    static const char *const spacers[] = {" ", "'", "\u00A0", "\u202F", "\u2009", "\u2019"};
    for (size_t i = 0;
         at > 0 && is_digit(text.text[at - 1]) && i < sizeof spacers / sizeof *spacers; i++) {
        size_t size = strlen(spacers[i]), stop = at + size + 3;
        if (stop <= text.size && memcmp(text.text + at, spacers[i], size) == 0 &&
            parse_count((struct span){text.text + at + size, 3}, &(uint64_t){0}) &&
            (stop == text.size || !is_digit(text.text[stop])))
            return size;
    }
    return 0;
}

struct span unspaced_decimal(struct span text, unsigned *evidence, char buffer[DECIMAL_SIZE])
{
    size_t size = 0;
    for (size_t at = 0; at < text.size && text.size <= DECIMAL_SIZE; at++) {
        at += spacer_size(text, at);
        *evidence |= text.text[at] == ',' ? SURE_COMMA : text.text[at] == '.' ? SURE_POINT : 0;
        buffer[size++] = text.text[at] == ',' ? '.' : text.text[at];
    }
    return size > 0 && size < text.size ? (struct span){buffer, size} : text;
}

struct span plain_decimal(struct span text, char mark, unsigned *evidence,
                          char buffer[DECIMAL_SIZE])
{
    const char *found = text.text, *end = found + text.size;
    while (found < end && *found != '.' && *found != ',')
        found++;
    if (found == end || text.size > DECIMAL_SIZE)
        return text;
    bool may_group = end - found == 4 || (end - found > 4 && (found[4] == '.' || found[4] == ','));
    if (*found == '.' && (!may_group || *text.text == '0')) { // as nearly all are
        *evidence |= SURE_POINT;
        return text;
    }
    bool by_point = suits(text, '.'), by_comma = suits(text, ',');
    if (!by_point && !by_comma)
        return text;
    if (by_point && by_comma) {
        *evidence |= *found == '.' ? DOUBTFUL_POINT : DOUBTFUL_COMMA;
        by_point = (mark ? mark : *found) == '.';
    } else {
        *evidence |= by_point ? SURE_POINT : SURE_COMMA;
    }
    if (by_point && *found == '.')
        return text;
    size_t size = 0;
    for (size_t i = 0; i < text.size; i++)
        if (text.text[i] != (by_point ? ',' : '.'))
            buffer[size++] = text.text[i] == ',' ? '.' : text.text[i];
    return (struct span){buffer, size};
}

enum decimal_verdict judge_decimals(char *mark, unsigned evidence, char delimiter)
{
    unsigned sure = evidence & (SURE_POINT | SURE_COMMA), doubtful = evidence & ~sure;
    if (*mark || !doubtful)
        return DECIMALS_RIGHT;
    // Tables are written with semicolons just where the comma is the decimal mark.
    if (!sure && doubtful == DOUBTFUL_POINT)
        sure = SURE_POINT;
    else if (!sure && doubtful == DOUBTFUL_COMMA && delimiter == ';')
        sure = SURE_COMMA;
    if (sure != SURE_POINT && sure != SURE_COMMA)
        return DECIMALS_AMBIGUOUS;
    *mark = sure == SURE_POINT ? '.' : ',';
    return doubtful == (sure == SURE_POINT ? DOUBTFUL_POINT : DOUBTFUL_COMMA) ? DECIMALS_RIGHT
                                                                              : DECIMALS_MISREAD;
}

bool refuse_decimals(struct failure *failure, const char *what)
{
    return failure_set(failure, FAILURE_AMBIGUOUS,
                       "Some %s are written like 1,200 or 1.200, and the others do not show which "
                       "mark groups thousands. Give decimal=point or decimal=comma.",
                       what);
}

bool is_number(struct span text)
{
    char buffer[DECIMAL_SIZE];
    return parse_decimal(plain_decimal(text, 0, &(unsigned){0}, buffer), &(struct number){0});
}
