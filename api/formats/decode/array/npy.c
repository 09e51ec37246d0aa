// An npy file is a signature, a Python dict of descr, fortran_order and shape, and the values.
#include "api/formats/decode/array/npy.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "api/formats/decode/readers.h"

enum { SIGNATURE_SIZE = 6, LENGTH_AT = 8, MAX_WORD = 32 };

struct header {
    const uint8_t *at, *end;
    char descr[MAX_WORD];
    bool has_order, has_shape, structured, too_many_axes;
};

static bool take(struct header *header, const char *token)
{
    while (header->at < header->end && isspace(*header->at))
        header->at++;
    size_t size = strlen(token);
    if ((size_t)(header->end - header->at) < size || memcmp(header->at, token, size) != 0)
        return false;
    header->at += size;
    return true;
}

static bool take_string(struct header *header, char word[MAX_WORD])
{
    if (!take(header, "'") && !take(header, "\""))
        return false;
    const uint8_t *close = memchr(header->at, header->at[-1], (size_t)(header->end - header->at));
    if (!close || close - header->at >= MAX_WORD)
        return false;
    memcpy(word, header->at, (size_t)(close - header->at));
    word[close - header->at] = '\0';
    header->at = close + 1;
    return true;
}

static bool take_shape(struct header *header, struct stored_array *array)
{
    if (!take(header, "("))
        return false;
    for (array->rank = 0; !take(header, ")"); array->rank++) {
        if (header->at == header->end || !isdigit(*header->at))
            return false;
        header->too_many_axes = array->rank == MAX_RANK;
        if (header->too_many_axes)
            return false;
        uint64_t length = 0; // saturates, and is then over every limit
        for (; header->at < header->end && isdigit(*header->at); header->at++)
            length = length >= UINT64_MAX / 10 ? UINT64_MAX : length * 10 + (*header->at - '0');
        array->shape[array->rank] = length;
        take(header, "L"); // Python 2's long integers
        take(header, ",");
    }
    return true;
}

static bool take_entry(struct header *header, struct stored_array *array)
{
    char key[MAX_WORD];
    if (!take_string(header, key) || !take(header, ":"))
        return false;
    if (strcmp(key, "descr") == 0) {
        header->structured = take(header, "[");
        return !header->structured && take_string(header, header->descr);
    }
    if (strcmp(key, "shape") == 0) {
        header->has_shape = true;
        return take_shape(header, array);
    }
    header->has_order = true;
    array->fortran = take(header, "True");
    return strcmp(key, "fortran_order") == 0 && (array->fortran || take(header, "False"));
}

static bool take_dict(struct header *header, struct stored_array *array)
{
    if (!take(header, "{"))
        return false;
    while (!take(header, "}")) {
        if (!take_entry(header, array))
            return false;
        take(header, ",");
    }
    return header->descr[0] && header->has_order && header->has_shape;
}

static bool parse_header(struct failure *failure, const char *name, struct bytes file,
                         struct header *header, struct stored_array *array)
{
    *array = (struct stored_array){0};
    if (file.size <= SIGNATURE_SIZE || memcmp(file.data, "\x93NUMPY", SIGNATURE_SIZE) != 0)
        return failure_set(failure, FAILURE_MALFORMED,
                           "%s lacks the signature and version that numpy.save writes at byte 0.",
                           name);
    unsigned version = file.data[SIGNATURE_SIZE];
    if (version < 1 || version > 3)
        return failure_set(failure, FAILURE_MALFORMED,
                           "%s has version %u at byte 6; versions 1 to 3 are known.", name,
                           version);
    size_t start = LENGTH_AT + (version == 1 ? 2 : 4);
    uint32_t length = 0;
    if (file.size >= start)
        memcpy(&length, file.data + LENGTH_AT, start - LENGTH_AT);
    if (file.size < start + length)
        return failure_caused(failure, FAILURE_MALFORMED, CAUSE_DAMAGED_BYTES,
                              "%s ends at byte %zu, inside its header.", name, file.size);
    *header = (struct header){.at = file.data + start, .end = file.data + start + length};
    if (take_dict(header, array)) {
        array->data = header->end;
        array->big_endian = header->descr[0] == '>';
        return true;
    }
    if (header->structured)
        return failure_set(failure, FAILURE_IMPOSSIBLE,
                           "%s holds records with named fields. Save a plain array of numbers.",
                           name);
    if (header->too_many_axes)
        return failure_set(
            failure, FAILURE_IMPOSSIBLE,
            "%s has more than %d axes. Send an image, a volume or a batch of either.", name,
            MAX_RANK);
    return failure_caused(failure, FAILURE_MALFORMED, CAUSE_DAMAGED_BYTES,
                          "%s has a header that cannot be read at byte %td.", name,
                          header->at - file.data);
}

