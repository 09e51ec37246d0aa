#include "api/formats/decode/table/json_scanner.h"

#include <stdlib.h>
#include <unistr.h>

enum { MAX_DEPTH = 64 };

bool json_expected(struct json *json, const char *what)
{
    struct span found = {json->at, (size_t)(json->end - json->at)};
    found.size = (size_t)(line_end(found.text, found.text + (found.size < 16 ? found.size : 16)) -
                          found.text);
    if (json->at == json->end)
        failure_set(json->arena->failure, FAILURE_MALFORMED,
                    "The JSON ends at byte %zu, where %s should come. Was it cut short?",
                    json_offset(json), what);
    else
        failure_set(json->arena->failure, FAILURE_MALFORMED,
                    "The JSON has `%.*s` at byte %zu, where %s should come.", SPAN_QUOTE(found),
                    json_offset(json), what);
    json->at = json->end;
    return false;
}

// The value of the \uXXXX at `at`, or -1.
static long code_unit(const char *at, const char *end)
{
    char digits[5] = {0};
    if (end - at < 6 || at[0] != '\\' || at[1] != 'u')
        return -1;
    memcpy(digits, at + 2, 4);
    return strspn(digits, "0123456789abcdefABCDEF") == 4 ? strtol(digits, NULL, 16) : -1;
}

// Reads the escape at `at`. Returns its length, or 0 if it is no character that an id can hold.
static size_t read_escape(const char *at, const char *end, uint32_t *code)
{
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *letter = end - at > 1 ? strchr(letters, at[1]) : NULL;
    if (letter) {
        *code = (uint32_t)meanings[letter - letters];
        return 2;
    }
    long high = code_unit(at, end);
    *code = (uint32_t)high;
    if (high < 0xD800 || high > 0xDFFF)
        return high > 0 ? 6 : 0;
    long low = code_unit(at + 6, end);
    if (high > 0xDBFF || low < 0xDC00 || low > 0xDFFF)
        return 0;
    *code = (uint32_t)(0x10000 + (high - 0xD800) * 0x400 + (low - 0xDC00));
    return 12;
}

static bool read_string(struct json *json, struct json_scalar *scalar)
{
    const char *start = json->at + 1, *at = start, *end = json->end;
    bool escaped = false;
    for (; at < end && *at != '"' && (uint8_t)*at >= ' '; at++) {
        if (*at != '\\')
            continue;
        uint32_t code = 0;
        if (code_unit(at, end) < 0 && read_escape(at, end, &code) == 0) {
            json->at = at;
            return json_expected(json, "a valid escape");
        }
        escaped = true;
        at++;
    }
    json->at = at;
    if (at == end || *at != '"')
        return json_expected(json, "the string's closing quote");
    json->at++;
    *scalar = (struct json_scalar){JSON_STRING, {start, (size_t)(at - start)}, escaped};
    return true;
}

static const char *skip_digits(const char *at, const char *end)
{
    while (at < end && is_digit(*at))
        at++;
    return at;
}

const char *json_number_end(const char *at, const char *end)
{
    const char *digits = at + (*at == '-');
    at = skip_digits(digits, end);
    if (at == digits || (at - digits > 1 && *digits == '0'))
        return NULL;
    if (at < end && *at == '.') {
        digits = at + 1;
        at = skip_digits(digits, end);
    }
    if (at > digits && at < end && (*at == 'e' || *at == 'E')) {
        digits = at + 1 + (end - at > 1 && (at[1] == '+' || at[1] == '-'));
        at = skip_digits(digits, end);
    }
    return at > digits ? at : NULL;
}

static bool read_word(struct json *json, const char *what, struct json_scalar *scalar)
{
    static const struct {
        const char *text;
        enum json_kind kind;
    } words[] = {{"true", JSON_BOOLEAN}, {"false", JSON_BOOLEAN},   {"null", JSON_NULL},
                 {"NaN", JSON_NUMBER},   {"Infinity", JSON_NUMBER}, {"-Infinity", JSON_NUMBER}};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        size_t size = strlen(words[i].text);
        if ((size_t)(json->end - json->at) >= size && memcmp(json->at, words[i].text, size) == 0) {
            *scalar = (struct json_scalar){words[i].kind, {json->at, size}, false};
            json->at += size;
            return true;
        }
    }
    return json_expected(json, what);
}

bool json_read_scalar(struct json *json, const char *what, struct json_scalar *scalar)
{
    char first = json_peek(json);
    if (first == '"')
        return read_string(json, scalar);
    const char *stop = first ? json_number_end(json->at, json->end) : NULL;
    if (!stop)
        return read_word(json, what, scalar);
    *scalar = (struct json_scalar){JSON_NUMBER, {json->at, (size_t)(stop - json->at)}, false};
    json->at = stop;
    return true;
}

