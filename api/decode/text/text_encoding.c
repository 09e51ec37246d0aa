// Bytes to UTF-8.
#include <iconv.h>

#include "api/decode/readers.h"
#include "api/decode/text/text.h"

// How many bytes at the start are ASCII and not NUL.
static size_t ascii_prefix(const uint8_t *data, size_t size)
{
    const uint64_t ones = 0x0101010101010101U;
    size_t at = 0;
    for (uint64_t word = 0; size - at >= sizeof word; at += sizeof word) {
        memcpy(&word, data + at, sizeof word);
        if ((word | (word - ones)) & (ones << 7))
            break;
    }
    while (at < size && data[at] > 0 && data[at] < 0x80)
        at++;
    return at;
}

// The size of the character of two to four bytes at `data`, or 0 if it is not UTF-8.
static size_t sequence_size(const uint8_t *data, size_t left)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    size_t size = 2 + (size_t)(data[0] >= 0xE0) + (size_t)(data[0] >= 0xF0);
    if (data[0] < 0xC0 || data[0] > 0xF4 || size > left)
        return 0;
    uint32_t code = data[0] & (0x7FU >> size);
    for (size_t i = 1; i < size; i++) {
        if ((data[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (data[i] & 0x3FU);
    }
    bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code < smallest[size] || code > 0x10FFFF || surrogate ? 0 : size;
}

// How many bytes at the start are UTF-8 and not NUL.
static size_t utf8_prefix(struct bytes body)
{
    size_t at = 0;
    for (;;) {
        at += ascii_prefix(body.data + at, body.size - at);
        size_t size = at < body.size ? sequence_size(body.data + at, body.size - at) : 0;
        if (size == 0)
            return at;
        at += size;
    }
}

// Leaves text->copy NULL, and the offset in `bad_byte`, if the body is not in that encoding.
static bool convert(struct decoding *decoding, struct bytes body, const char *encoding,
                    size_t capacity, struct text *text, size_t *bad_byte)
{
    struct arena *arena = decoding->arena;
    char *copy = arena_alloc(arena, capacity);
    if (!copy)
        return false;
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return failure_set(arena->failure, FAILURE_UNKNOWN_FORMAT,
                           "The text is in %s, which this host's C library cannot convert. "
                           "Save it as UTF-8.",
                           encoding);
    char *in = (char *)body.data, *out = copy;
    size_t in_left = body.size, out_left = capacity;
    iconv(converter, &in, &in_left, &out, &out_left);
    iconv_close(converter);
    *bad_byte = body.size - in_left;
    if (in_left > 0) {
        arena_free(arena, copy);
        return true;
    }
    text->copy = arena_resize(arena, copy, capacity - out_left);
    text->span = (struct span){text->copy, capacity - out_left};
    return text->copy != NULL;
}

// By its byte order mark, or else by where the zeros are in two ASCII characters.
static const char *wide_encoding(struct bytes body)
{
    const uint8_t *b = body.data;
    if (body.size >= 4 && memcmp(b, "\xFF\xFE\0\0", 4) == 0)
        return "UTF-32LE";
    if (body.size >= 4 && memcmp(b, "\0\0\xFE\xFF", 4) == 0)
        return "UTF-32BE";
    if (body.size >= 2 && b[0] == 0xFF && b[1] == 0xFE)
        return "UTF-16LE";
    if (body.size >= 2 && b[0] == 0xFE && b[1] == 0xFF)
        return "UTF-16BE";
    if (body.size < 4 || body.size % 2 != 0)
        return NULL;
    if (b[0] >= '\t' && b[1] == 0 && b[2] >= '\t' && b[3] == 0)
        return "UTF-16LE";
    return b[0] == 0 && b[1] >= '\t' && b[2] == 0 && b[3] >= '\t' ? "UTF-16BE" : NULL;
}

static bool refuse_binary(struct decoding *decoding, enum failure_kind kind, size_t byte)
{
    return failure_caused(
        decoding->arena->failure, kind, CAUSE_DAMAGED_BYTES,
        "The body is in no known binary format, and is not text: byte %zu is a NUL or a "
        "control character. For bare values, give format=raw with dtype= and shape=.",
        byte);
}

static bool decode_wide(struct decoding *decoding, struct bytes body, const char *encoding,
                        enum failure_kind if_binary, struct text *text)
{
    size_t bad_byte = 0;
    if (!convert(decoding, body, encoding, body.size / 2 * 3, text, &bad_byte))
        return false;
    if (!text->copy)
        return failure_set(decoding->arena->failure, if_binary,
                           "The body starts as %s text, but is damaged or cut short at byte %zu. "
                           "Send it with --data-binary, or save it as UTF-8.",
                           encoding, bad_byte);
    const char *nul = memchr(text->span.text, 0, text->span.size);
    return !nul || refuse_binary(decoding, if_binary, 2 * (size_t)(nul - text->span.text));
}

static bool decode_narrow(struct decoding *decoding, struct bytes body, enum failure_kind if_binary,
                          struct text *text)
{
    size_t valid = utf8_prefix(body);
    if (valid == body.size) {
        text->span = (struct span){(const char *)body.data, body.size};
        return true;
    }
    size_t capacity = body.size, bad_byte = 0;
    for (size_t i = 0; i < body.size; i++) {
        if (body.data[i] < '\t')
            return refuse_binary(decoding, if_binary, i);
        capacity += body.data[i] >= 0x80 ? 2 : 0;
    }
    if (!convert(decoding, body, "WINDOWS-1252", capacity, text, &bad_byte))
        return false;
    if (!text->copy)
        return failure_set(
            decoding->arena->failure, if_binary,
            "The body is neither UTF-8 (see byte %zu) nor Windows-1252 (see byte %zu). "
            "If it is text, save it as UTF-8.",
            valid, bad_byte);
    warnings_add(decoding->warnings,
                 "Byte %zu is not UTF-8, so the text was read as Windows-1252. "
                 "If names come back garbled, save it as UTF-8.",
                 valid);
    return true;
}

bool text_decode(struct decoding *decoding, struct bytes body, enum failure_kind if_binary,
                 struct text *text)
{
    *text = (struct text){.span = {"", 0}};
    if (body.size == 0)
        return true;
    const char *wide = wide_encoding(body);
    if (wide ? !decode_wide(decoding, body, wide, if_binary, text)
             : !decode_narrow(decoding, body, if_binary, text))
        return false;
    struct span *span = &text->span;
    while (span->size >= 3 && memcmp(span->text, "\xEF\xBB\xBF", 3) == 0)
        *span = (struct span){span->text + 3, span->size - 3};
    if (span->size > 0 && span->text[span->size - 1] == '\x1A') // how DOS ends a file
        span->size--;
    return true;
}

bool read_text(struct decoding *decoding, struct bytes body, struct input *input,
               bool (*read)(struct decoding *, struct span, struct input *))
{
    struct text text;
    if (!text_decode(decoding, body, FAILURE_MALFORMED, &text) || !read(decoding, text.span, input))
        return false;
    arena_free(decoding->arena, text.copy);
    return true;
}
