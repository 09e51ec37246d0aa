// Plans the components of an image.
#include "api/core/plan/label.h"
#include "api/core/plan/plan_measures.h"

// Both ends of an axis of length 1 hold every pixel, which is seldom what the caller has in mind.
static void warn_about_flat_axes(struct call *call, unsigned bordered)
{
    const struct job *job = &call->job;
    unsigned used = job->filter.clear_border | (job->rule.largest_hole ? bordered : 0);
    for (unsigned axis = 0; axis < 3; axis++)
        if (used >> axis & 1 && job->raster->shape[job->raster->rank - 1 - axis] == 1)
            warnings_add(
                &call->warnings,
                "Axis %c has length 1, so every pixel is on the border: `fill_holes` finds no "
                "holes, and `clear_border` along it drops everything. Send the image without that "
                "axis.",
                "xyz"[axis]);
}

// An axis that wraps has no border.
static bool plan_border_options(struct call *call)
{
    const struct options *options = &call->options;
    struct job *job = &call->job;
    unsigned axes = AXIS_X | AXIS_Y | (job->raster->rank - job->batch == 3 ? AXIS_Z : 0);
    unsigned bordered = axes & ~job->periodic;
    if (options->clear_border.bits & ~axes)
        return inapplicable(call,
                            "`clear_border` names z, but a 2-D image has only the axes y and x.");
    if (options->clear_border.bits & job->periodic || (options->clear_border.all && !bordered))
        return inapplicable(call, "`clear_border` asks for the border of an axis that has none, "
                                  "because `periodic` wraps it. Name other axes in one of them.");
    if (options->fill_holes == UINT64_MAX && !bordered)
        return inapplicable(call, "With every axis periodic there is no border, so fill_holes=true "
                                  "would fill all the background. Give it a greatest size.");
    job->filter.clear_border = options->clear_border.all ? bordered : options->clear_border.bits;
    job->rule.largest_hole = clamp_count(options->fill_holes);
    warn_about_flat_axes(call, bordered);
    return true;
}

static bool plan_per_value(struct call *call)
{
    struct job *job = &call->job;
    job->filter.per_value = call->options.per_value;
    if (!job->filter.per_value)
        return true;
    if (!job->filter.largest)
        return inapplicable(call, "`per_value` makes `largest` count within each value, so it "
                                  "needs `largest`: largest=1 keeps the largest piece of each.");
    if (call->options.mode != MODE_VALUE)
        return inapplicable(call, "`per_value` chooses among the pieces of each value, so it "
                                  "needs mode=value.");
    return job->rule.delta.real == 0 ||
           inapplicable(call, "With `delta` a component can hold several values, so `per_value` "
                              "has no meaning. Leave out one of them.");
}

bool plan_label_image(struct call *call)
{
    call->job.label_dtype = call->options.label_dtype;
    if (call->job.label_dtype != LABELS_INT32 && !(call->fields & FIELD_LABELS))
        return inapplicable(call, "`label_dtype` is the type of `labels`, which `fields` leaves "
                                  "out. Ask for them, or drop `label_dtype`.");
    return plan_border_options(call) && plan_per_value(call) && plan_measures(call);
}
