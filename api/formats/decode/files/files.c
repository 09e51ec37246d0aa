// Unwraps a body, and picks its reader by `format=` or by its first bytes.
#include "api/formats/decode/files/files.h"

#include <string.h>
#include <strings.h>

#include "api/formats/common/columns_format.h"
#include "api/formats/common/runs_header.h"
#include "api/formats/decode/array/array.h"
#include "api/formats/decode/array/masked.h"
#include "api/formats/decode/array/runs.h"
#include "api/formats/decode/columns/columns.h"
#include "api/formats/decode/container/containers.h"
#include "api/formats/decode/files/foreign.h"
#include "api/formats/decode/readers.h"
#include "api/formats/decode/text/text_formats.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define MAGIC(text)                                                                                \
    {                                                                                              \
        (const uint8_t *)(text), sizeof(text) - 1                                                  \
    }

enum { MAX_MAGICS = 4, MAX_WRAPPINGS = 3 };

struct format {
    const char *name;
    bool (*read)(struct decoding *decoding, struct bytes body, struct input *input);
    enum input_kind holds;
    struct bytes magics[MAX_MAGICS];
    bool (*looks_like)(const struct options *options, struct bytes body); // if magics cannot tell
};

static const struct format formats[] = {
    {"json", read_json, .holds = INPUT_ANY},
    {"npy", read_npy, INPUT_ANY, .magics = {MAGIC("\x93NUMPY")}},
    {"raw", read_raw, .holds = INPUT_ANY},
    {"png", read_png, INPUT_IMAGE, .magics = {MAGIC("\x89PNG")}},
    {"tiff", read_tiff, INPUT_IMAGE,
     .magics = {MAGIC("II*"), MAGIC("MM\0*"), MAGIC("II+\0"), MAGIC("MM\0+")}},
    {"pnm", read_pnm, INPUT_IMAGE, .looks_like = looks_like_pnm},
    {"jpeg", read_jpeg, INPUT_IMAGE, .magics = {MAGIC("\xff\xd8\xff")}},
    {"nifti", read_nifti, INPUT_IMAGE, .looks_like = looks_like_nifti},
    {"runs", read_runs, INPUT_IMAGE, .magics = {MAGIC(RUNS_MAGIC)}},
    {"columns", read_columns, INPUT_GRAPH, .magics = {MAGIC(COLUMNS_MAGIC)}},
    {"edges", read_edges, .holds = INPUT_ANY},
    {"mtx", read_mtx, .holds = INPUT_ANY},
    {"dimacs", read_dimacs, .holds = INPUT_GRAPH},
    {"metis", read_metis, .holds = INPUT_GRAPH},
    {"npz", read_npz, INPUT_ANY, .magics = {MAGIC("PK\3\4"), MAGIC("PK\5\6")}},
};

static const struct wrapping {
    const char *name, *alias; // as Content-Encoding gives them
    bool (*unpack)(struct decoding *decoding, struct bytes *body);
    struct bytes magics[MAX_MAGICS];
} wrappings[] = {
    {"gzip", "x-gzip", unpack_gzip, {MAGIC("\x1f\x8b\x08")}},
    // pzstd opens with a frame that is to be skipped.
    {"zstd", "zstd", unpack_zstd, {MAGIC("\x28\xb5\x2f\xfd"), MAGIC("\x50\x2a\x4d\x18")}},
};

const char *decode_format_name(size_t index)
{
    return index < COUNT(formats) ? formats[index].name : NULL;
}

static bool starts_with(struct bytes body, struct bytes magic)
{
    return magic.size && body.size >= magic.size && memcmp(body.data, magic.data, magic.size) == 0;
}

static bool has_magic(struct bytes body, const struct bytes magics[MAX_MAGICS])
{
    for (size_t i = 0; i < MAX_MAGICS; i++)
        if (starts_with(body, magics[i]))
            return true;
    return false;
}

