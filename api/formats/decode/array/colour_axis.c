#include "api/formats/decode/array/colour_axis.h"

#include <inttypes.h>

#include "api/formats/decode/picture/picture.h"
#include "api/formats/decode/stored_array.h"

static bool asks_for_flat(const struct options *options)
{
    return options->connectivity == 4 || options->connectivity == 8;
}

bool asks_for_volume(const struct options *options)
{
    return options->batch || (options->connectivity && !asks_for_flat(options));
}

bool choose_colour_axis(struct decoding *decoding, unsigned rank, const uint64_t *shape,
                        bool *is_colour)
{
    const struct options *options = decoding->options;
    // With an axis more than a volume has, only a batch of volumes is a second reading.
    bool as_stored = rank > 3 ? options->batch && options->connectivity && !asks_for_flat(options)
                              : asks_for_volume(options);
    *is_colour = option_given(options, OPTION_CHANNEL) || !as_stored;
    if (rank > 3 || as_stored || asks_for_flat(options) || option_given(options, OPTION_CHANNEL))
        return true;
    return failure_set(
        decoding->arena->failure, FAILURE_AMBIGUOUS,
        "This array of shape %s could be a colour picture or a volume that is %" PRIu64
        " wide. Give connectivity=4 for the picture, connectivity=6 for the volume, or %s for one "
        "plane.",
        describe_shape(rank, shape).text, shape[rank - 1],
        list_choices(OPTION_CHANNEL, shape[rank - 1]).text);
}

bool settle_colour_axis(struct decoding *decoding, struct raster *raster)
{
    uint64_t shape[] = {raster->shape[0], raster->shape[1], raster->shape[2]};
    bool is_colour = false;
    if (raster->dtype != DTYPE_UINT8 || raster->rank != 3 || (shape[2] != 3 && shape[2] != 4) ||
        raster_size(raster) == 0)
        return true;
    if (!choose_colour_axis(decoding, raster->rank, shape, &is_colour))
        return false;
    if (!is_colour)
        return true;
    if (decoding->arena->exchange)
        return failure_set(decoding->arena->failure, FAILURE_IMPOSSIBLE,
                           "A colour picture cannot be read on the GPU. Give one of its planes, or "
                           "move it to the host.");
    // A plane that is picked is one of several channels, and the fourth is then no alpha.
    struct sample_form form = {.bits = 8,
                               .dtype = DTYPE_UINT8,
                               .samples = (unsigned)shape[2],
                               .colour = true,
                               .has_alpha = shape[2] == 4 &&
                                            !option_given(decoding->options, OPTION_CHANNEL),
                               .alpha = 3};
    raster->rank = 2;
    bool read = picture_read(decoding, &form, raster->pixels, raster);
    raster->geometry.orientation = 0;
    return read;
}
