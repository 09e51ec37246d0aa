#include "api/core/plan/plan_measures.h"

// NULL if it does not have the input's shape.
static const struct raster *take_second_image(struct call *call, enum part part)
{
    const struct raster *own = &call->input.raster, *second = call->seconds[part].raster;
    call->parts_used |= 1U << part;
    if (rasters_have_one_shape(second, own))
        return second;
    failure_set(call->arena->failure, FAILURE_IMPOSSIBLE,
                "The %s image has the shape %s, and the input %s. They must be the same.",
                part_name(part), raster_shape_text(second).text, raster_shape_text(own).text);
    return NULL;
}

static bool plan_intensity(struct call *call)
{
    const struct raster *measured = &call->input.raster;
    bool is_sent = call->seconds[PART_INTENSITY].is_given;
    bool picks_channel = option_given(&call->options, OPTION_INTENSITY_CHANNEL);
    if (!(call->job.measure.kinds & MEASURES_OF_INTENSITY))
        return !(is_sent || picks_channel) ||
               inapplicable(call,
                            "%s is for measure=intensity, median or weighted_centroid. Give one of "
                            "those, or leave it out.",
                            is_sent ? "The part named `intensity`" : "`intensity_channel`");
    if (is_sent || picks_channel)
        measured = call->job.measure.intensity = take_second_image(call, PART_INTENSITY);
    return measured &&
           (!measured->colour ||
            inapplicable(call, "Measuring intensities needs one number for each pixel, and this "
                               "picture is in colour. Pick a plane with `intensity_channel`."));
}

static bool plan_reference(struct call *call)
{
    bool is_sent = call->seconds[PART_REFERENCE].is_given;
    if (!(call->fields & FIELD_OVERLAPS))
        return !is_sent || inapplicable(call, "The part named `reference` is for fields=overlaps. "
                                              "Ask for that, or leave it out.");
    if (!is_sent)
        return inapplicable(call, "`overlaps` compares the components with a second image of "
                                  "labels. Give that as `reference`.");
    call->job.measure.reference = take_second_image(call, PART_REFERENCE);
    return call->job.measure.reference != NULL;
}

static bool check_cleaned(struct call *call)
{
    if (!(call->fields & FIELD_CLEANED))
        return true;
    if (call->input.raster.colour)
        return inapplicable(call, "`cleaned` has one number for each pixel, and this picture is in "
                                  "colour. Pick a plane with `channel`.");
    return !call->job.rule.no_background || call->job.filter.sieve ||
           inapplicable(call, "`cleaned` sets what is dropped to the background, and "
                              "background=none leaves no value for that. Name an unused one, or "
                              "give sieve=true.");
}

bool plan_measures(struct call *call)
{
    struct job *job = &call->job;
    job->measure.overlay = call->options.overlay;
    if (job->measure.kinds && !(call->fields & FIELD_STATS))
        return inapplicable(call, "`measure` adds columns to `stats`, which `fields` leaves out. "
                                  "Give fields=stats or fields=labels,stats.");
    if (job->periodic && job->measure.kinds & (MEASURE_SHAPE | MEASURE_WEIGHTED_CENTROID))
        return inapplicable(call,
                            "measure=%s would be wrong for a component that wraps around a "
                            "`periodic` axis. To measure the labels as they lie in the array, send "
                            "them with mode=given and without `periodic`.",
                            job->measure.kinds & MEASURE_SHAPE ? "shape" : "weighted_centroid");
    if (call->fields & FIELD_CONTACTS && !job->rule.by_value && !job->rule.splits &&
        job->rule.expansion == 0)
        warnings_add(&call->warnings,
                     "`contacts` is empty, since pixels of a mask that share a face are one "
                     "component. Objects can touch with mode=value, mode=given, `split` or "
                     "`expand`.");
    return check_cleaned(call) && plan_intensity(call) && plan_reference(call);
}
