// Bare little-endian values, which the options dtype and shape describe.
#include <inttypes.h>
#include <string.h>

#include "api/formats/decode/array/array.h"
#include "api/formats/decode/readers.h"

static uint64_t promised_size(const struct options *options)
{
    uint64_t factors[] = {shape_size(options->rank, options->shape), dtypes[options->dtype].size};
    return shape_size(2, factors);
}

static size_t pair_size(const struct options *options)
{
    return (size_t)2 * dtypes[options->dtype].size;
}

bool raw_size_fits(const struct options *options, size_t size)
{
    if (!option_given(options, OPTION_DTYPE))
        return false;
    if (option_given(options, OPTION_SHAPE))
        return size == promised_size(options);
    return options->input == INPUT_GRAPH && size % pair_size(options) == 0;
}

bool read_raw(struct decoding *decoding, struct bytes body, struct input *input)
{
    struct options *options = decoding->options;
    struct failure *failure = decoding->arena->failure;
    decoding->options_used |= OPTION_BIT(OPTION_DTYPE) | OPTION_BIT(OPTION_SHAPE);
    if (!option_given(options, OPTION_DTYPE))
        return failure_set(failure, FAILURE_BAD_OPTION,
                           "A raw body needs dtype=, such as dtype=uint8 or dtype=int32.");
    struct stored_array array = {.data = body.data, .dtype = options->dtype, .last_is_width = true};
    if (option_given(options, OPTION_SHAPE)) {
        array.rank = options->rank;
        memcpy(array.shape, options->shape, sizeof array.shape);
        if (options->input == INPUT_ANY) // a shape is how raw pixels are told from raw edges
            options->input = INPUT_IMAGE;
    } else if (options->input == INPUT_GRAPH) {
        array.rank = 2;
        array.shape[0] = body.size / pair_size(options);
        array.shape[1] = 2;
    } else {
        return failure_set(
            failure, FAILURE_BAD_OPTION,
            "A raw body needs shape=H,W or shape=D,H,W, or input=graph for pairs of ids.");
    }
    if (!check_array(decoding, &array))
        return false;
    if (raw_size_fits(options, body.size))
        return array_to_input(decoding, array, input);
    if (!option_given(options, OPTION_SHAPE))
        return failure_set(failure, FAILURE_MALFORMED,
                           "The body's %zu bytes are not a whole number of %s pairs. Check dtype=.",
                           body.size, dtypes[options->dtype].name);
    return failure_caused(failure, FAILURE_MALFORMED, CAUSE_DAMAGED_BYTES,
                          "The shape %s of %s takes %" PRIu64 " bytes, but the body has %zu. "
                          "Check shape= and dtype=.",
                          describe_shape(array.rank, array.shape).text, dtypes[options->dtype].name,
                          promised_size(options), body.size);
}