static bool may_be_raw(const struct options *options)
{
    if (option_given(options, OPTION_FORMAT))
        return strcmp(options->format, "raw") == 0;
    return option_given(options, OPTION_DTYPE) || option_given(options, OPTION_SHAPE);
}

static bool undo_content_encoding(struct decoding *decoding, struct bytes *body)
{
    const char *coding = decoding->content_encoding;
    if (!coding || !*coding || strcasecmp(coding, "identity") == 0)
        return true;
    for (size_t i = 0; i < COUNT(wrappings); i++)
        if (!strcasecmp(coding, wrappings[i].name) || !strcasecmp(coding, wrappings[i].alias))
            return wrappings[i].unpack(decoding, body);
    return failure_set(decoding->arena->failure, FAILURE_UNKNOWN_FORMAT,
                       "Content-Encoding \"%.40s\" is not supported. Use gzip or zstd.", coding);
}

static const struct wrapping *find_wrapping(struct bytes body)
{
    for (size_t i = 0; i < COUNT(wrappings); i++)
        if (has_magic(body, wrappings[i].magics))
            return &wrappings[i];
    return NULL;
}

static bool decompress(struct decoding *decoding, struct bytes *body)
{
    struct failure *failure = decoding->arena->failure;
    for (int depth = 0; depth <= MAX_WRAPPINGS; depth++) {
        const struct wrapping *wrapping = find_wrapping(*body);
        if (!wrapping)
            return true;
        if (depth == MAX_WRAPPINGS)
            break;
        struct bytes outer = *body;
        if (wrapping->unpack(decoding, body)) {
            if (depth > 0)
                arena_free(decoding->arena, (void *)outer.data);
            continue;
        }
        // Raw values can open with any bytes: the id 559903 looks like gzip.
        if (failure->kind != FAILURE_MALFORMED || !may_be_raw(decoding->options) ||
            !raw_size_fits(decoding->options, outer.size))
            return false;
        *failure = (struct failure){0};
        return true;
    }
    return failure_set(failure, FAILURE_MALFORMED,
                       "The body is compressed more than %d times over. Compress it once.",
                       MAX_WRAPPINGS);
}

static bool unwrap(struct decoding *decoding, struct bytes *body)
{
    if (!undo_content_encoding(decoding, body))
        return false;
    const char *type = decoding->content_type;
    if (type && strncasecmp(type, "multipart/", 10) == 0 && !unpack_multipart(decoding, body))
        return false;
    for (enum part part = 0; part < PART_COUNT; part++)
        if (!decompress(decoding, &decoding->parts[part].file))
            return false;
    return decompress(decoding, body);
}

static bool opens_as_text(struct bytes body)
{
    size_t size = body.size < 256 ? body.size : 256;
    for (size_t i = 0; i < size; i++)
        if (body.data[i] < '\t' || (body.data[i] > '\r' && body.data[i] < ' '))
            return false;
    return size > 0;
}

static const char *name_by_magic(const struct options *options, struct bytes body)
{
    for (size_t i = 0; i < COUNT(formats); i++)
        if (has_magic(body, formats[i].magics) ||
            (formats[i].looks_like && formats[i].looks_like(options, body)))
            return formats[i].name;
    return NULL;
}

// dtype= or shape= stands for format=raw, unless the body is plainly something else.
static bool implies_raw(const struct options *options, struct bytes body, const char *by_magic)
{
    if (!may_be_raw(options))
        return false;
    bool fits = raw_size_fits(options, body.size);
    if (fits && option_given(options, OPTION_SHAPE))
        return true;
    return !by_magic && !opens_as_text(body);
}

static const char *sniff_format(struct decoding *decoding, struct bytes body)
{
    const char *name = name_by_magic(decoding->options, body);
    if (implies_raw(decoding->options, body, name))
        return "raw";
    // The first 128 bytes of a DICOM file are free, and are often left over from a TIFF's header.
    if (name && !(strcmp(name, "tiff") == 0 && is_dicom(body)))
        return name;
    return check_not_foreign(decoding->arena->failure, body) ? sniff_text_format(decoding, body)
                                                             : NULL;
}

