// Bytes to values: unpacks a body, finds its format and reads it. Needs no device.
#pragma once

#include "api/core/common/ids.h"
#include "api/core/common/limits.h"
#include "api/core/common/warnings.h"
#include "api/core/options/options.h"

struct bytes {
    const uint8_t *data;
    size_t size;
};

// The inputs that may come beside the main one, as the parts of a multipart body with these names.
enum part {
    PART_INTENSITY,
    PART_REFERENCE,
    PART_VERTICES,
    PART_SOURCE,
    PART_TARGET,
    PART_AVOID,
    PART_COUNT
};
const char *part_name(enum part part);

// What every reader is given. It reports to arena->failure, and allocates only from the arena.
struct decoding {
    struct arena *arena;
    const struct limits *limits;
    struct options *options; // a JSON body adds to them
    struct warnings *warnings;
    const char *content_type, *content_encoding; // the request's headers, or NULL
    bool keeps_weights; // the graph stays resident, so its weights are wanted without min_weight
    // Readers add the OPTION_BIT of each option FOR_READERS that applies to this
    // body. One that was given and is not here gets the caller a 422.
    uint64_t options_used;

    // decode_body sets these. A part that was not sent has no `data`.
    struct bytes file;              // the main input, unpacked
    struct bytes parts[PART_COUNT]; // unpacked too
};

struct input {
    enum input_kind kind; // INPUT_ANY for a JSON body that holds options alone
    const char *format;
    struct raster raster;
    struct graph graph; // with `directed` and `min_weight` applied
    struct vertex_ids ids;
    bool comment_says_directed;
    uint64_t options_used; // of struct decoding, set by decode_file
};

// `input` may point into `body`, which is never written to.
bool decode_body(struct decoding *decoding, struct bytes body, struct input *input);

// Reads one of decoding->parts, or its `file` again, with other options than the main input's.
bool decode_file(const struct decoding *decoding, struct options *options, struct bytes file,
                 struct input *input);

// The names that `format=` takes, in turn; NULL past the last.
const char *decode_format_name(size_t index);
