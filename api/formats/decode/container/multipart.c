// Finds the files in a multipart upload (RFC 2046, RFC 7578), without copying them.
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/formats/decode/container/containers.h"

enum { MAX_BOUNDARY = 200, MAX_PART_HEADERS = 8192 };

struct delimiter {
    char text[MAX_BOUNDARY + sizeof "\r\n--"];
    size_t size;
};

static bool find_delimiter(const char *content_type, struct delimiter *delimiter)
{
    const char *value = strcasestr(content_type, "boundary=");
    if (!value)
        return false;
    value += strlen("boundary=");
    bool quoted = *value == '"';
    value += quoted;
    size_t size = strcspn(value, quoted ? "\"" : "; \t");
    if (size == 0 || size > MAX_BOUNDARY)
        return false;
    delimiter->size =
        (size_t)snprintf(delimiter->text, sizeof delimiter->text, "\r\n--%.*s", (int)size, value);
    return true;
}

static bool opens_with(const uint8_t *at, const uint8_t *end, const char *text, size_t size)
{
    return (size_t)(end - at) >= size && memcmp(at, text, size) == 0;
}

// The next delimiter that is a line of its own, rather than the start of a longer one.
static const uint8_t *next_delimiter(const struct delimiter *delimiter, const uint8_t *at,
                                     const uint8_t *end)
{
    while ((at = memmem(at, (size_t)(end - at), delimiter->text, delimiter->size))) {
        const uint8_t *after = at + delimiter->size;
        if (opens_with(after, end, "--", 2))
            return at;
        while (after < end && (*after == ' ' || *after == '\t'))
            after++;
        if (opens_with(after, end, "\r\n", 2))
            return at;
        at = after;
    }
    return NULL;
}

static const uint8_t *end_of_headers(const uint8_t *at, const uint8_t *end)
{
    size_t size = end - at < MAX_PART_HEADERS ? (size_t)(end - at) : MAX_PART_HEADERS;
    return memmem(at, size, "\r\n\r\n", 4);
}

// Where to look for a part's end. One that states its length rightly need not be searched through.
static const uint8_t *search_start(const struct delimiter *delimiter, const uint8_t *headers,
                                   const uint8_t *content, const uint8_t *end)
{
    static const char name[] = "\r\nContent-Length: ";
    const char *at = memmem(headers, (size_t)(content - headers), name, strlen(name));
    if (at && isdigit((unsigned char)at[strlen(name)])) { // the headers end in a line break
        uint64_t size = strtoull(at + strlen(name), NULL, 10);
        if (size <= (uint64_t)(end - content) &&
            opens_with(content + size, end, delimiter->text, delimiter->size))
            return content + size;
    }
    return content - 2; // an empty part may share the blank line's ending with the delimiter
}

// Where a part with these headers belongs. Under any other name, it is the main input.
static struct bytes *place_for(struct decoding *decoding, const uint8_t *headers,
                               const uint8_t *end, struct bytes *main)
{
    for (const uint8_t *at = headers; (at = memmem(at, (size_t)(end - at), "name=", 5)); at++) {
        if (at == headers || (at[-1] != ' ' && at[-1] != ';')) // not `filename`
            continue;
        const char *name = (const char *)at + 5 + (at[5] == '"');
        size_t size = strcspn(name, "\";\r"); // the headers end in a line break
        for (enum part part = 0; part < PART_COUNT; part++)
            if (strlen(part_name(part)) == size && !memcmp(name, part_name(part), size))
                return &decoding->parts[part].file;
        break;
    }
    return main;
}

bool unpack_multipart(struct decoding *decoding, struct bytes *body)
{
    struct failure *failure = decoding->arena->failure;
    struct delimiter delimiter;
    if (!find_delimiter(decoding->content_type, &delimiter))
        return failure_caused(failure, FAILURE_MALFORMED, CAUSE_BAD_MULTIPART,
                              "The multipart Content-Type has no usable boundary.");
    const uint8_t *start = body->data, *end = start + body->size, *at = NULL;
    if (opens_with(start, end, delimiter.text + 2, delimiter.size - 2))
        at = start + delimiter.size - 2;
    else if ((at = next_delimiter(&delimiter, start, end)))
        at += delimiter.size;
    if (!at || opens_with(at, end, "--", 2))
        return failure_caused(failure, FAILURE_MALFORMED, CAUSE_BAD_MULTIPART,
                              "The multipart body has no part under its boundary.");

    size_t size = body->size;
    *body = (struct bytes){0};
    for (unsigned count = 1;; count++) {
        const uint8_t *blank = end_of_headers(at, end);
        if (!blank)
            return failure_set(
                failure, FAILURE_MALFORMED,
                "The headers of the multipart body's part, from byte %td, have no end.",
                at - start);
        const uint8_t *content = blank + 4;
        const uint8_t *stop =
            next_delimiter(&delimiter, search_start(&delimiter, at, content, end), end);
        if (!stop)
            return failure_set(failure, FAILURE_MALFORMED,
                               "The multipart body ends at byte %zu, before its closing boundary.",
                               size);
        bool last = opens_with(stop + delimiter.size, end, "--", 2);
        // A lone part is the main input, whatever its name, unless a resident graph is that.
        bool alone = last && count == 1 && !option_given(decoding->options, OPTION_GRAPH);
        struct bytes *place = place_for(decoding, at, blank, body);
        // A write to a resident graph may bring vertices and no edge.
        if (alone && !(decoding->keeps_weights && place == &decoding->parts[PART_VERTICES].file))
            place = body;
        if (place->data)
            return failure_set(
                failure, FAILURE_AMBIGUOUS,
                "The multipart body has a second part for the same input at byte "
                "%td. Beside one file it may have "
                "`intensity`, `reference`, `vertices`, `source`, `target` and `avoid`. "
                "Put options in the "
                "URL's query rather than in form fields.",
                at - start);
        *place = (struct bytes){content, stop > content ? (size_t)(stop - content) : 0};
        if (last)
            return true;
        at = stop + delimiter.size;
    }
}
