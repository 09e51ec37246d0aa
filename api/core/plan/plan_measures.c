#include "api/core/plan/plan_measures.h"

static bool plan_intensity(struct call *call)
{
    const struct raster *own = &call->input.raster, *measured = own;
    bool is_sent = call->seconds[PART_INTENSITY].is_given;
    bool picks_channel = option_given(&call->options, OPTION_INTENSITY_CHANNEL);
    if (!(call->job.measure.kinds & MEASURE_INTENSITY))
        return !(is_sent || picks_channel) ||
               inapplicable(call, "%s is for measure=intensity. Give that, or leave it out.",
                            is_sent ? "The part named `intensity`" : "`intensity_channel`");
    if (is_sent || picks_channel)
        measured = call->job.measure.intensity = call->seconds[PART_INTENSITY].raster;
    call->parts_used |= 1U << PART_INTENSITY;
    if (measured->colour)
        return inapplicable(call, "measure=intensity needs one number for each pixel, and this "
                                  "picture is in colour. Pick a plane with `intensity_channel`.");
    if (rasters_have_one_shape(measured, own))
        return true;
    return failure_set(call->arena->failure, FAILURE_IMPOSSIBLE,
                       "The intensity image has the shape %s, and the input %s. They must be "
                       "the same.",
                       raster_shape_text(measured).text, raster_shape_text(own).text);
}

static bool check_spacing(struct call *call, unsigned axes)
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

static bool plan_spacing(struct call *call)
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

static bool check_cleaned(struct call *call)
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

bool plan_measures(struct call *call)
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
