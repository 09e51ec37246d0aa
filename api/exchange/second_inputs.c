#include "api/exchange/second_inputs.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "api/core/options/option_table.h"
#include "api/formats/decode/files/files.h"
#include "api/formats/decode/files/id_part.h"
#include "api/formats/decode/picture/align.h"

bool add_listed_vertices(struct decoding *decoding, struct call *call)
{
    if (!source_is_given(&decoding->parts[PART_VERTICES]) || call->input.kind != INPUT_GRAPH)
        return true;
    call->parts_used |= 1U << PART_VERTICES;
    return decode_add_vertices(decoding, &call->input);
}

// A second image has as many axes as the input, which tells a colour array from a thin volume.
static struct options options_for_image(const struct call *call)
{
    bool is_volume = call->input.raster.rank - call->options.batch > 2;
    return (struct options){
        .given = OPTION_BIT(OPTION_INPUT), .input = INPUT_IMAGE, .connectivity = is_volume ? 6 : 4};
}

// One with a value for each pixel also shares the options that pick the input's frames.
static struct options options_for_values(const struct call *call)
{
    struct options options = options_for_image(call);
    options.given |= call->options.given & (OPTION_BIT(OPTION_FRAME) | OPTION_BIT(OPTION_BATCH));
    options.frame = call->options.frame;
    options.batch = call->options.batch;
    return options;
}

static struct input *read_image(struct decoding *decoding, const struct call *call,
                                struct options *options, const struct source *source)
{
    struct input *input = arena_alloc(decoding->arena, sizeof *input);
    if (!input || !decode_source(decoding, options, source, input))
        return NULL;
    if (input->kind != INPUT_IMAGE) {
        failure_set(decoding->arena->failure, FAILURE_IMPOSSIBLE, "It holds no image.");
        return NULL;
    }
    return align_raster(decoding->arena, &call->input.raster, &input->raster) ? input : NULL;
}

// A mask's foreground is its pixels that are not 0. Its reader may have set options that say
// otherwise.
static bool heed_readers_options(struct failure *failure, const struct options *options,
                                 struct raster *mask)
{
    if (option_given(options, OPTION_THRESHOLD))
        return failure_set(failure, FAILURE_IMPOSSIBLE,
                           "It is a JPEG, whose black is seldom exactly 0. Save the mask as PNG.");
    if (options->invert || isnan(options->background.real)) { // black on transparent
        struct raster strokes = {.pixels = mask->opaque,
                                 .dtype = DTYPE_UINT8,
                                 .rank = mask->rank,
                                 .packed = true,
                                 .bit_values = {0, 1},
                                 .geometry = mask->geometry};
        memcpy(strokes.shape, mask->shape, sizeof strokes.shape);
        *mask = strokes;
    }
    return true;
}

static bool blame_intensity(struct failure *failure)
{
    struct failure cause = *failure;
    *failure = (struct failure){0};
    return failure_caused(failure, cause.kind, cause.cause, "In the intensity image%s: %s",
                          strstr(cause.detail, "channel")
                              ? ", for which `intensity_channel` stands for `channel`"
                              : "",
                          cause.detail);
}

// From the part `intensity`, or else from the main input again, for another of its channels.
static bool read_intensity(struct decoding *decoding, struct call *call)
{
    struct second_input *second = &call->seconds[PART_INTENSITY];
    const struct options *asked = &call->options;
    bool picks_channel = option_given(asked, OPTION_INTENSITY_CHANNEL);
    if (!second->is_given && !picks_channel)
        return true;
    struct options options = second->is_given ? options_for_values(call) : *asked;
    options.measure = MEASURE_INTENSITY;
    options.channel = asked->intensity_channel;
    options.given |= picks_channel ? OPTION_BIT(OPTION_CHANNEL) : 0;
    const struct input *input =
        read_image(decoding, call, &options,
                   second->is_given ? &decoding->parts[PART_INTENSITY] : &decoding->main);
    if (!input)
        return blame_intensity(call->arena->failure);
    second->raster = &input->raster;
    return !picks_channel || input->options_used & OPTION_BIT(OPTION_CHANNEL) ||
           inapplicable(call,
                        "`intensity_channel` picks a channel, and this image in the format `%s` "
                        "has none. Leave it out.",
                        input->format);
}

