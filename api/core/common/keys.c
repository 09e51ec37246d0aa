#include "api/core/common/keys.h"

#include <string.h>

#include "pipelines/values/key_spelling.h"
#include "pipelines/values/parallel.h"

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

enum { BLOCK = 1 << 16 }; // of keys, for one thread

struct selection {
    const struct vertex_ids *keys;
    unsigned part;
    int64_t *integers;
    atomic_bool has_text, has_negative, has_huge;
    uint64_t *offsets;
    char *text; // NULL while the parts are only measured
    bool *is_integer;
};

// A key's part as it is written there, quotes and all.
static const char *find_part(const struct selection *selection, size_t index, size_t *size)
{
    const struct vertex_ids *keys = selection->keys;
    const char *at = keys->text + keys->offsets[index], *start = at;
    const char *end = keys->text + keys->offsets[index + 1] - 1; // at the bracket
    for (unsigned k = 0; k <= selection->part && at < end; k++) {
        start = at + 1;
        at = key_part_end(start, end);
    }
    *size = (size_t)(at - start);
    return start;
}

static size_t block_end(const struct selection *selection, size_t block)
{
    size_t end = (block + 1) * BLOCK;
    return end < selection->keys->count ? end : selection->keys->count;
}

static void select_integers(void *context, size_t block)
{
    struct selection *selection = context;
    for (size_t i = block * BLOCK, size = 0; i < block_end(selection, block); i++) {
        const char *part = find_part(selection, i, &size);
        struct integer_id id;
        if (!ids_parse_integer(part, size, &id)) {
            selection->has_text = true;
            return;
        }
        atomic_bool *kind = id.negative ? &selection->has_negative : &selection->has_huge;
        if (id.bits > INT64_MAX && !*kind)
            *kind = true;
        selection->integers[i] = (int64_t)id.bits;
    }
}

// Writes a part without its quotes and escapes, unless `out` is NULL. Returns its size.
static size_t unescape(const char *at, size_t size, char *out)
{
    bool quoted = size > 1 && *at == '"';
    const char *end = at + size - quoted;
    for (at += quoted, size = 0; at < end; at++, size++) {
        char byte = *at;
        if (byte == '\\' && end - at > 5 && at[1] == 'u') {
            byte = (char)(16 * (at[4] - '0') + at[5] - (at[5] > '9' ? 'a' - 10 : '0'));
            at += 5;
        } else if (byte == '\\' && end - at > 1) {
            const char *letter = strchr(LETTERS, *++at);
            byte = *(letter ? &ESCAPED[letter - LETTERS] : at);
        }
        if (out)
            out[size] = byte;
    }
    return size;
}

static void select_text(void *context, size_t block)
{
    struct selection *selection = context;
    for (size_t i = block * BLOCK, size = 0; i < block_end(selection, block); i++) {
        const char *part = find_part(selection, i, &size);
        if (selection->text)
            unescape(part, size, selection->text + selection->offsets[i]);
        else
            selection->offsets[i + 1] = unescape(part, size, NULL);
        selection->is_integer[i] = *part != '"';
    }
}

bool keys_select_part(struct arena *arena, const struct vertex_ids *keys, unsigned part,
                      struct vertex_ids *values, const bool **is_integer)
{
    *is_integer = NULL;
    size_t blocks = keys->count / BLOCK + 1;
    void *words = arena_alloc(arena, (keys->count + 1UL) * sizeof(uint64_t));
    struct selection selection = {keys, part, .integers = words, .offsets = words};
    if (!words)
        return false;
    parallel_for(blocks, select_integers, &selection);
    if (!selection.has_text && !(selection.has_negative && selection.has_huge)) {
        *values = (struct vertex_ids){IDS_INTEGER, keys->count, .integers = words,
                                      .is_unsigned = selection.has_huge};
        return true;
    }
    selection.is_integer = arena_alloc(arena, keys->count);
    if (!selection.is_integer)
        return false;
    parallel_for(blocks, select_text, &selection);
    if (memchr(selection.is_integer, true, keys->count))
        *is_integer = selection.is_integer;
    selection.offsets[0] = 0;
    for (uint32_t i = 0; i < keys->count; i++)
        selection.offsets[i + 1] += selection.offsets[i];
    selection.text = arena_alloc(arena, selection.offsets[keys->count]);
    if (!selection.text)
        return false;
    parallel_for(blocks, select_text, &selection);
    *values =
        (struct vertex_ids){IDS_STRING, keys->count, .text = selection.text, .offsets = words};
    return true;
}
