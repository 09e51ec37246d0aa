// Finds the file in a multipart upload (RFC 2046, RFC 7578), without copying it.
#include <stdio.h>
#include <string.h>

#include "api/decode/container/containers.h"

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

    const uint8_t *blank = end_of_headers(at, end);
    if (!blank)
        return failure_set(failure, FAILURE_MALFORMED,
                           "The headers of the multipart body's part, from byte %td, have no end.",
                           at - start);
    // An empty part may share the blank line's ending with the delimiter.
    const uint8_t *content = blank + 4, *stop = next_delimiter(&delimiter, blank + 2, end);
    if (!stop)
        return failure_set(failure, FAILURE_MALFORMED,
                           "The multipart body ends at byte %zu, before its closing boundary.",
                           body->size);
    if (!opens_with(stop + delimiter.size, end, "--", 2))
        return failure_set(
            failure, FAILURE_AMBIGUOUS,
            "The multipart body has a second part at byte %td. Send one file, and put "
            "options in the URL's query rather than in form fields.",
            stop + 2 - start);
    *body = (struct bytes){content, stop > content ? (size_t)(stop - content) : 0};
    return true;
}