static const struct format *choose_format(struct decoding *decoding, struct bytes body)
{
    const char *name = option_given(decoding->options, OPTION_FORMAT)
                           ? decoding->options->format
                           : sniff_format(decoding, body);
    if (!name)
        return NULL;
    for (size_t i = 0; i < COUNT(formats); i++)
        if (strcmp(name, formats[i].name) == 0)
            return &formats[i];
    failure_set(decoding->arena->failure, FAILURE_UNKNOWN_FORMAT,
                "There is no format \"%.40s\". GET /info lists them.", name);
    return NULL;
}

static bool check_kind(struct decoding *decoding, const char *format, enum input_kind found)
{
    enum input_kind asked = decoding->options->input;
    if (asked == INPUT_ANY || found == INPUT_ANY || asked == found)
        return true;
    return failure_set(decoding->arena->failure, FAILURE_INAPPLICABLE,
                       "This %s body holds %s, but input=%s is wanted.", format,
                       found == INPUT_IMAGE ? "an image" : "a graph",
                       asked == INPUT_IMAGE ? "image" : "graph");
}

static bool read_file(struct decoding *decoding, struct bytes file, struct input *input)
{
    const struct format *format = choose_format(decoding, file);
    if (!format || !check_kind(decoding, format->name, format->holds) ||
        !format->read(decoding, file, input))
        return false;
    input->format = format->name;
    return check_kind(decoding, format->name, input->kind);
}

static bool read_array(struct decoding *decoding, const struct source *source, struct input *input)
{
    return check_array(decoding, source->array) &&
           (!source->mask || check_array_mask(decoding, source->array, source->mask)) &&
           array_to_input(decoding, *source->array, input) &&
           (!source->mask || apply_array_mask(decoding->arena, *source->mask, &input->raster));
}

static bool read_source(struct decoding *decoding, const struct source *source, struct input *input)
{
    if (source->file.data)
        return read_file(decoding, source->file, input);
    decoding->options_used &= ~OPTION_BIT(OPTION_FORMAT);
    bool read = source->array ? read_array(decoding, source, input)
                              : check_kind(decoding, "table", INPUT_GRAPH) &&
                                    read_typed_table(decoding, source->table, input);
    input->format = source->array ? "array" : "table";
    return read;
}

// What mangles a file on its way takes out its line ends. Other damage was done before.
static bool blame_the_file(struct failure *failure, struct bytes sent)
{
    if (failure->cause == CAUSE_DAMAGED_BYTES && sent.size &&
        (memchr(sent.data, '\n', sent.size) || memchr(sent.data, '\r', sent.size)))
        failure->cause = CAUSE_NONE;
    return false;
}

bool decode_main(struct decoding *decoding, struct input *input)
{
    struct source *main = &decoding->main;
    struct bytes sent = main->file;
    *input = (struct input){0};
    if (sent.size == 0) {
        main->file.data = NULL;
        decoding->content_type = decoding->content_encoding = NULL;
    }
    if (source_is_given(main))
        decoding->options_used |= OPTION_BIT(OPTION_FORMAT) | OPTION_BIT(OPTION_INPUT);
    // A form may hold named parts alone.
    bool read = unwrap(decoding, &main->file) &&
                (!source_is_given(main) || read_source(decoding, main, input));
    input->options_used = decoding->options_used;
    return read || blame_the_file(decoding->arena->failure, sent);
}

bool decode_source(const struct decoding *decoding, struct options *options,
                   const struct source *source, struct input *input)
{
    struct decoding own = {.arena = decoding->arena,
                           .limits = decoding->limits,
                           .options = options,
                           .warnings = decoding->warnings};
    *input = (struct input){0};
    bool read =
        read_source(&own, source, input) || blame_the_file(own.arena->failure, source->file);
    input->options_used = own.options_used;
    return read;
}
