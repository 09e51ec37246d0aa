// What the readers of text share: encodings, lines, words and numbers.
#pragma once

#include <string.h>

#include "api/formats/decode/decode.h"

// A piece of text. It is not terminated.
struct span {
    const char *text;
    size_t size;
};

// The two arguments of a "%.*s" that quotes a span in a message, cut to a readable length.
#define SPAN_QUOTE(span) (int)((span).size < 48 ? (span).size : 48), (span).text

struct text {
    struct span span;
    void *copy; // the arena block that holds it, if it had to be converted; else NULL
};

// Gives the body as UTF-8 with no byte order mark and no NUL. It may come as UTF-8, UTF-16,
// UTF-32 or, with a warning, Windows-1252. `if_binary` is the failure for a body that is no text.
bool text_decode(struct decoding *decoding, struct bytes body, enum failure_kind if_binary,
                 struct text *text);

// And has no NUL.
bool is_utf8(struct span text);

// Decodes the body, calls `read` on it, and frees the copy if one was made.
bool read_text(struct decoding *decoding, struct bytes body, struct input *input,
               bool (*read)(struct decoding *, struct span, struct input *));

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

static inline bool span_equals(struct span a, struct span b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.text, b.text, a.size) == 0);
}

static inline struct span span_of(const char *text)
{
    return (struct span){text, strlen(text)};
}

// These compare ASCII letters in either case.
bool spans_match(struct span a, struct span b);
bool span_is(struct span span, const char *word);
bool span_starts_with(struct span span, const char *prefix);
// `words` ends with NULL.
bool span_is_any(struct span span, const char *const *words);

// Nothing, or a word such as "NA" with which tools mark a missing number.
bool is_missing_value(struct span span);
// Such as "#DIV/0!".
bool is_spreadsheet_error(struct span span);

typedef uint8_t text_block __attribute__((vector_size(16)));

// The place of the first byte that is not 0, or else the block's size.
static inline size_t first_flag(text_block flags)
{
    uint64_t halves[2];
    memcpy(halves, &flags, sizeof halves);
    if (!(halves[0] | halves[1]))
        return sizeof flags;
    return (size_t)(halves[0] ? __builtin_ctzll(halves[0]) : 64 + __builtin_ctzll(halves[1])) / 8;
}

// The first `mark` or line end, or else `end`.
static inline const char *find_stop(const char *at, const char *end, char mark)
{
    for (text_block block; (size_t)(end - at) >= sizeof block; at += sizeof block) {
        memcpy(&block, at, sizeof block);
        size_t found =
            first_flag((text_block)((block == (uint8_t)mark) | (block == '\n') | (block == '\r')));
        if (found < sizeof block)
            return at + found;
    }
    while (at < end && *at != mark && !is_line_end(*at))
        at++;
    return at;
}

// The end of the line that `at` is in.
const char *line_end(const char *at, const char *end);

// Steps over one line end: LF, CRLF, CR, or the CR CR LF of a file translated twice.
static inline const char *skip_line_end(const char *at, const char *end)
{
    if (at == end)
        return at;
    if (at[0] == '\r' && end - at > 1 && at[1] == '\n')
        return at + 2;
    if (at[0] == '\r' && end - at > 2 && at[1] == '\r' && at[2] == '\n')
        return at + 3;
    return at + 1;
}

// The offset of the line after the one that `at` is in.
size_t next_line_start(struct span text, size_t at);

// About how many lines there are, to size an array.
size_t estimate_lines(struct span text);

// Whether to give up after this line, since the request is no longer wanted. `arena` may be NULL.
// The text then seems to end, and read_text reports the true reason.
static inline bool gives_up_at(const struct arena *arena, uint64_t line)
{
    return line % 65536 == 0 && arena && !arena_is_wanted(arena);
}

// Start one as {.rest = text}, with an `arena` if it may be long.
struct lines {
    struct span rest;
    uint64_t number; // of the line last taken, from 1
    const struct arena *arena;
};

bool next_line(struct lines *lines, struct span *line);
// The next line that is not blank and does not start with one of `comment_marks`.
bool next_content_line(struct lines *lines, const char *comment_marks, struct span *line);
// Takes the first word, between spaces or tabs, off a line. False if it has none.
bool next_word(struct span *line, struct span *word);

// How many bytes take_plain_integer may look at.
enum { INTEGER_LOOKAHEAD = 24 };

// The quick way through bulk ids, eight digits at a time. Returns the end of the integer at `at`,
// or NULL unless there is one from 0 to 2^63 - 1 with no leading zero.
static inline const char *take_plain_integer(const char *at, int64_t *value)
{
    static const uint32_t tens[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
    const uint64_t ones = 0x0101010101010101U;
    uint64_t total = 0;
    size_t size = 0;
    for (unsigned count = 8; count == 8 && size < INTEGER_LOOKAHEAD; size += count) {
        uint64_t word = 0;
        memcpy(&word, at + size, sizeof word);
        word ^= '0' * ones;
        uint64_t others = (word | (word + 6 * ones)) & 0xF0 * ones; // bytes that are not digits
        count = others ? (unsigned)__builtin_ctzll(others) / 8 : 8;
        word = count > 0 ? word << (64 - 8 * count) : 0;
        word = (word * 10 + (word >> 8)) & 0x00FF00FF00FF00FFU;
        word = (word * 100 + (word >> 16)) & 0x0000FFFF0000FFFFU;
        total = total * tens[count] + (uint32_t)(word * 10000 + (word >> 32));
    }
    *value = (int64_t)total;
    return size > 0 && size < 20 && *value >= 0 && (size == 1 || at[0] != '0') ? at + size : NULL;
}

// Decimal digits alone, at most 18.
bool parse_count(struct span text, uint64_t *count);
// Takes the first word off a line, and is false unless it is a count.
bool next_count(struct span *line, uint64_t *count);
// A decimal number with a point or an exponent or neither, or "nan" or "inf".
bool parse_decimal(struct span text, struct number *number);

// Room that is used again for each value that has to be rewritten. Start it as zeros.
struct scratch {
    char *data;
    size_t capacity;
};

// Keeps the contents. On false, arena->failure says why.
bool scratch_reserve(struct arena *arena, struct scratch *scratch, size_t size);