// The type without its byte order, such as "u2".
static const char *type_code(const struct header *header)
{
    return header->descr + (strchr("<>|=", header->descr[0]) != NULL);
}

bool parse_npy_header(struct arena *arena, const char *name, struct bytes file,
                      struct stored_array *array)
{
    struct header header = {0};
    if (!parse_header(arena->failure, name, file, &header, array))
        return false;
    for (enum dtype dtype = 0; dtype < DTYPE_COUNT; dtype++) {
        char code[] = {dtypes[dtype].kind, (char)('0' + dtypes[dtype].size), '\0'};
        if (strcmp(type_code(&header), code) == 0) {
            array->dtype = dtype;
            return true;
        }
    }
    return failure_set(arena->failure, FAILURE_IMPOSSIBLE,
                       "%s has the dtype '%s'. Save bools, integers or floats of up to 64 bits, "
                       "and send ids that are strings as CSV or JSON.",
                       name, header.descr);
}

static bool check_length(struct arena *arena, const char *name, struct bytes file,
                         const struct stored_array *array, uint64_t units_per_item)
{
    size_t present = (size_t)(file.data + file.size - array->data);
    uint64_t factors[] = {shape_size(array->rank, array->shape), units_per_item,
                          dtypes[array->dtype].size};
    uint64_t promised = shape_size(3, factors);
    if (present == promised)
        return true;
    return failure_caused(
        arena->failure, FAILURE_MALFORMED, present < promised ? CAUSE_DAMAGED_BYTES : CAUSE_NONE,
        "%s should have %" PRIu64 " bytes of values for %s of shape %s, but has %zu.%s", name,
        promised, dtypes[array->dtype].name, describe_shape(array->rank, array->shape).text,
        present, present < promised ? "" : " Save one array to a file.");
}

bool check_npy_length(struct arena *arena, const char *name, struct bytes file,
                      const struct stored_array *array)
{
    return check_length(arena, name, file, array, 1);
}

bool parse_npy_ids(struct arena *arena, const char *name, struct bytes file,
                   struct stored_array *array, size_t *characters)
{
    struct header header = {0};
    if (!parse_header(arena->failure, name, file, &header, array))
        return false;
    const char *code = type_code(&header);
    *characters = *code == 'U' || *code == 'S' ? strtoull(code + 1, NULL, 10) : 0;
    if (*characters == 0)
        return parse_npy_header(arena, name, file, array) &&
               check_npy_length(arena, name, file, array);
    array->dtype = *code == 'U' ? DTYPE_UINT32 : DTYPE_UINT8;
    return check_length(arena, name, file, array, *characters);
}

bool parse_npy_string(struct arena *arena, const char *name, struct bytes file, char *text,
                      size_t capacity)
{
    struct header header = {0};
    struct stored_array array;
    if (!parse_header(arena->failure, name, file, &header, &array))
        return false;
    char kind = *type_code(&header);
    size_t width = kind == 'U' ? 4 : 1;
    size_t length = (size_t)(file.data + file.size - array.data) / width;
    if ((kind != 'U' && kind != 'S') || length >= capacity)
        return failure_set(arena->failure, FAILURE_MALFORMED, "%s should hold one short string.",
                           name);
    for (size_t i = 0; i < length; i++)
        text[i] = (char)array.data[i * width + (array.big_endian ? width - 1 : 0)];
    text[length] = '\0';
    return true;
}

bool read_npy(struct decoding *decoding, struct bytes body, struct input *input)
{
    const char *name = "The npy file";
    struct stored_array array;
    return parse_npy_header(decoding->arena, name, body, &array) && check_array(decoding, &array) &&
           check_npy_length(decoding->arena, name, body, &array) &&
           array_to_input(decoding, array, input);
}