static bool read_reference(struct decoding *decoding, struct call *call)
{
    struct options options = options_for_values(call);
    options.mode = MODE_GIVEN; // its values are labels, even in a picture with a palette
    struct input *input = read_image(decoding, call, &options, &decoding->parts[PART_REFERENCE]);
    call->seconds[PART_REFERENCE].raster = input ? &input->raster : NULL;
    return input && heed_readers_options(call->arena->failure, &options, &input->raster);
}

// Which column holds each axis. A header such as `x,y` says so; otherwise they are in order.
static void find_axis_columns(struct bytes table, unsigned rank, unsigned columns[MAX_RANK])
{
    const char *axes = rank == 3 ? "zyx" : "yx";
    const uint8_t *text = table.data;
    unsigned named[MAX_RANK] = {0}, count = 0, seen = 0;
    for (size_t i = 0; text && i + 1 < table.size && text[i] != '\n' && text[i] != '\r'; i++) {
        const char *axis = isalpha(text[i]) ? strchr(axes, tolower(text[i])) : NULL;
        if (axis && (i == 0 || !isalpha(text[i - 1])) && !isalpha(text[i + 1])) {
            named[axis - axes] = count++;
            seen |= 1U << (axis - axes);
        }
    }
    for (unsigned axis = 0; axis < rank; axis++)
        columns[axis] = count == rank && seen == (1U << rank) - 1 ? named[axis] : axis;
}

static bool read_pixel_places(struct decoding *decoding, struct call *call, enum part part)
{
    struct second_input *second = &call->seconds[part];
    struct bytes file = decoding->parts[part].file;
    struct options options = {0};
    // A JSON list reads as it does in a JSON body.
    if (file.data && file.size > 0 && file.data[0] == '[') {
        bool read = options_set_json(&options, call->arena, option_name(OPTION_SOURCE),
                                     (const char *)file.data, file.size);
        second->places = options.source;
        return read;
    }
    options = options_for_image(call);
    struct input *input = read_image(decoding, call, &options, &decoding->parts[part]);
    if (!input || !heed_readers_options(call->arena->failure, &options, &input->raster))
        return false;
    second->raster = &input->raster;
    bool is_text = strcmp(input->format, "edges") == 0;
    find_axis_columns(is_text ? file : (struct bytes){0}, call->input.raster.rank,
                      second->axis_columns);
    return true;
}

static bool read_places(struct decoding *decoding, struct call *call, enum part part)
{
    const struct source *source = &decoding->parts[part];
    if (source->file.data && source->file.size == 0) // it lists no place
        return true;
    if (call->input.kind == INPUT_IMAGE)
        return read_pixel_places(decoding, call, part);
    return read_listed_ids(decoding, source, &call->input.ids, &call->seconds[part]);
}

bool read_second_inputs(struct decoding *decoding, struct call *call)
{
    unsigned input_scope = call->input.kind == INPUT_IMAGE ? FOR_IMAGES : FOR_GRAPHS;
    for (enum part part = 0; part < PART_COUNT; part++) {
        unsigned scope = part_table[part].scope;
        bool is_given = call->seconds[part].is_given;
        if (!(scope & call->operation->scope) || !(scope & input_scope) || part == PART_VERTICES)
            continue;
        if (part == PART_INTENSITY && !read_intensity(decoding, call))
            return false;
        if (part != PART_INTENSITY && is_given &&
            !(part == PART_REFERENCE ? read_reference(decoding, call)
                                     : read_places(decoding, call, part)))
            return blame_part(call->arena->failure, part);
    }
    return true;
}