bool json_unescape(struct json *json, const struct json_scalar *scalar, struct scratch *scratch,
                   struct span *text)
{
    *text = scalar->text;
    if (!scalar->escaped)
        return true;
    if (!scratch_reserve(json->arena, scratch, text->size))
        return false;
    char *out = scratch->data;
    for (const char *at = text->text, *end = at + text->size; at < end;) {
        if (*at != '\\') {
            *out++ = *at++;
            continue;
        }
        uint32_t code = 0;
        size_t size = read_escape(at, end, &code);
        if (size == 0) {
            json->at = at;
            return json_expected(json, "a character other than NUL or half a surrogate pair");
        }
        out += u8_uctomb((uint8_t *)out, code, (int)size); // never longer than its escape
        at += size;
    }
    *text = (struct span){scratch->data, (size_t)(out - scratch->data)};
    return true;
}

bool json_read_id(struct json *json, struct scratch *scratch, struct cell *id)
{
    struct json_scalar scalar;
    if (!json_read_scalar(json, "an id (a number or a string)", &scalar))
        return false;
    if (scalar.kind == JSON_BOOLEAN) {
        json->at = scalar.text.text;
        return json_expected(json, "an id (a number or a string)");
    }
    *id = json_cell(&scalar);
    return !scalar.escaped || json_unescape(json, &scalar, scratch, &id->text);
}

bool json_read_node_id(struct json *json, struct scratch *scratch, struct cell *id)
{
    if (json_peek(json) != '[')
        return json_read_id(json, scratch, id);
    const char *at = json->at;
    if (!json_skip(json) || !scratch_reserve(json->arena, scratch, (size_t)(json->at - at)))
        return false;
    char *out = scratch->data;
    for (bool in_string = false; at < json->at; at++) {
        in_string ^= *at == '"';
        if (in_string || (uint8_t)*at > ' ')
            *out++ = *at;
        if (*at == '\\')
            *out++ = *++at;
    }
    *id = (struct cell){{scratch->data, (size_t)(out - scratch->data)}, CELL_TEXT};
    return true;
}

bool json_read_escaped_key(struct json *json, struct json_scalar *key)
{
    if (json_peek(json) != '"')
        return json_expected(json, "a key in double quotes");
    if (!read_string(json, key))
        return false;
    if (json_peek(json) != ':')
        return json_expected(json, "':'");
    json->at++;
    return true;
}

bool json_read_key(struct json *json, struct scratch *scratch, struct span *key)
{
    struct json_scalar scalar = {0};
    return json_read_escaped_key(json, &scalar) && json_unescape(json, &scalar, scratch, key);
}

bool json_skip(struct json *json)
{
    char closings[MAX_DEPTH];
    size_t depth = 0;
    struct json_scalar scalar;
    do {
        if (depth > 0 && closings[depth - 1] == '}' && !json_read_escaped_key(json, &scalar))
            return false;
        char first = json_peek(json);
        if (first != '[' && first != '{') {
            json_read_scalar(json, "a value", &scalar);
        } else if (depth == MAX_DEPTH) {
            return json_expected(json, "a value that nests at most 64 deep");
        } else if (json_open(json, first, "a value")) {
            closings[depth++] = first == '[' ? ']' : '}';
            continue;
        }
        while (depth > 0 && !json_next(json, closings[depth - 1]))
            depth--;
    } while (depth > 0);
    return json_ok(json);
}

enum { BLOCK = 64 };

// Steps over blocks with no string in which the value does not end. The compiler vectorises it.
static const char *skip_blocks(const char *at, const char *end, size_t *depth, size_t *containers)
{
    for (; end - at >= BLOCK; at += BLOCK) {
        uint8_t opened = 0, closed = 0, quotes = 0;
        for (size_t i = 0; i < BLOCK; i++) {
            opened += (at[i] | 0x20) == '{'; // or '['
            closed += (at[i] | 0x20) == '}';
            quotes += at[i] == '"';
        }
        if (quotes > 0 || *depth + opened <= closed)
            break;
        *depth = *depth + opened - closed;
        *containers += opened;
    }
    return at;
}

// The closing quote of the string that opens at `at`, or else the text's last byte.
static const char *closing_quote(const char *at, const char *end)
{
    for (at++; at < end && *at != '"'; at++)
        at += *at == '\\' && end - at > 1;
    return at < end ? at : end - 1;
}

bool json_skip_unchecked(struct json *json, size_t *containers)
{
    char first = json_peek(json);
    *containers = first == '[' || first == '{';
    const char *at = json->at + *containers, *end = json->end;
    for (size_t depth = *containers; depth > 0 && at < end;) {
        at = skip_blocks(at, end, &depth, containers);
        for (const char *stop = end - at > BLOCK ? at + BLOCK : end; at < stop; at++) {
            if (*at == '"') {
                at = closing_quote(at, end);
            } else if (*at == '[' || *at == '{') {
                depth++;
                ++*containers;
            } else if ((*at == ']' || *at == '}') && --depth == 0) {
                json->at = at + 1;
                return true;
            }
        }
    }
    return json_skip(json); // a scalar, or else this says what is wrong
}
