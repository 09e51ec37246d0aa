#include "api/common/keys.h"

#include <string.h>

// As Python's json.dumps escapes them, so that a client can spell a key.
static const char ESCAPED[] = "\"\\\b\f\n\r\t", LETTERS[] = "\"\\bfnrt";
static const char HEX_DIGITS[] = "0123456789abcdef";

char *keys_write_string(char *out, const char *text, size_t size)
{
    *out++ = '"';
    for (size_t i = 0; i < size; i++) {
        uint8_t byte = (uint8_t)text[i];
        if (byte >= ' ' && byte != '"' && byte != '\\') {
            *out++ = text[i];
            continue;
        }
        const char *escaped = memchr(ESCAPED, byte, sizeof ESCAPED - 1);
        out = stpcpy(out, escaped ? "\\" : byte < 16 ? "\\u000" : "\\u001");
        *out++ = *(escaped ? &LETTERS[escaped - ESCAPED] : &HEX_DIGITS[byte % 16]);
    }
    *out++ = '"';
    return out;
}

// Copies the part at `at` without its quotes and escapes. Returns where it ends.
static const char *copy_part(const char *at, const char *end, char **out)
{
    bool quoted = at < end && *at == '"';
    for (at += quoted; at < end && (quoted ? *at != '"' : *at != ','); at++) {
        char byte = *at;
        if (byte == '\\' && end - at > 5 && at[1] == 'u') {
            byte = (char)(16 * (at[4] - '0') + at[5] - (at[5] > '9' ? 'a' - 10 : '0'));
            at += 5;
        } else if (byte == '\\' && end - at > 1) {
            const char *letter = strchr(LETTERS, *++at);
            byte = *(letter ? &ESCAPED[letter - LETTERS] : at);
        }
        *(*out)++ = byte;
    }
    return at + (at < end && quoted);
}

bool keys_select_part(struct arena *arena, const struct vertex_ids *keys, unsigned part,
                      struct vertex_ids *values)
{
    uint64_t *offsets = arena_alloc(arena, (keys->count + 1UL) * sizeof *offsets);
    int64_t *integers = arena_alloc(arena, keys->count * sizeof *integers);
    char *text = arena_alloc(arena, keys->offsets[keys->count]), *out = text;
    if (!offsets || !integers || !text)
        return false;
    bool all_integers = true, has_negative = false, has_huge = false;
    offsets[0] = 0;
    for (uint32_t i = 0; i < keys->count; i++) {
        const char *at = keys->text + keys->offsets[i], *start = at;
        const char *end = keys->text + keys->offsets[i + 1] - 1; // at the bracket
        for (unsigned k = 0; k <= part && at < end; k++) {
            out = text + offsets[i];
            start = at + 1;
            at = copy_part(start, end, &out);
        }
        offsets[i + 1] = (uint64_t)(out - text);
        struct integer_id id = {0};
        all_integers = all_integers && ids_parse_integer(start, (size_t)(at - start), &id);
        has_negative |= id.negative;
        has_huge |= !id.negative && id.bits > INT64_MAX;
        integers[i] = (int64_t)id.bits;
    }
    if (all_integers && !(has_negative && has_huge)) {
        *values = (struct vertex_ids){IDS_INTEGER, keys->count, .integers = integers,
                                      .is_unsigned = has_huge};
        arena_free(arena, text);
        arena_free(arena, offsets);
    } else {
        *values = (struct vertex_ids){IDS_STRING, keys->count, .text = text, .offsets = offsets};
        arena_free(arena, integers);
    }
    return true;
}
