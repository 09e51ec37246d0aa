// Bytes to UTF-8.
#include <errno.h>
#include <iconv.h>
#include <stdatomic.h>
#include <unistr.h>

#include "api/formats/decode/text/text.h"
#include "pipelines/values/parallel.h"

enum { BLOCK = 1 << 20 };

bool is_utf8(struct span text)
{
    enum { STEP = 64 }; // a constant lets the compiler use vectors
    const uint8_t *at = (const uint8_t *)text.text, *end = at + text.size;
    for (; end - at >= STEP; at += STEP) { // most text is ASCII, which this passes much faster
        uint8_t marks = 0;
        for (size_t i = 0; i < STEP; i++)
            marks |= at[i] | (uint8_t)(at[i] - 1);
        if (marks >= 0x80)
            break;
    }
    return !memchr(at, 0, (size_t)(end - at)) && !u8_check(at, (size_t)(end - at));
}

struct utf8_check {
    struct span text;
    atomic_bool failed;
};

// A block ends before the character that its nominal end falls in.
static size_t block_start(struct span text, size_t block)
{
    size_t at = block * BLOCK;
    if (at >= text.size)
        return text.size;
    for (int back = 0; back < 3 && at > 0 && (text.text[at] & 0xC0) == 0x80; back++)
        at--;
    return at;
}

static void check_block(void *context, size_t block)
{
    struct utf8_check *check = context;
    size_t start = block_start(check->text, block), end = block_start(check->text, block + 1);
    if (!is_utf8((struct span){check->text.text + start, end - start}))
        check->failed = true;
}

// The encoding that the first bytes show: a byte order mark, or the zeros of two ASCII characters.
static const char *wide_encoding(struct bytes body)
{
    static const struct {
        const char *start, *name; // '?' is any character from the tab on
        size_t size;
    } signs[] = {{"\xFF\xFE\0\0", "UTF-32LE", 4}, {"\0\0\xFE\xFF", "UTF-32BE", 4},
                 {"\xFF\xFE", "UTF-16LE", 2},     {"\xFE\xFF", "UTF-16BE", 2},
                 {"?\0?\0", "UTF-16LE", 4},       {"\0?\0?", "UTF-16BE", 4}};
    for (size_t i = 0; i < sizeof signs / sizeof *signs; i++) {
        bool fits = body.size >= signs[i].size;
        for (size_t k = 0; fits && k < signs[i].size; k++)
            fits = signs[i].start[k] == '?' ? body.data[k] >= '\t' && body.size % 2 == 0
                                            : body.data[k] == (uint8_t)signs[i].start[k];
        if (fits)
            return signs[i].name;
    }
    return NULL;
}

static bool convert(struct arena *arena, struct bytes body, const char *encoding,
                    enum failure_kind if_binary, struct text *text)
{
    size_t capacity = body.size, in_left = body.size;
    for (size_t i = 0; i < body.size; i++)
        capacity += body.data[i] >= 0x80 ? 2U : i % 2; // no encoding grows by more
    char *in = (char *)body.data, *copy = arena_alloc(arena, capacity), *out = copy;
    if (!copy)
        return false;
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return failure_set(arena->failure, FAILURE_UNKNOWN_FORMAT,
                           "This host's C library cannot convert %s. Save the text as UTF-8.",
                           encoding);
    for (bool more = true; more && arena_check_wanted(arena);) { // a block at a time
        size_t room = capacity - (size_t)(out - copy), block = room < BLOCK ? room : BLOCK;
        more = iconv(converter, &in, &in_left, &out, &block) == (size_t)-1 && errno == E2BIG &&
               room > BLOCK;
    }
    iconv_close(converter);
    size_t size = (size_t)(out - copy);
    if (in_left > 0 || memchr(copy, 0, size))
        return failure_caused(arena->failure, if_binary, CAUSE_DAMAGED_BYTES,
                              "The body is not UTF-8, and as %s it has a NUL or is damaged by byte "
                              "%zu. If it is text, save it as UTF-8. For bare values, give "
                              "format=raw with dtype= and shape=.",
                              encoding, body.size - in_left);
    text->copy = arena_resize(arena, copy, size);
    text->span = (struct span){text->copy, size};
    return text->copy != NULL;
}

// The offset of the first character of several bytes that is valid UTF-8, or else the body's size.
static size_t find_utf8(struct bytes body)
{
    size_t at = 0;
    for (ucs4_t code; at < body.size; at++)
        if (body.data[at] >= 0xC2 && u8_mbtoucr(&code, body.data + at, body.size - at) > 1)
            break;
    return at;
}

static bool decode_narrow(struct decoding *decoding, struct bytes body, enum failure_kind if_binary,
                          struct text *text)
{
    struct utf8_check check = {text->span, false};
    parallel_for(body.size / BLOCK + 1, check_block, &check);
    if (!check.failed)
        return true;
    for (size_t i = 0; i < body.size; i++)
        if (body.data[i] < '\t')
            return failure_caused(
                decoding->arena->failure, if_binary, CAUSE_DAMAGED_BYTES,
                "The body is in no known binary format, and is not text: byte %zu is a NUL or a "
                "control character. For bare values, give format=raw with dtype= and shape=.",
                i);
    size_t bad = (size_t)(u8_check(body.data, body.size) - body.data), good = find_utf8(body);
    if (u8_mbtoucr(&(ucs4_t){0}, body.data + bad, body.size - bad) == -2 && good < bad)
        return failure_set(decoding->arena->failure, FAILURE_MALFORMED,
                           "The text ends early, within a character at byte %zu. Was it cut short?",
                           bad);
    if (good < body.size) // one name could then be spelled in two ways
        return failure_set(
            decoding->arena->failure, FAILURE_MALFORMED,
            "The text mixes encodings: byte %zu starts a character in UTF-8, but byte %zu "
            "is not UTF-8. Save all of it as UTF-8.",
            good, bad);
    warnings_add(decoding->warnings,
                 "Byte %zu is not UTF-8, so the text was read as Windows-1252. "
                 "If names come back garbled, save it as UTF-8.",
                 bad);
    return convert(decoding->arena, body, "WINDOWS-1252", if_binary, text);
}

bool text_decode(struct decoding *decoding, struct bytes body, enum failure_kind if_binary,
                 struct text *text)
{
    *text = (struct text){.span = {(const char *)body.data, body.size}};
    const char *wide = wide_encoding(body);
    if (wide ? !convert(decoding->arena, body, wide, if_binary, text)
             : !decode_narrow(decoding, body, if_binary, text))
        return false;
    struct span *span = &text->span;
    while (span_starts_with(*span, "\xEF\xBB\xBF"))
        *span = (struct span){span->text + 3, span->size - 3};
    if (span->size > 0 && span->text[span->size - 1] == '\x1A') // how DOS ends a file
        span->size--;
    return true;
}
