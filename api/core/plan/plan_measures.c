#include "api/core/plan/plan_measures.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

struct shape_text {
    char text[MAX_RANK * 12 + 2];
};

static struct shape_text shape_text_of(const struct raster *raster)
{
    struct shape_text out = {""};
    for (unsigned axis = 0; axis < raster->rank; axis++) {
        size_t used = strlen(out.text);
        snprintf(out.text + used, sizeof out.text - used, "%s%" PRIu32, axis ? ", " : "",
                 raster->shape[axis]);
    }
    return out;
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

// From the part `intensity`, or else from the input's file again, for another of its channels.
static const struct raster *read_intensity(struct api_call *call)
{
    const struct options *asked = &call->options;
    struct bytes part = call->decoding.parts[PART_INTENSITY];
    const uint64_t for_both = OPTION_BIT(OPTION_FRAME) | OPTION_BIT(OPTION_BATCH);
    struct options options = *asked;
    if (part.data)
        options = (struct options){.given = OPTION_BIT(OPTION_INPUT) | (asked->given & for_both),
                                   .input = INPUT_IMAGE,
                                   .frame = asked->frame,
                                   .batch = asked->batch};
    bool picks_channel = option_given(asked, OPTION_INTENSITY_CHANNEL);
    options.channel = asked->intensity_channel;
    options.given |= picks_channel ? OPTION_BIT(OPTION_CHANNEL) : 0;
    call->parts_used |= 1U << PART_INTENSITY;

    struct input *input = arena_alloc(call->arena, sizeof *input);
    if (!input)
        return NULL;
    if (!decode_file(&call->decoding, &options, part.data ? part : call->decoding.file, input))
        blame_intensity(call->arena->failure);
    else if (input->kind != INPUT_IMAGE)
        failure_set(call->arena->failure, FAILURE_IMPOSSIBLE,
                    "The part named `intensity` holds no image.");
    else if (picks_channel && !(input->options_used & OPTION_BIT(OPTION_CHANNEL)))
        inapplicable(call,
                     "`intensity_channel` picks a channel, and this image in the format `%s` has "
                     "none. Leave it out.",
                     input->format);
    else
        return &input->raster;
    return NULL;
}

static bool plan_intensity(struct api_call *call)
{
    const struct raster *own = &call->input.raster, *measured = own;
    bool is_sent = call->decoding.parts[PART_INTENSITY].data != NULL;
    bool picks_channel = option_given(&call->options, OPTION_INTENSITY_CHANNEL);
    if (!(call->job.measure.kinds & MEASURE_INTENSITY))
        return !(is_sent || picks_channel) ||
               inapplicable(call, "%s is for measure=intensity. Give that, or leave it out.",
                            is_sent ? "The part named `intensity`" : "`intensity_channel`");
    if (is_sent || picks_channel)
        measured = call->job.measure.intensity = read_intensity(call);
    if (!measured)
        return false;
    if (measured->colour)
        return inapplicable(call, "measure=intensity needs one number for each pixel, and this "
                                  "picture is in colour. Pick a plane with `intensity_channel`.");
    if (measured->rank == own->rank &&
        memcmp(measured->shape, own->shape, own->rank * sizeof *own->shape) == 0)
        return true;
    return failure_set(call->arena->failure, FAILURE_IMPOSSIBLE,
                       "The intensity image has the shape (%s), and the input (%s). They must be "
                       "the same.",
                       shape_text_of(measured).text, shape_text_of(own).text);
}

static bool check_spacing(struct api_call *call, unsigned axes)
{
    // So that squares of lengths, and volumes, stay well within a double.
    const double least = 1e-30, greatest = 1e30;
    const struct options *options = &call->options;
    if (options->spacing.count != axes)
        return inapplicable(call, "`spacing` needs a number for each axis, as %s, and has %zu.",
                            axes == 3 ? "z,y,x" : "y,x", options->spacing.count);
    for (unsigned axis = 0; axis < axes; axis++)
        if (options->spacing.values[axis] < least || options->spacing.values[axis] > greatest)
            return failure_set(call->arena->failure, FAILURE_BAD_OPTION,
                               "`spacing` takes positive sizes, from %g to %g, not %g.", least,
                               greatest, options->spacing.values[axis]);
    return call->fields & FIELD_STATS || options->output == OUTPUT_TIFF ||
           options->output == OUTPUT_NIFTI ||
           inapplicable(call, "`spacing` scales `stats`, and goes into output=tiff or nifti. Ask "
                              "for one of those, or leave it out.");
}

static bool plan_spacing(struct api_call *call)
{
    const struct raster *raster = &call->input.raster;
    struct measure_question *measure = &call->job.measure;
    unsigned axes = raster->rank - call->job.batch;
    const double *sizes = raster->geometry.spacing + call->job.batch;
    if (option_given(&call->options, OPTION_SPACING)) {
        if (!check_spacing(call, axes))
            return false;
        sizes = call->options.spacing.values;
    }
    measure->has_spacing = sizes[0] > 0 && sizes[1] > 0 && sizes[axes - 1] > 0;
    for (unsigned axis = 0; axis < 3; axis++)
        measure->spacing[axis] = measure->has_spacing && axis < axes ? sizes[axes - 1 - axis] : 1;
    if (!measure->has_spacing && sizes[axes - 1] > 0 && measure->kinds & MEASURE_SHAPE)
        warnings_add(&call->warnings, "The file gives the size of a pixel but not the distance "
                                      "between planes, so shapes are in pixels. Give `spacing`.");
    return true;
}

static bool check_cleaned(struct api_call *call)
{
    if (!(call->fields & FIELD_CLEANED))
        return true;
    if (call->input.raster.colour)
        return inapplicable(call, "`cleaned` has one number for each pixel, and this picture is in "
                                  "colour. Pick a plane with `channel`.");
    return !call->job.rule.no_background ||
           inapplicable(call, "`cleaned` sets what is dropped to the background, and "
                              "background=none leaves no value for that. Name an unused one.");
}

bool plan_measures(struct api_call *call)
{
    call->job.measure.kinds = call->options.measure;
    if (call->options.measure && !(call->fields & FIELD_STATS))
        return inapplicable(call, "`measure` adds columns to `stats`, which `fields` leaves out. "
                                  "Give fields=stats or fields=labels,stats.");
    if (call->fields & FIELD_CONTACTS && !call->job.rule.by_value)
        warnings_add(&call->warnings,
                     "`contacts` is empty, since pixels of a mask that share a face are one "
                     "component. Objects can touch with mode=value or mode=given.");
    return check_cleaned(call) && plan_spacing(call) && plan_intensity(call);
}
